package outline

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

// A review decides what may be promised about the variables of one Outline.
type review struct {
	*analysis
	*usage
	// suspects are the accesses that may be to a variable of another name.
	suspects []access
	cells    int // how many of the outer variables are pointers or allocatables
}

// mostCells bounds the cells that are copied. Each takes a dozen parameters, and LLVM's cost grows with the square of those.
const mostCells = 256

func (a *analysis) captures(s *ir.Outline, u *usage) (captures []ir.Capture) {
	r := review{analysis: a, usage: u}
	for _, x := range u.accesses {
		if a.borrowed[x.root] {
			u.readsBlindly, u.writesBlindly = true, u.writesBlindly || x.effect&writes != 0
		} else if hasPointerField(x.path) || mayBeAnother(x.root) {
			r.suspects = append(r.suspects, x)
		}
	}
	for _, v := range u.outer {
		if v.IsIndirect() {
			r.cells++
		}
	}
	for _, v := range u.outer {
		needed := !v.IsStatic() || a.rebound[v] > 0
		if !needed && (state.Owns(v) || isPerThread(v) && !a.wrapped[s]) {
			continue
		}
		c := ir.Capture{Var: v}
		if s.Piece {
			c.NoAlias = r.ownsInPiece(v)
		} else if a.optimize {
			c = r.promise(v)
		}
		if needed || !u.nests && helpsStatic(c) {
			captures = append(captures, c)
		}
	}
	return captures
}

// mayBeAnother reports whether v can share storage with a variable of another name.
func mayBeAnother(v *ir.Var) bool {
	return v.Is(ir.IsPointer) || v.Storage == ir.Associated || v.Storage == ir.InArea || v.Storage == ir.Dummy && v.Is(ir.Target)
}

// helpsStatic reports whether a capture says more than LLVM knows of a global variable.
func helpsStatic(c ir.Capture) bool {
	v := c.Var
	if v.IsIndirect() || c.Copy {
		return c.Copy
	}
	return c.NoAlias && (v.Storage == ir.InArea || v.Is(ir.OnDevice) || v.Type.Category == ir.Record)
}

func (r review) promise(v *ir.Var) ir.Capture {
	c := ir.Capture{Var: v}
	if v.Is(ir.Volatile) || v.Type.Category == ir.Procedure {
		return c
	}
	isValue := !v.IsIndirect() && v.Rank() == 0 && v.Form != ir.AssumedRank && v.Type.IsValue()
	exclusive := r.isExclusive(v)
	switch {
	case v.Is(ir.Optional) || r.synchronizes && !r.isPrivate(v):
	case v.IsIndirect():
		c.Copy = r.cells <= mostCells && r.keepsCell(v)
	case isValue:
		c.Copy = exclusive && r.effects[v] == reads
	}
	// Without the copy, a cell may come to lead to other data.
	fixed := !v.IsIndirect() || c.Copy
	c.NoAlias = exclusive && fixed && !r.synchronizes && !r.atomics && !r.nests
	if n := r.usual[v]; n > 0 && fixed && (r.measures || r.crossed[v]) && v.Type.IsValue() && !v.Is(ir.Optional) && !r.nests && !r.atomics {
		c.TryExtent = n
	}
	c.TryUnitStride = fixed && (r.strided[v] || r.measures || c.TryExtent != 0) && !v.IsPacked() && !v.Type.Class && !r.atomics
	return c
}

// ownsInPiece reports whether v is reached in no other way. That is all that a piece is promised, since it may hold any code.
func (r review) ownsInPiece(v *ir.Var) bool {
	if v.IsStatic() || v.IsIndirect() || v.Is(ir.Volatile|ir.Asynchronous|ir.Shared) || v.Type.Category == ir.Procedure {
		return false
	}
	return !r.synchronizes && !r.atomics && !r.diverts && r.isExclusive(v)
}

// isPrivate reports whether only this thread, and those that it starts here, can reach v by name.
func (r review) isPrivate(v *ir.Var) bool {
	own := v.Storage == ir.Local || v.Storage == ir.Dummy && v.Is(ir.ByValue)
	reached := v.Is(ir.Shared|ir.Asynchronous) || v.Is(ir.Target) && !v.IsIndirect()
	return own && !reached && r.forksAround[v] == r.forks
}

func (r review) keepsCell(v *ir.Var) bool {
	if r.effects[v]&changesCell != 0 || v.Storage == ir.Associated || v.Form == ir.AssumedRank {
		return false
	}
	// A dummy may be the cell of another variable or of a component.
	return v.Storage == ir.Local || !r.changesAnyCell
}

// isExclusive reports whether the body, and what it calls, either reach the data of v only through v or never change it.
func (r review) isExclusive(v *ir.Var) bool {
	whole := ir.Ref(v.At, v)
	written := r.effects[v]&writes != 0
	target := r.isTarget(v)
	switch {
	case r.borrowed[v]:
		return false
	case (target || r.isEscaped(v) || v.Is(ir.Asynchronous)) && (r.writesBlindly || r.readsBlindly && written):
		return false
	case r.calls && (written && r.scope.CalleeMayTouch(whole) || target && r.callsWriter):
		return false
	}
	others := r.suspects
	if mayBeAnother(v) {
		others = r.accesses
	}
	return !slices.ContainsFunc(others, func(x access) bool {
		if !written && x.effect&writes == 0 {
			return false
		}
		if x.root == v {
			return target && hasPointerField(x.path)
		}
		return r.scope.MayOverlap(whole, x.path)
	})
}

// isTarget reports whether a pointer can lead to the data of v.
func (r review) isTarget(v *ir.Var) bool {
	selector := r.scope.Selector(v)
	if selector == nil {
		return v.Is(ir.Target | ir.IsPointer)
	}
	root := ir.Root(selector)
	return root == nil || hasPointerField(selector) || r.isTarget(root)
}

func (r review) isEscaped(v *ir.Var) bool {
	return v != nil && (r.escaped[v] || r.borrowed[v] || r.isEscaped(ir.Root(r.scope.Selector(v))))
}
