package cuda

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

const (
	// defaultStack is for code whose need the driver cannot work out. Every thread
	// that the GPU can hold gets as much, so other code keeps the driver's 1 KB.
	defaultStack = 8 << 10
	// The heap's default is a share of the GPU's memory, up to a bound.
	heapShare, maxDefaultHeap = 16, 1 << 30
)

// A kernel is an abi.Kernel on one GPU.
type kernel struct {
	function uintptr
	resident map[int64]int64 // by the size of a block, how many blocks fill the GPU
}

// kernel finds a kernel, and how many blocks of a size fill the GPU.
func (q *queue) kernel(image *abi.Image, step *abi.Step) (function uintptr, resident int64) {
	q.code.Lock()
	defer q.code.Unlock()
	k := q.kernels[step.Kernel]
	if k == nil {
		k = &kernel{q.function(q.module(image), step.Kernel.Name), map[int64]int64{}}
		q.kernels[step.Kernel] = k
	}
	if resident = k.resident[step.Threads]; resident == 0 {
		var each int32
		q.must(cuOccupancy, uintptr(unsafe.Pointer(&each)), k.function, uintptr(step.Threads), 0)
		resident = max(int64(each), 1) * q.multiprocessors
		k.resident[step.Threads] = resident
	}
	return k.function, resident
}

func (q *queue) function(module uintptr, name *byte) (function uintptr) {
	q.must(cuModuleGetFunction, uintptr(unsafe.Pointer(&function)), module, uintptr(unsafe.Pointer(name)))
	return function
}

func (q *queue) module(image *abi.Image) uintptr {
	module, loaded := q.modules[image]
	if !loaded {
		text := q.chooseCode(image)
		q.setLimits(abi.CString(text))
		module = q.load(text)
		q.link(module, image, globals(abi.CString(text)))
		q.modules[image] = module
	}
	return module
}

// chooseCode returns the latest PTX that the GPU can run.
func (q *queue) chooseCode(image *abi.Image) *byte {
	var best abi.PTX
	var names []string
	for _, code := range unsafe.Slice(image.Codes, image.NumCodes) {
		names = append(names, fmt.Sprint("sm_", code.Capability))
		if code.Capability <= q.capability && code.Capability > best.Capability {
			best = code
		}
	}
	if best.Text == nil {
		q.fail(fmt.Errorf("the program's GPU code is for %s, which the %s cannot run; build it with --offload-arch=sm_%d",
			strings.Join(names, " and "), q.Name, q.capability))
	}
	return best.Text
}

// needs finds whether PTX uses the heap, and whether it may use more stack than the driver
// foresees: by a call through a pointer, by alloca, or by a call in a function, which may recur.
func needs(text string) (heap, stack bool) {
	inFunction := false
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.Contains(line, ".entry "):
			inFunction = false
		case strings.Contains(line, ".func "):
			inFunction, heap = true, heap || strings.HasSuffix(line, " malloc")
		case inFunction && strings.HasPrefix(line, "call"), strings.HasPrefix(line, "alloca."), strings.Contains(line, ".callprototype"):
			stack = true
		}
	}
	return heap, stack
}

// setLimits sets each limit once, since the heap cannot change after a kernel has used it.
func (q *queue) setLimits(text string) {
	set := func(limit, bytes uintptr) {
		if !q.limitIsSet[limit] {
			q.must(cuCtxSetLimit, limit, bytes)
			q.limitIsSet[limit] = true
		}
	}
	heap, stack := needs(text)
	if heap {
		set(limitHeap, cmp.Or(q.limits.HeapBytes, min(q.capacity/heapShare, maxDefaultHeap)))
	}
	if stack || q.limits.StackBytes != 0 {
		set(limitStack, cmp.Or(q.limits.StackBytes, defaultStack))
	}
}

// load has the driver compile PTX.
func (q *queue) load(text *byte) (module uintptr) {
	log := make([]byte, 4096)
	var pinner runtime.Pinner
	pinner.Pin(&log[0])
	defer pinner.Unpin()
	options := [...]int32{jitErrorLog, jitErrorLogBytes}
	values := [...]uintptr{uintptr(unsafe.Pointer(&log[0])), uintptr(len(log) - 1)}
	r := q.driver.call(cuModuleLoadDataEx, uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(text)),
		uintptr(len(options)), uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&values)))
	if complaint := strings.TrimSpace(abi.CString(&log[0])); r != success && complaint != "" {
		q.fail(fmt.Errorf("%w: %s", q.driver.failure(cuModuleLoadDataEx, r), complaint))
	}
	q.check(cuModuleLoadDataEx, r)
	return module
}

// globals returns the variables that PTX has in main memory. To ask the driver for another is an error to compute-sanitizer.
func globals(text string) map[string]bool {
	names := map[string]bool{}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, ".") && strings.Contains(line, ".global ") {
			declaration := line[:strings.IndexAny(line+";", "[=;")]
			words := strings.Fields(declaration)
			names[words[len(words)-1]] = true
		}
	}
	return names
}

// link sets the variables by which a module's code finds what the host knows.
func (q *queue) link(module uintptr, image *abi.Image, present map[string]bool) {
	var pieces []memory.Piece
	set := func(name *byte, value func() uintptr) {
		if present[abi.CString(name)] {
			var address uintptr
			q.must(cuModuleGetGlobal, uintptr(unsafe.Pointer(&address)), 0, module, uintptr(unsafe.Pointer(name)))
			pieces = append(pieces, memory.Piece{Host: unsafe.Pointer(new(value())), Device: address, Bytes: wordBytes})
		}
	}
	set(&terminated(abi.ReportsSymbol)[0], q.openReports)
	set(&terminated(abi.DeviceSymbol)[0], func() uintptr { return uintptr(q.space - 1) })
	set(&terminated(abi.DevicesSymbol)[0], func() uintptr { return uintptr(q.peers) })
	count := (uintptr(unsafe.Pointer(image.SymbolsEnd)) - uintptr(unsafe.Pointer(image.Symbols))) / unsafe.Sizeof(abi.Symbol{})
	for _, symbol := range unsafe.Slice(image.Symbols, count) {
		set(symbol.Name, func() uintptr {
			if symbol.Kind == abi.SymbolCopy {
				return memory.Word(symbol.Host + uintptr(q.space)*wordBytes)
			}
			return symbol.Host
		})
	}
	for _, p := range pieces {
		q.copy(memory.ToDevice, uintptr(p.Host), extent{p.Device, p.Bytes})
	}
	q.wait() // Kernels on other queues will use the module too.
	runtime.KeepAlive(pieces)
}
