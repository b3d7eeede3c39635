package codegen

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// LLVM 22 makes one load of a masked load and a later choice of its value, and puts that where the choice was (llvm-project 215453).
// In if (m(i)) then t = c(i); c(i) = 0, it would come after the store. Inlining and unrolling can bring any load
// into such a branch, so each whose value is passed on is frozen, which LLVM does not look through.

// passedOn computes a value that is to be stored in target, which may be nil, or given to a procedure.
func (g *gen) passedOn(e, target ir.Expr) llvm.Value {
	outer := g.handover
	defer func() { g.handover = outer }()
	g.handover = handover{true, target}
	return g.scalar(e)
}

// A handover says whether such a value is being computed. What is read of its target only goes back there, and may be a reduction.
type handover struct {
	active bool
	target ir.Expr
}

// pinsLoadOf reports whether a read of e must be frozen. The parts of a complex number are shuffled first, and a logical is tested.
func (g *gen) pinsLoadOf(e ir.Expr) bool {
	isNumber := e.Type().Category == ir.Integer || e.Type().Category == ir.Real
	return g.handover.active && g.mayMask() && isNumber && mayHaveNeighbours(e) && !ir.SameExpr(e, g.handover.target)
}

// mayHaveNeighbours reports whether the trips of some loop could find e at adjacent places.
func mayHaveNeighbours(e ir.Expr) bool {
	size := layout.Size(e.Type())
	for {
		switch part := e.(type) {
		case *ir.VarRef:
			v := part.Var
			return v.Rank() > 0 || v.IsIndirect() || v.Storage == ir.Associated || v.Storage == ir.Dummy && !v.Is(ir.ByValue)
		case *ir.Component:
			return part.Field.IsIndirect() || layout.Size(part.Base.Type()) <= size
		case *ir.Index:
			if slices.ContainsFunc(part.Subs, func(sub ir.Subscript) bool { return !ir.IsConstant(sub.Index) }) {
				return true
			}
			e = part.Base
		default:
			return true
		}
	}
}

func (g *gen) pinned(loaded llvm.Value) llvm.Value {
	if !g.mayMask() {
		return loaded
	}
	return g.Emit(loaded.Type, "freeze #", loaded)
}

func (g *gen) mayMask() bool { return g.MayMask && g.Optimize && !g.gpu }

// copy is Move for an assignment of type t. LLVM would make a load and a store of a few bytes itself.
func (g *gen) copy(t ir.Type, to, from, bytes llvm.Value) {
	n, known := bytes.Known()
	if !g.mayMask() || !known || n < 1 || n > layout.Word || n&(n-1) != 0 {
		g.Move(to, from, bytes)
		return
	}
	word := llvm.IntType(n)
	if t.Category == ir.Record && t.Record.Contains((*ir.Var).IsIndirect) {
		word = llvm.Ptr
	}
	g.Do("store #, #, align 1", g.pinned(g.Emit(word, "load #, #, align 1", word, from)), to)
}
