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

// move declines if the target starts just above the source, where a loop would read what it had written. It also declines if that is
// so within their pages: the library then gains nothing on Zen 5, and is many times slower on Zen 3 and 4 (glibc's bug 30994).
func (g *gen) move(s *ir.Move) {
	const lineBytes, pageBytes = 64, 4096
	to, from := g.get(g.locate(s.To).base), g.get(g.locate(s.From).base)
	bytes := g.Mul(g.scalar(s.Count), llvm.Word(layout.Size(s.To.Type())))
	above := g.Sub(g.Cast("ptrtoint", to, llvm.I64), g.Cast("ptrtoint", from, llvm.I64))
	inPage := g.And(g.Sub(above, llvm.Word(1)), llvm.Word(pageBytes-1))
	g.If(g.And(g.Compare("ule", bytes, above), g.Compare("ule", llvm.Word(lineBytes-1), inPage)), func() {
		g.Move(to, from, bytes)
		g.assign(ir.Set(s.At, s.Done, ir.Truth(true)))
	}, nil)
}
