package outline

import "ferry/internal/ir"

// A weight counts statements and the nodes of their expressions, with more for what LLVM spends more on.
const (
	loopWeight      = 100
	reductionWeight = 100
	heapWeight      = 40
	deferWeight     = 60
	caseWeight      = 10
	rangeWeight     = 40
	labelWeight     = 25
	elseIfWeight    = 20
)

// The sizes from which a procedure is cut. Cutting keeps its variables in memory, so the long physics routines of weather models stay under them.
const (
	mostWeight   = 120_000
	mostExtra    = 45_000
	mostStraight = 20_000
)

// The sizes from which an innermost loop runs in stages.
const (
	mostInLoop       = 16_000
	mostInScalarLoop = 64_000
)

// manyVariables is the count of scalars past which those of a loop are declared in it, rather than passed to its Outline.
const manyVariables = 1000

// A size has the weights that decide whether a procedure is cut.
type size struct {
	total, extra int
	variables    int // the program's own scalars
	// straight is that of the statements since the last branch, and longest the most that it has been.
	straight, longest int
	// depth counts the loops around, and deepest is the most that it has been.
	depth, deepest int
	// loopStart is the total when the latest loop began, and longestLoop the weight of the largest innermost one.
	loopStart, longestLoop int
}

func (z *size) isTooLarge() bool {
	return z.total > mostWeight || z.extra > mostExtra || z.longest > mostStraight
}

func (z *size) add(list *[]ir.Stmt) {
	for _, s := range *list {
		weight := ownWeight(s)
		z.total, z.extra, z.straight = z.total+weight, z.extra+extraWeight(s), z.straight+weight
		z.longest = max(z.longest, z.straight)
		switch s := s.(type) {
		case *ir.Declare:
			if isPlainScalar(s.Var) && !s.Var.Is(ir.Synthetic) {
				z.variables++
			}
		case *ir.Block, *ir.Associate:
			ir.Parts(s, ir.Visitor{List: z.add})
		case *ir.Do, *ir.Loop, *ir.While:
			z.addLoop(s)
		case *ir.Outline:
			if !s.Piece {
				z.addBranch(&s.Body)
			}
		default:
			ir.Parts(s, ir.Visitor{List: z.addBranch})
		}
	}
}

func (z *size) addLoop(loop ir.Stmt) {
	longest, start := z.longest, z.total
	z.depth++
	z.deepest, z.loopStart = max(z.deepest, z.depth), start
	ir.Parts(loop, ir.Visitor{List: z.addBranch})
	if z.depth--; z.loopStart == start {
		z.longestLoop = max(z.longestLoop, z.total-start)
	}
	if z.longest > longest && isMostlyScalar(loop) {
		z.longest = longest
	}
}

// isMostlyScalar reports whether a loop is an innermost one that mostly sets local scalars, as a generated stencil does.
// LLVM copes with a long one, whereas pieces would keep it from being vectorized.
func isMostlyScalar(loop ir.Stmt) bool {
	const mostOthers = 128
	others := 0
	ir.Inspect([]ir.Stmt{loop}, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Block, *ir.Declare:
		case *ir.Assign:
			if to, ok := s.To.(*ir.VarRef); !ok || to.Var.Storage != ir.Local {
				others++
			}
		case *ir.Do, *ir.Loop, *ir.While:
			if s != loop {
				others += mostOthers + 1
			}
		default:
			others++
		}
		return others <= mostOthers
	})
	return others <= mostOthers
}

func (z *size) addBranch(list *[]ir.Stmt) {
	z.straight = 0
	z.add(list)
	z.straight = 0
}

func wholeWeight(list []ir.Stmt) (weight int) {
	for s := range ir.All[ir.Stmt](list) {
		weight += ownWeight(s)
	}
	return weight
}

// ownWeight leaves out the statements inside s.
func ownWeight(s ir.Stmt) int {
	if _, declares := s.(*ir.Declare); declares {
		return 0
	}
	weight := 1 + extraWeight(s)
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { weight += weightOf(*e) }})
	return weight
}

func extraWeight(s ir.Stmt) (weight int) {
	switch s := s.(type) {
	case *ir.Do, *ir.While, *ir.Loop:
		return loopWeight
	case *ir.Assign:
		if to, ok := s.To.(*ir.VarRef); ok && to.Var.Is(ir.Accumulator) {
			return reductionWeight
		}
	case *ir.Allocate, *ir.Deallocate:
		return heapWeight
	case *ir.Defer:
		return deferWeight
	case *ir.Label:
		return labelWeight
	case *ir.If:
		if len(s.Else) == 1 && is[*ir.If](s.Else[0]) {
			return elseIfWeight
		}
	case *ir.Switch:
		for _, c := range s.Cases {
			weight += choiceWeight(c)
		}
	}
	return weight
}

func is[S ir.Stmt](s ir.Stmt) bool {
	_, ok := s.(S)
	return ok
}

func isLoop(s ir.Stmt) bool { return is[*ir.Do](s) || is[*ir.While](s) || is[*ir.Loop](s) }

func weightOf(e ir.Expr) (weight int) {
	ir.InspectExpr(e, func(ir.Expr) bool { weight++; return true })
	return weight
}

func choiceWeight(c ir.Case) (weight int) {
	for _, r := range c.Ranges {
		if weight += caseWeight; r.Low == nil || !ir.SameExpr(r.Low, r.High) {
			weight += rangeWeight
		}
	}
	return weight
}
