package gpu

import (
	"slices"

	"ferry/internal/ir"
)

// A scalar is lent to a call whose dummy has no INTENT, or INOUT. Few such calls change it, and in a loop for lanes
// only one iteration may. So each thread lends its own copy, and after the loop all take any value that has changed.

// lentIn returns the variables that a loop changes only, if at all, by lending them.
func lentIn(loop *ir.Loop) (lent []*ir.Var) {
	writers := map[*ir.Var]int{}
	accessor(func(v *ir.Var, how effect) {
		if how&(writes|locates) != 0 {
			writers[v]++
		}
	}).all(loop.Body)
	for s := range ir.All[ir.Stmt](loop.Body) {
		eachCall(s, func(call *ir.Call) {
			for i, arg := range call.Args {
				if v := ir.Root(arg); v != nil && argumentEffect(call.Iface(), i) == reads|writes {
					if writers[v]--; writers[v] == 0 {
						lent = append(lent, v)
					}
				}
			}
		})
	}
	return lent
}

// findLent notes the team's own scalars that its lane loops lend.
func (t *inStep) findLent() {
	for s := range t.wide {
		if loop, ok := s.(*ir.Loop); ok && !isLoopAcrossTeams(loop) {
			t.lent[loop] = slices.DeleteFunc(lentIn(loop), func(v *ir.Var) bool {
				return !t.own[v] || t.common[v] || t.partials[v] || !isValueScalar(v) || !canShuffle(v.Type)
			})
		}
	}
}

// reconciled runs a lane loop, and then gives every thread what any iteration has stored in the scalars that it lends.
func (t *inStep) reconciled(loop ir.Stmt, lent []*ir.Var) ir.Stmt {
	if len(lent) == 0 {
		return loop
	}
	var code scope
	var offer, take []ir.Stmt
	for _, v := range lent {
		latest, before := sharedTemp(&code, t.inBlock, "latest", v.Type), code.let("before", ref(v))
		code.add(when(isFirstThread(), set(latest, before)))
		offer, take = append(offer, when(differInBits(ref(v), before), set(latest, ref(v)))), append(take, set(ref(v), latest))
	}
	return code.end(barrier(), loop, block(offer...), barrier(), block(take...))
}

func differInBits(a, b ir.Expr) ir.Expr {
	var pieces []ir.Expr
	for _, value := range []ir.Expr{a, b} {
		byPieces(value, func(piece ir.Expr) ir.Expr { pieces = append(pieces, piece); return piece })
	}
	var differs ir.Expr = ir.Truth(false)
	for i, half := 0, len(pieces)/2; i < half; i++ {
		differs = ir.Binary(ir.Or, differs, ir.Binary(ir.NotEqual, pieces[i], pieces[half+i]))
	}
	return differs
}
