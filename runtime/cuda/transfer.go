package cuda

import (
	"cmp"
	_ "embed"
	"slices"
	"unsafe"

	"ferry/runtime/device/memory"
)

// A call to the driver costs microseconds, whatever it copies. So small pieces go by
// way of page-locked memory, and one kernel carries them to or from their places.
// A copy to or from pageable memory may make the host wait, so on a queue large ones go that way too.
const (
	largeBytes  = 64 << 10 // a piece of this size is worth a call of its own
	fewRuns     = 2        // so many calls cost no more than the kernel
	copyThreads = 128
	wordBytes   = 8
	// pieceOverhead is the most staging memory that a piece takes beyond its bytes.
	pieceOverhead = wordBytes + 2*orderBytes
	batchOverhead = wordBytes + orderBytes
	orderBytes    = unsafe.Sizeof(copyOrder{})
	// partBytes is as much of a large piece as is staged at once. It keeps the parts aligned.
	partBytes = stagingBytes - 256
)

//go:embed copy.ptx
var copyPTX string

// A copyOrder is the work of one block of the kernel in copy.ptx, or a step of the host's copier.
type copyOrder struct{ to, from, bytes uintptr }

// A run is adjacent or overlapping pieces, with their offset in staging memory.
type run struct {
	extent
	offset uintptr
}

// transfer copies pieces in order.
func (d *Device) transfer(direction memory.Direction, pieces []memory.Piece) {
	q := d.current()
	defer q.release()
	awaited := q.followDeliveries(pieces)
	if q.synchronous && awaited != nil {
		q.wait()
		awaited = nil
	}
	q.startTiming()
	if direction == memory.ToHost || awaited == nil {
		q.move(direction, pieces, direction == memory.ToHost && !q.synchronous)
	} else {
		for rest := pieces; len(rest) > 0; {
			n := slices.Index(awaited, !awaited[0])
			if n < 0 {
				n = len(rest)
			}
			q.move(direction, rest[:n], awaited[0])
			rest, awaited = rest[n:], awaited[n:]
		}
	}
	switch q.stopTiming(); {
	case direction == memory.ToDevice && q.mayWaitLater():
	case q.synchronous && (q.working || q.Timed):
		q.wait()
	case !q.synchronous && direction == memory.ToHost:
		q.expect(slices.Clone(pieces))
	}
}

// move starts to copy pieces. With inTurn it is the stream that reads or writes the program's memory, when it gets there.
func (q *queue) move(direction memory.Direction, pieces []memory.Piece, inTurn bool) {
	for len(pieces) > 0 {
		n, room := smallPrefix(pieces)
		if n > 0 {
			q.moveStaged(direction, pieces[:n], room, inTurn)
		} else {
			q.moveLarge(direction, pieces[0], inTurn)
		}
		pieces = pieces[max(n, 1):]
	}
}

func (q *queue) moveLarge(direction memory.Direction, p memory.Piece, inTurn bool) {
	if q.synchronous {
		if !q.moveBulk(direction, p) {
			q.copy(direction, uintptr(p.Host), extent{p.Device, p.Bytes})
		}
		return
	}
	for done := uintptr(0); done < p.Bytes; done += partBytes {
		part := memory.Piece{Host: unsafe.Add(p.Host, done), Device: p.Device + done, Bytes: min(p.Bytes-done, partBytes)}
		q.moveStaged(direction, []memory.Piece{part}, part.Bytes+pieceOverhead+batchOverhead, inTurn)
	}
}

// smallPrefix returns how many of the first pieces are small and can be staged together, and in how much room.
func smallPrefix(pieces []memory.Piece) (n int, room uintptr) {
	for room = batchOverhead; n < len(pieces); n++ {
		bytes := pieces[n].Bytes
		if bytes >= largeBytes || room+bytes+pieceOverhead > stagingBytes {
			break
		}
		room += bytes + pieceOverhead
	}
	return n, room
}

