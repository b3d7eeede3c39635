package ptx

import (
	"math"
	"strconv"
	"strings"
)

// A scanner splits text into words, strings and single marks. A word keeps its dots.
type scanner struct {
	rest  string
	token string // empty at the end
	line  int
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c == '%' || c == '.'
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (s *scanner) skipBlanks() {
	for s.rest != "" {
		switch c := s.rest[0]; {
		case c == '\n':
			s.line++
			s.rest = s.rest[1:]
		case c <= ' ':
			s.rest = s.rest[1:]
		case strings.HasPrefix(s.rest, "//"):
			s.dropLine()
		case strings.HasPrefix(s.rest, "/*"):
			var comment string
			comment, s.rest, _ = strings.Cut(s.rest, "*/")
			s.line += strings.Count(comment, "\n")
		default:
			return
		}
	}
}

func (s *scanner) dropLine() {
	_, s.rest, _ = strings.Cut(s.rest, "\n")
	s.line++
}

// next returns the current token and moves to the one after it.
func (s *scanner) next() string {
	s.skipBlanks()
	n := 0
	for n < len(s.rest) && isWordByte(s.rest[n]) {
		if n++; strings.HasPrefix(s.rest[n:], "::") {
			n += 2
		}
	}
	if n == 0 && s.rest != "" {
		if n = 1; s.rest[0] == '"' {
			n = strings.IndexByte(s.rest[1:], '"') + 2
		}
	}
	token := s.token
	s.token, s.rest = s.rest[:n], s.rest[n:]
	return token
}

func (s *scanner) accept(token string) bool {
	if s.token != token {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		Fail(s.line, "expected %q but found %q", token, s.token)
	}
}

func (s *scanner) skipPast(token string) {
	for s.token != "" && s.next() != token {
	}
}

func (s *scanner) name() string {
	if s.token == "" || !isWordByte(s.token[0]) || isDigit(s.token[0]) || s.token[0] == '.' {
		Fail(s.line, "expected a name but found %q", s.token)
	}
	return s.next()
}

func (s *scanner) count() int { return int(s.number().Value) }

func (s *scanner) number() Operand {
	negative := s.accept("-")
	line, text := s.line, strings.ToLower(s.next())
	var o Operand
	var err error
	switch {
	case strings.HasPrefix(text, "0f"):
		o.Kind = Single
		o.Value, err = strconv.ParseUint(text[2:], 16, 32)
	case strings.HasPrefix(text, "0d"):
		o.Kind = Double
		o.Value, err = strconv.ParseUint(text[2:], 16, 64)
	case strings.Contains(text, "."):
		var x float64
		if x, err = strconv.ParseFloat(text, 64); negative {
			x = -x
		}
		o = Operand{Kind: Double, Value: math.Float64bits(x)}
	default:
		if o.Value, err = strconv.ParseUint(strings.TrimSuffix(text, "u"), 0, 64); negative {
			o.Value = -o.Value
		}
	}
	if err != nil {
		Fail(line, "expected a number but found %q", text)
	}
	return o
}
