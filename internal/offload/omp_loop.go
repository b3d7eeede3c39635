package offload

import (
	"strings"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

var schedules = map[string]ir.Schedule{
	"static": ir.Static, "auto": ir.Static, "dynamic": ir.Dynamic, "guided": ir.Guided, "runtime": ir.FromEnvironment,
}

var bindings = map[string]ir.Level{"teams": ir.AcrossTeams, "parallel": ir.AcrossThreads, "thread": 0}

var levelNames = map[ir.Level]string{
	ir.AcrossTeams: "teams", ir.AcrossThreads: "threads", ir.AcrossTeams | ir.AcrossThreads: "teams and their threads",
}

// ompLoop lowers the loop leaves of one directive together, and sections as a loop over its blocks.
func (p *pass) ompLoop(d *ir.Directive, ctx context) []ir.Stmt {
	if leafOf(d) == directive.LeafOMPSections {
		sectionsAsLoop(d)
	}
	how := sharing{levels: ompLevels(d, ctx), inLanes: hasLeaf(d, directive.LeafOMPSimd)}
	// On a GPU, the threads that a loop binds to are the team's lanes.
	how.inLanes = how.inLanes || p.opts.GPU && how.levels == ir.AcrossLanes && d.Keyword(directive.OMPBind) != "thread"
	if finishesIndices(d) {
		p.keepFinalIndices(d, how.levels, ctx)
	}
	if c := d.Clause(directive.OMPReduction); c != nil && ctx.league == nil && d.Keyword(directive.OMPBind) == "teams" {
		p.log.Unsupported(c.At, "a reduction on a loop whose teams are started elsewhere")
	}
	how.independent = (hasLeaf(d, directive.LeafOMPSimd, directive.LeafOMPLoop) || d.Has(directive.OMPOrder) || hidesOrder(d, ctx)) &&
		!containsDirective(d.Body, directive.LeafOMPCancel) && !d.Has(directive.OMPSafelen, directive.OMPLinear, directive.OMPIf, directive.OMPOrdered)
	how.anyOrder = ctx.unsized && !d.Has(directive.OMPSchedule, directive.OMPDistSchedule) && hasLeaf(d, directive.LeafOMPDistribute, directive.LeafOMPLoop) &&
		strings.Contains(d.Def.Name, "teams")
	ctx.loopLevel, ctx.work = 0, nil
	body, cancellable, complete := evaluate(d.Arg(directive.OMPIf)), isCancellable(d) && leafOf(d) != directive.LeafOMPDistribute && !isChunk(d), func(*ir.Loop) {}
	if cancellable {
		complete = p.cancellableLoop(d, &ctx, &body)
	}
	how.configure = func(loop *ir.Loop) {
		p.schedule(d, loop)
		loop.Awaited = !cancellable && !d.Has(directive.OMPNowait) && hasLeaf(d, directive.LeafOMPDo)
		complete(loop)
		p.explainLoop(d, loop)
	}
	lower := func() []ir.Stmt { return p.shareLoop(d, how, ctx) }
	shared := how.levels&ir.AcrossThreads != 0
	if doacrossDepth(d) > 0 {
		body = append(body, p.withDoacross(d, shared, lower)...)
	} else {
		body = append(body, lower()...)
	}
	switch {
	case !shared:
		return body
	case cancellable:
		return append(body, ctx.wait(d.At)...) // within the life of the flag
	}
	return withBarrier(d, ctx, body)
}

// hidesOrder reports whether nothing can tell or arrange which iterations of a distribute loop run together.
// A correct program's iterations are then independent.
func hidesOrder(d *ir.Directive, ctx context) bool {
	return ctx.unsized && hasLeaf(d, directive.LeafOMPDistribute) && !d.Has(directive.OMPSchedule, directive.OMPDistSchedule) &&
		isQuiet(d.Body, map[*ir.Proc]bool{})
}

// isQuiet reports whether list, with all that it calls, neither synchronizes nor asks who runs it. Callees may have been lowered.
func isQuiet(list []ir.Stmt, seen map[*ir.Proc]bool) bool {
	quiet := true
	for s := range ir.All[ir.Stmt](list) {
		switch s := s.(type) {
		case *ir.Directive:
			quiet = quiet && finishesIndices(s) && len(s.Def.Leaves) == 1
		case *ir.Atomic, *ir.Exclusive, *ir.Fence, *ir.Barrier, *ir.IO:
			quiet = false
		}
	}
	ir.EachExpr(list, func(e *ir.Expr) {
		quiet = quiet && !ir.Contains(*e, func(x ir.Expr) bool {
			if !isImpureCall(x) || x.(*ir.Call).Iface().Is(ir.NoReturn) {
				return false
			}
			callee, direct := x.(*ir.Call).Callee.(*ir.ProcRef)
			if !direct || seen[callee.Proc] {
				return !direct
			}
			seen[callee.Proc] = true
			return callee.Proc.Body == nil || !isQuiet(callee.Proc.Body, seen)
		})
	})
	return quiet
}

// isChunk reports whether d is one task's part of a taskloop.
func isChunk(d *ir.Directive) bool { return strings.Contains(d.Def.Name, "taskloop") }

var scheduleNames = [...]string{
	ir.Static: "in equal blocks", ir.Dynamic: "on demand", ir.Guided: "in shrinking chunks", ir.FromEnvironment: "as OMP_SCHEDULE says",
}

func (p *pass) explainLoop(d *ir.Directive, loop *ir.Loop) {
	who, how := levelNames[loop.Levels&^ir.AcrossLanes], scheduleNames[loop.Schedule]
	if loop.Schedule == ir.Static && loop.Chunk != nil {
		how = "in chunks dealt out in turn"
	}
	switch {
	case who != "":
		p.log.Remark(d.At, "the loop is shared among %s, %s", who, how)
	case loop.Levels != 0:
		p.log.Remark(d.At, "the loop runs in the vector lanes of one thread")
	case !isChunk(d):
		p.log.Remark(d.At, "the loop runs on the one thread that reaches it")
	}
}

func ompLevels(d *ir.Directive, ctx context) (levels ir.Level) {
	for _, leaf := range d.Def.Leaves {
		switch leaf {
		case directive.LeafOMPDistribute:
			levels |= ir.AcrossTeams
		case directive.LeafOMPDo, directive.LeafOMPSections:
			levels |= ir.AcrossThreads
		case directive.LeafOMPSimd:
			levels |= ir.AcrossLanes
		case directive.LeafOMPLoop:
			level, bound := bindings[d.Keyword(directive.OMPBind)]
			if !bound {
				level = ctx.loopLevel
			}
			levels |= level | ir.AcrossLanes
		default:
		}
	}
	if ctx.threads == oneThread {
		levels &^= ir.AcrossThreads
	}
	return levels
}

func (p *pass) schedule(d *ir.Directive, loop *ir.Loop) {
	kind := directive.OMPDistSchedule
	switch {
	case loop.Levels&ir.AcrossThreads != 0:
		if loop.Levels&ir.AcrossTeams != 0 && !isQuiet(loop.Body, map[*ir.Proc]bool{}) {
			// Otherwise nothing can tell, and one block for each team is faster.
			loop.TeamChunk = argAs(ir.Int64, d, kind)
		}
		kind, loop.Ordered = directive.OMPSchedule, d.Has(directive.OMPOrdered) && (doacrossDepth(d) == 0 || p.opts.GPU)
	case loop.Levels&ir.AcrossTeams == 0:
		return
	}
	loop.Schedule, loop.Chunk = schedules[d.Keyword(kind)], argAs(ir.Int64, d, kind)
	// A thread's copy of a lastprivate variable has to be that of its latest iteration.
	loop.Nonmonotonic = loop.Schedule != ir.Static && !d.Clause(kind).Modified("monotonic") && !d.Has(directive.OMPOrdered) && !d.Has(lastClauses...)
}

// finishesIndices reports whether the DO variables of d's loops are lastprivate without a clause (OpenMP 5.2 5.1.1).
func finishesIndices(d *ir.Directive) bool {
	return hasLeaf(d, directive.LeafOMPSimd, directive.LeafOMPLoop)
}

// keepFinalIndices adds that clause where only one thread would store them.
func (p *pass) keepFinalIndices(d *ir.Directive, levels ir.Level, ctx context) {
	listed := named(d, ompAttributes...)
	onHost := !ctx.onDevice && ctx.league == nil
	for _, index := range p.indices(d) {
		oneWriter := levels&ir.AcrossThreads != 0 || ctx.threads != regionThreads && !index.IsStatic()
		if !listed[index] && (index.Is(ir.Synthetic) || onHost && oneWriter) {
			addClause(d, directive.OMPLastprivate, ir.Ref(d.At, index))
		}
	}
}

// sectionsAsLoop rewrites d as a loop directive whose iterations are its sections, dealt out in turn.
func sectionsAsLoop(d *ir.Directive) {
	number := ir.Ref(d.At, ir.Temp("section", ir.Int64))
	choice := &ir.Switch{Where: d.Where, Value: number}
	for i, s := range plainStatements(d.Body) {
		n := ir.I64(int64(i + 1))
		choice.Cases = append(choice.Cases, ir.Case{Ranges: []ir.CaseRange{{Low: n, High: n}}, Body: s.(*ir.Directive).Body})
	}
	def := *d.Def
	def.Association = directive.Loop
	d.Def, d.Body = &def, stmts(&ir.Do{Where: d.Where, Var: number, From: ir.I64(1), To: ir.I64(int64(len(choice.Cases))), Body: stmts(choice)})
	addClause(d, directive.OMPSchedule, ir.I64(1)).Keyword = "static"
}
