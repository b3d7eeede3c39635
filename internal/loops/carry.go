package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	// farthestCarried is how many trips an element may wait in a register.
	farthestCarried = 3
	// mostCarried leaves some registers for the arithmetic.
	mostCarried = 20
)

// carryElements keeps in a variable each element that one trip sets and the next reads. LLVM does that only
// where the elements are adjacent, and otherwise each step of a recurrence waits for a store and a load.
func carryElements(body []ir.Stmt, aliases *alias.Scope, log *diag.Log) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || *loop.independent || loop.direction() == 0 || !isPlain(loop.Var) || len(loopsIn(*loop.body)) > 0 {
			return s
		}
		line, ok := straightened(*loop.body, loop.Var, isArithmetic)
		if !ok {
			return s
		}
		c := carrier{counted: loop, Where: ir.At(s.Span()), line: line, aliases: aliases, isFixed: variationOf(loop.Var, line).isFixed}
		for set := range ir.All[*ir.Assign](line) {
			c.addWindow(set.To)
		}
		if len(c.windows) == 0 {
			return s
		}
		log.Remark(s.Span(), "elements that the next iterations need stay in registers")
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt { return append(c.rewrite(from, to), s) })
	})
}

type carrier struct {
	counted
	ir.Where
	line    []ir.Stmt
	aliases *alias.Scope
	isFixed func(ir.Expr) bool
	windows []window
	carried int
}

// A window is the elements of a row that a trip uses, from the one that it is the first to set, backwards.
type window struct {
	elements []*ir.Index
	values   []ir.Expr
}

// tripsBehind says how many trips ago set was the element that e now is. If they are of different rows, apart is true.
func (c *carrier) tripsBehind(e ir.Expr, set *ir.Index) (trips int64, sameRow, apart bool) {
	element, ok := e.(*ir.Index)
	if !ok || e.Rank() > 0 || !ir.SameExpr(element.Base, set.Base) {
		return 0, false, false
	}
	sameRow = true
	for d, sub := range set.Subs {
		distance, known := distanceBetween(sub.Index, element.Subs[d].Index)
		switch {
		case !known:
			sameRow = false
		case !c.isFixed(sub.Index):
			trips = distance * c.direction()
		case distance != 0:
			return 0, false, true
		}
	}
	return trips, sameRow, false
}

// movesAlongRow reports whether one subscript of an element follows the index, and the rest stay.
func (c *carrier) movesAlongRow(e *ir.Index) bool {
	moving := slices.DeleteFunc(slices.Clone(e.Subs), func(sub ir.Subscript) bool { return c.isFixed(sub.Index) })
	return e.Rank() == 0 && e.Of.IsValue() && isName(e.Base) && !ir.Root(e).Is(ir.Volatile|ir.Asynchronous) &&
		len(moving) == 1 && isOffsetFrom(moving[0].Index, c.Var, c.isFixed)
}

func (c *carrier) addWindow(to ir.Expr) {
	first, ok := to.(*ir.Index)
	if !ok || !c.movesAlongRow(first) || c.valueOf(first) != nil {
		return
	}
	for set := range ir.All[*ir.Assign](c.line) {
		trips, sameRow, apart := c.tripsBehind(set.To, first)
		if sameRow && trips < 0 || !sameRow && !apart && c.aliases.MayOverlap(first.Base, wholeOf(set.To)) {
			return
		}
	}
	var used [farthestCarried + 1]*ir.Index
	eachSureExpr(c.line, func(e ir.Expr) {
		if trips, sameRow, _ := c.tripsBehind(e, first); sameRow && 0 <= trips && trips <= farthestCarried {
			used[trips] = e.(*ir.Index)
		}
	})
	var w window
	for _, element := range used {
		if element == nil {
			break
		}
		w.elements, w.values = append(w.elements, element), append(w.values, ir.Ref(element.At, ir.Temp("carried", element.Of)))
	}
	if waiting := len(w.values) - 1; waiting > 0 && c.carried+waiting <= mostCarried {
		c.windows, c.carried = append(c.windows, w), c.carried+waiting
	}
}

// valueOf returns the variable that holds e, or nil.
func (c *carrier) valueOf(e ir.Expr) ir.Expr {
	for _, w := range c.windows {
		if trips, sameRow, _ := c.tripsBehind(e, w.elements[0]); sameRow && 0 <= trips && trips < int64(len(w.values)) {
			return w.values[trips]
		}
	}
	return nil
}

// rewrite changes the loop's body, and returns what must come before the loop. Every store stays.
func (c *carrier) rewrite(from, to ir.Expr) (before []ir.Stmt) {
	var starts, trip, shifts []ir.Stmt
	for _, w := range c.windows {
		trip = append(trip, ir.Set(c.At, w.values[0], w.elements[0]))
		for k, value := range slices.Backward(w.values) {
			if before = append(before, &ir.Declare{Where: c.Where, Var: ir.Root(value)}); k > 0 {
				starts = append(starts, ir.Set(c.At, value, ir.WithValue(w.elements[k], c.Var, from)))
				shifts = append(shifts, ir.Set(c.At, value, w.values[k-1]))
			}
		}
	}
	var held func(ir.Expr) ir.Expr
	held = func(e ir.Expr) ir.Expr {
		if value := c.valueOf(e); value != nil {
			return value
		}
		return ir.MapOperands(e, held)
	}
	for _, s := range c.line {
		set, ok := s.(*ir.Assign)
		if !ok {
			trip = append(trip, s)
		} else if value := c.valueOf(set.To); value != nil {
			trip = append(trip, ir.Set(set.At, value, held(set.From)), ir.Set(set.At, set.To, value))
		} else {
			trip = append(trip, ir.Set(set.At, set.To, held(set.From)))
		}
	}
	*c.body = append(trip, shifts...)
	if c.direction() < 0 {
		from, to = to, from
	}
	return append(before, &ir.If{Where: c.Where, Cond: ir.Binary(ir.LessEqual, from, to), Then: starts})
}
