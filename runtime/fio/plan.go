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

func (in *decoder) take(n int) []byte {
	in.nextByte += n
	return unsafe.Slice((*byte)(unsafe.Add(in.plan, in.nextByte-n)), n)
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

// datum is a scalar or an array in the program's memory.
type datum struct {
	base    abi.BaseType
	kind    int
	size    int // of an element, in bytes
	count   int
	address unsafe.Pointer
	dims    []abi.Dim // nil if the elements are adjacent
}

func (in *decoder) datum(d *datum) {
	head := (*[3]byte)(unsafe.Add(in.plan, in.nextByte))
	in.skip(len(head))
	d.base, d.kind, d.count, d.dims = abi.BaseType(head[0]), int(head[1]), 1, nil
	d.size = abi.StorageSize(d.base, d.kind)
	switch form := abi.Form(head[2]); form {
	case abi.InWord:
		d.address = in.word()
	case abi.InPlan:
		d.size = int(binary.LittleEndian.Uint32(in.take(4)))
		d.address = unsafe.Add(in.plan, in.nextByte)
		in.skip(d.size)
	case abi.AtAddress, abi.Adjacent:
		if d.address = in.address(); d.base == abi.Character {
			d.size *= in.integer()
		}
		if form == abi.Adjacent {
			d.count = in.integer()
		}
	case abi.ByDescriptor:
		desc := (*abi.Descriptor)(in.address())
		d.address, d.size, d.count = desc.Base, int(desc.ElemLen), int(desc.Count())
		d.dims = desc.Dims()
	}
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
		return unsafe.String((*byte)(d.address), d.count*d.size)
	}
	return d.gatheredText()
}

func (d *datum) gatheredText() string {
	var text []byte
	for i := range d.count {
		text = append(text, d.element(i)...)
	}
	return string(text)
}
