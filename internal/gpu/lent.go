package gpu

import (
	"maps"

	"ferry/internal/ir"
	"ferry/internal/source"
)

// A scalar is lent to a call whose dummy has no INTENT, or INOUT. Few such calls change it, and in a loop for lanes
// only one iteration may, unless it is by an atomic update. So each thread lends its own copy, and after the loop all take
// any value that has changed. One that may be updated atomically is in the block's memory instead.

// borrowers has what each procedure here does with each of its dummies. atomically stands also for what cannot be seen.
type borrowers map[string][]effect

func findBorrowers(procs []*ir.Proc) borrowers {
	b, pending := borrowers{}, map[string]*ir.Proc{}
	for _, p := range procs {
		pending[p.LinkName] = p
	}
	var study func(name string)
	study = func(name string) {
		p := pending[name]
		if p == nil {
			return
		}
		delete(pending, name)
		effects := plainEffectsIn(p.Body)
		eachLoan(p.Body, func(v *ir.Var, call *ir.Call, i int) {
			study(call.Iface().LinkName)
			effects[v] |= b.effectOf(call, i)
		})
		for _, dummy := range p.Params {
			b[name] = append(b[name], effects[dummy])
		}
	}
	for _, p := range procs {
		study(p.LinkName)
	}
	return b
}

// effectOf returns what a call does with an argument that it is lent.
func (b borrowers) effectOf(call *ir.Call, i int) effect {
	callee := call.Iface()
	if _, direct := call.Callee.(*ir.ProcRef); direct && i < len(b[callee.LinkName]) {
		return b[callee.LinkName][i]
	}
	if i < len(callee.Params) && !callee.Is(ir.Implicit) && callee.Params[i].Intent() == ir.IntentIn|ir.IntentOut && isValueScalar(callee.Params[i]) {
		return reads | writes
	}
	return atomically
}

// plainEffectsIn is effectsIn without the loans, and with nothing else said of an access that may be atomic.
func plainEffectsIn(list []ir.Stmt) map[*ir.Var]effect {
	effects := map[*ir.Var]effect{}
	accessor(func(v *ir.Var, how effect) {
		if how&(atomically|locates) != 0 {
			effects[v] |= atomically
		} else if how &= reads | writes; how != reads|writes {
			effects[v] |= how
		}
	}).all(list)
	return effects
}

func eachLoan(list []ir.Stmt, visit func(v *ir.Var, call *ir.Call, i int)) {
	for s := range ir.All[ir.Stmt](list) {
		eachCall(s, func(call *ir.Call) {
			for i, arg := range call.Args {
				if v := ir.Root(arg); v != nil && argumentEffect(call.Iface(), i) == reads|writes {
					visit(v, call, i)
				}
			}
		})
	}
}

// lentIn returns the variables that a loop changes only, if at all, by lending them. It leaves out any that a
// callee both reads and sets, as in a sum: such a program may lack a clause, but is right as long as one thread runs it.
func (b borrowers) lentIn(loop *ir.Loop) (lent []*ir.Var) {
	writers := map[*ir.Var]int{}
	accessor(func(v *ir.Var, how effect) {
		if how&(writes|locates) != 0 {
			writers[v]++
		}
	}).all(loop.Body)
	eachLoan(loop.Body, func(v *ir.Var, call *ir.Call, i int) {
		if b.effectOf(call, i)&(reads|writes) == reads|writes {
			return
		}
		if writers[v]--; writers[v] == 0 {
			lent = append(lent, v)
		}
	})
	return lent
}

// eachLentScalar shows visit each loop for lanes, with each scalar that it lends and of which every thread has a copy.
func (t *inStep) eachLentScalar(body []ir.Stmt, visit func(*ir.Loop, *ir.Var)) {
	combined := map[*ir.Var]effect{}
	for turn := range ir.All[*ir.Exclusive](body) {
		if turn.Across == acrossOwnLanes {
			maps.Copy(combined, effectsIn(turn.Body))
		}
	}
	for loop := range ir.All[*ir.Loop](body) {
		if !t.wide[loop] || isLoopAcrossTeams(loop) {
			continue
		}
		for _, v := range t.borrowers.lentIn(loop) {
			if t.own[v] && !t.common[v] && combined[v] == 0 && isValueScalar(v) {
				visit(loop, v)
			}
		}
	}
}

// shareCounters puts in the block's memory the team's scalars that a callee may update atomically.
// That cannot be so of one that the loop reads or sets in a plain way.
func (t *inStep) shareCounters(body []ir.Stmt) {
	ofTeam := t.usedBySerialCode(body)
	t.eachLentScalar(body, func(loop *ir.Loop, v *ir.Var) {
		how, loans := plainEffectsIn(loop.Body)[v], 0
		eachLoan(loop.Body, func(lent *ir.Var, call *ir.Call, i int) {
			if lent == v {
				how, loans = how|t.borrowers.effectOf(call, i), loans+1
			}
		})
		switch {
		case how != atomically:
		case ofTeam[v]:
			t.common[v], t.counters[v] = true, !mayBeSum(v, body)
		case outlivesGangLoop(v, loop, body):
			// With several calls it may also carry a value from one to the next, and lack a private clause.
			t.common[v], t.counters[v] = true, loans == 1
		}
	})
}

// outlivesGangLoop reports whether v is a gang's copy, declared outside the gang loop that is around a lane loop.
func outlivesGangLoop(v *ir.Var, lanes *ir.Loop, body []ir.Stmt) bool {
	return v.Is(ir.Synthetic) && !holds(lanes.Body, func(s ir.Stmt) bool { do, ok := s.(*ir.Do); return ok && ir.Root(do.Var) == v }) &&
		holds(body, func(s ir.Stmt) bool {
			return isLoopAcrossTeams(s) && isWithin(lanes, s.(*ir.Loop)) && !declaredIn(stmts(s))[v]
		})
}

// mayBeSum reports whether v is set to a constant, as the sum that a callee adds to would be. Such a loop gets one thread.
func mayBeSum(v *ir.Var, body []ir.Stmt) bool {
	return holds(body, func(s ir.Stmt) bool {
		a, ok := s.(*ir.Assign)
		return ok && ir.Root(a.To) == v && !ir.Contains(a.From, func(e ir.Expr) bool { return ir.Root(e) != nil })
	})
}

// usedBySerialCode leaves out DO variables, and a lane's private copy, which serial code only starts off as it declares it.
func (t *inStep) usedBySerialCode(body []ir.Stmt) map[*ir.Var]bool {
	used, indices, declared := map[*ir.Var]bool{}, []*ir.Var{}, map[*ir.Var]source.Span{}
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Declare:
			declared[s.Var] = s.At
		case *ir.Do:
			indices = append(indices, ir.Root(s.Var))
		case *ir.Assign:
			if v := ir.Root(s.To); v != nil && v.Is(ir.Synthetic) && declared[v] == s.At {
				return false
			}
		case *ir.Loop:
			return !t.wide[s]
		}
		accessor(func(v *ir.Var, _ effect) { used[v] = true }).own(s)
		return true
	})
	for _, v := range indices {
		delete(used, v)
	}
	return used
}

// findLent notes the scalars of which the threads lend their own copies.
func (t *inStep) findLent(body []ir.Stmt) {
	t.eachLentScalar(body, func(loop *ir.Loop, v *ir.Var) {
		if canShuffle(v.Type) {
			t.lent[loop] = append(t.lent[loop], v)
		}
	})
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
