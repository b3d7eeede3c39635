package offload

import (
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
	if hasLeaf(d, directive.LeafOMPTaskloop) {
		p.taskDefaults(d, ctx)
	}
	how := sharing{levels: ompLevels(d, ctx)}
	if finishesIndices(d) {
		p.keepFinalIndices(d, how.levels, ctx)
	}
	if c := d.Clause(directive.OMPReduction); c != nil && ctx.league == nil && d.Keyword(directive.OMPBind) == "teams" {
		p.log.Unsupported(c.At, "a reduction on a loop whose teams are started elsewhere")
	}
	how.independent = (hasLeaf(d, directive.LeafOMPSimd, directive.LeafOMPLoop) || d.Has(directive.OMPOrder)) &&
		!d.Has(directive.OMPSafelen, directive.OMPLinear, directive.OMPIf, directive.OMPOrdered)
	how.configure = func(loop *ir.Loop) { schedule(d, loop) }
	if who := levelNames[how.levels&^ir.AcrossLanes]; who != "" {
		p.log.Remark(d.At, "the loop is shared among %s", who)
	}
	ctx.loopLevel = 0
	body := append(evaluate(d.Arg(directive.OMPIf)), p.shareLoop(d, how, ctx)...)
	if how.levels&ir.AcrossThreads == 0 {
		return body
	}
	return withBarrier(d, ctx, body)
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

func schedule(d *ir.Directive, loop *ir.Loop) {
	kind := directive.OMPDistSchedule
	switch {
	case loop.Levels&ir.AcrossThreads != 0:
		kind, loop.Ordered = directive.OMPSchedule, d.Has(directive.OMPOrdered)
	case loop.Levels&ir.AcrossTeams == 0:
		return
	}
	loop.Schedule, loop.Chunk = schedules[d.Keyword(kind)], argAs(ir.Int64, d, kind)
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
