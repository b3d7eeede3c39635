package fio

import (
	"math"
	"sync"
	"sync/atomic"

	"ferry/runtime/abi"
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
	u.vacated.L = &u.lock
	return u
}

func unitNumbered(number int64) *unit {
	if u := units.recent[byte(number)].Load(); u != nil && u.number == number {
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

// claimFor gives a thread the external or internal unit that UNIT= names.
func claimFor(where *datum, thread uintptr) (*unit, error) {
	if where.base == abi.Character {
		return claimInternal(where)
	}
	return claim(where.integer(), thread)
}

// claim gives a thread the use of a unit until it calls release.
func claim(number int64, thread uintptr) (*unit, error) {
	if !isUnitNumber(number) {
		return nil, failure(statusBadUnit, "Bad unit number %d", number)
	}
	u := unitNumbered(number)
	u.lock.Lock()
	for u.owner != 0 {
		if u.owner == thread {
			u.lock.Unlock()
			return nil, failure(statusRecursive, "Recursive I/O on unit %d: a function in an I/O list uses it too", number)
		}
		u.vacated.Wait()
	}
	return u, nil
}

func (u *unit) release() {
	if u.owner != 0 {
		u.owner = 0
		u.vacated.Broadcast()
	}
	u.lock.Unlock()
	if u.internal != nil {
		recycleInternal(u)
	}
}

// pause keeps the unit for its statement, and returns what resume needs.
func (u *unit) pause(thread uintptr) int64 {
	u.owner = thread
	u.lock.Unlock()
	return u.number
}

func resume(number int64) *unit {
	u := unitNumbered(number)
	u.lock.Lock()
	return u
}
