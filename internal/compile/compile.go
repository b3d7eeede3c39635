// Package compile takes one Fortran source file through every pass, to LLVM text.
//
// Mistakes in the source go to the log, and the first pass that finds any is the last to run,
// except that a syntax error in one procedure does not keep the others from being checked.
// A pass that panics, or breaks the IR's rules, gives an InternalError.
package compile

import (
	"bytes"
	"fmt"
	"path/filepath"
	"runtime/debug"

	"ferry/internal/ast"
	"ferry/internal/asynchronous"
	"ferry/internal/diag"
	"ferry/internal/gpulink"
	"ferry/internal/instrument"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/sema"
	"ferry/internal/source"
	"ferry/internal/syntax"
)

// Product is the text that a compilation makes.
type Product uint8

// The products.
const (
	LLVM    Product = iota
	IR              // as Options.LastPass leaves it
	Nothing         // only messages and module files
	Tree
	Preprocessed
)

// Options say how to compile a file.
type Options struct {
	Product   Product
	LastPass  string
	ModuleDir string // where module files are written
	ListFiles bool   // fill in Result.Read

	Syntax     syntax.Options
	Sema       sema.Options
	Instrument instrument.Options

	WrapMPI bool // as in asynchronous.Analysis

	GPUArchs       []gpulink.Arch // if there are any, the file also gets GPU code
	GPUWritesUnits bool

	Stdpar, DeepCopy           bool
	CheckBounds, CheckPointers bool
	CheckLoops, CheckOffload   bool
	TrapIntegers               bool

	Optimize, Debug, PIC bool
	// Aggressive allows larger code, and math that is a few units off in the last place.
	Aggressive                         bool
	FastMath, NoContract, WrapIntegers bool
	VectorBits                         int
	Zen                                bool   // see toolchain.Target.IsZen
	MayMask                            bool   // see toolchain.Target.MayMask
	ResultsInPlace                     bool   // -facc-results-in-place
	TargetAttributes                   string // for each function, if the link may compile it again
	VectorMath                         func(symbol string) bool
	MapPath                            func(path string) string

	Verify    bool // check the IR after each pass
	ShowStack bool // keep the Go stack of a panic
}

// Result is what a compilation made, if it logged no error.
type Result struct {
	Text    []byte
	Read    []string        // the source, the files that it includes, and the module files that it uses
	Written []string        // module files
	GPU     *gpulink.Object // which Text has too; nil without GPUArchs
}

// InternalError is a bug in Ferry.
type InternalError struct {
	Place string // a file, with a line if the procedure is known
	Pass  string
	Proc  string // empty unless the pass works on one procedure at a time
	Cause any
	Stack []byte
}

func (e *InternalError) Error() string {
	text := e.Place + ": in pass " + e.Pass
	if e.Proc != "" {
		text += ", procedure " + e.Proc
	}
	text += fmt.Sprint(": ", e.Cause)
	if e.Stack != nil {
		text += "\n" + string(e.Stack)
	}
	return text
}

// compilation is the state of one call of File.
type compilation struct {
	path string
	opts *Options
	log  *diag.Log

	tree    *ast.File
	unit    *ir.Unit
	modules []*modfile.Module
	result  Result

	device  *ir.Unit // the GPU's copy of unit, or nil
	gpuUnit string

	usual     map[*ir.Var]int64 // as outline.UsualExtents
	transfers asynchronous.Analysis
	scoped    map[source.Span][]*ir.Var // as sema.Result.Asynchronous

	// What is being worked on, for an InternalError.
	pass string
	proc *ir.Proc
}

// File compiles the file at path. Its error is an InternalError, or a failure to write a module file.
func File(path string, opts *Options, log *diag.Log) (_ *Result, err error) {
	c := &compilation{path: path, opts: opts, log: log}
	defer c.catchPanic(&err)
	if err := c.run(); err != nil {
		return nil, err
	}
	return &c.result, nil
}

func (c *compilation) run() error {
	if c.opts.Product == Preprocessed {
		c.pass = "preprocess"
		err := c.print(func(w *bytes.Buffer) error { return syntax.Preprocess(c.log.Set(), c.path, c.opts.Syntax, c.log, w) })
		c.result.Read = c.log.Set().Files()
		return err
	}
	c.pass = "parse"
	c.tree = syntax.ParseFile(c.log.Set(), c.path, c.opts.Syntax, c.log)
	switch {
	case c.log.HasErrors():
		if !c.tree.Garbled && c.opts.Product != Tree {
			c.pass = "sema"
			sema.Check(c.tree, c.opts.Sema, c.log)
		}
		return nil
	case c.opts.Product == Tree:
		return c.print(func(w *bytes.Buffer) error { return ast.Print(w, c.tree) })
	}
	if c.opts.ListFiles {
		c.result.Read = append(c.log.Set().Files(), usedModuleFiles(c.tree, c.opts.Sema.ModuleDirs)...)
	}
	if err := c.runPasses(); err != nil || c.log.HasErrors() || c.opts.Product == Nothing {
		return err
	}
	if c.opts.Product == IR {
		return c.print(func(w *bytes.Buffer) error { return ir.Print(w, c.unit) })
	}
	c.pass = "codegen"
	c.emit()
	return nil
}

func (c *compilation) print(write func(*bytes.Buffer) error) error {
	var text bytes.Buffer
	err := write(&text)
	c.result.Text = text.Bytes()
	return err
}

func (c *compilation) writeModules() error {
	for _, m := range c.modules {
		if err := modfile.Write(c.opts.ModuleDir, m, c.opts.MapPath); err != nil {
			return fmt.Errorf("cannot write the module file %s: %w", m.FileName(), err)
		}
		c.result.Written = append(c.result.Written, filepath.Join(c.opts.ModuleDir, m.FileName()))
	}
	return nil
}

func (c *compilation) catchPanic(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	crash := c.internalError(cause)
	if c.opts.ShowStack {
		crash.Stack = debug.Stack()
	}
	*err = crash
}

func (c *compilation) internalError(cause any) *InternalError {
	e := &InternalError{Place: c.path, Pass: c.pass, Cause: cause}
	if c.proc != nil {
		e.Proc = c.proc.Name
		if c.proc.At.IsValid() {
			e.Place = c.log.Set().Position(c.proc.At.Start).String()
		}
	}
	return e
}
