package gpulink

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/llvm"
)

// oldestCapability is that of the first GPUs whose threads make progress each by itself.
const oldestCapability = 70

// Capability returns the number in the name of an architecture: 90 for sm_90 or sm_90a.
func Capability(arch string) (int, error) {
	digits, named := strings.CutPrefix(arch, "sm_")
	n, err := strconv.ParseUint(strings.TrimRight(digits, "af"), 10, 16)
	if !named || err != nil || n < oldestCapability {
		return 0, fmt.Errorf("an NVIDIA architecture from sm_%d on, such as sm_80 or sm_90", oldestCapability)
	}
	return int(n), nil
}

// Archs returns the architectures that any of the objects was compiled for, and the extra ones.
func (p *Program) Archs(extra []string) []string {
	archs := slices.Clone(extra)
	for _, o := range p.objects {
		if !o.Library {
			archs = append(archs, o.Archs...)
		}
	}
	slices.Sort(archs)
	return slices.Compact(archs)
}

// Image returns the host's LLVM module that holds the PTX for each architecture, and registers it as an abi.Image.
func Image(archs []string, ptx [][]byte) []byte {
	m := llvm.NewModule("gpu image")
	codes := make([]llvm.Value, len(archs))
	for i, arch := range archs {
		text := m.Unique("ptx")
		m.Line("$ = private constant # c#", text, llvm.Bytes(int64(len(ptx[i])+1)), llvm.Quote(string(ptx[i])+"\x00"))
		capability, _ := Capability(arch) // which the command line has checked
		codes[i] = llvm.Value{Type: "{i64, ptr}", Name: m.Format("{i64 #, #}", capability, text)}
	}
	m.Line("@codes = private constant [# x {i64, ptr}] [#]", len(codes), llvm.Join(codes))
	start, stop := llvm.Global("__start_"+gpuname.SymbolSection), llvm.Global("__stop_"+gpuname.SymbolSection)
	m.Line("$ = extern_weak hidden global i8\n$ = extern_weak hidden global i8", start, stop)
	m.Line("@image = private constant {i64, ptr, ptr, ptr} {i64 #, ptr @codes, #, #}", len(codes), start, stop)
	m.Line("$ = hidden constant ptr @image", llvm.Global(gpuname.Image))
	f := m.NewFunc()
	f.CallC("ferry_gpu_register", llvm.Void, llvm.Global("image"))
	f.End("ret void")
	f.Define("internal", llvm.Void, llvm.Global("register"), "nounwind")
	m.Line("@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 200, ptr @register, ptr null}]")
	return m.Text()
}
