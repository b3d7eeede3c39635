package loops

import (
	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// widenLoops vectorizes across an outer loop whose iterations are independent.
//
// LLVM vectorizes only innermost loops, but code written for a GPU has its parallel loop outside and a serial
// one inside: down a column, often in a routine. Where it pays, such a loop runs in blocks of lanes, and the
// loop over a block's lanes moves inside the serial loops.
func widenLoops(p *ir.Proc, aliases *alias.Scope, log *diag.Log) {
	mentions := &mentionCounts{proc: p}
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := s.(*ir.Loop)
		if !ok || !loop.Independent || !hasInnerWork(loop.Body) {
			return s
		}
		across := loop.Ranges[len(loop.Ranges)-1]
		if !fitsInBlocks(across) {
			return s
		}
		body, ok := withSteps(loop.Body, p, mentions.deadAfter(s))
		if !ok {
			return s
		}
		n := newNest(across.Var, body)
		width := n.width()
		if width == 0 || !n.chooseExpansions(aliases) {
			return s
		}
		log.Remark(loop.At, "vectorized across %s, %d iterations at a time", across.Var.Name, width)
		return mentions.replace(s, func() ir.Stmt { return n.buildWide(loop, width) })
	})
}

func hasInnerWork(body []ir.Stmt) (found bool) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Do, *ir.Loop, *ir.While:
			found = true
		case *ir.Assign:
			found = found || ir.Contains(s.From, func(e ir.Expr) bool { return loopingFunction(e) != nil })
		case *ir.CallStmt:
			found = found || bodyOf(s.Call) != nil
		}
		return !found
	})
	return found
}

// loopingFunction returns the function that e calls, if this file defines it and it has a loop and is small enough to copy.
func loopingFunction(e ir.Expr) *ir.Proc {
	call, ok := e.(*ir.Call)
	if !ok || bodyOf(call) == nil || !isFitToCopy(bodyOf(call)) {
		return nil
	}
	for s := range ir.All[ir.Stmt](bodyOf(call).Body) {
		switch s.(type) {
		case *ir.Do, *ir.Loop, *ir.While:
			return bodyOf(call)
		}
	}
	return nil
}

func isFitToCopy(p *ir.Proc) bool {
	statements := 0
	for range ir.All[ir.Stmt](p.Body) {
		if statements++; statements > mostStatements {
			return false
		}
	}
	return true
}

// bodyOf returns the procedure that a call names, if this file defines it and it is not plainly too long to copy.
func bodyOf(call *ir.Call) *ir.Proc {
	if callee, ok := call.Callee.(*ir.ProcRef); ok && len(callee.Proc.Body) > 0 && len(callee.Proc.Body) <= mostStatements && !callee.Proc.Is(ir.Generated) {
		return callee.Proc
	}
	return nil
}

// eachExpr calls visit for every expression in the statements, however deep.
func eachExpr(list []ir.Stmt, visit func(ir.Expr) bool) {
	ir.EachExpr(list, func(e *ir.Expr) { ir.InspectExpr(*e, visit) })
}
