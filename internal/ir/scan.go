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

// PrefixLanes is the length of PrefixStmt's group. It is the same on every processor, so that real results are too.
const PrefixLanes = 16

// WholeGroup is the advice for a loop of PrefixLanes trips, which are to be one vector.
const WholeGroup Advice = 1 << 7

// Prefix says what a PrefixStmt forms. If Exclusive, each value is left out of its own prefix.
type Prefix struct {
	Op        Op
	Exclusive bool
}

// PrefixStmt combines each of a group of adjacent integers or reals, from first on, with all those before it, in vector
// steps. carry starts another group, which has in every lane what the groups before have come to.
func PrefixStmt(at source.Span, how Prefix, first, carry, identity Expr) *CallStmt {
	name := "ferry.prefix." + how.Op.String() + first.Type().String()
	if how.Exclusive {
		name += ".exclusive"
	}
	group := func() *Var {
		return &Var{Type: first.Type(), Storage: Dummy, Form: AssumedSize, Dims: []Dim{{}}, Attrs: IntentIn | IntentOut}
	}
	p := &Proc{Name: name, LinkName: name, Attrs: BindC | Library, Prefix: how, Params: []*Var{
		group(), group(), {Type: first.Type(), Storage: Dummy, Attrs: ByValue},
	}}
	return &CallStmt{Where: At(at), Call: CallOf(at, RefProc(at, p), first, carry, identity)}
}
