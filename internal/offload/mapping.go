package offload

import (
	"slices"

	"ferry/internal/ir"
	"ferry/runtime/abi"
)

const mapBoth = abi.MapTo | abi.MapFrom

// mapItem returns the item for a designator, with its recipe for attaching.
func mapItem(object ir.Expr, flags abi.MapFlags) ir.MapItem {
	item := ir.MapItem{Where: ir.At(object.Span()), Object: object, Flags: flags}
	for e := holderOf(item); e != nil; e = ir.Parent(e) {
		if !ir.IsCell(e) {
			continue
		}
		// Only these descriptors can be on a device (M11).
		if v := wholeVar(e); v == nil || v.Storage == ir.Dummy || v.Is(ir.OnDevice) {
			item.Attach = e
		}
		break
	}
	return item
}

// holderOf returns a designator for the storage that an item's bytes lie in.
func holderOf(item ir.MapItem) ir.Expr {
	if item.Flags&abi.MapDescriptor != 0 {
		return ir.Parent(item.Object)
	}
	return item.Object
}

// components returns the component selections of a designator, from the variable outwards.
func components(e ir.Expr) (path []*ir.Component) {
	for ; e != nil; e = ir.Parent(e) {
		if c, ok := e.(*ir.Component); ok {
			path = append(path, c)
		}
	}
	slices.Reverse(path)
	return path
}

// isDirect reports whether a designator is a variable or a section of one, and not a member.
func isDirect(e ir.Expr) bool { return len(components(e)) == 0 }

// directlyMapped returns the variables that some item names, whole or as a section.
func directlyMapped(items []ir.MapItem) map[*ir.Var]bool {
	vars := map[*ir.Var]bool{}
	for _, item := range items {
		if isDirect(item.Object) && item.Iterators == nil {
			vars[ir.Root(item.Object)] = true
		}
	}
	return vars
}

// bindingRank says how well an item serves to locate its variable on the device; 0 if it cannot.
func bindingRank(item ir.MapItem) int {
	path := components(holderOf(item))
	switch {
	case item.Flags&abi.MapAttachOnly != 0, item.Iterators != nil, slices.ContainsFunc(path, func(c *ir.Component) bool { return c.Field.IsIndirect() }):
		return 0
	case wholeVar(item.Object) != nil:
		return 3
	case isDirect(item.Object):
		return 2
	}
	return 1
}

// bindItems picks the one item through which a region reaches each variable that it uses.
// Several sections of one array share a block, as the region has one address for them all.
func bindItems(items []ir.MapItem, used *usage) {
	best := map[*ir.Var]*ir.MapItem{}
	for i := range items {
		item := &items[i]
		v, rank := ir.Root(item.Object), bindingRank(*item)
		if rank == 0 || used.of[v] == nil || v.Is(ir.OnDevice) {
			continue
		}
		other := best[v]
		if other == nil || rank > bindingRank(*other) {
			best[v] = item
		} else if isDirect(item.Object) && wholeVar(other.Object) == nil && !ir.SameExpr(item.Object, other.Object) {
			item.Flags |= abi.MapMember
			other.Flags |= abi.MapMember
		}
	}
	for v, item := range best {
		item.Binds = v
	}
}

// implicitItem maps a variable that no clause names. What the region cannot change is not copied back.
func (p *pass) implicitItem(d *ir.Directive, u *use, used *usage, flags abi.MapFlags) ir.MapItem {
	v := u.v
	if flags&mapBoth == mapBoth && !v.Is(ir.IsPointer) && (d.Mappers == nil || v.Type.Category != ir.Record) && (v.Intent() == ir.IntentIn || !used.mayChange(v)) {
		flags &^= abi.MapFrom
	}
	var object ir.Expr = ir.Ref(d.At, v)
	how := describeMap(flags)
	if v.Form == ir.AssumedSize && flags&mapBoth != 0 {
		if part := usedPart(d, u, used); part != nil {
			object = part
		} else {
			how = "its size is not known, so it must be present"
		}
	}
	p.log.Remark(d.At, "'%s' is mapped implicitly: %s", v.Name, how)
	return mapItem(object, flags|abi.MapImplicit)
}

func describeMap(flags abi.MapFlags) string {
	switch {
	case flags&abi.MapPresent != 0:
		return "it must be present"
	case flags&abi.MapNoCreate != 0:
		return "used if present"
	case flags&mapBoth == mapBoth:
		return "copied in and out unless present"
	case flags&abi.MapTo != 0:
		return "copied in unless present"
	case flags&abi.MapFrom != 0:
		return "copied out unless present"
	}
	return "created unless present"
}

// keepPrivate gives each team its own copy of a scalar that no clause names. A private scalar starts with
// the outer value, so this is firstprivate; and one that the region never changes is simply read.
func (p *pass) keepPrivate(d *ir.Directive, u *use, used *usage) {
	if !u.counter {
		p.log.Remark(d.At, "'%s' is firstprivate", u.v.Name)
	}
	if used.mayChange(u.v) {
		addClause(d, privateClauses[d.Def.Model], ir.Ref(d.At, u.v))
	}
}

// useDevice gives body the device addresses of the objects. A member gets an associate name, which an item can bind.
func useDevice(data *ir.Data, objects []ir.Expr, flags abi.MapFlags) ir.Stmt {
	var result ir.Stmt = data
	var r renaming
	for _, object := range objects {
		if section, ok := object.(*ir.Index); ok && ir.IsWholeArray(section.Base) && !isDirect(object) {
			object = section.Base
		}
		v := ir.Root(object)
		if !isDirect(object) {
			name := associate(object, ir.Target)
			name.Body, v = stmts(result), name.Var
			r.add(object, v)
			result = name
			object = ir.Ref(object.Span(), v)
		}
		data.Items = append(data.Items, ir.MapItem{Where: ir.At(object.Span()), Object: object, Binds: v, Flags: flags})
	}
	r.apply(data.Body)
	return result
}
