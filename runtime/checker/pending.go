package checker

import (
	"maps"
	"slices"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
)

// mostQueued bounds the works of queues and tasks that are remembered. Forgetting one can only hide a fault.
const mostQueued = 256

// A work is something that has been started and not yet waited for.
type work struct {
	owner   owner
	queue   int32 // or abi.NoQueue, if it has an owner
	id      int64
	holds   []hold
	held    map[hold]bool
	touched map[*block]*footprint
}

// An owner is an MPI request, a unit or the like.
type owner struct {
	kind abi.Owner
	key  int64
}

// A hold is some bytes that a work reads or writes, whose states say so.
type hold struct {
	span
	writes bool
	// casual marks a scalar that was mapped implicitly. Other compilers would make it private, so only reading its result is a fault.
	casual bool
	site   *abi.Site
	name   string
	work   *work
}

func (h *hold) state() abi.State {
	if h.writes {
		return abi.BeingWritten
	}
	return abi.BeingRead
}

// A stream is a queue or a task: work that is done in order.
type stream struct {
	queue   int32
	open    *work          // what nothing has been ordered after yet
	after   map[*work]bool // all that its next work comes after
	depends []dependence
}

func (s *stream) follows(w *work) bool { return s != nil && (s.open == w || s.after[w]) }

// pending is all the work that may still be going on.
type pending struct {
	works      []*work
	queues     map[int32]*stream
	tasks      []*stream
	persistent map[int64][]hold // by request
	exposed    map[int64][]hold // by window
}

func newPending() pending {
	return pending{queues: map[int32]*stream{}, persistent: map[int64][]hold{}, exposed: map[int64][]hold{}}
}

func newStream(queue int32) *stream { return &stream{queue: queue, after: map[*work]bool{}} }

func (c *Checker) queue(number int32) *stream {
	if c.queues[number] == nil {
		c.queues[number] = newStream(number)
	}
	return c.queues[number]
}

// streamOf returns nil for work that the host waits for.
func (c *Checker) streamOf(e *event.Event) *stream {
	if e.Queue != abi.NoQueue {
		return c.queue(e.Queue)
	}
	return c.thread(e.Thread).task
}

func (w *work) isQueued() bool { return w.owner.kind == abi.ByTask }

func (c *Checker) workOf(s *stream) *work {
	if s.open != nil {
		return s.open
	}
	if len(c.works) >= mostQueued {
		if i := slices.IndexFunc(c.works, (*work).isQueued); i >= 0 {
			oldest := c.works[i]
			c.retire(func(w *work) bool { return w == oldest })
		}
	}
	s.open = &work{owner: owner{kind: abi.ByTask}, queue: s.queue}
	c.works = append(c.works, s.open)
	return s.open
}

// order puts the later work of waiter after all that s has been given. A nil waiter is the host.
func (c *Checker) order(s, waiter *stream) {
	if s.open != nil {
		s.after[s.open], s.open = true, nil
	}
	if waiter != nil {
		maps.Copy(waiter.after, s.after)
	} else if len(s.after) > 0 {
		c.retire(func(w *work) bool { return s.after[w] })
	}
}

func (c *Checker) wait(awaited, waiting int32) {
	var waiter *stream
	if waiting != abi.NoQueue {
		waiter = c.queue(waiting)
	}
	for number, s := range c.queues {
		if (awaited == abi.AllQueues || awaited == number) && s != waiter {
			c.order(s, waiter)
		}
	}
}

// retire ends the works for which done holds.
func (c *Checker) retire(done func(*work) bool) {
	var ended []*work
	freed := span{lo: ^uintptr(0)}
	c.works = slices.DeleteFunc(c.works, func(w *work) bool {
		if !done(w) {
			return false
		}
		ended = append(ended, w)
		return true
	})
	for _, w := range ended {
		for _, h := range w.holds {
			c.shadow.update(h.span, inTransit, 0)
			freed = freed.hull(h.span)
		}
		if w.isQueued() {
			c.dropFromStreams(w)
			w.dropFootprints()
		}
	}
	for _, w := range c.works {
		for _, h := range w.holds {
			c.shadow.update(h.clip(freed), 0, h.state())
		}
	}
}

func (c *Checker) dropFromStreams(w *work) {
	drop := func(s *stream) {
		if delete(s.after, w); s.open == w {
			s.open = nil
		}
	}
	for _, s := range c.queues {
		drop(s)
	}
	c.tasks = slices.DeleteFunc(c.tasks, func(s *stream) bool {
		drop(s)
		return s.open == nil && len(s.after) == 0
	})
}

func (c *Checker) hold(w *work, h hold) {
	h.work = w
	c.globals.Epoch.Add(1)
	c.shadow.update(h.span, 0, h.state())
	if w.held[h] {
		return
	}
	if w.held == nil {
		w.held = map[hold]bool{}
	}
	w.held[h], w.holds = true, append(w.holds, h)
}

// conflictingHold returns a hold that an access to s would race with, unless the access is ordered after it.
func (c *Checker) conflictingHold(s span, writes bool, by *stream) *hold {
	states := abi.BeingWritten
	if writes {
		states = inTransit
	}
	if !c.shadow.has(s, states) {
		return nil
	}
	for _, w := range c.works {
		if by.follows(w) {
			continue
		}
		for i := range w.holds {
			switch h := &w.holds[i]; {
			case !h.overlaps(s) || !writes && !h.writes:
			case h.casual && writes:
				c.shadow.update(h.span, inTransit, 0)
				delete(w.held, *h)
				h.span = span{}
			default:
				return h
			}
		}
	}
	return nil
}

func (b *block) isCasual() bool {
	const largestScalar = 16
	return b.flags&abi.MapImplicit != 0 && b.host.size() <= largestScalar
}

// checkTransfer judges both ends of a copy, and lends them to its queue or task.
func (c *Checker) checkTransfer(e *event.Event, b *block, host, device span) {
	by, toHost := c.streamOf(e), e.Direction == memory.ToHost
	if by == nil && len(c.works) == 0 {
		return
	}
	h := c.conflictingHold(host, toHost, by)
	if h == nil {
		h = c.conflictingHold(device, !toHost, by)
	}
	if h != nil && (!h.casual || !b.isCasual()) {
		c.report(c.copiesPending(e.Site, b, h))
	}
	c.report(c.checkQueues(device, plainly(!toHost), e.Site, by))
	if by == nil {
		return
	}
	w := c.workOf(by)
	w.footprintOn(b).mark(b, device, plainly(!toHost), e.Site)
	// A copy to some other place may be from memory of the runtime's own.
	if (toHost || !b.isCasual()) && (e.Kind == event.Copy || c.shadow.has(host, abi.Mapped)) {
		c.hold(w, hold{span: host, writes: toHost, casual: b.isCasual(), site: e.Site, name: b.name})
	}
}

func (c *Checker) checkFreeOnDevice(e *event.Event, b *block) {
	if len(c.works) == 0 {
		return
	}
	by := c.streamOf(e)
	if h := c.conflictingHold(b.device, true, by); h != nil {
		c.report(c.freesPending(e.Site, "the device's copy of "+b.name, h))
	}
	for _, w := range c.works {
		if !by.follows(w) {
			if h := w.conflict(b, b.device, abi.Writes); h != nil {
				c.report(c.freesPending(e.Site, "the device's copy of "+b.name, h))
			}
		}
		delete(w.touched, b)
	}
}
