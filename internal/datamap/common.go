package datamap

import (
	"cmp"
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/runtime/abi"
)

// joinCommonMembers keeps neighbours in a common block together on the device, for the procedures that declare it in another
// way. They then share their counts. That cannot show in a compute construct, and is what OpenACC means by the block's name.
func joinCommonMembers(data *ir.Data) {
	members := map[*ir.Area][]*ir.MapItem{}
	for i, item := range data.Items {
		if x, whole := item.Object.(*ir.VarRef); whole && x.Var.Storage == ir.InArea && x.Var.Area.LinkName != "" && !x.Var.IsIndirect() {
			members[x.Var.Area] = append(members[x.Var.Area], &data.Items[i])
		}
	}
	inCalls := len(members) > 0 && data.Action == ir.Offload && callsProcedures(data.Body)
	for _, items := range members {
		slices.SortStableFunc(items, func(a, b *ir.MapItem) int { return cmp.Compare(ir.Root(a.Object).Offset, ir.Root(b.Object).Offset) })
		for i, item := range items[1:] {
			before, v := ir.Root(items[i].Object), ir.Root(item.Object)
			// The members that a block's name stands for all have its place in the source.
			byName := item.At == items[i].At && item.Flags&abi.MapImplicit == 0 && (data.Action == ir.MapAround || item.Flags&abi.MapOpenMP == 0)
			if (inCalls || byName) && layout.RoundUp(before.Offset+layout.SizeOf(before), layout.AlignOf(v)) >= v.Offset {
				item.Flags |= abi.MapAdjoins
			}
		}
	}
}

func callsProcedures(body []ir.Stmt) (found bool) {
	ir.EachExpr(body, func(e *ir.Expr) {
		found = found || ir.Contains(*e, func(x ir.Expr) bool {
			call, ok := x.(*ir.Call)
			return ok && !call.Iface().Is(ir.Library)
		})
	})
	return found
}
