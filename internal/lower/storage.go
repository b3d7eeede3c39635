package lower

import (
	"slices"

	"ferry/internal/ir"
)

// declare starts a variable's life with all that Fortran attaches to that.
func (l *lowerer) declare(s *ir.Declare) {
	v := s.Var
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { *e = l.settled(*e) }})
	l.emit(s)
	ref := ir.Ref(l.at, v)
	switch {
	case v.IsStatic() || v.Is(ir.IsPointer) || v.Type.Category == ir.Procedure:
	case v.Storage == ir.Dummy:
		if v.Intent() == ir.IntentOut {
			l.when(presence(ref), func() { l.undefine(ref) }, nil)
		}
	default:
		if !v.Is(ir.Allocatable) {
			l.defaultInitialize(ref)
		}
		// The variables of a main program are implicitly saved.
		if saved := l.proc.Is(ir.Main) && l.isOutermost(s); !saved && v != l.proc.Result {
			l.later(func() { l.end(ref) })
		}
	}
}

func (l *lowerer) isOutermost(s ir.Stmt) bool {
	if l.outermost == nil {
		l.outermost = map[ir.Stmt]bool{}
		for _, s := range l.proc.Body {
			l.outermost[s] = true
		}
	}
	return l.outermost[s]
}

// end finalizes and deallocates a variable that is not a pointer.
func (l *lowerer) end(ref *ir.VarRef) {
	if ref.Var.Is(ir.Allocatable) {
		l.release(ref, withFinals)
	} else {
		l.destroy(ref, withFinals)
	}
}

// undefine does what INTENT(OUT) does on entry.
func (l *lowerer) undefine(ref *ir.VarRef) {
	v := ref.Var
	if v.Form == ir.AssumedSize {
		return
	}
	l.end(ref)
	if !v.Is(ir.Allocatable) {
		l.defaultInitialize(ref)
	}
}

// allocate emits a loop-level allocation.
func (l *lowerer) allocate(s *ir.Allocate) {
	s.Where = l.here()
	switch t := s.Object.Type(); {
	case !t.Class:
		s.Mold = nil
	case s.Mold != nil:
		l.helpers.noteConversion(t, s.Mold.Type())
	case s.Of.Category != ir.NoType:
		l.helpers.note(s.Of)
	default:
		l.helpers.note(t)
	}
	l.emit(s)
}

// The statuses that gfortran gives.
const (
	notAllocated     = 1
	alreadyAllocated = 5014
)

// unless runs otherwise if cond is false, and else reports a failure through STAT= or ends the program.
func (l *lowerer) unless(cond, stat, message ir.Expr, status int64, text string, otherwise func()) {
	l.when(cond, func() {
		if stat == nil {
			l.emit(ir.Fail(l.at, percentEscaped(text)))
			return
		}
		l.set(stat, ir.Int(stat.Type(), status))
		l.explain(message, text)
	}, otherwise)
}

func (l *lowerer) explain(message ir.Expr, text string) {
	if message != nil {
		l.assign(message, ir.String(text))
	}
}

func (l *lowerer) allocateStmt(s *ir.Allocate) {
	cell := l.pin(s.Object)
	lowered := &ir.Allocate{Object: cell, Bounds: slices.Clone(s.Bounds), Of: s.Of, Len: l.index(s.Len)}
	for d, dim := range s.Bounds {
		lowered.Bounds[d] = ir.Dim{Lower: l.index(dim.Lower), Upper: l.index(dim.Upper)}
	}
	if s.Stat != nil {
		lowered.Stat = l.pin(s.Stat)
	}
	source := l.takeModel(s, lowered)
	create := func() {
		l.allocate(lowered)
		var succeeded ir.Expr
		if s.Stat != nil {
			succeeded = hasData(cell)
		}
		l.when(succeeded, func() { l.fillAllocation(cell, source) }, func() { l.explain(s.Message, "Allocation would exceed memory limit") })
	}
	if v := ir.Named(cell); v.Is(ir.IsPointer) || !s.At.IsValid() {
		create()
		return
	}
	l.unless(hasData(cell), lowered.Stat, s.Message, alreadyAllocated, "cannot allocate "+ir.Spelling(cell)+": it is already allocated", create)
}

// takeModel completes an allocation from its SOURCE= or MOLD=, and returns the view of the source.
func (l *lowerer) takeModel(s, lowered *ir.Allocate) *view {
	model := s.Source
	if model == nil {
		model = s.Mold
	}
	if model == nil {
		return nil
	}
	cell := lowered.Object
	var v *view
	if s.Source == nil && model.Rank() == 0 && ir.IsDesignator(model) {
		v = l.over(l.pin(model))
	} else if v = l.array(model); ir.Named(cell).Is(ir.IsPointer) && l.changedBy(rearranged(v, nil, nil), cell) {
		// The pointer is about to lead elsewhere.
		v = l.saved(v)
	}
	switch {
	case len(s.Bounds) > 0 || cell.Rank() == 0:
	case ir.IsWholeArray(model):
		lowered.Bounds = l.boundsOf(l.pin(model))
	default:
		lowered.Bounds = fromOne(v.extents)
	}
	if v.typ.Class {
		lowered.Mold = v.mold
	} else if cell.Type().Class {
		lowered.Of = v.typ
	}
	if v.typ.Category == ir.Character && (cell.Type().Class || ir.Named(cell).Is(ir.DeferredLen)) {
		lowered.Len = l.freeze(v.length())
	}
	if s.Source == nil {
		return nil
	}
	return v
}

func (l *lowerer) fillAllocation(cell ir.Expr, source *view) {
	if source == nil {
		l.defaultInitialize(cell)
		return
	}
	extents := l.extentsOf(cell)
	l.checkShapes(extents, source.extents)
	if l.runsOnOneCore() && l.ReusesStorage && cell.Type().Class && source.typ.Class && source.storage != nil && len(source.extents) > 0 {
		l.copyAtOnce(cell, source.storage)
		l.when(ir.Negate(ir.Ask(ir.OwnsNothing, cell)), func() { l.unshare(cell) }, nil)
		return
	}
	l.each(l.collapsed(extents, source), func(at []ir.Expr) { l.initialize(ir.ElementAt(cell, at), source.at(at)) })
}

func (l *lowerer) deallocateStmt(s *ir.Deallocate) {
	cell, stat := l.pin(s.Object), s.Stat
	if stat != nil {
		stat = l.pin(stat)
	}
	text := "cannot deallocate " + ir.Spelling(cell) + ": it is not allocated"
	l.unless(ir.Negate(hasData(cell)), stat, s.Message, notAllocated, text, func() {
		l.destroy(cell, withFinals)
		l.free(cell)
		if stat != nil {
			l.set(stat, ir.Int(stat.Type(), 0))
		}
	})
}

// moveAlloc moves an allocation between pinned cells. from may lie within the old data of to, or hold it.
func (l *lowerer) moveAlloc(from, to ir.Expr) {
	moving := l.cell(from.Type(), from.Rank(), ir.Allocatable)
	l.point(moving, from)
	l.nullify(from)
	l.release(to, withFinals)
	l.point(to, moving)
}
