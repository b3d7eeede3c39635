package machine

import (
	"slices"
	"unsafe"

	"ferry/tests/fakecuda/ptx"
)

// callBytes is the least that a call takes of the stack on hardware.
const callBytes = 16

// A frame is a call in progress.
type frame struct {
	function *Function
	code     []instruction
	pc       int
	regs     []uint64
	base     int // of its variables in the thread's local memory
	dynamic  int // bytes of stack in use that the driver could not foresee
	result   int // where in local memory the caller wants the result
}

func (d *decoder) label(o ptx.Operand) *ptx.Label {
	if o.Label == nil {
		ptx.Fail(d.Line, "%q is not a label", o.Name)
	}
	return o.Label
}

func decodeBranch(d *decoder) step {
	d.has("uni")
	target := d.label(d.operand(0)).Index
	return func(t *thread) { t.jump(target) }
}

func decodeIndexedBranch(d *decoder) step {
	d.has("idx")
	d.has("uni")
	index := d.source(d.operand(0), scalars["u32"])
	var targets []int
	for _, o := range d.label(d.operand(1)).Targets {
		targets = append(targets, d.label(o).Index)
	}
	return func(t *thread) {
		i := int(uint32(t.regs[index]))
		if i >= len(targets) {
			fault(InvalidCall, "there is no branch target %d", i)
		}
		t.jump(targets[i])
	}
}

// jump lets other threads run now and then, since this one may be waiting for them.
func (t *thread) jump(target int) {
	const jumpsInATurn = 1 << 14
	t.pc = target
	if t.jumps++; t.jumps%jumpsInATurn == 0 {
		t.yield()
	}
}

// A slot is a parameter in the caller's frame.
type slot struct{ offset, bytes int }

func (d *decoder) slots(group ptx.Operand) (list []slot) {
	for _, o := range group.List {
		offset, inFrame := d.f.offsets[o.Variable]
		if !inFrame {
			d.unknown()
		}
		list = append(list, slot{offset, o.Variable.Size})
	}
	return list
}

func decodeCall(d *decoder) step {
	d.has("uni")
	var results, arguments []slot
	next := 0
	if d.operand(0).Kind == ptx.Group {
		results, next = d.slots(d.operand(0)), 1
	}
	name := d.operand(next)
	if next+1 < len(d.Operands) {
		arguments = d.slots(d.operand(next + 1))
	}
	if name.Variable != nil {
		address := d.target(name)
		return func(t *thread) { t.call(t.block.device.functionAt(t.regs[address]), arguments, results, true) }
	}
	if callee := d.f.Module.Functions[name.Name]; callee != nil {
		d.f.callees = append(d.f.callees, callee)
		return func(t *thread) { t.call(callee, arguments, results, t.isActive(callee)) }
	}
	builtin := systemCalls[name.Name]
	if builtin == nil || len(arguments) != 1 {
		ptx.Fail(d.Line, "%s is not defined", name.Name)
	}
	d.f.Module.UsesHeap = true
	return func(t *thread) {
		result := builtin(t.block.device, load(unsafe.Pointer(&t.local[t.base+arguments[0].offset]), 8))
		for _, r := range results {
			store(unsafe.Pointer(&t.local[t.base+r.offset]), 8, result)
		}
	}
}

var systemCalls = map[string]func(*Device, uint64) uint64{"malloc": (*Device).malloc, "free": (*Device).free}

func (d *Device) malloc(bytes uint64) uint64 {
	if bytes = max(bytes, 1); bytes > d.HeapLimit-d.heapUsed {
		return 0
	}
	a := d.Allocate(bytes)
	if a == nil {
		return 0
	}
	a.onHeap = true
	d.heapUsed += bytes
	return a.Address
}

func (d *Device) free(address uint64) uint64 {
	if address == 0 {
		return 0
	}
	a := d.Memory.Find(address)
	if a == nil || a.Address != address || !a.onHeap || a.Device != d {
		fault(IllegalAddress, "free was given %#x, which malloc did not return", address)
	}
	d.heapUsed -= uint64(len(a.Data))
	d.Memory.Free(a)
	return 0
}

