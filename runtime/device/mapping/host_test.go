package mapping

import (
	"testing"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
	"ferry/runtime/device/sim"
)

const (
	word            = 8
	descriptorBytes = 6 * word // of rank one

	to     = abi.MapTo
	from   = abi.MapFrom
	tofrom = to | from
	omp    = abi.MapOpenMP | abi.MapDeep
)

// The layout of
//
//	type record
//	  integer(8) :: head
//	  integer(8), pointer :: p(:)
//	  integer(8), allocatable :: a(:)
//	  integer(8) :: tail
//	end type
const (
	offsetP     = word
	offsetA     = offsetP + descriptorBytes
	offsetTail  = offsetA + descriptorBytes
	recordBytes = offsetTail + word
)

var recordType = newType(recordBytes, vector("p", offsetP, abi.ComponentPointer, nil), vector("a", offsetA, abi.ComponentAllocatable, nil))

func text(s string) *byte { return &[]byte(s + "\x00")[0] }

func newType(size int64, components ...abi.Component) *abi.Type {
	return &abi.Type{Size: size, NumComponents: int64(len(components)), Components: unsafe.SliceData(components)}
}

func vector(name string, offset int64, kind abi.ComponentKind, elements *abi.Type) abi.Component {
	return abi.Component{Offset: offset, Count: 1, Kind: kind, Rank: 1, DescriptorBytes: descriptorBytes, Type: elements, Name: text(name)}
}

func at(address uintptr) *uintptr { return (*uintptr)(memory.Pointer(address)) }

// A host is a program's memory, outside Go's heap, and one device.
type host struct {
	*Table
	tb        testing.TB
	free, end uintptr
	site      *abi.Site
	mappers   []func(object uintptr) []abi.Item
}

func newHost(tb testing.TB) *host { return newHostWith(tb, 1<<30) }

func newHostWith(tb testing.TB, capacity uintptr) *host {
	const size = 128 << 20
	ram := sim.New(size)
	h := &host{tb: tb, free: ram.Allocate(size), site: &abi.Site{File: text("t.f90"), Line: 1, Col: 1}}
	h.end = h.free + size
	h.Table = NewTable(sim.New(capacity), func(mapper, object uintptr, out []abi.Item) int {
		items := h.mappers[mapper-1](object)
		copy(out, items)
		return len(items)
	})
	tb.Cleanup(func() {
		h.Reset()
		ram.Free(h.end-size, size)
	})
	return h
}

func (h *host) alloc(bytes uintptr) uintptr {
	address := h.free
	h.free += bytes + word
	return address
}

// array returns n words that hold 1 to n.
func (h *host) array(n uintptr) uintptr {
	base := h.alloc(n * word)
	for i := range n {
		*at(base + i*word) = i + 1
	}
	return base
}

// aim makes a descriptor of rank one describe n adjacent elements.
func aim(descriptor, base, n, elemBytes uintptr, lower int64) {
	d := descriptorAt(descriptor)
	d.ElemLen, d.Rank, *at(descriptor) = int64(elemBytes), 1, base
	d.Dims()[0] = abi.Dim{Lower: lower, Extent: int64(n), Stride: int64(elemBytes)}
}

// records returns n records whose component a has three elements.
func (h *host) records(n uintptr) uintptr {
	base := h.alloc(n * recordBytes)
	for i := range n {
		aim(base+i*recordBytes+offsetA, h.array(3), 3, word, 1)
	}
	return base
}

func describe(base, elemBytes uintptr, dims ...abi.Dim) *abi.Descriptor {
	d := &new(abi.AnyDescriptor).Descriptor
	d.Base, d.ElemLen, d.Rank = memory.Pointer(base), int64(elemBytes), int8(len(dims))
	copy(d.Dims(), dims)
	return d
}

// section is the item name(first:last) of an array of words that starts at 1.
func section(name string, base uintptr, first, last int64, flags abi.MapFlags) abi.Item {
	data := describe(base+uintptr(first-1)*word, word, abi.Dim{Lower: first, Extent: last - first + 1, Stride: word})
	return abi.Item{Data: data, Origin: base, Name: text(name), Flags: flags}
}

func objects(name string, base uintptr, n int64, record *abi.Type, flags abi.MapFlags) abi.Item {
	data := describe(base, uintptr(record.Size), abi.Dim{Lower: 1, Extent: n, Stride: record.Size})
	return abi.Item{Data: data, Origin: base, Type: record, Name: text(name), Flags: flags}
}

// target is the item for all the data of a descriptor of rank one.
func target(name string, descriptor uintptr, flags abi.MapFlags) abi.Item {
	return through(descriptor, abi.Item{Data: descriptorAt(descriptor), Origin: *at(descriptor), Name: text(name), Flags: flags})
}

func through(descriptor uintptr, item abi.Item) abi.Item {
	item.Pointer, item.PointerBytes = descriptor, descriptorBytes
	return item
}

func (h *host) must(err error) {
	h.tb.Helper()
	if err != nil {
		h.tb.Fatal(err)
	}
}

func (h *host) put(items ...abi.Item)     { h.tb.Helper(); h.must(h.Enter(h.site, items)) }
func (h *host) take(items ...abi.Item)    { h.tb.Helper(); h.must(h.Exit(h.site, items)) }
func (h *host) refresh(items ...abi.Item) { h.tb.Helper(); h.must(h.Update(h.site, items)) }

// region runs body inside a construct, with the device address of the first item.
func (h *host) region(body func(device uintptr), items ...abi.Item) {
	h.tb.Helper()
	handle, err := h.EnterRegion(h.site, items)
	h.must(err)
	body(items[0].Device)
	h.ExitRegion(handle)
}

func (h *host) device(address uintptr) uintptr { return h.DeviceAddress(address, 0) }

func (h *host) expect(what string, got, want uintptr) {
	h.tb.Helper()
	if got != want {
		h.tb.Errorf("%s = %#x, want %#x", what, got, want)
	}
}

func (h *host) expectEmpty() {
	h.tb.Helper()
	if stats := h.Stats(); stats.Blocks != 0 || stats.BytesInUse != 0 || h.attachments.Floor(^uintptr(0)) != nil {
		h.tb.Errorf("something leaked: %+v", stats)
	}
}
