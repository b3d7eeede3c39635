package intrinsic

import (
	"slices"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/fold/bigmath"
	"ferry/internal/ir"
)

func reductionRows() []Procedure {
	masked := func(types trait) []arg { return []arg{{"array", types | array}, dimArg, maskArg} }
	truths := []arg{{"mask", logicals | array}, dimArg, kindArg}
	back := arg{"back", logicals | scalar | optional}
	located := []arg{{"array", ordered | array}, dimArg, maskArg, kindArg, back}
	return []Procedure{
		{Name: "sum", class: transformational, args: masked(numbers), shape: reducedShape, fold: foldReduction(combining(ir.Add, 0))},
		{Name: "product", class: transformational, args: masked(numbers), shape: reducedShape, fold: foldReduction(combining(ir.Mul, 1))},
		{Name: "maxval", class: transformational, args: masked(ordered), shape: reducedShape, fold: foldReduction(extremeOf(ir.Max))},
		{Name: "minval", class: transformational, args: masked(ordered), shape: reducedShape, fold: foldReduction(extremeOf(ir.Min))},
		{Name: "iall", class: transformational, since: diag.F2008, args: masked(integers), shape: reducedShape, fold: foldReduction(combining(ir.And, -1))},
		{Name: "iany", class: transformational, since: diag.F2008, args: masked(integers), shape: reducedShape, fold: foldReduction(combining(ir.Or, 0))},
		{Name: "iparity", class: transformational, since: diag.F2008, args: masked(integers), shape: reducedShape, fold: foldReduction(combining(ir.Xor, 0))},
		{Name: "all", class: transformational, args: truths[:2], shape: reducedShape, fold: foldReduction(combining(ir.And, 1))},
		{Name: "any", class: transformational, args: truths[:2], shape: reducedShape, fold: foldReduction(combining(ir.Or, 0))},
		{Name: "parity", class: transformational, since: diag.F2008, args: truths[:2], shape: reducedShape, fold: foldReduction(combining(ir.Xor, 0))},
		{Name: "count", class: transformational, args: truths, result: integerResult, shape: reducedShape, fold: foldReduction(combining(ir.Add, 0))},
		{Name: "norm2", class: transformational, since: diag.F2008, args: []arg{{"x", reals | array}, dimArg}, shape: reducedShape, fold: foldReduction(norm2)},
		{Name: "maxloc", class: transformational, args: located, result: integerResult, shape: locationShape, fold: foldExtremeLocation(ir.Greater)},
		{Name: "minloc", class: transformational, args: located, result: integerResult, shape: locationShape, fold: foldExtremeLocation(ir.Less)},
		{
			Name: "findloc", class: transformational, since: diag.F2008,
			args:  []arg{{"array", intrinsics | array}, {"value", intrinsics | scalar}, dimArg, maskArg, kindArg, back},
			check: toCommonType, result: integerResult, shape: locationShape, fold: foldFindloc,
		},
		{
			Name: "reduce", class: transformational, since: diag.F2018,
			args:  []arg{{"array", anyType | array}, {"operation", procedures}, dimArg, maskArg, {"identity", anyType | scalar | like | optional}, {"ordered", logicals | scalar | optional}},
			check: checkReduce, shape: reducedShape,
		},
		{
			Name: "dot_product", class: transformational, args: []arg{{"vector_a", numbers | logicals | vector}, {"vector_b", numbers | logicals | vector}},
			check: toCommonType, shape: productShape, fold: foldProduct(true),
		},
		{
			Name: "matmul", class: transformational, args: []arg{{"matrix_a", numbers | logicals | array}, {"matrix_b", numbers | logicals | array}},
			check: checkMatmul, shape: productShape, fold: foldProduct(false),
		},
	}
}

// without returns a shape that lacks the dimension that dim names, which need not be constant.
func without(shape ir.Shape, dim ir.Expr) ir.Shape {
	if len(shape) == 1 {
		return nil
	}
	if d, ok := ir.IntValue(dim); ok && d >= 1 && d <= int64(len(shape)) {
		return slices.Concat(shape[:d-1], shape[d:])
	}
	return unknownShape(len(shape) - 1)
}

func unknownShape(rank int) ir.Shape { return slices.Repeat(ir.Shape{ir.Unknown}, rank) }

// reducedShape also checks DIM and MASK.
func reducedShape(k *call) ir.Shape {
	if mask := slices.Index(k.p.args, maskArg); mask >= 0 {
		k.conforms(mask, k.args[0].Shape(), "'array'")
	}
	dim := slices.Index(k.p.args, dimArg)
	if k.checkDimAt(dim); k.args[dim] == nil {
		return nil
	}
	return without(k.args[0].Shape(), k.args[dim])
}

func locationShape(k *call) ir.Shape {
	shape := reducedShape(k)
	if k.args[slices.Index(k.p.args, dimArg)] == nil {
		return ir.Shape{int64(k.args[0].Rank())}
	}
	return shape
}

