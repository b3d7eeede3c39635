package sanitize

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/runtime/abi"
)

// value emits the tests for evaluating e, which may be nil. It also makes e's calls, so what it returns can be evaluated again.
func (w *writer) value(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case nil:
		return nil
	case *ir.Query:
		return ir.MapOperands(e, func(operand ir.Expr) ir.Expr { return w.argument(operand, false) })
	case *ir.Dispatch:
		return ir.MapOperands(e, func(object ir.Expr) ir.Expr { return w.locate(object, true) })
	case *ir.Call:
		if e.Iface().Is(ir.Library) && e.Iface().Is(ir.Pure) {
			return w.libraryCall(e)
		}
		result := w.local("result", e.Type())
		w.callStmt(e, result)
		return result
	case *ir.Operation:
		if e.Op == ir.Choose {
			return w.choose(e)
		}
	default:
	}
	if ir.IsDesignator(e) {
		return w.touch(e, 0)
	}
	return ir.MapOperands(e, w.value)
}

// perhaps writes what is not sure to run.
func (w *writer) perhaps(write func()) {
	if s := w.study; s != nil {
		s.conditions++
		defer func() { s.conditions-- }()
	}
	write()
}

// choose tests only the operand that is chosen.
func (w *writer) choose(e *ir.Operation) ir.Expr {
	args := []ir.Expr{w.value(e.Args[0]), e.Args[1], e.Args[2]}
	var arms [3][]ir.Stmt
	for i := 1; i < len(args) && e.Type().Category != ir.Procedure; i++ {
		w.perhaps(func() { arms[i] = w.nested(func() { args[i] = w.value(e.Args[i]) }) })
	}
	if len(arms[1])+len(arms[2]) == 0 {
		return &ir.Operation{Info: e.Info, Op: ir.Choose, Args: args, Regroup: e.Regroup}
	}
	chosen := w.local("chosen", e.Type())
	w.emit(&ir.If{
		Where: w.here(), Cond: args[0],
		Then: append(arms[1], ir.Set(w.at, chosen, args[1])), Else: append(arms[2], ir.Set(w.at, chosen, args[2])),
	})
	return chosen
}

// argument is value for something that is only located if it is a designator.
func (w *writer) argument(e ir.Expr, toData bool) ir.Expr {
	if ir.IsDesignator(e) {
		return w.locate(e, toData)
	}
	return w.value(e)
}

// locate emits the tests for finding a designator: of its subscripts, and of the descriptors on the way.
// The last of those is followed only toData.
func (w *writer) locate(e ir.Expr, toData bool) ir.Expr {
	parent := ir.Parent(e)
	located := ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		if operand == parent {
			return w.locate(parent, true)
		}
		return w.value(operand)
	})
	if toData && w.cellMayBeMapped(e) && !w.isCovered(e, located, abi.Follows) {
		w.checks++
		cell := w.saved("cell", word(ir.Ask(ir.CellOf, located)))
		w.when(detached(w.at, cell), func() { w.report(located, abi.Follows, cell, ir.I64(wordBytes)) })
	}
	return located
}

// cellMayBeMapped reports whether e is a pointer or allocatable whose descriptor can have a copy on a device.
func (w *writer) cellMayBeMapped(e ir.Expr) bool {
	if !ir.IsCell(e) || e.Type().Category == ir.Procedure {
		return false
	}
	if parent := ir.Parent(e); parent != nil {
		return w.isWatched(parent)
	}
	v := ir.Named(e)
	return v.Is(ir.OnDevice) || v.Storage == ir.Dummy && !v.Is(ir.Optional) && !slices.Contains(w.rebound, v)
}

func (w *writer) writeCell(e ir.Expr) ir.Expr {
	e = w.locate(e, false)
	if w.cellMayBeMapped(e) {
		w.test(e, abi.Writes, word(ir.Ask(ir.CellOf, e)), wordBytes)
	}
	return e
}

// touch emits the tests for reading or writing a scalar.
func (w *writer) touch(e ir.Expr, access abi.Access) ir.Expr {
	located := w.locate(e, true)
	ref, isVariable := e.(*ir.VarRef)
	if e.Rank() > 0 || e.Type().Category == ir.Procedure || !w.isWatched(e) || isVariable && slices.Contains(w.counters, ref.Var) {
		return located
	}
	access |= w.mappingFlag(e)
	switch t := e.Type(); {
	case t.IsValue() && !t.Class:
		if !w.isCovered(e, located, access) {
			w.test(located, access, addressOf(located), layout.Size(t))
		}
	case t.Category == ir.Record:
		w.noteUncovered(e)
		w.report(located, access|abi.RecordAccess, addressOf(located), bytesOf(located))
	default:
		w.noteUncovered(e)
		w.report(located, access, addressOf(located), bytesOf(located))
	}
	return located
}

// test calls the runtime only if some byte's state asks for that.
func (w *writer) test(e ir.Expr, access abi.Access, address ir.Expr, bytes int64) {
	address = w.saved("address", address)
	cond := stopped(w.at, access, address, min(bytes, wordBytes))
	for offset := int64(wordBytes); offset < bytes; offset += wordBytes {
		cond = either(cond, stopped(w.at, access, ir.Plus(address, ir.I64(offset)), wordBytes))
	}
	w.when(cond, func() { w.report(e, access, address, ir.I64(bytes)) })
}

// report has the runtime judge an access.
func (w *writer) report(e ir.Expr, access abi.Access, address, bytes ir.Expr) {
	name, subscripts := w.nameOf(e)
	if access&abi.RecordAccess != 0 {
		name += valueBytes(e.Type())
	}
	w.call("ferry_check_access", withSubscripts(subscripts, w.site(), text(name), code(access), address, bytes)...)
}
