package compile

import (
	"slices"

	"ferry/internal/codegen"
	"ferry/internal/datamap"
	"ferry/internal/instrument"
	"ferry/internal/iolower"
	"ferry/internal/ir"
	"ferry/internal/loops"
	"ferry/internal/lower"
	"ferry/internal/offload"
	"ferry/internal/outline"
	"ferry/internal/queues"
	"ferry/internal/sanitize"
	"ferry/internal/sema"
	"ferry/internal/threads"
)

// pass is a step between the syntax tree and LLVM text. It works on the whole unit or on each procedure.
type pass struct {
	name   string
	leaves ir.Stage
	unit   func(*compilation)
	proc   func(*compilation, *ir.Proc)
}

// LastArrayPass is the last pass whose IR reads like the source.
const LastArrayPass = "offload"

// lastCheckingPass is the pass after which every mistake in a file is known.
const lastCheckingPass = "gpu"

// lastModulePass is the last pass that must find no mistake before module files are written.
const lastModulePass = "asynchronous"

var passes = []pass{
	{name: "sema", leaves: ir.ArrayLevel, unit: (*compilation).check},
	{name: lastModulePass, leaves: ir.ArrayLevel, unit: func(c *compilation) { c.transfers.Run(c.unit, c.scoped, c.log) }},
	{name: "instrument", leaves: ir.ArrayLevel, unit: (*compilation).instrument},
	{name: "queues", leaves: ir.ArrayLevel, proc: withOpenACC(queues.Run)},
	{name: "check-exposed", leaves: ir.ArrayLevel, unit: (*compilation).markExposed},
	{name: "check-tasks", leaves: ir.ArrayLevel, proc: withChecker(sanitize.MarkTasks)},
	{name: LastArrayPass, leaves: ir.ArrayLevel, unit: func(c *compilation) {
		offload.Run(c.unit, c.offloadOptions(), c.log)
	}},
	{name: lastCheckingPass, leaves: ir.ArrayLevel, unit: (*compilation).compileForGPU},
	{name: "check-loops", leaves: ir.ArrayLevel, proc: func(c *compilation, p *ir.Proc) {
		if c.opts.CheckLoops {
			instrument.CheckLoops(p)
		}
	}},
	{name: "guard-queues", leaves: ir.ArrayLevel, proc: withOpenACC(queues.Guard)},
	{name: "check-buffers", leaves: ir.ArrayLevel, proc: func(c *compilation, p *ir.Proc) {
		if c.opts.CheckOffload {
			sanitize.MarkBuffers(p, !c.opts.Syntax.OpenACC)
		}
	}},
	{name: "iolower", leaves: ir.ArrayLevel, proc: func(c *compilation, p *ir.Proc) { iolower.Run(p, c.opts.CheckBounds || c.opts.CheckPointers, c.log) }},
	{name: "leftovers", leaves: ir.ArrayLevel, proc: func(c *compilation, p *ir.Proc) {
		// The checker reports them.
		if (c.opts.Syntax.OpenACC || c.opts.Syntax.OpenMP) && !c.opts.CheckOffload {
			datamap.UnmapLeftovers(p)
		}
	}},
	{name: "datamap", leaves: ir.ArrayLevel, proc: func(_ *compilation, p *ir.Proc) { datamap.Run(p) }},
	{name: "lower", leaves: ir.LoopLevel, unit: func(c *compilation) {
		opts := c.lowerOptions()
		opts.SharesPacking = !c.opts.CheckOffload
		lower.Run(c.unit, opts, c.log)
	}},
	{name: "tile", leaves: ir.LoopLevel, proc: func(c *compilation, p *ir.Proc) {
		if c.opts.Aggressive && !c.opts.CheckOffload {
			loops.Tile(p, c.log)
			loops.MarkSweeps(p, c.log)
			loops.FormPipelines(p, c.opts.Zen, c.log)
		}
	}},
	{name: "tasks", leaves: ir.LoopLevel, unit: func(c *compilation) {
		if c.opts.Optimize && c.opts.Syntax.OpenMP && !c.opts.CheckOffload {
			threads.MarkPlainTasks(c.unit)
		}
	}},
	{name: "threads", leaves: ir.LoopLevel, proc: func(c *compilation, p *ir.Proc) {
		threads.Run(p, c.opts.CheckOffload)
		if c.opts.Optimize && c.opts.Syntax.OpenMP {
			threads.GuardDeviceCounts(p)
		}
	}},
	{name: "offer-libomp", leaves: ir.LoopLevel, unit: func(c *compilation) { threads.OfferLibomp(c.unit, c.opts.PIC) }},
	{name: "check", leaves: ir.LoopLevel, unit: func(c *compilation) {
		if c.opts.CheckOffload {
			sanitize.Run(c.unit)
		}
	}},
	{name: "loops", leaves: ir.LoopLevel, proc: func(c *compilation, p *ir.Proc) {
		if c.opts.Optimize {
			o := c.opts
			// Rearranged loops work out subscripts and conditions that the program may never reach, so those must not trap.
			aggressive := o.Aggressive && (o.WrapIntegers || !o.TrapIntegers)
			loops.Run(p, loops.Options{
				Aggressive: aggressive, VectorBits: o.VectorBits, WrapIntegers: o.WrapIntegers, FastMath: o.FastMath,
				Offloads: c.mayOffload(), Zen: o.Zen,
			}, c.log)
		}
	}},
	{name: "guess", leaves: ir.LoopLevel, unit: func(c *compilation) {
		if c.opts.Aggressive && !c.opts.CheckOffload {
			c.usual = outline.UsualExtents(c.unit)
		}
	}},
	{name: "cut", leaves: ir.LoopLevel, proc: func(c *compilation, p *ir.Proc) {
		if c.opts.Optimize {
			outline.Cut(p, c.log)
		}
	}},
	{name: "outline", leaves: ir.CodegenLevel, proc: func(c *compilation, p *ir.Proc) { outline.Run(p, c.opts.Optimize, c.usual) }},
}

