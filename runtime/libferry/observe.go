package main

// #include "device.h"
// #include "queue.h"
import "C"

import (
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
)

// An audience passes each event on, with the thread and the queue that it comes from.
type audience struct {
	members []event.Observer
	timed   *device.Runtime // if the profile is on
}

// observers is set when the devices start.
var observers audience

func (a *audience) Observe(e *event.Event) {
	if e.Kind == event.Start || e.Kind == event.Launch || e.Kind == event.Finish {
		caller := C.ferry_this_caller()
		e.Queue, e.Thread = int32(caller.queue), int(caller.thread)
		if e.Site == nil && isChecked() {
			e.Site = checkedCaller().Call
		}
	}
	if a.timed != nil && (e.Kind == event.Start || e.Kind == event.End || e.Kind == event.Finish) {
		e.Timings = a.timed.TakeTimings(e.Device)
	}
	for _, o := range a.members {
		o.Observe(e)
	}
}

// newDevices makes the devices, and whatever is to observe them.
func newDevices(getenv func(string) string) (*device.Runtime, error) {
	var err error
	if observers.members, err = profilers(); err != nil {
		return nil, err
	}
	var placer memory.Placer
	if isChecked() {
		if getenv, err = startChecker(getenv); err != nil {
			return nil, err
		}
		observers.members, placer = append(observers.members, theChecker), theChecker.Placer()
	}
	r, err := device.New(getenv, callMapper, gpus())
	if err == nil && len(observers.members) > 0 {
		r.Observe(&observers, placer)
	}
	if err == nil && isProfiled() {
		r.TimeGPUs()
		observers.timed = r
	}
	return r, err
}

//export ferry_go_observe_wait
func ferry_go_observe_wait(th C.struct_ferry_thread, where unsafe.Pointer, awaited, waiter int32) {
	site := (*abi.Site)(where)
	e := event.Event{Kind: event.Wait, Site: site, Thread: int(C.ferry_this_caller().thread), Queue: waiter, Awaited: awaited}
	e.Device = devices(site).ACCNumber(threadOf(&th), abi.ACCCurrent)
	observers.Observe(&e)
}

//export ferry_go_observe_kernel
func ferry_go_observe_kernel(site, region unsafe.Pointer, finished int32) {
	e := event.Event{Kind: event.Launch, Site: (*abi.Site)(site), Device: int((*abi.Region)(region).Device)}
	if finished != 0 {
		e.Kind = event.Finish
	}
	observers.Observe(&e)
}
