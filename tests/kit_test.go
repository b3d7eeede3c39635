//go:build kit

package tests

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A kit is a folder in which the programs for cuda run on a real GPU, with no toolchain.
// It holds the test binary, and each program's source with its executables beside it.
var kit = flag.String("kit", ".", "the kit's folder")

// eachInKit visits each program under root that runs on cuda, with the folder of each of its builds in the kit.
func eachInKit(t *testing.T, root string, levels []string, visit func(t *testing.T, p *program, level, dir string)) {
	builds := 0
	for _, name := range fortranFiles(t, root) {
		p := loadProgram(t, filepath.Join(root, name))
		if !p.isForGPU() || len(p.words("ranks")) > 0 { // The other machine may have no MPI.
			continue
		}
		for _, level := range levels {
			dir, err := filepath.Abs(filepath.Join(*kit, "built", filepath.Base(root), name, level[1:]))
			if err != nil {
				t.Fatal(err)
			}
			t.Run(name+"/"+level[1:], func(t *testing.T) { visit(t, p, level, dir) })
			builds++
		}
	}
	if builds == 0 {
		t.Errorf("no program under %s is for a GPU", root)
	}
}

func TestBuildKit(t *testing.T) {
	ferry := compiler(t)
	build := func(t *testing.T, p *program, level, dir string) {
		t.Parallel()
		if err := os.MkdirAll(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		// PTX for sm_80 runs on every later GPU.
		command := slices.Concat([]string{ferry, level, "--offload-arch=sm_80"}, p.gpuFlags(t), p.words("flags"))
		if built := execute(t, t.TempDir(), nil, append(command, p.path, "-o", filepath.Join(dir, "case"))...); built.status != 0 {
			t.Fatal(built.stderr)
		}
	}
	eachInKit(t, "programs", []string{"-O0", "-O2"}, build)
	eachInKit(t, "../bench", []string{"-O3"}, build)
}

func TestKitPrograms(t *testing.T) {
	eachInKit(t, "programs", []string{"-O0", "-O2"}, func(t *testing.T, p *program, _, dir string) {
		t.Parallel()
		p.checkRun(t, p.run(t, dir, "cuda", nil, p.words("args")))
	})
}

func TestKitBenchmarks(t *testing.T) {
	eachInKit(t, "bench", []string{"-O3"}, func(t *testing.T, p *program, _, dir string) {
		ran := p.run(t, dir, "cuda", nil, nil)
		checkTimed(t, ran)
		t.Log(strings.TrimSpace(ran.stdout))
	})
}
