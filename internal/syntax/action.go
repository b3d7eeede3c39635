package syntax

import (
	"ferry/internal/ast"
	"ferry/internal/diag"
)

// action parses an executable statement that opens no construct.
func (p *parser) action(info ast.StmtInfo) ast.Stmt {
	switch p.kind {
	case kAssignment:
		return p.assignment(info)
	case kCall:
		return p.call(info)
	case kIf:
		return p.ifStmt(info)
	case kIO:
		return p.io(info)
	case kContinue:
		return &ast.Continue{StmtInfo: info}
	case kCycle:
		return &ast.Cycle{StmtInfo: info, Name: p.optionalName()}
	case kExit:
		return &ast.Exit{StmtInfo: info, Name: p.optionalName()}
	case kGoto:
		return p.goTo(info)
	case kReturn:
		return &ast.Return{StmtInfo: info, Alternate: p.optionalExpr()}
	case kStop, kErrorStop:
		return p.stop(info)
	case kAllocate:
		return p.allocate(info)
	case kDeallocate:
		s := &ast.Deallocate{StmtInfo: info}
		p.expect("(")
		s.Objects = p.allocationList([]string{"stat", "errmsg"}, &s.Stat, &s.Errmsg)
		return s
	case kNullify:
		return &ast.Nullify{StmtInfo: info, Objects: parenList(p, p.variable)}
	case kWhere:
		arm := &ast.Arm{Loc: info.Loc, Cond: p.condition(), Body: []ast.Stmt{p.assignment(p.restInfo())}}
		p.onlyAssignments(arm.Body, "where")
		return &ast.Where{StmtInfo: info, Arms: []*ast.Arm{arm}}
	case kForall:
		return &ast.Forall{StmtInfo: info, Header: p.concurrentHeader(), Body: []ast.Stmt{p.assignment(p.restInfo())}}
	case kAssign:
		p.log.Deleted(diag.F95, info.Span(), "the ASSIGN statement")
		target := p.label()
		p.expectKeyword("to")
		return &ast.AssignLabel{StmtInfo: info, Target: target, Var: p.name()}
	case kPause:
		p.log.Deleted(diag.F95, info.Span(), "the PAUSE statement")
		return &ast.Pause{StmtInfo: info, Code: p.optionalExpr()}
	default:
		return p.imageControl(info)
	}
}

// restInfo locates a statement that fills the rest of the current one.
func (p *parser) restInfo() ast.StmtInfo {
	return ast.StmtInfo{Loc: ast.Loc(p.spanOf(p.i, len(p.st.Text)))}
}

func (p *parser) optionalExpr() ast.Expr {
	if p.atEnd() || p.peek() == ',' {
		return nil
	}
	return p.expr()
}

func (p *parser) assignment(info ast.StmtInfo) ast.Stmt {
	target := p.variable()
	if p.accept("=>") {
		return &ast.PointerAssign{StmtInfo: info, Target: target, Value: p.expr()}
	}
	if p.hasAt(p.i, "==") {
		p.fail(p.spanOf(p.i, p.i+2), "an assignment is written with one '='")
	}
	p.expect("=")
	return &ast.Assign{StmtInfo: info, Target: target, Value: p.expr()}
}

func (p *parser) call(info ast.StmtInfo) ast.Stmt {
	s := &ast.Call{StmtInfo: info, Proc: p.variable()}
	if apply, ok := s.Proc.(*ast.Apply); ok {
		s.Proc, s.Args = apply.X, apply.Args
	}
	if _, isMember := s.Proc.(*ast.Member); !isMember && !isName(s.Proc) {
		p.fail(s.Proc.Span(), "expected the name of a subroutine")
	}
	if p.hasAt(p.i, "<<<") {
		p.unsupported(p.spanOf(p.i, p.i+len("<<<")), "CUDA Fortran")
	}
	return s
}

