// Package fio carries out Fortran's input/output statements (F2018 12 and 13).
//
// Execute takes a statement in the form that package abi describes. Files,
// list-directed output and IOSTAT values are compatible with gfortran's.
// Any thread may execute statements; a unit serves one statement at a time.
package fio

import (
	"unsafe"

	"ferry/runtime/abi"
)

// Execute runs a plan and returns its IOSTAT value. Thread is any nonzero
// number that identifies the calling thread. If the statement fails and does
// not handle the condition, the error is an *Error that should end the program.
func Execute(plan, words unsafe.Pointer, thread uintptr) (int32, error) {
	in := decoder{plan: plan, words: words, nextWord: 1}
	stmt, flags := abi.Statement(in.byte()), abi.Flags(in.byte())
	if stmt > abi.StmtResume {
		return executeAuxiliary(in, stmt, flags, thread)
	}
	place := (*int64)(words)
	var u *unit
	var err error
	if stmt == abi.StmtResume {
		u = resume(*place)
	} else if u, err = start(&in, stmt, flags, thread); u == nil {
		return refuse(in, flags, err)
	}
	t := &u.transfer
	if err == nil {
		var last abi.Op
		if last, err = t.items(&in); err == nil && last == abi.OpPause {
			*place = u.pause(thread)
			return 0, nil
		}
	}
	if err = t.finish(err); err == nil {
		u.release()
		return 0, nil
	}
	defer u.release()
	return t.specs.report(u.describe(err), t.flags)
}

// start claims the unit of a data transfer and prepares it for the items.
func start(in *decoder, stmt abi.Statement, flags abi.Flags, thread uintptr) (*unit, error) {
	var where datum
	in.skip(2) // OpSpecifier, SpecUnit
	in.datum(&where)
	u, err := claimFor(&where, thread)
	if err != nil {
		return nil, err
	}
	t := &u.transfer
	t.specs.decode(in)
	return u, t.begin(u, stmt == abi.StmtRead, flags)
}

// refuse reports the failure of a statement that could not claim its unit.
func refuse(in decoder, flags abi.Flags, err error) (int32, error) {
	var specs specifiers
	specs.decode(&in)
	return specs.report(asError(err), flags)
}

// executeAuxiliary runs a statement that transfers no data.
func executeAuxiliary(in decoder, stmt abi.Statement, flags abi.Flags, thread uintptr) (int32, error) {
	specs := new(specifiers)
	specs.decode(&in)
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
	abi.StmtWait:      (*unit).wait,
}

func onUnit(stmt abi.Statement, specs *specifiers, thread uintptr) error {
	number := specs.integer(abi.SpecUnit)
	if stmt == abi.StmtInquire && !isUnitNumber(number) {
		return answer(specs, inquiry{})
	}
	u, err := claim(number, thread)
	if err != nil {
		return err
	}
	defer u.release()
	if err := unitStatements[stmt](u, specs); err != nil {
		return u.describe(err)
	}
	return nil
}
