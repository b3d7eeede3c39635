package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

const assignmentName = "assignment(=)"

// passedDummy returns which dummy of p gets the object, counted from 1, or 0 for none.
func (c *checker) passedDummy(at source.Span, p *ir.Proc, attrs []*ast.Attr) int {
	pass := ast.FindAttr(attrs, ast.AttrPass)
	switch {
	case ast.FindAttr(attrs, ast.AttrNoPass) != nil:
		return 0
	case pass != nil && pass.Name != nil:
		i := paramIndex(p, pass.Name.Text)
		if i < 0 {
			c.log.Error(pass.Name.Span(), "'%s' has no dummy argument '%s'", p.Name, pass.Name.Text)
		}
		return i + 1
	case len(p.Params) == 0:
		c.log.Error(at, "'%s' has no dummy argument to receive the object; add one, or NOPASS", p.Name)
		return 0
	}
	return 1
}

func paramIndex(p *ir.Proc, name string) int {
	return slices.IndexFunc(p.Params, func(v *ir.Var) bool { return v.Name == name })
}

// slotOf returns the index of a specific binding, or -1. A type's own hides a private one that it inherits.
func slotOf(r *ir.RecordType, name string) int {
	for slot, b := range slices.Backward(r.Bindings) {
		if b.Name == name {
			return slot
		}
	}
	return -1
}

func genericBinding(r *ir.RecordType, name string) *ir.GenericBinding {
	for _, g := range r.Generics {
		if g.Name == name {
			return g
		}
	}
	return nil
}

// mayName reports whether the current unit can name a specific binding of r.
func (c *checker) mayName(r *ir.RecordType, slot int) bool {
	if b := r.Bindings[slot]; b.Private {
		for r.Parent != nil && slot < len(r.Parent.Bindings) && r.Parent.Bindings[slot] == b {
			r = r.Parent
		}
		return r.Module == c.unit.module
	}
	return true
}

func (c *checker) defineBindings(r *ir.RecordType, def *ast.TypeDef) {
	if r.Parent != nil {
		r.Bindings, r.Generics = slices.Clone(r.Parent.Bindings), slices.Clone(r.Parent.Generics)
	}
	inherited := len(r.Bindings)
	for _, node := range def.Bindings {
		b := c.newBinding(r, def, node)
		slot := slotOf(r, node.Name.Text)
		switch _, field := fieldPath(r, node.Name.Text); {
		case b == nil:
			c.flawed[r] = true
		case slot >= inherited || slot >= 0 && r.Bindings[slot] != r.Parent.Bindings[slot] || field != nil && !field.Is(ir.Private):
			c.log.Error(node.Name.Span(), "the type '%s' already has a component or binding '%s'", r.Name, b.Name)
		case slot >= 0 && c.mayName(r, slot):
			r.Bindings[slot] = b
		default:
			r.Bindings = append(r.Bindings, b)
		}
	}
	for _, node := range def.Generics {
		c.defineGenericBinding(r, def, node)
	}
	for _, name := range def.Finals {
		if p := c.specificNamed(name); p != nil {
			r.Finals = append(r.Finals, p)
		}
	}
}

func (c *checker) newBinding(r *ir.RecordType, def *ast.TypeDef, node *ast.Binding) *ir.Binding {
	b := &ir.Binding{
		Name: node.Name.Text, Private: isPrivate(node.Attrs, def.PrivateBindings),
		Deferred: ast.FindAttr(node.Attrs, ast.AttrDeferred) != nil, NonOverridable: ast.FindAttr(node.Attrs, ast.AttrNonOverridable) != nil,
	}
	switch {
	case b.Deferred != (node.Interface != nil):
		c.log.Error(node.Name.Span(), "a binding names an interface if, and only if, it is DEFERRED")
	case b.Deferred && !r.Abstract:
		c.log.Error(node.Name.Span(), "'%s' is DEFERRED, so the type '%s' must be ABSTRACT", b.Name, r.Name)
	case b.Deferred:
		b.Proc = c.interfaceNamed(node.Interface)
	default:
		b.Proc = c.specificNamed(firstSet(node.Target, node.Name))
	}
	if b.Proc == nil {
		return nil
	}
	b.Pass = c.passedDummy(node.Name.Span(), b.Proc, node.Attrs)
	return b
}

func (c *checker) defineGenericBinding(r *ir.RecordType, def *ast.TypeDef, node *ast.Generic) {
	g := &ir.GenericBinding{Name: node.Spec.Name, Private: def.PrivateBindings}
	if node.Access != nil {
		g.Private = node.Access.Kind == ast.AttrPrivate
	}
	if old := genericBinding(r, g.Name); old != nil {
		g.Slots = slices.Clone(old.Slots)
		r.Generics[slices.Index(r.Generics, old)] = g
	} else {
		r.Generics = append(r.Generics, g)
	}
	for _, name := range node.Names {
		if slot := slotOf(r, name.Text); slot >= 0 && !slices.Contains(g.Slots, slot) {
			g.Slots = append(g.Slots, slot)
		} else if slot < 0 && !c.flawed[r] {
			suggest(c.log.Error(name.Span(), "the type '%s' has no specific binding '%s'", r.Name, name.Text), name.Text, memberNames(r))
			c.flawed[r] = true
		}
	}
}

