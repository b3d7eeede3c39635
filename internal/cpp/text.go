package cpp

import (
	"strings"

	"ferry/internal/source"
)

// text is bytes with their positions. A negated position marks the first byte
// of a macro name that was met inside its own expansion and is never expanded again.
type text struct {
	bytes []byte
	pos   []source.Pos
}

func textOf(line Line) text {
	t := text{[]byte(line.Text), make([]source.Pos, len(line.Text))}
	for i := range t.pos {
		t.pos[i] = line.Base + source.Pos(i)
	}
	return t
}

func (t text) slice(from, to int) text { return text{t.bytes[from:to:to], t.pos[from:to:to]} }

func (t text) from(i int) text { return t.slice(i, len(t.bytes)) }

func (t *text) add(u text) {
	t.bytes = append(t.bytes, u.bytes...)
	t.pos = append(t.pos, u.pos...)
}

// addAt appends s with every byte at one position.
func (t *text) addAt(s string, pos source.Pos) {
	t.bytes = append(t.bytes, s...)
	for range len(s) {
		t.pos = append(t.pos, pos)
	}
}

func (t text) trim() text {
	end := len(t.bytes)
	for end > 0 && isBlank(t.bytes[end-1]) {
		end--
	}
	return t.slice(skipBlanks(t.bytes[:end], 0), end)
}

func (t text) span() source.Span {
	if len(t.pos) == 0 {
		return source.Span{}
	}
	return source.Span{Start: abs(t.pos[0]), End: abs(t.pos[len(t.pos)-1]) + 1}
}

func abs(p source.Pos) source.Pos { return max(p, -p) }

type chars interface{ ~string | ~[]byte }

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\f' || c == '\r' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isQuote(c byte) bool { return c == '\'' || c == '"' }

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' }

func skipBlanks[S chars](s S, i int) int {
	for i < len(s) && isBlank(s[i]) {
		i++
	}
	return i
}

// wordEnd returns the end of the name or number at i.
func wordEnd[S chars](s S, i int) int {
	for i < len(s) && isWordByte(s[i]) {
		i++
	}
	return i
}

// quotedEnd returns the end of the quoted text at i, which is the end of s if it is not closed.
func quotedEnd[S chars](s S, i int) int {
	for j := i + 1; j < len(s); j++ {
		if s[j] == s[i] {
			return j + 1
		}
	}
	return len(s)
}

func hasPrefixAt[S chars](s S, i int, prefix string) bool {
	return len(s)-i >= len(prefix) && string(s[i:i+len(prefix)]) == prefix
}

// quote returns s as a Fortran character constant.
func quote(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }
