package ir

// Scan is a loop nest with an inscan reduction. Its body is two regions, so that nothing can move across the cut.
// Each iteration's Input starts with every item's Private at its identity, and its Output sees there the
// item's Shared combined with the updates of all earlier iterations and, unless Exclusive, its own.
// Nobody waits at its end. Array level only.
type Scan struct {
	Where
	Ranges        []Range // outermost first; the Scan owns their variables, and each Private
	Items         []Reduction
	Input, Output []Stmt
	Exclusive     bool
	// Levels has AcrossThreads if the threads that reach it share the iterations, and AcrossLanes for SIMD.
	Levels Level
	Last   Expr // as in Loop
}

func (s *Scan) parts(v Visitor) {
	v.ranges(s.Ranges)
	v.exprs(&s.Last)
	v.reductions(s.Items)
	v.lists(&s.Input, &s.Output)
}
