package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/intrinsic"
	"ferry/internal/ir"
	"ferry/internal/modfile"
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
	if len(def.Params) == 0 && c.parentTemplate(c.scope, def) == nil {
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
	parent := r.Parent // already known if it has parameters
	if r.Parent = nil; parent == nil {
		parent = c.recordNamed(attr.Name, nil)
	}
	switch {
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
		if _, other := fieldPath(r, f.Name); other != nil && (!other.Is(ir.Private) || slices.Contains(r.Fields, other)) {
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
		if f := r.Field(name); f != nil {
			return r, f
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
