package checker

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
)

// A footprint is the bytes of one block's device copy that a queue's work reads and writes. States cannot
// hold this, since they do not say whose a byte is, and two queues often work on parts of one array.
type footprint struct {
	bits  [len(manners)]bitmap
	sites [len(manners)]*abi.Site
}

// manners are the accesses that a footprint tells apart, writes first.
var manners = [...]abi.Access{abi.Writes, abi.Writes | abi.Atomically, 0, abi.Atomically}

func race(a, b abi.Access) bool { return (a|b)&abi.Writes != 0 && a&b&abi.Atomically == 0 }

func plainly(writes bool) abi.Access {
	if writes {
		return abi.Writes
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

// newBitmap uses one again if it can, since a program may wait for its queue after every kernel.
func (b *block) newBitmap() (m bitmap) {
	if len(b.spare) == 0 {
		return make(bitmap, (b.device.size()+63)/64)
	}
	m, b.spare = b.spare[len(b.spare)-1], b.spare[:len(b.spare)-1]
	clear(m)
	return m
}

func (w *work) dropFootprints() {
	for b, f := range w.touched {
		for _, m := range f.bits {
			if m != nil {
				b.spare = append(b.spare, m)
			}
		}
	}
	w.touched = nil
}

func (f *footprint) mark(b *block, device span, access abi.Access, site *abi.Site) {
	f.bitmapFor(b, access, site).set(b.offsets(device))
}

func (f *footprint) bitmapFor(b *block, access abi.Access, site *abi.Site) bitmap {
	i := slices.Index(manners[:], access)
	if f.bits[i] == nil {
		f.bits[i] = b.newBitmap()
	}
	f.sites[i] = site
	return f.bits[i]
}

// conflict describes what the work does to some bytes of a block that an access races with, or returns nil.
func (w *work) conflict(b *block, device span, access abi.Access) *hold {
	f := w.touched[b]
	if f == nil || b.isCasual() {
		return nil
	}
	for i, manner := range manners {
		if race(access, manner) && f.bits[i].any(b.offsets(device)) {
			return &hold{writes: manner&abi.Writes != 0, site: f.sites[i], name: b.name, work: w}
		}
	}
	return nil
}

// A bitmap has a bit for each byte. A nil one has none set.
type bitmap []uint64

// words returns the words that have the bits of s, and those bits of the first and of the last.
func (m bitmap) words(s span) (words []uint64, first, last uint64) {
	words, first, last = m[s.lo/64:(s.hi+63)/64], ^uint64(0)<<(s.lo%64), ^uint64(0)>>(-s.hi%64)
	if len(words) == 1 {
		return words, first & last, first & last
	}
	return words, first, last
}

func (m bitmap) set(s span) {
	if s.empty() {
		return
	}
	words, first, last := m.words(s)
	// A kernel's threads set bits too, through their windows.
	atomic.OrUint64(&words[0], first)
	atomic.OrUint64(&words[len(words)-1], last)
	for i := 1; i < len(words)-1; i++ {
		words[i] = ^uint64(0)
	}
}

func (m bitmap) any(s span) bool {
	if m == nil || s.empty() {
		return false
	}
	words, first, last := m.words(s)
	found := words[0]&first | words[len(words)-1]&last
	for i := 1; i < len(words)-1 && found == 0; i++ {
		found = words[i]
	}
	return found != 0
}

// checkQueues judges an access to device memory against the queued work that it is not ordered after.
func (c *Checker) checkQueues(s span, access abi.Access, site *abi.Site, by *stream) *Fault {
	for _, w := range c.works {
		if w.touched == nil || by.follows(w) {
			continue
		}
		if h := w.conflict(c.blockAt(s.lo), s, access); h != nil {
			return c.racesOnDevice(site, access&abi.Writes != 0, h)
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
	lent    []bitmap // kept from the collector while windows lead to them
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

func (l *launch) touch(c *Checker, s span, access abi.Access) {
	if l.last == nil || !l.last.device.holds(s.lo) {
		if l.last = c.blockAt(s.lo); l.last == nil {
			return
		}
	}
	// Threads' logs come in any order, so the same fault is picked from among several.
	if fault := c.checkQueues(s, access, l.site, l.stream); fault != nil && (l.fault == nil || fault.text < l.fault.text) {
		l.fault = fault
	}
	if l.stream != nil {
		c.workOf(l.stream).footprintOn(l.last).mark(l.last, s, access, l.site)
	}
}

// A Window lets a thread of a launch note its accesses to a block by itself, since none of them can be a race.
type Window struct {
	Lo, Hi uintptr
	Bits   uintptr // the launch's bitmap, or 0 if it needs none
}

// OpenWindow returns an empty window if accesses of some kind near an address must be logged.
func (c *Checker) OpenWindow(id int32, address uintptr, access abi.Access) (window Window) {
	c.lock()
	defer c.mu.Unlock()
	l, b := c.launches[id], c.blockAt(address)
	if l == nil || b == nil || slices.ContainsFunc(c.works, func(w *work) bool { return !l.stream.follows(w) && w.conflict(b, b.device, access) != nil }) {
		return window
	}
	if l.stream != nil {
		bits := c.workOf(l.stream).footprintOn(b).bitmapFor(b, access, l.site)
		window.Bits, l.lent = uintptr(unsafe.Pointer(&bits[0])), append(l.lent, bits)
	}
	window.Lo, window.Hi = b.device.lo, b.device.hi
	return window
}

func (c *Checker) finish(e *event.Event) {
	l := c.thread(e.Thread).launch
	delete(c.launches, l.id)
	c.conclude()
	if !l.checked && e.Device >= 0 {
		c.forgiveDevices(e.Site)
	}
	if l.fault != nil {
		l.fault.caller = c.Caller()
		c.report(l.fault)
	}
}
