package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// operandClass says which operands an intrinsic operator takes.
type operandClass uint8

const (
	noOperands operandClass = iota
	numbers
	texts
	equatable // numbers or texts
	ordered   // the same, but not complex
	logicals
)

var operators = [...]struct {
	op    ir.Op
	takes operandClass
}{
	ast.OpPow: {ir.Pow, numbers}, ast.OpMul: {ir.Mul, numbers}, ast.OpDiv: {ir.Div, numbers},
	ast.OpAdd: {ir.Add, numbers}, ast.OpSub: {ir.Sub, numbers}, ast.OpConcat: {ir.Concat, texts},
	ast.OpEq: {ir.Equal, equatable}, ast.OpNe: {ir.NotEqual, equatable},
	ast.OpLt: {ir.Less, ordered}, ast.OpLe: {ir.LessEqual, ordered},
	ast.OpGt: {ir.Greater, ordered}, ast.OpGe: {ir.GreaterEqual, ordered},
	ast.OpNot: {ir.Not, logicals}, ast.OpAnd: {ir.And, logicals}, ast.OpOr: {ir.Or, logicals},
	ast.OpEqv: {ir.Eqv, logicals}, ast.OpNeqv: {ir.Xor, logicals},
}

func (class operandClass) admits(a, b ir.Type) bool {
	areNumbers, areTexts := a.IsNumeric() && b.IsNumeric(), a.Category == ir.Character && a.Same(b)
	switch class {
	case numbers:
		return areNumbers
	case texts:
		return areTexts
	case equatable:
		return areNumbers || areTexts
	case ordered:
		return areNumbers && a.Category != ir.Complex && b.Category != ir.Complex || areTexts
	case logicals:
		return a.Category == ir.Logical && b.Category == ir.Logical
	case noOperands:
	}
	return false
}

// commonType returns the type in which two numbers, or two logicals, are combined.
func commonType(a, b ir.Type) ir.Type {
	switch {
	case a.Category == ir.Integer && b.Category != ir.Integer:
		return b
	case b.Category == ir.Integer && a.Category != ir.Integer:
		return a
	}
	return ir.Type{Category: max(a.Category, b.Category), Kind: max(a.Kind, b.Kind)}
}

func operatorText(op ast.Op, defined string) string {
	if op == ast.OpDefined {
		return defined
	}
	return op.String()
}

func (c *checker) unary(e *ast.Unary) ir.Expr {
	x := c.expr(e.X)
	switch {
	case x == nil:
		return nil
	case !operators[e.Op].takes.admits(x.Type(), x.Type()):
	case e.Op == ast.OpAdd:
		return c.parenthesized(e.Span(), x)
	case e.Op == ast.OpSub:
		return c.folded(ir.Apply(e.Span(), ir.Neg, x.Type(), x))
	default:
		return c.folded(ir.Apply(e.Span(), ir.Not, x.Type(), x))
	}
	call, settled := c.definedOperation(e.Span(), ast.OperatorName(e.Op, e.Defined), true, x)
	if !settled {
		c.log.Error(e.OpLoc.Span(), "the operator %s is not defined for %s", operatorText(e.Op, e.Defined), describe(x))
	}
	return exprOf(call)
}

// exprOf keeps a nil call from becoming an interface that is not nil.
func exprOf(call *ir.Call) ir.Expr {
	if call == nil {
		return nil
	}
	return call
}

func (c *checker) binary(e *ast.Binary) ir.Expr {
	if e.Op == ast.OpConcat {
		return c.concatenation(e)
	}
	x := c.expr(e.X)
	var y ir.Expr
	if _, hollerith := e.Y.(*ast.HollerithLit); hollerith && x != nil {
		y = c.valueFor(x.Type(), e.Y)
	} else {
		y = c.expr(e.Y)
	}
	if x == nil || y == nil {
		return nil
	}
	if _, hollerith := e.X.(*ast.HollerithLit); hollerith {
		x = c.valueFor(y.Type(), e.X)
	}
	return c.combine(e, x, y)
}

// concatenation checks a whole chain of //.
func (c *checker) concatenation(last *ast.Binary) ir.Expr {
	var chain []*ast.Binary
	for e, ok := last, true; ok && e.Op == ast.OpConcat; e, ok = e.X.(*ast.Binary) {
		chain = append(chain, e)
	}
	slices.Reverse(chain)
	operands := []ir.Expr{c.expr(chain[0].X)}
	for _, e := range chain {
		operands = append(operands, c.expr(e.Y))
	}
	if slices.Contains(operands, nil) {
		return nil
	}
	x := operands[0]
	if !slices.ContainsFunc(operands, func(y ir.Expr) bool { return y.Rank() > 0 || !texts.admits(x.Type(), y.Type()) }) {
		return c.joinHalves(last.Span(), operands)
	}
	for i, e := range chain {
		if x = c.combine(e, x, operands[i+1]); x == nil {
			break
		}
	}
	return x
}

