package driver

import (
	"slices"
	"time"
)

// A task is a piece of work on a stream.
type task struct {
	stream *stream
	after  []*task // on other streams
	run    func() Result
	done   bool
	at     time.Duration // when it was done
}

type stream struct {
	number      int
	nonBlocking bool // it ignores the legacy default stream
	pending     []*task
}

type event struct {
	recorded *task
	untimed  bool
}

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
			*next = task{done: true, stream: next.stream, at: c.clock}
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
		c.block(s.last()...)
	}
	return c.failure
}

// block is complete for a call that makes the host wait.
func (c *Context) block(tasks ...*task) Result {
	for _, t := range tasks {
		if !t.done {
			c.trace("device %d stream %d blocks the host", c.number, t.stream.number)
		}
	}
	return c.complete(tasks...)
}

// QueryStream is cuStreamQuery. A stream that is asked about does one more task.
func (c *Context) QueryStream(h Handle) Result {
	s, r := c.stream(h)
	if r != Success || len(s.pending) == 0 {
		return r
	}
	c.complete(s.pending[0])
	return NotReady
}

// CallHost is cuLaunchHostFunc.
func (c *Context) CallHost(h Handle, function func()) Result {
	_, r := c.enqueue(h, "call", func() Result {
		function()
		return Success
	})
	return r
}

// SynchronizeStream is cuStreamSynchronize.
func (c *Context) SynchronizeStream(h Handle) Result {
	s, r := c.stream(h)
	if r != Success {
		return r
	}
	return c.block(s.last()...)
}

// NewEvent is cuEventCreate.
func (c *Context) NewEvent(untimed bool) Handle {
	return c.add(owned[*event]{c, &event{untimed: untimed}})
}

// QueryEvent is cuEventQuery.
func (c *Context) QueryEvent(h Handle) Result {
	e, r := own[*event](c, h)
	if r == Success && e.recorded != nil && !e.recorded.done {
		return NotReady
	}
	return r
}

// SynchronizeEvent is cuEventSynchronize.
func (c *Context) SynchronizeEvent(h Handle) Result {
	e, r := own[*event](c, h)
	if r != Success || e.recorded == nil {
		return r
	}
	return c.block(e.recorded)
}

// Elapsed is cuEventElapsedTime.
func (c *Context) Elapsed(from, to Handle) (time.Duration, Result) {
	var times []time.Duration
	for _, h := range []Handle{from, to} {
		switch e, r := own[*event](c, h); {
		case r != Success:
			return 0, r
		case e.untimed || e.recorded == nil:
			return 0, c.refuse(InvalidHandle, "the event %#x has no time", h)
		case !e.recorded.done:
			return 0, NotReady
		default:
			times = append(times, e.recorded.at)
		}
	}
	return times[1] - times[0], Success
}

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
