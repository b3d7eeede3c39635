// Package event is how the checker, the profile and the trace hear of what devices do.
//
// The events of one data directive come between a Start and an End, on the thread
// that met it, while the device's table is locked.
package event

import (
	"sync/atomic"
	"time"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

// A Kind says what happens.
type Kind uint8

// The kinds of event.
const (
	Start      Kind = iota
	End             // every copy since Start is complete, or on a GPU's queue
	Map             // device memory is given to host bytes, or to none if Host is 0
	Unmap           // that memory is about to go
	Copy            // bytes of a block are about to be copied to or from its host bytes
	RawCopy         // bytes are about to be copied between any two places
	Initialize      // a declared variable's copy gets the value that the program started with
	Attach          // the descriptor at Address is pointed at device data
	Detach          // the descriptor at Address gets the host's value
	Launch          // the body of a compute construct starts
	Finish          // it ends
	Wait            // Queue, or the host, waits for the queue Awaited
)

// An Event is valid only during the call that it is passed to.
type Event struct {
	Kind      Kind
	Direction memory.Direction
	Site      *abi.Site // nil for a library routine
	Thread    int       // the operating system's number
	Device    int       // -1 for the host
	Queue     int32     // or abi.NoQueue
	Awaited   int32

	Host, Address, Bytes uintptr
	Block                uintptr // the device address of the block that holds the bytes

	Name  string       // of a Map or an Attach: "grid%u(1:64)"
	Dims  []abi.Dim    // of that name; an observer must copy them
	Flags abi.MapFlags // of the item that a Map is for

	// Timings are of the work that the thread has given a GPU since its last Start, End or Finish, if the profile is on.
	Timings []*Timing
}

// An Observer hears events. Calls for different devices may overlap.
type Observer interface{ Observe(*Event) }

var started = time.Now()

// Now returns the time since the program started.
func Now() time.Duration { return time.Since(started) }

// A Timing is when a GPU did some work, which is known only after it has.
type Timing struct {
	start, took time.Duration
	known       atomic.Bool
}

// Set is called once.
func (t *Timing) Set(start, took time.Duration) {
	t.start, t.took = start, took
	t.known.Store(true)
}

// Get returns zeros until Set has been called.
func (t *Timing) Get() (start, took time.Duration, known bool) {
	if !t.known.Load() {
		return 0, 0, false
	}
	return t.start, t.took, true
}
