package syntax

import (
	"ferry/internal/ast"
	"ferry/internal/diag"
)

func (p *parser) construct() ast.Stmt {
	info, c := p.info(), ast.Construct{Name: p.constructName}
	switch p.kind {
	case kIfThen:
		return p.ifConstruct(&ast.If{StmtInfo: info, Construct: c})
	case kDo:
		return p.do(info, c)
	case kSelectCase:
		return p.selectCase(&ast.SelectCase{StmtInfo: info, Construct: c})
	case kSelectRank:
		return p.selectRank(&ast.SelectRank{StmtInfo: info, Construct: c})
	case kSelectType:
		return p.selectType(&ast.SelectType{StmtInfo: info, Construct: c})
	case kWhereConstruct:
		return p.whereConstruct(&ast.Where{StmtInfo: info, Construct: c})
	case kForallConstruct:
		s := &ast.Forall{StmtInfo: info, Construct: c}
		ok := p.enclose(&open{endWord: "forall", title: "a FORALL construct"}, &s.Body, &s.End, func() {
			s.Header = p.concurrentHeader()
		})
		p.onlyAssignments(s.Body, "forall")
		return ifValid(ok, s)
	case kAssociate:
		s := &ast.Associate{StmtInfo: info, Construct: c}
		return ifValid(p.enclose(&open{endWord: "associate", title: "an ASSOCIATE construct"}, &s.Body, &s.End, func() {
			s.Associations = parenList(p, func() *ast.Association { return p.association(true) })
		}), s)
	case kCritical:
		s := &ast.Critical{StmtInfo: info, Construct: c}
		return ifValid(p.enclose(&open{endWord: "critical", title: "a CRITICAL construct"}, &s.Body, &s.End, func() {
			s.Specs = p.optionalSpecifiers()
		}), s)
	case kChangeTeam:
		return p.changeTeam(&ast.ChangeTeam{StmtInfo: info, Construct: c})
	default:
		s := &ast.Block{StmtInfo: info, Construct: c}
		o := &open{endWord: "block", title: "a BLOCK construct"}
		ok := p.begin(o, func() {})
		s.Spec, s.Body = p.scope()
		s.End = p.finish(o, nil)
		return ifValid(ok, s)
	}
}

// enclose parses a construct that has one block.
func (p *parser) enclose(o *open, body *[]ast.Stmt, end *ast.End, header func()) bool {
	ok := p.begin(o, header)
	*body = p.body()
	*end = p.finish(o, nil)
	return ok
}

// divide parses an ELSE, CASE or like statement of o with header, and returns the block after it.
func (p *parser) divide(o *open, header func()) []ast.Stmt {
	p.try(func() {
		header()
		p.endName(o, false)
	})
	p.next()
	return p.body()
}

func (p *parser) condition() ast.Expr { return inParens(p, p.expr) }

func (p *parser) ifConstruct(s *ast.If) ast.Stmt {
	o := &open{endWord: "if", title: "an IF construct", arms: []stmtKind{kElse, kElseIf}}
	var ok bool
	s.Arms, ok = p.arms(o, func() ast.Expr {
		if p.kind == kElse {
			if p.afterName(p.i) >= 0 && o.name == nil {
				p.expected("the end of the statement")
			}
			return nil
		}
		cond := p.condition()
		p.expectKeyword("then")
		return cond
	})
	s.End = p.finish(o, nil)
	return ifValid(ok, s)
}

func (p *parser) whereConstruct(s *ast.Where) ast.Stmt {
	o := &open{endWord: "where", title: "a WHERE construct", arms: []stmtKind{kElseWhere}}
	var ok bool
	s.Arms, ok = p.arms(o, func() ast.Expr {
		if p.peek() != '(' {
			return nil
		}
		return p.condition()
	})
	for _, arm := range s.Arms {
		p.onlyAssignments(arm.Body, "where")
	}
	s.End = p.finish(o, nil)
	return ifValid(ok, s)
}

