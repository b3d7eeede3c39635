package intrinsic

import (
	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

func inquiryRows() []Procedure {
	const object = anyType | unread
	bounded := []arg{{"array", object | array}, dimArg, kindArg}
	return []Procedure{
		{Name: "size", class: inquiry, args: bounded, check: checkUpperBounds, result: integerResult, fold: foldSize},
		{Name: "lbound", class: inquiry, args: bounded, check: checkDim, result: integerResult, shape: onePerDimension, fold: foldBounds(lowerBound)},
		{Name: "ubound", class: inquiry, args: bounded, check: checkUpperBounds, result: integerResult, shape: onePerDimension, fold: foldBounds(upperBound)},
		{Name: "shape", class: inquiry, args: []arg{{"source", object}, kindArg}, check: checkSized, result: integerResult, shape: onePerDimension, fold: foldBounds(extent)},
		{Name: "rank", class: inquiry, since: diag.F2018, args: []arg{{"a", object}}, build: buildRank},
		{Name: "is_contiguous", class: inquiry, since: diag.F2008, args: []arg{{"array", object | array}}, build: buildIsContiguous},
		{Name: "storage_size", class: inquiry, since: diag.F2008, args: []arg{{"a", object}, kindArg}, build: buildStorageSize},
		{Name: "sizeof", class: inquiry, since: extension, args: []arg{{"x", object}}, check: checkSized, build: buildSizeof},
		{Name: "loc", class: inquiry, since: extension, args: []arg{{"x", object | procedures}}, build: buildLoc},
		{Name: "present", class: inquiry, args: []arg{{"a", object | procedures}}, build: buildPresent},
		{Name: "allocated", class: inquiry, args: []arg{{"array", object | optional}, {"scalar", object | optional}}, build: buildAllocated},
		{
			Name: "associated", class: inquiry, args: []arg{{"pointer", object | procedures}, {"target", object | procedures | optional}},
			check: checkAssociated, result: logicalResult, build: buildAssociated,
		},
		{Name: "null", class: inquiry, args: []arg{{"mold", object | procedures | optional}}, build: buildNull},
		{Name: "same_type_as", class: inquiry, since: diag.F2003, args: []arg{{"a", records | unread}, {"b", records | unread}}, check: checkExtensible, build: buildSameTypeAs},
		{Name: "extends_type_of", class: inquiry, since: diag.F2003, args: []arg{{"a", records | unread}, {"mold", records | unread}}, check: checkExtensible, build: buildExtendsTypeOf},
	}
}

// checkDimAt checks that argument i names a dimension of the first argument.
func (k *call) checkDimAt(i int) {
	if ir.IsAssumedRank(k.args[0]) {
		k.within(i, 1, layout.MaxRank)
	} else {
		k.within(i, 1, int64(k.args[0].Rank()))
	}
}

func checkDim(k *call) { k.checkDimAt(1) }

func checkSized(k *call) {
	if isAssumedSize(k.args[0]) {
		k.fail(0, "is an assumed-size array, whose last extent is not known")
	}
}

func checkUpperBounds(k *call) {
	checkDim(k)
	if k.args[1] == nil || ir.IsInt(k.args[1], int64(k.args[0].Rank())) {
		checkSized(k)
	}
}

func onePerDimension(k *call) ir.Shape {
	switch {
	case k.p.args[1] == dimArg && k.args[1] != nil:
		return nil
	case ir.IsAssumedRank(k.args[0]):
		return ir.Shape{ir.Unknown}
	}
	return ir.Shape{int64(k.args[0].Rank())}
}

// sizeOf returns the number of elements of e, as an Int64.
func sizeOf(e ir.Expr) ir.Expr {
	if n := e.Shape().Size(); n != ir.Unknown && !ir.IsAssumedRank(e) {
		return ir.I64(n)
	}
	return &ir.Intrinsic{Info: ir.Info{At: e.Span(), Of: ir.Int64}, Name: "size", Args: []ir.Expr{e, nil}}
}

func foldSize(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
	if e.Args[1] != nil {
		return foldBounds(extent)(f, e)
	}
	if n, ok := ir.IntValue(sizeOf(e.Args[0])); ok {
		return f.Int(e.Info, n)
	}
	return nil
}

func extent(e ir.Expr, d int) (int64, bool) { return e.Shape()[d], e.Shape()[d] != ir.Unknown }

// declaredLower returns the lower bound that a dimension has if it is not empty.
func declaredLower(e ir.Expr, d int) (int64, bool) {
	if !ir.IsWholeArray(e) {
		return 1, true
	}
	lower, known := ir.Named(e).Dims[d].ConstantLower()
	return lower, known && ir.Named(e).Form != ir.Deferred
}

func lowerBound(e ir.Expr, d int) (int64, bool) {
	n, sized := extent(e, d)
	if n == 0 {
		return 1, true
	}
	lower, known := declaredLower(e, d)
	return lower, known && (lower == 1 || sized || isAssumedSize(e) && d == e.Rank()-1)
}

func upperBound(e ir.Expr, d int) (int64, bool) {
	n, sized := extent(e, d)
	lower, known := lowerBound(e, d)
	return lower + n - 1, sized && known
}

// foldBounds folds an inquiry about one dimension or about all, as far as the declaration answers it.
func foldBounds(answer func(e ir.Expr, d int) (int64, bool)) func(*fold.Folder, *ir.Intrinsic) ir.Expr {
	return func(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
		object := e.Args[0]
		one := func(d int64) ir.Expr {
			if d >= 0 && d < int64(object.Rank()) {
				if n, known := answer(object, int(d)); known {
					return f.Int(elementOf(e), n)
				}
			}
			return nil
		}
		if e.Rank() == 0 {
			dim, _ := ir.IntValue(e.Args[1])
			return one(dim - 1)
		}
		if ir.IsAssumedRank(object) {
			return nil
		}
		return tabulate(f, e, ir.Shape{int64(object.Rank())}, one)
	}
}

func buildRank(k *call) ir.Expr {
	if ir.IsAssumedRank(k.args[0]) {
		return k.convert(k.integer(), ir.Ask(ir.RankOf, k.args[0]))
	}
	return number(k.integer(), k.args[0].Rank())
}

func (k *call) truth(value bool) ir.Expr { return k.convert(k.logical(), ir.Truth(value)) }

// ask answers a question about e with a default logical.
func (k *call) ask(what ir.Question, e ir.Expr) ir.Expr {
	q := ir.Ask(what, e)
	q.At = k.at
	return k.convert(k.logical(), q)
}

func buildIsContiguous(k *call) ir.Expr {
	e := k.args[0]
	if ir.IsSimplyContiguous(e) || !ir.IsDesignator(e) && !returnsPointer(e) {
		return k.truth(true)
	}
	return k.ask(ir.IsContiguous, e)
}

// elementBytes returns the size of one element of e, as an Int64.
func elementBytes(e ir.Expr) ir.Expr {
	switch t := e.Type(); {
	case t.Class && t.Category == ir.Record && ir.IsCell(e):
		return ir.Pick(ir.Ask(ir.HasData, e), ir.Ask(ir.ElemBytesOf, e), ir.I64(layout.Size(t)))
	case t.Class || t.Category == ir.Unlimited:
		return ir.Ask(ir.ElemBytesOf, e)
	case t.Category == ir.Character:
		return ir.Times(lengthOf(e), ir.I64(int64(t.Kind)))
	default:
		return ir.I64(layout.Size(t))
	}
}

func bytesOf(e ir.Expr) ir.Expr { return ir.Times(elementBytes(e), sizeOf(e)) }

func buildStorageSize(k *call) ir.Expr {
	return k.convert(integerResult(k), k.Fold.Expr(ir.Times(elementBytes(k.args[0]), ir.I64(8))))
}

func buildSizeof(k *call) ir.Expr {
	return k.Fold.Expr(bytesOf(k.args[0]))
}

func buildLoc(k *call) ir.Expr {
	e := k.args[0]
	if !ir.IsDesignator(e) && !returnsPointer(e) && e.Type().Category != ir.Procedure {
		k.fail(0, "must be a variable or a procedure")
	}
	if root := ir.Root(e); root != nil && !root.Is(ir.IsPointer) && root.Storage != ir.Constant {
		root.Attrs |= ir.Target
	}
	return ir.Apply(k.at, ir.Convert, ir.Int64, ir.Ask(ir.AddressOf, e))
}

func buildPresent(k *call) ir.Expr {
	if !isDeclared(k.args[0], ir.Optional) {
		k.fail(0, "must be the name of an optional dummy argument")
	}
	return k.ask(ir.IsPresent, k.args[0])
}

func buildAllocated(k *call) ir.Expr {
	if (k.args[0] == nil) == (k.args[1] == nil) {
		k.report(k.at, "'allocated' takes exactly one argument")
		return nil
	}
	i := 0
	if k.args[0] == nil {
		i = 1
	}
	if !isDeclared(k.args[i], ir.Allocatable) {
		k.fail(i, "must be an allocatable variable")
	}
	return k.ask(ir.HasData, k.args[i])
}

func isPointer(e ir.Expr) bool {
	_, null := e.(*ir.Null)
	return null || isDeclared(e, ir.IsPointer) || returnsPointer(e)
}

// isTarget reports whether a pointer may point at e.
func isTarget(e ir.Expr) bool {
	for ; e != nil; e = ir.Parent(e) {
		if _, loaded := e.(*ir.Deref); loaded || isPointer(e) || isDeclared(e, ir.Target) {
			return true
		}
	}
	return false
}

// related reports whether objects of two declared types could have one dynamic type.
func related(a, b ir.Type) bool {
	if a.Category == ir.Record && b.Category == ir.Record {
		return a.Record.Extends(b.Record) || b.Record.Extends(a.Record)
	}
	return a.Same(b) || a.Category == ir.Unlimited || b.Category == ir.Unlimited
}

func checkAssociated(k *call) {
	pointer, target := k.args[0], k.args[1]
	switch _, null := target.(*ir.Null); {
	case !isPointer(pointer):
		k.fail(0, "must be a pointer")
	case target == nil || null:
	case !related(pointer.Type(), target.Type()):
		k.fail(1, "is %s, but the pointer is %s", target.Type(), pointer.Type())
	case !isTarget(target) && target.Type().Category != ir.Procedure:
		k.fail(1, "must be a pointer or have the TARGET attribute")
	case pointer.Rank() != target.Rank() && !ir.IsAssumedRank(pointer) && !ir.IsAssumedRank(target):
		k.fail(1, "has rank %d, but the pointer has rank %d", target.Rank(), pointer.Rank())
	}
}

func buildAssociated(k *call) ir.Expr {
	_, pointerIsNull := k.args[0].(*ir.Null)
	switch _, targetIsNull := k.args[1].(*ir.Null); {
	case pointerIsNull || targetIsNull:
		return k.truth(false)
	case k.args[1] == nil && ir.IsCell(k.args[0]):
		return k.ask(ir.HasData, k.args[0])
	}
	return k.intrinsic()
}

func buildNull(k *call) ir.Expr {
	null, mold := &ir.Null{Info: ir.Info{At: k.at, Of: ir.Pointer}}, k.args[0]
	if mold == nil {
		return null
	}
	if !isPointer(mold) && !ir.IsCell(mold) {
		k.fail(0, "must be a pointer or an allocatable")
	}
	null.Of, null.Extents = mold.Type(), mold.Shape()
	return null
}

func checkExtensible(k *call) {
	for i, e := range k.args {
		if t := e.Type(); !t.Class && (t.Record == nil || t.Record.Sequence || t.Record.BindC) {
			k.fail(i, "must have an extensible type, not %s", t)
		}
	}
}

func typeTable(e ir.Expr) ir.Expr {
	if e.Type().Class {
		return ir.Ask(ir.TypeTableOf, e)
	}
	return ir.TableFor(e.Type())
}

// ifTyped returns value, unless e is unlimited polymorphic and has no data, and so no dynamic type.
func ifTyped(e, value ir.Expr, otherwise bool) ir.Expr {
	if e.Type().Category == ir.Unlimited && ir.IsCell(e) {
		return ir.Pick(ir.Ask(ir.HasData, e), value, ir.Truth(otherwise))
	}
	return value
}

func buildSameTypeAs(k *call) ir.Expr {
	a, b := k.args[0], k.args[1]
	if s, t := a.Type(), b.Type(); !s.Class && !t.Class || !related(s, t) {
		return k.truth(s.Same(t))
	}
	same := ir.Apply(k.at, ir.Equal, ir.Bool, typeTable(a), typeTable(b))
	return k.convert(k.logical(), ifTyped(a, ifTyped(b, same, false), false))
}

func buildExtendsTypeOf(k *call) ir.Expr {
	a, mold := k.args[0], k.args[1]
	if s, t := a.Type(), mold.Type(); !s.Class && !t.Class || !related(s, t) {
		return k.truth(s.Record.Extends(t.Record))
	}
	extends := ir.Apply(k.at, ir.ExtendsType, ir.Bool, typeTable(a), typeTable(mold))
	return k.convert(k.logical(), ifTyped(mold, ifTyped(a, extends, false), true))
}
