package cpp

import (
	"bytes"
	"strings"

	"ferry/internal/source"
)

// expansion rescans a stack of inputs: the text it was given, under the bodies of the macros in progress.
type expansion struct {
	r          *Reader
	inputs     []input
	out        text
	readsLines bool // a comment or an argument list may run on to further lines
	condition  bool // this is an #if: defined is an operator, and ! is no comment
}

type input struct {
	text
	i     int
	macro *macro
}

// take consumes the input up to end.
func (in *input) take(end int) text {
	t := in.slice(in.i, end)
	in.i = end
	return t
}

func (r *Reader) expandLine(line Line) Line {
	start := r.codeStart(line.Text)
	work, splice := r.survey(line.Text, start)
	if !work {
		return line
	}
	t := textOf(line)
	if splice {
		t = r.spliced(t)
	}
	e := expansion{r: r, inputs: []input{{text: t}}, readsLines: true}
	e.out.add(e.inputs[0].take(min(start, len(t.bytes))))
	e.run()
	line.Text, line.Map = string(e.out.bytes), append([]source.Pos{}, e.out.pos...)
	for i, p := range line.Map {
		line.Map[i] = abs(p)
	}
	return line
}

// codeStart returns where macros may begin: after a sentinel or a continuation mark, and nowhere in a comment line.
func (r *Reader) codeStart(line string) int {
	i := skipBlanks(line, 0)
	if i == len(line) {
		return i
	}
	fixed := r.opts.FixedForm
	word := line[:wordEnd(line, 0)]
	switch {
	case fixed && strings.HasPrefix(line, "     ") && i == 5:
		return 6
	case line[i] != '!' && (!fixed || !strings.Contains("cC*", line[:1])):
		return 0
	case len(word) > 1 && r.macros[word] != nil:
		return 0
	case !hasPrefixAt(line, i+1, "$"):
		return len(line)
	case fixed && i == 0 && len(line) > 6 && isWordByte(line[2]):
		return 6
	}
	return wordEnd(line, i+2)
}

// survey reports whether the code from start on needs the preprocessor, and whether it ends in a backslash.
func (r *Reader) survey(line string, start int) (work, splice bool) {
	for i := start; i < len(line); {
		switch c := line[i]; {
		case isWordByte(c):
			end := wordEnd(line, i)
			work = work || r.initials[c] && r.macros[line[i:end]] != nil
			i = end
		case isQuote(c):
			i = quotedEnd(line, i)
		case c == '!':
			return work, false
		default:
			work = work || hasPrefixAt(line, i, "/*")
			i++
		}
	}
	splice = start < len(line) && line[len(line)-1] == '\\'
	return work || splice, splice
}

// expandText expands the macros in t, which is complete in itself.
func (r *Reader) expandText(t text) text {
	e := expansion{r: r, inputs: []input{{text: t}}}
	e.run()
	return e.out
}

// top returns the innermost input that has text left, or nil.
func (e *expansion) top() *input {
	for n := len(e.inputs); n > 0; n-- {
		in := &e.inputs[n-1]
		if in.i < len(in.bytes) && !e.r.failed {
			return in
		}
		if in.macro != nil {
			in.macro.active = false
			e.r.depth--
		}
		e.inputs = e.inputs[:n-1]
	}
	return nil
}

func (e *expansion) run() {
	for in := e.top(); in != nil; in = e.top() {
		switch c := in.bytes[in.i]; {
		case isWordByte(c):
			e.word(in.take(wordEnd(in.bytes, in.i)))
		case isQuote(c):
			e.out.add(in.take(quotedEnd(in.bytes, in.i)))
		case hasPrefixAt(in.bytes, in.i, "/*"):
			e.skipComment()
		case c == '!' && !e.condition && !hasPrefixAt(in.bytes, in.i, "!$"):
			e.out.add(in.take(len(in.bytes)))
		default:
			e.out.add(in.take(in.i + 1))
		}
	}
}

// skipComment passes over the C comment that starts the top input.
func (e *expansion) skipComment() {
	in := e.top()
	opening := in.take(in.i + len("/*")).span()
	for {
		if end := bytes.Index(in.bytes[in.i:], []byte("*/")); end >= 0 {
			in.i += end + len("*/")
			return
		}
		line, ok := Line{}, false
		if e.readsLines && in.macro == nil {
			line, ok = e.r.rawLine()
		}
		if !ok {
			e.r.Fail(opening, "this C comment is not closed")
			return
		}
		*in = input{text: textOf(line)}
	}
}

func (e *expansion) word(name text) {
	m := e.r.macros[string(name.bytes)]
	switch {
	case e.condition && string(name.bytes) == "defined":
		e.defined(name)
	case m == nil || name.pos[0] < 0:
		e.out.add(name)
	case m.active:
		e.out.add(name)
		e.out.pos[len(e.out.pos)-len(name.pos)] = -name.pos[0]
	case !m.function:
		e.push(m, nil, name.span())
	default:
		blanks := e.blanks()
		if !e.accept('(') {
			e.out.add(name)
			e.out.add(blanks)
		} else if args, use, ok := e.arguments(m, name.span()); ok {
			e.push(m, args, use)
		}
	}
}

func (e *expansion) blanks() (t text) {
	for in := e.top(); in != nil && isBlank(in.bytes[in.i]); in = e.top() {
		t.add(in.take(skipBlanks(in.bytes, in.i)))
	}
	return t
}

func (e *expansion) accept(c byte) bool {
	in := e.top()
	if in == nil || in.bytes[in.i] != c {
		return false
	}
	in.i++
	return true
}

