package fio

import (
	"math/bits"
	"strings"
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
	return (&inquiry{exists: u.number >= 0 || u.file != nil, file: u.file}).answer(specs)
}

// question holds the specifiers of INQUIRE that get no answer.
const question = 1<<abi.SpecUnit | 1<<abi.SpecFile | 1<<abi.SpecID | 1<<abi.SpecIOMsg

func inquireByName(specs *specifiers) error {
	q := inquiry{path: specs.path()}
	if specs.present&^question == 1<<abi.SpecExist {
		_, errno := callOnPath(syscall.SYS_FACCESSAT, q.path, unix.F_OK, 0)
		specs.setLogical(abi.SpecExist, errno == 0)
		return nil
	}
	q.path = strings.Clone(q.path) // An answer may overwrite the variable.
	var info syscall.Stat_t
	if q.exists = syscall.Stat(q.path, &info) == nil; !q.exists {
		return q.answer(specs)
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
	return q.answer(specs)
}

func yesNo(truth bool) string { return pick(truth, "YES", "NO") }

func flagChoice(key abi.Specifier, flag bool) string { return choices[key][pick(flag, 1, 0)] }

const undefined, notKnown = "UNDEFINED", "UNKNOWN"

// answer works out only what is asked.
func (q *inquiry) answer(specs *specifiers) error {
	for asked := specs.present &^ question; asked != 0; asked &= asked - 1 {
		key := abi.Specifier(bits.TrailingZeros64(asked))
		switch f := q.file; {
		case specs.data[key].base == abi.Logical:
			specs.setLogical(key, q.truth(key))
		case key == abi.SpecName:
			if name := q.name(); name != "" {
				specs.setText(key, name)
			}
		case f == nil:
			q.answerUnconnected(specs, key)
		case specs.data[key].base == abi.Character:
			specs.setText(key, f.property(key))
		default:
			if err := f.answerNumber(specs, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *inquiry) name() string {
	if q.file == nil {
		return q.path
	}
	return pick(q.file.scratch, "", q.file.path)
}

func (q *inquiry) truth(key abi.Specifier) bool {
	return key == abi.SpecExist && q.exists || key == abi.SpecOpened && q.file != nil || key == abi.SpecNamed && q.name() != ""
}

var permissions = [...]uint32{abi.SpecRead: unix.R_OK, abi.SpecWrite: unix.W_OK, abi.SpecReadWrite: unix.R_OK | unix.W_OK}

func (q *inquiry) answerUnconnected(specs *specifiers, key abi.Specifier) {
	switch key {
	case abi.SpecPos:
	case abi.SpecNumber, abi.SpecRecl:
		specs.setInteger(key, -1)
	case abi.SpecNextRec:
		specs.setInteger(key, 0)
	case abi.SpecSize:
		specs.setInteger(key, pick(q.exists && q.path != "", q.size, -1))
	case abi.SpecRead, abi.SpecWrite, abi.SpecReadWrite:
		if q.path == "" {
			specs.setText(key, notKnown)
		} else {
			specs.setText(key, yesNo(unix.Access(q.path, permissions[key]) == nil))
		}
	case abi.SpecDirect, abi.SpecEncoding, abi.SpecFormatted, abi.SpecSequential, abi.SpecStream, abi.SpecUnformatted:
		specs.setText(key, notKnown)
	default:
		specs.setText(key, undefined)
	}
}

func (f *file) answerNumber(specs *specifiers, key abi.Specifier) (err error) {
	n := int64(-1)
	switch key {
	case abi.SpecNumber:
		n = f.unit.number
	case abi.SpecRecl:
		largest := int64(1)<<(8*min(specs.data[key].size, 8)-1) - 1
		n = pick(f.access == streamAccess, -2, min(f.recl, largest))
	case abi.SpecPos:
		n = f.offset() + 1
	case abi.SpecNextRec:
		n = pick(f.access == direct, f.nextRecord, 0)
	default:
		if f.regular {
			n, err = f.currentSize()
		}
	}
	specs.setInteger(key, n)
	return err
}

func (f *file) property(key abi.Specifier) string {
	switch key {
	case abi.SpecAccess:
		return choices[key][f.access]
	case abi.SpecAction:
		return choices[key][f.action]
	case abi.SpecForm:
		return flagChoice(key, f.formatted)
	case abi.SpecAsynchronous:
		return yesNo(f.asynchronous)
	case abi.SpecConvert:
		return pick(f.swap, "BIG_ENDIAN", "LITTLE_ENDIAN")
	case abi.SpecSequential:
		return yesNo(f.access == sequential)
	case abi.SpecDirect:
		return yesNo(f.access == direct)
	case abi.SpecStream:
		return yesNo(f.access == streamAccess)
	case abi.SpecFormatted:
		return yesNo(f.formatted)
	case abi.SpecUnformatted:
		return yesNo(!f.formatted)
	case abi.SpecRead:
		return yesNo(f.action != writeOnly)
	case abi.SpecWrite:
		return yesNo(f.action != readOnly)
	case abi.SpecReadWrite:
		return yesNo(f.action == readWrite)
	case abi.SpecPosition:
		return f.placement()
	default:
		return pick(f.formatted, f.mode(key), undefined)
	}
}

func (f *file) mode(key abi.Specifier) string {
	switch key {
	case abi.SpecEncoding:
		return flagChoice(key, f.utf8)
	case abi.SpecBlank:
		return flagChoice(key, f.modes.BlankZero)
	case abi.SpecDecimal:
		return flagChoice(key, f.modes.Comma)
	case abi.SpecPad:
		return yesNo(f.modes.pad)
	case abi.SpecDelim:
		return choices[key][f.modes.delimiter%defaultDelimiter]
	case abi.SpecRound:
		return choices[key][f.modes.Round]
	default:
		return choices[abi.SpecSign][f.modes.sign]
	}
}

func (f *file) placement() string {
	switch offset := f.offset(); {
	case f.access == direct:
		return undefined
	case offset == 0 && f.position != atEnd:
		return choices[abi.SpecPosition][f.position]
	default:
		return pick(offset >= f.size(), "APPEND", "UNSPECIFIED")
	}
}
