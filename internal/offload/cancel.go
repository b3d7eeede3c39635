package offload

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// cancelledLeaves gives the constructs that the cancel directive of each kind may stand right inside (OpenMP 5.2 16.1).
var cancelledLeaves = map[directive.ClauseKind]leaves{
	directive.OMPParallel:  {directive.LeafOMPParallel},
	directive.OMPDo:        {directive.LeafOMPDo},
	directive.OMPSections:  {directive.LeafOMPSections, directive.LeafOMPSection},
	directive.OMPTaskgroup: tasking,
}

func cancelKind(d *ir.Directive) directive.ClauseKind {
	return d.Clauses[slices.IndexFunc(d.Clauses, func(c *ir.Clause) bool { return c.Kind != directive.OMPIf })].Kind
}

func (p *pass) checkCancel(d *ir.Directive, around []*ir.Directive) {
	kind := cancelKind(d)
	if len(around) == 0 || !hasLeaf(around[len(around)-1], cancelledLeaves[kind]...) {
		p.log.Error(d.At, "%s %s must be directly inside a %s construct", d.Def, kind, cancelledLeaves[kind][0])
	} else if outer := around[len(around)-1]; outer.Has(directive.OMPOrdered, directive.OMPNowait) || hasInscan(outer) || finishesIndices(outer) {
		p.log.Error(d.At, "a construct with simd, ordered, nowait or inscan cannot be cancelled").Note(outer.At, "it starts here")
	}
}

// isCancellable reports whether a cancel directive stands right inside d, or inside one of its sections.
func isCancellable(d *ir.Directive) (found bool) {
	ir.Inspect(d.Body, func(s ir.Stmt) bool {
		inner, ok := s.(*ir.Directive)
		found = found || ok && leafOf(inner) == directive.LeafOMPCancel
		return !ok || leafOf(inner) == directive.LeafOMPSection
	})
	return found
}

// cancellation is the state of a parallel or worksharing construct that may be cancelled. The flag is Ferry's own,
// as libomp has one for the whole team, and aborts if a loop asks while the region is being cancelled.
type cancellation struct {
	enabled, flag ir.Expr
	leave         func() []ir.Stmt // what a thread does when it sees the flag
	done          *ir.Label        // of a region: where threads go that have seen it together
}

func (p *pass) newCancellation(at source.Span, ctx context, setup *[]ir.Stmt) *cancellation {
	var enabled ir.Expr = ir.Truth(false) // as it always is on a GPU
	if !p.opts.GPU {
		enabled = save(setup, "cancellation", nonzero(ir.Runtime(at, "omp_get_cancellation", ir.Int32)))
	}
	return &cancellation{enabled: enabled, flag: p.teamWord(at, ctx, enabled, setup)}
}

// ifSeen reads the flag, runs between, and then runs body if the flag was set.
func (c *cancellation) ifSeen(at source.Span, between []ir.Stmt, body ...ir.Stmt) []ir.Stmt {
	seen := ir.Ref(at, ir.Temp("cancelled", ir.Int64))
	read := stmts(declare(at, seen.Var), &ir.Atomic{Where: ir.At(at), Target: c.flag, Old: seen})
	return when(at, c.enabled, slices.Concat(read, between, when(at, nonzero(seen), body...))...)
}

// cancellableRegion lowers the body of a parallel construct. When cancellation is on, each of its barriers is two, with the
// flag read in between. A thread that leaves early waits twice too, which pairs with the next barrier of the others.
func (p *pass) cancellableRegion(d *ir.Directive, ctx context) (list []ir.Stmt) {
	p.warnOfCalledBarriers(d)
	leave := &ir.Label{Where: d.Where, Name: "cancelled"}
	region := p.newCancellation(d.At, ctx, &list)
	region.leave = func() []ir.Stmt { return stmts(jump(d.At, leave)) }
	region.done = &ir.Label{Where: d.Where, Name: "done"}
	ctx.region = region
	waits := when(d.At, region.enabled, slices.Concat(ctx.wait(d.At), ctx.wait(d.At))...)
	return slices.Concat(list, stmts(block(d.At, p.list(d.Body, ctx)...), leave), waits, stmts(region.done))
}

