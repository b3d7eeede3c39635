package main

import "C"

import (
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device"
	"ferry/runtime/halt"
)

//export ferry_go_omp_get_num_devices
func ferry_go_omp_get_num_devices() int32 { return int32(devices(nil).NumOMPDevices()) }

//export ferry_go_omp_error
func ferry_go_omp_error(site unsafe.Pointer, isWarning int32, text *byte, length int64) {
	if isWarning == 0 {
		halt.Errorf((*abi.Site)(site), "%s", unsafe.String(text, length))
	}
	halt.Print(halt.Message((*abi.Site)(site), "warning", unsafe.String(text, length)))
}

//export ferry_go_omp_target_alloc
func ferry_go_omp_target_alloc(bytes uintptr, number int32) uintptr {
	if table, exists := devices(nil).OMPTable(number); exists {
		return allocateOn(table, bytes)
	}
	return 0
}

//export ferry_go_omp_target_free
func ferry_go_omp_target_free(address uintptr, number int32) {
	table, exists := devices(nil).OMPTable(number)
	if !exists && address != 0 {
		halt.Errorf(nil, "omp_target_free: there is no device %d", number)
	}
	freeOn("omp_target_free", table, address)
}

//export ferry_go_omp_get_mapped_ptr
func ferry_go_omp_get_mapped_ptr(data uintptr, number int32) uintptr {
	return devices(nil).MappedAddress(number, data)
}

//export ferry_go_omp_is_host
func ferry_go_omp_is_host(number int32) bool {
	table, exists := devices(nil).OMPTable(number)
	return exists && table == nil
}

//export ferry_go_omp_associate
func ferry_go_omp_associate(data, address, bytes uintptr, number int32) bool {
	return devices(nil).Associate(number, data, address, bytes)
}

//export ferry_go_omp_disassociate
func ferry_go_omp_disassociate(data uintptr, number int32) bool {
	return devices(nil).Disassociate(number, data)
}

func ompPlace(address uintptr, number int32) (place device.Place, valid bool) {
	table, exists := devices(nil).OMPTable(number)
	return device.Place{Table: table, Address: address}, exists && address != 0
}

//export ferry_go_omp_memcpy
func ferry_go_omp_memcpy(to, from, bytes, toOffset, fromOffset uintptr, toNumber, fromNumber int32) bool {
	dst, dstValid := ompPlace(to, toNumber)
	src, srcValid := ompPlace(from, fromNumber)
	if !dstValid || !srcValid {
		return bytes == 0
	}
	dst.Address += toOffset
	src.Address += fromOffset
	device.Copy(dst, src, bytes)
	return true
}

//export ferry_go_omp_memcpy_rect
func ferry_go_omp_memcpy_rect(to, from, elemBytes uintptr, rank int32,
	volume, toOffsets, fromOffsets, toDimensions, fromDimensions *uintptr, toNumber, fromNumber int32,
) bool {
	dst, dstValid := ompPlace(to, toNumber)
	src, srcValid := ompPlace(from, fromNumber)
	return dstValid && srcValid && rank > 0 && device.CopyRect(
		device.Rect{Place: dst, Offsets: unsafe.Slice(toOffsets, rank), Dimensions: unsafe.Slice(toDimensions, rank)},
		device.Rect{Place: src, Offsets: unsafe.Slice(fromOffsets, rank), Dimensions: unsafe.Slice(fromDimensions, rank)},
		elemBytes, unsafe.Slice(volume, rank))
}
