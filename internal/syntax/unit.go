package syntax

import (
	"fmt"
	"strings"

	"ferry/internal/ast"
)

func (p *parser) units() []*ast.Unit {
	var units []*ast.Unit
	var main *ast.Unit
	for p.next(); p.kind != kEOF; {
		isEmptyMain := p.kind == kContains || p.kind == kEnd && (p.endWord == "" || p.endWord == "program")
		if p.kind.endsList() && !isEmptyMain && p.skipStray() {
			p.garbled = true
			continue
		}
		u := p.unit()
		units = append(units, u)
		if u.Kind != ast.ProgramUnit {
			continue
		}
		if main != nil && p.log.ErrorCount() == p.earlierErrors {
			p.log.Error(u.Span(), "a second main program starts here").Note(main.Span(), "the first is here")
		}
		p.garbled, main = p.garbled || main != nil, u
	}
	return units
}

// unit parses a program unit, a subprogram or an interface body.
func (p *parser) unit() *ast.Unit {
	u := &ast.Unit{Loc: ast.Loc(p.wholeSpan()), Kind: p.unitKind()}
	word := u.Kind.String()
	o := &open{endWord: word, title: "a " + word, isUnit: true, span: u.Span()}
	host, errorsBefore := p.innermost(), p.log.ErrorCount()
	u.Damaged = p.st.Broken
	if p.kind >= kProgram && p.kind.endsList() {
		p.confused, p.leftOpen = false, false
		headed := p.begin(o, func() {
			p.unitHeader(u)
			o.name = u.Name
		})
		p.garbled = p.garbled || !headed
	} else {
		o.title = "a main program"
		p.push(o)
	}
	u.Spec, u.Body = p.scope()
	p.checkNoBody(u, host)
	u.Damaged = u.Damaged || p.log.ErrorCount() > errorsBefore
	if p.kind == kContains || p.kind == kProcedure && host.endWord != "interface" {
		p.contained(u, o, host)
	}
	u.End = p.finish(o, nil)
	p.garbled = p.garbled || o.excused || !u.End.Span().IsValid()
	return u
}

func (p *parser) unitKind() ast.UnitKind {
	switch p.kind {
	case kModule:
		return ast.ModuleUnit
	case kSubmodule:
		return ast.SubmoduleUnit
	case kBlockData:
		return ast.BlockDataUnit
	case kModuleProcedure:
		return ast.ModuleProcedureUnit
	case kProcedure:
		// The kind is needed even if the header has an error, to match the END.
		if before, _, found := strings.Cut(p.st.Text, "subroutine"); found && !strings.Contains(before, "function") {
			return ast.SubroutineUnit
		}
		return ast.FunctionUnit
	default:
		return ast.ProgramUnit
	}
}

// checkNoBody refuses executable statements in the units that only declare.
func (p *parser) checkNoBody(u *ast.Unit, host *open) {
	place := "a " + u.Kind.String()
	if host.endWord == "interface" {
		place = "an interface body"
	} else if u.Kind != ast.ModuleUnit && u.Kind != ast.SubmoduleUnit && u.Kind != ast.BlockDataUnit {
		return
	}
	if len(u.Body) > 0 && !p.confused && !p.leftOpen {
		p.log.Error(u.Body[0].Span(), "%s cannot have executable statements", place)
	}
}

// contained parses CONTAINS and the subprograms after it.
func (p *parser) contained(u *ast.Unit, o, host *open) {
	o.contains = true
	if p.kind == kProcedure {
		p.misplaced(fmt.Sprintf("this procedure starts inside %s", o.definite())).
			Note(o.span, "it starts here").Help("put CONTAINS or %s before the procedure", o.ending())
		o.excused = true
	} else {
		isHosted := host.endWord != "" && host.endWord != "module" && host.endWord != "submodule" && !host.excused
		if isHosted || u.Kind == ast.BlockDataUnit {
			p.misplaced(fmt.Sprintf("%s cannot contain procedures of its own", o.definite()))
			p.garbled = true
		}
		p.try(func() {})
		p.next()
	}
	for {
		switch {
		case p.kind == kProcedure || p.kind == kModuleProcedure:
			u.Contains = append(u.Contains, p.unit())
		case !p.kind.endsList():
			if p.garbled = true; p.kind != kUnknown {
				p.misplaced("only subroutines and functions can follow CONTAINS")
			}
			p.statement()
		case !p.skipStray():
			return
		default:
			p.garbled = true
		}
	}
}

