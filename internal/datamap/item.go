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

// An entry is a row of the table that the runtime gets: an item, or else a mapper.
type entry struct {
	ir.MapItem
	mapper *ir.Proc
}

// entriesOf lists the rows of a directive. Those that an iterator repeats come last, so the others have fixed places.
func entriesOf(data *ir.Data) []entry {
	var fixed, repeated []entry
	for _, item := range data.Items {
		if e := (entry{MapItem: item}); item.Iterators == nil {
			fixed = append(fixed, e.withMapper()...)
		} else {
			repeated = append(repeated, e)
		}
	}
	for _, mapper := range data.Mappers {
		fixed = append(fixed, entry{ir.MapItem{Where: data.Where, Flags: abi.MapMapper}, mapper})
	}
	return append(fixed, repeated...)
}

// withMapper returns e, after the row of its named mapper if it has one.
func (e entry) withMapper() []entry {
	mapper := entry{ir.MapItem{Where: e.Where, Flags: abi.MapNamedMapper}, e.Mapper}
	if e.Mapper = nil; mapper.mapper == nil {
		return []entry{e}
	}
	return []entry{mapper, e}
}

// count returns the number of rows.
func (d directive) count() ir.Expr {
	var sum ir.Expr = ir.I64(0)
	for _, e := range d.entries {
		var n ir.Expr = ir.I64(int64(len(e.withMapper())))
		for _, r := range e.Iterators {
			n = ir.Times(n, ir.TripCount(r.From, r.To, r.Step))
		}
		sum = ir.Plus(sum, n)
	}
	return sum
}

func (d directive) fillTable() []ir.Stmt {
	list := d.declarations(d.table)
	for i, e := range d.entries {
		if e.Iterators != nil {
			return append(list, d.fillRepeated(i)...)
		}
		list = append(list, e.fill(d.entry(i), e.data())...)
	}
	return list
}

// fillRepeated fills the rows of the entries from first on. A descriptor lasts only until the next repetition, so each is copied.
func (d directive) fillRepeated(first int) []ir.Stmt {
	rank := 0
	for _, e := range d.entries[first:] {
		rank = max(rank, e.Object.Rank())
	}
	next := ir.Temp("row", ir.Int64)
	space := ir.Temp("descriptors", ir.Int64, ir.I64(layout.DescriptorSize(rank, false)/layout.Word), d.count())
	list := append(d.declarations(next, space), ir.Set(d.At, d.ref(next), ir.I64(int64(first))))
	row, place := ir.Element(d.ref(d.table), d.ref(next)), ir.Ask(ir.AddressOf, ir.Element(d.ref(space), ir.I64(1), d.ref(next)))
	advance := func() ir.Stmt { return ir.Set(d.At, d.ref(next), ir.Plus(d.ref(next), ir.I64(1))) }
	for _, e := range d.entries[first:] {
		var body []ir.Stmt
		for _, part := range e.withMapper() {
			body = append(append(body, advance()), part.fill(row, part.dataAt(place))...)
		}
		list = append(list, ir.Iterate(e.Iterators, body...)...)
	}
	return list
}

// listItems is the body of a mapper, which fills the caller's rows and descriptors if there are enough.
func (d directive) listItems(mapper *ir.Proc) ir.Stmt {
	out, room, count := d.ref(mapper.Params[1]), d.ref(mapper.Params[2]), d.ref(mapper.Result)
	t := ir.RecordOf(d.item)
	row := ir.Load(t, out)
	var list []ir.Stmt
	for _, e := range d.entries {
		var body []ir.Stmt
		for _, part := range e.withMapper() {
			body = append(body, part.fill(row, part.dataAt(field(row, itemData)))...)
			body = append(body, ir.Set(d.At, out, ir.Apply(d.At, ir.Offset, ir.Pointer, out, ir.I64(layout.Size(t)))))
		}
		list = append(list, ir.Iterate(e.Iterators, body...)...)
	}
	return d.block([]ir.Stmt{ir.Set(d.At, count, d.count()), &ir.If{Where: d.Where, Cond: ir.Binary(ir.LessEqual, count, room), Then: list}})
}

func (e entry) data() ir.Expr {
	if e.mapper != nil {
		return ir.NullAddress()
	}
	return dataOf(e.MapItem)
}

// dataAt copies the descriptor of e to a place, and returns that.
func (e entry) dataAt(place ir.Expr) ir.Expr {
	return ir.Runtime(e.At, "ferry_copy_descriptor", ir.Pointer, place, e.data())
}

func (e entry) fill(row, data ir.Expr) (list []ir.Stmt) {
	null := ir.NullAddress()
	values := [...]ir.Expr{
		itemData: data, itemOrigin: null, itemPointer: null, itemPointerBytes: ir.I64(0), itemType: null, itemName: null,
		itemFlags: ir.I64(int64(e.Flags)),
	}
	if e.mapper != nil {
		values[itemOrigin], values[itemType] = ir.Ask(ir.AddressOf, ir.RefProc(e.At, e.mapper)), ir.TableFor(e.mapper.Params[0].Type)
	} else {
		values[itemOrigin], values[itemType] = originOf(e.MapItem), typeOf(e.MapItem)
		values[itemName] = ir.Ask(ir.AddressOf, ir.String(ir.Spelling(e.Object)))
	}
	if cell := e.Attach; cell != nil {
		values[itemPointer], values[itemPointerBytes] = guarded(reachable(cell), ir.Ask(ir.CellOf, cell)), cellBytes(cell)
	}
	for place, value := range values {
		list = append(list, ir.Set(e.At, field(row, place), value))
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
