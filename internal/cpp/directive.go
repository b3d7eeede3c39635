package cpp

import (
	"path/filepath"
	"strconv"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/source"
)

// condition is an #if that has not met its #endif.
type condition struct {
	span    source.Span
	active  bool // the lines of this branch are kept
	settled bool // no later branch can be chosen
	sawElse bool
}

func (f *openFile) skipping() bool {
	return len(f.conditions) > 0 && !f.conditions[len(f.conditions)-1].active
}

// isDirective reports whether the line starts with a # that is not a fixed-form continuation mark.
func (r *Reader) isDirective(line string) bool {
	i := skipBlanks(line, 0)
	return i < len(line) && line[i] == '#' && (!r.opts.FixedForm || i != 5 || line[:i] != "     ")
}

func (r *Reader) directive(line Line) {
	hash := strings.IndexByte(line.Text, '#')
	t := textOf(line).from(hash + 1)
	preprocess := r.top().preprocess
	if preprocess {
		t = r.wholeDirective(t)
	}
	t = t.trim()
	end := wordEnd(t.bytes, 0)
	name, rest := string(t.bytes[:end]), t.from(end).trim()
	span := line.Span(hash, hash+1).To(t.slice(0, end).span())
	switch {
	case preprocess && r.conditional(name, rest, span), r.top().skipping(), len(t.bytes) == 0:
	case isDigit(t.bytes[0]):
		r.markLine(t, span)
	case name == "line":
		r.markLine(r.expandText(rest), span)
	case preprocess:
		r.obey(name, rest, span)
	case len(r.files) > 1:
		r.log.Warning(diag.WGeneral, span, "#%s is ignored: files read by INCLUDE are not preprocessed", name).
			Help("use #include")
	default:
		r.log.Warning(diag.WGeneral, span, "#%s is ignored: this file is not preprocessed", name).
			Help("pass -cpp, or give the file an upper-case suffix such as .F90")
	}
}

// wholeDirective joins the lines of a directive and empties each C comment to /**/.
func (r *Reader) wholeDirective(t text) text {
	var out text
	in := expansion{r: r, inputs: []input{{text: r.spliced(t)}}, readsLines: true}
	for src := in.top(); src != nil; src = in.top() {
		switch {
		case hasPrefixAt(src.bytes, src.i, "/*"):
			out.addAt("/**/", src.pos[src.i])
			in.skipComment()
		case isQuote(src.bytes[src.i]):
			out.add(src.take(quotedEnd(src.bytes, src.i)))
		default:
			out.add(src.take(src.i + 1))
		}
	}
	return out
}

// spliced appends further lines to t for as long as it ends in a backslash.
func (r *Reader) spliced(t text) text {
	for {
		end := len(t.bytes)
		for end > 0 && isBlank(t.bytes[end-1]) {
			end--
		}
		if end == 0 || t.bytes[end-1] != '\\' {
			return t
		}
		t = text{t.bytes[:end-1], t.pos[:end-1]}
		next, ok := r.rawLine()
		if !ok {
			return t
		}
		t.add(textOf(next))
	}
}

func (r *Reader) obey(name string, rest text, span source.Span) {
	switch name {
	case "define":
		r.define(rest, span)
	case "undef":
		delete(r.macros, r.macroName(rest, span))
	case "include":
		r.includeDirective(rest, span)
	case "error":
		r.log.Error(span, "#error %s", withoutComments(rest))
	case "warning":
		r.log.Warning(diag.WCpp, span, "#warning %s", withoutComments(rest))
	case "pragma":
		r.pragma(withoutComments(rest))
	case "ident":
	default:
		r.log.Error(span, "unknown preprocessor directive #%s", name)
	}
}

// pragma obeys once, push_macro("NAME") and pop_macro("NAME"), and ignores the rest.
func (r *Reader) pragma(text string) {
	verb, operand, _ := strings.Cut(text, "(")
	name := strings.Trim(operand, "\") \t")
	switch saved := r.pushed[name]; strings.TrimSpace(verb) {
	case "once":
		r.once[filepath.Clean(r.top().Name)] = true
	case "push_macro":
		r.pushed[name] = append(saved, r.macros[name])
	case "pop_macro":
		if last := len(saved) - 1; last >= 0 {
			r.pushed[name] = saved[:last]
			if delete(r.macros, name); saved[last] != nil {
				r.install(saved[last])
			}
		}
	}
}

func withoutComments(t text) string {
	return strings.TrimSpace(strings.ReplaceAll(string(t.bytes), "/**/", " "))
}

// macroName returns the name that starts t, or reports that there is none.
func (r *Reader) macroName(t text, directive source.Span) string {
	name := string(t.bytes[:wordEnd(t.bytes, 0)])
	if name == "" || isDigit(name[0]) {
		r.log.Error(directive.To(t.span()), "expected a macro name")
		return ""
	}
	return name
}

// conditional obeys #if and its relatives, and reports whether name is one of them.
func (r *Reader) conditional(name string, rest text, span source.Span) bool {
	f := r.top()
	switch name {
	case "if", "ifdef", "ifndef":
		skipped := f.skipping()
		active := !skipped && r.test(name, rest, span)
		f.conditions = append(f.conditions, condition{span: span, active: active, settled: active || skipped})
	case "elif", "elifdef", "elifndef", "else", "endif":
		if len(f.conditions) == 0 {
			r.log.Error(span, "#%s without #if", name)
			break
		}
		c := &f.conditions[len(f.conditions)-1]
		if name == "endif" {
			f.conditions = f.conditions[:len(f.conditions)-1]
			break
		}
		if c.sawElse {
			r.log.Error(span, "#%s after #else", name).Note(c.span, "the conditional starts here")
		}
		c.sawElse = name == "else"
		c.active = !c.settled && (c.sawElse || r.test(name[len("el"):], rest, span))
		c.settled = c.settled || c.active
	default:
		return false
	}
	return true
}

func (r *Reader) test(directive string, rest text, span source.Span) bool {
	if directive == "if" {
		return r.evaluate(rest, span)
	}
	return (r.macros[r.macroName(rest, span)] != nil) == (directive == "ifdef")
}

func (r *Reader) includeDirective(rest text, span source.Span) {
	span = span.To(rest.span())
	if len(rest.bytes) > 0 && isWordByte(rest.bytes[0]) {
		rest = r.expandText(rest).trim()
	}
	s := string(rest.bytes)
	switch {
	case s != "" && isQuote(s[0]):
		if name, _, ok := strings.Cut(s[1:], s[:1]); ok {
			r.include(name, span, true, filepath.Dir(r.top().Name))
			return
		}
	case s != "" && s[0] == '<':
		if name, _, ok := strings.Cut(s[1:], ">"); ok {
			r.include(name, span, true)
			return
		}
	}
	r.log.Error(span, `expected "file" or <file> after #include`)
}

// markLine obeys #line and the markers that preprocessors write: a number, perhaps a quoted name, and flags.
func (r *Reader) markLine(t text, span source.Span) {
	s := withoutComments(t)
	digits := wordEnd(s, 0)
	line, err := strconv.ParseInt(s[:digits], 10, 32)
	if err != nil {
		r.log.Error(span, "expected a line number")
		return
	}
	name := r.set.Position(span.Start).File
	if rest := s[skipBlanks(s, digits):]; rest != "" {
		quoted, err := strconv.QuotedPrefix(rest)
		if err == nil {
			name, err = strconv.Unquote(quoted)
		}
		if err != nil {
			r.log.Error(span, "expected a quoted file name after the line number")
			return
		}
	}
	f := r.top()
	f.MarkLine(f.offset, name, int(line))
}
