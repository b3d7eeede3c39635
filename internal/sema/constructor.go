package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/fold"
	"ferry/internal/ir"
)

// arrayItems is the state of one array constructor.
type arrayItems struct {
	t     ir.Type
	typed bool // by a type specifier
	ok    bool
}

func (c *checker) arrayConstructor(e *ast.ArrayLit) ir.Expr {
	array := &ir.ArrayValue{Info: ir.Info{At: e.Span(), Extents: ir.Shape{ir.Unknown}}}
	items := &arrayItems{ok: true}
	if e.Type != nil {
		t, ok := c.typeOf(e.Type, nil)
		if ok && t.attrs != 0 {
			c.log.Error(e.Type.Span(), "the length in an array constructor cannot be * or a colon")
		}
		if !ok || t.attrs != 0 {
			return nil
		}
		items.t, items.typed, array.Len, array.Padded = t.Type, true, t.length, t.Category == ir.Character
	}
	array.Items = c.arrayItems(e.Items, items)
	if items.ok && items.t.Category == ir.NoType {
		c.log.Error(e.Span(), "an empty array constructor needs a type, as in [integer ::]")
		return nil
	}
	if !items.ok {
		return nil
	}
	array.Of = items.t
	return c.folded(array)
}

func (c *checker) arrayItems(list []ast.Expr, items *arrayItems) []ir.Expr {
	values := make([]ir.Expr, len(list))
	for i, e := range list {
		if loop, ok := e.(*ast.ImpliedDo); ok {
			values[i] = c.arrayLoop(loop, items)
		} else {
			values[i] = c.arrayItem(e, items)
		}
		items.ok = items.ok && values[i] != nil
	}
	return values
}

func (c *checker) arrayItem(e ast.Expr, items *arrayItems) ir.Expr {
	var value ir.Expr
	if items.typed {
		value = c.valueFor(items.t, e)
	} else {
		value = c.expr(e)
	}
	if value == nil {
		return nil
	}
	t := value.Type()
	t.Class = false
	switch {
	case t.Category == ir.Unlimited:
		c.log.Error(e.Span(), "an item of an array constructor cannot be class(*)")
	case items.typed && !isConvertible(items.t, t):
		c.log.Error(e.Span(), "cannot convert %s to %s", t, items.t)
	case items.typed:
		return c.convert(items.t, value)
	case items.t.Category == ir.NoType || items.t.Same(t) && items.t.Len == ir.Unknown:
		items.t = t
		return value
	case items.t.Same(t) && (t.Len == items.t.Len || t.Len == ir.Unknown):
		return value
	case items.ok:
		c.log.Error(e.Span(), "this item is %s, but an earlier one is %s", t, items.t).
			Help("to convert the items, start the constructor with a type, as in [real :: 1, 2.5] or [character(8) :: 'a', 'bc']")
	}
	return nil
}

func (c *checker) arrayLoop(e *ast.ImpliedDo, items *arrayItems) ir.Expr {
	t, ok := c.indexType(e.Type, e.Var)
	if !ok {
		return nil
	}
	loop := &ir.ImpliedDo{Info: ir.Info{At: e.Span()}, Var: &ir.Var{Name: e.Var.Text, At: e.Var.Span(), Type: t}}
	ok = c.loopBounds(t, []ast.Expr{e.From, e.To, e.Step}, &loop.From, &loop.To, &loop.Step)
	c.nested(func() {
		c.bind(loop.Var.Name, loop.Var)
		c.repeatedly(func() { loop.Items = c.arrayItems(e.Items, items) })
	})
	if loop.Of = items.t; !ok || !items.ok {
		return nil
	}
	return loop
}

// structure checks a structure constructor of type r, which may be nil.
func (c *checker) structure(site *callSite, r *ir.RecordType) ir.Expr {
	if site == nil || r == nil || !c.define(r) || c.flawed[r] {
		return nil
	}
	if r.Abstract {
		c.log.Error(site.at, "the type '%s' is ABSTRACT, so it has no values", r.Name)
		return nil
	}
	given, order := map[*ir.Var]ir.Expr{}, componentOrder(r)
	if len(site.args) > 0 && site.args[0].keyword == "" {
		order = c.withLeadingParent(r, order, &site.args[0])
	}
	for i := range site.args {
		arg := &site.args[i]
		f := c.constructedField(r, order, i, arg)
		if f == nil {
			return nil
		}
		if given[f] != nil {
			c.log.Error(arg.at, "the component '%s' already has a value", f.Name)
			return nil
		}
		if given[f] = c.componentValue(f, arg); given[f] == nil {
			return nil
		}
	}
	return c.assemble(site, r, given)
}

