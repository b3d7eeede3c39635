package main

// #include "check.h"
import "C"

import (
	"fmt"
	"strings"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/checker"
	"ferry/runtime/halt"
)

// These fail to compile if check.h and the Go structs differ in size.
var (
	_ [C.sizeof_struct_ferry_check_log]byte     = [unsafe.Sizeof(checker.Log{})]byte{}
	_ [C.sizeof_struct_ferry_check_globals]byte = [unsafe.Sizeof(checker.Globals{})]byte{}
	_ [C.sizeof_struct_ferry_check_caller]byte  = [unsafe.Sizeof(checker.Caller{})]byte{}
)

// theChecker is set when the devices of a checked program start.
var theChecker *checker.Checker

func checkGlobals() *checker.Globals {
	return (*checker.Globals)(unsafe.Pointer(&C.ferry_check_globals))
}

func isChecked() bool { return checkGlobals().Arena != 0 }

func checkedCaller() checker.Caller {
	caller := C.ferry_check_caller()
	return *(*checker.Caller)(unsafe.Pointer(&caller))
}

// startChecker makes theChecker, and returns an environment in which the device is sim.
func startChecker(getenv func(string) string) (func(string) string, error) {
	if name := strings.TrimSpace(getenv("FERRY_DEVICE")); name != "" && !strings.EqualFold(name, "sim") {
		return nil, fmt.Errorf("FERRY_DEVICE=%s: a program built with -fsanitize=offload runs only on sim", name)
	}
	options := checker.Options{Caller: checkedCaller}
	switch mode := getenv("FERRY_CHECK"); mode {
	case "", "stop":
		options.Report = func(text string) { halt.Exit(halt.ErrorStatus, text) }
	case "continue":
		options.Report, goesOn = halt.Print, true
	default:
		return nil, fmt.Errorf("FERRY_CHECK=%s: expected stop or continue", mode)
	}
	theChecker = checker.New((*[abi.ShadowChunks]uintptr)(unsafe.Pointer(&C.ferry_shadow)), checkGlobals(), options)
	return func(name string) string {
		if name == "FERRY_DEVICE" {
			return "sim"
		}
		return getenv(name)
	}, nil
}

// goesOn says that a fault does not end the run.
var goesOn bool

func checking() *checker.Checker {
	devices(nil)
	return theChecker
}

func useOf(site unsafe.Pointer, name *byte, access int32, subscripts unsafe.Pointer) checker.Use {
	return checker.Use{Site: (*abi.Site)(site), Name: name, Access: abi.Access(access), Subscripts: unsafe.Slice((*int64)(subscripts), abi.MaxSubscripts)}
}

//export ferry_go_check_drain
func ferry_go_check_drain() { theChecker.Drain() }

//export ferry_go_check_access
func ferry_go_check_access(site unsafe.Pointer, name *byte, access int32, address, bytes uintptr, subscripts unsafe.Pointer) {
	if fault := checking().Access(useOf(site, name, access, subscripts), address, bytes); fault != nil {
		if !goesOn {
			C.ferry_check_await_turn()
		}
		theChecker.Report(fault)
	}
}

//export ferry_go_check_carry
func ferry_go_check_carry(to, from, bytes uintptr) { theChecker.Carry(to, from, bytes) }

//export ferry_go_check_free
func ferry_go_check_free(site unsafe.Pointer, name *byte, address, bytes uintptr) {
	theChecker.Free((*abi.Site)(site), abi.CString(name), address, bytes)
}

//export ferry_go_check_unknown
func ferry_go_check_unknown(site unsafe.Pointer, address uintptr, bytes int64) uintptr {
	return theChecker.Unknown((*abi.Site)(site), address, bytes)
}

//export ferry_go_check_buffer
func ferry_go_check_buffer(site unsafe.Pointer, name *byte, access int32, descriptor unsafe.Pointer, bytes int64, subscripts unsafe.Pointer) {
	checking().Buffer(useOf(site, name, access, subscripts), (*abi.Descriptor)(descriptor), bytes)
}

//export ferry_go_check_transfer
func ferry_go_check_transfer(site unsafe.Pointer, step, owner int32, key, detail int64) {
	checking().Step((*abi.Site)(site), abi.TransferStep(step), abi.Owner(owner), key, detail)
}

//export ferry_go_check_kernel
func ferry_go_check_kernel(thread int32) int32 { return theChecker.EnterKernel(int(thread)) }
