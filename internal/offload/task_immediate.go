package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// mayBeHeldUp reports whether a GPU needs a record of a task, because it has an event or may have to wait for one.
func (p *pass) mayBeHeldUp(d *ir.Directive) bool {
	return d.Has(directive.OMPDetach) || p.detaches && d.Has(directive.OMPDepend)
}

// immediateTask runs a task at once on the thread that meets it.
func (p *pass) immediateTask(d *ir.Directive, ctx context) []ir.Stmt {
	list := append(evaluate(d.Arg(directive.OMPIf)), listDependences(d)...)
	start := taskStmt(d.At, "at_once", asFlag(argAs(ir.Bool, d, directive.OMPFinal), false))
	p.taskDefaults(d, ctx)
	ctx.threads, ctx.region, ctx.work, ctx.task = oneThread, nil, nil, &ir.Label{Where: d.Where, Name: "cancelled"}
	return append(list, block(d.At, slices.Concat(stmts(start), p.taskBody(d, nil, ctx))...))
}
