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
const (
	stagingBytes = 2 << 20
	largeBytes   = 64 << 10 // a piece of this size is worth a call of its own
	fewRuns      = 2        // so many calls cost no more than the kernel
	copyThreads  = 128
	wordBytes    = 8
	// pieceOverhead is the most staging memory that a piece takes beyond its bytes.
	pieceOverhead = wordBytes + unsafe.Sizeof(copyOrder{})
)

//go:embed copy.ptx
var copyPTX string

// A copyOrder is the work of one block of the kernel in copy.ptx.
type copyOrder struct{ to, from, bytes uintptr }

// A run is adjacent or overlapping pieces, with their offset in staging memory.
type run struct {
	extent
	offset uintptr
}

// move copies pieces in order. It is done with the host's memory when it returns.
func (q *queue) move(direction memory.Direction, pieces []memory.Piece) {
	hostInUse := false
	for len(pieces) > 0 {
		n, room := smallPrefix(pieces)
		if n > 0 {
			q.moveStaged(direction, pieces[:n], room)
		} else {
			q.copy(direction, uintptr(pieces[0].Host), extent{pieces[0].Device, pieces[0].Bytes})
			n, hostInUse = 1, true
		}
		pieces = pieces[n:]
	}
	if hostInUse {
		q.wait()
	}
}

// smallPrefix returns how many of the first pieces are small and can be staged together, and in how much room.
func smallPrefix(pieces []memory.Piece) (n int, room uintptr) {
	for room = wordBytes; n < len(pieces); n++ {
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

func (q *queue) moveStaged(direction memory.Direction, pieces []memory.Piece, room uintptr) {
	if q.staging.host == 0 {
		q.staging = q.pin(stagingBytes)
	}
	if q.staged+room > stagingBytes {
		q.wait()
	}
	runs, offsets, end := layOut(pieces, q.staged)
	both := func(i int) (host, staged []byte) {
		return unsafe.Slice((*byte)(pieces[i].Host), pieces[i].Bytes), memory.Bytes(q.staging.host+offsets[i], pieces[i].Bytes)
	}
	if direction == memory.ToDevice {
		for i := range pieces {
			host, staged := both(i)
			copy(staged, host)
		}
	}
	q.moveRuns(direction, runs, alignUp(end, wordBytes))
	if direction == memory.ToHost {
		q.wait()
		for i := range pieces {
			copy(both(i))
		}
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
	q.staged = offset + uintptr(len(orders))*unsafe.Sizeof(copyOrder{})
}

func (q *queue) copyKernel() uintptr {
	q.code.Lock()
	defer q.code.Unlock()
	if q.copier == 0 {
		q.copier = q.function(q.load(&terminated(copyPTX)[0]), &terminated("ferry_copy")[0])
	}
	return q.copier
}
