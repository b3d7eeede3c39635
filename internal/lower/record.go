package lower

import (
	"slices"

	"ferry/internal/ir"
)

// How much of finalization destroying an object does.
var (
	noFinals   = ir.Int(ir.Int32, 0) // a copy that the compiler made
	withFinals = ir.Int(ir.Int32, 1)
	asElement  = ir.Int(ir.Int32, 2) // one element of an array, which only an elemental final subroutine is given
)

func isRecord(t ir.Type) bool { return t.Category == ir.Record }

// holdsRecord reports whether test holds for t's record type, or for that of a component that t embeds.
func holdsRecord(t ir.Type, test func(*ir.RecordType) bool) bool {
	return isRecord(t) && (test(t.Record) || t.Record.Contains(func(f *ir.Var) bool {
		return isRecord(f.Type) && !f.IsIndirect() && test(f.Type.Record)
	}))
}

func hasFinals(t ir.Type) bool {
	return holdsRecord(t, func(r *ir.RecordType) bool { return len(r.Finals) > 0 })
}

func needsDestroying(t ir.Type) bool { return t.HasAllocatables() || hasFinals(t) }

func needsInitializing(t ir.Type) bool {
	return t.Class || isRecord(t) && t.Record.Contains(func(f *ir.Var) bool { return f.Init != nil || f.Is(ir.Allocatable) })
}

// needsFieldwise reports whether intrinsic assignment must call a component's defined assignment.
func needsFieldwise(t ir.Type) bool {
	return isRecord(t) && t.Record.Contains(func(f *ir.Var) bool { return assignerOf(f) != nil })
}

func assignerOf(f *ir.Var) *ir.Proc {
	if !isRecord(f.Type) || f.Is(ir.IsPointer) || f.Type.Class || f.Type.Record.Assigner == nil {
		return nil
	}
	if p := f.Type.Record.Assigner.Proc; f.Rank() == 0 || p.Is(ir.Elemental) {
		return p
	}
	return nil
}

// callHelper runs a type's helper on every element of a pinned designator.
func (l *lowerer) callHelper(h ir.Helper, object, mode ir.Expr) {
	l.eachElement(object, func(element ir.Expr) {
		var callee ir.Expr
		if object.Type().Class {
			callee = &ir.Dispatch{Info: ir.Info{Of: ir.Type{Category: ir.Procedure, Iface: l.helpers.anyType}}, Object: element, Slot: h.Slot()}
		} else {
			callee = ir.RefProc(l.at, l.helpers.get(object.Type().Record, h))
		}
		l.emit(&ir.CallStmt{Where: l.here(), Call: ir.CallOf(l.at, callee, element, mode)})
	})
}

func (l *lowerer) defaultInitialize(object ir.Expr) {
	if needsInitializing(object.Type()) {
		l.callHelper(ir.Initialize, object, noFinals)
	}
}

func (l *lowerer) unshare(object ir.Expr) {
	if object.Type().HasAllocatables() {
		l.callHelper(ir.Unshare, object, noFinals)
	}
}

// destroy ends the life of a pinned designator's value. mode is noFinals or withFinals, maybe chosen at run time.
func (l *lowerer) destroy(object, mode ir.Expr) {
	t := object.Type()
	switch {
	case !t.HasAllocatables() && (!hasFinals(t) || ir.IsInt(mode, 0)):
	case object.Rank() == 0:
		l.callHelper(ir.Destroy, object, mode)
	case t.Class:
		l.callHelper(ir.Destroy, object, ir.Times(mode, asElement))
	case hasFinals(t):
		l.dismantle(object, mode)
	default:
		l.callHelper(ir.Destroy, object, mode)
	}
}

// dismantle finalizes an object, then its components, then its parent (F2018 7.5.6.2).
func (l *lowerer) dismantle(object, mode ir.Expr) {
	r := object.Type().Record
	l.callFinal(object, mode)
	own := r.Fields
	if r.Parent != nil {
		own = own[1:]
	}
	inner := ir.Binary(ir.Min, mode, withFinals)
	l.eachElement(object, func(element ir.Expr) {
		for _, f := range own {
			if part := ir.Select(l.at, element, f); f.Is(ir.Allocatable) {
				l.release(part, inner)
			} else if !f.Is(ir.IsPointer) {
				l.destroy(part, inner)
			}
		}
	})
	if r.Parent != nil && needsDestroying(ir.RecordOf(r.Parent)) {
		l.dismantle(ir.Select(l.at, object, r.Fields[0]), mode)
	}
}

func (l *lowerer) callFinal(object, mode ir.Expr) {
	finals := object.Type().Record.Finals
	call := func(wanted ir.Expr, suits func(dummy *ir.Var, elemental bool) bool) bool {
		i := slices.IndexFunc(finals, func(p *ir.Proc) bool { return suits(p.Params[0], p.Is(ir.Elemental)) })
		if i >= 0 {
			l.when(compare(ir.Equal, mode, wanted), func() { l.callStmt(ir.CallOf(l.at, ir.RefProc(l.at, finals[i]), object)) }, nil)
		}
		return i >= 0
	}
	exact := func(dummy *ir.Var, elemental bool) bool {
		return !elemental && (dummy.Rank() == object.Rank() || dummy.Form == ir.AssumedRank)
	}
	isElemental := func(_ *ir.Var, elemental bool) bool { return elemental }
	if !call(withFinals, exact) {
		call(withFinals, isElemental)
	}
	if object.Rank() > 0 || ir.IsConstant(mode) {
		return
	}
	if slices.ContainsFunc(finals, func(p *ir.Proc) bool { return p.Params[0].Form != ir.Explicit || p.Params[0].Rank() > 0 }) {
		l.failIf(compare(ir.Equal, mode, asElement), "a final subroutine for a polymorphic array is not supported yet")
	}
	call(asElement, isElemental)
}

