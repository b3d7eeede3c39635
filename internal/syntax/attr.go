package syntax

import (
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/diag"
)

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
