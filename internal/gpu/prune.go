package gpu

import (
	"cmp"
	"slices"
	"strings"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

var answersOnGPU = map[string]bool{"ferry_omp_is_initial_device_": false, "ferry_omp_devices_are_gpus_": true}

// knowDevice settles the choices that directives make between a procedure's forms for the host and for a device.
func knowDevice(body []ir.Stmt) {
	var settle func(ir.Expr) ir.Expr
	settle = func(e ir.Expr) ir.Expr {
		e = ir.MapOperands(e, settle)
		op, ok := e.(*ir.Operation)
		if !ok {
			return e
		}
		if call, ok := op.Args[0].(*ir.Call); ok && op.Op == ir.NotEqual && call.Iface().Is(ir.Library) {
			if answer, known := answersOnGPU[call.Iface().Name]; known {
				return ir.Truth(answer)
			}
		}
		if value, known := truthOf(op.Args[0]); known && op.Op == ir.Choose && (op.Of.Category == ir.Procedure || op.Of.Category == ir.Logical) {
			return ir.Pick(ir.Truth(value), op.Args[1], op.Args[2])
		}
		return e
	}
	ir.EachExpr(body, func(e *ir.Expr) { *e = settle(*e) })
}

// dropIdleAllocators removes the allocate clauses that ask for no alignment, since all of a GPU's allocators give the same memory.
func dropIdleAllocators(u *ir.Unit) {
	for _, p := range u.Procs {
		for d := range ir.All[*ir.Directive](p.Body) {
			if !d.Def.Has(directive.LeafOMPAllocate) {
				d.Clauses = slices.DeleteFunc(d.Clauses, func(c *ir.Clause) bool {
					return c.Kind == directive.OMPAllocate && c.Align == 0 && (c.Value == nil || ir.IsConstant(c.Value))
				})
			}
		}
	}
}

// pruneDeadBranches removes the branches that constants rule out, which are not device code.
func pruneDeadBranches(body []ir.Stmt) {
	jumps := jumpsIn(body)
	// Old programs may jump into a branch.
	entered := func(dead []ir.Stmt) bool {
		own := jumpsIn(dead)
		return holds(dead, func(s ir.Stmt) bool {
			label, ok := s.(*ir.Label)
			return ok && own[label] < jumps[label]
		})
	}
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		branches, taken := branchesOf(s)
		if taken < 0 || slices.ContainsFunc(branches, entered) {
			return s
		}
		return &ir.Block{Where: ir.At(s.Span()), Body: branches[taken]}
	})
}

func jumpsIn(list []ir.Stmt) map[*ir.Label]int {
	jumps := map[*ir.Label]int{}
	for jump := range ir.All[*ir.Goto](list) {
		jumps[jump.To]++
	}
	return jumps
}

// branchesOf returns the branches of s and the one that constants choose, or -1.
func branchesOf(s ir.Stmt) (branches [][]ir.Stmt, taken int) {
	switch s := s.(type) {
	case *ir.If:
		switch value, known := truthOf(s.Cond); {
		case known && value:
			return [][]ir.Stmt{s.Then, s.Else}, 0
		case known:
			return [][]ir.Stmt{s.Then, s.Else}, 1
		}
	case *ir.Switch:
		if !isOrdered(s.Value) {
			break
		}
		taken = len(s.Cases)
		for i, c := range s.Cases {
			branches = append(branches, c.Body)
			if slices.ContainsFunc(c.Ranges, func(r ir.CaseRange) bool { return inOrder(r.Low, s.Value) && inOrder(s.Value, r.High) }) {
				taken = i
			}
		}
		return append(branches, s.Default), taken
	}
	return nil, -1
}

// truthOf also knows the value of `.false. .and. x` and of `.true. .or. x`.
func truthOf(e ir.Expr) (value, known bool) {
	if constant, ok := e.(*ir.LogicalConst); ok {
		return constant.Value, true
	}
	op, ok := e.(*ir.Operation)
	if !ok || op.Args[0].Type().Category != ir.Logical {
		return false, false
	}
	switch first, firstKnown := truthOf(op.Args[0]); op.Op {
	case ir.Paren, ir.Convert:
		return first, firstKnown
	case ir.Not:
		return !first, firstKnown
	case ir.And, ir.Or:
		decisive := op.Op == ir.Or
		second, secondKnown := truthOf(op.Args[1])
		if firstKnown && first == decisive || secondKnown && second == decisive {
			return decisive, true
		}
		return !decisive, firstKnown && secondKnown
	default:
		return false, false
	}
}

// isOrdered reports whether e is a constant that inOrder can compare.
func isOrdered(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.IntConst:
		return e.Of.Kind <= ir.Int64.Kind
	case *ir.CharConst:
		return e.Of.Kind == 1
	default:
		_, logical := e.(*ir.LogicalConst)
		return logical
	}
}

// inOrder reports whether a <= b, for constants of one type. A nil one is an open end.
func inOrder(a, b ir.Expr) bool {
	if a == nil || b == nil {
		return true
	}
	switch a := a.(type) {
	case *ir.IntConst:
		return a.Value <= b.(*ir.IntConst).Value
	case *ir.CharConst:
		other := b.(*ir.CharConst).Value
		width := max(len(a.Value), len(other))
		padded := func(text string) string { return text + strings.Repeat(" ", width-len(text)) }
		return cmp.Compare(padded(a.Value), padded(other)) <= 0
	default:
		return !a.(*ir.LogicalConst).Value || b.(*ir.LogicalConst).Value
	}
}
