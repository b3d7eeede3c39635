package lower

import (
	"slices"

	"ferry/internal/ir"
)

// prepared is a call whose arguments are ready, with the copies back that must follow it.
type prepared struct {
	*ir.Call
	after []ir.Stmt
}

func (l *lowerer) callStmt(e *ir.Call) {
	if e.Iface().Is(ir.Elemental) && ir.CommonShape(e.Args...) != nil {
		l.elementalSubroutine(e, nil)
		return
	}
	if e.Iface().Result != nil && !e.Iface().ReturnsValue() {
		l.function(e)
		return
	}
	call := l.prepare(e)
	l.emit(&ir.CallStmt{Where: l.here(), Call: call.Call})
	l.emit(call.after...)
}

// declaredLength is that of a result for which the caller provides the storage.
func (l *lowerer) declaredLength(e *ir.Call) ir.Expr {
	if e.Of.Category != ir.Character || e.Of.Len != ir.Unknown {
		return ir.I64(e.Of.Len)
	}
	if r := l.proc.Result; r != nil && r == e.Iface().Result {
		return lengthOf(ir.Ref(l.at, r))
	}
	l.log.Unsupported(l.at, "a call of a function of assumed length whose length is not declared as a constant")
	return zero
}

func constants(shape ir.Shape) []ir.Expr {
	extents := make([]ir.Expr, len(shape))
	for d, n := range shape {
		extents[d] = ir.I64(n)
	}
	return extents
}

func (l *lowerer) prepare(e *ir.Call) *prepared {
	args := slices.Clone(e.Args)
	callee := e.Callee
	if dispatch, ok := callee.(*ir.Dispatch); ok {
		// The object is also an argument, and is evaluated once.
		object := l.pin(dispatch.Object)
		if i := slices.Index(args, dispatch.Object); i >= 0 {
			args[i] = object
		}
		l.checkData(object)
		l.helpers.noteConversion(ir.Type{Class: true}, object.Type())
		callee = &ir.Dispatch{Info: dispatch.Info, Object: object, Slot: dispatch.Slot}
	} else {
		callee = l.scalar(callee)
	}
	call := &prepared{Call: &ir.Call{Info: e.Info, Callee: callee, Args: args}}
	for i, arg := range args {
		if arg != nil {
			dummy := dummyOf(e, i)
			args[i] = l.argument(call, dummy, arg)
			l.helpers.noteConversion(dummy.Type, arg.Type())
		}
	}
	return call
}

func dummyOf(call *ir.Call, i int) *ir.Var {
	if iface := call.Iface(); !iface.Is(ir.Implicit) {
		return iface.Params[i]
	}
	return &ir.Var{Form: ir.AssumedSize}
}

// whenGiven says whether an optional dummy gets a lowered argument, or is nil if it surely does (F2018 15.5.2.12).
func whenGiven(dummy *ir.Var, arg ir.Expr) ir.Expr {
	if !dummy.Is(ir.Optional) {
		return nil
	}
	if ir.IsCell(arg) && !dummy.IsIndirect() {
		return hasData(arg)
	}
	return presence(arg)
}

func (l *lowerer) argument(call *prepared, dummy *ir.Var, arg ir.Expr) ir.Expr {
	var given ir.Expr
	if maybe, ok := arg.(*ir.Maybe); ok {
		given, arg = l.scalar(maybe.Present), maybe.Arg
		defer l.suspendChecks()()
	}
	_, null := arg.(*ir.Null)
	switch {
	case null:
		return arg
	case call.Iface().InRegisters(dummy):
		return l.scalar(arg)
	case l.Optimize && given == nil && onlyReads(call.Iface(), dummy) && isElement(arg) && !ir.IsDesignator(call.Callee):
		// LLVM knows more about the caller's load than about one that it finds in the callee after inlining.
		return ir.Apply(l.at, ir.Paren, arg.Type(), l.scalar(arg))
	case !isVariable(arg) && !returnsPointer(arg):
		return l.valueArgument(arg)
	}
	variable := l.stored(arg)
	if !dummy.IsIndirect() && !dummy.Is(ir.Optional) {
		l.checkData(variable)
	}
	copied := dummy.Is(ir.ByValue) || needsPacking(dummy, variable)
	if copied || given == nil && whenGiven(dummy, variable) != nil {
		variable = l.pin(variable)
	}
	if given == nil {
		given = whenGiven(dummy, variable)
	}
	switch {
	case dummy.Is(ir.ByValue):
		variable = l.privateCopy(variable, given)
	case copied:
		variable = l.packed(call, dummy, variable, given)
	case dummy.Is(ir.Allocatable) && dummy.Intent() == ir.IntentOut && call.Iface().Is(ir.BindC):
		// C does not deallocate on entry.
		l.when(given, func() { l.release(l.pin(variable), withFinals) }, nil)
	}
	return maybeArg(given, variable)
}

