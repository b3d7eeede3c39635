package syntax

import (
	"ferry/internal/ast"
	"ferry/internal/diag"
)

// The levels of precedence, loosest first (F2018 10.1.2).
const (
	precDefinedBinary = iota + 1
	precEquivalence
	precOr
	precAnd
	precNot
	precCompare
	precConcat
	precAdd
	precMul
	precPow
	precDefinedUnary
)

var precedence = [...]int{
	ast.OpDefined: precDefinedBinary, ast.OpEqv: precEquivalence, ast.OpNeqv: precEquivalence,
	ast.OpOr: precOr, ast.OpAnd: precAnd, ast.OpNot: precNot,
	ast.OpEq: precCompare, ast.OpNe: precCompare, ast.OpLt: precCompare,
	ast.OpLe: precCompare, ast.OpGt: precCompare, ast.OpGe: precCompare,
	ast.OpConcat: precConcat, ast.OpAdd: precAdd, ast.OpSub: precAdd,
	ast.OpMul: precMul, ast.OpDiv: precMul, ast.OpPow: precPow,
}

// operatorSpellings has each symbol before any that is a prefix of it.
var operatorSpellings = [...]struct {
	text string
	op   ast.Op
}{
	{"**", ast.OpPow}, {"*", ast.OpMul}, {"+", ast.OpAdd}, {"-", ast.OpSub},
	{"//", ast.OpConcat}, {"/=", ast.OpNe}, {"/", ast.OpDiv}, {"==", ast.OpEq},
	{"<=", ast.OpLe}, {"<", ast.OpLt}, {">=", ast.OpGe}, {">", ast.OpGt},
	{".eq.", ast.OpEq}, {".ne.", ast.OpNe}, {".lt.", ast.OpLt}, {".le.", ast.OpLe}, {".gt.", ast.OpGt}, {".ge.", ast.OpGe},
	{".and.", ast.OpAnd}, {".or.", ast.OpOr}, {".not.", ast.OpNot},
	{".eqv.", ast.OpEqv}, {".neqv.", ast.OpNeqv}, {".xor.", ast.OpNeqv},
}

// operator is an operator in the current statement.
type operator struct {
	op      ast.Op
	defined string
	end     int
}

// peekOperator returns the operator at the cursor, if there is one.
func (p *parser) peekOperator() (operator, bool) {
	c := p.peek()
	if c == ',' || c == ')' || c == 0 || isNameByte(c) {
		return operator{}, false
	}
	for i := range operatorSpellings {
		if s := &operatorSpellings[i]; s.text[0] == c && p.hasAt(p.i, s.text) {
			return operator{op: s.op, end: p.i + len(s.text)}, true
		}
	}
	end := p.dottedEnd(p.i)
	if end < 0 || p.hasAt(p.i, ".true.") || p.hasAt(p.i, ".false.") {
		return operator{}, false
	}
	return operator{ast.OpDefined, p.st.Text[p.i:end], end}, true
}

// dottedEnd returns the end of .letters. at i, or -1.
func (p *parser) dottedEnd(i int) int {
	end := i + 1
	for isLetter(p.at(end)) {
		end++
	}
	if p.at(i) != '.' || end == i+1 || p.at(end) != '.' {
		return -1
	}
	return end + 1
}

func (p *parser) expr() ast.Expr { return p.binary(precDefinedBinary) }

// binary parses an expression whose operators bind at least as tightly as lowest.
func (p *parser) binary(lowest int) ast.Expr {
	p.descend()
	start, before := p.i, p.chain
	p.chain = 0
	x := p.unary(lowest)
	_, isLoop := x.(*ast.ImpliedDo)
	for compared := false; !isLoop; {
		o, ok := p.peekOperator()
		level := precedence[o.op]
		if !ok || level < lowest || o.op == ast.OpNot || p.hasAt(p.i, "/)") {
			break
		}
		opSpan := p.spanOf(p.i, o.end)
		if compared && level == precCompare {
			p.fail(opSpan, "comparisons cannot be chained; join them with .and.")
		}
		compared = level == precCompare
		p.moveTo(o.end)
		if o.op != ast.OpPow {
			level++ // only ** groups from the right
		}
		y := p.binary(level)
		if p.chain++; p.chain > MaxChain {
			p.fail(opSpan, "this expression has more than %d operators in a chain; split it", MaxChain)
		}
		x = p.binaries.add(ast.Binary{Loc: p.loc(start), Op: o.op, OpLoc: ast.Loc(opSpan), Defined: o.defined, X: x, Y: y})
	}
	p.depth--
	p.chain = max(p.chain, before)
	return x
}

