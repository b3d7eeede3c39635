package offload

import (
	"cmp"
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// ompAttributes are the clauses that give a variable its attribute in a construct.
var ompAttributes = clauseKinds{
	directive.OMPPrivate, directive.OMPFirstprivate, directive.OMPLastprivate, directive.OMPLinear, directive.OMPShared,
	directive.OMPReduction, directive.OMPInReduction, directive.OMPMap, directive.OMPHasDeviceAddr, directive.OMPIsDevicePtr,
}

// alwaysShared reports whether v's attribute is predetermined, and no copy of it is made.
func alwaysShared(v *ir.Var) bool {
	return v.Is(ir.ThreadLocal) || v.Form == ir.AssumedSize || v.Form == ir.AssumedRank || v.Storage == ir.Associated
}

// applyDefault gives the variables that no clause names the attribute of the default clause.
func (p *pass) applyDefault(d *ir.Directive) {
	keyword := d.Keyword(directive.OMPDefault)
	if keyword == "" || keyword == "shared" {
		return
	}
	listed := named(d, ompAttributes...)
	for _, u := range p.usageInside(d).vars {
		switch {
		case listed[u.v] || alwaysShared(u.v):
		case keyword == "private":
			addClause(d, directive.OMPPrivate, ir.Ref(d.At, u.v))
		case keyword == "firstprivate":
			addClause(d, directive.OMPFirstprivate, ir.Ref(d.At, u.v))
		case u.needsData():
			p.log.Error(u.first, "'%s' needs a data-sharing clause, because of default(none)", u.v.Name).Note(d.At, "the construct starts here")
		}
	}
}

// innerPart returns the next part of the compound directive that d is a part of, or nil.
func innerPart(d *ir.Directive) *ir.Directive {
	if len(d.Body) == 1 {
		if inner, ok := d.Body[0].(*ir.Directive); ok && isPartOf(inner, d) {
			return inner
		}
	}
	return nil
}

func (p *pass) ompTeams(d *ir.Directive, ctx context) []ir.Stmt {
	var before []ir.Stmt
	teams := &ir.Teams{Where: d.Where, Count: argAs(ir.Int32, d, directive.OMPNumTeams), Spread: spreadsOverTeams(d.Body)}
	// A GPU needs many teams even for a loop that threads share too, and a combined construct cannot tell how many it gets.
	fillsGPU := p.opts.GPU && teams.Count == nil && containsDirective(d.Body, directive.LeafOMPDistribute, directive.LeafOMPLoop)
	teams.Spread = teams.Spread || fillsGPU && containsDirective(d.Body, directive.LeafOMPDistribute)
	if cond := argAs(ir.Bool, d, directive.OMPIf); cond != nil && (teams.Count != nil || teams.Spread) && (!fillsGPU || innerPart(d) == nil) {
		teams.Count = ir.Pick(cond, orMaxThreads(d, teams.Count), ir.Int(ir.Int32, 1))
	}
	ctx.threadLimit = lesser(ctx.threadLimit, save(&before, "limit", argAs(ir.Int32, d, directive.OMPThreadLimit)))
	var limit []ir.Stmt
	if containsDirective(d.Body, directive.LeafOMPParallel) || !p.isSelfContained(d.Body) {
		limit = limitThreads(d, ctx.threadLimit)
	}
	// The loop does the whole reduction if it hands it to the teams itself, or if there is only one.
	if inner := innerPart(d); inner != nil && (inner.Has(directive.OMPReduction) || teams.Count == nil && !teams.Spread) {
		dropClauses(d, directive.OMPReduction)
	}
	copies, l := p.startLeague(d)
	l.spread, l.several = teams.Spread, teams.Spread || teams.Count != nil
	ctx.league, ctx.threads, ctx.loopLevel, ctx.shared = l, oneThread, ir.AcrossTeams, l.shared
	body := p.list(d.Body, ctx)
	teams.Body = slices.Concat(limit, copies.setup, l.wrap(d, body))
	return append(before, teams)
}

// limitThreads bounds, for the rest of a list, the parallel regions that this thread starts. limit may be nil.
func limitThreads(d *ir.Directive, limit ir.Expr) (list []ir.Stmt) {
	if limit == nil {
		return nil
	}
	set := func(n ir.Expr) ir.Stmt {
		return libompStmt(d.At, "set_thread_limit", n)
	}
	outer := save(&list, "outer_limit", ir.Runtime(d.At, "omp_get_thread_limit", ir.Int32))
	return append(list, set(ir.Binary(ir.Min, limit, outer)), &ir.Defer{Where: d.Where, Body: stmts(set(outer))})
}

// spreadsOverTeams reports whether list has a loop that teams share and threads do not.
func spreadsOverTeams(list []ir.Stmt) (found bool) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		found = found || ok && hasLeaf(d, directive.LeafOMPDistribute, directive.LeafOMPLoop) && d.Keyword(directive.OMPBind) != "thread"
		return !ok
	})
	return found
}

