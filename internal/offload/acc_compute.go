package offload

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// accRegion is a parallel, serial or kernels construct that is being lowered.
type accRegion struct {
	*ir.Directive
	ctx       context
	data      *ir.Data
	stdPar    bool
	gangLoops []*ir.Directive
	reduced   map[*ir.Var]bool // scalars whose reductions the host is to see
}

func (p *pass) accCompute(d *ir.Directive, ctx context) []ir.Stmt {
	ctx = ctx.seeing(d)
	ctx.onDevice, ctx.threads, ctx.league, ctx.shared, ctx.inOrder = true, oneThread, nil, nil, runsInOrder(d)
	r := &accRegion{Directive: d, ctx: ctx, data: p.accOperation(d, ir.Offload), stdPar: isStdPar(d), reduced: named(d, directive.ACCReduction)}
	switch leafOf(d) {
	case directive.LeafACCKernels:
		p.planKernels(d.Body)
	case directive.LeafACCParallel:
		r.gangLoops = p.planLoops(d.Body, d)
		p.findReductions(r)
	default:
		p.planLanes(d.Body)
		p.findReductions(r)
	}
	p.accImplicitData(r)
	if leafOf(d) == directive.LeafACCParallel {
		return p.accGangs(r)
	}
	copies, items := p.privatize(d), p.reductions(d)
	r.data.Body = append(copies.setup, reduceAround(d, ir.AcrossLanes, items, p.list(d.Body, ctx))...)
	return append(evaluate(d.Arg(directive.ACCNumGangs)), r.data)
}

// isOneLoop reports whether the region does nothing but run one loop, which is a gang loop or is combined with it.
func (r *accRegion) isOneLoop() bool {
	body := plainStatements(r.Body)
	if len(body) != 1 {
		return false
	}
	loop, ok := body[0].(*ir.Directive)
	return ok && (slices.Contains(r.gangLoops, loop) || isPartOf(loop, r.Directive))
}

// findReductions notes the scalars that the region's loops reduce into. It also recognizes the reductions
// that a gang loop makes without a clause, if the gangs would race or the result would be lost otherwise.
func (p *pass) findReductions(r *accRegion) {
	private := named(r.Directive, slices.Concat(copyingClauses, reductionClauses)...)
	for _, loop := range r.gangLoops {
		listed := named(loop, slices.Concat(copyingClauses, reductionClauses)...)
		for _, u := range p.usageInside(loop).vars {
			_, shared := r.ctx.visible[u.v]
			if isScalar(u.v) && !private[u.v] && !listed[u.v] && (shared || u.v.Is(ir.OnDevice) || r.isOneLoop()) {
				p.recognizeReduction(loop, u)
			}
		}
	}
	loops := r.gangLoops
	if len(loops) == 0 && (!r.Has(directive.ACCNumGangs) || r.isOneLoop()) && !p.usageOf(r.Body).gangCalls {
		loops = slices.Collect(ir.All[*ir.Directive](r.Body))
	}
	for _, loop := range loops {
		for _, item := range loop.Items(directive.ACCReduction) {
			r.reduced[ir.Root(item)] = true
		}
	}
}

func (p *pass) recognizeReduction(loop *ir.Directive, u *use) {
	if op := impliedReduction(u); op != 0 {
		p.log.Remark(loop.At, "'%s' is an implicit reduction (%s)", u.v.Name, op)
		addClause(loop, directive.ACCReduction, ir.Ref(loop.At, u.v)).Op = op
	}
}

// accImplicitData gives an attribute to each variable that no clause of the construct names (OpenACC 3.3 2.6.2).
func (p *pass) accImplicitData(r *accRegion) {
	used := p.usageOf(r.Body)
	mapped := directlyMapped(slices.DeleteFunc(slices.Clone(r.data.Items), func(i ir.MapItem) bool { return bindingRank(i) == 0 }))
	private := map[*ir.Var]bool{}
	for _, item := range r.Items(copyingClauses...) {
		private[copiedVar(item)] = true
	}
	for _, u := range used.vars {
		if !mapped[u.v] && !private[u.v] && u.needsData() {
			p.accImplicitAttribute(r, u, used)
		}
	}
	if r.stdPar {
		p.mapComponents(r.data, used)
	}
	bindItems(r.data.Items, used)
}

