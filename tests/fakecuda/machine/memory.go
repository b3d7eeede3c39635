package machine

import (
	"fmt"
	"slices"
	"sort"
	"unsafe"
)

// A space is a state space of PTX. The top byte of a generic address holds its number.
type space uint8

const (
	globalSpace space = iota // constants too, which are read-only allocations
	sharedSpace
	localSpace
	paramSpace // of a kernel; a function's parameters are local
	codeSpace
	genericSpace
)

const (
	spaceShift = 56
	ownerShift = 32 // a generic local address names its thread, so that no other can use it
	// allocationGrain is the alignment that cuMemAlloc promises. As many bytes stay unused after each allocation.
	allocationGrain = 256
	// undefinedByte fills what was never written: a NaN as a real, and not an address.
	undefinedByte = 0xff
	undefined     = 0xfffdfffdfffdfffd
)

var spaceNames = map[string]space{
	"global": globalSpace, "const": globalSpace, "shared": sharedSpace, "shared::cta": sharedSpace,
	"local": localSpace, "param": paramSpace, "param::func": paramSpace, "param::entry": paramSpace,
}

// An Allocation is a range that kernels can reach.
type Allocation struct {
	Address  uint64
	Data     []byte
	Device   *Device // nil for page-locked host memory
	readOnly bool
	onHeap   bool
}

// Memory is the address space that the devices of a process share.
type Memory struct {
	first, next, end uint64
	allocations      []*Allocation // by address
	// Pageable, if not nil, lets kernels reach any bytes of the host.
	Pageable func(address, bytes uint64) []byte
	// Expose, if not nil, returns storage at an allocation's own address, where the host can use it too.
	Expose func(address, bytes uint64) []byte
}

// NewMemory hands out device addresses from a range that the host must not be able to read.
// No address is used twice, so that a stale one is caught.
func NewMemory(first, bytes uint64) *Memory {
	return &Memory{first: first, next: first, end: first + bytes}
}

func (m *Memory) after(address uint64) int {
	return sort.Search(len(m.allocations), func(i int) bool { return m.allocations[i].Address > address })
}

// Find returns the allocation that holds an address, or nil.
func (m *Memory) Find(address uint64) *Allocation {
	if i := m.after(address) - 1; i >= 0 && address-m.allocations[i].Address < uint64(len(m.allocations[i].Data)) {
		return m.allocations[i]
	}
	return nil
}

// IsDeviceAddress reports whether an address is in the range kept for devices.
func (m *Memory) IsDeviceAddress(address uint64) bool { return address >= m.first && address < m.end }

func (m *Memory) insert(a *Allocation) *Allocation {
	m.allocations = slices.Insert(m.allocations, m.after(a.Address), a)
	return a
}

// Pin lets kernels reach host memory at its own address.
func (m *Memory) Pin(data []byte) *Allocation {
	return m.insert(&Allocation{Address: uint64(uintptr(unsafe.Pointer(&data[0]))), Data: data})
}

// Free ends an allocation.
func (m *Memory) Free(a *Allocation) {
	i := m.after(a.Address) - 1
	m.allocations = slices.Delete(m.allocations, i, i+1)
	if a.Device != nil {
		a.Device.used -= uint64(len(a.Data))
	}
	a.Data = nil
}

// Allocate returns undefined memory, or nil if the device has too little.
func (d *Device) Allocate(bytes uint64) *Allocation {
	m := d.Memory
	if bytes > d.Capacity-d.used || bytes+2*allocationGrain > m.end-m.next {
		return nil
	}
	a := &Allocation{Address: m.next, Device: d}
	if m.Expose != nil {
		a.Data = m.Expose(a.Address, bytes)
	} else {
		a.Data = make([]byte, bytes)
	}
	undefine(a.Data)
	d.used += bytes
	m.next += alignUp(bytes, allocationGrain) + allocationGrain
	return m.insert(a)
}

func undefine(data []byte) {
	for done := copy(data, []byte{undefinedByte}); done < len(data); {
		done += copy(data[done:], data[:done])
	}
}

