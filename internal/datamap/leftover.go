package datamap

import (
	"regexp"
	"slices"

	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

var entersData = regexp.MustCompile(`^(ferry_)?acc_(p|present_or_)?(copyin|create)(_|$)`)

// UnmapLeftovers takes a local variable off the devices as it ends, if p may have left it there.
// Whatever got its storage next would otherwise count as present, and not be copied.
func UnmapLeftovers(p *ir.Proc) {
	entered := map[*ir.Var]bool{}
	for s := range ir.All[ir.Stmt](p.Body) {
		switch s := s.(type) {
		case *ir.Data:
			for _, item := range s.Items {
				entered[ir.Root(item.Object)] = entered[ir.Root(item.Object)] || s.Action == ir.Enter
			}
		case *ir.CallStmt:
			if len(s.Call.Args) > 0 && entersData.MatchString(s.Call.Iface().Name) {
				entered[ir.Root(s.Call.Args[0])] = true
			}
		}
	}
	if len(entered) == 0 {
		return
	}
	var rewrite func(list *[]ir.Stmt)
	rewrite = func(list *[]ir.Stmt) {
		var kept []ir.Stmt
		// The final subroutine of this variable, or of one that ends later, may still want the device's copy.
		finalizes := false
		for _, s := range *list {
			ir.Parts(s, ir.Visitor{List: rewrite})
			kept = append(kept, s)
			if d, ok := s.(*ir.Declare); ok && endsWithScope(p, d.Var) {
				if finalizes = finalizes || d.Var.Type.MayFinalize(); entered[d.Var] && !finalizes {
					kept = append(kept, unmapAtEnd(d))
				}
			}
		}
		*list = slices.Clip(kept)
	}
	rewrite(&p.Body)
}

func endsWithScope(p *ir.Proc, v *ir.Var) bool {
	return v.Storage == ir.Local && v != p.Result && !v.Is(ir.IsPointer|ir.Synthetic) && !p.Is(ir.Main)
}

func unmapAtEnd(d *ir.Declare) ir.Stmt {
	v := ir.Ref(d.At, d.Var)
	var bytes ir.Expr = ir.Ask(ir.ElemBytesOf, v)
	for dim := range v.Rank() {
		bytes = ir.Times(bytes, ir.AskDim(ir.ExtentOf, v, dim))
	}
	cond := state.SeparateMemory(d.At)
	if d.Var.Is(ir.Allocatable) {
		cond = ir.Pick(cond, ir.Ask(ir.HasData, v), ir.Truth(false))
	}
	unmap := ir.RuntimeStmt(d.At, "ferry_data_end", ir.SiteOf(d.At), ir.Ask(ir.AddressOf, v), bytes)
	return &ir.Defer{Where: d.Where, Body: []ir.Stmt{&ir.If{Where: d.Where, Cond: cond, Then: []ir.Stmt{unmap}}}}
}
