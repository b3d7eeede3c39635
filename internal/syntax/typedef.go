package syntax

import (
	"ferry/internal/ast"
	"ferry/internal/diag"
)

// members parses each statement of a type, an enumeration or an interface block with member, up to the END.
// member reports whether the statement is one that belongs there.
func (p *parser) members(o *open, member func() bool) {
	for !p.closes(o) {
		switch {
		case p.kind.endsList() && p.kind != kModuleProcedure && p.kind != kContains:
			if !p.skipStray() {
				return
			}
		case p.foreignTo(o):
			return
		default:
			p.try(func() {
				if p.kind == kUnknown {
					p.unknownStatement()
				}
				if !member() {
					p.misplaced("this statement cannot appear in " + o.title)
					panic(abandon{})
				}
			})
			p.next()
		}
	}
}

// foreignTo reports whether the statement shows that o, which holds only declarations, lacks its END.
func (p *parser) foreignTo(o *open) bool {
	return p.kind.opensConstruct() || p.kind.isAction() && !p.confused || p.kind == kType ||
		p.kind == kInterface || p.kind == kAbstractInterface || p.kind == kContains && (o.endWord != "type" || o.contains)
}

func (p *parser) typeDef() ast.Stmt {
	t := &ast.TypeDef{StmtInfo: p.info()}
	o := &open{endWord: "type", title: "a type definition"}
	ok := p.begin(o, func() {
		t.Attrs = p.attrs(typeAttrs)
		t.Name = p.name()
		if o.name = t.Name; p.peek() == '(' {
			t.Params = parenList(p, p.name)
		}
	})
	p.members(o, func() bool {
		if o.contains {
			return p.bindingStmt(t)
		}
		if o.contains = p.kind == kContains; o.contains {
			p.log.Since(diag.F2003, p.wholeSpan(), "CONTAINS in a type")
			return true
		}
		return p.componentStmt(t)
	})
	t.End = p.finish(o, nil)
	return ifValid(ok, t)
}

func (p *parser) isBarePrivate() bool {
	return p.kind == kAccess && ast.AttrKind(p.variant) == ast.AttrPrivate && p.atEnd()
}

func (p *parser) componentStmt(t *ast.TypeDef) bool {
	switch {
	case p.kind == kTypeDecl:
		t.Components = append(t.Components, p.typeDecl(p.info(), componentAttrs))
	case p.kind == kProcDecl && p.peek() == '(':
		t.Components = append(t.Components, p.procDecl(p.info(), procComponentAttrs))
	case p.kind == kProcDecl, p.kind == kGeneric, p.kind == kFinal:
		p.innermost().contains = true
		p.fail(p.wholeSpan(), "type-bound procedures must follow a CONTAINS statement in the type")
	case p.kind == kSequence:
		t.Sequence = true
	case p.isBarePrivate():
		t.PrivateComponents = true
	default:
		return false
	}
	return true
}

func (p *parser) bindingStmt(t *ast.TypeDef) bool {
	switch {
	case p.kind == kProcDecl:
		t.Bindings = append(t.Bindings, p.bindings()...)
	case p.kind == kGeneric:
		t.Generics = append(t.Generics, p.generic(p.info()))
	case p.kind == kFinal:
		p.accept("::")
		t.Finals = append(t.Finals, commaList(p, p.name)...)
	case p.isBarePrivate():
		t.PrivateBindings = true
	default:
		return false
	}
	return true
}

func (p *parser) bindings() []*ast.Binding {
	var iface *ast.Name
	if p.peek() == '(' {
		iface = inParens(p, p.name)
	}
	attrs := p.attrs(bindingAttrs)
	return commaList(p, func() *ast.Binding {
		start := p.i
		b := &ast.Binding{Name: p.name(), Interface: iface, Attrs: attrs}
		if iface == nil && p.accept("=>") {
			b.Target = p.name()
		}
		b.Loc = p.loc(start)
		return b
	})
}

func (p *parser) enum() ast.Stmt {
	e := &ast.Enum{StmtInfo: p.info()}
	o := &open{endWord: "enum", title: "an enumeration"}
	ok := p.begin(o, func() {
		p.expect(",")
		p.expectKeyword("bind")
		p.expect("(")
		p.expectKeyword("c")
		p.expect(")")
		if p.peek() == ':' {
			p.unsupported(e.Span(), "a named enumeration")
		}
	})
	p.members(o, func() bool {
		if p.kind == kEnumerator {
			p.accept("::")
			e.Enumerators = append(e.Enumerators, commaList(p, p.enumerator)...)
		}
		return p.kind == kEnumerator
	})
	e.End = p.finish(o, nil)
	return ifValid(ok, e)
}

func (p *parser) enumerator() *ast.Entity {
	if p.atKeywordArg() {
		return p.namedConstant()
	}
	return p.plainName()
}

func (p *parser) interfaceBlock() ast.Stmt {
	b := &ast.Interface{StmtInfo: p.info(), Abstract: p.kind == kAbstractInterface}
	o := &open{endWord: "interface", title: "an interface block"}
	ok := p.begin(o, func() {
		if !b.Abstract && !p.atEnd() {
			b.Spec = p.genericSpec()
		}
	})
	for {
		p.members(o, func() bool { return p.interfaceProcedures(b) })
		if p.kind != kProcedure {
			break
		}
		b.Bodies = append(b.Bodies, p.unit())
	}
	b.End = p.finish(o, func() {
		if p.atEnd() {
			return
		}
		if spec := p.genericSpec(); ok && (b.Spec == nil || spec.Name != b.Spec.Name) {
			p.report(spec.Span(), "END INTERFACE names %s, which is not this interface", spec.Name).
				Note(b.Span(), "the interface starts here")
		}
	})
	return ifValid(ok, b)
}

func (p *parser) interfaceProcedures(b *ast.Interface) bool {
	if p.kind != kModuleProcedure && p.kind != kProcDecl {
		return false
	}
	p.accept("::")
	b.Procedures = append(b.Procedures, commaList(p, p.name)...)
	if b.Spec == nil {
		p.misplaced("only an interface with a name or an operator can list procedures")
	}
	return true
}
