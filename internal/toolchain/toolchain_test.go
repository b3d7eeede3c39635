package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestVectorBits(t *testing.T) {
	for _, test := range []struct {
		arch, features  string
		preferred, want int
	}{
		{"", "", 0, 128},
		{"unheard-of", "", 0, 128},
		{"sandybridge", "", 512, 128},
		{"znver3", "", 0, 256},
		{"znver4", "", 0, 512},
		{"znver4", "-mavx2", 0, 512},
		{"znver4", "", 256, 256},
		{"x86-64-v4", "-mno-avx512f", 0, 256},
		{"x86-64-v4", "-mno-avx", 0, 128},
		{"", "-mavx", 0, 128},
		{"", "-mavx2 -mfma", 0, 256},
		{"", "-mno-avx2 -mavx512vl", 0, 512},
	} {
		target := Target{Arch: test.arch, Features: strings.Fields(test.features), PreferredBits: test.preferred}
		if got := target.VectorBits(); got != test.want {
			t.Errorf("%+v: got %d, want %d", target, got, test.want)
		}
	}
}

// A width beyond what clang enables would pass vectors to libmvec in the wrong registers.
func TestWidthsAgreeWithClang(t *testing.T) {
	llvm, err := FindLLVM()
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, arch := range slices.Concat(archs512, archs256, []string{"native", "x86-64-v2"}) {
		macros, _, err := llvm.Run("-march="+arch, "-E", "-dM", "-x", "c", os.DevNull)
		if err != nil {
			continue // a processor newer than this clang
		}
		want := 128
		if strings.Contains(string(macros), "__AVX512F__") {
			want = 512
		} else if strings.Contains(string(macros), "__AVX2__") {
			want = 256
		}
		if got := (Target{Arch: arch}).VectorBits(); got != want {
			t.Errorf("%s: got %d, want %d", arch, got, want)
		}
		compared++
	}
	if compared < len(archs512) {
		t.Errorf("clang knows only %d of the processors", compared)
	}
}

func TestVectorMath(t *testing.T) {
	exports := VectorMath()
	for symbol, want := range map[string]bool{"_ZGVbN2v_sin": true, "_ZGVbN2v_nothing": false, "sin": false} {
		if exports(symbol) != want {
			t.Errorf("%s: want %v", symbol, want)
		}
	}
}

func TestFindLLVM(t *testing.T) {
	for _, test := range []struct{ files, want string }{
		{"clang-19 ld.lld-19 clang-22 ld.lld-22", "clang-22"},
		{"clang-19 ld.lld-19 clang-22", "clang-19"},
		{"clang-20 clang-21", "clang-21"},
		{"clang-18 ld.lld-18 clang", "clang"},
		{"clang-18 ld.lld-18", ""},
	} {
		dir := t.TempDir()
		for name := range strings.FieldsSeq(test.files) {
			if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho 20.1.0\n"), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		t.Setenv("PATH", dir)
		t.Setenv("FERRY_CLANG", "")
		got := ""
		if llvm, err := FindLLVM(); err == nil {
			got = filepath.Base(llvm.Clang)
		}
		if got != test.want {
			t.Errorf("among %s: got %q, want %q", test.files, got, test.want)
		}
	}
}

func TestSplitWords(t *testing.T) {
	got, err := SplitWords("a 'b \"c'\r\n\t\"\" d\\ e -Dx=\"1 2\"")
	if want := []string{"a", `b "c`, "", "d e", "-Dx=1 2"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := SplitWords(`a "b`); err == nil {
		t.Error("an open quote is accepted")
	}
}

func TestJoinedWordsSplitAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("aé \t\n\\\"'$`-")))).Draw(t, "words")
		if got, err := SplitWords(JoinWords(words)); err != nil || !slices.Equal(got, words) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestIsZen(t *testing.T) {
	for arch, want := range map[string]bool{"znver3": true, "znver4": true, "icelake-server": false, "": false} {
		if got := (Target{Arch: arch}).IsZen(); got != want {
			t.Errorf("-march=%s: got %v", arch, got)
		}
	}
}
