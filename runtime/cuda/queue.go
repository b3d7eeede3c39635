package cuda

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
)

// maxStreams is as many as a GPU runs at once. Queues beyond that share streams, which only adds order.
const maxStreams = 32

// A queue is a stream with the memory that its work needs. Each OpenACC queue has one.
// So has each host thread for its synchronous work, which lets target tasks overlap.
// The main thread's is CUDA's default stream, which waits for the others, as they do for it.
type queue struct {
	turn    sync.Mutex
	created atomic.Bool
	*Device
	caller Caller // whose turn it is
	fences []*fence

	synchronous      bool
	stream           uintptr
	lent             bool   // the program has the stream, and may put work on it unseen
	working          bool   // it has had work since it was last waited for
	launches         int    // constructs among that work
	lastFence        *fence // nil if there has been work since
	lastFollowed     *fence
	timedFrom        uintptr // an event
	staging          pinned
	staged           uintptr // the bytes of staging in use
	scratch, buffers extent
	outgrown         []uintptr
	params           [abi.MaxParamBytes / 8]uintptr
	param            *uintptr // the list of parameters that the driver reads
}

func (d *Device) queueFor(c Caller, number int32) *queue {
	if number == abi.NoQueue {
		return &d.ofThreads[c.Thread%maxStreams]
	}
	return &d.numbered[uint32(number)%maxStreams]
}

// current starts a turn on the queue of the directive in progress.
func (d *Device) current() *queue {
	c := d.host.Caller()
	q := d.queueFor(c, c.Queue).begin(c)
	if q.synchronous && c.Thread != 0 {
		q.followTasks()
	}
	return q
}

// begin gives the calling thread the queue and the GPU's context until release.
func (q *queue) begin(c Caller) *queue {
	runtime.LockOSThread()
	q.turn.Lock()
	q.caller = c
	q.start.Do(q.startDevice)
	q.must(cuCtxSetCurrent, q.context)
	if !q.created.Load() {
		if q != &q.ofThreads[0] {
			q.must(cuStreamCreate, uintptr(unsafe.Pointer(&q.stream)), 0)
		}
		q.created.Store(true)
	}
	return q
}

func (q *queue) startDevice() {
	q.must(cuDevicePrimaryCtxRetain, uintptr(unsafe.Pointer(&q.context)), uintptr(q.handle))
	if q.Timed {
		q.must(cuCtxSetCurrent, q.context)
		q.setClock()
	}
	q.started.Store(true)
}

func (q *queue) release() {
	q.turn.Unlock()
	runtime.UnlockOSThread()
}

//go:uintptrescapes
func (q *queue) must(e entry, args ...uintptr) { q.check(e, q.driver.call(e, args...)) }

func (q *queue) check(e entry, r result) {
	if r == success {
		return
	}
	if !r.isKernelFault() {
		q.fail(q.driver.failure(e, r))
	}
	q.replay()
	q.stopIfEnded()
	culprit, site := "the kernel", q.latestKernel.Load()
	if site == nil {
		culprit, site = "earlier work on the GPU", q.caller.Site
	} else if q.launches != 1 || q.busy.Load() > 1 {
		culprit = "this kernel, or one that was queued before it,"
	}
	q.host.Fail(site, fmt.Errorf("%s failed: %s", culprit, q.driver.describe(r)))
}

func (q *queue) fail(err error) { q.host.Fail(q.caller.Site, err) }

// enqueue adds work to the stream.
//
//go:uintptrescapes
func (q *queue) enqueue(e entry, args ...uintptr) {
	q.noteWork()
	q.must(e, args...)
}

func (q *queue) noteWork() {
	if !q.working {
		q.reports.Lock() // They may be emptied only while no queue is busy.
		q.working = true
		q.busy.Add(1)
		q.reports.Unlock()
	}
	q.lastFence = nil
}

// wait returns when the stream's work is done, a CUDA library's included.
func (q *queue) wait() {
	q.must(cuStreamSynchronize, q.stream)
	q.rest()
}

// mayWaitLater reports whether one wait at the end of the construct will do for its copies and kernels.
// Another thread may find the data present meanwhile, but its stream comes after the main thread's.
func (q *queue) mayWaitLater() bool { return q.caller.Settles && q.caller.Thread == 0 && q.synchronous }

// Settle ends a construct. It waits for what Launch has left running.
func (d *Device) Settle() {
	if !d.unsettled.Load() {
		return
	}
	if c := d.host.Caller(); d.queueFor(c, c.Queue) == &d.ofThreads[0] {
		q := d.ofThreads[0].begin(c)
		defer q.release()
		q.wait()
	}
}

// rest notes that the stream has no work left.
func (q *queue) rest() {
	q.books.Lock()
	q.pass(q, len(q.fences))
	q.books.Unlock()
	if q == &q.ofThreads[0] && q.unsettled.Load() {
		q.unsettled.Store(false)
	}
	if q.working {
		q.working, q.launches, q.staged = false, 0, 0
		q.busy.Add(-1)
		q.replay()
	}
}

// each takes a turn on a numbered queue, or for abi.AllQueues on all. It leaves out those never used.
func (d *Device) each(c Caller, number int32, visit func(*queue)) {
	for i := range d.numbered {
		if q := &d.numbered[i]; q.created.Load() && (number == abi.AllQueues || q == d.queueFor(c, number)) {
			visit(q.begin(c))
			q.release()
		}
	}
}

// Wait has one queue, or the host for abi.NoQueue, wait for the work that another has now.
func (d *Device) Wait(awaited, waiter int32) {
	c := d.host.Caller()
	if waiter == abi.NoQueue {
		d.each(c, awaited, (*queue).wait)
		return
	}
	var fences []*fence
	d.each(c, awaited, func(q *queue) {
		if q != d.queueFor(c, waiter) {
			fences = append(fences, q.fence())
		}
	})
	if len(fences) > 0 {
		d.putAfter(waiter, fences)
	}
}

func (d *Device) putAfter(number int32, fences []*fence) {
	c := d.host.Caller()
	q := d.queueFor(c, number).begin(c)
	defer q.release()
	d.books.Lock()
	defer d.books.Unlock()
	q.follow(fences...)
}

// Test reports whether a queue, or abi.AllQueues, has no work left. It does not wait.
func (d *Device) Test(number int32) bool {
	done := true
	d.each(d.host.Caller(), number, func(q *queue) {
		if q.isDone(cuStreamQuery, q.stream) {
			q.rest()
		} else {
			done = false
		}
	})
	return done
}

// Finish waits for the work that the program has queued and not waited for.
func (d *Device) Finish() {
	if d.busy.Load() > 0 {
		d.Wait(abi.AllQueues, abi.NoQueue)
	}
}

// Stream returns the CUstream of a queue.
func (d *Device) Stream(number int32) uintptr {
	c := d.host.Caller()
	q := d.queueFor(c, number).begin(c)
	defer q.release()
	q.lent = true
	return q.stream
}
