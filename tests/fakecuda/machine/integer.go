package machine

import "math/bits"

// integerOperation returns an operation that atomics and warp reductions share with plain instructions.
func integerOperation(name string, s scalar) func(a, b uint64) uint64 {
	switch name {
	case "add":
		return func(a, b uint64) uint64 { return a + b }
	case "sub":
		return func(a, b uint64) uint64 { return a - b }
	case "and":
		return func(a, b uint64) uint64 { return a & b }
	case "or":
		return func(a, b uint64) uint64 { return a | b }
	case "xor":
		return func(a, b uint64) uint64 { return a ^ b }
	case "min", "max":
		least := name == "min"
		return func(a, b uint64) uint64 {
			if s.ordered(a) < s.ordered(b) == least {
				return a
			}
			return b
		}
	}
	return nil
}

var packedPairs = map[string]scalar{"s16x2": {'s', 16}, "u16x2": {'u', 16}}

func decodePacked(d *decoder, half scalar) step {
	op := integerOperation(d.Opcode, half)
	if op == nil {
		return nil
	}
	return d.binary(half, func(a, b uint64) uint64 { return op(a, b)&half.mask() | op(a>>16, b>>16)<<16 })
}

// addWithCarry adds or subtracts, reading and writing the thread's carry flag as asked.
func (t *thread) addWithCarry(s scalar, a, b uint64, subtract, carryIn, carryOut bool) uint64 {
	op := bits.Add64
	if subtract {
		op = bits.Sub64
	}
	result, carry := op(a&s.mask(), b&s.mask(), t.carry&truth(carryIn))
	if s.bits < 64 {
		carry = result >> s.bits & 1
	}
	if carryOut {
		t.carry = carry
	}
	return result
}

func decodeAdd(d *decoder, s scalar) step {
	name, carryIn, carryOut := d.Opcode[:3], len(d.Opcode) > 3, d.has("cc")
	to, from := d.sources(s, 2)
	a, b := from[0], from[1]
	switch {
	case carryIn || carryOut:
		return func(t *thread) {
			t.regs[to] = t.addWithCarry(s, t.regs[a], t.regs[b], name == "sub", carryIn, carryOut)
		}
	case name == "sub":
		return func(t *thread) { r := t.regs; r[to] = r[a] - r[b] }
	}
	return func(t *thread) { r := t.regs; r[to] = r[a] + r[b] }
}

func (s scalar) highProduct(a, b uint64) uint64 {
	if s.bits < 64 {
		return s.extend(a) * s.extend(b) >> s.bits
	}
	high, _ := bits.Mul64(a, b)
	if s.signed() {
		high -= a>>63*b + b>>63*a
	}
	return high
}

func decodeMultiply(d *decoder, s scalar) step {
	multiply := mustTake(d, map[string]func(a, b uint64) uint64{
		"lo":   func(a, b uint64) uint64 { return a * b },
		"wide": func(a, b uint64) uint64 { return s.extend(a) * s.extend(b) },
		"hi":   s.highProduct,
	})
	if d.Opcode == "mul" {
		return d.binary(s, multiply)
	}
	carryIn, carryOut := d.Opcode == "madc", d.has("cc")
	to, from := d.sources(s, 3)
	a, b, c := from[0], from[1], from[2]
	if carryIn || carryOut {
		return func(t *thread) {
			t.regs[to] = t.addWithCarry(s, multiply(t.regs[a], t.regs[b]), t.regs[c], false, carryIn, carryOut)
		}
	}
	return func(t *thread) { r := t.regs; r[to] = multiply(r[a], r[b]) + r[c] }
}

func decodeDivide(d *decoder, s scalar) step {
	wantRemainder := d.Opcode == "rem"
	return d.binary(s, func(a, b uint64) uint64 {
		var quotient uint64
		switch a, b = s.extend(a), s.extend(b); {
		case b == 0:
			return undefined // A GPU does not trap.
		case s.signed():
			quotient = uint64(int64(a) / int64(b))
		default:
			quotient = a / b
		}
		if wantRemainder {
			return a - quotient*b
		}
		return quotient
	})
}

