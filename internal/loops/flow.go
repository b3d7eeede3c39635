package loops

import (
	"slices"

	"ferry/internal/ir"
)

func hasJump(list []ir.Stmt) bool {
	for range ir.All[*ir.Goto](list) {
		return true
	}
	return false
}

func mentions(list []ir.Stmt, v *ir.Var) (found bool) {
	ir.EachExpr(list, func(e *ir.Expr) { found = found || ir.Uses(*e, v) })
	return found
}

// exposedIn lists the variables that the statements may read before they have set them whole.
func exposedIn(list []ir.Stmt) (exposed []*ir.Var) {
	var defined []*ir.Var
	read := func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			if ref, ok := e.(*ir.VarRef); ok && !slices.Contains(defined, ref.Var) && !slices.Contains(exposed, ref.Var) {
				exposed = append(exposed, ref.Var)
			}
			return true
		})
	}
	var walk func(*[]ir.Stmt)
	walk = func(list *[]ir.Stmt) {
		jumped := -1
		for _, s := range *list {
			if _, label := s.(*ir.Label); label && jumped >= 0 {
				defined = defined[:jumped]
			} else if jumped < 0 && hasJump([]ir.Stmt{s}) {
				jumped = len(defined)
			}
			defined = step(s, &defined, read, walk)
		}
		if jumped >= 0 {
			defined = defined[:jumped]
		}
	}
	walk(&list)
	return exposed
}

// step goes through one statement, and returns what is surely defined after it.
func step(s ir.Stmt, defined *[]*ir.Var, read func(*ir.Expr), walk func(*[]ir.Stmt)) []*ir.Var {
	switch s := s.(type) {
	case *ir.Assign:
		if to, whole := s.To.(*ir.VarRef); whole {
			read(&s.From)
			return append(*defined, to.Var)
		}
	case *ir.Do:
		*defined = append(*defined, ir.Root(s.Var))
	case *ir.Block:
		walk(&s.Body)
		return *defined
	}
	ir.Parts(s, ir.Visitor{Expr: read, Declared: func(v *ir.Var) {
		if _, isLoop := s.(*ir.Loop); isLoop {
			*defined = append(*defined, v)
		}
	}})
	before := len(*defined)
	var branches [][]*ir.Var
	ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) {
		walk(list)
		branches, *defined = append(branches, slices.Clone((*defined)[before:])), (*defined)[:before]
	}})
	if _, isIf := s.(*ir.If); isIf {
		return append(*defined, slices.DeleteFunc(branches[0], func(v *ir.Var) bool { return !slices.Contains(branches[1], v) })...)
	}
	return *defined
}
