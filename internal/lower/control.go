package lower

import (
	"strings"

	"ferry/internal/ir"
)

// settled lowers a scalar value and frees the temporaries that it needed.
func (l *lowerer) settled(e ir.Expr) ir.Expr {
	var value ir.Expr
	before := l.list(func() { value = l.scalar(e) })
	if len(before) == 0 {
		return value
	}
	result := l.local(ir.Temp("v", e.Type()))
	l.emit(&ir.Block{Where: l.here(), Body: append(before, ir.Set(l.at, result, value))})
	return result
}

func (l *lowerer) while(s *ir.While) {
	var test []ir.Stmt
	if s.Cond != nil {
		test = l.list(func() { s.Cond = l.settled(s.Cond) })
	}
	s.Body = l.stmts(s.Body)
	l.emit(s)
	if len(test) == 0 {
		return
	}
	done := &ir.Label{Where: s.Where, Name: "done"}
	leave := &ir.If{Where: s.Where, Cond: ir.Negate(s.Cond), Then: []ir.Stmt{&ir.Goto{Where: s.Where, To: done}}}
	s.Cond, s.Body = nil, append(test, leave, &ir.Block{Where: s.Where, Body: s.Body})
	l.emit(done)
}

func (l *lowerer) switchStmt(s *ir.Switch) {
	if s.Value.Type().Category != ir.Integer {
		s.Value = l.numberCases(s)
	}
	l.construct(s)
}

// casesAtOnce is how many cases one statement tests, so that a long list can be cut into pieces.
const casesAtOnce = 128

// numberCases finds which case a string or a logical selects, and makes the cases those numbers.
func (l *lowerer) numberCases(s *ir.Switch) ir.Expr {
	chosen := l.variable("case", zero)
	l.scoped(func() {
		value := l.stable(s.Value)
		var choice, length ir.Expr = zero, nil
		if t := value.Type(); t.Category == ir.Character && t.Kind == 1 && t.Len != 1 {
			length = l.freeze(l.stringRoutine("len_trim", ir.Int64, value))
		}
		var undecided ir.Expr
		choose := func() {
			l.when(undecided, func() { l.set(chosen, choice) }, nil)
			choice, undecided = zero, compare(ir.Equal, chosen, zero)
		}
		for i := range s.Cases {
			if i > 0 && i%casesAtOnce == 0 {
				choose()
			}
			c, number := &s.Cases[i], ir.I64(int64(i+1))
			for _, r := range c.Ranges {
				choice = ir.Pick(l.inRange(value, length, r), number, choice)
			}
			c.Ranges = []ir.CaseRange{{Low: number, High: number}}
		}
		choose()
	})
	return chosen
}

// inRange is given the trimmed length of a string if that saves a call for each case.
func (l *lowerer) inRange(value, length ir.Expr, r ir.CaseRange) ir.Expr {
	if value.Type().Category == ir.Logical {
		return ir.Binary(ir.Eqv, value, r.Low)
	}
	if c, ok := r.Low.(*ir.CharConst); ok && r.Low == r.High && length != nil {
		count := ir.I64(int64(len(strings.TrimRight(c.Value, " "))))
		return both(compare(ir.Equal, length, count), l.compareBytes(ir.Equal, value, c, count))
	}
	if r.Low == r.High {
		return l.compareStrings(ir.Equal, value, r.Low)
	}
	var inside ir.Expr
	if r.Low != nil {
		inside = l.compareStrings(ir.GreaterEqual, value, r.Low)
	}
	if r.High != nil {
		inside = both(inside, l.compareStrings(ir.LessEqual, value, r.High))
	}
	return inside
}

func (l *lowerer) associate(s *ir.Associate) {
	selector := l.stored(s.Selector)
	if _, constant := selector.(*ir.RecordValue); constant {
		// The name may be given to a procedure that changes it.
		selector = l.materialize(l.over(selector))
	}
	if isVariable(s.Selector) {
		l.aliases.Bind(s.Var, s.Selector)
	} else {
		l.aliases.Bind(s.Var, selector)
	}
	l.helpers.noteConversion(s.Var.Type, selector.Type())
	s.Selector, s.Body = selector, l.stmts(s.Body)
	l.emit(s)
}

func (l *lowerer) atomic(s *ir.Atomic) {
	s.Target = l.designator(s.Target)
	if s.Value != nil {
		s.Value = l.expression(s.Value)
	}
	l.emit(s)
}

// expression lowers a value that is evaluated again and again, and so can have no statements before it.
func (l *lowerer) expression(e ir.Expr) (value ir.Expr) {
	before := l.list(func() { value = l.scalar(e) })
	for i := len(before) - 1; i >= 0; i-- {
		switch s := before[i].(type) {
		case *ir.Declare:
			continue
		case *ir.Assign:
			if to, ok := s.To.(*ir.VarRef); ok && l.frozen[to.Var] {
				value = ir.WithValue(value, to.Var, s.From)
				continue
			}
		}
		l.log.Unsupported(l.at, "this operation in an atomic update")
		return e
	}
	return value
}

// reduce gives each item a private copy for body to use, and then combines the copies.
func (l *lowerer) reduce(across ir.Level, items []ir.Reduction, body func()) {
	for _, item := range items {
		l.declarePrivate(item)
		l.scoped(func() { l.stmt(item.Reset(l.at, ir.Ref(l.at, item.Private))) })
	}
	body()
	combine := l.list(func() {
		for _, item := range items {
			l.scoped(func() { l.stmt(item.Combine(l.at, item.Shared, ir.Ref(l.at, item.Private))) })
		}
	})
	if across == ir.AcrossLanes {
		l.emit(combine...)
	} else {
		l.emit(&ir.Exclusive{Where: l.here(), Kind: ir.InTurn, Across: across, Body: combine})
	}
}

func (l *lowerer) declarePrivate(item ir.Reduction) {
	item.Private.Attrs |= ir.Accumulator
	l.declare(&ir.Declare{Where: l.here(), Var: item.Private})
	if item.Private.IsIndirect() {
		l.scoped(func() { l.allocateStmt(&ir.Allocate{Object: ir.Ref(l.at, item.Private), Mold: item.Shared}) })
	}
}
