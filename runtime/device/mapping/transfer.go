package mapping

import (
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
)

// copy queues a transfer of the bytes that e names. It leaves out attached
// descriptors and, on the way to the host, those of all allocatables.
func (t *Table) copy(p *plan, e *entry, direction memory.Direction) {
	b := e.block
	switch {
	case direction == memory.ToHost && e.has(abi.MapDescriptor):
	case e.has(strided):
		p.eachRun(e, func(run span) { t.copyRun(b, run, e.elements, direction) })
	default:
		t.copyRun(b, e.span, e.elements, direction)
	}
}

func (t *Table) copyRun(b *block, run span, elements *abi.Type, direction memory.Direction) {
	rest := run.clip(b.span)
	if elements == nil {
		// The data routines know no types, but whatever made the block may have.
		run, elements = b.span, b.elements
	}
	if direction == memory.ToHost && elements != nil && holdsAllocatables(elements) {
		eachDescriptor(run, elements, rest, func(descriptor span, kind abi.ComponentKind) {
			if kind == abi.ComponentAllocatable {
				t.moveUnattached(direction, b, span{rest.lo, descriptor.lo})
				rest.lo = descriptor.hi
			}
		})
	}
	t.moveUnattached(direction, b, rest)
}

var zeros [64 << 10]byte

func (t *Table) zero(b *block, s span) {
	t.note(event.Initialize, memory.ToDevice, b, s)
	for at := s.lo; at < s.hi; at += uintptr(len(zeros)) {
		t.mover.Add(memory.ToDevice, unsafe.Pointer(&zeros), at+b.shift, min(s.hi-at, uintptr(len(zeros))))
	}
}

// copyDescriptors gives a block that is not copied in the host's value of each descriptor.
func (t *Table) copyDescriptors(p *plan, e *entry, b *block) {
	if e.has(abi.MapDescriptor) {
		t.moveDescriptor(b, e.span)
	} else if len(e.elements.List()) > 0 {
		p.eachRun(e, func(run span) {
			eachDescriptor(run, e.elements, b.span, func(descriptor span, _ abi.ComponentKind) {
				t.moveDescriptor(b, descriptor)
			})
		})
	}
}

// eachDescriptor visits in order the parts of within that are descriptors of
// the adjacent records that fill run.
func eachDescriptor(run span, record *abi.Type, within span, visit func(span, abi.ComponentKind)) {
	size, components := uintptr(record.Size), record.List()
	for at, end := elementsIn(run, size, within); at < end; at += size {
		for i := range components {
			c := &components[i]
			if c.Kind == abi.ComponentEmbedded {
				eachDescriptor(embeddedSpan(at, c), c.Type, within, visit)
				continue
			}
			lo := at + uintptr(c.Offset)
			if descriptor := within.clip(span{lo, lo + uintptr(c.DescriptorBytes)}); !descriptor.empty() {
				visit(descriptor, c.Kind)
			}
		}
	}
}

func (t *Table) moveUnattached(direction memory.Direction, b *block, s span) {
	if s.empty() {
		return
	}
	if b.attached > 0 {
		for a := range t.attachments.From(s.lo) {
			if a.at >= s.hi {
				break
			}
			t.move(direction, b, span{s.lo, a.at})
			s.lo = max(s.lo, a.span().hi)
		}
	}
	t.move(direction, b, s)
}

func (t *Table) move(direction memory.Direction, b *block, s span) {
	if !s.empty() {
		t.note(event.Copy, direction, b, s)
		t.mover.Add(direction, memory.Pointer(s.lo), s.lo+b.shift, s.size())
	}
}

// moveDescriptor gives the device the host's value of a descriptor.
func (t *Table) moveDescriptor(b *block, s span) {
	if !s.empty() {
		t.note(event.Detach, memory.ToDevice, b, s)
		t.mover.Add(memory.ToDevice, memory.Pointer(s.lo), s.lo+b.shift, s.size())
	}
}
