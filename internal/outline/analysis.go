package outline

import (
	"ferry/internal/alias"
	"ferry/internal/ir"
)

// An analysis reads a procedure once, and sums up what the body of each Outline does.
type analysis struct {
	optimize bool
	usual    map[*ir.Var]int64
	wrapped  map[*ir.Outline]bool // those made for loop nests
	guarded  map[*ir.Outline]bool // those of them whose selected records have been named
	scope    alias.Scope
	// escaped holds the variables whose address the procedure takes, and
	// borrowed the compiler's own cells that it points at other storage.
	escaped, borrowed map[*ir.Var]bool
	rebound           map[*ir.Var]int // how many Rebinds are in force
	forks             int             // how many Forks are around
	forksAround       map[*ir.Var]int // each variable's declaration

	body *usage // of the innermost Outline, or nil
}

func newAnalysis(optimize bool) *analysis {
	return &analysis{
		optimize: optimize, escaped: map[*ir.Var]bool{}, borrowed: map[*ir.Var]bool{},
		guarded: map[*ir.Outline]bool{}, rebound: map[*ir.Var]int{}, forksAround: map[*ir.Var]int{},
	}
}

// survey finds what holds throughout the procedure.
func (a *analysis) survey(body []ir.Stmt) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Associate:
			a.scope.Bind(s.Var, s.Selector)
		case *ir.PointAt:
			if v := ir.Root(s.Pointer); v != nil && v.Is(ir.Synthetic) && ir.IsDesignator(s.Target) {
				a.borrowed[v] = true
				a.escape(s.Target)
			}
		}
		return true
	})
	ir.EachExpr(body, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			if q, ok := e.(*ir.Query); ok && queryEffect(q) != reads {
				a.escape(q.Object)
			}
			return true
		})
	})
}

func (a *analysis) escape(e ir.Expr) {
	for v := ir.Root(e); v != nil; v = ir.Root(a.scope.Selector(v)) {
		a.escaped[v] = true
	}
}

func queryEffect(q *ir.Query) effect {
	switch q.What {
	case ir.AddressOf, ir.DescriptorOf:
		return writes | locates
	case ir.CellOf:
		return writes | locates | changesCell
	default:
		return reads
	}
}

func (a *analysis) list(list *[]ir.Stmt) {
	for i, s := range *list {
		if o, ok := s.(*ir.Outline); ok {
			(*list)[i] = a.outline(o)
		} else {
			a.stmt(s)
		}
	}
	for _, s := range *list {
		if rebind, ok := s.(*ir.Rebind); ok {
			a.rebound[rebind.Var]--
		}
	}
}

func (a *analysis) stmt(s ir.Stmt) {
	if rebind, ok := s.(*ir.Rebind); ok {
		a.rebound[rebind.Var]++
	}
	if a.body == nil {
		ir.Parts(s, ir.Visitor{List: a.list})
		return
	}
	a.changes(s)
	parts := ir.Visitor{Expr: func(e *ir.Expr) { a.expr(*e, reads) }, Declared: a.declare, List: a.list}
	switch s.(type) {
	case *ir.Do, *ir.While, *ir.Loop:
		if !isTiny(s) {
			defer a.loop()()
		}
	}
	ir.Parts(s, parts)
}

func (a *analysis) declare(v *ir.Var) {
	a.body.declared[v] = true
	a.forksAround[v] = a.forks
}

// changes notes what a statement does besides reading its expressions.
func (a *analysis) changes(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Assign:
		a.touch(s.To, writes)
	case *ir.Do:
		a.touch(s.Var, writes)
	case *ir.CallStmt:
		a.touch(s.Result, writes|changesCell)
		a.body.callsWriter = a.body.callsWriter || isUserCall(s.Call) && s.Call.Iface().Result == nil
	case *ir.PointAt:
		a.touch(s.Pointer, writes|changesCell)
		a.touch(s.Target, locates)
	case *ir.Allocate:
		a.touch(s.Object, writes|changesCell)
		a.touch(s.Stat, writes)
	case *ir.Deallocate:
		a.touch(s.Object, writes|changesCell)
		a.touch(s.Stat, writes)
	case *ir.Atomic:
		a.touch(s.Target, writes|locates)
		a.touch(s.Old, writes)
		a.body.atomics = true
		a.body.synchronizes = a.body.synchronizes || s.Sequential
	case *ir.Fence:
		a.body.synchronizes = a.body.synchronizes || !s.Streams
	case *ir.Move:
		a.touch(s.To, writes)
		a.touch(s.Done, writes)
	case *ir.Stream:
		a.touch(s.To, writes)
		a.touch(s.Done, writes)
	case *ir.Rebind:
		a.body.nests, a.body.diverts = true, true
	}
}

// loop starts a loop, and returns what ends it.
func (a *analysis) loop() func() {
	u := a.body
	u.pending, u.hasInner = u.pending[:0], false
	return func() {
		if !u.hasInner {
			for _, element := range u.pending {
				u.strided[element.array] = u.strided[element.array] || u.varies(element.subs[0].Index)
				u.crossed[element.array] = u.crossed[element.array] || len(element.subs) > 1 && u.varies(element.subs[1].Index)
			}
		}
		u.pending, u.hasInner = u.pending[:0], true
	}
}

