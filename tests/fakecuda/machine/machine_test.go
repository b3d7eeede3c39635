package machine

import (
	"encoding/binary"
	"math"
	"math/big"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ferry/internal/toolchain"
)

func clang(t *testing.T, args ...string) string {
	t.Helper()
	llvm, err := toolchain.FindLLVM()
	if err != nil {
		t.Fatal(err)
	}
	var complaints strings.Builder
	cmd := exec.Command(llvm.Clang, append(args, "-fwrapv", "-ffp-contract=off", "-fno-math-errno")...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	return string(out)
}

func compile(t *testing.T, file, level string) string {
	return clang(t, "--target=nvptx64-nvidia-cuda", "-march=sm_80", "--cuda-feature=+ptx80", level, "-S", "-o-", file)
}

func newDevice() *Device { return NewDevice(NewMemory(1<<40, 1<<40), 90, 1<<30) }

// run passes a kernel the address of some zeroed bytes, and returns them.
func run(t *testing.T, text, kernel string, blocks, threads int, bytes uint64) ([]byte, *Fault) {
	t.Helper()
	d := newDevice()
	m, err := d.Load(text)
	if err != nil {
		t.Fatal(err)
	}
	out := d.Allocate(bytes)
	clear(out.Data)
	return out.Data, d.Run(&Launch{
		Kernel: m.Functions[kernel], Grid: Dim{blocks, 1, 1}, Block: Dim{threads, 1, 1},
		Params: binary.LittleEndian.AppendUint64(nil, out.Address),
	})
}

func TestScalarsAgreeWithHost(t *testing.T) {
	const threads, results = 1024, 160
	program := filepath.Join(t.TempDir(), "scalar")
	clang(t, "testdata/scalar.c", "-o", program, "-lm")
	want, err := exec.Command(program).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, level := range []string{"-O0", "-O2"} {
		got, fault := run(t, compile(t, "testdata/scalar.c", level), "scalar", threads/128, 128, uint64(len(want)))
		if fault != nil {
			t.Fatal(level, fault)
		}
		for i := range threads * results {
			if g, w := binary.LittleEndian.Uint64(got[8*i:]), binary.LittleEndian.Uint64(want[8*i:]); g != w {
				t.Fatalf("%s: result %d of thread %d is %#x, want %#x", level, i%results, i/results, g, w)
			}
		}
	}
}

func TestThreads(t *testing.T) {
	text := compile(t, "testdata/threads.c", "-O2")
	for _, c := range []struct {
		kernel string
		want   uint64
		fault  string
	}{
		{kernel: "sum", want: 9 * 127 * 64},
		{kernel: "sum_without_barrier", want: 0},
		{kernel: "prefix", want: 10 + 100*29},
		{kernel: "ballot", want: 0x11111111},
		{kernel: "look_back", want: 9},
		{kernel: "last_to_finish", want: 1},
		{kernel: "lock", want: 9 * 128},
		{kernel: "host_address", fault: "is a host address"},
		{kernel: "out_of_bounds", fault: "out of bounds"},
		{kernel: "misaligned", fault: "not aligned to 8"},
		{kernel: "shared_overrun", fault: "outside the block's shared memory"},
		{kernel: "stack_of_another", fault: "outside the thread's own stack"},
		{kernel: "use_after_free", fault: "was freed"},
		{kernel: "deadlock", fault: "wait for each other"},
		{kernel: "overflow", fault: "stack overflowed"},
	} {
		t.Run(c.kernel, func(t *testing.T) {
			out, fault := run(t, text, c.kernel, 9, 128, 16)
			if (fault == nil) != (c.fault == "") || fault != nil && !strings.Contains(fault.Text, c.fault) {
				t.Fatalf("the fault is %v, want %q", fault, c.fault)
			}
			if got := binary.LittleEndian.Uint64(out); fault == nil && got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for body, want := range map[string]string{
		"wgmma.fence.sync.aligned;":          "does not know this form of wgmma",
		"add.strange.s32 %r0, %r0, 1;":       "does not know this form of add.strange.s32",
		"add.s32 %r0, %r0;":                  "does not know this form",
		"mov.u32 %r2, 1;":                    "needs a register",
		"mov.u32 %r0, missing;":              "missing is not defined",
		"call.uni elsewhere, ();":            "elsewhere is not defined",
		"bra nowhere;":                       "is not a label",
		"}\n.entry big(.param .b8 p[5000]){": "the limit is 4096",
	} {
		_, err := newDevice().Load(".version 8.0\n.target sm_80\n.address_size 64\n.entry k() {.reg .b32 %r<2>;\n" + body + "}")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want %q", body, err, want)
		}
	}
}

func TestFusedRoundsOnce(t *testing.T) {
	modes := []big.RoundingMode{nearest: big.ToNearestEven, towardZero: big.ToZero, downward: big.ToNegativeInf, upward: big.ToPositiveInf}
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom([]scalar{scalars["f32"], scalars["f64"]}).Draw(t, "type")
		number := rapid.Map(rapid.Int64(), func(n int64) float64 { return s.value(s.round(math.Ldexp(float64(n), -40), nearest)) })
		a, b, c := number.Draw(t, "a"), number.Draw(t, "b"), number.Draw(t, "c")
		for mode, bigMode := range modes {
			exact := new(big.Float).SetPrec(1000).Mul(big.NewFloat(a), big.NewFloat(b))
			want, _ := exact.Add(exact, big.NewFloat(c)).SetMode(bigMode).SetPrec(map[uint]uint{32: 24, 64: 53}[s.bits]).Float64()
			if got := s.value(s.fused(a, b, c, rounding(mode))); got != want {
				t.Fatalf("%v gives %x, want %x", bigMode, got, want)
			}
		}
	})
}
