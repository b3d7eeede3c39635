package sanitize

import (
	"slices"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/mpi"
	"ferry/runtime/abi"
)

// callStmt checks and makes a call. result, if not nil, gets what a function returns.
func (w *writer) callStmt(e *ir.Call, result ir.Expr) {
	finish := func(call *ir.Call) {
		if result != nil && call.Iface().ReturnsValue() {
			w.set(result, call)
		} else {
			w.emit(&ir.CallStmt{Where: w.here(), Call: call, Result: result})
		}
	}
	if e.Iface().Is(ir.Library) {
		finish(w.libraryCall(e))
		return
	}
	call := w.passArguments(e)
	if twin := w.twinFor(call); twin != nil {
		// The caller's own interface says how to pass the arguments.
		iface := *call.Iface()
		iface.LinkName, iface.Body = twin.LinkName, nil
		call.Callee = ir.RefProc(w.at, &iface)
		finish(call)
		return
	}
	w.checks++
	w.set(threadWord(w.at, latestCall), w.site())
	allowances := w.nested(func() { w.allowForWrites(call) })
	if len(allowances) == 0 {
		finish(call)
		return
	}
	callee := threadWord(w.at, awaitedCallee)
	w.set(callee, addressOf(call.Callee))
	finish(call)
	w.emit(&ir.If{Where: w.here(), Cond: nonzero(callee), Then: append(allowances, ir.Set(w.at, callee, zero))})
}

func (w *writer) passArguments(e *ir.Call) *ir.Call {
	call := &ir.Call{Info: e.Info, Callee: w.value(e.Callee), Args: slices.Clone(e.Args)}
	for i, arg := range e.Args {
		dummy := dummyOf(e, i)
		switch _, maybe := arg.(*ir.Maybe); {
		case arg == nil || maybe:
		case e.Iface().InRegisters(dummy):
			call.Args[i] = w.value(arg)
		default:
			call.Args[i] = w.argument(arg, !dummy.IsIndirect() && !e.Iface().Is(ir.Generated))
			w.noteUncovered(arg)
		}
	}
	return call
}

// libraryCall takes a routine of Ferry's own to use all of each variable that it is given, as its interface says.
// Those that only get an address use it in some other way, unless they compare or search strings.
func (w *writer) libraryCall(e *ir.Call) *ir.Call {
	call := w.passArguments(e)
	for i, arg := range call.Args {
		dummy, access := dummyOf(e, i), abi.Access(0)
		q, isQuery := arg.(*ir.Query)
		switch {
		case isQuery && q.What == ir.AddressOf && q.Object.Type().Category == ir.Character && e.Iface().Is(ir.Pure):
			arg = q.Object
		case dummy.Is(ir.ByValue):
			continue
		case dummy.Is(ir.IntentOut):
			access = abi.Writes
		}
		switch {
		case !ir.IsDesignator(arg) || !w.isWatched(arg):
		case arg.Rank() > 0:
			w.checks++
			w.emit(buffer(w.at, arg, code(access|abi.Directly), ir.I64(abi.UnknownBytes)))
		default:
			w.touch(arg, access)
		}
	}
	return call
}

// isKnown reports whether a procedure is checked, or is one of the routines of OpenACC and OpenMP.
func (w *writer) isKnown(call *ir.Call) bool {
	ref, direct := call.Callee.(*ir.ProcRef)
	if !direct {
		return call.Iface().Is(ir.Generated)
	}
	name := strings.TrimPrefix(ref.Proc.LinkName, "ferry_")
	return w.defined[ref.Proc.LinkName] != nil || strings.HasPrefix(name, "acc_") || strings.HasPrefix(name, "omp_")
}

func mpiUsage(call *ir.Call) *mpi.Usage {
	if ref, direct := call.Callee.(*ir.ProcRef); direct {
		if u := mpi.UsageOf(ref.Proc.LinkName); u != nil && len(call.Args) >= u.NumArgs() {
			return u
		}
	}
	return nil
}

// allowForWrites tells the runtime of all that a procedure may have written, should it turn out not to be checked.
func (w *writer) allowForWrites(call *ir.Call) {
	if w.isKnown(call) {
		return
	}
	usage, keeps := mpiUsage(call), mayWriteUnseen(call)
	if keeps {
		w.call("ferry_check_unknown", w.site(), one, ir.I64(abi.ExposedMemory))
	}
	for i, arg := range call.Args {
		if usage != nil && !usage.IsResult(i) {
			continue
		}
		if maybe, ok := arg.(*ir.Maybe); ok {
			w.when(maybe.Present, func() { w.allowFor(maybe.Arg, dummyOf(call, i), keeps) })
		} else if arg != nil && ir.IsDesignator(arg) {
			w.allowFor(arg, dummyOf(call, i), keeps)
		}
	}
}

// allowFor does so for one argument, whose address the procedure keeps for later calls if it may.
func (w *writer) allowFor(arg ir.Expr, dummy *ir.Var, keeps bool) {
	unknown := func(address, bytes ir.Expr) { w.call("ferry_check_unknown", w.site(), address, bytes) }
	t := arg.Type()
	if !ir.IsDesignator(arg) || t.Category == ir.Procedure {
		return
	}
	if t.Category == ir.Record && len(t.Record.Fields) == 1 && t.Record.Fields[0].Type.Category == ir.Address && arg.Rank() == 0 {
		w.when(nonzero(addressOf(arg)), func() { unknown(loadAt(ir.Int64, addressOf(arg)), ir.I64(abi.UnknownBytes)) })
	}
	changes := dummy.Intent() != ir.IntentIn && !dummy.Is(ir.ByValue)
	leadsOn := func(f *ir.Var) bool { return f.Is(ir.IsPointer) || changes && f.Is(ir.Allocatable) }
	if t.Class && changes || t.Category == ir.Record && t.Record.Contains(leadsOn) {
		unknown(one, ir.I64(abi.AllMemory))
	}
	if !changes && !dummy.Is(ir.IsPointer) || !w.isWatched(arg) {
		return
	}
	if v := ir.Named(arg); (v == nil || v.Form != ir.AssumedSize) && (arg.Rank() > 0 && !ir.IsSimplyContiguous(arg) || ir.IsAssumedRank(arg)) {
		w.emit(buffer(w.at, arg, code(abi.MayWrite), ir.I64(abi.UnknownBytes)))
		return
	}
	unknown(storageOf(arg, dummy))
	if _, isElement := arg.(*ir.Index); keeps && (arg.Rank() > 0 || isElement || ir.Root(arg) != nil && ir.Root(arg).Is(ir.Target)) {
		w.expose(storageOf(arg, dummy))
	}
}

// storageOf returns what a dummy argument can reach from the address of a scalar or a contiguous array.
func storageOf(arg ir.Expr, dummy *ir.Var) (address, bytes ir.Expr) {
	address = addressOf(arg)
	element, isElement := arg.(*ir.Index)
	switch v := ir.Named(arg); {
	case v != nil && v.Form == ir.AssumedSize:
	case !isElement || arg.Rank() > 0 || dummy.Form == ir.AssumedShape || dummy.Form == ir.Explicit && dummy.Rank() == 0:
		return address, bytesOf(arg)
	case ir.IsSimplyContiguous(element.Base) && ir.Named(element.Base).Form != ir.AssumedSize:
		// The procedure may take the element for the start of an array.
		return address, ir.Minus(ir.Plus(addressOf(element.Base), bytesOf(element.Base)), address)
	}
	return address, ir.I64(abi.UnknownBytes)
}
