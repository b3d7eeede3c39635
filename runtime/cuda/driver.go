package cuda

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>
#include <sys/auxv.h>

typedef uintptr_t word;
typedef struct { word at[11]; } words;

// Every argument of the driver is an integer or an address, and a function ignores those beyond its own.
static int call(void *function, words a) {
  return ((int (*)(word, word, word, word, word, word, word, word, word, word, word))function)(
      a.at[0], a.at[1], a.at[2], a.at[3], a.at[4], a.at[5], a.at[6], a.at[7], a.at[8], a.at[9], a.at[10]);
}

// A stream calls this on a thread of the driver's. The list is of copyOrders, and ends with one of no bytes.
static void copy_on_host(void *list) {
  for (const word *order = list; order[2]; order += 3) memcpy((void *)order[0], (void *)order[1], order[2]);
}

static void copy_bytes(word to, word from, word bytes) { memcpy((void *)to, (void *)from, bytes); }

static word host_copier(void) { return (word)copy_on_host; }

// The driver needs the C library that the dynamic loader gives.
static void *open_driver(const char **failure) {
  *failure = "a program linked with -static cannot load it";
  if (!getauxval(AT_BASE)) return NULL;
  void *library = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!library) *failure = dlerror();
  return library;
}
*/
import "C"

import (
	"fmt"
	"strings"
	"unsafe"

	"ferry/runtime/abi"
)

// An entry is a function of the driver.
type entry int

const (
	cuInit entry = iota
	cuGetErrorName
	cuGetErrorString
	cuDeviceGetCount
	cuDeviceGet
	cuDeviceGetName
	cuDeviceGetAttribute
	cuDeviceTotalMem
	cuDevicePrimaryCtxRetain
	cuCtxSetCurrent
	cuCtxSetLimit
	cuModuleLoadDataEx
	cuModuleGetFunction
	cuModuleGetGlobal
	cuOccupancy
	cuLaunchKernel
	cuMemAlloc
	cuMemFree
	cuMemHostAlloc
	cuMemHostGetDevicePointer
	cuMemcpyHtoDAsync
	cuMemcpyDtoHAsync
	cuMemsetD8Async
	cuStreamCreate
	cuStreamSynchronize
	cuStreamWaitEvent
	cuEventCreate
	cuEventRecord
	cuLaunchHostFunc
	cuMemcpyDtoDAsync
	cuPointerGetAttributes
	cuStreamQuery
	cuEventQuery
	cuEventSynchronize
	cuEventElapsedTime
	numEntries
)

// symbols are the names that cuda.h gives the entries.
var symbols = [numEntries]string{
	cuInit:                    "cuInit",
	cuGetErrorName:            "cuGetErrorName",
	cuGetErrorString:          "cuGetErrorString",
	cuDeviceGetCount:          "cuDeviceGetCount",
	cuDeviceGet:               "cuDeviceGet",
	cuDeviceGetName:           "cuDeviceGetName",
	cuDeviceGetAttribute:      "cuDeviceGetAttribute",
	cuDeviceTotalMem:          "cuDeviceTotalMem_v2",
	cuDevicePrimaryCtxRetain:  "cuDevicePrimaryCtxRetain",
	cuCtxSetCurrent:           "cuCtxSetCurrent",
	cuCtxSetLimit:             "cuCtxSetLimit",
	cuModuleLoadDataEx:        "cuModuleLoadDataEx",
	cuModuleGetFunction:       "cuModuleGetFunction",
	cuModuleGetGlobal:         "cuModuleGetGlobal_v2",
	cuOccupancy:               "cuOccupancyMaxActiveBlocksPerMultiprocessor",
	cuLaunchKernel:            "cuLaunchKernel",
	cuMemAlloc:                "cuMemAlloc_v2",
	cuMemFree:                 "cuMemFree_v2",
	cuMemHostAlloc:            "cuMemHostAlloc",
	cuMemHostGetDevicePointer: "cuMemHostGetDevicePointer_v2",
	cuMemcpyHtoDAsync:         "cuMemcpyHtoDAsync_v2",
	cuMemcpyDtoHAsync:         "cuMemcpyDtoHAsync_v2",
	cuMemsetD8Async:           "cuMemsetD8Async",
	cuStreamCreate:            "cuStreamCreate",
	cuStreamSynchronize:       "cuStreamSynchronize",
	cuStreamWaitEvent:         "cuStreamWaitEvent",
	cuEventCreate:             "cuEventCreate",
	cuEventRecord:             "cuEventRecord",
	cuLaunchHostFunc:          "cuLaunchHostFunc",
	cuMemcpyDtoDAsync:         "cuMemcpyDtoDAsync_v2",
	cuPointerGetAttributes:    "cuPointerGetAttributes",
	cuStreamQuery:             "cuStreamQuery",
	cuEventQuery:              "cuEventQuery",
	cuEventSynchronize:        "cuEventSynchronize",
	cuEventElapsedTime:        "cuEventElapsedTime", // its second version needs CUDA 12.8
}