// warnOfCalledBarriers names the first callee of a cancellable region that may wait for a thread that has left.
func (p *pass) warnOfCalledBarriers(d *ir.Directive) {
	for _, call := range callsIn(d.Body) {
		if mayWait(call, map[*ir.Proc]bool{}) {
			p.log.Warning(diag.WOpenMP, call.At, "if '%s' has a barrier or shares work, it waits for ever once the region is cancelled", call.Iface().Name).
				Note(d.At, "the region starts here").Help("move those directives into the region, or cancel only after the last such call")
			return
		}
	}
}

// mayWait reports whether a call can lead to a barrier of the caller's team. Callees may have been lowered.
func mayWait(call *ir.Call, seen map[*ir.Proc]bool) bool {
	callee, direct := call.Callee.(*ir.ProcRef)
	switch {
	case !mayBeUsers(call.Iface()) || call.Iface().Is(ir.Pure) || direct && seen[callee.Proc]:
		return false
	case !direct || callee.Proc.Body == nil:
		return true
	}
	seen[callee.Proc] = true
	body := callee.Proc.Body
	for range ir.All[*ir.Barrier](body) {
		return true
	}
	return containsDirective(body, append(leaves{directive.LeafOMPBarrier}, worksharing...)...) ||
		slices.ContainsFunc(callsIn(body), func(inner *ir.Call) bool { return mayWait(inner, seen) })
}

// wait is a barrier that ignores cancellation.
func (ctx context) wait(at source.Span) []ir.Stmt {
	if ctx.threads == oneThread {
		return nil
	}
	return stmts(&ir.Barrier{Where: ir.At(at)})
}

// barrier is one at which the threads leave a region that has been cancelled.
func (ctx context) barrier(at source.Span) []ir.Stmt {
	if ctx.region == nil {
		return ctx.wait(at)
	}
	return append(ctx.wait(at), ctx.region.ifSeen(at, ctx.wait(at), jump(at, ctx.region.done))...)
}

// allOrNone goes before a worksharing construct, which would wait for ever for a thread that has left the region.
func (ctx context) allOrNone(at source.Span) []ir.Stmt {
	if ctx.region == nil {
		return nil
	}
	return when(at, ctx.region.enabled, ctx.barrier(at)...)
}

// cancellableLoop prepares a worksharing loop, and returns what completes its Loop. Unless the schedule
// is static every iteration must be handed out, so a thread skips them instead of leaving.
func (p *pass) cancellableLoop(d *ir.Directive, ctx *context, setup *[]ir.Stmt) func(*ir.Loop) {
	leave := &ir.Label{Where: d.Where, Name: "cancelled"}
	ctx.work = p.newCancellation(d.At, *ctx, setup)
	if schedules[d.Keyword(directive.OMPSchedule)] == ir.Static {
		ctx.work.leave = func() []ir.Stmt { return stmts(jump(d.At, leave)) }
		d.Body = stmts(block(d.At, d.Body...), leave)
		return func(*ir.Loop) {}
	}
	running := temporary(setup, "running", ir.Truth(true))
	ctx.work.leave = func() []ir.Stmt { return stmts(ir.Set(d.At, running, ir.Truth(false)), jump(d.At, leave)) }
	return func(loop *ir.Loop) { loop.Body = append(when(d.At, running, loop.Body...), leave) }
}

// cancelTaskgroup is libomp's number for that kind of cancellation.
const cancelTaskgroup = 4

func (p *pass) ompCancel(d *ir.Directive, ctx context) []ir.Stmt {
	var list []ir.Stmt
	var requested ir.Expr = ir.Truth(false)
	if leafOf(d) == directive.LeafOMPCancel {
		requested = save(&list, "requested", orElse(argAs(ir.Bool, d, directive.OMPIf), ir.Truth(true)))
	}
	state := ctx.work
	switch cancelKind(d) {
	case directive.OMPTaskgroup:
		if p.opts.GPU {
			return list
		}
		kind := i32(cancelTaskgroup)
		stops := ir.Pick(requested, libompCall(d.At, "cancel", ir.Int32, kind), libompCall(d.At, "cancellationpoint", ir.Int32, kind))
		return append(list, when(d.At, nonzero(stops), jump(d.At, ctx.task))...)
	case directive.OMPParallel:
		state = ctx.region
	default:
	}
	if state == nil {
		return list // nothing cancels this construct
	}
	raise := when(d.At, both(requested, state.enabled), &ir.Atomic{Where: d.Where, Target: state.flag, Value: ir.I64(1)})
	return slices.Concat(list, raise, state.ifSeen(d.At, nil, state.leave()...))
}
