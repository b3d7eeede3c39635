package fio

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
)

// Entering Go costs more than moving a few bytes does. So after a statement that edits nothing, the unit opens a window
// on its buffer, through which the library's C does more of the same for as long as they fit (see window.c).

// window has the layout that window.c expects.
type window struct {
	// state is 0, or the number of the unit that the window is open on, above the bits below.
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
	windowForRecords
	windowForLines
	windowForBytes
	windowKeyShift = iota
)

// WindowCount is the number of windows. A unit's is chosen by the low bits of its number.
const WindowCount = 64

var windows [WindowCount]window

// Windows returns the address of the first window.
func Windows() uintptr { return uintptr(unsafe.Pointer(&windows)) }

func (u *unit) window() *window { return &windows[u.number&(WindowCount-1)] }

// lendAfter follows a successful transfer. The unit must be locked.
func (u *unit) lendAfter(t *transfer) {
	// A lone line among edited ones is not worth a window.
	afterVerbatim := u.verbatim
	u.verbatim = t.flags&abi.Verbatim != 0
	switch {
	case t.style == unformatted && u.file.takesRecords(t.reading):
		u.openWindow(windowForRecords, t.reading)
	case u.verbatim && afterVerbatim && u.file.takesLines(t.reading):
		u.openWindow(windowForLines, t.reading)
	}
}

// takesRecords reports whether window.c knows all that an unformatted transfer has to do.
func (f *file) takesRecords(reading bool) bool {
	if f.access == direct {
		return f.binary.left < f.recl // or else the position does not show which record was the latest
	}
	// A sequential write elsewhere than at the end would have to truncate.
	return f.recl == noLimit && (reading || f.access == streamAccess || f.atEnd())
}

// takesLines is the same for a verbatim transfer.
func (f *file) takesLines(reading bool) bool {
	switch r := &f.record; {
	case f.recl != noLimit:
		return false
	case reading:
		return f.modes.pad && r.state == betweenRecords
	default:
		return (f.atEnd() || f.standard && f.pos == len(f.buf)) && (r.state == betweenRecords || len(r.out) == 0)
	}
}

func (u *unit) openWindow(use int64, reading bool) {
	f, w := u.file, u.window()
	if f.unbuffered || !reading && !f.writing || u.queue.active.Load() {
		return
	}
	state := u.number<<windowKeyShift | use | pick[int64](reading, 0, windowWriting)
	if old := w.state.Load(); old&windowBusy == 0 && w.state.CompareAndSwap(old, state|windowBusy) {
		w.stream, w.marker, w.recl, w.swap = &f.stream, pick[int64](f.access == sequential, markerSize, 0), pick(f.access == direct, f.recl, 0), f.swap
		u.lent, f.inLine = true, f.record.state == writingRecord
		w.state.Store(state)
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
	for w := u.window(); ; runtime.Gosched() {
		state := w.state.Load()
		if state == 0 || state>>windowKeyShift != u.number || state&windowBusy == 0 && w.state.CompareAndSwap(state, 0) {
			break
		}
	}
	switch f := u.file; {
	case f.access == direct:
		f.nextRecord = (f.tell()+f.recl-1)/f.recl + 1
	case f.inLine:
		f.record.startWriting()
		f.record.sent = 1 // With no RECL, it matters only that there is some.
	default:
		f.record.state = betweenRecords
	}
}
