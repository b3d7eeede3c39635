package sanitize

import (
	"slices"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// MarkBuffers tells the runtime what I/O statements and MPI calls read, write and go on using, in array-level IR with no directives.
// It also leaves unset the device's copy of each declared variable that has no initial value, and has the advice on it be OpenMP's if that is the only model.
func MarkBuffers(p *ir.Proc, onlyOpenMP bool) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		switch s := s.(type) {
		case *ir.IO:
			return markIO(s)
		case *ir.CallStmt:
			if usage := mpiUsage(s.Call); usage != nil {
				return markMPI(s, usage)
			}
		case *ir.Data:
			for i, item := range s.Items {
				if v := ir.Named(item.Object); s.Action == ir.DeclareStatic && v != nil && hasNoValue(v) {
					s.Items[i].Flags &^= abi.MapTo
				}
				if s.Action == ir.DeclareStatic && onlyOpenMP {
					s.Items[i].Flags |= abi.MapOpenMP
				}
			}
		}
		return s
	})
}

func hasNoValue(v *ir.Var) bool {
	return v.Init == nil && v.Area == nil && !v.IsIndirect() && v.Type.Category != ir.Record
}

// markIO checks output before the statement. It marks input afterwards, however the statement ends, since
// one item's subscripts may be what another has read.
func markIO(s *ir.IO) ir.Stmt {
	if s.Spec("iolength") != nil {
		return s
	}
	var before, after []ir.Stmt
	unit, access := s.Spec("unit"), abi.Access(0)
	switch internal := unit != nil && unit.Type().Category == ir.Character; {
	case internal && s.Verb == "read":
		before = transfer(s.At, unit, 0)
	case internal:
		after = transfer(s.At, unit, abi.Writes)
	case isAsynchronous(s):
		access = abi.Held
	case unit != nil || s.Verb == "inquire":
		before = append(before, step(s.At, abi.Complete, abi.ByUnit, keyOf(unit), keyOf(s.Spec("id"))))
	}
	items := slices.Clone(s.Items)
	if s.Namelist != nil {
		for _, object := range s.Namelist.Objects {
			// Namelist input need not name every object.
			if s.Verb == "read" {
				after = append(after, transfer(s.At, object.Value, abi.MayWrite)...)
			} else {
				items = append(items, object.Value)
			}
		}
	}
	for _, item := range items {
		if s.Verb == "read" {
			after = append(after, transfer(s.At, item, access|abi.Writes)...)
		} else {
			before = append(before, transfer(s.At, item, access)...)
		}
	}
	after = append(after, results(s)...)
	if access == abi.Held {
		after = append(after, step(s.At, abi.Lend, abi.ByUnit, keyOf(unit), keyOf(s.Spec("id"))))
	}
	return &ir.Block{Where: s.Where, Body: append(before, &ir.Defer{Where: s.Where, Body: after}, s)}
}

func isAsynchronous(s *ir.IO) bool {
	mode, ok := s.Spec("asynchronous").(*ir.CharConst)
	return ok && (s.Verb == "read" || s.Verb == "write") && strings.EqualFold(strings.TrimSpace(mode.Value), "yes") &&
		s.Spec("unit") != nil && isRepeatable(s.Spec("unit"))
}

func keyOf(e ir.Expr) ir.Expr {
	if e == nil || !isRepeatable(e) {
		return anyKey
	}
	return e
}

// results allows for the specifiers that the runtime may set.
func results(s *ir.IO) (list []ir.Stmt) {
	for _, spec := range s.Specs {
		isResult := slices.Contains([]string{"iomsg", "size", "newunit"}, spec.Name) || s.Verb == "inquire" && spec.Name != "unit" && spec.Name != "file"
		if isResult && ir.Root(spec.Value) != nil && isRepeatable(spec.Value) {
			list = append(list, buffer(s.At, spec.Value, code(abi.MayWrite), bytesOf(spec.Value)))
		}
	}
	return list
}

// transfer tells of an item whose own storage the runtime uses. An expression is read by generated code, which is checked anyway.
func transfer(at source.Span, item ir.Expr, access abi.Access) []ir.Stmt {
	if do, ok := item.(*ir.ImpliedDo); ok {
		return impliedDo(at, do, access)
	}
	root := ir.Root(item)
	if root == nil || root.Storage == ir.Constant {
		return nil
	}
	if !ir.HasVectorSubscript(item) && isRepeatable(item) {
		// A record with defined I/O, or with descriptors, is transferred in some other way than byte by byte.
		if t := item.Type(); t.Class || t.Category == ir.Record && t.Record.Contains((*ir.Var).IsIndirect) {
			return nil
		}
		bytes := ir.Expr(ir.I64(abi.UnknownBytes))
		if item.Rank() == 0 {
			bytes = bytesOf(item)
		}
		return []ir.Stmt{buffer(at, item, code(access|abi.Directly), bytes)}
	}
	if access&abi.Writes == 0 {
		return nil
	}
	for ir.HasVectorSubscript(item) || !isRepeatable(item) {
		item = ir.Parent(item)
	}
	return transfer(at, item, abi.MayWrite)
}

// impliedDo repeats an implied DO with a counter of its own.
func impliedDo(at source.Span, do *ir.ImpliedDo, access abi.Access) []ir.Stmt {
	counter := ir.Ref(at, ir.Temp(do.Var.Name, do.Var.Type))
	loop := &ir.Do{Where: ir.At(at), Var: counter, From: do.From, To: do.To, Step: do.Step}
	if do.Var.Type.Category != ir.Integer || !isRepeatable(do.From) || !isRepeatable(do.To) || !isRepeatable(do.Step) {
		return nil
	}
	for _, item := range do.Items {
		if ref, ok := item.(*ir.VarRef); ok && ref.Var == do.Var {
			continue
		}
		loop.Body = append(loop.Body, transfer(at, ir.Substitute(item, func(ref *ir.VarRef) ir.Expr {
			if ref.Var == do.Var {
				return counter
			}
			return nil
		}), access)...)
	}
	return []ir.Stmt{&ir.Block{Where: ir.At(at), Body: []ir.Stmt{&ir.Declare{Where: ir.At(at), Var: counter.Var}, loop}}}
}
