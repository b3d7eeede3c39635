package fold

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"ferry/internal/fold/bigmath"
	"ferry/internal/ir"
)

func (f *Folder) operation(e *ir.Operation) ir.Expr {
	if cond, ok := e.Args[0].(*ir.LogicalConst); ok && e.Op == ir.Choose && e.Rank() == 0 {
		return ir.Pick(cond, e.Args[1], e.Args[2])
	}
	if e.Op == ir.Paren && Value(e.Args[0]) != nil {
		return Located(e.At, Value(e.Args[0]))
	}
	return f.Elementwise(e.At, e.Of, e.Args, func(args []ir.Expr) ir.Expr { return f.scalar(e, args) })
}

// scalar applies the operator of e to scalar constants, or returns nil.
func (f *Folder) scalar(e *ir.Operation, args []ir.Expr) ir.Expr {
	info := ir.Info{At: e.At, Of: e.Of}
	switch _, null := args[0].(*ir.Null); {
	case null || e.Of.Category == ir.NoType:
		return nil
	case e.Op.IsComparison():
		return &ir.LogicalConst{Info: info, Value: Holds(e.Op, args[0], args[1])}
	}
	switch e.Op {
	case ir.Convert:
		return f.convert(info, args[0])
	case ir.Bitcast:
		data, _ := Bytes(args[0])
		return FromBytes(e.At, e.Of, data)
	case ir.MakeComplex:
		return makeComplex(info, args[0], args[1])
	case ir.Choose:
		return ir.Pick(args[0], args[1], args[2])
	case ir.Min, ir.Max:
		return extreme(e, args)
	case ir.Concat:
		if args[0].Type().Len+args[1].Type().Len > MaxLength {
			return nil
		}
		return String(e.At, e.Of.Kind, args[0].(*ir.CharConst).Value+args[1].(*ir.CharConst).Value)
	case ir.Math:
		return f.math(e.Name, info, args)
	default:
		return f.arithmetic(e.Op, info, args)
	}
}

func (f *Folder) arithmetic(op ir.Op, info ir.Info, args []ir.Expr) ir.Expr {
	switch args[0].(type) {
	case *ir.IntConst:
		return f.integerOp(op, info, args)
	case *ir.RealConst:
		return f.realOp(op, info, args)
	case *ir.ComplexConst:
		return f.complexOp(op, info, args)
	case *ir.LogicalConst:
		return logicalOp(op, info, IsTrue(args[0]), IsTrue(args[len(args)-1]))
	default:
		return nil
	}
}

// IsTrue reports whether c is the constant true.
func IsTrue(c ir.Expr) bool {
	truth, ok := c.(*ir.LogicalConst)
	return ok && truth.Value
}

func logicalOp(op ir.Op, info ir.Info, x, y bool) ir.Expr {
	c := &ir.LogicalConst{Info: info}
	switch op {
	case ir.Not:
		c.Value = !x
	case ir.And:
		c.Value = x && y
	case ir.Or:
		c.Value = x || y
	case ir.Xor:
		c.Value = x != y
	case ir.Eqv:
		c.Value = x == y
	default:
		return nil
	}
	return c
}

// Holds reports whether a comparison holds between two scalar constants of one type.
func Holds(op ir.Op, a, b ir.Expr) bool {
	if op == ir.UnsignedLess {
		return unsigned(a).Cmp(unsigned(b)) < 0
	}
	order, ordered := compare(a, b)
	if !ordered {
		return op == ir.NotEqual
	}
	switch op {
	case ir.Equal:
		return order == 0
	case ir.NotEqual:
		return order != 0
	case ir.Less:
		return order < 0
	case ir.LessEqual:
		return order <= 0
	case ir.Greater:
		return order > 0
	default:
		return order >= 0
	}
}

func compare(a, b ir.Expr) (order int, ordered bool) {
	switch a := a.(type) {
	case *ir.IntConst:
		if n, small := ir.IntValue(b); small && a.Wide == nil {
			return cmp.Compare(a.Value, n), true
		}
		return BigInt(a).Cmp(BigInt(b)), true
	case *ir.RealConst:
		if x, y := BigFloat(a), BigFloat(b); x != nil && y != nil {
			return x.Cmp(y), true
		}
	case *ir.ComplexConst:
		z := b.(*ir.ComplexConst)
		return 0, Holds(ir.Equal, a.Re, z.Re) && Holds(ir.Equal, a.Im, z.Im)
	case *ir.LogicalConst:
		return 0, a.Value == IsTrue(b)
	case *ir.CharConst:
		return compareText(a, b), true
	default:
	}
	return 0, false
}

