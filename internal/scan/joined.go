package scan

import (
	"bytes"
	"strconv"
	"strings"

	"ferry/internal/source"
)

// joined gathers the significant characters of a line and its continuations.
type joined struct {
	keepBlanks bool

	kind       Kind
	sentinel   source.Span
	text       []byte
	pos        []source.Pos
	semicolons []int
	truncated  source.Span
	broken     bool

	quote        byte // the quote of the open character constant
	hollerith    int  // characters left in the open Hollerith constant
	literalStart int  // where either began
}

func (j *joined) reset(kind Kind, sentinel source.Span) {
	*j = joined{keepBlanks: j.keepBlanks, kind: kind, sentinel: sentinel, text: j.text[:0], pos: j.pos[:0]}
}

func (j *joined) inLiteral() bool { return j.quote != 0 || j.hollerith > 0 }

func (j *joined) literalSpan() source.Span {
	return source.Span{Start: j.pos[j.literalStart], End: j.pos[len(j.pos)-1] + 1}
}

func (j *joined) put(c byte, pos source.Pos) {
	j.text = append(j.text, c)
	j.pos = append(j.pos, pos)
}

// add takes the line from byte i on. It returns where it stopped: at a comment,
// at the ampersand that continues a free-form line, or at the end.
func (j *joined) add(l *line, i int) int {
	for text := l.Text; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '&' && j.keepBlanks && j.continues(text, i+1):
			return i
		case j.inLiteral():
			j.addLiteral(c, l.Pos(i))
		case isBlank(c):
			j.addBlank(l.Pos(i))
			i = skipBlanks(text, i) - 1
		case c == '!':
			return i
		default:
			j.addCode(lower(c), l.Pos(i))
		}
	}
	return i
}

// continues reports whether an ampersand just before i is a continuation mark.
func (j *joined) continues(text string, i int) bool {
	if j.inLiteral() {
		return skipBlanks(text, i) == len(text)
	}
	return onlyComment(text, i)
}

func (j *joined) addBlank(pos source.Pos) {
	if n := len(j.text); j.keepBlanks && n > 0 && j.text[n-1] != ' ' {
		j.put(' ', pos)
	}
}

func (j *joined) addCode(c byte, pos source.Pos) {
	switch c {
	case '\'', '"':
		j.quote, j.literalStart = c, len(j.text)
	case ';':
		if j.kind == Fortran {
			j.semicolons = append(j.semicolons, len(j.text))
		}
	case 'h':
		if count, start := j.hollerithCount(); count > 0 {
			j.hollerith, j.literalStart = count, start
			j.put('H', pos)
			c = '\''
		}
	}
	j.put(c, pos)
}

func (j *joined) addLiteral(c byte, pos source.Pos) {
	j.put(c, pos)
	if j.hollerith == 0 {
		if c == j.quote {
			j.quote = 0
		}
		return
	}
	if c == '\'' {
		j.put(c, pos)
	}
	if j.hollerith--; j.hollerith == 0 {
		j.put('\'', pos)
	}
}

// hollerithCount returns the count, and where it starts, if an H at this point begins a Hollerith constant.
// The digits must stand where a constant can: in REAL*8 H and DO 10 H = 1, 2 they do not.
func (j *joined) hollerithCount() (count, start int) {
	start = len(j.text)
	for start > 0 && isDigit(j.text[start-1]) {
		start--
	}
	before := bytes.TrimRight(j.text[:start], " ")
	if start == len(j.text) || len(before) < 2 || j.kind != Fortran {
		return 0, 0
	}
	last, earlier := before[len(before)-1], bytes.TrimRight(before[:len(before)-1], " ")
	switch {
	case strings.IndexByte("([,/=)", last) >= 0:
	case last == '*' && len(earlier) > 0 && isDigit(earlier[len(earlier)-1]):
	case last == '.' && len(earlier) > 0 && isLetter(earlier[len(earlier)-1]):
	case bytes.IndexByte([]byte(`xp:$)'"`), last) >= 0 && j.inFormat():
	default:
		return 0, 0
	}
	count, err := strconv.Atoi(string(j.text[start:]))
	if err != nil {
		return 0, 0
	}
	return count, start
}

func (j *joined) inFormat() bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(j.text, "0123456789 "), []byte("format"))
	return ok && isDigit(j.text[0]) && bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte("("))
}
