// Package source maps compact positions back to files, lines and columns.
//
// Every file read and every macro expanded owns a range of one position space,
// so a single integer leads back through macros and includes to the user's text.
package source

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
)

// Pos is a byte in a Set. The zero Pos is no position.
type Pos int32

// Span is the text from Start up to, but not including, End.
type Span struct{ Start, End Pos }

// To returns the span from the start of s to the end of other.
func (s Span) To(other Span) Span {
	switch {
	case !s.IsValid():
		return other
	case !other.IsValid():
		return s
	}
	return Span{s.Start, other.End}
}

// IsValid reports whether s refers to any text.
func (s Span) IsValid() bool { return s.Start != 0 }

// Position is a place as the user names it. Lines and columns count from 1.
type Position struct {
	File      string
	Line, Col int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// ErrFull reports that a Set has no positions left.
var ErrFull = errors.New("more than 2 GiB of source text")

// Set holds the files and macro expansions of one compilation.
// It may be read from several goroutines once nothing more is added.
type Set struct {
	regions []region
	next    Pos
}

// region is a file, or one macro expansion when file is nil.
type region struct {
	base  Pos
	file  *File
	macro *Expansion
}

// Expansion is one use of a macro.
type Expansion struct {
	Name       string
	Use        Span
	Definition Span // invalid for predefined and command-line macros
}

// NewSet returns an empty Set.
func NewSet() *Set { return &Set{next: 1} }

// AddFile adds a file's text. includedAt is the line that includes it, if any.
func (s *Set) AddFile(name, text string, includedAt Span) (*File, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n") // else a first comment would swallow the file
	}
	f := &File{Name: name, Text: text, IncludedAt: includedAt, Base: s.next}
	return f, s.add(region{file: f}, len(text)+2)
}

// AddExpansion returns the one position shared by all text that comes from the macro's body.
func (s *Set) AddExpansion(e Expansion) (Pos, error) {
	base := s.next
	return base, s.add(region{macro: &e}, 2)
}

// HasRoom reports whether so many more bytes can have positions.
func (s *Set) HasRoom(size int) bool { return size <= math.MaxInt32-int(s.next) }

func (s *Set) add(r region, size int) error {
	if !s.HasRoom(size) {
		return ErrFull
	}
	r.base = s.next
	s.regions = append(s.regions, r)
	s.next += Pos(size)
	return nil
}

func (s *Set) regionOf(p Pos) region {
	if p <= 0 || p >= s.next {
		return region{}
	}
	return s.regions[sort.Search(len(s.regions), func(i int) bool { return s.regions[i].base > p })-1]
}

// ExpansionOf returns the innermost macro use that produced p, or nil.
func (s *Set) ExpansionOf(p Pos) *Expansion { return s.regionOf(p).macro }

// InFile widens the ends of span that lie in macro bodies to the macros' uses.
func (s *Set) InFile(span Span) Span {
	for e := s.ExpansionOf(span.Start); e != nil; e = s.ExpansionOf(span.Start) {
		span.Start = e.Use.Start
	}
	for e := s.ExpansionOf(span.End); e != nil; e = s.ExpansionOf(span.End) {
		span.End = e.Use.End
	}
	return span
}

// Locate returns the file and byte offset that p leads back to. The file is nil if there is none.
func (s *Set) Locate(p Pos) (*File, int) {
	p = s.InFile(Span{Start: p}).Start
	f := s.regionOf(p).file
	if f == nil {
		return nil, 0
	}
	return f, min(int(p-f.Base), len(f.Text))
}

// Position returns the place that p leads back to, or the zero Position.
func (s *Set) Position(p Pos) Position {
	f, offset := s.Locate(p)
	if f == nil {
		return Position{}
	}
	return f.Position(offset)
}

// Line returns the text of the line that p leads back to, without its ending.
func (s *Set) Line(p Pos) string {
	f, offset := s.Locate(p)
	if f == nil {
		return ""
	}
	return f.Line(offset)
}

// Text returns the source text under span, or "" if it does not lie in one file.
func (s *Set) Text(span Span) string {
	span = s.InFile(span)
	f, start := s.Locate(span.Start)
	g, end := s.Locate(span.End)
	if f == nil || f != g || end < start {
		return ""
	}
	return f.Text[start:end]
}

// Files returns the name of each file read, once, in the order of first reading.
func (s *Set) Files() []string {
	var names []string
	seen := map[string]bool{}
	for _, r := range s.regions {
		if r.file != nil && !seen[r.file.Name] {
			seen[r.file.Name] = true
			names = append(names, r.file.Name)
		}
	}
	return names
}

// Compare orders positions as a reader meets them, with included text at its include line.
func (s *Set) Compare(a, b Pos) int { return slices.Compare(s.includePath(a), s.includePath(b)) }

func (s *Set) includePath(p Pos) []Pos {
	var path []Pos
	for f, offset := s.Locate(p); f != nil; f, offset = s.Locate(f.IncludedAt.Start) {
		path = append(path, f.Base+Pos(offset))
	}
	slices.Reverse(path)
	return path
}
