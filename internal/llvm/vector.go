package llvm

import (
	"strconv"
	"strings"
)

// Vector returns the type of a vector.
func Vector(lanes int64, element Type) Type {
	return "<" + Type(strconv.FormatInt(lanes, 10)) + " x " + element + ">"
}

// Lanes returns the length and the element of a vector. Any other type has no lanes, and is its own element.
func (t Type) Lanes() (lanes int64, element Type) {
	if t[0] != '<' {
		return 0, t
	}
	count, rest, _ := strings.Cut(string(t[1:len(t)-1]), " x ")
	lanes, _ = strconv.ParseInt(count, 10, 64)
	return lanes, Type(rest)
}

// Of returns element, or a vector of it if t is one.
func (t Type) Of(element Type) Type {
	if lanes, _ := t.Lanes(); lanes > 0 {
		return Vector(lanes, element)
	}
	return element
}

var realSuffixes = map[Type]string{"float": "f32", "double": "f64", "x86_fp80": "f80", "fp128": "f128"}

// Suffix returns a type of numbers as the names of intrinsics spell it.
func (t Type) Suffix() string {
	lanes, element := t.Lanes()
	suffix, isReal := realSuffixes[element]
	if !isReal {
		suffix = string(element)
	}
	if lanes > 0 {
		return "v" + strconv.FormatInt(lanes, 10) + suffix
	}
	return suffix
}

// Ints returns a constant vector of integers.
func Ints(lanes int64, element Type, at func(lane int64) int64) Value {
	each := make([]Value, lanes)
	for lane := range lanes {
		each[lane] = Int(element, at(lane))
	}
	return Value{Type: Vector(lanes, element), Name: "<" + Join(each) + ">"}
}

// Poison returns a value that may be anything.
func Poison(t Type) Value { return Value{Type: t, Name: "poison"} }

// Splat returns a vector that has x in each lane.
func (f *Func) Splat(lanes int64, x Value) Value {
	first := f.WithLane(Poison(Vector(lanes, x.Type)), 0, x)
	return f.Shuffle(first, first, func(int64) int64 { return 0 })
}

// Shuffle picks each lane from those of a followed by those of b.
func (f *Func) Shuffle(a, b Value, from func(lane int64) int64) Value {
	lanes, _ := a.Type.Lanes()
	return f.ShuffleTo(lanes, a, b, from)
}

// ShuffleTo is Shuffle for a result of any length.
func (f *Func) ShuffleTo(lanes int64, a, b Value, from func(lane int64) int64) Value {
	_, element := a.Type.Lanes()
	return f.Emit(Vector(lanes, element), "shufflevector #, #, #", a, b, Ints(lanes, I32, from))
}

// Lane returns one lane of a vector.
func (f *Func) Lane(v, lane Value) Value {
	_, element := v.Type.Lanes()
	return f.Emit(element, "extractelement #, #", v, lane)
}

// WithLane returns v with x in one lane.
func (f *Func) WithLane(v Value, lane int64, x Value) Value {
	return f.Emit(v.Type, "insertelement #, #, i32 #", v, x, lane)
}

// MaskedStore writes only the lanes of a mask.
func (f *Func) MaskedStore(v, address, mask Value) {
	f.Intrinsic("masked.store."+v.Type.Suffix()+".p0", Void, v, address, Int(I32, 1), mask)
}
