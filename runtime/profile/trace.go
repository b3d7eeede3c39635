package profile

import (
	"fmt"
	"sync"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
)

// A Trace is an event.Observer that writes a line for each event as it happens.
type Trace struct {
	prefix string
	print  func(string)
	mu     sync.Mutex
	names  map[blockKey]string
	copies map[int]*copying // by device
}

type blockKey struct {
	device  int
	address uintptr
}

// copying gathers the pieces of a section with gaps into one line.
type copying struct {
	event.Event
	name   string
	pieces int
}

// NewTrace returns a trace for an MPI rank, or for -1.
func NewTrace(rank int, print func(string)) *Trace {
	t := &Trace{print: print, names: map[blockKey]string{}, copies: map[int]*copying{}}
	if rank >= 0 {
		t.prefix = fmt.Sprintf("rank %d: ", rank)
	}
	return t
}

// Observe implements event.Observer.
func (t *Trace) Observe(e *event.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	key, isCopy := blockKey{e.Device, e.Block}, e.Kind == event.Copy || e.Kind == event.RawCopy
	if c := t.copies[e.Device]; c != nil && isCopy && c.Block == e.Block && c.Direction == e.Direction {
		c.Bytes, c.pieces = c.Bytes+e.Bytes, c.pieces+1
		return
	}
	t.endCopy(e.Device)
	switch e.Kind {
	case event.Map:
		t.names[key] = e.Name
		t.line(e, "map %s, %s", e.Name, size(int64(e.Bytes)))
	case event.Unmap:
		t.line(e, "unmap %s", t.names[key])
		delete(t.names, key)
	case event.Copy, event.RawCopy:
		t.copies[e.Device] = &copying{*e, variableOf(t.names[key]), 1}
	case event.Attach:
		t.line(e, "attach %s", variableOf(e.Name))
	case event.Launch:
		t.line(e, "launch")
	case event.Wait:
		t.line(e, "wait for %s", queueName(e.Awaited))
	default:
	}
}

func (t *Trace) endCopy(device int) {
	c := t.copies[device]
	if c == nil {
		return
	}
	delete(t.copies, device)
	text := "copy " + size(int64(c.Bytes))
	if c.name != "" {
		text += " of " + c.name
	}
	if text += [...]string{memory.ToDevice: " to the device", memory.ToHost: " to the host"}[c.Direction]; c.pieces > 1 {
		text += fmt.Sprintf(" in %d pieces", c.pieces)
	}
	t.line(&c.Event, "%s", text)
}

func (t *Trace) line(e *event.Event, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if e.Queue != abi.NoQueue {
		text += ", on " + queueName(e.Queue)
	}
	if e.Device > 0 {
		text += fmt.Sprintf(" (device %d)", e.Device)
	} else if e.Device < 0 {
		text += " on the host"
	}
	t.print(fmt.Sprintf("%s: trace: %s%s\n", e.Site, t.prefix, text))
}
