package main

// #include <stdint.h>
// #include <stdlib.h>
import "C"

import (
	"os"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"ferry/runtime/edit"
)

func view(text *C.char, length C.int64_t) []byte {
	if text == nil || length <= 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(text)), length)
}

// missing is the length of an argument or a variable that does not exist.
const missing = -1

// assign stores text in a Fortran string and returns its whole length.
func assign(buffer *C.char, length C.int64_t, text string) C.int64_t {
	to := view(buffer, length)
	edit.Fill(to[copy(to, text):], ' ')
	return C.int64_t(len(text))
}

//export goArgumentCount
func goArgumentCount() C.int32_t { return C.int32_t(max(len(os.Args)-1, 0)) }

//export goArgument
func goArgument(n C.int32_t, buffer *C.char, length C.int64_t) C.int64_t {
	if n < 0 || int(n) >= len(os.Args) {
		assign(buffer, length, "")
		return missing
	}
	return assign(buffer, length, os.Args[n])
}

//export goCommand
func goCommand(buffer *C.char, length C.int64_t) C.int64_t {
	return assign(buffer, length, strings.Join(os.Args, " "))
}

// cText returns a NUL-terminated copy that C may use for the length of a call.
func cText(text string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(text + "\x00"))) }

// goEnvironment asks C, because Go's copy of the environment misses a later setenv.
//
//export goEnvironment
func goEnvironment(name *C.char, nameLength C.int64_t, buffer *C.char, length C.int64_t) C.int64_t {
	value := C.getenv(cText(string(view(name, nameLength))))
	if n := assign(buffer, length, C.GoString(value)); value != nil {
		return n
	}
	return missing
}

//export goDateAndTime
func goDateAndTime(values *C.int32_t) {
	now := time.Now()
	_, zone := now.Zone()
	fields := [...]int{
		now.Year(), int(now.Month()), now.Day(), zone / 60,
		now.Hour(), now.Minute(), now.Second(), now.Nanosecond() / int(time.Millisecond),
	}
	for i, field := range fields {
		unsafe.Slice(values, len(fields))[i] = C.int32_t(field)
	}
}

// The values of CMDSTAT, which are gfortran's.
const (
	commandRan      = 0
	commandNoShell  = 1
	commandNotFound = 3
)

//export goExecute
func goExecute(command *C.char, length C.int64_t, wait C.int32_t, exitStatus *C.int32_t) C.int32_t {
	const cannotExecute, notFound = 126, 127
	line := string(view(command, length))
	if wait == 0 {
		line = "(" + line + "\n) &"
	}
	result := C.system(cText(line))
	if result == -1 {
		return commandNoShell
	}
	status := C.int32_t(result)
	if ending := syscall.WaitStatus(result); ending.Exited() {
		status = C.int32_t(ending.ExitStatus())
	}
	if wait != 0 && exitStatus != nil {
		*exitStatus = status
	}
	if status == cannotExecute || status == notFound {
		return commandNotFound
	}
	return commandRan
}
