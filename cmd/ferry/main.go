// A compilation is too short for the count of CPUs to change.
//go:debug updatemaxprocs=0

// Ferry compiles Fortran, with OpenACC and OpenMP offload. It takes gfortran's command line.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"ferry/internal/driver"
)

// firstCollection is the heap size at which garbage is first collected. Most compilations end before it.
const firstCollection = 256 << 20

func main() {
	delayCollection()
	os.Exit(driver.Run(os.Args[1:], os.Stdout, os.Stderr))
}

// delayCollection turns the collector off until the heap is large, and then restores its settings.
func delayCollection() {
	percent := debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
