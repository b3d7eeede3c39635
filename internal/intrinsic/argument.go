package intrinsic

import (
	"slices"
	"strings"

	"ferry/internal/ir"
)

// trait is a set of requirements on an argument.
type trait uint32

const (
	integers   trait = 1 << ir.Integer
	reals      trait = 1 << ir.Real
	complexes  trait = 1 << ir.Complex
	logicals   trait = 1 << ir.Logical
	characters trait = 1 << ir.Character
	records    trait = 1<<ir.Record | 1<<ir.Unlimited
	procedures trait = 1 << ir.Procedure

	floats     = reals | complexes
	numbers    = integers | floats
	ordered    = integers | reals | characters
	intrinsics = numbers | logicals | characters
	anyType    = intrinsics | records | 1<<ir.Address
)

const (
	optional trait = 1 << (iota + 12)
	scalar
	array
	vector
	matrix
	like        // of the type and kind of the first argument
	mixed       // with like: another kind is an extension, and the widest is used
	defaultKind // of the default kind
	doubleKind  // of the kind of double precision
	out         // a variable that the procedure defines
	inout       // with out: its value may be read or kept
	boz         // may be a BOZ constant
	unread      // may be an assumed-size or assumed-rank array
	isKind      // a KIND argument
	wide        // an integer that its helper takes in 64 bits
	allocatable // a vector that its helper allocates
	repeats     // the last argument, which may come any number of times
)

func (t trait) has(any trait) bool { return t&any != 0 }

// arg is a dummy argument.
type arg struct {
	name string
	trait
}

// The dummy arguments that many procedures have.
var (
	kindArg = arg{"kind", integers | scalar | optional | isKind}
	dimArg  = arg{"dim", integers | scalar | optional}
	maskArg = arg{"mask", logicals | optional}
)

// types spells the types that t allows.
func (t trait) types() string {
	if t&anyType == anyType {
		return "a data object"
	}
	var names []string
	for i, name := range []string{"integer", "real", "complex", "logical", "character", "of a derived type", "", "a procedure"} {
		if name != "" && t.has(integers<<i) {
			names = append(names, name)
		}
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return names[0]
}

// checkArg applies the traits of dummy argument i.
func (k *call) checkArg(i int) {
	dummy, e := k.dummy(i), k.args[i]
	t := e.Type()
	switch _, null := e.(*ir.Null); {
	case k.isBOZ(i):
		if !dummy.has(boz) {
			k.fail(i, "cannot be a BOZ constant")
		}
	case null && t.Category == ir.Address && !dummy.has(procedures):
		k.fail(i, "cannot be null() without a mold")
	case !dummy.has(1 << t.Category):
		k.fail(i, "must be %s, not %s", dummy.types(), t)
	case !dummy.has(unread) && ir.IsAssumedRank(e):
		k.fail(i, "cannot be an assumed-rank array")
	case !dummy.has(unread) && isAssumedSize(e):
		k.fail(i, "cannot be a whole assumed-size array")
	case dummy.has(like):
		k.checkLike(i)
	}
	if dummy.has(defaultKind | doubleKind) {
		k.checkSpecificKind(i)
	}
	k.checkRank(i)
	if dummy.has(out) {
		k.checkDefinable(i)
	}
}

func (k *call) checkLike(i int) {
	first, t := k.args[0].Type(), k.args[i].Type()
	switch {
	case t.Same(first) || k.isBOZ(0):
	case t.Category == first.Category && t.IsNumeric() && k.dummy(i).has(mixed):
		k.Fold.Log.Extension(k.args[i].Span(), "giving '%s' arguments of different kinds", k.name)
	default:
		k.fail(i, "must have the type and kind of '%s', which is %s, not %s", k.dummy(0).name, first, t)
	}
}

func (k *call) checkSpecificKind(i int) {
	want, t := k.specificType(k.dummy(i).trait), k.args[i].Type()
	switch {
	case t.Kind == want.Kind || k.failed:
	case t.Category == ir.Integer || k.p.args[len(k.p.args)-1].has(repeats):
		k.Fold.Log.Extension(k.args[i].Span(), "giving '%s' an argument of type %s", k.name, t)
	default:
		k.fail(i, "must be %s, not %s", want, t)
	}
}

func (k *call) checkRank(i int) {
	switch dummy, rank := k.dummy(i), k.args[i].Rank(); {
	case dummy.has(scalar) && rank != 0:
		k.fail(i, "must be a scalar")
	case dummy.has(array) && rank == 0 && !ir.IsAssumedRank(k.args[i]):
		k.fail(i, "must be an array")
	case dummy.has(vector) && rank != 1:
		k.fail(i, "must be an array of rank 1")
	case dummy.has(matrix) && rank != 2:
		k.fail(i, "must be an array of rank 2")
	}
}

func (k *call) checkDefinable(i int) {
	switch e := k.args[i]; {
	case k.failed:
	case !isVariable(e):
		k.fail(i, "must be a variable")
	case ir.HasVectorSubscript(e) && k.p.class != pureSubroutine:
		k.fail(i, "cannot have a vector subscript")
	case k.Define != nil && !k.Define(e):
		k.failed = true
	}
}

func isVariable(e ir.Expr) bool {
	root := ir.Root(e)
	return ir.IsDesignator(e) && (root == nil || root.Storage != ir.Constant) || returnsPointer(e)
}

func returnsPointer(e ir.Expr) bool {
	c, ok := e.(*ir.Call)
	return ok && c.Iface().Result != nil && c.Iface().Result.Is(ir.IsPointer)
}

// isDeclared reports whether e names a whole variable or component that has one of the attributes.
func isDeclared(e ir.Expr, attrs ir.Attr) bool { return ir.Named(e) != nil && ir.Named(e).Is(attrs) }

func isAssumedSize(e ir.Expr) bool { return ir.Named(e) != nil && ir.Named(e).Form == ir.AssumedSize }

// conforms checks that argument i is a scalar or has the given shape, which is described as what.
func (k *call) conforms(i int, shape ir.Shape, what string) {
	e := k.args[i]
	if e == nil || e.Rank() == 0 {
		return
	}
	if e.Rank() != len(shape) {
		k.fail(i, "has rank %d, but %s has rank %d", e.Rank(), what, len(shape))
		return
	}
	for d, n := range e.Shape() {
		if differ(n, shape[d]) {
			k.fail(i, "has %d elements along dimension %d, but %s has %d", n, d+1, what, shape[d])
		}
	}
}

// differ reports whether two extents or lengths are known to differ.
func differ(a, b int64) bool { return a != b && a != ir.Unknown && b != ir.Unknown }

// conformable checks the arguments of an elemental reference.
func (k *call) conformable() {
	first := slices.IndexFunc(k.args, func(e ir.Expr) bool { return e != nil && e.Rank() > 0 })
	for i := first + 1; first >= 0 && i < len(k.args); i++ {
		k.conforms(i, k.args[first].Shape(), "'"+k.dummy(first).name+"'")
	}
}

// sameLength checks that argument i, if it is a string, is as long as the first.
func (k *call) sameLength(i int) {
	if k.args[i] == nil {
		return
	}
	if first, t := k.args[0].Type(), k.args[i].Type(); t.Category == ir.Character && differ(t.Len, first.Len) {
		k.fail(i, "has length %d, but '%s' has length %d", t.Len, k.dummy(0).name, first.Len)
	}
}
