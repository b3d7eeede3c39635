package gpu

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// A merger joins a gang loop with the loop that is all of its body, which gives the grid more to share than
// the gangs alone. Each iteration of the result repeats the few assignments that came before the inner loop.
type merger struct {
	*step
	body         []ir.Stmt // of the team
	gangs, inner *ir.Loop
	before       []ir.Stmt
	// sums are the inner loop's reductions.
	sums []combination
	// lanesIndependent is what the inner loop promised, before it was made to look like one for lanes.
	lanesIndependent bool
}

// collapse merges as many levels of a team's nest as it can.
func (s *step) collapse(body *[]ir.Stmt) {
	if slots := throughBlocks(*body); len(slots) == 1 {
		if p, ok := (*slots[0]).(*ir.Parallel); ok && !s.asksIn(p.Body) {
			body = &p.Body
		}
	}
	for soleGangLoop(*body) != nil {
		m := &merger{step: s, body: cloned(*body)}
		if m.gangs = soleGangLoop(m.body); !m.findInner() || !m.isSafe() {
			return
		}
		m.merge()
		*body = m.body
	}
}

// soleGangLoop returns the only loop that teams share, if each meets it once and they may share it as they like.
func soleGangLoop(body []ir.Stmt) (found *ir.Loop) {
	for _, slot := range throughBlocks(body) {
		if p, ok := (*slot).(*ir.Parallel); ok && found == nil {
			found = soleGangLoop(p.Body)
		} else if found == nil && isLoopAcrossTeams(*slot) && hasFreeSchedule((*slot).(*ir.Loop)) {
			found = (*slot).(*ir.Loop)
		}
		others := holds(stmts(*slot), func(s ir.Stmt) bool {
			return isLoopAcrossTeams(s) && (found == nil || s != ir.Stmt(found) && !isWithin(s, found))
		})
		if others {
			return nil
		}
	}
	return found
}

func isWithin(s ir.Stmt, loop *ir.Loop) bool {
	return holds(loop.Body, func(other ir.Stmt) bool { return other == s })
}

func hasFreeSchedule(l *ir.Loop) bool {
	return l.Last == nil && l.Chunk == nil && l.TeamChunk == nil && !l.Ordered
}

// findInner takes the gang loop's body apart.
func (m *merger) findInner() bool {
	const mostBefore = 48
	if !m.threadsToLanes(m.gangs.Body) {
		return false
	}
	for _, slot := range throughBlocks(m.gangs.Body) {
		switch s := (*slot).(type) {
		case *ir.Declare, *ir.Assign:
			if m.before = append(m.before, s); m.inner != nil || len(m.before) > mostBefore {
				return false
			}
		case *ir.Loop:
			if m.inner != nil || !hasFreeSchedule(s) || !s.Independent && s.Levels&^ir.AcrossLanes == 0 {
				return false
			}
			m.inner, m.lanesIndependent = s, s.Independent
			s.Levels, s.Independent = ir.AcrossLanes, true
		case *ir.Exclusive:
			if m.inner == nil || s.Kind != ir.InTurn || s.Across != acrossOwnLanes || !m.noteSums(s.Body) {
				return false
			}
		default:
			return false
		}
	}
	return m.inner != nil && !holds(m.inner.Body, func(s ir.Stmt) bool { return is[*ir.Barrier](s) || is[*ir.Parallel](s) })
}

// threadsToLanes opens the parallel constructs of list, whose threads could as well be lanes.
func (m *merger) threadsToLanes(list []ir.Stmt) bool {
	for _, slot := range throughBlocks(list) {
		p, ok := (*slot).(*ir.Parallel)
		if !ok {
			continue
		}
		if p.Threads != nil || p.If != nil || m.asksIn(p.Body) {
			return false
		}
		for _, inner := range throughBlocks(p.Body) {
			if turn, ok := (*inner).(*ir.Exclusive); ok && turn.Across == ir.AcrossThreads {
				turn.Across = acrossOwnLanes
			}
		}
		*slot = block(p.Body...)
	}
	return true
}

func (m *merger) noteSums(combine []ir.Stmt) bool {
	for _, slot := range throughBlocks(combine) {
		c, ok := asCombination(*slot)
		if !ok || !isScalarName(c.shared) || !isScalarName(c.partial) {
			return false
		}
		m.sums = append(m.sums, c)
	}
	return true
}

func isScalarName(e ir.Expr) bool {
	whole, ok := e.(*ir.VarRef)
	return ok && isValueScalar(whole.Var)
}

