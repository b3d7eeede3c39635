// Package outline decides what each outlined function receives, and what may be promised about it.
//
// It takes IR that is ready for code generation but for the Captures of its
// Outlines, and fills those in. When optimizing it first makes Outlines of loop
// nests, since only a function's parameters can tell LLVM that arrays do not
// overlap and that their descriptors do not change. Cut, before that, makes
// Outlines of the parts of a procedure or a loop that is too large for LLVM.
package outline

import "ferry/internal/ir"

// Run fills in the captures of every Outline of p. usual is what UsualExtents has found, or nil.
func Run(p *ir.Proc, optimize bool, usual map[*ir.Var]int64) {
	a := newAnalysis(optimize)
	a.usual = usual
	if optimize {
		a.wrapped = wrapLoops(p.Body)
	}
	for range ir.All[*ir.Outline](p.Body) {
		a.survey(p.Body)
		a.list(&p.Body)
		break
	}
}
