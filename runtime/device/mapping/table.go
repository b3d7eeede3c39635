// Package mapping keeps track of which host data has a copy on one device.
//
// It takes the items of data directives and carries out the rules of
// docs/mapping.md: it creates, counts, copies, attaches and frees. Each call
// is one atomic step, and all its transfers are complete, or queued on a GPU, when it returns.
// An error ends the program, so a table is not fit for use after one.
package mapping

import (
	"math"
	"sync"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
	"ferry/runtime/device/ordered"
)

// A span is the host bytes from lo up to but not including hi.
type span struct{ lo, hi uintptr }

func (s span) size() uintptr        { return s.hi - s.lo }
func (s span) empty() bool          { return s.lo >= s.hi }
func (s span) holds(a uintptr) bool { return s.lo <= a && a < s.hi }
func (s span) contains(o span) bool { return s.lo <= o.lo && o.hi <= s.hi }
func (s span) clip(o span) span     { return span{max(s.lo, o.lo), min(s.hi, o.hi)} }
func (s span) hull(o span) span     { return span{min(s.lo, o.lo), max(s.hi, o.hi)} }

// A lifetime says what removes a block.
type lifetime uint8

const (
	counted    lifetime = iota // its counters reaching zero
	declared                   // nothing
	associated                 // Disassociate; the program owns the device memory
)

// gone is the creation time of a block that has been removed.
const gone = math.MaxUint64

// A block is a range of host bytes with a device copy.
type block struct {
	span
	shift               uintptr // device address less host address
	structured, dynamic int64
	created             uint64      // the directive that made it, or gone
	lastCounted         uint64      // the last OpenMP directive that changed its count
	inbound             *attachment // the descriptors attached to it
	label               *label
	elements            *abi.Type // the type of the records that fill it, if known
	attached            int32     // how many descriptors in it are attached
	lifetime            lifetime
	component           bool // label names the record that it was reached from
}

func (b *block) unreferenced() bool {
	return b.structured == 0 && b.dynamic == 0 && b.lifetime == counted
}

// A MapperCall calls the mapper at an address, as abi.MapMapper describes.
type MapperCall func(mapper, object uintptr, out []abi.Item) int

// A Table is the mapping state of one device. It is safe for concurrent use.
type Table struct {
	mu          sync.Mutex
	backend     memory.Backend
	pool        *memory.Pool
	mover       *memory.Mover
	blocks      ordered.Map[*block]
	attachments ordered.Map[*attachment] // by the host address of the descriptor
	numBlocks   int64
	clock       uint64            // counts directives
	raw         ordered.Map[span] // what Allocate returned
	plans       []*plan           // by handle
	idlePlans   []*plan
	unlisted    *plan // the region whose components have no blocks yet
	callMapper  MapperCall
	watch       *watch // nil unless observed

	spareBlocks      recycler[block]
	spareAttachments recycler[attachment]
}

// NewTable returns a table in which nothing is present.
func NewTable(backend memory.Backend, callMapper MapperCall) *Table {
	return &Table{
		backend:    backend,
		pool:       memory.NewPool(backend),
		mover:      memory.NewMover(backend),
		callMapper: callMapper,
	}
}

// Stats counts what a device holds and what it has done so far.
type Stats struct {
	Transfers     int64 // batches of copies
	BytesToDevice int64
	BytesToHost   int64
	Allocations   int64 // requests that the pool passed on to the device
	Blocks        int64
	BytesInUse    int64
	Capacity      int64
}

// Stats returns the current counters.
func (t *Table) Stats() Stats {
	t.lock()
	defer t.mu.Unlock()
	return Stats{
		Transfers:     t.mover.Transfers,
		BytesToDevice: t.mover.Bytes[memory.ToDevice],
		BytesToHost:   t.mover.Bytes[memory.ToHost],
		Allocations:   t.pool.Allocations,
		Blocks:        t.numBlocks,
		BytesInUse:    int64(t.pool.InUse),
		Capacity:      int64(t.backend.Capacity()),
	}
}

// overlapping returns the last block that shares bytes with s, or nil.
func (t *Table) overlapping(s span) *block {
	if s.empty() {
		return nil
	}
	if b := t.blocks.Floor(s.hi - 1); b != nil && b.hi > s.lo {
		return b
	}
	return nil
}

// containing returns the block that holds all of s, or nil.
func (t *Table) containing(s span) *block {
	if b := t.overlapping(s); b != nil && b.contains(s) {
		return b
	}
	return nil
}

func (t *Table) blockAt(address uintptr) *block { return t.overlapping(span{address, address + 1}) }

// allocate returns device memory for a copy of s, or 0 if there is none. The
// copy is aligned as the original is, which vector code may rely on.
func (t *Table) allocate(s span) uintptr {
	skew := s.lo % memory.Alignment
	if address := t.pool.Get(skew + s.size()); address != 0 {
		return address + skew
	}
	return 0
}

func (t *Table) deallocate(s span, device uintptr) {
	skew := s.lo % memory.Alignment
	t.pool.Put(device-skew, skew+s.size())
}

func (t *Table) insert(s span, device uintptr, l *label) *block {
	b := t.spareBlocks.get()
	*b = block{span: s, shift: device - s.lo, created: t.clock, label: l}
	t.blocks.Insert(s.lo, b)
	t.numBlocks++
	return b
}

// remove frees a block, and leaves no device descriptor pointing into it.
func (t *Table) remove(b *block) {
	for b.attached > 0 {
		t.forget(t.attachments.Floor(b.hi - 1))
	}
	for b.inbound != nil {
		if b.inbound.holder.unreferenced() {
			t.forget(b.inbound) // The descriptor is about to go too.
		} else {
			t.restore(b.inbound)
		}
	}
	t.note(event.Unmap, memory.ToHost, b, b.span)
	if b.lifetime != associated {
		t.deallocate(b.span, b.lo+b.shift)
	}
	t.blocks.Delete(b.lo)
	t.numBlocks--
	b.created = gone
	t.spareBlocks.put(b)
}

// A recycler reuses objects, so that steady mapping makes no garbage.
type recycler[T any] struct {
	idle []*T
	slab []T
}

// get returns an object that may hold what it held when it was put back.
func (r *recycler[T]) get() (object *T) {
	if n := len(r.idle); n > 0 {
		object, r.idle = r.idle[n-1], r.idle[:n-1]
		return object
	}
	if len(r.slab) == 0 {
		r.slab = make([]T, 256)
	}
	object, r.slab = &r.slab[0], r.slab[1:]
	return object
}

func (r *recycler[T]) put(object *T) { r.idle = append(r.idle, object) }