func (c *compilation) mayOffload() bool {
	return c.opts.Syntax.OpenACC || c.opts.Syntax.OpenMP || c.opts.Stdpar
}

func withOpenACC(run func(*ir.Proc)) func(*compilation, *ir.Proc) {
	return func(c *compilation, p *ir.Proc) {
		if c.opts.Syntax.OpenACC {
			run(p)
		}
	}
}

func withChecker(run func(*ir.Proc)) func(*compilation, *ir.Proc) {
	return func(c *compilation, p *ir.Proc) {
		if c.opts.CheckOffload {
			run(p)
		}
	}
}

func (c *compilation) markExposed() {
	if c.opts.CheckOffload {
		for _, p := range c.unit.Procs {
			sanitize.MarkExposed(p)
		}
	} else if isStdlib := c.opts.ModuleDir == c.opts.Sema.IntrinsicDir; !isStdlib {
		sanitize.MarkUnchecked(c.unit)
	}
}

// PassNames returns the values of Options.LastPass, in order.
func PassNames() []string {
	names := make([]string, len(passes))
	for i, p := range passes {
		names[i] = p.name
	}
	return names
}

func (c *compilation) check() {
	opts := c.opts.Sema
	for _, arch := range slices.Compact(slices.Clone(c.opts.GPUArchs)) {
		opts.GPUArchs = append(opts.GPUArchs, arch.String())
	}
	c.transfers.WrapMPI = c.opts.WrapMPI
	opts.BeforeExport = c.transfers.MarkDummies
	checked := sema.Check(c.tree, opts, c.log)
	c.checkForGPU(opts)
	c.unit, c.modules, c.scoped, c.tree = checked.Unit, checked.Modules, checked.Asynchronous, nil
}

func (c *compilation) instrument() {
	instrument.Run(c.unit, &c.opts.Instrument)
	if c.device != nil {
		instrument.Run(c.device, &c.opts.Instrument)
	}
}

func (c *compilation) emit() {
	c.result.Text = codegen.Emit(c.unit, c.log.Set(), c.codegenOptions(), c.log)
	if c.result.GPU != nil {
		c.result.Text = append(c.result.Text, c.result.GPU.Embedded()...)
	}
}

func (c *compilation) offloadOptions() offload.Options {
	return offload.Options{StdPar: c.opts.Stdpar, DeepCopy: c.opts.DeepCopy, CheckedAtLink: len(c.opts.GPUArchs) > 0}
}

func (c *compilation) lowerOptions() lower.Options {
	o := c.opts
	// Reading ahead in a search, or resizing in place, would make the checker's reports depend on the optimization.
	unwatched := !o.CheckOffload
	return lower.Options{
		Optimize: o.Optimize, Aggressive: o.Aggressive && unwatched, ReusesStorage: o.Optimize && unwatched,
		ResultsInPlace: o.ResultsInPlace, FastMath: o.FastMath,
		CheckBounds: o.CheckBounds, CheckPointers: o.CheckPointers, VectorBits: o.VectorBits,
	}
}

func (c *compilation) codegenOptions() codegen.Options {
	o := c.opts
	return codegen.Options{
		File: c.path, MapPath: o.MapPath, Optimize: o.Optimize, Debug: o.Debug, PIC: o.PIC, Threads: o.Syntax.OpenMP,
		FastMath: o.FastMath, NoContract: o.NoContract, WrapIntegers: o.WrapIntegers, TrapIntegers: o.TrapIntegers && !o.WrapIntegers,
		VectorBits: o.VectorBits, MayMask: o.MayMask, VectorMath: o.VectorMath, TargetAttributes: o.TargetAttributes, ResultsInPlace: o.ResultsInPlace, GPUUnit: c.gpuUnit,
	}
}

func (c *compilation) runPasses() error {
	for _, p := range passes {
		if err := c.runPass(p); err != nil || c.log.HasErrors() {
			return err
		}
		if p.name == lastModulePass {
			if err := c.writeModules(); err != nil {
				return err
			}
		}
		if c.opts.Product == IR && p.name == c.opts.LastPass || c.opts.Product == Nothing && p.name == lastCheckingPass {
			break
		}
	}
	return nil
}

func (c *compilation) runPass(p pass) error {
	c.pass = p.name
	if p.unit != nil {
		p.unit(c)
	} else {
		for _, c.proc = range c.unit.Procs {
			p.proc(c, c.proc)
		}
	}
	if c.opts.Verify && !c.log.HasErrors() {
		for _, c.proc = range c.unit.Procs {
			if err := ir.Verify(c.proc, p.leaves); err != nil {
				return c.internalError("invalid IR: " + err.Error())
			}
		}
	}
	c.proc = nil
	return nil
}
