package toolchain

import (
	"bytes"
	"debug/elf"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"
)

// Target is the processor that code is made for.
type Target struct {
	Arch          string   // -march; empty for any x86-64
	Tune          string   // -mtune
	Features      []string // the other -m options, in order
	PreferredBits int      // -mprefer-vector-width; 0 for the widest
}

// The processors that have AVX-512F, and those that stop at AVX2.
var (
	archs512 = []string{
		"x86-64-v4", "skylake-avx512", "skx", "cascadelake", "cooperlake", "cannonlake", "icelake-client",
		"icelake-server", "rocketlake", "tigerlake", "sapphirerapids", "emeraldrapids", "graniterapids",
		"graniterapids-d", "diamondrapids", "znver4", "znver5",
	}
	archs256 = []string{
		"x86-64-v3", "haswell", "core-avx2", "broadwell", "skylake", "alderlake", "raptorlake", "meteorlake",
		"arrowlake", "arrowlake-s", "lunarlake", "pantherlake", "gracemont", "sierraforest", "grandridge",
		"clearwaterforest", "bdver4", "znver1", "znver2", "znver3",
	}
)

// VectorBits returns the width of the widest vectors to use, which the target can pass in registers.
// A processor or feature that is not known here gives a narrower answer, which is always safe.
func (t Target) VectorBits() int {
	bits := t.archBits()
	for _, feature := range t.Features {
		switch {
		case strings.HasPrefix(feature, "-mavx512"):
			bits = 512
		case feature == "-mavx2":
			bits = max(bits, 256)
		case feature == "-mno-avx512f", feature == "-mno-evex512", feature == "-mno-fma", feature == "-mno-f16c":
			bits = min(bits, 256) // AVX-512F depends on the last two
		case feature == "-mno-avx2", feature == "-mno-avx", strings.HasPrefix(feature, "-mno-sse"), feature == "-mno-ssse3":
			bits = 128
		}
	}
	if t.PreferredBits != 0 {
		return min(bits, t.PreferredBits)
	}
	return bits
}

func (t Target) archBits() int {
	native := t.Arch == "native"
	switch {
	case native && cpu.X86.HasAVX512F, slices.Contains(archs512, t.Arch):
		return 512
	case native && cpu.X86.HasAVX2, slices.Contains(archs256, t.Arch):
		return 256
	}
	return 128
}

// IsZen reports whether the code is for the wide vectors of one of AMD's Zen processors.
func (t Target) IsZen() bool {
	if t.VectorBits() < 256 {
		return false
	}
	return strings.HasPrefix(t.Arch, "znver") || t.Arch == "native" && isAMD()
}

// MayMask is false if the code is sure to have no masked loads, which came with AVX.
func (t Target) MayMask() bool { return t.Arch != "" && t.Arch != "x86-64" || len(t.Features) > 0 }

func isAMD() bool {
	info, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return false
	}
	defer func() { _ = info.Close() }()
	start, _ := io.ReadAll(io.LimitReader(info, 100))
	return bytes.Contains(start, []byte("AuthenticAMD"))
}

// isPlain reports whether the processor's name says all. LLVM text ignores -mtune.
func (t Target) isPlain() bool { return len(t.Features) == 0 && !t.prefersNarrow() }

func (t Target) prefersNarrow() bool { return t.PreferredBits == 128 || t.PreferredBits == 256 }

// ClangArgs returns the options that select the processor. They apply to each function in
// LLVM text that names none. A width above the processor's preference has no option, so the text must state it.
func (t Target) ClangArgs() []string {
	var args []string
	if t.Arch != "" {
		args = append(args, "-march="+t.Arch)
	}
	if t.Tune != "" {
		args = append(args, "-mtune="+t.Tune)
	}
	if t.prefersNarrow() {
		args = append(args, "-Xclang", "-target-feature", "-Xclang", "+prefer-"+strconv.Itoa(t.PreferredBits)+"-bit")
	}
	return append(args, t.Features...)
}

// VectorMath returns a test of whether this machine's libmvec exports a symbol.
// The library is read at the first call, since most files make none.
func VectorMath() func(symbol string) bool {
	exports := sync.OnceValue(func() map[string]bool { return exportsOf(findFile(systemLibDirs(), "libmvec.so.1")) })
	return func(symbol string) bool { return exports()[symbol] }
}

// exportsOf returns what a shared library defines. One that cannot be read defines nothing.
func exportsOf(path string) map[string]bool {
	library, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = library.Close() }()
	symbols, _ := library.DynamicSymbols()
	exports := make(map[string]bool, len(symbols))
	for _, s := range symbols {
		exports[s.Name] = s.Section != elf.SHN_UNDEF
	}
	return exports
}
