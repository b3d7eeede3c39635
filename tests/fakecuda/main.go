// Fakecuda stands in for NVIDIA's driver in the tests. It is no part of Ferry.
//
//	go build -buildmode=c-shared -o DIR/libcuda.so.1 ./tests/fakecuda
//	LD_LIBRARY_PATH=DIR ./program
//
// These variables describe the machine:
//
//	FAKECUDA_DEVICES     the number of GPUs (1)
//	FAKECUDA_CAPABILITY  their compute capability (90)
//	FAKECUDA_MEGABYTES   the memory of each (2048)
//	FAKECUDA_PAGEABLE    1 if kernels can use the host's memory (0)
//	FAKECUDA_EXPOSED     1 if the host can use device addresses, so that any MPI acts as a CUDA-aware one (0)
//	FAKECUDA_TRACE       a folder for each module's PTX, and for a list of launches, copies, allocations and waits
package main

/*
#include <stdint.h>
uintptr_t fake_current_context(void);
void fake_set_current_context(uintptr_t context);
uintptr_t fake_reserve_addresses(uintptr_t bytes);
*/
import "C"

import (
	"log"
	"os"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"ferry/tests/fakecuda/driver"
	"ferry/tests/fakecuda/machine"
)

func main() {}

func setting(name string, fallback int) int {
	text := os.Getenv(name)
	if text == "" {
		return fallback
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		log.Fatalf("%s: %v", name, err)
	}
	return n
}

var theDriver = sync.OnceValue(func() *driver.Driver {
	const addressBytes = 1 << 40
	first := C.fake_reserve_addresses(addressBytes)
	if first == 0 {
		log.Fatal("cannot reserve addresses for device memory")
	}
	memory := machine.NewMemory(uint64(first), addressBytes)
	if setting("FAKECUDA_PAGEABLE", 0) != 0 {
		memory.Pageable = bytesAt
	}
	if setting("FAKECUDA_EXPOSED", 0) != 0 {
		memory.Expose = expose
	}
	return &driver.Driver{Config: driver.Config{
		Devices:    setting("FAKECUDA_DEVICES", 1),
		Capability: setting("FAKECUDA_CAPABILITY", 90),
		Capacity:   uint64(setting("FAKECUDA_MEGABYTES", 2048)) << 20,
		Memory:     memory,
		Complaints: os.Stderr,
		TraceDir:   os.Getenv("FAKECUDA_TRACE"),
	}}
})

func bytesAt(address, bytes uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(nil, uintptr(address))), bytes)
}

func expose(address, bytes uint64) []byte {
	inPage := address % uint64(os.Getpagesize())
	if err := unix.Mprotect(bytesAt(address-inPage, bytes+inPage), unix.PROT_READ|unix.PROT_WRITE); err != nil {
		log.Fatalf("cannot expose device memory: %v", err)
	}
	return bytesAt(address, bytes)
}

var oneAtATime sync.Mutex

func call(action func(*driver.Driver) driver.Result) int32 {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()
	return int32(action(theDriver()))
}

func onDevice(device int32, action func(*driver.Driver)) int32 {
	return call(func(d *driver.Driver) driver.Result {
		r := d.CheckDevice(int(device))
		if r == driver.Success {
			action(d)
		}
		return r
	})
}

func inContext(action func(*driver.Context) driver.Result) int32 {
	return call(func(d *driver.Driver) driver.Result { return d.In(driver.Handle(C.fake_current_context()), action) })
}

//export cuCtxSetCurrent
func cuCtxSetCurrent(context uintptr) int32 {
	return call(func(d *driver.Driver) driver.Result {
		r := d.CheckContext(driver.Handle(context))
		if r == driver.Success {
			C.fake_set_current_context(C.uintptr_t(context))
		}
		return r
	})
}
