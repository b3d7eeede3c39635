package sanitize

import (
	"bytes"
	"slices"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/runtime/abi"
)

// variables is what holds of a procedure's variables throughout.
type variables struct {
	// escaped holds the locals whose storage a directive, a library or another procedure may get to know.
	escaped map[*ir.Var]bool
	// stands gives what an associate name or one of the compiler's pointers stands for.
	stands map[*ir.Var]ir.Expr
	// private holds what kernels declare, which no directive can map.
	private map[*ir.Var]bool
	// partOfFork holds the Outlines that are neither forks nor kernels.
	partOfFork map[*ir.Outline]bool
}

func survey(p *ir.Proc) *variables {
	vs := &variables{
		escaped: map[*ir.Var]bool{}, stands: map[*ir.Var]ir.Expr{}, private: map[*ir.Var]bool{},
		partOfFork: map[*ir.Outline]bool{},
	}
	ir.Inspect(p.Body, func(s ir.Stmt) bool {
		vs.statement(s)
		return true
	})
	ir.EachExpr(p.Body, func(e *ir.Expr) { ir.InspectExpr(*e, vs.expression) })
	return vs
}

func (vs *variables) statement(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Associate:
		vs.stands[s.Var] = s.Selector
	case *ir.PointAt:
		if v := ir.Named(s.Pointer); v.Is(ir.Synthetic) && ir.Root(s.Target) != nil && vs.stands[v] == nil && !vs.leadsTo(s.Target, v) {
			vs.stands[v] = s.Target
		}
		if ir.IsDesignator(s.Target) {
			vs.escape(s.Pointer)
			vs.escape(s.Target)
		}
	case *ir.CallStmt:
		vs.escape(s.Result)
	case *ir.Outline:
		for _, inner := range s.Body {
			if o, ok := inner.(*ir.Outline); ok && s.Fork != nil {
				vs.partOfFork[o] = true
			}
		}
		if s.Fork != nil || vs.partOfFork[s] {
			return
		}
		for d := range ir.All[*ir.Declare](s.Body) {
			vs.private[d.Var] = true
		}
	}
}

func (vs *variables) leadsTo(e ir.Expr, v *ir.Var) bool {
	root := ir.Root(e)
	return root != nil && (root == v || vs.leadsTo(vs.stands[root], v))
}

func (vs *variables) expression(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Query:
		if root := ir.Root(e.Object); e.What == ir.DescriptorOf || e.What.Type() == ir.Pointer && root != nil && root.Is(ir.Target) {
			vs.escape(e.Object)
		}
	case *ir.Call:
		for i, arg := range e.Args {
			if maybe, ok := arg.(*ir.Maybe); ok {
				arg = maybe.Arg
			}
			if dummy := dummyOf(e, i); !e.Iface().Is(ir.Library|ir.Generated) && !isScalarInput(dummy) {
				vs.escape(arg)
			}
		}
	default:
	}
	return true
}

func dummyOf(call *ir.Call, i int) *ir.Var {
	if params := call.Iface().Params; i < len(params) && params[i] != nil {
		return params[i]
	}
	return anyDummy
}

// anyDummy stands for a dummy argument of which nothing is known.
var anyDummy = &ir.Var{Form: ir.AssumedSize, Storage: ir.Dummy}

func isScalarInput(dummy *ir.Var) bool {
	return dummy.Form == ir.Explicit && dummy.Rank() == 0 && dummy.Type.IsValue() && !dummy.IsIndirect() &&
		(dummy.Is(ir.ByValue) || dummy.Intent() == ir.IntentIn && !dummy.Is(ir.Asynchronous|ir.Nonblocking))
}

func (vs *variables) escape(e ir.Expr) {
	for v := ir.Root(e); v != nil && !vs.escaped[v]; v = ir.Root(vs.stands[v]) {
		vs.escaped[v] = true
	}
}

// viewed returns the designator that e shows under another type, or nil.
func viewed(e ir.Expr) ir.Expr {
	if deref, ok := e.(*ir.Deref); ok {
		if q, ok := deref.Address.(*ir.Query); ok && q.What == ir.AddressOf {
			return q.Object
		}
	}
	return nil
}

