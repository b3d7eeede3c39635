package diag

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ferry/internal/source"
)

const (
	// excerptMargin is how many bytes of a long line are shown on each side of a message's column.
	excerptMargin = 160
	// maxOriginNotes bounds the notes that lead back through macros, and through includes.
	maxOriginNotes = 8
)

var severityNames = [...]string{SeverityError: "error", SeverityWarning: "warning", SeverityRemark: "note"}

// Diagnostics returns the messages in source order, without duplicates.
func (l *Log) Diagnostics() []*Diagnostic {
	type key struct {
		at   source.Position
		text string
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	var list []*Diagnostic
	seen := map[key]bool{}
	for _, d := range l.list {
		if k := (key{l.set.Position(d.Span.Start), d.Text}); !seen[k] {
			seen[k] = true
			list = append(list, d)
		}
	}
	slices.SortStableFunc(list, func(a, b *Diagnostic) int { return l.set.Compare(a.Span.Start, b.Span.Start) })
	return list
}

// Print writes the messages in source order, each with its source line.
func (l *Log) Print(w io.Writer) {
	var out strings.Builder
	errors := 0
	for _, d := range l.Diagnostics() {
		if d.Severity == SeverityError {
			if errors++; l.opts.MaxErrors > 0 && errors > l.opts.MaxErrors {
				fmt.Fprintf(&out, "ferry: note: more errors are hidden by -fmax-errors=%d\n", l.opts.MaxErrors)
				break
			}
		}
		l.write(&out, d)
	}
	// There is nowhere left to report a failure to write a message.
	_, _ = io.WriteString(w, out.String())
}

func (l *Log) write(out *strings.Builder, d *Diagnostic) {
	l.writeHeading(out, d.Span, severityNames[d.Severity], d.Text)
	if d.Severity != SeverityRemark {
		l.writeExcerpt(out, d.Span)
		l.writeOrigin(out, d.Span.Start)
	}
	for _, n := range d.Notes {
		l.writeHeading(out, n.Span, "note", n.Text)
		l.writeExcerpt(out, n.Span)
	}
	for _, advice := range d.Advice {
		fmt.Fprintf(out, "      help: %s\n", printable(advice))
	}
}

func (l *Log) writeHeading(out *strings.Builder, span source.Span, severity, text string) {
	place := "ferry"
	if p := l.set.Position(span.Start); p != (source.Position{}) {
		place = p.String()
	}
	fmt.Fprintf(out, "%s: %s: %s\n", place, severity, printable(text))
}

// writeOrigin names the macros and includes through which the text at p was reached.
func (l *Log) writeOrigin(out *strings.Builder, p source.Pos) {
	e := l.set.ExpansionOf(p)
	for n := 0; e != nil && n < maxOriginNotes; n++ {
		at := e.Definition
		if !at.IsValid() {
			at = e.Use
		}
		l.writeHeading(out, at, "note", "in the expansion of macro "+e.Name)
		l.writeExcerpt(out, e.Definition)
		e = l.set.ExpansionOf(e.Use.Start)
	}
	f, _ := l.set.Locate(p)
	for n := 0; f != nil && f.IncludedAt.IsValid() && n < maxOriginNotes; n++ {
		l.writeHeading(out, f.IncludedAt, "note", f.Name+" is included here")
		f, _ = l.set.Locate(f.IncludedAt.Start)
	}
}

// writeExcerpt shows the first line of span and underlines its part of the span.
func (l *Log) writeExcerpt(out *strings.Builder, span source.Span) {
	span = l.set.InFile(span)
	f, offset := l.set.Locate(span.Start)
	if f == nil {
		return
	}
	at, line := f.Position(offset), f.Line(offset)
	start := min(at.Col-1, len(line))
	before, rest := line[:start], line[start:]
	if len(before) > excerptMargin {
		before = "..." + before[len(before)-excerptMargin:]
	}
	if len(rest) > excerptMargin {
		rest = rest[:excerptMargin] + "..."
	}
	marked := rest[:min(max(int(span.End-span.Start), 0), len(rest))]
	before = printable(before)
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	tail := strings.Repeat("~", max(utf8.RuneCountInString(marked)-1, 0))
	fmt.Fprintf(out, "%5d | %s%s\n      | %s^%s\n", at.Line, before, printable(rest), indent, tail)
}

// printable keeps control characters in the user's text from reaching the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, s)
}
