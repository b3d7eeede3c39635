package main

/*
#include <stdlib.h>
#include "device.h"
*/
import "C"

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device"
	"ferry/runtime/device/mapping"
	"ferry/runtime/device/memory"
	"ferry/runtime/halt"
)

// These fail to compile if device.h and the Go structs differ in size.
var (
	_ [C.sizeof_struct_ferry_item]byte   = [unsafe.Sizeof(abi.Item{})]byte{}
	_ [C.sizeof_struct_ferry_data]byte   = [unsafe.Sizeof(abi.Descriptor{})]byte{}
	_ [C.sizeof_struct_ferry_thread]byte = [unsafe.Sizeof(device.Thread{})]byte{}
)

var startDevices = sync.OnceValues(func() (*device.Runtime, error) {
	r, err := newDevices(os.Getenv)
	if err == nil && C.ferry_requirements != 0 {
		err = r.Require(abi.Requirements(C.ferry_requirements))
	}
	return r, err
})

// devices returns the devices, with every declared variable present on them.
func devices(site *abi.Site) *device.Runtime {
	if _, err := startDevices(); err == nil {
		noteSite(site)
	}
	return devicesAtNoted(site)
}

// devicesAtNoted is for the entry points that are busy enough to note their site in C.
func devicesAtNoted(site *abi.Site) *device.Runtime {
	r, err := startDevices()
	checkDevice(site, err)
	if atomic.LoadUintptr(declarationList()) != 0 {
		declareWaiting(r)
	}
	return r
}

func declarationList() *uintptr { return (*uintptr)(unsafe.Pointer(&C.ferry_declarations)) }

var declaring sync.Mutex

// declareWaiting empties the list only after its variables are present, so
// that no other thread goes ahead without them.
func declareWaiting(r *device.Runtime) {
	declaring.Lock()
	defer declaring.Unlock()
	var list []*C.struct_ferry_declaration
	for {
		head := atomic.LoadUintptr(declarationList())
		list = list[:0]
		for d := (*C.struct_ferry_declaration)(memory.Pointer(head)); d != nil; d = d.next {
			list = append(list, d)
		}
		for _, d := range slices.Backward(list) {
			declare(r, d)
		}
		if atomic.CompareAndSwapUintptr(declarationList(), head, 0) {
			break
		}
	}
	for _, d := range list {
		C.free(d.initial)
		C.free(unsafe.Pointer(d))
	}
}

func declare(r *device.Runtime, d *C.struct_ferry_declaration) {
	item := (*abi.Item)(unsafe.Pointer(&d.item))
	v := mapping.Variable{
		Site: (*abi.Site)(d.site), Name: item.Name, Type: item.Type, Flags: item.Flags,
		Address: uintptr(d.address), Bytes: uintptr(d.bytes), Initial: d.initial,
	}
	checkDevice(v.Site, r.Declare(&v, (*[abi.MaxSpaces]uintptr)(d.copies)))
}

// callMapper passes out as a number because it holds Go pointers. They are to
// the heap, which does not move, and the mapper keeps none of them.
func callMapper(mapper, object uintptr, out []abi.Item) int {
	defer runtime.KeepAlive(out)
	address := uintptr(unsafe.Pointer(unsafe.SliceData(out)))
	return int(C.ferry_call_mapper(C.uintptr_t(mapper), C.uintptr_t(object), C.uintptr_t(address), C.int64_t(len(out))))
}

// checkDevice ends the program if there is an error.
func checkDevice(site *abi.Site, err error) {
	if err == nil {
		return
	}
	text := halt.Message(site, "error", err.Error())
	if fault, ok := errors.AsType[*mapping.Fault](err); ok {
		for _, note := range fault.Notes {
			text += halt.Message(note.Site, "note", note.Text)
		}
	}
	halt.Exit(halt.ErrorStatus, text)
}

func threadOf(th *C.struct_ferry_thread) *device.Thread { return (*device.Thread)(unsafe.Pointer(th)) }

//export ferry_go_region_enter
func ferry_go_region_enter(th C.struct_ferry_thread, where unsafe.Pointer, number int32, items unsafe.Pointer, n int64, out unsafe.Pointer) {
	site := (*abi.Site)(where)
	region, err := devicesAtNoted(site).EnterRegion(threadOf(&th), site, number, unsafe.Slice((*abi.Item)(items), n))
	checkDevice(site, err)
	*(*abi.Region)(out) = region
}

//export ferry_go_region_exit
func ferry_go_region_exit(site, region unsafe.Pointer) {
	devicesAtNoted((*abi.Site)(site)).ExitRegion((*abi.Region)(region))
}

func dataDirective(action device.Action, th *C.struct_ferry_thread, where unsafe.Pointer, number int32, items unsafe.Pointer, n int64) {
	site := (*abi.Site)(where)
	checkDevice(site, devices(site).Do(action, threadOf(th), site, number, unsafe.Slice((*abi.Item)(items), n)))
}

//export ferry_go_data_enter
func ferry_go_data_enter(th C.struct_ferry_thread, site unsafe.Pointer, number int32, items unsafe.Pointer, n int64) {
	dataDirective((*mapping.Table).Enter, &th, site, number, items, n)
}

//export ferry_go_data_exit
func ferry_go_data_exit(th C.struct_ferry_thread, site unsafe.Pointer, number int32, items unsafe.Pointer, n int64) {
	dataDirective((*mapping.Table).Exit, &th, site, number, items, n)
}

//export ferry_go_data_end
func ferry_go_data_end(site unsafe.Pointer, storage, bytes uintptr) {
	devices((*abi.Site)(site)).EndStorage((*abi.Site)(site), storage, bytes)
}

//export ferry_go_data_update
func ferry_go_data_update(th C.struct_ferry_thread, site unsafe.Pointer, number int32, items unsafe.Pointer, n int64) {
	dataDirective((*mapping.Table).Update, &th, site, number, items, n)
}

//export ferry_go_data_lookup
func ferry_go_data_lookup(th C.struct_ferry_thread, site unsafe.Pointer, number int32, items unsafe.Pointer, n int64) {
	dataDirective((*mapping.Table).Lookup, &th, site, number, items, n)
}

//export ferry_go_device_stats
func ferry_go_device_stats(number int32, out unsafe.Pointer) {
	*(*mapping.Stats)(out) = devices(nil).Stats(int(number))
}

// allocateOn is acc_malloc and omp_target_alloc. A nil table is the host.
func allocateOn(table *mapping.Table, bytes uintptr) uintptr {
	switch {
	case bytes == 0:
		return 0
	case table == nil:
		return uintptr(C.calloc(C.size_t(bytes), 1)) // Unlike C.malloc, it can fail.
	}
	return table.Allocate(bytes)
}

func freeOn(routine string, table *mapping.Table, address uintptr) {
	if table == nil || address == 0 {
		C.free(memory.Pointer(address))
	} else if err := table.Free(address); err != nil {
		halt.Errorf(nil, "%s: %v", routine, err)
	}
}