// checkReduce applies the rules for OPERATION (F2018 16.9.161).
func checkReduce(k *call) {
	element, operation := k.args[0].Type(), k.args[1].Type().Iface
	suits := func(v *ir.Var) bool {
		return v.Type.Same(element) && !v.Type.Class && !differ(v.Type.Len, element.Len) &&
			v.Rank() == 0 && v.Form != ir.AssumedRank && !v.IsIndirect() && !v.Is(ir.Optional)
	}
	switch {
	case element.Class:
		k.fail(0, "cannot be polymorphic")
	case operation.Result == nil || !operation.Is(ir.Pure) || len(operation.Params) != 2:
		k.fail(1, "must be a pure function of two arguments")
	case !suits(operation.Result) || !suits(operation.Params[0]) || !suits(operation.Params[1]):
		k.fail(1, "must take and return plain scalars of type %s", element)
	}
	k.sameLength(4)
}

// toCommonType converts the first two arguments as an operator would.
func toCommonType(k *call) {
	a, b := k.args[0].Type(), k.args[1].Type()
	switch {
	case a.IsNumeric() && b.IsNumeric(), a.Category == ir.Logical && b.Category == ir.Logical:
		t := commonType(a, b)
		k.args[0], k.args[1] = k.convert(t, k.args[0]), k.convert(t, k.args[1])
	case !a.Same(b):
		k.fail(1, "is %s, which does not go with %s", b, a)
	}
}

func checkMatmul(k *call) {
	for i, e := range k.args {
		if e.Rank() > 2 {
			k.fail(i, "must be an array of rank 1 or 2")
		}
	}
	if k.args[0].Rank() == 1 && k.args[1].Rank() == 1 {
		k.fail(1, "must have rank 2, since 'matrix_a' has rank 1")
	}
	toCommonType(k)
}

func outerShape(a, b ir.Shape) ir.Shape { return slices.Concat(a[:len(a)-1], b[1:]) }

func productShape(k *call) ir.Shape {
	a, b := k.args[0].Shape(), k.args[1].Shape()
	if differ(a[len(a)-1], b[0]) {
		k.fail(1, "has %d elements along dimension 1, but '%s' has %d along dimension %d", b[0], k.dummy(0).name, a[len(a)-1], len(a))
	}
	return outerShape(a, b)
}

// lane is a run of a constant array along one dimension, or the whole of it.
type lane struct{ first, stride, length int64 }

func (l lane) at(i int64) int64 { return l.first + i*l.stride }

// laneAt returns run number n along dimension d, counted from 0.
func laneAt(shape ir.Shape, d int, n int64) lane {
	stride := shape[:d].Size()
	return lane{n%stride + n/stride*stride*shape[d], stride, shape[d]}
}

// dimension returns a constant DIM argument, counted from 0.
func dimension(dim ir.Expr, rank int) (int, bool) {
	d, ok := ir.IntValue(dim)
	return int(d - 1), ok && d >= 1 && d <= int64(rank)
}

// selection is the elements of a lane that a mask lets through, with their positions in it counted from 1.
type selection struct {
	values    []ir.Expr
	positions []int64
}

// reduceLanes applies reduce to each lane of a constant array, or to all of it if dim is nil.
func reduceLanes(f *fold.Folder, e *ir.Intrinsic, array, dim, mask ir.Expr, reduce func(selection) ir.Expr) ir.Expr {
	elems := fold.Elements(array)
	selected := func(l lane) ir.Expr {
		var s selection
		for i := range l.length {
			if mask == nil || fold.IsTrue(elementAt(mask, l.at(i))) {
				s.values, s.positions = append(s.values, elems[l.at(i)]), append(s.positions, i+1)
			}
		}
		return reduce(s)
	}
	if !isScalarOr(mask, array.Shape()) {
		return nil
	}
	if dim == nil {
		return selected(lane{0, 1, int64(len(elems))})
	}
	d, ok := dimension(dim, array.Rank())
	if !ok {
		return nil
	}
	return tabulate(f, e, without(array.Shape(), dim), func(n int64) ir.Expr { return selected(laneAt(array.Shape(), d, n)) })
}

// reducer folds values into one. Its operands have the type of the result and a folder.
type reducer func(x *operands, values []ir.Expr) ir.Expr

func scalarsOf(f *fold.Folder, e *ir.Intrinsic) *operands {
	return &operands{at: e.At, result: e.Of, folder: f}
}

func foldReduction(reduce reducer) func(*fold.Folder, *ir.Intrinsic) ir.Expr {
	return onConstants(func(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
		args = append(args, nil) // for those that have no MASK
		return reduceLanes(f, e, args[0], args[1], args[2], func(s selection) ir.Expr {
			return fold.Value(reduce(scalarsOf(f, e), s.values))
		})
	})
}

