package compile

import (
	"ferry/internal/diag"
	"ferry/internal/gpu"
	"ferry/internal/sema"
)

// checkForGPU makes a second copy of the IR, since passes change theirs in place. The first copy draws the messages.
func (c *compilation) checkForGPU(opts sema.Options) {
	if len(c.opts.GPUArchs) > 0 && !c.log.HasErrors() {
		opts.BeforeExport = nil
		c.device = sema.Check(c.tree, opts, diag.NewLog(c.log.Set(), c.log.Options())).Unit
	}
}

// compileForGPU always optimizes, since a GPU has little room for a stack, and no debugger to use it.
func (c *compilation) compileForGPU() {
	if c.device == nil {
		return
	}
	c.gpuUnit = gpu.UnitName(c.unit, c.path)
	opts := gpu.Options{Offload: c.offloadOptions(), Lower: c.lowerOptions(), Codegen: c.codegenOptions(), WritesUnits: c.opts.GPUWritesUnits}
	opts.Lower.Optimize, opts.Lower.ReusesStorage, opts.Lower.ResultsInPlace, opts.Lower.VectorBits = true, false, false, 0
	code := &opts.Codegen
	code.NoContract = code.NoContract || !code.Optimize
	code.Optimize, code.Debug, code.VectorMath = true, false, nil
	if c.result.GPU = gpu.Compile(c.device, c.unit, opts, c.log); c.result.GPU != nil {
		c.result.GPU.Archs = c.opts.GPUArchs
	}
}
