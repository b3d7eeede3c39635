package fold

import (
	"math"
	"math/big"
	"slices"

	"ferry/internal/fold/bigmath"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
)

// Bytes returns a constant as it lies in memory, or false if it holds a pointer or an allocatable.
func Bytes(c ir.Expr) ([]byte, bool) {
	data := make([]byte, layout.Size(c.Type())*c.Shape().Size())
	return data, store(data, c)
}

// store fills data with c. A scalar is repeated, since it may stand for every element of a component.
func store(data []byte, c ir.Expr) bool {
	size := int(layout.Size(c.Type()))
	elems := Elements(c)
	for i := 0; size > 0 && i < len(data)/size; i++ {
		if !storeScalar(data[i*size:][:size], elems[i%len(elems)]) {
			return false
		}
	}
	return true
}

func storeScalar(data []byte, c ir.Expr) bool {
	switch c := c.(type) {
	case *ir.IntConst:
		slices.Reverse(unsigned(c).FillBytes(data))
	case *ir.RealConst:
		slices.Reverse(encodeReal(c).FillBytes(data))
	case *ir.ComplexConst:
		return storeScalar(data[:len(data)/2], c.Re) && storeScalar(data[len(data)/2:], c.Im)
	case *ir.LogicalConst:
		if c.Value {
			data[0] = 1
		}
	case *ir.CharConst:
		copy(data, c.Value)
	case *ir.RecordValue:
		for i, field := range c.Of.Record.Fields {
			room := data[layout.OffsetOf(c.Of.Record, field):][:layout.SizeOf(field)]
			if field.IsIndirect() || c.Fields[i] != nil && !store(room, c.Fields[i]) {
				return false
			}
		}
	default:
	}
	return true
}

// FromBytes returns the scalar constant of type t that starts data, as for TRANSFER or a Hollerith constant.
// Missing bytes are zero. It returns nil if no constant has those bytes, as for an address that is not null.
func FromBytes(at source.Span, t ir.Type, data []byte) ir.Expr {
	size := int(layout.Size(t))
	if len(data) < size {
		data = append(slices.Clip(data), make([]byte, size-len(data))...)
	}
	info := ir.Info{At: at, Of: t}
	switch t.Category {
	case ir.Character:
		return String(at, t.Kind, string(data[:size]))
	case ir.Complex:
		re, im := FromBytes(at, t.Part(), data), FromBytes(at, t.Part(), data[size/2:])
		if re == nil || im == nil {
			return nil
		}
		return makeComplex(info, re, im)
	case ir.Record:
		return recordFromBytes(info, data)
	default:
		bits := slices.Clone(data[:size])
		slices.Reverse(bits)
		return fromBits(info, new(big.Int).SetBytes(bits))
	}
}

func fromBits(info ir.Info, bits *big.Int) ir.Expr {
	switch category := info.Of.Category; {
	case category == ir.Integer:
		return wrapped(info, bits)
	case category == ir.Real:
		return decodeReal(info, bits)
	case category == ir.Logical && bits.BitLen() <= 1:
		return &ir.LogicalConst{Info: info, Value: bits.Sign() != 0}
	case category == ir.Address && bits.Sign() == 0:
		return &ir.Null{Info: info}
	}
	return nil
}

// ArrayFromBytes is FromBytes for an array of the given shape, or a scalar if that is nil.
func ArrayFromBytes(at source.Span, t ir.Type, shape ir.Shape, data []byte) ir.Expr {
	if shape == nil {
		return FromBytes(at, t, data)
	}
	elems, size := make([]ir.Expr, shape.Size()), int(layout.Size(t))
	for i := range elems {
		if elems[i] = FromBytes(at, t, data[min(i*size, len(data)):]); elems[i] == nil {
			return nil
		}
	}
	return Array(at, t, shape, elems)
}

func recordFromBytes(info ir.Info, data []byte) ir.Expr {
	r := info.Of.Record
	fields := make([]ir.Expr, len(r.Fields))
	for i, field := range r.Fields {
		if field.IsIndirect() {
			return nil
		}
		if fields[i] = ArrayFromBytes(info.At, field.Type, field.Shape(), data[layout.OffsetOf(r, field):]); fields[i] == nil {
			return nil
		}
	}
	return &ir.RecordValue{Info: info, Fields: fields}
}

// encoding is the IEEE layout of a real kind. Only kind 10 stores its leading digit.
type encoding struct {
	Model
	stored  uint // bits of the significand
	allOnes int  // the exponent field of infinities and NaNs
}

func encodingOf(kind uint8) encoding {
	m := ModelOf(kind)
	e := encoding{m, uint(m.Digits - 1), 2*m.MaxExponent - 1}
	if kind == 10 {
		e.stored++
	}
	return e
}

// A NaN of any kind keeps its payload in the top of a float64's fraction.
const float64Fraction = 52

func shifted(n *big.Int, left int) *big.Int {
	if left < 0 {
		return n.Rsh(n, uint(-left))
	}
	return n.Lsh(n, uint(left))
}

func encodeReal(c *ir.RealConst) *big.Int {
	e := encodingOf(c.Of.Kind)
	significand, field := new(big.Int), 0
	if !IsFinite(c) {
		significand.SetUint64(math.Float64bits(c.Value)&(1<<float64Fraction-1) | 1<<float64Fraction)
		shifted(significand, e.Digits-1-float64Fraction)
		field = e.allOnes
	} else if x := BigFloat(c); x.Sign() != 0 {
		exponent := x.MantExp(nil)
		bigmath.Scale(bigmath.Abs(x), e.Digits-max(exponent, e.MinExponent)).Int(significand)
		field = max(exponent-e.MinExponent+1, 0)
	}
	if math.Signbit(c.Value) {
		field += e.allOnes + 1
	}
	significand.SetBit(significand, int(e.stored), 0)
	return significand.Or(significand, shifted(big.NewInt(int64(field)), int(e.stored)))
}

func decodeReal(info ir.Info, bits *big.Int) ir.Expr {
	e := encodingOf(info.Of.Kind)
	top := int(new(big.Int).Rsh(bits, e.stored).Uint64() % uint64(2*e.allOnes+2))
	field, negative := top&e.allOnes, top > e.allOnes
	fraction := new(big.Int).Mod(bits, powerOfTwo(e.Digits-1))
	if field == e.allOnes {
		if fraction.Sign() != 0 && int(fraction.TrailingZeroBits()) < e.Digits-1-float64Fraction {
			return nil
		}
		payload := shifted(fraction, float64Fraction-e.Digits+1).Uint64()
		return withSign(info, special(info, math.Float64frombits(math.Float64bits(math.Inf(1))|payload)), negative)
	}
	if field > 0 {
		fraction.SetBit(fraction, e.Digits-1, 1)
	}
	x := bigmath.Scale(new(big.Float).SetInt(fraction), max(field, 1)-1+e.MinExponent-e.Digits)
	return withSign(info, Nearest(info, x), negative)
}
