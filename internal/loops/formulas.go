package loops

import "ferry/internal/ir"

// mostFormulaStatements bounds the procedures that are merged into a loop.
const mostFormulaStatements = 100

// mergeFormulas has LLVM inline the plain arithmetic that an innermost loop calls. It would leave
// a long formula as a call, since it does not foresee the vectors.
func mergeFormulas(body []ir.Stmt) {
	for s := range ir.All[ir.Stmt](body) {
		loop, long := asCounted(s)
		if !long || *loop.advice == ir.StayScalar || len(loopsIn(*loop.body)) > 0 {
			continue
		}
		if found := (formulas{left: mostStatements}); found.areAllCalledBy(*loop.body, deepestCall) {
			for _, call := range found.calls {
				call.Inline = true
			}
		}
	}
}

// formulas gathers the calls that a loop leads to, while statements are left.
type formulas struct {
	calls []*ir.Call
	left  int
}

func (f *formulas) areAllCalledBy(list []ir.Stmt, depth int) bool {
	ok := true
	eachExpr(list, func(e ir.Expr) bool {
		if call, isCall := e.(*ir.Call); isCall && ok {
			callee := bodyOf(call)
			f.calls, ok = append(f.calls, call), callee != nil && depth > 0 && f.take(callee.Body) && f.areAllCalledBy(callee.Body, depth-1)
		}
		return ok
	})
	return ok
}

// take accepts a short body with no long loop.
func (f *formulas) take(body []ir.Stmt) bool {
	least := max(f.left-mostFormulaStatements, 0)
	for s := range ir.All[ir.Stmt](body) {
		switch s.(type) {
		case *ir.Declare, *ir.Block, *ir.Label:
		case *ir.Assign, *ir.If, *ir.Goto, *ir.CallStmt, *ir.Do, *ir.Loop:
			f.left--
		default:
			return false
		}
		if _, long := asCounted(s); long || f.left < least {
			return false
		}
	}
	return !jumpsBack(body)
}
