package sema

import (
	"fmt"
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/source"
)

// templateScope returns the scope in which the text of a parameterized type has its meaning.
func (c *checker) templateScope(t *modfile.Template) *scope {
	if c.templates[t] == nil {
		u := &unit{node: &ast.Unit{Kind: ast.ModuleUnit}, module: t.Module}
		u.implicit.forbid()
		u.scope = c.newScope(nil, u)
		for _, use := range t.Uses {
			sym := u.scope.add(use.Name, source.Span{})
			sym.Entity, sym.state = use.Entity, resolved
		}
		c.templates[t] = u.scope
	}
	return c.templates[t]
}

// closeTemplate notes what the names in a parameterized type mean, for other files.
func (c *checker) closeTemplate(t *modfile.Template) {
	for _, s := range t.Def.Components {
		if decl, ok := s.(*ast.TypeDecl); ok && ast.FindAttr(decl.Attrs, ast.AttrLenParam) != nil {
			c.log.Unsupported(decl.Span(), "a length type parameter")
		}
	}
	ast.Inspect(t.Def, func(n ast.Node) bool {
		name, ok := n.(*ast.Name)
		if ok && !slices.ContainsFunc(t.Uses, func(e modfile.Export) bool { return e.Name == name.Text }) {
			if sym := c.lookup(name); sym != nil && !sym.broken {
				t.Uses = append(t.Uses, modfile.Export{Name: name.Text, Entity: sym.Entity})
			}
		}
		return true
	})
}

// instantiate returns the record for one set of kind parameters, or nil after an error.
func (c *checker) instantiate(t *modfile.Template, at source.Span, args []*ast.Arg) *ir.RecordType {
	given := c.typeParameters(t, args)
	if given == nil {
		return nil
	}
	home := c.templateScope(t)
	s := c.newScope(home, home.unit)
	var kinds []*ir.Var
	var values []string
	for _, param := range t.Def.Params {
		var v *ir.Var
		if c.within(s, func() { v = c.kindParameter(t, at, param.Text, given[param.Text]) }); v == nil {
			return nil
		}
		n, _ := ir.IntValue(v.Init)
		kinds, values = append(kinds, v), append(values, fmt.Sprint(n))
	}
	suffix := "(" + strings.Join(values, ",") + ")"
	if c.instances[t.ID+suffix] == nil {
		r := c.newRecord(t.Def, t.ID+suffix, t.Module, s)
		r.Name, r.Kinds = r.Name+suffix, kinds
		c.instances[r.ID] = r
		c.define(r)
	}
	return c.instances[t.ID+suffix]
}

// typeParameters returns the values given for a type's parameters, by name, or nil after an error.
func (c *checker) typeParameters(t *modfile.Template, args []*ast.Arg) map[string]ir.Expr {
	given := map[string]ir.Expr{}
	for i, arg := range args {
		if arg.Keyword != nil {
			i = slices.IndexFunc(t.Def.Params, func(p *ast.Name) bool { return p.Text == arg.Keyword.Text })
		}
		if i < 0 || i >= len(t.Def.Params) {
			c.log.Error(arg.Span(), "the type '%s' has no such parameter", t.Def.Name.Text)
			return nil
		}
		name := t.Def.Params[i].Text
		if decl, _ := parameterDeclaration(t, name); decl != nil && ast.FindAttr(decl.Attrs, ast.AttrLenParam) != nil {
			return nil // closeTemplate reports it
		}
		n, ok := c.constantInt(arg.Value, "a kind parameter")
		if !ok {
			return nil
		}
		given[name] = ir.I64(n)
	}
	return given
}

func parameterDeclaration(t *modfile.Template, name string) (*ast.TypeDecl, *ast.Entity) {
	for _, s := range t.Def.Components {
		if decl, ok := s.(*ast.TypeDecl); ok {
			if i := slices.IndexFunc(decl.Entities, func(e *ast.Entity) bool { return e.Name.Text == name }); i >= 0 {
				return decl, decl.Entities[i]
			}
		}
	}
	return nil, nil
}

// kindParameter binds one parameter to value, or to its default if that is nil. It returns nil after an error.
func (c *checker) kindParameter(t *modfile.Template, at source.Span, name string, value ir.Expr) *ir.Var {
	decl, e := parameterDeclaration(t, name)
	switch {
	case decl != nil && ast.FindAttr(decl.Attrs, ast.AttrLenParam) != nil:
		return nil
	case decl == nil || decl.Type.Base != ast.TypeInteger || ast.FindAttr(decl.Attrs, ast.AttrKindParam) == nil:
		c.log.Error(at, "the parameter '%s' of '%s' is not declared as INTEGER, KIND", name, t.Def.Name.Text)
		return nil
	case value == nil && e.Init == nil:
		c.log.Error(at, "the parameter '%s' of '%s' needs a value", name, t.Def.Name.Text)
		return nil
	case value == nil:
		value = c.expr(e.Init)
	}
	declared, ok := c.typeOf(decl.Type, nil)
	if !ok || value == nil {
		return nil
	}
	v := &ir.Var{Name: name, Type: declared.Type, Storage: ir.Constant, Init: c.fold.Require(value, declared.Type, nil)}
	if v.Init == nil {
		return nil
	}
	c.bind(name, v)
	return v
}
