package cuda

import (
	"slices"
	"unsafe"
)

// A fence is a point in the work of a queue. A nil one has been passed.
// The device's lock on its books guards each fence, and each queue's list of those not known to be passed.
type fence struct {
	queue  *queue
	event  uintptr
	passed bool
	then   []func()
}

// fence returns the point after all the work that the queue has now.
func (q *queue) fence() *fence {
	if q.lastFence != nil && !q.lent {
		return q.lastFence
	}
	q.books.Lock()
	defer q.books.Unlock()
	q.pollQueue(q)
	q.lastFence = &fence{queue: q, event: q.record(&q.plainEvents, eventDisableTiming)}
	q.fences = append(q.fences, q.lastFence)
	return q.lastFence
}

// record puts an event on the stream, an idle one if there is any. The caller holds the books.
func (q *queue) record(idle *[]uintptr, flags uintptr) (event uintptr) {
	if n := len(*idle); n > 0 {
		event, *idle = (*idle)[n-1], (*idle)[:n-1]
	} else {
		q.must(cuEventCreate, uintptr(unsafe.Pointer(&event)), flags)
	}
	q.must(cuEventRecord, event, q.stream)
	return event
}

// whenPassed has an action done, with the books held, once the host knows that f has been passed.
func (d *Device) whenPassed(f *fence, action func()) {
	d.books.Lock()
	defer d.books.Unlock()
	if f.passed {
		action()
	} else {
		f.then = append(f.then, action)
	}
}

// pass notes that the first n fences of a queue have been passed. The caller holds the books.
func (d *Device) pass(q *queue, n int) {
	for _, f := range q.fences[:n] {
		for _, action := range f.then {
			action()
		}
		d.plainEvents = append(d.plainEvents, f.event)
		f.passed, f.then = true, nil
	}
	q.fences = q.fences[n:]
}

// isDone asks about an event or a stream without waiting.
func (q *queue) isDone(query entry, handle uintptr) bool {
	r := q.driver.call(query, handle)
	if r != errorNotReady {
		q.check(query, r)
	}
	return r == success
}

// pollQueue finds out how far a queue has got. The caller holds the books.
func (q *queue) pollQueue(other *queue) {
	for len(other.fences) > 0 && q.isDone(cuEventQuery, other.fences[0].event) {
		q.pass(other, 1)
	}
}

// poll is pollQueue for all numbered queues.
func (q *queue) poll() {
	for i := range q.numbered {
		q.pollQueue(&q.numbered[i])
	}
}

// follow puts the queue's later work after some fences. The caller holds the books.
func (q *queue) follow(fences ...*fence) {
	for _, f := range fences {
		if f != nil && !f.passed && f.queue != q && f != q.lastFollowed {
			q.enqueue(cuStreamWaitEvent, q.stream, f.event, 0)
			q.lastFollowed = f
		}
	}
}

// await returns when f has been passed.
func (q *queue) await(f *fence) {
	q.books.Lock()
	passed := f == nil || f.passed
	q.books.Unlock()
	if passed {
		return
	}
	q.must(cuEventSynchronize, f.event) // If another thread has used it again by now, this only takes longer.
	q.books.Lock()
	q.pass(f.queue, slices.Index(f.queue.fences, f)+1)
	q.books.Unlock()
	q.replay()
}

// Passed implements memory.Fence.
func (f *fence) Passed() bool {
	q := f.queue.current()
	defer q.release()
	q.books.Lock()
	defer q.books.Unlock()
	q.pollQueue(f.queue)
	return f.passed
}

// Await implements memory.Fence.
func (f *fence) Await() {
	q := f.queue.current()
	defer q.release()
	q.await(f)
}
