package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// findLaneLoops gives a GPU's lanes the loops of a gang loop's body that run along the arrays' columns, if they are
// independent. Left to the gangs alone, adjacent threads would touch elements that are a column apart.
func (p *pass) findLaneLoops(gangs *ir.Directive) {
	loop, _ := p.governed(gangs.Body)
	indices := p.indices(gangs)
	if len(indices) == 0 || gangs.Has(directive.ACCVector) || runsAlongColumns(gangs.Body, indices[len(indices)-1]) {
		return
	}
	for range len(indices) - 1 {
		loop, _ = p.governed(bodyOf(loop))
	}
	p.findColumnLoops(bodyOf(loop))
}

func (p *pass) findColumnLoops(list []ir.Stmt) {
	for i, s := range list {
		d, isDirective := s.(*ir.Directive)
		if do, ok := s.(*ir.Do); ok {
			d = &ir.Directive{Where: do.Where, Def: directive.Lookup(directive.OpenACC, "loop"), Body: stmts(do)}
		} else if isDirective && (leafOf(d) != directive.LeafACCLoop || !d.Has(directive.ACCAuto)) {
			continue
		}
		if d != nil && p.suitsLanes(d) {
			list[i], p.levels[d] = d, plan{level: ir.AcrossLanes, independent: true}
			continue
		}
		ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) { p.findColumnLoops(*inner) }})
	}
}

func (p *pass) suitsLanes(d *ir.Directive) bool {
	indices := p.indices(d)
	return len(indices) == 1 && runsAlongColumns(d.Body, indices[0]) && !containsDirective(d.Body, directive.LeafACCLoop) &&
		p.isOnlyCounter(indices[0]) && p.keepsOrderOfSums(d) && p.parallelizes(d, false)
}

// isOnlyCounter reports whether nothing in the procedure reads a DO variable but the loops that count with it.
func (p *pass) isOnlyCounter(index *ir.Var) bool {
	read := false
	ir.Inspect(p.proc.Body, func(s ir.Stmt) bool {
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
func (p *pass) keepsOrderOfSums(d *ir.Directive) bool {
	declared := named(d, directive.ACCReduction)
	return !slices.ContainsFunc(p.usageOf(d.Body).vars, func(u *use) bool {
		inexact := u.v.Type.Category == ir.Real || u.v.Type.Category == ir.Complex
		op := impliedReduction(u)
		return inexact && !declared[u.v] && (op == ir.Add || op == ir.Mul)
	})
}

// runsAlongColumns reports whether the first subscript of some array of rank 2 or more in list varies with index.
func runsAlongColumns(list []ir.Stmt, index *ir.Var) (found bool) {
	ir.EachExpr(list, func(e *ir.Expr) {
		found = found || ir.Contains(*e, func(x ir.Expr) bool {
			element, ok := x.(*ir.Index)
			return ok && len(element.Subs) > 1 && ir.Uses(element.Subs[0].Index, index)
		})
	})
	return found
}
