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

// Settle implements memory.Queued. An asynchronous directive that gives memory
// up waits for its own queue, and a synchronous one for all.
func (d *Device) Settle() {
	if d.busy.Load() == 0 {
		return
	}
	c := d.host.Caller()
	if c.Queue == abi.NoQueue {
		c.Queue = abi.AllQueues
	}
	d.each(c, c.Queue, func(q *queue) {
		if q.working {
			q.wait()
		}
	})
}

// Undefine implements memory.Backend.
func (d *Device) Undefine(_, _ uintptr) {}

// Write implements memory.Backend. On an asynchronous queue it may return
// before the data has arrived, but never before the host's has been read.
func (d *Device) Write(pieces []memory.Piece) {
	q := d.current()
	defer q.release()
	if q.move(memory.ToDevice, pieces); q.synchronous && q.working {
		q.wait()
	}
}

// Read implements memory.Backend.
func (d *Device) Read(pieces []memory.Piece) {
	q := d.current()
	defer q.release()
	q.move(memory.ToHost, pieces)
}

func (q *queue) pin(bytes uintptr) (p pinned) {
	q.must(cuMemHostAlloc, uintptr(unsafe.Pointer(&p.host)), bytes, hostAllocDeviceMap)
	q.must(cuMemHostGetDevicePointer, uintptr(unsafe.Pointer(&p.device)), p.host, 0)
	return p
}

// grow makes memory of the queue's own large enough, and reports whether it had to replace it.
func (q *queue) grow(e *extent, bytes uintptr) bool {
	const least = 64 << 10
	if bytes <= e.bytes {
		return false
	}
	if e.address != 0 {
		q.wait()
		q.must(cuMemFree, e.address)
	}
	e.bytes = max(bytes+bytes/8, least)
	if e.address = q.allocate(e.bytes); e.address == 0 {
		q.fail(fmt.Errorf("out of device memory: the private data of the construct needs %d bytes", bytes))
	}
	return true
}

func alignUp(n, alignment uintptr) uintptr { return (n + alignment - 1) &^ (alignment - 1) }
