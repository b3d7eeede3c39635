package ir

// Op is an operator. Its operands have one type and kind unless its comment says otherwise.
type Op uint8

// The operators.
const (
	Add Op = iota + 1
	Sub
	Mul
	Div
	Rem // MOD, of integers or reals
	Pow // the exponent has the base's type, or is an integer of any kind
	Neg
	Min // of integers, reals or strings
	Max
	Equal // comparisons give Bool; strings may differ in length; Addresses compare too
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	UnsignedLess
	Not // Not, And, Or and Xor act on logicals, and bit by bit on integers
	And
	Or
	Xor
	Eqv
	ShiftLeft // by less than the width
	ShiftRight
	ShiftRightSigned
	Concat
	Paren   // a value that is not a variable, and that is never regrouped with its neighbours
	Convert // between numeric types, logical kinds, character kinds, or integer and logical or Address
	Bitcast // between an integer and a real of the same size
	MakeComplex
	Choose // condition, then, else: evaluates only the one chosen
	// Math calls the function that C names Name for double ("sin", "fabs", "copysign", "ldexp"), in the form
	// for its first operand's type ("sinf", "csin", and "cabs" for "fabs"); on integers it is the LLVM
	// intrinsic "abs", "ctpop", "ctlz", "cttz" or "fshl", or is "narrow", "freeze" or "opaque" (see Narrowed, Frozen and Opaque).
	// On any number it may be "anchor" (see Anchored).
	Math
	Offset      // an Address plus an Int64 number of bytes
	ExtendsType // of two type tables: whether the first type is the second or extends it
)

var opNames = [...]string{
	Add: "+", Sub: "-", Mul: "*", Div: "/", Rem: "mod", Pow: "**", Neg: "neg", Min: "min", Max: "max",
	Equal: "==", NotEqual: "/=", Less: "<", LessEqual: "<=", Greater: ">", GreaterEqual: ">=", UnsignedLess: "ult",
	Not: "not", And: "and", Or: "or", Xor: "xor", Eqv: "eqv",
	ShiftLeft: "shiftl", ShiftRight: "shiftr", ShiftRightSigned: "shifta",
	Concat: "//", Paren: "paren", Convert: "convert", Bitcast: "bitcast", MakeComplex: "complex",
	Choose: "choose", Math: "math", Offset: "offset", ExtendsType: "extends",
}

func (op Op) String() string { return opNames[op] }

// IsComparison reports whether op compares its operands.
func (op Op) IsComparison() bool { return op >= Equal && op <= UnsignedLess }

// IsTranscendental reports whether the function of a Math operation takes more than an instruction or two.
func IsTranscendental(name string) bool {
	switch name {
	case "sqrt", "fabs", "copysign", "floor", "ceil", "trunc", "round", "rint", "fma", "abs", "ctpop", "ctlz", "cttz", "fshl", "singly", "anchor":
		return false
	}
	return true
}

// HasVectorForm reports whether libmvec may have the function of a Math operation.
func HasVectorForm(name string) bool {
	switch name {
	case "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
		"exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "pow", "cbrt", "hypot", "erf", "erfc":
		return true
	}
	return false
}

// Question is what a Query asks.
type Question uint8

// The questions.
const (
	// LowerOf is the lower bound of a whole array, even one with no elements, and 1 for a section.
	LowerOf Question = iota + 1
	ExtentOf
	StrideOf    // in bytes
	RankOf      //
	LenOf       //
	ElemBytesOf // of the dynamic type
	CellBytesOf // the size of a pointer's or allocatable's cell

	IsPresent    // of an optional dummy
	HasData      // whether a pointer is associated, an allocatable allocated, or another dummy has an address
	IsContiguous //
	OwnsNothing  // whether the dynamic type is known to have no allocatable part and no final procedure

	// AddressOf is that of the first element: null if the object is absent or has no data. A
	// CharConst is followed by a NUL. A procedure's is its entry point.
	AddressOf
	// DescriptorOf is the address of a fresh C descriptor, valid until this query is next evaluated.
	// Its lower bounds are a whole array's own, and for a section those of its triplets. Its base
	// address is null if the object is a whole variable or component that is absent or has no data.
	DescriptorOf
	CellOf         // the address of a pointer's or allocatable's own descriptor
	TypeTableOf    // of the dynamic type
	DeviceCopiesOf // see CopiesOf
)

var questionNames = [...]string{
	LowerOf: "lower", ExtentOf: "extent", StrideOf: "stride", RankOf: "rank", LenOf: "len",
	ElemBytesOf: "elem_bytes", CellBytesOf: "cell_bytes", IsPresent: "present", HasData: "has_data",
	IsContiguous: "contiguous", AddressOf: "address", DescriptorOf: "descriptor", CellOf: "cell", TypeTableOf: "type_table",
	DeviceCopiesOf: "device_copies", OwnsNothing: "owns_nothing",
}

func (q Question) String() string { return questionNames[q] }

// Type returns the type of the answer.
func (q Question) Type() Type {
	switch {
	case q >= AddressOf:
		return Pointer
	case q >= IsPresent:
		return Bool
	}
	return Int64
}
