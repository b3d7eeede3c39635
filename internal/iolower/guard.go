package iolower

import (
	"slices"

	"ferry/internal/ir"
)

// guardOf returns the test that a nest of implied DOs has trips, if naming its section could otherwise fail. It may be nil.
func (l *lowering) guardOf(do *ir.ImpliedDo) ir.Expr {
	var tests []ir.Expr
	safe, item := !l.checked, ir.Expr(do)
	for inner, ok := do, true; ok; inner, ok = item.(*ir.ImpliedDo) {
		if len(tests) > 0 {
			safe = safe && isAtHand(inner.From) && isAtHand(inner.To) && isAtHand(inner.Step)
		}
		trips := ir.TripCount(inner.From, inner.To, inner.Step)
		if n, constant := ir.IntValue(trips); !constant || n == 0 {
			tests = append(tests, ir.Binary(ir.Greater, trips, ir.I64(0)))
		}
		item = inner.Items[0]
	}
	if len(tests) == 0 || safe && hasAddress(item) {
		return nil
	}
	runs := tests[0]
	for _, test := range tests[1:] {
		runs = ir.Pick(runs, test, ir.Truth(false))
	}
	return runs
}

// isAtHand reports whether evaluating e, which may be nil, cannot fail.
func isAtHand(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.VarRef:
		return !e.Var.Is(ir.Optional) && !e.Var.IsIndirect()
	case *ir.Component:
		return !e.Field.IsIndirect() && isAtHand(e.Base)
	case *ir.Operation:
		return slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.Min, ir.Max, ir.Paren, ir.Convert}, e.Op) && operandsAtHand(e, nil)
	default:
		if object := measured(e); object != nil {
			return hasAddress(object) && operandsAtHand(e, object)
		}
		return e == nil || ir.IsConstant(e)
	}
}

// hasAddress reports whether finding where a designator would lie cannot fail.
func hasAddress(e ir.Expr) bool {
	parent := ir.Parent(e)
	switch {
	case parent == nil:
		return ir.Named(e) != nil && !ir.Named(e).Is(ir.Optional)
	case ir.IsCell(e):
		return isAtHand(parent)
	}
	return hasAddress(parent) && operandsAtHand(e, parent)
}

func operandsAtHand(e, except ir.Expr) bool {
	all := true
	ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		all = all && (operand == except || isAtHand(operand))
		return operand
	})
	return all
}
