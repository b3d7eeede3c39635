package main

// #include "check.h"
import "C"

import (
	"fmt"
	"strings"
	"sync"
	"time"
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
	options := checker.Options{Caller: checkedCaller, Hold: func(string) {}}
	switch mode := getenv("FERRY_CHECK"); mode {
	case "", "stop":
		options.Report = func(text string) { halt.Exit(halt.ErrorStatus, text) }
		options.Hold = holdLastWords
	case "continue":
		options.Report, goesOn = halt.Print, true
	default:
		return nil, fmt.Errorf("FERRY_CHECK=%s: expected stop or continue", mode)
	}
	theChecker = checker.New(checkGlobals(), options)
	halt.Preempt = func() string {
		pause := func() { time.Sleep(grace) }
		if goesOn {
			theChecker.Abandon(pause)
			return ""
		}
		return theChecker.FirstHeld(pause)
	}
	return func(name string) string {
		if name == "FERRY_DEVICE" {
			return "sim"
		}
		return getenv(name)
	}, nil
}

// Parallel code runs on after a fault, with wrong values. If those make it stop, other
// threads get a grace in which to meet an earlier fault. If they keep it from ending, patience runs out.
const grace, patience = time.Second, 10 * time.Second

var startPatience = sync.OnceFunc(func() { time.AfterFunc(patience, theChecker.Conclude) })

func holdLastWords(text string) {
	C.ferry_check_keep_words(C.CString(text))
	startPatience()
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

//export ferry_go_check_conclude
func ferry_go_check_conclude() { theChecker.Conclude() }

//export ferry_go_check_settle
func ferry_go_check_settle(address, bytes uintptr) { theChecker.Settle(address, bytes) }

//export ferry_go_check_window
func ferry_go_check_window(launch int32, address uintptr, access int32, out unsafe.Pointer) {
	*(*checker.Window)(out) = theChecker.OpenWindow(launch, address, abi.Access(access))
}

//export ferry_go_check_expose
func ferry_go_check_expose(address uintptr, bytes int64) { checking().Expose(address, bytes) }

// ferry_go_check_access reports whether the access is a fault that will end the run.
//
//export ferry_go_check_access
func ferry_go_check_access(site unsafe.Pointer, name *byte, access int32, address, bytes uintptr, subscripts unsafe.Pointer) bool {
	fault := checking().Access(useOf(site, name, access, subscripts), address, bytes)
	if fault != nil {
		theChecker.Report(fault)
	}
	return fault != nil && !goesOn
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