// expr notes an effect on e, and that the expressions in it are read.
func (a *analysis) expr(e ir.Expr, what effect) {
	switch e := e.(type) {
	case nil:
	case *ir.Call:
		a.call(e)
	case *ir.Maybe:
		a.expr(e.Present, reads)
		a.expr(e.Arg, what)
	case *ir.Query:
		a.body.measures = a.body.measures || e.What == ir.ExtentOf && ir.IsInt(e.Dim, 1) && a.usual[ir.Root(e.Object)] > 0
		a.expr(e.Object, queryEffect(e))
		a.expr(e.Dim, reads)
	default:
		a.touch(e, what)
		if object := viewed(e); object != nil {
			a.operands(object)
			a.expr(e.(*ir.Deref).Len, reads)
		} else {
			a.operands(e)
		}
	}
}

// viewed returns the designator whose storage e shows under another type, as a character is shown as an integer; or nil.
func viewed(e ir.Expr) ir.Expr {
	if deref, ok := e.(*ir.Deref); ok {
		if q, ok := deref.Address.(*ir.Query); ok && q.What == ir.AddressOf && ir.IsDesignator(q.Object) {
			return q.Object
		}
	}
	return nil
}

// operands reads the operands of e, but not what it is a part of, since it does not touch all of that.
func (a *analysis) operands(e ir.Expr) {
	parent := ir.Parent(e)
	if !ir.IsDesignator(e) {
		parent = nil
	}
	if index, ok := e.(*ir.Index); ok {
		a.subscripted(index)
	}
	ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		if operand == parent {
			a.operands(parent)
		} else {
			a.expr(operand, reads)
		}
		return operand
	})
}

func (a *analysis) call(call *ir.Call) {
	u := a.body
	if isUserCall(call) {
		u.calls, u.callsDirectly = true, true
	}
	u.synchronizes = u.synchronizes || maySynchronize(call)
	if followsAddresses(call) {
		u.readsBlindly, u.writesBlindly = true, u.writesBlindly || !call.Iface().Is(ir.Pure) || call.Iface().Result == nil
	}
	a.expr(call.Callee, reads)
	for i, arg := range call.Args {
		a.expr(arg, argumentEffect(call, i))
	}
}

// touch notes an effect on e if it is a designator. One on an associate name of the body's own is one on its selector.
func (a *analysis) touch(e ir.Expr, what effect) {
	u, root := a.body, ir.Root(e)
	switch {
	case viewed(e) != nil:
		a.touch(viewed(e), what|locates)
	case root == nil:
		if ir.IsDesignator(e) {
			u.readsBlindly, u.writesBlindly = true, u.writesBlindly || what&writes != 0
		}
	case root.Storage == ir.Constant:
	case root.Storage == ir.Associated && u.declared[root] && !hasPointerField(e):
		a.touch(a.scope.Selector(root), what)
	default:
		u.record(e, root, what)
	}
}

// A subscription is an array with the subscripts that it is given in a loop.
type subscription struct {
	array *ir.Var
	subs  []ir.Subscript
}

// varies reports whether a subscript may change from one iteration to the next. It is asked once the whole loop has been read.
func (u *usage) varies(subscript ir.Expr) bool {
	return ir.Contains(subscript, func(e ir.Expr) bool {
		ref, ok := e.(*ir.VarRef)
		return ok && (u.declared[ref.Var] || u.effects[ref.Var]&writes != 0)
	})
}

func (a *analysis) subscripted(e *ir.Index) {
	u := a.body
	for base := e.Base; ; {
		ref, ok := base.(*ir.VarRef)
		if !ok {
			return
		}
		if !u.declared[ref.Var] {
			u.pending = append(u.pending, subscription{ref.Var, e.Subs})
			return
		}
		base = a.scope.Selector(ref.Var)
		if section, ok := base.(*ir.Index); ok && section.Subs[0].Index == nil {
			base = section.Base
		}
	}
}

// outline fills in s, and returns what takes its place.
func (a *analysis) outline(s *ir.Outline) ir.Stmt {
	u := a.read(s)
	if a.optimize && !s.Piece {
		if named := a.nameComponents(s, u); named != ir.Stmt(s) {
			a.stmt(named) // which meets s again, with nothing left to name
			return named
		}
	}
	s.Captures = a.captures(s, u)
	if a.wrapped[s] {
		s.Strided = stridedAdvice(s)
	}
	s.Inline = a.optimize && s.Fork == nil && !s.Piece && !s.Rare && !u.callsDirectly
	if a.body != nil {
		a.absorb(s, u)
	}
	return s
}

func (a *analysis) read(s *ir.Outline) *usage {
	around, forks := a.body, a.forks
	defer func() { a.body, a.forks = around, forks }()
	a.body = newUsage()
	if s.Fork != nil {
		a.forks++
		for _, v := range s.Fork.Own() {
			a.declare(v)
		}
	}
	a.list(&s.Body)
	return a.body
}

// absorb adds what an Outline does to what the one around it does.
func (a *analysis) absorb(s *ir.Outline, u *usage) {
	if s.Fork != nil {
		a.expr(s.Fork.If, reads)
		a.expr(s.Fork.Board, reads)
	}
	a.body.add(u.hazards)
	a.body.hasInner, a.body.diverts = true, a.body.diverts || !a.wrapped[s] && !s.Piece
	for _, x := range u.accesses {
		if u.declared[x.root] {
			a.body.declared[x.root] = true
		}
		a.touch(x.path, x.effect)
	}
}
