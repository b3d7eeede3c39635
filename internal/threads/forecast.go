package threads

import (
	"ferry/internal/ir"
	"ferry/internal/source"
)

// maxForecastNodes bounds the expressions that a forecast makes by putting values in the place of variables.
const maxForecastNodes = 48

// A forecast follows a region in order, and tells which of its integers can be computed before it
// starts. A wrong value costs only time, but what it returns never faults and has no side effects.
type forecast struct {
	// values has an entry for each variable that the region declares or assigns; nil if its value is unknown.
	values map[*ir.Var]ir.Expr
	unset  map[*ir.Var]bool // declared, and not assigned yet
}

func newForecast() *forecast { return &forecast{map[*ir.Var]ir.Expr{}, map[*ir.Var]bool{}} }

// ForeseeRows returns the limits of the outermost range of each outermost Loop, as they can be computed before the statements
// start, or nil ones. They are right if the statements change no variable but their own scalars.
func ForeseeRows(body []ir.Stmt) map[*ir.Loop]ir.Range {
	f, limits := newForecast(), map[*ir.Loop]ir.Range{}
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, isLoop := s.(*ir.Loop)
		if isLoop {
			limits[loop] = ir.Range{From: f.value(loop.Ranges[0].From), To: f.value(loop.Ranges[0].To)}
		}
		f.pass(s)
		return !isLoop
	})
	return limits
}

// pass notes what a statement does to variables.
func (f *forecast) pass(s ir.Stmt) {
	ir.Parts(s, ir.Visitor{Declared: func(v *ir.Var) { f.values[v] = nil }})
	switch s := s.(type) {
	case *ir.Declare:
		f.unset[s.Var] = true
	case *ir.Do:
		f.forget(s.Var)
	case *ir.Atomic:
		f.forget(s.Old)
	case *ir.Assign:
		ref, whole := s.To.(*ir.VarRef)
		if !whole {
			return
		}
		var value ir.Expr
		if f.unset[ref.Var] && ref.Var.Type.Category == ir.Integer && !ref.Var.IsIndirect() {
			value = f.value(s.From)
		}
		f.forget(ref)
		f.values[ref.Var] = value
	}
}

func (f *forecast) call(call *ir.Call) {
	params := call.Iface().Params
	for i, arg := range call.Args {
		if i >= len(params) || params[i] != nil && params[i].Intent() != ir.IntentIn && !params[i].Is(ir.ByValue) {
			f.forget(arg)
		}
	}
}

func (f *forecast) forget(e ir.Expr) {
	if ref, ok := e.(*ir.VarRef); ok && ref.Rank() == 0 && ref.Type().IsValue() {
		f.values[ref.Var] = nil
		delete(f.unset, ref.Var)
	}
}

// trips returns a loop's trip count, or nil.
func (f *forecast) trips(from, to, step ir.Expr) ir.Expr {
	if from.Type().Category != ir.Integer {
		return nil
	}
	if from, to = f.value(from), f.value(to); from == nil || to == nil {
		return nil
	}
	if step != nil {
		if step = f.value(step); !isSafeDivisor(step) && !ir.IsInt(step, -1) {
			return nil
		}
	}
	return ir.TripCount(from, to, step)
}

func isSafeDivisor(e ir.Expr) bool {
	n, known := ir.IntValue(e)
	return known && n != 0 && n != -1
}

// value returns e in terms of what is there before the region, or nil.
func (f *forecast) value(e ir.Expr) ir.Expr {
	known := true
	var walk func(ir.Expr) ir.Expr
	walk = func(e ir.Expr) ir.Expr {
		if op, ok := e.(*ir.Operation); ok && isSafe(op) {
			unchecked := *op
			unchecked.At = source.Span{} // -ftrapv watches only what has a place
			return ir.MapOperands(&unchecked, walk)
		}
		if leaf := f.leaf(e); leaf != nil {
			return leaf
		}
		known = false
		return e
	}
	e = walk(e)
	nodes := 0
	if !known || ir.Contains(e, func(ir.Expr) bool { nodes++; return nodes > maxForecastNodes }) {
		return nil
	}
	return e
}

func isSafe(op *ir.Operation) bool {
	switch op.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.Min, ir.Max, ir.Paren, ir.Convert, ir.Choose:
		return op.Type().Category == ir.Integer
	case ir.Div, ir.Rem:
		return isSafeDivisor(op.Args[1])
	default:
		return op.Op.IsComparison()
	}
}

func (f *forecast) leaf(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.IntConst:
		return e
	case *ir.Query:
		return f.bound(e)
	case *ir.VarRef:
		if value, changes := f.values[e.Var]; changes {
			return value
		}
	default:
	}
	if e.Type().Category == ir.Integer && !ir.IsCell(e) && f.isThere(e) {
		return e
	}
	return nil
}

func (f *forecast) bound(q *ir.Query) ir.Expr {
	if dim, constant := ir.IntValue(q.Dim); constant && q.What == ir.ExtentOf && ir.Parent(q.Object) != nil && !ir.IsWholeArray(q.Object) {
		if extent := ir.SectionExtent(q.Object, int(dim)-1); !ir.SameExpr(extent, q) {
			return f.value(extent)
		}
	}
	if q.What != ir.LowerOf && q.What != ir.ExtentOf || !ir.IsWholeArray(q.Object) || !f.isThere(q.Object) {
		return nil
	}
	if ir.IsCell(q.Object) {
		return ir.Pick(ir.Ask(ir.HasData, q.Object), q, ir.I64(0))
	}
	return q
}

// isThere reports whether a designator, or its cell, exists before the region whatever path the region takes.
func (f *forecast) isThere(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.VarRef:
		_, changes := f.values[e.Var]
		return !changes && !e.Var.Is(ir.Optional|ir.Volatile)
	case *ir.Component:
		return !ir.IsCell(e.Base) && f.isThere(e.Base)
	case *ir.Index:
		for _, sub := range e.Subs {
			if _, constant := ir.IntValue(sub.Index); !constant {
				return false
			}
		}
		return e.Base.Shape().Size() > 0 && f.isThere(e.Base)
	default:
		return false
	}
}
