package sema

import (
	"ferry/internal/ast"
	"ferry/internal/intrinsic"
	"ferry/internal/ir"
)

// alternateResult names the result that tells a caller which alternate return to take.
const alternateResult = "*"

func isFunction(p *ir.Proc) bool { return p.Result != nil && p.Result.Name != alternateResult }

func hasAlternateReturns(p *ir.Proc) bool { return p.Result != nil && !isFunction(p) }

func procedureType(iface *ir.Proc) ir.Type { return ir.Type{Category: ir.Procedure, Iface: iface} }

func externalName(name string) string { return name + "_" }

// resolveProcedure resolves a subprogram, an external or dummy procedure, or a procedure pointer.
func (c *checker) resolveProcedure(sym *symbol) {
	d := sym.decl
	if d.body != nil && d.typ != nil {
		c.refuse(sym, "'%s' already has an interface here, which gives its type; remove this declaration")
		return
	}
	if d.shape != nil || d.body != nil && (d.has(ast.AttrExternal) || !d.body.isInterface && d.describesData()) {
		c.refuse(sym, "'%s' is a procedure, but is also declared as something else")
		return
	}
	if d.crayPointer != nil {
		c.log.Unsupported(d.at, "a procedure as a Cray pointee")
		sym.broken = true
		return
	}
	if d.result && !d.has(ast.AttrPointer) {
		c.refuse(sym, "'%s' is the function's result, so it cannot be EXTERNAL")
		return
	}
	var iface *ir.Proc
	if d.body != nil {
		iface = d.body.procedureNamed(sym.name)
	} else if iface = c.interfaceOf(sym.name, d.iface, d.typ, d.length); iface == nil {
		sym.broken = true
		return
	}
	switch {
	case d.dummy || d.has(ast.AttrPointer):
		v := variableOf(sym)
		v.Type = procedureType(iface)
		c.chooseStorage(sym)
		sym.state = resolved
		c.giveValue(sym)
	case d.init != nil || d.has(ast.AttrSave) || d.common != nil:
		c.refuse(sym, "the procedure '%s' must be a pointer to be saved or initialized")
	case d.body != nil:
		sym.Proc = iface
	default:
		sym.Proc = c.externalLike(iface, sym)
	}
}

// externalLike returns the external procedure that sym names, given its interface.
func (c *checker) externalLike(iface *ir.Proc, sym *symbol) *ir.Proc {
	p := &ir.Proc{Name: sym.name, At: sym.decl.at, Attrs: iface.Attrs &^ (ir.Library | ir.NoReturn), Params: iface.Params, Result: iface.Result}
	bind := sym.decl.bind
	if bind == nil && iface.Is(ir.BindC) {
		bind = &ast.Attr{}
	}
	p.LinkName = c.bindingLabel(bind, sym.name, externalName(sym.name))
	if u := c.unfinished[iface]; u != nil {
		c.unfinished[p] = u
	}
	return p
}

// interfaceOf returns the interface that PROCEDURE(named), PROCEDURE(spec) or EXTERNAL gives, or nil after an error.
func (c *checker) interfaceOf(name string, named *ast.Name, spec *ast.TypeSpec, length ast.Expr) *ir.Proc {
	if named != nil {
		return c.interfaceNamed(named)
	}
	p := &ir.Proc{Name: name, Attrs: ir.Implicit}
	if spec != nil {
		t, ok := c.typeOf(spec, length)
		if !ok {
			return nil
		}
		p.Result = &ir.Var{Name: name}
		t.giveTo(p.Result)
	}
	return p
}

func (c *checker) interfaceNamed(name *ast.Name) *ir.Proc {
	sym := c.lookup(name)
	switch {
	case sym == nil && intrinsic.Lookup(name.Text) != nil:
		return c.specificIntrinsic(name, name.Text)
	case sym == nil:
		c.undeclared(name, "the interface ")
	case sym.broken:
	case sym.Proc != nil:
		return sym.Proc
	case sym.Intrinsic != "":
		return c.specificIntrinsic(name, sym.Intrinsic)
	case sym.Var != nil && sym.Var.Type.Category == ir.Procedure:
		return sym.Var.Type.Iface
	case sym.decl != nil && sym.decl.result && sym.name == sym.scope.unit.name():
		return sym.scope.unit.proc
	default:
		c.misused(sym, name.Span(), "a procedure with an interface")
	}
	return nil
}

