package fio

import (
	"errors"
	"fmt"
	"strings"
	"syscall"

	"ferry/runtime/abi"
)

// IOSTAT values, which are gfortran's. A failed system call gives its errno.
const (
	statusOS              = 5000
	statusConflict        = 5001
	statusBadOption       = 5002
	statusMissingOption   = 5003
	statusBadUnit         = 5005
	statusFormat          = 5006
	statusBadAction       = 5007
	statusBadValue        = 5010
	statusOverflow        = 5011
	statusInternalUnit    = 5013
	statusDirectEOR       = 5015
	statusShortRecord     = 5016
	statusCorruptFile     = 5017
	statusInquireInternal = 5018
	statusRecursive       = 5020
)

// Error is a condition that stopped a statement.
type Error struct {
	Status int32
	Text   string // what IOMSG= gets
	unit   *unit  // the unit concerned, if any
	path   string
}

// Error returns the text, followed by the unit and its file.
func (e *Error) Error() string {
	switch {
	case e.unit == nil:
		return e.Text
	case e.unit.internal != nil:
		return e.Text + " (internal file)"
	case e.path == "":
		return fmt.Sprintf("%s (unit %d)", e.Text, e.unit.number)
	}
	return fmt.Sprintf("%s (unit %d, file '%s')", e.Text, e.unit.number, e.path)
}

var (
	errEnd = &Error{Status: abi.StatusEnd, Text: "End of file"}
	errEOR = &Error{Status: abi.StatusEOR, Text: "End of record"}
)

func failure(status int32, format string, args ...any) *Error {
	return &Error{Status: status, Text: fmt.Sprintf(format, args...)}
}

// systemFailure explains the failure of a system call.
func systemFailure(err error, format string, args ...any) *Error {
	e := asError(err)
	return &Error{Status: e.Status, Text: fmt.Sprintf(format, args...) + ": " + e.Text}
}

func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		text := errno.Error()
		return &Error{Status: int32(errno), Text: strings.ToUpper(text[:1]) + text[1:]}
	}
	return &Error{Status: statusOS, Text: err.Error()}
}

// describe attributes an error to the unit.
func (u *unit) describe(err error) *Error {
	e := *asError(err)
	if e.unit = u; u.file != nil {
		e.path = u.file.path
	}
	return &e
}

// report hands an error to the program, or returns it if the statement does not handle it.
func (s *specifiers) report(e *Error, flags abi.Flags) (int32, error) {
	handler := abi.HandlesError
	switch e.Status {
	case abi.StatusEnd:
		handler = abi.HandlesEnd
	case abi.StatusEOR:
		handler = abi.HandlesEOR
	}
	if flags&handler == 0 {
		return e.Status, e
	}
	s.setText(abi.SpecIOMsg, e.Text)
	return e.Status, nil
}