func orMaxThreads(d *ir.Directive, count ir.Expr) ir.Expr {
	if count == nil {
		return ir.Runtime(d.At, "omp_get_max_threads", ir.Int32)
	}
	return count
}

func (p *pass) ompParallel(d *ir.Directive, ctx context) []ir.Stmt {
	inner := innerPart(d)
	ctx.region, ctx.work = nil, nil
	if inner != nil && leafOf(inner) == directive.LeafOMPWorkshare && isPlainWorkshare(d, inner) {
		return stmts(&ir.Workshare{Where: d.Where, Body: inner.Body})
	}
	region := &ir.Parallel{Where: d.Where, Threads: argAs(ir.Int32, d, directive.OMPNumThreads), If: argAs(ir.Bool, d, directive.OMPIf)}
	if ctx.league != nil && ctx.league.spread && !p.opts.GPU && region.Threads == nil && p.isSelfContained(d.Body) {
		p.log.Remark(d.At, "the teams use every core, so each runs this region on its one thread")
		ctx.threads = oneThread
		return append(evaluate(region.If), p.ompRegion(d, ctx)...)
	}
	region.Elastic = ctx.onDevice && region.Threads == nil && inner != nil && inner.Def.Association == directive.Loop && !inner.Has(directive.OMPOrdered)
	if !isCancellable(d) {
		dropFinalBarrier(d.Body)
	}
	before, copyin := copyIn(d)
	ctx.threads, ctx.loopLevel = regionThreads, ir.AcrossThreads
	region.Body = append(copyin, p.ompRegion(d, ctx)...)
	return append(before, region)
}

// isSelfContained reports whether list calls nothing that could ask about its threads.
func (p *pass) isSelfContained(list []ir.Stmt) bool {
	used := p.usageOf(list)
	return !used.calls && !used.impure
}

// anyThreadMayRun reports whether the statements of a workshare construct have no directive, and nothing threadprivate.
func anyThreadMayRun(body []ir.Stmt) bool {
	for range ir.All[*ir.Directive](body) {
		return false
	}
	shared := true
	ir.EachExpr(body, func(e *ir.Expr) {
		shared = shared && !ir.Contains(*e, func(e ir.Expr) bool { return ir.Named(e) != nil && ir.Named(e).Is(ir.ThreadLocal) })
	})
	return shared
}

func isPlainWorkshare(parallel, workshare *ir.Directive) bool {
	return anyThreadMayRun(workshare.Body) &&
		!slices.ContainsFunc(parallel.Clauses, func(c *ir.Clause) bool { return c.Kind != directive.OMPShared && c.Kind != directive.OMPDefault })
}

// dropFinalBarrier leaves the waiting to the end of the parallel region.
func dropFinalBarrier(list []ir.Stmt) {
	if len(list) == 0 {
		return
	}
	if last, ok := list[len(list)-1].(*ir.Directive); ok && hasLeaf(last, append(leaves{directive.LeafOMPLoop}, worksharing...)...) && !last.Has(directive.OMPCopyprivate) {
		addClause(last, directive.OMPNowait)
	}
}

