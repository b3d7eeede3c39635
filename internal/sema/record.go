package sema

import (
	"fmt"
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/intrinsic"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/source"
)

// definition is the text of a derived type whose components are not known yet.
type definition struct {
	node    *ast.TypeDef
	scope   *scope
	started bool
}

// announceType gives a type its identity, so that pointers to it can be declared before it is defined.
func (c *checker) announceType(sym *symbol, def *ast.TypeDef) {
	id := c.scope.path + "." + sym.name
	if len(def.Params) == 0 {
		sym.Record = c.newRecord(def, id, c.unit.module, c.scope)
		return
	}
	sym.Template = &modfile.Template{ID: id, Module: c.unit.module, Def: def}
	c.templates[sym.Template] = c.scope
}

func (c *checker) newRecord(def *ast.TypeDef, id, module string, s *scope) *ir.RecordType {
	r := &ir.RecordType{
		Name: def.Name.Text, ID: id, At: def.Name.Span(), Module: module, Sequence: def.Sequence,
		BindC: ast.FindAttr(def.Attrs, ast.AttrBind) != nil, Abstract: ast.FindAttr(def.Attrs, ast.AttrAbstract) != nil,
	}
	c.undefined[r] = &definition{node: def, scope: s}
	return r
}

// define makes the components and bindings of r known. It returns false if r is still being defined.
func (c *checker) define(r *ir.RecordType) bool {
	def := c.undefined[r]
	if def == nil || def.started {
		return def == nil
	}
	def.started = true
	c.within(def.scope, func() {
		c.defineParent(r, def.node)
		for _, s := range def.node.Components {
			c.defineComponents(r, def.node, s)
		}
		intrinsic.Adopt(r)
		delete(c.undefined, r)
		c.defineBindings(r, def.node)
	})
	return true
}

func (c *checker) defineParent(r *ir.RecordType, def *ast.TypeDef) {
	attr := ast.FindAttr(def.Attrs, ast.AttrExtends)
	if attr == nil {
		return
	}
	if sym := c.find(c.scope, attr.Name); sym != nil && sym.decl == nil {
		c.resolve(sym, attr.Span())
	}
	if sym := c.find(c.scope, attr.Name); sym != nil && sym.Template != nil {
		c.log.Unsupported(attr.Span(), "extending a parameterized type")
		c.flawed[r] = true
		return
	}
	switch parent := c.recordNamed(attr.Name, nil); {
	case parent == nil:
	case !c.define(parent):
		c.log.Error(attr.Name.Span(), "the type '%s' cannot extend itself", r.Name)
	case parent.Sequence || parent.BindC:
		c.log.Error(attr.Name.Span(), "'%s' has SEQUENCE or BIND(C), so it cannot be extended", parent.Name)
	default:
		r.Parent, c.flawed[r] = parent, c.flawed[parent]
		r.Fields = []*ir.Var{{Name: attr.Name.Text, At: attr.Span(), Type: ir.RecordOf(parent), Storage: ir.Field}}
		return
	}
	c.flawed[r] = true
}

func (c *checker) defineComponents(r *ir.RecordType, def *ast.TypeDef, s ast.Stmt) {
	var entities []*ast.Entity
	var attrs []*ast.Attr
	switch s := s.(type) {
	case *ast.TypeDecl:
		entities, attrs = s.Entities, s.Attrs
	case *ast.ProcDecl:
		entities, attrs = s.Entities, s.Attrs
	default:
	}
	if ast.FindAttr(attrs, ast.AttrKindParam) != nil || ast.FindAttr(attrs, ast.AttrLenParam) != nil {
		return
	}
	for _, e := range entities {
		f := &ir.Var{Name: e.Name.Text, At: e.Name.Span(), Storage: ir.Field}
		for _, attr := range attrs {
			f.Attrs |= variableAttrs[attr.Kind]
		}
		if isPrivate(attrs, def.PrivateComponents) {
			f.Attrs |= ir.Private
		}
		if _, other := fieldPath(r, f.Name); other != nil && !(other.Is(ir.Private) && !slices.Contains(r.Fields, other)) {
			c.log.Error(e.Name.Span(), "the type '%s' already has a component '%s'", r.Name, f.Name)
		} else if c.defineComponent(f, s, e) {
			r.Fields = append(r.Fields, f)
		} else {
			c.flawed[r] = true
		}
	}
}

