package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"syscall"
)

// ErrRejected marks a failure of clang that is Ferry's fault.
var ErrRejected = errors.New("clang rejected the code that Ferry generated")

// tuning holds options for LLVM itself.
var tuning = []string{
	// Left alone, the vectorizer bets that an unknown stride is one byte, and runs scalar code when it loses.
	"-enable-mem-access-versioning=false",
	// It would not look far enough back to find that the last copy of a jammed body loads what the first did.
	"-memdep-block-scan-limit=200",
	// It turns conditional moves into branches, which searches and recurrences on numbers mispredict.
	"-x86-cmov-converter=false",
	// It takes advice to vectorize as leave to regroup sums.
	"-hints-allow-reordering=false",
	// It takes a lone call of a math function out of its branch, and so all lanes of a vector would make it.
	"-speculate-one-expensive-inst=false",
	// It copies a procedure for a known procedure argument only if that is large, though it does not inline those of middling size.
	"-funcspec-min-function-size=40",
}

// thrift holds more of them, for text that has an enormous function.
var thrift = []string{
	// For each comparison, it takes time that grows with the square of the count of parameters.
	"-enable-constraint-elimination=false",
	// The scheduler relates each access to memory to this many before it.
	"-dag-maps-huge-region=64",
	// Each store of an argument is tried with all the others.
	"-combiner-store-merging=false",
}

// forLLVM returns the arguments by which clang hands on options.
func forLLVM(options []string) (args []string) {
	for _, option := range options {
		args = append(args, "-mllvm", option)
	}
	return args
}

// Backend is a clang that waits for LLVM text.
type Backend struct {
	llvm     *LLVM
	cmd      *exec.Cmd
	input    io.WriteCloser
	output   bytes.Buffer
	messages bytes.Buffer
}

// StartBackend starts clang with options that include -c or -S. Finish or Abandon must follow.
func (l *LLVM) StartBackend(options []string) (*Backend, error) {
	args := slices.Concat(options, forLLVM(tuning))
	args = append(args, "-Wno-override-module", "-Wno-pass-failed", "-x", "ir", "-", "-o", "-")
	b := &Backend{llvm: l, cmd: command(l.Clang, args...)}
	b.cmd.Stdout, b.cmd.Stderr = &b.output, &b.messages
	var err error
	if b.input, err = b.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return b, b.cmd.Start()
}

// Command returns the command line, for -v.
func (b *Backend) Command() []string { return b.cmd.Args }

// Finish hands over the text, and returns the object or assembly with any warnings from clang.
func (b *Backend) Finish(text []byte) (code, warnings []byte, err error) {
	// If clang has gone away, Wait says why.
	_, _ = b.input.Write(text)
	_ = b.input.Close()
	if err := b.cmd.Wait(); err != nil {
		return nil, nil, b.explain(err)
	}
	return b.output.Bytes(), b.messages.Bytes(), nil
}

// explain tells the user's options and the system's limits from a fault in the text.
func (b *Backend) explain(failure error) error {
	if state := b.cmd.ProcessState; state != nil {
		if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() && status.Signal() == syscall.SIGKILL {
			return fmt.Errorf("%s was killed, perhaps for want of memory", b.llvm.Clang)
		}
	}
	if _, _, err := b.llvm.Run(b.cmd.Args[1:]...); err != nil {
		return err // it fails on empty text too
	}
	return fmt.Errorf("%w (%w)\n%s", ErrRejected, failure, bytes.TrimSpace(b.messages.Bytes()))
}

// Abandon stops a clang that will get no text.
func (b *Backend) Abandon() {
	_ = b.cmd.Process.Kill()
	_ = b.input.Close()
	_ = b.cmd.Wait()
}
