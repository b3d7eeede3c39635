package cuda

import (
	"fmt"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

// An extent is a range of device memory.
type extent struct{ address, bytes uintptr }

// pinned is page-locked host memory, which kernels can use too.
type pinned struct{ host, device uintptr }

// Capacity implements memory.Backend.
func (d *Device) Capacity() uintptr { return d.capacity }

// Allocate implements memory.Backend.
func (d *Device) Allocate(bytes uintptr) uintptr {
	q := d.current()
	defer q.release()
	return q.allocate(bytes)
}

func (q *queue) allocate(bytes uintptr) (address uintptr) {
	r := q.driver.call(cuMemAlloc, uintptr(unsafe.Pointer(&address)), bytes)
	if r == errorOutOfMemory {
		return 0
	}
	q.check(cuMemAlloc, r)
	return address
}

// Free implements memory.Backend.
func (d *Device) Free(address, _ uintptr) {
	q := d.current()
	defer q.release()
	q.must(cuMemFree, address)
}

// Fence implements memory.Queued. A synchronous directive waits for all queues, and needs none.
func (d *Device) Fence() memory.Fence {
	if c := d.host.Caller(); c.Queue == abi.NoQueue {
		d.Finish()
		return nil
	}
	q := d.current()
	defer q.release()
	return q.fence()
}

// CopyWithin implements memory.Queued.
func (d *Device) CopyWithin(to, from, bytes uintptr) {
	q := d.current()
	defer q.release()
	if q.enqueue(cuMemcpyDtoDAsync, to, from, bytes, q.stream); q.synchronous {
		q.wait()
	}
}

// Undefine implements memory.Backend.
func (d *Device) Undefine(_, _ uintptr) {}

// Write implements memory.Backend. On an asynchronous queue it returns once it has the host's
// bytes. Those that a queue has yet to deliver are read when the copy's turn comes.
func (d *Device) Write(pieces []memory.Piece) { d.transfer(memory.ToDevice, pieces) }

// Read implements memory.Backend. On an asynchronous queue it returns at once.
func (d *Device) Read(pieces []memory.Piece) { d.transfer(memory.ToHost, pieces) }

func (q *queue) pin(bytes uintptr) (p pinned) {
	q.must(cuMemHostAlloc, uintptr(unsafe.Pointer(&p.host)), bytes, hostAllocDeviceMap)
	q.must(cuMemHostGetDevicePointer, uintptr(unsafe.Pointer(&p.device)), p.host, 0)
	return p
}

// grow makes memory of the queue's own large enough, and reports whether it had to replace it.
func (q *queue) grow(e *extent, bytes uintptr) bool {
	const least, mostOutgrown = 64 << 10, 8
	if bytes <= e.bytes {
		return false
	}
	if e.address != 0 {
		q.outgrown = append(q.outgrown, e.address)
	}
	e.bytes = max(bytes+bytes/8, least)
	if q.synchronous || len(q.outgrown) > mostOutgrown {
		q.freeOutgrown()
	}
	if e.address = q.allocate(e.bytes); e.address == 0 {
		q.freeOutgrown()
		e.address = q.allocate(e.bytes)
	}
	if e.address == 0 {
		q.fail(fmt.Errorf("out of device memory: the private data of the construct needs %d bytes", bytes))
	}
	return true
}

// freeOutgrown is put off where it can be, since it has to wait.
func (q *queue) freeOutgrown() {
	for _, address := range q.outgrown {
		q.wait()
		q.must(cuMemFree, address)
	}
	q.outgrown = nil
}

func alignUp(n, alignment uintptr) uintptr { return (n + alignment - 1) &^ (alignment - 1) }