func alignUp[T int | uint64](n, align T) T { return (n + align - 1) / align * align }

// Reach returns the allocation in which the device finds some bytes, or says why it cannot.
func (d *Device) Reach(address, bytes uint64) (*Allocation, error) {
	a := d.Memory.Find(address)
	switch {
	case a == nil && d.Memory.IsDeviceAddress(address):
		return nil, fmt.Errorf("%#x is in no allocation; it is out of bounds or was freed", address)
	case a == nil && address < 1<<16:
		return nil, fmt.Errorf("%#x is a null address", address)
	case a == nil && d.Memory.Pageable != nil:
		return &Allocation{Address: address, Data: d.Memory.Pageable(address, bytes)}, nil
	case a == nil:
		return nil, fmt.Errorf("%#x is a host address, or no address at all", address)
	case a.Device != nil && a.Device != d:
		return nil, fmt.Errorf("%#x belongs to another device", address)
	case bytes > uint64(len(a.Data))-(address-a.Address):
		return nil, fmt.Errorf("%d bytes at %#x run past the end of an allocation of %d", bytes, address, len(a.Data))
	}
	return a, nil
}

// window returns the generic address of the start of a space.
func (t *thread) window(s space) uint64 {
	if s == localSpace {
		return uint64(s)<<spaceShift | uint64(t.index)<<ownerShift
	}
	return uint64(s) << spaceShift
}

// An access is the memory operand of one instruction.
type access struct {
	space  space
	base   register
	mask   uint64 // of the register's width
	offset uint64
	bytes  uint64
	write  bool
	last   *Allocation // which the next thread is likely to use too
}

// locate checks an access and returns the first of its bytes.
func (a *access) locate(t *thread) unsafe.Pointer {
	address, s := t.regs[a.base]&a.mask+a.offset, a.space
	if address&(a.bytes-1) != 0 {
		fault(MisalignedAddress, "%#x is not aligned to %d bytes", address, a.bytes)
	}
	if s == genericSpace {
		if s = space(address >> spaceShift); s > paramSpace {
			s = globalSpace
		}
		address -= t.window(s)
	}
	switch s {
	case sharedSpace:
		return a.within(t.block.shared, address, "the block's shared memory")
	case localSpace:
		return a.within(t.local, address, "the thread's own stack")
	case paramSpace:
		if a.write {
			fault(IllegalAddress, "a kernel's parameters are read-only")
		}
		return a.within(t.block.launch.Params, address, "the kernel's parameters")
	default:
		if last := a.last; last == nil || address < last.Address || address-last.Address+a.bytes > uint64(len(last.Data)) {
			a.remember(t, address)
		}
		return unsafe.Pointer(&a.last.Data[address-a.last.Address])
	}
}

func (a *access) within(data []byte, offset uint64, what string) unsafe.Pointer {
	if offset >= uint64(len(data)) || offset+a.bytes > uint64(len(data)) {
		fault(IllegalAddress, "offset %#x is outside %s, of %d bytes", offset, what, len(data))
	}
	return unsafe.Pointer(&data[offset])
}

func (a *access) remember(t *thread, address uint64) {
	found, err := t.block.device.Reach(address, a.bytes)
	if err != nil {
		fault(IllegalAddress, "%v", err)
	}
	if a.write && found.readOnly {
		fault(IllegalAddress, "%#x is constant memory", address)
	}
	a.last = found
}

func load(p unsafe.Pointer, bytes uint) uint64 {
	switch bytes {
	case 8:
		return *(*uint64)(p)
	case 4:
		return uint64(*(*uint32)(p))
	case 2:
		return uint64(*(*uint16)(p))
	}
	return uint64(*(*uint8)(p))
}

func store(p unsafe.Pointer, bytes uint, v uint64) {
	switch bytes {
	case 8:
		*(*uint64)(p) = v
	case 4:
		*(*uint32)(p) = uint32(v)
	case 2:
		*(*uint16)(p) = uint16(v)
	default:
		*(*uint8)(p) = uint8(v)
	}
}