func (d *Device) functionAt(address uint64) *Function {
	i := (address - uint64(codeSpace)<<spaceShift) / frameAlign
	if i >= uint64(len(d.functions)) || d.functions[i].address != address || d.functions[i].Kernel {
		fault(InvalidCall, "%#x is not the address of a device function", address)
	}
	return d.functions[i]
}

func (t *thread) isActive(f *Function) bool {
	return t.function == f || slices.ContainsFunc(t.callers, func(c frame) bool { return c.function == f })
}

// enter starts a function in a frame of its own.
func (t *thread) enter(f *Function) {
	t.function, t.code, t.pc = f, f.code, 0
	first := len(t.registerStack)
	t.registerStack = append(t.registerStack, f.registers...)
	t.regs = t.registerStack[first:]
	t.base = t.reserve(f.frameBytes)
	for _, set := range f.setup {
		set(t)
	}
}

// reserve adds undefined bytes to the stack and returns their offset.
func (t *thread) reserve(bytes int) int {
	start := alignUp(len(t.local), frameAlign)
	if start+bytes > MaxLocalBytes {
		fault(IllegalAddress, "the stack is over the limit of %d bytes for a thread", MaxLocalBytes)
	}
	t.local = slices.Grow(t.local, start+bytes-len(t.local))[:start+bytes]
	undefine(t.local[start:])
	return start
}

// charge counts stack that recursion, an indirect call or alloca takes, against the context's limit.
func (t *thread) charge(bytes int) {
	if t.dynamic += bytes; t.dynamic > t.block.device.StackLimit {
		fault(IllegalAddress, "the stack overflowed its limit of %d bytes", t.block.device.StackLimit)
	}
}

func fits(slots []slot, variables []*ptx.Variable) bool {
	return slices.EqualFunc(slots, variables, func(s slot, v *ptx.Variable) bool { return s.bytes == v.Size })
}

func (t *thread) call(f *Function, arguments, results []slot, unforeseen bool) {
	if !fits(arguments, f.Params) || !fits(results, f.Results) {
		fault(InvalidCall, "the call does not match the parameters of %s", f.Name)
	}
	caller := t.frame
	t.callers = append(t.callers, caller)
	if unforeseen {
		t.charge(callBytes + f.depotBytes)
	}
	t.enter(f)
	for i, a := range arguments {
		copy(t.local[t.base+f.ParamOffsets[i]:], t.local[caller.base+a.offset:][:a.bytes])
	}
	for _, r := range results {
		t.result = caller.base + r.offset
	}
}

func (t *thread) leave() {
	n := len(t.callers) - 1
	if n < 0 {
		t.exit()
		return
	}
	f := t.function
	for _, v := range f.Results {
		copy(t.local[t.result:], t.local[t.base+f.offsets[v]:][:v.Size])
	}
	t.local = t.local[:t.base]
	t.registerStack = t.registerStack[:len(t.registerStack)-len(t.regs)]
	t.frame, t.callers = t.callers[n], t.callers[:n]
}

func decodeAlloca(d *decoder) step {
	s := d.scalar()
	to, size := d.target(d.operand(0)), d.source(d.operand(1), s)
	return func(t *thread) {
		bytes := int(min(s.extend(t.regs[size]), MaxLocalBytes+1))
		t.charge(bytes)
		t.regs[to] = uint64(t.reserve(bytes))
	}
}

func decodeStackSave(d *decoder) step {
	to, _ := d.sources(d.scalar(), 0)
	return func(t *thread) { t.regs[to] = uint64(len(t.local)) }
}

func decodeStackRestore(d *decoder) step {
	saved := d.source(d.operand(0), d.scalar())
	return func(t *thread) {
		end := int(uint32(t.regs[saved]))
		if end < t.base || end > len(t.local) {
			fault(Undefined, "%#x is not a saved stack pointer", t.regs[saved])
		}
		t.dynamic = max(t.dynamic-(len(t.local)-end), 0)
		t.local = t.local[:end]
	}
}
