// Package gpu makes a file's code for NVIDIA GPUs.
//
// It takes two checked copies of a unit. It lowers one for the GPU: every procedure, since code in
// another file may call it, and each compute construct as a series of kernels. What a GPU cannot do
// becomes a trap, and a fault in a graph of calls, which is an error only if device code reaches it.
// In the other copy, which is the host's, each compute construct is told how to launch its kernels.
package gpu

import (
	"fmt"
	"hash/fnv"
	"slices"

	"ferry/internal/codegen"
	"ferry/internal/diag"
	"ferry/internal/gpulink"
	"ferry/internal/iolower"
	"ferry/internal/ir"
	"ferry/internal/lower"
	"ferry/internal/offload"
	"ferry/internal/outline"
	"ferry/internal/source"
)

// Options are those of the passes that the GPU's copy goes through.
type Options struct {
	Offload offload.Options
	Lower   lower.Options
	Codegen codegen.Options

	WritesUnits bool // -foffload-write
}

// unit is the GPU's copy of a file.
type unit struct {
	*ir.Unit
	log     *diag.Log
	remarks *diag.Log
	name    string // which tells the file from others
	code    ir.GPUCode
	graph   *gpulink.Graph // of its types alone
	regions []*region
	nodes   map[*ir.Proc]*node
	// bySymbol has the nodes of the procedures.
	bySymbol   map[string]*node
	jointForms []*ir.Proc
	// hostBound has the procedures that only the host can run, each with the reason.
	hostBound     map[*ir.Proc]fault
	inPlace       map[source.Span][]*ir.Var // see deviceAddressed
	wrapsIntegers bool
	writesUnits   bool
	// changedSaved has the saved variables that do not keep their initial values.
	changedSaved map[*ir.Var]bool
	// asking says of each procedure here whether it may ask who runs it, or share out work.
	asking    map[string]bool
	borrowers borrowers
}

// UnitName returns a name for the file that no other in a program is likely to have.
func UnitName(u *ir.Unit, path string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(path))
	for _, p := range u.Procs {
		_, _ = hash.Write([]byte(p.LinkName))
	}
	return fmt.Sprintf("u%x.", hash.Sum64())
}

// Compile lowers device, which still has its directives, and gives launches to host, which has none left.
// It reports the faults that device code reaches within this file, and returns nil after any error.
func Compile(device, host *ir.Unit, opts Options, log *diag.Log) *gpulink.Object {
	// The host's copy has drawn all the warnings and remarks.
	u := &unit{Unit: device, log: diag.NewLog(log.Set(), diag.Options{Quiet: true}), nodes: map[*ir.Proc]*node{}, hostBound: map[*ir.Proc]fault{}}
	u.remarks, u.name, u.code.Ambient = log, opts.Codegen.GPUUnit, map[*ir.Var]string{}
	u.bySymbol, u.code.Shared, u.code.Resident = map[string]*node{}, map[*ir.Proc]map[*ir.Var]bool{}, map[*ir.Var]bool{}
	u.inPlace, u.wrapsIntegers, u.writesUnits = deviceAddressed(device), opts.Codegen.WrapIntegers, opts.WritesUnits
	opts.Offload.GPU = true
	dropIdleAllocators(device)
	offload.Run(device, opts.Offload, u.log)
	u.prepare(opts.Lower.CheckBounds || opts.Lower.CheckPointers)
	lower.Run(device, opts.Lower, u.log)
	if u.log.HasErrors() {
		return u.passErrorsTo(log)
	}
	object := &gpulink.Object{File: opts.Codegen.File, Types: typesOf(device), Pointees: pointeesOf(device)}
	u.graph = gpulink.NewGraph([]*gpulink.Object{object})
	u.finish(object)
	gpulink.Check(object, log)
	if log.HasErrors() {
		return nil
	}
	u.addLaunches(host, log)
	object.Text = string(codegen.EmitGPU(device, &u.code, log.Set(), opts.Codegen, u.log))
	if u.log.HasErrors() {
		return u.passErrorsTo(log)
	}
	return object
}

