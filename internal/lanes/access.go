package lanes

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

const (
	// mostShuffled is the longest stride for which shuffling whole vectors beats moving each lane.
	mostShuffled = 4
	// mostTakenApart is that for records of which a loop reads leastParts, since those share the shuffles.
	mostTakenApart = 8
	leastParts     = 5
)

// An Access is a use of an element that differs between trips.
type Access struct {
	Element ir.Expr
	Sets    bool
	// Bytes is the distance from one trip's element to the next's, or nil if that is not even.
	Bytes ir.Expr
	// Stride is that distance in elements, if it is short and the array has no gaps, which is left to be tested. Otherwise it is 0.
	Stride int64
	// Record is set if whole records are to be read, and taken apart. The element is then so many of its size from their start.
	Record ir.Expr
	Within int64
	// Singly says that each lane is moved by itself.
	Singly bool
}

// AccessTo returns the access that reads or sets an element.
func (p *Plan) AccessTo(e ir.Expr, sets bool) Access {
	return p.Accesses[slices.IndexFunc(p.Accesses, func(a Access) bool { return a.Sets == sets && ir.SameExpr(a.Element, e) })]
}

// HasGaps reports whether an access skips a few elements.
func (a Access) HasGaps() bool { return a.Stride > 1 || a.Stride < -1 }

// IsNear reports whether a few vectors hold all the lanes.
func (a Access) IsNear() bool {
	return a.Stride != 0 && max(a.Stride, -a.Stride) <= mostShuffled && (a.Element.Type().Category != ir.Complex || !a.HasGaps())
}

// chooseMoves masks the gaps in what a loop sets, unless it skips through other elements too. Those may lie in the gaps, and
// a load would then wait for the store to reach the cache. Single stores are also quicker where the lines come from afar.
func (p *Plan) chooseMoves() {
	for i := range p.Accesses {
		a := &p.Accesses[i]
		a.Singly = !a.IsNear() || a.Sets && a.HasGaps() && p.vectorBytes < maskedBytes
		if p.mayTakeRecords(*a) {
			a.Record, a.Within = placeInRecord(a.Element)
			a.Singly = false
		}
		for _, other := range p.Accesses {
			if !a.Sets || ir.SameExpr(a.Element, other.Element) {
				continue
			}
			a.Singly = a.Singly || a.HasGaps() && other.HasGaps()
			if !other.Sets && other.IsNear() && ir.Root(a.Element) == ir.Root(other.Element) {
				// In a short row, a vector's load would wait for the stores of the row before.
				p.LeastTrips = 2 * mostSingles
			}
		}
		if a.Bytes == nil {
			p.LeastTrips = max(p.LeastTrips, mostSingles) // A short list, such as a cell's corners, is quicker unrolled.
		}
		if a.Singly {
			p.Width = min(p.Width, mostSingles)
		}
	}
}

// mayTakeRecords accepts the read of a part of adjacent records, if halving them again and again leads to it.
func (p *Plan) mayTakeRecords(a Access) bool {
	record, _ := placeInRecord(a.Element)
	if a.Sets || a.Element.Type().Category == ir.Complex || record == nil || a.Stride < 2 || a.Stride&(a.Stride-1) != 0 || layout.Size(record.Type()) != a.Stride*layout.Size(a.Element.Type()) {
		return false
	}
	parts := 0
	for _, other := range p.Accesses {
		if around, _ := placeInRecord(other.Element); !other.Sets && ir.SameExpr(around, record) {
			parts++
		}
	}
	return a.Stride <= mostShuffled || parts >= leastParts
}