// onlyReads reports whether a procedure cannot tell a scalar argument from a copy.
func onlyReads(p *ir.Proc, dummy *ir.Var) bool {
	plain := dummy.Attrs&^(ir.Shared|ir.Synthetic) == ir.IntentIn && dummy.Rank() == 0 && dummy.Form == ir.Explicit
	return plain && p.Is(ir.Pure) && !p.Is(ir.BindC) && dummy.Type.IsNumeric()
}

func isElement(e ir.Expr) bool {
	_, subscripted := e.(*ir.Index)
	return subscripted && e.Rank() == 0
}

// valueArgument lowers an argument that is not a variable, so that the callee cannot reach one through it.
func (l *lowerer) valueArgument(arg ir.Expr) ir.Expr {
	if arg.Rank() > 0 || !arg.Type().IsValue() {
		if call, ok := arg.(*ir.Intrinsic); ok && call.Name == "trim" && l.neverChanges(call.Args[0]) {
			return l.scalar(arg)
		}
		return l.stored(arg)
	}
	value := l.scalar(arg)
	if ir.IsDesignator(value) && value.Type().Category != ir.Procedure {
		return l.variable("v", value)
	}
	return value
}

func (l *lowerer) neverChanges(e ir.Expr) bool {
	root := ir.Root(e)
	return root != nil && (root.Storage == ir.Constant || root.Intent() == ir.IntentIn && !l.throughPointer(e))
}

func (l *lowerer) throughPointer(e ir.Expr) bool {
	for ; e != nil; e = ir.Parent(e) {
		if v := ir.Named(e); v != nil && v.Is(ir.IsPointer) {
			return true
		}
	}
	return false
}

func (l *lowerer) privateCopy(variable, given ir.Expr) ir.Expr {
	if given == nil {
		return l.materialize(l.over(variable))
	}
	copied := l.cell(variable.Type(), variable.Rank(), ir.Allocatable)
	l.later(func() { l.release(copied, noFinals) })
	l.when(given, func() { l.allocateStmt(&ir.Allocate{Object: copied, Source: variable}) }, nil)
	return copied
}

// elementalOperands evaluates the arguments of an elemental procedure.
func (l *lowerer) elementalOperands(e *ir.Call) (result *view, operands []*view) {
	iface := e.Iface()
	return l.operands(e.Of, e.Args, func(i int) *view {
		arg, dummy := e.Args[i], iface.Params[i]
		switch _, null := arg.(*ir.Null); {
		case arg == nil || null:
			return nil
		case isVariable(arg) && whenGiven(dummy, arg) != nil:
			return l.optional(arg, whenGiven(dummy, l.pin(arg)))
		case arg.Rank() == 0 && dummy.Intent() != ir.IntentIn && !dummy.Is(ir.ByValue):
			return l.over(l.pin(arg))
		}
		return l.array(arg)
	})
}

// elementCall is the call of an elemental procedure for one position.
func (l *lowerer) elementCall(e *ir.Call, operands []*view, at []ir.Expr) *ir.Call {
	callee := e.Callee
	if dispatch, ok := callee.(*ir.Dispatch); ok && dispatch.Object.Rank() > 0 {
		object := l.pin(dispatch.Object)
		callee = &ir.Dispatch{Info: dispatch.Info, Object: ir.ElementAt(object, at), Slot: dispatch.Slot}
	}
	return &ir.Call{Info: ir.Info{At: e.At, Of: e.Of}, Callee: callee, Args: elementsAt(operands, at)}
}

func (l *lowerer) elementalCall(e *ir.Call) *view {
	v, operands := l.elementalOperands(e)
	v.calls, v.ordered = v.calls || !e.Iface().Is(ir.Library), v.ordered || !e.Iface().Is(ir.Pure)
	v.at = func(at []ir.Expr) ir.Expr { return l.elementCall(e, operands, at) }
	v.length = func() ir.Expr {
		if e.Of.Len != ir.Unknown {
			return ir.I64(e.Of.Len)
		}
		// Every element has one length, which only the function can work out.
		length := l.variable("len", zero)
		l.when(compare(ir.Greater, product(v.extents), zero), func() { l.set(length, lengthOf(l.scalar(v.at(origin(e.Rank()))))) }, nil)
		return length
	}
	return v
}

func (l *lowerer) elementalSubroutine(e *ir.Call, mask *view) {
	all, operands := l.elementalOperands(e)
	for i, operand := range operands {
		if operand == nil || isVariable(e.Args[i]) {
			continue
		}
		for j, dummy := range e.Iface().Params {
			if e.Args[j] != nil && dummy.Is(ir.IntentOut) && l.changedBy(operands[i], e.Args[j]) {
				operands[i] = l.saved(operand)
			}
		}
	}
	l.each(all.extents, func(at []ir.Expr) {
		l.when(l.holds(mask, at), func() { l.callStmt(l.elementCall(e, operands, at)) }, nil)
	})
}