func threadLevel(ctx context) ir.Level {
	if ctx.threads == oneThread {
		return ir.AcrossLanes
	}
	return ir.AcrossThreads
}

// ompRegion lowers the body of a construct that each thread runs, with its private copies and reductions.
func (p *pass) ompRegion(d *ir.Directive, ctx context) []ir.Stmt {
	copies, items := p.privatize(d), p.reductions(d)
	isParallel := leafOf(d) == directive.LeafOMPParallel
	if isParallel {
		ctx.shared = p.sharedIn(d, copies, items)
	}
	var body []ir.Stmt
	if isParallel && isCancellable(d) {
		body = p.cancellableRegion(d, ctx)
	} else {
		body = p.list(d.Body, ctx)
	}
	return append(copies.setup, reduceAround(d, threadLevel(ctx), items, body)...)
}

// withBarrier has the threads wait at the end of a worksharing construct, unless it says nowait.
func withBarrier(d *ir.Directive, ctx context, body []ir.Stmt) []ir.Stmt {
	if d.Has(directive.OMPNowait) || ctx.threads == oneThread {
		return body
	}
	return append(stmts(block(d.At, body...)), ctx.barrier(d.At)...)
}

// ompSingle also lowers workshare, whose statements one thread runs in order, with help in their loops.
func (p *pass) ompSingle(d *ir.Directive, ctx context) []ir.Stmt {
	isSharable := leafOf(d) == directive.LeafOMPWorkshare && anyThreadMayRun(d.Body)
	body := p.ompRegion(d, ctx)
	if ctx.threads == oneThread {
		return body
	}
	single := &ir.Exclusive{Where: d.Where, Kind: ir.Single, Body: body}
	if leafOf(d) == directive.LeafOMPWorkshare {
		single.Kind = ir.Chosen // always the same thread, so that the arrays stay in its cache
		// A thread that has left a cancelled region would not come to help.
		if !p.opts.GPU && ctx.region == nil && isSharable {
			single.Kind, single.Body = ir.Leading, stmts(&ir.Workshare{Where: d.Where, Body: body})
			// The others wait for more loops until the end, even with nowait.
			return append(stmts(single), ctx.barrier(d.At)...)
		}
	}
	if d.Has(directive.OMPCopyprivate) {
		return p.copyPrivate(d, single)
	}
	return withBarrier(d, ctx, stmts(single))
}

func (p *pass) ompSynchronization(d *ir.Directive, ctx context) []ir.Stmt {
	body := p.list(d.Body, ctx)
	exclusive := &ir.Exclusive{Where: d.Where, Name: d.Name, Filter: argAs(ir.Int32, d, directive.OMPFilter), Body: body}
	alone := ctx.threads == oneThread
	switch leafOf(d) {
	case directive.LeafOMPCritical:
		exclusive.Kind = ir.Critical
	case directive.LeafOMPMaster, directive.LeafOMPMasked:
		if exclusive.Kind = ir.Chosen; alone {
			first := ir.Int(ir.Int32, 0)
			return when(d.At, ir.Binary(ir.Equal, cmp.Or[ir.Expr](exclusive.Filter, first), first), body...)
		}
	case directive.LeafOMPOrdered:
		if d.Has(directive.OMPDoacross) {
			return ompDoacross(d, ctx)
		}
		if exclusive.Kind = ir.InOrder; alone || d.Has(directive.OMPSimd) && !d.Has(directive.OMPThreads) {
			return body
		}
	case directive.LeafOMPBarrier:
		return withBarrier(d, ctx, nil)
	case directive.LeafOMPFlush:
		return stmts(&ir.Fence{Where: d.Where})
	case directive.LeafOMPTaskyield:
		return stmts(taskStmt(d.At, "yield"))
	default:
		p.log.Unsupported(d.At, "%s", d.Def)
	}
	return stmts(exclusive)
}
