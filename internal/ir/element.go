package ir

import "ferry/internal/source"

// LowerBound is that of dimension d, counted from 0, of a designator.
func LowerBound(e Expr, d int) Expr {
	v := Named(e)
	if !IsWholeArray(e) {
		return I64(1)
	}
	if n, constant := v.Dims[d].ConstantLower(); constant && v.Form != Deferred && v.Storage != Associated {
		return I64(n)
	}
	return AskDim(LowerOf, e, d)
}

// Extent is that of dimension d of a designator with no vector subscript.
func Extent(e Expr, d int) Expr {
	if n := e.Shape()[d]; n != Unknown {
		return I64(n)
	}
	return AskDim(ExtentOf, e, d)
}

// SectionExtent is Extent, but where it can it leaves out the subscripts of the other dimensions.
func SectionExtent(array Expr, d int) Expr {
	section, ok := array.(*Index)
	if !ok || !IsWholeArray(section.Base) {
		return Extent(array, d)
	}
	rank := 0
	for k, sub := range section.Subs {
		switch {
		case sub.Index != nil && sub.Index.Rank() == 0:
		case rank < d:
			rank++
		case sub == Subscript{}:
			return Extent(section.Base, k)
		case sub.From != nil && sub.To != nil:
			return TripCount(sub.From, sub.To, sub.Step)
		default:
			return Extent(array, d)
		}
	}
	return Extent(array, d)
}

// ElementAt returns the element of a designator at a position, which counts from 0. A scalar is all its
// elements. The result has no span, which tells that its subscripts need no check.
func ElementAt(e Expr, at []Expr) Expr {
	if e.Rank() == 0 {
		return e
	}
	switch e := e.(type) {
	case *Substring:
		part := Slice(source.Span{}, ElementAt(e.Base, at), e.From, e.To)
		part.Of = e.Of
		return part
	case *Part:
		return PartOf(ElementAt(e.Base, at), e.Imaginary)
	case *Component:
		if e.Base.Rank() > 0 {
			return Select(source.Span{}, ElementAt(e.Base, at), e.Field)
		}
	case *Index:
		if part, ok := e.Base.(*Component); ok && part.Base.Rank() > 0 {
			return Subscripted(source.Span{}, ElementAt(part, at), e.Subs)
		}
		return sectionElement(e.Base, e.Subs, at)
	default:
	}
	return sectionElement(e, make([]Subscript, e.Rank()), at)
}

func sectionElement(array Expr, subs []Subscript, at []Expr) Expr {
	scalars := make([]Subscript, len(subs))
	for d, sub := range subs {
		if sub.Index != nil && sub.Index.Rank() == 0 {
			scalars[d] = sub
			continue
		}
		position := at[0]
		at = at[1:]
		if sub.Index != nil {
			scalars[d].Index = ElementAt(sub.Index, []Expr{position})
			continue
		}
		first := sub.From
		if first == nil {
			first = LowerBound(array, d)
		}
		if sub.Step != nil {
			position = Times(position, As(Int64, sub.Step))
		}
		scalars[d].Index = Plus(position, As(Int64, first))
	}
	return Subscripted(source.Span{}, array, scalars)
}
