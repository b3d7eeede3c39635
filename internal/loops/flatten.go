package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// flattenColumns makes one loop of a nest that goes through whole short columns, as one over x(1:3, i) does. They
// lie end to end, so vectors can be full. Its first subscripts run past their bounds, so it comes after all that reads subscripts.
func flattenColumns(body []ir.Stmt, aliases *alias.Scope, log *diag.Log) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || !fitsInBlocks(loop.Range) || !isPlain(loop.Var) {
			return s
		}
		f := flattener{loop: loop, row: ir.Ref(s.Span(), ir.Temp("row", ir.Int64)), values: map[*ir.Var]ir.Expr{}}
		if !f.list(*loop.body) || len(f.sets) == 0 || !f.isSafe(aliases) {
			return s
		}
		log.Remark(s.Span(), "columns of %d that lie end to end run as one loop", f.height)
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt { return []ir.Stmt{f.build(s, from, to)} })
	})
}

type flattener struct {
	loop   counted
	row    *ir.VarRef          // stands for the index of each short loop, counted from 0
	height int64               // of the columns
	values map[*ir.Var]ir.Expr // of the temporaries that lower has made
	sets   []ir.Stmt           // the assignments, in terms of row
	tested []ir.Expr           // the arrays whose columns may turn out to be longer, or apart
	ends   []ir.Stmt           // the short DO loops without their bodies, which leave their variables right
}

// list accepts short loops and the temporaries that they use.
func (f *flattener) list(list []ir.Stmt) bool {
	return !slices.ContainsFunc(list, func(s ir.Stmt) bool { return !f.stmt(s) })
}

func (f *flattener) stmt(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Block:
		return f.list(s.Body)
	case *ir.Declare:
		f.values[s.Var] = nil
		return s.Var.Is(ir.Synthetic) && s.Var.Rank() == 0 && s.Var.Type.IsValue() && isPlain(s.Var)
	case *ir.Assign:
		ref, whole := s.To.(*ir.VarRef)
		if !whole {
			return false
		}
		first := f.declares(ref.Var) && f.values[ref.Var] == nil
		f.values[ref.Var] = f.spelled(s.From)
		return first && isArithmetic(s.From) && isBrief(f.values[ref.Var])
	case *ir.Loop:
		return len(s.Ranges) == 1 && f.short(s.Ranges[0], s.Body)
	case *ir.Do:
		ref, simple := s.Var.(*ir.VarRef)
		f.ends = append(f.ends, &ir.Do{Where: s.Where, Var: s.Var, From: s.From, To: s.To})
		return simple && isPlain(ref.Var) && !f.declares(ref.Var) && f.short(ir.Range{Var: ref.Var, From: s.From, To: s.To, Step: s.Step}, s.Body)
	}
	return false
}

func (f *flattener) declares(v *ir.Var) bool {
	_, declared := f.values[v]
	return declared
}

func (f *flattener) spelled(e ir.Expr) ir.Expr {
	return ir.Substitute(e, func(ref *ir.VarRef) ir.Expr { return f.values[ref.Var] })
}

func (f *flattener) short(r ir.Range, body []ir.Stmt) bool {
	if !ir.IsConstant(r.From) || !fitsInBlocks(r) || isLong(r.From, r.To, nil) {
		return false
	}
	trips, _ := ir.IntValue(ir.TripCount(r.From, r.To, nil))
	if trips < 2 || f.height != 0 && trips != f.height {
		return false
	}
	f.height = trips
	var byRow func(ir.Expr) ir.Expr
	byRow = func(e ir.Expr) ir.Expr {
		if element, ok := e.(*ir.Index); ok && f.mayFillColumn(element, r.Var) {
			subs := slices.Clone(element.Subs)
			subs[0].Index = f.rowOf(element.Base)
			return ir.Subscripted(e.Span(), element.Base, subs)
		}
		return ir.MapOperands(e, byRow)
	}
	for _, s := range body {
		set, ok := s.(*ir.Assign)
		if !ok || len(f.sets) > mostElements {
			return false
		}
		// A temporary may hold what the index was before this loop.
		set = ir.Set(set.At, f.spelled(byRow(set.To)), f.spelled(byRow(set.From)))
		if !set.To.Type().IsValue() || !f.isColumn(set.To) || ir.Uses(set.To, r.Var) || ir.Uses(set.From, r.Var) {
			return false
		}
		f.sets = append(f.sets, set)
	}
	return true
}

