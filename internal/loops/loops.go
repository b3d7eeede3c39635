// Package loops rearranges loop nests into forms of which LLVM makes faster code.
//
// It takes loop-level IR and leaves the same. But for Tile and MarkSweeps, it needs loops that are for one thread. Each variable
// goes through the same operations in the same order, so no result depends on it but for
// which products are fused with an addition.
package loops

import (
	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// Options say how hard to try, and for what machine.
type Options struct {
	// Aggressive allows what makes the code much larger.
	Aggressive             bool
	VectorBits             int
	WrapIntegers, FastMath bool
	// Zen is for AMD's processors, on which even one core gains from writing past the caches, and gathers are slow.
	Zen bool
	// Offloads says that the code may run on a simulated device.
	Offloads bool
}

// Run rewrites the loops of p that gain.
func Run(p *ir.Proc, opts Options, log *diag.Log) {
	aliases := aliasesIn(p)
	if opts.Aggressive && !opts.WrapIntegers {
		if opts.VectorBits >= 256 {
			// A chosen subscript may also meet a limit.
			splitChosenElements(p.Body)
		}
		splitEdges(p.Body, p, aliases, log)
	}
	if opts.Aggressive && opts.VectorBits >= 256 {
		stepTogether(p, aliases, log)
	}
	widenLoops(p, aliases, log)
	if opts.Aggressive {
		(&jammer{p, log, aliases, &mentionCounts{proc: p}, opts.Offloads}).list(&p.Body)
		sweepInFronts(p, aliases, log)
		if !opts.FastMath {
			separateTerms(p, aliases, log)
		}
		fuseLoops(&p.Body, aliases, log)
		nameFixedSubscripts(p.Body, aliases)
		markIndependent(p.Body, aliases)
		cutAtPivots(p, opts, aliases, log)
	}
	regroupExtremes(p.Body, aliases)
	// Gathers, masked loads and fused multiplication came to x86 with wide vectors.
	if opts.VectorBits >= 256 {
		splitChosenElements(p.Body)
		if opts.Aggressive {
			moveSwitchesOut(p, aliases, log)
			skipIdleTrips(p, opts, aliases, log)
			skipUntakenBranches(p, aliases, log)
			skipToBetterValues(p, aliases, log)
			siftTrips(p, opts, aliases, log)
		}
		mergeStores(p.Body, aliases)
		shortenChains(p.Body)
		adviseVectorizer(p.Body, opts)
	}
	if opts.VectorBits > 0 {
		moveLongCopies(p, opts, aliases)
	}
	if opts.Aggressive {
		tuneInnermost(p, opts, aliases, log)
	}
	if opts.VectorBits >= 256 {
		keepColumnsTogether(p.Body, opts, aliases)
	}
	if opts.Aggressive && opts.VectorBits >= 256 {
		putInLanes(p.Body, opts, aliases, log)
		leapOverTrips(p, opts, aliases, log)
	}
	keepTripsInOrder(p.Body, aliases)
	if opts.Aggressive && opts.VectorBits >= 256 {
		separateCounters(p.Body, aliases)
		readNeighboursFirst(p, opts, aliases, log)
	}
	if opts.VectorBits > 0 {
		keepSearchBranches(p.Body)
	}
}

func aliasesIn(p *ir.Proc) *alias.Scope {
	aliases := new(alias.Scope)
	for s := range ir.All[*ir.Associate](p.Body) {
		aliases.Bind(s.Var, s.Selector)
	}
	return aliases
}

// tuneInnermost reshapes innermost loops in ways that would hide their subscripts from the rest.
func tuneInnermost(p *ir.Proc, opts Options, aliases *alias.Scope, log *diag.Log) {
	if opts.VectorBits >= 256 {
		vectorizeShortLoops(p, aliases)
		hoistInvariants(p, opts, aliases, log)
		foldFlags(p, aliases)
		reduceLatestValues(p, aliases)
		mergeFormulas(p.Body)
		hideEqualities(p.Body)
		multiplyByReciprocals(p.Body)
	}
	carryElements(p.Body, aliases, log)
	if opts.VectorBits >= 512 {
		alignRows(p, aliases)
		estimateQuotients(p.Body)
	}
	if opts.Zen {
		streamResults(p, aliases, log)
	}
	prefetchSweeps(p.Body)
	flattenColumns(p.Body, aliases, log)
}

// isLong reports whether a loop has too many trips for LLVM to unroll it away.
func isLong(from, to, step ir.Expr) bool {
	trips, constant := ir.IntValue(ir.TripCount(from, to, step))
	return !constant || trips > ir.MostUnrolled
}

// counted is a Do, or the innermost range of a Loop.
type counted struct {
	ir.Range
	body        *[]ir.Stmt
	independent *bool
	advice      *ir.Advice
}

// asCounted accepts a long loop over a plain integer variable, unless it is to be left alone.
func asCounted(s ir.Stmt) (c counted, ok bool) {
	switch s := s.(type) {
	case *ir.Do:
		if ref, simple := s.Var.(*ir.VarRef); simple && ref.Of.Category == ir.Integer && ref.Var.Storage != ir.Associated && s.Advice != ir.FewTrips {
			c = counted{ir.Range{Var: ref.Var, From: s.From, To: s.To, Step: s.Step}, &s.Body, &s.Independent, &s.Advice}
		}
	case *ir.Loop:
		c = counted{s.Ranges[len(s.Ranges)-1], &s.Body, &s.Independent, &s.Advice}
	}
	return c, c.Var != nil && isLong(c.From, c.To, c.Step)
}

// within returns what takes the place of s, whose innermost loop is c. That gets variables
// for its limits, and s becomes what around makes of it, which may move from on before s starts.
func (c counted) within(s ir.Stmt, around func(from, to ir.Expr) []ir.Stmt) ir.Stmt {
	var before, inside []ir.Stmt
	at := ir.At(s.Span())
	from := newVariable(&inside, at.At, "from", newVariable(&before, at.At, "first", c.From))
	to := newVariable(&before, at.At, "to", c.To)
	var outer []ir.Range
	switch s := s.(type) {
	case *ir.Do:
		s.From, s.To = from, to
	case *ir.Loop:
		outer, s.Ranges = s.Ranges[:len(s.Ranges)-1], []ir.Range{{Var: c.Var, From: from, To: to, Step: c.Step}}
	}
	if inside = append(inside, around(from, to)...); len(outer) > 0 {
		inside = []ir.Stmt{&ir.Loop{Where: at, Ranges: outer, Body: inside}}
	}
	return &ir.Block{Where: at, Body: append(before, inside...)}
}

// like returns a loop of the kind of s, whose innermost loop is c, with other limits and a copy of its body.
func (c counted) like(s ir.Stmt, from, to ir.Expr, body []ir.Stmt, independent bool, advice ir.Advice) ir.Stmt {
	at := ir.At(s.Span())
	if do, ok := s.(*ir.Do); ok {
		return &ir.Do{Where: at, Var: do.Var, From: from, To: to, Step: c.Step, Body: body, Independent: independent, Advice: advice}
	}
	r := ir.Range{Var: c.withOwnIndex(body), From: from, To: to, Step: c.Step}
	return &ir.Loop{Where: at, Ranges: []ir.Range{r}, Body: body, Independent: independent, Advice: advice}
}

// withOwnIndex gives a copy of the loop's body a new index, and returns that.
func (c counted) withOwnIndex(body []ir.Stmt) *ir.Var {
	index := ir.Temp(c.Var.Name, c.Var.Type)
	ir.EachExpr(body, func(e *ir.Expr) { *e = ir.WithValue(*e, c.Var, ir.Ref((*e).Span(), index)) })
	return index
}

// loopsIn lists the outermost long loops among the statements.
func loopsIn(list []ir.Stmt) (found []counted) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		c, ok := asCounted(s)
		if ok {
			found = append(found, c)
		}
		return !ok
	})
	return found
}