func (p *parser) unary(lowest int) ast.Expr {
	o, ok := p.peekOperator()
	if !ok {
		return p.primary()
	}
	start, opSpan := p.i, p.spanOf(p.i, o.end)
	operand := precDefinedUnary
	switch o.op {
	case ast.OpDefined:
	case ast.OpNot:
		operand = max(lowest, precNot)
	case ast.OpAdd, ast.OpSub:
		operand = max(lowest, precMul)
		if lowest > precAdd {
			p.log.Extension(opSpan, "a sign directly after an arithmetic operator")
		}
	default:
		p.expected("an expression")
	}
	p.moveTo(o.end)
	x := p.binary(operand)
	return &ast.Unary{Loc: p.loc(start), Op: o.op, OpLoc: ast.Loc(opSpan), Defined: o.defined, X: x}
}

func (p *parser) primary() ast.Expr {
	if p.operands++; p.operands > MaxOperands {
		p.fail(p.spanOf(p.i, p.i+1), "this statement has more than %d operands", MaxOperands)
	}
	switch c := p.peek(); {
	case isLetter(c):
		if isQuote(p.at(p.wordEnd(p.i))) {
			return p.prefixedString()
		}
		return p.variable()
	case isDigit(c), c == '.' && isDigit(p.at(p.i+1)):
		return p.numeric()
	case isQuote(c):
		return p.stringOrSubstring(p.i, nil)
	case c == '.':
		return p.logical()
	case c == '[':
		p.log.Since(diag.F2003, p.spanOf(p.i, p.i+1), "an array constructor in square brackets")
		return p.arrayLit("[", "]")
	case p.hasAt(p.i, "(/"):
		return p.arrayLit("(/", "/)")
	case c != '(':
		p.expected("an expression")
	}
	return p.parenthesized()
}

// variable parses a name with its subscripts, components and image selectors.
func (p *parser) variable() ast.Expr {
	start := p.i
	var x ast.Expr = p.name()
	for {
		switch p.peek() {
		case '(':
			x = p.apply(start, x)
		case '%':
			p.expect("%")
			name := p.name()
			x = &ast.Member{Loc: p.loc(start), X: x, Name: name}
		case '[':
			p.expect("[")
			args := commaList(p, p.arg)
			p.closeList("]")
			x = &ast.Coindex{Loc: p.loc(start), X: x, Args: args}
		default:
			return x
		}
	}
}

func (p *parser) apply(start int, x ast.Expr) ast.Expr {
	args := p.arguments()
	return p.applies.add(ast.Apply{Loc: p.loc(start), X: x, Args: args})
}

func (p *parser) arguments() []*ast.Arg {
	if p.emptyParens() {
		return nil
	}
	p.expect("(")
	const usual = 16 // arguments that fit on the stack, so that the list is allocated once
	list := append(make([]*ast.Arg, 0, usual), p.arg())
	for p.accept(",") {
		list = append(list, p.arg())
	}
	p.closeList(")")
	return append([]*ast.Arg(nil), list...)
}

// argKeyword consumes "name =" if it is next.
func (p *parser) argKeyword() *ast.Name {
	if !p.atKeywordArg() {
		return nil
	}
	name := p.name()
	p.expect("=")
	return name
}

func (p *parser) arg() *ast.Arg {
	start := p.i
	keyword := p.argKeyword()
	value := p.argValue()
	return p.args.add(ast.Arg{Loc: p.loc(start), Keyword: keyword, Value: value})
}

