package fio

import (
	"math"

	"ferry/runtime/abi"
	"ferry/runtime/edit"
)

// style says how a statement represents its items.
type style uint8

const (
	unformatted style = iota
	explicit
	listDirected
	namelist
)

// transfer is a READ or WRITE statement in progress. Each unit reuses one.
type transfer struct {
	file     *file
	record   *record
	internal *internalFile
	binary   *binaryRecord
	thread   uintptr
	flags    abi.Flags
	style    style
	reading  bool
	advance  bool
	begun    bool // the file has been positioned, so there is a record to finish
	number   int  // of the current item, from 1
	size     int  // for SIZE=
	item     datum

	modes     modes
	editor    edit.Editor
	formatter formatter
	list      listState
	objects   []object
	specs     specifiers
}

var (
	errReadOnly = failure(statusBadAction, "Cannot write to file opened for READ")
	errNoRecord = failure(statusBadOption, "Non-existing record number")
)

// begin prepares the unit's current transfer, whose specifiers are decoded, for its items.
func (t *transfer) begin(u *unit, reading bool, flags abi.Flags, thread uintptr) error {
	t.thread, t.flags, t.reading, t.advance, t.begun, t.number, t.size = thread, flags, reading, flags&abi.Nonadvancing == 0, false, 0, 0
	switch t.style = unformatted; {
	case flags&abi.ListDirected != 0:
		t.style = listDirected
	case t.specs.has(abi.SpecFmt):
		t.style = explicit
	case t.specs.has(abi.SpecNml):
		t.style = namelist
	}
	f := u.file
	if f == nil {
		if err := u.openImplicitly(t.style != unformatted); err != nil {
			return err
		}
		f = u.file
	}
	if f.formOpen {
		f.formatted, f.formOpen = t.style != unformatted, false
	}
	if t.file != f {
		t.file, t.record, t.binary, t.internal = f, &f.record, &f.binary, u.internal
	}
	if u.child != nil {
		return u.child.begin(reading)
	}
	if err := t.check(); err != nil {
		return err
	}
	if t.specs.present&(1<<abi.SpecRec|1<<abi.SpecPos|1<<abi.SpecID) != 0 {
		if err := t.position(); err != nil {
			return err
		}
		t.specs.setInteger(abi.SpecID, doneID)
	}
	if t.style == unformatted {
		return t.beginUnformatted()
	}
	return t.beginFormatted()
}

// check compares the statement with the connection.
func (t *transfer) check() error {
	switch f := t.file; {
	case t.reading && f.action == writeOnly:
		return failure(statusBadAction, "Cannot read from file opened for WRITE")
	case !t.reading && f.action == readOnly:
		return errReadOnly
	case f.formatted == (t.style == unformatted):
		return t.checkForm()
	case f.access == direct && !t.specs.has(abi.SpecRec):
		return failure(statusMissingOption, "Direct access data transfer requires record number")
	case f.access != direct && t.specs.has(abi.SpecRec):
		return failure(statusConflict, "Record number not allowed for %s access data transfer",
			pick(f.access == sequential, "sequential", "stream"))
	case f.access != streamAccess && t.specs.has(abi.SpecPos):
		return failure(statusBadOption, "POS= is only allowed for a file opened with ACCESS='STREAM'")
	case f.afterEnd:
		return failure(statusConflict, "Sequential READ or WRITE not allowed after EOF marker, possibly use REWIND or BACKSPACE")
	}
	return nil
}

func (t *transfer) checkForm() error {
	switch {
	case t.file.formatted && t.style == unformatted:
		return failure(statusConflict, "Missing format for FORMATTED data transfer")
	case !t.file.formatted && t.style != unformatted:
		return failure(statusConflict, "Format present for UNFORMATTED data transfer")
	}
	return nil
}

// position applies REC= or POS=.
func (t *transfer) position() error {
	f := t.file
	switch {
	case f.access == direct:
		number := t.specs.integer(abi.SpecRec)
		if number < 1 || number > math.MaxInt64/f.recl {
			return failure(statusBadOption, "Record number %d is out of range", number)
		}
		f.nextRecord = number
		return f.seek((number - 1) * f.recl)
	case t.specs.has(abi.SpecPos):
		offset := t.specs.integer(abi.SpecPos) - 1
		if offset < 0 {
			return failure(statusBadOption, "POS= must be positive")
		}
		if err := f.interruptRecord(); err != nil {
			return err
		}
		return f.seek(offset)
	}
	return nil
}

