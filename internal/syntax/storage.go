package syntax

import "ferry/internal/ast"

// groups parses the /name/ lists of COMMON, where the name may be left out, or of NAMELIST.
func (p *parser) groups(isCommon bool) []*ast.Group {
	var groups []*ast.Group
	member := p.plainName
	if isCommon {
		member = p.shapedName
	}
	for groups == nil || p.peek() == '/' {
		start := p.i
		g := &ast.Group{}
		if !isCommon || p.peek() == '/' && !p.keywordThen("/", "/") {
			g.Name = p.slashedName()
		}
		for first := true; first || p.accept(",") && p.peek() != '/'; first = false {
			g.Entities = append(g.Entities, member())
		}
		g.Loc = p.loc(start)
		groups = append(groups, g)
	}
	return groups
}

func (p *parser) equivalenceSet() []ast.Expr {
	start := p.i
	set := parenList(p, p.variable)
	if len(set) < 2 {
		p.fail(p.loc(start).Span(), "EQUIVALENCE needs at least two variables in each list")
	}
	return set
}

func (p *parser) crayPair() *ast.CrayPair {
	start := p.i
	p.expect("(")
	pair := &ast.CrayPair{Pointer: p.name()}
	p.expect(",")
	pair.Pointee = p.shapedName()
	p.expect(")")
	pair.Loc = p.loc(start)
	return pair
}

func (p *parser) data(info ast.StmtInfo) ast.Stmt {
	d := &ast.Data{StmtInfo: info}
	for first := true; first || p.accept(",") || !p.atEnd(); first = false {
		start := p.i
		set := &ast.DataSet{Objects: commaList(p, p.dataObject), Values: p.dataValues()}
		set.Loc = p.loc(start)
		d.Sets = append(d.Sets, set)
	}
	return d
}

func (p *parser) dataObject() ast.Expr {
	if p.peek() != '(' {
		return p.variable()
	}
	p.itemStart = p.i
	x := p.parenthesized()
	if _, ok := x.(*ast.ImpliedDo); !ok {
		p.fail(x.Span(), "expected a variable or an implied DO")
	}
	return x
}

func (p *parser) dataValues() []*ast.DataValue {
	p.expect("/")
	values := commaList(p, func() *ast.DataValue {
		start := p.i
		v := &ast.DataValue{Value: p.dataConstant()}
		if p.accept("*") {
			v.Repeat, v.Value = v.Value, p.dataConstant()
		}
		v.Loc = p.loc(start)
		return v
	})
	p.closeList("/")
	return values
}

// dataConstant parses a primary with an optional sign. A full expression would swallow the closing slash.
func (p *parser) dataConstant() ast.Expr {
	start, op := p.i, ast.OpAdd
	if p.accept("-") {
		op = ast.OpSub
	} else if !p.accept("+") {
		return p.primary()
	}
	sign, x := p.loc(start), p.primary()
	return &ast.Unary{Loc: p.loc(start), Op: op, OpLoc: sign, X: x}
}
