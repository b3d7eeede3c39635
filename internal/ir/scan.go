package ir

import "ferry/internal/source"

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

// PrefixBytes is the width of a step of PrefixStmt. It is the same on every processor, so that real results are too.
const PrefixBytes = 64

// PrefixStmt combines each of count adjacent integers or reals, from first on, with all those before it, in vector
// steps, the last of which may run past them.
func PrefixStmt(at source.Span, op Op, first, count Expr) *CallStmt {
	name := "ferry.prefix." + op.String() + first.Type().String()
	p := &Proc{Name: name, LinkName: name, Attrs: BindC | Library, Prefix: op, Params: []*Var{
		{Type: first.Type(), Storage: Dummy, Form: AssumedSize, Dims: []Dim{{}}, Attrs: IntentIn | IntentOut},
		{Type: Int64, Storage: Dummy, Attrs: ByValue},
		{Type: first.Type(), Storage: Dummy, Attrs: ByValue},
	}}
	return &CallStmt{Where: At(at), Call: CallOf(at, RefProc(at, p), first, count, Identity(op, first.Type()))}
}
