// Package device holds the devices of a process and picks one for each
// directive and routine of OpenACC and OpenMP.
//
// The environment decides which devices exist. Both models share them, with one
// mapping.Table each. The host has no table: on it, data actions do nothing and
// every address is its own translation.
package device

import (
	"errors"
	"fmt"
	"slices"

	"ferry/runtime/abi"
	"ferry/runtime/cuda"
	"ferry/runtime/device/mapping"
	"ferry/runtime/device/sim"
)

// A Runtime is the set of devices. It is safe for concurrent use.
type Runtime struct {
	config
	tables    []*mapping.Table // by device number
	postponed []postponed      // by the number of a GPU

	callMapper mapping.MapperCall

	hidesDevices bool // from OpenMP
	sharesMemory bool // the GPUs use the host's data in place
}

// New makes the devices that the environment asks for.
func New(getenv func(string) string, callMapper mapping.MapperCall, gpus GPUs) (*Runtime, error) {
	c, err := readConfig(getenv, gpus)
	if err != nil {
		return nil, err
	}
	r := &Runtime{config: c, callMapper: callMapper, postponed: make([]postponed, len(c.gpus))}
	for _, gpu := range c.gpus {
		r.tables = append(r.tables, mapping.NewTable(gpu, callMapper))
	}
	for len(r.tables) < c.devices {
		r.tables = append(r.tables, mapping.NewTable(sim.New(sim.HostMemory()), callMapper))
	}
	return r, nil
}

// Require acts on a program's requires directives, before any other use of r. GPUs that can read the host's
// memory meet unified_shared_memory by using it in place. Any other device is not offered to OpenMP.
func (r *Runtime) Require(needs abi.Requirements) error {
	allShare := r.gpus != nil && !slices.ContainsFunc(r.gpus, func(gpu *cuda.Device) bool { return !gpu.ReadsHostMemory })
	insists := needs&abi.UnifiedMemory != 0
	if insists && !allShare && r.devices > 0 {
		return errors.New("the program was built with -foffload-memory=unified, but the device cannot use the host's memory; set FERRY_DEVICE=host")
	}
	r.sharesMemory = allShare && (insists || needs == abi.UnifiedSharedMemory)
	if !r.sharesMemory || needs&abi.ReverseOffload != 0 {
		r.hidesDevices, r.ompDevice = true, 0
	}
	return nil
}

// A Thread is the calling thread's choice of device. The library keeps it in C.
type Thread struct {
	Space     int32             // ferry_space
	OMPDevice int32             // default-device-var, or abi.DefaultOMPDevice without libomp
	ACCType   abi.ACCDeviceType // abi.ACCNone until the program sets it
	ACCNumber int32             // negative until the program sets it
}

// host is the number that pick and its like return for the host.
const host = -1

// pick returns the number of the device that a directive acts on.
func (r *Runtime) pick(th *Thread, device int32) (int, error) {
	switch {
	case device == abi.RunningDevice:
		return int(th.Space) - 1, nil
	case th.Space != 0:
		return host, nil // Device code already has device addresses.
	case device == abi.DefaultACCDevice:
		return r.accDevice(th), nil
	case r.offload == offloadDisabled:
		return host, nil
	case r.offload == offloadMandatory && r.hidesDevices:
		return host, errors.New("OMP_TARGET_OFFLOAD is mandatory, but no device meets the program's requires directive")
	case device != abi.DefaultOMPDevice:
	case r.offload == offloadMandatory && r.devices == 0:
		return host, errors.New("OMP_TARGET_OFFLOAD is mandatory, but there is no device; " + howToGetOne)
	case th.OMPDevice == abi.DefaultOMPDevice:
		device = int32(r.ompDevice)
	default:
		device = th.OMPDevice
	}
	return r.ompNumber(device)
}

// NumOMPDevices is omp_get_num_devices, which is also the host's device number.
func (r *Runtime) NumOMPDevices() int {
	if r.offload == offloadDisabled || r.hidesDevices {
		return 0
	}
	return r.devices
}

func (r *Runtime) ompNumber(device int32) (int, error) {
	switch n := int(device); {
	case device == abi.InitialDevice || n == r.NumOMPDevices():
		return host, nil
	case n < 0 || n > r.NumOMPDevices():
		return host, fmt.Errorf("there is no device %d; omp_get_num_devices() is %d", n, r.NumOMPDevices())
	default:
		return n, nil
	}
}

// table returns nil for the host, and for a device that uses the host's memory.
func (r *Runtime) table(number int) *mapping.Table {
	if number == host || r.sharesMemory {
		return nil
	}
	r.catchUp(number)
	return r.tables[number]
}

func stayOnHost(items []abi.Item) {
	for i := range items {
		items[i].Device = items[i].Origin
	}
}

// EnterRegion starts a data or compute construct.
func (r *Runtime) EnterRegion(th *Thread, site *abi.Site, device int32, items []abi.Item) (abi.Region, error) {
	number, err := r.pick(th, device)
	if number == host {
		stayOnHost(items)
		return abi.Region{Space: th.Space, Device: abi.InitialDevice}, err
	}
	region := abi.Region{Space: int32(number + 1), Device: int32(number)}
	if r.sharesMemory {
		stayOnHost(items)
	} else {
		region.Handle, err = r.table(number).EnterRegion(site, items)
	}
	return region, err
}

// ExitRegion ends what EnterRegion started.
func (r *Runtime) ExitRegion(region *abi.Region) {
	if region.Device == abi.InitialDevice {
		return
	}
	if !r.sharesMemory {
		r.tables[region.Device].ExitRegion(region.Handle)
	}
	if r.gpus != nil {
		r.gpus[region.Device].Settle()
	}
}

// EndStorage removes what is still mapped of host bytes that are about to be freed, once the queues are done with it.
func (r *Runtime) EndStorage(site *abi.Site, host, bytes uintptr) {
	for number, table := range r.tables {
		if !table.Overlaps(host, bytes) {
			continue
		}
		if r.isGPU(number) {
			r.activate(number)
			r.gpus[number].Wait(abi.AllQueues, abi.NoQueue)
		}
		table.Abandon(site, host, bytes)
	}
}

// An Action is a stand-alone data directive: Table.Enter, Exit, Update or Lookup.
type Action func(*mapping.Table, *abi.Site, []abi.Item) error

// Do carries out a stand-alone data directive.
func (r *Runtime) Do(action Action, th *Thread, site *abi.Site, device int32, items []abi.Item) error {
	number, err := r.pick(th, device)
	if number == host || r.sharesMemory {
		stayOnHost(items)
		return err
	}
	r.activate(number)
	return action(r.table(number), site, items)
}

// Declare makes a variable present on every device and stores its addresses by space.
func (r *Runtime) Declare(v *mapping.Variable, copies *[abi.MaxSpaces]uintptr) (err error) {
	if r.gpus != nil {
		r.postpone(v, copies)
		return nil
	}
	for number, table := range r.tables {
		if copies[number+1], err = table.Declare(v); err != nil {
			return err
		}
	}
	return nil
}

// Stats returns the counters of a device, which are zero for the host.
func (r *Runtime) Stats(device int) mapping.Stats {
	if device < 0 || device >= len(r.tables) || r.sharesMemory {
		return mapping.Stats{}
	}
	return r.table(device).Stats()
}
