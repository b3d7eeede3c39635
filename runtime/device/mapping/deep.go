package mapping

import (
	"slices"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

// inherited are the flags that a component takes from its record.
const inherited = abi.MapTo | abi.MapFrom | abi.MapAlways | abi.MapPresent | abi.MapNoCreate |
	abi.MapIfPresent | abi.MapImplicit | abi.MapDelete | abi.MapDeep | abi.MapOpenMP

// deepen adds entries for the allocatables and mappers below the entries of p.
// The list is its own work queue, so depth costs no stack. On entry to a data
// region, only the present part of a partly present record is followed.
func (t *Table) deepen(p *plan, entering bool) {
	for i := 0; i < len(p.entries); i++ {
		if e := &p.entries[i]; e.elements == nil || !e.has(abi.MapDeep) || e.empty() {
			continue
		}
		e := p.entries[i] // A copy, since the list may move.
		w := walk{t: t, p: p, parent: int32(i), root: e.root, flags: e.flags & inherited, within: e.span}
		mapper := p.mapperFor(&e)
		if mapper == 0 && !p.worthWalking(e.elements) {
			continue
		}
		if entering && e.mayBePartial() {
			if b := t.overlapping(e.span); b != nil {
				w.within = e.clip(b.span)
			}
		}
		if mapper != 0 {
			// The entry only provides the storage. The mapper says what moves.
			p.entries[i].flags &^= abi.MapTo | abi.MapFrom
		}
		p.explicit.update(p)
		p.eachRun(&e, func(run span) { w.records(run, e.elements, mapper) })
	}
}

func (p *plan) mapperFor(e *entry) uintptr {
	switch {
	case !e.isComponent() && p.named[e.named].mapper != 0:
		return p.named[e.named].mapper
	case p.mappers == nil || e.has(noMapper):
		return 0
	}
	return p.mappers[e.elements]
}

func (p *plan) worthWalking(record *abi.Type) bool {
	return holdsAllocatables(record) || p.mappers != nil && record.NumComponents > 0
}

func holdsAllocatables(record *abi.Type) bool {
	components := record.List()
	for i := range components {
		c := &components[i]
		if c.Kind == abi.ComponentAllocatable || c.Kind == abi.ComponentEmbedded && holdsAllocatables(c.Type) {
			return true
		}
	}
	return false
}

// A pointerSet holds the descriptors that items name. Those components take
// the map type of their item, not that of their record.
type pointerSet struct {
	members map[uintptr]struct{}
	bounds  span // spares most lookups
	indexed int  // how many of the plan's items it covers
}

func (s *pointerSet) reset() {
	if len(s.members) > 0 {
		clear(s.members)
	}
	s.bounds, s.indexed = span{}, 0
}

// update takes in the items that p has gained.
func (s *pointerSet) update(p *plan) {
	for ; s.indexed < len(p.named); s.indexed++ {
		e := &p.entries[p.named[s.indexed].entry]
		if e.pointer == 0 || e.has(abi.MapAttachOnly) {
			continue
		}
		if s.members == nil {
			s.members = map[uintptr]struct{}{}
		}
		if s.bounds.empty() {
			s.bounds = e.descriptor()
		}
		s.members[e.pointer], s.bounds = struct{}{}, s.bounds.hull(e.descriptor())
	}
}

func (s *pointerSet) has(pointer uintptr) bool {
	if !s.bounds.holds(pointer) {
		return false
	}
	_, found := s.members[pointer]
	return found
}

// A walk finds what lies directly below one entry.
type walk struct {
	t            *Table
	p            *plan
	parent, root int32
	flags        abi.MapFlags
	within       span
}

// records visits the adjacent records that fill run.
func (w *walk) records(run span, record *abi.Type, mapper uintptr) {
	size, components := uintptr(record.Size), record.List()
	for at, end := elementsIn(run, size, w.within); at < end; at += size {
		if mapper != 0 {
			w.applyMapper(mapper, at, record)
			continue
		}
		for i := range components {
			switch c := &components[i]; c.Kind {
			case abi.ComponentAllocatable:
				w.allocatable(at+uintptr(c.Offset), c)
			case abi.ComponentEmbedded:
				w.records(embeddedSpan(at, c), c.Type, w.p.mappers[c.Type])
			case abi.ComponentPointer: // Never followed: it may dangle.
			}
		}
	}
}

// elementsIn returns the start of the first element of run that touches within,
// and an address that only such elements start below.
func elementsIn(run span, size uintptr, within span) (first, end uintptr) {
	if size == 0 {
		return 0, 0
	}
	first = run.lo
	if within.lo > first {
		first += (within.lo - first) / size * size
	}
	return first, min(run.hi, within.hi)
}

func embeddedSpan(record uintptr, c *abi.Component) span {
	lo := record + uintptr(c.Offset)
	return span{lo, lo + uintptr(c.Count*c.Type.Size)}
}

func (w *walk) allocatable(pointer uintptr, c *abi.Component) {
	if !w.within.holds(pointer) || w.p.explicit.has(pointer) {
		return
	}
	data, bytes, elements := memory.Word(pointer), c.ElemBytes, c.Type
	switch {
	case data == 0:
		bytes, elements = 0, nil
	case c.DescriptorBytes != abi.BareAddressBytes:
		d := descriptorAt(pointer)
		bytes = d.ElemLen * d.Count()
		if c.Polymorphic != 0 {
			elements = (*abi.Type)(d.TypeTable())
		}
	}
	e := w.p.extend()
	e.span, e.flags, e.elements, e.block = span{data, data + uintptr(bytes)}, w.flags, elements, nil
	e.pointer, e.pointerBytes = pointer, int32(c.DescriptorBytes)
	e.parent, e.root, e.named = w.parent, w.root, -1
}

// extend adds an entry for the caller to fill in. It doubles the list, which
// append would not once the list is long.
func (p *plan) extend() *entry {
	n := len(p.entries)
	if n == cap(p.entries) {
		p.entries = slices.Grow(p.entries, n)
	}
	p.entries = p.entries[:n+1]
	return &p.entries[n]
}

func descriptorAt(address uintptr) *abi.Descriptor { return (*abi.Descriptor)(memory.Pointer(address)) }

// A mappedObject is an object that a mapper has been applied to. Mappers follow
// pointers, so they can come back to one.
type mappedObject struct {
	mapper, address uintptr
	flags           abi.MapFlags
}

func (w *walk) applyMapper(mapper, object uintptr, record *abi.Type) {
	p, key := w.p, mappedObject{mapper, object, w.flags}
	if _, done := p.expanded[key]; done {
		return
	}
	if p.expanded == nil {
		p.expanded = map[mappedObject]struct{}{}
	}
	p.expanded[key] = struct{}{}

	items := p.listed.fill(w.t.callMapper, mapper, object)
	for i := range items {
		item := &items[i]
		if isMapper(item) {
			continue
		}
		// A direction survives only if both the mapper and the clause have it.
		const directions = abi.MapTo | abi.MapFrom
		item.Flags = w.flags&^directions | item.Flags&(w.flags&directions|abi.MapAlways|abi.MapPresent|abi.MapDescriptor)
		if item.Type == record && item.Pointer == 0 && uintptr(item.Data.Base) == object {
			item.Flags |= noMapper
		}
	}
	p.addItems(items)
}

// A mapperBuffer is the space in which a mapper lists its items.
type mapperBuffer struct {
	items       []abi.Item
	descriptors []abi.AnyDescriptor
}

func (b *mapperBuffer) fill(call MapperCall, mapper, object uintptr) []abi.Item {
	for {
		for i := range b.items {
			b.items[i] = abi.Item{Data: &b.descriptors[i].Descriptor}
		}
		n := call(mapper, object, b.items)
		if n <= len(b.items) {
			return b.items[:n]
		}
		b.items, b.descriptors = make([]abi.Item, n), make([]abi.AnyDescriptor, n)
	}
}
