package iolower

import (
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// namelist adds the objects of a group.
func (l *lowering) namelist(group *ir.Namelist) {
	l.plan = l.plan.Specifier(abi.SpecNml).Text(group.Name)
	for _, o := range group.Objects {
		l.object(o.Name, o.Value)
	}
}

// definedItem adds an item that a procedure transfers.
func (l *lowering) definedItem(e ir.Expr) {
	if l.sealed {
		l.flush()
	}
	l.object("", l.stable(e))
	l.willRead(e)
}

func (l *lowering) object(name string, e ir.Expr) {
	l.plan = l.plan.Op(abi.OpObject).Text(name)
	t := e.Type()
	if e.Rank() == 0 && t.Category != ir.Record {
		l.byAddress(e)
		return
	}
	if l.byDescriptor(e); t.Category != ir.Record {
		return
	}
	defined := l.io.DefinedFor(t)
	if defined != nil {
		l.procedure(defined, e)
	}
	// Only a format without DT, or a namelist's input, can pass the procedure by.
	if (defined == nil || l.io.Spec("fmt") != nil || l.io.Namelist != nil) && l.io.Expands(t) {
		// Unlike a subscript, the address is valid for an array with no elements.
		l.members(ir.Load(t, ir.Ask(ir.AddressOf, e)))
	}
	l.plan = l.plan.Op(abi.OpEnd)
}

func (l *lowering) procedure(defined *ir.DefinedIO, e ir.Expr) {
	t, callee := e.Type(), defined.Proc
	if t.Class && defined.Slot >= 0 {
		callee = &ir.Dispatch{Info: ir.Info{At: l.at, Of: callee.Type()}, Object: e, Slot: defined.Slot}
	}
	op := abi.OpDefined
	if callee.Type().Iface.Is(ir.BindC) {
		op = abi.OpDefinedBindC
	}
	l.plan = l.plan.Op(op)
	l.word(ir.Ask(ir.AddressOf, callee))
	switch {
	case !callee.Type().Iface.Params[0].Type.Class:
		l.word(ir.I64(0))
	case t.Class:
		l.word(ir.Ask(ir.TypeTableOf, e))
	default:
		l.word(ir.TableFor(t))
	}
}

func (l *lowering) members(record ir.Expr) {
	t := record.Type().Record
	for i, field := range t.Fields {
		if member := ir.Select(l.at, record, field); i == 0 && t.Parent != nil {
			l.members(member)
		} else {
			l.object(field.Name, member)
		}
	}
}
