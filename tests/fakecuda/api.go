package main

// void fake_call(void *function, void *argument);
import "C"

import (
	"strings"
	"unsafe"

	"ferry/tests/fakecuda/driver"
	"ferry/tests/fakecuda/machine"
)

type (
	context = driver.Context
	handle  = driver.Handle
	result  = driver.Result
)

func setText(to *byte, room int, text string) {
	if room > 0 {
		buffer := unsafe.Slice(to, room)
		buffer[copy(buffer[:room-1], text)] = 0
	}
}

// give stores the value of a call that succeeded.
func give[T, U ~int | ~int32 | ~uint64 | ~uintptr](out *T, get func(*context) (U, result)) int32 {
	return inContext(func(c *context) result {
		value, r := get(c)
		if r == driver.Success {
			*out = T(value)
		}
		return r
	})
}

//export cuGetErrorName
func cuGetErrorName(r int32, out **C.char) int32 {
	*out = C.CString("CUDA_ERROR_" + driver.Names[result(r)])
	return 0
}

//export cuGetErrorString
func cuGetErrorString(r int32, out **C.char) int32 {
	*out = C.CString(strings.ToLower(strings.ReplaceAll(driver.Names[result(r)], "_", " ")))
	return 0
}

//export cuInit
func cuInit(flags uint32) int32 {
	return call(func(d *driver.Driver) result { return d.Init(flags) })
}

//export cuDeviceGetCount
func cuDeviceGetCount(out *int32) int32 {
	return onDevice(0, func(d *driver.Driver) { *out = int32(d.Devices) })
}

//export cuDeviceGet
func cuDeviceGet(out *int32, ordinal int32) int32 {
	return onDevice(ordinal, func(*driver.Driver) { *out = ordinal })
}

//export cuDeviceGetName
func cuDeviceGetName(out *byte, room, device int32) int32 {
	return onDevice(device, func(*driver.Driver) { setText(out, int(room), "PTX interpreter") })
}

//export cuDeviceTotalMem_v2
func cuDeviceTotalMem_v2(out *uint64, device int32) int32 {
	return onDevice(device, func(d *driver.Driver) { *out = d.Capacity })
}

//export cuDeviceGetAttribute
func cuDeviceGetAttribute(out *int32, attribute, device int32) int32 {
	return call(func(d *driver.Driver) result {
		value, r := 0, d.CheckDevice(int(device))
		if r == driver.Success {
			value, r = d.Attribute(int(attribute))
		}
		*out = int32(value)
		return r
	})
}

//export cuDevicePrimaryCtxRetain
func cuDevicePrimaryCtxRetain(out *uintptr, device int32) int32 {
	return onDevice(device, func(d *driver.Driver) { *out = uintptr(d.Retain(int(device))) })
}

//export cuCtxSetLimit
func cuCtxSetLimit(limit int32, value uint64) int32 {
	return inContext(func(c *context) result { return c.SetLimit(int(limit), value) })
}

//export cuCtxSynchronize
func cuCtxSynchronize() int32 { return inContext((*context).Synchronize) }

//export cuModuleLoadDataEx
func cuModuleLoadDataEx(out *uintptr, text *C.char, n uint32, options *int32, values unsafe.Pointer) int32 {
	const errorLog, errorLogBytes = 5, 6
	var log *byte
	var room int
	for i, option := range unsafe.Slice(options, n) {
		switch value := unsafe.Add(values, 8*i); option {
		case errorLog:
			log = *(**byte)(value)
		case errorLogBytes:
			room = int(*(*uint32)(value))
		}
	}
	return give(out, func(c *context) (handle, result) {
		h, complaint, r := c.LoadModule(C.GoString(text))
		setText(log, room, complaint)
		return h, r
	})
}

//export cuModuleGetFunction
func cuModuleGetFunction(out *uintptr, module uintptr, name *C.char) int32 {
	return give(out, func(c *context) (handle, result) { return c.Kernel(handle(module), C.GoString(name)) })
}

//export cuModuleGetGlobal_v2
func cuModuleGetGlobal_v2(out, outBytes *uint64, module uintptr, name *C.char) int32 {
	return give(out, func(c *context) (uint64, result) {
		address, bytes, r := c.Global(handle(module), C.GoString(name))
		if outBytes != nil {
			*outBytes = bytes
		}
		return address, r
	})
}

//export cuOccupancyMaxActiveBlocksPerMultiprocessor
func cuOccupancyMaxActiveBlocksPerMultiprocessor(out *int32, kernel uintptr, threads int32, _ uint64) int32 {
	return give(out, func(c *context) (int, result) { return c.Occupancy(handle(kernel), int(threads)) })
}

//export cuLaunchKernel
func cuLaunchKernel(kernel uintptr, gx, gy, gz, bx, by, bz, shared uint32, stream uintptr, params *unsafe.Pointer, extra unsafe.Pointer) int32 {
	if extra != nil {
		return int32(driver.InvalidValue)
	}
	l := machine.Launch{
		Grid: machine.Dim{int(gx), int(gy), int(gz)}, Block: machine.Dim{int(bx), int(by), int(bz)}, SharedBytes: int(shared),
	}
	return inContext(func(c *context) result { return c.Launch(handle(kernel), l, handle(stream), params) })
}

