package syntax

import (
	"slices"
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

// The attributes that each statement's grammar has.
var (
	objectAttrs = []ast.AttrKind{
		ast.AttrIntent, ast.AttrParameter, ast.AttrAllocatable, ast.AttrDimension, ast.AttrOptional, ast.AttrPointer,
		ast.AttrTarget, ast.AttrSave, ast.AttrPublic, ast.AttrPrivate, ast.AttrValue, ast.AttrContiguous,
		ast.AttrAsynchronous, ast.AttrVolatile, ast.AttrBind, ast.AttrCodimension, ast.AttrExternal, ast.AttrIntrinsic,
		ast.AttrProtected, ast.AttrAutomatic, ast.AttrStatic,
	}
	componentAttrs = []ast.AttrKind{
		ast.AttrAllocatable, ast.AttrDimension, ast.AttrPointer, ast.AttrPublic, ast.AttrPrivate, ast.AttrContiguous,
		ast.AttrCodimension, ast.AttrKindParam, ast.AttrLenParam,
	}
	procedureAttrs = []ast.AttrKind{
		ast.AttrPointer, ast.AttrOptional, ast.AttrIntent, ast.AttrPublic, ast.AttrPrivate, ast.AttrBind,
		ast.AttrSave, ast.AttrProtected,
	}
	procComponentAttrs = []ast.AttrKind{ast.AttrPointer, ast.AttrPass, ast.AttrNoPass, ast.AttrPublic, ast.AttrPrivate}
	bindingAttrs       = []ast.AttrKind{
		ast.AttrPass, ast.AttrNoPass, ast.AttrDeferred, ast.AttrNonOverridable, ast.AttrPublic, ast.AttrPrivate,
	}
	typeAttrs   = []ast.AttrKind{ast.AttrExtends, ast.AttrAbstract, ast.AttrBind, ast.AttrPublic, ast.AttrPrivate}
	accessAttrs = []ast.AttrKind{ast.AttrPublic, ast.AttrPrivate}
	natureAttrs = []ast.AttrKind{ast.AttrIntrinsic, ast.AttrNonIntrinsic}
	prefixAttrs = []ast.AttrKind{
		ast.AttrPure, ast.AttrElemental, ast.AttrRecursive, ast.AttrModule, ast.AttrImpure, ast.AttrNonRecursive,
		ast.AttrSimple,
	}
)

// attrSince is the standard that added each attribute that Fortran 95 lacks.
var attrSince = [ast.AttrVolatile + 1]diag.Std{
	ast.AttrAbstract: diag.F2003, ast.AttrAsynchronous: diag.F2003, ast.AttrBind: diag.F2003, ast.AttrExtends: diag.F2003,
	ast.AttrKindParam: diag.F2003, ast.AttrLenParam: diag.F2003, ast.AttrProtected: diag.F2003, ast.AttrValue: diag.F2003,
	ast.AttrVolatile: diag.F2003, ast.AttrCodimension: diag.F2008, ast.AttrContiguous: diag.F2008,
	ast.AttrImpure: diag.F2008, ast.AttrModule: diag.F2008, ast.AttrNonRecursive: diag.F2018, ast.AttrSimple: diag.F2023,
}

// newAttr makes the attribute whose keyword, starting at start, has been consumed.
func (p *parser) newAttr(start int, kind ast.AttrKind) *ast.Attr {
	a := &ast.Attr{Loc: p.loc(start), Kind: kind}
	if since := attrSince[kind]; since != diag.GNU && start != p.start {
		p.log.Since(since, a.Span(), "%s", strings.ToUpper(kind.String()))
	}
	if kind == ast.AttrAutomatic || kind == ast.AttrStatic {
		p.log.Extension(a.Span(), "%s", strings.ToUpper(kind.String()))
	}
	return a
}

// attrs parses ", attribute" any number of times, and then the double colon that attributes require.
func (p *parser) attrs(allowed []ast.AttrKind) []*ast.Attr {
	var list []*ast.Attr
	for p.accept(",") {
		a := p.attr(allowed)
		if ast.FindAttr(list, a.Kind) != nil {
			p.fail(a.Span(), "%s is given twice", strings.ToUpper(a.Kind.String()))
		}
		list = append(list, a)
	}
	if !p.accept("::") && list != nil {
		p.expected("',' or '::'")
	}
	return list
}

// singleAttr is attrs for a statement that takes at most one.
func (p *parser) singleAttr(allowed []ast.AttrKind) *ast.Attr {
	if !p.accept(",") {
		p.accept("::")
		return nil
	}
	a := p.attr(allowed)
	p.expect("::")
	return a
}

func (p *parser) attr(allowed []ast.AttrKind) *ast.Attr {
	start := p.i
	i := slices.IndexFunc(allowed, func(k ast.AttrKind) bool { return p.wholeWord(k.String()) })
	if i < 0 {
		p.unknownAttr(allowed)
	}
	a := p.newAttr(start, allowed[i])
	switch {
	case a.Kind == ast.AttrDimension:
		a.Shape = p.bounds("(", ")")
	case a.Kind == ast.AttrCodimension:
		a.Shape = p.bounds("[", "]")
	case a.Kind == ast.AttrExtends, a.Kind == ast.AttrPass && p.peek() == '(':
		a.Name = inParens(p, p.name)
	default:
		p.attrArgument(a)
	}
	a.Loc = p.loc(start)
	return a
}

func (p *parser) unknownAttr(allowed []ast.AttrKind) {
	if !isLetter(p.peek()) {
		p.expected("an attribute")
	}
	name := p.name()
	var words []string
	for _, k := range allowed {
		words = append(words, k.String())
	}
	p.report(name.Span(), "'%s' is not an attribute that this statement can have", name.Text).
		Suggest(name.Text, slices.Values(words))
	panic(abandon{})
}

// attrArgument parses the parentheses of INTENT and BIND, which their statements share.
func (p *parser) attrArgument(a *ast.Attr) {
	switch a.Kind {
	case ast.AttrIntent:
		a.Intent = inParens(p, p.intent)
	case ast.AttrBind:
		p.expect("(")
		p.expectKeyword("c")
		if p.accept(",") {
			p.expectKeyword("name")
			p.expect("=")
			a.BindName = p.expr()
		}
		p.expect(")")
	default:
	}
}

func (p *parser) intent() ast.Intent {
	switch {
	case p.wholeWord("in out"):
		return ast.IntentInOut
	case p.wholeWord("in"):
		return ast.IntentIn
	case !p.wholeWord("out"):
		p.expected("'in', 'out' or 'inout'")
	}
	return ast.IntentOut
}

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
