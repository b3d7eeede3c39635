package fio

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"ferry/runtime/abi"
)

// request is an OPEN statement, checked for consistency.
type request struct {
	*file
	status    existence
	anyAction bool // no ACTION=, so take what the file's permissions allow
}

// BigEndian is the default of CONVERT=. It is set before the program does any I/O.
var BigEndian bool

// parseOpen applies the specifiers to f, which holds the defaults.
func parseOpen(f *file, specs *specifiers, fresh bool) (request, error) {
	r, c := request{file: f, anyAction: !specs.has(abi.SpecAction)}, chooser{specifiers: specs}
	order := pick(f.swap || fresh && BigEndian, swapped, 0)
	choose(&c, abi.SpecStatus, &r.status)
	choose(&c, abi.SpecAccess, &f.access)
	choose(&c, abi.SpecAction, &f.action)
	choose(&c, abi.SpecPosition, &f.position)
	choose(&c, abi.SpecConvert, &order)
	if f.access == appendAccess {
		if specs.has(abi.SpecPosition) && f.position != atEnd {
			return r, failure(statusBadOption, "Conflicting ACCESS and POSITION in OPEN statement")
		}
		f.access, f.position = sequential, atEnd
	}
	if fresh {
		f.formatted = f.access == sequential
	}
	c.flag(abi.SpecForm, &f.formatted)
	c.flag(abi.SpecEncoding, &f.utf8)
	c.flag(abi.SpecAsynchronous, &f.asynchronous)
	c.modes(&f.modes)
	f.swap = order == swapped || order == bigEndian
	if specs.has(abi.SpecRecl) {
		f.recl = specs.integer(abi.SpecRecl)
	}
	if c.err != nil {
		return r, c.err
	}
	return r, r.check(specs)
}

func (r request) check(specs *specifiers) error {
	switch {
	case r.status > scratch:
		return specs.badValue(abi.SpecStatus)
	case r.recl <= 0:
		return failure(statusBadOption, "RECL parameter is non-positive in OPEN statement")
	case r.access == direct && r.recl == noLimit:
		return failure(statusMissingOption, "Missing RECL parameter in OPEN statement")
	case r.access == direct && r.position != asIs:
		return failure(statusConflict, "Cannot use POSITION with direct access files")
	case r.status == scratch && specs.has(abi.SpecFile):
		return failure(statusBadOption, "FILE parameter must not be present with STATUS='SCRATCH'")
	case !r.formatted && specs.present&(modeSpecifiers|1<<abi.SpecEncoding) != 0:
		return failure(statusConflict, "BLANK, DECIMAL, DELIM, ENCODING, PAD, ROUND and SIGN conflict with UNFORMATTED form")
	}
	return nil
}

// takenNewUnits is how many numbers NEWUNIT= need not try. A race at worst leaves one unused.
var takenNewUnits atomic.Int64

func freeNewUnit(number int64) {
	if before := firstNewUnit - number; before >= 0 && before < takenNewUnits.Load() {
		takenNewUnits.Store(before)
	}
}

func openNewUnit(specs *specifiers) error {
	taken := takenNewUnits.Load()
	for number := firstNewUnit - taken; ; number-- {
		u := unitNumbered(number)
		if !u.lock.TryLock() {
			continue
		}
		if u.file != nil {
			u.lock.Unlock()
			continue
		}
		err := u.openFresh(specs)
		u.lock.Unlock()
		if err == nil {
			takenNewUnits.CompareAndSwap(taken, firstNewUnit-number+1)
			specs.setInteger(abi.SpecNewUnit, number)
		}
		return err
	}
}

var errNotNewUnit = failure(statusBadOption, "Unit number is negative and unit was not already opened with OPEN(NEWUNIT=...)")

func (u *unit) open(specs *specifiers) error {
	switch {
	case u.file == nil && u.number < 0:
		return errNotNewUnit
	case u.file == nil:
	case !specs.has(abi.SpecFile) || u.file.isNamed(specs.path()):
		return u.file.reopen(specs)
	default:
		if err := u.disconnect(); err != nil {
			return err
		}
	}
	return u.openFresh(specs)
}

func (f *file) isNamed(path string) bool {
	var info syscall.Stat_t
	return syscall.Stat(path, &info) == nil && identify(&info) == f.identity
}