//export cuMemAlloc_v2
func cuMemAlloc_v2(out *uint64, bytes uint64) int32 {
	return give(out, func(c *context) (uint64, result) { return c.Allocate(bytes) })
}

//export cuMemFree_v2
func cuMemFree_v2(address uint64) int32 {
	return inContext(func(c *context) result { return c.Free(address) })
}

//export cuMemHostAlloc
func cuMemHostAlloc(out *uint64, bytes uint64, _ uint32) int32 {
	return give(out, func(c *context) (uint64, result) { return c.AllocatePinned(int(bytes)) })
}

//export cuMemHostGetDevicePointer_v2
func cuMemHostGetDevicePointer_v2(out *uint64, host uint64, _ uint32) int32 {
	return give(out, func(c *context) (uint64, result) { return c.PinnedAddress(host) })
}

func withHost(host *byte, bytes uint64, action func(*context, []byte) result) int32 {
	return inContext(func(c *context) result {
		if r := c.CheckHost(uint64(uintptr(unsafe.Pointer(host)))); r != driver.Success {
			return r
		}
		return action(c, unsafe.Slice(host, bytes))
	})
}

//export cuMemcpyHtoDAsync_v2
func cuMemcpyHtoDAsync_v2(to uint64, from *byte, bytes uint64, stream uintptr) int32 {
	return withHost(from, bytes, func(c *context, host []byte) result { return c.Write(to, host, handle(stream)) })
}

//export cuMemcpyDtoHAsync_v2
func cuMemcpyDtoHAsync_v2(to *byte, from, bytes uint64, stream uintptr) int32 {
	return withHost(to, bytes, func(c *context, host []byte) result { return c.Read(host, from, handle(stream)) })
}

//export cuMemsetD8Async
func cuMemsetD8Async(address uint64, value byte, bytes uint64, stream uintptr) int32 {
	return inContext(func(c *context) result { return c.Fill(address, value, bytes, handle(stream)) })
}

//export cuStreamCreate
func cuStreamCreate(out *uintptr, flags uint32) int32 {
	return give(out, func(c *context) (handle, result) { return c.NewStream(flags) })
}

//export cuStreamSynchronize
func cuStreamSynchronize(stream uintptr) int32 {
	return inContext(func(c *context) result { return c.SynchronizeStream(handle(stream)) })
}

//export cuStreamWaitEvent
func cuStreamWaitEvent(stream, event uintptr, _ uint32) int32 {
	return inContext(func(c *context) result { return c.WaitForEvent(handle(stream), handle(event)) })
}

//export cuEventCreate
func cuEventCreate(out *uintptr, flags uint32) int32 {
	const disableTiming = 2
	return give(out, func(c *context) (handle, result) { return c.NewEvent(flags&disableTiming != 0), driver.Success })
}

//export cuEventRecord
func cuEventRecord(event, stream uintptr) int32 {
	return inContext(func(c *context) result { return c.RecordEvent(handle(event), handle(stream)) })
}

//export cuEventQuery
func cuEventQuery(event uintptr) int32 {
	return inContext(func(c *context) result { return c.QueryEvent(handle(event)) })
}

//export cuEventSynchronize
func cuEventSynchronize(event uintptr) int32 {
	return inContext(func(c *context) result { return c.SynchronizeEvent(handle(event)) })
}

//export cuEventElapsedTime
func cuEventElapsedTime(milliseconds *float32, from, to uintptr) int32 {
	return inContext(func(c *context) result {
		elapsed, r := c.Elapsed(handle(from), handle(to))
		*milliseconds = float32(elapsed.Seconds() * 1e3)
		return r
	})
}

//export cuStreamQuery
func cuStreamQuery(stream uintptr) int32 {
	return inContext(func(c *context) result { return c.QueryStream(handle(stream)) })
}

//export cuLaunchHostFunc
func cuLaunchHostFunc(stream uintptr, function, argument unsafe.Pointer) int32 {
	return inContext(func(c *context) result { return c.CallHost(handle(stream), func() { C.fake_call(function, argument) }) })
}

//export cuMemcpyDtoDAsync_v2
func cuMemcpyDtoDAsync_v2(to, from, bytes uint64, stream uintptr) int32 {
	return inContext(func(c *context) result { return c.Copy(to, from, bytes, handle(stream)) })
}

// Unlike the function for one attribute, this one gives zeros for memory that the driver does not know.
//
//export cuPointerGetAttributes
func cuPointerGetAttributes(n uint32, attributes *int32, values **int32, address uint64) int32 {
	const memoryType, deviceOrdinal, typeDevice = 2, 9, 2
	return inContext(func(c *context) result {
		owner := c.Owner(address)
		for i, attribute := range unsafe.Slice(attributes, n) {
			switch value := unsafe.Slice(values, n)[i]; {
			case attribute != memoryType && attribute != deviceOrdinal:
				return driver.InvalidValue
			case owner < 0:
				*value = 0
			case attribute == memoryType:
				*value = typeDevice
			default:
				*value = int32(owner)
			}
		}
		return driver.Success
	})
}
