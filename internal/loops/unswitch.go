package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// mostSwitchedElements bounds the elements in all the copies of a loop together.
const mostSwitchedElements = 120

// moveSwitchesOut takes out of innermost loops the conditions that no trip changes, where they guard arrays that may have no storage.
// LLVM would make masks of them, and a masked access to a page that is not there takes a hundred times as long as a real one.
func moveSwitchesOut(p *ir.Proc, aliases *alias.Scope, log *diag.Log) {
	bound, mentions := boundNames(p), &mentionCounts{proc: p}
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, h := newHoister(s, p, aliases, bound)
		if h == nil || !loop.carriesOnlyReductions() {
			return s
		}
		guards := loop.fragileGuards()
		if len(guards) == 0 {
			return s
		}
		switches, all := h.switchesIn(guards)
		var moved ir.Stmt
		if elements, _ := elementsIn(*loop.body, mostSwitchedElements); len(switches) > 0 && len(elements)<<min(len(switches), 8) <= mostSwitchedElements {
			moved = h.versions(s, loop, switches)
		}
		if moved == nil && (len(switches) > 0 || !all) {
			if body, ok := inlined(*loop.body, p); ok {
				moved = loop.inParts(s, body, cutting{atSwitches: true}, adjacentLanes, aliases, mentions)
			}
		}
		if moved == nil {
			return s
		}
		log.Remark(s.Span(), "conditions that no iteration changes are tested outside the loop")
		return moved
	})
}

// fragileGuards lists the conditions around elements of arrays that a trip need not use, and that come from elsewhere.
func (c counted) fragileGuards() (guards []ir.Expr) {
	var sure []ir.Expr
	eachSureExpr(*c.body, func(e ir.Expr) {
		if element, ok := e.(*ir.Index); ok && len(sure) < mostElements && !ir.IsAmong(element.Base, sure) {
			sure = append(sure, element.Base)
		}
	})
	isFragile := func(e ir.Expr) bool {
		element, ok := e.(*ir.Index)
		if !ok || ir.Named(element.Base) == nil || ir.Root(e) == nil || !ir.Uses(e, c.Var) || ir.IsAmong(element.Base, sure) {
			return false
		}
		return ir.Named(element.Base).IsIndirect() || ir.Root(e).Storage == ir.Dummy || ir.Root(e).Storage == ir.Associated
	}
	for test := range ir.All[*ir.If](*c.body) {
		found := false
		ir.EachExpr([]ir.Stmt{test}, func(e *ir.Expr) { found = found || ir.Contains(*e, isFragile) })
		if found {
			guards = append(guards, test.Cond)
		}
	}
	eachExpr(*c.body, func(e ir.Expr) bool {
		if op, ok := e.(*ir.Operation); ok && op.Op == ir.Choose && ir.Contains(e, isFragile) {
			guards = append(guards, op.Args[0])
		}
		return len(guards) < mostElements
	})
	return guards
}

// switchesIn returns the different switches in some conditions, and whether the rest of those have none of another kind.
func (h *hoister) switchesIn(conds []ir.Expr) (switches []ir.Expr, all bool) {
	all = true
	for len(conds) > 0 {
		cond := conds[0]
		switch conds = conds[1:]; {
		case ir.IsConstant(cond) || ir.IsAmong(cond, switches):
		case h.switchExists(cond) != nil:
			switches = append(switches, cond)
		default:
			conds, all = append(conds, conjuncts(cond)...), all && ir.Uses(cond, h.trips.index)
		}
	}
	return switches, all
}

// versions returns a copy of a loop for each setting of the switches, or nil.
func (h *hoister) versions(s ir.Stmt, loop counted, switches []ir.Expr) ir.Stmt {
	bodies := make([][]ir.Stmt, 1<<len(switches))
	for setting := range bodies {
		body, ok := inlined(*loop.body, h.proc)
		if !ok {
			return nil
		}
		var settle func(ir.Expr) ir.Expr
		settle = func(e ir.Expr) ir.Expr {
			if i := slices.IndexFunc(switches, func(cond ir.Expr) bool { return ir.SameExpr(cond, e) }); i >= 0 {
				return ir.As(e.Type(), ir.Truth(setting>>i&1 == 1))
			}
			if _, ok := e.(*ir.Operation); !ok {
				return e
			}
			return ir.MapOperands(e, settle)
		}
		for s := range ir.All[ir.Stmt](body) {
			switch s := s.(type) {
			case *ir.If:
				s.Cond = settle(s.Cond)
			case *ir.Assign:
				s.From = settle(s.From)
			}
		}
		bodies[setting] = body
	}
	return loop.within(s, func(from, to ir.Expr) []ir.Stmt {
		var choose func(i, setting int) []ir.Stmt
		choose = func(i, setting int) []ir.Stmt {
			if i == len(switches) {
				return []ir.Stmt{loop.like(s, from, to, withoutDeadBranches(bodies[setting]), true, *loop.advice)}
			}
			holds := andThen(h.switchExists(switches[i]), ir.Frozen(ir.As(ir.Bool, switches[i])))
			return []ir.Stmt{&ir.If{Where: h.Where, Cond: holds, Then: choose(i+1, setting|1<<i), Else: choose(i+1, setting)}}
		}
		return choose(0, 0)
	})
}

// withoutDeadBranches replaces each If whose condition is a constant by the branch that it takes.
func withoutDeadBranches(body []ir.Stmt) []ir.Stmt {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		test, ok := s.(*ir.If)
		if !ok || !ir.IsConstant(test.Cond) || len(slices.Collect(ir.All[*ir.Label]([]ir.Stmt{s}))) > 0 {
			return s
		}
		if isFalse(test.Cond) {
			return &ir.Block{Where: test.Where, Body: test.Else}
		}
		return &ir.Block{Where: test.Where, Body: test.Then}
	})
	return body
}

// hasSwitch reports whether the statements have a condition that is the same in all lanes, around elements that are not.
func (n *nest) hasSwitch(list []ir.Stmt) (found bool) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		if test, ok := s.(*ir.If); ok && n.isUniform(test.Cond) {
			eachExpr([]ir.Stmt{s}, func(e ir.Expr) bool {
				_, element := e.(*ir.Index)
				found = found || element && !n.isUniform(e)
				return !found
			})
		}
		_, block := s.(*ir.Block)
		return block && !found
	})
	n.switched = n.switched || found
	return found
}
