package mapping

import (
	"fmt"
	"slices"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
)

// A Variable is a static variable in a declare or declare target directive.
type Variable struct {
	Site    *abi.Site
	Name    *byte
	Type    *abi.Type
	Flags   abi.MapFlags
	Address uintptr
	Bytes   uintptr
	Initial unsafe.Pointer // the value to start with, or nil for none
}

// Declare makes a variable present for good and returns its device address.
// Declaring it again changes nothing.
func (t *Table) Declare(v *Variable) (uintptr, error) {
	if v.Bytes == 0 {
		return v.Address, nil
	}
	t.lock()
	defer t.mu.Unlock()
	data := abi.Descriptor{Base: memory.Pointer(v.Address), ElemLen: int64(v.Bytes)}
	p := t.begin(v.Site, []abi.Item{{Data: &data, Type: v.Type, Name: v.Name, Flags: v.Flags & (abi.MapDescriptor | abi.MapOpenMP)}})
	defer t.end(p)
	if err := t.enter(p, true); err != nil {
		return 0, err
	}
	b := p.entries[0].block
	b.lifetime = declared
	if v.Initial != nil && b.created == t.clock {
		t.note(event.Initialize, memory.ToDevice, b, b.span)
		t.mover.Add(memory.ToDevice, v.Initial, v.Address+b.shift, v.Bytes)
	}
	return v.Address + b.shift, nil
}

// DeviceAddress returns the device address of host bytes, or 0 unless they are
// all present. For zero bytes it asks about the address alone.
func (t *Table) DeviceAddress(host, bytes uintptr) uintptr {
	t.lock()
	defer t.mu.Unlock()
	if b := t.containing(span{host, host + max(bytes, 1)}); b != nil {
		return host + b.shift
	}
	return 0
}

// IsPresent reports whether all the data that d describes is present. Data of no size is.
func (t *Table) IsPresent(d *abi.Descriptor) bool {
	s := extentOf(d)
	return d.Base == nil || s.empty() || t.DeviceAddress(s.lo, s.size()) != 0
}

// HostAddress returns the host address that a device address is the copy of, or 0.
func (t *Table) HostAddress(device uintptr) uintptr {
	t.lock()
	defer t.mu.Unlock()
	for b := range t.blocks.From(0) {
		if b.holds(device - b.shift) {
			return device - b.shift
		}
	}
	return 0
}

// Allocate returns device memory that belongs to no host data, or 0 if there is none.
func (t *Table) Allocate(bytes uintptr) uintptr {
	if bytes == 0 {
		return 0
	}
	t.lock()
	defer t.mu.Unlock()
	address := t.pool.Get(bytes)
	if address != 0 {
		t.raw.Insert(address, span{address, address + bytes})
		t.noteRoutine(event.Map, "device memory", 0, address, bytes)
		t.backend.Undefine(address, bytes)
	}
	return address
}

// Free releases what Allocate returned.
func (t *Table) Free(address uintptr) error {
	t.lock()
	defer t.mu.Unlock()
	allocation := t.raw.Floor(address)
	if allocation.lo != address || allocation.empty() {
		return fmt.Errorf("%#x was not allocated on this device, or is already free", address)
	}
	t.raw.Delete(address)
	t.noteRoutine(event.Unmap, "", 0, address, allocation.size())
	t.pool.Put(address, allocation.size())
	return nil
}

// leaveInPlace empties the items that only have to be on the device, and lie in memory from Allocate.
func (t *Table) leaveInPlace(p *plan) {
	for i := range p.entries {
		if e := &p.entries[i]; e.has(abi.MapPresent|abi.MapImplicit) && t.raw.Floor(e.lo).holds(e.lo) {
			e.hi = e.lo
			p.named[i].room = e.span
		}
	}
}

// Associate makes host data present in device memory that the program owns,
// until Disassociate. Repeating an association changes nothing.
func (t *Table) Associate(name *byte, host, device, bytes uintptr) error {
	s := span{host, host + bytes}
	if host == 0 || device == 0 || s.empty() {
		return fmt.Errorf("cannot map %d bytes at %#x to %#x", int64(bytes), host, device)
	}
	t.lock()
	defer t.mu.Unlock()
	if b := t.overlapping(s); b != nil {
		if b.lifetime == associated && b.lo == host && b.lo+b.shift == device {
			return nil
		}
		return fmt.Errorf("the data overlaps %s, which is already present", b.describe())
	}
	t.clock++
	t.insert(s, device, &label{name: name}).lifetime = associated
	t.noteRoutine(event.Map, abi.CString(name), host, device, bytes)
	return nil
}

// Disassociate undoes Associate.
func (t *Table) Disassociate(host uintptr) error {
	t.lock()
	defer t.mu.Unlock()
	b := t.blockAt(host)
	switch {
	case b == nil || b.lo != host || b.lifetime != associated:
		return fmt.Errorf("the data at %#x was not mapped to memory of the program's own", host)
	case b.structured > 0:
		return fmt.Errorf("the data at %#x is in use by a data region", host)
	}
	t.noteStart(nil)
	t.remove(b)
	t.mover.Finish()
	return nil
}

// Overlaps reports whether any of some host bytes is present.
func (t *Table) Overlaps(host, bytes uintptr) bool {
	t.lock()
	defer t.mu.Unlock()
	return t.overlapping(span{host, host + bytes}) != nil
}

// Abandon removes the blocks that lie within some host bytes, and copies nothing. Those of open regions stay.
func (t *Table) Abandon(site *abi.Site, host, bytes uintptr) {
	t.lock()
	defer t.mu.Unlock()
	t.noteStart(site)
	defer t.mover.Finish()
	whole := span{host, host + bytes}
	for b := t.overlapping(whole); b != nil; {
		before := span{host, b.lo}
		if whole.contains(b.span) && b.structured == 0 && b.lifetime != declared {
			b.dynamic = 0
			t.remove(b)
			t.mover.Flush()
		}
		b = t.overlapping(before)
	}
}

// Move copies raw bytes in one direction, whatever is mapped there.
func (t *Table) Move(direction memory.Direction, pieces []memory.Piece) {
	t.lock()
	defer t.mu.Unlock()
	t.noteStart(nil)
	t.noteRawCopies(direction, pieces)
	for _, piece := range pieces {
		t.mover.Add(direction, piece.Host, piece.Device, piece.Bytes)
	}
	t.mover.Finish()
}

// Settle waits for the transfers that the current directive has queued.
func (t *Table) Settle() {
	if queued := t.pool.Fence(); queued != nil {
		queued.Await()
	}
}

// Queued returns the backend if it has queues, or else nil.
func (t *Table) Queued() memory.Queued {
	queued, _ := t.backend.(memory.Queued)
	return queued
}

// Reset removes what enter data and Associate mapped, without copying it back,
// and gives idle memory up. Declared data and that of open OpenACC regions stays.
func (t *Table) Reset() {
	t.lock()
	defer t.mu.Unlock()
	t.noteStart(nil)
	defer t.mover.Finish()
	all := slices.Collect(t.blocks.From(0))
	for _, b := range all {
		b.dynamic = 0
	}
	for _, b := range all {
		if b.structured == 0 && b.lifetime != declared {
			t.remove(b)
			t.mover.Flush()
		}
	}
	t.pool.Trim()
}
