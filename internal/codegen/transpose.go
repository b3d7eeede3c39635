package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/llvm"
)

// transposeFunction defines what ir.TransposeStmt calls. It exchanges the off-diagonal corners of
// each square of side 2, then 4..., which LLVM's vectorizers do not find by themselves.
func (u *unit) transposeFunction(elemBytes int64) {
	symbol := llvm.Global(ir.BlockTransposer(elemBytes))
	if !u.Claim(symbol) {
		return
	}
	g := u.newHelper()
	lanes := ir.BlockSide(elemBytes)
	vector := llvm.Vector(lanes, llvm.IntType(elemBytes))
	to, toStride, from, fromStride := g.Param(llvm.Ptr, ""), g.Param(llvm.I64, ""), g.Param(llvm.Ptr, ""), g.Param(llvm.I64, "")
	columns := make([]llvm.Value, lanes)
	for k := range lanes {
		columns[k] = g.loadRegisters(passing{registers: vector}, g.Offset(from, g.Mul(fromStride, llvm.Word(k))))
	}
	for half := int64(1); half < lanes; half *= 2 {
		tops := func(lane int64) int64 { return lane&^half + lane&half/half*lanes }
		for k := range lanes {
			if k&half == 0 {
				left, right := columns[k], columns[k+half]
				columns[k] = g.Shuffle(left, right, tops)
				columns[k+half] = g.Shuffle(left, right, func(lane int64) int64 { return tops(lane) + half })
			}
		}
	}
	for k := range lanes {
		g.storeRegisters(columns[k], g.Offset(to, g.Mul(toStride, llvm.Word(k))))
	}
	g.End("ret void")
	g.define("internal", llvm.Void, symbol, "alwaysinline")
}
