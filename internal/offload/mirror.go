package offload

import (
	"slices"

	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// The device copy of a DECLARE CREATE allocatable follows whatever allocates or deallocates the variable (M22).

func isMirrored(e ir.Expr) bool { return wholeVar(e) != nil && wholeVar(e).Is(ir.MirrorsAllocation) }

// mirrors returns the variables whose allocation s may change, and whose device copies must then follow.
func (p *pass) mirrors(s ir.Stmt) []ir.Expr {
	var cells []ir.Expr
	switch s := s.(type) {
	case *ir.Allocate:
		cells = append(cells, s.Object)
	case *ir.Deallocate:
		if p.heirs[wholeVar(s.Object)] {
			return []ir.Expr{s.Object}
		}
		cells = append(cells, s.Object)
	case *ir.MoveAlloc:
		if isMirrored(s.From) || isMirrored(s.To) || p.heirs[wholeVar(s.To)] {
			return []ir.Expr{s.To}
		}
	case *ir.Assign:
		if isMirrored(s.To) && wholeVar(s.To).Is(ir.Allocatable) && (s.From.Rank() == s.To.Rank() || s.To.Type().Class) {
			cells = append(cells, s.To)
		}
	case *ir.CallStmt:
		for i, dummy := range s.Call.Iface().Params {
			if dummy.Is(ir.Allocatable) && dummy.Intent() != ir.IntentIn {
				cells = append(cells, s.Call.Args[i])
			}
		}
	}
	return slices.DeleteFunc(cells, func(e ir.Expr) bool { return !isMirrored(e) })
}

// noteHeir records a local that MOVE_ALLOC gives mirrored data. The data keeps its device copy, as a swap needs.
func (p *pass) noteHeir(s *ir.MoveAlloc) {
	v := wholeVar(s.To)
	if v == nil || isMirrored(s.To) || !isMirrored(s.From) && !p.heirs[wholeVar(s.From)] || v.Storage == ir.Dummy || v.Storage == ir.Global {
		return
	}
	if p.heirs == nil {
		p.heirs = map[*ir.Var]bool{}
	}
	p.heirs[v] = true
}

// releaseAtExit removes the device copy of a local allocatable when its scope ends.
func releaseAtExit(cell ir.Expr) ir.Stmt {
	return &ir.Defer{Where: ir.At(cell.Span()), Body: stmts(allocationData(ir.Exit, cell, cell))}
}

// releaseHeirs does that for each heir that list declares, at any depth.
func (p *pass) releaseHeirs(list []ir.Stmt) (result []ir.Stmt) {
	if p.heirs == nil {
		return list
	}
	for _, s := range list {
		ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { *l = p.releaseHeirs(*l) }})
		result = append(result, s)
		if d, ok := s.(*ir.Declare); ok && p.heirs[d.Var] {
			result = append(result, releaseAtExit(ir.Ref(d.At, d.Var)))
		}
	}
	return result
}

// mirror adds the device's part to a statement that may change the allocation of such variables.
func (p *pass) mirror(s ir.Stmt) ir.Stmt {
	cells := p.mirrors(s)
	at, cell := s.Span(), cells[0]
	switch s := s.(type) {
	case *ir.Deallocate:
		return mirrorDeallocation(s)
	case *ir.MoveAlloc:
		return p.mirrorMove(s)
	case *ir.Allocate:
		if wholeVar(cell).Is(ir.IsPointer) {
			return block(at, s, allocationData(ir.Enter, cell, cell))
		}
	}
	var before, after []ir.Stmt
	for _, cell := range cells {
		former := newView(at, cell, &before)
		before = append(before, former.aim(at))
		after = append(after, when(at, differs(former.pointer, cell), allocationData(ir.Exit, former.pointer, cell), allocationData(ir.Enter, cell, cell))...)
	}
	return block(at, slices.Concat(before, stmts(s), after)...)
}

// differs tests whether two cells describe different storage. malloc may return the same address for another shape.
func differs(a, b ir.Expr) ir.Expr {
	same := ir.Binary(ir.Equal, ir.Ask(ir.ElemBytesOf, a), ir.Ask(ir.ElemBytesOf, b))
	for dim := range a.Rank() {
		for _, what := range [...]ir.Question{ir.LowerOf, ir.ExtentOf} {
			same = both(same, ir.Binary(ir.Equal, ir.AskDim(what, a, dim), ir.AskDim(what, b, dim)))
		}
	}
	moved := ir.Binary(ir.NotEqual, ir.Ask(ir.AddressOf, a), ir.Ask(ir.AddressOf, b))
	return ir.Pick(moved, ir.Truth(true), both(ir.Ask(ir.HasData, b), ir.Negate(same)))
}

// mirrorDeallocation refreshes the device's descriptor from the variable, which must have let go of the data by then.
func mirrorDeallocation(s *ir.Deallocate) ir.Stmt {
	cell := s.Object
	former := ir.Ref(s.At, cellCopy(cell))
	s.Object = former
	move := stmts(&ir.MoveAlloc{Where: s.Where, From: cell, To: former})
	if former.Var.Is(ir.IsPointer) {
		move = stmts(transfer(s.At, former, cell), transfer(s.At, cell, &ir.Null{Info: former.Info}))
	}
	return block(s.At, slices.Concat(stmts(declare(s.At, former.Var)), move, stmts(allocationData(ir.Exit, former, cell), s))...)
}

func (p *pass) mirrorMove(s *ir.MoveAlloc) ir.Stmt {
	var list []ir.Stmt
	keeps := isMirrored(s.To) || p.heirs[wholeVar(s.To)]
	if keeps {
		list = when(s.At, ir.Ask(ir.HasData, s.To), mirrorDeallocation(&ir.Deallocate{Where: s.Where, Object: s.To}))
	}
	list = append(list, s)
	if isMirrored(s.From) {
		list = append(list, allocationData(ir.Exit, s.From, s.From))
	}
	if isMirrored(s.To) {
		list = append(list, allocationData(ir.Enter, s.To, s.To))
	} else if !keeps {
		list = append(list, allocationData(ir.Exit, s.To, nil))
	}
	return block(s.At, list...)
}

func allocationData(action ir.DataAction, object, cell ir.Expr) ir.Stmt {
	where := ir.At(object.Span())
	item := ir.MapItem{Where: where, Object: object, Attach: cell, Flags: abi.MapAllocation}
	return &ir.Data{Where: where, Action: action, Device: accDevice(), Items: []ir.MapItem{item}}
}
