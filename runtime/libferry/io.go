package main

// #include "stream.h"
// void ferry_invoke(void *procedure, uintptr_t args);
import "C"

import (
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/fio"
	"ferry/runtime/halt"
)

// This compiles only if stream.h has the same constants.
var _ = [1]struct{}{}[(C.stmt_read^int(abi.StmtRead))|(C.stmt_write^int(abi.StmtWrite))|(C.flag_list_directed^int(abi.ListDirected))|
	(C.flag_verbatim^int(abi.Verbatim))|(C.flag_nonadvancing^int(abi.Nonadvancing))|(C.flag_edited^int(abi.Edited))|(C.spec_fmt^int(abi.SpecFmt))|
	(C.op_end^int(abi.OpEnd))|(C.op_specifier^int(abi.OpSpecifier))|(C.op_item^int(abi.OpItem))|(C.op_counted^int(abi.OpCounted))|
	(C.spec_iomsg^int(abi.SpecIOMsg))|(C.spec_pos^int(abi.SpecPos))|(C.spec_rec^int(abi.SpecRec))|
	(C.in_word^int(abi.InWord))|(C.in_plan^int(abi.InPlan))|(C.at_address^int(abi.AtAddress))|
	(C.adjacent^int(abi.Adjacent))|(C.by_descriptor^int(abi.ByDescriptor))|(C.base_integer^int(abi.Integer))|
	(C.base_complex^int(abi.Complex))|(C.base_character^int(abi.Character))|(C.window_count^fio.WindowCount)|
	(C.stmt_resume^int(abi.StmtResume))|(C.stmt_inquire^int(abi.StmtInquire))|(C.stmt_rewind^int(abi.StmtRewind))|
	(C.stmt_backspace^int(abi.StmtBackspace))|(C.stmt_flush^int(abi.StmtFlush))|
	(C.spec_unit^int(abi.SpecUnit))|(C.spec_opened^int(abi.SpecOpened))|(C.spec_size^int(abi.SpecSize))|
	(C.for_reading_records^fio.ForReadingRecords)|(C.for_writing_records^fio.ForWritingRecords)|
	(C.for_reading_lines^fio.ForReadingLines)|(C.for_writing_lines^fio.ForWritingLines)|
	(C.for_reading_bytes^fio.ForReadingBytes)|(C.for_writing_bytes^fio.ForWritingBytes)|(C.for_reading_part^fio.ForReadingPart)|
	(C.for_flush^fio.ForFlush)|(C.for_rewind^fio.ForRewind)|(C.window_key_unit^1<<fio.WindowKeyShift)]

func connectIO() {
	halt.Flush = fio.Flush
	fio.Invoke = func(procedure unsafe.Pointer, args *[8]uintptr) {
		// They are pinned, but cgo would refuse a pointer, for the others that lie beside them.
		C.ferry_invoke(procedure, C.uintptr_t(uintptr(unsafe.Pointer(args))))
	}
	C.ferry_watch_streams(C.uintptr_t(fio.Streams()))
	C.ferry_watch_windows(C.uintptr_t(fio.Windows()))
}

//export goIO
func goIO(site, plan, words unsafe.Pointer, thread C.uintptr_t) C.int32_t {
	status, err := fio.Execute(plan, words, uintptr(thread))
	if err != nil {
		halt.Errorf((*abi.Site)(site), "%v", err)
	}
	return C.int32_t(status)
}

//export goFlushOutput
func goFlushOutput() { fio.FlushOutput() }

//export goFlushAll
func goFlushAll() { fio.Flush() }

//export goFinish
func goFinish() bool { return fio.Finish() }

//export goAwaitTransfers
func goAwaitTransfers() { fio.AwaitTransfers() }

//export goFlushUnit
func goFlushUnit(unit C.int32_t) { fio.FlushUnit(int64(unit)) }

//export goUnitDescriptor
func goUnitDescriptor(unit C.int32_t, thread C.uintptr_t) C.int32_t {
	return C.int32_t(fio.Descriptor(int64(unit), uintptr(thread)))
}

//export goUnitTell
func goUnitTell(unit C.int32_t, thread C.uintptr_t) C.int64_t {
	return C.int64_t(fio.Tell(int64(unit), uintptr(thread)))
}

//export goUnitSeek
func goUnitSeek(unit C.int32_t, offset C.int64_t, whence C.int32_t, thread C.uintptr_t) C.int32_t {
	return C.int32_t(fio.Seek(int64(unit), int64(offset), int(whence), uintptr(thread)))
}

//export goUnitByte
func goUnitByte(unit C.int32_t, value *C.char, reading bool, thread C.uintptr_t) C.int32_t {
	return C.int32_t(fio.MoveByte(int64(unit), view(value, 1), reading, uintptr(thread)))
}
