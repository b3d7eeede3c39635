package fio

import (
	"io"
	"syscall"

	"ferry/runtime/abi"
)

// These are the GNU procedures that treat a unit as a C stream. Each gives -1 if it fails.

func withFile(number int64, thread uintptr, use func(*file) (int64, error)) int64 {
	u, err := lookUp(number)
	if err != nil {
		return -1
	}
	if u.queue.drain(); u.claim(thread) != nil {
		return -1
	}
	defer u.release()
	if u.file == nil {
		return -1
	}
	result, err := use(u.file)
	return pick(err == nil, result, -1)
}

// FlushUnit is CALL FLUSH, which ignores a unit that is not connected. It reports a failure on standard error.
func FlushUnit(number int64) {
	u, err := lookUp(number)
	if err != nil {
		return
	}
	u.queue.drain()
	u.acquire()
	defer u.lock.Unlock()
	if u.file == nil {
		return
	}
	if err := u.file.refresh(); err != nil {
		u.reportLoss(err)
		return
	}
	u.lendAfterAuxiliary(abi.StmtFlush)
}

// Descriptor returns the descriptor of a unit's file, which then holds all that was written.
func Descriptor(number int64, thread uintptr) int64 {
	FlushUnit(number)
	return withFile(number, thread, func(f *file) (int64, error) {
		if f.sharing == sharedDescriptor {
			return int64(f.fd), nil
		}
		f.sharing = sharedDescriptor
		return int64(f.fd), first(f.flush(), f.place(f.tell()))
	})
}

// Tell returns the offset of a unit in its file.
func Tell(number int64, thread uintptr) int64 {
	return withFile(number, thread, func(f *file) (int64, error) { return f.offset(), nil })
}

// leaveForBytes stands the stream where the program takes the file to be, with no current record.
func (f *file) leaveForBytes() error {
	r, offset := &f.record, f.offset()
	state := r.state
	r.state, f.afterEnd = betweenRecords, false
	if state == writingRecord {
		return f.write(r.out)
	}
	return f.seek(offset)
}

// Seek moves a unit as C's fseek does.
func Seek(number, offset int64, whence int, thread uintptr) int64 {
	return withFile(number, thread, func(f *file) (int64, error) {
		if err := f.leaveForBytes(); err != nil {
			return 0, err
		}
		switch whence {
		case io.SeekStart:
		case io.SeekCurrent:
			offset += f.tell()
		case io.SeekEnd:
			offset += f.size()
		default:
			offset = -1
		}
		if offset < 0 {
			return 0, syscall.EINVAL
		}
		return 0, f.seek(offset)
	})
}

// MoveByte reads or writes the one byte of value.
func MoveByte(number int64, value []byte, reading bool, thread uintptr) int64 {
	return withFile(number, thread, func(f *file) (int64, error) {
		if f.action == pick(reading, writeOnly, readOnly) {
			return 0, syscall.EBADF
		}
		if err := f.leaveForBytes(); err != nil {
			return 0, err
		}
		var err error
		if reading {
			err = f.read(value)
		} else if err = f.write(value); err == nil && f.unbuffered {
			err = f.flush()
		}
		if err == nil && f.unit.owner == 0 && f.access != direct {
			f.unit.openWindow(pick[int64](reading, ForReadingBytes, ForWritingBytes))
		}
		return 0, err
	})
}
