package sema

import (
	"strconv"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
)

// expr checks and folds a value. Like every function that checks an expression, it returns nil after an error.
func (c *checker) expr(e ast.Expr) ir.Expr {
	value := c.operand(e)
	if value == nil {
		return nil
	}
	named := ir.Named(value)
	switch {
	case value.Type().Category == ir.Procedure:
		c.log.Error(e.Span(), "'%s' is a procedure, not a value; to call a function, add its argument list", procedureName(value))
	case isUntypedNull(value):
		c.log.Error(e.Span(), "null() is not a value; it can only be a pointer's target or an argument")
	case named != nil && named.Form == ir.AssumedSize:
		c.log.Error(e.Span(), "the size of '%s' is unknown, so it needs an upper bound here, as in %[1]s(:n)", named.Name)
	case named != nil && named.Form == ir.AssumedRank:
		c.log.Error(e.Span(), "the rank of '%s' is assumed, so it can only be an argument or the selector of SELECT RANK", named.Name)
	case value.Type().Category == ir.Unlimited && !value.Type().Class:
		c.log.Error(e.Span(), "'%s' is TYPE(*), so it can only be an argument", ir.Spelling(value))
	default:
		return value
	}
	return nil
}

func isNull(e ir.Expr) bool {
	_, null := e.(*ir.Null)
	return null
}

func isUntypedNull(e ir.Expr) bool { return isNull(e) && e.Type().Category == ir.Address }

// operand is expr, but it also accepts what is not a value: a procedure, null(), or an array of assumed size or rank.
func (c *checker) operand(e ast.Expr) ir.Expr {
	switch e := e.(type) {
	case *ast.Name, *ast.Apply, *ast.Member, *ast.Coindex:
		return c.folded(c.reference(e))
	case *ast.IntLit, *ast.RealLit, *ast.StringLit, *ast.LogicalLit:
		return c.literal(e)
	case *ast.ComplexLit:
		return c.complexLiteral(e)
	case *ast.HollerithLit:
		return fold.Text(e.Span(), e.Value, 1)
	case *ast.BOZLit:
		c.log.Error(e.Span(), "a BOZ constant has no type; convert it, as in int(z'ff')")
	case *ast.Paren:
		return c.parenthesized(e.Span(), c.expr(e.X))
	case *ast.Unary:
		return c.unary(e)
	case *ast.Binary:
		return c.binary(e)
	case *ast.Conditional:
		return c.conditional(e)
	case *ast.ArrayLit:
		return c.arrayConstructor(e)
	case *ast.ImpliedDo, *ast.Range, *ast.Star, *ast.AltReturn, *ast.ArgFunc, *ast.CommonName:
		c.log.Error(e.Span(), "an expression is needed here")
	}
	return nil
}

// folded folds a node whose operands are folded. e may be nil.
func (c *checker) folded(e ir.Expr) ir.Expr {
	if e == nil {
		return nil
	}
	if value := c.fold.Expr(e); value != e {
		return located(value, e.Span())
	}
	return e
}

// located returns a constant as if it were written at the given place, so that messages point there.
func located(e ir.Expr, at source.Span) ir.Expr {
	if e.Span() == at {
		return e
	}
	info := ir.Info{At: at, Of: e.Type(), Extents: e.Shape()}
	switch e := e.(type) {
	case *ir.IntConst:
		return &ir.IntConst{Info: info, Value: e.Value, Wide: e.Wide}
	case *ir.RealConst:
		return &ir.RealConst{Info: info, Value: e.Value, Wide: e.Wide}
	case *ir.ComplexConst:
		return &ir.ComplexConst{Info: info, Re: e.Re, Im: e.Im}
	case *ir.LogicalConst:
		return &ir.LogicalConst{Info: info, Value: e.Value}
	case *ir.CharConst:
		return &ir.CharConst{Info: info, Value: e.Value}
	default:
		return e
	}
}

func (c *checker) literalKind(e ast.Expr, category ir.Category, byDefault uint8) (uint8, bool) {
	if e == nil {
		return byDefault, true
	}
	return c.kindOf(e, category)
}

