package ir

import "slices"

// outermost checks an expression that a statement holds. Only a CallStmt may call for something other than a value.
func (v *verifier) outermost(e *Expr) {
	if s, ok := v.current.(*CallStmt); ok && *e == Expr(s.Call) {
		v.call(s.Call)
		MapOperands(*e, v.expr)
		return
	}
	v.expr(*e)
}

func (v *verifier) expr(e Expr) Expr {
	if v.err != nil {
		return e
	}
	v.requireOf(e, e.Type().Category != NoType || isUntyped(e), "has no type")
	v.requireOf(e, v.stage == ArrayLevel || suitsLoopLevel(e), "should have been lowered")
	switch e := e.(type) {
	case *VarRef:
		v.use(e)
	case *Component:
		v.component(e)
	case *Index:
		v.index(e)
	case *Substring:
		v.requireOf(e.Base, e.Base.Type().Category == Character, "is not a string")
		v.optional(e.From, Integer)
		v.optional(e.To, Integer)
	case *Part:
		v.requireOf(e.Base, e.Base.Type().Category == Complex, "is not complex")
	case *Deref:
		v.scalar(e.Address, Address)
	case *Operation:
		v.operation(e)
	case *Call:
		v.call(e)
	case *Maybe:
		v.requireOf(e, v.stage > ArrayLevel, "belongs to the loop level")
		v.scalar(e.Present, Logical)
	case *Query:
		v.query(e)
	case *ImpliedDo:
		if _, visible := v.visible[e.Var]; !visible {
			defer v.endScope(len(v.declared))
			v.declare(e.Var)
		}
	default:
	}
	MapOperands(e, v.expr)
	return e
}

func isUntyped(e Expr) bool {
	switch e.(type) {
	case *ImpliedDo, *Null, *Maybe:
		return true
	default:
		return false
	}
}

func isConstantPart(e Expr) bool {
	for Parent(e) != nil {
		e = Parent(e)
	}
	return IsConstant(e)
}

func suitsLoopLevel(e Expr) bool {
	switch e := e.(type) {
	case *Intrinsic, *ArrayValue, *ImpliedDo:
		return false
	case *RecordValue:
		return IsConstant(e)
	case *Operation, *Call:
		return e.Rank() == 0 && e.Type().IsValue()
	case *Index:
		return !slices.ContainsFunc(e.Subs, func(s Subscript) bool { return s.Index != nil && s.Index.Rank() > 0 })
	default:
		return true
	}
}

func (v *verifier) component(e *Component) {
	record := e.Base.Type().Record
	v.requireOf(e, record != nil && slices.ContainsFunc(record.Fields, func(f *Var) bool { return f.Name == e.Field.Name }),
		"is not a component of its base's own type")
}

func (v *verifier) index(e *Index) {
	rank := e.Base.Rank()
	if named := Named(e.Base); named != nil {
		rank = named.Rank()
	} else {
		v.requireOf(e.Base, IsConstant(e.Base), "cannot be subscripted")
	}
	v.requireOf(e, len(e.Subs) == rank, "has the wrong number of subscripts")
	for _, s := range e.Subs {
		v.requireOf(s.Index, s.Index == nil || s.Index.Type().Category == Integer && s.Index.Rank() <= 1, "is not a subscript")
		v.optional(s.From, Integer)
		v.optional(s.To, Integer)
		v.optional(s.Step, Integer)
	}
}

func (v *verifier) call(e *Call) {
	if !v.requireOf(e, e.Callee != nil && e.Callee.Type().Category == Procedure && e.Iface() != nil, "does not call a procedure") {
		return
	}
	iface := e.Iface()
	v.requireOf(e, iface.Is(Implicit) || len(e.Args) == len(iface.Params), "has the wrong number of arguments")
}

func (v *verifier) query(e *Query) {
	if !v.requireOf(e, e.Object != nil, "has no object") {
		return
	}
	perDimension := e.What == LowerOf || e.What == ExtentOf || e.What == StrideOf
	v.requireOf(e, perDimension == (e.Dim != nil), "has a dimension too many or too few")
	if d, known := IntValue(e.Dim); known && !IsAssumedRank(e.Object) {
		v.requireOf(e, d >= 1 && d <= int64(e.Object.Rank()), "asks about a dimension that does not exist")
	}
	if e.What == CellOf || e.What == CellBytesOf {
		v.requireOf(e.Object, IsCell(e.Object), "is not a pointer or allocatable")
	}
}

func (v *verifier) operation(e *Operation) {
	if !v.requireOf(e, hasArity(e.Op, len(e.Args)) && !slices.Contains(e.Args, nil), "has the wrong number of operands") {
		return
	}
	for _, arg := range e.Args {
		v.requireOf(e, arg.Rank() == 0 || arg.Rank() == e.Rank(), "has operands of another rank")
	}
	v.requireOf(e, typesAgree(e), "has operands of the wrong types")
}

func hasArity(op Op, n int) bool {
	switch op {
	case Neg, Not, Paren, Convert, Bitcast:
		return n == 1
	case Choose:
		return n == 3
	case Math:
		return n >= 1
	case Min, Max, Concat:
		return n >= 2
	default:
		return n == 2
	}
}

func typesAgree(e *Operation) bool {
	first, last := e.Args[0].Type(), e.Args[len(e.Args)-1].Type()
	switch e.Op {
	case Convert, Bitcast, Math:
		return true
	case Pow:
		return first.Same(e.Of) && (last.Same(first) || last.Category == Integer)
	case Choose:
		return first.Category == Logical && e.Args[1].Type().Same(e.Of) && last.Same(e.Of)
	case Offset:
		return first.Category == Address && last.Same(Int64)
	case MakeComplex:
		return first.Same(e.Of.Part()) && last.Same(first)
	default:
	}
	if slices.ContainsFunc(e.Args, func(arg Expr) bool { return !arg.Type().Same(first) }) {
		return false
	}
	if e.Op.IsComparison() || e.Op == ExtendsType {
		return e.Of.Category == Logical
	}
	return first.Same(e.Of)
}
