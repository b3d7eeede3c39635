package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

func residentVars(vars []*ir.Var) []*ir.Var {
	return slices.DeleteFunc(slices.Clone(vars), func(v *ir.Var) bool { return !v.Is(ir.OnDevice) })
}

// startupProc gives each device its copies of the variables that this file defines.
func startupProc(vars []*ir.Var) *ir.Proc {
	at := vars[0].At
	data := &ir.Data{Where: ir.At(at), Action: ir.DeclareStatic, Device: accDevice()}
	for _, v := range vars {
		data.Items = append(data.Items, ir.MapItem{Where: ir.At(v.At), Object: ir.Ref(v.At, v), Flags: abi.MapTo})
	}
	const name = "ferry.declare"
	return &ir.Proc{Name: name, LinkName: name, At: at, Attrs: ir.Startup, Body: stmts(data)}
}

// declaration lowers a DECLARE or DECLARE TARGET directive of a procedure, whose Body is the rest of its scope.
func (p *pass) declaration(d *ir.Directive, ctx context) ir.Stmt {
	ctx = ctx.seeing(d)
	var exits []ir.Stmt
	for _, c := range d.Clauses {
		c.Args = slices.DeleteFunc(c.Args, func(item ir.Expr) bool {
			switch v := ir.Root(item); {
			case v.Is(ir.OnDevice):
				if v.Storage == ir.Saved && !slices.Contains(p.resident, v) {
					p.resident = append(p.resident, v)
				}
			case v.Is(ir.MirrorsAllocation):
				if v.Storage == ir.Local && v.Is(ir.Allocatable) {
					exits = append(exits, &ir.Defer{Where: d.Where, Body: stmts(allocationData(ir.Exit, item, item))})
				}
			default:
				return false
			}
			return true
		})
	}
	body := append(exits, p.list(d.Body, ctx)...)
	if data := p.accOperation(d, ir.MapAround); len(data.Items) > 0 {
		data.Body = body
		return data
	}
	return block(d.At, body...)
}

// mirrored returns the variable that s allocates or deallocates, if that also acts on the device (M22).
func mirrored(s ir.Stmt) *ir.Var {
	var v *ir.Var
	switch s := s.(type) {
	case *ir.Allocate:
		v = wholeVar(s.Object)
	case *ir.Deallocate:
		v = wholeVar(s.Object)
	}
	if v == nil || !v.Is(ir.MirrorsAllocation) {
		return nil
	}
	return v
}

// mirrorAllocation adds the device's part to an ALLOCATE or DEALLOCATE statement.
func mirrorAllocation(s ir.Stmt) ir.Stmt {
	at, v := s.Span(), mirrored(s)
	cell := ir.Ref(at, v)
	free, isFree := s.(*ir.Deallocate)
	if !isFree {
		var before []ir.Stmt
		var fresh ir.Expr
		if v.Is(ir.Allocatable) {
			fresh = save(&before, "unallocated", ir.Negate(ir.Ask(ir.HasData, cell)))
		}
		return block(at, slices.Concat(before, stmts(s), when(at, fresh, allocationData(ir.Enter, cell, cell)))...)
	}
	// The device's descriptor is refreshed from the variable, which must have let go of the data by then.
	former := ir.Ref(at, cellCopy(cell))
	free.Object = former
	move := stmts(&ir.MoveAlloc{Where: free.Where, From: cell, To: former})
	if v.Is(ir.IsPointer) {
		move = stmts(transfer(at, former, cell), transfer(at, cell, &ir.Null{Info: cell.Info}))
	}
	return block(at, slices.Concat(stmts(declare(at, former.Var)), move, stmts(allocationData(ir.Exit, former, cell), free))...)
}

func allocationData(action ir.DataAction, object, cell ir.Expr) ir.Stmt {
	where := ir.At(object.Span())
	item := ir.MapItem{Where: where, Object: object, Attach: cell, Flags: abi.MapAllocation}
	return &ir.Data{Where: where, Action: action, Device: accDevice(), Items: []ir.MapItem{item}}
}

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
