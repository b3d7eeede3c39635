package device

import (
	"fmt"

	"ferry/runtime/abi"
	"ferry/runtime/device/mapping"
	"ferry/runtime/device/memory"
)

// ACCType is acc_get_device_type.
func (r *Runtime) ACCType(th *Thread) abi.ACCDeviceType {
	if th.ACCType == abi.ACCNone {
		return r.accType
	}
	return th.ACCType
}

// resolveType returns the concrete type that an argument stands for.
func (r *Runtime) resolveType(th *Thread, deviceType abi.ACCDeviceType) abi.ACCDeviceType {
	if deviceType == abi.ACCCurrent || deviceType == abi.ACCNone {
		return r.ACCType(th)
	}
	if deviceType == abi.ACCDefault {
		return r.accType
	}
	return r.concrete(deviceType)
}

// NumACCDevices is acc_get_num_devices.
func (r *Runtime) NumACCDevices(th *Thread, deviceType abi.ACCDeviceType) int {
	if deviceType == abi.ACCNone {
		return 0
	}
	return r.count(r.resolveType(th, deviceType))
}

// ACCNumber is acc_get_device_num. It is -1 for a type that has no device.
func (r *Runtime) ACCNumber(th *Thread, deviceType abi.ACCDeviceType) int {
	switch deviceType = r.resolveType(th, deviceType); {
	case r.count(deviceType) == 0:
		return -1
	case deviceType == abi.ACCHost:
		return 0
	case th.ACCNumber < 0:
		return r.accNumber
	}
	return int(th.ACCNumber)
}

func (r *Runtime) accDevice(th *Thread) int {
	if r.ACCType(th) == abi.ACCHost {
		return host
	}
	return r.ACCNumber(th, abi.ACCCurrent)
}

// ACCTable returns the table of the current OpenACC device, or nil for the host.
func (r *Runtime) ACCTable(th *Thread) *mapping.Table { return r.table(r.accDevice(th)) }

// check makes sure that a device exists, or for a negative number that one of
// its type does, and returns its concrete type.
func (r *Runtime) check(th *Thread, number int, deviceType abi.ACCDeviceType) (abi.ACCDeviceType, error) {
	deviceType = r.resolveType(th, deviceType)
	name, known := typeNames[deviceType]
	switch count := r.count(deviceType); {
	case !known:
		return deviceType, fmt.Errorf("%d is not a device type", deviceType)
	case count == 0:
		return deviceType, fmt.Errorf("there is no device of type acc_device_%s", name)
	case number >= count:
		return deviceType, fmt.Errorf("there is no %s device %d; the numbers go from 0 to %d", name, number, count-1)
	}
	return deviceType, nil
}

// SetACCType is acc_set_device_type, and acc_init. Of several GPUs it starts none, since the program may yet choose.
func (r *Runtime) SetACCType(th *Thread, deviceType abi.ACCDeviceType) (err error) {
	if th.ACCType, err = r.check(th, -1, deviceType); err == nil && r.devices == 1 {
		r.activate(r.accDevice(th))
	}
	return err
}

// SetACCNumber is acc_set_device_num. A negative number goes back to the default.
func (r *Runtime) SetACCNumber(th *Thread, number int, deviceType abi.ACCDeviceType) (err error) {
	if th.ACCType, err = r.check(th, number, deviceType); th.ACCType != abi.ACCHost {
		th.ACCNumber = int32(number)
	}
	if err == nil {
		r.activate(r.accDevice(th))
	}
	return err
}

// Shutdown is acc_shutdown_device, or acc_shutdown for a negative number.
func (r *Runtime) Shutdown(th *Thread, number int, deviceType abi.ACCDeviceType) error {
	deviceType, err := r.check(th, number, deviceType)
	if err != nil || deviceType == abi.ACCHost {
		return err
	}
	for i, table := range r.tables {
		if number < 0 || number == i {
			table.Reset()
		}
	}
	return nil
}

// The values of acc_device_property_kind.
const (
	propertyMemory       = 1
	propertyFreeMemory   = 2
	propertySharedMemory = 3
	propertyName         = 0x10001
	propertyVendor       = 0x10002
)

