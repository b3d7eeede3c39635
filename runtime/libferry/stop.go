package main

// #include <stdint.h>
import "C"

import (
	"strconv"
	"strings"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/halt"
)

// summarized has the exceptions that STOP warns of.
var summarized = abi.UsualSummary

var exceptions = []struct {
	flag abi.Settings
	name string
}{
	{abi.TrapInvalid, "IEEE_INVALID_FLAG"},
	{abi.TrapZero, "IEEE_DIVIDE_BY_ZERO"},
	{abi.TrapOverflow, "IEEE_OVERFLOW_FLAG"},
	{abi.TrapUnderflow, "IEEE_UNDERFLOW_FLAG"},
	{abi.TrapInexact, "IEEE_INEXACT_FLAG"},
}

func exceptionNote(raised C.int) string {
	names := ""
	for _, e := range exceptions {
		if abi.Settings(raised)&summarized&e.flag != 0 {
			names += " " + e.name
		}
	}
	if names == "" {
		return ""
	}
	return "Note: The following floating-point exceptions are signalling:" + names + "\n"
}

//export goStop
func goStop(isError, hasCode C.int32_t, code C.int64_t, text *C.char, length C.int64_t, quiet C.int32_t, raised C.int) {
	status, message := 0, "STOP "
	if isError != 0 {
		status, message = 1, "ERROR STOP "
	}
	switch {
	case text != nil:
		message += string(view(text, length)) + "\n"
	case hasCode != 0:
		status, message = int(code), message+strconv.FormatInt(int64(code), 10)+"\n"
	case isError != 0:
		message += "\n"
	default:
		message = ""
	}
	if quiet != 0 {
		halt.Exit(status, "")
	}
	halt.Exit(status, exceptionNote(raised)+message)
}

//export goFail
func goFail(site unsafe.Pointer, format *C.char, a, b, c C.int64_t) {
	values := []C.int64_t{a, b, c}
	parts := strings.Split(C.GoString(format), "%%")
	for i := range parts {
		for len(values) > 0 && strings.Contains(parts[i], "%d") {
			parts[i], values = strings.Replace(parts[i], "%d", strconv.FormatInt(int64(values[0]), 10), 1), values[1:]
		}
	}
	halt.Errorf((*abi.Site)(site), "%s", strings.Join(parts, "%"))
}

//export goExit
func goExit(status C.int32_t) { halt.Exit(int(status), "") }
