package format

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Error is a mistake in a format.
type Error struct {
	Offset int // in the text of the format
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// operands says what follows the letters of a descriptor.
type operands uint8

const (
	none          operands = iota
	position               // n
	width                  // [w]
	widthMinimum           // [w[.m]]
	widthDigits            // [w.d]
	widthExponent          // [w.d[Ee]]
	general                // [w[.d[Ee]]]
	derived                // ['type'][(values)]
)

type spelling struct {
	name     string
	code     Code
	operands operands
	rounding Rounding
}

// spellings lists a name before any other that is a prefix of it.
var spellings = [...]spelling{
	{name: "I", code: I, operands: widthMinimum},
	{name: "F", code: F, operands: widthDigits},
	{name: "A", code: A, operands: width},
	{name: "EN", code: EN, operands: widthExponent},
	{name: "ES", code: ES, operands: widthExponent},
	{name: "EX", code: EX, operands: widthExponent},
	{name: "E", code: E, operands: widthExponent},
	{name: "G", code: G, operands: general},
	{name: "L", code: L, operands: width},
	{name: "BN", code: BlankNull},
	{name: "BZ", code: BlankZero},
	{name: "B", code: B, operands: widthMinimum},
	{name: "O", code: O, operands: widthMinimum},
	{name: "Z", code: Z, operands: widthMinimum},
	{name: "DT", code: DT, operands: derived},
	{name: "DC", code: DecimalComma},
	{name: "DP", code: DecimalPoint},
	{name: "D", code: D, operands: widthExponent},
	{name: "TL", code: TL, operands: position},
	{name: "TR", code: TR, operands: position},
	{name: "T", code: T, operands: position},
	{name: "SP", code: SignPlus},
	{name: "SS", code: SignDefault},
	{name: "S", code: SignDefault},
	{name: "RU", code: Round, rounding: RoundUp},
	{name: "RD", code: Round, rounding: RoundDown},
	{name: "RZ", code: Round, rounding: RoundZero},
	{name: "RN", code: Round, rounding: RoundNearest},
	{name: "RC", code: Round, rounding: RoundCompatible},
	{name: "RP", code: Round, rounding: RoundDefault},
	{name: "/", code: Slash},
	{name: ":", code: Colon},
	{name: "$", code: NoAdvance},
}

// Parse parses a format, ignoring what follows its closing parenthesis.
// As in other compilers, commas between descriptors are optional.
func Parse(text string) (*Format, *Error) {
	p := parser{text: text}
	if !p.accept("(") {
		p.fail("a format must begin with '('")
	}
	for p.err == nil && !p.done {
		p.item()
	}
	if p.err != nil {
		return nil, p.err
	}
	return &Format{Text: text, edits: p.edits, reversion: p.reversion, reusable: hasData(p.edits[p.reversion:])}, nil
}

func hasData(edits []Edit) bool {
	return slices.ContainsFunc(edits, func(e Edit) bool { return e.Code.IsData() })
}

type parser struct {
	text      string
	at        int
	edits     []Edit
	open      []int // the groups that are not closed yet
	reversion int
	done      bool
	err       *Error
}

func (p *parser) fail(reason string, args ...any) {
	if p.err == nil {
		p.err = &Error{min(p.at, len(p.text)), fmt.Sprintf(reason, args...)}
	}
}

// peek skips blanks and returns the next character in upper case, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; {
		case 'a' <= c && c <= 'z':
			return c - 'a' + 'A'
		case c != ' ' && c != '\t' && c != '\r' && c != '\n':
			return c
		}
	}
	return 0
}

func (p *parser) accept(word string) bool {
	start := p.at
	for i := range len(word) {
		if p.peek() != word[i] {
			p.at = start
			return false
		}
		p.at++
	}
	return true
}

// number reads an unsigned number, or returns Absent.
func (p *parser) number() int {
	n := Absent
	for c := p.peek(); '0' <= c && c <= '9'; c = p.peek() {
		if n = max(n, 0)*10 + int(c-'0'); n > math.MaxInt32 {
			p.fail("this number is too large")
			return 1
		}
		p.at++
	}
	return n
}

func (p *parser) required(what string) int {
	n := p.number()
	if n == Absent {
		p.fail("expected %s", what)
	}
	return n
}

func (p *parser) signed(what string) int {
	if p.accept("-") {
		return -p.required(what)
	}
	p.accept("+")
	return p.required(what)
}

