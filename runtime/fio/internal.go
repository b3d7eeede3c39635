package fio

import (
	"math"
	"sync"

	"ferry/runtime/edit"
)

// internalFile is a character variable in use as a file.
type internalFile struct {
	records datum
	next    int
	decoded []byte // the current record of a variable of kind 4, in UTF-8
}

// spareInternals are units for internal files. Each has a number below those of
// NEWUNIT=, so that its statement can be resumed like any other, and have children.
var spareInternals struct {
	sync.Mutex
	units []*unit
	made  int64
}

func claimInternal(variable *datum) (*unit, error) {
	if variable.missing() {
		return nil, failure(statusInternalUnit, "The internal file is not allocated")
	}
	u := spareInternal()
	u.lock.Lock()
	in := u.internal
	dims := append(in.records.dims[:0], variable.dims...)
	in.records, in.next = *variable, 0
	in.records.dims = dims
	f := u.file
	f.utf8, f.record.state, f.recl = variable.kind == 4, betweenRecords, int64(variable.size)
	return u, nil
}

func spareInternal() *unit {
	spares := &spareInternals
	spares.Lock()
	defer spares.Unlock()
	if n := len(spares.units); n > 0 {
		u := spares.units[n-1]
		spares.units = spares.units[:n-1]
		return u
	}
	spares.made++
	u := newUnit(math.MinInt32 + spares.made)
	u.internal, u.file = new(internalFile), newFileRecord()
	u.file.unit = u
	units.Lock()
	defer units.Unlock()
	register(u)
	return u
}

func recycleInternal(u *unit) {
	spareInternals.Lock()
	spareInternals.units = append(spareInternals.units, u)
	spareInternals.Unlock()
}

func (in *internalFile) exhausted() bool { return in.next >= in.records.count }

func (in *internalFile) read() ([]byte, error) {
	if in.exhausted() {
		return nil, errEnd
	}
	record := in.records.element(in.next)
	in.next++
	if in.records.kind == 4 {
		in.decoded = appendWide(in.decoded[:0], record, true)
		return in.decoded, nil
	}
	return record, nil
}

func (in *internalFile) write(text []byte) error {
	if in.exhausted() {
		return errEnd
	}
	record := in.records.element(in.next)
	in.next++
	if in.records.kind != 4 {
		edit.Fill(record[copy(record, text):], ' ')
	} else if len(storeWide(record, text, true)) > 0 {
		return errEOR
	}
	return nil
}
