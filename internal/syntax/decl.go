package syntax

import (
	"strings"

	"ferry/internal/ast"
	"ferry/internal/diag"
)

// declaration parses a nonexecutable statement that opens nothing.
func (p *parser) declaration(info ast.StmtInfo) ast.Stmt {
	switch p.kind {
	case kTypeDecl:
		return p.typeDecl(info, objectAttrs)
	case kAttr:
		return p.attrStmt(info)
	case kAccess:
		return p.access(info)
	case kUse:
		return p.use(info)
	case kImport:
		return p.importStmt(info)
	case kImplicit:
		return p.implicit(info)
	case kParameter:
		return p.parameter(info)
	case kProcDecl:
		return p.procDecl(info, procedureAttrs)
	case kGeneric:
		p.log.Since(diag.F2018, info.Span(), "a GENERIC statement outside a type")
		return p.generic(info)
	case kCommon:
		return &ast.Common{StmtInfo: info, Groups: p.groups(true)}
	case kNamelist:
		return &ast.Namelist{StmtInfo: info, Groups: p.groups(false)}
	case kEquivalence:
		return &ast.Equivalence{StmtInfo: info, Sets: commaList(p, p.equivalenceSet)}
	case kData:
		return p.data(info)
	case kFormat:
		return p.format(info)
	case kEntry:
		return p.entry(info)
	case kGCCAttributes:
		return p.compilerAttributes(info)
	case kUnsupported:
		p.unsupported(p.loc(p.start).Span(), "the "+strings.ToUpper(p.words)+" statement")
	case kUnknown:
		p.unknownStatement()
	default:
		p.fail(p.loc(p.start).Span(), "%s cannot appear here", strings.ToUpper(p.words))
	}
	return nil
}

func (p *parser) typeDecl(info ast.StmtInfo, allowed []ast.AttrKind) ast.Stmt {
	p.moveTo(p.start)
	d := &ast.TypeDecl{StmtInfo: info, Type: p.declaredType(false)}
	if d.Type == nil {
		p.expectKeyword("class")
		p.expected("'('")
	}
	hasColons := p.peek() == ',' || p.peek() == ':'
	if d.Type.Len != nil && !strings.Contains(p.st.Text, "::") {
		hasColons = false
		p.accept(",")
	}
	d.Attrs = p.attrs(allowed)
	d.Entities = commaList(p, func() *ast.Entity { return p.entity(hasColons) })
	return d
}

// shapedName parses a name with optional bounds and cobounds.
func (p *parser) shapedName() *ast.Entity {
	start := p.i
	e := &ast.Entity{Name: p.name()}
	if p.peek() == '(' {
		e.Shape = p.bounds("(", ")")
	}
	if p.peek() == '[' {
		e.Coshape = p.bounds("[", "]")
	}
	e.Loc = p.loc(start)
	return e
}

func (p *parser) plainName() *ast.Entity {
	name := p.name()
	return &ast.Entity{Loc: name.Loc, Name: name}
}

func (p *parser) entity(hasColons bool) *ast.Entity {
	start := p.i
	e := p.shapedName()
	if p.accept("*") {
		e.Len = p.starLength()
		if e.Shape == nil && p.peek() == '(' {
			e.Shape = p.bounds("(", ")")
		}
	}
	switch c := p.peek(); {
	case c == '=' && !hasColons:
		p.fail(p.spanOf(p.i, p.i+1), "a declaration with an initial value needs '::' after its type")
	case c == '/':
		p.log.Extension(p.spanOf(p.i, p.i+1), "an initial value between slashes")
		e.Data = p.dataValues()
	case p.accept("=>"):
		e.PointerInit, e.Init = true, p.expr()
	case p.accept("="):
		e.Init = p.expr()
	}
	e.Loc = p.loc(start)
	return e
}

func (p *parser) parameter(info ast.StmtInfo) ast.Stmt {
	if !isLetter(p.peek()) {
		return &ast.Parameter{StmtInfo: info, Entities: parenList(p, p.namedConstant)}
	}
	p.log.Extension(info.Span(), "PARAMETER without parentheses")
	return &ast.Parameter{StmtInfo: info, Entities: commaList(p, p.namedConstant)}
}

