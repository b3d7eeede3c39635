package machine

import (
	"math"
	"math/big"
)

// A rounding is a direction in which to round.
type rounding int

const (
	nearest rounding = iota
	towardZero
	downward
	upward
)

var roundings = map[string]rounding{"rn": nearest, "rz": towardZero, "rm": downward, "rp": upward}

// value reads a real of the type.
func (s scalar) value(v uint64) float64 {
	if s.bits == 32 {
		return float64(math.Float32frombits(uint32(v)))
	}
	return math.Float64frombits(v)
}

// round makes a real of the type.
func (s scalar) round(x float64, mode rounding) uint64 {
	if s.bits == 64 {
		return math.Float64bits(x)
	}
	narrow := float32(x)
	if mode != nearest {
		if toward, moves := mode.correction(float64(narrow), x-float64(narrow)); moves {
			narrow = math.Nextafter32(narrow, float32(toward))
		}
	}
	return uint64(math.Float32bits(narrow))
}

// correction says where the nearest result must move, given the sign of the exact result less it.
func (mode rounding) correction(result, residue float64) (toward float64, moves bool) {
	switch mode {
	case upward:
		return math.Inf(1), residue > 0
	case downward:
		return math.Inf(-1), residue < 0
	default:
		return 0, mode == towardZero && (result > 0 && residue < 0 || result < 0 && residue > 0)
	}
}

// roundInexact rounds a double that differs from the exact result by something with the sign of residue.
func (s scalar) roundInexact(x, residue float64, mode rounding) uint64 {
	toward, moves := mode.correction(x, residue)
	if s.bits == 32 { // Rounding to odd first makes the second rounding right.
		toward, moves = math.Copysign(math.Inf(1), residue), math.Abs(residue) > 0 && math.Float64bits(x)&1 == 0
	}
	if moves {
		x = math.Nextafter(x, toward)
	}
	return s.round(x, mode)
}

// flush turns a subnormal number into a zero of its sign.
func (s scalar) flush(v uint64) uint64 {
	if s.isSubnormal(v) {
		return v & s.signBit()
	}
	return v
}

func (s scalar) signBit() uint64 { return 1 << (s.bits - 1) }

func (s scalar) isSubnormal(v uint64) bool {
	least := 0x1p-1022
	if s.bits == 32 {
		least = 0x1p-126
	}
	x := math.Abs(s.value(v))
	return x > 0 && x < least
}

func (s scalar) saturate(v uint64) uint64 {
	if x := s.value(v); x > 0 {
		return s.round(min(x, 1), nearest)
	}
	return 0
}

// fused returns a*b + c, rounded once.
func (s scalar) fused(a, b, c float64, mode rounding) uint64 {
	x := math.FMA(a, b, c)
	if s.bits == 64 && mode == nearest {
		return math.Float64bits(x)
	}
	if x == 0 && mode == downward {
		x = -math.FMA(-a, b, -c) // An exact zero is negative when rounding down.
	}
	var residue float64
	switch {
	case s.bits == 32: // The product is exact as a double, so this is the error of one sum.
		product := float64(a * b)
		part := x - product
		residue = (product - (x - part)) + (c - part)
	case !math.IsNaN(a*0 + b*0 + c*0):
		const exactBits = 4300
		exact := new(big.Float).SetPrec(exactBits).Mul(big.NewFloat(a), big.NewFloat(b))
		residue = float64(exact.Add(exact, big.NewFloat(c)).Cmp(big.NewFloat(x)))
	}
	return s.roundInexact(x, residue, mode)
}

func (s scalar) divide(a, b float64, mode rounding) uint64 {
	x := a / b
	if mode == nearest {
		return s.round(x, mode)
	}
	return s.roundInexact(x, math.FMA(-x, b, a)*math.Copysign(1, b), mode)
}

// approximations are more exact here than on hardware, which PTX allows.
var approximations = map[string]func(float64) float64{
	"sin": math.Sin, "cos": math.Cos, "lg2": math.Log2, "ex2": math.Exp2, "tanh": math.Tanh,
	"rsqrt": func(x float64) float64 { return 1 / math.Sqrt(x) },
}

// A realOperation ignores the arguments that its instruction does not have.
type realOperation func(a, b, c uint64) uint64

// arithmetic returns an operation that rounds, and the number of its arguments.
func (s scalar) arithmetic(opcode string, mode rounding) (realOperation, int) {
	switch opcode {
	case "add", "sub":
		flip := s.signBit() * truth(opcode == "sub")
		if mode == nearest {
			return func(a, b, _ uint64) uint64 { return s.round(s.value(a)+s.value(b^flip), nearest) }, 2
		}
		return func(a, b, _ uint64) uint64 { return s.fused(s.value(a), 1, s.value(b^flip), mode) }, 2
	case "mul":
		if mode == nearest {
			return func(a, b, _ uint64) uint64 { return s.round(s.value(a)*s.value(b), nearest) }, 2
		}
		return func(a, b, _ uint64) uint64 { return s.fused(s.value(a), s.value(b), s.value((a^b)&s.signBit()), mode) }, 2
	case "fma", "mad":
		return func(a, b, c uint64) uint64 { return s.fused(s.value(a), s.value(b), s.value(c), mode) }, 3
	case "div":
		return func(a, b, _ uint64) uint64 { return s.divide(s.value(a), s.value(b), mode) }, 2
	case "rcp":
		return func(a, _, _ uint64) uint64 { return s.divide(1, s.value(a), mode) }, 1
	case "sqrt":
		return func(a, _, _ uint64) uint64 {
			x := math.Sqrt(s.value(a))
			return s.roundInexact(x, math.FMA(-x, x, s.value(a)), mode)
		}, 1
	}
	approximate := approximations[opcode]
	return func(a, _, _ uint64) uint64 { return s.round(approximate(s.value(a)), nearest) }, 1
}

func (s scalar) extreme(greatest, keepNaN bool) realOperation {
	return func(a, b, _ uint64) uint64 {
		switch x, y := s.value(a), s.value(b); {
		case math.IsNaN(x) && !keepNaN:
			return b
		case math.IsNaN(y) && !keepNaN:
			return a
		case greatest:
			return s.round(max(x, y), nearest)
		default:
			return s.round(min(x, y), nearest)
		}
	}
}

func (d *decoder) realOperation(s scalar) (realOperation, int) {
	sign := s.signBit()
	switch d.Opcode {
	case "abs":
		return func(a, _, _ uint64) uint64 { return a &^ sign }, 1
	case "neg":
		return func(a, _, _ uint64) uint64 { return a ^ sign }, 1
	case "copysign":
		return func(a, b, _ uint64) uint64 { return a&sign | b&^sign }, 2
	case "min", "max":
		return s.extreme(d.Opcode == "max", d.has("NaN")), 2
	}
	d.take("approx", "full")
	mode, _ := takeFrom(d, roundings)
	return s.arithmetic(d.Opcode, mode)
}

func decodeReal(d *decoder, s scalar) step {
	op, n := d.realOperation(s)
	if exact := op; d.has("ftz") {
		op = func(a, b, c uint64) uint64 { return s.flush(exact(s.flush(a), s.flush(b), s.flush(c))) }
	}
	if unbounded := op; d.has("sat") {
		op = func(a, b, c uint64) uint64 { return s.saturate(unbounded(a, b, c)) }
	}
	to, from := d.sources(s, n)
	a, b, c := from[0], from[1], from[2]
	return func(t *thread) { r := t.regs; r[to] = op(r[a], r[b], r[c]) }
}
