package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// findLaneLoops gives a GPU's lanes the loops of a gang loop's body that run along the arrays' columns, if they are
// independent. Left to the gangs alone, adjacent threads would touch elements that are a column apart.
func (p *pass) findLaneLoops(gangs *ir.Directive) {
	indices := p.indices(gangs)
	if len(indices) == 0 || gangs.Has(directive.ACCVector) || RunsAlongColumns(gangs.Body, indices[len(indices)-1]) {
		return
	}
	p.findInside(gangs, gangs)
}

// findInside looks below all the loops that d governs, which must stay its own.
func (p *pass) findInside(d, gangs *ir.Directive) {
	body, _ := p.innermostBody(d)
	p.findColumnLoops(body, gangs)
}

func (p *pass) findColumnLoops(list []ir.Stmt, gangs *ir.Directive) {
	for i, s := range list {
		d, isDirective := s.(*ir.Directive)
		if do, ok := s.(*ir.Do); ok {
			d = &ir.Directive{Where: do.Where, Def: directive.Lookup(directive.OpenACC, "loop"), Body: stmts(do)}
		} else if isDirective && (leafOf(d) != directive.LeafACCLoop || !d.Has(directive.ACCAuto)) {
			continue
		}
		if d == nil {
			ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) { p.findColumnLoops(*inner, gangs) }})
			continue
		}
		if p.suitsLanes(d, gangs) {
			list[i], p.levels[d] = d, plan{level: ir.AcrossLanes, independent: true}
			continue
		}
		// A loop around nothing but one for lanes may join them, and so let the grid share the whole nest.
		around := p.leadsToColumns(d) && p.isIndependentCounter(d, gangs)
		p.findInside(d, gangs)
		if around {
			list[i], p.levels[d] = d, plan{level: ir.AcrossLanes, independent: true}
		}
	}
}

// leadsToColumns reports whether a loop starts a perfect nest, with no other directive, whose innermost loop runs along columns.
func (p *pass) leadsToColumns(d *ir.Directive) bool {
	depth := 0
	for loop, alone := p.governed(d.Body); alone && !containsDirective(d.Body, directive.LeafACCLoop); depth++ {
		do, ok := loop.(*ir.Do)
		if !ok || wholeVar(do.Var) == nil {
			break
		}
		if RunsAlongColumns(do.Body, wholeVar(do.Var)) {
			return depth > 0
		}
		loop, alone = p.governed(do.Body)
	}
	return false
}

func (p *pass) isIndependentCounter(d, gangs *ir.Directive) bool {
	indices := p.indices(d)
	// Each lane would have its own copy of the inner loops' variables too.
	isRead := func(u *use) bool { return u.counter && !isOnlyCounter(u.v, gangs.Body) }
	return len(indices) == 1 && isOnlyCounter(indices[0], p.proc.Body) && !slices.ContainsFunc(p.usageInside(d).vars, isRead) &&
		p.keepsOrderOfSums(d, gangs) && p.parallelizes(d, false)
}

func (p *pass) suitsLanes(d, gangs *ir.Directive) bool {
	indices := p.indices(d)
	return len(indices) == 1 && RunsAlongColumns(d.Body, indices[0]) && !containsDirective(d.Body, directive.LeafACCLoop) && p.isIndependentCounter(d, gangs)
}

// isOnlyCounter reports whether nothing in list reads a DO variable but the loops that count with it.
func isOnlyCounter(index *ir.Var, list []ir.Stmt) bool {
	read := false
	ir.Inspect(list, func(s ir.Stmt) bool {
		if do, ok := s.(*ir.Do); ok && wholeVar(do.Var) == index {
			read = read || ir.Uses(do.From, index) || ir.Uses(do.To, index) || ir.Uses(do.Step, index)
			return false
		}
		if _, isDirective := s.(*ir.Directive); !isDirective {
			ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { read = read || usesOutsideImpliedDo(*e, index) }})
		}
		return !read
	})
	return !read
}

func usesOutsideImpliedDo(e ir.Expr, index *ir.Var) (found bool) {
	ir.InspectExpr(e, func(x ir.Expr) bool {
		do, isLoop := x.(*ir.ImpliedDo)
		found = found || wholeVar(x) == index
		return !isLoop || do.Var != index
	})
	return found
}

// keepsOrderOfSums reports whether the loop has no real reduction that the program has not declared, which lanes would regroup.
func (p *pass) keepsOrderOfSums(d, gangs *ir.Directive) bool {
	declared, ofGangs := named(d, directive.ACCReduction), named(gangs, directive.ACCReduction)
	return !slices.ContainsFunc(p.usageOf(d.Body).vars, func(u *use) bool {
		inexact := u.v.Type.Category == ir.Real || u.v.Type.Category == ir.Complex
		op := impliedReduction(u)
		return inexact && !declared[u.v] && !ofGangs[u.v] && (op == ir.Add || op == ir.Mul)
	})
}

// RunsAlongColumns reports whether the first subscript of some array of rank 2 or more in list varies with index.
func RunsAlongColumns(list []ir.Stmt, index *ir.Var) (found bool) {
	ir.EachExpr(list, func(e *ir.Expr) {
		found = found || ir.Contains(*e, func(x ir.Expr) bool {
			element, ok := x.(*ir.Index)
			return ok && len(element.Subs) > 1 && ir.Uses(element.Subs[0].Index, index)
		})
	})
	return found
}