func (p *pass) accImplicitAttribute(r *accRegion, u *use, used *usage) {
	v := u.v
	clause, visible := r.ctx.visible[v]
	direct := visible && isDirect(clause.item)
	flags := mapBoth | p.accDepth()
	const lacksClause = "'%s' needs a data clause, because of default(none)"
	unlisted := r.ctx.accDefault == "none" && !visible && !r.reduced[v] && !v.Is(ir.OnDevice|ir.Linked)
	if unlisted && isScalar(v) && !u.counter { // Programs rely on NVIDIA's compiler, which exempts scalars.
		p.log.Warning(diag.WOpenACC, u.first, lacksClause, v.Name)
	}
	switch {
	case direct && (clause.kind == directive.ACCDeviceptr || clause.kind == directive.ACCUseDevice), v.Is(ir.OnDevice) && !v.IsIndirect():
		return
	case u.counter && !visible, v.Type.Category == ir.Procedure:
		p.keepPrivate(r.Directive, u, used)
		return
	case unlisted && !isScalar(v):
		p.log.Error(u.first, lacksClause, v.Name).Note(r.At, "the construct starts here")
		return
	case isScalar(v) && !visible && !r.reduced[v] && !v.Is(ir.Linked) && leafOf(r.Directive) != directive.LeafACCKernels:
		p.keepPrivate(r.Directive, u, used)
		return
	case direct && clause.kind == directive.ACCNoCreate:
		flags = abi.MapNoCreate
	case r.ctx.accDefault == "present" && !isScalar(v) && !r.reduced[v] && !direct:
		flags = abi.MapPresent | p.accDepth()
	}
	item := p.implicitItem(r.Directive, u, used, flags)
	if isScalar(v) && !r.reduced[v] && r.Has(directive.ACCAsync) {
		item.Flags |= abi.MapPrompt
	}
	if direct && v.Form == ir.AssumedSize {
		item.Object, item.Flags = clause.item, abi.MapNoCreate|abi.MapImplicit
	}
	r.data.Items = append(r.data.Items, item)
}

// accGangs lowers the body of a parallel construct.
func (p *pass) accGangs(r *accRegion) []ir.Stmt {
	copies, gangs := p.startLeague(r.Directive)
	teams := &ir.Teams{Where: r.Where, Spread: len(r.gangLoops) > 0 || gangs.shared.gangCalls}
	var before []ir.Stmt
	count := gangCount(r.Directive)
	carriesValues := slices.ContainsFunc(copies.copies, func(c privateCopy) bool { return c.used })
	if ir.IsInt(count, 1) || !r.isOneLoop() || carriesValues && teams.Spread {
		teams.Count = save(&before, "gangs", count)
	} else {
		before = evaluate(count)
	}
	if culprit := p.gangHazard(r, gangs, teams.Count != nil); culprit != nil {
		p.log.Remark(r.At, "one gang runs this region: several would race on '%s'", culprit.Name)
		teams.Count, teams.Spread = nil, false
		for _, loop := range r.gangLoops {
			p.levels[loop] = plan{level: ir.AcrossLanes}
		}
	}
	r.ctx.league, r.ctx.oneLoop = gangs, r.isOneLoop()
	body := p.list(r.Body, r.ctx)
	teams.Body = append(copies.setup, gangs.wrap(r.Directive, body)...)
	r.data.Body = stmts(teams)
	return append(before, r.data)
}

// gangCount returns the number of gangs in all dimensions, or nil.
func gangCount(d *ir.Directive) (count ir.Expr) {
	for _, n := range d.Items(directive.ACCNumGangs) {
		if count == nil {
			count = ir.As(ir.Int32, n)
		} else {
			count = ir.Times(count, ir.As(ir.Int32, n))
		}
	}
	return count
}

// gangHazard returns a shared variable that makes it unsafe to start several gangs, which cannot
// wait for each other, or nil. If the program chose their number, only reductions count.
func (p *pass) gangHazard(r *accRegion, gangs *league, chosen bool) *ir.Var {
	if len(r.gangLoops) == 0 {
		return nil
	}
	if v := p.reductionHazard(r, gangs); v != nil || chosen {
		return v
	}
	for _, u := range p.usageOutside(r.Body, r.gangLoops).vars {
		racing := slices.ContainsFunc(u.accesses, func(a access) bool {
			call, isCall := a.in.(*ir.CallStmt)
			return a.how&(writes|atomically) == writes && (!isCall || !call.Call.Iface().Is(ir.GangRoutine))
		})
		if racing && gangs.shared.of[u.v].does(reads) {
			return u.v
		}
	}
	return nil
}

// reductionHazard returns a variable that gang loops reduce into and that the region also uses in
// some other way, although the result arrives only at its end.
func (p *pass) reductionHazard(r *accRegion, gangs *league) *ir.Var {
	for _, loop := range r.gangLoops {
		for c, item := range loop.Items(directive.ACCReduction) {
			if !gangs.shares(item) {
				continue
			}
			alike := slices.DeleteFunc(slices.Clone(r.gangLoops), func(other *ir.Directive) bool { return !reduces(other, c.Op, item) })
			if v := ir.Root(item); !gangs.canLocate(item) || p.usageOutside(r.Body, alike).of[v] != nil {
				return v
			}
		}
	}
	return nil
}

func reduces(d *ir.Directive, op ir.Op, item ir.Expr) bool {
	for c, other := range d.Items(directive.ACCReduction) {
		if c.Op == op && ir.SameExpr(item, other) {
			return true
		}
	}
	return false
}
