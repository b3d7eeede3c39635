package cpp

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"

	"ferry/internal/source"
)

// maxLineGap is how many blank lines are written in place of a line marker.
const maxLineGap = 8

// WriteText writes all the remaining lines. With markers, each keeps its file and line number when read again.
func (r *Reader) WriteText(w io.Writer, markers bool) error {
	var out bytes.Buffer
	var next source.Position // what a reader of the output takes the next line to be
	if markers && len(r.files) > 0 {
		next = source.Position{File: r.files[0].Name, Line: 1}
		fmt.Fprintf(&out, "# 1 %q\n", next.File)
	}
	for line, ok := r.Next(); ok; line, ok = r.Next() {
		if markers {
			at := r.set.Position(line.Base)
			if gap := at.Line - next.Line; at.File == next.File && 0 <= gap && gap <= maxLineGap {
				out.Write(bytes.Repeat([]byte("\n"), gap))
			} else {
				fmt.Fprintf(&out, "# %d %q\n", at.Line, at.File)
			}
			next = source.Position{File: at.File, Line: at.Line + 1}
		}
		out.WriteString(line.Text)
		out.WriteByte('\n')
	}
	_, err := out.WriteTo(w)
	return err
}

// WriteMacros reads to the end and writes the macros then defined, in order of name.
func (r *Reader) WriteMacros(w io.Writer) error {
	if err := r.WriteText(io.Discard, false); err != nil {
		return err
	}
	var out bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(r.macros)) {
		if m := r.macros[name]; m.builtin == nil {
			fmt.Fprintln(&out, m)
		}
	}
	_, err := out.WriteTo(w)
	return err
}
