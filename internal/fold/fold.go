// Package fold evaluates constant expressions.
//
// It takes typed IR and returns constants of the same type, rounded to their
// kind at each step, or the expression itself if it has no constant value.
// A mistake, such as an overflow, is reported once and yields a harmless constant.
//
// A named constant that is an array or a record stays a designator, and so does
// an array component of one, since it has bounds and storage. Value sees through these.
package fold

import (
	"math/big"

	"slices"

	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

const (
	// MaxElements is the size of the largest array that a constant expression can compute.
	MaxElements = 1 << 21
	// MaxLength is the length of the longest constant string.
	MaxLength = 1 << 28
	// Larger arrays are left for run time, unless a constant is required.
	cheapElements = 1 << 12
)

// Folder folds expressions. Package intrinsic makes one that knows the intrinsic functions.
type Folder struct {
	Log *diag.Log
	// NoRangeCheck is -fno-range-check: integers wrap, and reals overflow to infinity.
	NoRangeCheck bool
	// Overflowed, if not nil, gets the true values of integers that wrap. As in gfortran, conversion to a wider type restores them.
	Overflowed map[ir.Expr]*big.Int
	// Intrinsic folds a call whose arguments are folded, or returns it.
	Intrinsic func(*Folder, *ir.Intrinsic) ir.Expr

	// These are set only in the copy that serves one evaluation.
	required bool
	tooLarge *bool
	indices  *binding
}

// binding gives a value to the index of an implied DO.
type binding struct {
	index *ir.Var
	value ir.Expr
	outer *binding
}

// Expr folds one node whose operands are folded already, or returns it. An
// ArrayValue that stays unfolded gets its extent, if that is cheap to know.
func (f *Folder) Expr(e ir.Expr) ir.Expr {
	var folded ir.Expr
	switch e := e.(type) {
	case *ir.VarRef, *ir.Component, *ir.Index, *ir.Substring, *ir.Part:
		folded = f.designator(e)
	case *ir.Operation:
		folded = f.operation(e)
	case *ir.ArrayValue:
		folded = f.constructor(e, f.Expr)
	case *ir.RecordValue:
		folded = record(e)
	case *ir.Query:
		folded = query(e)
	case *ir.Intrinsic:
		if f.Intrinsic != nil {
			folded = f.Intrinsic(f, e)
		}
	default:
	}
	if folded == nil {
		return e
	}
	return folded
}

// Tree folds every node of e, from the leaves up.
func (f *Folder) Tree(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.ArrayValue:
		return f.constructor(e, f.Tree)
	case *ir.Operation:
		if e.Op != ir.Choose {
			break
		}
		if cond, ok := f.Tree(e.Args[0]).(*ir.LogicalConst); ok {
			return f.Tree(ir.Pick(cond, e.Args[1], e.Args[2]))
		}
		return e
	default:
	}
	return f.Expr(ir.MapOperands(e, f.Tree))
}

// Affords reports whether an array of the given shape is small enough to be computed now.
func (f *Folder) Affords(shape ...int64) bool {
	limit := int64(cheapElements)
	if f.required {
		limit = MaxElements
	}
	size := int64(1)
	for _, n := range shape {
		size = min(size*min(n, limit+1), limit+1)
	}
	if size > limit && f.required {
		*f.tooLarge = true
	}
	return size <= limit
}

// evaluate folds all of e, with the higher limit on sizes.
func (f *Folder) evaluate(e ir.Expr) (folded ir.Expr, tooLarge bool) {
	strict := *f
	strict.required, strict.tooLarge = true, new(bool)
	return strict.Tree(e), *strict.tooLarge
}

// Constant returns the value of e however large it is, up to MaxElements, or nil if it has none.
// Use it wherever the language asks for a constant. It does not report that e is not one.
func (f *Folder) Constant(e ir.Expr) ir.Expr {
	if c := Value(e); c != nil || e == nil {
		return c
	}
	folded, _ := f.evaluate(e)
	return Value(folded)
}

// Value returns the constant that a folded expression stands for, seeing through named constants, or nil.
func Value(e ir.Expr) ir.Expr {
	c := compact(e)
	if c == nil || c.Rank() == e.Rank() {
		return c
	}
	if size := e.Shape().Size(); size != ir.Unknown && size <= MaxElements {
		return Array(e.Span(), c.Type(), e.Shape(), slices.Repeat([]ir.Expr{c}, int(size)))
	}
	return nil
}

