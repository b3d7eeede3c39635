package tests

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

const gpuArch = "sm_90"

var computeRegion = regexp.MustCompile(`(?im)^\s*[!c*]\$(acc +(parallel|serial|kernels)|omp +target( *$| +(teams|parallel|simd|loop|map|private|firstprivate|defaultmap|device|if|nowait|depend|[a-z_]+_(ptr|addr)|thread_limit|&)))`)

func (p *program) hasComputeRegion() bool {
	return slices.Contains(p.words("flags"), "-stdpar") || computeRegion.MatchString(strings.Join(p.lines, "\n"))
}

// gpuTools is what stands in for a machine with a GPU.
type gpuTools struct {
	toolkit string // has ptxas and libdevice
	driver  string // the folder of the stand-in for libcuda.so.1
}

func output(args ...string) (string, error) {
	out, err := exec.Command(args[0], args[1:]...).Output()
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		err = fmt.Errorf("%s: %s", args[0], exit.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}

var findToolkit = sync.OnceValues(func() (string, error) { return output("../scripts/setup-cuda", "--find") })

// testsGPUCode is false where NVIDIA's tools cannot be had. That is never allowed in CI, which needs every test to run.
func testsGPUCode() bool {
	_, err := findToolkit()
	return err == nil || os.Getenv("CI") != ""
}

var prepareGPUTools = sync.OnceValues(func() (tools gpuTools, err error) {
	if tools.toolkit, err = findToolkit(); err != nil {
		return tools, err
	}
	if tools.driver, err = filepath.Abs("../build/fakecuda"); err != nil {
		return tools, err
	}
	// Go's test cache watches the files that a test looks at.
	_ = filepath.WalkDir("fakecuda", func(string, fs.DirEntry, error) error { return nil })
	_, err = output("go", "build", "-buildvcs=false", "-buildmode=c-shared", "-o", filepath.Join(tools.driver, "libcuda.so.1"), "./fakecuda")
	return tools, err
})

func needGPUTools(t *testing.T) gpuTools {
	t.Helper()
	tools, err := prepareGPUTools()
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

// gpuFlags returns the options that give a program GPU code, if it is to run on cuda.
func (p *program) gpuFlags(t *testing.T) []string {
	if !slices.Contains(p.devices(), "cuda") {
		return nil
	}
	return []string{"--offload-arch=" + gpuArch, "--cuda-path=" + needGPUTools(t).toolkit}
}

// withStandIn returns the variables that make a run use the stand-in. When the test ends,
// ptxas assembles each module that the run loaded.
func (p *program) withStandIn(t *testing.T) []string {
	tools, trace := needGPUTools(t), t.TempDir()
	t.Cleanup(func() {
		calls, _ := os.ReadFile(filepath.Join(trace, "calls"))
		launches := strings.Count(string(calls), " launch ") - strings.Count(string(calls), " launch ferry_copy ")
		if launches == 0 && p.hasComputeRegion() && p.passes() {
			t.Error("no kernel ran")
		}
		modules, _ := filepath.Glob(filepath.Join(trace, "*.ptx"))
		for _, module := range modules {
			p.assemble(t, tools, module)
		}
	})
	env := []string{"LD_LIBRARY_PATH=" + tools.driver, "FAKECUDA_TRACE=" + trace}
	if p.launcher != nil {
		env = append(env, "FAKECUDA_EXPOSED=1")
	}
	return env
}

func (p *program) passes() bool {
	return !slices.ContainsFunc(p.words("expect"), func(word string) bool { return word != "pass" })
}

var (
	spill = regexp.MustCompile(`\b[1-9]\d* bytes spill`)
	stack = regexp.MustCompile(`\b[1-9]\d* bytes stack frame`)
)

// assembled holds ptxas's reports, by the name that the stand-in makes of a module's text.
var assembled sync.Map

func (p *program) assemble(t *testing.T, tools gpuTools, module string) {
	report, known := assembled.Load(filepath.Base(module))
	if !known {
		ptxas := filepath.Join(tools.toolkit, "bin/ptxas")
		if _, err := os.Stat(ptxas); err != nil {
			ptxas = "ptxas"
		}
		out, err := exec.Command(ptxas, "-arch="+gpuArch, "-v", module, "-o", module+".cubin").CombinedOutput()
		if report = string(out); err != nil {
			t.Errorf("ptxas: %v\n%s", err, out)
			return
		}
		assembled.Store(filepath.Base(module), report)
	}
	if text := report.(string); p.simpleKernels && (spill.MatchString(text) || stack.MatchString(text)) {
		t.Errorf("a kernel spills registers or uses the stack\n%s", text)
	}
}