// Property is acc_get_property and acc_get_property_string. A property that the
// device lacks, or that is of the other sort, is zero or empty.
func (r *Runtime) Property(th *Thread, number int, deviceType abi.ACCDeviceType, property int) (value int64, text string) {
	if deviceType == abi.ACCCurrent {
		number = r.ACCNumber(th, deviceType)
	}
	deviceType, err := r.check(th, number, deviceType)
	if err != nil || number < 0 {
		return 0, ""
	}
	var stats mapping.Stats
	if deviceType != abi.ACCHost {
		stats = r.tables[number].Stats() // Asking must not start a GPU.
	}
	switch {
	case property == propertyMemory:
		return stats.Capacity, ""
	case property == propertyFreeMemory:
		return stats.Capacity - stats.BytesInUse, ""
	case property == propertySharedMemory && deviceType == abi.ACCHost:
		return 1, ""
	case property == propertyName && deviceType == abi.ACCNvidia:
		return 0, r.gpus[number].Name
	case property == propertyVendor && deviceType == abi.ACCNvidia:
		return 0, "NVIDIA"
	case property == propertyName:
		return 0, typeNames[deviceType]
	case property == propertyVendor:
		return 0, "Ferry"
	}
	return 0, ""
}

// A dataRoutine is an OpenACC routine that acts as a directive with one item.
type dataRoutine struct {
	action Action
	flags  abi.MapFlags
	name   *byte // how errors name the item
}

var dataRoutines = func() map[string]dataRoutine {
	enter, exit, update := (*mapping.Table).Enter, (*mapping.Table).Exit, (*mapping.Table).Update
	routines := map[string]dataRoutine{
		"acc_copyin":           {action: enter, flags: abi.MapTo},
		"acc_create":           {action: enter},
		"acc_copyout":          {action: exit, flags: abi.MapFrom},
		"acc_copyout_finalize": {action: exit, flags: abi.MapFrom | abi.MapDelete},
		"acc_delete":           {action: exit},
		"acc_delete_finalize":  {action: exit, flags: abi.MapDelete},
		"acc_update_device":    {action: update, flags: abi.MapTo},
		"acc_update_self":      {action: update, flags: abi.MapFrom},
		"acc_attach":           {action: enter, flags: abi.MapAttachOnly},
		"acc_detach":           {action: exit, flags: abi.MapAttachOnly},
		"acc_detach_finalize":  {action: exit, flags: abi.MapAttachOnly | abi.MapDelete},
	}
	for name, routine := range routines {
		routine.name = argumentOf(name)
		routines[name] = routine
	}
	return routines
}()

func argumentOf(routine string) *byte { return &[]byte("the argument of " + routine + "\x00")[0] }

// DataRoutine carries out the data routine of that name. The item needs only its Data or Pointer.
func (r *Runtime) DataRoutine(th *Thread, name string, item abi.Item) error {
	routine := dataRoutines[name]
	item.Name, item.Flags = routine.name, routine.flags
	return r.Do(routine.action, th, nil, abi.DefaultACCDevice, []abi.Item{item})
}

// MapData is acc_map_data.
func (r *Runtime) MapData(th *Thread, data, device, bytes uintptr) error {
	table := r.ACCTable(th)
	if table == nil {
		return nil
	}
	return routineError("acc_map_data", table.Associate(argumentOf("acc_map_data"), data, device, bytes))
}

// UnmapData is acc_unmap_data.
func (r *Runtime) UnmapData(th *Thread, data uintptr) error {
	table := r.ACCTable(th)
	if table == nil {
		return nil
	}
	return routineError("acc_unmap_data", table.Disassociate(data))
}

// CopyBetween is acc_memcpy_d2d: it copies between the device copies of host data.
func (r *Runtime) CopyBetween(th *Thread, to, from, bytes uintptr, toNumber, fromNumber int) error {
	if bytes == 0 {
		return nil
	}
	dst, err := r.presentOn(th, toNumber, to, bytes)
	if err != nil {
		return routineError("acc_memcpy_d2d", err)
	}
	src, err := r.presentOn(th, fromNumber, from, bytes)
	if err != nil {
		return routineError("acc_memcpy_d2d", err)
	}
	Copy(dst, src, bytes)
	return nil
}

func (r *Runtime) presentOn(th *Thread, number int, data, bytes uintptr) (Place, error) {
	deviceType, err := r.check(th, number, abi.ACCCurrent)
	switch {
	case err != nil || deviceType == abi.ACCHost || r.sharesMemory:
		return Place{Address: data}, err
	case number < 0:
		return Place{}, fmt.Errorf("there is no device %d", number)
	}
	place := Place{r.table(number), r.table(number).DeviceAddress(data, bytes)}
	if place.Address == 0 {
		return place, fmt.Errorf("the data at %p is not present on device %d [not-present]", memory.Pointer(data), number)
	}
	return place, nil
}

func routineError(routine string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", routine, err)
}
