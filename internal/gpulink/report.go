package gpulink

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/source"
)

// Check reports the faults that device code reaches within the file that is being compiled.
func Check(o *Object, log *diag.Log) {
	g := NewGraph([]*Object{o})
	// What a polymorphic call or a procedure pointer may reach is known only at the link.
	certain := slices.DeleteFunc(g.findings(func(string) bool { return true }), func(f finding) bool { return f.possible })
	g.report(certain, log, func(at Place) source.Span { return at.Span }, nil)
}

// Check reports the faults that device code reaches anywhere. definer names the input that defines a symbol for the host, or gives "".
func (p *Program) Check(log *diag.Log, definer func(symbol string) string) {
	files := map[string]*source.File{}
	findings := append(p.findings(p.isProvided), p.unmet...)
	for _, f := range findings {
		if f.missing != nil {
			p.missing[spelled(f.missing.Symbol)] = *f.missing
		}
	}
	p.report(findings, log, func(at Place) source.Span { return reopen(log.Set(), files, at.Position) }, definer)
}

func (g *Graph) report(findings []finding, log *diag.Log, span func(Place) source.Span, definer func(string) string) {
	reported := map[source.Position]bool{}
	for _, f := range findings {
		// What is wrong in Ferry's own code is told at the user's call.
		for ; f.in.caller != nil && (g.library[f.in.node] || f.in.node.Generated); f.in = f.in.caller {
			if f.At = f.in.call.At; g.library[f.in.node] {
				f.Text, f.Help, f.missing = fmt.Sprintf("'%s' is not available on a GPU", f.in.call.Name), "", nil
			}
		}
		if reported[f.At.Position] {
			continue
		}
		reported[f.At.Position] = true
		var d *diag.Diagnostic
		if f.possible {
			d = log.Warning(diag.WGeneral, span(f.At), "%s; the program stops if a polymorphic call or a procedure pointer leads here", f.Text)
		} else {
			d = log.Error(span(f.At), "%s", f.Text)
		}
		addNotes(d, f.in, span)
		if f.missing != nil {
			if _, supplied := modelRoutine(*f.missing); !supplied {
				f.Help = adviceFor(definer(f.missing.Symbol))
			}
		}
		if f.Help != "" {
			d.Help("%s", f.Help)
		}
	}
}

func addNotes(d *diag.Diagnostic, v *visit, span func(Place) source.Span) {
	for ; v.caller != nil; v = v.caller {
		name := v.call.Name
		for v.caller.node.Generated && v.caller.caller != nil {
			v = v.caller
		}
		d.Note(span(v.call.At), "'%s' is called from device code here", name)
	}
}

func adviceFor(file string) string {
	if file == "" || strings.Contains(file, ".so") {
		return "device code can call only Fortran that is linked into the same file, and C's math functions"
	}
	return "it is defined in " + file + "; if that is Fortran, compile it with --offload-arch"
}

// reopen returns a span at a position. If its file cannot be read any more, the message has an empty line.
func reopen(set *source.Set, files map[string]*source.File, at source.Position) source.Span {
	if files[at.File] == nil {
		var text []byte
		if info, err := os.Stat(at.File); err == nil && info.Mode().IsRegular() {
			text, _ = os.ReadFile(at.File)
		}
		files[at.File], _ = set.AddFile(at.File, string(text), source.Span{})
	}
	file, offset := files[at.File], 0
	if at.Line < 1 || file == nil {
		return source.Span{}
	}
	lines := slices.Collect(strings.Lines(file.Text))
	if at.Line > len(lines) || at.Col > len(lines[at.Line-1]) {
		lines = append(slices.Repeat([]string{"\n"}, at.Line-1), strings.Repeat(" ", at.Col))
		if file, _ = set.AddFile(at.File, strings.Join(lines, ""), source.Span{}); file == nil {
			return source.Span{}
		}
	}
	for _, line := range lines[:at.Line-1] {
		offset += len(line)
	}
	start := file.Base + source.Pos(offset+max(at.Col-1, 0))
	return source.Span{Start: start, End: start + 1}
}
