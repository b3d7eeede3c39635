package syntax

import (
	"strings"

	"ferry/internal/ast"
	"ferry/internal/diag"
)

// maxTypeBytes bounds the n of REAL*n, far above any that the checker accepts.
const maxTypeBytes = 9999

// intrinsicKeyword consumes the keyword of an intrinsic type with match, which is p.keyword or p.wholeWord.
func (p *parser) intrinsicKeyword(match func(string) bool) (ast.TypeKind, bool) {
	for kind := ast.TypeInteger; kind <= ast.TypeCharacter; kind++ {
		if match(kind.String()) {
			return kind, true
		}
	}
	return 0, false
}

// declaredType parses the type of a declaration or a function, or returns nil if none is next.
// In IMPLICIT, the last parentheses hold letters and are not the type's.
func (p *parser) declaredType(inImplicit bool) *ast.TypeSpec {
	start := p.i
	if base, ok := p.intrinsicKeyword(p.keyword); ok {
		if inImplicit && p.peek() == '(' && p.at(p.afterGroup(p.i)) != '(' {
			return &ast.TypeSpec{Loc: p.loc(start), Base: base}
		}
		return p.intrinsicType(start, base)
	}
	var t *ast.TypeSpec
	switch {
	case p.keyword("byte"):
		p.log.Extension(p.loc(start).Span(), "the type BYTE")
		return &ast.TypeSpec{Loc: p.loc(start), Base: ast.TypeInteger, Bytes: 1}
	case p.keywordThen("type", "("):
		if t = (&ast.TypeSpec{Base: ast.TypeDerived}); !p.accept("*") {
			t = p.bareType()
		}
	case p.keywordThen("class", "("):
		if t = (&ast.TypeSpec{}); !p.accept("*") {
			t = p.derivedType()
		}
		t.Base = ast.TypeClass
	default:
		return nil
	}
	p.expect(")")
	t.Loc = p.loc(start)
	return t
}

// bareType parses an intrinsic type or the name of a derived one.
func (p *parser) bareType() *ast.TypeSpec {
	start := p.i
	if base, ok := p.intrinsicKeyword(p.wholeWord); ok {
		return p.intrinsicType(start, base)
	}
	return p.derivedType()
}

func (p *parser) derivedType() *ast.TypeSpec {
	start := p.i
	t := &ast.TypeSpec{Base: ast.TypeDerived, Name: p.name()}
	if p.peek() == '(' {
		t.Params = p.arguments()
	}
	t.Loc = p.loc(start)
	return t
}

// intrinsicType parses what follows the type's keyword.
func (p *parser) intrinsicType(start int, base ast.TypeKind) *ast.TypeSpec {
	t := &ast.TypeSpec{Base: base}
	switch {
	case base == ast.TypeDoublePrecision:
	case base == ast.TypeDoubleComplex:
		p.log.Extension(p.loc(start).Span(), "DOUBLE COMPLEX")
	case base == ast.TypeCharacter && p.accept("*"):
		t.Len = p.starLength()
	case base == ast.TypeCharacter && p.peek() == '(':
		p.characterParams(t)
	case p.accept("*"):
		t.Bytes = p.number("a size in bytes", maxTypeBytes)
		p.log.Extension(p.loc(start).Span(), "%s*%d", strings.ToUpper(base.String()), t.Bytes)
	case p.accept("("):
		if p.atKeywordArg() && !p.keywordThen("kind", "=") {
			p.expected("'kind'")
		}
		t.Kind = p.expr()
		p.expect(")")
	}
	t.Loc = p.loc(start)
	return t
}

// starLength parses the length after the asterisk of CHARACTER*10 or name*(n).
func (p *parser) starLength() ast.Expr {
	if isDigit(p.peek()) {
		return p.digitString()
	}
	return inParens(p, p.typeParamValue)
}

func (p *parser) typeParamValue() ast.Expr {
	if start := p.i; p.accept(":") {
		return &ast.Range{Loc: p.loc(start)}
	}
	return p.starOrExpr()
}

func (p *parser) characterParams(t *ast.TypeSpec) {
	p.expect("(")
	for first := true; first || p.accept(","); first = false {
		positional := !p.atKeywordArg()
		switch {
		case t.Len == nil && (positional && first || p.keywordThen("len", "=")):
			t.Len = p.typeParamValue()
		case t.Kind == nil && (positional || p.keywordThen("kind", "=")):
			t.Kind = p.expr()
		default:
			p.expected("one length and one kind at most")
		}
	}
	p.closeList(")")
}

// atTypePrefix reports whether "type ::" comes next.
func (p *parser) atTypePrefix() bool {
	saved := p.cursor
	if _, ok := p.intrinsicKeyword(p.wholeWord); !ok {
		p.moveTo(p.wordEnd(p.i))
	}
	p.skipTypeParameters()
	found := p.hasAt(p.i, "::")
	p.cursor = saved
	return found && isLetter(p.peek())
}

// typePrefix parses "type ::", or returns nil if that is not next.
func (p *parser) typePrefix() *ast.TypeSpec {
	if !isLetter(p.peek()) || !p.atTypePrefix() {
		return nil
	}
	t := p.bareType()
	p.expect("::")
	return t
}

// bounds parses an array's shape in parentheses, or its coshape in brackets.
func (p *parser) bounds(opening, closing string) *ast.ArraySpec {
	start := p.i
	p.expect(opening)
	spec := &ast.ArraySpec{AssumedRank: p.accept("..")}
	if spec.AssumedRank {
		p.log.Since(diag.F2018, p.loc(start).Span(), "assumed rank")
	} else {
		spec.Dims = commaList(p, p.dim)
	}
	p.closeList(closing)
	spec.Loc = p.loc(start)
	return spec
}

func (p *parser) dim() *ast.Dim {
	start := p.i
	d := &ast.Dim{}
	if !p.accept(":") {
		d.Hi = p.starOrExpr()
		if _, isStar := d.Hi.(*ast.Star); !isStar && p.accept(":") {
			d.Lo, d.Hi = d.Hi, nil
			if c := p.peek(); c != ',' && c != ')' && c != ']' {
				d.Hi = p.starOrExpr()
			}
		}
	}
	d.Loc = p.loc(start)
	return d
}
