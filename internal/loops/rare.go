package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	// leastSkipped is the divisions and square roots of a branch beside which testing for it first costs little.
	leastSkipped = 6
	skippedLanes = 64
)

// skipUntakenBranches runs an innermost loop in blocks, each of which leaves out a costly branch that none of its trips takes.
// A vector loop would work through it all the same.
func skipUntakenBranches(p *ir.Proc, aliases *alias.Scope, log *diag.Log) {
	mentions := &mentionCounts{proc: p}
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || !loop.mayBecomeMaskedVectors() || !slices.ContainsFunc(slices.Collect(ir.All[*ir.If](*loop.body)), isCostlyBranch) || !loop.carriesOnlyReductions() {
			return s
		}
		body, ok := inlined(*loop.body, p)
		if !ok {
			return s
		}
		at, taken := ir.At(s.Span()), ir.Ref(s.Span(), ir.Temp("taken", ir.Bool))
		guardCostlyBranches(&body, taken)
		parts := loop.inParts(s, body, cutting{going: taken.Var}, skippedLanes, aliases, mentions)
		if parts == nil {
			return s
		}
		log.Remark(s.Span(), "a costly branch is left out for %d iterations if none takes it", skippedLanes)
		return &ir.Block{Where: at, Body: []ir.Stmt{&ir.Declare{Where: at, Var: taken.Var}, parts}}
	})
}

func isCostlyBranch(s *ir.If) bool { return hasDivisions(s.Then, leastSkipped) }

// hasDivisions reports whether some statements have at least so many real divisions and square roots.
func hasDivisions(list []ir.Stmt, least int) bool {
	eachExpr(list, func(e ir.Expr) bool {
		if usesDivider(e) {
			least--
		}
		return least > 0
	})
	return least <= 0
}

// guardCostlyBranches puts each outermost such branch under a test of taken, which says whether any lane has come to it.
func guardCostlyBranches(list *[]ir.Stmt, taken ir.Expr) {
	var guarded []ir.Stmt
	for _, s := range *list {
		test, ok := s.(*ir.If)
		if block, isBlock := s.(*ir.Block); isBlock {
			guardCostlyBranches(&block.Body, taken)
		}
		if !ok || !isCostlyBranch(test) {
			guarded = append(guarded, s)
			continue
		}
		guarded = append(guarded, ir.Set(test.At, taken, ir.Truth(false)))
		takes := newVariable(&guarded, test.At, "takes", ir.As(ir.Bool, test.Cond))
		guarded = append(guarded, ir.Set(test.At, taken, ir.Binary(ir.Or, taken, takes)))
		if len(test.Else) > 0 {
			guarded = append(guarded, &ir.If{Where: test.Where, Cond: ir.Negate(takes), Then: test.Else})
		}
		guarded = append(guarded, &ir.If{Where: test.Where, Cond: taken, Then: []ir.Stmt{&ir.If{Where: test.Where, Cond: takes, Then: test.Then}}})
	}
	*list = guarded
}