// isWatched reports whether the bytes of a designator can have a state.
func (vs *variables) isWatched(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.VarRef:
		return vs.isWatchedVar(e.Var)
	case *ir.Component:
		return e.Field.Is(ir.IsPointer) || vs.isWatched(e.Base)
	case *ir.Deref:
		return viewed(e) == nil || vs.isWatched(viewed(e))
	default:
		return ir.Parent(e) != nil && vs.isWatched(ir.Parent(e))
	}
}

func (vs *variables) isWatchedVar(v *ir.Var) bool {
	switch {
	case v.Storage == ir.Constant || v.Type.Category == ir.Procedure:
		return false
	case v.Storage == ir.Associated:
		return vs.stands[v] == nil || vs.isWatched(vs.stands[v])
	case v.IsStatic():
		return !v.Is(ir.Synthetic)
	case v.Is(ir.IsPointer), v.Storage == ir.Dummy && !v.Is(ir.ByValue):
		return true
	}
	return !vs.private[v] && (vs.escaped[v] || v.Is(ir.Shared))
}

// nameOf spells a designator as package abi asks, and returns the subscripts that go with that.
func (vs *variables) nameOf(e ir.Expr) (name string, subscripts []ir.Expr) {
	switch e := e.(type) {
	case *ir.VarRef:
		if other := vs.stands[e.Var]; other != nil && e.Var.Is(ir.Synthetic) {
			return ir.Spelling(other), nil
		}
		return e.Var.Name, nil
	case *ir.Component:
		name, subscripts = vs.nameOf(e.Base)
		if r := e.Base.Type().Record; r.Parent != nil && e.Field == r.Fields[0] {
			return name, subscripts
		}
		return name + "%" + e.Field.Name, subscripts
	case *ir.Index:
		name, subscripts = vs.nameOf(e.Base)
		if v := ir.Named(e.Base); e.Rank() > 0 || v != nil && v.Is(ir.Synthetic) && vs.stands[v] != nil && !ir.IsWholeArray(vs.stands[v]) {
			return name, subscripts
		}
		for _, sub := range e.Subs {
			subscripts = append(subscripts, word(sub.Index))
		}
		return name + subscriptList("#", len(e.Subs)), subscripts
	case *ir.Substring, *ir.Part:
		return vs.nameOf(ir.Parent(e))
	default:
		if object := viewed(e); object != nil {
			return vs.nameOf(object)
		}
		return "memory", nil
	}
}

func subscriptList(mark string, rank int) string {
	return "(" + strings.Repeat(mark+",", rank-1) + mark + ")"
}

// placeholders returns a place for each subscript of an array whose descriptor has the program's own.
func placeholders(e ir.Expr) string {
	section, ok := e.(*ir.Index)
	isBox := ok && !slices.ContainsFunc(section.Subs, func(s ir.Subscript) bool { return s.Index != nil || s.Step != nil })
	if !ir.IsWholeArray(e) && !isBox {
		return ""
	}
	return subscriptList("@", e.Rank())
}

// valueBytes returns what follows the name of an abi.RecordAccess.
func valueBytes(t ir.Type) string {
	const largest = 4 << 10
	if t.Class || layout.Size(t) > largest {
		return "\x00"
	}
	marks := bytes.Repeat([]byte{'0'}, int(layout.Size(t)))
	markValues(marks, t)
	return "\x00" + string(marks)
}

// markValues marks the bytes of adjacent objects of type t.
func markValues(marks []byte, t ir.Type) {
	if t.Category != ir.Record {
		copy(marks, bytes.Repeat([]byte{'1'}, len(marks)))
		return
	}
	for ; len(marks) > 0; marks = marks[layout.Size(t):] {
		for _, f := range t.Record.Fields {
			if !f.IsIndirect() {
				markValues(marks[layout.OffsetOf(t.Record, f):][:layout.SizeOf(f)], f.Type)
			}
		}
	}
}

// mappingFlag says whether a designator must be in device memory, because a data clause gave the kernel its variable.
func (w *writer) mappingFlag(e ir.Expr) abi.Access {
	root := ir.Root(e)
	for ; e != nil; e = ir.Parent(e) {
		if ir.IsCell(e) {
			return 0
		}
	}
	if w.inKernel && slices.Contains(w.rebound, root) {
		return abi.NeedsMapping
	}
	return 0
}