func (p *parser) namedConstant() *ast.Entity {
	start := p.i
	e := p.plainName()
	p.expect("=")
	e.Init = p.expr()
	e.Loc = p.loc(start)
	return e
}

func (p *parser) attrStmt(info ast.StmtInfo) ast.Stmt {
	kind := ast.AttrKind(p.variant)
	if kind == ast.AttrPointer && p.peek() == '(' {
		if !p.crayPointers {
			p.log.Extension(info.Span(), "a Cray pointer")
		}
		return &ast.CrayPointer{StmtInfo: info, Pairs: commaList(p, p.crayPair)}
	}
	s := &ast.AttrStmt{StmtInfo: info, Attr: p.newAttr(p.start, kind)}
	p.attrArgument(s.Attr)
	if kind == ast.AttrSave && p.atEnd() {
		return s
	}
	p.accept("::")
	for first := true; first || p.accept(","); first = false {
		if p.peek() == '/' && (kind == ast.AttrSave || kind == ast.AttrBind) {
			s.Commons = append(s.Commons, p.slashedName())
		} else {
			s.Entities = append(s.Entities, p.attrEntity(kind))
		}
	}
	return s
}

func (p *parser) attrEntity(kind ast.AttrKind) *ast.Entity {
	switch kind {
	case ast.AttrAllocatable, ast.AttrPointer, ast.AttrTarget:
		return p.shapedName()
	case ast.AttrDimension, ast.AttrCodimension:
		e := p.shapedName()
		if e.Shape == nil && e.Coshape == nil {
			p.expected("the bounds of " + e.Name.Text)
		}
		return e
	default:
		return p.plainName()
	}
}

func (p *parser) slashedName() *ast.Name {
	p.expect("/")
	name := p.name()
	p.expect("/")
	return name
}

func (p *parser) access(info ast.StmtInfo) ast.Stmt {
	s := &ast.Access{StmtInfo: info, Private: ast.AttrKind(p.variant) == ast.AttrPrivate}
	if p.accept("::") || !p.atEnd() {
		s.Items = commaList(p, p.genericSpec)
	}
	return s
}

func (p *parser) genericSpec() *ast.GenericSpec {
	start := p.i
	var g *ast.GenericSpec
	switch {
	case p.keywordThen("operator", "("):
		g = p.operatorSpec()
	case p.keywordThen("assignment", "("):
		p.expect("=")
		g = &ast.GenericSpec{Kind: ast.GenericAssignment, Name: "assignment(=)"}
	case p.keywordThen("read", "("), p.keywordThen("write", "("):
		direction, form := p.st.Text[start:p.wordEnd(start)], p.oneOf([]string{"formatted", "unformatted"})
		g = &ast.GenericSpec{Kind: ast.GenericIO, Name: direction + "(" + form.Text + ")"}
	default:
		return p.nameSpec()
	}
	p.expect(")")
	g.Loc = p.loc(start)
	return g
}

func (p *parser) nameSpec() *ast.GenericSpec {
	name := p.name()
	return &ast.GenericSpec{Loc: name.Loc, Name: name.Text}
}

func (p *parser) operatorSpec() *ast.GenericSpec {
	start := p.i
	o, ok := p.peekOperator()
	if !ok {
		p.expected("an operator")
	}
	p.moveTo(o.end)
	return &ast.GenericSpec{Loc: p.loc(start), Kind: ast.GenericOperator, Op: o.op, Name: ast.OperatorName(o.op, o.defined)}
}

// reductionOperator parses an operator, or a name such as max.
func (p *parser) reductionOperator() *ast.GenericSpec {
	if isLetter(p.peek()) {
		return p.nameSpec()
	}
	return p.operatorSpec()
}

func (p *parser) use(info ast.StmtInfo) ast.Stmt {
	u := &ast.Use{StmtInfo: info, Nature: p.singleAttr(natureAttrs), Module: p.name()}
	if !p.accept(",") {
		return u
	}
	if u.Only = p.keywordThen("only", ":"); u.Only && p.atEnd() {
		return u
	}
	u.Items = commaList(p, func() *ast.UseItem {
		start := p.i
		item := &ast.UseItem{Remote: p.genericSpec()}
		if p.accept("=>") {
			item.Local, item.Remote = item.Remote, p.genericSpec()
		} else if !u.Only {
			p.expected("'=>', or 'only:' before the list")
		}
		item.Loc = p.loc(start)
		return item
	})
	return u
}