// checkBindings makes the checks on a type that need the interfaces of its procedures.
func (c *checker) checkBindings(r *ir.RecordType, def *ast.TypeDef) {
	for _, node := range def.Bindings {
		if slot := slotOf(r, node.Name.Text); slot >= 0 && !c.flawed[r] {
			c.checkBinding(r, slot, node.Name.Span())
		}
	}
	for _, node := range def.Generics {
		if !c.flawed[r] {
			c.checkGenericBinding(r, node)
		}
	}
	for _, f := range r.Fields {
		if f.Pass > 0 && c.complete(f.Type.Iface) {
			c.checkPassedDummy(f.At, r, f.Type.Iface, f.Pass)
		}
	}
	for i, p := range r.Finals {
		if c.complete(p) && !isFinalizer(p, r) {
			c.log.Error(def.Finals[i].Span(), "the final subroutine '%s' must have one argument, of type(%s), that is not "+
				"allocatable, a pointer, optional or INTENT(OUT)", p.Name, r.Name)
		}
	}
	if i := slices.IndexFunc(r.Bindings, func(b *ir.Binding) bool { return b.Deferred }); i >= 0 && !r.Abstract && !c.flawed[r] {
		c.log.Error(def.Name.Span(), "the type '%s' must override the deferred binding '%s', or be ABSTRACT", r.Name, r.Bindings[i].Name)
	}
	r.Assigner = c.assignerOf(r)
}

func (c *checker) checkBinding(r *ir.RecordType, slot int, at source.Span) {
	b := r.Bindings[slot]
	if !c.complete(b.Proc) || b.Pass > 0 && !c.checkPassedDummy(at, r, b.Proc, b.Pass) {
		c.flawed[b.Proc] = true
		return
	}
	if r.Parent == nil || slot >= len(r.Parent.Bindings) || !c.complete(r.Parent.Bindings[slot].Proc) {
		return
	}
	old, why := r.Parent.Bindings[slot], ""
	switch {
	case old.NonOverridable:
		why = "that one is NON_OVERRIDABLE"
	case old.Pass != b.Pass:
		why = "they pass the object differently"
	default:
		why = c.interfaceMismatch(old.Proc, b.Proc, b.Pass)
	}
	for i := 0; why == "" && i < len(b.Proc.Params); i++ {
		if want, got := old.Proc.Params[i].Name, b.Proc.Params[i].Name; want != got {
			why = "its argument '" + got + "' must be named '" + want + "'"
		}
	}
	if why != "" {
		c.log.Error(at, "'%s' cannot override the binding of '%s': %s", b.Name, r.Parent.Name, why)
	}
}

func (c *checker) checkPassedDummy(at source.Span, r *ir.RecordType, p *ir.Proc, pass int) bool {
	v, want := p.Params[pass-1], ir.RecordOf(r)
	want.Class = !r.Sequence && !r.BindC
	if v.Type.Same(want) && v.Type.Class == want.Class && v.Rank() == 0 && !v.IsIndirect() {
		return true
	}
	c.log.Error(at, "the argument '%s' of '%s' receives the object, so it must be a scalar %s that is not allocatable or a pointer", v.Name, p.Name, want)
	return false
}

func isFinalizer(p *ir.Proc, r *ir.RecordType) bool {
	if p.Result != nil || len(p.Params) != 1 {
		return false
	}
	v := p.Params[0]
	return v.Type.Same(ir.RecordOf(r)) && !v.Type.Class && !v.IsIndirect() && !v.Is(ir.Optional|ir.ByValue) && v.Intent() != ir.IntentOut
}

// assignerOf returns the binding that assigns one scalar of type r to another, or nil.
func (c *checker) assignerOf(r *ir.RecordType) *ir.Binding {
	g := genericBinding(r, assignmentName)
	if g == nil {
		return nil
	}
	unsuited := func(v *ir.Var) bool { return v.Rank() > 0 || !accepts(v.Type, ir.RecordOf(r)) }
	for _, slot := range g.Slots {
		if b := r.Bindings[slot]; c.complete(b.Proc) && len(b.Proc.Params) == 2 && !slices.ContainsFunc(b.Proc.Params, unsuited) {
			return b
		}
	}
	return nil
}

// boundProcedure returns what a call of a specific binding of object calls, or nil after an error.
func (c *checker) boundProcedure(at source.Span, object ir.Expr, slot int) ir.Expr {
	t := object.Type()
	switch b := t.Record.Bindings[slot]; {
	case t.Class && !b.NonOverridable:
		return &ir.Dispatch{Info: ir.Info{At: at, Of: procedureType(b.Proc)}, Object: object, Slot: slot}
	case b.Deferred:
		c.log.Error(at, "the binding '%s' of '%s' is DEFERRED, so there is nothing to call", b.Name, t.Record.Name)
		return nil
	default:
		return ir.RefProc(at, b.Proc)
	}
}
