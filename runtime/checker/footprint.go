package checker

import (
	"ferry/runtime/abi"
	"ferry/runtime/device/event"
)

// A footprint is the bytes of one block's device copy that a queue's work reads and writes. States cannot
// hold this, since they do not say whose a byte is, and two queues often work on parts of one array.
type footprint struct {
	bits  [2]bitmap // read and written
	sites [2]*abi.Site
}

func index(writes bool) int {
	if writes {
		return 1
	}
	return 0
}

func (w *work) footprintOn(b *block) *footprint {
	f := w.touched[b]
	if f == nil {
		if f = new(footprint); w.touched == nil {
			w.touched = map[*block]*footprint{}
		}
		w.touched[b] = f
	}
	return f
}

func (b *block) offsets(device span) span { return device.clip(b.device).plus(-b.device.lo) }

func (f *footprint) mark(b *block, device span, writes bool, site *abi.Site) {
	i := index(writes)
	if f.bits[i] == nil {
		f.bits[i] = make(bitmap, (b.device.size()+63)/64)
	}
	f.bits[i].set(b.offsets(device))
	f.sites[i] = site
}

// holdAt describes what the work does to a block.
func (f *footprint) holdAt(w *work, b *block, s span, onlyRead bool) *hold {
	writes := !onlyRead && f.sites[1] != nil
	return &hold{span: s, writes: writes, site: f.sites[index(writes)], name: b.name, work: w}
}

// A bitmap has a bit for each byte. A nil one has none set.
type bitmap []uint64

// maskOf returns the bits of word i that are in s.
func maskOf(s span, i uintptr) uint64 {
	part := s.clip(spanAt(64*i, 64))
	return ^uint64(0) >> (64 - part.size()) << (part.lo % 64)
}

func (m bitmap) set(s span) {
	for i := s.lo / 64; 64*i < s.hi; i++ {
		if m[i] != ^uint64(0) {
			m[i] |= maskOf(s, i)
		}
	}
}

func (m bitmap) any(s span) bool {
	for i := s.lo / 64; m != nil && 64*i < s.hi; i++ {
		if m[i] != 0 && m[i]&maskOf(s, i) != 0 {
			return true
		}
	}
	return false
}

// checkQueues judges an access to device memory against the queued work that it is not ordered after.
func (c *Checker) checkQueues(s span, writes bool, site *abi.Site, by *stream) *Fault {
	for _, w := range c.works {
		if w.touched == nil || by.follows(w) {
			continue
		}
		b := c.blockAt(s.lo)
		switch f := w.touched[b]; {
		case f == nil || b.isCasual():
		case f.bits[1].any(b.offsets(s)):
			return c.racesOnDevice(site, writes, f.holdAt(w, b, s, false))
		case writes && f.bits[0].any(b.offsets(s)):
			return c.racesOnDevice(site, writes, f.holdAt(w, b, s, true))
		}
	}
	return nil
}

// A launch is a kernel that is running.
type launch struct {
	site    *abi.Site
	stream  *stream
	id      int32 // 0 unless its accesses are logged
	checked bool
	last    *block
	fault   *Fault
}

func (c *Checker) launch(e *event.Event) {
	l := &launch{site: e.Site, stream: c.streamOf(e)}
	c.thread(e.Thread).launch = l
	followed := l.stream != nil
	for _, w := range c.works {
		followed = followed || len(w.touched) > 0
	}
	if followed {
		c.launched = c.launched%(1<<30) + 1
		l.id, c.launches[c.launched] = c.launched, l
	}
}

// EnterKernel says that the kernel that a thread has launched is checked.
// It returns the number under which to log all its accesses, or 0.
func (c *Checker) EnterKernel(thread int) int32 {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.thread(thread).launch
	l.checked = true
	return l.id
}

func (l *launch) touch(c *Checker, s span, writes bool, site *abi.Site) {
	if l.last == nil || !l.last.device.holds(s.lo) {
		if l.last = c.blockAt(s.lo); l.last == nil {
			return
		}
	}
	// Threads' logs come in any order, so the same fault is picked from among several.
	if fault := c.checkQueues(s, writes, l.site, l.stream); fault != nil && (l.fault == nil || fault.text < l.fault.text) {
		l.fault = fault
	}
	if l.stream != nil {
		c.workOf(l.stream).footprintOn(l.last).mark(l.last, s, writes, l.site)
	}
}

func (c *Checker) finish(e *event.Event) {
	l := c.thread(e.Thread).launch
	delete(c.launches, l.id)
	if !l.checked && e.Device >= 0 {
		c.forgiveDevices(e.Site)
	}
	if l.fault != nil {
		l.fault.caller = c.Caller()
		c.report(l.fault)
	}
}
