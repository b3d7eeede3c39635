package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ferry/internal/ast"
	"ferry/internal/cpp"
	"ferry/internal/diag"
	"ferry/internal/scan"
	"ferry/internal/source"
)

// parser works on the characters of one statement at a time. There are no tokens,
// because in fixed form only the grammar can tell where a keyword ends and a name begins.
type parser struct {
	lines        *cpp.Reader
	scanner      *scan.Scanner
	log          *diag.Log
	fixed        bool
	backslash    bool
	crayPointers bool

	st scan.Statement
	cursor
	head
	itemStart int // where an implied DO may begin

	nesting
	depth         int
	chain         int // the longest chain of operators so far in the current expression
	operands      int // so far in the current statement
	earlierErrors int

	names    slab[ast.Name]
	intLits  slab[ast.IntLit]
	args     slab[ast.Arg]
	applies  slab[ast.Apply]
	binaries slab[ast.Binary]
}

// slab allocates the commonest nodes in batches.
type slab[T any] struct{ free []T }

func (s *slab[T]) add(node T) *T {
	const batch = 64
	if len(s.free) == 0 {
		s.free = make([]T, batch)
	}
	slot := &s.free[0]
	*slot, s.free = node, s.free[1:]
	return slot
}

// next moves to the next statement and classifies it.
func (p *parser) next() {
	if p.st.Kind == scan.Fortran {
		p.lastLabel = p.st.Label
	}
	if p.log.ErrorCount()-p.earlierErrors >= MaxErrors {
		p.lines.Fail(p.endSpan(), "stopping after %d errors", MaxErrors)
	}
	p.cursor, p.head, p.itemStart, p.blamed, p.operands = cursor{}, head{}, -1, false, 0
	if p.lines.Failed() || !p.scanner.Next(&p.st) {
		p.st = scan.Statement{}
		return
	}
	p.classify()
}

// abandon is the panic that leaves a statement after its error has been reported.
type abandon struct{}

// try runs parse, which must consume the rest of the statement, and reports whether it did.
func (p *parser) try(parse func()) (ok bool) {
	defer func(depth int) {
		if ok {
			return
		}
		if cause := recover(); cause != (abandon{}) {
			panic(cause)
		}
		p.depth = depth
	}(p.depth)
	parse()
	if !p.atEnd() {
		p.expected("the end of the statement")
	}
	return true
}

// report logs an error, unless the statement already has one.
func (p *parser) report(span source.Span, format string, args ...any) *diag.Diagnostic {
	if p.st.Broken {
		return &diag.Diagnostic{}
	}
	p.st.Broken = true
	d := p.log.Error(span, format, args...)
	p.scanner.NoteTruncation(d, p.st.Truncated)
	return d
}

func (p *parser) fail(span source.Span, format string, args ...any) {
	p.report(span, format, args...)
	panic(abandon{})
}

func (p *parser) unsupported(span source.Span, feature string) {
	p.log.Unsupported(span, "%s", feature)
	p.confused = true
	panic(abandon{})
}

// expected fails at the next token.
func (p *parser) expected(what string) {
	if p.atEnd() {
		adviseOnToken(p.report(p.endSpan(), "expected %s, but the statement ends", what), p.restOfLine())
		panic(abandon{})
	}
	text := p.st.Text
	end := max(p.wordEnd(p.i), p.i+1)
	found := "'" + text[p.i:min(end, p.i+MaxNameLength)] + "'"
	switch r, size := utf8.DecodeRuneInString(text[p.i:]); {
	case r == '\'' || r == '"':
		end, found = p.skipQuoted(p.i), "a character constant"
	case r == utf8.RuneError || r < ' ':
		p.lines.Fail(p.spanOf(p.i, end), "unexpected byte 0x%02X: source files must be ASCII or UTF-8 text", text[p.i])
		panic(abandon{})
	case r > '~':
		end, found = p.i+size, fmt.Sprintf("the character %#U", r)
	}
	d := p.report(p.spanOf(p.i, end), "expected %s, found %s", what, found)
	if adviseOnToken(d, text[p.i:]); found == "'='" && what == "')'" {
		d.Help("to compare two values, write ==")
	}
	panic(abandon{})
}

// descend counts one level of nesting; the caller decrements p.depth when it returns.
func (p *parser) descend() {
	if p.depth++; p.depth > MaxNesting {
		p.fail(p.spanOf(p.end-1, p.end), "this is nested more than %d deep", MaxNesting)
	}
}

func (p *parser) name() *ast.Name {
	start := p.i
	if !isLetter(p.peek()) {
		p.expected("a name")
	}
	p.moveTo(p.wordEnd(start))
	if p.end-start > MaxNameLength {
		p.fail(p.loc(start).Span(), "a name may have at most %d characters", MaxNameLength)
	}
	return p.names.add(ast.Name{Loc: p.loc(start), Text: p.st.Text[start:p.end]})
}

func (p *parser) optionalName() *ast.Name {
	if !isLetter(p.peek()) {
		return nil
	}
	return p.name()
}

// number reads digits alone, which in fixed form may run into a name.
func (p *parser) number(what string, limit int) int {
	start := p.i
	if !isDigit(p.peek()) {
		p.expected(what)
	}
	p.moveTo(p.digitsEnd(start))
	n, err := strconv.Atoi(p.st.Text[start:p.end])
	if err != nil || n < 1 || n > limit {
		p.fail(p.loc(start).Span(), "%s must be between 1 and %d", what, limit)
	}
	return n
}

func (p *parser) label() ast.Label {
	const maxLabel = 99999
	start := p.i
	value := p.number("a label", maxLabel)
	return ast.Label{Loc: p.loc(start), Value: value}
}

// commaList parses one or more items with commas between them.
func commaList[T any](p *parser, item func() T) []T {
	list := []T{item()}
	for p.accept(",") {
		list = append(list, item())
	}
	return list
}

// closeList consumes the bracket that ends a list.
func (p *parser) closeList(bracket string) {
	if !p.accept(bracket) {
		p.expected("',' or '" + bracket + "'")
	}
}

// parenList parses a commaList in parentheses.
func parenList[T any](p *parser, item func() T) []T {
	p.expect("(")
	list := commaList(p, item)
	p.closeList(")")
	return list
}

// inParens parses one item in parentheses.
func inParens[T any](p *parser, item func() T) T {
	p.expect("(")
	x := item()
	p.expect(")")
	return x
}

// emptyParens consumes "()" if it is next.
func (p *parser) emptyParens() bool { return p.keywordThen("(", ")") }

// oneOf parses a name that must be among words.
func (p *parser) oneOf(words []string) *ast.Name {
	if !slices.Contains(words, p.st.Text[p.i:p.wordEnd(p.i)]) {
		p.expected(alternatives(words))
	}
	return p.name()
}

// alternatives lists words as 'a', 'b' or 'c'.
func alternatives(words []string) string {
	last := "'" + words[len(words)-1] + "'"
	if len(words) == 1 {
		return last
	}
	return "'" + strings.Join(words[:len(words)-1], "', '") + "' or " + last
}
