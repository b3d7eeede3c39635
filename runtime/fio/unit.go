package fio

import (
	"math"
	"sync"
	"sync/atomic"
)

// firstNewUnit is the first number that NEWUNIT= gives out; it counts down.
const firstNewUnit = -10

// unit is a unit number, connected or not. It lasts as long as the program.
type unit struct {
	// The lock is never held while the program's own code runs, so the units
	// can be flushed whenever that stops.
	lock     sync.Mutex
	owner    uintptr   // the thread whose statement is paused here, or 0
	vacated  sync.Cond // signals that owner is 0 again
	number   int64
	file     *file
	internal *internalFile
	transfer transfer

	child      *child // the innermost procedure for defined I/O that is running
	spareChild *child
	lent       int64  // the use of a window that may lead to the file's buffer, or 0
	part       stream // the record being read, for ForReadingPart
	verbatim   bool   // the latest transfer had the flag of that name
	queue      queue

	flushExpected int // after each of this many more transfers
}

// units holds every unit that the program has mentioned.
var units struct {
	sync.Mutex
	byNumber map[int64]*unit
	recent   [256]atomic.Pointer[unit] // by the low byte of the number; needs no lock
}

// isUnitNumber reports whether a number is one that can name an external unit.
func isUnitNumber(number int64) bool {
	return number <= firstNewUnit && number >= math.MinInt32 || number >= 0 && number <= math.MaxInt32
}

func newUnit(number int64) *unit {
	u := &unit{number: number}
	u.vacated.L, u.queue.progress.L = &u.lock, &u.queue.mutex
	return u
}

// recentUnit returns a unit if it can be found without the lock.
func recentUnit(number int64) *unit {
	if u := units.recent[byte(number)].Load(); u != nil && u.number == number {
		return u
	}
	return nil
}

func unitNumbered(number int64) *unit {
	if u := recentUnit(number); u != nil {
		return u
	}
	units.Lock()
	defer units.Unlock()
	u := units.byNumber[number]
	if u == nil {
		u = newUnit(number)
		u.preconnect()
		register(u)
	}
	units.recent[byte(number)].Store(u)
	return u
}

// register adds a unit to the table, which must be locked.
func register(u *unit) {
	if units.byNumber == nil {
		units.byNumber = map[int64]*unit{}
	}
	units.byNumber[u.number] = u
}

// acquire locks the unit, and so its file.
func (u *unit) acquire() {
	u.lock.Lock()
	u.closeWindow()
}

// lookUp finds the unit that a statement names.
func lookUp(number int64) (*unit, error) {
	if !isUnitNumber(number) {
		return nil, failure(statusBadUnit, "Bad unit number %d", number)
	}
	return unitNumbered(number), nil
}

// claim gives a thread the use of the unit until it calls release.
func (u *unit) claim(thread uintptr) error {
	if u.lock.Lock(); u.isIdle() {
		return nil
	}
	return u.contend(thread)
}

// isIdle reports whether whoever has locked the unit has thereby claimed it.
func (u *unit) isIdle() bool { return u.owner == 0 && u.internal == nil && u.lent == 0 }

// contend is the rest of claim, for a locked unit that is not idle.
func (u *unit) contend(thread uintptr) error {
	for u.owner != 0 && u.owner != thread {
		u.vacated.Wait()
	}
	u.closeWindow()
	var err error
	switch {
	case u.owner != 0 && (u.child == nil || u.child.paused):
		err = failure(statusRecursive, "Recursive I/O on unit %d: a function in an I/O list uses it too", u.number)
	case u.owner == 0 && u.internal != nil:
		err = errNotNewUnit
	default:
		return nil
	}
	u.lock.Unlock()
	return err
}

// current returns the transfer that the unit's next call belongs to.
func (u *unit) current() *transfer {
	if u.child != nil {
		return &u.child.transfer
	}
	return &u.transfer
}

// release ends a statement. A child's leaves the unit to its parent.
func (u *unit) release() {
	if u.child != nil {
		u.child.paused = false
		u.lock.Unlock()
		return
	}
	if u.owner != 0 {
		u.owner = 0
		u.vacated.Broadcast()
	}
	u.lock.Unlock()
	if u.internal != nil {
		recycleInternal(u)
	}
}

// pause keeps the unit for a thread while the program's own code runs.
func (u *unit) pause(thread uintptr) {
	u.owner = thread
	u.lock.Unlock()
}
