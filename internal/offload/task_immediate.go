package offload

import (
	"ferry/internal/directive"
	"ferry/internal/ir"
)

// immediateTask runs a task at once on the thread that meets it, which also satisfies its dependences.
func (p *pass) immediateTask(d *ir.Directive, ctx context) []ir.Stmt {
	p.taskDefaults(d, ctx)
	ctx.threads, ctx.region, ctx.work, ctx.task = oneThread, nil, nil, &ir.Label{Where: d.Where, Name: "cancelled"}
	return append(evaluate(d.Arg(directive.OMPIf)), block(d.At, p.taskBody(d, nil, ctx)...))
}
