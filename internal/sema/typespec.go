package sema

import (
	"strings"

	"ferry/internal/ast"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// declaredType is the meaning of a type specifier.
type declaredType struct {
	ir.Type
	length ir.Expr // of a character, if it is neither constant, assumed nor deferred
	attrs  ir.Attr // AssumedLen or DeferredLen
}

func (t declaredType) giveTo(v *ir.Var) { v.Type, v.Len, v.Attrs = t.Type, t.length, v.Attrs|t.attrs }

func keyword(kind ast.AttrKind) string { return strings.ToUpper(kind.String()) }

var categoryNames = map[ir.Category]string{
	ir.Integer: "integer", ir.Real: "real", ir.Complex: "complex", ir.Logical: "logical", ir.Character: "character",
}

// typeOf evaluates a type specifier. length, if not nil, is an entity's own. The components
// of a derived type may not be known yet; see define.
func (c *checker) typeOf(spec *ast.TypeSpec, length ast.Expr) (declaredType, bool) {
	var t ir.Type
	switch spec.Base {
	case ast.TypeInteger:
		t = c.defaultInteger()
	case ast.TypeReal:
		t = c.defaultReal()
	case ast.TypeDoublePrecision:
		t = ir.Type{Category: ir.Real, Kind: c.kinds.Double}
	case ast.TypeComplex:
		t = ir.Type{Category: ir.Complex, Kind: c.kinds.Real}
	case ast.TypeDoubleComplex:
		t = ir.Type{Category: ir.Complex, Kind: c.kinds.Double}
	case ast.TypeLogical:
		t = c.defaultLogical()
	case ast.TypeCharacter:
		t = ir.Text(1, 1)
	case ast.TypeDerived, ast.TypeClass:
		return c.derivedType(spec)
	}
	ok := true
	if spec.Kind != nil {
		t.Kind, ok = c.kindOf(spec.Kind, t.Category)
	} else if spec.Bytes != 0 {
		t.Kind, ok = c.kindOfBytes(spec.Span(), int64(spec.Bytes), t.Category)
	}
	if ok && t.Category == ir.Character {
		return c.withLength(t, firstSet(length, spec.Len))
	}
	if ok && length != nil {
		c.log.Error(length.Span(), "only a character entity can have a length")
		ok = false
	}
	return declaredType{Type: t}, ok
}

func (c *checker) kindOf(e ast.Expr, category ir.Category) (uint8, bool) {
	kind, ok := c.constantInt(e, "a kind")
	if ok && !fold.IsKind(category, kind) {
		c.log.Error(e.Span(), "there is no %s type of kind %d", categoryNames[category], kind)
		ok = false
	}
	return uint8(kind), ok
}

func (c *checker) kindOfBytes(at source.Span, bytes int64, category ir.Category) (uint8, bool) {
	kind, exact := bytes, true
	if category == ir.Complex {
		kind, exact = bytes/2, bytes%2 == 0
	}
	if !exact || !fold.IsKind(category, kind) {
		c.log.Error(at, "there is no type %s*%d", categoryNames[category], bytes)
		return 0, false
	}
	return uint8(kind), true
}

func (c *checker) withLength(t ir.Type, length ast.Expr) (declaredType, bool) {
	unknown := ir.Text(t.Kind, ir.Unknown)
	switch length.(type) {
	case nil:
		return declaredType{Type: t}, true
	case *ast.Star:
		return declaredType{Type: unknown, attrs: ir.AssumedLen}, true
	case *ast.Range:
		return declaredType{Type: unknown, attrs: ir.DeferredLen}, true
	default:
		e := c.scalar(length, ir.Integer, "a length")
		if n, known := ir.IntValue(e); known {
			return declaredType{Type: ir.Text(t.Kind, max(n, 0))}, true
		}
		return declaredType{Type: unknown, length: e}, e != nil
	}
}

func (c *checker) derivedType(spec *ast.TypeSpec) (declaredType, bool) {
	t := ir.Type{Category: ir.Unlimited, Class: spec.Base == ast.TypeClass}
	if spec.Name == nil {
		return declaredType{Type: t}, true
	}
	t.Category, t.Record = ir.Record, c.recordNamed(spec.Name, spec.Params)
	if t.Record != nil && t.Class && (t.Record.Sequence || t.Record.BindC) {
		c.log.Error(spec.Span(), "CLASS needs an extensible type, but '%s' has SEQUENCE or BIND(C)", t.Record.Name)
		return declaredType{}, false
	}
	return declaredType{Type: t}, t.Record != nil
}

// findType is find for the name of a type. A generic of that name does not hide its host's type.
// Nor does a variable, since gfortran lets programs declare type(solver) :: solver if the host has the type by USE.
func (c *checker) findType(name *ast.Name) *symbol {
	nearest := c.find(c.scope, name)
	sym := nearest
	for sym != nil && sym.decl != nil && sym.decl.typeDef == nil && len(c.importsOf(sym)) == 0 {
		sym = c.find(sym.scope.parent, name)
	}
	switch {
	case sym == nearest || nearest.decl.generic:
	case sym == nil:
		return nearest
	default:
		c.log.Extension(name.Span(), "a host's type whose name is declared again")
	}
	return sym
}

// recordNamed returns the derived type with the given name and parameters, or nil after an error.
func (c *checker) recordNamed(name *ast.Name, params []*ast.Arg) *ir.RecordType {
	sym := c.findType(name)
	switch {
	case sym == nil:
		c.undeclared(name, "the type ")
		return nil
	case sym.decl == nil || sym.decl.typeDef == nil:
		c.resolve(sym, name.Span())
	}
	sym.used = true
	switch {
	case sym.broken:
	case sym.Template != nil:
		return c.instantiate(sym.Template, name.Span(), params)
	case sym.Record == nil:
		c.misused(sym, name.Span(), "a derived type")
	case len(params) > 0:
		c.log.Error(params[0].Span(), "the type '%s' has no parameters", name.Text)
	default:
		return sym.Record
	}
	return nil
}
