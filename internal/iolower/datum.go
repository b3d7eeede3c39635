package iolower

import (
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

var baseTypes = [...]abi.BaseType{
	ir.Integer: abi.Integer, ir.Real: abi.Real, ir.Complex: abi.Complex, ir.Logical: abi.Logical,
	ir.Character: abi.Character, ir.Record: abi.Struct, ir.Address: abi.Integer,
}

func fitsWord(t ir.Type) bool {
	return t.IsValue() && t.Kind <= 8 && (t.Category != ir.Complex || t.Kind <= 4)
}

func hasCall(e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool {
		_, isCall := e.(*ir.Call)
		return isCall
	})
}

// stable returns e as a designator that may be evaluated more than once.
func (l *lowering) stable(e ir.Expr) ir.Expr {
	if ir.IsDesignator(e) && !hasCall(e) && !ir.HasVectorSubscript(e) {
		return e
	}
	return l.hold(e)
}

// datum adds a value to the plan, or a variable if the runtime is to define it.
func (l *lowering) datum(e ir.Expr, defined bool) {
	t := e.Type()
	if text, ok := e.(*ir.CharConst); ok && t.Kind == 1 {
		l.plan = l.plan.Text(text.Value)
		return
	}
	if n, ok := ir.IntValue(e); ok && t.Kind <= 8 {
		l.plan = l.plan.Integer(int(t.Kind), n)
		return
	}
	// A scalar is copied so that its variable can stay in a register.
	if e.Rank() == 0 && t.IsValue() && !defined {
		if fitsWord(t) {
			l.form(t, abi.InWord)
			l.word(e)
			return
		}
		e = ir.Apply(e.Span(), ir.Paren, t, e)
	}
	e = l.stable(e)
	if ir.IsSimplyContiguous(e) {
		l.byAddress(e)
	} else {
		l.byDescriptor(e)
	}
}

func (l *lowering) form(t ir.Type, form abi.Form) {
	l.plan = l.plan.Datum(baseTypes[t.Category], int(t.Kind), form)
}

func (l *lowering) byAddress(e ir.Expr) {
	form := abi.AtAddress
	if e.Rank() > 0 {
		form = abi.Adjacent
	}
	l.form(e.Type(), form)
	l.word(ir.Ask(ir.AddressOf, e))
	if e.Type().Category == ir.Character {
		l.word(lengthOf(e))
	}
	if e.Rank() > 0 {
		l.word(countOf(e))
	}
}

func (l *lowering) byDescriptor(e ir.Expr) {
	l.form(e.Type(), abi.ByDescriptor)
	l.word(ir.Ask(ir.DescriptorOf, e))
	l.fragile = true
}

func lengthOf(e ir.Expr) ir.Expr {
	if n := e.Type().Len; n != ir.Unknown {
		return ir.I64(n)
	}
	return ir.Ask(ir.LenOf, e)
}

func countOf(e ir.Expr) ir.Expr {
	var count ir.Expr = ir.I64(1)
	for d, n := range e.Shape() {
		if n == ir.Unknown {
			count = ir.Times(count, ir.AskDim(ir.ExtentOf, e, d))
		} else {
			count = ir.Times(count, ir.I64(n))
		}
	}
	return count
}

func lowerOf(array ir.Expr, d int) ir.Expr { return ir.AskDim(ir.LowerOf, array, d) }

func upperOf(array ir.Expr, d int) ir.Expr {
	return ir.Minus(ir.Plus(lowerOf(array, d), ir.AskDim(ir.ExtentOf, array, d)), ir.I64(1))
}
