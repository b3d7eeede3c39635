package lower

import "ferry/internal/ir"

// The standard has an assignment free a record's allocatable components, or a polymorphic variable, and allocate them anew.
// These forms keep the old storage where no valid program could tell.

// mayKeepStorage reports whether nothing needs to see the storage of to being freed.
func (l *lowerer) mayKeepStorage(to ir.Expr) bool {
	root := ir.Root(to)
	return l.ReusesStorage && l.runsOnOneCore() && root != nil && !root.Is(ir.OnDevice|ir.MirrorsAllocation|ir.Volatile)
}

// isTree reports whether a type owns only data of known types that have no procedures to call, and never its own type.
// One object of it then cannot lie within another.
func (h *helpers) isTree(t ir.Type) bool {
	if t.Class || !isRecord(t) {
		return !t.Class
	}
	r := t.Record
	if tree, known := h.trees[r.ID]; known {
		return tree
	}
	h.trees[r.ID] = false // which is the answer if it comes up again
	tree := len(r.Finals) == 0
	for _, f := range r.Fields {
		tree = tree && (f.Is(ir.IsPointer) || f.Type.Category == ir.Procedure || assignerOf(f) == nil && h.isTree(f.Type))
	}
	h.trees[r.ID] = tree
	return tree
}

// overwrite assigns one variable of a tree's type to another.
func (l *lowerer) overwrite(to, from ir.Expr) {
	t := ir.RecordOf(to.Type().Record)
	name := "ferry.overwrite." + t.Record.ID
	p := l.helpers.named[name]
	if p == nil {
		p = &ir.Proc{Name: "overwrite." + t.Record.Name, LinkName: name, At: t.Record.At, Attrs: ir.Generated}
		for _, side := range []string{"to", "from"} {
			p.Params = append(p.Params, &ir.Var{Name: side, Type: t, Storage: ir.Dummy, Attrs: ir.Target | ir.Synthetic})
		}
		l.helpers.named[name] = p
		l.helpers.add(p, func(l *lowerer) {
			l.ReusesStorage = true
			to, from := l.local(p.Params[0]), l.local(p.Params[1])
			l.when(ir.Binary(ir.NotEqual, ir.Ask(ir.AddressOf, to), ir.Ask(ir.AddressOf, from)), func() {
				for _, f := range t.Record.Fields {
					l.scoped(func() { l.overwriteField(ir.Select(l.at, to, f), ir.Select(l.at, from, f)) })
				}
			}, nil)
		})
	}
	value, target := l.pin(from), l.pin(to)
	l.checkData(value)
	l.checkData(target)
	l.emit(&ir.CallStmt{Where: l.here(), Call: ir.CallOf(l.at, ir.RefProc(l.at, p), target, value)})
}

func (l *lowerer) overwriteField(part, value *ir.Component) {
	f := part.Field
	if f.Is(ir.IsPointer) {
		l.copyCell(part, value)
		return
	}
	store := func() {
		if f.Rank() == 0 {
			l.overwriteElement(part, value)
			return
		}
		from := l.over(value)
		extents := l.collapsed(from.extents, from)
		l.each(extents, func(at []ir.Expr) { l.overwriteElement(ir.ElementAt(part, at), from.at(at)) })
	}
	if !f.Is(ir.Allocatable) {
		store()
		return
	}
	fits := both(hasData(part), hasData(value))
	for d := range f.Rank() {
		for _, what := range []ir.Question{ir.LowerOf, ir.ExtentOf} {
			fits = both(fits, compare(ir.Equal, ir.AskDim(what, part, d), ir.AskDim(what, value, d)))
		}
	}
	if f.Is(ir.DeferredLen) {
		fits = both(fits, compare(ir.Equal, ir.Ask(ir.LenOf, part), ir.Ask(ir.LenOf, value)))
	}
	l.when(fits, store, func() {
		l.release(part, noFinals)
		l.when(hasData(value), func() { l.allocateStmt(&ir.Allocate{Object: part, Source: value}) }, nil)
	})
}

