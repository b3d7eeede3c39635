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
	ordering := "monotonic"
	if s.Sequential && g.gpu {
		g.fence()
		defer g.fence()
	} else if s.OnlyReleases {
		ordering = "release"
	} else if s.Sequential {
		ordering = "seq_cst"
	}
	last := g.Format("#, align #", ordering, layout.Align(t))
	order := g.atomicScope() + last
	keepOld := func(old llvm.Value) {
		if s.Old != nil {
			g.storeRegisters(old, g.address(s.Old))
		}
	}
	newBits := func() llvm.Value {
		return g.loadRegisters(passing{registers: bits}, g.spill(t, g.scalar(s.Value)).base.value)
	}
	exchange := func() {
		old := &llvm.Carried{First: g.Emit(bits, "load atomic #, # #", bits, target, order)}
		g.Repeat("", func() llvm.Value {
			keepOld(old.Now)
			pair := g.Emit("{"+bits+", i1}", "cmpxchg #, #, # ## #", target, old.Now, newBits(), g.atomicScope(), ordering, last)
			g.Do("$ = extractvalue #, 0", old.Next, pair)
			return g.Extract(llvm.I1, pair, 1)
		}, old)
	}
	switch op, operand := g.simpleUpdate(s); {
	case s.Value == nil:
		keepOld(g.Emit(bits, "load atomic #, # #", bits, target, order))
	case s.Old == nil:
		g.Do("store atomic #, # #", newBits(), target, order)
	case g.Optimize && !g.gpu && !s.Sequential && keepsExtreme(s):
		// Most such updates change nothing, and then need not take the line from the other cores.
		seen := g.Emit(bits, "load atomic #, # #", bits, target, order)
		keepOld(seen)
		g.If(g.Compare("ne", newBits(), seen), exchange, nil)
	case operand != nil:
		keepOld(g.Emit(g.memoryType(t), "atomicrmw # #, # #", op, target, g.scalar(operand), order))
	default:
		exchange()
	}
}

func keepsExtreme(s *ir.Atomic) bool {
	update, ok := s.Value.(*ir.Operation)
	return ok && (update.Op == ir.Min || update.Op == ir.Max)
}

// fence orders all of a thread's accesses. For a GPU, LLVM 19 has neither the fence instruction nor any atomic order.
func (g *gen) fence() {
	if g.gpu {
		g.Intrinsic("nvvm.membar.gl", llvm.Void)
	} else {
		g.Do("fence seq_cst")
	}
}

// atomicScope limits a GPU's atomic operations to its own threads, which is much cheaper.
func (m machine) atomicScope() string {
	if m.gpu {
		return `syncscope("device") `
	}
	return ""
}

// instructionFor returns the atomic instruction that does an update, or "".
func (m machine) instructionFor(update *ir.Operation) string {
	switch {
	case update.Of.Category == ir.Integer:
		return readModifyWrites[update.Op]
	case m.gpu && update.Of.Category == ir.Real && update.Op == ir.Add:
		return "fadd"
	}
	return ""
}

// simpleUpdate recognizes an update that needs no loop.
func (m machine) simpleUpdate(s *ir.Atomic) (op string, operand ir.Expr) {
	update, ok := s.Value.(*ir.Operation)
	if !ok || s.Old == nil || m.instructionFor(update) == "" || len(update.Args) != 2 {
		return "", nil
	}
	old, other := update.Args[0], update.Args[1]
	if update.Op != ir.Sub && !ir.SameExpr(old, s.Old) {
		old, other = other, old
	}
	if !ir.SameExpr(old, s.Old) || ir.Uses(other, ir.Root(s.Old)) {
		return "", nil
	}
	return m.instructionFor(update), other
}