func (q *queue) copy(direction memory.Direction, host uintptr, device extent) {
	if direction == memory.ToDevice {
		q.enqueue(cuMemcpyHtoDAsync, device.address, host, device.bytes, q.stream)
	} else {
		q.enqueue(cuMemcpyDtoHAsync, host, device.address, device.bytes, q.stream)
	}
}

// layOut joins pieces into runs that do not overlap, and places those from an offset on.
// It returns each piece's offset too. Offsets are aligned as the device's addresses are.
func layOut(pieces []memory.Piece, start uintptr) (runs []run, offsets []uintptr, end uintptr) {
	order := make([]int, len(pieces))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(pieces[i].Device, pieces[j].Device) })
	offsets, end = make([]uintptr, len(pieces)), start
	for _, i := range order {
		p := pieces[i]
		if n := len(runs); n == 0 || p.Device > runs[n-1].address+runs[n-1].bytes {
			runs = append(runs, run{extent{p.Device, 0}, end + (p.Device-end)%wordBytes})
		}
		r := &runs[len(runs)-1]
		r.bytes = max(r.bytes, p.Device+p.Bytes-r.address)
		offsets[i], end = r.offset+p.Device-r.address, r.offset+r.bytes
	}
	return runs, offsets, end
}

func (q *queue) moveStaged(direction memory.Direction, pieces []memory.Piece, room uintptr, inTurn bool) {
	q.makeRoom(room)
	runs, offsets, end := layOut(pieces, q.staged)
	list := alignUp(end, wordBytes)
	orders := unsafe.Slice((*copyOrder)(memory.Pointer(q.staging.host+list)), len(pieces)+1)[:0]
	for i, p := range pieces {
		switch staged := q.staging.host + offsets[i]; {
		case p.Bytes == 0:
		case direction == memory.ToDevice:
			orders = append(orders, copyOrder{staged, uintptr(p.Host), p.Bytes})
		default:
			orders = append(orders, copyOrder{uintptr(p.Host), staged, p.Bytes})
		}
	}
	orders = append(orders, copyOrder{})
	if direction == memory.ToDevice {
		q.copyOnHost(orders, inTurn)
	}
	q.moveRuns(direction, runs, list+uintptr(len(orders))*orderBytes)
	if direction == memory.ToHost {
		if !inTurn {
			q.wait()
		}
		q.copyOnHost(orders, inTurn)
	}
}

// copyOnHost copies between staging memory and the program's, now or in the stream's order.
func (q *queue) copyOnHost(orders []copyOrder, inTurn bool) {
	if inTurn {
		q.enqueue(cuLaunchHostFunc, q.stream, hostCopier(), uintptr(unsafe.Pointer(&orders[0])))
		return
	}
	for _, o := range orders {
		copy(memory.Bytes(o.to, o.bytes), memory.Bytes(o.from, o.bytes))
	}
}

// moveRuns copies between staging memory and the device. The kernel's orders go at the offset given.
func (q *queue) moveRuns(direction memory.Direction, runs []run, offset uintptr) {
	orders := unsafe.Slice((*copyOrder)(memory.Pointer(q.staging.host+offset)), len(runs))[:0]
	for _, r := range runs {
		switch {
		case len(runs) <= fewRuns || r.bytes >= largeBytes:
			q.copy(direction, q.staging.host+r.offset, r.extent)
		case direction == memory.ToDevice:
			orders = append(orders, copyOrder{r.address, q.staging.device + r.offset, r.bytes})
		default:
			orders = append(orders, copyOrder{q.staging.device + r.offset, r.address, r.bytes})
		}
	}
	if len(orders) > 0 {
		list := q.staging.device + offset
		q.launch(q.copyKernel(), int64(len(orders)), copyThreads, &list)
	}
	q.staged = offset + uintptr(len(orders))*orderBytes
}

func (q *queue) copyKernel() uintptr {
	q.code.Lock()
	defer q.code.Unlock()
	if q.copier == 0 {
		q.copier = q.function(q.load(&terminated(copyPTX)[0]), &terminated("ferry_copy")[0])
	}
	return q.copier
}
