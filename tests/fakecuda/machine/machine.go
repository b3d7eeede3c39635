// Package machine runs PTX as a GPU would, one thread at a time.
//
// Loading a module turns each instruction into a closure, and refuses any that
// it does not know. Every access is checked. Where hardware may choose, the
// machine makes the choice that shows a missing barrier or wait: a thread runs
// as far as it can before the next one starts, and later blocks overtake earlier ones.
package machine

import "fmt"

// The limits of a device, which are those of compute capability 8.0.
const (
	WarpSize        = 32
	MaxBlockThreads = 1024
	MaxSharedBytes  = 48 << 10
	MaxParamBytes   = 4096
	MaxLocalBytes   = 512 << 10
	// Multiprocessors is small so that grids sized by it are quick to run.
	Multiprocessors         = 2
	BlocksPerMultiprocessor = 2
	// residentBlocks is how many blocks are in progress at once.
	residentBlocks = BlocksPerMultiprocessor * Multiprocessors
)

// A Device is one GPU.
type Device struct {
	Memory     *Memory
	Capability int    // 90 for sm_90
	Capacity   uint64 // bytes of memory
	StackLimit int    // for each thread, for the frames that cannot be counted before the launch
	HeapLimit  uint64 // for malloc in kernels

	used, heapUsed uint64
	functions      []*Function // indexed by a function's address
	blocks         []*block    // idle, and kept for their threads' storage
	clock          uint64
}

// NewDevice returns a device with the driver's default limits.
func NewDevice(memory *Memory, capability int, capacity uint64) *Device {
	return &Device{Memory: memory, Capability: capability, Capacity: capacity, StackLimit: 1024, HeapLimit: 8 << 20}
}

// A FaultKind is a way in which a kernel fails.
type FaultKind int

// The kinds of fault.
const (
	IllegalAddress FaultKind = iota
	MisalignedAddress
	InvalidCall
	Trap
	// Undefined is what PTX leaves undefined, such as a barrier that can never complete.
	Undefined
)

// A Fault ends a kernel.
type Fault struct {
	Kind FaultKind
	Text string
}

func (f *Fault) Error() string { return f.Text }

func fault(kind FaultKind, format string, args ...any) {
	panic(&Fault{kind, fmt.Sprintf(format, args...)})
}
