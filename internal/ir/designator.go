package ir

import "slices"

// Parent returns the designator or constant that e is a part of, or nil.
func Parent(e Expr) Expr {
	switch e := e.(type) {
	case *Component:
		return e.Base
	case *Index:
		return e.Base
	case *Substring:
		return e.Base
	case *Part:
		return e.Base
	default:
		return nil
	}
}

// Root returns the variable that a designator starts from, or nil.
func Root(e Expr) *Var {
	for ; e != nil; e = Parent(e) {
		if ref, ok := e.(*VarRef); ok {
			return ref.Var
		}
	}
	return nil
}

// Named returns the variable or component that e names as a whole, or nil.
func Named(e Expr) *Var {
	switch e := e.(type) {
	case *VarRef:
		return e.Var
	case *Component:
		return e.Field
	default:
		return nil
	}
}

// IsElement reports whether e, or something of which it is a part, has subscripts.
func IsElement(e Expr) bool {
	for ; e != nil; e = Parent(e) {
		if _, ok := e.(*Index); ok {
			return true
		}
	}
	return false
}

// IsCell reports whether e names a pointer or an allocatable as a whole.
func IsCell(e Expr) bool {
	v := Named(e)
	return v != nil && v.IsIndirect()
}

// IsWholeArray reports whether e is an array that has bounds of its own, unlike a section.
func IsWholeArray(e Expr) bool {
	part, isComponent := e.(*Component)
	return Named(e) != nil && e.Rank() > 0 && (!isComponent || part.Base.Rank() == 0)
}

// IsAssumedRank reports whether e is an assumed-rank variable.
func IsAssumedRank(e Expr) bool {
	ref, ok := e.(*VarRef)
	return ok && ref.Var.Form == AssumedRank
}

// IsDesignator reports whether e names storage: a variable, a named constant, or a part of one.
func IsDesignator(e Expr) bool {
	for Parent(e) != nil {
		e = Parent(e)
	}
	switch e.(type) {
	case *VarRef, *Deref:
		return true
	default:
		return false
	}
}

// IsConstant reports whether e is a constant node, or a structure constructor of such.
func IsConstant(e Expr) bool {
	switch e := e.(type) {
	case *IntConst, *RealConst, *ComplexConst, *LogicalConst, *CharConst, *ArrayConst, *Null:
		return true
	case *RecordValue:
		return !slices.ContainsFunc(e.Fields, func(f Expr) bool { return f != nil && !IsConstant(f) })
	default:
		return false
	}
}

// HasVectorSubscript reports whether a designator has a subscript that is an array.
func HasVectorSubscript(e Expr) bool {
	for ; e != nil; e = Parent(e) {
		index, ok := e.(*Index)
		if ok && slices.ContainsFunc(index.Subs, func(s Subscript) bool { return s.Index != nil && s.Index.Rank() > 0 }) {
			return true
		}
	}
	return false
}

// IsPacked reports whether the declaration of v makes its elements adjacent.
func (v *Var) IsPacked() bool {
	if v.Form == Explicit && v.Storage != Associated || v.Form == AssumedSize || v.Is(Allocatable|Contiguous) {
		return true
	}
	return v.Rank() == 0 && v.Form != AssumedRank
}

// IsSimplyContiguous reports whether a designator is contiguous whatever happens at run time (F2018 9.5.4).
func IsSimplyContiguous(e Expr) bool {
	if e.Rank() == 0 && !IsAssumedRank(e) {
		return true
	}
	switch e := e.(type) {
	case *ArrayConst:
		return true
	case *VarRef, *Component:
		return (IsWholeArray(e) || IsAssumedRank(e)) && Named(e).IsPacked()
	case *Index:
		return IsSimplyContiguous(e.Base) && IsContiguousSection(e.Subs)
	default:
		return false
	}
}

// IsContiguousSection accepts whole dimensions, then at most one partial one, then scalars.
func IsContiguousSection(subs []Subscript) bool {
	whole := true
	for _, s := range subs {
		switch {
		case s.Index != nil && s.Index.Rank() == 0:
			whole = false
		case s.Index != nil || !whole || s.Step != nil && !IsInt(s.Step, 1):
			return false
		default:
			whole = s.From == nil && s.To == nil
		}
	}
	return true
}

// SameExpr reports whether a and b are spelled alike and call nothing, so that they have one value. Either may be nil.
func SameExpr(a, b Expr) bool {
	switch a := a.(type) {
	case nil:
		return b == nil
	case *IntConst:
		return a.Wide == nil && IsInt(b, a.Value)
	case *VarRef:
		b, ok := b.(*VarRef)
		return ok && a.Var == b.Var
	case *Component:
		b, ok := b.(*Component)
		return ok && a.Field == b.Field && SameExpr(a.Base, b.Base)
	case *Index:
		b, ok := b.(*Index)
		return ok && SameExpr(a.Base, b.Base) && slices.EqualFunc(a.Subs, b.Subs, SameSubscript)
	case *Substring:
		b, ok := b.(*Substring)
		return ok && SameExpr(a.Base, b.Base) && SameExpr(a.From, b.From) && SameExpr(a.To, b.To)
	case *Part:
		b, ok := b.(*Part)
		return ok && a.Imaginary == b.Imaginary && SameExpr(a.Base, b.Base)
	case *Operation:
		b, ok := b.(*Operation)
		return ok && a.Op == b.Op && a.Name == b.Name && a.Of.Same(b.Of) && slices.EqualFunc(a.Args, b.Args, SameExpr)
	case *Intrinsic:
		b, ok := b.(*Intrinsic)
		return ok && a.Name == b.Name && a.Of.Same(b.Of) && slices.EqualFunc(a.Args, b.Args, SameExpr)
	case *Query:
		b, ok := b.(*Query)
		return ok && a.What == b.What && SameExpr(a.Object, b.Object) && SameExpr(a.Dim, b.Dim)
	default:
		return false
	}
}

// IsAmong reports whether list has an expression that is the same as e.
func IsAmong(e Expr, list []Expr) bool {
	return slices.ContainsFunc(list, func(other Expr) bool { return SameExpr(e, other) })
}

// SameSubscript reports whether two subscripts are spelled alike.
func SameSubscript(a, b Subscript) bool {
	return SameExpr(a.Index, b.Index) && SameExpr(a.From, b.From) && SameExpr(a.To, b.To) && SameExpr(a.Step, b.Step)
}

// Spelling returns the names in a designator, such as "grid%u", for messages.
func Spelling(e Expr) string {
	switch e := e.(type) {
	case nil:
		return ""
	case *VarRef:
		return e.Var.Name
	case *Component:
		if parent := e.Base.Type().Record.Parent; parent != nil && e.Field == e.Base.Type().Record.Fields[0] {
			return Spelling(e.Base)
		}
		return Spelling(e.Base) + "%" + e.Field.Name
	default:
		return Spelling(Parent(e))
	}
}
