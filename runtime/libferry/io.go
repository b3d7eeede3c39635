package main

// #include <stdint.h>
import "C"

import (
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/fio"
	"ferry/runtime/halt"
)

//export goIO
func goIO(site, plan, words unsafe.Pointer, thread C.uintptr_t) C.int32_t {
	status, err := fio.Execute(plan, words, uintptr(thread))
	if err != nil {
		halt.Errorf((*abi.Site)(site), "%v", err)
	}
	return C.int32_t(status)
}

//export goFlushOutput
func goFlushOutput() { fio.FlushOutput() }

//export goFlushAll
func goFlushAll() { fio.Flush() }

//export goFinish
func goFinish() bool { return fio.Finish() }