// release destroys and frees the data of a pinned cell, if it has any.
func (l *lowerer) release(cell, mode ir.Expr) {
	l.when(hasData(cell), func() {
		l.destroy(cell, mode)
		l.free(cell)
	}, nil)
}

// isFresh reports whether a record expression gets a temporary that nothing else knows of.
func isFresh(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Call:
		return !returnsPointer(e)
	case *ir.RecordValue:
		return !ir.IsConstant(e)
	default:
		return false
	}
}

// initialize gives a scalar's uninitialized storage a value of its own.
func (l *lowerer) initialize(to, from ir.Expr) {
	t := to.Type()
	switch {
	case !isRecord(t) && !t.Class:
		l.assignScalar(to, from)
	case from.Type().IsValue():
		l.set(ir.Load(from.Type(), ir.Ask(ir.AddressOf, to)), l.scalar(from))
	case from.Type().Category == ir.Character:
		value := l.stable(from)
		l.set(stringAt(value.Type(), ir.Ask(ir.AddressOf, to), lengthOf(value)), value)
	default:
		value, owned := l.takeOrBorrow(from)
		l.set(to, value)
		if !owned && (t.Class && from.Type().Class || ir.RecordOf(from.Type().Record).HasAllocatables()) {
			l.unshare(to)
		}
	}
}

// takeOrBorrow lowers a record. If that made a temporary, what it owns passes to the caller, with no copy.
func (l *lowerer) takeOrBorrow(e ir.Expr) (value ir.Expr, owned bool) {
	value = l.scalar(e)
	if !isFresh(e) || hasFinals(e.Type()) || e.Type().Class || ir.IsCell(value) {
		return value, false
	}
	if cleanup := l.owners[ir.Root(value)]; cleanup != nil {
		cleanup.Body = nil
	}
	return value, true
}

func (l *lowerer) assignRecord(to, from ir.Expr) {
	t := to.Type()
	t.Class = false
	switch {
	case needsFieldwise(t):
		value := l.stable(from)
		if l.aliases.MayOverlap(to, value) {
			value = l.copyOf(value)
		}
		l.assignFields(l.pin(to), value)
	case !needsDestroying(t):
		value := l.scalar(from)
		l.set(l.target(to), value)
	default:
		// The new value is complete before the old one goes, since it may be a part of that.
		value := l.temp(t, nil)
		l.initialize(value, from)
		target := l.pin(to)
		l.checkData(target)
		l.destroy(target, withFinals)
		l.set(target, value)
	}
}

func (l *lowerer) assignFields(to, from ir.Expr) {
	l.callFinal(to, withFinals)
	for _, f := range to.Type().Record.Fields {
		part, value := ir.Select(l.at, to, f), ir.Select(l.at, from, f)
		assign := func() { l.assign(part, value) }
		if p := assignerOf(f); p != nil {
			assign = func() { l.callStmt(ir.CallOf(l.at, ir.RefProc(l.at, p), part, value)) }
		}
		switch {
		case f.Is(ir.IsPointer):
			l.point(part, value)
		case f.Is(ir.Allocatable):
			l.release(part, withFinals)
			l.when(hasData(value), func() {
				if assignerOf(f) != nil {
					l.allocateStmt(&ir.Allocate{Object: part, Mold: value})
				}
				assign()
			}, nil)
		default:
			l.scoped(assign)
		}
	}
}

// recordValue builds a structure constructor's value in a temporary.
func (l *lowerer) recordValue(e *ir.RecordValue) ir.Expr {
	if ir.IsConstant(e) && !ownsConstants(e) {
		return e
	}
	record := l.temp(e.Of, nil)
	for i, f := range e.Of.Record.Fields {
		l.scoped(func() { l.initializeField(ir.Select(l.at, record, f), e.Fields[i]) })
	}
	l.owners[record.Var] = l.later(func() { l.destroy(record, noFinals) })
	return record
}

// ownsConstants reports whether a constant constructor gives an allocatable a value, which needs allocating.
func ownsConstants(e *ir.RecordValue) bool {
	for i, f := range e.Of.Record.Fields {
		_, null := e.Fields[i].(*ir.Null)
		inner, nested := e.Fields[i].(*ir.RecordValue)
		if f.Is(ir.Allocatable) && e.Fields[i] != nil && !null || nested && ownsConstants(inner) {
			return true
		}
	}
	return false
}

// initializeField gives an uninitialized component a value or, if that is nil, what its type gives it.
func (l *lowerer) initializeField(part *ir.Component, value ir.Expr) {
	_, null := value.(*ir.Null)
	switch f := part.Field; {
	case f.IsIndirect() && (null || value == nil):
		l.nullify(part)
	case f.Is(ir.IsPointer):
		l.pointAt(&ir.PointAt{Pointer: part, Target: value})
	case f.Is(ir.Allocatable):
		l.nullify(part)
		var allocated ir.Expr
		if v := ir.Named(value); v != nil && v.Is(ir.Allocatable) {
			value = l.pin(value)
			allocated = hasData(value)
		}
		l.when(allocated, func() { l.assign(part, value) }, nil)
	case value == nil:
		l.defaultInitialize(part)
	case f.Rank() == 0:
		l.initialize(part, value)
	default:
		elements := l.array(value)
		l.each(l.extentsOf(part), func(at []ir.Expr) { l.initialize(elementOf(part, at), elements.at(at)) })
	}
}
