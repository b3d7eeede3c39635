package mapping

import (
	"slices"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

// A target region often maps thousands of components and unmaps them before
// anything has asked about one. Such components stay unlisted: they get device
// memory, their data and their address in the record, but no block and no
// attachment. Any other use of the table lists them first, so nothing can tell.

// maxItemsToUnlist bounds the cost of checking that items and components are distinct.
const maxItemsToUnlist = 64

// lock takes the table's lock and makes the table complete.
func (t *Table) lock() {
	t.mu.Lock()
	t.listComponents()
}

// canUnlist reports whether all components of p, and their records, are new
// and are reached in one way only.
func (t *Table) canUnlist(p *plan) bool {
	items, components := p.entries[:len(p.named)], p.entries[len(p.named):]
	if len(components) == 0 || t.watch != nil || len(items) > maxItemsToUnlist || p.expanded != nil {
		return false
	}
	all := span{lo: ^uintptr(0)}
	for i := range components {
		if e := &components[i]; !e.empty() {
			all = all.hull(e.span)
		}
	}
	for i := range items {
		if !t.standsAlone(items, i) || aliases(&items[i], components, all) {
			return false
		}
	}
	return t.overlapping(all) == nil ||
		!slices.ContainsFunc(components, func(e entry) bool { return t.overlapping(e.span) != nil })
}

// standsAlone reports whether an item has no components, or is new and overlaps no other.
func (t *Table) standsAlone(items []entry, i int) bool {
	e := &items[i]
	if !e.has(abi.MapDeep) || e.empty() || !holdsAllocatables(e.elements) {
		return true
	}
	for k := range items {
		if k != i && !items[k].clip(e.span).empty() {
			return false
		}
	}
	return e.has(abi.MapOpenMP) && e.mayCreate() && t.overlapping(e.span) == nil
}

// aliases reports whether the data or the descriptor of an item lies in a component.
func aliases(item *entry, components []entry, all span) bool {
	for _, s := range [...]span{{item.lo, max(item.hi, item.lo+1)}, item.descriptor()} {
		if s.clip(all).empty() {
			continue
		}
		for i := range components {
			if !s.clip(components[i].span).empty() {
				return true
			}
		}
	}
	return false
}

// enterUnlisted is enter for a region for which canUnlist holds.
func (t *Table) enterUnlisted(p *plan) error {
	all, numItems := p.entries, len(p.named)
	p.entries = all[:numItems]
	if err := t.enter(p, true); err != nil {
		return err
	}
	p.entries = all
	p.addresses = slices.Grow(p.addresses[:0], len(all))[:len(all)]
	for i := range all[:numItems] {
		if e := &all[i]; e.block != nil {
			p.addresses[i] = e.lo + e.block.shift
		}
	}
	// A record comes before its components, so their addresses land on its copy.
	for i := numItems; i < len(all); i++ {
		e := &all[i]
		if e.empty() {
			continue
		}
		if p.addresses[i] = t.allocate(e.span); p.addresses[i] == 0 {
			return t.outOfMemory(p.describe(e), e.size())
		}
		if e.has(abi.MapTo) {
			t.mover.Add(memory.ToDevice, memory.Pointer(e.lo), p.addresses[i], e.size())
		} else {
			t.backend.Undefine(p.addresses[i], e.size())
			t.copyDescriptors(p, e, &block{span: e.span, shift: p.addresses[i] - e.lo})
		}
		slot := e.pointer - all[e.parent].lo + p.addresses[e.parent]
		t.mover.Add(memory.ToDevice, unsafe.Pointer(&p.addresses[i]), slot, abi.BareAddressBytes)
	}
	t.unlisted = p
	return nil
}

// exitUnlisted copies out and frees the unlisted components, and leaves only items in their plan.
func (t *Table) exitUnlisted() {
	p := t.unlisted
	numItems := len(p.named)
	for i := numItems; i < len(p.entries); i++ {
		switch e := &p.entries[i]; {
		case e.empty() || !e.has(abi.MapFrom):
		case e.elements == nil:
			t.mover.Add(memory.ToHost, memory.Pointer(e.lo), p.addresses[i], e.size())
		default:
			t.copyRun(&block{span: e.span, shift: p.addresses[i] - e.lo}, e.span, e.elements, memory.ToHost)
		}
	}
	t.mover.Flush()
	for i := len(p.entries) - 1; i >= numItems; i-- {
		if e := &p.entries[i]; !e.empty() {
			t.deallocate(e.span, p.addresses[i])
		}
	}
	p.entries, t.unlisted = p.entries[:numItems], nil
}

// listComponents gives the unlisted components their blocks and attachments.
func (t *Table) listComponents() {
	p := t.unlisted
	if p == nil {
		return
	}
	t.unlisted = nil
	for i := len(p.named); i < len(p.entries); i++ {
		e := &p.entries[i]
		if e.empty() {
			continue
		}
		b := t.insert(e.span, p.addresses[i], p.labelFor(e))
		e.block, b.elements, b.component, b.dynamic = b, e.elements, true, 1
		t.newAttachment(e.pointer, p.entries[e.parent].block).set(e.lo, e.descriptor(), b)
	}
}