// reopen changes the modes of a connection (F2018 12.5.6.1).
func (f *file) reopen(specs *specifiers) error {
	changed := *f
	changed.position = asIs
	r, err := parseOpen(&changed, specs, false)
	if err != nil {
		return err
	}
	if r.status == newFile || r.status == replace || r.status == scratch && !f.scratch {
		return failure(statusBadOption, "OPEN of a connected unit must have a STATUS of OLD or UNKNOWN")
	}
	if f.standard {
		f.access, f.formatted, f.recl = r.access, r.formatted, r.recl
	} else if r.access != f.access || r.formatted != f.formatted || r.recl != f.recl || r.action != f.action {
		return failure(statusBadOption, "Cannot change ACCESS, ACTION, FORM or RECL of a connected unit")
	}
	f.modes, f.utf8 = r.modes, r.utf8
	if r.position == asIs || !f.seekable || f.standard {
		return nil
	}
	if err := f.leaveRecord(); err != nil {
		return err
	}
	f.afterEnd = false
	return f.seek(pick(r.position == atEnd, f.size(), 0))
}

func (u *unit) openFresh(specs *specifiers) error {
	r, err := parseOpen(newFileRecord(), specs, true)
	if err != nil {
		return err
	}
	switch r.scratch = r.status == scratch; {
	case specs.has(abi.SpecFile):
		r.path = strings.Clone(specs.path())
	case r.scratch:
	case u.number < 0:
		return failure(statusMissingOption, "NEWUNIT requires FILE or STATUS='SCRATCH'")
	default:
		r.path = defaultName(u.number)
	}
	return u.connectTo(r)
}

func defaultName(number int64) string { return fmt.Sprintf("fort.%d", number) }

// openImplicitly connects a unit that a statement uses without an OPEN.
func (u *unit) openImplicitly(formatted bool) error {
	if u.number < 0 {
		return errNotNewUnit
	}
	f := newFileRecord()
	f.path, f.formatted, f.swap = defaultName(u.number), formatted, BigEndian
	return u.connectTo(request{file: f, anyAction: true})
}

func (u *unit) connectTo(r request) error {
	fd, err := r.descriptor()
	if err == nil {
		if err = r.attach(fd); err != nil {
			_ = syscall.Close(fd) // Nothing was written.
		}
	}
	if err != nil {
		return systemFailure(err, "Cannot open file '%s'", r.path)
	}
	u.connect(r.file)
	if r.position == atEnd && r.seekable {
		return r.seek(r.size())
	}
	return nil
}

var (
	actionFlags = [...]int{readWrite: syscall.O_RDWR, readOnly: syscall.O_RDONLY, writeOnly: syscall.O_WRONLY}
	statusFlags = [...]int{
		unknown: syscall.O_CREAT,
		newFile: syscall.O_CREAT | syscall.O_EXCL,
		replace: syscall.O_CREAT | syscall.O_TRUNC,
	}
)

func (r request) descriptor() (int, error) {
	if r.scratch {
		return r.scratchDescriptor()
	}
	fd, err := r.tryOpen()
	for _, fallback := range []action{readOnly, writeOnly} {
		if err == nil || !r.anyAction || !errors.Is(err, os.ErrPermission) && !errors.Is(err, syscall.EROFS) {
			break
		}
		r.action = fallback
		if fd, failed := r.tryOpen(); failed == nil {
			return fd, nil
		}
	}
	return fd, err
}

func (r request) tryOpen() (int, error) {
	flags := actionFlags[r.action]
	if r.action != readOnly || r.status != unknown {
		flags |= statusFlags[r.status]
	}
	return openPath(r.path, flags, 0o666)
}

func openPath(path string, flags int, permissions uintptr) (int, error) {
	fd, errno := callOnPath(syscall.SYS_OPENAT, path, uintptr(flags|syscall.O_CLOEXEC), permissions)
	if errno != 0 {
		return -1, errno
	}
	return int(fd), nil
}

// scratchDescriptor opens a file that has no name, and so vanishes however the program ends.
func (r request) scratchDescriptor() (int, error) {
	r.path = os.TempDir() + "/ferry" + strconv.FormatUint(rand.Uint64(), 36)
	fd, err := openPath(r.path, actionFlags[r.action]|statusFlags[newFile], 0o600)
	if err != nil {
		r.path = os.TempDir()
		return -1, err
	}
	if err = syscall.Unlink(r.path); err != nil {
		_ = syscall.Close(fd) // Nothing was written.
	}
	return fd, err
}

func (u *unit) close(specs *specifiers) error {
	status, c := unknown, chooser{specifiers: specs}
	choose(&c, abi.SpecStatus, &status)
	f := u.file
	switch {
	case c.err != nil || specs.has(abi.SpecStatus) && status < keep:
		return specs.badValue(abi.SpecStatus)
	case f == nil:
		return nil
	case f.scratch && status == keep:
		return failure(statusBadOption, "Cannot KEEP a scratch file")
	}
	if err := u.disconnect(); err != nil || status != remove || f.scratch || f.standard {
		return err
	}
	if err := syscall.Unlink(f.path); err != nil {
		return systemFailure(err, "Cannot delete file '%s'", f.path)
	}
	return nil
}
