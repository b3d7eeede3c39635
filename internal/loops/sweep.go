package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// wholeGroups is a multiple of the iterations that the other passes take through inner loops together.
const wholeGroups = 8

// MarkSweeps tells how each nest that threads share in blocks moves through memory. It comes before threads share the nests out.
func MarkSweeps(p *ir.Proc, log *diag.Log) {
	var shared []*ir.Loop
	for loop := range ir.All[*ir.Loop](p.Body) {
		if loop.Levels&(ir.AcrossTeams|ir.AcrossThreads) != 0 && isSharedInBlocks(loop) && isStraightforward(loop.Body) {
			if loop.Sweep = sweepOf(loop); loop.Sweep.Stride != nil {
				shared = append(shared, loop)
			}
		}
	}
	if len(shared) == 0 {
		return
	}
	aliases, isScratch := aliasesIn(p), scratchOf(p, shared)
	for _, loop := range shared {
		if loop.Last != nil || !carriesNothing(loop, isScratch) {
			continue
		}
		proved := isProvedIndependent(loop, aliases)
		if proved || loop.Independent && !revisitsElements(loop) {
			loop.Sweep.Reversible, loop.Sweep.Declared = true, !proved
			log.Remark(loop.At, "a thread starts a long share at the end that is still in its cache")
		}
	}
}

func isSharedInBlocks(loop *ir.Loop) bool {
	return !loop.Ordered && loop.Schedule == ir.Static && loop.Chunk == nil && loop.TeamChunk == nil
}

// sweepOf follows the element of the greatest rank, among those that move with the innermost index.
// It leaves out a single loop along a vector or a row, which gains nothing from a change of direction and is often too short to pay for the test.
func sweepOf(loop *ir.Loop) (sweep ir.Sweep) {
	r := loop.Ranges[len(loop.Ranges)-1]
	trips, rank := variationOf(r.Var, []ir.Stmt{loop}), 1
	follows := func(sub ir.Subscript) bool { return sub.Index != nil && isOffsetFrom(sub.Index, r.Var, trips.isFixed) }
	eachExpr(loop.Body, func(e ir.Expr) bool {
		element, ok := e.(*ir.Index)
		if !ok || len(element.Subs) <= rank || !isSafeToAsk(element.Base) || trips.own[ir.Root(e)] {
			return true
		}
		if d := slices.IndexFunc(element.Subs, follows); d > 0 || d == 0 && len(loop.Ranges) > 1 {
			rank, sweep = len(element.Subs), ir.Sweep{Stride: ir.AskDim(ir.StrideOf, element.Base, d), Grain: wholeGroups}
			if d > 1 {
				sweep.Grain = 1
			}
		}
		return true
	})
	return sweep
}

// scratchOf returns a test of whether a variable is used only in iterations of the loops, each of which sets it first.
func scratchOf(p *ir.Proc, loops []*ir.Loop) func(*ir.Var) bool {
	elsewhere := mentionsIn(p.Body)
	for _, loop := range loops {
		exposed := exposedIn(loop.Body)
		for v, count := range mentionsIn(loop.Body) {
			if !slices.Contains(exposed, v) {
				elsewhere[v] -= count
			}
		}
	}
	return func(v *ir.Var) bool { return isLocalTo(p, v) && elsewhere[v] == 0 }
}

// carriesNothing reports whether no scalar or reduction takes anything from one iteration to the next, or past the last.
func carriesNothing(loop *ir.Loop, isScratch func(*ir.Var) bool) bool {
	trips := variationOf(nil, []ir.Stmt{loop})
	for inner := range ir.All[*ir.Loop]([]ir.Stmt{loop}) {
		for _, r := range inner.Ranges {
			trips.own[r.Var] = true
		}
	}
	for v := range trips.changes {
		if !trips.own[v] && (v.Rank() == 0 && v.Type.IsValue() || v.Is(ir.Accumulator|ir.Synthetic)) && (v.Rank() > 0 || !isScratch(v)) {
			return false
		}
	}
	return true
}

// revisitsElements reports whether a nest sets something that does not move with all its indices. A directive allows that
// of a thread's own array, which may hold sums under any name.
func revisitsElements(loop *ir.Loop) bool {
	own, computed := variationOf(nil, loop.Body).own, map[*ir.Var]bool{}
	for set := range ir.All[*ir.Assign](loop.Body) {
		if ir.Parent(set.To) == nil {
			computed[ir.Root(set.To)] = true
		} else if !own[ir.Root(set.To)] && slices.ContainsFunc(loop.Ranges, func(r ir.Range) bool {
			return !ir.Contains(set.To, func(e ir.Expr) bool { return ir.Named(e) == r.Var || computed[ir.Named(e)] })
		}) {
			return true
		}
	}
	return false
}

// isProvedIndependent reports whether the subscripts show that no iteration of a nest uses an element that another sets.
func isProvedIndependent(loop *ir.Loop, aliases *alias.Scope) bool {
	doors, volatile := sideDoorsOf(loop.Body, aliases), false
	ir.EachExpr(loop.Body, func(e *ir.Expr) { volatile = volatile || isVolatile(*e) })
	if volatile || doors.calls {
		return false
	}
	for set := range ir.All[*ir.Assign](loop.Body) {
		if slices.ContainsFunc(doors.names, func(e ir.Expr) bool {
			return e.Rank() == 0 && e.Type().IsValue() && aliases.MayOverlap(wholeOf(set.To), e)
		}) {
			return false
		}
	}
	for d, r := range loop.Ranges {
		inside := []ir.Stmt{&ir.Loop{Where: loop.Where, Ranges: loop.Ranges[d+1:], Body: loop.Body}}
		if !namesItsScalars(r.Var, inside, aliases) || !(counted{Range: r, body: &inside}).hasNoDependence(aliases) {
			return false
		}
	}
	return true
}
