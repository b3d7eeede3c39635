package codegen

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/lanes"
	"ferry/internal/llvm"
)

// A vector is some trips of a laneLoop that follow each other.
type vector struct {
	laneLoop
	first llvm.Value // the index of the first lane
	width int64
	// values has those of the scalars that the trips have set so far.
	values map[*ir.Var]llvm.Value
}

// vector runs as many trips as it has lanes, and returns what becomes of the totals.
func (l laneLoop) vector(first llvm.Value, width int64, totals []llvm.Value) []llvm.Value {
	v := &vector{l, first, width, map[*ir.Var]llvm.Value{}}
	totals = slices.Clone(totals)
	l.inScope(l.body, func() {
		for _, s := range l.body {
			set, assigns := s.(*ir.Assign)
			if !assigns {
				l.stmt(s)
				continue
			}
			l.moveTo(set.At)
			if i := slices.Index(l.Totals, set); i >= 0 {
				totals[i] = v.combined(set, totals[i], v.compute(lanes.TermOf(set)))
			} else if to, whole := set.To.(*ir.VarRef); whole {
				v.values[to.Var] = v.compute(set.From)
			} else {
				v.write(l.AccessTo(set.To, true), v.compute(set.From))
			}
		}
		for _, scalar := range l.Scalars {
			v.takeLane(scalar, width-1)
		}
	})
	return totals
}

func (v *vector) compute(e ir.Expr) llvm.Value {
	v.gen.vector = v
	defer func() { v.gen.vector = nil }()
	return v.value(e)
}

// value stands in for gen.scalar while a vector is computed.
func (v *vector) value(e ir.Expr) llvm.Value {
	if op, ok := e.(*ir.Operation); ok && v.Varies(e) {
		return v.operation(op)
	}
	if part, ok := e.(*ir.Part); ok && v.Varies(e) && !ir.IsElement(e) {
		re, im := v.parts(part.Base.Type(), v.value(part.Base))
		if part.Imaginary {
			return im
		}
		return re
	}
	v.gen.vector = nil
	defer func() { v.gen.vector = v }()
	ref, whole := e.(*ir.VarRef)
	switch {
	case !v.Varies(e):
		return v.eachPart(e.Type(), v.scalar(e), func(x llvm.Value) llvm.Value { return v.Splat(v.width, x) })
	case !whole:
		return v.read(v.AccessTo(e, false))
	case ref.Var == v.Index:
		steps := llvm.Ints(v.width, v.first.Type, func(lane int64) int64 { return lane * v.Step })
		return v.Binary("add", v.Splat(v.width, v.first), steps)
	}
	return v.values[ref.Var]
}

// eachPart applies change to a number, or to both parts of a complex one.
func (g *gen) eachPart(t ir.Type, x llvm.Value, change func(llvm.Value) llvm.Value) llvm.Value {
	if t.Category != ir.Complex {
		return change(x)
	}
	re, im := g.parts(t, x)
	return g.Pair(change(re), change(im))
}

// takeLane gives a scalar the value that it has in one lane.
func (v *vector) takeLane(scalar *ir.Var, lane int64) {
	v.setVariable(scalar, v.eachPart(scalar.Type, v.values[scalar], func(x llvm.Value) llvm.Value { return v.Lane(x, llvm.Word(lane)) }))
}
