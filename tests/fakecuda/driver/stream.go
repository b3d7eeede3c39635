package driver

import "slices"

// A task is a piece of work on a stream.
type task struct {
	stream *stream
	after  []*task // on other streams
	run    func() Result
	done   bool
}

type stream struct {
	number      int
	nonBlocking bool // it ignores the legacy default stream
	pending     []*task
}

type event struct{ recorded *task }

const legacyStream Handle = 1

func (s *stream) last() []*task { return slices.Clone(s.pending[max(len(s.pending)-1, 0):]) }

func (c *Context) stream(h Handle) (*stream, Result) {
	if h == 0 || h == legacyStream {
		return c.streams[0], Success
	}
	return own[*stream](c, h)
}

// enqueue adds work to a stream. The legacy stream waits for all blocking streams, and they for it.
func (c *Context) enqueue(h Handle, what string, run func() Result) (*task, Result) {
	s, r := c.stream(h)
	if r != Success {
		return nil, r
	}
	c.trace("device %d stream %d %s", c.number, s.number, what)
	t := &task{stream: s, run: run}
	for _, other := range c.streams {
		if (s.number == 0) != (other.number == 0) && !s.nonBlocking && !other.nonBlocking {
			t.after = append(t.after, other.last()...)
		}
	}
	s.pending = append(s.pending, t)
	return t, Success
}

// complete does a task and all that must come before it.
func (c *Context) complete(tasks ...*task) Result {
	for _, t := range tasks {
		for !t.done && c.failure == Success {
			next := t.stream.pending[0]
			if c.complete(next.after...) == Success && next.run != nil {
				c.failure = next.run()
			}
			*next = task{done: true, stream: next.stream}
			t.stream.pending = t.stream.pending[1:]
		}
	}
	return c.failure
}

// NewStream is cuStreamCreate.
func (c *Context) NewStream(flags uint32) (Handle, Result) {
	if flags > 1 {
		return 0, InvalidValue
	}
	s := &stream{number: len(c.streams), nonBlocking: flags == 1}
	c.streams = append(c.streams, s)
	return c.add(owned[*stream]{c, s}), Success
}

// Synchronize is cuCtxSynchronize. Later streams go first, to show a missing wait between two.
func (c *Context) Synchronize() Result {
	for _, s := range slices.Backward(c.streams) {
		c.complete(s.last()...)
	}
	return c.failure
}

// SynchronizeStream is cuStreamSynchronize.
func (c *Context) SynchronizeStream(h Handle) Result {
	s, r := c.stream(h)
	if r != Success {
		return r
	}
	return c.complete(s.last()...)
}

// NewEvent is cuEventCreate.
func (c *Context) NewEvent() Handle { return c.add(owned[*event]{c, &event{}}) }

// RecordEvent is cuEventRecord.
func (c *Context) RecordEvent(eventHandle, streamHandle Handle) Result {
	e, r := own[*event](c, eventHandle)
	if r == Success {
		e.recorded, r = c.enqueue(streamHandle, "record", nil)
	}
	return r
}

// WaitForEvent is cuStreamWaitEvent.
func (c *Context) WaitForEvent(streamHandle, eventHandle Handle) Result {
	e, r := own[*event](c, eventHandle)
	if r != Success || e.recorded == nil {
		return r
	}
	t, r := c.enqueue(streamHandle, "wait", nil)
	if r == Success {
		t.after = append(t.after, e.recorded)
	}
	return r
}
