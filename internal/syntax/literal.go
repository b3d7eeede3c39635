package syntax

import (
	"strconv"
	"strings"

	"ferry/internal/ast"
)

// numeric parses whatever starts with a digit or a decimal point.
func (p *parser) numeric() ast.Expr {
	start, text := p.i, p.st.Text
	digits := p.digitsEnd(start)
	if marker := p.skipBlank(digits); p.at(marker) == 'H' {
		p.moveTo(marker + 1)
		value := p.quoted()
		p.log.Extension(p.loc(start).Span(), "a Hollerith constant")
		return &ast.HollerithLit{Loc: p.loc(start), Value: value}
	}
	if p.at(digits) == '_' && isQuote(p.at(digits+1)) {
		kind := p.digitString()
		p.expect("_")
		return p.stringOrSubstring(start, kind)
	}
	mantissa := digits
	if p.at(digits) == '.' && p.dottedEnd(digits) < 0 {
		mantissa = p.digitsEnd(digits + 1)
	}
	end := p.exponentEnd(mantissa)
	p.moveTo(end)
	kind := p.kindSuffix()
	if end == digits {
		return p.intLits.add(ast.IntLit{Loc: p.loc(start), Digits: text[start:end], Kind: kind})
	}
	x := &ast.RealLit{Loc: p.loc(start), Text: text[start:end], Kind: kind}
	if end > mantissa {
		x.Exponent = text[mantissa]
		x.Text = text[start:mantissa] + "e" + text[mantissa+1:end]
	}
	return x
}

// exponentEnd returns the end of the exponent at i, or i if there is none.
func (p *parser) exponentEnd(i int) int {
	if c := p.at(i); c != 'e' && c != 'd' && c != 'q' {
		return i
	}
	digits := i + 1
	if c := p.at(digits); c == '+' || c == '-' {
		digits++
	}
	if !isDigit(p.at(digits)) {
		return i
	}
	return p.digitsEnd(digits)
}

// digitString parses digits that have no kind and no exponent.
func (p *parser) digitString() ast.Expr {
	start := p.i
	p.moveTo(p.digitsEnd(start))
	return p.intLits.add(ast.IntLit{Loc: p.loc(start), Digits: p.st.Text[start:p.end]})
}

func (p *parser) kindSuffix() ast.Expr {
	switch {
	case p.at(p.end) != '_' || !p.accept("_"):
		return nil
	case isDigit(p.peek()):
		return p.digitString()
	}
	return p.name()
}

func (p *parser) logical() ast.Expr {
	start := p.i
	value := p.accept(".true.")
	if !value && !p.accept(".false.") {
		p.expected("an expression")
	}
	kind := p.kindSuffix()
	return &ast.LogicalLit{Loc: p.loc(start), Value: value, Kind: kind}
}

// quoted consumes a character constant and returns what is between its quotes.
func (p *parser) quoted() string {
	start, quote := p.i, p.st.Text[p.i:p.i+1]
	end := p.skipQuoted(start)
	for p.hasAt(end, quote) {
		end = p.skipQuoted(end)
	}
	p.moveTo(end)
	return strings.ReplaceAll(strings.TrimSuffix(p.st.Text[start+1:end], quote), quote+quote, quote)
}

// prefixedString parses kind_'text' and z'ff'.
func (p *parser) prefixedString() ast.Expr {
	start, end := p.i, p.wordEnd(p.i)
	if base := bozBase(p.peek()); base != 0 && end == start+1 {
		p.moveTo(end)
		return p.boz(start, base, p.quoted())
	}
	if p.at(end-1) != '_' {
		return p.variable()
	}
	kind := &ast.Name{Loc: ast.Loc(p.spanOf(start, end-1)), Text: p.st.Text[start : end-1]}
	p.moveTo(end)
	return p.stringOrSubstring(start, kind)
}

func (p *parser) stringOrSubstring(start int, kind ast.Expr) ast.Expr {
	value := p.quoted()
	if base := bozBase(p.at(p.end)); base != 0 && kind == nil && !isNameByte(p.at(p.end+1)) {
		p.moveTo(p.end + 1)
		p.log.Extension(p.loc(start).Span(), "a BOZ constant with its letter last")
		return p.boz(start, base, value)
	}
	x := &ast.StringLit{Loc: p.loc(start), Value: p.escaped(value), Kind: kind}
	if p.peek() == '(' {
		return p.apply(start, x)
	}
	return x
}

func bozBase(letter byte) int {
	switch letter {
	case 'b':
		return 2
	case 'o':
		return 8
	case 'z', 'x':
		return 16
	}
	return 0
}

func (p *parser) boz(start, base int, digits string) ast.Expr {
	digits = strings.ToLower(digits)
	if digits == "" || strings.Trim(digits, "0123456789abcdef"[:base]) != "" {
		p.fail(p.loc(start).Span(), "this constant must consist of digits in base %d", base)
	}
	return &ast.BOZLit{Loc: p.loc(start), Base: base, Digits: digits}
}

// escaped resolves the escapes of -fbackslash, if it is on. An unknown one stays as it is.
func (p *parser) escaped(s string) string {
	if !p.backslash {
		return s
	}
	var out strings.Builder
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 {
			return out.String() + s
		}
		out.WriteString(s[:i])
		s = s[i:]
		value, isWide, rest, err := strconv.UnquoteChar(s, 0)
		switch {
		case strings.HasPrefix(s, `\0`):
			value, isWide, rest = 0, false, s[2:]
		case err != nil || isDigit(s[1]):
			value, isWide, rest = '\\', false, s[1:]
		}
		if isWide {
			out.WriteRune(value)
		} else {
			out.WriteByte(byte(value))
		}
		s = rest
	}
}
