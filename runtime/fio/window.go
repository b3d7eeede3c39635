package fio

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// Entering Go costs more than a small unformatted record does. So after such a statement the unit opens a window
// on its buffer, through which the library's C does more of the same for as long as they fit (see window.c).

// window has the layout that window.c expects.
type window struct {
	// state is 0, or the key of the unit that the window is open on, with the bits below.
	// Whoever sets windowBusy has the other fields and the stream to itself.
	state  atomic.Int64
	stream *stream
	marker int64 // the size of a record marker, or 0 unless access is sequential
	recl   int64 // or 0 unless access is direct
	swap   bool
	_      [3]int64 // the rest of a cache line
}

const (
	windowBusy = 1 << iota
	windowWriting
	windowOpen
	windowKeyShift = iota
)

// WindowCount is the number of windows. A unit's is chosen by the low bits of its number.
const WindowCount = 64

var windows [WindowCount]window

// Windows returns the address of the first window.
func Windows() uintptr { return uintptr(unsafe.Pointer(&windows)) }

func (u *unit) window() (w *window, key int64) {
	return &windows[u.number&(WindowCount-1)], u.number<<windowKeyShift | windowOpen
}

// openWindow follows a successful unformatted statement. The unit must be locked.
func (u *unit) openWindow(reading bool) {
	f := u.file
	if f.unbuffered || f.access != direct && f.recl != noLimit || u.queue.active.Load() {
		return
	}
	// The position must show which record was the latest.
	if f.access == direct && f.binary.left == f.recl {
		return
	}
	// A sequential write elsewhere than at the end would have to truncate.
	if !reading && (!f.writing || f.access == sequential && f.tell() < f.size()) {
		return
	}
	w, key := u.window()
	if old := w.state.Load(); old&windowBusy == 0 && w.state.CompareAndSwap(old, key|windowBusy) {
		w.stream, w.marker, u.lent = &f.stream, pick[int64](f.access == sequential, markerSize, 0), true
		w.recl, w.swap = pick(f.access == direct, f.recl, 0), f.swap
		w.state.Store(key | pick[int64](reading, 0, windowWriting))
	}
}

// closeWindow takes the buffer back. The unit must be locked.
func (u *unit) closeWindow() {
	if u.lent {
		u.reclaim()
	}
}

func (u *unit) reclaim() {
	u.lent = false
	for w, key := u.window(); ; runtime.Gosched() {
		state := w.state.Load()
		if state&^(windowBusy|windowWriting) != key || state&windowBusy == 0 && w.state.CompareAndSwap(state, 0) {
			break
		}
	}
	if f := u.file; f.access == direct {
		f.nextRecord = (f.tell()+f.recl-1)/f.recl + 1
	}
}
