package ir

import (
	"iter"
	"slices"
)

// Visitor receives the direct parts of a statement. Any of its functions may be nil.
type Visitor struct {
	// Expr gets each expression that is not nil, the bounds and lengths of declared variables too, and may replace it.
	Expr func(*Expr)
	// List gets each nested list, and may replace it.
	List func(*[]Stmt)
	// Declared gets each variable that the statement declares or owns.
	Declared func(*Var)
}

// Parts shows v the direct parts of s.
func Parts(s Stmt, v Visitor) { s.parts(v) }

func (v Visitor) exprs(es ...*Expr) {
	if v.Expr == nil {
		return
	}
	for _, e := range es {
		if *e != nil {
			v.Expr(e)
		}
	}
}

// mentions shows a variable, which may be nil, as a VarRef.
func (v Visitor) mentions(x **Var) {
	if *x == nil || v.Expr == nil {
		return
	}
	var ref Expr = Ref((*x).At, *x)
	v.Expr(&ref)
	*x = ref.(*VarRef).Var
}

func (v Visitor) lists(ls ...*[]Stmt) {
	if v.List == nil {
		return
	}
	for _, l := range ls {
		v.List(l)
	}
}

func (v Visitor) bounds(dims []Dim) {
	for i := range dims {
		v.exprs(&dims[i].Lower, &dims[i].Upper)
	}
}

func (v Visitor) declares(x *Var) {
	v.bounds(x.Dims)
	v.exprs(&x.Len)
	if v.Declared != nil {
		v.Declared(x)
	}
}

func (v Visitor) ranges(rs []Range) {
	for i := range rs {
		v.exprs(&rs[i].From, &rs[i].To, &rs[i].Step)
		v.declares(rs[i].Var)
	}
}

func (s *Block) parts(v Visitor)      { v.lists(&s.Body) }
func (s *Declare) parts(v Visitor)    { v.exprs(&s.Room); v.declares(s.Var) }
func (s *Defer) parts(v Visitor)      { v.lists(&s.Body) }
func (s *Associate) parts(v Visitor)  { v.exprs(&s.Selector); v.declares(s.Var); v.lists(&s.Body) }
func (s *If) parts(v Visitor)         { v.exprs(&s.Cond); v.lists(&s.Then, &s.Else) }
func (s *Do) parts(v Visitor)         { v.exprs(&s.Var, &s.From, &s.To, &s.Step); v.lists(&s.Body) }
func (s *While) parts(v Visitor)      { v.exprs(&s.Cond); v.lists(&s.Body) }
func (*Label) parts(Visitor)          {}
func (*Goto) parts(Visitor)           {}
func (s *Assign) parts(v Visitor)     { v.exprs(&s.To, &s.From) }
func (s *PointAt) parts(v Visitor)    { v.exprs(&s.Pointer, &s.Target); v.bounds(s.Bounds) }
func (s *Deallocate) parts(v Visitor) { v.exprs(&s.Object, &s.Stat, &s.Message) }
func (s *MoveAlloc) parts(v Visitor)  { v.exprs(&s.From, &s.To) }
func (s *Masked) parts(v Visitor)     { v.exprs(&s.Mask); v.lists(&s.Then, &s.Else) }
func (s *Forall) parts(v Visitor)     { v.ranges(s.Ranges); v.exprs(&s.Mask); v.lists(&s.Body) }

func (s *Rebind) parts(v Visitor) { v.mentions(&s.Var); v.exprs(&s.Address) }

func (s *CallStmt) parts(v Visitor) {
	var call Expr = s.Call
	v.exprs(&call, &s.Result)
	s.Call = call.(*Call)
}

func (s *Switch) parts(v Visitor) {
	v.exprs(&s.Value)
	for i := range s.Cases {
		v.lists(&s.Cases[i].Body)
	}
	v.lists(&s.Default)
}

func (s *Allocate) parts(v Visitor) {
	v.exprs(&s.Object, &s.Len, &s.Source, &s.Mold, &s.Stat, &s.Message)
	v.bounds(s.Bounds)
}

// Inspect calls visit for each statement in order, and goes inside those for which it returns true.
func Inspect(list []Stmt, visit func(Stmt) bool) {
	var v Visitor
	v.List = func(l *[]Stmt) {
		for _, s := range *l {
			if visit(s) {
				s.parts(v)
			}
		}
	}
	v.List(&list)
}

// All yields each statement of type S in list, at any depth, outer ones first.
func All[S Stmt](list []Stmt) iter.Seq[S] {
	return func(yield func(S) bool) {
		more := true
		Inspect(list, func(s Stmt) bool {
			if match, ok := s.(S); ok && more {
				more = yield(match)
			}
			return more
		})
	}
}

// Replace puts replace(s) in the place of each statement s at any depth, inner ones first.
func Replace(list []Stmt, replace func(Stmt) Stmt) {
	var v Visitor
	v.List = func(l *[]Stmt) {
		for i, s := range *l {
			s.parts(v)
			(*l)[i] = replace(s)
		}
	}
	v.List(&list)
}

