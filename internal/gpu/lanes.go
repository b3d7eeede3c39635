package gpu

import (
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/offload"
)

// planTeam is planInStep, after choosing better loops for the lanes where that is safe.
func (s *step) planTeam(body *[]ir.Stmt) *inStep {
	trial, changed := cloned(*body), false
	for gangs := range ir.All[*ir.Loop](trial) {
		if isLoopAcrossTeams(gangs) {
			changed = s.moveLanesInward(gangs.Body) || changed
			changed = gangs.Independent && shareLargeArrays(gangs) || changed
		}
	}
	if changed {
		if team := s.planInStep(trial); team != nil {
			*body = trial
			return team
		}
	}
	return s.planInStep(*body)
}

func runsAlongColumns(l *ir.Loop) bool {
	return slices.ContainsFunc(l.Ranges, func(r ir.Range) bool { return offload.RunsAlongColumns(l.Body, r.Var) })
}

// moveLanesInward takes the lanes from each loop that has a better one inside, such as a worker loop around a vector loop.
func (r *region) moveLanesInward(list []ir.Stmt) (changed bool) {
	for outer := range ir.All[*ir.Loop](list) {
		if outer.Levels == ir.AcrossLanes && !runsAlongColumns(outer) && holds(outer.Body, func(s ir.Stmt) bool {
			inner, ok := s.(*ir.Loop)
			return ok && inner.Levels == ir.AcrossLanes && inner.Independent && r.suitsLanes(inner) && runsAlongColumns(inner)
		}) {
			outer.Levels, changed = 0, true
		}
	}
	return changed
}

// shareLargeArrays gives the lanes a gang's array statements that are likely to be long: those over whole planes.
func shareLargeArrays(gangs *ir.Loop) (changed bool) {
	const long = 64
	if runsAlongColumns(gangs) {
		return false
	}
	ir.Inspect(gangs.Body, func(s ir.Stmt) bool {
		l, ok := s.(*ir.Loop)
		if !ok || l.Levels != 0 || !l.Independent {
			return !ok && !is[*ir.Parallel](s)
		}
		trips, constant := ir.IntValue(iterations(l.Ranges))
		isPlane := len(l.Ranges) > 1 || ir.Contains(l.Ranges[0].To, func(e ir.Expr) bool {
			op, ok := e.(*ir.Operation)
			return ok && op.Op == ir.Mul
		})
		if trips >= long || !constant && isPlane {
			l.Levels, changed = ir.AcrossLanes, true
		}
		return false
	})
	return changed
}

// isDivided reports whether a loop sets only its own iteration's part of a program's large array. A copy for each lane would waste memory.
func isDivided(v *ir.Var, loop *ir.Loop) bool {
	small := v.Shape().Size() != ir.Unknown && layout.SizeOf(v) <= gpuname.MaxSharedBytes
	if small || v.Is(ir.Synthetic) || v.IsIndirect() || isLoopAcrossTeams(loop) || len(loop.Ranges) > 1 {
		return false
	}
	index := map[*ir.Var]bool{loop.Ranges[0].Var: true}
	isIndex := func(e ir.Expr) bool {
		if op, ok := e.(*ir.Operation); ok && op.Op == ir.Convert {
			e = op.Args[0]
		}
		return e != nil && isScalarName(e) && index[ir.Root(e)]
	}
	divided := true
	for s := range ir.All[ir.Stmt](loop.Body) {
		a, ok := s.(*ir.Assign)
		if ok && isScalarName(a.To) && ir.Root(a.To).Is(ir.Synthetic) {
			index[ir.Root(a.To)] = isIndex(a.From)
		}
		accessor(func(x *ir.Var, how effect) {
			if x == v && how&(writes|locates) != 0 {
				divided = divided && ok && how&locates == 0 && ir.Contains(a.To, func(e ir.Expr) bool {
					element, isElement := e.(*ir.Index)
					return isElement && ir.Named(element.Base) == v && slices.ContainsFunc(element.Subs, func(s ir.Subscript) bool { return isIndex(s.Index) })
				})
			}
		}).own(s)
	}
	return divided
}
