package main

// #include <stdint.h>
// #include <stdlib.h>
import "C"

import (
	"syscall"
	"unsafe"
)

func view(text *C.char, length C.int64_t) []byte {
	if text == nil || length <= 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(text)), length)
}

// cText returns a NUL-terminated copy that C may use for the length of a call.
func cText(text string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(text + "\x00"))) }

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