// arms parses the branches of IF or WHERE. condition returns nil for the last possible one.
func (p *parser) arms(o *open, condition func() ast.Expr) ([]*ast.Arm, bool) {
	first := &ast.Arm{Loc: ast.Loc(p.wholeSpan())}
	ok := p.begin(o, func() { first.Cond = condition() })
	first.Body = p.body()
	arms := []*ast.Arm{first}
	var final *ast.Arm
	for p.claims(o) && !p.closes(o) {
		arm := &ast.Arm{Loc: ast.Loc(p.wholeSpan()), Label: p.stmtLabel()}
		if final != nil {
			p.misplaced("no branch can follow the one that has no condition").Note(final.Span(), "that branch is here")
		}
		arm.Body = p.divide(o, func() {
			if arm.Cond = condition(); arm.Cond == nil {
				final = arm
			}
		})
		arms = append(arms, arm)
	}
	return arms, ok
}

func (p *parser) do(info ast.StmtInfo, c ast.Construct) ast.Stmt {
	o := &open{endWord: "do", title: "a DO loop"}
	loop := &ast.Do{StmtInfo: info, Construct: c}
	var concurrent *ast.DoConcurrent
	ok := p.begin(o, func() { concurrent = p.doHeader(o, loop) })
	loop.Body = p.body()
	if o.doLabel != 0 && o.doLabel == p.lastLabel {
		p.pop()
		p.checkTerminal(loop.Body)
	} else {
		if o.doLabel != 0 && p.closes(o) && p.st.Label != o.doLabel {
			p.misplaced("this END DO needs the label that its DO statement names").Note(o.span, "the loop starts here")
		}
		loop.End = p.finish(o, nil)
	}
	if concurrent != nil {
		concurrent.StmtInfo, concurrent.Construct, concurrent.Body = info, loop.Construct, loop.Body
		return ifValid(ok, concurrent)
	}
	return ifValid(ok, loop)
}

func (p *parser) checkTerminal(body []ast.Stmt) {
	if len(body) == 0 {
		return
	}
	last := body[len(body)-1]
	if _, ok := last.(*ast.Continue); !ok {
		p.log.Deleted(diag.F2018, last.Span(), "a DO loop that does not have its own END DO or CONTINUE")
	}
}

// doHeader fills in loop, unless the statement is DO CONCURRENT, which it returns.
func (p *parser) doHeader(o *open, loop *ast.Do) *ast.DoConcurrent {
	if isDigit(p.peek()) {
		o.doLabel = p.label().Value
	}
	p.accept(",")
	start := p.i
	switch {
	case p.atEnd():
	case !p.atKeywordArg() && p.keyword("while"):
		loop.While = p.condition()
	case !p.atKeywordArg() && p.keyword("concurrent"):
		p.log.Since(diag.F2008, p.loc(start).Span(), "DO CONCURRENT")
		s := &ast.DoConcurrent{Header: p.concurrentHeader()}
		for !p.atEnd() {
			s.Locality = append(s.Locality, p.locality())
		}
		return s
	default:
		loop.Var, loop.From, loop.To, loop.Step = p.loopControl(",")
	}
	return nil
}

func (p *parser) concurrentHeader() *ast.ConcurrentHeader {
	start := p.i
	p.expect("(")
	h := &ast.ConcurrentHeader{Type: p.typePrefix(), Indices: []*ast.Index{p.index()}}
	for h.Mask == nil && p.accept(",") {
		if p.atKeywordArg() {
			h.Indices = append(h.Indices, p.index())
		} else {
			h.Mask = p.expr()
		}
	}
	p.expect(")")
	h.Loc = p.loc(start)
	return h
}

func (p *parser) index() *ast.Index {
	start := p.i
	x := &ast.Index{}
	x.Var, x.From, x.To, x.Step = p.loopControl(":")
	x.Loc = p.loc(start)
	return x
}

func (p *parser) locality() *ast.Locality {
	start := p.i
	l := &ast.Locality{}
	since := diag.F2018
	word := p.oneOf([]string{"local", "local_init", "shared", "reduce", "default"})
	p.expect("(")
	switch word.Text {
	case "local_init":
		l.Kind = ast.LocalityLocalInit
	case "shared":
		l.Kind = ast.LocalityShared
	case "reduce":
		l.Kind, l.Operator, since = ast.LocalityReduce, p.reductionOperator(), diag.F2023
		p.expect(":")
	case "default":
		l.Kind = ast.LocalityDefaultNone
		p.expectKeyword("none")
	}
	if l.Kind != ast.LocalityDefaultNone {
		l.Names = commaList(p, p.name)
	}
	p.closeList(")")
	l.Loc = p.loc(start)
	p.log.Since(since, word.Span(), "the locality specifier %s", word.Text)
	return l
}

