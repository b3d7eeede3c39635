package fio

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"ferry/runtime/abi"
)

// noLimit is the RECL of a file that was opened without one.
const noLimit = 9223372034707292159

// file is the connection of a unit to a file.
type file struct {
	stream
	link     **file // what leads here in the chain of open files
	unit     *unit
	path     string
	identity identity

	access       access
	action       action
	position     placement
	formatted    bool
	formOpen     bool // the first transfer will decide the form
	utf8         bool
	swap         bool // numbers in the file are big-endian
	asynchronous bool
	scratch      bool
	standard     bool // standard input, output or error, which is never closed or truncated
	unbuffered   bool // flushed after each statement
	recl         int64
	modes        modes

	afterEnd   bool // past the endfile record
	nextRecord int64
	record     record
	binary     binaryRecord
}

func newFileRecord() *file {
	return &file{formatted: true, recl: noLimit, modes: defaultModes, nextRecord: 1}
}

// files chains the connections to external files, in a way that the handler of fatal signals can follow.
var files struct {
	sync.Mutex
	first *file
}

// standardOutput is the file that OUTPUT_UNIT was preconnected to, until it is closed.
var standardOutput atomic.Pointer[file]

// Streams returns the address of the head of the chain of buffers.
func Streams() uintptr { return uintptr(unsafe.Pointer(&files.first)) }

func (u *unit) connect(f *file) {
	u.file, f.unit = f, u
	files.Lock()
	defer files.Unlock()
	if f.next, f.link = files.first, &files.first; f.next != nil {
		f.next.link = &f.next
	}
	files.first = f
}

// disconnect ends the connection, even if its last output cannot be written.
func (u *unit) disconnect() error {
	f := u.file
	err := f.complete()
	files.Lock()
	if *f.link = f.next; f.next != nil {
		f.next.link = f.link
	}
	files.Unlock()
	u.file = nil
	f.releaseBuffer()
	standardOutput.CompareAndSwap(f, nil)
	freeNewUnit(u.number)
	if !f.standard {
		if failed := syscall.Close(int(f.fd)); err == nil && failed != nil {
			err = systemFailure(failed, "Cannot close file '%s'", f.path)
		}
	}
	return err
}

// complete writes all that is left. A file, unlike a prompt, gets the end of its last record.
func (f *file) complete() error {
	if f.sharing == private {
		return nil
	}
	if !f.standard {
		if err := f.leaveRecord(); err != nil {
			return err
		}
	}
	return f.flush()
}

// openFiles lists the files in the order in which they were opened.
func openFiles() (list []*file) {
	files.Lock()
	defer files.Unlock()
	for f := files.first; f != nil; f = f.next {
		list = append(list, f)
	}
	slices.Reverse(list)
	return list
}

var standardFiles = map[int64]struct {
	fd     int
	name   string
	action action
}{
	abi.InputUnit:  {0, "stdin", readOnly},
	abi.OutputUnit: {1, "stdout", writeOnly},
	abi.ErrorUnit:  {2, "stderr", writeOnly},
}

func (u *unit) preconnect() {
	standard, ok := standardFiles[u.number]
	if !ok {
		return
	}
	f := newFileRecord()
	f.path, f.action, f.standard = standard.name, standard.action, true
	_ = f.attach(standard.fd) // A closed descriptor fails when it is used.
	switch u.number {
	case abi.InputUnit:
		f.waiting = FlushOutput
	case abi.ErrorUnit:
		f.unbuffered = true
	}
	if u.connect(f); u.number == abi.OutputUnit {
		standardOutput.Store(f)
	}
}

// lostOutput records a write that failed with no statement to report it.
var lostOutput atomic.Bool

// tidy applies an operation to a file between the calls of statements.
func (f *file) tidy(operation func(*file) error) {
	u := f.unit
	u.queue.drain()
	u.acquire()
	defer u.lock.Unlock()
	if u.file != f {
		return
	}
	if err := operation(f); err != nil {
		u.reportLoss(err)
	}
}

func (u *unit) reportLoss(err error) {
	lostOutput.Store(true)
	fmt.Fprintf(os.Stderr, "ferry: error: %v\n", u.describe(err))
}

func tidyAll(operation func(*file) error) {
	for _, f := range openFiles() {
		// A thread that waits for input holds its unit's lock for as long as that takes.
		if f.action != readOnly {
			f.tidy(operation)
		}
	}
}

// FlushOutput flushes standard output, so that what follows by another route comes after it.
func FlushOutput() {
	if f := standardOutput.Load(); f != nil {
		f.tidy((*file).flush)
	}
}

// Flush flushes every unit. It reports failures on standard error.
func Flush() { tidyAll((*file).flush) }

// Finish completes the files at the end of the program, and reports whether all output was written.
func Finish() bool {
	tidyAll(func(f *file) error { return first(f.unit.queue.takeFailure(), f.complete()) })
	return !lostOutput.Load()
}