func (p *parser) unitHeader(u *ast.Unit) {
	switch p.kind {
	case kProcedure:
		p.procedureHeader(u)
	case kBlockData:
		u.Name = p.optionalName()
	case kSubmodule:
		p.expect("(")
		if u.Ancestor = p.name(); p.accept(":") {
			u.Parent = p.name()
		}
		p.expect(")")
		u.Name = p.name()
	default:
		u.Name = p.name()
	}
}

// prefix consumes PURE, RECURSIVE or the like, or returns nil.
func (p *parser) prefix() *ast.Attr {
	start := p.i
	for _, kind := range prefixAttrs {
		if p.keyword(kind.String()) {
			return p.newAttr(start, kind)
		}
	}
	return nil
}

func (p *parser) procedureHeader(u *ast.Unit) {
	p.moveTo(p.start)
	p.start = -1 // no keyword has had its standard checked
	for {
		if a := p.prefix(); a != nil {
			if ast.FindAttr(u.Prefixes, a.Kind) != nil {
				p.fail(a.Span(), "%s is given twice", strings.ToUpper(a.Kind.String()))
			}
			u.Prefixes = append(u.Prefixes, a)
		} else if u.Type != nil {
			break
		} else if u.Type = p.declaredType(false); u.Type == nil {
			break
		}
	}
	if u.Kind == ast.FunctionUnit || u.Type != nil {
		p.expectKeyword("function")
	} else {
		p.expectKeyword("subroutine")
	}
	u.Name = p.name()
	if u.Type != nil && p.accept("*") {
		p.functionLength(u.Type)
	}
	if u.Kind == ast.FunctionUnit && p.peek() != '(' {
		p.expected("'(' and the arguments of the function")
	}
	u.Params, u.Result, u.Bind = p.signature(u.Kind == ast.FunctionUnit)
}

// functionLength parses the 8 of REAL FUNCTION F*8 (X).
func (p *parser) functionLength(t *ast.TypeSpec) {
	p.log.Extension(p.loc(p.end-1).Span(), "a length after the name of a function")
	if t.Base == ast.TypeCharacter {
		t.Len = p.starLength()
	} else {
		t.Bytes = p.number("a size in bytes", maxTypeBytes)
	}
}

// signature parses the dummy arguments, RESULT and BIND.
func (p *parser) signature(hasResult bool) (params []*ast.Name, result *ast.Name, bind *ast.Attr) {
	if p.peek() == '(' && !p.emptyParens() {
		params = parenList(p, p.dummy)
	}
	for {
		switch {
		case hasResult && result == nil && p.keyword("result"):
			result = inParens(p, p.name)
		case bind == nil && p.keywordEnd("bind") >= 0:
			bind = p.attr([]ast.AttrKind{ast.AttrBind})
		default:
			return params, result, bind
		}
	}
}

func (p *parser) dummy() *ast.Name {
	if start := p.i; p.accept("*") {
		return &ast.Name{Loc: p.loc(start), Text: "*"}
	}
	return p.name()
}

func (p *parser) entry(info ast.StmtInfo) ast.Stmt {
	e := &ast.Entry{StmtInfo: info, Name: p.name()}
	e.Params, e.Result, e.Bind = p.signature(true)
	if o := p.innermost(); !o.isUnit {
		p.misplaced("ENTRY cannot appear inside " + o.title)
	}
	return e
}
