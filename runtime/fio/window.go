package fio

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
)

// Entering Go costs more than moving a few bytes does. So after a statement that edits nothing, the unit opens a window
// on its buffer, through which the library's C does more of the same for as long as they fit (see window.c).
// Any window also shows INQUIRE that the unit is connected, and where it stands.

// window has the layout that window.c expects.
type window struct {
	// state is 0, or the number of the unit that the window is open on, above the bits below.
	// Whoever sets windowBusy has the other fields and the stream to itself.
	state    atomic.Int64
	stream   *stream
	marker   int64 // the size of a record marker, or 0 unless access is sequential
	recl     int64 // or 0 unless access is direct
	previous int64 // where in the buffer the record just read begins, or negative
	size     int64 // the answer to SIZE=, or negative
	swap     bool
	_        int64 // the rest of a cache line
}

const windowBusy = 1

// The uses of a window, each a bit of its state.
const (
	ForReadingRecords = 2 << iota
	ForWritingRecords
	ForReadingLines
	ForWritingLines
	ForReadingBytes
	ForWritingBytes
	ForReadingPart // of the current record
	ForFlush       // which may have output to write
	// These only let a statement be repeated, which changes nothing.
	ForRewind
	ForInquire
	// WindowKeyShift is where the unit's number begins.
	WindowKeyShift = iota + 1
)

const (
	forRecords = ForReadingRecords | ForWritingRecords
	forLines   = ForReadingLines | ForWritingLines
	forWriting = ForWritingRecords | ForWritingLines | ForWritingBytes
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
		u.openWindow(pick[int64](t.reading, ForReadingRecords, ForWritingRecords))
	case !u.verbatim || !afterVerbatim:
	case u.file.takesLines(t.reading):
		u.openWindow(pick[int64](t.reading, ForReadingLines, ForWritingLines))
	case t.record.state == readingRecord && t.record.column < len(t.record.in):
		u.openWindow(ForReadingPart)
	}
}

// writesBeforeFlush is how many statements after one FLUSH expect another.
const writesBeforeFlush = 4

// lendForFlush follows a successful transfer soon after a FLUSH, and reports whether C can make the next. Where a
// system call leaves the processor unable to predict returns, those out of Go take half as long as the call itself.
func (u *unit) lendForFlush() bool {
	u.flushExpected--
	if f := u.file; f.regular && f.writing && !f.overhang && f.pos == len(f.buf) && f.record.state != readingRecord {
		u.openWindow(ForFlush)
	}
	return u.lent != 0
}

var repetitions = [len(unitStatements)]int64{
	abi.StmtFlush: ForFlush, abi.StmtRewind: ForRewind, abi.StmtInquire: ForInquire,
}

// lendAfterAuxiliary follows any other successful statement.
func (u *unit) lendAfterAuxiliary(stmt abi.Statement) {
	if use := repetitions[stmt]; use != 0 && u.file != nil && u.owner == 0 && u.file.record.state != readingRecord {
		u.openWindow(use)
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

func (u *unit) openWindow(use int64) {
	f, w := u.file, u.window()
	if f.unbuffered || use&forWriting != 0 && !f.writing || u.queue.active.Load() {
		return
	}
	state := u.number<<WindowKeyShift | use
	if old := w.state.Load(); old&windowBusy == 0 && w.state.CompareAndSwap(old, state|windowBusy) {
		u.lent = use
		u.furnish(w)
		w.state.Store(state)
	}
}

// furnish gives a window what its use needs.
func (u *unit) furnish(w *window) {
	f, r := u.file, &u.file.record
	w.stream, w.marker, w.recl, w.previous, w.size, w.swap = &f.stream, 0, 0, -1, -1, f.swap
	switch {
	case u.lent&forLines != 0:
		w.previous, f.inLine = r.start-f.start, r.state == writingRecord
	case u.lent == ForReadingPart:
		w.stream, u.part.buf, u.part.start, u.part.pos = &u.part, r.in, r.start, r.column
	case u.lent == ForInquire:
		w.size = f.rememberedSize()
	case u.lent&forRecords != 0 && f.access == direct:
		w.recl = f.recl
	case u.lent&forRecords != 0 && f.access == sequential:
		w.marker, w.previous = markerSize, f.binary.header-f.start
	}
}

// closeWindow takes the buffer back. The unit must be locked.
func (u *unit) closeWindow() {
	if u.lent != 0 {
		u.reclaim()
	}
}

func (u *unit) reclaim() {
	use := u.lent
	u.lent = 0
	for w := u.window(); ; runtime.Gosched() {
		state := w.state.Load()
		if state == 0 || state>>WindowKeyShift != u.number || state&windowBusy == 0 && w.state.CompareAndSwap(state, 0) {
			break
		}
	}
	switch f := u.file; {
	case use == ForFlush && !f.writing:
		u.flushExpected = writesBeforeFlush
	case use == ForReadingPart:
		f.record.column, u.part.buf = u.part.pos, nil
	case use&forRecords != 0 && f.access == direct:
		f.nextRecord = (f.tell()+f.recl-1)/f.recl + 1
	case use&forLines == 0:
	case f.inLine:
		f.record.startWriting()
		f.record.sent = 1 // With no RECL, it matters only that there is some.
	default:
		f.record.state = betweenRecords
	}
}
