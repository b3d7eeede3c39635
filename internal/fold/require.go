package fold

import (
	"ferry/internal/ir"
)

// Require returns e as the initial value of an entity of type t and the given shape: converted, padded
// or cut to t.Len unless that is Unknown, and checked against each extent that is not Unknown. A scalar
// stays a scalar, which stands for every element. It reports why not, and returns nil, if that cannot be.
func (f *Folder) Require(e ir.Expr, t ir.Type, shape ir.Shape) ir.Expr {
	switch {
	case e == nil || e.Type().Category == ir.NoType || t.Category == ir.NoType:
		return nil
	case !f.converts(e, t):
		f.Log.Error(e.Span(), "a value of type %s cannot initialize %s", e.Type(), t)
		return nil
	case t.Category == ir.Character && t.Len > MaxLength:
		f.Log.Error(e.Span(), "a constant string can have at most %d characters", MaxLength)
		return nil
	}
	folded, tooLarge := f.evaluate(converted(t, e))
	c := compact(folded)
	if c != nil && (len(shape) != folded.Rank() || shape.Size() == ir.Unknown || shape.Size() != folded.Shape().Size()) {
		c = Value(folded)
	}
	switch {
	case c == nil && tooLarge:
		f.Log.Error(e.Span(), "a constant expression can compute at most %d elements", MaxElements).
			Help("assign the value at run time")
		return nil
	case c == nil:
		f.notConstant(folded)
		return nil
	case !f.conforms(folded, shape):
		return nil
	}
	return Resized(c, t.Len)
}

// converted is ir.As with the place of e kept.
func converted(t ir.Type, e ir.Expr) ir.Expr {
	if t.Same(e.Type()) {
		return e
	}
	if t.Category == ir.Character {
		t.Len = e.Type().Len
	}
	return ir.Apply(e.Span(), ir.Convert, t, e)
}

func (f *Folder) converts(e ir.Expr, to ir.Type) bool {
	from := e.Type()
	if from.Category == ir.Integer && to.Category == ir.Logical || from.Category == ir.Logical && to.Category == ir.Integer {
		f.Log.Extension(e.Span(), "conversion from %s to %s", from, to)
		return true
	}
	return from.IsNumeric() && to.IsNumeric() || from.Category == to.Category && (to.Category != ir.Record || to.Same(from))
}

func (f *Folder) conforms(e ir.Expr, shape ir.Shape) bool {
	if e.Rank() > 0 && e.Rank() != len(shape) {
		f.Log.Error(e.Span(), "the initial value has rank %d, but rank %d is needed", e.Rank(), len(shape))
		return false
	}
	for d, n := range e.Shape() {
		if shape[d] != ir.Unknown && shape[d] != n {
			f.Log.Error(e.Span(), "the initial value has %d elements along dimension %d, but %d are needed", n, d+1, shape[d])
			return false
		}
	}
	return true
}

// notConstant reports the first part of e that keeps it from being constant.
func (f *Folder) notConstant(e ir.Expr) {
	indices := map[*ir.Var]bool{}
	blamed := ir.Contains(e, func(x ir.Expr) bool {
		switch x := x.(type) {
		case *ir.ImpliedDo:
			indices[x.Var] = true
		case *ir.VarRef:
			if x.Var.Storage != ir.Constant && !indices[x.Var] {
				f.Log.Error(x.At, "'%s' is a variable, but a constant expression is needed here", x.Var.Name)
				return true
			}
			return x.Var.Storage == ir.Constant && x.Var.Init == nil && f.Log.HasErrors()
		case *ir.Call:
			if !x.Iface().Is(ir.Library) {
				f.Log.Error(x.At, "a constant expression cannot call the function '%s'", x.Iface().Name)
				return true
			}
		case *ir.Index, *ir.Substring:
			if isOutOfBounds(x) {
				f.Log.Error(x.Span(), "this part lies outside the bounds of the constant")
				return true
			}
		default:
		}
		return false
	})
	if !blamed {
		f.Log.Error(e.Span(), "a constant expression is needed here")
	}
}

// isOutOfBounds reports whether a part stayed unfolded though all its operands are constant.
func isOutOfBounds(part ir.Expr) bool {
	constant := true
	ir.MapOperands(part, func(operand ir.Expr) ir.Expr {
		constant = constant && compact(operand) != nil
		return operand
	})
	return constant
}
