package datamap

import (
	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

// withLaunch has a GPU run kernels in place of a compute construct's body. If there are none, the runtime is told so as the region starts.
func (d directive) withLaunch(active, region ir.Expr, enter, body []ir.Stmt) (newEnter, newBody []ir.Stmt) {
	launch := func(record ir.Expr) ir.Stmt {
		return ir.RuntimeStmt(d.At, "ferry_gpu_launch", ir.SiteOf(d.At), region, record)
	}
	onGPU := state.OnGPU(d.At)
	if d.Launch == nil {
		return append(enter, &ir.If{Where: d.Where, Cond: onGPU, Then: []ir.Stmt{launch(ir.NullAddress())}}), body
	}
	kernels := append(d.Launch.Setup, launch(d.Launch.Record))
	return enter, []ir.Stmt{&ir.If{Where: d.Where, Cond: ir.Pick(active, onGPU, ir.Truth(false)), Then: kernels, Else: body}}
}