// EachExpr calls visit for each outermost expression of the statements, at any depth. It may replace the expression.
func EachExpr(list []Stmt, visit func(*Expr)) {
	v := Visitor{Expr: visit}
	v.List = func(l *[]Stmt) {
		for _, s := range *l {
			s.parts(v)
		}
	}
	v.List(&list)
}

// InspectExpr calls visit for e, if it is not nil, and for the operands of each expression for which visit returns true.
func InspectExpr(e Expr, visit func(Expr) bool) {
	var walk func(Expr) Expr
	walk = func(e Expr) Expr {
		if visit(e) {
			MapOperands(e, walk)
		}
		return e
	}
	if e != nil {
		walk(e)
	}
}

// Contains reports whether test holds for e or anything in it.
func Contains(e Expr, test func(Expr) bool) (found bool) {
	InspectExpr(e, func(x Expr) bool {
		found = found || test(x)
		return !found
	})
	return found
}

// Uses reports whether e mentions v.
func Uses(e Expr, v *Var) bool {
	return Contains(e, func(x Expr) bool {
		ref, ok := x.(*VarRef)
		return ok && ref.Var == v
	})
}

// WithValue returns e with a value in the place of v.
func WithValue(e Expr, v *Var, value Expr) Expr {
	return Substitute(e, func(ref *VarRef) Expr {
		if ref.Var == v {
			return value
		}
		return nil
	})
}

// Substitute returns e with each variable replaced by with(ref), unless that is nil.
func Substitute(e Expr, with func(*VarRef) Expr) Expr {
	var walk func(Expr) Expr
	walk = func(e Expr) Expr {
		ref, ok := e.(*VarRef)
		if !ok {
			return MapOperands(e, walk)
		}
		if other := with(ref); other != nil {
			return other
		}
		return e
	}
	if e == nil {
		return nil
	}
	return walk(e)
}

// mapper applies a function to operands, and notes whether any changed.
type mapper struct {
	f       func(Expr) Expr
	changed bool
}

func (m *mapper) one(e Expr) Expr {
	if e == nil {
		return nil
	}
	mapped := m.f(e)
	m.changed = m.changed || mapped != e
	return mapped
}

func (m *mapper) subscript(s Subscript) Subscript {
	return Subscript{m.one(s.Index), m.one(s.From), m.one(s.To), m.one(s.Step)}
}

// mapSlice copies items only if f changes one.
func mapSlice[T comparable](items []T, f func(T) T) []T {
	copied := false
	for i, item := range items {
		if mapped := f(item); mapped != item {
			if !copied {
				items, copied = slices.Clone(items), true
			}
			items[i] = mapped
		}
	}
	return items
}

// keep returns the old node, or a copy of the new one if an operand changed.
func keep[N any, P interface {
	*N
	Expr
}](m *mapper, old P, mapped N) Expr {
	if !m.changed {
		return old
	}
	fresh := P(new(N))
	*fresh = mapped
	return fresh
}

// MapOperands returns e with f applied to each direct operand; e itself if none changes. Its Info stays the same.
func MapOperands(e Expr, f func(Expr) Expr) Expr {
	m := &mapper{f: f}
	switch e := e.(type) {
	case *Component:
		return keep(m, e, Component{e.Info, m.one(e.Base), e.Field})
	case *Index:
		return keep(m, e, Index{e.Info, m.one(e.Base), mapSlice(e.Subs, m.subscript)})
	case *Substring:
		return keep(m, e, Substring{e.Info, m.one(e.Base), m.one(e.From), m.one(e.To)})
	case *Part:
		return keep(m, e, Part{e.Info, m.one(e.Base), e.Imaginary})
	case *Deref:
		return keep(m, e, Deref{e.Info, m.one(e.Address), m.one(e.Len)})
	case *Operation:
		return keep(m, e, Operation{e.Info, e.Op, mapSlice(e.Args, m.one), e.Name, e.Regroup})
	case *Intrinsic:
		return keep(m, e, Intrinsic{e.Info, e.Name, mapSlice(e.Args, m.one), e.Elemental})
	case *Call:
		return keep(m, e, Call{e.Info, m.one(e.Callee), mapSlice(e.Args, m.one), e.Inline})
	case *Maybe:
		return keep(m, e, Maybe{e.Info, m.one(e.Present), m.one(e.Arg)})
	case *Dispatch:
		return keep(m, e, Dispatch{e.Info, m.one(e.Object), e.Slot})
	case *ArrayValue:
		return keep(m, e, ArrayValue{e.Info, mapSlice(e.Items, m.one), m.one(e.Len), e.Padded})
	case *ImpliedDo:
		return keep(m, e, ImpliedDo{e.Info, e.Var, m.one(e.From), m.one(e.To), m.one(e.Step), mapSlice(e.Items, m.one)})
	case *RecordValue:
		return keep(m, e, RecordValue{e.Info, mapSlice(e.Fields, m.one)})
	case *Query:
		return keep(m, e, Query{e.Info, e.What, m.one(e.Object), m.one(e.Dim)})
	default:
		return e
	}
}
