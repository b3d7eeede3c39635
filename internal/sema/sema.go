// Package sema checks a syntax tree and turns it into array-level IR.
//
// A specification part is read in two steps: what its statements say is gathered
// by name, and each name is then resolved when it is first needed. Expressions are
// typed and folded as they are built. One that has an error is nil, and nothing
// more is said about it. The IR is valid only if no error was reported.
package sema

import (
	"math/big"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/intrinsic"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// Options are the command line's choices that bear on meaning. The zero value is gfortran's default.
type Options struct {
	ModuleDirs   []string // searched in order for module files
	IntrinsicDir string   // holds the files of the intrinsic modules

	ImplicitNone    bool // -fimplicit-none
	DefaultReal8    bool // -fdefault-real-8
	DefaultDouble8  bool // -fdefault-double-8
	DefaultInteger8 bool // -fdefault-integer-8
	ModulePrivate   bool // -fmodule-private
	NoAutomatic     bool // -fno-automatic
	NoRangeCheck    bool // -fno-range-check
	AllIntrinsics   bool // -fall-intrinsics

	GPUArchs      []string // of --offload-arch, without repeats
	UnifiedMemory bool     // -foffload-memory=unified

	CompilerVersion, CompilerOptions string // what the intrinsic functions of these names return

	// BeforeExport, if set, may add to what a module's file will say of the procedures checked so far.
	BeforeExport func([]*ir.Proc)
}

// Result is what a file defines.
type Result struct {
	Unit    *ir.Unit
	Modules []*modfile.Module // for modfile.Write
	// Asynchronous lists the outer variables that have the attribute only within an ir.Block or an ir.Proc, by its At.
	Asynchronous map[source.Span][]*ir.Var
}

// checker holds the state of one call of Check.
type checker struct {
	file       *ast.File
	opts       Options
	log        *diag.Log
	kinds      intrinsic.Kinds
	intrinsics *intrinsic.Checker
	fold       *fold.Folder
	library    *modfile.Library
	result     *Result

	scope *scope    // the innermost scope
	unit  *unit     // the program unit or subprogram that holds scope
	out   []ir.Stmt // the list being built; see emit and collect
	// prelude holds what must run just before the statement being checked.
	prelude []ir.Stmt
	// repeated is set in an expression that one statement evaluates many times, as in an implied DO.
	repeated bool

	unfinished  map[*ir.Proc]*unit // procedures whose dummies have no types yet
	completing  int                // how many procedures are getting those types
	indexes     map[specificsID]*specificIndex
	subprograms map[*ir.Proc]*unit             // procedures whose dummies may yet turn out to be procedures
	undefined   map[*ir.RecordType]*definition // types whose components are not known yet
	flawed      map[any]bool                   // procedures and types whose declarations had errors
	templates   map[*modfile.Template]*scope   // where each parameterized type is defined
	instances   map[string]*ir.RecordType      // the records made from those, by ID
	unsettled   []*ir.RecordType               // those of the instances whose procedures have not been picked
	selectors   map[*ir.Var]ir.Expr            // what each associate name stands for
	images      map[ir.Expr]bool               // the initial values that DATA is filling in
	globals     map[string]*unit               // program units and procedures with bodies, by link name
	called      map[*ir.Proc]bool              // the interfaces of those that a CALL statement names
	commons     map[string]source.Span         // where each common block is first declared, by link name
	calls       []*ir.Call                     // those through an implicit interface
}

// Check checks file and reports its mistakes to log. It passes over damaged units, but the file must not be garbled.
func Check(file *ast.File, opts Options, log *diag.Log) *Result {
	c := &checker{
		file: file, opts: opts, log: log, kinds: opts.kinds(), result: &Result{Unit: &ir.Unit{}, Asynchronous: map[source.Span][]*ir.Var{}},
		library:     modfile.NewLibrary(opts.ModuleDirs, opts.IntrinsicDir),
		unfinished:  map[*ir.Proc]*unit{},
		indexes:     map[specificsID]*specificIndex{},
		subprograms: map[*ir.Proc]*unit{},
		undefined:   map[*ir.RecordType]*definition{},
		flawed:      map[any]bool{},
		templates:   map[*modfile.Template]*scope{},
		instances:   map[string]*ir.RecordType{},
		selectors:   map[*ir.Var]ir.Expr{},
		images:      map[ir.Expr]bool{},
		called:      map[*ir.Proc]bool{},
		commons:     map[string]source.Span{},
		globals:     map[string]*unit{},
	}
	c.intrinsics = intrinsic.NewChecker(log, c.kinds)
	c.intrinsics.Version, c.intrinsics.Options = opts.CompilerVersion, opts.CompilerOptions
	c.intrinsics.Define = func(e ir.Expr) bool { return c.definable(e.Span(), e) }
	c.fold = c.intrinsics.Fold
	c.fold.NoRangeCheck, c.fold.Overflowed = opts.NoRangeCheck, map[ir.Expr]*big.Int{}
	if opts.UnifiedMemory && len(file.Units) > 0 {
		c.requireOfDevices(file.Units[0].Span(), abi.UnifiedMemory)
	}
	for _, node := range file.Units {
		if node.Damaged {
			c.passOver(node)
		} else {
			c.checkUnit(c.newUnit(node, nil, false))
		}
	}
	c.compareExternalCalls()
	c.checkCommonNames()
	return c.result
}

func (o Options) kinds() intrinsic.Kinds {
	kinds := intrinsic.DefaultKinds()
	if o.DefaultInteger8 {
		kinds.Integer, kinds.Logical = 8, 8
	}
	if o.DefaultReal8 {
		kinds.Real = 8
		if !o.DefaultDouble8 {
			kinds.Double = 16
		}
	}
	return kinds
}

func (c *checker) defaultInteger() ir.Type {
	return ir.Type{Category: ir.Integer, Kind: c.kinds.Integer}
}
func (c *checker) defaultReal() ir.Type { return ir.Type{Category: ir.Real, Kind: c.kinds.Real} }
func (c *checker) defaultLogical() ir.Type {
	return ir.Type{Category: ir.Logical, Kind: c.kinds.Logical}
}
