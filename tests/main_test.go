// Package tests runs the built compiler on whole programs and on scripts of commands.
//
// The compiler is ../bin/ferry, or the one that FERRY names. Each file under programs is built
// at -O0 and -O2, and its comments say what to expect. These lines may stand anywhere in it:
//
//	! flags: -fopenacc   the compiler's options
//	! devices: sim       where to run; by default host, sim too if a model is on, and cuda too for a compute region
//	! env: NAME=VALUE    variables for the run
//	! args: 3 x          arguments for the run
//	! ranks: 2           build and run it with MPICH, and with Open MPI if that is installed
//	! stderr: REGEX      what the run must print on standard error
//	! expect: pass       the default: status 0, and the last word printed is "ok"
//	! expect: fail       the run fails, with the stderr above or a given "! status: N"
//	! expect: report     the run fails with [KIND] at the line that ends in "! report: KIND"
//	! expect: compile-error
//
// On cuda a program runs through the stand-in in fakecuda, and ptxas assembles its PTX. An optimized
// benchmark's kernels may use no stack, unless a line "! gpu stack: REASON" says why they do.
//
// With compile-error, exactly the lines that end in "! error: REGEX" get one error each. If any line ends
// in "! warning: REGEX", the same holds for warnings. A line that ends in "! note" or "! note: REGEX"
// gets a note, from the run if a report is expected. Letter case is ignored. A file NAME.out holds the exact output, which need not end in "ok".
package tests

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// commandLimit ends a compiler or a program that hangs.
const commandLimit = 2 * time.Minute

// compiler returns the absolute path of the compiler under test.
func compiler(t *testing.T) string {
	t.Helper()
	path, err := filepath.Abs(cmp.Or(os.Getenv("FERRY"), "../bin/ferry"))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		t.Fatalf("build the compiler with make first: %v", err)
	}
	// Go's test cache watches the files that a test looks at, but not those that its commands read.
	_ = filepath.WalkDir(filepath.Join(filepath.Dir(path), "../lib/ferry"), func(string, fs.DirEntry, error) error { return nil })
	return path
}

// outcome is how a command ended. The status is -1 if a signal ended it.
type outcome struct {
	status         int
	stdout, stderr string
}

func execute(t *testing.T, dir string, env []string, args ...string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), commandLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(os.Environ(), env...), &stdout, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	if ctx.Err() != nil {
		t.Fatalf("%s did not end within %v", args[0], commandLimit)
	}
	if _, ended := errors.AsType[*exec.ExitError](err); err != nil && !ended {
		t.Fatal(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
