package mapping

import (
	"slices"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

// EnterRegion starts a data or compute construct and translates its items.
// It returns the handle for ExitRegion.
func (t *Table) EnterRegion(site *abi.Site, items []abi.Item) (uint64, error) {
	t.lock()
	defer t.mu.Unlock()
	p := t.begin(site, items)
	t.deepen(p, true)
	var err error
	if t.canUnlist(p) {
		err = t.enterUnlisted(p)
	} else {
		err = t.enter(p, true)
	}
	if err != nil {
		return 0, err
	}
	t.translate(p, items)
	t.mover.Finish()
	return p.handle, nil
}

// ExitRegion ends a construct. It acts on the blocks and descriptors of its start.
func (t *Table) ExitRegion(handle uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.plans[handle]
	t.noteStart(p.site)
	defer t.end(p)
	if t.unlisted == p {
		t.exitUnlisted()
	}
	t.listComponents()
	t.clock++
	for i := range p.entries {
		e := &p.entries[i]
		if e.block != nil && e.block.created > p.time {
			e.block = nil // It was deleted inside the region.
		}
		if e.has(wasAttached) {
			t.detach(e.pointer, false)
		}
		if e.block != nil {
			t.countDown(e, true)
		}
	}
	t.release(p)
}

// Enter carries out an enter data directive.
func (t *Table) Enter(site *abi.Site, items []abi.Item) error {
	t.lock()
	defer t.mu.Unlock()
	p := t.begin(site, items)
	defer t.end(p)
	t.deepen(p, true)
	if err := t.enter(p, false); err != nil {
		return err
	}
	t.translate(p, items)
	return nil
}

// Exit carries out an exit data directive.
func (t *Table) Exit(site *abi.Site, items []abi.Item) error {
	t.lock()
	defer t.mu.Unlock()
	p := t.begin(site, items)
	defer t.end(p)
	t.deepen(p, false)
	if err := t.findAll(p); err != nil {
		return err
	}
	for i := range p.entries {
		e := &p.entries[i]
		if e.has(abi.MapOpenMP) {
			continue
		}
		if e.block != nil && e.block.dynamic == 0 && !e.has(abi.MapAllocation) {
			e.block = nil
		}
		if e.pointer != 0 && (e.block != nil || e.empty()) {
			t.detach(e.pointer, e.has(abi.MapAllocation) || e.has(abi.MapAttachOnly) && e.has(abi.MapDelete))
		}
	}
	for i := range p.entries {
		if e := &p.entries[i]; e.block != nil {
			t.countDown(e, false)
		}
	}
	t.release(p)
	return nil
}

// Update carries out an update directive.
func (t *Table) Update(site *abi.Site, items []abi.Item) error {
	t.lock()
	defer t.mu.Unlock()
	p := t.begin(site, items)
	defer t.end(p)
	t.deepen(p, false)
	p.requirePresence()
	if err := t.findAll(p); err != nil {
		return err
	}
	for i := range p.entries {
		e := &p.entries[i]
		if e.block != nil && e.has(abi.MapTo) {
			t.copy(p, e, memory.ToDevice)
		}
		if e.block != nil && e.has(abi.MapFrom) {
			t.copy(p, e, memory.ToHost)
		}
	}
	return nil
}

// Lookup translates items and changes nothing, as use_device does.
func (t *Table) Lookup(site *abi.Site, items []abi.Item) error {
	t.lock()
	defer t.mu.Unlock()
	p := t.begin(site, items)
	defer t.end(p)
	p.requirePresence()
	for i := range p.entries {
		p.entries[i].flags |= abi.MapImplicit // The clause names the variable, not the part mapped.
	}
	if err := t.findAll(p); err != nil {
		return err
	}
	t.translate(p, items)
	return nil
}

// requirePresence makes absent data an error for OpenACC items without if_present.
func (p *plan) requirePresence() {
	for i := range p.named {
		if e := &p.entries[p.named[i].entry]; !e.has(abi.MapOpenMP | abi.MapIfPresent) {
			e.flags |= abi.MapPresent
		}
	}
}

// enter creates and counts all blocks, copies in, and then attaches.
func (t *Table) enter(p *plan, region bool) error {
	if err := t.findOrCreateAll(p); err != nil {
		return err
	}
	for i := range p.entries {
		e := &p.entries[i]
		if e.block == nil {
			continue
		}
		t.countUp(e, region)
		switch created := e.block.created == t.clock; {
		case e.has(abi.MapTo) && (created || e.has(abi.MapAlways)):
			t.copy(p, e, memory.ToDevice)
		case created:
			if e.has(abi.MapZero) {
				p.eachRun(e, func(run span) { t.zero(e.block, run) })
			}
			t.copyDescriptors(p, e, e.block)
		}
	}
	for i := range p.entries {
		if e := &p.entries[i]; e.pointer != 0 {
			t.attachEntry(p, e)
		}
	}
	return nil
}

// counter returns the counter that e changes, or nil if an earlier OpenMP
// item of the same directive has changed it.
func (t *Table) counter(e *entry, region bool) *int64 {
	b := e.block
	switch {
	case e.has(abi.MapOpenMP):
		if b.lastCounted == t.clock {
			return nil
		}
		b.lastCounted = t.clock
	case region || e.has(abi.MapAllocation):
		return &b.structured
	}
	return &b.dynamic
}

func (t *Table) countUp(e *entry, region bool) {
	if count := t.counter(e, region); count != nil {
		*count++
	}
}

func (t *Table) countDown(e *entry, region bool) {
	if count := t.counter(e, region); count != nil && *count > 0 {
		*count--
	}
	if e.has(abi.MapDelete | abi.MapAllocation) {
		e.block.dynamic = 0
	}
	if e.has(abi.MapAllocation) {
		e.block.structured = 0
	}
}

// release copies out, and then frees the blocks whose counts have reached zero.
func (t *Table) release(p *plan) {
	prompt := false
	for i := range p.entries {
		e := &p.entries[i]
		if e.block != nil && e.has(abi.MapFrom) && (e.block.unreferenced() || e.has(abi.MapAlways)) {
			t.copy(p, e, memory.ToHost)
			prompt = prompt || e.has(abi.MapPrompt)
		}
	}
	if t.mover.Flush(); prompt {
		t.Settle()
	}
	// In reverse, so that the next directive gets the same memory in the same order.
	for i := range slices.Backward(p.entries) {
		if b := p.entries[i].block; b != nil && b.created != gone && b.unreferenced() {
			t.remove(b)
		}
	}
}
