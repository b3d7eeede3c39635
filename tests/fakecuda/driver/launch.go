package driver

import (
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"ferry/tests/fakecuda/machine"
)

// LoadModule is cuModuleLoadDataEx for PTX. It returns the log too.
func (c *Context) LoadModule(text string) (h Handle, log string, r Result) {
	if c.TraceDir != "" {
		name := fmt.Sprintf("%.8x.ptx", sha256.Sum256([]byte(text)))
		if err := os.WriteFile(filepath.Join(c.TraceDir, name), []byte(text), 0o666); err != nil {
			return 0, err.Error(), InvalidValue
		}
	}
	m, err := c.device.Load(text)
	if err != nil {
		return 0, err.Error(), InvalidPTX
	}
	return c.add(owned[*machine.Module]{c, m}), "", Success
}

// Kernel is cuModuleGetFunction.
func (c *Context) Kernel(module Handle, name string) (Handle, Result) {
	m, r := own[*machine.Module](c, module)
	if r != Success {
		return 0, r
	}
	f := m.Functions[name]
	if f == nil || !f.Kernel {
		return 0, NotFound
	}
	return c.add(owned[*machine.Function]{c, f}), Success
}

// Global is cuModuleGetGlobal.
func (c *Context) Global(module Handle, name string) (address, bytes uint64, r Result) {
	m, r := own[*machine.Module](c, module)
	if r != Success {
		return 0, 0, r
	}
	a := m.Globals[name]
	if a == nil {
		return 0, 0, NotFound
	}
	return a.Address, uint64(len(a.Data)), Success
}

// Occupancy is cuOccupancyMaxActiveBlocksPerMultiprocessor.
func (c *Context) Occupancy(kernel Handle, threads int) (int, Result) {
	if _, r := own[*machine.Function](c, kernel); r != Success {
		return 0, r
	}
	if threads < 1 {
		return 0, InvalidValue
	}
	return machine.BlocksPerMultiprocessor, Success
}

var (
	maxGrid  = machine.Dim{math.MaxInt32, math.MaxUint16, math.MaxUint16}
	maxBlock = machine.Dim{machine.MaxBlockThreads, machine.MaxBlockThreads, 64}
)

func within(d, limit machine.Dim) bool {
	return slices.EqualFunc(d[:], limit[:], func(n, most int) bool { return n >= 1 && n <= most })
}

func checkShape(l *machine.Launch) error {
	f, required := l.Kernel, machine.Dim{1, 1, 1}
	switch copy(required[:], f.RequiredBlock); {
	case !within(l.Grid, maxGrid):
		return fmt.Errorf("a grid of %v is outside the limits", l.Grid)
	case !within(l.Block, maxBlock) || l.Block.Count() > machine.MaxBlockThreads:
		return fmt.Errorf("a block of %v is outside the limits", l.Block)
	case f.MaxThreads > 0 && l.Block.Count() > f.MaxThreads, f.RequiredBlock != nil && l.Block != required:
		return fmt.Errorf("a block of %v is not what the kernel declares", l.Block)
	case f.SharedBytes()+l.SharedBytes > machine.MaxSharedBytes:
		return fmt.Errorf("%d bytes of shared memory are over the limit", f.SharedBytes()+l.SharedBytes)
	}
	return nil
}

// Launch is cuLaunchKernel. It reads the parameters at once, through one pointer for each.
func (c *Context) Launch(kernel Handle, l machine.Launch, stream Handle, params *unsafe.Pointer) (r Result) {
	if l.Kernel, r = own[*machine.Function](c, kernel); r != Success {
		return r
	}
	f := l.Kernel
	if err := checkShape(&l); err != nil {
		return c.refuse(InvalidValue, "cannot launch %s: %v", f.Name, err)
	}
	if params == nil && len(f.Params) > 0 {
		return c.refuse(InvalidValue, "cannot launch %s without its parameters", f.Name)
	}
	l.Params = make([]byte, f.ParamBytes)
	for i, p := range unsafe.Slice(params, len(f.Params)) {
		copy(l.Params[f.ParamOffsets[i]:], unsafe.Slice((*byte)(p), f.Params[i].Size))
	}
	c.heapIsFixed = c.heapIsFixed || f.Module.UsesHeap
	_, r = c.enqueue(stream, fmt.Sprintf("launch %s %d %d", f.Name, l.Grid.Count(), l.Block.Count()), func() Result {
		c.clock += kernelTime
		switch fault := c.device.Run(&l); {
		case fault == nil:
			return Success
		case fault.Kind == machine.Trap: // It is how a program stops.
			return faultResults[fault.Kind]
		default:
			return c.refuse(faultResults[fault.Kind], "%v", fault)
		}
	})
	return r
}
