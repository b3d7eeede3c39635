package mapping

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
)

// An attachment is a descriptor on the device that points at device data.
type attachment struct {
	at         uintptr // the host address of the descriptor
	data       uintptr // the host address that it held when it was attached
	image      []byte  // what was written to the device
	count      int64
	holder     *block
	target     *block      // nil for a null or zero-size descriptor
	prev, next *attachment // among those with the same target
}

func (a *attachment) span() span { return span{a.at, a.at + uintptr(len(a.image))} }

func (t *Table) attachmentAt(pointer uintptr) *attachment {
	if a := t.attachments.Floor(pointer); a != nil && a.at == pointer {
		return a
	}
	return nil
}

// describesNothing reports whether a host descriptor is null or has no elements.
func describesNothing(descriptor span) bool {
	if memory.Word(descriptor.lo) == 0 {
		return true
	}
	return descriptor.size() > abi.BareAddressBytes && extentOf(descriptorAt(descriptor.lo)).empty()
}

// attachEntry attaches the descriptor of e, if both it and its data are present.
func (t *Table) attachEntry(p *plan, e *entry) {
	descriptor := e.descriptor()
	var holder *block
	if e.isComponent() {
		holder = p.entries[e.parent].block
	} else {
		holder = t.containing(descriptor)
	}
	if holder == nil || !holder.contains(descriptor) {
		return
	}
	target := e.block
	switch {
	case target != nil:
	case !e.empty():
		return
	case !describesNothing(descriptor):
		// An attach clause or an empty section: the first element decides.
		first := e.lo
		if first == 0 {
			first = memory.Word(e.pointer)
		}
		if target = t.blockAt(first); target == nil {
			return
		}
	case e.isComponent() || e.has(abi.MapOpenMP):
		// Nothing would ever end this attachment, so none is made.
		t.refresh(e, holder)
		return
	}
	t.noteItem(event.Attach, p, e, holder, descriptor)
	t.attach(e, holder, target)
}

// refresh gives the device the host's value of a descriptor that points at no data.
func (t *Table) refresh(e *entry, holder *block) {
	if e.isComponent() && holder.created == t.clock {
		return
	}
	if a := t.attachmentAt(e.pointer); a != nil {
		t.forget(a)
	}
	t.moveDescriptor(holder, e.descriptor())
}

func (t *Table) attach(e *entry, holder, target *block) {
	host, data := memory.Bytes(e.pointer, uintptr(e.pointerBytes)), memory.Word(e.pointer)
	if !e.has(abi.MapOpenMP) {
		e.flags |= wasAttached
	}
	a := t.attachmentAt(e.pointer)
	const word = abi.BareAddressBytes
	if a != nil && a.target == target && a.data == data && bytes.Equal(a.image[word:], host[word:]) {
		if !e.has(abi.MapOpenMP) {
			a.count++
		} else if !e.isComponent() {
			t.writeImage(a) // Device code may have changed a pointer, but not an allocatable.
		}
		return
	}
	if a == nil {
		a = t.newAttachment(e.pointer, holder)
	}
	a.set(data, e.descriptor(), target)
	t.writeImage(a)
}

// set records a first attach, of a descriptor that holds the address data.
func (a *attachment) set(data uintptr, descriptor span, target *block) {
	a.aim(target)
	a.data, a.count = data, 1
	a.image = append(a.image[:0], memory.Bytes(descriptor.lo, descriptor.size())...)
	if target != nil {
		binary.NativeEndian.PutUint64(a.image, uint64(data+target.shift))
	}
}

func (t *Table) newAttachment(pointer uintptr, holder *block) *attachment {
	a := t.spareAttachments.get()
	a.at, a.holder = pointer, holder
	t.attachments.Insert(pointer, a)
	holder.attached++
	return a
}

func (t *Table) writeImage(a *attachment) {
	t.mover.Add(memory.ToDevice, unsafe.Pointer(&a.image[0]), a.at+a.holder.shift, uintptr(len(a.image)))
}

// aim moves a to the inbound list of target, which may be nil.
func (a *attachment) aim(target *block) {
	if a.next != nil {
		a.next.prev = a.prev
	}
	if a.prev != nil {
		a.prev.next = a.next
	} else if a.target != nil {
		a.target.inbound = a.next
	}
	a.target, a.prev, a.next = target, nil, nil
	if target == nil {
		return
	}
	if a.next = target.inbound; a.next != nil {
		a.next.prev = a
	}
	target.inbound = a
}

// detach counts an attachment down, to zero if all is set.
func (t *Table) detach(pointer uintptr, all bool) {
	a := t.attachmentAt(pointer)
	if a == nil {
		return
	}
	if a.count--; a.count == 0 || all {
		t.restore(a)
	}
}

// restore ends an attachment and gives the device the host's current descriptor.
func (t *Table) restore(a *attachment) {
	t.moveDescriptor(a.holder, a.span())
	t.forget(a)
}

func (t *Table) forget(a *attachment) {
	a.aim(nil)
	a.holder.attached--
	t.attachments.Delete(a.at)
	t.spareAttachments.put(a)
}