func (l *lowerer) overwriteElement(to, from ir.Expr) {
	if to.Type().HasAllocatables() {
		l.overwrite(to, from)
	} else {
		l.set(to, from)
	}
}

// copyCell copies the bytes of a pointer, which may be undefined.
func (l *lowerer) copyCell(to, from ir.Expr) {
	bytes := func(cell ir.Expr) ir.Expr {
		return stringAt(ir.Text(1, ir.Unknown), ir.Ask(ir.CellOf, cell), ir.Ask(ir.CellBytesOf, cell))
	}
	l.set(bytes(to), bytes(from))
}

// assignToPolymorphic copies a value straight into a variable that already has its shape and its type, if that type owns nothing.
func (l *lowerer) assignToPolymorphic(to, from ir.Expr) {
	t := from.Type()
	if !l.mayKeepStorage(to) || from.Rank() != to.Rank() || !t.Class && needsDestroying(t) {
		l.assignPolymorphic(l.pin(to), from)
		return
	}
	if from.Rank() == 0 && !ir.IsDesignator(from) {
		from = l.stored(from)
	}
	cell := l.pin(to)
	isCall := func(e ir.Expr) bool { _, ok := e.(*ir.Call); return ok }
	if !ir.IsDesignator(from) || ir.Contains(from, isCall) || ir.HasVectorSubscript(from) || from.Rank() > 0 && l.aliases.MayOverlap(to, from) {
		l.assignPolymorphic(cell, from)
		return
	}
	value := l.pin(from)
	l.checkData(value)
	fits := l.isAlike(cell, value)
	if t.Class {
		fits = both(fits, ir.Ask(ir.OwnsNothing, value))
	}
	l.when(fits, func() { l.fillAllocation(cell, l.over(value)) }, func() { l.assignPolymorphic(cell, from) })
}

// copyAtOnce copies the bytes of one pinned polymorphic array to another, in one move if it can. Each element would be a call.
func (l *lowerer) copyAtOnce(to, from ir.Expr) {
	l.when(both(ir.Ask(ir.IsContiguous, from), ir.Ask(ir.IsContiguous, to)), func() {
		raw, count := ir.Text(1, ir.Unknown), l.freeze(ir.Times(product(l.extentsOf(to)), ir.Ask(ir.ElemBytesOf, to)))
		l.set(stringAt(raw, ir.Ask(ir.AddressOf, to), count), stringAt(raw, ir.Ask(ir.AddressOf, from), count))
	}, func() { l.copyBytes(to, from) })
}

// takeElements moves what a temporary's elements own into an array of its shape, and reports whether it could.
func (l *lowerer) takeElements(cell ir.Expr, value *view) bool {
	t, cleanup := cell.Type(), l.buffers[value.storage]
	if cleanup == nil || !l.mayKeepStorage(cell) || value.typ.Class || needsFieldwise(t) {
		return false
	}
	cleanup.Body = nil
	l.destroy(cell, withFinals)
	l.copyBytes(cell, value.storage)
	return true
}

// takeOwnSection moves the elements of list = list(2:) into a temporary, since the old ones are about to go. Any other value stays as it is.
func (l *lowerer) takeOwnSection(to, from ir.Expr, value *view) *view {
	section, ok := from.(*ir.Index)
	if t := to.Type(); !ok || value.storage == nil || section.Rank() == 0 || !ir.SameExpr(section.Base, to) || callsImpure(to) ||
		!t.HasAllocatables() || !l.mayKeepStorage(to) || !l.helpers.isTree(t) {
		return value
	}
	buffer := l.storageFor(value)
	l.copyBytes(buffer, value.storage)
	l.defaultInitialize(value.storage)
	l.destroyLater(buffer)
	return l.over(buffer)
}
