package lower

import (
	"slices"

	"ferry/internal/ir"
)

// An offer lets a value that needs storage, as that of MATMUL or a constructor does, be built in the left side of the assignment.
type offer struct {
	value, to ir.Expr
	// reallocates says that to is an allocatable, which gets the value's shape.
	reallocates, taken bool
}

// valueFor returns the view of what is to be assigned to an array, or nil if that has now been done.
func (l *lowerer) valueFor(to, from ir.Expr, reallocates bool) *view {
	if operands := builtFrom(from); operands == nil || !l.mayBuildIn(to, from, operands) {
		return l.array(from)
	}
	outer, offered := l.offer, &offer{value: from, to: to, reallocates: reallocates}
	l.offer = offered
	value := l.array(from)
	if l.offer = outer; offered.taken {
		return nil
	}
	return value
}

// builtFrom lists what is read to build a value that may need storage, and is nil for any other.
func builtFrom(value ir.Expr) []ir.Expr {
	switch value := value.(type) {
	case *ir.ArrayValue:
		return []ir.Expr{value}
	case *ir.Intrinsic:
		if value.Name == "transfer" {
			return []ir.Expr{value.Args[0], value.Args[2]}
		} else if !value.Elemental {
			return value.Args
		}
	default:
	}
	return nil
}

func (l *lowerer) mayBuildIn(to, value ir.Expr, operands []ir.Expr) bool {
	// A small temporary of a known size lives in registers.
	const mostInRegisters = 64
	if size := value.Shape().Size(); !l.ReusesStorage || l.spread || l.redundant != 0 || value.Rank() == 0 || size != ir.Unknown && size <= mostInRegisters {
		return false
	}
	t, root := to.Type(), ir.Root(to)
	if t.Category == ir.Character && (t.Len == ir.Unknown || t.Len != value.Type().Len) || t.Category != ir.Character && !t.IsValue() {
		return false
	}
	if !t.Same(value.Type()) || ir.HasVectorSubscript(to) || root == nil || root.Is(ir.Volatile|ir.Asynchronous) {
		return false
	}
	return !slices.ContainsFunc(operands, func(e ir.Expr) bool {
		operand := &view{}
		if e != nil {
			operand.reads, operand.calls = readsIn(e)
		}
		return l.changedBy(operand, to)
	})
}

// offeredFor returns the left side that value may be built in, or nil.
func (l *lowerer) offeredFor(value ir.Expr) ir.Expr {
	if l.offer == nil || l.offer.value != value {
		return nil
	}
	return l.offer.to
}

// isOffered reports whether there is such a left side, and it is contiguous.
func (l *lowerer) isOffered(call *ir.Intrinsic) bool {
	to := l.offeredFor(call)
	return to != nil && ir.IsSimplyContiguous(to)
}

// resultOf returns contiguous storage for the value of a call. length is that of a string.
func (l *lowerer) resultOf(call *ir.Intrinsic, length ir.Expr, extents ...ir.Expr) ir.Expr {
	if !l.isOffered(call) {
		return l.temp(call.Of, length, extents...)
	}
	return l.takeOffer(extents)
}

// takeOffer returns the left side, pinned, with room for a value of these extents.
func (l *lowerer) takeOffer(extents []ir.Expr) ir.Expr {
	l.offer.taken = true
	to, extents := l.pin(l.offer.to), l.freezeAll(slices.Clone(extents))
	if !l.offer.reallocates {
		l.checkData(to)
		l.checkShapes(l.extentsOf(to), extents)
		return to
	}
	l.when(ir.Negate(l.hasShape(to, extents)), func() {
		l.release(to, withFinals)
		l.allocate(&ir.Allocate{Object: to, Bounds: fromOne(extents)})
	}, nil)
	return to
}
