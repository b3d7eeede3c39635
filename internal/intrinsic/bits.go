package intrinsic

import (
	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
)

func bitRows() []Procedure {
	one := []arg{{"i", integers}}
	pair := []arg{{"i", integers | boz}, {"j", integers | boz | like | mixed}}
	either := []arg{{"i", integers | logicals | boz}, {"j", integers | logicals | boz | like | mixed}}
	compared := []arg{{"i", integers | boz}, {"j", integers | boz}}
	bit := []arg{{"i", integers}, {"pos", integers}}
	shifted := []arg{{"i", integers}, {"shift", integers}}
	double := []arg{{"i", integers | boz}, {"j", integers | boz | like}, {"shift", integers}}
	mask := []arg{{"i", integers}, kindArg}
	return []Procedure{
		{Name: "not", class: direct, args: one, expand: operator(ir.Not)},
		{Name: "iand", class: direct, args: pair, expand: operator(ir.And)},
		{Name: "ior", class: direct, args: pair, expand: operator(ir.Or)},
		{Name: "ieor", class: direct, args: pair, expand: operator(ir.Xor)},
		{Name: "and", class: direct, since: extension, args: either, expand: operator(ir.And)},
		{Name: "or", class: direct, since: extension, args: either, expand: operator(ir.Or)},
		{Name: "xor", class: direct, since: extension, args: either, expand: operator(ir.Xor)},
		{Name: "btest", class: direct, args: bit, check: checkPosition, result: logicalResult, expand: expandBtest},
		{Name: "ibset", class: direct, args: bit, check: checkPosition, expand: expandIbset},
		{Name: "ibclr", class: direct, args: bit, check: checkPosition, expand: expandIbclr},
		{Name: "ibits", class: elemental, args: []arg{{"i", integers}, {"pos", integers}, {"len", integers}}, check: checkIbits, expand: expandIbits},
		{Name: "ishft", class: elemental, args: shifted, check: checkSignedShift, expand: expandIshft},
		{Name: "ishftc", class: elemental, args: []arg{{"i", integers}, {"shift", integers}, {"size", integers | optional}}, check: checkIshftc, expand: expandIshftc},
		{Name: "shiftl", class: elemental, since: diag.F2008, args: shifted, check: checkShift, expand: expandShiftl},
		{Name: "shiftr", class: elemental, since: diag.F2008, args: shifted, check: checkShift, expand: expandShiftr},
		{Name: "shifta", class: direct, since: diag.F2008, args: shifted, check: checkShift, expand: expandShifta},
		{Name: "dshiftl", class: elemental, since: diag.F2008, args: double, check: checkShift, expand: expandDshiftl},
		{Name: "dshiftr", class: elemental, since: diag.F2008, args: double, check: checkShift, expand: expandDshiftr},
		{Name: "maskl", class: elemental, since: diag.F2008, args: mask, check: checkMaskWidth, result: integerResult, expand: expandMaskl},
		{Name: "maskr", class: elemental, since: diag.F2008, args: mask, check: checkMaskWidth, result: integerResult, expand: expandMaskr},
		{
			Name: "merge_bits", class: elemental, since: diag.F2008,
			args: []arg{{"i", integers | boz}, {"j", integers | boz | like}, {"mask", integers | boz | like}}, expand: expandMergeBits,
		},
		{Name: "bge", class: direct, since: diag.F2008, args: compared, result: logicalResult, expand: compareBits(0, true)},
		{Name: "bgt", class: direct, since: diag.F2008, args: compared, result: logicalResult, expand: compareBits(1, false)},
		{Name: "ble", class: direct, since: diag.F2008, args: compared, result: logicalResult, expand: compareBits(1, true)},
		{Name: "blt", class: direct, since: diag.F2008, args: compared, result: logicalResult, expand: compareBits(0, false)},
		{Name: "leadz", class: direct, since: diag.F2008, args: one, result: integerResult, expand: mathCall("ctlz")},
		{Name: "trailz", class: direct, since: diag.F2008, args: one, result: integerResult, expand: mathCall("cttz")},
		{Name: "popcnt", class: direct, since: diag.F2008, args: one, result: integerResult, expand: mathCall("ctpop")},
		{Name: "poppar", class: direct, since: diag.F2008, args: one, result: integerResult, expand: expandPoppar},
		{
			Name: "mvbits", class: pureSubroutine,
			args:  []arg{{"from", integers}, {"frompos", integers}, {"len", integers}, {"to", integers | like | out | inout}, {"topos", integers}},
			check: checkMvbits, run: runMvbits, expand: expandMvbits,
		},
	}
}

