package tests

import (
	"debug/dwarf"
	"debug/elf"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ferry/internal/toolchain"
)

// TestScripts runs the scripts of commands. In them, $FERRY is the compiler, which is also
// on the PATH, $CLANG is the clang that it uses, $CHECKOUT is the repository, and $SETUP is scripts/setup.
// $CUDA_PATH has libdevice, and $STANDIN is the folder of the stand-in for NVIDIA's driver, if [gpu] holds.
func TestScripts(t *testing.T) {
	t.Parallel()
	ferry := compiler(t)
	llvm, err := toolchain.FindLLVM()
	if err != nil {
		t.Fatal(err)
	}
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	var gpu gpuTools
	if testsGPUCode() {
		gpu = needGPUTools(t)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "scripts",
		RequireExplicitExec: true,
		Condition:           func(name string) (bool, error) { return name == "gpu" && testsGPUCode(), nil },
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(ferry)+":"+env.Getenv("PATH"))
			env.Setenv("FERRY", ferry)
			env.Setenv("FERRY_CLANG", os.Getenv("FERRY_CLANG"))
			env.Setenv("FERRY_VERIFY", "1")
			env.Setenv("CLANG", llvm.Clang)
			env.Setenv("CHECKOUT", root)
			env.Setenv("SETUP", filepath.Join(root, "scripts/setup"))
			env.Setenv("CUDA_PATH", gpu.toolkit)
			env.Setenv("STANDIN", gpu.driver)
			env.Setenv("MPICH_FC", ferry)
			env.Vars = append(env.Vars, oneMachine...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "age": age, "aged": aged, "needs": needs, "lines": lines, "tidy": tidy, "runnable": runnable,
		},
	})
}

func expect(ts *testscript.TestScript, negated, holds bool, format string, args ...any) {
	if holds == negated {
		ts.Fatalf(format, args...)
	}
}

// status N COMMAND... runs a command that must end with status N.
func status(ts *testscript.TestScript, negated bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	expect(ts, negated, strconv.Itoa(got) == args[0], "the status is %d", got)
}

// runnable FILE... makes programs of files that the script has written. Another process writes each anew, since
// a child that a parallel test has just forked may hold the first one open, and Linux refuses to run such a file.
func runnable(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		path := ts.MkAbs(name)
		ts.Check(exec.Command("install", path, path+".new").Run())
		ts.Check(os.Rename(path+".new", path))
	}
}

const longAgo = 1_000_000_000

// age FILE makes a file old.
func age(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), time.Time{}, time.Unix(longAgo, 0)))
}

// aged FILE checks that a file has not been written since age.
func aged(ts *testscript.TestScript, negated bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	expect(ts, negated, info.ModTime().Unix() == longAgo, "%s was written at %v", args[0], info.ModTime())
}

// tidy checks that no temporary file of the compiler's is left, here or in $TMPDIR.
func tidy(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(filepath.WalkDir(ts.Getenv("WORK"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name()[0] == '.' && path != ts.Getenv("TMPDIR") {
			ts.Fatalf("%s is left over", path)
		}
		return err
	}))
}

func openELF(ts *testscript.TestScript, name string) *elf.File {
	file, err := elf.Open(ts.MkAbs(name))
	ts.Check(err)
	ts.Defer(func() { _ = file.Close() })
	return file
}

// needs FILE LIBRARY checks that a program loads a shared library.
func needs(ts *testscript.TestScript, negated bool, args []string) {
	libraries, err := openELF(ts, args[0]).ImportedLibraries()
	ts.Check(err)
	expect(ts, negated, slices.Contains(libraries, args[1]), "%s needs %v", args[0], libraries)
}

// lines FILE SOURCE:LINE... checks that a program's line tables have each of the lines.
func lines(ts *testscript.TestScript, negated bool, args []string) {
	var places []string
	if data, err := openELF(ts, args[0]).DWARF(); err == nil {
		places = linesIn(ts, data)
	}
	for _, want := range args[1:] {
		expect(ts, negated, slices.Contains(places, want), "looking for %s in the line tables: %v", want, places)
	}
}

func linesIn(ts *testscript.TestScript, data *dwarf.Data) (places []string) {
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		ts.Check(err)
		if unit == nil {
			return places
		}
		table, err := data.LineReader(unit)
		ts.Check(err)
		for table != nil {
			var row dwarf.LineEntry
			if err := table.Next(&row); err == io.EOF {
				break
			} else {
				ts.Check(err)
			}
			places = append(places, filepath.Base(row.File.Name)+":"+strconv.Itoa(row.Line))
		}
	}
}