func (c *checker) literal(e ast.Expr) ir.Expr {
	switch e := e.(type) {
	case *ast.IntLit:
		if kind, ok := c.literalKind(e.Kind, ir.Integer, c.kinds.Integer); ok {
			return c.fold.Integer(e.Span(), e.Digits, kind)
		}
	case *ast.RealLit:
		return c.realLiteral(e)
	case *ast.StringLit:
		if kind, ok := c.literalKind(e.Kind, ir.Character, 1); ok {
			return fold.Text(e.Span(), e.Value, kind)
		}
	case *ast.LogicalLit:
		if kind, ok := c.literalKind(e.Kind, ir.Logical, c.kinds.Logical); ok {
			return &ir.LogicalConst{Info: ir.Info{At: e.Span(), Of: ir.Type{Category: ir.Logical, Kind: kind}}, Value: e.Value}
		}
	default:
	}
	return nil
}

func (c *checker) realLiteral(e *ast.RealLit) ir.Expr {
	byLetter := c.kinds.Real
	switch e.Exponent {
	case 'd':
		byLetter = c.kinds.Double
	case 'q':
		byLetter = 16
	}
	if e.Kind != nil && e.Exponent != 0 && e.Exponent != 'e' {
		c.log.Error(e.Span(), "a real constant cannot have both a kind and the exponent letter %c", e.Exponent)
		return nil
	}
	if kind, ok := c.literalKind(e.Kind, ir.Real, byLetter); ok {
		return c.fold.Real(e.Span(), e.Text, kind)
	}
	return nil
}

func (c *checker) complexLiteral(e *ast.ComplexLit) ir.Expr {
	re, im := c.expr(e.Re), c.expr(e.Im)
	if re == nil || im == nil {
		return nil
	}
	part := ir.Type{Category: ir.Real}
	for _, value := range [...]ir.Expr{re, im} {
		switch value.(type) {
		case *ir.RealConst:
			part.Kind = max(part.Kind, value.Type().Kind)
		case *ir.IntConst:
		default:
			c.log.Error(e.Span(), "the parts of a complex constant must be integer or real constants; use cmplx() for other values")
			return nil
		}
	}
	part.Kind = firstSet(part.Kind, c.kinds.Real)
	t := ir.Type{Category: ir.Complex, Kind: part.Kind}
	return c.folded(ir.Apply(e.Span(), ir.MakeComplex, t, c.convert(part, re), c.convert(part, im)))
}

// parenthesized returns the value of e, which may be nil, as something that is not a variable.
func (c *checker) parenthesized(at source.Span, e ir.Expr) ir.Expr {
	if e == nil {
		return nil
	}
	return c.folded(ir.Apply(at, ir.Paren, e.Type(), e))
}

func (c *checker) conditional(e *ast.Conditional) ir.Expr {
	cond := c.scalar(e.Cond, ir.Logical, "the condition")
	var then, otherwise ir.Expr
	c.repeatedly(func() { then, otherwise = c.expr(e.Then), c.expr(e.Else) })
	switch {
	case cond == nil || then == nil || otherwise == nil:
	case !then.Type().Same(otherwise.Type()) || then.Rank() != otherwise.Rank():
		c.log.Error(e.Else.Span(), "both values must have one type and rank, but they are %s and %s", describe(then), describe(otherwise))
	case then.Rank() > 0 || !then.Type().IsValue():
		c.log.Unsupported(e.Span(), "a conditional expression that gives %s", describe(then))
	default:
		return c.parenthesized(e.Span(), ir.Pick(cond, then, otherwise))
	}
	return nil
}

// repeatedly checks expressions that their statement evaluates any number of times.
func (c *checker) repeatedly(check func()) {
	outer := c.repeated
	c.repeated = true
	check()
	c.repeated = outer
}

// scalar checks a scalar of a category and any kind. what names it in messages: "the condition".
func (c *checker) scalar(e ast.Expr, category ir.Category, what string) ir.Expr {
	return c.requireScalar(e.Span(), c.expr(e), category, what)
}

func (c *checker) requireScalar(at source.Span, value ir.Expr, category ir.Category, what string) ir.Expr {
	switch {
	case value == nil:
	case value.Type().Category != category:
		c.log.Error(at, "%s must be %s, not %s", what, categoryNames[category], value.Type())
	case value.Rank() > 0:
		c.log.Error(at, "%s must be a scalar, not an array", what)
	default:
		return value
	}
	return nil
}

// constantInt checks a constant scalar integer.
func (c *checker) constantInt(e ast.Expr, what string) (int64, bool) {
	value := c.scalar(e, ir.Integer, what)
	if value == nil {
		return 0, false
	}
	n, ok := ir.IntValue(value)
	if !ok {
		n, ok = ir.IntValue(c.fold.Constant(value))
	}
	if !ok {
		d := c.log.Error(e.Span(), "%s must be a constant", what)
		if v := ir.Named(value); v != nil && v.Storage != ir.Dummy {
			d.Help("declare '%s' with PARAMETER", v.Name)
		}
	}
	return n, ok
}