// componentOrder lists the components of r, inherited ones first, without the parent components.
func componentOrder(r *ir.RecordType) []*ir.Var {
	if r.Parent == nil {
		return r.Fields
	}
	return slices.Concat(componentOrder(r.Parent), r.Fields[1:])
}

// withLeadingParent lets the first value stand for all the components of an ancestor, as other compilers do.
func (c *checker) withLeadingParent(r *ir.RecordType, order []*ir.Var, first *actual) []*ir.Var {
	t := first.value.Type()
	if len(order) > 0 && isConvertible(order[0].Type, t) {
		return order
	}
	for ; r.Parent != nil; r = r.Parent {
		if t.Same(r.Fields[0].Type) {
			c.log.Extension(first.at, "a parent's value without its keyword")
			return slices.Concat(r.Fields[:1], order[len(componentOrder(r.Parent)):])
		}
	}
	return order
}

func (c *checker) constructedField(r *ir.RecordType, order []*ir.Var, position int, arg *actual) *ir.Var {
	name := arg.keyword
	switch {
	case name != "":
	case position >= len(order):
		c.log.Error(arg.at, "the type '%s' has only %s", r.Name, plural(len(order), "component"))
		return nil
	default:
		name = order[position].Name
	}
	switch owner, f := fieldPath(r, name); {
	case f == nil:
		suggest(c.log.Error(arg.at, "the type '%s' has no component '%s'", r.Name, name), name, memberNames(r))
	case f.Is(ir.Private) && owner.Module != c.unit.module:
		c.log.Error(arg.at, "the component '%s' is private to the module '%s'", name, owner.Module)
	default:
		return f
	}
	return nil
}

func (c *checker) componentValue(f *ir.Var, arg *actual) ir.Expr {
	value, field := arg.value, ir.Ref(arg.at, f)
	if _, null := value.(*ir.Null); f.Is(ir.IsPointer) || null && f.Is(ir.Allocatable) {
		return c.checkTarget(arg.at, field, value, false)
	}
	switch {
	case value == nil || arg.boz:
		c.log.Error(arg.at, "the component '%s' needs a value of type %s", f.Name, f.Type)
	case !isConvertible(f.Type, value.Type()):
		c.log.Error(arg.at, "the component '%s' is %s, so it cannot be given %s", f.Name, f.Type, value.Type())
	case value.Rank() != f.Rank() && (value.Rank() > 0 || f.Is(ir.Allocatable)):
		c.log.Error(arg.at, "the component '%s' is %s, so it cannot be given %s", f.Name, describeRank(f.Rank()), describeRank(value.Rank()))
	case !c.conform(arg.at, "the component and its value", field, value):
	case f.Type.Class:
		return value
	default:
		if !f.IsIndirect() {
			c.warnOfConversion(arg.at, f.Type, value)
		}
		value = c.convert(f.Type, value)
		if !f.IsIndirect() && f.Type.Category != ir.Record && fold.Value(value) != nil {
			return c.fold.Require(value, f.Type, f.Shape())
		}
		return value
	}
	return nil
}

// assemble makes the value of type r from the given components and the defaults of the rest.
func (c *checker) assemble(site *callSite, r *ir.RecordType, given map[*ir.Var]ir.Expr) ir.Expr {
	record := &ir.RecordValue{Info: ir.Info{At: site.at, Of: ir.RecordOf(r)}, Fields: make([]ir.Expr, len(r.Fields))}
	for i, f := range r.Fields {
		value := firstSet(given[f], f.Init)
		switch {
		case value != nil:
		case i == 0 && r.Parent != nil:
			value = c.assemble(site, r.Parent, given)
		case f.Is(ir.Allocatable):
			value = nullFor(site.at, ir.Ref(site.at, f))
		case f.Rank() == 0 && !f.IsIndirect() && f.Type.Category == ir.Record && isFullyInitialized(f.Type.Record):
			value = c.assemble(site, f.Type.Record, nil)
		default:
			c.log.Error(site.at, "the component '%s' has no default, so it needs a value", f.Name)
		}
		if record.Fields[i] = value; value == nil {
			return nil
		}
	}
	return c.folded(record)
}

// isFullyInitialized reports whether every component of r has a default.
func isFullyInitialized(r *ir.RecordType) bool {
	return !slices.ContainsFunc(r.Fields, func(f *ir.Var) bool {
		nested := f.Rank() == 0 && !f.IsIndirect() && f.Type.Category == ir.Record
		return f.Init == nil && !f.Is(ir.Allocatable) && (!nested || !isFullyInitialized(f.Type.Record))
	})
}