func (m *merger) isSafe() bool {
	t := m.planInStep(m.body)
	if t == nil || len(t.wide) != 1 || !t.wide[m.inner] || len(t.common) > 0 || len(t.lent[m.inner]) > 0 || len(t.partials) != len(m.sums) {
		return false
	}
	inGangs := mentionsIn(m.gangs.Body)
	for _, c := range m.sums {
		const readAndWritten = 2
		if !t.partials[ir.Root(c.partial)] || inGangs[ir.Root(c.shared)] != readAndWritten || !m.isGangsPartial(c) {
			return false
		}
	}
	unset := effectsIn(m.before)
	for v, how := range unset {
		if how&writes == 0 {
			delete(unset, v)
		}
	}
	isFit := func(e ir.Expr) bool {
		return m.isSteady(e) && !ir.Contains(e, func(x ir.Expr) bool { return unset[ir.Named(x)] != 0 })
	}
	for _, s := range m.before {
		switch s := s.(type) {
		case *ir.Declare:
			if s.Var.Len != nil || s.Var.Shape().Size() == ir.Unknown {
				return false
			}
		case *ir.Assign:
			v := ir.Root(s.To)
			if !isScalarName(s.To) || !t.own[v] || inGangs[v] != t.mentions[v] || !isFit(s.From) || !t.partials[v] && !m.isSteady(s.To) {
				return false
			}
			delete(unset, v)
		}
	}
	return m.hoistBounds()
}

func mentionsIn(list []ir.Stmt) map[*ir.Var]int {
	mentions := map[*ir.Var]int{}
	accessor(func(v *ir.Var, _ effect) { mentions[v]++ }).all(list)
	return mentions
}

// isGangsPartial reports whether the inner reduction only feeds one of the same kind around the gang loop.
func (m *merger) isGangsPartial(inner combination) bool {
	return slices.ContainsFunc(throughBlocks(m.body), func(slot *ir.Stmt) bool {
		turn, ok := (*slot).(*ir.Exclusive)
		return ok && turn.Kind == ir.InTurn && turn.Across != acrossOwnLanes && holds(turn.Body, func(s ir.Stmt) bool {
			c, ok := asCombination(s)
			return ok && c.op == inner.op && ir.SameExpr(c.partial, inner.shared)
		})
	})
}

// isSteady reports whether e is cheap to repeat, and the inner loop changes nothing that it reads.
func (m *merger) isSteady(e ir.Expr) bool {
	steady := true
	var visit func(ir.Expr) ir.Expr
	visit = func(e ir.Expr) ir.Expr {
		whole := e
		switch e := e.(type) {
		case *ir.Call, *ir.Deref:
			steady = false
		case *ir.Operation:
			steady = steady && e.Op != ir.Math && e.Op != ir.Pow
		case *ir.Query:
			whole = e.Object
			steady = steady && e.What < ir.IsPresent && !m.reshapes() && m.isSteady(e.Dim)
		default:
			steady = steady && (!ir.IsDesignator(e) || !m.mayChange(e))
		}
		// Of a designator only the subscripts are values of their own.
		for ; ir.Parent(whole) != nil; whole = ir.Parent(whole) {
			ir.MapOperands(whole, func(operand ir.Expr) ir.Expr {
				if operand == ir.Parent(whole) {
					return operand
				}
				return visit(operand)
			})
		}
		ir.MapOperands(whole, visit)
		return e
	}
	if e != nil {
		visit(e)
	}
	return steady
}

// reshapes reports whether the inner loop may change the bounds of an array.
func (m *merger) reshapes() bool {
	return holds(m.inner.Body, func(s ir.Stmt) bool {
		return is[*ir.Allocate](s) || is[*ir.Deallocate](s) || is[*ir.PointAt](s) || calls(s, func(call *ir.Call) bool {
			return !call.Iface().Is(ir.Pure|ir.Library) || slices.ContainsFunc(call.Iface().Params, (*ir.Var).IsIndirect)
		})
	})
}

