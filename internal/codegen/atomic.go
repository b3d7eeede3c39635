package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// readModifyWrites has the operators that x86 applies to an integer in memory, or that LLVM expands well.
var readModifyWrites = map[ir.Op]string{ir.Add: "add", ir.Sub: "sub", ir.And: "and", ir.Or: "or", ir.Xor: "xor", ir.Min: "min", ir.Max: "max"}

func (g *gen) atomic(s *ir.Atomic) {
	t := s.Target.Type()
	target, bits := g.address(s.Target), llvm.IntType(layout.Size(t))
	order := g.Format("monotonic, align #", layout.Align(t))
	if s.Sequential {
		order = g.Format("seq_cst, align #", layout.Align(t))
	}
	keepOld := func(old llvm.Value) {
		if s.Old != nil {
			g.storeRegisters(old, g.address(s.Old))
		}
	}
	newBits := func() llvm.Value {
		return g.loadRegisters(passing{registers: bits}, g.spill(t, g.scalar(s.Value)).base.value)
	}
	switch op, operand := simpleUpdate(s); {
	case s.Value == nil:
		keepOld(g.Emit(bits, "load atomic #, # #", bits, target, order))
	case s.Old == nil:
		g.Do("store atomic #, # #", newBits(), target, order)
	case operand != nil:
		keepOld(g.Emit(bits, "atomicrmw # #, # #", op, target, g.scalar(operand), order))
	default:
		old := &llvm.Carried{First: g.Emit(bits, "load atomic #, # #", bits, target, order)}
		success := "monotonic"
		if s.Sequential {
			success = "seq_cst"
		}
		g.Repeat("", func() llvm.Value {
			keepOld(old.Now)
			pair := g.Emit("{"+bits+", i1}", "cmpxchg #, #, # # #", target, old.Now, newBits(), success, order)
			g.Do("$ = extractvalue #, 0", old.Next, pair)
			return g.Extract(llvm.I1, pair, 1)
		}, old)
	}
}

// simpleUpdate recognizes an integer update that needs no loop.
func simpleUpdate(s *ir.Atomic) (op string, operand ir.Expr) {
	update, ok := s.Value.(*ir.Operation)
	if !ok || s.Old == nil || update.Of.Category != ir.Integer || readModifyWrites[update.Op] == "" || len(update.Args) != 2 {
		return "", nil
	}
	old, other := update.Args[0], update.Args[1]
	if update.Op != ir.Sub && !ir.SameExpr(old, s.Old) {
		old, other = other, old
	}
	if !ir.SameExpr(old, s.Old) || ir.Uses(other, ir.Root(s.Old)) {
		return "", nil
	}
	return readModifyWrites[update.Op], other
}
