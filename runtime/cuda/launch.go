package cuda

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"ferry/runtime/abi"
)

const (
	maxBlocks       = math.MaxInt32
	bufferAlignment = 256
)

// Launch runs the kernels of a compute construct, and waits for them unless it is asynchronous or Settle will.
func (d *Device) Launch(l *abi.Launch) {
	q := d.current()
	defer q.release()
	switch {
	case l == nil:
		q.fail(errors.New("this construct has no GPU code; compile its file with --offload-arch, or set FERRY_DEVICE=host"))
	case l.Image == nil:
		q.fail(errors.New("the GPU code of this construct was not linked; link with ferry, or set FERRY_DEVICE=host"))
	case l.ParamBytes > abi.MaxParamBytes:
		q.fail(fmt.Errorf("the construct passes %d bytes to its kernel, and the limit is %d", l.ParamBytes, abi.MaxParamBytes))
	}
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&q.params)), abi.MaxParamBytes), unsafe.Slice(l.Params, l.ParamBytes))
	q.placeBuffers(unsafe.Slice(l.Buffers, l.NumBuffers))
	q.runSteps(l, 0, l.NumSteps, unsafe.Slice(l.Loops, l.NumLoops))
	q.stopTiming()
	switch q.launches++; {
	case q.mayWaitLater():
		q.unsettled.Store(true)
	case q.synchronous:
		q.wait()
	}
}

// placeBuffers can use the same memory for each construct, since a stream runs one at a time.
func (q *queue) placeBuffers(buffers []abi.Buffer) {
	room := func(b abi.Buffer) uintptr { return alignUp(uintptr(max(b.Bytes, 1)), bufferAlignment) }
	var total uintptr
	for _, b := range buffers {
		total += room(b)
	}
	q.grow(&q.buffers, total)
	address := q.buffers.address
	for _, b := range buffers {
		q.params[b.Offset/wordBytes] = address
		address += room(b)
	}
}

// gridSize returns the number of blocks to launch, given how many fill the GPU.
func gridSize(step *abi.Step, resident int64) int64 {
	switch flags := step.Kernel.Flags; {
	case flags&abi.KernelExact != 0:
		return step.Blocks
	case step.Blocks <= 0:
		return resident
	case flags&abi.KernelFew != 0:
		return min(step.Blocks, resident)
	}
	return min(step.Blocks, maxBlocks)
}

func (q *queue) runStep(image *abi.Image, step *abi.Step) {
	function, resident := q.kernel(image, step)
	blocks := gridSize(step, resident)
	if blocks > maxBlocks {
		q.fail(fmt.Errorf("the construct needs %d blocks of threads, and the limit is %d", blocks, maxBlocks))
	}
	if blocks <= 0 {
		return
	}
	if each := step.Kernel.ScratchPerBlock; each != 0 {
		bytes := uintptr(abi.ScratchHeader + blocks*each)
		if fresh := q.grow(&q.scratch, bytes); fresh || step.Kernel.Flags&abi.KernelZeroed != 0 {
			q.enqueue(cuMemsetD8Async, q.scratch.address, 0, bytes, q.stream)
		}
		q.params[0] = q.scratch.address
	}
	q.startTiming()
	q.launch(function, blocks, step.Threads, &q.params[0])
	q.latestKernel.Store(q.caller.Site)
}

// launch starts a kernel that has one parameter.
func (q *queue) launch(function uintptr, blocks, threads int64, param *uintptr) {
	q.param = param
	q.enqueue(cuLaunchKernel, function, uintptr(blocks), 1, 1, uintptr(threads), 1, 1, 0, q.stream, uintptr(unsafe.Pointer(&q.param)), 0)
}
