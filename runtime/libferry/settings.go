package main

// #include <fenv.h>
// #include <stdint.h>
// #include "backtrace.h"
import "C"

import (
	"ferry/runtime/abi"
	"ferry/runtime/fio"
)

// This compiles only if the traps have C's values.
var _ = [1]struct{}{}[(C.FE_INVALID^abi.TrapInvalid)|(C.FE_DIVBYZERO^abi.TrapZero)|(C.FE_OVERFLOW^abi.TrapOverflow)|
	(C.FE_UNDERFLOW^abi.TrapUnderflow)|(C.FE_INEXACT^abi.TrapInexact)]

// goConfigure returns the traps, which can be enabled only outside Go.
//
//export goConfigure
func goConfigure(bits C.int32_t) C.int32_t {
	settings := abi.Settings(bits)
	fio.BigEndian = settings&abi.BigEndianFiles != 0
	summarized ^= settings >> abi.SummaryShift
	if settings&abi.Backtraces != 0 {
		C.ferry_enable_backtraces()
	}
	return C.int32_t(settings & abi.Traps)
}
