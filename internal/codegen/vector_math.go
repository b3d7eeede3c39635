package codegen

import (
	"fmt"
	"math"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// vectorVariants returns the attribute that lets the vectorizer replace a call by one of libmvec. A call in a branch gets masked forms too.
func (g *gen) vectorVariants(name, symbol string, t ir.Type, arity int) string {
	if !g.Optimize || g.VectorMath == nil || !ir.HasVectorForm(name) || t.Kind > 8 {
		return ""
	}
	var plain, masked []string
	for _, isa := range []struct {
		letter string
		bits   int
	}{{"b", 128}, {"d", 256}, {"e", 512}} {
		lanes, params := int64(isa.bits/8)/layout.Size(t), strings.Repeat("v", arity)
		vector := fmt.Sprintf("_ZGV%sN%d%s_%s%s", isa.letter, lanes, params, name, realTypes[t.Kind].cc)
		if isa.bits > g.VectorBits || !g.VectorMath(vector) {
			continue
		}
		operands := make([]llvm.Value, arity)
		for i := range operands {
			operands[i].Type = llvm.Vector(lanes, g.memoryType(t))
		}
		callee := g.keep(g.Declare(vector, operands[0].Type, operands, pureMath))
		plain = append(plain, fmt.Sprintf("_ZGV_LLVM_N%d%s_%s(%s)", lanes, params, symbol, vector))
		if g.mayBeMasked() {
			g.maskedForm("masked"+vector, callee, t, lanes, arity, harmlessOperand(name))
			masked = append(masked, fmt.Sprintf("_ZGV_LLVM_M%d%s_%s(masked%s)", lanes, params, symbol, vector))
		}
	}
	if len(plain) == 0 {
		return ""
	}
	return `"vector-function-abi-variant"="` + strings.Join(append(plain, masked...), ",") + `"`
}

// mayBeMasked reports whether only some lanes of a vector loop may run the current code, here or where LLVM inlines it.
func (g *gen) mayBeMasked() bool {
	return g.branched && g.VectorBits >= 256 && (g.loops > 0 || g.owner != nil && g.owner.Is(ir.Pure|ir.Elemental))
}

// keep stops LLVM from dropping a function that nothing calls yet.
func (u *unit) keep(function llvm.Value) llvm.Value {
	if !u.isKept[function.Name] {
		u.isKept[function.Name], u.kept = true, append(u.kept, function)
	}
	return function
}

// harmlessOperand is well inside the domain of a function.
func harmlessOperand(name string) float64 {
	if name == "acosh" {
		return 2
	}
	return 0.5
}

// maskedForm defines a vector function that returns at once if no lane has taken the branch. Otherwise the idle lanes get
// a harmless operand, since libmvec does those outside the domain one by one, and a branch is often there to exclude them.
func (u *unit) maskedForm(name string, callee llvm.Value, t ir.Type, lanes int64, arity int, harmless float64) {
	symbol := llvm.Global(name)
	if !u.Claim(symbol) {
		return
	}
	g := u.newHelper()
	vector := llvm.Vector(lanes, u.memoryType(t))
	operands := make([]llvm.Value, arity)
	for i := range operands {
		operands[i] = g.Param(vector, "")
	}
	mask, bits := g.Param(llvm.Vector(lanes, llvm.I1), ""), llvm.Type(fmt.Sprint("i", lanes))
	result := g.ChooseOne(g.Compare("eq", g.Cast("bitcast", mask, bits), llvm.Int(bits, 0)), func() llvm.Value { return operands[0] }, func() llvm.Value {
		idle := g.Splat(lanes, llvm.Value{Type: u.memoryType(t), Name: fmt.Sprintf("0x%016X", math.Float64bits(harmless))})
		blended := make([]llvm.Value, arity)
		for i, operand := range operands {
			blended[i] = g.Select(mask, operand, idle)
		}
		return g.Call(vector, callee, blended, "")
	})
	g.End("ret #", result)
	g.define("internal", vector, u.keep(symbol), "noinline memory(none) willreturn")
}
