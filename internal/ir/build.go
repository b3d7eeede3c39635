package ir

import (
	"slices"

	"ferry/internal/source"
)

// Int returns an integer constant of type t.
func Int(t Type, value int64) *IntConst { return &IntConst{Info: Info{Of: t}, Value: value} }

// I64 returns a constant of the type that bounds, extents and lengths have.
func I64(value int64) *IntConst { return Int(Int64, value) }

// Float returns a real constant, whose value must be exact in type t.
func Float(t Type, value float64) *RealConst {
	return &RealConst{Info: Info{Of: t}, Value: value, Wide: wideValue(t, value)}
}

// Truth returns a default logical constant.
func Truth(value bool) *LogicalConst { return &LogicalConst{Info{Of: Bool}, value} }

// String returns a default character constant.
func String(value string) *CharConst { return &CharConst{Info{Of: Text(1, int64(len(value)))}, value} }

// NullAddress returns the Address of nothing.
func NullAddress() *Null { return &Null{Info{Of: Pointer}} }

// Temp returns a local for the compiler's own use. It needs a Declare. An array has the given extents.
func Temp(name string, t Type, extents ...Expr) *Var {
	v := &Var{Name: name, Type: t, Attrs: Synthetic}
	for _, n := range extents {
		v.Dims = append(v.Dims, Dim{Upper: n})
	}
	return v
}

// Ref refers to the whole of v.
func Ref(at source.Span, v *Var) *VarRef { return &VarRef{Info{at, v.Type, v.Shape()}, v} }

// Select returns base%field.
func Select(at source.Span, base Expr, field *Var) *Component {
	shape := base.Shape()
	if shape == nil {
		shape = field.Shape()
	}
	return &Component{Info{at, field.Type, shape}, base, field}
}

// Element returns base(indices...).
func Element(base Expr, indices ...Expr) *Index {
	subs := make([]Subscript, len(indices))
	for i, index := range indices {
		subs[i].Index = index
	}
	return Subscripted(base.Span(), base, subs)
}

// Subscripted returns an element or a section of base.
func Subscripted(at source.Span, base Expr, subs []Subscript) *Index {
	var shape Shape
	if part, ok := base.(*Component); ok {
		shape = slices.Clone(part.Base.Shape())
	}
	for d, sub := range subs {
		if sub.Index == nil {
			shape = append(shape, tripletExtent(sub, declaredDim(base, d)))
		} else if sub.Index.Rank() > 0 {
			shape = append(shape, sub.Index.Shape()[0])
		}
	}
	return &Index{Info{at, base.Type(), shape}, base, subs}
}

func declaredDim(base Expr, d int) Dim {
	v := Named(base)
	switch {
	case v == nil:
		return Dim{I64(1), I64(base.Shape()[d])}
	case v.Form != Deferred && v.Dims[d].Lower == nil:
		return Dim{I64(1), v.Dims[d].Upper}
	}
	return v.Dims[d]
}

func tripletExtent(sub Subscript, dim Dim) int64 {
	from, fromKnown := IntValue(orElse(sub.From, dim.Lower))
	to, toKnown := IntValue(orElse(sub.To, dim.Upper))
	step, stepKnown := IntValue(orElse(sub.Step, I64(1)))
	if !fromKnown || !toKnown || !stepKnown || step == 0 {
		return Unknown
	}
	return max((to-from+step)/step, 0)
}

func orElse(e, fallback Expr) Expr {
	if e == nil {
		return fallback
	}
	return e
}

// Slice returns the substring base(from:to).
func Slice(at source.Span, base, from, to Expr) *Substring {
	t := base.Type()
	first, firstKnown := IntValue(orElse(from, I64(1)))
	last, lastKnown := t.Len, t.Len != Unknown
	if to != nil {
		last, lastKnown = IntValue(to)
	}
	fromTerm, fromOffset := SplitOffset(from)
	toTerm, toOffset := SplitOffset(to)
	switch {
	case firstKnown && lastKnown:
		t.Len = max(last-first+1, 0)
	case fromTerm != nil && toOffset >= fromOffset && SameExpr(fromTerm, toTerm):
		t.Len = toOffset - fromOffset + 1
	default:
		t.Len = Unknown
	}
	return &Substring{Info{at, t, base.Shape()}, base, from, to}
}

