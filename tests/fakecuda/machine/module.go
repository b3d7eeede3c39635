package machine

import (
	"math/bits"
	"unsafe"

	"ferry/tests/fakecuda/ptx"
)

// A Module is PTX that is loaded on one device.
type Module struct {
	Functions map[string]*Function
	Globals   map[string]*Allocation
	UsesHeap  bool

	device      *Device
	shared      map[string]*ptx.Variable
	sharedStart map[*ptx.Variable]int
	sharedEnd   int // where dynamic shared memory starts
}

// A Function is decoded code.
type Function struct {
	*ptx.Function
	ParamOffsets []int // in a kernel's parameters, or in a function's frame
	ParamBytes   int

	Module     *Module
	address    uint64
	code       []instruction
	registers  []uint64 // as a call finds them: constants have their values, and the rest are undefined
	setup      []func(*thread)
	offsets    map[*ptx.Variable]int // in the frame
	frameBytes int
	depotBytes int // the part of the frame that is not parameters, which hardware keeps in registers
	callees    []*Function
	sharedUsed map[*ptx.Variable]bool
}

const frameAlign = 64

// Load parses and decodes a module, and gives its variables their values.
func (d *Device) Load(text string) (_ *Module, err error) {
	source, err := ptx.Parse(text)
	if err != nil {
		return nil, err
	}
	defer ptx.Catch(&err)
	if source.Target > d.Capability {
		ptx.Fail(1, "the target sm_%d is newer than the device, which is sm_%d", source.Target, d.Capability)
	}
	m := &Module{
		Functions: map[string]*Function{}, Globals: map[string]*Allocation{}, device: d,
		shared: map[string]*ptx.Variable{}, sharedStart: map[*ptx.Variable]int{},
	}
	for _, v := range source.Variables {
		m.addVariable(v)
	}
	for _, f := range source.Functions {
		m.addFunction(f)
	}
	for alias, name := range source.Aliases {
		m.Functions[alias] = m.Functions[name]
	}
	for _, v := range source.Variables {
		m.initialize(v)
	}
	for _, f := range source.Functions {
		decode(m.Functions[f.Name])
	}
	return m, nil
}

func (m *Module) addVariable(v *ptx.Variable) {
	switch {
	case v.Space == "shared":
		m.shared[v.Name] = v
		m.placeShared(v)
	case !v.Extern:
		a := m.device.Allocate(uint64(max(v.Size, 1)))
		if a == nil {
			ptx.Fail(1, "there is no room for %s", v.Name)
		}
		clear(a.Data)
		a.readOnly = v.Space == "const"
		m.Globals[v.Name] = a
	}
}

func (m *Module) placeShared(v *ptx.Variable) {
	if !v.Extern {
		m.sharedStart[v] = place(&m.sharedEnd, v)
	}
}

func place(end *int, v *ptx.Variable) (offset int) {
	offset = alignUp(*end, v.Align)
	*end = offset + v.Size
	return offset
}

func (m *Module) dynamicSharedStart() int { return alignUp(m.sharedEnd, frameAlign) }

func (m *Module) sharedOffset(v *ptx.Variable) uint64 {
	if v.Extern {
		return uint64(m.dynamicSharedStart())
	}
	return uint64(m.sharedStart[v])
}

func (m *Module) addFunction(source *ptx.Function) {
	d := m.device
	f := &Function{
		Function: source, Module: m, address: uint64(codeSpace)<<spaceShift | uint64(len(d.functions))*frameAlign,
		offsets: map[*ptx.Variable]int{}, sharedUsed: map[*ptx.Variable]bool{},
	}
	for _, v := range source.Params {
		if f.Kernel {
			f.ParamOffsets = append(f.ParamOffsets, place(&f.ParamBytes, v))
		} else {
			f.offsets[v] = place(&f.frameBytes, v)
			f.ParamOffsets = append(f.ParamOffsets, f.offsets[v])
		}
	}
	for _, v := range source.Results {
		f.offsets[v] = place(&f.frameBytes, v)
	}
	for _, v := range source.Locals {
		if v.Space == "shared" {
			m.placeShared(v)
		} else if f.offsets[v] = place(&f.frameBytes, v); v.Space == "local" {
			f.depotBytes += v.Size
		}
	}
	if f.ParamBytes > MaxParamBytes {
		ptx.Fail(1, "%s has %d bytes of parameters; the limit is %d", f.Name, f.ParamBytes, MaxParamBytes)
	}
	if m.Functions[f.Name] != nil {
		ptx.Fail(1, "%s is defined twice", f.Name)
	}
	m.Functions[f.Name] = f
	d.functions = append(d.functions, f)
}

// addressOf returns the address of a global variable or a function.
func (m *Module) addressOf(name string, line int) uint64 {
	if a := m.Globals[name]; a != nil {
		return a.Address
	}
	f := m.Functions[name]
	if f == nil {
		ptx.Fail(line, "%s is not defined", name)
	}
	return f.address
}

func (m *Module) initialize(v *ptx.Variable) {
	for i, o := range v.Init {
		value := o.Value
		if o.Kind == ptx.Name {
			value += m.addressOf(o.Name, 1)
		}
		if o.Mask != 0 {
			value = value & o.Mask >> bits.TrailingZeros64(o.Mask)
		}
		store(unsafe.Pointer(&m.Globals[v.Name].Data[i*v.Elem]), uint(v.Elem), value)
	}
}

// SharedBytes returns how much static shared memory a kernel and its callees use.
func (f *Function) SharedBytes() (bytes int) {
	seen, counted := map[*Function]bool{}, map[*ptx.Variable]bool{}
	var visit func(*Function)
	visit = func(f *Function) {
		if seen[f] {
			return
		}
		seen[f] = true
		for v := range f.sharedUsed {
			if !counted[v] {
				counted[v] = true
				bytes += v.Size
			}
		}
		for _, callee := range f.callees {
			visit(callee)
		}
	}
	visit(f)
	return bytes
}