// convert gives e the type and kind of t, as assignment would, and folds it. e may be nil.
func (c *checker) convert(t ir.Type, e ir.Expr) ir.Expr {
	if e == nil || t.Same(e.Type()) {
		return e
	}
	if t.Category == ir.Character {
		t.Len = e.Type().Len
	}
	return c.folded(ir.Apply(e.Span(), ir.Convert, t, e))
}

// isConvertible reports whether intrinsic assignment takes a value of type from to a variable of type to.
func isConvertible(to, from ir.Type) bool {
	if to.Category == ir.Record || to.Category == ir.Unlimited {
		return accepts(to, from)
	}
	return to.IsNumeric() && from.IsNumeric() || to.Category == from.Category
}

// accepts reports whether a dummy or pointer of type t is compatible with an object of type u (F2018 7.3.2.3).
func accepts(t, u ir.Type) bool {
	switch {
	case t.Category == ir.Unlimited:
		return u.Category != ir.Procedure
	case t.Class && u.Category == ir.Record:
		return u.Record.Extends(t.Record)
	}
	return t.Same(u)
}

// valueFor checks a value that is given to an object of type t, from which a BOZ or Hollerith constant takes its type.
func (c *checker) valueFor(t ir.Type, e ast.Expr) ir.Expr {
	switch e := e.(type) {
	case *ast.BOZLit:
		if t.Category == ir.Integer || t.Category == ir.Real {
			return fold.FromBOZ(c.fold.BOZ(e.Span(), e.Base, e.Digits), t)
		}
	case *ast.HollerithLit:
		if t.IsValue() {
			return c.hollerithAs(t, e.Span(), e.Value)
		}
	default:
	}
	return c.expr(e)
}

func (c *checker) hollerithAs(t ir.Type, at source.Span, text string) ir.Expr {
	size := int(layout.Size(t))
	if len(text) > size {
		c.log.Warning(diag.WCharacterTruncation, at, "%s holds only %d of these %d characters", t, size, len(text))
	}
	return fold.FromBytes(at, t, []byte(text+strings.Repeat(" ", size)))
}

// warnOfConversion warns if giving value to an object of type t may lose part of it.
func (c *checker) warnOfConversion(at source.Span, t ir.Type, value ir.Expr) {
	from := value.Type()
	if t.Category == ir.Character && t.Len != ir.Unknown && from.Len > t.Len {
		c.log.Warning(diag.WCharacterTruncation, at, "a string of length %d is cut to %d", from.Len, t.Len)
	}
	if !t.IsNumeric() || !from.IsNumeric() || !c.log.Warns(diag.WConversion) {
		return
	}
	narrower := t.Category < from.Category || t.Kind < from.Kind && (t.Category == ir.Integer) == (from.Category == ir.Integer)
	if constant := fold.Value(value); narrower && constant != nil {
		before, _ := fold.Bytes(constant)
		after, _ := fold.Bytes(c.fold.Constant(c.convert(from, c.convert(t, constant))))
		narrower = string(before) != string(after)
	}
	if narrower {
		c.log.Warning(diag.WConversion, at, "converting %s to %s may change the value", from, t)
	}
}

// describe gives the type and rank of e, for messages: "a rank-2 array of real(4)".
func describe(e ir.Expr) string {
	if e.Rank() == 0 {
		return e.Type().String()
	}
	return describeRank(e.Rank()) + " of " + e.Type().String()
}

func describeRank(rank int) string {
	if rank == 0 {
		return "a scalar"
	}
	return "a rank-" + strconv.Itoa(rank) + " array"
}

// conform reports whether two operands can be combined element by element. what names them: "the operands".
func (c *checker) conform(at source.Span, what string, a, b ir.Expr) bool {
	if a.Rank() == 0 || b.Rank() == 0 {
		return true
	}
	if a.Rank() != b.Rank() {
		c.log.Error(at, "%s have different ranks, %d and %d", what, a.Rank(), b.Rank())
		return false
	}
	for d, n := range a.Shape() {
		if m := b.Shape()[d]; n != m && n != ir.Unknown && m != ir.Unknown {
			c.log.Error(at, "%s have different extents in dimension %d: %d and %d", what, d+1, n, m)
			return false
		}
	}
	return true
}
