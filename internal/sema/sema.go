// Package sema checks a syntax tree and turns it into array-level IR.
//
// A specification part is read in two steps: what its statements say is gathered
// by name, and each name is then resolved when it is first needed. Expressions are
// typed and folded as they are built. One that has an error is nil, and nothing
// more is said about it. The IR is valid only if no error was reported.
package sema

import (
	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/modfile"
)

// Options are the command line's choices that bear on meaning. The zero value is gfortran's default.
type Options struct {
	ModuleDirs   []string // searched in order for module files
	IntrinsicDir string   // holds the files of the intrinsic modules

	ImplicitNone    bool // -fimplicit-none
	DefaultReal8    bool // -fdefault-real-8
	DefaultDouble8  bool // -fdefault-double-8
	DefaultInteger8 bool // -fdefault-integer-8
	NoAutomatic     bool // -fno-automatic
}

// Result is what a file defines.
type Result struct {
	Unit    *ir.Unit
	Modules []*modfile.Module // for modfile.Write
}

// checker holds the state of one call of Check.
type checker struct {
	opts    Options
	log     *diag.Log
	library *modfile.Library
	result  *Result

	scope *scope    // the innermost scope
	unit  *unit     // the program unit or subprogram that holds scope
	out   []ir.Stmt // the list being built; see emit and collect

	directives directiveState
}

// Check checks file and reports its mistakes to log.
func Check(file *ast.File, opts Options, log *diag.Log) *Result {
	c := &checker{opts: opts, log: log, result: &Result{Unit: &ir.Unit{}}}
	log.Unsupported(file.Span(), "checking")
	return c.result
}
