package driver

import (
	"fmt"

	"ferry/tests/fakecuda/machine"
)

// A Result is a CUresult.
type Result int32

// The results, as cuda.h numbers them.
const (
	Success            Result = 0
	InvalidValue       Result = 1
	OutOfMemory        Result = 2
	NotInitialized     Result = 3
	NoDevice           Result = 100
	InvalidDevice      Result = 101
	InvalidContext     Result = 201
	UnsupportedLimit   Result = 215
	InvalidPTX         Result = 218
	InvalidHandle      Result = 400
	NotFound           Result = 500
	NotReady           Result = 600
	IllegalAddress     Result = 700
	IllegalInstruction Result = 715
	MisalignedAddress  Result = 716
	InvalidPC          Result = 718
	LaunchFailed       Result = 719
)

// Names spells each result, after "CUDA_ERROR_".
var Names = map[Result]string{
	InvalidValue: "INVALID_VALUE", OutOfMemory: "OUT_OF_MEMORY", NotInitialized: "NOT_INITIALIZED",
	NoDevice: "NO_DEVICE", InvalidDevice: "INVALID_DEVICE", InvalidContext: "INVALID_CONTEXT",
	UnsupportedLimit: "UNSUPPORTED_LIMIT", InvalidPTX: "INVALID_PTX", InvalidHandle: "INVALID_HANDLE",
	NotFound: "NOT_FOUND", NotReady: "NOT_READY", IllegalAddress: "ILLEGAL_ADDRESS",
	IllegalInstruction: "ILLEGAL_INSTRUCTION", MisalignedAddress: "MISALIGNED_ADDRESS",
	InvalidPC: "INVALID_PC", LaunchFailed: "LAUNCH_FAILED",
}

var faultResults = map[machine.FaultKind]Result{
	machine.IllegalAddress: IllegalAddress, machine.MisalignedAddress: MisalignedAddress,
	machine.InvalidCall: InvalidPC, machine.Trap: LaunchFailed, machine.Undefined: IllegalInstruction,
}

// refuse explains a misuse, which the real driver would leave as a bare number.
func (d *Driver) refuse(r Result, format string, args ...any) Result {
	_, _ = fmt.Fprintf(d.Complaints, "libcuda stand-in: "+format+"\n", args...)
	return r
}
