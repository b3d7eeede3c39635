package lower

import (
	"slices"

	"ferry/internal/ir"
)

// linearity says whether a first position past its extent leads on through the other dimensions, as in contiguous storage.
type linearity struct {
	linear bool
	// unless lists the pinned designators that may turn out to have gaps between their columns.
	unless []ir.Expr
	// slides says that a section starts at a column that is not constant, as x(:, i:i+1) does.
	slides bool
}

func linearityOf(e ir.Expr) linearity {
	array, slides := e, false
	if section, ok := e.(*ir.Index); ok && ir.IsContiguousSection(section.Subs) {
		array = section.Base
		slides = slices.ContainsFunc(section.Subs[1:], func(sub ir.Subscript) bool { return sub.From != nil && !ir.IsConstant(sub.From) })
	}
	if ir.IsSimplyContiguous(e) {
		return linearity{linear: true, slides: slides}
	}
	return linearity{linear: ir.IsWholeArray(array), unless: []ir.Expr{e}}
}

// and is the linearity of what is made element by element of both.
func (a linearity) and(b linearity) linearity {
	const mostTested = 16
	if !a.linear || !b.linear || len(a.unless) > mostTested {
		return linearity{}
	}
	a.slides = a.slides || b.slides
	for _, e := range b.unless {
		if !ir.IsAmong(e, a.unless) {
			a.unless = append(slices.Clip(a.unless), e)
		}
	}
	return a
}

// collapsed returns extents that make one long loop over views, some of which may be nil, if all are linear.
func (l *lowerer) collapsed(extents []ir.Expr, views ...*view) []ir.Expr {
	all := linearity{linear: true}
	for _, v := range views {
		if v != nil {
			all = all.and(v.linearity)
		}
	}
	switch size, constant := ir.IntValue(product(extents)); {
	case len(extents) < 2 || !all.linear:
		return extents
	case constant && size <= ir.MostUnrolled:
		// Nothing would be gained, and the loops around it tell elements apart by their subscripts.
		return extents
	case len(all.unless) == 0:
		long := append([]ir.Expr{product(extents)}, slices.Repeat([]ir.Expr{one}, len(extents)-1)...)
		if all.slides {
			// The last dimension keeps a loop of one trip, or a loop over i would seem to use only column i.
			long[len(long)-1] = l.variable("once", one)
		}
		return long
	case !l.Aggressive || l.spread || ir.IsConstant(extents[0]):
		return extents
	}
	var seamless ir.Expr = ir.Truth(true)
	for _, e := range all.unless {
		for d := 1; d < e.Rank(); d++ {
			column := ir.Times(ir.AskDim(ir.StrideOf, e, d-1), ir.Extent(e, d-1))
			seamless = ir.Binary(ir.And, seamless, compare(ir.Equal, ir.AskDim(ir.StrideOf, e, d), column))
		}
	}
	seamless = l.freeze(seamless)
	chosen := []ir.Expr{l.freeze(ir.Pick(seamless, product(extents), extents[0]))}
	for _, extent := range extents[1:] {
		chosen = append(chosen, l.freeze(ir.Pick(seamless, one, extent)))
	}
	return chosen
}
