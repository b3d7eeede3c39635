package driver

import (
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Allocate is cuMemAlloc.
func (c *Context) Allocate(bytes uint64) (uint64, Result) {
	if bytes == 0 {
		return 0, c.refuse(InvalidValue, "cuMemAlloc cannot allocate 0 bytes")
	}
	a := c.device.Allocate(bytes)
	if a == nil {
		return 0, OutOfMemory
	}
	c.trace("device %d allocate %d", c.number, bytes)
	return a.Address, Success
}

// Free is cuMemFree. It does not wait for work that uses the memory.
func (c *Context) Free(address uint64) Result {
	a := c.Memory.Find(address)
	if a == nil || a.Address != address || a.Device != c.device {
		return c.refuse(InvalidValue, "cuMemFree was given %#x, which cuMemAlloc did not return", address)
	}
	c.trace("device %d freeing blocks the host", c.number) // The real one may, but need not.
	c.Memory.Free(a)
	return Success
}

// AllocatePinned is cuMemHostAlloc. Like the real one, it does not clear the memory.
func (c *Context) AllocatePinned(bytes int) (uint64, Result) {
	data, err := unix.Mmap(-1, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return 0, OutOfMemory
	}
	for i := range min(bytes, 1<<16) {
		data[i] = 0xff
	}
	return c.Memory.Pin(data).Address, Success
}

// PinnedAddress is cuMemHostGetDevicePointer.
func (c *Context) PinnedAddress(host uint64) (uint64, Result) {
	if a := c.Memory.Find(host); a == nil || a.Device != nil {
		return 0, c.refuse(InvalidValue, "%#x is not page-locked host memory", host)
	}
	return host, Success
}

// transfer queues work on a range of device memory, which must exist both now and when the work is done.
func (c *Context) transfer(stream Handle, what string, address, bytes uint64, work func(device []byte)) Result {
	if bytes == 0 {
		return Success
	}
	a, err := c.device.Reach(address, bytes)
	if err != nil {
		return c.refuse(InvalidValue, "cannot %s: %v", what, err)
	}
	_, r := c.enqueue(stream, fmt.Sprint(what, " ", bytes), func() Result {
		if a.Data == nil {
			return c.refuse(IllegalAddress, "cannot %s: %#x was freed before the stream came to it", what, address)
		}
		c.clock += copyTime
		work(a.Data[address-a.Address:][:bytes])
		return Success
	})
	return r
}

// CheckHost makes sure that an address given as the host's is not a device's.
func (c *Context) CheckHost(address uint64) Result {
	if address == 0 || c.Memory.IsDeviceAddress(address) {
		return c.refuse(InvalidValue, "%#x is not a host address", address)
	}
	return Success
}

// notePageable traces a copy for which the real driver may make the host wait.
func (c *Context) notePageable(host []byte) {
	if len(host) > 0 && c.Memory.Find(uint64(uintptr(unsafe.Pointer(&host[0])))) == nil {
		c.trace("device %d pageable memory blocks the host", c.number)
	}
}

// Copy is cuMemcpyDtoDAsync.
func (c *Context) Copy(to, from, bytes uint64, stream Handle) Result {
	passing := make([]byte, bytes)
	if r := c.transfer(stream, "take", from, bytes, func(device []byte) { copy(passing, device) }); r != Success {
		return r
	}
	return c.transfer(stream, "put", to, bytes, func(device []byte) { copy(device, passing) })
}

// Owner returns the number of the device whose memory an address is in, or -1.
func (c *Context) Owner(address uint64) int {
	a := c.Memory.Find(address)
	return slices.IndexFunc(c.contexts, func(other *Context) bool { return a != nil && a.Device == other.device })
}

// Write is cuMemcpyHtoDAsync.
func (c *Context) Write(address uint64, host []byte, stream Handle) Result {
	c.notePageable(host)
	return c.transfer(stream, "write", address, uint64(len(host)), func(device []byte) { copy(device, host) })
}

// Read is cuMemcpyDtoHAsync.
func (c *Context) Read(host []byte, address uint64, stream Handle) Result {
	c.notePageable(host)
	return c.transfer(stream, "read", address, uint64(len(host)), func(device []byte) { copy(host, device) })
}

// Fill is cuMemsetD8Async.
func (c *Context) Fill(address uint64, value byte, bytes uint64, stream Handle) Result {
	return c.transfer(stream, "fill", address, bytes, func(device []byte) {
		for i := range device {
			device[i] = value
		}
	})
}
