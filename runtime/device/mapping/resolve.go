package mapping

import (
	"cmp"
	"slices"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
)

// find sets e.block to the block that e uses, or to nil if e is absent.
func (t *Table) find(p *plan, e *entry) error {
	b := t.overlapping(e.span)
	e.block = b
	switch {
	case b == nil:
		if e.has(abi.MapPresent) && !e.empty() {
			return p.notPresent(e)
		}
	case b.contains(e.span):
	case !e.mayBePartial():
		return p.partlyPresent(e, b)
	default:
		if other := t.overlapping(span{e.lo, b.lo}); other != nil {
			return p.partlyPresent(e, other, b)
		}
	}
	return nil
}

func (t *Table) findAll(p *plan) error {
	for i := range p.entries {
		if err := t.find(p, &p.entries[i]); err != nil {
			return err
		}
	}
	return nil
}

// findOrCreateAll gives the entries their blocks, so that the order of clauses
// makes no difference: whatever contains something else is made first.
// Components are whole allocations, which nothing else can contain.
func (t *Table) findOrCreateAll(p *plan) error {
	for i := range p.entries {
		if e := &p.entries[i]; e.isComponent() {
			if err := t.findOrCreate(p, e, e.span); err != nil {
				return err
			}
		}
	}
	p.groupItems()
	for _, n := range p.order {
		if err := t.findOrCreate(p, &p.entries[n.entry], n.room); err != nil {
			return err
		}
	}
	for i := range p.named {
		if err := t.settle(p, &p.entries[p.named[i].entry]); err != nil {
			return err
		}
	}
	return nil
}

// settle finds the items that cannot create a block, and makes sure that an item
// that got only a part has all of the directive's other needs in that part.
func (t *Table) settle(p *plan, e *entry) error {
	if e.block != nil && e.block.contains(e.span) {
		return nil
	}
	if err := t.find(p, e); err != nil || e.block == nil || e.block.contains(e.span) || e.elements == nil {
		return err
	}
	for i := range p.named {
		member := &p.entries[p.named[i].entry]
		if e.holds(member.pointer) && !e.block.holds(member.pointer) {
			return p.partlyPresent(e, e.block)
		}
	}
	return nil
}

func (t *Table) findOrCreate(p *plan, e *entry, room span) error {
	if err := t.find(p, e); err != nil || e.block != nil || !e.mayCreate() {
		return err
	}
	if room != e.span {
		if b := t.overlapping(room); b != nil {
			if e.has(abi.MapMember) {
				return p.partlyPresent(e, b)
			}
			room = e.span
		}
	}
	device := t.allocate(room)
	if device == 0 {
		return t.outOfMemory(p.describe(e), room.size())
	}
	b := t.insert(room, device, p.labelFor(e))
	e.block, b.component = b, e.isComponent()
	t.noteItem(event.Map, p, e, b, room)
	whole := room == e.span && !e.has(strided)
	if whole {
		b.elements = e.elements
	}
	if !whole || !e.has(abi.MapTo) {
		t.backend.Undefine(device, room.size())
	}
	return nil
}

// groupItems lists the items that may create a block, outermost first, and
// widens the room of those that must share one.
func (p *plan) groupItems() {
	p.order = p.order[:0]
	hasMembers := false
	for i := range p.named {
		if e := &p.entries[p.named[i].entry]; e.mayCreate() {
			p.order = append(p.order, &p.named[i])
			hasMembers = hasMembers || e.has(abi.MapMember)
		}
	}
	if hasMembers {
		p.joinMembers()
	}
	slices.SortFunc(p.order, func(a, b *namedItem) int {
		return cmp.Or(cmp.Compare(a.room.lo, b.room.lo), cmp.Compare(b.room.hi, a.room.hi))
	})
	p.joinOverlaps()
}

// joinMembers gives the members of a record room from the first to the last.
func (p *plan) joinMembers() {
	rooms := map[uintptr]span{}
	for _, n := range p.order {
		if !p.entries[n.entry].has(abi.MapMember) {
			continue
		}
		room, seen := rooms[n.origin]
		if !seen {
			room = n.room
		}
		rooms[n.origin] = room.hull(n.room)
	}
	for _, n := range p.order {
		if p.entries[n.entry].has(abi.MapMember) {
			n.room = rooms[n.origin]
		}
	}
}

// reaches reports whether an item that starts no earlier than room overlaps it, or follows it in a common block.
func (p *plan) reaches(room span, next *namedItem) bool {
	const mostPadding = 15
	return next.room.lo < room.hi || p.entries[next.entry].has(abi.MapAdjoins) && next.room.lo-room.hi <= mostPadding
}

// joinOverlaps lets items share a block if they overlap through no fault of the
// clauses: two rows of a matrix, or two pointers that a region happens to use.
func (p *plan) joinOverlaps() {
	const blameless = strided | abi.MapImplicit | abi.MapAdjoins
	for first := 0; first < len(p.order); {
		room, end := p.order[first].room, first+1
		flags := p.entries[p.order[first].entry].flags
		for ; end < len(p.order) && p.reaches(room, p.order[end]); end++ {
			next := p.order[end]
			if flags |= p.entries[next.entry].flags; flags&blameless != 0 {
				room = room.hull(next.room)
			}
		}
		for ; first < end; first++ {
			if n := p.order[first]; room.contains(n.room) {
				n.room = room
			}
		}
	}
}