// compact is like Value, but may return a scalar that stands for every element.
func compact(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.IntConst, *ir.RealConst, *ir.ComplexConst, *ir.LogicalConst, *ir.CharConst, *ir.ArrayConst, *ir.Null:
		return e
	case *ir.RecordValue:
		if isConstantRecord(e) {
			return e
		}
	case *ir.VarRef:
		if e.Var.Storage == ir.Constant {
			return e.Var.Init
		}
	case *ir.Component:
		if base, ok := compact(e.Base).(*ir.RecordValue); ok && e.Base.Rank() == 0 {
			return fieldOf(base, e.Field)
		}
	default:
	}
	return nil
}

// Array returns an array constant. Strings take their length from the elements, if there are any.
func Array(at source.Span, t ir.Type, shape ir.Shape, elems []ir.Expr) *ir.ArrayConst {
	if t.Category == ir.Character {
		t.Len = max(t.Len, 0)
		if len(elems) > 0 {
			t.Len = elems[0].Type().Len
		}
	}
	return &ir.ArrayConst{Info: ir.Info{At: at, Of: t, Extents: shape}, Elems: elems}
}

// Elements returns the elements of a constant; a scalar has one.
func Elements(c ir.Expr) []ir.Expr {
	if array, ok := c.(*ir.ArrayConst); ok {
		return array.Elems
	}
	return []ir.Expr{c}
}

// Elementwise applies scalar to the corresponding elements of args, some of which may be nil, for
// a result of type t. It returns nil if an argument is not constant or if scalar returns nil.
func (f *Folder) Elementwise(at source.Span, t ir.Type, args []ir.Expr, scalar func([]ir.Expr) ir.Expr) ir.Expr {
	if slices.ContainsFunc(args, func(arg ir.Expr) bool { return arg != nil && compact(arg) == nil }) {
		return nil
	}
	shape := ir.CommonShape(args...)
	values := make([]ir.Expr, len(args))
	for i, arg := range args {
		if arg != nil && arg.Rank() > 0 && !slices.Equal(arg.Shape(), shape) {
			return nil
		}
		values[i] = compact(arg)
	}
	if len(shape) == 0 {
		return scalar(values)
	}
	if shape.Size() == ir.Unknown || !f.Affords(shape...) {
		return nil
	}
	elems, operands := make([]ir.Expr, shape.Size()), slices.Clone(values)
	for n := range elems {
		for i, value := range values {
			if array, ok := value.(*ir.ArrayConst); ok {
				operands[i] = array.Elems[n]
			}
		}
		if elems[n] = scalar(operands); elems[n] == nil {
			return nil
		}
	}
	return Array(at, t, shape, elems)
}

// Located returns a constant that is like c but stands at another place.
func Located(at source.Span, c ir.Expr) ir.Expr {
	info := ir.Info{At: at, Of: c.Type(), Extents: c.Shape()}
	switch c := c.(type) {
	case *ir.IntConst:
		return &ir.IntConst{Info: info, Value: c.Value, Wide: c.Wide}
	case *ir.RealConst:
		return &ir.RealConst{Info: info, Value: c.Value, Wide: c.Wide}
	case *ir.ComplexConst:
		return &ir.ComplexConst{Info: info, Re: c.Re, Im: c.Im}
	case *ir.LogicalConst:
		return &ir.LogicalConst{Info: info, Value: c.Value}
	case *ir.CharConst:
		return &ir.CharConst{Info: info, Value: c.Value}
	case *ir.ArrayConst:
		return &ir.ArrayConst{Info: info, Elems: c.Elems}
	case *ir.RecordValue:
		return &ir.RecordValue{Info: info, Fields: c.Fields}
	default:
		return c
	}
}

// query answers questions about lengths and extents that have become constant.
func query(q *ir.Query) ir.Expr {
	answer := ir.Unknown
	if q.What == ir.LenOf {
		answer = q.Object.Type().Len
	} else if d, ok := ir.IntValue(q.Dim); ok && q.What == ir.ExtentOf && d >= 1 && d <= int64(q.Object.Rank()) {
		answer = q.Object.Shape()[d-1]
	}
	if answer == ir.Unknown {
		return nil
	}
	return &ir.IntConst{Info: q.Info, Value: answer}
}
