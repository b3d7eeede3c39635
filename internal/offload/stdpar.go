package offload

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// offloadConcurrentLoops puts each outermost DO CONCURRENT that no compute construct holds in a kernels construct.
func offloadConcurrentLoops(list []ir.Stmt) {
	for i, s := range list {
		d, isDirective := s.(*ir.Directive)
		switch {
		case isConcurrent(s):
			list[i] = &ir.Directive{Where: ir.At(s.Span()), Def: directive.Lookup(directive.OpenACC, "kernels"), Body: stmts(s)}
		case !isDirective || hasLeaf(d, directive.LeafACCData, directive.LeafOMPTargetData):
			ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { offloadConcurrentLoops(*l) }})
		}
	}
}

// isConcurrent reports whether s is a DO CONCURRENT, which with REDUCE locality is inside a Reduce.
func isConcurrent(s ir.Stmt) bool {
	loop, isLoop := s.(*ir.Loop)
	_, reduces := s.(*ir.Reduce)
	return reduces || isLoop && loop.Concurrent
}

// isStdPar reports whether offloadConcurrentLoops made d.
func isStdPar(d *ir.Directive) bool {
	return leafOf(d) == directive.LeafACCKernels && len(d.Body) == 1 && d.Body[0].Span() == d.At
}

// mapComponents maps the data behind the components that a DO CONCURRENT uses, since it has no clauses to do so.
func (p *pass) mapComponents(data *ir.Data, used *usage) {
	for _, u := range used.vars {
		for _, a := range u.accesses {
			flags := abi.MapTo | abi.MapImplicit
			if a.how&writes != 0 {
				flags |= abi.MapFrom
			}
			p.mapPath(data, a, flags, used)
		}
	}
}

// mapPath maps each pointer and allocatable on the way to a designator. Where the host cannot
// tell which record is meant, or the record is used whole, it maps all the allocatables below.
func (p *pass) mapPath(data *ir.Data, a access, flags abi.MapFlags, used *usage) {
	path := components(a.designator)
	var holder ir.Expr = ir.Ref(a.designator.Span(), ir.Root(a.designator))
	for i, c := range path {
		record := holder
		if element, ok := c.Base.(*ir.Index); ok {
			record = fixedElement(holder, element, used)
		}
		if record == nil || record.Rank() > 0 {
			p.mapBelow(data, holder, a.designator, path[i:], flags)
			return
		}
		holder = ir.Select(c.At, record, c.Field)
		if a.how == inquires && ir.Expr(c) == a.designator {
			return // The record holds the descriptor.
		}
		if c.Field.IsIndirect() && c.Field.Type.Category != ir.Procedure {
			addImplicit(data, holder, flags)
		}
	}
	p.mapBelow(data, holder, a.designator, nil, flags)
}

func (p *pass) mapBelow(data *ir.Data, holder, designator ir.Expr, rest []*ir.Component, flags abi.MapFlags) {
	deep := designator.Type().HasAllocatables() || designator.Type().Class
	for _, c := range rest {
		deep = deep || c.Field.Is(ir.Allocatable)
		if c.Field.Is(ir.IsPointer) && c.Field.Type.Category != ir.Procedure {
			p.log.Warning(diag.WGeneral, c.At, "-stdpar cannot map the pointer '%s' of a record that the loop chooses", c.Field.Name).
				Help("map it with a directive, or make it allocatable")
		}
	}
	if deep && !isAssumedSize(holder) {
		addImplicit(data, holder, flags|abi.MapDeep)
	}
}

// fixedElement returns the same element of array as the region uses, or nil if the region chooses it.
// The subscripts are kept in bounds, since the region may use the element only under a condition.
func fixedElement(array ir.Expr, element *ir.Index, used *usage) ir.Expr {
	var indices []ir.Expr
	for dim, sub := range element.Subs {
		if sub.Index == nil || sub.Index.Rank() > 0 || !used.isFixed(sub.Index) {
			return nil
		}
		index := ir.As(ir.Int64, sub.Index)
		if !isAssumedSize(array) {
			bounds := boundsOf(array, dim, nil)
			index = ir.Binary(ir.Max, ir.Binary(ir.Min, index, bounds.Upper), bounds.Lower)
		}
		indices = append(indices, index)
	}
	return ir.Element(array, indices...)
}

func addImplicit(data *ir.Data, object ir.Expr, flags abi.MapFlags) {
	i := slices.IndexFunc(data.Items, func(item ir.MapItem) bool { return ir.SameExpr(item.Object, object) })
	if i < 0 {
		i, data.Items = len(data.Items), append(data.Items, mapItem(object, 0))
	}
	data.Items[i].Flags |= flags
}
