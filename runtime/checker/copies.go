package checker

import (
	"cmp"
	"iter"
	"slices"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
	"ferry/runtime/device/ordered"
)

// A block is device memory, and the host bytes that it is a copy of, if any.
type block struct {
	host, device span
	number       int // of the device
	name         string
	dims         []abi.Dim // that name has
	site         *abi.Site
	flags        abi.MapFlags
	borrowed     bool        // the program owns the device memory
	freed        bool        // the host bytes are gone
	writers      [2][]writer // on the host and on the device, latest last
	spare        []bitmap
}

// A writer is a statement that made the other copy stale, somewhere in a span of host bytes.
type writer struct {
	span
	site *abi.Site
}

const (
	hostSide = iota
	deviceSide
)

func (b *block) shift() uintptr { return b.device.lo - b.host.lo }

func (b *block) noteWriter(side int, s span, site *abi.Site) {
	const most = 32
	list := b.writers[side]
	if i := slices.IndexFunc(list, func(w writer) bool { return w.site == site }); i >= 0 {
		s = s.hull(list[i].span)
		list = slices.Delete(list, i, i+1)
	} else if len(list) == most {
		list = slices.Delete(list, 0, 1)
	}
	b.writers[side] = append(list, writer{s, site})
}

func (b *block) writerOf(side int, host uintptr) *abi.Site {
	for _, w := range slices.Backward(b.writers[side]) {
		if w.holds(host) {
			return w.site
		}
	}
	return nil
}

// A loss is a directive after which some host bytes were outdated for good.
type loss struct {
	span
	block  *block
	site   *abi.Site
	copied bool    // by a transfer, and not by the end of the mapping
	origin uintptr // for an argument's temporary copy, the distance to the bytes that it stands for
}

func (c *Checker) noteLoss(l loss) {
	const most = 4096
	if len(c.losses) == 2*most {
		c.losses = slices.Delete(c.losses, 0, most)
	}
	c.losses = append(c.losses, l)
}

// overlapping yields the blocks of a map that share bytes with s, from the last.
func overlapping(blocks *ordered.Map[*block], s span, side func(*block) span) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		for s := s; !s.empty(); {
			b := blocks.Floor(s.hi - 1)
			if b == nil || side(b).hi <= s.lo || !yield(b) {
				return
			}
			s.hi = side(b).lo
		}
	}
}

func hostSpan(b *block) span   { return b.host }
func deviceSpan(b *block) span { return b.device }

// blocksOf yields the blocks that have some bytes of s on either side.
func (c *Checker) blocksOf(s span) iter.Seq[*block] {
	if c.arena.holds(s.lo) {
		return overlapping(&c.byDevice, s, deviceSpan)
	}
	return func(yield func(*block) bool) {
		for _, blocks := range c.byHost {
			for b := range overlapping(blocks, s, hostSpan) {
				if !yield(b) {
					return
				}
			}
		}
	}
}

// blockAt returns a block that holds an address on either side, or nil.
func (c *Checker) blockAt(a uintptr) *block {
	for b := range c.blocksOf(spanAt(a, 1)) {
		return b
	}
	if b := c.unowned.Floor(a); b != nil && b.device.holds(a) {
		return b
	}
	return nil
}

// otherSide returns the part of s that is in b, and the distance from there to its other copy.
func (c *Checker) otherSide(b *block, s span) (part span, distance uintptr) {
	if c.arena.holds(s.lo) {
		return s.clip(b.device), -b.shift()
	}
	return s.clip(b.host), b.shift()
}

// outdateOthers makes stale the other copies of bytes that were written.
func (c *Checker) outdateOthers(s span, site *abi.Site) {
	for b := range c.blocksOf(s) {
		part, distance := c.otherSide(b, s)
		switch other := part.plus(distance); {
		case b.freed:
		case c.arena.holds(s.lo):
			c.outdating = append(c.outdating, other)
			b.noteWriter(deviceSide, other, site)
		default:
			c.outdateHost()
			for run, undefined := range c.shadow.runs(other, abi.Undefined) {
				if undefined == 0 {
					c.shadow.update(run, abi.Shared, abi.Stale)
				}
			}
			b.noteWriter(hostSide, part, site)
		}
	}
}

