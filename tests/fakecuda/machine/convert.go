package machine

import (
	"math"
	"math/big"
)

var integerRoundings = map[string]func(float64) float64{
	"rni": math.RoundToEven, "rzi": math.Trunc, "rmi": math.Floor, "rpi": math.Ceil,
}

func decodeConvert(d *decoder) step {
	to := d.scalar()
	from := d.scalar()
	op := d.conversion(to, from)
	if exact := op; d.has("ftz") {
		op = func(a uint64) uint64 { return to.flushSingle(exact(from.flushSingle(a))) }
	}
	if unbounded := op; to.real() && d.has("sat") {
		op = func(a uint64) uint64 { return to.saturate(unbounded(a)) }
	}
	return d.unary(from, op)
}

func (s scalar) flushSingle(v uint64) uint64 {
	if s.real() && s.bits == 32 {
		return s.flush(v)
	}
	return v
}

func (d *decoder) conversion(to, from scalar) func(uint64) uint64 {
	mode, _ := takeFrom(d, roundings)
	toWhole, rounds := takeFrom(d, integerRoundings)
	switch {
	case !from.real() && !to.real():
		return func(a uint64) uint64 { return to.extend(from.extend(a)) }
	case !from.real():
		return func(a uint64) uint64 { return to.fromInteger(from.extend(a), from.signed(), mode) }
	case !rounds && to.real():
		return func(a uint64) uint64 { return to.round(from.value(a), mode) }
	case !rounds:
		d.unknown()
	case to.real():
		return func(a uint64) uint64 { return to.round(toWhole(from.value(a)), mode) }
	}
	d.has("sat")
	return func(a uint64) uint64 {
		x := toWhole(from.value(a))
		if math.IsNaN(x) {
			return to.signBit() * truth(from.bits == 64 || to.bits == 64)
		}
		return to.clamp(x)
	}
}

func (s scalar) fromInteger(a uint64, signed bool, mode rounding) uint64 {
	x := float64(a)
	if signed {
		x = float64(int64(a))
	}
	if math.Abs(x) < 1<<53 {
		return s.round(x, mode)
	}
	exact := new(big.Float).SetUint64(a)
	if signed {
		exact.SetInt64(int64(a))
	}
	return s.roundInexact(x, float64(exact.Cmp(big.NewFloat(x))), mode)
}

// clamp converts a whole number to the integer type, or to the nearest value that it has.
func (s scalar) clamp(x float64) uint64 {
	least, most := uint64(0), s.mask()
	if s.signed() {
		least, most = s.extend(s.signBit()), most>>1
	}
	switch {
	case x <= float64(int64(least)):
		return least
	case x >= float64(most):
		return most
	case x < 0:
		return uint64(int64(x))
	}
	return uint64(x)
}

// An order is a set of the ways in which two values can compare.
type order uint64

const (
	less order = 1 << iota
	equal
	greater
	unordered
)

var comparisons = map[string]order{
	"eq": equal, "ne": less | greater, "lt": less, "le": less | equal, "gt": greater, "ge": greater | equal,
	"lo": less, "ls": less | equal, "hi": greater, "hs": greater | equal,
	"equ": equal | unordered, "neu": less | greater | unordered, "ltu": less | unordered,
	"leu": less | equal | unordered, "gtu": greater | unordered, "geu": greater | equal | unordered,
	"num": less | equal | greater, "nan": unordered,
}

func compare[T uint64 | float64](a, b T) order {
	switch {
	case a < b:
		return less
	case a > b:
		return greater
	case a == b:
		return equal
	}
	return unordered
}

func decodeCompare(d *decoder) step {
	s, wanted := d.scalar(), mustTake(d, comparisons)
	test := func(a, b uint64) uint64 { return truth(compare(s.ordered(a), s.ordered(b))&wanted != 0) }
	if s.real() {
		test = func(a, b uint64) uint64 { return truth(compare(s.value(a), s.value(b))&wanted != 0) }
	}
	if exact := test; d.has("ftz") {
		test = func(a, b uint64) uint64 { return exact(s.flush(a), s.flush(b)) }
	}
	return d.binary(s, test)
}

func decodeSelect(d *decoder) step {
	return d.ternary(d.scalar(), func(a, b, condition uint64) uint64 {
		if condition&1 != 0 {
			return a
		}
		return b
	})
}

func decodeClassTest(d *decoder) step {
	s := d.scalar()
	finite := func(a uint64) bool { return !math.IsNaN(s.value(a) * 0) }
	test := mustTake(d, map[string]func(uint64) bool{
		"finite":     finite,
		"infinite":   func(a uint64) bool { return math.IsInf(s.value(a), 0) },
		"number":     func(a uint64) bool { return !math.IsNaN(s.value(a)) },
		"notanumber": func(a uint64) bool { return math.IsNaN(s.value(a)) },
		"normal":     func(a uint64) bool { return finite(a) && !s.isSubnormal(a) },
		"subnormal":  s.isSubnormal,
	})
	return d.unary(s, func(a uint64) uint64 { return truth(test(a)) })
}
