package fio

import "bytes"

// positionable checks that a unit has a file which a statement may position.
func (u *unit) positionable(statement string) error {
	switch {
	case u.file == nil:
		return failure(statusBadUnit, "Cannot %s a unit that is not connected", statement)
	case u.file.access == direct:
		return failure(statusBadOption, "Cannot %s a file opened for DIRECT access", statement)
	}
	return u.file.leaveRecord()
}

func (u *unit) rewind(*specifiers) error {
	if u.file == nil {
		return nil
	}
	if err := u.positionable("REWIND"); err != nil {
		return err
	}
	f := u.file
	f.afterEnd, f.position = false, atStart
	if f.standard && f.action == writeOnly {
		return f.synchronize()
	}
	return f.restart()
}

func (u *unit) backspace(*specifiers) error {
	if err := u.positionable("BACKSPACE"); err != nil {
		return err
	}
	switch f := u.file; {
	case f.access == streamAccess && !f.formatted:
		return failure(statusConflict, "Cannot BACKSPACE an unformatted stream file")
	case f.afterEnd:
		f.afterEnd = false
		return nil
	case f.tell() == 0:
		return nil
	case f.formatted:
		return f.backspaceLine()
	default:
		return f.backspaceRecord()
	}
}

func (f *file) backspaceLine() error {
	// The last byte belongs to the line, whether or not it is a line feed.
	for end, start := f.tell()-1, int64(0); end > 0; end = start {
		// What the buffer holds is searched first, and then a page at a time.
		if start = f.start; start >= end || end > start+int64(len(f.buf)) {
			start = (end - 1) / pageSize * pageSize
		}
		if err := f.seek(start); err != nil {
			return err
		}
		text, err := f.view(int(end - start))
		if err != nil {
			return err
		}
		if i := bytes.LastIndexByte(text, '\n'); i >= 0 {
			return f.seek(start + int64(i) + 1)
		}
	}
	return f.seek(0)
}

func (f *file) backspaceRecord() error {
	for continued := true; continued; {
		end := f.tell()
		if err := f.seek(max(end-markerSize, 0)); err != nil {
			return err
		}
		var length int64
		var err error
		if length, continued, err = f.readMarker(); err != nil {
			return err
		}
		start := end - length - 2*markerSize
		if start < 0 {
			return errCorrupt
		}
		if err := f.seek(start); err != nil {
			return err
		}
	}
	return nil
}

func (u *unit) endfile(*specifiers) error {
	if u.file == nil {
		if err := u.openImplicitly(true); err != nil {
			return err
		}
		u.file.formOpen = true
	}
	if err := u.positionable("perform ENDFILE on"); err != nil {
		return err
	}
	f := u.file
	switch {
	case f.action == readOnly:
		return errReadOnly
	case f.afterEnd:
		return failure(statusConflict, "Cannot perform ENDFILE on a file already positioned after the EOF marker")
	case f.standard:
		return f.flush()
	}
	f.afterEnd = f.access == sequential
	if err := f.truncate(); err != nil || !f.overhang || f.sharing == private {
		return err
	}
	return f.flush()
}

func (u *unit) flush(*specifiers) error {
	if u.file == nil {
		return failure(-statusBadUnit, "Specified UNIT in FLUSH is not connected") // negative by F2018 12.9
	}
	return u.file.refresh()
}

// refresh is synchronize, unless the current record lies in the buffer.
func (f *file) refresh() error {
	if f.record.state == readingRecord {
		return nil
	}
	return f.synchronize()
}