func (p *parser) ifStmt(info ast.StmtInfo) ast.Stmt {
	// If this statement has an error, it may have been meant to open a construct.
	wasConfused := p.confused
	p.confused = true
	cond := p.condition()
	if p.atEnd() || p.keywordEnd("then") >= 0 && !p.isAssignment() {
		p.expectKeyword("then")
		p.expected("the end of the statement")
	}
	p.confused = wasConfused
	if isDigit(p.peek()) {
		return p.arithmeticIf(info, cond)
	}
	inner := p.restInfo()
	p.classifyFortran()
	if p.kind == kUnknown {
		p.unknownStatement()
	}
	if !p.kind.isAction() || p.kind == kIf && !isDigit(p.at(p.afterGroup(p.i))) {
		p.confused = p.confused || p.kind.opensConstruct()
		p.fail(inner.Span(), "this statement cannot be part of a one-line IF")
	}
	return &ast.If{StmtInfo: info, Arms: []*ast.Arm{{Loc: info.Loc, Cond: cond, Body: []ast.Stmt{p.action(inner)}}}}
}

func (p *parser) arithmeticIf(info ast.StmtInfo, value ast.Expr) ast.Stmt {
	p.log.Deleted(diag.F2018, info.Span(), "the arithmetic IF statement")
	s := &ast.ArithmeticIf{StmtInfo: info, Value: value, Negative: p.label()}
	p.expect(",")
	s.Zero = p.label()
	p.expect(",")
	s.Positive = p.label()
	return s
}

func (p *parser) goTo(info ast.StmtInfo) ast.Stmt {
	switch {
	case p.peek() == '(':
		targets := parenList(p, p.label)
		p.accept(",")
		return &ast.ComputedGoto{StmtInfo: info, Targets: targets, Index: p.expr()}
	case isLetter(p.peek()):
		p.log.Deleted(diag.F95, info.Span(), "the assigned GO TO statement")
		s := &ast.AssignedGoto{StmtInfo: info, Var: p.name()}
		if p.accept(",") || !p.atEnd() {
			s.Targets = parenList(p, p.label)
		}
		return s
	}
	return &ast.Goto{StmtInfo: info, Target: p.label()}
}

func (p *parser) stop(info ast.StmtInfo) ast.Stmt {
	s := &ast.Stop{StmtInfo: info, Error: p.kind == kErrorStop, Code: p.optionalExpr()}
	if p.accept(",") {
		p.expectKeyword("quiet")
		p.expect("=")
		s.Quiet = p.expr()
		p.log.Since(diag.F2018, s.Quiet.Span(), "QUIET=")
	}
	return s
}

func (p *parser) allocate(info ast.StmtInfo) ast.Stmt {
	p.expect("(")
	s := &ast.Allocate{StmtInfo: info, Type: p.typePrefix()}
	s.Objects = p.allocationList([]string{"stat", "errmsg", "source", "mold"}, &s.Stat, &s.Errmsg, &s.Source, &s.Mold)
	return s
}

// allocationList parses objects, then options up to the closing parenthesis. The value of options[i] goes in values[i].
func (p *parser) allocationList(options []string, values ...*ast.Expr) []ast.Expr {
	objects := []ast.Expr{p.variable()}
	var specs []*ast.Specifier
	for p.accept(",") {
		if specs == nil && !p.atKeywordArg() {
			objects = append(objects, p.variable())
			continue
		}
		start := p.cursor
		p.oneOf(options)
		p.cursor = start
		specs = p.addSpecifier(specs, "")
	}
	p.closeList(")")
	for i, option := range options {
		if s := ast.FindSpecifier(specs, option); s != nil {
			*values[i] = s.Value
		}
	}
	return objects
}

func (p *parser) imageControl(info ast.StmtInfo) ast.Stmt {
	s := &ast.ImageControl{StmtInfo: info, Kind: ast.ImageKind(p.variant)}
	switch s.Kind {
	case ast.FailImage:
	case ast.SyncAll, ast.SyncMemory:
		s.Specs = p.optionalSpecifiers()
	default:
		p.expect("(")
		s.Args = []ast.Expr{p.starOrExpr()}
		if s.Kind == ast.FormTeam {
			p.expect(",")
			s.Args = append(s.Args, p.variable())
		}
		for p.accept(",") {
			s.Specs = p.addSpecifier(s.Specs, "")
		}
		p.closeList(")")
	}
	return s
}