// mayChange reports whether the inner loop may change a designator's value.
func (m *merger) mayChange(e ir.Expr) bool {
	if m.values.isInvariant(e, nil) {
		return false
	}
	if v := ir.Root(e); isScalarName(e) && m.paramFor(v) == nil && !v.IsStatic() && !v.Is(ir.Target) && v.Storage != ir.Associated {
		return effectsIn(m.inner.Body)[v]&(writes|locates) != 0
	}
	aliases := new(alias.Scope)
	for _, a := range m.around {
		aliases.Bind(a.Var, a.Selector)
	}
	return m.reshapes() || holds(m.inner.Body, func(s ir.Stmt) bool {
		var changed []ir.Expr
		switch s := s.(type) {
		case *ir.Assign:
			changed = []ir.Expr{s.To}
		case *ir.Do:
			changed = []ir.Expr{s.Var}
		case *ir.Atomic:
			changed = []ir.Expr{s.Target, s.Old}
		case *ir.Loop:
			changed = []ir.Expr{s.Last}
		case *ir.CallStmt:
			changed = append(slices.Clone(s.Call.Args), s.Result)
			if aliases.CalleeMayTouch(e) && slices.ContainsFunc(s.Call.Args, mayHoldPointers) {
				return true
			}
		case *ir.Declare, *ir.Block, *ir.If, *ir.Switch, *ir.While, *ir.Label, *ir.Goto, *ir.Exclusive:
		default:
			return true
		}
		return slices.ContainsFunc(changed, func(x ir.Expr) bool {
			return x != nil && (ir.Root(x) == nil || aliases.MayOverlap(unsubscripted(x), unsubscripted(e)))
		})
	})
}

func mayHoldPointers(e ir.Expr) bool { return e != nil && e.Type().Category == ir.Record }

// unsubscripted returns all that a designator could name. Its subscripts prove nothing here: their variables
// may change between two statements, and the loop over a whole plane runs the first past its bound.
func unsubscripted(e ir.Expr) ir.Expr {
	parent := ir.Parent(e)
	if parent == nil {
		return e
	}
	if part, ok := e.(*ir.Component); ok {
		whole := *part
		whole.Base = unsubscripted(parent)
		return &whole
	}
	return unsubscripted(parent)
}

// hoistBounds puts the inner loop's bounds in terms that hold outside the gang loop, if they are the same for all gangs.
func (m *merger) hoistBounds() bool {
	changes, own := effectsIn(m.gangs.Body), declaredIn(stmts(m.gangs))
	gangsRun := less(ir.I64(0), iterations(m.gangs.Ranges))
	m.inner.Ranges = slices.Clone(m.inner.Ranges)
	for i := range m.inner.Ranges {
		r := &m.inner.Ranges[i]
		for _, bound := range []*ir.Expr{&r.From, &r.To, &r.Step} {
			e := m.spelledOut(*bound)
			if m.values.isInvariant(e, nil) {
				*bound = e
				continue
			}
			varies := ir.Contains(e, func(x ir.Expr) bool {
				v, ok := x.(*ir.VarRef)
				return ok && (own[v.Var] || changes[v.Var]&writes != 0 && m.paramFor(v.Var) == nil && !m.isMapped(v.Var))
			})
			if varies || !m.isSteady(e) {
				return false
			}
			// The program does not evaluate it if there are no gangs, and then it may not be safe to.
			*bound = ir.Pick(gangsRun, e, ir.Int(e.Type(), 1))
		}
	}
	return true
}

// spelledOut returns e without the variables that are set before the inner loop, and without the subscripts that an extent does not need.
func (m *merger) spelledOut(e ir.Expr) ir.Expr {
	const mostNodes = 256
	for _, s := range slices.Backward(m.before) {
		if a, ok := s.(*ir.Assign); ok && e != nil && nodesIn(e) < mostNodes {
			e = ir.WithValue(e, ir.Root(a.To), a.From)
		}
	}
	return plainExtents(e)
}

func nodesIn(e ir.Expr) (count int) {
	ir.InspectExpr(e, func(ir.Expr) bool { count++; return true })
	return count
}

func plainExtents(e ir.Expr) ir.Expr {
	if q, ok := e.(*ir.Query); ok && q.What == ir.ExtentOf && ir.Parent(q.Object) != nil {
		if d, constant := ir.IntValue(q.Dim); constant {
			return ir.SectionExtent(q.Object, int(d-1))
		}
	}
	if e == nil {
		return nil
	}
	return ir.MapOperands(e, plainExtents)
}

func (m *merger) merge() {
	for _, c := range m.sums {
		partial := ir.Root(c.partial)
		m.values.rename(m.inner.Body, partial, ir.Root(c.shared))
		m.before = slices.DeleteFunc(m.before, func(s ir.Stmt) bool {
			d, isDeclare := s.(*ir.Declare)
			return isDeclare && d.Var == partial || !isDeclare && ir.Root(s.(*ir.Assign).To) == partial
		})
	}
	m.gangs.Ranges = slices.Concat(m.gangs.Ranges, m.inner.Ranges)
	m.gangs.Independent = m.gangs.Independent && m.lanesIndependent
	m.gangs.Body = append(m.before, block(m.inner.Body...))
}