func (p *parser) importStmt(info ast.StmtInfo) ast.Stmt {
	s := &ast.Import{StmtInfo: info}
	if !p.accept(",") {
		if p.accept("::") || !p.atEnd() {
			s.Names = commaList(p, p.name)
		}
		return s
	}
	word := p.oneOf([]string{"only", "none", "all"})
	p.log.Since(diag.F2018, word.Span(), "IMPORT, %s", strings.ToUpper(word.Text))
	switch word.Text {
	case "only":
		p.expect(":")
		s.Kind, s.Names = ast.ImportOnly, commaList(p, p.name)
	case "none":
		s.Kind = ast.ImportNone
	default:
		s.Kind = ast.ImportAll
	}
	return s
}

func (p *parser) implicit(info ast.StmtInfo) ast.Stmt {
	s := &ast.Implicit{StmtInfo: info}
	switch {
	case !p.keyword("none"):
		s.Rules = commaList(p, p.implicitRule)
	case p.peek() != '(' || p.emptyParens():
		s.NoneType = true
	default:
		p.log.Since(diag.F2018, info.Span(), "IMPLICIT NONE with a list")
		for _, word := range parenList(p, func() *ast.Name { return p.oneOf([]string{"type", "external"}) }) {
			s.NoneType = s.NoneType || word.Text == "type"
			s.NoneExternal = s.NoneExternal || word.Text == "external"
		}
	}
	return s
}

func (p *parser) implicitRule() *ast.ImplicitRule {
	start := p.i
	rule := &ast.ImplicitRule{Type: p.declaredType(true)}
	if rule.Type == nil {
		p.expected("'none' or a type")
	}
	rule.Letters = parenList(p, p.letterRange)
	rule.Loc = p.loc(start)
	return rule
}

func (p *parser) letterRange() ast.LetterRange {
	start := p.i
	r := ast.LetterRange{From: p.letter()}
	if r.To = r.From; p.accept("-") {
		r.To = p.letter()
	}
	if r.Loc = p.loc(start); r.To < r.From {
		p.fail(r.Span(), "these letters must be in alphabetical order")
	}
	return r
}

func (p *parser) letter() byte {
	c := p.peek()
	if !isLetter(c) || isNameByte(p.at(p.i+1)) {
		p.expected("a single letter")
	}
	p.moveTo(p.i + 1)
	return c
}

func (p *parser) procDecl(info ast.StmtInfo, allowed []ast.AttrKind) ast.Stmt {
	d := &ast.ProcDecl{StmtInfo: info}
	if !p.emptyParens() {
		p.expect("(")
		start := p.i
		if base, ok := p.intrinsicKeyword(p.wholeWord); ok {
			d.Type = p.intrinsicType(start, base)
		} else if p.at(p.afterName(p.i)) == '(' {
			d.Type = p.declaredType(false)
		}
		if d.Type == nil {
			d.Interface = p.name()
		}
		p.expect(")")
	}
	d.Attrs = p.attrs(allowed)
	d.Entities = commaList(p, func() *ast.Entity {
		e := p.plainName()
		if e.PointerInit = p.accept("=>"); e.PointerInit {
			e.Init = p.expr()
		}
		return e
	})
	return d
}

func (p *parser) generic(info ast.StmtInfo) *ast.Generic {
	g := &ast.Generic{StmtInfo: info, Access: p.singleAttr(accessAttrs), Spec: p.genericSpec()}
	p.expect("=>")
	g.Names = commaList(p, p.name)
	return g
}

func (p *parser) compilerAttributes(info ast.StmtInfo) ast.Stmt {
	p.expectKeyword("attributes")
	s := &ast.CompilerAttributes{StmtInfo: info, Attrs: commaList(p, p.name)}
	p.expect("::")
	s.Names = commaList(p, p.name)
	return s
}
