package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
)

// defineStorage lists the static storage of the current unit that other files may refer to.
func (c *checker) defineStorage(u *unit) {
	out := c.result.Unit
	for _, sym := range u.scope.order {
		v := sym.Var
		switch {
		case sym.decl == nil || v == nil || sym.broken:
		case v.Storage == ir.Global:
			if out.Vars = append(out.Vars, v); sym.decl.bind != nil {
				c.claim(u, v.LinkName, v.At)
			}
		case v.Area != nil && v.Area.LinkName != "" && v.Init != nil && !slices.Contains(out.Areas, v.Area):
			out.Areas = append(out.Areas, v.Area)
		}
	}
}

func (c *checker) defineProcedure(u *unit, body []ir.Stmt) {
	locals := slices.Concat(u.proc.Params, c.scope.variables(), u.locals)
	if u.proc.Result != nil {
		locals = append(locals, u.proc.Result)
	}
	c.markShared(u, locals)
	if len(u.entries) > 0 {
		c.defineEntries(u, locals, body)
		return
	}
	u.proc.Body = append(declarations(locals), body...)
	c.result.Unit.Procs = append(c.result.Unit.Procs, u.proc)
}

// variables returns the variables that s declares.
func (s *scope) variables() []*ir.Var {
	var vars []*ir.Var
	for _, sym := range s.order {
		if sym.decl != nil && sym.Var != nil && sym.Pointer == nil {
			vars = append(vars, sym.Var)
		}
	}
	return vars
}

// declarations returns a Declare for each local and dummy in vars, after those that its bounds use.
func declarations(vars []*ir.Var) []ir.Stmt {
	waiting := make(map[*ir.Var]bool, len(vars))
	for _, v := range vars {
		waiting[v] = v.Storage == ir.Local || v.Storage == ir.Dummy
	}
	var list []ir.Stmt
	var declare func(*ir.Var)
	declare = func(v *ir.Var) {
		if !waiting[v] {
			return
		}
		waiting[v] = false
		if isAutomatic(v) {
			eachBound(v, func(bound ir.Expr) { eachVariable(bound, declare) })
		}
		list = append(list, &ir.Declare{Where: ir.At(v.At), Var: v})
	}
	for _, v := range vars {
		declare(v)
	}
	return list
}

func eachVariable(e ir.Expr, visit func(*ir.Var)) {
	ir.InspectExpr(e, func(x ir.Expr) bool {
		if ref, ok := x.(*ir.VarRef); ok {
			visit(ref.Var)
		}
		return true
	})
}

// markShared marks those of u's variables that its internal procedures use.
func (c *checker) markShared(u *unit, locals []*ir.Var) {
	if len(u.contained) == 0 {
		return
	}
	own := make(map[*ir.Var]bool, len(locals))
	for _, v := range locals {
		own[v] = v.Storage == ir.Local || v.Storage == ir.Dummy
	}
	share := func(v *ir.Var) {
		switch {
		case !own[v]:
		case u.node.Kind == ast.ProgramUnit:
			v.Storage = ir.Saved
		default:
			v.Attrs |= ir.Shared
		}
	}
	for _, inner := range u.contained {
		if inner.proc != nil {
			ir.EachExpr(inner.proc.Body, func(e *ir.Expr) { eachVariable(*e, share) })
		}
	}
}
