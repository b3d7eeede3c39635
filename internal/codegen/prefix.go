package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// prefixFunction defines a procedure made by ir.PrefixStmt. It forms the prefixes within a vector by shifting it by
// 1, 2, 4... lanes, and only one operation a vector waits on the vector before.
func (u *unit) prefixFunction(p *ir.Proc) {
	symbol := llvm.Global(p.LinkName)
	if !u.Claim(symbol) {
		return
	}
	g := u.newHelper()
	t := p.Params[0].Type
	const widestBytes = 64
	v := vectors{g, t, p.Prefix.Op, min(ir.PrefixLanes, widestBytes/layout.Size(t))}
	group, carried := g.Param(llvm.Ptr, ""), g.Param(llvm.Ptr, "")
	identity := g.Splat(v.lanes, g.Param(u.memoryType(t), ""))
	load := func(address llvm.Value) llvm.Value {
		return g.loadRegisters(passing{registers: identity.Type}, address)
	}
	shifted := func(x llvm.Value, by int64) llvm.Value {
		return g.Shuffle(identity, x, func(lane int64) int64 { return v.lanes + lane - by })
	}
	carry := load(carried)
	for first := int64(0); first < ir.PrefixLanes; first += v.lanes {
		address := g.Offset(group, llvm.Word(first*layout.Size(t)))
		x := load(address)
		if v.keepsRealExtreme() {
			x = v.apply(x, identity) // drops NaNs, so that each later step is one instruction
		}
		for shift := int64(1); shift < v.lanes; shift *= 2 {
			x = v.apply(shifted(x, shift), x)
		}
		total := g.Shuffle(x, x, func(int64) int64 { return v.lanes - 1 })
		if p.Prefix.Exclusive {
			x = shifted(x, 1)
		}
		g.storeRegisters(v.apply(x, carry), address)
		carry = v.apply(total, carry) // which keeps a NaN that the item starts with, as a scalar step does
	}
	g.storeRegisters(carry, carried)
	g.End("ret void")
	g.define("internal", llvm.Void, symbol, "alwaysinline")
}

// vectors applies one operator to vectors of one type.
type vectors struct {
	*gen
	element ir.Type
	op      ir.Op
	lanes   int64
}

func (v vectors) keepsRealExtreme() bool {
	return v.element.Category == ir.Real && (v.op == ir.Min || v.op == ir.Max)
}

// apply takes b as the extreme if a is a NaN.
func (v vectors) apply(a, b llvm.Value) llvm.Value {
	isReal := v.element.Category == ir.Real
	switch {
	case v.keepsRealExtreme():
		beats := v.Emit(a.Type.Of(llvm.I1), "fcmp # #, $", map[ir.Op]string{ir.Min: "olt", ir.Max: "ogt"}[v.op], a, b)
		return v.Select(beats, a, b)
	case v.op == ir.Min || v.op == ir.Max:
		return v.binary(v.op, v.element, a, b, "")
	case isReal:
		return v.Binary(instructions[v.op][1], a, b)
	}
	return v.Binary(instructions[v.op][0], a, b)
}
