// Package fio carries out Fortran's input/output statements (F2018 12 and 13).
//
// Execute takes a statement in the form that package abi describes. Files,
// list-directed output and IOSTAT values are compatible with gfortran's.
// Any thread may execute statements; a unit serves one statement at a time.
package fio

import (
	"sync"
	"unsafe"

	"ferry/runtime/abi"
)

// Execute runs a plan and returns its IOSTAT value. Thread is any nonzero
// number that identifies the calling thread. If the statement fails and does
// not handle the condition, the error is an *Error that should end the program.
func Execute(plan, words unsafe.Pointer, thread uintptr) (int32, error) {
	head := (*[2]byte)(plan)
	stmt, flags := abi.Statement(head[0]), abi.Flags(head[1])
	var in decoder
	in.plan, in.words, in.nextByte, in.nextWord = plan, words, len(head), 1
	if stmt > abi.StmtResume {
		return executeAuxiliary(&in, stmt, flags, thread)
	}
	place := (*int64)(words)
	var u *unit
	var err error
	if stmt == abi.StmtResume {
		u = unitNumbered(*place)
		u.acquire()
	} else {
		in.skip(2) // OpSpecifier, SpecUnit
		if u = in.recentUnit(); u == nil || flags&abi.MayLinger != 0 || u.queue.active.Load() {
			u, err = claimUnit(&in, u, stmt == abi.StmtRead, flags, thread)
		} else if u.lock.Lock(); !u.isIdle() {
			err = u.contend(thread)
		}
		if err != nil {
			return refuse(in, flags, err)
		} else if u == nil {
			return 0, nil
		}
		t := u.current()
		t.specs.decode(&in)
		err = t.begin(u, stmt == abi.StmtRead, flags, thread)
	}
	// The items are run from here because a processor predicts only so many nested returns, and entering Go takes ten.
	t, last := u.current(), abi.OpEnd
	if err == nil {
		last, err = t.items(&in)
	}
	if last == abi.OpPause {
		if *place = u.number; u.child != nil {
			u.child.paused = true
		}
		u.pause(t.thread)
		return 0, nil
	}
	return u.conclude(t, err)
}

// claimUnit claims a transfer's unit, which is the next datum unless it is given. It returns nil if it has queued the transfer.
func claimUnit(in *decoder, u *unit, reading bool, flags abi.Flags, thread uintptr) (_ *unit, err error) {
	if u == nil {
		var where datum
		if in.datum(&where); where.base == abi.Character {
			return claimInternal(&where)
		}
		if u, err = lookUp(where.integer()); err != nil {
			return nil, err
		}
	}
	if flags&abi.MayLinger != 0 && u.postpone(*in, reading, thread) {
		return nil, nil
	}
	return u, u.claimSettled(thread)
}

// conclude ends a transfer, which has failed if err is not nil, and releases the unit.
func (u *unit) conclude(t *transfer, err error) (int32, error) {
	if u.child != nil {
		err = u.child.finish(err)
	} else if err = t.finish(err); u.flushExpected > 0 && err == nil && u.lendForFlush() || t.flags&abi.Edited != 0 {
		u.verbatim = false
	} else if err == nil {
		u.lendAfter(t)
	}
	if err != nil {
		return u.fail(t, err)
	}
	u.release()
	return 0, nil
}

// fail reports the error that has ended a transfer, and releases the unit.
func (u *unit) fail(t *transfer, err error) (int32, error) {
	defer u.release()
	status, fatal := t.specs.report(asError(err), t.flags)
	if fatal != nil {
		return status, u.describe(fatal)
	}
	return status, nil
}

// refuse reports the failure of a statement that could not claim its unit.
func refuse(in decoder, flags abi.Flags, err error) (int32, error) {
	var specs specifiers
	specs.decode(&in)
	return specs.report(asError(err), flags)
}

var spareSpecifiers = sync.Pool{New: func() any { return new(specifiers) }}

// executeAuxiliary runs a statement that transfers no data.
func executeAuxiliary(in *decoder, stmt abi.Statement, flags abi.Flags, thread uintptr) (int32, error) {
	specs := spareSpecifiers.Get().(*specifiers)
	defer spareSpecifiers.Put(specs)
	specs.decode(in)
	var err error
	switch {
	case stmt == abi.StmtOpen && specs.has(abi.SpecNewUnit):
		err = openNewUnit(specs)
	case stmt == abi.StmtInquire && !specs.has(abi.SpecUnit):
		err = inquireByName(specs)
	default:
		err = onUnit(stmt, specs, thread)
	}
	if err == nil {
		return 0, nil
	}
	return specs.report(asError(err), flags)
}

var unitStatements = [...]func(*unit, *specifiers) error{
	abi.StmtOpen:      (*unit).open,
	abi.StmtClose:     (*unit).close,
	abi.StmtInquire:   (*unit).inquire,
	abi.StmtRewind:    (*unit).rewind,
	abi.StmtBackspace: (*unit).backspace,
	abi.StmtEndfile:   (*unit).endfile,
	abi.StmtFlush:     (*unit).flush,
}

func onUnit(stmt abi.Statement, specs *specifiers, thread uintptr) error {
	u, err := lookUp(specs.integer(abi.SpecUnit))
	switch {
	case err != nil && stmt == abi.StmtInquire:
		return (&inquiry{}).answer(specs)
	case err != nil:
		return err
	case stmt == abi.StmtWait:
		return u.queue.wait(specs)
	case stmt == abi.StmtInquire && u.queue.answerPending(specs):
		return nil
	case stmt == abi.StmtInquire && u.internal != nil:
		return failure(statusInquireInternal, "Cannot INQUIRE about an internal file")
	}
	if err := u.claimSettled(thread); err != nil {
		return err
	}
	defer u.release()
	if u.child != nil && stmt != abi.StmtInquire && stmt != abi.StmtFlush {
		return failure(statusRecursive, "A procedure for defined I/O cannot open, close or position its unit")
	}
	if err := unitStatements[stmt](u, specs); err != nil {
		return u.describe(err)
	}
	u.lendAfterAuxiliary(stmt)
	return nil
}
