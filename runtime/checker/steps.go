package checker

import (
	"slices"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

// A dependence is an item of a depend clause.
type dependence struct {
	key    int64 // an address, or abi.AnyKey
	writes bool
}

func (d dependence) conflictsWith(o dependence) bool {
	return (d.writes || o.writes) && (d.key == o.key || d.key == abi.AnyKey || o.key == abi.AnyKey)
}

// Step follows the transfers of MPI and of asynchronous I/O, and target tasks, as package abi describes.
func (c *Checker) Step(site *abi.Site, step abi.TransferStep, kind abi.Owner, key, detail int64) {
	c.lock()
	defer c.mu.Unlock()
	t, by := c.thread(int(c.Caller().Thread)), owner{kind, key}
	switch step {
	case abi.Lend:
		c.lend(by, detail, t.takeBuffers())
	case abi.Complete:
		c.complete(site, by, detail)
	case abi.Persist:
		c.persistent[key] = t.takeBuffers()
	case abi.Expose:
		c.exposed[key] = append(c.exposed[key], t.takeBuffers()...)
	case abi.WatchRequests:
		t.requested = append(t.requested[:0], handles(key, detail)...)
	case abi.SettleRequests:
		c.settle(t.requested, handles(key, detail))
	case abi.StartRequests:
		for _, request := range handles(key, detail) {
			c.start(site, int64(request))
		}
	case abi.DependOn:
		t.depends = append(t.depends, dependence{key, detail != 0})
	case abi.BeginTask:
		t.task = newStream(abi.NoQueue)
		t.task.depends = c.awaitTasks(t, t.task)
	case abi.EndTask:
		if t.task != nil && (t.task.open != nil || len(t.task.after) > 0) {
			c.tasks = append(c.tasks, t.task)
		}
		t.task = nil
	case abi.AwaitTasks:
		c.awaitTasks(t, nil)
	case abi.EndsAt:
		c.ends[lineOf(site)] = (*abi.Site)(memory.Pointer(uintptr(key)))
	}
}

func handles(address, count int64) []int32 {
	return unsafe.Slice((*int32)(memory.Pointer(uintptr(address))), max(count, 0))
}

func (t *thread) takeBuffers() (buffers []hold) {
	buffers, t.buffers = t.buffers, nil
	return buffers
}

func (c *Checker) lend(to owner, id int64, buffers []hold) {
	if len(buffers) == 0 {
		return
	}
	w := &work{owner: to, queue: abi.NoQueue, id: id}
	c.works = append(c.works, w)
	for _, h := range buffers {
		c.hold(w, h)
	}
}

// complete ends an owner's transfers, up to the one with an ID if it has such a one.
func (c *Checker) complete(site *abi.Site, by owner, id int64) {
	owns := func(w *work) bool {
		return w.owner.kind == by.kind && w.queue == abi.NoQueue && (by.key == abi.AnyKey || w.owner.key == by.key)
	}
	last := slices.IndexFunc(c.works, func(w *work) bool { return owns(w) && w.id == id && id != abi.AnyKey })
	if last >= 0 {
		earlier := slices.Clone(c.works[:last+1])
		c.retire(func(w *work) bool { return owns(w) && slices.Contains(earlier, w) })
	} else if id == abi.AnyKey {
		c.retire(owns)
	}
	if by.kind == abi.ByWindow {
		for _, h := range c.exposed[by.key] {
			c.forgive(h.span, site)
		}
	}
}

// settle ends the requests whose handles have changed. That of a persistent one never does, so any call may have ended it.
func (c *Checker) settle(before, after []int32) {
	ended := map[int64]bool{}
	for i, request := range before {
		if _, persistent := c.persistent[int64(request)]; request != after[i] || persistent {
			ended[int64(request)] = true
		}
		if request != after[i] {
			delete(c.persistent, int64(request))
		}
	}
	if len(ended) > 0 {
		c.retire(func(w *work) bool { return w.owner.kind == abi.ByRequest && ended[w.owner.key] })
	}
}

func (c *Checker) start(site *abi.Site, request int64) {
	buffers := slices.Clone(c.persistent[request])
	for i := range buffers {
		h := &buffers[i]
		h.site = site
		u := Use{Site: site, Name: unsafe.StringData(h.name + "\x00")}
		if h.writes {
			u.Access = abi.Writes
		}
		fault, _ := c.use(&u, h.span)
		c.report(fault)
	}
	c.lend(owner{abi.ByRequest, request}, abi.AnyKey, buffers)
}

// awaitTasks orders a task, or the host, after the tasks that a thread's dependences name, and returns those dependences.
func (c *Checker) awaitTasks(t *thread, waiter *stream) (depends []dependence) {
	depends, t.depends = t.depends, nil
	for _, task := range slices.Clone(c.tasks) {
		if slices.ContainsFunc(task.depends, func(d dependence) bool { return slices.ContainsFunc(depends, d.conflictsWith) }) {
			c.order(task, waiter)
		}
	}
	return depends
}
