package gpulink

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/llvm"
	"ferry/runtime/abi"
)

// An Arch is an NVIDIA architecture by its compute capability: 90 for sm_90.
type Arch int

// ptxVersions has the version of PTX, times ten, for each architecture: 8.0, or the first that has it.
// The list starts with the first GPUs whose threads make progress each by itself.
var ptxVersions = map[Arch]int{70: 80, 72: 80, 75: 80, 80: 80, 86: 80, 87: 80, 88: 90, 89: 80, 90: 80, 100: 86, 101: 86, 103: 88, 110: 90, 120: 87, 121: 88}

// ParseArch reads a name such as sm_90. Ferry uses nothing that a suffix, as in sm_90a, would add.
func ParseArch(name string) (Arch, bool) {
	digits, named := strings.CutPrefix(name, "sm_")
	n, _ := strconv.Atoi(strings.TrimRight(digits, "af")) // which gives 0 for anything else
	return Arch(n), named && ptxVersions[Arch(n)] != 0
}

// ArchNames lists what ParseArch accepts.
func ArchNames() string {
	var names []string
	for _, arch := range slices.Sorted(maps.Keys(ptxVersions)) {
		names = append(names, arch.String())
	}
	return strings.Join(names, ", ")
}

func (a Arch) String() string { return "sm_" + strconv.Itoa(int(a)) }

// PTXVersion returns the version of PTX to write, times ten.
func (a Arch) PTXVersion() int { return ptxVersions[a] }

// Archs returns the architectures that any of the objects was compiled for, and the extra ones.
func (p *Program) Archs(extra []Arch) []Arch {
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
func (p *Program) Image(archs []Arch, ptx [][]byte) []byte {
	m := llvm.NewModule("gpu image")
	for _, b := range p.borrowers {
		if b.defineLoans(m); b.alone {
			m.Line("$ = hidden constant i64 1", llvm.Global(gpuname.AlonePrefix+b.Symbol))
		}
	}
	codes := make([]llvm.Value, len(archs))
	for i, arch := range archs {
		text := m.Unique("ptx")
		m.Line("$ = private constant # c#", text, llvm.Bytes(int64(len(ptx[i])+1)), llvm.Quote(string(ptx[i])+"\x00"))
		codes[i] = llvm.Value{Type: "{i64, ptr}", Name: m.Format("{i64 #, #}", int64(arch), text)}
	}
	m.Line("@codes = private constant [# x {i64, ptr}] [#]", len(codes), llvm.Join(codes))
	start, stop := llvm.Global("__start_"+gpuname.SymbolSection), llvm.Global("__stop_"+gpuname.SymbolSection)
	m.Line("$ = extern_weak hidden global i8\n$ = extern_weak hidden global i8", start, stop)
	m.Line("@image = private constant {i64, i64, ptr, ptr, ptr} {i64 #, i64 #, ptr @codes, #, #}", int64(abi.ImageVersion), len(codes), start, stop)
	m.Line("$ = hidden constant ptr @image", llvm.Global(gpuname.Image))
	f := m.NewFunc()
	f.CallC("ferry_gpu_register", llvm.Void, llvm.Global("image"))
	f.End("ret void")
	f.Define("internal", llvm.Void, llvm.Global("register"), "nounwind")
	m.Line("@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 200, ptr @register, ptr null}]")
	return m.Text()
}