func combining(op ir.Op, identity int64) reducer {
	return func(x *operands, values []ir.Expr) ir.Expr {
		total := x.as(x.result, ir.I64(identity))
		for _, value := range values {
			total = x.op(op, total, x.as(x.result, value))
		}
		return total
	}
}

func extremeOf(op ir.Op) reducer {
	return func(x *operands, values []ir.Expr) ir.Expr {
		if len(values) == 0 {
			return x.leastExtreme(op)
		}
		best := values[0]
		for _, value := range values[1:] {
			best = x.op(op, best, value)
		}
		return best
	}
}

// leastExtreme returns the maximum or minimum of no values.
func (x *operands) leastExtreme(op ir.Op) ir.Expr {
	switch t := x.result; {
	case t.Category == ir.Character && op == ir.Max:
		return fold.String(x.at, t.Kind, strings.Repeat("\x00", int(max(t.Len, 0))*int(t.Kind)))
	case t.Category == ir.Character:
		return fold.String(x.at, t.Kind, strings.Repeat("\xff", int(max(t.Len, 0))*int(t.Kind)))
	case op == ir.Min:
		return huge(t)
	case t.Category == ir.Integer:
		return x.op(ir.Not, huge(t))
	default:
		return x.op(ir.Neg, huge(t))
	}
}

func norm2(x *operands, values []ir.Expr) ir.Expr {
	squares := bigmath.Int(0)
	for _, value := range values {
		if !fold.IsFinite(value) {
			return nil
		}
		squares = bigmath.Add(squares, bigmath.Mul(fold.BigFloat(value), fold.BigFloat(value)))
	}
	return x.folder.Rounded(ir.Info{At: x.at, Of: x.result}, bigmath.Sqrt(squares))
}

// locate folds a search, where find gives the index of the value sought or -1. Rest holds DIM, MASK and BACK.
func locate(f *fold.Folder, e *ir.Intrinsic, array ir.Expr, rest []ir.Expr, find func([]ir.Expr) int) ir.Expr {
	return reduceLanes(f, e, array, rest[0], rest[1], func(s selection) ir.Expr {
		if fold.IsTrue(rest[2]) {
			slices.Reverse(s.values)
			slices.Reverse(s.positions)
		}
		position := int64(0)
		if i := find(s.values); i >= 0 {
			position = s.positions[i]
		}
		if rest[0] != nil {
			return f.Int(elementOf(e), position)
		}
		return tabulate(f, e, ir.Shape{int64(array.Rank())}, func(d int64) ir.Expr {
			if position == 0 {
				return f.Int(elementOf(e), 0)
			}
			return f.Int(elementOf(e), (position-1)/array.Shape()[:d].Size()%array.Shape()[d]+1)
		})
	})
}

func foldExtremeLocation(better ir.Op) func(*fold.Folder, *ir.Intrinsic) ir.Expr {
	isNaN := func(c ir.Expr) bool { return fold.Holds(ir.NotEqual, c, c) }
	return onConstants(func(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
		return locate(f, e, args[0], args[1:], func(values []ir.Expr) int {
			best := -1
			for i, value := range values {
				if best < 0 || fold.Holds(better, value, values[best]) || isNaN(values[best]) && !isNaN(value) {
					best = i
				}
			}
			return best
		})
	})
}

var foldFindloc = onConstants(func(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
	return locate(f, e, args[0], args[2:], func(values []ir.Expr) int {
		return slices.IndexFunc(values, func(value ir.Expr) bool { return fold.Holds(ir.Equal, value, args[1]) })
	})
})

// foldProduct folds MATMUL and DOT_PRODUCT, which conjugates its first argument.
func foldProduct(conjugate bool) func(*fold.Folder, *ir.Intrinsic) ir.Expr {
	return onConstants(func(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
		x, a, b := scalarsOf(f, e), args[0], args[1]
		shape, rows, inner := outerShape(a.Shape(), b.Shape()), a.Shape()[:a.Rank()-1].Size(), b.Shape()[0]
		if a.Shape()[a.Rank()-1] != inner || !f.Affords(shape.Size(), inner) {
			return nil
		}
		add, multiply := ir.Add, ir.Mul
		if e.Of.Category == ir.Logical {
			add, multiply = ir.Or, ir.And
		}
		return tabulate(f, e, shape, func(n int64) ir.Expr {
			terms := make([]ir.Expr, inner)
			for i := range inner {
				left := elementAt(a, n%rows+i*rows)
				if x.args = []ir.Expr{left}; conjugate && e.Of.Category == ir.Complex {
					left = f.Expr(expandConjg(x))
				}
				terms[i] = x.op(multiply, left, elementAt(b, i+n/rows*inner))
			}
			return fold.Value(combining(add, 0)(x, terms))
		})
	})
}
