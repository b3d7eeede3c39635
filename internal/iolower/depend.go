package iolower

import (
	"slices"

	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// An input item may use what an earlier one defines, as in n, a(1:n). The
// runtime must then read the earlier one before the later is evaluated.

// maxUnread bounds the items that each later one is compared with.
const maxUnread = 100

func (l *lowering) willRead(e ir.Expr) {
	if l.reading {
		if l.unread = append(l.unread, e); len(l.unread) > maxUnread {
			l.flush()
		}
	}
}

// await makes sure that values see all the input before them.
func (l *lowering) await(values ...ir.Expr) {
	if slices.ContainsFunc(values, func(e ir.Expr) bool { return l.valueUses(e, l.unread) }) {
		l.flush()
	}
}

func (l *lowering) awaitOperands(item ir.Expr) {
	if l.addressUses(item, l.unread) {
		l.flush()
	}
}

// valueUses reports whether the value of e, which may be nil, may depend on any of the variables.
func (l *lowering) valueUses(e ir.Expr, variables []ir.Expr) bool {
	if e == nil || len(variables) == 0 {
		return false
	}
	// Only a procedure for defined input can change a shape or a length.
	if object := measured(e); object != nil && !slices.ContainsFunc(variables, func(v ir.Expr) bool { return v.Type().Category == ir.Record }) {
		return l.addressUses(object, variables) || l.operandsUse(e, object, variables)
	}
	if !ir.IsDesignator(e) {
		_, isCall := e.(*ir.Call)
		return isCall || l.operandsUse(e, nil, variables)
	}
	return l.addressUses(e, variables) || slices.ContainsFunc(variables, func(v ir.Expr) bool {
		return !ir.IsDesignator(v) || l.aliases.MayOverlap(e, v)
	})
}

// measured returns the object whose size, bound or length e asks for, or nil.
func measured(e ir.Expr) ir.Expr {
	if call, ok := e.(*ir.Intrinsic); ok && slices.Contains([]string{"size", "lbound", "ubound"}, call.Name) {
		return call.Args[0]
	}
	if q, ok := e.(*ir.Query); ok && (q.What == ir.ExtentOf || q.What == ir.LowerOf || q.What == ir.LenOf) {
		return q.Object
	}
	return nil
}

// addressUses reports whether the storage that an item names may depend on any of the variables.
func (l *lowering) addressUses(item ir.Expr, variables []ir.Expr) bool {
	if len(variables) == 0 {
		return false
	}
	if !ir.IsDesignator(item) {
		return l.valueUses(item, variables)
	}
	for ; item != nil; item = ir.Parent(item) {
		if l.operandsUse(item, ir.Parent(item), variables) {
			return true
		}
	}
	return false
}

func (l *lowering) operandsUse(e, except ir.Expr, variables []ir.Expr) (uses bool) {
	ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		uses = uses || operand != except && l.valueUses(operand, variables)
		return operand
	})
	return uses
}

// definedBy returns what an input list may define in any iteration of its loops.
func (l *lowering) definedBy(do *ir.ImpliedDo) []ir.Expr {
	l.aliases.Vary(do.Var)
	var defined []ir.Expr
	for _, item := range do.Items {
		if inner, ok := item.(*ir.ImpliedDo); ok {
			defined = append(defined, l.definedBy(inner)...)
		} else {
			defined = append(defined, item)
		}
	}
	return defined
}

// counted adds a(lower:n) without a call between it and the item that reads n, and
// reports whether it could. The runtime checks n, so the array's bounds must be its true ones.
func (l *lowering) counted(e ir.Expr) bool {
	if len(l.unread) == 0 || e.Rank() != 1 || e.Type().Category == ir.Record || !ir.IsDesignator(e) || hasCall(e) {
		return false
	}
	index, d := lastDimension(e)
	if index == nil {
		return false
	}
	sub, form := index.Subs[d], ir.Named(index.Base).Form
	bound := withoutConversion(sub.To)
	if bound == nil || !ir.IsDesignator(bound) || bound.Type().Category != ir.Integer || !l.valueUses(bound, l.unread) ||
		sub.Step != nil && !ir.IsInt(sub.Step, 1) || form != ir.AssumedShape && form != ir.Deferred {
		return false
	}
	rest := withSubscript(e, index, d, ir.Subscript{From: sub.From})
	if l.addressUses(rest, l.unread) || l.addressUses(bound, l.unread) {
		return false
	}
	l.op(abi.OpCounted)
	l.datum(bound, true)
	l.datum(wide(sub.From, lowerOf(index.Base, d)), false)
	l.datum(rest, true)
	l.willRead(rest)
	return true
}

func withoutConversion(e ir.Expr) ir.Expr {
	if op, ok := e.(*ir.Operation); ok && op.Op == ir.Convert {
		return op.Args[0]
	}
	return e
}