func decodeSign(d *decoder, s scalar) step {
	always := d.Opcode == "neg"
	return d.unary(s, func(a uint64) uint64 {
		if always || int64(s.extend(a)) < 0 {
			return -a
		}
		return a
	})
}

func decodeExtreme(d *decoder, s scalar) step {
	op := integerOperation(d.Opcode, s)
	if d.has("relu") {
		return d.binary(s, func(a, b uint64) uint64 { return uint64(max(int64(s.extend(op(a, b))), 0)) })
	}
	return d.binary(s, op)
}

func decodeBitwise(d *decoder, s scalar) step {
	switch d.Opcode {
	case "not":
		return d.unary(s, func(a uint64) uint64 { return ^a })
	case "shl":
		return d.binary(s, func(a, n uint64) uint64 { return a << uint32(n) })
	case "shr":
		return d.binary(s, func(a, n uint64) uint64 { return s.shiftRight(a, uint32(n)) })
	case "shf":
		return decodeFunnelShift(d, s)
	case "popc":
		return d.unary(s, func(a uint64) uint64 { return uint64(bits.OnesCount64(a & s.mask())) })
	case "clz":
		return d.unary(s, func(a uint64) uint64 { return uint64(s.bits) - uint64(bits.Len64(a&s.mask())) })
	case "brev":
		return d.unary(s, func(a uint64) uint64 { return bits.Reverse64(a) >> (64 - s.bits) })
	case "bfind":
		return decodeFindBit(d, s)
	case "bfe":
		return d.ternary(s, s.extractField)
	case "bfi":
		return decodeInsertField(d, s)
	case "prmt":
		return d.ternary(s, permute)
	case "szext":
		limit := d.shiftLimit()
		return d.binary(s, func(a, n uint64) uint64 { return s.extractField(a, 0, limit(n)) })
	case "bmsk":
		limit := d.shiftLimit()
		return d.binary(s, func(start, n uint64) uint64 { return (1<<limit(n) - 1) << limit(start) })
	}
	return d.binary(s, integerOperation(d.Opcode, s))
}

func (s scalar) shiftRight(a uint64, n uint32) uint64 {
	if s.signed() {
		return uint64(int64(s.extend(a)) >> n)
	}
	return s.extend(a) >> n
}

func (d *decoder) shiftLimit() func(n uint64) uint64 {
	return mustTake(d, map[string]func(uint64) uint64{
		"wrap":  func(n uint64) uint64 { return n & 31 },
		"clamp": func(n uint64) uint64 { return uint64(min(uint32(n), 32)) },
	})
}

func decodeFunnelShift(d *decoder, s scalar) step {
	limit, left := d.shiftLimit(), d.take("l", "r") == "l"
	return d.ternary(s, func(low, high, n uint64) uint64 {
		both := high<<32 | low&s.mask()
		if left {
			return both << limit(n) >> 32
		}
		return both >> limit(n)
	})
}

func decodeFindBit(d *decoder, s scalar) step {
	fromTop := d.has("shiftamt")
	return d.unary(s, func(a uint64) uint64 {
		if a = s.extend(a); s.signed() && int64(a) < 0 {
			a = ^a
		}
		if fromTop && a != 0 {
			return uint64(int(s.bits) - bits.Len64(a))
		}
		return uint64(bits.Len64(a) - 1)
	})
}

func (s scalar) extractField(a, start, length uint64) uint64 {
	if length &= 0xff; length == 0 {
		return 0
	}
	return scalar{s.class, uint(min(length, 64))}.extend(s.shiftRight(a, uint32(start&0xff)))
}

func decodeInsertField(d *decoder, s scalar) step {
	to, from := d.sources(s, 4)
	return func(t *thread) {
		r := t.regs
		start, length := r[from[2]]&0xff, r[from[3]]&0xff
		field := (uint64(1)<<length - 1) << start
		r[to] = r[from[1]]&^field | r[from[0]]<<start&field
	}
}

func permute(low, high, selectors uint64) (result uint64) {
	both := high<<32 | uint64(uint32(low))
	for i := range 4 {
		selector := selectors >> (4 * i)
		b := uint8(both >> (selector & 7 * 8))
		if selector&8 != 0 {
			b = uint8(int8(b) >> 7)
		}
		result |= uint64(b) << (8 * i)
	}
	return result
}
