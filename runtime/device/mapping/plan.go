package mapping

import (
	"ferry/runtime/abi"
)

// Flags of entries, beyond those that items have.
const (
	strided     abi.MapFlags = 1 << (32 + iota) // the bytes named have gaps
	noMapper                                    // a mapper listed its own object
	wasAttached                                 // the start of the region attached it
)

// An entry is some data that a directive acts on: an item, or an allocatable
// that deep mapping found.
type entry struct {
	span                 // from the first to the last byte named
	pointer      uintptr // the host address of its descriptor, or 0
	flags        abi.MapFlags
	elements     *abi.Type // the type of an element, if it is derived
	block        *block
	pointerBytes int32
	parent       int32 // for a component, the entry that holds its descriptor
	root         int32 // the entry of the item that it is, or was found below
	named        int32 // for an item, its index in plan.named; else -1
}

func (e *entry) has(flags abi.MapFlags) bool { return e.flags&flags != 0 }
func (e *entry) isComponent() bool           { return e.named < 0 }

func (e *entry) descriptor() span { return span{e.pointer, e.pointer + uintptr(e.pointerBytes)} }

// mayBePartial reports whether the entry makes do with one part that is present.
func (e *entry) mayBePartial() bool { return e.isComponent() || e.has(abi.MapImplicit) }

// mayCreate reports whether entry to a data region gives it a block if it has none.
func (e *entry) mayCreate() bool {
	return !e.empty() && !e.has(abi.MapPresent|abi.MapNoCreate|abi.MapAttachOnly)
}

// A namedItem is what an entry that came from an item has besides.
type namedItem struct {
	entry     int32
	name      *byte
	origin    uintptr
	base      uintptr // the first element
	elemBytes uintptr
	dims      []abi.Dim
	mapper    uintptr // from abi.MapNamedMapper
	room      span    // what a block made for it must cover
	label     *label  // made on demand
}

// A plan is one directive with its items expanded into entries. A region keeps
// its plan, so its end depends on nothing that the program can change.
type plan struct {
	handle  uint64
	site    *abi.Site
	time    uint64
	entries []entry
	named   []namedItem
	dims    []abi.Dim
	order   []*namedItem

	addresses []uintptr // on the device, by entry, while its components are unlisted

	explicit pointerSet
	mappers  map[*abi.Type]uintptr
	expanded map[mappedObject]struct{}
	listed   mapperBuffer
}

// begin starts a directive. The first entries are its items that are not mappers, in order.
func (t *Table) begin(site *abi.Site, items []abi.Item) *plan {
	var p *plan
	if n := len(t.idlePlans); n > 0 {
		p, t.idlePlans = t.idlePlans[n-1], t.idlePlans[:n-1]
	} else {
		p = &plan{handle: uint64(len(t.plans))}
		t.plans = append(t.plans, p)
	}
	t.noteStart(site)
	t.clock++
	p.site, p.time = site, t.clock
	p.entries, p.named, p.dims = p.entries[:0], p.named[:0], p.dims[:0]
	p.mappers, p.expanded = nil, nil
	p.explicit.reset()
	p.addItems(items)
	t.leaveInPlace(p)
	return p
}

// end completes the transfers of a directive and recycles its plan.
func (t *Table) end(p *plan) {
	t.mover.Finish()
	t.idlePlans = append(t.idlePlans, p)
}

func isMapper(item *abi.Item) bool { return item.Flags&(abi.MapMapper|abi.MapNamedMapper) != 0 }

func (p *plan) addItems(items []abi.Item) {
	var mapper uintptr
	for i := range items {
		switch item := &items[i]; {
		case item.Flags&abi.MapNamedMapper != 0:
			mapper = item.Origin
		case item.Flags&abi.MapMapper != 0:
			if p.mappers == nil {
				p.mappers = map[*abi.Type]uintptr{}
			}
			p.mappers[item.Type] = item.Origin
		default:
			p.addItem(item, mapper)
			mapper = 0
		}
	}
}

func (p *plan) addItem(item *abi.Item, mapper uintptr) {
	n := namedItem{entry: int32(len(p.entries)), name: item.Name, origin: item.Origin, mapper: mapper}
	e := entry{
		pointer: item.Pointer, pointerBytes: int32(item.PointerBytes),
		flags: item.Flags, elements: item.Type, root: n.entry, named: int32(len(p.named)),
	}
	if d := item.Data; d != nil && d.Base != nil {
		first := len(p.dims)
		p.dims = append(p.dims, d.Dims()...)
		n.base, n.elemBytes, n.dims = uintptr(d.Base), uintptr(d.ElemLen), p.dims[first:]
		e.span = span{n.base, n.base}
		if !e.has(abi.MapAttachOnly) {
			e.span = extentOf(d)
		}
		if !e.empty() && !d.Contiguous() {
			e.flags |= strided
		}
	}
	n.room = e.span
	p.entries, p.named = append(p.entries, e), append(p.named, n)
}

// extentOf returns the bytes from the lowest to the highest that d describes.
func extentOf(d *abi.Descriptor) span {
	base := uintptr(d.Base)
	if d.ElemLen <= 0 || d.Count() == 0 {
		return span{base, base}
	}
	s := span{base, base + uintptr(d.ElemLen)}
	for _, dim := range d.Dims() {
		if reach := (dim.Extent - 1) * dim.Stride; reach < 0 {
			s.lo += uintptr(reach)
		} else {
			s.hi += uintptr(reach)
		}
	}
	return s
}

// eachRun visits the contiguous runs of the bytes that e names.
func (p *plan) eachRun(e *entry, visit func(span)) {
	if !e.has(strided) {
		visit(e.span)
		return
	}
	n := &p.named[e.named]
	dims, bytes := n.dims, n.elemBytes
	for len(dims) > 0 && (dims[0].Extent == 1 || uintptr(dims[0].Stride) == bytes) {
		dims, bytes = dims[1:], bytes*uintptr(dims[0].Extent)
	}
	var index [abi.MaxRank]int64
	for at := n.base; ; {
		visit(span{at, at + bytes})
		k := 0
		for ; k < len(dims) && index[k] == dims[k].Extent-1; k++ {
			at -= uintptr(index[k] * dims[k].Stride)
			index[k] = 0
		}
		if k == len(dims) {
			return
		}
		index[k]++
		at += uintptr(dims[k].Stride)
	}
}

// translate fills in the Device field of the items that the plan began with.
func (t *Table) translate(p *plan, items []abi.Item) {
	next := 0
	for i := range items {
		item := &items[i]
		item.Device = item.Origin
		if isMapper(item) {
			continue
		}
		e := &p.entries[next]
		next++
		b := e.block
		if e.empty() && e.lo != 0 {
			b = t.blockAt(e.lo)
		}
		if b != nil && item.Origin != 0 {
			item.Device += b.shift
		}
	}
}
