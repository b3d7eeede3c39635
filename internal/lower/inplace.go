package lower

import (
	"slices"

	"ferry/internal/ir"
)

// An offer lets an intrinsic that needs storage for its value, as MATMUL does, build it in the left side of the assignment.
type offer struct {
	call *ir.Intrinsic
	to   ir.Expr
	// reallocates says that to is an allocatable, which gets the value's shape.
	reallocates, taken bool
}

// valueFor returns the view of what is to be assigned to an array, or nil if that has now been done.
func (l *lowerer) valueFor(to, from ir.Expr, reallocates bool) *view {
	call, ok := from.(*ir.Intrinsic)
	if !ok || call.Elemental || !l.mayBuildIn(to, call) {
		return l.array(from)
	}
	outer, offered := l.offer, &offer{call: call, to: to, reallocates: reallocates}
	l.offer = offered
	value := l.array(from)
	if l.offer = outer; offered.taken {
		return nil
	}
	return value
}

func (l *lowerer) mayBuildIn(to ir.Expr, call *ir.Intrinsic) bool {
	// A small temporary of a known size lives in registers.
	const mostInRegisters = 64
	if size := call.Shape().Size(); !l.ReusesStorage || l.spread || l.redundant != 0 || call.Rank() == 0 || size != ir.Unknown && size <= mostInRegisters {
		return false
	}
	t, root := to.Type(), ir.Root(to)
	if t.Category == ir.Character && (t.Len == ir.Unknown || t.Len != call.Of.Len) || t.Category != ir.Character && !t.IsValue() {
		return false
	}
	if !t.Same(call.Of) || !ir.IsSimplyContiguous(to) || root == nil || root.Is(ir.Volatile|ir.Asynchronous) {
		return false
	}
	for i, arg := range call.Args {
		if isMold := call.Name == "transfer" && i == 1; arg == nil || isMold {
			continue
		}
		operand := &view{}
		if operand.reads, operand.calls = readsIn(arg); l.changedBy(operand, to) {
			return false
		}
	}
	return true
}

func (l *lowerer) isOffered(call *ir.Intrinsic) bool { return l.offer != nil && l.offer.call == call }

// resultOf returns contiguous storage for the value of a call. length is that of a string.
func (l *lowerer) resultOf(call *ir.Intrinsic, length ir.Expr, extents ...ir.Expr) ir.Expr {
	if !l.isOffered(call) {
		return l.temp(call.Of, length, extents...)
	}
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