func (u *unit) passErrorsTo(log *diag.Log) *gpulink.Object {
	for _, d := range u.log.Diagnostics() {
		log.Error(d.Span, "%s", d.Text)
	}
	return nil
}

// prepare does all that has to be done at the array level.
func (u *unit) prepare(checked bool) {
	u.asking, u.borrowers = findAsking(u.Procs), findBorrowers(u.Procs)
	for _, p := range slices.Clone(u.Procs) {
		u.extractRegions(p)
	}
	for _, p := range u.Procs {
		dropDataOperations(p.Body)
		if _, hostBound := u.hostBound[p]; !hostBound {
			knowDevice(p.Body)
			pruneDeadBranches(p.Body)
			runTasksAtOnce(p.Body)
			u.nodeOf(p).refuseIO(p.Body)
		}
		iolower.Run(p, checked, u.log)
	}
	for _, r := range u.regions {
		r.dropThreadLimits()
		r.spreadScans()
	}
	for _, p := range u.Procs {
		markLaneReductions(p.Body)
		serializeScans(p.Body)
	}
}

// finish checks and schedules the lowered procedures, and lists them in object.
func (u *unit) finish(object *gpulink.Object) {
	u.changedSaved = findChangedSaved(u.Procs)
	u.Procs = slices.DeleteFunc(u.Procs, func(p *ir.Proc) bool { return p.Is(ir.Startup) || u.nodeOf(p).region != nil })
	for _, p := range u.Procs {
		u.nodeOf(p).checkProcedure()
	}
	for _, r := range u.regions {
		r.makeKernels(u.nodeOf(r.proc))
	}
	for _, p := range u.Procs {
		if p.Is(ir.LaneRoutine) {
			u.nodeOf(p).hasJointForm()
		}
	}
	for _, p := range u.Procs {
		place{}.rewrite(&p.Body)
		promiseNoAliases(p)
		object.Nodes = append(object.Nodes, u.nodeOf(p).exported())
	}
	for _, r := range u.regions {
		object.Nodes = append(object.Nodes, u.nodeOf(r.proc).exported())
	}
	u.Procs = append(u.Procs, u.jointForms...)
}

func (n *node) checkProcedure() {
	p := n.proc
	n.bySymbol[p.LinkName] = n
	if reason, hostBound := n.hostBound[p]; hostBound {
		p.Body, p.Attrs = stmts(n.refuse(reason)), p.Attrs&^ir.Main
		return
	}
	n.limitLoops(&p.Body, p.At)
	n.check(&p.Body)
	n.noteAmbientWrites()
	expandAtomics(p.Body, (*ir.Var).IsStatic)
}

func (r *region) makeKernels(n *node) {
	c := &gpulink.Construct{At: n.placeOf(r.body.At), OpenMP: r.openMP}
	n.Construct = c
	n.limitLoops(&r.body.Body, r.body.At)
	n.check(&r.body.Body)
	r.chooseParams(n)
	r.passAmbient(n)
	r.schedule()
	c.ParamBytes = r.paramBytes
	for _, s := range r.steps {
		r.code.Kernels, r.code.Shared[s.Proc] = append(r.code.Kernels, s.Kernel), s.inBlock
		c.Kernels, c.BlockBytes = append(c.Kernels, s.LinkName), max(c.BlockBytes, blockBytes(s.inBlock))
	}
}

// promiseNoAliases is the outline pass, without the second versions of loops, which gain nothing on a GPU.
func promiseNoAliases(p *ir.Proc) {
	outline.Run(p, true, nil)
	for o := range ir.All[*ir.Outline](p.Body) {
		o.Inline = true
		for i := range o.Captures {
			o.Captures[i].TryUnitStride = false
		}
	}
}
