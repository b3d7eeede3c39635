package loops

import (
	"ferry/internal/alias"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// The fewest bytes that the C library copies faster than a loop. Wide vectors keep up with it within the first cache.
const (
	leastMovedNarrow = 512
	leastMovedWide   = 28 << 10
)

// moveLongCopies has the C library do the work of a loop that turns out to copy many adjacent elements.
func moveLongCopies(p *ir.Proc, opts Options, aliases *alias.Scope) {
	least, wide := int64(leastMovedNarrow), opts.VectorBits >= 256
	if wide {
		least = leastMovedWide
	}
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || !fitsInBlocks(loop.Range) || loop.Var.Type.Kind < ir.Int32.Kind || !isPlain(loop.Var) || *loop.advice != 0 {
			return s
		}
		target, source, cond := loop.copied(p)
		if target == nil || !loop.mayCover(target, least) || wide && isInRow(target) && !isNest(s) {
			return s
		}
		// Any other index lives only in the loop, which has nothing that could point at it.
		if _, isDo := s.(*ir.Do); isDo && !namesItsScalars(loop.Var, *loop.body, aliases) {
			return s
		}
		return loop.within(s, func(from, to ir.Expr) (list []ir.Stmt) {
			at := ir.At(s.Span())
			done := newVariable(&list, at.At, "done", ir.Truth(false))
			long := ir.Binary(ir.GreaterEqual, tripsBetween(from, to), ir.I64(1+(least-1)/layout.Size(target.Of)))
			suits := andThen(isPacked(target), isPacked(source))
			if cond != nil {
				suits = andThen(cond, suits) // The arrays need not exist otherwise.
			}
			move := &ir.Move{Where: at, To: ir.WithValue(target, loop.Var, from), From: ir.WithValue(source, loop.Var, from), Count: tripsBetween(from, to), Done: done}
			otherwise := &ir.If{Where: at, Cond: done, Else: []ir.Stmt{s}, Seldom: true}
			if do, ok := s.(*ir.Do); ok {
				otherwise.Then = []ir.Stmt{ir.Set(at.At, do.Var, ir.Plus(to, ir.Int(to.Type(), 1)))}
			}
			// With all in one condition, LLVM would make every test for a short loop too.
			try := &ir.If{Where: at, Cond: suits, Then: []ir.Stmt{move}}
			return append(list, &ir.If{Where: at, Cond: long, Then: []ir.Stmt{try}, Seldom: true}, otherwise)
		})
	})
}

// isNest accepts the loops of an array assignment, whose first may turn out to run through all the rows.
func isNest(s ir.Stmt) bool {
	loop, ok := s.(*ir.Loop)
	return ok && len(loop.Ranges) > 1
}

// isPacked tests whether the elements along the first subscript of e are adjacent.
func isPacked(e *ir.Index) ir.Expr {
	return ir.Binary(ir.Equal, ir.AskDim(ir.StrideOf, e.Base, 0), ir.I64(layout.Size(e.Of)))
}

// copied returns the elements that a loop copies to and from, if that is all it does while cond, which may be nil, holds. Their first subscripts alone
// follow the index, and none of the three uses the body's own variables.
func (c counted) copied(p *ir.Proc) (to, from *ir.Index, cond ir.Expr) {
	if !mayOnlyCopy(*c.body) {
		return nil, nil, nil
	}
	body, ok := inlined(*c.body, p)
	if !ok {
		return nil, nil, nil
	}
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		if test, ok := s.(*ir.If); ok {
			cond = test.Cond
			return &ir.Block{Where: test.Where, Body: test.Then}
		}
		return s
	})
	for range mostCopySteps {
		spellOutCopies(c.Var, body)
	}
	trips := variationOf(c.Var, body)
	for set := range ir.All[*ir.Assign](body) {
		if element, ok := set.To.(*ir.Index); ok {
			to = element
			from, _ = valueOf(set.From, body, trips).(*ir.Index)
		}
	}
	if to == nil || from == nil || !c.walksAlong(to, trips) || !c.walksAlong(from, trips) || !trips.isFixed(cond) ||
		!to.Of.Same(from.Of) || to.Of.Len != from.Of.Len || from.Of.Class {
		return nil, nil, nil
	}
	return to, from, cond
}

// valueOf looks through a variable that the body sets once.
func valueOf(e ir.Expr, body []ir.Stmt, trips variation) ir.Expr {
	for set := range ir.All[*ir.Assign](body) {
		if ref, ok := set.To.(*ir.VarRef); ok && trips.changes[ref.Var] == 1 && ir.SameExpr(ref, e) {
			return set.From
		}
	}
	return e
}

// mostCopySteps bounds the assignments that lead up to a copy.
const mostCopySteps = 3

// mayOnlyCopy reports whether body sets one element to a variable, after at most one test and a few steps in the compiler's own scalars.
func mayOnlyCopy(body []ir.Stmt) bool {
	own, tests, steps, copies := map[*ir.Var]bool{}, 0, 0, 0
	for s := range ir.All[ir.Stmt](body) {
		switch s := s.(type) {
		case *ir.Block:
		case *ir.Declare:
			own[s.Var] = s.Var.Is(ir.Synthetic) && s.Var.Type.IsValue() && s.Var.Rank() == 0 && isPlain(s.Var)
		case *ir.If:
			tests++
		case *ir.Assign:
			_, element := s.To.(*ir.Index)
			switch t := s.To.Type(); {
			case element && ir.IsDesignator(s.From) && isPlainData(t):
				copies++
			case own[ir.Named(s.To)] && isArithmetic(s.From):
				steps++
			default:
				return false
			}
		default:
			return false
		}
	}
	return copies == 1 && tests <= 1 && steps <= mostCopySteps
}

// isPlainData reports whether a type has a known size, and no descriptor that a copy could change under the loop.
func isPlainData(t ir.Type) bool {
	if t.Category == ir.Record {
		return !t.Class && layout.Size(t) > 0 && !t.Record.Contains((*ir.Var).IsIndirect)
	}
	return t.IsValue() || t.Category == ir.Character && t.Len > 0
}
