package cuda

import (
	"time"
	"unsafe"

	"ferry/runtime/device/event"
)

// A clock times a GPU's work with events on its streams. The lock on the books guards it.
type clock struct {
	origin   uintptr // an event, which is 0 unless work is timed
	originAt time.Duration
	idle     []uintptr
	byThread map[uint32][]*event.Timing
}

// setClock ties the GPU's time to the host's, while the GPU has nothing else to do.
func (q *queue) setClock() {
	c := &q.clock
	c.origin, c.byThread = q.record(&c.idle, 0), map[uint32][]*event.Timing{}
	q.must(cuEventSynchronize, c.origin)
	c.originAt = event.Now()
}

// startTiming is called before each piece of a directive's work, of which the first counts.
func (q *queue) startTiming() {
	if q.Timed && q.timedFrom == 0 {
		q.books.Lock()
		defer q.books.Unlock()
		q.timedFrom = q.record(&q.clock.idle, 0)
	}
}

func (q *queue) stopTiming() {
	if q.timedFrom == 0 {
		return
	}
	c, timing := &q.clock, new(event.Timing)
	q.books.Lock()
	from, to := q.timedFrom, q.record(&c.idle, 0)
	c.byThread[q.caller.Thread] = append(c.byThread[q.caller.Thread], timing)
	q.books.Unlock()
	q.timedFrom, q.lastFence = 0, nil
	q.whenPassed(q.fence(), func() {
		timing.Set(c.originAt+q.elapsed(c.origin, from), q.elapsed(from, to))
		c.idle = append(c.idle, from, to)
	})
}

func (q *queue) elapsed(from, to uintptr) time.Duration {
	var milliseconds float32
	q.must(cuEventElapsedTime, uintptr(unsafe.Pointer(&milliseconds)), from, to)
	return time.Duration(float64(milliseconds) * float64(time.Millisecond))
}

// TakeTimings returns those of the kernels and copies that the calling thread has started since it last asked.
func (d *Device) TakeTimings() []*event.Timing {
	thread := d.host.Caller().Thread
	d.books.Lock()
	defer d.books.Unlock()
	defer delete(d.clock.byThread, thread)
	return d.clock.byThread[thread]
}
