package fio

import (
	"math"

	"ferry/runtime/edit"
)

type recordState uint8

const (
	betweenRecords recordState = iota
	readingRecord
	writingRecord
)

// record is the current record of a formatted file. It outlasts a nonadvancing statement.
type record struct {
	state    recordState
	in       []byte // the whole record being read
	start    int64  // its offset in the file
	out      []byte // the part being written that the stream does not have yet
	sent     int    // the length of the part before that
	column   int    // the position in either, from 0
	tabLimit int
}

// readRecord makes the next record current.
func (f *file) readRecord() (err error) {
	r := &f.record
	r.start = f.tell()
	if f.access == direct {
		r.in, err = f.view(int(f.recl))
		if f.nextRecord++; err == nil && len(r.in) == 0 {
			err = errNoRecord
		}
	} else {
		r.in, err = f.line()
	}
	r.state, r.column, r.tabLimit = pick(err == nil, readingRecord, betweenRecords), 0, 0
	return err
}

func (t *transfer) readRecord() (err error) {
	if t.internal == nil {
		return t.file.readRecord()
	}
	r := t.record
	r.in, err = t.internal.read()
	r.column, r.tabLimit = 0, 0
	return err
}

func (r *record) startWriting() {
	r.state, r.out, r.sent, r.column, r.tabLimit = writingRecord, r.out[:0], 0, 0, 0
}

// room returns how many more bytes fit in the record being written.
func (f *file) room() int {
	return int(min(f.recl, math.MaxInt)) - f.record.sent - f.record.column
}

// place moves text that was appended to the record at start to the current column.
func (t *transfer) place(start int) error {
	if r := t.record; r.column == start && int64(r.sent+len(r.out)) <= t.file.recl {
		r.column = len(r.out)
		return nil
	}
	return t.displace(start)
}

func (t *transfer) displace(start int) error {
	r := t.record
	n := len(r.out) - start
	if n > t.file.room() && n > 0 {
		r.out = r.out[:start]
		return errEOR
	}
	switch {
	case n == 0:
	case r.column > start:
		r.out = edit.Repeat(r.out, ' ', r.column-start)
		copy(r.out[r.column:], r.out[start:start+n])
		edit.Fill(r.out[start:r.column], ' ')
	case r.column < start:
		copy(r.out[r.column:], r.out[start:])
		r.out = r.out[:max(start, r.column+n)]
	}
	r.column += n
	return nil
}

// put writes text at the current column.
func put[Text string | []byte](t *transfer, text Text) error {
	start := len(t.record.out)
	t.record.out = append(t.record.out, text...)
	return t.place(start)
}

// writeRecord ends the record being written.
func (f *file) writeRecord() error {
	r := &f.record
	r.state = betweenRecords
	if f.access == direct {
		f.nextRecord++
		r.out = edit.Repeat(r.out, ' ', int(f.recl)-len(r.out))
		return f.write(r.out)
	}
	r.out = append(r.out, '\n')
	if f.extend(r.out) {
		return nil
	}
	if err := f.write(r.out); err != nil {
		return err
	}
	return f.endHere()
}

// endHere makes what was just written the last thing in the file.
func (f *file) endHere() error {
	if f.standard {
		return nil
	}
	return f.truncate()
}

func (t *transfer) writeRecord() error {
	if t.internal != nil {
		return t.internal.write(t.record.out)
	}
	return t.file.writeRecord()
}

// nextRecord goes on to another record within a statement.
func (t *transfer) nextRecord() error {
	if t.reading {
		return t.readRecord()
	}
	err := t.writeRecord()
	t.record.startWriting()
	return err
}

// sendPart hands the stream what a nonadvancing statement wrote, up to the current column.
func (f *file) sendPart() error {
	r := &f.record
	n := min(r.column, r.column+f.room())
	r.out = edit.Repeat(r.out, ' ', n-len(r.out))
	if n == len(r.out) && f.extend(r.out) {
		r.out, r.sent, r.column = r.out[:0], r.sent+n, 0
		return nil
	}
	err := f.write(r.out[:n])
	r.out, r.sent, r.column = append(r.out[:0], r.out[n:]...), r.sent+n, 0
	if err != nil || f.access != sequential {
		return err
	}
	return f.endHere()
}

// offset returns the position in the file as the program sees it.
func (f *file) offset() int64 {
	if r := &f.record; r.state == readingRecord {
		return r.start + int64(min(r.column, len(r.in)))
	}
	return f.tell()
}

// leaveRecord ends a record that a nonadvancing statement left current (F2018 12.3.4.2).
func (f *file) leaveRecord() error {
	if f.record.state == writingRecord {
		return f.writeRecord()
	}
	f.record.state = betweenRecords
	return nil
}

// interruptRecord is leaveRecord for a transfer elsewhere, before which a stream gets no line feed.
func (f *file) interruptRecord() error {
	if r := &f.record; r.state == writingRecord && f.access == streamAccess {
		r.state = betweenRecords
		return f.write(r.out)
	}
	return f.leaveRecord()
}

// enterCurrentRecord starts a statement where a nonadvancing one has stopped.
func (t *transfer) enterCurrentRecord() error {
	switch f, r := t.file, t.record; {
	case t.reading && r.state == readingRecord:
		r.tabLimit = r.column
	case t.reading:
		if err := f.interruptRecord(); err != nil {
			return err
		}
		return t.readRecord()
	case r.state == readingRecord:
		if f.seekable {
			if err := f.seek(f.offset()); err != nil {
				return err
			}
		}
		r.startWriting()
	}
	return nil
}

// rest returns what is left of the record being read.
func (r *record) rest() []byte { return r.in[min(r.column, len(r.in)):] }
