package layout

import "ferry/internal/ir"

// Word is the size of an address.
const Word = 8

// MaxRank is the most dimensions that an array can have.
const MaxRank = 15

// The offsets in a descriptor, which is gfortran's CFI_cdesc_t. A polymorphic
// object's has the address of its type's table after the dimensions.
const (
	BaseOffset      = 0
	ElemBytesOffset = 8
	HeaderOffset    = 16 // version, rank, attribute and type, which Header packs into one word
	RankOffset      = 20
	DimsOffset      = 24
	DimBytes        = 24

	// Within a dimension.
	LowerOffset  = 0
	ExtentOffset = 8
	StrideOffset = 16
)

// DescriptorSize returns the bytes of a descriptor.
func DescriptorSize(rank int, polymorphic bool) int64 {
	size := int64(DimsOffset + rank*DimBytes)
	if polymorphic {
		size += Word
	}
	return size
}

// IsBareCell reports whether a pointer or allocatable is just an address, having nothing else to describe.
func IsBareCell(v *ir.Var) bool {
	return v.Rank() == 0 && v.Form != ir.AssumedRank && !v.Type.Class && !v.Is(ir.DeferredLen)
}

// CellSize returns the bytes of a pointer or allocatable itself.
func CellSize(v *ir.Var) int64 {
	if IsBareCell(v) {
		return Word
	}
	return DescriptorSize(v.Rank(), v.Type.Class)
}

// Header returns the word at HeaderOffset, for an object with the given attributes.
func Header(t ir.Type, rank int, attrs ir.Attr) int64 {
	const version = 1
	attribute := int64(2)
	if attrs&ir.IsPointer != 0 {
		attribute = 0
	} else if attrs&ir.Allocatable != 0 {
		attribute = 1
	}
	return version | int64(rank)<<32 | attribute<<40 | int64(TypeCode(t))<<48
}

// TypeCode returns the CFI_type_t of t.
func TypeCode(t ir.Type) int16 {
	kind := int16(t.Kind) << 8
	switch t.Category {
	case ir.Integer:
		return 1 + kind
	case ir.Logical:
		return 2 + kind
	case ir.Real:
		return 3 + kind
	case ir.Complex:
		return 4 + kind
	case ir.Character:
		return 5 + kind
	case ir.Record:
		return 6
	case ir.Address:
		return 7
	case ir.Procedure:
		return 8
	case ir.NoType, ir.Unlimited:
	}
	return -1
}
