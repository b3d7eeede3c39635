package lower

import (
	"slices"

	"ferry/internal/ir"
)

const (
	// mostTogether keeps the addresses of a fused loop in registers, and its streams within what a processor follows.
	mostTogether = 10
	// leastTogether is the size of an array that LLVM would not simply keep in registers.
	leastTogether = 32
)

// A pendingStore is a statement of a fused group, of which all but the loop has been emitted.
type pendingStore struct {
	ir.Where
	to      ir.Expr
	extents []ir.Expr
	value   *view
}

// fusibleRun returns how many of the first statements can share one loop: array assignments
// that are linked by the arrays they use, and meet only in the same elements of those.
func (l *lowerer) fusibleRun(list []ir.Stmt) (count int) {
	if !l.Aggressive || l.spread || l.CheckBounds || l.CheckPointers {
		return 0
	}
	var sets, named, arrays []ir.Expr
	for _, s := range list[:min(len(list), mostTogether)] {
		set, ok := s.(*ir.Assign)
		if !ok || !isLightElementwise(set) {
			break
		}
		isKnown := func(e ir.Expr) bool { return ir.IsAmong(e, arrays) }
		shaped := arraysIn(set.From)
		// An allocatable's old shape says nothing of its new one.
		linked := slices.ContainsFunc(shaped, isKnown) || isKnown(set.To) && (len(shaped) == 0 || !ir.IsCell(set.To))
		for _, e := range append(shaped, set.To) {
			if !isKnown(e) {
				arrays = append(arrays, e)
			}
		}
		sets, named = append(sets, set.To), slices.Concat(named, operandsIn(set.From), operandsIn(set.To))
		if count > 0 && !linked || len(arrays) > mostTogether || !l.meetInStep(sets, named) {
			break
		}
		count++
	}
	return count
}

// isLightElementwise accepts arithmetic that has vector instructions, so that no statement holds up another.
func isLightElementwise(s *ir.Assign) bool {
	if size := s.To.Shape().Size(); s.To.Rank() == 0 || !ir.IsDesignator(s.To) || size != ir.Unknown && size < leastTogether {
		return false
	}
	nodes := 0
	isHeavy := func(e ir.Expr) bool {
		const mostNodes = 200
		if nodes++; nodes > mostNodes || e.Rank() > 0 && (!e.Type().IsValue() || e.Type().Kind > 8) {
			return true
		}
		switch e := e.(type) {
		case *ir.IntConst, *ir.RealConst, *ir.ComplexConst, *ir.LogicalConst:
			return false
		case *ir.VarRef, *ir.Index, *ir.Component:
			return ir.Root(e) == nil || ir.Root(e).Is(ir.Volatile|ir.Asynchronous) || ir.HasVectorSubscript(e)
		case *ir.Operation:
			divides := e.Op == ir.Rem || e.Op == ir.Div && e.Of.Category != ir.Real
			calls := e.Op == ir.Math && ir.IsTranscendental(e.Name) || e.Op == ir.Pow && !ir.IsInt(e.Args[1], 2)
			return e.Rank() > 0 && (divides || calls || e.Op == ir.Choose)
		default:
			return true
		}
	}
	return !ir.Contains(s.To, isHeavy) && !ir.Contains(s.From, isHeavy)
}

// operandsIn lists the designators of e, and those in their subscripts, but not what they are parts of.
func operandsIn(e ir.Expr) (found []ir.Expr) {
	var visit func(e ir.Expr, whole bool)
	visit = func(e ir.Expr, whole bool) {
		if whole && ir.IsDesignator(e) {
			found = append(found, e)
		}
		ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
			visit(operand, operand != ir.Parent(e))
			return operand
		})
	}
	visit(e, true)
	return found
}

func arraysIn(e ir.Expr) []ir.Expr {
	return slices.DeleteFunc(operandsIn(e), func(e ir.Expr) bool { return e.Rank() == 0 })
}

func (l *lowerer) meetInStep(sets, named []ir.Expr) bool {
	return !slices.ContainsFunc(sets, func(set ir.Expr) bool {
		return slices.ContainsFunc(named, func(e ir.Expr) bool { return l.threatens(set, read{designator: e, inStep: ir.SameExpr(set, e)}) })
	})
}

// assignTogether lowers a fusibleRun. Programs get away with small = big, for which each statement needs a loop of its own.
func (l *lowerer) assignTogether(run []ir.Stmt) {
	l.at = run[0].Span()
	l.when(l.conforms(run), func() { l.assignInOneLoop(run) }, func() {
		l.withFewTrips(func() {
			for _, s := range run {
				l.at = s.Span()
				l.scoped(func() { l.stmt(s) })
			}
		})
	})
}

// conforms tests that the arrays of a run have one shape. It returns nil if they are known to.
func (l *lowerer) conforms(run []ir.Stmt) (test ir.Expr) {
	var arrays, reshaped []ir.Expr
	for _, s := range run {
		set := s.(*ir.Assign)
		arrays = append(arrays, slices.DeleteFunc(arraysIn(set.From), func(e ir.Expr) bool { return ir.IsAmong(e, reshaped) })...)
		if v := ir.Named(set.To); v != nil && v.Is(ir.Allocatable) && set.From.Rank() > 0 {
			reshaped = append(reshaped, set.To)
		} else if !ir.IsAmong(set.To, reshaped) {
			arrays = append(arrays, set.To)
		}
	}
	for d := range arrays[0].Rank() {
		var extents []ir.Expr
		for _, array := range arrays {
			if extent := ir.SectionExtent(array, d); !ir.IsAmong(extent, extents) {
				extents = append(extents, extent)
			}
		}
		for _, extent := range extents[1:] {
			test = both(test, compare(ir.Equal, l.scalar(extents[0]), l.scalar(extent)))
		}
	}
	return test
}

func (l *lowerer) assignInOneLoop(run []ir.Stmt) {
	var stores []pendingStore
	l.pending = &stores
	for i, s := range run {
		if l.at = s.Span(); i > 0 {
			l.log.Remark(l.at, "fused with the statement before")
		}
		l.stmt(s)
	}
	if l.pending, l.at = nil, run[0].Span(); len(stores) != len(run) {
		panic("a fused statement needs a temporary")
	}
	var views []*view
	for _, s := range stores {
		views = append(views, &view{linearity: linearityOf(s.to)}, s.value)
	}
	l.eachIndependently(l.collapsed(stores[0].extents, views...), func(at []ir.Expr) {
		for _, s := range stores {
			l.at = s.At
			l.assignScalar(ir.ElementAt(s.to, at), s.value.at(at))
		}
	})
}
