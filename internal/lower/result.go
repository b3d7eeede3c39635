package lower

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// A function whose result has a declared size that is not constant allocates it, unless the cell that it is given
// leads to room enough. The caller lends it some of the stack, or the variable that is to get the result.

// spareBytes is the stack that a call lends.
const spareBytes = 256

// function lowers a call that is not applied element by element. All but a scalar value come back in a temporary.
func (l *lowerer) function(e *ir.Call) ir.Expr {
	if !e.Iface().ReturnsValue() {
		return l.resultIn(e, nil)
	}
	call := l.prepare(e)
	if len(call.after) == 0 {
		return call.Call
	}
	value := l.freeze(call.Call)
	l.emit(call.after...)
	return value
}

// resultIn returns the temporary that holds a result, which may be the storage of room. That may be nil.
func (l *lowerer) resultIn(e *ir.Call, room ir.Expr) ir.Expr {
	iface, call := e.Iface(), l.prepare(e)
	var result *ir.VarRef
	if iface.ReturnsCell() {
		result = l.local(iface.ResultCell())
	} else {
		result = l.temp(e.Of, l.declaredLength(e), constants(e.Shape())...)
	}
	if room == nil && l.ReusesStorage && takesRoom(e) {
		room = l.spare(e)
	}
	if room != nil {
		l.point(result, room)
		l.lent[result.Var] = l.freeze(ir.Ask(ir.AddressOf, result))
	}
	l.emit(&ir.CallStmt{Where: l.here(), Call: call.Call, Result: result})
	l.emit(call.after...)
	if !result.Var.Is(ir.IsPointer) {
		l.owners[result.Var] = l.later(func() { l.when(l.isAllocatedAnew(result), func() { l.end(result) }, nil) })
	}
	if result.Var.Is(ir.Allocatable) && result.Rank() > 0 {
		// A value has lower bounds of 1, whatever the function declared.
		return ir.Subscripted(nowhere, result, make([]ir.Subscript, result.Rank()))
	}
	return result
}

func takesRoom(e *ir.Call) bool {
	iface := e.Iface()
	plain := e.Of.IsValue() || e.Of.Category == ir.Character && e.Rank() == 0
	return iface.ReturnsCell() && !iface.Result.IsIndirect() && plain
}

func (l *lowerer) spare(e *ir.Call) ir.Expr {
	if e.Rank() == 0 {
		return l.temp(e.Of, ir.I64(spareBytes/int64(e.Of.Kind)))
	}
	extents := slices.Repeat([]ir.Expr{one}, e.Rank())
	extents[0] = ir.I64(spareBytes / layout.Size(e.Of))
	return l.temp(e.Of, nil, extents...)
}

// isAllocatedAnew tests whether a result is not in the room that was lent. It is nil if none was.
func (l *lowerer) isAllocatedAnew(result ir.Expr) ir.Expr {
	room := l.lent[ir.Root(result)]
	if room == nil {
		return nil
	}
	return ir.Binary(ir.NotEqual, ir.Ask(ir.AddressOf, ir.Ref(l.at, ir.Root(result))), room)
}

// assignResult lowers to = f(...) so that f works in the storage of to, if it cannot tell.
func (l *lowerer) assignResult(to, from ir.Expr) bool {
	call, ok := from.(*ir.Call)
	allowed := l.ResultsInPlace || l.ReusesStorage && l.redundant == 0
	if !ok || !allowed || from.Rank() == 0 || call.Iface().Is(ir.Elemental) || !takesRoom(call) || l.spread || !l.isHiddenFrom(to, call) {
		return false
	}
	pinned := l.pin(to)
	if !ir.IsCell(to) {
		l.checkData(pinned)
	}
	value := l.over(l.resultIn(call, pinned))
	result, fits := value.storage, ir.Expr(nil)
	if ir.IsCell(to) {
		fits = l.hasShape(pinned, value.extents)
	} else {
		l.checkShapes(l.extentsOf(pinned), value.extents)
	}
	l.when(fits, func() {
		l.when(l.isAllocatedAnew(result), func() { l.store(pinned, value.extents, value, nil) }, nil)
	}, func() {
		if !l.ReusesStorage { // The checker must see the old storage freed.
			kept := l.saved(value)
			l.release(pinned, withFinals)
			l.allocate(&ir.Allocate{Object: pinned, Bounds: fromOne(kept.extents)})
			l.store(pinned, kept.extents, kept, nil)
			return
		}
		l.when(l.isAllocatedAnew(result), func() { l.release(pinned, withFinals) }, nil)
		l.point(pinned, result)
		l.nullify(ir.Ref(l.at, ir.Root(result)))
	})
	return true
}

// isHiddenFrom reports whether to is contiguous storage that a call can reach in no way.
func (l *lowerer) isHiddenFrom(to ir.Expr, call *ir.Call) bool {
	root := ir.Root(to)
	if root == nil || !to.Type().Same(call.Of) || !ir.IsSimplyContiguous(to) || l.aliases.CalleeMayTouch(to) || root.Is(ir.MirrorsAllocation) {
		return false
	}
	// Programs do pass a module's variable to a procedure whose callees read it, though they may not.
	if root.Storage != ir.Local && root.Intent() != ir.IntentOut && (!l.ResultsInPlace || root.Storage != ir.Dummy) {
		return false
	}
	return !ir.Contains(call, func(e ir.Expr) bool {
		ref, ok := e.(*ir.VarRef)
		return ok && l.aliases.MayOverlap(ir.Ref(l.at, root), ref)
	})
}
