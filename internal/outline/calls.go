package outline

import (
	"slices"
	"strings"

	"ferry/internal/ir"
)

// isUserCall reports whether a call runs the program's own code.
func isUserCall(call *ir.Call) bool { return !call.Iface().Is(ir.Library) }

// maySynchronize reports whether other threads' stores, or the callee's own, can show after a call.
func maySynchronize(call *ir.Call) bool {
	callee := call.Iface()
	if !callee.Is(ir.Library) {
		return !callee.Is(ir.Pure)
	}
	return slices.ContainsFunc([]string{"__kmpc_", "omp_", "acc_", "ferry_region_", "ferry_compute_", "ferry_critical_", "ferry_data_", "ferry_queue_", "ferry_task_", "ferry_workshare_"}, func(prefix string) bool {
		return strings.HasPrefix(callee.LinkName, prefix)
	})
}

// followsAddresses reports whether a library routine is given an address, which may lead it to any that was taken before.
func followsAddresses(call *ir.Call) bool {
	if isUserCall(call) || call.Iface().Is(ir.NoReturn) {
		return false
	}
	return slices.ContainsFunc(call.Args, func(arg ir.Expr) bool {
		switch arg := arg.(type) {
		case nil, *ir.Site, *ir.Null, *ir.TypeTable:
			return false
		case *ir.Query:
			return arg.Type().Category == ir.Address && !ir.IsConstant(arg.Object)
		default:
			return arg.Type().Category == ir.Address
		}
	})
}

// argumentEffect returns what a call may do to its argument number i.
func argumentEffect(call *ir.Call, i int) effect {
	callee := call.Iface()
	if i >= len(callee.Params) || callee.Params[i] == nil {
		return writes | locates
	}
	dummy := callee.Params[i]
	var e effect
	if dummy.Is(ir.Target|ir.IsPointer|ir.Volatile|ir.Asynchronous) && !dummy.Is(ir.ByValue) {
		e = locates
	}
	switch {
	case dummy.Is(ir.ByValue):
		return e
	case dummy.Intent() != ir.IntentIn && dummy.IsIndirect():
		return e | writes | changesCell
	case dummy.Intent() != ir.IntentIn || dummy.Is(ir.IsPointer):
		return e | writes
	}
	return e
}
