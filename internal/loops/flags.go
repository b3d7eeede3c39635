package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// keepSearchBranches marks if (a(i) < a(k)) k = i in innermost loops. Without its branch, each trip would wait for the last before it could load.
func keepSearchBranches(body []ir.Stmt) {
	for s := range ir.All[ir.Stmt](body) {
		if loop, long := asCounted(s); long && len(loopsIn(*loop.body)) == 0 {
			for test := range ir.All[*ir.If](*loop.body) {
				test.Seldom = test.Seldom || len(test.Else) == 0 && slices.ContainsFunc(test.Then, func(s ir.Stmt) bool { return loop.movesSubscriptOf(test.Cond, s) })
			}
		}
	}
}

func (c counted) movesSubscriptOf(cond ir.Expr, s ir.Stmt) bool {
	set, ok := s.(*ir.Assign)
	return ok && ir.Parent(set.To) == nil && isOffsetFrom(set.From, c.Var, ir.IsConstant) && ir.Contains(cond, func(e ir.Expr) bool {
		element, ok := e.(*ir.Index)
		return ok && slices.ContainsFunc(element.Subs, func(sub ir.Subscript) bool { return ir.Uses(sub.Index, ir.Root(set.To)) })
	})
}

// foldFlags takes changed = .true. out of a branch that does more, and sets the flag after the loop if any trip took that.
// LLVM would otherwise go on in a second loop once the flag is set, and vectorize neither.
func foldFlags(p *ir.Proc, aliases *alias.Scope) {
	shared := sharedByThreads(p.Body)
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, long := asCounted(s)
		if !long || !loop.mayBecomeMaskedVectors() || !namesItsScalars(loop.Var, *loop.body, aliases) {
			return s
		}
		mentions, own := mentionsIn(*loop.body), variationOf(loop.Var, *loop.body).own
		isFlag := func(s ir.Stmt) bool {
			set, ok := s.(*ir.Assign)
			if !ok || ir.Parent(set.To) != nil {
				return false
			}
			_, constant := set.From.(*ir.LogicalConst)
			flag := ir.Root(set.To)
			return constant && mentions[flag] == 1 && isLocalTo(p, flag) && !shared[flag] && !own[flag]
		}
		var start, end []ir.Stmt
		ir.Replace(*loop.body, func(s ir.Stmt) ir.Stmt {
			test, ok := s.(*ir.If)
			if !ok || len(test.Then) < 2 || !slices.ContainsFunc(test.Then, isFlag) || mayLeave(test.Then) {
				return s
			}
			var before []ir.Stmt
			test.Cond = newVariable(&before, test.At, "takes", ir.As(ir.Bool, test.Cond))
			taken := newVariable(&start, test.At, "taken", ir.Truth(false))
			// LLVM must not see that the branch decides this.
			zero := ir.Int(ir.Int32, 0)
			takes := ir.Binary(ir.And, test.Cond, ir.Binary(ir.Equal, ir.Opaque(zero), zero))
			before = append(before, ir.Set(test.At, taken, ir.Binary(ir.Or, taken, takes)))
			flags := slices.DeleteFunc(slices.Clone(test.Then), func(s ir.Stmt) bool { return !isFlag(s) })
			end = append(end, &ir.If{Where: test.Where, Cond: taken, Then: flags})
			test.Then = slices.DeleteFunc(test.Then, isFlag)
			return after(before, test)
		})
		if len(end) == 0 {
			return s
		}
		return &ir.Block{Where: ir.At(s.Span()), Body: slices.Concat(start, []ir.Stmt{s}, end)}
	})
}