func isPrivate(attrs []*ast.Attr, byDefault bool) bool {
	return ast.FindAttr(attrs, ast.AttrPrivate) != nil || byDefault && ast.FindAttr(attrs, ast.AttrPublic) == nil
}

func (c *checker) defineComponent(f *ir.Var, s ast.Stmt, e *ast.Entity) bool {
	if decl, ok := s.(*ast.ProcDecl); ok {
		iface := c.interfaceOf(f.Name, decl.Interface, decl.Type, nil)
		if iface == nil {
			return false
		}
		if f.Type = procedureType(iface); !f.Is(ir.IsPointer) {
			c.log.Error(f.At, "the procedure component '%s' must be a POINTER", f.Name)
			return false
		}
		f.Pass = c.passedDummy(f.At, iface, decl.Attrs)
	} else if !c.defineDataComponent(f, s.(*ast.TypeDecl), e) {
		return false
	}
	if e.Data != nil {
		c.log.Error(e.Span(), "a component's default value follows =")
	} else if e.Init != nil && f.Is(ir.Allocatable) {
		c.log.Error(e.Init.Span(), "'%s' is allocatable, so it cannot have an initial value", f.Name)
	} else if e.Init != nil {
		f.Init = c.initialValue(f, e.Init, e.PointerInit)
		return f.Init != nil
	}
	return true
}

func shapeAttr(attrs []*ast.Attr, kind ast.AttrKind) *ast.ArraySpec {
	if attr := ast.FindAttr(attrs, kind); attr != nil {
		return attr.Shape
	}
	return nil
}

func (c *checker) defineDataComponent(f *ir.Var, decl *ast.TypeDecl, e *ast.Entity) bool {
	t, ok := c.typeOf(decl.Type, e.Len)
	t.giveTo(f)
	if !ok || !c.giveBounds(f, firstSet(e.Shape, shapeAttr(decl.Attrs, ast.AttrDimension)), false) ||
		!c.giveCobounds(f, firstSet(e.Coshape, shapeAttr(decl.Attrs, ast.AttrCodimension))) {
		return false
	}
	problem := c.objectProblem(f, false)
	switch {
	case problem != "":
	case f.Is(ir.Allocatable) && f.Is(ir.IsPointer):
		problem = "cannot be both POINTER and ALLOCATABLE"
	case isAutomatic(f) || f.Form == ir.AssumedSize || f.Is(ir.AssumedLen):
		problem = "is a component, so its bounds and length must be constant, unless they are deferred"
	case t.Category == ir.Record && !f.IsIndirect() && !c.define(t.Record):
		problem = "would make the type '" + t.Record.Name + "' contain itself; make it allocatable or a pointer"
	default:
		return true
	}
	c.log.Error(f.At, "'%s' %s", f.Name, problem)
	return false
}

// fieldPath finds a component of r, and returns the type among r and its ancestors that declares it.
func fieldPath(r *ir.RecordType, name string) (*ir.RecordType, *ir.Var) {
	for ; r != nil; r = r.Parent {
		for _, f := range r.Fields {
			if f.Name == name {
				return r, f
			}
		}
	}
	return nil, nil
}

// memberNames lists the components and bindings of r, for suggestions.
func memberNames(r *ir.RecordType) (names []string) {
	for _, b := range r.Bindings {
		names = append(names, b.Name)
	}
	for _, g := range r.Generics {
		names = append(names, g.Name)
	}
	for ; r != nil; r = r.Parent {
		for _, f := range r.Fields {
			names = append(names, f.Name)
		}
	}
	return names
}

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
			c.flawed[t] = true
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
