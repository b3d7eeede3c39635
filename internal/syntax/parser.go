package syntax

import (
	"fmt"
	"strconv"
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
	lines     *cpp.Reader
	scanner   *scan.Scanner
	log       *diag.Log
	fixed     bool
	backslash bool

	st scan.Statement
	cursor
	head
	itemStart int // where an implied DO may begin

	nesting
	depth         int
	earlierErrors int

	names    slab[ast.Name]
	intLits  slab[ast.IntLit]
	args     slab[ast.Arg]
	applies  slab[ast.Apply]
	binaries slab[ast.Binary]
}

// cursor is a place in the current statement.
type cursor struct {
	i   int // the next character, which is never a blank
	end int // just after the last character consumed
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
		p.lines.Fail(p.wholeSpan(), "stopping after %d errors", MaxErrors)
	}
	p.cursor, p.head, p.itemStart, p.blamed = cursor{}, head{}, -1, false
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
		end := p.wholeSpan().End
		p.fail(source.Span{Start: end, End: end}, "expected %s, but the statement ends", what)
	}
	text := p.st.Text
	end := max(p.wordEnd(p.i), p.i+1)
	found := "'" + text[p.i:min(end, p.i+MaxNameLength)] + "'"
	switch r, size := utf8.DecodeRuneInString(text[p.i:]); {
	case r == '\'' || r == '"':
		end, found = p.skipQuoted(p.i), "a character constant"
	case r == utf8.RuneError || r < ' ':
		found = fmt.Sprintf("the byte 0x%02X, which is not ASCII text", text[p.i])
	case r > '~':
		end, found = p.i+size, fmt.Sprintf("the character %#U", r)
	}
	p.fail(p.spanOf(p.i, end), "expected %s, found %s", what, found)
}

// descend counts one level of nesting; the caller decrements p.depth when it returns.
func (p *parser) descend() {
	if p.depth++; p.depth > MaxNesting {
		p.fail(p.spanOf(p.end-1, p.end), "this is nested more than %d deep", MaxNesting)
	}
}

func (p *parser) spanOf(from, to int) source.Span {
	pos := p.st.Pos
	if len(pos) == 0 {
		return source.Span{}
	}
	last := len(pos) - 1
	return source.Span{Start: pos[min(max(from, 0), last)], End: pos[min(max(to-1, 0), last)] + 1}
}

// loc covers what has been consumed since the character at from.
func (p *parser) loc(from int) ast.Loc { return ast.Loc(p.spanOf(from, p.end)) }

func (p *parser) wholeSpan() source.Span { return p.st.Sentinel.To(p.spanOf(0, len(p.st.Text))) }

func (p *parser) stmtLabel() ast.Label {
	return ast.Label{Loc: ast.Loc(p.st.LabelSpan), Value: p.st.Label}
}

func (p *parser) info() ast.StmtInfo {
	return ast.StmtInfo{Loc: ast.Loc(p.wholeSpan()), Label: p.stmtLabel()}
}

func (p *parser) atEnd() bool { return p.i >= len(p.st.Text) }

// at returns the character at i, or 0 outside the statement.
func (p *parser) at(i int) byte {
	if uint(i) < uint(len(p.st.Text)) {
		return p.st.Text[i]
	}
	return 0
}

func (p *parser) peek() byte { return p.at(p.i) }

func (p *parser) skipBlank(i int) int {
	if p.at(i) == ' ' {
		return i + 1
	}
	return i
}

// moveTo consumes everything before end.
func (p *parser) moveTo(end int) { p.cursor = cursor{p.skipBlank(end), end} }

func (p *parser) hasAt(i int, s string) bool {
	return i >= 0 && len(p.st.Text)-i >= len(s) && p.st.Text[i:i+len(s)] == s
}

func (p *parser) accept(punctuation string) bool {
	if !p.hasAt(p.i, punctuation) {
		return false
	}
	p.moveTo(p.i + len(punctuation))
	return true
}

func (p *parser) expect(punctuation string) {
	if !p.accept(punctuation) {
		p.expected("'" + punctuation + "'")
	}
}

// matchAt returns where words end if they are at i, or -1. The blanks between words are optional.
func (p *parser) matchAt(i int, words string) int {
	for k := range len(words) {
		switch {
		case words[k] == ' ':
			i = p.skipBlank(i)
		case p.at(i) == words[k]:
			i++
		default:
			return -1
		}
	}
	return i
}

// keywordEnd is matchAt for a keyword, which in free form must not run into a name.
func (p *parser) keywordEnd(words string) int {
	end := p.matchAt(p.i, words)
	if !p.fixed && isNameByte(p.at(end)) {
		return -1
	}
	return end
}

func (p *parser) keyword(words string) bool {
	end := p.keywordEnd(words)
	if end >= 0 {
		p.moveTo(end)
	}
	return end >= 0
}

// wholeWord consumes words only if no name runs on from them, in either form.
func (p *parser) wholeWord(words string) bool {
	return !isNameByte(p.at(p.matchAt(p.i, words))) && p.keyword(words)
}

// keywordThen consumes words and the punctuation after them, only if both are there.
func (p *parser) keywordThen(words, punctuation string) bool {
	end := p.matchAt(p.i, words)
	if end < 0 || !p.hasAt(p.skipBlank(end), punctuation) {
		return false
	}
	p.moveTo(p.skipBlank(end) + len(punctuation))
	return true
}

func (p *parser) expectKeyword(words string) {
	if !p.keyword(words) {
		p.expected("'" + words + "'")
	}
}

func (p *parser) wordEnd(i int) int {
	for isNameByte(p.at(i)) {
		i++
	}
	return i
}

func (p *parser) digitsEnd(i int) int {
	for isDigit(p.at(i)) {
		i++
	}
	return i
}

// afterName returns the index of what follows the name at i, or -1 if there is no name.
func (p *parser) afterName(i int) int {
	if !isLetter(p.at(i)) {
		return -1
	}
	return p.skipBlank(p.wordEnd(i))
}

// skipQuoted returns the index after the quote that closes the one at i.
func (p *parser) skipQuoted(i int) int {
	text := p.st.Text
	for j := i + 1; j < len(text); j++ {
		if text[j] == text[i] {
			return j + 1
		}
	}
	return len(text)
}

// findOutside returns the index of the first c, or unmatched closing bracket, from i on
// that is not inside brackets or quotes. It returns -1 if there is none.
func (p *parser) findOutside(i int, c byte) int {
	for text, depth := p.st.Text, 0; i < len(text); i++ {
		switch text[i] {
		case '\'', '"':
			i = p.skipQuoted(i) - 1
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return i
			}
		case c:
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// afterGroup returns the index of what follows the brackets that open at i, or -1.
func (p *parser) afterGroup(i int) int {
	if c := p.at(i); c != '(' && c != '[' {
		return -1
	}
	if closing := p.findOutside(i+1, ')'); closing >= 0 {
		return p.skipBlank(closing + 1)
	}
	return -1
}

// atKeywordArg reports whether "name =" comes next.
func (p *parser) atKeywordArg() bool {
	i := p.afterName(p.i)
	return p.at(i) == '=' && p.at(i+1) != '=' && p.at(i+1) != '>'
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

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isQuote(c byte) bool { return c == '\'' || c == '"' }

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '$' }
