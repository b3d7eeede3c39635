package abi

// Settings are the options that a main program was compiled with and that act on the whole run.
type Settings int32

// The settings. The traps have the values of the exceptions in C's fenv.h, which are the processor's.
const (
	TrapInvalid   Settings = 1 << 0
	TrapDenormal  Settings = 1 << 1
	TrapZero      Settings = 1 << 2
	TrapOverflow  Settings = 1 << 3
	TrapUnderflow Settings = 1 << 4
	TrapInexact   Settings = 1 << 5
	Traps                  = TrapInvalid | TrapDenormal | TrapZero | TrapOverflow | TrapUnderflow | TrapInexact

	BigEndianFiles Settings = 1 << 8
	Backtraces     Settings = 1 << 9

	// UsualSummary has the exceptions that STOP warns of (F2018 11.4). Inexact is raised by nearly every program.
	UsualSummary = TrapInvalid | TrapZero | TrapOverflow | TrapUnderflow
	// SummaryShift is where the settings list the exceptions for which STOP does the opposite.
	SummaryShift = 16
)
