// Package memory manages the memory of one device.
//
// A Backend does the few things that differ between devices. On a GPU each call
// to it costs microseconds, so a Pool turns many small allocations into a few
// large ones, and a Mover turns many small copies into a few transfers.
package memory

import "unsafe"

// Alignment is the alignment of all device allocations.
const Alignment = 64

// A Piece is a run of bytes to copy between the host and a device.
type Piece struct {
	Host   unsafe.Pointer
	Device uintptr
	Bytes  uintptr
}

// A Backend is a device with memory of its own. Calls to it never overlap.
type Backend interface {
	// Capacity returns the size of the device's memory.
	Capacity() uintptr
	// Allocate returns memory aligned to Alignment, or 0 if there is too little.
	Allocate(bytes uintptr) uintptr
	// Free releases what Allocate returned.
	Free(address, bytes uintptr)
	// Undefine says that a range holds no value. It need not do anything.
	Undefine(address, bytes uintptr)
	// Write copies pieces to the device as one transfer. Of two that overlap, the later wins.
	Write(pieces []Piece)
	// Read copies pieces to the host as one transfer.
	Read(pieces []Piece)
}

// A Queued backend may still be using memory after a call to it has returned.
type Queued interface {
	// Fence returns the end of all the work that the current directive is ordered after, or nil if that is done.
	Fence() Fence
	// CopyWithin copies between two places on the device.
	CopyWithin(to, from, bytes uintptr)
}

// A Fence is a point in the work of a Queued backend.
type Fence interface {
	// Passed does not wait.
	Passed() bool
	Await()
}

// Pointer turns an address outside Go's heap into a pointer.
func Pointer(address uintptr) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}

// Bytes views memory outside Go's heap.
func Bytes(address, n uintptr) []byte {
	return unsafe.Slice((*byte)(Pointer(address)), n)
}

// Word reads the address that is stored at an address outside Go's heap.
func Word(address uintptr) uintptr { return *(*uintptr)(Pointer(address)) }
