package cuda

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/device/memory"
)

// The driver copies pageable memory by way of a page-locked buffer, on one thread, at a
// fraction of what the link carries. So several threads do the same for a large piece.
const (
	bulkBytes   = 4 << 20 // the least that is worth starting threads for
	parcelBytes = 1 << 20
	mostPorters = 8
	// bulkAfter is how much the GPU's copies must have moved to be worth the porters' memory, which is slow to lock.
	bulkAfter = 64 << 20
)

// A tray is page-locked memory for one parcel, with the event that follows the parcel's copy.
type tray struct {
	pinned
	event  uintptr
	parcel memory.Piece // empty unless the stream may be using the tray
}

// A porter fills or empties one tray while the stream copies the other.
type porter [2]tray

// porters are a GPU's. One queue has them at a time.
type porters struct {
	sync.Mutex
	list  []*porter
	moved uintptr
}

// A haul is one piece that porters share.
type haul struct {
	*queue
	direction memory.Direction
	piece     memory.Piece
	taken     atomic.Uintptr // bytes
	failure   atomic.Pointer[failedCall]
}

type failedCall struct {
	entry
	result
}

// moveBulk copies a piece and waits for that. It returns false if the driver had better do it.
func (q *queue) moveBulk(direction memory.Direction, p memory.Piece) bool {
	count := min(int(p.Bytes/(2*parcelBytes)), runtime.NumCPU(), max(runtime.NumCPU()/2, 2), mostPorters)
	if p.Bytes < bulkBytes || count < 2 || !q.porters.TryLock() {
		return false
	}
	defer q.porters.Unlock()
	if q.porters.moved += p.Bytes; q.porters.moved < bulkAfter {
		return false
	}
	if kind, _ := q.locate(uintptr(p.Host)); kind != memoryTypePageable {
		return false
	}
	for len(q.porters.list) < count {
		q.porters.list = append(q.porters.list, q.newPorter())
	}
	q.noteWork()
	h := &haul{queue: q, direction: direction, piece: p}
	var others sync.WaitGroup
	for _, other := range q.porters.list[1:count] {
		others.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			h.try(cuCtxSetCurrent, q.context)
			h.carry(other)
		})
	}
	h.carry(q.porters.list[0])
	others.Wait()
	if failed := h.failure.Load(); failed != nil {
		q.check(failed.entry, failed.result)
	}
	return true
}

func (q *queue) newPorter() *porter {
	p, both := new(porter), q.pin(2*parcelBytes)
	for i := range p {
		offset := uintptr(i) * parcelBytes
		p[i].pinned = pinned{both.host + offset, both.device + offset}
		q.must(cuEventCreate, uintptr(unsafe.Pointer(&p[i].event)), eventDisableTiming)
	}
	return p
}

// try leaves a failure for the directive's own thread to report.
func (h *haul) try(e entry, args ...uintptr) {
	if r := h.driver.call(e, args...); r != success {
		h.failure.CompareAndSwap(nil, &failedCall{e, r})
	}
}

func (h *haul) carry(p *porter) {
	for i := 0; ; i = 1 - i {
		h.clear(&p[i])
		start := h.taken.Add(parcelBytes) - parcelBytes
		if start >= h.piece.Bytes || h.failure.Load() != nil {
			h.clear(&p[1-i])
			return
		}
		h.send(&p[i], memory.Piece{Host: unsafe.Add(h.piece.Host, start), Device: h.piece.Device + start, Bytes: min(h.piece.Bytes-start, parcelBytes)})
	}
}

func (h *haul) send(t *tray, parcel memory.Piece) {
	if t.parcel = parcel; h.direction == memory.ToDevice {
		copyBytes(t.host, uintptr(parcel.Host), parcel.Bytes)
		h.try(cuMemcpyHtoDAsync, parcel.Device, t.host, parcel.Bytes, h.stream)
	} else {
		h.try(cuMemcpyDtoHAsync, t.host, parcel.Device, parcel.Bytes, h.stream)
	}
	h.try(cuEventRecord, t.event, h.stream)
}

func (h *haul) clear(t *tray) {
	if t.parcel.Bytes == 0 {
		return
	}
	if h.try(cuEventSynchronize, t.event); h.direction == memory.ToHost && h.failure.Load() == nil {
		copyBytes(uintptr(t.parcel.Host), t.host, t.parcel.Bytes)
	}
	t.parcel = memory.Piece{}
}
