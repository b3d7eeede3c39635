package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// PinLoads keeps a load that may become a masked one ahead of a store to its place, as in if (m(i)) then t = c(i); c(i) = 0.
// LLVM 22 makes one load of it and the choice of t after the branch, and puts that where the choice was (llvm-project 215453).
// It does not look through a frozen value. This comes once Run has seen every procedure, since that looks into callees.
func PinLoads(p *ir.Proc) {
	// A procedure without long loops may be inlined in a branch of one, and so may be a loop that is made of jumps.
	pins := pinner{aliases: aliasesIn(p)}
	if !p.Is(ir.Main) && !hasLastingLoops(p.Body) || jumpsBack(p.Body) {
		pins.guarded, pins.inlined = true, true
		pins.survey(p.Body)
	}
	pins.list(p.Body)
}

func hasLastingLoops(body []ir.Stmt) bool {
	return slices.ContainsFunc(loopsIn(body), func(c counted) bool { return !isUnrolledEarly(c.Range) })
}

// A pinner goes through statements that may all end up in the body of one vector loop.
type pinner struct {
	aliases *alias.Scope
	// index and advice are those of the loop, if it has any.
	index  *ir.Var
	advice *ir.Advice
	// inLoop says that there is such a loop, and guarded that the statements may run in only some of its trips.
	inLoop, guarded bool
	// stored are the variables that it sets. With setsAny, that may be all.
	stored  []ir.Expr
	setsAny bool
	// inlined says that the loop is a caller's. A scalar may then be an element, and the caller may overwrite what is copied here.
	inlined bool
	// target is the left side of the present assignment. What is read of it only goes back there.
	target ir.Expr
}

func (pins *pinner) survey(body []ir.Stmt) {
	pins.inLoop, pins.stored, pins.setsAny = true, nil, hasImpureCalls(body)
	for s := range ir.All[ir.Stmt](body) {
		switch s := s.(type) {
		case *ir.CallStmt:
			pins.setsAny = true
		case *ir.Assign:
			if whole := wholeOf(s.To); isInMemory(s.To) && !pins.setsAny && !ir.IsAmong(whole, pins.stored) {
				pins.stored = append(pins.stored, whole)
				pins.setsAny = len(pins.stored) > mostElements
			}
		}
	}
}

// isInMemory is false for what is no designator, and for a scalar that LLVM keeps in a register.
func isInMemory(e ir.Expr) bool {
	ref, whole := e.(*ir.VarRef)
	return ir.IsDesignator(e) && (!whole || ref.Var.Storage != ir.Local || !isPlain(ref.Var))
}

func isLocal(e ir.Expr) bool {
	return ir.Root(e) != nil && ir.Root(e).Storage == ir.Local && isPlain(ir.Root(e)) && ir.Root(e).Type.IsValue()
}

func (pins pinner) list(list []ir.Stmt) {
	for _, s := range list {
		inner := pins
		switch s := s.(type) {
		case *ir.Assign:
			pins.assign(s)
		case *ir.CallStmt:
			if pins.inLoop {
				s.Call = pins.value(s.Call, pins.guarded, false).(*ir.Call)
			}
		case *ir.If, *ir.Switch:
			inner.guarded = true
		case *ir.Do, *ir.Loop, *ir.While:
			inner = pins.within(s)
		}
		ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) { inner.list(*list) }})
	}
}

// within returns the pinner for the body of a loop.
func (pins pinner) within(s ir.Stmt) pinner {
	loop, _ := asCounted(s)
	if pins.inLoop && loop.Var != nil && isUnrolledEarly(loop.Range) {
		return pins
	}
	inner, lasting := pinner{aliases: pins.aliases, index: loop.Var, advice: loop.advice}, false
	ir.Parts(s, ir.Visitor{List: func(body *[]ir.Stmt) { lasting = hasLastingLoops(*body) }})
	if !lasting {
		inner.guarded = hasJumps([]ir.Stmt{s})
		inner.survey([]ir.Stmt{s})
	}
	return inner
}

func hasJumps(list []ir.Stmt) bool {
	for range ir.All[*ir.Goto](list) {
		return true
	}
	return false
}

func (pins pinner) assign(s *ir.Assign) {
	if !pins.inLoop {
		return
	}
	if t := s.To.Type(); t.IsValue() {
		// LLVM may also mask the last trips of a loop, and then chooses the value of each reduction after them.
		outlasts := pins.index == nil || !ir.Uses(s.To, pins.index)
		pins.target = s.To
		s.From = pins.value(s.From, pins.guarded || outlasts, pins.inlined)
	} else if pins.guarded && pins.advice != nil && pins.mayBeOverwritten(s.From) && !t.Class && t.Len != ir.Unknown && layout.Size(t) <= layout.Word {
		*pins.advice = ir.StayScalar // LLVM copies so small a record or string as an integer, which cannot be frozen here.
	}
}

func (pins pinner) mayBeMasked(e ir.Expr) bool {
	return isInMemory(e) && (pins.inlined || !isName(e))
}

func (pins pinner) mayBeOverwritten(e ir.Expr) bool {
	return pins.mayBeMasked(e) && !ir.SameExpr(e, pins.target) && (pins.setsAny || slices.ContainsFunc(pins.stored, func(set ir.Expr) bool { return pins.aliases.MayOverlap(set, wholeOf(e)) }))
}

// value freezes the numbers that e reads. With copied, e is passed on as it is.
func (pins pinner) value(e ir.Expr, guarded, copied bool) ir.Expr {
	switch e := e.(type) {
	case *ir.Call:
		return ir.MapOperands(e, func(arg ir.Expr) ir.Expr {
			if _, computed := arg.(*ir.Operation); computed {
				return pins.value(arg, guarded, false)
			}
			return arg
		})
	case *ir.Operation:
		chooses := e.Op == ir.Choose
		return ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
			if chooses && operand == e.Args[0] || e.Name == "singly" {
				return operand
			}
			return pins.value(operand, guarded || chooses, copied && (chooses || e.Op == ir.Paren))
		})
	default:
	}
	t := e.Type()
	if guarded && (t.Category == ir.Integer || t.Category == ir.Real) && t.Kind <= 8 && (pins.mayBeOverwritten(e) || copied && pins.mayBeMasked(e) && !isLocal(e)) {
		return ir.Frozen(e)
	}
	return e
}
