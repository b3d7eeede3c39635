// Package codegen turns loop-level IR into LLVM text for x86-64 Linux or for a GPU.
//
// It takes IR in which the only parallel operations left are Outline, Atomic, Fence
// and loops for one thread. It gives variables their storage, builds descriptors, and
// follows gfortran's conventions for names and calls. Optimization is left to LLVM,
// which is told what Fortran knows about aliasing and independence.
package codegen

import (
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/llvm"
	"ferry/internal/source"
)

// Options choose how code is generated.
type Options struct {
	File         string
	MapPath      func(string) string // gives the path to record for a source; may be nil
	Optimize     bool
	Debug        bool // describe lines and variables
	FastMath     bool
	NoContract   bool // never fuse a multiplication with an addition
	WrapIntegers bool
	TrapIntegers bool // an overflow on the CPU stops the program
	PIC          bool
	// Threads says that OpenMP is on, so that other threads may change a dummy during any call.
	Threads bool
	// VectorBits is the widest vector that the target passes in registers.
	VectorBits int
	// MayMask says that it may have masked loads.
	MayMask bool
	// ResultsInPlace lets a function work in a variable of its caller that may be present on a device.
	ResultsInPlace bool
	// TargetAttributes name the processor in each function, unless they are empty.
	TargetAttributes string
	// VectorMath reports whether the vector math library has a symbol. It may be nil.
	VectorMath func(symbol string) bool
	// GPUUnit, if the file also has GPU code, tells it from the other files of a program.
	GPUUnit string
}

// machine is what code is generated for.
type machine struct{ gpu bool }

// unit holds what the functions of one object file share.
type unit struct {
	Options
	machine
	*llvm.Module
	source *source.Set
	log    *diag.Log
	debug  *debugInfo

	statics   map[*ir.Var]llvm.Value
	areas     map[any]*area
	areaOrder []*area
	constants map[string]llvm.Value
	tables    map[string]*ir.Table
	frames    map[*ir.Proc]*frame
	internals map[*ir.Proc][]*ir.Proc
	kept      []llvm.Value     // what LLVM must keep as it is
	apart     map[ir.Expr]bool // see keepApart
	isKept    map[string]bool
	// callsVectorMath has the procedures in which a loop may call libmvec.
	callsVectorMath map[*ir.Proc]bool

	overrides map[family][]override

	hostForms  map[string]bool // by LinkName
	inHostForm bool

	gpuSymbols image // of abi.Symbol
	code       ir.GPUCode
	kernel     *ir.Kernel // that is being emitted
}

// Emit returns the LLVM module for u.
func Emit(u *ir.Unit, set *source.Set, opts Options, log *diag.Log) []byte {
	out := newUnit(u, llvm.NewModule(opts.shownPath(opts.File)), set, opts, log)
	for _, a := range u.Areas {
		out.area(a).initial = append(out.area(a).initial, a.Members...)
	}
	for _, v := range u.Vars {
		out.defineGlobal(v)
	}
	out.procs(nil)
	out.finish()
	return out.Text()
}

func newUnit(u *ir.Unit, m *llvm.Module, set *source.Set, opts Options, log *diag.Log) *unit {
	out := &unit{
		Options: opts, Module: m, source: set, log: log,
		statics: map[*ir.Var]llvm.Value{}, areas: map[any]*area{}, constants: map[string]llvm.Value{},
		tables: map[string]*ir.Table{}, frames: map[*ir.Proc]*frame{}, internals: map[*ir.Proc][]*ir.Proc{},
		isKept: map[string]bool{}, apart: map[ir.Expr]bool{}, callsVectorMath: map[*ir.Proc]bool{}, hostForms: map[string]bool{},
	}
	m.Unoptimized = !opts.Optimize
	if opts.Optimize {
		out.overrides = overridesIn(u)
	}
	if opts.Debug {
		out.debug = out.startDebugInfo()
	}
	for _, table := range u.Tables {
		out.tables[tableName(table.For)] = table
	}
	for _, p := range u.Procs {
		out.internals[p.Host] = append(out.internals[p.Host], p)
		if opts.Optimize && p.Is(ir.HasHostForm) {
			out.hostForms[p.LinkName] = true
		}
	}
	return out
}

// procs emits the procedures of a host, each before its own, which read its frame.
func (u *unit) procs(host *ir.Proc) {
	for _, p := range u.internals[host] {
		u.proc(p)
		u.procs(p)
		if u.hostForms[p.LinkName] {
			u.inHostForm = true
			u.proc(p)
			u.procs(p)
			u.inHostForm = false
		}
	}
}

func (u *unit) defineAreas() {
	// An area's initial values may point into one that has not been met yet.
	for i := 0; i < len(u.areaOrder); i++ {
		u.defineArea(u.areaOrder[i])
	}
}

func (u *unit) finish() {
	u.defineAreas()
	u.listGPUSymbols()
	for _, p := range u.internals[nil] {
		if p.Transposes != 0 {
			u.transposeFunction(p.Transposes)
		}
		if p.Is(ir.Startup) {
			u.runAtStart(llvm.Global(p.LinkName))
		}
	}
	if len(u.kept) > 0 {
		u.Line(`@llvm.compiler.used = appending global [# x ptr] [#], section "llvm.metadata"`, len(u.kept), llvm.Join(u.kept))
	}
	flags := u.Node(`!{i32 8, !"PIC Level", i32 2}`)
	if !u.PIC {
		flags += ", " + u.Node(`!{i32 7, !"PIE Level", i32 2}`)
	}
	if u.Debug {
		flags += ", " + u.finishDebugInfo()
	}
	u.Line("!llvm.module.flags = !{#}", flags)
}

// runAtStart names the section itself, since LLVM's C interface would put llvm.global_ctors in one that nothing reads.
func (u *unit) runAtStart(function llvm.Value) {
	entry := u.Unique("startup")
	u.Line(`$ = internal global #, section ".init_array", align 8`, entry, function)
	u.keep(entry)
}

// exported is the linkage of a definition that other files can name.
func (u *unit) exported() string {
	if u.PIC {
		return ""
	}
	return "dso_local"
}
