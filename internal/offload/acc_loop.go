package offload

import (
	"ferry/internal/directive"
	"ferry/internal/ir"
)

// plan says how an OpenACC loop runs. The zero plan is sequential.
type plan struct {
	level       ir.Level
	independent bool
	ownTeams    bool // it is a kernel of a kernels construct
}

// eachOuterLoop calls visit for the loop directives of list that no other one holds.
func eachOuterLoop(list []ir.Stmt, visit func(*ir.Directive)) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		if ok && leafOf(d) == directive.LeafACCLoop {
			visit(d)
		}
		return !ok
	})
}

// planLoops chooses the gang loops of a region that every gang runs, and returns them. region is nil in a routine.
func (p *pass) planLoops(list []ir.Stmt, region *ir.Directive) (gangLoops []*ir.Directive) {
	eachOuterLoop(list, func(d *ir.Directive) {
		switch {
		case isSequential(d), !d.Has(directive.ACCGang) && p.holdsGangWork(d.Body):
			p.keepSequential(d)
			gangLoops = append(gangLoops, p.planLoops(d.Body, region)...)
		case !p.wantsGangs(d, region):
			p.planLanes(stmts(d))
		case d.Has(directive.ACCAuto) && !p.parallelizes(d, false):
			p.keepSequential(d)
			p.planLanes(d.Body)
		default:
			p.planGangs(d, plan{level: ir.AcrossTeams, independent: true})
			gangLoops = append(gangLoops, d)
		}
	})
	return gangLoops
}

func (p *pass) wantsGangs(d, region *ir.Directive) bool {
	switch {
	case d.Has(directive.ACCGang):
		return true
	case d.Has(directive.ACCWorker, directive.ACCVector):
		return region != nil && isPartOf(d, region)
	}
	return region != nil || p.proc.Is(ir.GangRoutine) && !d.Has(directive.ACCReduction)
}

// holdsGangWork reports whether list has a gang loop or calls a gang routine.
func (p *pass) holdsGangWork(list []ir.Stmt) bool {
	for d := range ir.All[*ir.Directive](list) {
		if d.Has(directive.ACCGang) {
			return true
		}
	}
	return p.usageOf(list).gangCalls
}

func (p *pass) planGangs(d *ir.Directive, how plan) {
	p.levels[d] = how
	p.privatizeCounters(d, directive.ACCPrivate, named(d, copyingClauses...))
	if p.opts.GPU {
		p.findLaneLoops(d)
	}
	p.planLanes(d.Body)
}

// planLanes leaves every loop of list to the thread that meets it.
func (p *pass) planLanes(list []ir.Stmt) {
	for d := range ir.All[*ir.Directive](list) {
		if _, planned := p.levels[d]; planned || leafOf(d) != directive.LeafACCLoop {
			continue
		}
		p.levels[d] = plan{}
		if !isSequential(d) {
			p.levels[d] = plan{level: ir.AcrossLanes, independent: !d.Has(directive.ACCAuto)}
		}
	}
}

func (p *pass) keepSequential(d *ir.Directive) {
	p.levels[d] = plan{}
	if !isSequential(d) {
		addClause(d, directive.ACCSeq)
	}
}

func (p *pass) accLoop(d *ir.Directive, ctx context) []ir.Stmt {
	if _, planned := p.levels[d]; !planned {
		for _, loop := range p.planLoops(stmts(d), nil) {
			if c := loop.Clause(directive.ACCReduction); c != nil {
				p.log.Error(c.At, "a gang loop outside a compute construct cannot have a reduction")
			}
		}
	}
	how := p.levels[d]
	if how.level == 0 {
		copies := p.privatize(d)
		return append(copies.setup, p.list(d.Body, ctx)...)
	}
	if how.level == ir.AcrossTeams {
		p.log.Remark(d.At, "the loop is shared among gangs")
	} else {
		p.log.Remark(d.At, "the loop runs in the vector lanes of one gang")
	}
	if !how.ownTeams {
		inLanes := how.level == ir.AcrossLanes && !d.Has(directive.ACCGang)
		return p.shareLoop(d, sharing{levels: how.level, independent: how.independent && !ctx.inOrder, inLanes: inLanes, anyOrder: ctx.oneLoop}, ctx)
	}
	ctx.league = &league{shared: p.usageOf(stmts(d))}
	body := p.shareLoop(d, sharing{levels: how.level, independent: true, anyOrder: true}, ctx)
	return stmts(&ir.Teams{Where: d.Where, Spread: true, Body: ctx.league.wrap(d, body)})
}

// planKernels finds the outermost loops and array assignments of a kernels construct that can run in parallel.
func (p *pass) planKernels(list []ir.Stmt) {
	for i, s := range list {
		switch s := s.(type) {
		case *ir.Directive:
			if leafOf(s) == directive.LeafACCLoop {
				p.planKernel(s)
			}
		case *ir.Do, *ir.Loop, *ir.Reduce:
			d := &ir.Directive{Where: ir.At(s.Span()), Def: directive.Lookup(directive.OpenACC, "loop"), Body: stmts(s)}
			list[i] = d
			liftReductions(d, d.Body)
			p.planKernel(d)
		case *ir.Assign, *ir.Masked, *ir.Forall:
			if worksOnArrays(s) {
				list[i] = &ir.Workshare{Where: ir.At(s.Span()), Body: stmts(s)}
			}
		default:
			ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { p.planKernels(*l) }})
		}
	}
}

func worksOnArrays(s ir.Stmt) bool {
	a, ok := s.(*ir.Assign)
	return !ok || a.To.Rank() > 0 || ir.Contains(a.From, func(e ir.Expr) bool {
		_, isIntrinsic := e.(*ir.Intrinsic)
		return isIntrinsic && ir.Contains(e, func(x ir.Expr) bool { return x.Rank() > 0 })
	})
}

func (p *pass) planKernel(d *ir.Directive) {
	loop, _ := p.governed(d.Body)
	if !isSequential(d) && p.parallelizes(d, d.Has(directive.ACCIndependent)) {
		for inner := range ir.All[*ir.Directive](d.Body) {
			if leafOf(inner) == directive.LeafACCLoop && !inner.Has(directive.ACCIndependent) {
				addClause(inner, directive.ACCAuto)
			}
		}
		p.planGangs(d, plan{level: ir.AcrossTeams, independent: true, ownTeams: true})
		return
	}
	p.keepSequential(d)
	if loop == nil {
		p.planKernels(d.Body)
		return
	}
	p.planKernels(bodyOf(loop))
}

func bodyOf(loop ir.Stmt) []ir.Stmt {
	if do, ok := loop.(*ir.Do); ok {
		return do.Body
	}
	return loop.(*ir.Loop).Body
}
