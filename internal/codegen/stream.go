package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// stream copies a block past the caches if it starts a line. Otherwise it is an ordinary copy, and the next block starts at the next line.
func (g *gen) stream(s *ir.Stream) {
	const lineBytes = 64
	to, from := g.get(g.locate(s.To).base), g.get(g.locate(s.From).base)
	past := g.And(g.Cast("ptrtoint", to, llvm.I64), llvm.Word(lineBytes-1))
	bytes := g.ChooseOne(g.Compare("eq", past, llvm.Word(0)), func() llvm.Value {
		for offset := int64(0); offset < ir.StreamedBytes; offset += lineBytes {
			line := g.loadRegisters(passing{registers: "<8 x i64>"}, g.Offset(from, llvm.Word(offset)))
			g.Do("store #, #, align 64, !nontemporal "+g.Node("!{i32 1}"), line, g.Offset(to, llvm.Word(offset)))
		}
		return llvm.Word(ir.StreamedBytes)
	}, func() llvm.Value {
		g.Move(to, from, llvm.Word(ir.StreamedBytes))
		return g.Sub(llvm.Word(ir.StreamedBytes), past)
	})
	g.Store(g.Div(bytes, llvm.Word(layout.Size(s.To.Type()))), g.get(g.locate(s.Done).base), 0)
}
