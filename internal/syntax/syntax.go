// Package syntax parses Fortran source, with its directives, into an ast.File.
//
// It reads statements from package scan and parses each by recursive descent.
// A mistake costs its statement and one message; the rest of the file is still parsed.
package syntax

import (
	"cmp"
	"io"

	"ferry/internal/ast"
	"ferry/internal/cpp"
	"ferry/internal/diag"
	"ferry/internal/scan"
	"ferry/internal/source"
)

// Options say how to read a file. The zero value is free form with no preprocessing and no directives.
type Options struct {
	FixedForm       bool
	FixedLineLength int // 0 is the standard's 72; negative is no limit
	FreeLineLength  int // 0 or negative is no limit
	DLines          DLines
	Backslash       bool // -fbackslash: C escapes in character constants
	CrayPointers    bool // -fcray-pointer: they are allowed under any -std

	Preprocess  bool
	Macros      []Macro  // in command-line order, after those the driver predefines (_OPENMP, _OPENACC, ...)
	IncludeDirs []string // searched after the including file's directory

	OpenACC, OpenMP bool

	NoLineMarkers bool // -P, for Preprocess
	DumpMacros    bool // -dM, for Preprocess: write the macros instead of the text
}

// Macro is one -D or -U option.
type Macro = cpp.Macro

// DLines says what a D in column 1 of fixed form means.
type DLines = scan.DLines

// The meanings of a D line.
const (
	DLinesRefused    = scan.DLinesRefused
	DLinesAsCode     = scan.DLinesAsCode
	DLinesAsComments = scan.DLinesAsComments
)

// The limits on input. Packages cpp and scan state those of includes, macros and statements.
const (
	MaxNesting    = 1000      // of constructs and expressions together
	MaxChain      = 20000     // of operators that each take the result of the one before
	MaxOperands   = 3_000_000 // in a statement
	MaxNameLength = 63
	MaxErrors     = 100 // after this many, the rest of the file is not read
)

const standardFixedLineLength = 72

// ParseFile reads and parses the file at path. It never returns nil; failure to read is an error in log.
func ParseFile(set *source.Set, path string, opts Options, log *diag.Log) *ast.File {
	lines := opts.open(set, path, log)
	p := &parser{
		lines: lines, scanner: scan.New(lines, opts.form(), log), log: log,
		fixed: opts.FixedForm, backslash: opts.Backslash, crayPointers: opts.CrayPointers, earlierErrors: log.ErrorCount(),
	}
	units := p.units()
	return &ast.File{Path: path, Units: units, Garbled: p.garbled || lines.Failed()}
}

// Preprocess writes the file at path as the preprocessor leaves it. The error is that of writing to w.
func Preprocess(set *source.Set, path string, opts Options, log *diag.Log, w io.Writer) error {
	opts.Preprocess = true
	lines := opts.open(set, path, log)
	if opts.DumpMacros {
		return lines.WriteMacros(w)
	}
	return lines.WriteText(w, !opts.NoLineMarkers)
}

func (o *Options) open(set *source.Set, path string, log *diag.Log) *cpp.Reader {
	return cpp.Open(set, path, cpp.Options{
		Preprocess: o.Preprocess, FixedForm: o.FixedForm, Macros: o.Macros, IncludeDirs: o.IncludeDirs,
	}, log)
}

func (o *Options) form() scan.Options {
	length := o.FreeLineLength
	if o.FixedForm {
		length = cmp.Or(o.FixedLineLength, standardFixedLineLength)
	}
	return scan.Options{
		FixedForm: o.FixedForm, LineLength: max(length, 0), DLines: o.DLines, OpenACC: o.OpenACC, OpenMP: o.OpenMP,
	}
}
