package sema

import (
	"slices"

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
	if value = located(value, init.Span()); v.Storage == ir.Constant || v.Storage == ir.Field {
		return c.fold.Require(value, v.Type, v.Shape())
	}
	return c.staticValue(value, v.Type, v.Shape())
}

// staticValue returns value as the first contents of a variable of the given type and shape, or nil after an error.
func (c *checker) staticValue(value ir.Expr, t ir.Type, shape ir.Shape) ir.Expr {
	if t.Category == ir.Record && t.Same(value.Type()) {
		if image := c.withTargets(value); image != nil && (image.Rank() == 0 || slices.Equal(image.Shape(), shape)) {
			return image
		}
	}
	return c.fold.Require(value, t, shape)
}

// withTargets returns records as an initial value if they are constant but for pointer components
// that have initial targets, as in a table of procedures. Otherwise it returns nil.
func (c *checker) withTargets(value ir.Expr) ir.Expr {
	switch value := value.(type) {
	case *ir.RecordValue:
		image := &ir.RecordValue{Info: value.Info, Fields: slices.Clone(value.Fields)}
		for i, f := range value.Of.Record.Fields {
			switch part := value.Fields[i]; {
			case isNull(part) || f.Is(ir.IsPointer) && c.isInitialTarget(part):
			case f.IsIndirect():
				return nil
			default:
				if image.Fields[i] = firstSet(fold.Value(part), c.withTargets(part)); image.Fields[i] == nil {
					return nil
				}
			}
		}
		return image
	case *ir.ArrayValue:
		image := &ir.ArrayConst{Info: ir.Info{At: value.At, Of: value.Of, Extents: ir.Shape{int64(len(value.Items))}}}
		for _, item := range value.Items {
			element := c.withTargets(item)
			if element == nil || element.Rank() > 0 {
				return nil
			}
			image.Elems = append(image.Elems, element)
		}
		return image
	default:
		return nil
	}
}

func (c *checker) initialTarget(pointer ir.Expr, init ast.Expr) ir.Expr {
	target := c.pointerTarget(pointer, init, false)
	if target == nil || isNull(target) || c.isInitialTarget(target) {
		return target
	}
	c.log.Error(init.Span(), "an initial target must be null(), a procedure that is not internal, or a saved TARGET with constant subscripts")
	return nil
}

// isInitialTarget reports whether e has an address that is known before the program runs.
func (c *checker) isInitialTarget(e ir.Expr) bool {
	if ref, ok := e.(*ir.ProcRef); ok {
		return ref.Proc.Host == nil
	}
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
