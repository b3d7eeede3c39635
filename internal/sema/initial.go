package sema

import (
	"ferry/internal/ast"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// giveValue evaluates the initial value of a variable or the value of a named constant.
func (c *checker) giveValue(sym *symbol) {
	d, v := sym.decl, sym.Var
	switch {
	case d.init != nil:
		v.Init = c.initialValue(v, d.init, d.pointerInit)
	case d.enumerator:
		v.Init = c.nextEnumerator(d.previous, d.at)
	default:
		return
	}
	if v.Init == nil {
		sym.broken = sym.broken || v.Storage == ir.Constant
		return
	}
	if v.Is(ir.AssumedLen) {
		v.Type.Len, v.Attrs = v.Init.Type().Len, v.Attrs&^ir.AssumedLen
	}
	if v.Form == ir.AssumedSize {
		c.implyShape(sym)
	}
}

func (c *checker) nextEnumerator(previous *symbol, at source.Span) ir.Expr {
	if previous == nil {
		return ir.Int(ir.Int32, 0)
	}
	if c.resolve(previous, at); previous.broken {
		return nil
	}
	return c.fold.Expr(ir.Apply(at, ir.Add, ir.Int32, previous.Var.Init, ir.Int(ir.Int32, 1)))
}

// implyShape gives a named constant declared with (*) the shape of its value.
func (c *checker) implyShape(sym *symbol) {
	v := sym.Var
	if v.Init.Rank() != v.Rank() {
		c.refuse(sym, "'%s' takes its shape from its value, which must have rank %d", v.Rank())
		return
	}
	v.Form = ir.Explicit
	for i, extent := range v.Init.Shape() {
		lower, _ := v.Dims[i].ConstantLower()
		v.Dims[i].Upper = ir.I64(lower + extent - 1)
	}
}

// initialValue checks what follows = or => in the declaration of a variable or a component.
func (c *checker) initialValue(v *ir.Var, init ast.Expr, pointer bool) ir.Expr {
	switch {
	case pointer && !v.Is(ir.IsPointer):
		c.log.Error(init.Span(), "'%s' is not a pointer, so its initial value follows =, not =>", v.Name)
		return nil
	case !pointer && v.Is(ir.IsPointer):
		c.log.Error(init.Span(), "'%s' is a pointer, so its initial target follows =>, as in => null()", v.Name)
		return nil
	case pointer:
		return c.initialTarget(ir.Ref(v.At, v), init)
	}
	value := c.valueFor(v.Type, init)
	if value == nil {
		return nil
	}
	c.warnOfConversion(init.Span(), v.Type, value)
	return c.fold.Require(located(value, init.Span()), v.Type, v.Shape())
}

func (c *checker) initialTarget(pointer ir.Expr, init ast.Expr) ir.Expr {
	target := c.pointerTarget(pointer, init, false)
	switch target := target.(type) {
	case nil, *ir.Null:
		return target
	case *ir.ProcRef:
		if target.Proc.Host == nil {
			return target
		}
	default:
		if c.hasFixedAddress(target) {
			return target
		}
	}
	c.log.Error(init.Span(), "an initial target must be null(), a procedure that is not internal, or a saved TARGET with constant subscripts")
	return nil
}

func (c *checker) hasFixedAddress(e ir.Expr) bool {
	root := ir.Root(e)
	if root == nil {
		return false
	}
	if sym := c.lookup(&ast.Name{Text: root.Name}); sym != nil && sym.Var == root && sym.scope.unit.node.Kind == ast.ProgramUnit &&
		sym.scope == sym.scope.unit.scope && root.Storage == ir.Local {
		root.Storage = ir.Saved
	}
	return root.IsStatic() && !ir.Contains(e, func(x ir.Expr) bool {
		ref, isRef := x.(*ir.VarRef)
		return ir.IsCell(x) || isRef && ref.Var != root && fold.Value(ref) == nil
	})
}
