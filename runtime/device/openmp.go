package device

import "ferry/runtime/device/mapping"

// OMPTable returns the table of an OpenMP device, which is nil for the host.
// The device memory routines report a wrong number by their result.
func (r *Runtime) OMPTable(device int32) (table *mapping.Table, exists bool) {
	number, err := r.ompNumber(device)
	return r.table(number), err == nil
}

var associateName = argumentOf("omp_target_associate_ptr")

// Associate is omp_target_associate_ptr. It reports whether it succeeded.
func (r *Runtime) Associate(device int32, data, memory, bytes uintptr) bool {
	table, _ := r.OMPTable(device)
	return table != nil && table.Associate(associateName, data, memory, bytes) == nil
}

// Disassociate is omp_target_disassociate_ptr. It reports whether it succeeded.
func (r *Runtime) Disassociate(device int32, data uintptr) bool {
	table, _ := r.OMPTable(device)
	return table != nil && table.Disassociate(data) == nil
}

// MappedAddress is omp_get_mapped_ptr.
func (r *Runtime) MappedAddress(device int32, data uintptr) uintptr {
	switch table, exists := r.OMPTable(device); {
	case !exists:
		return 0
	case table == nil:
		return data
	default:
		return table.DeviceAddress(data, 0)
	}
}
