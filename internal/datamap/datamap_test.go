package datamap

import (
	"strings"
	"testing"
	"unsafe"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

var nowhere source.Span

func TestRecordsMatchTheRuntime(t *testing.T) {
	var item abi.Item
	r := newRecords()
	for place, want := range [...]uintptr{
		itemData: unsafe.Offsetof(item.Data), itemOrigin: unsafe.Offsetof(item.Origin),
		itemPointer: unsafe.Offsetof(item.Pointer), itemPointerBytes: unsafe.Offsetof(item.PointerBytes),
		itemType: unsafe.Offsetof(item.Type), itemName: unsafe.Offsetof(item.Name),
		itemFlags: unsafe.Offsetof(item.Flags), itemDevice: unsafe.Offsetof(item.Device),
	} {
		if got := layout.OffsetOf(r.item, r.item.Fields[place]); got != int64(want) {
			t.Errorf("%s is at %d, want %d", r.item.Fields[place].Name, got, want)
		}
	}
	if layout.Size(ir.RecordOf(r.item)) != int64(unsafe.Sizeof(item)) || layout.Size(ir.RecordOf(r.region)) != int64(unsafe.Sizeof(abi.Region{})) {
		t.Error("a record has the wrong size")
	}
}

func TestRun(t *testing.T) {
	u := &ir.Var{Name: "u", Type: ir.Real64, Storage: ir.Field, Attrs: ir.Allocatable, Form: ir.Deferred, Dims: []ir.Dim{{}}}
	grid := &ir.Var{Name: "grid", Type: ir.RecordOf(&ir.RecordType{Name: "mesh", ID: "mesh", Fields: []*ir.Var{u}}), Storage: ir.Dummy, Attrs: ir.Optional}
	resident := &ir.Var{Name: "resident", Type: ir.Real64, Storage: ir.Saved, Attrs: ir.OnDevice}
	cell := ir.Select(nowhere, ir.Ref(nowhere, grid), u)
	whole := ir.MapItem{Object: ir.Ref(nowhere, grid), Binds: grid}
	onDevice := ir.MapItem{Object: ir.Ref(nowhere, resident), Binds: resident}
	part := ir.MapItem{Object: ir.Subscripted(nowhere, cell, []ir.Subscript{{From: ir.I64(2)}}), Attach: cell}
	for _, test := range []struct {
		name        string
		action      ir.DataAction
		item        ir.MapItem
		want, never []string
	}{
		{"offload", ir.Offload, whole, []string{
			"mapped = ferry_separate_memory /= 0", "%type = table<type(mesh)>", "call ferry_compute_enter(", "grid_at = items(1_8)%device",
			"ferry_space = region%space", "else", "grid_at = address(grid)", "defer", "call ferry_compute_exit(", "rebind grid to grid_at", "outline",
		}, nil},
		{"data region", ir.MapAround, whole, []string{"ferry_region_enter", "ferry_region_exit"}, []string{"rebind", "outline", "ferry_space"}},
		{"section of a component", ir.Enter, part, []string{
			"if (ferry_separate_memory /= 0)",
			"%data = choose(present(grid), choose(has_data(grid%u), descriptor(grid%u(2_8:)), null()), null())",
			"%pointer = choose(present(grid), cell(grid%u), null())", "%pointer_bytes = 48_8", `%name = address("grid%u")`, "call ferry_data_enter(",
		}, nil},
		{"descriptor", ir.Update, ir.MapItem{Object: cell, Flags: abi.MapDescriptor | abi.MapMember}, []string{
			"descriptor(deref<character(48)>(cell(grid%u)))", "%origin = choose(present(grid), address(grid), null())", "ferry_data_update",
		}, nil},
		{"device variable", ir.Offload, onDevice, []string{"outline"}, []string{"rebind"}},
		{"address of a device variable", ir.UseDevice, onDevice, []string{"ferry_data_lookup", "rebind resident"}, []string{"outline"}},
		{"declare", ir.DeclareStatic, onDevice, []string{"ferry_declare(site, address(items(1_8)), device_copies(resident))"}, []string{"separate"}},
	} {
		p := &ir.Proc{Body: []ir.Stmt{&ir.Declare{Var: grid}, &ir.Data{Action: test.action, Device: ir.Int(ir.Int32, 0), Items: []ir.MapItem{test.item}}}}
		Run(p)
		if err := ir.Verify(p, ir.ArrayLevel); err != nil {
			t.Errorf("%s: %v", test.name, err)
		}
		text := ir.FormatBody(p.Body)
		rest := text
		for _, want := range test.want {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("%s: %q is missing or out of order in\n%s", test.name, want, text)
			}
		}
		for _, never := range test.never {
			if strings.Contains(text, never) {
				t.Errorf("%s: found %q in\n%s", test.name, never, text)
			}
		}
	}
}
