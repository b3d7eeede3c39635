package lower

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/source"
)

var (
	zero = ir.I64(0)
	one  = ir.I64(1)
	// nowhere is the span of a designator that lowering made, whose subscripts need no check.
	nowhere source.Span
	// flag is the type of a saved mask.
	flag = ir.Type{Category: ir.Logical, Kind: 1}
)

// local declares v, with no initialization or clean-up.
func (l *lowerer) local(v *ir.Var) *ir.VarRef {
	v.At = l.at
	l.emit(&ir.Declare{Where: l.here(), Var: v})
	return ir.Ref(l.at, v)
}

// variable returns a scalar temporary that starts with a value.
func (l *lowerer) variable(name string, value ir.Expr) *ir.VarRef {
	v := l.local(ir.Temp(name, value.Type()))
	l.set(v, value)
	return v
}

// temp returns uninitialized storage. length is that of a string.
func (l *lowerer) temp(t ir.Type, length ir.Expr, extents ...ir.Expr) *ir.VarRef {
	t.Class = false
	v := ir.Temp("t", t, extents...)
	if t.Category == ir.Character {
		n, constant := ir.IntValue(length)
		if v.Type.Len = max(n, 0); !constant {
			v.Type.Len, v.Len = ir.Unknown, length
		}
	}
	return l.local(v)
}

// cell returns a pointer or allocatable temporary that has no data.
func (l *lowerer) cell(t ir.Type, rank int, attrs ir.Attr) *ir.VarRef {
	return l.local(newCell("cell", t, rank, attrs))
}

func newCell(name string, t ir.Type, rank int, attrs ir.Attr) *ir.Var {
	v := &ir.Var{Name: name, Type: t, Attrs: attrs | ir.Synthetic, Dims: make([]ir.Dim, rank)}
	if rank > 0 {
		v.Form = ir.Deferred
	}
	if t.Category == ir.Character && t.Len == ir.Unknown {
		v.Attrs |= ir.DeferredLen
	}
	return v
}

// freeze returns an expression that keeps the present value of a lowered scalar, and is cheap to repeat.
func (l *lowerer) freeze(e ir.Expr) ir.Expr {
	if ref, ok := e.(*ir.VarRef); e == nil || ir.IsConstant(e) || ok && l.frozen[ref.Var] {
		return e
	}
	v := l.variable("v", e)
	l.frozen[v.Var] = true
	return v
}

// index lowers and freezes an integer as 64 bits. e may be nil.
func (l *lowerer) index(e ir.Expr) ir.Expr {
	if e == nil {
		return nil
	}
	return l.freeze(ir.As(ir.Int64, l.scalar(e)))
}

func (l *lowerer) set(to, from ir.Expr) { l.emit(ir.Set(l.at, to, from)) }

func (l *lowerer) increment(counter ir.Expr) {
	l.set(counter, ir.Plus(counter, ir.Int(counter.Type(), 1)))
}

func (l *lowerer) point(pointer, target ir.Expr, bounds ...ir.Dim) {
	l.helpers.noteConversion(pointer.Type(), target.Type())
	l.emit(&ir.PointAt{Where: l.here(), Pointer: pointer, Target: target, Bounds: bounds})
}

func (l *lowerer) nullify(cell ir.Expr) {
	l.emit(&ir.PointAt{Where: l.here(), Pointer: cell, Target: &ir.Null{Info: ir.Info{Of: cell.Type(), Extents: cell.Shape()}}})
}

func (l *lowerer) free(cell ir.Expr) { l.emit(&ir.Deallocate{Where: l.here(), Object: cell}) }

// when emits a conditional on a lowered logical. A nil condition holds, and otherwise may be nil.
func (l *lowerer) when(cond ir.Expr, then, otherwise func()) {
	known, constant := cond.(*ir.LogicalConst)
	switch {
	case cond == nil || constant && known.Value:
		l.scoped(then)
	case constant && otherwise != nil:
		l.scoped(otherwise)
	case !constant:
		s := &ir.If{Where: l.here(), Cond: cond, Then: l.list(then)}
		if otherwise != nil {
			s.Else = l.list(otherwise)
		}
		if len(s.Then)+len(s.Else) > 0 {
			l.emit(s)
		}
	}
}