func (p *parser) item() {
	c := p.peek()
	e := Edit{Repeat: 1, Width: Absent, Digits: Absent, Exponent: Absent, Offset: p.at}
	switch {
	case p.at == len(p.text):
		p.fail("the format lacks a closing ')'")
	case p.accept(","):
	case p.accept(")"):
		p.closeGroup(e)
	case p.accept("*("):
		e.Repeat = unlimited
		p.openGroup(e)
	case c == '\'' || c == '"':
		e.Code, e.Text = Literal, p.quoted()
		p.edits = append(p.edits, e)
	case c == '+' || c == '-':
		e.Code, e.Width = P, p.signed("a scale factor")
		if !p.accept("P") {
			p.fail("expected P after a signed number")
		}
		p.edits = append(p.edits, e)
	default:
		p.counted(e, p.number())
	}
}

// counted parses what may follow a number n, which may be Absent.
func (p *parser) counted(e Edit, n int) {
	switch {
	case n != Absent && p.accept("P"):
		e.Code, e.Width = P, n
	case n == 0:
		p.fail("a count must be positive")
	case p.accept("X"):
		e.Code, e.Width = TR, max(n, 1)
	case n != Absent && p.accept("H"):
		if n > len(p.text)-p.at {
			p.fail("the Hollerith text runs past the end of the format")
			return
		}
		e.Code, e.Text = Literal, p.text[p.at:p.at+n]
		p.at += n
	case p.accept("("):
		e.Repeat = max(n, 1)
		p.openGroup(e)
		return
	default:
		e.Repeat = max(n, 1)
		p.descriptor(&e)
		if n != Absent && !e.Code.IsData() && e.Code != Slash {
			p.fail("this edit descriptor cannot be repeated")
		}
	}
	p.edits = append(p.edits, e)
}

func (p *parser) openGroup(e Edit) {
	if len(p.open) == 0 {
		p.reversion = len(p.edits)
	}
	e.Code = groupStart
	p.open = append(p.open, len(p.edits))
	p.edits = append(p.edits, e)
}

func (p *parser) closeGroup(e Edit) {
	if len(p.open) == 0 {
		e.Code, p.done = End, true
	} else {
		start := p.open[len(p.open)-1]
		if p.edits[start].Repeat == unlimited && !hasData(p.edits[start:]) {
			p.fail("*( ) needs a data edit descriptor")
		}
		e.Code, p.open = groupEnd, p.open[:len(p.open)-1]
	}
	p.edits = append(p.edits, e)
}

func (p *parser) descriptor(e *Edit) {
	for i := range spellings {
		if s := &spellings[i]; p.accept(s.name) {
			e.Code, e.Rounding = s.code, s.rounding
			p.operands(e, s)
			return
		}
	}
	if p.at == len(p.text) {
		p.fail("the format lacks a closing ')'")
		return
	}
	p.fail("unexpected %q", p.text[p.at:p.at+1])
}

func (p *parser) operands(e *Edit, s *spelling) {
	switch s.operands {
	case none:
	case position:
		if e.Width = p.number(); e.Width <= 0 {
			p.fail("%s needs a positive number", s.name)
		}
	case width:
		if e.Width = p.number(); e.Width == 0 && e.Code == A {
			p.fail("the width of A must be positive")
		}
	case derived:
		p.derived(e)
	case widthMinimum, widthDigits, widthExponent, general:
		p.numeric(e, s)
	}
}

func (p *parser) numeric(e *Edit, s *spelling) {
	if e.Width = p.number(); e.Width == Absent {
		return
	}
	if !p.accept(".") {
		if s.operands != widthMinimum && (s.operands != general || e.Width != 0) {
			p.fail("expected '.' and a number of digits after %s%d", s.name, e.Width)
		}
		return
	}
	e.Digits = p.required("a number of digits after '.'")
	if s.operands != widthExponent && s.operands != general {
		return
	}
	if start := p.at; p.accept("E") {
		if e.Exponent = p.number(); e.Exponent == Absent {
			p.at = start
		}
	}
}

func (p *parser) derived(e *Edit) {
	if c := p.peek(); c == '\'' || c == '"' {
		e.Text = p.quoted()
	}
	if !p.accept("(") {
		return
	}
	for more := true; more; more = p.accept(",") {
		e.Values = append(e.Values, int32(p.signed("a number in the list of DT")))
	}
	if !p.accept(")") {
		p.fail("expected ')' after the list of DT")
	}
}

func (p *parser) quoted() string {
	quote := p.text[p.at : p.at+1]
	for end := p.at + 1; end < len(p.text); end++ {
		if p.text[end] != quote[0] {
			continue
		}
		if end++; end == len(p.text) || p.text[end] != quote[0] {
			text := p.text[p.at+1 : end-1]
			p.at = end
			return strings.ReplaceAll(text, quote+quote, quote)
		}
	}
	p.fail("this string has no closing %s", quote)
	return ""
}
