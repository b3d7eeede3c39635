// Package halt reports run-time errors and ends the program.
//
// Whatever the program has written reaches its files before a message does,
// so the two appear in order when they share a terminal or a log.
package halt

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"sync"

	"ferry/runtime/abi"
)

// ErrorStatus is the exit status after a run-time error.
const ErrorStatus = 2

// The library sets these hooks before any of its entry points runs.
var (
	// Flush writes out the buffers of the Fortran units.
	Flush = func() {}
	// Terminate ends the process. The library uses C's exit, which runs exit handlers.
	Terminate = os.Exit
	// Preempt may give an earlier error, with which the program then ends instead.
	Preempt = func() (text string) { return "" }
)

// ending is taken for good by the first thread that ends the program, since
// C's exit may be called only once and one error is enough.
var ending sync.Mutex

// Errorf reports an error at site, which may be nil, and ends the program.
func Errorf(site *abi.Site, format string, args ...any) {
	Exit(ErrorStatus, Message(site, "error", fmt.Sprintf(format, args...)))
}

// Exit flushes the units, writes text to standard error and ends the program.
func Exit(status int, text string) {
	if earlier := Preempt(); earlier != "" {
		status, text = ErrorStatus, earlier
	}
	ending.Lock()
	Print(text)
	Terminate(status)
}

// Resume lets an exit handler report an error, and end the program in a way that is open to it.
func Resume(terminate func(status int)) {
	Terminate = terminate
	ending.TryLock()
	ending.Unlock()
}

// Print flushes the units and writes text to standard error.
func Print(text string) {
	Flush()
	if text != "" {
		_, _ = os.Stderr.WriteString(text) // There is nowhere left to report a failure.
	}
}

// Message renders "file:line:col: severity: text" and, if the file can be
// read, the source line with a caret. Join several to add notes to an error.
func Message(site *abi.Site, severity, text string) string {
	head := fmt.Sprintf("%s: %s: %s\n", site, severity, text)
	if site == nil {
		return head
	}
	line := sourceLine(site.FileName(), int(site.Line))
	if line == "" {
		return head
	}
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, line[:min(max(int(site.Col)-1, 0), len(line))])
	return fmt.Sprintf("%s%5d | %s\n      | %s^\n", head, site.Line, line, indent)
}

func sourceLine(path string, number int) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\ufeff"))) {
		if number--; number == 0 {
			return string(bytes.TrimRight(line, "\r\n"))
		}
	}
	return ""
}