// association parses name => selector. The name may be optional.
func (p *parser) association(needsName bool) *ast.Association {
	start := p.i
	a := &ast.Association{}
	if needsName || p.hasAt(p.afterName(p.i), "=>") {
		a.Name = p.name()
		p.expect("=>")
	}
	a.Selector = p.expr()
	a.Loc = p.loc(start)
	return a
}

func (p *parser) selector() *ast.Association {
	return inParens(p, func() *ast.Association { return p.association(false) })
}

// selectBlocks parses a SELECT construct. block is called at each statement of the kind arm.
func (p *parser) selectBlocks(title string, arm stmtKind, header func(), block func(o *open)) (ast.End, bool) {
	o := &open{endWord: "select", title: title, arms: []stmtKind{arm}}
	ok := p.begin(o, header)
	if stray := p.body(); len(stray) > 0 && !p.confused {
		p.log.Error(stray[0].Span(), "no statement can come before the first block of %s", title)
	}
	for p.kind == arm {
		block(o)
	}
	return p.finish(o, nil), ok
}

func (p *parser) caseBlock(o *open, values func() []ast.Expr) *ast.Case {
	c := &ast.Case{Loc: ast.Loc(p.wholeSpan()), Label: p.stmtLabel()}
	c.Body = p.divide(o, func() {
		if !p.keyword("default") {
			c.Values = values()
		}
	})
	return c
}

func (p *parser) selectCase(s *ast.SelectCase) ast.Stmt {
	var ok bool
	s.End, ok = p.selectBlocks("a SELECT CASE construct", kCase, func() { s.Selector = p.condition() }, func(o *open) {
		s.Cases = append(s.Cases, p.caseBlock(o, func() []ast.Expr { return parenList(p, p.caseValue) }))
	})
	return ifValid(ok, s)
}

func (p *parser) caseValue() ast.Expr {
	x := p.rangeOrExpr()
	if r, ok := x.(*ast.Range); ok && (r.Step != nil || r.Lo == nil && r.Hi == nil) {
		p.fail(r.Span(), "a range of cases is written low:high, low: or :high")
	}
	return x
}

func (p *parser) selectRank(s *ast.SelectRank) ast.Stmt {
	var ok bool
	s.End, ok = p.selectBlocks("a SELECT RANK construct", kRank, func() { s.Selector = p.selector() }, func(o *open) {
		s.Cases = append(s.Cases, p.caseBlock(o, func() []ast.Expr { return []ast.Expr{inParens(p, p.starOrExpr)} }))
	})
	return ifValid(ok, s)
}

func (p *parser) selectType(s *ast.SelectType) ast.Stmt {
	var ok bool
	s.End, ok = p.selectBlocks("a SELECT TYPE construct", kTypeGuard, func() { s.Selector = p.selector() }, func(o *open) {
		g := &ast.TypeGuard{Loc: ast.Loc(p.wholeSpan()), Label: p.stmtLabel(), Class: p.words == "class"}
		g.Body = p.divide(o, func() {
			if !p.keyword("default") {
				p.expectKeyword("is")
				g.Type = inParens(p, p.bareType)
			}
		})
		s.Guards = append(s.Guards, g)
	})
	return ifValid(ok, s)
}

func (p *parser) changeTeam(s *ast.ChangeTeam) ast.Stmt {
	o := &open{endWord: "team", title: "a CHANGE TEAM construct"}
	ok := p.begin(o, func() {
		p.expect("(")
		for s.Team = p.expr(); p.accept(","); {
			if p.atKeywordArg() {
				s.Specs = p.addSpecifier(s.Specs, "")
				continue
			}
			coarray := p.shapedName()
			p.expect("=>")
			s.Coshapes = append(s.Coshapes, coarray.Coshape)
			s.Associations = append(s.Associations, &ast.Association{Loc: coarray.Loc, Name: coarray.Name, Selector: p.expr()})
		}
		p.closeList(")")
	})
	s.Body = p.body()
	s.End = p.finish(o, func() {
		s.EndSpecs = p.optionalSpecifiers()
		p.endName(o, o.needsName)
	})
	return ifValid(ok, s)
}
