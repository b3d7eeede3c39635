package main

// #include "device.h"
import "C"

import (
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device"
	"ferry/runtime/device/memory"
	"ferry/runtime/halt"
)

//export ferry_go_acc_get_num_devices
func ferry_go_acc_get_num_devices(th C.struct_ferry_thread, deviceType int32) int32 {
	return int32(devices(nil).NumACCDevices(threadOf(&th), abi.ACCDeviceType(deviceType)))
}

//export ferry_go_acc_get_device_type
func ferry_go_acc_get_device_type(th C.struct_ferry_thread) int32 {
	return int32(devices(nil).ACCType(threadOf(&th)))
}

//export ferry_go_acc_get_device_num
func ferry_go_acc_get_device_num(th C.struct_ferry_thread, deviceType int32) int32 {
	return int32(devices(nil).ACCNumber(threadOf(&th), abi.ACCDeviceType(deviceType)))
}

//export ferry_go_acc_set_device_type
func ferry_go_acc_set_device_type(th *C.struct_ferry_thread, where unsafe.Pointer, deviceType int32) {
	site := (*abi.Site)(where)
	checkDevice(site, devices(site).SetACCType(threadOf(th), abi.ACCDeviceType(deviceType)))
}

//export ferry_go_acc_set_device_num
func ferry_go_acc_set_device_num(th *C.struct_ferry_thread, where unsafe.Pointer, number, deviceType int32) {
	site := (*abi.Site)(where)
	checkDevice(site, devices(site).SetACCNumber(threadOf(th), int(number), abi.ACCDeviceType(deviceType)))
}

//export ferry_go_acc_shutdown
func ferry_go_acc_shutdown(th C.struct_ferry_thread, where unsafe.Pointer, number, deviceType int32) {
	site := (*abi.Site)(where)
	checkDevice(site, devices(site).Shutdown(threadOf(&th), int(number), abi.ACCDeviceType(deviceType)))
}

//export ferry_go_acc_get_property
func ferry_go_acc_get_property(th C.struct_ferry_thread, number, deviceType, property int32, out *byte, room int64) int64 {
	value, text := devices(nil).Property(threadOf(&th), int(number), abi.ACCDeviceType(deviceType), int(property))
	padded := unsafe.Slice(out, room)
	for i := copy(padded, text); i < len(padded); i++ {
		padded[i] = ' '
	}
	return value
}

//export ferry_go_acc_data
func ferry_go_acc_data(th C.struct_ferry_thread, routine *byte, data unsafe.Pointer) {
	checkDevice(nil, devices(nil).DataRoutine(threadOf(&th), abi.CString(routine), abi.Item{Data: (*abi.Descriptor)(data)}))
}

//export ferry_go_acc_pointer
func ferry_go_acc_pointer(th C.struct_ferry_thread, routine *byte, pointer unsafe.Pointer, bytes int64) {
	item := abi.Item{Pointer: uintptr(pointer), PointerBytes: bytes}
	checkDevice(nil, devices(nil).DataRoutine(threadOf(&th), abi.CString(routine), item))
}

//export ferry_go_acc_is_present
func ferry_go_acc_is_present(th C.struct_ferry_thread, data unsafe.Pointer) bool {
	table := devices(nil).ACCTable(threadOf(&th))
	return table == nil || table.IsPresent((*abi.Descriptor)(data))
}

//export ferry_go_acc_deviceptr
func ferry_go_acc_deviceptr(th C.struct_ferry_thread, data uintptr) uintptr {
	if table := devices(nil).ACCTable(threadOf(&th)); table != nil {
		return table.DeviceAddress(data, 0)
	}
	return data
}

//export ferry_go_acc_hostptr
func ferry_go_acc_hostptr(th C.struct_ferry_thread, address uintptr) uintptr {
	if table := devices(nil).ACCTable(threadOf(&th)); table != nil {
		return table.HostAddress(address)
	}
	return address
}

//export ferry_go_acc_malloc
func ferry_go_acc_malloc(th C.struct_ferry_thread, bytes uintptr) uintptr {
	return allocateOn(devices(nil).ACCTable(threadOf(&th)), bytes)
}

//export ferry_go_acc_free
func ferry_go_acc_free(th C.struct_ferry_thread, address uintptr) {
	freeOn("acc_free", devices(nil).ACCTable(threadOf(&th)), address)
}

//export ferry_go_acc_map_data
func ferry_go_acc_map_data(th C.struct_ferry_thread, data, address, bytes uintptr) {
	checkDevice(nil, devices(nil).MapData(threadOf(&th), data, address, bytes))
}

//export ferry_go_acc_unmap_data
func ferry_go_acc_unmap_data(th C.struct_ferry_thread, data uintptr) {
	checkDevice(nil, devices(nil).UnmapData(threadOf(&th), data))
}

//export ferry_go_acc_memcpy
func ferry_go_acc_memcpy(th C.struct_ferry_thread, to uintptr, toDevice bool, from uintptr, fromDevice bool, bytes uintptr) {
	if bytes > 0 && (to == 0 || from == 0) {
		halt.Errorf(nil, "acc_memcpy: cannot copy from %p to %p", memory.Pointer(from), memory.Pointer(to))
	}
	place := func(address uintptr, onDevice bool) device.Place {
		if onDevice {
			return device.Place{Table: devices(nil).ACCTable(threadOf(&th)), Address: address}
		}
		return device.Place{Address: address}
	}
	device.Copy(place(to, toDevice), place(from, fromDevice), bytes)
}

//export ferry_go_acc_memcpy_d2d
func ferry_go_acc_memcpy_d2d(th C.struct_ferry_thread, to, from, bytes uintptr, toNumber, fromNumber int32) {
	checkDevice(nil, devices(nil).CopyBetween(threadOf(&th), to, from, bytes, int(toNumber), int(fromNumber)))
}