// joinHalves joins strings in a balanced tree. From left to right, folding would copy the first once for each other.
func (c *checker) joinHalves(at source.Span, operands []ir.Expr) ir.Expr {
	if len(operands) == 1 {
		return operands[0]
	}
	half := (len(operands) + 1) / 2
	x, y := c.joinHalves(at, operands[:half]), c.joinHalves(at, operands[half:])
	if x == nil || y == nil {
		return nil
	}
	return c.operation(at, ir.Concat, x, y)
}

// combine applies the operator of e, intrinsic or defined, to its checked operands.
func (c *checker) combine(e *ast.Binary, x, y ir.Expr) ir.Expr {
	admitted := operators[e.Op].takes.admits(x.Type(), y.Type())
	if !admitted || x.Rank() != y.Rank() && x.Rank() > 0 && y.Rank() > 0 {
		if call, settled := c.definedOperation(e.Span(), ast.OperatorName(e.Op, e.Defined), true, x, y); settled {
			return exprOf(call)
		}
	}
	if !admitted {
		c.refuseOperands(e, x, y)
		return nil
	}
	if !c.conform(e.OpLoc.Span(), "the operands", x, y) {
		return nil
	}
	c.warnOfOperation(e, x, y)
	return c.operation(e.Span(), operators[e.Op].op, x, y)
}

func (c *checker) refuseOperands(e *ast.Binary, x, y ir.Expr) {
	d := c.log.Error(e.OpLoc.Span(), "the operator %s is not defined for %s and %s", operatorText(e.Op, e.Defined), describe(x), describe(y))
	switch {
	case operators[e.Op].takes == equatable && logicals.admits(x.Type(), y.Type()):
		d.Help("compare logicals with .eqv. or .neqv.")
	case e.Op == ast.OpAdd && texts.admits(x.Type(), y.Type()):
		d.Help("join strings with //")
	case operators[e.Op].takes == logicals && x.Type().Category == ir.Integer && y.Type().Category == ir.Integer:
		d.Help("combine the bits of integers with iand, ior or ieor")
	}
}

func (c *checker) warnOfOperation(e *ast.Binary, x, y ir.Expr) {
	if t := x.Type(); operators[e.Op].takes == equatable && t.IsNumeric() && commonType(t, y.Type()).Category != ir.Integer {
		c.log.Warning(diag.WCompareReals, e.OpLoc.Span(), "%s values are compared for equality", commonType(t, y.Type()))
	}
	n, known := ir.IntValue(x)
	if d, divisorKnown := ir.IntValue(y); e.Op == ast.OpDiv && known && divisorKnown && d != 0 && n%d != 0 {
		c.log.Warning(diag.WIntegerDivision, e.OpLoc.Span(), "the integer division %d/%d gives %d", n, d, n/d)
	}
}

// operation applies an intrinsic operator to operands that it admits.
func (c *checker) operation(at source.Span, op ir.Op, x, y ir.Expr) ir.Expr {
	t := x.Type()
	switch {
	case t.Category != ir.Character:
		t = commonType(t, y.Type())
		x = c.convert(t, x)
		if op != ir.Pow || y.Type().Category != ir.Integer {
			y = c.convert(t, y)
		}
	case t.Len == ir.Unknown || y.Type().Len == ir.Unknown:
		t.Len = ir.Unknown
	default:
		t.Len += y.Type().Len
	}
	if op.IsComparison() {
		return c.convert(c.defaultLogical(), c.folded(ir.Apply(at, op, ir.Bool, x, y)))
	}
	return c.folded(ir.Apply(at, op, t, x, y))
}

// definedOperation seeks a defined operator or assignment for the operands. settled is false if there
// is none, and nothing has been reported. If it is true the call is nil only after an error.
func (c *checker) definedOperation(at source.Span, name string, function bool, operands ...ir.Expr) (call *ir.Call, settled bool) {
	site := &callSite{at: at, name: name, function: function}
	for _, x := range operands {
		site.args = append(site.args, actual{at: x.Span(), value: x})
	}
	for i, x := range operands {
		if x.Type().Category != ir.Record {
			continue
		}
		r := x.Type().Record
		c.define(r)
		site.doubtful = site.doubtful || c.flawed[r]
		if slot := c.chooseBinding(site, r, genericBinding(r, name), i+1); slot >= 0 {
			return c.callExplicit(site, c.boundProcedure(at, x, slot), nil, 0), true
		}
	}
	if callee := c.chooseGeneric(site, c.lookup(&ast.Name{Loc: ast.Loc(at), Text: name})); callee != nil {
		return c.callExplicit(site, callee, nil, 0), true
	}
	return nil, site.doubtful || function && c.scope.isIncomplete()
}
