// Package cpp reads source files line by line, through includes and the C preprocessor.
//
// It takes a file name and yields lines in which directives have been obeyed
// and macros expanded, with a position for every byte. It follows gfortran's
// traditional preprocessor, adds the #, ## and ... of ISO C, and leaves Fortran comments alone.
package cpp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/source"
)

// The limits on input. Passing one is an error that ends the reading.
const (
	MaxIncludeDepth = 200
	MaxIncludes     = 100_000
	MaxMacroDepth   = 256
	MaxExpansion    = 1 << 21 // bytes that macros may produce for one line
)

// Options say how to read a file.
type Options struct {
	Preprocess  bool // without it, only line markers are obeyed
	FixedForm   bool
	Macros      []Macro
	IncludeDirs []string
}

// Macro is one -D or -U option.
type Macro struct {
	Text     string // what follows the option: "N", "N=4" or "F(x)=x"
	Undefine bool
}

// Line is a line of text without its ending.
type Line struct {
	Text  string
	Base  source.Pos   // where the line starts in its file
	Width int          // how long it is there
	Map   []source.Pos // the position of each byte, or nil if Text is as in the file
}

// Pos returns the position of byte i, which may be at or past the end.
func (l *Line) Pos(i int) source.Pos {
	if i < len(l.Map) {
		return l.Map[i]
	}
	if l.Map != nil {
		i = l.Width
	}
	return l.Base + source.Pos(min(i, l.Width))
}

// Span returns the span of Text[from:to], which must not be empty.
func (l *Line) Span(from, to int) source.Span {
	return source.Span{Start: l.Pos(from), End: l.Pos(to-1) + 1}
}

// Reader yields the lines of a file and of those it includes.
type Reader struct {
	set  *source.Set
	log  *diag.Log
	opts Options

	files    []*openFile // innermost last
	includes int
	once     map[string]bool // files with #pragma once
	failed   bool

	macros   map[string]*macro
	pushed   map[string][]*macro // by #pragma push_macro; nil for one that was not defined
	initials [256]bool           // first bytes of macro names, to spare most look-ups
	depth    int                 // macro expansions in progress
	produced int                 // bytes that macros have produced for this line
}

type openFile struct {
	*source.File
	offset     int
	preprocess bool
	conditions []condition
}

// Open starts reading the file at path. If it cannot be read, the error is logged and there are no lines.
func Open(set *source.Set, path string, opts Options, log *diag.Log) *Reader {
	r := &Reader{set: set, log: log, opts: opts}
	if opts.Preprocess {
		r.predefine()
	}
	r.push(path, source.Span{}, opts.Preprocess)
	return r
}

// Failed reports whether reading stopped early, after an error that would only cause more.
func (r *Reader) Failed() bool { return r.failed }

// Fail reports an error and ends the reading.
func (r *Reader) Fail(span source.Span, format string, args ...any) *diag.Diagnostic {
	if r.failed {
		return &diag.Diagnostic{}
	}
	r.failed = true
	return r.log.Error(span, format, args...)
}

// Next returns the next line, or false at the end.
func (r *Reader) Next() (Line, bool) {
	for len(r.files) > 0 && !r.failed {
		line, ok := r.rawLine()
		if !ok {
			r.pop()
			continue
		}
		f := r.top()
		r.produced = 0
		switch {
		case r.isDirective(line.Text):
			r.directive(line)
		case !f.preprocess:
			return line, true
		case !f.skipping():
			line = r.expandLine(line)
			return line, !r.failed
		}
	}
	return Line{}, false
}

// Include continues with the file of a Fortran INCLUDE line. As in gfortran, it is not preprocessed.
func (r *Reader) Include(name string, at source.Span) {
	r.include(name, at, false, filepath.Dir(r.top().Name), filepath.Dir(r.files[0].Name))
}

func (r *Reader) top() *openFile { return r.files[len(r.files)-1] }

// rawLine returns the next line of the innermost file.
func (r *Reader) rawLine() (Line, bool) {
	f := r.top()
	if f.offset >= len(f.Text) {
		return Line{}, false
	}
	text, _, _ := strings.Cut(f.Text[f.offset:], "\n")
	base := f.Base + source.Pos(f.offset)
	f.offset += len(text) + 1
	text = strings.TrimRight(text, "\r")
	return Line{Text: text, Base: base, Width: len(text)}, true
}

// include looks for name in firstDirs and then on the include path.
func (r *Reader) include(name string, at source.Span, preprocess bool, firstDirs ...string) {
	if r.includes++; r.includes > MaxIncludes {
		r.Fail(at, "more than %d files are included", MaxIncludes)
		return
	}
	if len(r.files) > MaxIncludeDepth {
		r.Fail(at, "includes are nested more than %d deep", MaxIncludeDepth).Help("does %s include itself?", name)
		return
	}
	dirs := append(firstDirs, r.opts.IncludeDirs...)
	if filepath.IsAbs(name) {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			if !r.once[path] {
				r.push(path, at, preprocess)
			}
			return
		}
	}
	r.Fail(at, "cannot find the included file '%s'", name).Help("name its directory with -I")
}

func (r *Reader) push(path string, at source.Span, preprocess bool) {
	data, err := r.read(path)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	var f *source.File
	if err == nil {
		f, err = r.set.AddFile(path, strings.TrimPrefix(string(data), "\ufeff"), at)
	}
	if err != nil {
		r.Fail(at, "cannot read %s: %v", path, err)
		return
	}
	r.files = append(r.files, &openFile{File: f, preprocess: preprocess})
}

// read refuses a file that is too large before it takes the memory.
func (r *Reader) read(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !r.set.HasRoom(int(info.Size())) {
		return nil, source.ErrFull
	}
	return os.ReadFile(path)
}

func (r *Reader) pop() {
	if open := r.top().conditions; len(open) > 0 {
		r.Fail(open[len(open)-1].span, "this conditional has no #endif")
	}
	r.files = r.files[:len(r.files)-1]
}
