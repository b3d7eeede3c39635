// Package cuda runs kernels on NVIDIA GPUs, through the driver that it loads.
//
// A Device is the memory.Backend of one GPU and launches the code of an abi.Image.
// It uses the GPU's primary context, as CUDA libraries do, and creates that only
// when the GPU is first used. Every result of the driver is checked, and a failure
// ends the program at the directive that caused it.
package cuda

import (
	"cmp"
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
)

// A Caller is the calling thread, with the place and the queue of the directive that it is carrying out.
type Caller struct {
	Site   *abi.Site
	Queue  int32
	Thread uint32 // 0 for the main thread
	// Settles says that the directive is a compute construct, which calls Settle before the program goes on.
	Settles bool
}

// A Host is the program that the GPUs serve.
type Host interface {
	Caller() Caller
	// Print carries out an output statement of a kernel.
	Print(site *abi.Site, plan []byte)
	// Warn tells of something that need not end the program.
	Warn(site *abi.Site, text string)
	// Stop carries out a kernel's STOP, ERROR STOP or failed check. It does not return.
	Stop(site *abi.Site, ending *abi.Report, text string)
	// Fail reports an error. It does not return.
	Fail(site *abi.Site, err error)
}

// Limits are the sizes of what a GPU may use beyond the program's data. Zero stands for the default.
type Limits struct {
	StackBytes uintptr // for each thread
	HeapBytes  uintptr
	// StagingBytes is the page-locked memory that queued copies may fill before the host waits for them.
	StagingBytes uintptr
}

// A Device is one GPU. It is safe for concurrent use.
type Device struct {
	Name string
	// ReadsHostMemory says that kernels can use any address of the host.
	ReadsHostMemory bool
	// Timed, if set before the GPU is used, has its work timed for TakeTimings.
	Timed bool

	driver          *driver
	host            Host
	limits          Limits
	space           int // in the tables of declared variables
	peers           int // how many GPUs there are
	handle          int32
	capacity        uintptr
	capability      int64
	multiprocessors int64

	start               sync.Once
	started             atomic.Bool
	context             uintptr
	ofThreads, numbered [maxStreams]queue

	code       sync.Mutex // guards the next four
	modules    map[*abi.Image]uintptr
	kernels    map[*abi.Kernel]*kernel
	copier     uintptr
	limitIsSet [limitHeap + 1]bool

	books       sync.Mutex // guards the next five, and fences; it is taken within a queue's turn
	plainEvents []uintptr  // idle
	filled      []filled
	deliveries  deliveries
	tasks       tasks
	clock       clock

	busy         atomic.Int32 // queues that may have work in progress
	latestKernel atomic.Pointer[abi.Site]
	reports      reports
	porters      porters
	unsettled    atomic.Bool // see Settle
}

// ErrAbsent matches the errors of Open on a machine that has no driver or no GPU.
var ErrAbsent = errors.New("there is no GPU")

type absent string

func (a absent) Error() string      { return string(a) }
func (absent) Is(target error) bool { return target == ErrAbsent }

// Open loads the driver and returns at least one GPU. The first has memory space 1.
func Open(host Host, limits Limits) ([]*Device, error) {
	driver, err := loadDriver()
	if err != nil {
		return nil, err
	}
	var count int32
	if r := driver.call(cuInit, 0); r != errorNoDevice && r != errorStubLibrary {
		err = cmp.Or(driver.failure(cuInit, r), driver.try(cuDeviceGetCount, uintptr(unsafe.Pointer(&count))))
	}
	if err == nil && count == 0 {
		err = absent("NVIDIA's driver finds no GPU")
	}
	var devices []*Device
	peers := min(int(count), abi.MaxSpaces-1)
	for i := 0; err == nil && i < peers; i++ {
		d := &Device{
			driver: driver, host: host, limits: limits, space: i + 1, peers: peers,
			modules: map[*abi.Image]uintptr{}, kernels: map[*abi.Kernel]*kernel{},
		}
		for j := range d.ofThreads {
			d.ofThreads[j].Device, d.numbered[j].Device, d.ofThreads[j].synchronous = d, d, true
		}
		devices, err = append(devices, d), d.inspect(i)
	}
	if err != nil {
		return nil, err
	}
	return devices, nil
}

func (d *Device) inspect(ordinal int) error {
	if err := d.driver.try(cuDeviceGet, uintptr(unsafe.Pointer(&d.handle)), uintptr(ordinal)); err != nil {
		return err
	}
	var name [256]byte
	var major, minor, multiprocessors, pageable int32
	handle := uintptr(d.handle)
	err := cmp.Or(
		d.driver.try(cuDeviceGetName, uintptr(unsafe.Pointer(&name)), uintptr(len(name)-1), handle),
		d.driver.try(cuDeviceTotalMem, uintptr(unsafe.Pointer(&d.capacity)), handle),
		d.driver.try(cuDeviceGetAttribute, uintptr(unsafe.Pointer(&major)), attributeMajor, handle),
		d.driver.try(cuDeviceGetAttribute, uintptr(unsafe.Pointer(&minor)), attributeMinor, handle),
		d.driver.try(cuDeviceGetAttribute, uintptr(unsafe.Pointer(&multiprocessors)), attributeMultiprocessors, handle),
		d.driver.try(cuDeviceGetAttribute, uintptr(unsafe.Pointer(&pageable)), attributePageableAccess, handle),
	)
	d.ReadsHostMemory = pageable != 0
	d.Name, d.capability, d.multiprocessors = abi.CString(&name[0]), int64(10*major+minor), int64(multiprocessors)
	return err
}

// Activate makes the GPU the one that CUDA libraries use on the calling thread.
func (d *Device) Activate() { d.current().release() }

// Fail ends the program with an error.
func (d *Device) Fail(site *abi.Site, err error) { d.host.Fail(site, err) }

// Holds reports whether an address is in the GPU's memory, whoever allocated it.
func (d *Device) Holds(address uintptr) bool {
	if !d.started.Load() {
		return false
	}
	q := d.current()
	defer q.release()
	kind, ordinal := q.locate(address)
	return kind == memoryTypeDevice && int(ordinal) == d.space-1
}

// locate returns the type of memory that an address is in, and the GPU's number.
func (q *queue) locate(address uintptr) (kind, ordinal int32) {
	attributes := [...]int32{pointerMemoryType, pointerDeviceOrdinal}
	values := [...]*int32{&kind, &ordinal}
	q.must(cuPointerGetAttributes, uintptr(len(attributes)), uintptr(unsafe.Pointer(&attributes)), uintptr(unsafe.Pointer(&values)), address)
	return kind, ordinal
}
