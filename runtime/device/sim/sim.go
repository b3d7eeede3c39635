// Package sim is a device whose memory is a separate part of the process.
//
// Kernels run on the host's cores but see only what was copied there, so a
// program maps its data just as it must for a GPU.
package sim

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"ferry/runtime/device/memory"
)

// Undefined fills memory that was never written. It is a quiet NaN as a real of
// kind 4 or 8, and neither a small integer nor an address.
const Undefined = "\xa5\xa5\xfd\xff"

// hugePage is the least size for which huge pages can spare page faults.
const hugePage = 2 << 20

// A Device implements memory.Backend with anonymous mappings.
type Device struct{ capacity, used uintptr }

// New returns a device with that many bytes of memory.
func New(capacity uintptr) *Device { return &Device{capacity: capacity} }

// HostMemory returns the size of the machine's physical memory.
func HostMemory() uintptr {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // It fails only on a bad pointer.
	return uintptr(info.Totalram) * uintptr(info.Unit)
}

// Capacity implements memory.Backend.
func (d *Device) Capacity() uintptr { return d.capacity }

// Allocate implements memory.Backend.
func (d *Device) Allocate(bytes uintptr) uintptr {
	if bytes > d.capacity-d.used {
		return 0
	}
	p, err := unix.MmapPtr(-1, 0, nil, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return 0
	}
	if bytes >= hugePage {
		_ = unix.Madvise(unsafe.Slice((*byte)(p), bytes), unix.MADV_HUGEPAGE) // Only a hint.
	}
	d.used += bytes
	return uintptr(p)
}

// Free implements memory.Backend.
func (d *Device) Free(address, bytes uintptr) {
	if unix.MunmapPtr(memory.Pointer(address), bytes) == nil {
		d.used -= bytes
	}
}

// Undefine fills a range with Undefined, so that a missing copy shows in the results.
func (d *Device) Undefine(address, bytes uintptr) {
	const cached = 16 << 10
	b := memory.Bytes(address, bytes)
	done := min(len(b), len(Undefined))
	for i := range done {
		b[i] = Undefined[(address+uintptr(i))%uintptr(len(Undefined))]
	}
	for done < len(b) {
		done += copy(b[done:], b[:min(done, cached)])
	}
}

// Write implements memory.Backend.
func (d *Device) Write(pieces []memory.Piece) {
	for _, p := range pieces {
		move(memory.Pointer(p.Device), p.Host, p.Bytes)
	}
}

// Read implements memory.Backend.
func (d *Device) Read(pieces []memory.Piece) {
	for _, p := range pieces {
		move(p.Host, memory.Pointer(p.Device), p.Bytes)
	}
}

func move(to, from unsafe.Pointer, bytes uintptr) {
	if bytes == 8 { // Deep mapping writes an address for each component.
		*(*[8]byte)(to) = *(*[8]byte)(from)
		return
	}
	copy(unsafe.Slice((*byte)(to), bytes), unsafe.Slice((*byte)(from), bytes))
}
