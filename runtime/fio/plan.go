package fio

import (
	"encoding/binary"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/edit"
)

// decoder reads a plan and its words.
type decoder struct {
	plan, words        unsafe.Pointer
	nextByte, nextWord int
}

func (in *decoder) skip(n int) { in.nextByte += n }

func (in *decoder) peek() abi.Op { return *(*abi.Op)(unsafe.Add(in.plan, in.nextByte)) }

func (in *decoder) byte() byte {
	b := in.peek()
	in.nextByte++
	return byte(b)
}

func (in *decoder) word() unsafe.Pointer {
	in.nextWord++
	return unsafe.Add(in.words, 8*(in.nextWord-1))
}

func (in *decoder) integer() int { return int(*(*int64)(in.word())) }

func (in *decoder) address() unsafe.Pointer { return *(*unsafe.Pointer)(in.word()) }

// constant decodes what follows the head of a datum that is in the plan.
func (in *decoder) constant() (address unsafe.Pointer, size int) {
	at := unsafe.Add(in.plan, in.nextByte)
	size = int(binary.LittleEndian.Uint32((*[4]byte)(at)[:]))
	in.skip(4 + size)
	return unsafe.Add(at, 4), size
}

// datum is a scalar or an array in the program's memory.
type datum struct {
	base    abi.BaseType
	kind    int
	size    int // of an element, in bytes
	count   int
	address unsafe.Pointer
	dims    []abi.Dim // nil if the elements are adjacent
}

// datum decodes the next datum. Every statement has several, so this stores each field once and reads none back.
func (in *decoder) datum(d *datum) {
	head := (*[3]byte)(unsafe.Add(in.plan, in.nextByte))
	base, kind, form := abi.BaseType(head[0]), int(head[1]), abi.Form(head[2])
	size, count := abi.StorageSize(base, kind), 1
	in.skip(len(head))
	var address unsafe.Pointer
	var dims []abi.Dim
	switch form {
	case abi.InWord:
		address = in.word()
	case abi.InPlan:
		address, size = in.constant()
	case abi.AtAddress, abi.Adjacent:
		if address = in.address(); base == abi.Character {
			size *= in.integer()
		}
		if form == abi.Adjacent {
			count = in.integer()
		}
	case abi.ByDescriptor:
		desc := (*abi.Descriptor)(in.address())
		address, size, count, dims = desc.Base, int(desc.ElemLen), int(desc.Count()), desc.Dims()
	}
	d.base, d.kind, d.size, d.count, d.address, d.dims = base, kind, size, count, address, dims
}

// recentUnit is a short cut to the unit that the next datum names. If it returns nil, it has decoded nothing.
func (in *decoder) recentUnit() *unit {
	const defaultInteger, headSize = uint32(abi.Integer) | 4<<8, 3
	at := unsafe.Add(in.plan, in.nextByte)
	var number int32
	var bytes, words int
	// The fourth byte is there, since an Op follows every datum.
	switch binary.LittleEndian.Uint32((*[4]byte)(at)[:]) & 0xffffff {
	case defaultInteger | uint32(abi.InPlan)<<16:
		number, bytes = int32(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(at, headSize+4))[:])), headSize+8
	case defaultInteger | uint32(abi.InWord)<<16:
		number, bytes, words = *(*int32)(unsafe.Add(in.words, 8*in.nextWord)), headSize, 1
	default:
		return nil
	}
	u := recentUnit(int64(number))
	if u != nil {
		in.nextByte, in.nextWord = in.nextByte+bytes, in.nextWord+words
	}
	return u
}

// missing reports whether the datum is unallocated, disassociated or absent.
func (d *datum) missing() bool { return d.address == nil && d.count > 0 && d.size > 0 }

// bytes views n bytes at an offset from the first element.
func (d *datum) bytes(offset, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(d.address, offset)), n)
}

// element views an element, counted from 0 in array element order.
func (d *datum) element(i int) []byte { return d.elements(i, 1) }

// elements views n adjacent elements.
func (d *datum) elements(i, n int) []byte { return d.bytes(d.offset(i), n*d.size) }

func (d *datum) offset(i int) int {
	last := len(d.dims) - 1
	if last < 0 {
		return i * d.size
	}
	offset := 0
	for _, dim := range d.dims[:last] {
		offset += i % int(dim.Extent) * int(dim.Stride)
		i /= int(dim.Extent)
	}
	return offset + i*int(d.dims[last].Stride)
}

// runLength returns how many consecutive elements lie side by side.
func (d *datum) runLength() int {
	if len(d.dims) == 0 {
		return d.count
	}
	n := 1
	for _, dim := range d.dims {
		if dim.Extent != 1 && int(dim.Stride) != n*d.size {
			break
		}
		n *= int(dim.Extent)
	}
	return min(n, d.count)
}

func (d *datum) integer() int64 { return edit.Int(d.bytes(0, d.size)) }

func (d *datum) setInteger(n int64) { edit.SetInt(d.bytes(0, d.size), n) }

// text returns all the elements as one string, which may share the program's memory.
func (d *datum) text() string {
	if d.dims == nil {
		return d.adjacentText()
	}
	return d.gatheredText()
}

func (d *datum) adjacentText() string { return unsafe.String((*byte)(d.address), d.count*d.size) }

func (d *datum) gatheredText() string {
	var text []byte
	for i := range d.count {
		text = append(text, d.element(i)...)
	}
	return string(text)
}
