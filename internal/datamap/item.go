package datamap

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/runtime/abi"
)

// records are abi.Item and abi.Region as the IR sees them.
type records struct{ item, region *ir.RecordType }

// The places of their fields.
const (
	itemData = iota
	itemOrigin
	itemPointer
	itemPointerBytes
	itemType
	itemName
	itemFlags
	itemDevice

	regionSpace = 0
)

func newRecords() *records {
	f := func(name string, t ir.Type) *ir.Var { return &ir.Var{Name: name, Type: t, Storage: ir.Field} }
	return &records{
		item: &ir.RecordType{Name: "map_item", ID: "ferry.abi.item", BindC: true, Fields: []*ir.Var{
			itemData: f("data", ir.Pointer), itemOrigin: f("origin", ir.Pointer),
			itemPointer: f("pointer", ir.Pointer), itemPointerBytes: f("pointer_bytes", ir.Int64),
			itemType: f("type", ir.Pointer), itemName: f("name", ir.Pointer),
			itemFlags: f("flags", ir.Int64), itemDevice: f("device", ir.Pointer),
		}},
		region: &ir.RecordType{Name: "map_region", ID: "ferry.abi.region", BindC: true, Fields: []*ir.Var{
			regionSpace: f("space", ir.Int32), f("device", ir.Int32), f("handle", ir.Int64),
		}},
	}
}

func field(record ir.Expr, place int) ir.Expr {
	return ir.Select(record.Span(), record, record.Type().Record.Fields[place])
}

func (d directive) entry(i int) ir.Expr { return ir.Element(d.ref(d.table), ir.I64(int64(i+1))) }

func (d directive) fillTable() []ir.Stmt {
	list := d.declarations(d.table)
	for i, item := range d.Items {
		values := [...]ir.Expr{
			itemData: dataOf(item), itemOrigin: originOf(item), itemPointer: ir.NullAddress(), itemPointerBytes: ir.I64(0),
			itemType: typeOf(item), itemName: ir.Ask(ir.AddressOf, ir.String(ir.Spelling(item.Object))),
			itemFlags: ir.I64(int64(item.Flags)),
		}
		if cell := item.Attach; cell != nil {
			values[itemPointer] = guarded(reachable(cell), ir.Ask(ir.CellOf, cell))
			values[itemPointerBytes] = cellBytes(cell)
		}
		for place, value := range values {
			list = append(list, ir.Set(item.At, field(d.entry(i), place), value))
		}
	}
	return list
}

func namesCell(item ir.MapItem) bool { return item.Flags&abi.MapDescriptor != 0 }

func dataOf(item ir.MapItem) ir.Expr {
	object := item.Object
	if !namesCell(item) {
		return guarded(reachable(object), ir.Ask(ir.DescriptorOf, object))
	}
	bytes := ir.Load(ir.Text(1, layout.CellSize(ir.Named(object))), ir.Ask(ir.CellOf, object))
	return guarded(reachable(object), ir.Ask(ir.DescriptorOf, bytes))
}

func cellBytes(cell ir.Expr) ir.Expr {
	if ir.IsAssumedRank(cell) {
		return ir.Ask(ir.CellBytesOf, cell)
	}
	return ir.I64(layout.CellSize(ir.Named(cell)))
}

// originOf returns the address to translate. That of a member is where its record or array starts.
func originOf(item ir.MapItem) ir.Expr {
	switch {
	case item.Binds != nil:
		return ir.Ask(ir.AddressOf, ir.Ref(item.At, item.Binds))
	case item.Flags&abi.MapMember == 0:
		return ir.NullAddress()
	}
	whole := item.Object
	if namesCell(item) && ir.Parent(whole) != nil {
		whole = ir.Parent(whole)
	}
	for !ir.IsCell(whole) && ir.Parent(whole) != nil {
		whole = ir.Parent(whole)
	}
	return guarded(reachable(whole), ir.Ask(ir.AddressOf, whole))
}

func typeOf(item ir.MapItem) ir.Expr {
	switch t := item.Object.Type(); {
	case namesCell(item):
	case t.Class:
		return guarded(withData(item.Object), ir.Ask(ir.TypeTableOf, item.Object))
	case t.Category == ir.Record:
		return ir.TableFor(t)
	}
	return ir.NullAddress()
}

// reachable returns the tests, outermost first, that must hold before e is asked about: all that it is a part of exists.
func reachable(e ir.Expr) []ir.Expr {
	if parent := ir.Parent(e); parent != nil {
		return withData(parent)
	}
	if v := ir.Named(e); v != nil && v.Is(ir.Optional) {
		return []ir.Expr{ir.Ask(ir.IsPresent, e)}
	}
	return nil
}

// withData is reachable, and also tests that e itself has data.
func withData(e ir.Expr) []ir.Expr {
	tests := reachable(e)
	if ir.IsCell(e) {
		tests = append(tests, ir.Ask(ir.HasData, e))
	}
	return tests
}

// guarded evaluates an address only if all the tests hold, and is null otherwise.
func guarded(tests []ir.Expr, address ir.Expr) ir.Expr {
	for _, test := range slices.Backward(tests) {
		address = ir.Pick(test, address, ir.NullAddress())
	}
	return address
}
