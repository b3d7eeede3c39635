package lower

import (
	"slices"

	"ferry/internal/ir"
)

// bySize adds plain loops for operands that turn out to be tiny, on which vector loops take longer to start than to run.
func (l *lowerer) bySize(rows, steps ir.Expr, suits bool, tiny, otherwise func()) {
	const mostRows, mostSteps = 12, 128
	if !l.Aggressive || !l.runsOnOneCore() || ir.IsConstant(rows) || !suits {
		l.scoped(otherwise)
		return
	}
	isTiny := ir.Binary(ir.And, compare(ir.LessEqual, rows, ir.I64(mostRows)), compare(ir.LessEqual, steps, ir.I64(mostSteps)))
	l.when(isTiny, func() { l.withFewTrips(tiny) }, otherwise)
}

// isSimple reports whether the code for an element of v, which may be nil, is fit to be emitted twice.
func isSimple(v *view) bool { return v == nil || !v.costly && !v.slow && !v.calls }

// isLong reports whether a loop may have too many trips to be unrolled away.
func isLong(trips ir.Expr) bool {
	const few = 16
	n, constant := ir.IntValue(trips)
	return !constant || n > few
}

// runsOnOneCore reports whether the statement is optimized for a CPU, and is not shared among teams.
func (l *lowerer) runsOnOneCore() bool { return l.Optimize && l.VectorBits > 0 && !l.spread }

// withFewTrips makes the nests that build emits serial loops, which are left as they are.
func (l *lowerer) withFewTrips(build func()) {
	list := l.list(build)
	ir.Replace(list, func(s ir.Stmt) ir.Stmt {
		if nest, ok := s.(*ir.Loop); ok {
			return l.leftAsWritten(nest)
		}
		return s
	})
	l.emit(list...)
}

// leftAsWritten does that to one nest, and not to those inside it.
func (l *lowerer) leftAsWritten(nest *ir.Loop) ir.Stmt {
	if !l.runsOnOneCore() {
		return nest
	}
	body := nest.Body
	for _, r := range slices.Backward(nest.Ranges) {
		body = []ir.Stmt{
			&ir.Declare{Where: nest.Where, Var: r.Var},
			&ir.Do{Where: nest.Where, Var: ir.Ref(nest.At, r.Var), From: r.From, To: r.To, Step: r.Step, Body: body, Advice: ir.FewTrips},
		}
	}
	return &ir.Block{Where: nest.Where, Body: body}
}
