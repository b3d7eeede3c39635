package checker

import (
	"iter"
	"strconv"
	"strings"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

// lookAhead is how far past a stale byte the copies are compared, so that a loop over equal ones comes here seldom.
const lookAhead = 16 << 10

// A Use is what a statement does with a variable.
type Use struct {
	Site       *abi.Site
	Name       *byte // as package abi describes
	Access     abi.Access
	Subscripts []int64
	position   []int64 // the subscripts that a descriptor gives
}

func (u *Use) has(flags abi.Access) bool { return u.Access&flags != 0 }

// element returns the name with its subscripts: "grid%u(17,3)".
func (u *Use) element() string {
	name := abi.CString(u.Name)
	for _, subscript := range u.Subscripts {
		name = strings.Replace(name, "#", strconv.FormatInt(subscript, 10), 1)
	}
	for _, subscript := range u.position {
		name = strings.Replace(name, "@", strconv.FormatInt(subscript, 10), 1)
	}
	return strings.ReplaceAll(name, "#", ":")
}

// variable returns the name without its last subscripts, as a clause would have it.
func (u *Use) variable() string { return withoutSubscripts(u.element()) }

func withoutSubscripts(name string) string {
	if strings.HasSuffix(name, ")") {
		name = name[:strings.LastIndexByte(name, '(')]
	}
	return name
}

// holdsValue reports whether the byte at an offset in the element is more than padding or a descriptor.
func (u *Use) holdsValue(offset uintptr) bool {
	if !u.has(abi.RecordAccess) {
		return true
	}
	layout := abi.CString((*byte)(unsafe.Add(unsafe.Pointer(u.Name), len(abi.CString(u.Name))+1)))
	return layout == "" || layout[offset%uintptr(len(layout))] == '1'
}

// Access judges an access that generated code could not let pass. A fault that it returns is for Report.
func (c *Checker) Access(u Use, address, bytes uintptr) *Fault {
	c.lock()
	defer c.mu.Unlock()
	caller := c.Caller()
	s, onDevice := spanAt(address, bytes), caller.Space != 0
	switch inArena := c.arena.holds(address); {
	case c.isKnown(u.Site, &caller) && !u.has(abi.Writes):
		return nil
	case inArena && !onDevice:
		return c.deviceAddressOnHost(&u, address)
	case inArena && c.shadow.skip(s, abi.OnDevice, abi.OnDevice) < s.hi:
		return c.outsideSection(&u, address)
	case !inArena && onDevice && u.has(abi.NeedsMapping):
		return c.notMapped(&u)
	case u.has(abi.Follows):
		return c.follow(&u, s)
	}
	fault, _ := c.use(&u, s)
	return fault
}

// use carries out a read or a write. With a fault it returns the byte at fault.
func (c *Checker) use(u *Use, s span) (*Fault, uintptr) {
	if u.has(abi.Perhaps) {
		return nil, 0
	}
	if u.has(abi.MayWrite) {
		c.forgive(s, u.Site)
		return nil, 0
	}
	writes := u.has(abi.Writes)
	if writes {
		defer c.write(s, u.Site)
	}
	if h := c.conflictingHold(s, writes, nil); h != nil {
		return c.touchesPending(u, h), max(s.lo, h.lo)
	}
	if writes || !c.shadow.has(s, outdated) {
		return nil, 0
	}
	c.reconcile(span{s.lo, s.hi + lookAhead}, true)
	if at, found := c.firstOutdated(u, s); found {
		return c.readsOutdated(u, at), at
	}
	return nil, 0
}

// firstOutdated finds a byte whose value is wrong. A record may be copied with some components never set, but not all.
func (c *Checker) firstOutdated(u *Use, s span) (at uintptr, found bool) {
	for run, state := range c.shadow.runs(s, outdated) {
		for a := run.lo; a < run.hi; a++ {
			switch {
			case !u.holdsValue(a - s.lo):
				continue
			case state == abi.Stale || state != 0 && !u.has(abi.RecordAccess):
				return a, true
			case state == 0:
				at, found = s.lo, true // Something is set.
			case at == 0:
				at = a
			}
			break
		}
	}
	return at, at != 0 && !found
}

// follow judges a descriptor on the device that leads to host memory, or whose original the host has set.
func (c *Checker) follow(u *Use, cell span) *Fault {
	b := c.blockAt(cell.lo)
	if b == nil || b.host.empty() || b.freed {
		return nil
	}
	data, host := memory.Word(cell.lo), cell.plus(-b.shift())
	wanted := memory.Word(host.lo)
	if data != 0 && !c.arena.holds(data) || data == 0 && wanted != 0 {
		return c.neverAttached(u, b, wanted)
	}
	if data != wanted && c.attached[cell.lo] != wanted {
		return c.pointedElsewhere(u, b, host.lo)
	}
	c.shadow.update(cell, unsettled, abi.Shared)
	c.shadow.update(host, unsettled, abi.Shared)
	return nil
}

// Carry gives the temporary copy of an argument the state of the original. When the copy goes back, what it never had stays as it was.
func (c *Checker) Carry(to, from, bytes uintptr) {
	c.lock()
	defer c.mu.Unlock()
	source := spanAt(from, bytes)
	if c.shadow.has(spanAt(to, bytes), anyState) {
		return
	}
	c.globals.Epoch.Add(1)
	c.reconcile(source, true)
	for run, state := range c.shadow.runs(source, outdated) {
		c.shadow.update(run.plus(to-from), 0, state)
	}
	c.noteLoss(loss{span: spanAt(to, bytes), origin: from - to})
}

// Free forgets host storage that is about to be freed or, if there is no site, that has just been allocated.
func (c *Checker) Free(site *abi.Site, name string, address, bytes uintptr) {
	c.lock()
	defer c.mu.Unlock()
	s := spanAt(address, bytes)
	if c.arena.holds(address) {
		return
	}
	if h := c.conflictingHold(s, true, nil); h != nil && site != nil {
		c.report(c.freesPending(site, name, h))
	}
	for b := range c.blocksOf(s) {
		if !b.freed && site != nil {
			c.report(c.freesMapped(site, name, b))
		}
		b.freed = true
		c.shadow.update(b.device, unsettled, 0)
	}
	c.shadow.update(s, anyState, 0)
}

// Buffer judges a use of the first bytes of an array by a library: an I/O statement or an MPI call.
// To MPI a device address means the device's copy, whoever gives it.
func (c *Checker) Buffer(u Use, d *abi.Descriptor, bytes int64) {
	c.lock()
	defer c.mu.Unlock()
	before := uintptr(0)
	for s := range c.runsOf(d, bytes, u.has(abi.MayWrite)) {
		fault, at := (*Fault)(nil), s.lo
		if c.arena.holds(s.lo) && u.has(abi.Directly) && !u.has(abi.MayWrite) && c.Caller().Space == 0 {
			fault = c.deviceAddressOnHost(&u, at)
		} else {
			fault, at = c.use(&u, s)
		}
		if fault != nil {
			// Only now is it known which element to name.
			u.position = subscriptsOf(d, int64(before+at-s.lo))
			fault.name(&u)
		} else if c.arena.holds(s.lo) && !u.has(abi.MayWrite|abi.Perhaps) && c.Caller().Space == 0 {
			fault = c.checkQueues(s, u.Access&abi.Writes, u.Site, nil)
		}
		c.report(fault)
		if before += s.size(); u.has(abi.Held) {
			t := c.thread(int(c.Caller().Thread))
			t.buffers = append(t.buffers, hold{span: s, writes: u.has(abi.Writes | abi.MayWrite), site: u.Site, name: u.variable()})
		}
	}
}

// runsOf yields the adjacent parts of the first bytes of an array. Contiguous storage may go on past what d describes.
func (c *Checker) runsOf(d *abi.Descriptor, bytes int64, openEnded bool) iter.Seq[span] {
	return func(yield func(span) bool) {
		at, dims, size := uintptr(d.Base), d.Dims(), uintptr(d.ElemLen)
		assumedSize := len(dims) > 0 && dims[len(dims)-1].Extent < 0
		left := uintptr(bytes)
		switch {
		case at == 0 || bytes == 0 || d.Count() == 0 && !assumedSize:
			return
		case bytes == abi.UnknownBytes && openEnded && (len(dims) == 0 || assumedSize):
			yield(c.extent(at, bytes).hull(spanAt(at, size)))
			return
		case bytes == abi.UnknownBytes:
			left = size * uintptr(d.Count())
		}
		for len(dims) > 0 && (dims[0].Extent == 1 || uintptr(dims[0].Stride) == size) {
			dims, size = dims[1:], size*uintptr(dims[0].Extent)
		}
		if len(dims) == 0 {
			yield(spanAt(at, left))
			return
		}
		for n, total := int64(0), d.Count()*d.ElemLen/int64(size); n < total && left > 0; n++ {
			run := spanAt(at+offsetOf(dims, n), min(size, left))
			if left -= run.size(); !yield(run) {
				return
			}
		}
	}
}

func offsetOf(dims []abi.Dim, position int64) (offset uintptr) {
	for _, dim := range dims {
		offset += uintptr(position % dim.Extent * dim.Stride)
		position /= dim.Extent
	}
	return offset
}

// subscriptsOf returns the subscripts of the element that comes after some bytes.
func subscriptsOf(d *abi.Descriptor, bytes int64) (subscripts []int64) {
	position := bytes / max(d.ElemLen, 1)
	for i, dim := range d.Dims() {
		if i == int(d.Rank)-1 {
			return append(subscripts, dim.Lower+position)
		}
		subscripts = append(subscripts, dim.Lower+position%dim.Extent)
		position /= dim.Extent
	}
	return nil
}
