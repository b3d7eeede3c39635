package tests

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestPrograms holds each program to what its comments expect.
func TestPrograms(t *testing.T) { eachBuild(t, "programs", []string{"-O0", "-O2"}, checkProgram) }

// TestExamples keeps the examples working. They get GPU code, but run too long to interpret it.
func TestExamples(t *testing.T) {
	eachBuild(t, "../examples", []string{"-O2"}, func(t *testing.T, p *program, dir string, built outcome) {
		p.cpuOnly = true
		checkProgram(t, p, dir, built)
	})
}

// TestBenchmarks runs each benchmark, which checks its own result, on a small problem.
func TestBenchmarks(t *testing.T) {
	eachBuild(t, "../bench", []string{"-O0", "-O3"}, func(t *testing.T, p *program, dir string, built outcome) {
		p.simpleKernels = strings.HasSuffix(t.Name(), "O3") && len(p.headers("gpu stack")) == 0
		eachRun(t, p, dir, built, func(device string) []string {
			if device == "cuda" {
				return []string{"0.0002"} // It is interpreted.
			}
			return []string{"0.02"}
		}, checkTimed)
	})
}

func checkTimed(t *testing.T, ran outcome) {
	if ran.status != 0 || !matches(t, `seconds\s+\S+\s*\z`, ran.stdout) {
		t.Errorf("status %d, or no time\n%s%s", ran.status, ran.stdout, ran.stderr)
	}
}

// eachBuild compiles every Fortran file under root at each level, in subtests named PATH/LEVEL.
func eachBuild(t *testing.T, root string, levels []string, check func(t *testing.T, p *program, dir string, built outcome)) {
	t.Parallel()
	ferry := compiler(t)
	for _, name := range fortranFiles(t, root) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := loadProgram(t, filepath.Join(root, name))
			for _, level := range levels {
				t.Run(level[1:], func(t *testing.T) {
					eachMPI(t, p, ferry, func(t *testing.T, p *program, compiler string) {
						dir := t.TempDir()
						command := slices.Concat([]string{compiler, level}, p.gpuFlags(t), p.words("flags"), []string{p.path, "-o", "case"})
						check(t, p, dir, execute(t, dir, []string{"FERRY_VERIFY=1", "MPICH_FC=" + ferry, "OMPI_FC=" + ferry}, command...))
					})
				})
			}
		})
	}
}

func fortranFiles(t *testing.T, root string) []string {
	var names []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if extension := strings.ToLower(filepath.Ext(name)); extension == ".f90" || extension == ".f" {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("no programs under %s: %v", root, err)
	}
	return names
}

func checkProgram(t *testing.T, p *program, dir string, built outcome) {
	if len(p.marks("warning")) > 0 {
		p.checkMarked(t, built.stderr, "warning")
	}
	if !slices.Contains(p.words("expect"), "report") {
		p.checkNotes(t, built.stderr)
	}
	if slices.Contains(p.words("expect"), "compile-error") {
		p.checkRefusal(t, dir, built)
		return
	}
	eachRun(t, p, dir, built, func(string) []string { return p.words("args") }, p.checkRun)
}

func (p *program) checkRun(t *testing.T, ran outcome) {
	switch expect := strings.Join(p.words("expect"), " "); expect {
	case "pass", "":
		p.checkPass(t, ran)
	case "fail":
		p.checkFailure(t, ran)
	case "report":
		p.checkReport(t, ran)
		p.checkNotes(t, ran.stderr)
	default:
		t.Fatalf("unknown expectation %q", expect)
	}
	p.checkStreams(t, ran)
}

// eachRun runs a program that was built on each of its devices.
func eachRun(t *testing.T, p *program, dir string, built outcome, args func(device string) []string, check func(*testing.T, outcome)) {
	if built.status != 0 {
		t.Fatalf("the compiler's status is %d\n%s", built.status, built.stderr)
	}
	for _, device := range p.devices() {
		t.Run(device, func(t *testing.T) {
			var env []string
			if device == "cuda" {
				env = p.withStandIn(t)
			}
			check(t, p.run(t, dir, device, env, args(device)))
		})
	}
}

func (p *program) run(t *testing.T, dir, device string, env, args []string) outcome {
	env = slices.Concat(env, oneMachine, p.words("env"), []string{"FERRY_DEVICE=" + device})
	return execute(t, t.TempDir(), env, slices.Concat(p.launcher, []string{filepath.Join(dir, "case")}, args)...)
}

func (p *program) checkRefusal(t *testing.T, dir string, built outcome) {
	if len(p.marks("error")) == 0 {
		t.Error("no line is marked with an error")
	}
	p.checkMarked(t, built.stderr, "error")
	if _, err := os.Stat(filepath.Join(dir, "case")); err == nil {
		t.Error("the compiler left an executable")
	}
	if built.status != 1 || t.Failed() {
		t.Errorf("the compiler's status is %d, and a refusal's is 1\n%s", built.status, built.stderr)
	}
}

func (p *program) checkPass(t *testing.T, ran outcome) {
	words := strings.Fields(ran.stdout)
	if _, exact := p.exactOutput(t); ran.status != 0 || !exact && (len(words) == 0 || words[len(words)-1] != "ok") {
		t.Errorf("want status 0 and a last word of ok, got status %d\n%s%s", ran.status, ran.stdout, ran.stderr)
	}
}

func (p *program) checkFailure(t *testing.T, ran outcome) {
	status := p.words("status")
	if len(status) == 0 && len(p.headers("stderr")) == 0 {
		t.Error("a failure needs a stderr or a status header")
	}
	if ran.status == 0 || len(status) > 0 && status[0] != strconv.Itoa(ran.status) {
		t.Errorf("want a failure %v, got status %d\n%s%s", status, ran.status, ran.stdout, ran.stderr)
	}
}

func (p *program) checkReport(t *testing.T, ran outcome) {
	marks, reports := p.marks("report"), p.messages(ran.stderr, "error")
	for line, kind := range marks {
		if ran.status != 0 && strings.Contains(strings.Join(reports[line], "\n"), "["+kind+"]") {
			return
		}
	}
	t.Errorf("want a failure with one of the reports %v, got status %d\n%s", marks, ran.status, ran.stderr)
}

func (p *program) checkStreams(t *testing.T, ran outcome) {
	for _, pattern := range p.headers("stderr") {
		if !matches(t, pattern, ran.stderr) {
			t.Errorf("standard error does not match /%s/\n%s", pattern, ran.stderr)
		}
	}
	if want, exact := p.exactOutput(t); exact {
		if diff := cmp.Diff(want, ran.stdout); diff != "" {
			t.Errorf("standard output (-want +got):\n%s", diff)
		}
	}
}

// exactOutput returns the content of the .out file beside the program, if there is one.
func (p *program) exactOutput(t *testing.T) (text string, exists bool) {
	data, err := os.ReadFile(strings.TrimSuffix(p.path, filepath.Ext(p.path)) + ".out")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return string(data), err == nil
}
