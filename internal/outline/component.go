package outline

import (
	"slices"

	"ferry/internal/ir"
)

// nameComponents gives each pointer or allocatable array such as grid%u that an Outline subscripts an associate
// name around it, so that the array is captured by itself. It returns the outermost statement.
func (a *analysis) nameComponents(s *ir.Outline, u *usage) ir.Stmt {
	var outermost ir.Stmt = s
	if !a.keepsAllCells(u) || u.describedParts() > mostCells {
		return outermost
	}
	var sure []ir.Expr
	if a.wrapped[s] && !a.guarded[s] {
		sure = slices.DeleteFunc(sureRecords(s.Body[0]), func(record ir.Expr) bool { return !u.staysPut(record) })
	}
	names := map[accessKey][]*ir.Var{}
	named := func(array ir.Expr) ir.Expr {
		isSure := func(record ir.Expr) bool { return ir.SameExpr(record, ir.Parent(array)) }
		if !isDescribedPart(array) || !a.canName(s, u, array) && !slices.ContainsFunc(sure, isSure) {
			return array
		}
		key := accessKey{ir.Root(array), fieldNames(array)}
		i := slices.IndexFunc(names[key], func(name *ir.Var) bool { return ir.SameExpr(a.scope.Selector(name), array) })
		if i < 0 {
			field := ir.Named(array)
			name := &ir.Var{Name: field.Name, At: array.Span(), Type: field.Type, Storage: ir.Associated, Form: ir.Deferred, Dims: make([]ir.Dim, field.Rank())}
			if field.IsPacked() {
				name.Attrs = ir.Contiguous
			}
			i, names[key] = len(names[key]), append(names[key], name)
			a.scope.Bind(name, array)
			outermost = &ir.Associate{Where: s.Where, Var: name, Selector: array, Body: []ir.Stmt{outermost}}
		}
		return ir.Ref(array.Span(), names[key][i])
	}
	if len(sure) > 0 {
		a.guarded[s] = true
		// The guard takes the limits before they use the names.
		guard := unlessEmpty(s.Body[0])
		ir.EachExpr(s.Body, func(e *ir.Expr) { *e = replaceArrays(*e, named) })
		guard.Then = []ir.Stmt{outermost}
		return guard
	}
	ir.EachExpr(s.Body, func(e *ir.Expr) { *e = replaceArrays(*e, named) })
	return outermost
}

func (u *usage) describedParts() (count int) {
	for _, x := range u.accesses {
		if isDescribedPart(x.path) {
			count++
		}
	}
	return count
}

// replaceArrays applies replace to each array in e that is subscripted, or whose bounds are asked for.
func replaceArrays(e ir.Expr, replace func(ir.Expr) ir.Expr) ir.Expr {
	var array ir.Expr
	switch e := e.(type) {
	case *ir.Index:
		array = e.Base
	case *ir.Query:
		if e.Dim != nil {
			array = e.Object
		}
	default:
	}
	return ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		if operand == array {
			operand = replace(operand)
		}
		return replaceArrays(operand, replace)
	})
}

// keepsAllCells reports whether a body leaves alone every cell in a record that it does not declare.
func (a *analysis) keepsAllCells(u *usage) bool {
	if u.synchronizes || u.atomics || u.nests || u.writesBlindly {
		return false
	}
	return !slices.ContainsFunc(u.accesses, func(x access) bool {
		if u.declared[x.root] && !mayBeAnother(x.root) && !a.borrowed[x.root] && !hasPointerField(x.path) {
			return false
		}
		t := x.path.Type()
		holdsCells := t.Class || t.Category == ir.Record && t.Record.Contains((*ir.Var).IsIndirect)
		return x.effect&changesCell != 0 && (hasField(x.path) || !u.declared[x.root]) || x.effect&writes != 0 && holdsCells
	})
}

// canName accepts an array whose cell can be read before the Outline starts, even if the body would not have read it.
func (a *analysis) canName(s *ir.Outline, u *usage, array ir.Expr) bool {
	for e := ir.Parent(array); e.Rank() == 0 && ir.Named(e) != nil && !ir.IsCell(e); e = ir.Parent(e) {
		if ref, ok := e.(*ir.VarRef); ok {
			v := ref.Var
			return !u.declared[v] && !v.Is(ir.Optional|ir.Volatile|ir.Asynchronous) && (a.wrapped[s] || !isPerThread(v))
		}
	}
	return false
}
