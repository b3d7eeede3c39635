package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// variable is designator for something that the statement defines.
func (c *checker) variable(e ast.Expr) ir.Expr {
	if v := c.designator(e); v != nil && c.definable(e.Span(), v) {
		return v
	}
	return nil
}

// scalarVariable checks a variable of a category and any kind that the statement defines. e may be nil, for which ok is true.
func (c *checker) scalarVariable(e ast.Expr, category ir.Category, what string) (v ir.Expr, ok bool) {
	if e == nil {
		return nil, true
	}
	v = c.requireScalar(e.Span(), c.variable(e), category, what)
	return v, v != nil
}

// definable reports whether the value of e may be changed here, and says why not.
func (c *checker) definable(at source.Span, e ir.Expr) bool { return c.mayChange(at, e, false) }

// mayChange is definable for the value of e or, if association is set, for what the pointer e points to.
func (c *checker) mayChange(at source.Span, e ir.Expr, association bool) bool {
	why := c.whyFixed(e, association)
	if why != "" {
		c.log.Error(at, "'%s' cannot be changed here: %s", firstSet(ir.Spelling(e), "this"), why)
	}
	return why == ""
}

// whyFixed says why e cannot be changed (F2018 19.6.7, 19.6.8), or returns "".
func (c *checker) whyFixed(e ir.Expr, association bool) string {
	root := ir.Root(e)
	if root == nil {
		if isVariable(e) {
			return ""
		}
		return "it is not a variable"
	}
	part := e
	if association {
		part = ir.Parent(e)
	}
	throughPointer := false
	for ; part != nil; part = ir.Parent(part) {
		throughPointer = throughPointer || isPointer(part)
	}
	subject := "it"
	if ir.Spelling(e) != root.Name {
		subject = "'" + root.Name + "'"
	}
	selector := c.selectors[root]
	switch {
	case root.Storage == ir.Constant:
		return subject + " is a named constant"
	case selector != nil && throughPointer:
	case selector != nil && (!isVariable(selector) || ir.HasVectorSubscript(selector)):
		return subject + " stands for an expression"
	case selector != nil:
		return c.whyFixed(selector, false)
	case c.unit.isPure() && c.isOutside(root):
		return "a pure procedure can change only its own variables and arguments"
	case throughPointer:
	case root.Intent() == ir.IntentIn:
		return subject + " is INTENT(IN)"
	case root.Is(ir.Protected) && !c.isOwnModuleVariable(root):
		return subject + " is PROTECTED, so only its module can change it"
	case c.isLoopIndex(root):
		return "it is the index of a loop that is running"
	}
	return ""
}

// isOutside reports whether v outlives the current procedure without being its dummy, or belongs to its host.
func (c *checker) isOutside(v *ir.Var) bool {
	if v.Storage == ir.InArea {
		return v.Area.LinkName != ""
	}
	for host := c.unit.host; host != nil; host = host.host {
		if sym := host.scope.names[v.Name]; sym != nil && sym.Var == v {
			return true
		}
	}
	return v.IsStatic()
}

func (c *checker) isOwnModuleVariable(v *ir.Var) bool {
	top := c.unit.top()
	if top.node.Kind == ast.SubmoduleUnit {
		return true
	}
	sym := top.scope.names[v.Name]
	return sym != nil && sym.decl != nil && sym.Var == v
}

func (c *checker) isLoopIndex(v *ir.Var) bool { return slices.Contains(c.unit.flow.indices, v) }
