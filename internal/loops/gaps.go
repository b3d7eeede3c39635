package loops

import (
	"slices"

	"ferry/internal/ir"
)

// gapCost prices a loop whose step skips elements of what it sets, as a red-black sweep does. It is 0 for any other,
// and if scalar code would wait for the divider.
func (c counted) gapCost() int {
	step, _ := ir.IntValue(c.Step)
	isStepped := func(e ir.Expr) bool { return ir.Parent(e) != nil && e.Rank() == 0 && c.strideOf(e) == 1 }
	var sets []ir.Expr
	for set := range ir.All[*ir.Assign](*c.body) {
		if len(sets) < mostElements && isStepped(set.To) && !ir.IsAmong(set.To, sets) {
			sets = append(sets, set.To)
		}
	}
	if len(sets) == 0 || int64(len(sets)) >= max(step, -step) || hasDivisions(*c.body, 2) {
		return 0
	}
	elements, _ := elementsIn(*c.body, mostElements)
	return scatterCost*len(sets) + shuffleCost*len(slices.DeleteFunc(elements, func(e ir.Expr) bool { return !isStepped(e) }))
}

// lonePartCost prices a loop that sets one part of each record and nothing else, which no shuffle can store. It is 0 for any other.
func (c counted) lonePartCost() int {
	sets := slices.DeleteFunc(slices.Collect(ir.All[*ir.Assign](*c.body)), func(set *ir.Assign) bool { return ir.Parent(set.To) == nil })
	if len(sets) == 1 && !hasInnerWork(*c.body) && isInRecords(sets[0].To) && c.strideOf(sets[0].To) > 2 && !c.isStrided(sets[0].To) {
		return scatterCost
	}
	return 0
}

// keptPartCost prices a loop that sets some parts of complex numbers, small records or short columns, and only reads others.
// Each vector's load would wait for the masked store before it. It is 0 for any other.
func (c counted) keptPartCost() int {
	spelled := c.recordsSpelledIn(*c.body)
	var sets []tuplePart
	for set := range ir.All[*ir.Assign](*c.body) {
		if part, ok := c.partOf(spelled(set.To)); ok && len(sets) < mostElements {
			sets = append(sets, part)
		}
	}
	waits := false
	eachExpr(*c.body, func(e ir.Expr) bool {
		if len(sets) == 0 || !ir.IsDesignator(e) || e.Rank() > 0 {
			return len(sets) > 0
		}
		if read, ok := c.partOf(spelled(e)); ok {
			waits = waits || slices.ContainsFunc(sets, read.sharesArray) && !slices.ContainsFunc(sets, read.mayBe)
		}
		return false
	})
	if waits {
		return waitCost
	}
	return 0
}

// tuplePart is one part of each of the small groups that make up an array.
type tuplePart struct {
	array ir.Expr
	which any // nil if it may be any
}

func (p tuplePart) sharesArray(other tuplePart) bool { return ir.SameExpr(p.array, other.array) }

func (p tuplePart) mayBe(other tuplePart) bool {
	return p.sharesArray(other) && (p.which == nil || other.which == nil || p.which == other.which)
}

// partOf accepts a designator whose groups are small enough for shuffles, and follow the index.
func (c counted) partOf(e ir.Expr) (part tuplePart, ok bool) {
	if c.isStrided(e) {
		return part, false
	}
	for ; e != nil; e = ir.Parent(e) {
		switch e := e.(type) {
		case *ir.Part:
			part.which = e.Imaginary
		case *ir.Component:
			part.which = e.Field
		case *ir.Index:
			if !slices.ContainsFunc(e.Subs, func(sub ir.Subscript) bool { return ir.Uses(sub.Index, c.Var) }) {
				continue
			}
			if row, constant := ir.IntValue(e.Subs[0].Index); constant && part.which == nil {
				part.which = row
			}
			part.array = e.Base
			return part, part.which != nil || c.strideOf(e) > 1
		default:
		}
	}
	return part, false
}