func (c *Checker) outdateHost() {
	if len(c.outdating) == 0 {
		return
	}
	slices.SortFunc(c.outdating, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	joined := c.outdating[0]
	for _, s := range c.outdating {
		if s.lo > joined.hi {
			c.shadow.update(joined, unsettled, abi.Stale)
			joined = s
		}
		joined = joined.hull(s)
	}
	c.shadow.update(joined, unsettled, abi.Stale)
	c.outdating = c.outdating[:0]
}

func (c *Checker) write(s span, site *abi.Site) {
	if c.shadow.has(s, unsettled) {
		c.shadow.update(s, unsettled, 0)
		c.outdateOthers(s, site)
		c.outdateHost()
	}
}

// reconcile makes current the stale bytes of s that hold the value of a current copy. If that copy stays, they share it.
func (c *Checker) reconcile(s span, otherStays bool) {
	for b := range c.blocksOf(s) {
		if b.freed {
			continue
		}
		part, distance := c.otherSide(b, s)
		for stale, state := range c.shadow.runs(part, abi.Stale) {
			if state == 0 {
				continue
			}
			for other, state := range c.shadow.runs(stale.plus(distance), outdated) {
				if state == 0 {
					c.shadow.shareEqual(other.plus(-distance), distance, otherStays)
				}
			}
		}
	}
}

// Observe implements event.Observer.
func (c *Checker) Observe(e *event.Event) {
	if e.Kind == event.Start || e.Kind == event.End {
		return
	}
	c.lock()
	defer c.mu.Unlock()
	c.globals.Epoch.Add(1)
	host, device := spanAt(e.Host, e.Bytes), spanAt(e.Address, e.Bytes)
	switch e.Kind {
	case event.Launch:
		c.launch(e)
	case event.Finish:
		c.finish(e)
	case event.Wait:
		c.wait(e.Awaited, e.Queue)
	default:
		// The program may map data to memory that is no device's.
		if c.arena.holds(e.Address) {
			c.observeMemory(e, host, device)
		}
	}
}

func (c *Checker) observeMemory(e *event.Event, host, device span) {
	if e.Kind == event.Unmap || e.Kind == event.Copy && e.Direction == memory.ToHost {
		if end := c.ends[lineOf(e.Site)]; end != nil {
			closing := *e
			closing.Site, e = end, &closing
		}
	}
	switch e.Kind {
	case event.Map:
		c.add(e, host, device)
	case event.Unmap:
		c.remove(e, device)
	case event.Copy, event.RawCopy:
		c.transfer(e, host, device)
	case event.Initialize:
		// The host may have changed the variable since the program started.
		c.shadow.update(device, unsettled, abi.Stale)
	case event.Attach, event.Detach:
		c.attached[e.Address] = memory.Word(e.Host)
		c.shadow.update(host, unsettled, abi.Shared)
		c.shadow.update(device, unsettled, abi.Shared)
	default:
	}
}

func (c *Checker) add(e *event.Event, host, device span) {
	b := &block{device: device, number: e.Device, name: e.Name, dims: slices.Clone(e.Dims), site: e.Site, flags: e.Flags, borrowed: c.shadow.at(device.lo)&abi.OnDevice != 0}
	if !b.borrowed {
		c.shadow.update(device, anyState, abi.OnDevice|abi.Undefined)
	}
	if e.Host == 0 {
		c.unowned.Insert(device.lo, b)
		return
	}
	b.host = host
	for len(c.byHost) <= e.Device {
		c.byHost = append(c.byHost, new(ordered.Map[*block]))
	}
	c.byHost[e.Device].Insert(host.lo, b)
	// Several variables may be mapped to one piece of the program's own memory.
	if other := c.byDevice.Floor(device.lo); other == nil || other.device.lo != device.lo {
		c.byDevice.Insert(device.lo, b)
	}
	c.shadow.update(host, 0, abi.Mapped)
}

func (c *Checker) remove(e *event.Event, device span) {
	if e.Host == 0 {
		c.unowned.Delete(device.lo)
		c.shadow.update(device, anyState, 0)
		return
	}
	b := c.byHost[e.Device].Floor(e.Host)
	c.checkFreeOnDevice(e, b)
	if c.shadow.has(b.host, abi.Stale) {
		c.reconcile(b.host, false)
		c.noteLoss(loss{span: b.host, block: b, site: e.Site})
	}
	b.spare = nil
	c.byHost[b.number].Delete(b.host.lo)
	if c.byDevice.Floor(device.lo) == b {
		c.byDevice.Delete(device.lo)
	}
	if b.borrowed {
		c.shadow.update(device, abi.Shared|abi.Stale, 0)
	} else {
		c.shadow.update(device, anyState, 0)
	}
	c.shadow.update(b.host, abi.Mapped|abi.Shared, 0)
	for other := range c.blocksOf(b.host) {
		c.shadow.update(b.host.clip(other.host), 0, abi.Mapped|abi.Shared)
	}
}

// transfer carries bytes' states along with them. A copy to some other place than their own is a write there.
func (c *Checker) transfer(e *event.Event, host, device span) {
	b := c.blockAt(device.lo)
	if b == nil || b.freed {
		return
	}
	c.checkTransfer(e, b, host, device)
	from, to := host, device
	if e.Direction == memory.ToHost {
		from, to = device, host
	}
	if b.host.empty() || host.plus(b.shift()) != device {
		c.write(to, e.Site)
		return
	}
	if c.shadow.has(from, abi.Stale) {
		c.reconcile(from, true)
	}
	lost := false
	for run, state := range c.shadow.runs(from, outdated) {
		if lost = lost || state != 0; state == 0 {
			state = abi.Shared
			c.shadow.update(run, 0, state)
		}
		c.shadow.update(run.plus(to.lo-from.lo), unsettled, state)
	}
	if lost {
		c.noteLoss(loss{span: host, block: b, site: e.Site, copied: true})
	}
	if to == host {
		c.outdateOtherDevices(b, host, e.Site)
	}
}

// outdateOtherDevices makes stale what other devices shared with host bytes that b has filled. What they wrote themselves stays theirs.
func (c *Checker) outdateOtherDevices(b *block, host span, site *abi.Site) {
	for other := range c.blocksOf(host) {
		if other == b {
			continue
		}
		part := host.clip(other.host)
		for run, shared := range c.shadow.runs(part.plus(other.shift()), abi.Shared) {
			if shared != 0 {
				c.shadow.update(run, abi.Shared, abi.Stale)
				other.noteWriter(hostSide, part, site)
			}
		}
	}
}
