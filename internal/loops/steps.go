package loops

import (
	"slices"

	"ferry/internal/ir"
)

// withSteps is inlined, but also spells out steps: procedures that set nothing but their own variables and their arguments,
// as a generator of random numbers does with its state. Only then is it plain what a lane keeps in those arguments.
// For the same reason it takes apart the small records that are its own, or for which isDead holds.
func withSteps(body []ir.Stmt, caller *ir.Proc, isDead func(*ir.Var) bool) (copied []ir.Stmt, ok bool) {
	copied, ok = (&progress{caller: caller, steps: true}).copy(body)
	for s := range ir.All[ir.Stmt](copied) {
		if call, isCall := s.(*ir.CallStmt); isCall {
			for _, arg := range call.Call.Args {
				ok = ok && !callsImpure(arg)
			}
			continue
		}
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { ok = ok && !callsImpure(*e) }})
	}
	if ok {
		copied, ok = fieldsAsScalars(copied, isDead)
	}
	if !ok {
		// The procedures may do no harm as they are.
		return inlined(body, caller)
	}
	return copied, true
}

func callsImpure(e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool {
		call, ok := e.(*ir.Call)
		return ok && !call.Iface().Is(ir.Pure)
	})
}

// step returns the procedure that a call names, if that is a step and steps are wanted.
func (c *copier) step(call *ir.Call) *ir.Proc {
	callee := bodyOf(call)
	if !c.steps || callee == nil || !isFitToCopy(callee) {
		return nil
	}
	trips := variationOf(nil, callee.Body)
	for loop := range ir.All[*ir.Loop](callee.Body) {
		for _, r := range loop.Ranges {
			trips.own[r.Var] = true
		}
	}
	for v := range trips.changes {
		if !trips.own[v] || v.IsStatic() {
			return nil
		}
	}
	return callee
}

// returnsSmall reports whether a function fills all of a temporary that is a small record or has a few elements.
func returnsSmall(callee *ir.Proc, result ir.Expr) bool {
	room, ok := result.(*ir.VarRef)
	size := callee.Result.Shape().Size()
	return ok && room.Var.Is(ir.Synthetic) && !room.Var.IsIndirect() && (room.Rank() > 0 || isSmallRecord(room.Of)) && size != ir.Unknown && size <= ir.MostUnrolled &&
		slices.Equal(room.Shape(), callee.Result.Shape())
}
