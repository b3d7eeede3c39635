package device

import (
	"unsafe"

	"ferry/runtime/device/mapping"
	"ferry/runtime/device/memory"
)

// A Place is an address on a device, or on the host if Table is nil.
type Place struct {
	Table   *mapping.Table
	Address uintptr
}

// A run is some bytes at offsets from the two places of a copy.
type run struct{ to, from, bytes uintptr }

// Copy copies raw bytes between any two places.
func Copy(to, from Place, bytes uintptr) {
	if bytes > 0 {
		copyRuns(to, from, []run{{bytes: bytes}})
	}
}

// A Rect is a box inside an array whose last dimension varies fastest, as in C.
type Rect struct {
	Place
	Offsets, Dimensions []uintptr
}

func (r *Rect) fits(volume []uintptr) bool {
	for i, n := range volume {
		if n > r.Dimensions[i] || r.Offsets[i] > r.Dimensions[i]-n {
			return false
		}
	}
	return true
}

// CopyRect is omp_target_memcpy_rect. It reports whether the volume lies inside both arrays.
func CopyRect(to, from Rect, elemBytes uintptr, volume []uintptr) bool {
	if len(volume) == 0 || !to.fits(volume) || !from.fits(volume) {
		return false
	}
	var runs []run
	var visit func(dim int, toIndex, fromIndex uintptr)
	visit = func(dim int, toIndex, fromIndex uintptr) {
		toIndex = toIndex*to.Dimensions[dim] + to.Offsets[dim]
		fromIndex = fromIndex*from.Dimensions[dim] + from.Offsets[dim]
		if dim == len(volume)-1 {
			runs = append(runs, run{toIndex * elemBytes, fromIndex * elemBytes, volume[dim] * elemBytes})
			return
		}
		for i := range volume[dim] {
			visit(dim+1, toIndex+i, fromIndex+i)
		}
	}
	visit(0, 0, 0)
	copyRuns(to.Place, from.Place, runs)
	return true
}

func copyRuns(to, from Place, runs []run) {
	if to.Table == nil && from.Table == nil {
		for _, r := range runs {
			copy(memory.Bytes(to.Address+r.to, r.bytes), memory.Bytes(from.Address+r.from, r.bytes))
		}
		return
	}
	if to.Table == from.Table && to.Table.Queued() != nil {
		for _, r := range runs {
			to.Table.Queued().CopyWithin(to.Address+r.to, from.Address+r.from, r.bytes)
		}
		return
	}
	pieces := make([]memory.Piece, len(runs))
	for i, r := range runs {
		switch {
		case from.Table == nil:
			pieces[i].Host = memory.Pointer(from.Address + r.from)
		case to.Table == nil:
			pieces[i].Host = memory.Pointer(to.Address + r.to)
		default: // From one device to another, by way of the host.
			pieces[i].Host = unsafe.Pointer(unsafe.SliceData(make([]byte, r.bytes)))
		}
		pieces[i].Device, pieces[i].Bytes = from.Address+r.from, r.bytes
	}
	if from.Table != nil {
		from.Table.Move(memory.ToHost, pieces)
	}
	if from.Table != nil && to.Table != nil {
		from.Table.Settle()
	}
	if to.Table != nil {
		for i, r := range runs {
			pieces[i].Device = to.Address + r.to
		}
		to.Table.Move(memory.ToDevice, pieces)
	}
}
