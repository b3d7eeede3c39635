package lower

import (
	"fmt"

	"ferry/internal/intrinsic"
	"ferry/internal/ir"
)

// scalar lowers an expression of rank 0. A string or a record becomes a designator or a constant.
func (l *lowerer) scalar(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.IntConst, *ir.RealConst, *ir.ComplexConst, *ir.LogicalConst, *ir.CharConst, *ir.Null, *ir.ProcRef, *ir.Site:
		return e
	case *ir.VarRef, *ir.Component, *ir.Index, *ir.Substring, *ir.Deref:
		lowered := l.designator(e)
		l.checkData(lowered)
		return lowered
	case *ir.Part:
		return ir.MapOperands(e, l.scalar)
	case *ir.Dispatch:
		return ir.MapOperands(e, l.object)
	case *ir.Maybe:
		defer l.suspendChecks()()
		return ir.MapOperands(e, l.designatorOrValue)
	case *ir.TypeTable:
		l.helpers.note(e.For)
		return e
	case *ir.Operation:
		return l.operation(e)
	case *ir.Call:
		return l.function(e)
	case *ir.Query:
		return l.query(e)
	case *ir.Intrinsic:
		return l.intrinsic(e)
	case *ir.RecordValue:
		return l.recordValue(e)
	default:
		panic(fmt.Sprintf("%T is not a scalar", e))
	}
}

func (l *lowerer) designatorOrValue(e ir.Expr) ir.Expr {
	if ir.IsDesignator(e) {
		return l.designator(e)
	}
	return l.scalar(e)
}

// object lowers a designator whose dynamic type is wanted.
func (l *lowerer) object(e ir.Expr) ir.Expr {
	l.helpers.note(e.Type())
	return l.stored(e)
}

// stable lowers a scalar so that it can be used several times, and so that a value stays what it is now.
func (l *lowerer) stable(e ir.Expr) ir.Expr {
	switch {
	case e.Type().IsValue():
		return l.freeze(l.scalar(e))
	case ir.IsDesignator(e):
		return l.pin(e)
	}
	return l.scalar(e)
}

func (l *lowerer) operation(e *ir.Operation) ir.Expr {
	if form := l.cheaper(e); form != nil {
		return l.scalar(form)
	}
	switch operand := e.Args[0].Type(); {
	case e.Op == ir.Choose:
		return l.choose(e.Of, e.Args[0], e.Args[1], e.Args[2])
	case e.Op == ir.Paren && !e.Of.IsValue():
		return l.copyOf(e.Args[0])
	case operand.Category == ir.Character:
		return l.stringOperation(e)
	case operand.Category == ir.Logical && (e.Op == ir.And || e.Op == ir.Or) && l.isBestSkipped(e.Args[1]):
		then, otherwise := e.Args[1], ir.Expr(&ir.LogicalConst{Info: ir.Info{Of: e.Of}, Value: e.Op == ir.Or})
		if e.Op == ir.Or {
			then, otherwise = otherwise, then
		}
		return l.choose(e.Of, e.Args[0], then, otherwise)
	}
	return ir.MapOperands(e, l.scalar)
}

// isBestSkipped reports whether the second operand of .and. or .or. should wait on the first. Fortran allows either
// choice, and programs that test a bound or a pointer first rely on this one. Others rely on side effects happening.
func (l *lowerer) isBestSkipped(e ir.Expr) bool {
	return !l.inElement && !callsImpure(e) && ir.Contains(e, func(x ir.Expr) bool {
		switch x := x.(type) {
		case *ir.VarRef:
			return x.Var.Is(ir.Optional) || x.Var.IsIndirect()
		case *ir.Operation:
			return x.Op == ir.Div || x.Op == ir.Rem
		default:
			return !ir.IsConstant(x)
		}
	})
}

func callsImpure(e ir.Expr) bool {
	return ir.Contains(e, func(x ir.Expr) bool {
		call, ok := x.(*ir.Call)
		return ok && !call.Iface().Is(ir.Pure)
	})
}

