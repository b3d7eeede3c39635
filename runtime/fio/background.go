package fio

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
)

const (
	// backgroundSize is the least number of bytes that are worth handing to another thread.
	backgroundSize = 256 << 10
	// doneID is the ID= of a transfer that ended with its statement. Those of queued ones count up from it.
	doneID = 1
	// backgroundThread identifies the queue's goroutine, as no thread of the program could be.
	backgroundThread = ^uintptr(0)
)

// queue holds a unit's asynchronous transfers, which run one after another in the background.
type queue struct {
	active atomic.Bool // there are jobs or a failure

	mutex    sync.Mutex
	progress sync.Cond
	jobs     []*job // the first is running
	finished int64
	failure  error // of a job, until a statement reports it
}

// job is an unformatted transfer, with copies of whatever would not outlast its statement.
type job struct {
	specs   specifiers
	items   []datum
	reading bool
}

// postpone queues a transfer if it is large or must follow one that is, and reports whether it did.
func (u *unit) postpone(in decoder, reading bool, thread uintptr) bool {
	j := &job{reading: reading}
	j.specs.decode(&in)
	size, ok := j.gather(&in)
	if !ok || !u.queue.active.Load() && (size < backgroundSize || !u.allowsBackground(thread)) {
		return false
	}
	specs := j.specs
	for _, key := range []abi.Specifier{abi.SpecRec, abi.SpecPos} {
		if j.specs.has(key) {
			j.specs.data[key].detach()
		}
	}
	j.specs.present &= 1<<abi.SpecRec | 1<<abi.SpecPos

	q := &u.queue
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.active.Store(true)
	if q.jobs = append(q.jobs, j); len(q.jobs) == 1 {
		go u.work()
	}
	specs.setInteger(abi.SpecID, doneID+q.finished+int64(len(q.jobs)))
	return true
}

func (u *unit) allowsBackground(thread uintptr) bool {
	if u.claim(thread) != nil {
		return false
	}
	defer u.release()
	return u.child == nil && u.file != nil && u.file.asynchronous
}

// gather collects the items and returns their size, if all are plain.
func (j *job) gather(in *decoder) (size int, ok bool) {
	for in.peek() == abi.OpItem {
		in.skip(1)
		var d datum
		if in.datum(&d); d.missing() {
			return 0, false
		}
		if d.dims = slices.Clone(d.dims); !j.reading && d.count == 1 {
			d.detach()
		}
		j.items, size = append(j.items, d), size+d.count*d.size
	}
	return size, in.peek() == abi.OpEnd
}

// detach gives a single value storage of its own.
func (d *datum) detach() { d.address = unsafe.Pointer(unsafe.SliceData(bytes.Clone(d.element(0)))) }

// work runs jobs until there are none. After a failure the rest are dropped.
func (u *unit) work() {
	q := &u.queue
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for len(q.jobs) > 0 {
		if j := q.jobs[0]; q.failure == nil {
			q.mutex.Unlock()
			err := u.run(j)
			q.mutex.Lock()
			q.failure = err
		}
		q.jobs = q.jobs[1:]
		q.finished++
		q.active.Store(len(q.jobs) > 0 || q.failure != nil)
		q.progress.Broadcast()
	}
}

func (u *unit) run(j *job) error {
	if err := u.claim(backgroundThread); err != nil {
		return err
	}
	defer u.release()
	t := &u.transfer
	t.specs = j.specs
	err := t.begin(u, j.reading, 0, backgroundThread)
	for i := 0; i < len(j.items) && err == nil; i++ {
		err = t.move(&j.items[i])
	}
	if err = t.finish(err); err != nil {
		return u.describe(err)
	}
	return nil
}

// isPending reports whether the transfer with an ID, or any if that is 0, has yet to end. The mutex must be held.
func (q *queue) isPending(id int64) bool {
	return len(q.jobs) > 0 && (id == 0 || id > doneID+q.finished)
}

func (q *queue) await(id int64) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for q.isPending(id) {
		q.progress.Wait()
	}
}

// drain waits for every job.
func (q *queue) drain() {
	if q.active.Load() {
		q.await(0)
	}
}

func (q *queue) takeFailure() error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	err := q.failure
	if err != nil {
		// The jobs that follow a failure end at once.
		q.failure = nil
		q.active.Store(len(q.jobs) > 0)
	}
	return err
}

func (s *specifiers) id() int64 {
	if s.has(abi.SpecID) {
		return s.integer(abi.SpecID)
	}
	return 0
}

// wait is the WAIT statement.
func (q *queue) wait(specs *specifiers) error {
	q.await(specs.id())
	return q.takeFailure()
}

// answerPending answers an INQUIRE that need not wait, and reports whether it did.
func (q *queue) answerPending(specs *specifiers) bool {
	if specs.present&^(1<<abi.SpecUnit|1<<abi.SpecID|1<<abi.SpecIOMsg) != 1<<abi.SpecPending {
		return false
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	specs.setLogical(abi.SpecPending, q.isPending(specs.id()))
	return q.failure == nil
}

// claimSettled is claim for a statement that comes after all queued transfers, and reports their failure.
func (u *unit) claimSettled(thread uintptr) error {
	if u.queue.active.Load() {
		u.queue.await(0)
		if err := u.queue.takeFailure(); err != nil {
			return err
		}
	}
	return u.claim(thread)
}

// AwaitTransfers waits for every transfer that runs in the background.
func AwaitTransfers() {
	for _, f := range openFiles() {
		f.unit.queue.drain()
	}
}
