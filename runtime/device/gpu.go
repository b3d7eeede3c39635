package device

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/cuda"
	"ferry/runtime/device/mapping"
)

// GPUs is how a Runtime gets its GPUs, if it wants them.
type GPUs struct {
	Open    func(cuda.Limits) ([]*cuda.Device, error)
	HasCode bool // the program has GPU code, which makes GPUs the default
}

// openGPUs makes the GPUs the devices. Unless a variable asks for them, a machine without any is no error.
func (c *config) openGPUs(env *environment, gpus GPUs, askedBy string) {
	var err error
	c.gpus, err = gpus.Open(cuda.Limits{
		StackBytes:   uintptr(env.number("FERRY_CUDA_STACK_KB", 0, 1, 512)) << 10,
		HeapBytes:    uintptr(env.number("FERRY_CUDA_HEAP_MB", 0, 1, 1<<20)) << 20,
		StagingBytes: uintptr(env.number("FERRY_CUDA_STAGING_MB", 0, 1, 1<<20)) << 20,
	})
	c.kind, c.devices = abi.ACCNvidia, len(c.gpus)
	switch {
	case err == nil, askedBy == "" && errors.Is(err, cuda.ErrAbsent):
	case askedBy == "":
		env.err = cmp.Or(env.err, fmt.Errorf("%w; FERRY_DEVICE=host runs the program without a GPU", err))
	case gpus.HasCode:
		env.reject(askedBy, err.Error())
	default:
		env.reject(askedBy, err.Error()+"; and the program has no GPU code, for which ferry must compile and link it with --offload-arch")
	}
}

func (r *Runtime) isGPU(number int) bool { return number != host && r.gpus != nil }

// activate points CUDA libraries at a device, if it is a GPU.
func (r *Runtime) activate(number int) {
	if r.isGPU(number) {
		r.gpus[number].Activate()
	}
}

// Wait has a queue of the current device, or the host, wait for another queue. The wait
// may be meant for another device, so the host waits for that queue on all the others.
func (r *Runtime) Wait(th *Thread, awaited, waiter int32) {
	current := r.accDevice(th)
	for number, gpu := range r.gpus {
		if number == current {
			gpu.Wait(awaited, waiter)
		} else {
			gpu.Wait(awaited, abi.NoQueue)
		}
	}
	if len(r.gpus) > 1 {
		r.activate(current)
	}
}

// Test reports whether a queue, or abi.AllQueues, has no work left on one GPU. For a negative number that is the current device.
func (r *Runtime) Test(th *Thread, number int, queue int32) bool {
	if number < 0 {
		number = r.accDevice(th)
	}
	if !r.isGPU(number) || number >= len(r.gpus) {
		return true
	}
	done := r.gpus[number].Test(queue)
	if current := r.accDevice(th); current != number {
		r.activate(current)
	}
	return done
}

// BeginTask returns the GPU and the queue for the work of a target task. If it
// is not for a GPU, its dependences are met on return, and the queue is abi.NoQueue.
func (r *Runtime) BeginTask(th *Thread, device int32, kind abi.TargetTask, dependences []abi.Dependence) (number int, queue int32) {
	number, _ = r.pick(th, device) // The directive itself reports a wrong number.
	queue = abi.NoQueue
	for i, gpu := range r.gpus {
		if i == number {
			queue = gpu.BeginTask(kind, dependences)
		} else {
			gpu.AwaitDependences(dependences)
		}
	}
	return number, queue
}

// EndTask follows the work of a task that BeginTask gave a queue.
func (r *Runtime) EndTask(number int, kind abi.TargetTask, dependences []abi.Dependence) {
	r.gpus[number].EndTask(kind, dependences)
}

// AwaitTasks waits for all the target tasks that have queues.
func (r *Runtime) AwaitTasks() {
	for _, gpu := range r.gpus {
		gpu.AwaitTasks()
	}
}

// Locate returns an address with the GPU whose memory it is in, if there is one.
func (r *Runtime) Locate(address uintptr) Place {
	for number, gpu := range r.gpus {
		if gpu.Holds(address) {
			return Place{r.tables[number], address}
		}
	}
	return Place{Address: address}
}

// Stream is acc_get_cuda_stream. It is 0 unless the current device is a GPU.
func (r *Runtime) Stream(th *Thread, queue int32) uintptr {
	if number := r.accDevice(th); r.isGPU(number) {
		return r.gpus[number].Stream(queue)
	}
	return 0
}

// Finish waits for the work that is still queued on GPUs when the program ends.
func (r *Runtime) Finish() {
	for _, gpu := range r.gpus {
		gpu.Finish()
	}
}

// postponed holds the declared variables of a GPU until the program uses it,
// since a GPU is slow to start and other processes may need its memory.
type postponed struct {
	sync.Mutex
	some atomic.Bool
	list []declaration
}

type declaration struct {
	mapping.Variable
	copies *[abi.MaxSpaces]uintptr
}

func (r *Runtime) postpone(v *mapping.Variable, copies *[abi.MaxSpaces]uintptr) {
	d := declaration{*v, copies}
	if v.Initial != nil {
		d.Initial = unsafe.Pointer(unsafe.SliceData(bytes.Clone(unsafe.Slice((*byte)(v.Initial), v.Bytes))))
	}
	for i := range r.postponed {
		p := &r.postponed[i]
		p.Lock()
		p.list = append(p.list, d)
		p.some.Store(true)
		p.Unlock()
	}
}

// catchUp makes the postponed variables present on a device.
func (r *Runtime) catchUp(number int) {
	if !r.isGPU(number) || !r.postponed[number].some.Load() {
		return
	}
	p, gpu := &r.postponed[number], r.gpus[number]
	p.Lock()
	defer p.Unlock()
	for _, d := range p.list {
		var err error
		if d.copies[number+1], err = r.tables[number].Declare(&d.Variable); err != nil {
			gpu.Fail(d.Site, err)
		}
	}
	gpu.Wait(abi.AllQueues, abi.NoQueue) // The directive in progress may be asynchronous.
	p.list = nil
	p.some.Store(false)
}
