package sema

import (
	"slices"

	"ferry/internal/ir"
)

// indices is a set of a DO CONCURRENT's, with a bit for each.
type indices uint64

// scratchSearch reads the body of a DO CONCURRENT in order.
type scratchSearch struct {
	shared []*ir.Var
	all    indices
	// varying has the variables that depend on the iteration, and follows the indices whose values each tells apart.
	varying map[*ir.Var]bool
	follows map[*ir.Var]indices
	// names has the way to what each associate name stands for.
	names map[*ir.Var][]*ir.Var
	// doubtful has the ways to arrays of which two iterations may have set one element.
	doubtful [][]*ir.Var
	found    bool
}

// storesAreDistinct reports whether no iteration uses an outer array as scratch space, as the standard allows (F2018 11.1.7.5). Such
// a loop must run in order. It is one that stores at a fixed place, or passes on what it has stored where another iteration may store too.
func storesAreDistinct(loop *ir.Loop, local locality) bool {
	s := scratchSearch{shared: local.shared, varying: map[*ir.Var]bool{}, follows: map[*ir.Var]indices{}, names: map[*ir.Var][]*ir.Var{}}
	for i, r := range loop.Ranges {
		s.varying[r.Var], s.follows[r.Var], s.all = true, 1<<i, s.all|1<<i
	}
	s.found = slices.ContainsFunc(local.reductions, func(r ir.Reduction) bool { return r.Private.Rank() > 0 })
	ir.Inspect(loop.Body, func(stmt ir.Stmt) bool {
		s.noteReads(stmt)
		s.noteStores(stmt)
		return !s.found
	})
	return !s.found
}

func (s *scratchSearch) noteStores(stmt ir.Stmt) {
	switch stmt := stmt.(type) {
	case *ir.Declare:
		if s.varying[stmt.Var] = stmt.Var.Rank() > 0 || !stmt.Var.Type.IsValue(); s.varying[stmt.Var] {
			s.follows[stmt.Var] = s.all
		}
	case *ir.Associate:
		s.varying[stmt.Var], s.names[stmt.Var] = s.varies(stmt.Selector), s.wayTo(stmt.Selector)
		s.follows[stmt.Var] = s.placeOf(stmt.Selector) | s.valueOf(stmt.Selector)
	case *ir.Do:
		// A range that starts at a place of the iteration's own, as a sparse row does, is its own.
		s.store(stmt.Var, stmt.From)
		s.follows[ir.Root(stmt.Var)] = s.valueOf(stmt.From) | s.placeOf(stmt.From)
	case *ir.Assign:
		s.store(stmt.To, stmt.From)
	case *ir.CallStmt:
		for i, v := range stmt.Call.Iface().Params {
			if v.Is(ir.IntentOut) {
				s.store(stmt.Call.Args[i], nil)
			}
		}
	case *ir.IO, *ir.Allocate, *ir.Deallocate, *ir.PointAt, *ir.MoveAlloc:
		s.found = true
	}
}

func (s *scratchSearch) store(to, from ir.Expr) {
	ref, whole := to.(*ir.VarRef)
	switch {
	case to == nil:
	case whole && ref.Rank() == 0 && ref.Of.IsValue():
		s.varying[ref.Var] = s.varying[ref.Var] || from == nil || s.varies(from)
		s.follows[ref.Var] = s.valueOf(from)
	case !s.varies(to):
		s.found = true
	case s.placeOf(to) != s.all:
		way := s.wayTo(to)
		isKnown := slices.ContainsFunc(s.doubtful, func(other []*ir.Var) bool { return slices.Equal(way, other) })
		if len(way) > 0 && !isKnown && !slices.Contains(s.shared, way[0]) {
			s.doubtful = append(s.doubtful, way)
		}
	}
}

// noteReads leaves out a value that only goes back to its array. If two iterations set an element, it ends undefined.
func (s *scratchSearch) noteReads(stmt ir.Stmt) {
	var target []*ir.Var
	if set, ok := stmt.(*ir.Assign); ok {
		target = s.wayTo(set.To)
	}
	var visit func(ir.Expr) ir.Expr
	visit = func(e ir.Expr) ir.Expr {
		if q, asks := e.(*ir.Query); asks && ir.Named(q.Object) != nil {
			return e
		}
		if ir.Root(e) == nil {
			return ir.MapOperands(e, visit)
		}
		way := s.wayTo(e)
		s.found = s.found || !slices.Equal(way, target) && slices.ContainsFunc(s.doubtful, func(set []*ir.Var) bool {
			common := min(len(way), len(set))
			return common > 0 && slices.Equal(way[:common], set[:common])
		})
		eachSubscript(e, func(sub ir.Expr) { visit(sub) })
		return e
	}
	if len(s.doubtful) > 0 {
		ir.Parts(stmt, ir.Visitor{Expr: func(e *ir.Expr) { visit(*e) }})
	}
}

// wayTo lists the variable and the components that a designator names.
func (s *scratchSearch) wayTo(e ir.Expr) (way []*ir.Var) {
	for ; e != nil; e = ir.Parent(e) {
		if v := ir.Named(e); v != nil && v.Storage == ir.Associated && s.names[v] != nil {
			way = slices.Concat(s.names[v], way)
		} else if v != nil {
			way = slices.Insert(way, 0, v)
		}
	}
	return way
}

func (s *scratchSearch) varies(e ir.Expr) (found bool) {
	eachVariable(e, func(v *ir.Var) { found = found || s.varying[v] })
	return found
}

// placeOf returns the indices for whose different values a designator is a different part of its variable.
func (s *scratchSearch) placeOf(e ir.Expr) (apart indices) {
	eachSubscript(e, func(sub ir.Expr) { apart |= s.valueOf(sub) })
	if v := ir.Root(e); v != nil && (v.Rank() > 0 || !v.Type.IsValue() || v.Storage == ir.Associated) {
		apart |= s.follows[v]
	}
	return apart
}

// eachSubscript visits the subscripts of a designator, and where its sections and substrings start.
func eachSubscript(e ir.Expr, visit func(ir.Expr)) {
	for ; e != nil; e = ir.Parent(e) {
		var starts []ir.Expr
		switch e := e.(type) {
		case *ir.Index:
			for _, sub := range e.Subs {
				starts = append(starts, sub.Index, sub.From)
			}
		case *ir.Substring:
			starts = append(starts, e.From)
		default:
		}
		for _, start := range starts {
			if start != nil {
				visit(start)
			}
		}
	}
}

// valueOf returns the indices for whose different values an integer is different. Terms that both vary are taken to be a row and a column.
func (s *scratchSearch) valueOf(e ir.Expr) indices {
	switch e := e.(type) {
	case *ir.VarRef:
		if e.Rank() == 0 && e.Of.Category == ir.Integer {
			return s.follows[e.Var]
		}
	case *ir.Operation:
		first, last := e.Args[0], e.Args[len(e.Args)-1]
		switch {
		case e.Of.Category != ir.Integer || !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.Convert, ir.Paren}, e.Op):
		case len(e.Args) == 1:
			return s.valueOf(first)
		case !s.varies(first) || !s.varies(last) || e.Op != ir.Mul && ir.HasProduct(e):
			return s.valueOf(first) | s.valueOf(last)
		}
	default:
	}
	return 0
}