func (f *flattener) rowOf(array ir.Expr) ir.Expr { return ir.Plus(f.row, ir.LowerBound(array, 0)) }

// mayFillColumn reports whether a short loop may take an element from the top of a column to its bottom.
// If only the descriptor tells, it notes the array for a test.
func (f *flattener) mayFillColumn(e *ir.Index, index *ir.Var) bool {
	if len(e.Subs) < 2 || e.Rank() > 0 || !isName(e.Base) || !isOffsetFrom(e.Subs[0].Index, index, ir.IsConstant) {
		return false
	}
	extent := e.Base.Shape()[0]
	if extent != ir.Unknown && ir.IsSimplyContiguous(e.Base) {
		return extent == f.height
	}
	if !ir.IsAmong(e.Base, f.tested) {
		f.tested = append(f.tested, e.Base)
	}
	return true
}

// isColumn reports whether e is an element in terms of row, whose second subscript alone follows the long loop.
func (f *flattener) isColumn(e ir.Expr) bool {
	element, ok := e.(*ir.Index)
	isFixed := variation{index: f.loop.Var, changes: map[*ir.Var]int{f.row.Var: 1}}.isFixed
	return ok && len(element.Subs) > 1 && ir.SameExpr(element.Subs[0].Index, f.rowOf(element.Base)) &&
		isOffsetFrom(element.Subs[1].Index, f.loop.Var, isFixed) && !slices.ContainsFunc(element.Subs[2:], func(sub ir.Subscript) bool { return !isFixed(sub.Index) })
}

// isSafe reports whether the assignments read only columns and what stays the same, and no trip needs another.
func (f *flattener) isSafe(aliases *alias.Scope) bool {
	changes, safe := assigned(*f.loop.body), true
	changes[f.loop.Var], changes[f.row.Var] = 1, 1
	stays := func(e ir.Expr) bool {
		return (ir.Parent(e) != nil || changes[ir.Root(e)] == 0) &&
			!slices.ContainsFunc(f.sets, func(s ir.Stmt) bool { return aliases.MayOverlap(wholeOf(s.(*ir.Assign).To), wholeOf(e)) })
	}
	var check func(ir.Expr) bool
	check = func(e ir.Expr) bool {
		if f.isColumn(e) {
			for _, sub := range e.(*ir.Index).Subs[1:] {
				ir.InspectExpr(ir.WithValue(sub.Index, f.loop.Var, ir.Int(f.loop.Var.Type, 0)), check)
			}
			return false
		}
		// A choice may guard an array that is not there.
		op, computes := e.(*ir.Operation)
		safe = safe && (!computes || op.Op != ir.Choose) && (!ir.IsDesignator(e) || e.Rank() > 0 || stays(e))
		return safe
	}
	ir.EachExpr(f.sets, func(e *ir.Expr) {
		if safe = safe && isArithmetic(*e) && !isVolatile(*e); safe {
			ir.InspectExpr(*e, check)
		}
	})
	return safe && namesItsScalars(f.loop.Var, *f.loop.body, aliases) && counted{Range: f.loop.Range, body: &f.sets}.hasNoDependence(aliases)
}

// build keeps s for when it has no trips, or the columns do not abut.
func (f *flattener) build(s ir.Stmt, from, to ir.Expr) ir.Stmt {
	at := ir.At(s.Span())
	ir.EachExpr(f.sets, func(e *ir.Expr) { *e = ir.WithValue(*e, f.loop.Var, from) })
	last := ir.Minus(ir.Times(ir.TripCount(from, to, nil), ir.I64(f.height)), ir.I64(1))
	flat := []ir.Stmt{&ir.Loop{Where: at, Ranges: []ir.Range{{Var: f.row.Var, From: ir.I64(0), To: last}}, Independent: true, Body: f.sets}}
	if do, ok := s.(*ir.Do); ok {
		f.ends = append(f.ends, &ir.Do{Where: at, Var: do.Var, From: from, To: to})
	}
	fits := ir.Binary(ir.LessEqual, from, to)
	for _, array := range f.tested {
		abut := ir.Binary(ir.Equal, ir.AskDim(ir.StrideOf, array, 1), ir.Times(ir.AskDim(ir.StrideOf, array, 0), ir.I64(f.height)))
		fits = ir.Pick(fits, abut, ir.Truth(false))
	}
	if len(f.tested) == 0 {
		*f.loop.body = nil
	}
	return &ir.If{Where: at, Cond: fits, Then: append(flat, f.ends...), Else: []ir.Stmt{s}}
}
