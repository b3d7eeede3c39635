// Package syntax parses Fortran source, with its directives, into an ast.File.
//
// It reads statements from package scan and parses each by recursive descent.
// A mistake costs its statement and one message; the rest of the file is still parsed.
package syntax

import (
	"io"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/source"
)

// Options say how to read a file. The zero value is free form with no preprocessing and no directives.
type Options struct {
	FixedForm       bool
	FixedLineLength int // 0 is the standard's 72; negative is no limit
	FreeLineLength  int // 0 or negative is no limit
	DLines          DLines
	Backslash       bool // -fbackslash: C escapes in character constants

	Preprocess  bool
	Macros      []Macro  // in command-line order, after those the driver predefines (_OPENMP, _OPENACC, ...)
	IncludeDirs []string // searched after the including file's directory

	OpenACC, OpenMP bool

	NoLineMarkers bool // -P, for Preprocess
	DumpMacros    bool // -dM, for Preprocess: write the macros instead of the text
}

// Macro is one -D or -U option.
type Macro struct {
	Text     string // what follows the option: "N", "N=4" or "F(x)=x"
	Undefine bool
}

// DLines says what a D in column 1 of fixed form means.
type DLines uint8

// The meanings of a D line.
const (
	DLinesRefused DLines = iota
	DLinesAsCode
	DLinesAsComments
)

// ParseFile reads and parses the file at path. It never returns nil; failure to read is an error in log.
func ParseFile(set *source.Set, path string, opts Options, log *diag.Log) *ast.File {
	log.Unsupported(source.Span{}, "parsing")
	return &ast.File{Path: path}
}

// Preprocess writes the file at path as the preprocessor leaves it. The error is that of writing to w.
func Preprocess(set *source.Set, path string, opts Options, log *diag.Log, w io.Writer) error {
	log.Unsupported(source.Span{}, "preprocessing")
	return nil
}
