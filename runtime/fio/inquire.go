package fio

import (
	"syscall"

	"golang.org/x/sys/unix"

	"ferry/runtime/abi"
)

// inquiry is what INQUIRE asks about.
type inquiry struct {
	exists bool
	file   *file  // if connected
	path   string // if asked by name
	size   int64  // of a file that exists and is not connected
}

func (u *unit) inquire(specs *specifiers) error {
	return answer(specs, inquiry{exists: u.number >= 0 || u.file != nil, file: u.file})
}

func inquireByName(specs *specifiers) error {
	q := inquiry{path: specs.path()}
	var info syscall.Stat_t
	if q.exists = syscall.Stat(q.path, &info) == nil; !q.exists {
		return answer(specs, q)
	}
	q.size = info.Size
	for _, f := range openFiles() {
		if f.identity != identify(&info) {
			continue
		}
		f.unit.queue.drain()
		f.unit.acquire()
		defer f.unit.lock.Unlock()
		q.file = f.unit.file
		break
	}
	return answer(specs, q)
}

func yesNo(truth bool) string { return pick(truth, "YES", "NO") }

func answer(specs *specifiers, q inquiry) error {
	specs.setLogical(abi.SpecExist, q.exists)
	specs.setLogical(abi.SpecOpened, q.file != nil)
	specs.setLogical(abi.SpecPending, false)
	q.answerUnconnected(specs)
	if q.file == nil {
		return nil
	}
	q.file.answerConnection(specs)
	q.file.answerModes(specs)
	return q.file.answerPosition(specs)
}

// answerUnconnected gives the answers that hold unless a connection has others.
func (q inquiry) answerUnconnected(specs *specifiers) {
	for _, key := range []abi.Specifier{
		abi.SpecAccess, abi.SpecAction, abi.SpecAsynchronous, abi.SpecBlank, abi.SpecConvert, abi.SpecDecimal,
		abi.SpecDelim, abi.SpecForm, abi.SpecPad, abi.SpecPosition, abi.SpecRound, abi.SpecSign,
	} {
		specs.setText(key, "UNDEFINED")
	}
	for _, key := range []abi.Specifier{
		abi.SpecDirect, abi.SpecEncoding, abi.SpecFormatted, abi.SpecRead, abi.SpecReadWrite,
		abi.SpecSequential, abi.SpecStream, abi.SpecUnformatted, abi.SpecWrite,
	} {
		specs.setText(key, "UNKNOWN")
	}
	specs.setInteger(abi.SpecNumber, -1)
	specs.setInteger(abi.SpecRecl, -1)
	specs.setInteger(abi.SpecNextRec, 0)
	specs.setInteger(abi.SpecSize, pick(q.exists && q.path != "", q.size, -1))
	specs.setLogical(abi.SpecNamed, q.path != "")
	if q.path == "" {
		return
	}
	specs.setText(abi.SpecName, q.path)
	for key, mode := range map[abi.Specifier]uint32{
		abi.SpecRead: unix.R_OK, abi.SpecWrite: unix.W_OK, abi.SpecReadWrite: unix.R_OK | unix.W_OK,
	} {
		if specs.has(key) {
			specs.setText(key, yesNo(unix.Access(q.path, mode) == nil))
		}
	}
}

func (s *specifiers) setChoice(key abi.Specifier, choice uint8) { s.setText(key, choices[key][choice]) }

func (s *specifiers) setFlag(key abi.Specifier, flag bool) { s.setChoice(key, pick[uint8](flag, 1, 0)) }

func (f *file) answerConnection(specs *specifiers) {
	specs.setInteger(abi.SpecNumber, f.unit.number)
	specs.setLogical(abi.SpecNamed, !f.scratch)
	if !f.scratch {
		specs.setText(abi.SpecName, f.path)
	}
	specs.setChoice(abi.SpecAccess, uint8(f.access))
	specs.setChoice(abi.SpecAction, uint8(f.action))
	specs.setFlag(abi.SpecForm, f.formatted)
	specs.setFlag(abi.SpecAsynchronous, f.asynchronous)
	specs.setText(abi.SpecConvert, pick(f.swap, "BIG_ENDIAN", "LITTLE_ENDIAN"))
	specs.setText(abi.SpecSequential, yesNo(f.access == sequential))
	specs.setText(abi.SpecDirect, yesNo(f.access == direct))
	specs.setText(abi.SpecStream, yesNo(f.access == streamAccess))
	specs.setText(abi.SpecFormatted, yesNo(f.formatted))
	specs.setText(abi.SpecUnformatted, yesNo(!f.formatted))
	specs.setText(abi.SpecRead, yesNo(f.action != writeOnly))
	specs.setText(abi.SpecWrite, yesNo(f.action != readOnly))
	specs.setText(abi.SpecReadWrite, yesNo(f.action == readWrite))
	if specs.has(abi.SpecRecl) {
		largest := int64(1)<<(8*min(specs.data[abi.SpecRecl].size, 8)-1) - 1
		specs.setInteger(abi.SpecRecl, pick(f.access == streamAccess, -2, min(f.recl, largest)))
	}
}

func (f *file) answerModes(specs *specifiers) {
	if !f.formatted {
		specs.setText(abi.SpecEncoding, "UNDEFINED")
		return
	}
	specs.setFlag(abi.SpecEncoding, f.utf8)
	specs.setFlag(abi.SpecBlank, f.modes.BlankZero)
	specs.setFlag(abi.SpecDecimal, f.modes.Comma)
	specs.setFlag(abi.SpecPad, f.modes.pad)
	specs.setChoice(abi.SpecDelim, uint8(f.modes.delimiter%defaultDelimiter))
	specs.setChoice(abi.SpecRound, uint8(f.modes.Round))
	specs.setChoice(abi.SpecSign, uint8(f.modes.sign))
}

func (f *file) answerPosition(specs *specifiers) error {
	offset := f.offset()
	specs.setInteger(abi.SpecPos, offset+1)
	switch {
	case f.access == direct:
		specs.setInteger(abi.SpecNextRec, f.nextRecord)
	case offset == 0 && f.position != atEnd:
		specs.setChoice(abi.SpecPosition, uint8(f.position))
	default:
		specs.setText(abi.SpecPosition, pick(offset >= f.size(), "APPEND", "UNSPECIFIED"))
	}
	if !specs.has(abi.SpecSize) || !f.regular {
		return nil
	}
	var info syscall.Stat_t
	if err := syscall.Fstat(int(f.fd), &info); err != nil {
		return err
	}
	specs.setInteger(abi.SpecSize, max(info.Size, pick(f.writing, f.size(), 0)))
	return nil
}
