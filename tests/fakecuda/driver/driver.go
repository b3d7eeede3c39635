// Package driver is the CUDA driver API on top of package machine.
//
// It keeps to what NVIDIA documents and grants nothing more. Work on a stream
// is done only when something waits for it, and only then is host memory read
// or written. After a kernel fails, every call on its context fails.
package driver

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"ferry/tests/fakecuda/machine"
)

// A Config describes the machine to stand in for.
type Config struct {
	Devices    int
	Capability int
	Capacity   uint64 // bytes of memory on each device
	Memory     *machine.Memory
	Complaints io.Writer
	// TraceDir, if set, receives each module's PTX, and a line in "calls" for each launch, copy, allocation and wait.
	TraceDir string
}

// What the clock of a device shows for a piece of work.
const (
	kernelTime = 2 * time.Millisecond
	copyTime   = 10 * time.Microsecond
)

// A Handle is a context, module, function, stream or event.
type Handle uintptr

// firstHandle is above the handles that cuda.h gives a meaning.
const firstHandle = 0x1000

// A Driver is not safe for concurrent use.
type Driver struct {
	Config
	contexts []*Context // by device; nil before Init
	objects  []any
	calls    *os.File
}

// A Context is the primary context of a device.
type Context struct {
	*Driver
	number      int
	handle      Handle // 0 until it is retained
	device      *machine.Device
	streams     []*stream // the first is the legacy default stream
	failure     Result
	clock       time.Duration // only kernels and copies advance it, each by a fixed time
	heapIsFixed bool          // a kernel that may use it has been launched
}

// An owned is an object that only its own context may use.
type owned[T any] struct {
	context *Context
	object  T
}

func (d *Driver) add(object any) Handle {
	d.objects = append(d.objects, object)
	return firstHandle + Handle(len(d.objects)-1)
}

func lookup[T any](d *Driver, h Handle) (object T, found bool) {
	if i := h - firstHandle; i < Handle(len(d.objects)) {
		object, found = d.objects[i].(T)
	}
	return object, found
}

func own[T any](c *Context, h Handle) (object T, r Result) {
	o, found := lookup[owned[T]](c.Driver, h)
	if !found || o.context != c {
		return object, c.refuse(InvalidHandle, "%#x is not a %T of the current context", h, object)
	}
	return o.object, Success
}

func (d *Driver) trace(format string, args ...any) {
	if d.calls != nil {
		_, _ = fmt.Fprintf(d.calls, format+"\n", args...)
	}
}

// Init is cuInit.
func (d *Driver) Init(flags uint32) Result {
	switch {
	case flags != 0:
		return d.refuse(InvalidValue, "the flags of cuInit must be 0")
	case d.Devices == 0:
		return NoDevice
	case d.contexts != nil:
		return Success
	}
	if d.TraceDir != "" {
		var err error
		if d.calls, err = os.OpenFile(filepath.Join(d.TraceDir, "calls"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
			return d.refuse(InvalidValue, "%v", err)
		}
	}
	for number := range d.Devices {
		device := machine.NewDevice(d.Memory, d.Capability, d.Capacity)
		d.contexts = append(d.contexts, &Context{Driver: d, number: number, device: device, streams: []*stream{{}}})
	}
	return Success
}

// CheckDevice makes sure that the driver has started and has a device.
func (d *Driver) CheckDevice(device int) Result {
	switch {
	case d.contexts == nil:
		return d.refuse(NotInitialized, "cuInit has not been called")
	case device < 0 || device >= d.Devices:
		return InvalidDevice
	}
	return Success
}

// Attribute is cuDeviceGetAttribute.
func (d *Driver) Attribute(attribute int) (int, Result) {
	value, known := map[int]int{
		1: machine.MaxBlockThreads, 16: machine.Multiprocessors, 75: d.Capability / 10, 76: d.Capability % 10,
		88: map[bool]int{true: 1}[d.Memory.Pageable != nil],
	}[attribute]
	if !known {
		return 0, d.refuse(InvalidValue, "the stand-in does not know attribute %d", attribute)
	}
	return value, Success
}

// Retain is cuDevicePrimaryCtxRetain, for a device that exists.
func (d *Driver) Retain(device int) Handle {
	c := d.contexts[device]
	if c.handle == 0 {
		c.handle = d.add(c)
	}
	return c.handle
}

// CheckContext makes sure that a thread may make a handle its current context.
func (d *Driver) CheckContext(h Handle) Result {
	if _, found := lookup[*Context](d, h); !found && h != 0 {
		return d.refuse(InvalidContext, "%#x is not a context", h)
	}
	return d.CheckDevice(0)
}

// In does something in a thread's current context.
func (d *Driver) In(current Handle, action func(*Context) Result) Result {
	if r := d.CheckDevice(0); r != Success {
		return r
	}
	c, found := lookup[*Context](d, current)
	switch {
	case !found:
		return d.refuse(InvalidContext, "the calling thread has no current context")
	case c.failure != Success:
		return c.failure
	}
	return action(c)
}

// The values of CUlimit.
const (
	limitStack = 0
	limitHeap  = 2
)

// SetLimit is cuCtxSetLimit.
func (c *Context) SetLimit(limit int, value uint64) Result {
	switch {
	case limit == limitStack && value <= machine.MaxLocalBytes:
		c.device.StackLimit = int(value)
	case limit == limitHeap && !c.heapIsFixed:
		c.device.HeapLimit = value
	case limit == limitStack || limit == limitHeap:
		return InvalidValue
	default:
		return UnsupportedLimit
	}
	return Success
}
