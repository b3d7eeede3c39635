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

func (t *Table) noteStart(site *abi.Site) {
	if w := t.watch; w != nil {
		w.event.Site = site
		w.tell(event.Start, 0, 0, 0)
	}
}

// flush completes the transfers of a directive.
func (t *Table) flush() {
	t.mover.Flush()
	if w := t.watch; w != nil {
		w.tell(event.End, 0, 0, 0)
	}
}

// note tells of something done to some bytes of a block.
func (t *Table) note(kind event.Kind, direction memory.Direction, b *block, s span) {
	if w := t.watch; w != nil {
		w.event.Direction, w.event.Block = direction, b.lo+b.shift
		w.tell(kind, s.lo, s.lo+b.shift, s.size())
	}
}

// noteItem is note for an event that has the name of an entry.
func (t *Table) noteItem(kind event.Kind, p *plan, e *entry, b *block, s span) {
	if w := t.watch; w != nil {
		w.event.Name, w.event.Dims, w.event.Flags = p.describe(e), p.dimsOf(e), e.flags
		t.note(kind, memory.ToDevice, b, s)
	}
}

// noteRoutine tells of what a library routine does with device memory of the program's own.
func (t *Table) noteRoutine(kind event.Kind, name string, host, device, bytes uintptr) {
	if w := t.watch; w != nil {
		t.noteStart(nil)
		w.event.Name, w.event.Dims, w.event.Flags, w.event.Block = name, nil, 0, device
		w.tell(kind, host, device, bytes)
		w.tell(event.End, 0, 0, 0)
	}
}

func (t *Table) noteRawCopy(direction memory.Direction, piece memory.Piece) {
	if w := t.watch; w != nil {
		w.event.Direction, w.event.Block = direction, 0
		w.tell(event.RawCopy, uintptr(piece.Host), piece.Device, piece.Bytes)
	}
}