// placeInRecord returns the element of an array of which e is a fixed part, or nil, and how many of its like would fit before it there.
func placeInRecord(e ir.Expr) (record ir.Expr, within int64) {
	bytes, size := int64(0), layout.Size(e.Type())
	for part := e; ; part = ir.Parent(part) {
		switch part := part.(type) {
		case *ir.Part:
			if part.Imaginary {
				bytes += size
			}
		case *ir.Component:
			if part.Field.IsIndirect() || part.Base.Type().Class {
				return nil, 0
			}
			bytes += layout.OffsetOf(part.Base.Type().Record, part.Field)
		case *ir.Index:
			at, constant := ir.IntValue(part.Subs[0].Index)
			lower, known := ir.IntValue(ir.LowerBound(part.Base, 0))
			switch {
			case len(part.Subs) == 1 && constant && known:
				bytes += (at - lower) * layout.Size(part.Of)
			case ir.Expr(part) == e || bytes%size != 0 || bytes < 0 || bytes >= layout.Size(part.Of):
				return nil, 0
			default:
				return part, bytes / size
			}
		default:
			return nil, 0
		}
	}
}

// movementOf works out how far a designator moves with each trip.
func (p *Plan) movementOf(e ir.Expr) Access {
	a := Access{Element: e, Bytes: ir.I64(0)}
	likely, known := int64(0), true
	for part := e; p.Varies(part); part = ir.Parent(part) {
		if ir.IsCell(part) || ir.Parent(part) == nil {
			return Access{Element: e}
		}
		element, ok := part.(*ir.Index)
		if !ok {
			continue
		}
		stride := int64(0)
		if t := element.Of; !t.Class && t.Category != ir.Character {
			stride = layout.Size(t)
		}
		for d, sub := range element.Subs {
			if p.Varies(sub.Index) {
				slope := p.Slope(sub.Index)
				if slope == nil || p.Varies(element.Base) || ir.Named(element.Base) == nil {
					return Access{Element: e}
				}
				a.Bytes = ir.Plus(a.Bytes, ir.Times(slope, ir.AskDim(ir.StrideOf, element.Base, d)))
				n, constant := ir.IntValue(slope)
				likely, known = likely+n*stride, known && constant && isSmall(n) && stride > 0 && isSmall(stride)
			}
			if extent := element.Base.Shape()[d]; isSmall(stride) && extent > 0 && isSmall(extent) {
				stride *= extent
			} else {
				stride = 0
			}
		}
	}
	if size := layout.Size(e.Type()); known && likely%size == 0 && max(likely, -likely) <= mostTakenApart*size {
		a.Stride = likely / size
	}
	return a
}

// Slope returns what each trip adds to an integer, in 64 bits, or nil if that is not the same each time.
func (p *Plan) Slope(e ir.Expr) ir.Expr {
	if !p.Varies(e) {
		return ir.I64(0)
	}
	op, ok := e.(*ir.Operation)
	if ref, whole := e.(*ir.VarRef); whole && ref.Var == p.Index {
		return ir.I64(p.Step)
	} else if !ok || op.Of.Category != ir.Integer || len(op.Args) > 2 {
		return nil
	}
	first, last := op.Args[0], op.Args[len(op.Args)-1]
	combined := func(how ir.Op, a, b ir.Expr) ir.Expr {
		if a == nil || b == nil {
			return nil
		}
		return ir.Binary(how, a, b)
	}
	switch {
	case op.Op == ir.Paren, op.Op == ir.Convert && first.Type().Category == ir.Integer && first.Type().Kind <= op.Of.Kind:
		return p.Slope(first)
	case op.Op == ir.Neg:
		return combined(ir.Sub, ir.I64(0), p.Slope(first))
	case op.Op == ir.Add || op.Op == ir.Sub:
		return combined(op.Op, p.Slope(first), p.Slope(last))
	case op.Op == ir.Mul && !p.Varies(first):
		return combined(ir.Mul, ir.As(ir.Int64, first), p.Slope(last))
	case op.Op == ir.Mul && !p.Varies(last):
		return combined(ir.Mul, p.Slope(first), ir.As(ir.Int64, last))
	}
	return nil
}

// isSmall keeps products of a few constants from overflowing.
func isSmall(n int64) bool { return -1<<16 <= n && n <= 1<<16 }