func (k *call) width() int64 { return int64(bitSize(k.args[0].Type())) }

func checkPosition(k *call)    { k.within(1, 0, k.width()-1) }
func checkShift(k *call)       { k.within(len(k.args)-1, 0, k.width()) }
func checkSignedShift(k *call) { k.within(1, -k.width(), k.width()) }
func checkMaskWidth(k *call)   { k.within(0, 0, int64(bitSize(k.resultType()))) }
func checkIbits(k *call)       { k.checkField(1, 2) }

// checkField checks the arguments that give the position and the length of a run of bits.
func (k *call) checkField(position, length int) {
	k.within(length, 0, k.width())
	n, _ := ir.IntValue(k.args[length])
	k.within(position, 0, k.width()-n)
}

func checkIshftc(k *call) {
	size, known := ir.IntValue(k.args[2])
	if !known {
		size = k.width()
	}
	k.within(2, 1, k.width())
	k.within(1, -size, size)
	if k.args[2] != nil {
		k.args[2] = k.orDefault(2, ir.Int(ir.Int32, k.width()))
	}
}

// count returns argument i, a number of bits, as an Int32, which has room for the width of any kind.
func (x *operands) count(i int) ir.Expr { return x.as(ir.Int32, x.args[i]) }

// shift is a logical shift by an Int32 that may be the whole width.
func (x *operands) shift(op ir.Op, e, count ir.Expr) ir.Expr {
	t := e.Type()
	return ir.Pick(x.with(ir.UnsignedLess, count, bitSize(t)), x.op(op, e, x.as(t, count)), number(t, 0))
}

// lowBits returns a result in which the given number of low bits are set.
func (x *operands) lowBits(count ir.Expr) ir.Expr {
	return x.op(ir.Not, x.shift(ir.ShiftLeft, number(x.result, -1), count))
}

// minus subtracts counts of bits, keeping constants constant.
func (x *operands) minus(a, b ir.Expr) ir.Expr {
	m, aKnown := ir.IntValue(a)
	if n, bKnown := ir.IntValue(b); aKnown && bKnown {
		return ir.Int(ir.Int32, m-n)
	}
	return x.op(ir.Sub, a, b)
}

// rest returns how many bits of the result lie beyond the given number.
func (x *operands) rest(count ir.Expr) ir.Expr {
	return x.minus(number(ir.Int32, bitSize(x.result)), count)
}

func (x *operands) bit() ir.Expr {
	t := x.args[0].Type()
	return x.op(ir.ShiftLeft, number(t, 1), x.as(t, x.args[1]))
}

func (x *operands) mergeBits(set, unset, mask ir.Expr) ir.Expr {
	return x.op(ir.Or, x.op(ir.And, set, mask), x.op(ir.And, unset, x.op(ir.Not, mask)))
}