// defined replaces "defined NAME" or "defined(NAME)" with 0 or 1.
func (e *expansion) defined(operator text) {
	e.blanks()
	parenthesized := e.accept('(')
	e.blanks()
	var name []byte
	if in := e.top(); in != nil {
		name = in.take(wordEnd(in.bytes, in.i)).bytes
	}
	e.blanks()
	value := " 0 "
	if len(name) == 0 || parenthesized && !e.accept(')') {
		e.r.Fail(operator.span(), "expected a macro name after defined")
	} else if e.r.macros[string(name)] != nil {
		value = " 1 "
	}
	e.out.addAt(value, operator.pos[0])
}

// arguments reads a macro's arguments, after the opening parenthesis, and returns them with the span of the whole use.
func (e *expansion) arguments(m *macro, name source.Span) (args []text, use source.Span, ok bool) {
	var arg text
	for depth := 0; ; {
		in := e.top()
		if in == nil {
			if arg, ok = e.continueArguments(arg); !ok {
				e.r.Fail(name, "the arguments of macro %s have no closing parenthesis", m.name)
				return nil, name, false
			}
			continue
		}
		switch c := in.bytes[in.i]; {
		case isQuote(c):
			arg = e.quotedArgument(arg, c)
		case hasPrefixAt(in.bytes, in.i, "/*"):
			e.skipComment()
		case c == '!' && !e.condition && bytes.HasSuffix(arg.trim().bytes, []byte("&")):
			in.i = len(in.bytes)
		case c == ')' && depth == 0:
			use = name.To(in.take(in.i + 1).span())
			args, ok = e.matchParams(m, append(args, arg.trim()), use)
			return args, use, ok
		case c == ',' && depth == 0 && (!m.variadic || len(args) < len(m.params)-1):
			in.i++
			args, arg = append(args, arg.trim()), text{}
		default:
			switch c {
			case '(':
				depth++
			case ')':
				depth--
			}
			arg.add(in.take(in.i + 1))
		}
	}
}

// quotedArgument adds the string that starts the top input to arg. Fortran may continue it on further lines.
func (e *expansion) quotedArgument(arg text, quote byte) text {
	in := e.top()
	arg.add(in.take(in.i + 1))
	for {
		if end := bytes.IndexByte(in.bytes[in.i:], quote); end >= 0 {
			arg.add(in.take(in.i + end + 1))
			return arg
		}
		arg.add(in.take(len(in.bytes)))
		if e.top() != nil || !bytes.HasSuffix(arg.trim().bytes, []byte("&")) {
			return arg
		}
		continued, ok := e.continueArguments(arg)
		if arg, in = continued, e.top(); !ok || in == nil {
			return arg
		}
	}
}

// continueArguments moves on to the next line, dropping Fortran's continuation marks.
func (e *expansion) continueArguments(arg text) (text, bool) {
	if !e.readsLines || e.r.failed {
		return arg, false
	}
	line, ok := e.r.rawLine()
	end := len(bytes.TrimSuffix(bytes.TrimRight(arg.bytes, " \t"), []byte("&")))
	arg = text{arg.bytes[:end], arg.pos[:end]}
	start := e.r.codeStart(line.Text)
	if i := skipBlanks(line.Text, start); hasPrefixAt(line.Text, i, "&") {
		start = i + 1
	}
	e.inputs = append(e.inputs, input{text: textOf(line), i: start})
	return arg, ok
}

func (e *expansion) matchParams(m *macro, args []text, use source.Span) ([]text, bool) {
	switch {
	case len(m.params) == 0 && len(args) == 1 && len(args[0].bytes) == 0:
		return nil, true
	case m.variadic && len(args) == len(m.params)-1:
		return append(args, text{}), true
	case len(args) != len(m.params):
		noun := "arguments"
		if len(m.params) == 1 {
			noun = "argument"
		}
		d := e.r.Fail(use, "macro %s takes %d %s, but is given %d", m.name, len(m.params), noun, len(args))
		if m.span.IsValid() {
			d.Note(m.span, "%s is defined here", m.name)
		}
		return nil, false
	}
	return args, true
}

// push substitutes the arguments into the body of m, and makes that the next input.
func (e *expansion) push(m *macro, args []text, use source.Span) {
	r := e.r
	at, err := r.set.AddExpansion(source.Expansion{Name: m.name, Use: use, Definition: m.span})
	if err != nil {
		r.Fail(use, "%v", err)
		return
	}
	if r.depth++; r.depth > MaxMacroDepth {
		r.Fail(use, "macros are nested more than %d deep", MaxMacroDepth)
		return
	}
	var body text
	if m.builtin != nil {
		body.addAt(m.builtin(r, use.Start), at)
	}
	for _, p := range m.parts {
		before := len(body.bytes)
		e.substitute(&body, p, args, at)
		if r.produced += len(body.bytes) - before + 1; r.produced > MaxExpansion {
			r.Fail(use, "macros make this line longer than %d characters", MaxExpansion)
			return
		}
	}
	m.active = true
	e.inputs = append(e.inputs, input{text: body, macro: m})
}

func (e *expansion) substitute(body *text, p part, args []text, at source.Pos) {
	switch p.use {
	case useLiteral:
		body.addAt(p.literal, at)
	case useQuoted:
		body.addAt(quote(string(args[p.param].bytes)), at)
	case useRaw:
		body.add(args[p.param])
	case useExpanded:
		inner := expansion{r: e.r, inputs: []input{{text: args[p.param]}}, condition: e.condition}
		inner.run()
		body.add(inner.out)
	}
}
