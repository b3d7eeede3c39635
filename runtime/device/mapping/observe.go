package mapping

import (
	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
)

// A watch is an observer with the event that it is shown, which keeps what the observer set at the Start.
type watch struct {
	observer event.Observer
	event    event.Event
}

// Observe has o hear all that the table does from now on. A placer, if not nil, chooses the device's addresses.
func (t *Table) Observe(device int, o event.Observer, placer memory.Placer) {
	t.watch = &watch{observer: o, event: event.Event{Device: device}}
	t.pool.Placer = placer
}

func (w *watch) tell(kind event.Kind, host, device, bytes uintptr) {
	w.event.Kind, w.event.Host, w.event.Address, w.event.Bytes = kind, host, device, bytes
	w.observer.Observe(&w.event)
}

// Each note method is only a test, so that it is inlined and its arguments are set up only for an observer.

// noteStart tells of a directive's Start, and has the mover's Finish tell of its End.
func (t *Table) noteStart(site *abi.Site) {
	if t.watch != nil {
		t.tellStart(site)
	}
}

func (t *Table) tellStart(site *abi.Site) {
	w := t.watch
	w.event.Site = site
	w.tell(event.Start, 0, 0, 0)
	t.mover.AtFinish(w.tellEnd)
}

func (w *watch) tellEnd() { w.tell(event.End, 0, 0, 0) }

// note tells of something done to some bytes of a block.
func (t *Table) note(kind event.Kind, direction memory.Direction, b *block, s span) {
	if t.watch != nil {
		t.watch.tellBytes(kind, direction, b, s)
	}
}

func (w *watch) tellBytes(kind event.Kind, direction memory.Direction, b *block, s span) {
	w.event.Direction, w.event.Block = direction, b.lo+b.shift
	w.tell(kind, s.lo, s.lo+b.shift, s.size())
}

// noteItem is note for an event that has the name of an entry.
func (t *Table) noteItem(kind event.Kind, p *plan, e *entry, b *block, s span) {
	if t.watch != nil {
		t.watch.tellItem(kind, p, e, b, s)
	}
}

func (w *watch) tellItem(kind event.Kind, p *plan, e *entry, b *block, s span) {
	w.event.Name, w.event.Dims, w.event.Flags = p.describe(e), p.dimsOf(e), e.flags
	w.tellBytes(kind, memory.ToDevice, b, s)
}

// noteRoutine tells of what a library routine does with device memory of the program's own.
func (t *Table) noteRoutine(kind event.Kind, name string, host, device, bytes uintptr) {
	if t.watch != nil {
		t.tellRoutine(kind, name, host, device, bytes)
	}
}

func (t *Table) tellRoutine(kind event.Kind, name string, host, device, bytes uintptr) {
	w := t.watch
	t.tellStart(nil)
	w.event.Name, w.event.Dims, w.event.Flags, w.event.Block = name, nil, 0, device
	w.tell(kind, host, device, bytes)
	t.mover.Finish()
}

func (t *Table) noteRawCopies(direction memory.Direction, pieces []memory.Piece) {
	if t.watch != nil {
		t.watch.tellRawCopies(direction, pieces)
	}
}

func (w *watch) tellRawCopies(direction memory.Direction, pieces []memory.Piece) {
	w.event.Direction, w.event.Block = direction, 0
	for _, piece := range pieces {
		w.tell(event.RawCopy, uintptr(piece.Host), piece.Device, piece.Bytes)
	}
}
