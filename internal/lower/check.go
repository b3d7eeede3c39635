package lower

import (
	"fmt"
	"strings"

	"ferry/internal/ir"
)

// name spells a designator for use in the format of a run-time message.
func name(e ir.Expr) string { return percentEscaped(ir.Spelling(e)) }

func percentEscaped(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// checkData fails, under -fcheck=pointer, if a lowered designator has no storage.
func (l *lowerer) checkData(e ir.Expr) {
	v := ir.Named(e)
	if !l.CheckPointers || v == nil || v.Is(ir.Synthetic) || !e.Span().IsValid() || v.Type.Category == ir.Procedure {
		return
	}
	if present := presence(e); present != nil {
		l.failIf(ir.Negate(present), "the optional argument "+name(e)+" is not present")
	}
	switch {
	case v.Is(ir.Allocatable):
		l.failIf(ir.Negate(hasData(e)), name(e)+" is not allocated")
	case v.Is(ir.IsPointer):
		l.failIf(ir.Negate(hasData(e)), "the pointer "+name(e)+" is not associated")
	}
}

// suspendChecks is for lowering an element of an argument that may be absent, and is then not read.
func (l *lowerer) suspendChecks() (resume func()) {
	pointers, bounds := l.CheckPointers, l.CheckBounds
	l.CheckPointers, l.CheckBounds = false, false
	return func() { l.CheckPointers, l.CheckBounds = pointers, bounds }
}

// checkBounds fails, under -fcheck=bounds, if the last subscripts of a pinned designator are out of range.
func (l *lowerer) checkBounds(e ir.Expr) {
	if !l.CheckBounds || !e.Span().IsValid() {
		return
	}
	switch e := e.(type) {
	case *ir.Index:
		for d := range e.Subs {
			l.checkSubscript(e, d)
		}
	case *ir.Substring:
		from, to, length := ir.Expr(one), lengthOf(e.Base), lengthOf(e.Base)
		if e.From != nil {
			from = e.From
		}
		if e.To != nil {
			to = e.To
		}
		outside := either(compare(ir.Less, from, one), compare(ir.Greater, to, length))
		l.failIf(both(compare(ir.LessEqual, from, to), outside), "substring (%d:%d) is outside "+name(e)+", whose length is %d", from, to, length)
	default:
	}
}

func (l *lowerer) checkSubscript(e *ir.Index, d int) {
	array := e.Base
	if part, ok := array.(*ir.Component); ok && part.Base.Rank() > 0 {
		array = ir.ElementAt(part, origin(part.Rank()))
	}
	lower, upper := ir.LowerBound(array, d), upperBound(array, d)
	check := func(index ir.Expr) {
		index = ir.As(ir.Int64, index)
		what := fmt.Sprintf("subscript %d of %s is %%d, ", d+1, name(e))
		if v := ir.Named(array); v != nil && v.Form == ir.AssumedSize && d == v.Rank()-1 {
			l.failIf(compare(ir.Less, index, lower), what+"below its lower bound %d", index, lower)
			return
		}
		l.failIf(either(compare(ir.Less, index, lower), compare(ir.Greater, index, upper)), what+"outside its bounds %d:%d", index, lower, upper)
	}
	sub := e.Subs[d]
	if sub.Index != nil {
		l.eachElement(sub.Index, check)
		return
	}
	if sub.From == nil && sub.To == nil && sub.Step == nil {
		return
	}
	from, to := tripletEnds(e, d)
	step := ir.Expr(one)
	if sub.Step != nil {
		step = sub.Step
		l.failIf(compare(ir.Equal, step, zero), "a section of "+name(e)+" has a stride of zero")
	}
	count := l.freeze(ir.TripCount(from, to, step))
	l.when(compare(ir.Greater, count, zero), func() {
		check(from)
		check(ir.Plus(from, ir.Times(ir.Minus(count, one), step)))
	}, nil)
}

// origin returns the first position in an array of some rank.
func origin(rank int) []ir.Expr {
	at := make([]ir.Expr, rank)
	for d := range at {
		at[d] = zero
	}
	return at
}

// checkShapes fails, under -fcheck=bounds, if two arrays that must conform do not.
func (l *lowerer) checkShapes(a, b []ir.Expr) {
	if !l.CheckBounds || len(a) != len(b) {
		return
	}
	for d := range a {
		l.failIf(compare(ir.NotEqual, a[d], b[d]), "the arrays do not conform: dimension %d has extents %d and %d", ir.I64(int64(d+1)), a[d], b[d])
	}
}
