package loops

import (
	"slices"

	"ferry/internal/ir"
)

// nest is a loop whose body has been cut into what all lanes do together and what each does for itself.
type nest struct {
	variation // from lane to lane
	// inOrder marks a serial loop, whose outer variables mayInterleave must judge.
	inOrder bool
	// keepsOrder says that the lanes of a run may depend on each other.
	keepsOrder bool
	// needsWholeArrays says that the body reads elements which the program may not.
	needsWholeArrays bool
	// isDead, if not nil, tells the outer variables whose last values do not matter.
	isDead func(*ir.Var) bool
	cutting
	// body holds declarations, uniform statements, and a placeholder Block for each run.
	body []ir.Stmt
	runs []*run
	// serial holds the loops that all lanes go through together.
	serial []ir.Stmt

	declared map[*ir.Var]*[]ir.Stmt // the list of each variable that the body declares outside a run
	// uniform holds the variables that the body sets, but that have one value in all lanes just now.
	uniform  map[*ir.Var]bool
	counters map[*ir.Var]bool // of the serial Do loops
	// wide lists the variables that need a copy for each lane.
	wide     []*ir.Var
	failed   bool
	switched bool                // whether it has been cut at a switch
	values   map[*ir.Var]ir.Expr // see spelledOut
	// elementsSet counts, for each record, the assignments to an element of one of its components.
	elementsSet map[*ir.Var]int
}

// cutting says where a body is cut, apart from at its long loops.
type cutting struct {
	// going, if not nil, is the one condition that all lanes share in the loops of maskLoops, or the tests of guardCostlyBranches.
	going      *ir.Var
	atSwitches bool // see hasSwitch
}

// run is consecutive statements that each lane does for itself.
type run struct {
	*ir.Block
	owner *[]ir.Stmt
	place
	// inputs are the variables that it may read before setting them, but for those that are uniform there.
	inputs []*ir.Var
}

// place says how many serial loops are around a statement, and which is the innermost.
type place struct {
	serial int
	loop   ir.Stmt
}

func newNest(index *ir.Var, body []ir.Stmt) *nest { return newNestWith(index, body, cutting{}) }

func newNestWith(index *ir.Var, body []ir.Stmt, how cutting) *nest {
	n := &nest{
		variation: variationOf(index, body), body: body, cutting: how,
		declared: map[*ir.Var]*[]ir.Stmt{}, uniform: map[*ir.Var]bool{}, counters: map[*ir.Var]bool{}, elementsSet: map[*ir.Var]int{},
	}
	for set := range ir.All[*ir.Assign](body) {
		if isFieldElement(set.To) {
			n.elementsSet[ir.Root(set.To)]++
		}
	}
	n.cut(&n.body, place{})
	// A counter has no copy for each lane, so it may be read only within its loop.
	n.failed = n.failed || slices.ContainsFunc(n.runs, func(r *run) bool {
		return jumpsOut(r.Body) || slices.ContainsFunc(r.inputs, func(v *ir.Var) bool { return n.counters[v] })
	})
	return n
}

// isUniform reports whether e, which may be nil, has one value in all lanes.
func (n *nest) isUniform(e ir.Expr) bool {
	uniform := true
	ir.InspectExpr(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Query:
			if e.What == ir.ExtentOf || e.What == ir.LowerOf {
				uniform = uniform && n.hasUniformShape(e.Object)
				return false
			}
			if e.What == ir.IsPresent {
				return false
			}
		case *ir.Component:
			return !n.isUntouchedField(e)
		case *ir.VarRef:
			uniform = uniform && e.Var != n.index && (n.changes[e.Var] == 0 || n.uniform[e.Var])
		case *ir.Call:
			uniform = false
		default:
		}
		return uniform
	})
	return uniform
}

// isUntouchedField reports whether e is a scalar component of a record of which the body sets only elements of arrays.
func (n *nest) isUntouchedField(e *ir.Component) bool {
	root := ir.Root(e)
	return e.Rank() == 0 && e.Of.IsValue() && isName(e) && !e.Field.IsIndirect() && !n.own[root] && n.changes[root] == n.elementsSet[root]
}

