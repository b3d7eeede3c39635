package source

import (
	"sort"
	"strings"
	"sync"
)

// File is the text of one reading of a source file.
type File struct {
	Name       string
	Text       string
	Base       Pos  // the position of Text[0]
	IncludedAt Span // invalid for a file named on the command line

	markers []lineMarker

	index      sync.Once
	lineStarts []int32
}

// lineMarker renames the lines from offset on, as #line does.
type lineMarker struct {
	offset int
	name   string
	line   int
}

// MarkLine says that the line starting at offset is the given line of the named file.
// Marks must be made in order of offset.
func (f *File) MarkLine(offset int, name string, line int) {
	f.markers = append(f.markers, lineMarker{offset, name, line})
}

// Position returns the place of the byte at offset.
func (f *File) Position(offset int) Position {
	line := f.lineIndex(offset)
	p := Position{File: f.Name, Line: line + 1, Col: offset - int(f.lineStarts[line]) + 1}
	if i := sort.Search(len(f.markers), func(i int) bool { return f.markers[i].offset > offset }); i > 0 {
		m := f.markers[i-1]
		p.File, p.Line = m.name, m.line+line-f.lineIndex(m.offset)
	}
	return p
}

// Line returns the line that holds the byte at offset, without its ending.
func (f *File) Line(offset int) string {
	i := f.lineIndex(offset)
	line, _, _ := strings.Cut(f.Text[f.lineStarts[i]:], "\n")
	return strings.TrimSuffix(line, "\r")
}

func (f *File) lineIndex(offset int) int {
	f.index.Do(func() {
		start := 0
		f.lineStarts = append(make([]int32, 0, strings.Count(f.Text, "\n")+1), 0)
		for line := range strings.Lines(f.Text) {
			if start += len(line); line[len(line)-1] == '\n' {
				f.lineStarts = append(f.lineStarts, int32(start))
			}
		}
	})
	return sort.Search(len(f.lineStarts), func(i int) bool { return int(f.lineStarts[i]) > offset }) - 1
}
