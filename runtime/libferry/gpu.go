package main

/*
#include <stdio.h>
#include <unistd.h>
#include "device.h"
#include "gpu.h"
*/
import "C"

import (
	"cmp"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/cuda"
	"ferry/runtime/device"
	"ferry/runtime/halt"
)

func gpus() device.GPUs {
	open := func(limits cuda.Limits) ([]*cuda.Device, error) {
		list, err := cuda.Open(gpuHost{}, limits)
		if err == nil {
			atomic.StoreInt32((*int32)(&C.ferry_gpu_spaces), (1<<len(list)-1)<<1)
			C.ferry_gpu_finish_at_exit()
		}
		return list, err
	}
	return device.GPUs{Open: open, HasCode: C.ferry_has_gpu_code != 0}
}

// noteSite keeps the place of the calling thread's directive, for the driver's errors.
func noteSite(site *abi.Site) {
	if C.ferry_gpu_spaces != 0 {
		C.ferry_gpu_set_site(unsafe.Pointer(site))
	}
}

// gpuHost implements cuda.Host.
type gpuHost struct{}

// gpuIsEnding is set by a call that ends the program while it holds a GPU's locks, or may do so.
var gpuIsEnding atomic.Int32

func (gpuHost) Caller() cuda.Caller {
	c := C.ferry_gpu_caller()
	return cuda.Caller{Site: (*abi.Site)(c.site), Queue: int32(c.queue), Thread: uint32(c.thread), Settles: bool(c.settles)}
}

func (gpuHost) Print(site *abi.Site, plan []byte) {
	gpuIsEnding.Add(1)
	defer gpuIsEnding.Add(-1)
	site = cmp.Or(site, &abi.Site{})
	C.ferry_gpu_print((*C.char)(unsafe.Pointer(site.File)), C.int32_t(site.Line), C.int32_t(site.Col), unsafe.Pointer(&plan[0]))
}

func (gpuHost) Warn(site *abi.Site, text string) { halt.Print(halt.Message(site, "warning", text)) }

func (gpuHost) Stop(site *abi.Site, ending *abi.Report, text string) {
	gpuIsEnding.Add(1)
	words := (*[3]C.int64_t)(unsafe.Pointer(&ending.Words))
	terminated := (*C.char)(unsafe.Pointer(&append([]byte(text), 0)[0]))
	if ending.Kind == abi.ReportFailure {
		goFail(unsafe.Pointer(site), terminated, words[0], words[1], words[2])
	}
	if ending.Kind == abi.ReportError {
		ferry_go_omp_error(unsafe.Pointer(site), 0, (*byte)(unsafe.Pointer(terminated)), int64(len(text)))
	}
	if text == "" {
		terminated = nil
	}
	isError := C.int32_t(ending.Kind - abi.ReportStop)
	goStop(isError, C.int32_t(words[0]), words[1], terminated, C.int64_t(len(text)), C.int32_t(words[2]), 0)
}

func (gpuHost) Fail(site *abi.Site, err error) {
	gpuIsEnding.Add(1)
	checkDevice(site, err)
}

//export ferry_go_gpu_launch
func ferry_go_gpu_launch(site, region, launch unsafe.Pointer) {
	at := (*abi.Site)(site)
	checkDevice(at, devicesAtNoted(at).Launch(at, (*abi.Region)(region), (*abi.Launch)(launch)))
}

//export ferry_go_gpu_wait
func ferry_go_gpu_wait(th C.struct_ferry_thread, site unsafe.Pointer, awaited, waiter int32) {
	devices((*abi.Site)(site)).Wait(threadOf(&th), awaited, waiter)
}

//export ferry_go_gpu_test
func ferry_go_gpu_test(th C.struct_ferry_thread, number, queue int32) bool {
	return devices(nil).Test(threadOf(&th), int(number), queue)
}

func dependencesOf(task *C.struct_ferry_target_task) []abi.Dependence {
	return unsafe.Slice((*abi.Dependence)(unsafe.Pointer(task.dependences)), task.count)
}

//export ferry_go_gpu_begin_task
func ferry_go_gpu_begin_task(th C.struct_ferry_thread, task *C.struct_ferry_target_task) int32 {
	r, err := startDevices()
	if err != nil {
		return abi.NoQueue // The directive reports it, with its place.
	}
	number, queue := r.BeginTask(threadOf(&th), int32(task.device), abi.TargetTask(task.kind), dependencesOf(task))
	task.device = C.int32_t(number)
	return queue
}

//export ferry_go_gpu_end_task
func ferry_go_gpu_end_task(task *C.struct_ferry_target_task) {
	r, _ := startDevices()
	r.EndTask(int(task.device), abi.TargetTask(task.kind), dependencesOf(task))
}

//export ferry_go_gpu_await_tasks
func ferry_go_gpu_await_tasks() {
	r, _ := startDevices()
	r.AwaitTasks()
}

//export ferry_go_gpu_await_all
func ferry_go_gpu_await_all() { devices(nil).Finish() }

//export ferry_go_gpu_holds
func ferry_go_gpu_holds(address uintptr) bool { return devices(nil).Locate(address).Table != nil }

//export ferry_go_gpu_copy
func ferry_go_gpu_copy(to, from, bytes uintptr) {
	r := devices(nil)
	device.Copy(r.Locate(to), r.Locate(from), bytes)
}

//export ferry_go_gpu_stream
func ferry_go_gpu_stream(th C.struct_ferry_thread, queue int32) uintptr {
	return devices(nil).Stream(threadOf(&th), queue)
}

//export ferry_go_gpu_finish
func ferry_go_gpu_finish() {
	r, err := startDevices()
	if err != nil || gpuIsEnding.Load() != 0 {
		return
	}
	halt.Resume(func(status int) {
		C.fflush(nil)
		C._exit(C.int(status))
	})
	r.Finish()
}
