// The count of CPUs is read once, so that no thread wakes up to check it.
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0

// Libferry is the runtime that compiled programs link, built with
// -buildmode=c-shared or c-archive.
//
// It holds only the entry points: a C shim for each (see shim.h) and the Go
// function that passes its arguments on to the package that does the work.
package main

/*
#cgo CFLAGS: -ftls-model=initial-exec -fno-plt
#cgo LDFLAGS: -lm
#include <stdlib.h>
*/
import "C"

import (
	"runtime"

	"ferry/runtime/halt"
)

// maxProcessors bounds the threads of Go's collector. The program's own threads do the computing.
const maxProcessors = 4

func init() {
	halt.Terminate = func(status int) { C.exit(C.int(status)) }
	connectIO()
	if runtime.GOMAXPROCS(0) > maxProcessors {
		runtime.GOMAXPROCS(maxProcessors)
	}
}

func main() {}
