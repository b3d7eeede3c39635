package device

import (
	"errors"
	"runtime"
	"unsafe"

	"ferry/runtime/abi"
)

// Launch runs a compute construct whose region is on a GPU, with the variables that its procedures need mapped.
func (r *Runtime) Launch(site *abi.Site, region *abi.Region, launch *abi.Launch) error {
	if launch != nil && launch.Image != nil && launch.Image.Version != abi.ImageVersion {
		return errors.New("the program's GPU code is from another version of Ferry; compile and link it again, or set FERRY_DEVICE=host")
	}
	gpu := r.gpus[region.Device]
	if launch == nil || launch.Loans.Count == 0 {
		gpu.Launch(launch)
		return nil
	}
	params := make([]uintptr, launch.Loans.ParamBytes/wordBytes)
	// Lenders write there, and only pinning keeps it off a stack that may move.
	var pinner runtime.Pinner
	pinner.Pin(&params[0])
	defer pinner.Unpin()
	whole := *launch
	whole.Params, whole.ParamBytes = (*byte)(unsafe.Pointer(&params[0])), launch.Loans.ParamBytes
	copy(unsafe.Slice(whole.Params, whole.ParamBytes), unsafe.Slice(launch.Params, launch.ParamBytes))

	items, addresses := r.borrow(unsafe.Slice(launch.Loans.List, launch.Loans.Count), params)
	lent, err := r.EnterRegion(&Thread{Space: region.Space}, site, abi.RunningDevice, items)
	if err != nil {
		return err
	}
	for i, item := range items {
		*addresses[i] = item.Device
	}
	gpu.Launch(&whole)
	r.ExitRegion(&lent)
	return nil
}

const wordBytes = int64(unsafe.Sizeof(uintptr(0)))

// borrow has the lenders write their facts. It returns what to map, and the word that is to hold each device address.
func (r *Runtime) borrow(loans []abi.Loan, params []uintptr) (items []abi.Item, addresses []*uintptr) {
	descriptors := make([]abi.AnyDescriptor, len(loans))
	for i, loan := range loans {
		facts, row := &params[loan.Offset/wordBytes], []abi.Item{{Data: &descriptors[i].Descriptor}}
		if r.callMapper(loan.Lender, uintptr(unsafe.Pointer(facts)), row) > 0 {
			row[0].Flags |= loan.Flags
			items, addresses = append(items, row[0]), append(addresses, facts)
		}
	}
	return items, addresses
}
