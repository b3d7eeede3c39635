// Package checker keeps the books of -fsanitize=offload, and writes its reports.
//
// It hears of mappings and transfers as events, and of the program's own accesses only when generated code
// finds a byte whose state stops it. A write makes its own copy current at once and goes into its thread's
// log. The logs are read before anything else is done here, and only then does the other copy become stale.
package checker

import (
	"runtime"
	"sync"
	"sync/atomic"

	"ferry/runtime/abi"
	"ferry/runtime/device/ordered"
)

// Globals is what the checker shares with its C shims.
type Globals struct {
	Shadow uintptr
	Arena  uintptr
	Logs   atomic.Pointer[Log]
	Epoch  atomic.Int64 // grows whenever a byte may have got a state
	Faults atomic.Int32
	// AllExposed is 1 if any unchecked code may write anything.
	AllExposed int32
}

// A Log holds one thread's accesses.
type Log struct {
	Next        *Log
	Lock, Count atomic.Int32
	Entries     [512]Entry
}

// An Entry is an access that changed some byte's state, or that a followed launch made.
type Entry struct {
	Lo, Hi          uintptr
	Site            *abi.Site
	Launch          int32
	Access, Changed int16
}

// A Caller is where a thread is.
type Caller struct {
	Frame         *abi.Frame
	Call, Kernel  *abi.Site
	Thread, Space int32
	Position      Position
	InParallel    int64 // 1 if other threads may be running earlier iterations
}

// Options connect a Checker to the program.
type Options struct {
	Caller func() Caller     // of the thread that asks
	Report func(text string) // need not return
	// Hold hears of the report that is first among those that wait for parallel code to end.
	Hold func(text string)
}

// A Checker is safe for concurrent use.
type Checker struct {
	Options
	mu      sync.Mutex
	globals *Globals
	shadow  shadow
	arena   arena

	byHost   []*ordered.Map[*block] // by device number
	byDevice ordered.Map[*block]
	unowned  ordered.Map[*block] // device memory that the program allocated
	attached map[uintptr]uintptr // for a descriptor on the device, the host address that it stands for
	losses   []loss
	// outdating is host bytes that are about to become stale. A kernel writes row by row, and joined they fill whole granules.
	outdating []span
	ends      map[line]*abi.Site // of data regions

	exposures map[exposure]bool

	threads  map[int]*thread
	launches map[int32]*launch
	launched int32
	pending

	reported map[line]bool
	held     held
	drained  []Entry
}

// A thread is what one host thread has in hand.
type thread struct {
	launch    *launch
	task      *stream
	depends   []dependence
	buffers   []hold
	requested []int32 // handles, as they were before a call that may complete them
}

// New returns a checker that keeps its states in a shadow as package abi describes it.
func New(globals *Globals, options Options) *Checker {
	return &Checker{
		Options: options, globals: globals, shadow: shadow{base: globals.Shadow}, arena: newArena(globals.Arena),
		attached: map[uintptr]uintptr{}, threads: map[int]*thread{}, launches: map[int32]*launch{},
		pending: newPending(), reported: map[line]bool{}, ends: map[line]*abi.Site{},
		exposures: map[exposure]bool{}, held: held{byLine: map[line]heldReport{}},
	}
}

func (c *Checker) thread(number int) *thread {
	t := c.threads[number]
	if t == nil {
		t = new(thread)
		c.threads[number] = t
	}
	return t
}

// lock takes the lock, and brings the books up to date.
func (c *Checker) lock() {
	c.mu.Lock()
	c.readLogs()
	c.outdateHost()
}

func (c *Checker) readLogs() {
	for log := c.globals.Logs.Load(); log != nil; log = log.Next {
		if log.Count.Load() == 0 {
			continue
		}
		for !log.Lock.CompareAndSwap(0, 1) {
			runtime.Gosched()
		}
		c.drained = append(c.drained[:0], log.Entries[:log.Count.Swap(0)]...)
		log.Lock.Store(0)
		c.apply(c.drained)
	}
}

func (c *Checker) apply(entries []Entry) {
	var l *launch
	for _, e := range entries {
		s := span{e.Lo, e.Hi}
		if e.Changed != 0 {
			c.globals.Epoch.Add(1)
			c.outdateOthers(s, e.Site)
		}
		if e.Launch == 0 {
			continue
		}
		if l == nil || l.id != e.Launch {
			l = c.launches[e.Launch]
		}
		if l != nil {
			l.touch(c, s, abi.Access(e.Access))
		}
	}
}

// Drain empties the logs.
func (c *Checker) Drain() {
	const mostOutdating = 1 << 15
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.readLogs(); len(c.outdating) > mostOutdating {
		c.outdateHost()
	}
}
