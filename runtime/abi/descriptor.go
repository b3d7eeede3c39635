package abi

import "unsafe"

// MaxRank is the greatest rank of an array.
const MaxRank = 15

// DescriptorVersion is CFI_VERSION.
const DescriptorVersion = 1

// Attribute says what a descriptor describes.
type Attribute int8

// The values of CFI_attribute_t.
const (
	AttributePointer Attribute = iota
	AttributeAllocatable
	AttributeOther
)

// BaseType is a type without its kind.
type BaseType int8

// The base types, numbered as in gfortran's ISO_Fortran_binding.h.
const (
	Integer BaseType = iota + 1
	Logical
	Real
	Complex
	Character
	Struct
	CPtr
	CFunPtr
	OtherType BaseType = -1
)

// TypeCode is CFI_type_t: a base type in the low byte and a kind above it.
type TypeCode int16

// Code returns the code of a type. The kind is 0 for a type that has none.
func Code(base BaseType, kind int) TypeCode { return TypeCode(base) + TypeCode(kind)<<8 }

// Base returns the type without its kind.
func (t TypeCode) Base() BaseType { return BaseType(t) }

// Kind returns the kind parameter.
func (t TypeCode) Kind() int { return int(t >> 8) }

// Dim is CFI_dim_t.
type Dim struct {
	Lower  int64
	Extent int64 // -1 in the last dimension of an assumed-size array
	Stride int64 // in bytes
}

// Descriptor is the fixed head of CFI_cdesc_t. Rank dimensions follow it, and
// for a polymorphic object the address of its type table follows those, so
// a Descriptor is only ever used through a pointer.
type Descriptor struct {
	Base      unsafe.Pointer
	ElemLen   int64
	Version   int32
	Rank      int8
	Attribute Attribute
	Type      TypeCode
}

// DescriptorSize returns the bytes that a descriptor occupies.
func DescriptorSize(rank int, polymorphic bool) int {
	size := int(unsafe.Sizeof(Descriptor{})) + rank*int(unsafe.Sizeof(Dim{}))
	if polymorphic {
		size += int(unsafe.Sizeof(uintptr(0)))
	}
	return size
}

// Dims views the dimensions in place.
func (d *Descriptor) Dims() []Dim {
	if d.Rank == 0 {
		return nil
	}
	return unsafe.Slice((*Dim)(unsafe.Add(unsafe.Pointer(d), unsafe.Sizeof(*d))), d.Rank)
}

// TypeTable returns the dynamic type. The object must be polymorphic.
func (d *Descriptor) TypeTable() unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(d), DescriptorSize(int(d.Rank), false)))
}

// Count returns the number of elements.
func (d *Descriptor) Count() int64 {
	n := int64(1)
	for _, dim := range d.Dims() {
		n *= max(dim.Extent, 0)
	}
	return n
}

// Contiguous reports whether the elements are adjacent and in order.
func (d *Descriptor) Contiguous() bool {
	next := d.ElemLen
	for _, dim := range d.Dims() {
		if dim.Extent > 1 && dim.Stride != next {
			return d.Count() == 0
		}
		next *= dim.Extent
	}
	return true
}

// AnyDescriptor has room for a polymorphic descriptor of the greatest rank.
type AnyDescriptor struct {
	Descriptor
	_ [MaxRank]Dim
	_ uintptr
}
