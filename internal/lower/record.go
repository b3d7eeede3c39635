package lower

import (
	"slices"

	"ferry/internal/ir"
)

// Whether destroying an object finalizes it. A copy that the compiler made is not finalized.
var noFinals, withFinals = ir.Int(ir.Int32, 0), ir.Int(ir.Int32, 1)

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

// callHelper runs the helper of object's dynamic type on a part of it, or on all of it.
func (l *lowerer) callHelper(h ir.Helper, object, part, mode ir.Expr) {
	var callee ir.Expr
	if t := object.Type(); t.Class {
		iface := helperInterface(h, ir.Type{Category: ir.Unlimited})
		callee = &ir.Dispatch{Info: ir.Info{Of: ir.Type{Category: ir.Procedure, Iface: iface}}, Object: object, Slot: h.Slot()}
	} else {
		callee = ir.RefProc(l.at, l.helpers.get(t.Record, h))
	}
	l.emit(&ir.CallStmt{Where: l.here(), Call: ir.CallOf(l.at, callee, part, mode)})
}

func (l *lowerer) callHelperOnEach(h ir.Helper, object, mode ir.Expr) {
	l.eachElement(object, func(element ir.Expr) { l.callHelper(h, object, element, mode) })
}

func (l *lowerer) defaultInitialize(object ir.Expr) {
	if needsInitializing(object.Type()) {
		l.callHelperOnEach(ir.Initialize, object, noFinals)
	}
}

func (l *lowerer) unshare(object ir.Expr) {
	if object.Type().HasAllocatables() {
		l.callHelperOnEach(ir.Unshare, object, noFinals)
	}
}

// destroy ends the life of a pinned designator's value. mode is noFinals or withFinals, maybe chosen at run time.
func (l *lowerer) destroy(object, mode ir.Expr) {
	t := object.Type()
	switch {
	case !t.HasAllocatables() && (!hasFinals(t) || ir.IsInt(mode, 0)):
	case isArray(object) && (t.Class || hasFinals(t)):
		l.callHelper(ir.DestroyArray, object, object, mode)
	default:
		l.callHelperOnEach(ir.Destroy, object, mode)
	}
}

func isArray(e ir.Expr) bool { return e.Rank() > 0 || ir.IsAssumedRank(e) }

// dismantle finalizes a scalar or an assumed-rank array, then its components, then its parent (F2018 7.5.6.2).
func (l *lowerer) dismantle(object, mode ir.Expr) {
	r := object.Type().Record
	l.when(compare(ir.Equal, mode, withFinals), func() { l.callFinal(object, r.Finals) }, nil)
	own := r.Fields
	if r.Parent != nil {
		own = own[1:]
	}
	l.eachElement(object, func(element ir.Expr) {
		for _, f := range own {
			if part := ir.Select(l.at, element, f); f.Is(ir.Allocatable) {
				l.release(part, mode)
			} else if !f.Is(ir.IsPointer) {
				l.destroy(part, mode)
			}
		}
	})
	if r.Parent != nil && needsDestroying(ir.RecordOf(r.Parent)) {
		h := ir.Destroy
		if isArray(object) {
			h = ir.DestroyArray
		}
		l.emit(&ir.CallStmt{Where: l.here(), Call: ir.CallOf(l.at, ir.RefProc(l.at, l.helpers.get(r.Parent, h)), object, mode)})
	}
}

// callFinal calls the final subroutine that has the object's rank, or else one that takes any rank.
func (l *lowerer) callFinal(object ir.Expr, finals []*ir.Proc) {
	call := func(p *ir.Proc, arg ir.Expr) { l.callStmt(ir.CallOf(l.at, ir.RefProc(l.at, p), arg)) }
	takesAnyRank := func(p *ir.Proc) bool { return p.Is(ir.Elemental) || p.Params[0].Form == ir.AssumedRank }
	i := slices.IndexFunc(finals, func(p *ir.Proc) bool { return !takesAnyRank(p) && (p.Params[0].Rank() > 0) == isArray(object) })
	switch {
	case i >= 0 && isArray(object):
		dummy := finals[i].Params[0]
		l.when(compare(ir.Equal, ir.Ask(ir.RankOf, object), ir.I64(int64(dummy.Rank()))), func() {
			array := &ir.Var{Name: "array", Type: object.Type(), Storage: ir.Associated, Form: ir.Deferred, Dims: make([]ir.Dim, dummy.Rank())}
			l.emit(&ir.Associate{Where: l.here(), Var: array, Selector: object, Body: l.list(func() { call(finals[i], ir.Ref(l.at, array)) })})
		}, func() { l.callFinal(object, slices.Delete(slices.Clone(finals), i, i+1)) })
		return
	case i < 0:
		i = slices.IndexFunc(finals, takesAnyRank)
	}
	if i >= 0 && finals[i].Is(ir.Elemental) {
		l.eachElement(object, func(element ir.Expr) { call(finals[i], element) })
	} else if i >= 0 {
		call(finals[i], object)
	}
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
		return !ir.IsConstant(e) || ownsConstants(e)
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
	case ir.IsDesignator(from) && l.mayKeepStorage(to) && l.helpers.isTree(t):
		l.overwrite(to, from)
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
	l.callFinal(to, to.Type().Record.Finals)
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
		case assignerOf(f) != nil && hasFinals(f.Type):
			// The whole variable is finalized before any component is defined.
			l.destroy(part, withFinals)
			fallthrough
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
		if v := ir.Named(unconverted(value)); v != nil && v.Is(ir.Allocatable) {
			allocated = hasData(l.pin(unconverted(value)))
		}
		l.when(allocated, func() { l.assign(part, value) }, nil)
	case value == nil:
		l.defaultInitialize(part)
	case f.Rank() == 0:
		l.initialize(part, value)
	default:
		elements := l.array(value)
		l.each(l.extentsOf(part), func(at []ir.Expr) { l.initialize(ir.ElementAt(part, at), elements.at(at)) })
	}
}