func expandBtest(x *operands) ir.Expr {
	return x.with(ir.NotEqual, x.op(ir.And, x.args[0], x.bit()), 0)
}
func expandIbset(x *operands) ir.Expr     { return x.op(ir.Or, x.args[0], x.bit()) }
func expandIbclr(x *operands) ir.Expr     { return x.op(ir.And, x.args[0], x.op(ir.Not, x.bit())) }
func expandShiftl(x *operands) ir.Expr    { return x.shift(ir.ShiftLeft, x.args[0], x.count(1)) }
func expandShiftr(x *operands) ir.Expr    { return x.shift(ir.ShiftRight, x.args[0], x.count(1)) }
func expandIbits(x *operands) ir.Expr     { return x.op(ir.And, expandShiftr(x), x.lowBits(x.count(2))) }
func expandMaskr(x *operands) ir.Expr     { return x.lowBits(x.count(0)) }
func expandMaskl(x *operands) ir.Expr     { return x.op(ir.Not, x.lowBits(x.rest(x.count(0)))) }
func expandPoppar(x *operands) ir.Expr    { return x.with(ir.And, x.math("ctpop", x.args[0]), 1) }
func expandMergeBits(x *operands) ir.Expr { return x.mergeBits(x.args[0], x.args[1], x.args[2]) }
func expandDshiftl(x *operands) ir.Expr   { return x.doubleShift(x.count(2)) }
func expandDshiftr(x *operands) ir.Expr   { return x.doubleShift(x.rest(x.count(2))) }

func (x *operands) doubleShift(left ir.Expr) ir.Expr {
	return x.op(ir.Or, x.shift(ir.ShiftLeft, x.args[0], left), x.shift(ir.ShiftRight, x.args[1], x.rest(left)))
}

func expandShifta(x *operands) ir.Expr {
	return x.op(ir.ShiftRightSigned, x.args[0], x.as(x.result, x.with(ir.Min, x.count(1), bitSize(x.result)-1)))
}

func expandIshft(x *operands) ir.Expr {
	right := x.shift(ir.ShiftRight, x.args[0], x.minus(number(ir.Int32, 0), x.count(1)))
	return ir.Pick(x.with(ir.GreaterEqual, x.count(1), 0), expandShiftl(x), right)
}

func expandIshftc(x *operands) ir.Expr {
	i, count := x.args[0], x.count(1)
	if x.args[2] == nil {
		return x.math("fshl", i, i, x.as(x.result, count))
	}
	size := x.count(2)
	left, mask := ir.Pick(x.with(ir.Less, count, 0), x.op(ir.Add, count, size), count), x.lowBits(size)
	rotated := x.op(ir.Or, x.shift(ir.ShiftLeft, i, left), x.shift(ir.ShiftRight, x.op(ir.And, i, mask), x.minus(size, left)))
	return x.mergeBits(rotated, i, mask)
}

// compareBits asks whether argument number lesser is below the other, or is not. The shorter gets leading zeros.
func compareBits(lesser int, negated bool) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr {
		t := commonType(x.args[0].Type(), x.args[1].Type())
		below := x.op(ir.UnsignedLess, x.zeroExtend(t, x.args[lesser]), x.zeroExtend(t, x.args[1-lesser]))
		if negated {
			return x.op(ir.Not, below)
		}
		return below
	}
}

func (x *operands) zeroExtend(t ir.Type, e ir.Expr) ir.Expr {
	if e.Type().Kind >= t.Kind {
		return x.as(t, e)
	}
	ones, _ := fold.Bytes(number(e.Type(), -1))
	return x.op(ir.And, x.as(t, e), fold.FromBytes(x.at, t, ones))
}

func checkMvbits(k *call) {
	k.conformable()
	if k.args[3].Rank() == 0 && ir.CommonShape(k.args...) != nil {
		k.fail(3, "must be an array, since another argument is one")
	}
	k.checkField(1, 2)
	k.checkField(4, 2)
}

func runMvbits(b *block) {
	to := b.args[3]
	b.assign(to, &ir.Intrinsic{Info: ir.Info{At: b.at, Of: to.Type(), Extents: to.Shape()}, Name: b.p.Name, Args: b.args, Elemental: true})
}

func expandMvbits(x *operands) ir.Expr {
	moved := x.shift(ir.ShiftLeft, expandShiftr(x), x.count(4))
	return x.mergeBits(moved, x.args[3], x.shift(ir.ShiftLeft, x.lowBits(x.count(2)), x.count(4)))
}