func (p *parser) argValue() ast.Expr {
	start := p.i
	switch c := p.peek(); {
	case (c == '*' || c == '&') && isDigit(p.at(p.skipBlank(p.i+1))):
		p.moveTo(p.i + 1)
		target := p.label()
		return &ast.AltReturn{Loc: p.loc(start), Target: target}
	case c == '%':
		p.expect("%")
		function := p.oneOf([]string{"val", "ref", "loc"})
		p.log.Extension(p.loc(start).Span(), "%%%s", function.Text)
		x := inParens(p, p.expr)
		return &ast.ArgFunc{Loc: p.loc(start), Func: function.Text, X: x}
	case c == '@':
		p.unsupported(p.spanOf(p.i, p.i+1), "a multiple subscript")
	}
	return p.rangeOrExpr()
}

// rangeOrExpr parses an expression, an asterisk, or lo:hi:step with any part left out.
func (p *parser) rangeOrExpr() ast.Expr {
	start := p.i
	var lo, hi, step ast.Expr
	if p.peek() != ':' {
		lo = p.starOrExpr()
	}
	if !p.accept(":") {
		return lo
	}
	if c := p.peek(); c != ':' && c != ',' && c != ')' && c != ']' {
		hi = p.starOrExpr()
	}
	if p.accept(":") {
		step = p.expr()
	}
	return &ast.Range{Loc: p.loc(start), Lo: lo, Hi: hi, Step: step}
}

func (p *parser) starOrExpr() ast.Expr {
	if start := p.i; p.accept("*") {
		return &ast.Star{Loc: p.loc(start)}
	}
	return p.expr()
}

// listItem parses an expression or an implied DO.
func (p *parser) listItem() ast.Expr {
	p.itemStart = p.i
	return p.expr()
}

// parenthesized parses (x), (re, im), (c ? a : b), and an implied DO where one may be.
func (p *parser) parenthesized() ast.Expr {
	start := p.i
	item := p.expr
	mayLoop := p.itemStart == start
	if mayLoop {
		item = p.listItem
	}
	p.expect("(")
	first := item()
	if _, isLoop := first.(*ast.ImpliedDo); isLoop && p.peek() != ',' {
		p.expect(")")
		return first
	}
	if p.peek() == '?' {
		return p.conditional(start, first)
	}
	if p.peek() != ',' {
		p.expect(")")
		return &ast.Paren{Loc: p.loc(start), X: first}
	}
	items := []ast.Expr{first}
	for (mayLoop || len(items) < 2) && p.accept(",") {
		if mayLoop && (p.atKeywordArg() || p.atTypePrefix()) {
			return p.impliedDo(start, items)
		}
		items = append(items, item())
	}
	if len(items) > 2 {
		p.expected("',' and the loop variable of an implied DO")
	}
	p.expect(")")
	return &ast.ComplexLit{Loc: p.loc(start), Re: items[0], Im: items[1]}
}

func (p *parser) conditional(start int, cond ast.Expr) ast.Expr {
	p.descend()
	p.log.Since(diag.F2023, p.spanOf(p.i, p.i+1), "a conditional expression")
	p.expect("?")
	x := &ast.Conditional{Cond: cond, Then: p.expr()}
	p.expect(":")
	next := p.i
	if x.Else = p.expr(); p.peek() == '?' {
		x.Else = p.conditional(next, x.Else)
	} else {
		p.expect(")")
	}
	x.Loc = p.loc(start)
	p.depth--
	return x
}

func (p *parser) impliedDo(start int, items []ast.Expr) ast.Expr {
	loop := &ast.ImpliedDo{Items: items, Type: p.typePrefix()}
	loop.Var, loop.From, loop.To, loop.Step = p.loopControl(",")
	p.expect(")")
	loop.Loc = p.loc(start)
	return loop
}

// loopControl parses name = from, to, step, with the given separator and an optional step.
func (p *parser) loopControl(separator string) (name *ast.Name, from, to, step ast.Expr) {
	name = p.name()
	p.expect("=")
	from = p.expr()
	p.expect(separator)
	to = p.expr()
	if p.accept(separator) {
		step = p.expr()
	}
	return name, from, to, step
}

func (p *parser) arrayLit(opening, closing string) ast.Expr {
	start := p.i
	p.expect(opening)
	x := &ast.ArrayLit{Type: p.typePrefix()}
	if !p.accept(closing) {
		x.Items = commaList(p, p.listItem)
		p.closeList(closing)
	}
	x.Loc = p.loc(start)
	return x
}