// prepareEditing applies the statement's specifiers to the modes that it inherits, and starts its format.
func (t *transfer) prepareEditing(inherited *modes) error {
	t.modes = *inherited
	t.editor.Modes = inherited.Modes
	if t.specs.present&(modeSpecifiers|1<<abi.SpecAdvance) != 0 {
		c := chooser{specifiers: &t.specs}
		if t.specs.present&modeSpecifiers != 0 {
			c.modes(&t.modes)
			t.editor.Modes = t.modes.Modes
		}
		if c.flag(abi.SpecAdvance, &t.advance); c.err != nil {
			return c.err
		}
	}
	if t.style == explicit {
		return t.formatter.start(&t.specs.data[abi.SpecFmt])
	}
	t.list.reset()
	t.objects = t.objects[:0]
	return nil
}

func (t *transfer) beginFormatted() (err error) {
	if err := t.prepareEditing(&t.file.modes); err != nil {
		return err
	}
	if !t.advance && (t.style != explicit || t.internal != nil || t.file.access == direct) {
		return failure(statusConflict, "ADVANCE='NO' needs an explicit format and a sequential or stream file")
	}
	switch r := t.record; {
	case r.state != betweenRecords:
		err = t.enterCurrentRecord()
	case t.reading:
		err = t.readRecord()
	default:
		r.startWriting()
	}
	t.begun = err == nil
	return err
}

// items runs steps up to an OpEnd or an OpPause, and returns that.
func (t *transfer) items(in *decoder) (abi.Op, error) {
	for {
		var err error
		switch op := abi.Op(in.byte()); op {
		case abi.OpItem:
			in.datum(&t.item)
			err = t.move(&t.item)
		case abi.OpCounted:
			err = t.counted(in)
		case abi.OpBatch:
			err = t.batch(in)
		case abi.OpObject:
			err = t.takeObject(in.object())
		case abi.OpEnd, abi.OpPause, abi.OpSpecifier, abi.OpDefined, abi.OpDefinedBindC:
			return op, nil
		}
		if err != nil {
			return abi.OpEnd, err
		}
	}
}

// counted reads a section whose upper bound has been read by now.
func (t *transfer) counted(in *decoder) error {
	d := &t.item
	in.datum(d)
	last := d.integer()
	in.datum(d)
	lower := d.integer()
	in.datum(d)
	if upper := lower + int64(d.count) - 1; last > upper {
		return failure(statusBadValue, "Subscript %d, which was just read, is above the array's upper bound of %d", last, upper)
	}
	d.count = int(max(last, lower-1) - lower + 1)
	return t.move(d)
}

func (t *transfer) missingItem() error {
	return failure(statusBadValue, "Item %d is not allocated or not associated", t.number+1)
}

// move transfers a scalar or an array.
func (t *transfer) move(d *datum) error {
	if d.missing() {
		return t.missingItem()
	}
	if t.style == unformatted {
		if t.number++; len(d.dims) == 0 && !t.file.swap {
			return t.moveBytes(d.bytes(0, d.count*d.size))
		}
		return t.moveRuns(d)
	}
	for i := range d.count {
		t.number++
		var err error
		switch value := d.element(i); {
		case t.style == explicit && d.base != abi.Complex:
			err = t.moveField(d.base, d.kind, value)
		case t.style == explicit:
			err = t.moveFormatted(d, value)
		case t.reading:
			err = t.readListItem(d, value)
		default:
			err = t.writeListItem(d, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// finish ends the statement, which has failed if err is not nil.
func (t *transfer) finish(err error) error {
	if t.begun {
		if t.style == unformatted {
			err = t.finishUnformatted(err)
		} else {
			err = t.finishFormatted(err)
		}
		if f := t.file; f.unbuffered {
			if f.fd != 1 {
				FlushOutput()
			}
			err = first(err, f.flush())
		}
	}
	if t.specs.has(abi.SpecSize) {
		t.specs.data[abi.SpecSize].setInteger(int64(t.size))
	}
	if err != nil && asError(err).Status == abi.StatusEnd && t.internal == nil {
		// More may yet come from a terminal or a pipe.
		t.file.afterEnd = t.file.access == sequential && t.file.regular
	}
	return err
}

func first(err, later error) error { return pick(err != nil, err, later) }

// finishItems does what a formatted statement has left to do after its last item.
func (t *transfer) finishItems() error {
	switch {
	case t.style == explicit:
		return t.finishFormat()
	case t.style == namelist && t.reading:
		return t.readNamelist()
	case t.style == namelist:
		return t.writeNamelist()
	}
	return nil
}

func (t *transfer) finishFormatted(err error) error {
	if err == nil && t.style != listDirected && (t.style != explicit || !t.formatter.AtEnd()) {
		err = t.finishItems()
	}
	switch {
	case t.reading:
		if t.advance || err != nil {
			t.record.state = betweenRecords
		}
		return err
	case err != nil && len(t.record.out) == 0:
		t.record.state = pick(t.record.sent > 0, writingRecord, betweenRecords)
		return err
	case t.advance || t.internal != nil || t.file.access == direct:
		return first(err, t.writeRecord())
	}
	return first(err, t.file.sendPart())
}