// choose evaluates one of two expressions, with whatever statements it needs.
func (l *lowerer) choose(t ir.Type, cond, then, otherwise ir.Expr) ir.Expr {
	cond = l.scalar(cond)
	if !t.IsValue() {
		a, b := l.stable(then), l.stable(otherwise)
		chosen := l.cell(t, 0, ir.IsPointer)
		l.when(cond, func() { l.point(chosen, a) }, func() { l.point(chosen, b) })
		return chosen
	}
	var a, b ir.Expr
	beforeA, beforeB := l.list(func() { a = l.scalar(then) }), l.list(func() { b = l.scalar(otherwise) })
	if len(beforeA)+len(beforeB) == 0 {
		return ir.Apply(l.at, ir.Choose, t, cond, a, b)
	}
	chosen := l.local(ir.Temp("v", t))
	l.emit(&ir.If{Where: l.here(), Cond: cond, Then: append(beforeA, ir.Set(l.at, chosen, a)), Else: append(beforeB, ir.Set(l.at, chosen, b))})
	return chosen
}

func (l *lowerer) query(q *ir.Query) ir.Expr {
	object := q.Object
	switch {
	case q.What == ir.LenOf && object.Type().Len != ir.Unknown:
		return ir.I64(object.Type().Len)
	case q.What == ir.LenOf && object.Rank() > 0 && !isVariable(object):
		return l.array(object).length()
	case q.What == ir.ExtentOf && !ir.IsAssumedRank(object):
		d, _ := ir.IntValue(q.Dim)
		if !isVariable(object) {
			return l.array(object).extents[d-1]
		}
		return ir.Extent(l.designator(object), int(d-1))
	case q.What == ir.TypeTableOf || q.What == ir.DescriptorOf && object.Type().Class:
		object = l.object(object)
	case q.What == ir.AddressOf && object.Rank() == 0 && object.Type().IsValue() && !ir.IsDesignator(object) && !returnsPointer(object):
		object = l.scalar(object)
	default:
		object = l.stored(object)
	}
	lowered := *q
	lowered.Object = object
	if q.Dim != nil {
		lowered.Dim = l.scalar(q.Dim)
	}
	return &lowered
}

func (l *lowerer) intrinsic(e *ir.Intrinsic) ir.Expr {
	if lower := scalarIntrinsic(e); lower != nil {
		return lower(l, e)
	}
	args := make([]ir.Expr, len(e.Args))
	for i, arg := range e.Args {
		switch _, maybe := arg.(*ir.Maybe); {
		case arg == nil:
		case maybe:
			args[i] = l.scalar(arg)
		case i > 0 && presence(arg) != nil:
			args[i] = maybeArg(presence(arg), arg)
		default:
			args[i] = l.stable(arg)
		}
	}
	if e.Name == "min" || e.Name == "max" {
		return l.extreme(e, args)
	}
	return l.scalar(unwrapMaybes(intrinsic.Expand(e, args)))
}

func maybeArg(present, arg ir.Expr) ir.Expr {
	if present == nil {
		return arg
	}
	return &ir.Maybe{Info: ir.Info{At: arg.Span(), Of: arg.Type(), Extents: arg.Shape()}, Present: present, Arg: arg}
}

// unwrapMaybes reads an optional dummy that was given for an argument that an intrinsic requires.
func unwrapMaybes(e ir.Expr) ir.Expr {
	if maybe, ok := e.(*ir.Maybe); ok {
		return maybe.Arg
	}
	return ir.MapOperands(e, unwrapMaybes)
}

// extreme is MIN or MAX where an argument may be absent.
func (l *lowerer) extreme(e *ir.Intrinsic, args []ir.Expr) ir.Expr {
	op := ir.Max
	if e.Name == "min" {
		op = ir.Min
	}
	first := ir.As(e.Of, unwrapMaybes(args[0]))
	best := first
	for _, arg := range args[1:] {
		if maybe, ok := arg.(*ir.Maybe); ok {
			arg = ir.Pick(maybe.Present, ir.As(e.Of, maybe.Arg), first)
		}
		if arg != nil {
			best = ir.Apply(l.at, op, e.Of, best, ir.As(e.Of, arg))
		}
	}
	return l.scalar(best)
}