func (e entry) String() string { return strings.TrimSuffix(symbols[e], "_v2") }

// A result is a CUresult.
type result int32

// Constants of cuda.h.
const (
	success          result = 0
	errorOutOfMemory result = 2
	errorStubLibrary result = 34
	errorNoDevice    result = 100
	errorNotReady    result = 600

	attributeMultiprocessors = 16
	attributeMajor           = 75
	attributeMinor           = 76
	attributePageableAccess  = 88
	limitStack               = 0
	limitHeap                = 2
	jitErrorLog              = 5
	jitErrorLogBytes         = 6
	hostAllocDeviceMap       = 2
	eventDisableTiming       = 2
	pointerMemoryType        = 2
	pointerDeviceOrdinal     = 9
	memoryTypePageable       = 0
	memoryTypeDevice         = 2
)

// isKernelFault reports whether a result tells of a kernel's failure, which any later call may return.
func (r result) isKernelFault() bool {
	return r == 226 || r == 700 || r == 702 || r == 710 || r >= 714 && r <= 719
}

// A driver is the loaded library.
type driver [numEntries]unsafe.Pointer

func hostCopier() uintptr { return uintptr(C.host_copier()) }

// copyBytes is for large copies. In C they keep none of Go's few processors busy.
func copyBytes(to, from, bytes uintptr) { C.copy_bytes(C.word(to), C.word(from), C.word(bytes)) }

func terminated(text string) []byte { return append([]byte(text), 0) }

func loadDriver() (*driver, error) {
	var failure *C.char
	library := C.open_driver(&failure)
	if library == nil {
		return nil, absent("NVIDIA's driver cannot be loaded: " + C.GoString(failure))
	}
	var d driver
	for e, symbol := range symbols {
		if d[e] = C.dlsym(library, (*C.char)(unsafe.Pointer(&terminated(symbol)[0]))); d[e] == nil {
			return nil, fmt.Errorf("NVIDIA's driver is too old: it has no %s", symbol)
		}
	}
	return &d, nil
}

// call passes addresses as numbers. One of Go memory must be converted in the argument list itself.
//
//go:uintptrescapes
func (d *driver) call(e entry, args ...uintptr) result {
	var words C.words
	for i, arg := range args {
		words.at[i] = C.word(arg)
	}
	return result(C.call(d[e], words))
}

func (d *driver) describe(r result) string {
	var name, text *byte
	if d.call(cuGetErrorName, uintptr(r), uintptr(unsafe.Pointer(&name))) != success ||
		d.call(cuGetErrorString, uintptr(r), uintptr(unsafe.Pointer(&text))) != success {
		return fmt.Sprintf("error %d", r)
	}
	return fmt.Sprintf("%s (%s)", abi.CString(text), abi.CString(name))
}

func (d *driver) failure(e entry, r result) error {
	if r == success {
		return nil
	}
	return fmt.Errorf("%v failed: %s", e, d.describe(r))
}

//go:uintptrescapes
func (d *driver) try(e entry, args ...uintptr) error { return d.failure(e, d.call(e, args...)) }
