package cuda

import (
	"cmp"
	"slices"
)

const (
	stagingBytes = 2 << 20
	// defaultStaging bounds what the queues of one GPU have in transit.
	defaultStaging = 1 << 30
)

// A filled is staging memory that a queue is done with once it has passed a fence.
type filled struct {
	pinned
	until *fence
}

// makeRoom sees that the queue's staging memory has some bytes left.
func (q *queue) makeRoom(bytes uintptr) {
	switch {
	case q.staging.host == 0:
		q.staging = q.pin(stagingBytes)
	case q.staged+bytes <= stagingBytes:
	case q.synchronous:
		q.wait()
	default:
		next := q.exchange(filled{q.staging, q.fence()})
		if q.await(next.until); next.host == 0 {
			next.pinned = q.pin(stagingBytes)
		}
		q.staging, q.staged = next.pinned, 0
	}
}

// exchange takes filled memory and gives some that is free. If none is, it gives nothing
// while there may be more, and otherwise the one that has been in use for longest.
func (q *queue) exchange(given filled) (taken filled) {
	q.books.Lock()
	defer q.books.Unlock()
	q.poll()
	q.filled = append(q.filled, given)
	i := slices.IndexFunc(q.filled, func(f filled) bool { return f.until.passed })
	if i < 0 && uintptr(len(q.filled))*stagingBytes < cmp.Or(q.limits.StagingBytes, defaultStaging) {
		return filled{}
	}
	i = max(i, 0)
	taken = q.filled[i]
	q.filled = slices.Delete(q.filled, i, i+1)
	return taken
}