// PartOf returns the real or the imaginary part of z.
func PartOf(z Expr, imaginary bool) *Part {
	return &Part{Info{z.Span(), z.Type().Part(), z.Shape()}, z, imaginary}
}

// Load returns the scalar of type t at an address.
func Load(t Type, address Expr) *Deref {
	return &Deref{Info: Info{At: address.Span(), Of: t}, Address: address}
}

// CommonShape returns the shape of an elemental operation on args, some of which may be nil.
func CommonShape(args ...Expr) Shape {
	var shape Shape
	for _, arg := range args {
		switch {
		case arg == nil || arg.Rank() == 0:
		case shape == nil:
			shape = arg.Shape()
		case len(shape) == arg.Rank() && shape.Size() == Unknown:
			shape = slices.Clone(shape)
			for d, n := range arg.Shape() {
				shape[d] = max(shape[d], n)
			}
		}
	}
	return shape
}

// Apply returns an operation whose result has type t.
func Apply(at source.Span, op Op, t Type, args ...Expr) *Operation {
	return &Operation{Info: Info{at, t, CommonShape(args...)}, Op: op, Args: args}
}

// MathCall returns a Math operation.
func MathCall(at source.Span, name string, t Type, args ...Expr) *Operation {
	call := Apply(at, Math, t, args...)
	call.Name = name
	return call
}

// Ask returns a query that needs no dimension.
func Ask(what Question, object Expr) *Query {
	return &Query{Info: Info{At: object.Span(), Of: what.Type()}, What: what, Object: object}
}

// AskDim returns a query about a dimension, counted from 0.
func AskDim(what Question, object Expr, d int) *Query {
	q := Ask(what, object)
	q.Dim = I64(int64(d + 1))
	return q
}

// TableFor returns the address of t's table.
func TableFor(t Type) *TypeTable {
	t.Class = false
	return &TypeTable{Info{Of: Pointer}, t}
}

// SiteOf returns the address of the runtime's record of a place.
func SiteOf(at source.Span) *Site { return &Site{Info{At: at, Of: Pointer}} }

// RefProc names p.
func RefProc(at source.Span, p *Proc) *ProcRef {
	return &ProcRef{Info{At: at, Of: Type{Category: Procedure, Iface: p}}, p}
}

// CallOf returns a call of callee, with the type and shape that its interface declares.
func CallOf(at source.Span, callee Expr, args ...Expr) *Call {
	call := &Call{Info{At: at}, callee, args, false}
	iface := call.Iface()
	if iface.Result != nil {
		call.Of, call.Extents = iface.Result.Type, iface.Result.Shape()
	}
	if iface.Is(Elemental) {
		call.Extents = CommonShape(args...)
	}
	return call
}

// Iface returns the interface of the procedure called.
func (c *Call) Iface() *Proc { return c.Callee.Type().Iface }

// Runtime calls a C function of a library. Every argument is a scalar value, passed by value: use AddressOf for
// the rest. The result is Type{} if there is none. Attributes such as Pure or NoReturn may be added to its Iface.
func Runtime(at source.Span, name string, result Type, args ...Expr) *Call {
	p := &Proc{Name: name, LinkName: name, Attrs: BindC | Library}
	for _, arg := range args {
		p.Params = append(p.Params, &Var{Type: arg.Type(), Storage: Dummy, Attrs: ByValue})
	}
	if result.Category != NoType {
		p.Result = &Var{Type: result}
	}
	return CallOf(at, RefProc(at, p), args...)
}

// RuntimeStmt calls a C function of a library that has no result.
func RuntimeStmt(at source.Span, name string, args ...Expr) *CallStmt {
	return &CallStmt{Where: At(at), Call: Runtime(at, name, Type{}, args...)}
}

// Fail ends the program with a located error. Each %d in format takes one of at most three integer values.
func Fail(at source.Span, format string, values ...Expr) *CallStmt {
	args := []Expr{SiteOf(at), Ask(AddressOf, String(format)), I64(0), I64(0), I64(0)}
	for i, value := range values {
		args[2+i] = As(Int64, value)
	}
	s := RuntimeStmt(at, "ferry_fail", args...)
	s.Call.Iface().Attrs |= NoReturn
	return s
}

// Set returns the assignment to = from.
func Set(at source.Span, to, from Expr) *Assign { return &Assign{At(at), to, from} }
