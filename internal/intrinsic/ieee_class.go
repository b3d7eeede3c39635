package intrinsic

import (
	"ferry/internal/fold"
	"ferry/internal/ir"
)

// The numbers in an ieee_class_type. A negative class has the opposite of its positive one.
const (
	zeroClass = iota + 1
	subnormalClass
	normalClass
	infiniteClass
	quietClass
	signalingClass
)

const classID = "ieee_arithmetic.ieee_class_type"

func classType() *ir.RecordType {
	field := &ir.Var{Name: "number", Type: ir.Int32, Storage: ir.Field, Attrs: ir.Private}
	return &ir.RecordType{Name: "ieee_class_type", ID: classID, Module: "ieee_arithmetic", Fields: []*ir.Var{field}}
}

// patterns are the bits of some positive reals. Classes are read and written as bits, so that no flag is raised.
type patterns struct{ sign, infinity, leastNormal, one, quiet, signaling ir.Expr }

func patternsOf(t ir.Type) patterns {
	x := &operands{folder: &fold.Folder{}}
	bit := func(n int) ir.Expr { return x.with(ir.ShiftLeft, number(bitsType(t), 1), n) }
	fraction := digits(t) - 1
	p := patterns{sign: bit(bitSize(t) - 1), leastNormal: bit(fraction), one: x.bitsOf(number(t, 1)), quiet: bit(fraction - 1), signaling: bit(fraction - 2)}
	p.infinity = x.op(ir.Or, p.one, bit(bitSize(t)-2))
	return p
}

// checkClass replaces a scalar class by its number.
func checkClass(k *call) {
	if k.requireType(1, classID) && k.args[1].Rank() == 0 {
		k.args[1] = k.field(k.args[1])
	}
}

func expandValue(x *operands) ir.Expr {
	p, class := patternsOf(x.result), x.args[1]
	if class.Type().Category == ir.Record {
		class = fieldOf(class)
	}
	none := number(p.sign.Type(), 0)
	bits := none
	for i, pattern := range []ir.Expr{p.quiet, p.one, p.infinity, x.op(ir.Or, p.infinity, p.quiet), x.op(ir.Or, p.infinity, p.signaling)} {
		bits = ir.Pick(x.with(ir.Equal, class, subnormalClass+i), pattern, ir.Pick(x.with(ir.Equal, class, -subnormalClass-i), pattern, bits))
	}
	return x.fromBits(x.op(ir.Or, bits, ir.Pick(x.with(ir.Less, class, 0), p.sign, none)))
}

func expandClass(x *operands) ir.Expr {
	p, bits := patternsOf(x.args[0].Type()), x.bitsOf(x.args[0])
	size := x.op(ir.And, bits, x.op(ir.Not, p.sign))
	sign := ir.Pick(x.op(ir.Equal, size, bits), number(ir.Int32, 1), number(ir.Int32, -1))
	class := func(n int) ir.Expr { return number(ir.Int32, n) }
	below := func(limit ir.Expr, n int, otherwise ir.Expr) ir.Expr {
		return ir.Pick(x.op(ir.Less, size, limit), class(n), otherwise)
	}
	ordinary := below(number(size.Type(), 1), zeroClass, below(p.leastNormal, subnormalClass, below(p.infinity, normalClass, class(infiniteClass))))
	nan := below(x.op(ir.Or, p.infinity, p.quiet), signalingClass, class(quietClass))
	return &ir.RecordValue{Info: ir.Info{At: x.at, Of: x.result}, Fields: []ir.Expr{ir.Pick(x.op(ir.Greater, size, p.infinity), nan, x.op(ir.Mul, sign, ordinary))}}
}