func (c *checker) specificIntrinsic(name *ast.Name, row string) *ir.Proc {
	p := c.intrinsics.Specific(intrinsic.Lookup(row))
	if p == nil {
		c.log.Error(name.Span(), "the intrinsic '%s' can only be called; write a procedure that calls it", name.Text)
	}
	return p
}

// specificNamed returns the procedure with an explicit interface that a generic or a binding names, or nil after an error.
func (c *checker) specificNamed(name *ast.Name) *ir.Proc {
	sym := c.lookup(name)
	switch {
	case sym == nil:
		c.undeclared(name, "the procedure ")
	case sym.broken:
	case sym.Proc != nil && sym.Proc.Is(ir.Implicit):
		c.log.Error(name.Span(), "'%s' needs an explicit interface here", name.Text)
	case sym.Proc != nil && !sym.Abstract:
		return sym.Proc
	default:
		c.misused(sym, name.Span(), "a specific procedure")
	}
	return nil
}

// becomeProcedure turns a name that seemed to be a scalar variable into the external or dummy procedure that its use shows it to be.
func (c *checker) becomeProcedure(sym *symbol) {
	v := sym.Var
	p := &ir.Proc{Name: sym.name, At: v.At, Attrs: ir.Implicit}
	if sym.decl.typ != nil {
		p.Result = &ir.Var{Name: sym.name, Type: v.Type, Len: v.Len, Attrs: v.Attrs & ir.AssumedLen}
	}
	if sym.isDummy() {
		v.Type, v.Len, v.Attrs = procedureType(p), nil, v.Attrs&ir.Optional
		return
	}
	p.LinkName = externalName(sym.name)
	sym.Var, sym.Proc = nil, p
}

// mayBeProcedure reports whether sym has been given a type and nothing more, as an external function may be.
func (sym *symbol) mayBeProcedure() bool {
	d, v := sym.decl, sym.Var
	return d != nil && v != nil && v.Type.Category != ir.Procedure && !sym.referenced && !d.result && !sym.scope.unit.isModule() &&
		d.shape == nil && d.attrs&^(1<<ast.AttrOptional) == 0 && v.Init == nil && v.Storage != ir.InArea && d.crayPointer == nil
}

// externalProcedure declares an unknown name that is called.
func (c *checker) externalProcedure(name *ast.Name) *symbol {
	if c.scope.isIncomplete() {
		return c.undeclared(name, "")
	}
	sym := c.unit.scope.add(name.Text, name.Span())
	sym.Proc = &ir.Proc{Name: name.Text, LinkName: externalName(name.Text), At: name.Span(), Attrs: ir.Implicit}
	sym.state, sym.used, sym.implied = resolved, true, true
	return sym
}

// settleDummyProcedures finds the dummies of p that only its body shows to be procedures.
// A caller that is checked before that body needs to know.
func (c *checker) settleDummyProcedures(p *ir.Proc) {
	u := c.subprograms[p]
	if u == nil || u.isInterface {
		return
	}
	delete(c.subprograms, p)
	for _, param := range p.Params {
		if sym := u.scope.names[param.Name]; sym != nil && !sym.broken && sym.mayBeProcedure() && u.calls(sym.name) {
			c.becomeProcedure(sym)
		}
	}
}

// calls reports whether the code of u calls name, or gives it an argument list that is not a substring's.
func (u *unit) calls(name string) (found bool) {
	ast.Inspect(u.node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Call:
			found = found || isName(n.Proc, name)
		case *ast.Apply:
			found = found || isName(n.X, name) && !isSubstringRange(n.Args)
		}
		return !found
	})
	return found
}

func isName(e ast.Expr, text string) bool {
	name, ok := e.(*ast.Name)
	return ok && name.Text == text
}

func isSubstringRange(args []*ast.Arg) bool {
	if len(args) != 1 {
		return false
	}
	_, ok := args[0].Value.(*ast.Range)
	return ok
}
