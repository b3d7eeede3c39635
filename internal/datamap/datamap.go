// Package datamap turns data operations into calls of the runtime.
//
// It takes array-level IR, and afterwards no ir.Data remains. Everything that a
// directive asks of the runtime is done only if the device has a memory of its
// own, so that on the host a directive costs a load and a branch. The body of
// each compute construct is left in an Outline.
package datamap

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/threads/state"
	"ferry/runtime/abi"
)

// Run replaces each data operation of p.
func Run(p *ir.Proc) {
	var types *records
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		data, ok := s.(*ir.Data)
		if !ok {
			return s
		}
		if types == nil {
			types = newRecords()
		}
		joinCommonMembers(data)
		d := directive{Data: data, records: types, entries: entriesOf(data)}
		if data.Action == ir.ListItems {
			return d.listItems(p)
		}
		d.table = ir.Temp("items", ir.RecordOf(types.item), ir.Binary(ir.Max, d.count(), ir.I64(1)))
		return d.lower()
	})
}

// A directive is a data operation that is being lowered.
type directive struct {
	*ir.Data
	*records
	entries []entry
	table   *ir.Var // of abi.Item
}

func (d directive) lower() ir.Stmt {
	switch d.Action {
	case ir.Enter:
		return d.standalone("ferry_data_enter")
	case ir.Exit:
		return d.standalone("ferry_data_exit")
	case ir.Update:
		return d.standalone("ferry_data_update")
	case ir.DeclareStatic:
		return d.declare()
	case ir.UseDevice:
		return d.useDevice()
	case ir.MapAround, ir.Offload, ir.ListItems:
	}
	return d.region()
}

// isActive tests whether the directive has anything to do.
func (d directive) isActive() ir.Expr {
	if d.If == nil {
		return state.SeparateMemory(d.At)
	}
	// The condition comes first, so that what it calls is called on every device.
	return ir.Pick(d.If, state.SeparateMemory(d.At), ir.Truth(false))
}

func (d directive) standalone(routine string) ir.Stmt {
	return &ir.If{Where: d.Where, Cond: d.isActive(), Then: d.callWithItems(routine)}
}

// callWithItems declares and fills the table, and hands it to the runtime.
func (d directive) callWithItems(routine string, more ...ir.Expr) []ir.Stmt {
	args := []ir.Expr{ir.SiteOf(d.At), ir.As(ir.Int32, d.Device), d.addressOf(d.table), d.count()}
	return append(d.fillTable(), ir.RuntimeStmt(d.At, routine, append(args, more...)...))
}

func (d directive) declare() ir.Stmt {
	for i := range d.entries {
		if ir.IsCell(d.entries[i].Object) {
			d.entries[i].Flags |= abi.MapDescriptor
		}
	}
	body := d.fillTable()
	for i, item := range d.Items {
		entry := ir.Ask(ir.AddressOf, d.entry(i))
		body = append(body, ir.RuntimeStmt(item.At, "ferry_declare", ir.SiteOf(item.At), entry, ir.CopiesOf(ir.Root(item.Object))))
	}
	return &ir.Block{Where: d.Where, Body: body}
}

func (d directive) useDevice() ir.Stmt {
	b := d.bind()
	lookup := &ir.If{Where: d.Where, Cond: d.isActive(), Then: append(d.callWithItems("ferry_data_lookup"), b.onDevice...), Else: b.onHost}
	return d.block(b.declarations, []ir.Stmt{lookup}, b.rebinds, d.Body)
}

func (d directive) region() ir.Stmt {
	active, region := ir.Temp("mapped", ir.Bool), ir.Temp("region", ir.RecordOf(d.records.region))
	b := d.bind()
	start := d.declarations(active, region)
	begin, end := "ferry_region_enter", "ferry_region_exit"
	if d.Action == ir.Offload {
		begin, end = "ferry_compute_enter", "ferry_compute_exit"
	}
	enter := append(d.callWithItems(begin, d.addressOf(region)), b.onDevice...)
	exit := []ir.Stmt{ir.RuntimeStmt(d.At, end, ir.SiteOf(d.At), d.addressOf(region))}
	body := d.Body
	if d.Action == ir.Offload {
		outer, space := ir.Temp("outer_space", ir.Int32), state.Space(d.At)
		start = append(start, d.declarations(outer)...)
		enter = append(enter, ir.Set(d.At, d.ref(outer), space), ir.Set(d.At, space, field(d.ref(region), regionSpace)))
		exit = append([]ir.Stmt{ir.Set(d.At, space, d.ref(outer))}, exit...)
		body = []ir.Stmt{&ir.Outline{Where: d.Where, Body: d.Body}}
		enter, body = d.withLaunch(d.ref(active), d.addressOf(region), enter, body)
	}
	return d.block(start, b.declarations, []ir.Stmt{
		ir.Set(d.At, d.ref(active), d.isActive()),
		&ir.If{Where: d.Where, Cond: d.ref(active), Then: enter, Else: b.onHost},
		&ir.Defer{Where: d.Where, Body: []ir.Stmt{&ir.If{Where: d.Where, Cond: d.ref(active), Then: exit}}},
	}, b.rebinds, body)
}

// bindings are the statements that give a body the device's copies of variables.
type bindings struct{ declarations, onDevice, onHost, rebinds []ir.Stmt }

func (d directive) bind() (b bindings) {
	for i, item := range d.entries {
		v := item.Binds
		// Device code finds its own copy of an OnDevice variable.
		if v == nil || d.Action == ir.MapAround || d.Action == ir.Offload && v.Is(ir.OnDevice) {
			continue
		}
		address := ir.Temp(v.Name+"_at", ir.Pointer)
		b.declarations = append(b.declarations, d.declarations(address)...)
		b.onDevice = append(b.onDevice, ir.Set(d.At, d.ref(address), field(d.entry(i), itemDevice)))
		b.onHost = append(b.onHost, ir.Set(d.At, d.ref(address), d.addressOf(v)))
		b.rebinds = append(b.rebinds, &ir.Rebind{Where: d.Where, Var: v, Address: d.ref(address), KeepsCell: ir.IsInt(d.Device, int64(abi.RunningDevice))})
	}
	return b
}

func (d directive) block(lists ...[]ir.Stmt) ir.Stmt {
	return &ir.Block{Where: d.Where, Body: slices.Concat(lists...)}
}

func (d directive) declarations(vars ...*ir.Var) []ir.Stmt {
	list := make([]ir.Stmt, len(vars))
	for i, v := range vars {
		list[i] = &ir.Declare{Where: d.Where, Var: v}
	}
	return list
}

func (d directive) ref(v *ir.Var) ir.Expr       { return ir.Ref(d.At, v) }
func (d directive) addressOf(v *ir.Var) ir.Expr { return ir.Ask(ir.AddressOf, d.ref(v)) }