// extreme folds MIN and MAX, which pass over a NaN.
func extreme(e *ir.Operation, args []ir.Expr) ir.Expr {
	better := ir.Greater
	if e.Op == ir.Min {
		better = ir.Less
	}
	best, length := args[0], args[0].Type().Len
	for _, arg := range args[1:] {
		if Holds(better, arg, best) || Holds(ir.NotEqual, best, best) {
			best = arg
		}
		length = max(length, arg.Type().Len)
	}
	return Located(e.At, Resized(best, length))
}

func (f *Folder) convert(info ir.Info, c ir.Expr) ir.Expr {
	z, isComplex := c.(*ir.ComplexConst)
	switch {
	case info.Of.Category == ir.Complex && isComplex:
		return makeComplex(info, f.convert(partOf(info), z.Re), f.convert(partOf(info), z.Im))
	case info.Of.Category == ir.Complex:
		return makeComplex(info, f.convert(partOf(info), c), special(partOf(info), 0))
	case isComplex:
		c = z.Re
	}
	switch info.Of.Category {
	case ir.Integer:
		return f.toInteger(info, c)
	case ir.Real:
		if x, ok := c.(*ir.RealConst); ok && (!IsFinite(x) || max(x.Of.Kind, info.Of.Kind) == 8 && x.Of.Kind == 4) {
			return special(info, x.Value)
		}
		if n := f.Overflowed[c]; n != nil {
			return f.Rounded(info, new(big.Float).SetInt(n))
		}
		return f.Rounded(info, asFloat(c))
	case ir.Logical:
		return &ir.LogicalConst{Info: info, Value: IsTrue(c) || c.Type().Category == ir.Integer && !ir.IsInt(c, 0)}
	case ir.Character:
		return FromCodes(info.At, info.Of.Kind, Codes(c))
	case ir.Address:
		if ir.IsInt(c, 0) {
			return &ir.Null{Info: info}
		}
	default:
	}
	return nil
}

func (f *Folder) toInteger(info ir.Info, c ir.Expr) ir.Expr {
	switch c := c.(type) {
	case *ir.IntConst:
		return f.checked(info, f.unwrapped(c))
	case *ir.RealConst:
		if !IsFinite(c) {
			return f.overflow(info)
		}
		n, _ := BigFloat(c).Int(nil)
		return f.checked(info, n)
	default:
		if IsTrue(c) {
			return f.Int(info, 1)
		}
		return f.Int(info, 0)
	}
}

// math folds a function of the C library. Most are left for run time if an argument is not finite.
func (f *Folder) math(name string, info ir.Info, args []ir.Expr) ir.Expr {
	switch category := args[0].Type().Category; {
	case category == ir.Integer:
		return f.integerMath(name, info, args)
	case category == ir.Real && (name == "fabs" || name == "copysign"):
		return withSign(info, args[0], len(args) == 2 && math.Signbit(args[1].(*ir.RealConst).Value))
	case name == "nextafter":
		return f.nextAfter(info, args[0], args[1])
	case slices.ContainsFunc(args, func(c ir.Expr) bool { return !IsFinite(c) }):
		return nil
	case category == ir.Complex:
		return f.complexMath(name, info, asComplex(args[0]))
	}
	return f.realMath(name, info, args)
}

func (f *Folder) nextAfter(info ir.Info, from, towards ir.Expr) ir.Expr {
	order, ordered := compare(towards, from)
	if !ordered || order == 0 {
		return nil
	}
	m, x := ModelOf(info.Of.Kind), BigFloat(from)
	if x.IsInf() {
		return Nearest(info, bigmath.CopySign(m.Huge(), x))
	}
	// Just beside x, the exponent is that of the gap to be crossed.
	exponent := m.MinExponent
	if x.Sign() != 0 {
		beside := bigmath.Add(x, bigmath.Scale(bigmath.Int(int64(order)), x.MantExp(nil)-m.Digits-2))
		exponent = max(exponent, beside.MantExp(nil))
	}
	return Nearest(info, bigmath.Add(x, bigmath.Scale(bigmath.Int(int64(order)), exponent-m.Digits)))
}
