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
	if attr := ast.FindAttr(t.Def.Attrs, ast.AttrExtends); attr != nil && c.parentTemplate(c.scope, t.Def) == nil {
		if sym := c.find(c.scope, attr.Name); sym != nil && sym.Template != nil {
			c.log.Error(attr.Name.Span(), "the type '%s' must be defined before it is extended", attr.Name.Text)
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
	if given := c.typeParameters(t, args); given != nil {
		return c.instance(t, at, given)
	}
	return nil
}

func (c *checker) instance(t *modfile.Template, at source.Span, given map[string]ir.Expr) *ir.RecordType {
	home := c.templateScope(t)
	s := c.newScope(home, home.unit)
	var parent *ir.RecordType
	var kinds []*ir.Var
	if base := c.parentTemplate(home, t.Def); base != nil {
		if parent = c.instance(base, at, given); parent == nil {
			return nil
		}
		kinds = slices.Clone(parent.Kinds)
	}
	c.within(s, func() {
		for _, v := range kinds {
			c.bind(v.Name, v)
		}
		for _, param := range t.Def.Params {
			kinds = append(kinds, c.kindParameter(t, at, param.Text, given[param.Text]))
		}
	})
	if slices.Contains(kinds, nil) {
		return nil
	}
	values := make([]string, len(kinds))
	for i, v := range kinds {
		n, _ := ir.IntValue(v.Init)
		values[i] = fmt.Sprint(n)
	}
	suffix := "(" + strings.Join(values, ",") + ")"
	if c.instances[t.ID+suffix] == nil {
		r := c.newRecord(t.Def, t.ID+suffix, t.Module, s)
		r.Name, r.Kinds, r.Parent = r.Name+suffix, kinds, parent
		c.instances[r.ID], c.unsettled = r, append(c.unsettled, r)
		c.define(r)
	}
	return c.instances[t.ID+suffix]
}

// parentTemplate returns the parameterized type that def, which is written in s, extends, or nil.
func (c *checker) parentTemplate(s *scope, def *ast.TypeDef) *modfile.Template {
	attr := ast.FindAttr(def.Attrs, ast.AttrExtends)
	if attr == nil {
		return nil
	}
	sym := c.find(s, attr.Name)
	if sym == nil {
		return nil
	}
	if sym.decl == nil {
		c.resolve(sym, attr.Span())
	} else if sym.scope == s && sym.decl.typeDef != nil && c.log.Set().Compare(sym.decl.typeDef.Span().Start, def.Span().Start) >= 0 {
		return nil // a parent comes first, which rules out a circle
	}
	return sym.Template
}

// parameter is a type parameter, with the type that declares it.
type parameter struct {
	name  string
	owner *modfile.Template
}

// parametersOf lists those of t, which may be nil, inherited ones first.
func (c *checker) parametersOf(t *modfile.Template) []parameter {
	if t == nil {
		return nil
	}
	params := c.parametersOf(c.parentTemplate(c.templateScope(t), t.Def))
	for _, name := range t.Def.Params {
		params = append(params, parameter{name.Text, t})
	}
	return params
}

// settleInstances picks, from the procedures that a parameterized type lists for all its kinds, those for each record.
// It waits for the end of a program unit, since the dummies of those procedures ask for the records.
func (c *checker) settleInstances() {
	for i := 0; i < len(c.unsettled); i++ {
		r := c.unsettled[i]
		r.Finals = slices.DeleteFunc(r.Finals, func(p *ir.Proc) bool { return !c.complete(p) || !isFinalizer(p, r) })
		r.Assigner = c.assignerOf(r)
	}
	c.unsettled = nil
}

// typeParameters returns the values given for a type's parameters, by name, or nil after an error.
func (c *checker) typeParameters(t *modfile.Template, args []*ast.Arg) map[string]ir.Expr {
	given, params := map[string]ir.Expr{}, c.parametersOf(t)
	for i, arg := range args {
		if arg.Keyword != nil {
			i = slices.IndexFunc(params, func(p parameter) bool { return p.name == arg.Keyword.Text })
		}
		if i < 0 || i >= len(params) {
			c.log.Error(arg.Span(), "the type '%s' has no such parameter", t.Def.Name.Text)
			return nil
		}
		name := params[i].name
		if decl, _ := parameterDeclaration(params[i].owner, name); decl != nil && ast.FindAttr(decl.Attrs, ast.AttrLenParam) != nil {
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
