package syntax

import (
	"ferry/internal/ast"
	"ferry/internal/source"
)

// cursor is a place in the current statement.
type cursor struct {
	i   int // the next character, which is never a blank
	end int // just after the last character consumed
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

// endSpan is the place just after the statement.
func (p *parser) endSpan() source.Span {
	end := p.wholeSpan().End
	return source.Span{Start: end, End: end}
}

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

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isQuote(c byte) bool { return c == '\'' || c == '"' }

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '$' }