// failIf ends the program with a located message when cond holds.
func (l *lowerer) failIf(cond ir.Expr, format string, values ...ir.Expr) {
	l.when(cond, func() { l.emit(ir.Fail(l.at, format, values...)) }, nil)
}

// later runs what build emits when the current scope ends. It returns nil if that is nothing.
func (l *lowerer) later(build func()) *ir.Defer {
	body := l.list(build)
	if len(body) == 0 {
		return nil
	}
	s := &ir.Defer{Where: l.here(), Body: body}
	l.emit(s)
	return s
}

// nest returns loops that give body every position in an array of the given extents, in array element
// order. Positions count from 0.
func (l *lowerer) nest(extents []ir.Expr, body func(at []ir.Expr)) *ir.Loop {
	loop := &ir.Loop{Where: l.here()}
	at := make([]ir.Expr, len(extents))
	for d, extent := range slices.Backward(extents) {
		if at[d] = zero; d > 0 && ir.IsInt(extent, 1) {
			continue
		}
		i := ir.Temp("i", ir.Int64)
		l.frozen[i], at[d] = true, ir.Ref(l.at, i)
		loop.Ranges = append(loop.Ranges, ir.Range{Var: i, From: zero, To: ir.Minus(extent, one)})
	}
	outer := l.inElement
	l.inElement = true
	l.withSpread(false, func() { loop.Body = l.list(func() { body(at) }) })
	l.inElement = outer
	return loop
}

// each runs body for every position, in order, and once if there are no extents.
func (l *lowerer) each(extents []ir.Expr, body func(at []ir.Expr)) {
	if len(extents) == 0 {
		l.scoped(func() { body(nil) })
	} else if loop := l.nest(extents, body); len(loop.Body) > 0 {
		l.emit(loop)
	}
}

// eachIndependently is each for a body whose iterations may run in any order, or at once.
func (l *lowerer) eachIndependently(extents []ir.Expr, body func(at []ir.Expr)) {
	loop := l.nest(extents, body)
	loop.Independent = true
	if !l.worthSpreading(extents) {
		l.emit(loop)
		return
	}
	l.emitSpread(loop)
}

func (l *lowerer) emitSpread(loop *ir.Loop) {
	loop.Levels, loop.Independent = ir.AcrossTeams, true
	l.emit(&ir.Teams{Where: l.here(), Spread: true, Body: []ir.Stmt{loop}})
}

func (l *lowerer) worthSpreading(extents []ir.Expr) bool {
	const few = 256
	size, constant := ir.IntValue(product(extents))
	return l.spread && (!constant || size > few)
}

func product(factors []ir.Expr) ir.Expr {
	var total ir.Expr = one
	for _, factor := range factors {
		total = ir.Times(total, factor)
	}
	return total
}

// both returns a .and. b, evaluating b only if a holds. A nil condition holds.
func both(a, b ir.Expr) ir.Expr {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return ir.Pick(a, ir.As(ir.Bool, b), ir.Truth(false))
}

// either returns a .or. b, evaluating b only if a does not hold.
func either(a, b ir.Expr) ir.Expr { return ir.Pick(a, ir.Truth(true), ir.As(ir.Bool, b)) }

// compare is ir.Binary, and also folds a comparison of integer constants.
func compare(op ir.Op, a, b ir.Expr) ir.Expr {
	x, xKnown := ir.IntValue(a)
	y, yKnown := ir.IntValue(b)
	if !xKnown || !yKnown {
		return ir.Binary(op, a, b)
	}
	return ir.Truth(map[ir.Op]bool{
		ir.Equal: x == y, ir.NotEqual: x != y, ir.Less: x < y, ir.LessEqual: x <= y, ir.Greater: x > y, ir.GreaterEqual: x >= y,
	}[op])
}

func hasData(cell ir.Expr) ir.Expr { return ir.Ask(ir.HasData, cell) }

// presence says whether e is there, if it is an optional dummy, and is otherwise nil.
func presence(e ir.Expr) ir.Expr {
	if ref, ok := e.(*ir.VarRef); ok && ref.Var.Is(ir.Optional) {
		return ir.Ask(ir.IsPresent, ref)
	}
	return nil
}
