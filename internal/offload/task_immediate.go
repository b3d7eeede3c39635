package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// immediateTask runs a task at once on the thread that meets it. Only an event that is still pending can be in its way.
func (p *pass) immediateTask(d *ir.Directive, ctx context) []ir.Stmt {
	list := append(evaluate(d.Arg(directive.OMPIf)), listDependences(d)...)
	if event := d.Arg(directive.OMPDetach); event != nil {
		handle := temporary(&list, "event", ir.Runtime(d.At, "ferry_omp_task_detach", event.Type(), ir.SiteOf(d.At)))
		list = append(list, ir.Set(d.At, event, handle))
		list = append(list, eachDependence(d, "ferry_omp_task_withhold", ir.SiteOf(d.At), handle)...)
	}
	start := taskStmt(d.At, "at_once", asFlag(argAs(ir.Bool, d, directive.OMPFinal), false))
	p.taskDefaults(d, ctx)
	ctx.threads, ctx.region, ctx.work, ctx.task = oneThread, nil, nil, &ir.Label{Where: d.Where, Name: "cancelled"}
	return append(list, block(d.At, slices.Concat(stmts(start), p.taskBody(d, nil, ctx))...))
}
