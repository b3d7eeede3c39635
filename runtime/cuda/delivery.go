package cuda

import (
	"ferry/runtime/device/memory"
	"ferry/runtime/device/ordered"
)

// A delivery is host bytes that a queue has yet to fill.
type delivery struct {
	lo, hi uintptr
	done   *fence
}

// deliveries has the latest delivery to each byte. An earlier one to the same byte comes before it on the device.
type deliveries struct {
	byAddress ordered.Map[delivery]
	batches   int // not yet done
}

func hostRange(p memory.Piece) (lo, hi uintptr) { return uintptr(p.Host), uintptr(p.Host) + p.Bytes }

// each visits the deliveries to some bytes of a piece, from the last. A visit may remove its delivery.
func (ds *deliveries) each(p memory.Piece, visit func(delivery)) {
	for lo, hi := hostRange(p); lo < hi; {
		d := ds.byAddress.Floor(hi - 1)
		if d.hi <= lo {
			return
		}
		visit(d)
		hi = d.lo
	}
}

func (ds *deliveries) add(p memory.Piece, done *fence) {
	lo, hi := hostRange(p)
	keep := func(d delivery) {
		if d.lo < d.hi {
			ds.byAddress.Insert(d.lo, d)
		}
	}
	ds.each(p, func(d delivery) {
		ds.byAddress.Delete(d.lo)
		keep(delivery{d.lo, lo, d.done})
		keep(delivery{hi, d.hi, d.done})
	})
	keep(delivery{lo, hi, done})
}

func (ds *deliveries) remove(p memory.Piece, done *fence) {
	ds.each(p, func(d delivery) {
		if d.done == done {
			ds.byAddress.Delete(d.lo)
		}
	})
}

// expect notes that the work now on the queue fills the host's side of some pieces, which it keeps.
func (q *queue) expect(pieces []memory.Piece) {
	done := q.fence()
	q.books.Lock()
	q.deliveries.batches++
	for _, p := range pieces {
		q.deliveries.add(p, done)
	}
	q.books.Unlock()
	q.whenPassed(done, func() {
		q.deliveries.batches--
		for _, p := range pieces {
			q.deliveries.remove(p, done)
		}
	})
}

// followDeliveries puts the queue after the work that has yet to fill the host's side of some pieces.
// It says which pieces those are, or returns nil if there are none.
func (q *queue) followDeliveries(pieces []memory.Piece) (awaited []bool) {
	q.books.Lock()
	defer q.books.Unlock()
	if q.deliveries.batches == 0 {
		return nil
	}
	q.poll()
	for i, p := range pieces {
		q.deliveries.each(p, func(d delivery) {
			if q.follow(d.done); awaited == nil {
				awaited = make([]bool, len(pieces))
			}
			awaited[i] = true
		})
	}
	return awaited
}