func (n *nest) hasUniformShape(array ir.Expr) bool {
	section, ok := array.(*ir.Index)
	if !ok {
		return isName(array)
	}
	return n.hasUniformShape(section.Base) && !slices.ContainsFunc(section.Subs, func(s ir.Subscript) bool {
		return !n.isUniform(s.Index) || !n.isUniform(s.From) || !n.isUniform(s.To) || !n.isUniform(s.Step)
	})
}

// cut groups the statements of a list into runs.
func (n *nest) cut(list *[]ir.Stmt, at place) {
	var kept, pending []ir.Stmt
	flush := func() {
		if len(pending) > 0 {
			inputs := slices.DeleteFunc(exposedIn(pending), func(v *ir.Var) bool { return n.uniform[v] })
			r := &run{&ir.Block{Where: ir.At(pending[0].Span()), Body: pending}, list, at, inputs}
			n.runs, kept, pending = append(n.runs, r), append(kept, r.Block), nil
		}
	}
	for _, s := range *list {
		switch {
		case n.hoists(s, list, pending):
			kept = append(kept, s)
		case n.isShared(s):
			flush()
			n.enter(s, at)
			kept = append(kept, s)
		default:
			pending = append(pending, s)
		}
	}
	flush()
	*list = kept
}

// hoists reports whether s is done once for all lanes, and may go before the pending statements.
func (n *nest) hoists(s ir.Stmt, list *[]ir.Stmt, pending []ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Declare:
		n.declared[s.Var] = list
		n.failed = n.failed || slices.ContainsFunc(s.Var.Dims, func(d ir.Dim) bool { return !n.isUniform(d.Lower) || !n.isUniform(d.Upper) })
		return true
	case *ir.Assign:
		to, scalar := s.To.(*ir.VarRef)
		if scalar && to.Var == n.going && ir.IsConstant(s.From) && !mentions(pending, n.going) {
			return true
		}
		if scalar && n.declared[to.Var] == list && n.changes[to.Var] == 1 && n.isUniform(s.From) && !mentions(pending, to.Var) && !mayLeave(pending) {
			n.uniform[to.Var] = true
			return true
		}
	}
	return false
}

// isShared reports whether all lanes go through a construct together. A Block may turn out to need no cutting.
func (n *nest) isShared(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Block:
		return hasInnerWork(s.Body) || n.atSwitches && n.hasSwitch(s.Body) || n.going != nil && mentions(s.Body, n.going)
	case *ir.If:
		if n.going != nil && ir.Root(s.Cond) == n.going {
			n.switched = true
			return true
		}
		return n.isUniform(s.Cond) && (hasInnerWork(s.Then) || hasInnerWork(s.Else)) || n.atSwitches && n.hasSwitch([]ir.Stmt{s})
	case *ir.While:
		return n.going != nil && ir.Root(s.Cond) == n.going
	case *ir.Do:
		_, simple := s.Var.(*ir.VarRef)
		return simple && !jumpsOut(s.Body) && n.isUniform(s.From) && n.isUniform(s.To) && n.isUniform(s.Step) && isLong(s.From, s.To, s.Step)
	case *ir.Loop:
		uniform := !slices.ContainsFunc(s.Ranges, func(r ir.Range) bool { return !n.isUniform(r.From) || !n.isUniform(r.To) || !n.isUniform(r.Step) })
		return uniform && slices.ContainsFunc(s.Ranges, func(r ir.Range) bool { return isLong(r.From, r.To, r.Step) })
	}
	return false
}

func (n *nest) enter(s ir.Stmt, at place) {
	var indices []*ir.Var
	switch s := s.(type) {
	case *ir.Do:
		indices = []*ir.Var{ir.Root(s.Var)}
		n.counters[indices[0]] = true
	case *ir.Loop:
		// It no longer is the innermost loop.
		s.Independent = false
		for _, r := range s.Ranges {
			indices = append(indices, r.Var)
		}
	}
	if _, masked := s.(*ir.While); masked || len(indices) > 0 {
		n.serial, at = append(n.serial, s), place{at.serial + 1, s}
	}
	for _, v := range indices {
		n.uniform[v] = true
		defer delete(n.uniform, v)
	}
	ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) { n.cut(list, at) }})
}
