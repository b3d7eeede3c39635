package mpi

import (
	"strings"
	"sync"

	"ferry/internal/ir"
)

var byEntryPoint = sync.OnceValue(func() map[string]routine {
	index := map[string]routine{}
	for _, r := range routines() {
		index[r.entryPoint()+"_"] = r
	}
	return index
})

// find returns the routine with a link name, or one with no arguments. Other names do not cost a reading of the table.
func find(linkName string) routine {
	if !strings.HasPrefix(linkName, "mpi_") {
		return routine{}
	}
	return byEntryPoint()[linkName]
}

// Kept returns the positions of the arguments that the routine with the given link name goes on using
// after it returns, in any of the three bindings. It returns nil for a procedure that is not MPI's.
func Kept(linkName string) (positions []int) {
	r := find(strings.TrimPrefix(strings.TrimPrefix(linkName, wrapperPrefix), "p"))
	for i, a := range r.args {
		if r.keeps(a) {
			positions = append(positions, i)
		}
	}
	return positions
}

// Wrapper returns an interface through which a call written for mpif.h can reach the wrapper of its routine, if that
// keeps buffers or may find a request complete, and otherwise nil. Like mpif.h, the interface checks no types.
func Wrapper(linkName string) *ir.Proc {
	r := find(linkName)
	// MPICH's own MPI_F_SYNC_REG stores an error code through an argument that it is not given.
	if Kept(linkName) == nil && r.mode != completing && r.name != "Request_get_status" && r.name != "F_sync_reg" {
		return nil
	}
	p := &ir.Proc{Name: r.entryPoint(), LinkName: r.wrapper() + "_"}
	for i, name := range r.argumentNames() {
		dummy := &ir.Var{Name: name, Type: ir.Type{Category: ir.Unlimited}, Storage: ir.Dummy, Attrs: ir.Unchecked}
		if i < len(r.args) && r.args[i].of == buffer {
			dummy.Form, dummy.Attrs = ir.AssumedRank, dummy.Attrs|ir.Asynchronous
		} else {
			dummy.Form, dummy.Dims = ir.AssumedSize, make([]ir.Dim, 1)
		}
		p.Params = append(p.Params, dummy)
	}
	return p
}
