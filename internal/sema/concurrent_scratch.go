package sema

import (
	"slices"

	"ferry/internal/ir"
)

// scratchSearch reads the body of a DO CONCURRENT in order.
type scratchSearch struct {
	shared []*ir.Var
	all    indices
	values map[*ir.Var]variation
	// places has what is told by the arrays that an iteration declares, and by what associate names stand for. names has the way to that.
	places map[*ir.Var][]clue
	names  map[*ir.Var][]*ir.Var
	// guards are told by the conditions around the present statement, and branches counts those.
	guards   []clue
	branches int
	// doubtful has the ways to arrays of which two iterations may have set one element.
	doubtful [][]*ir.Var
	found    bool
}

// storesAreDistinct reports whether no iteration uses an outer array as scratch space, as the standard allows (F2018 11.1.7.5). Such
// a loop must run in order. It is one that stores at a fixed place, or passes on what it has stored where another iteration may store too.
func storesAreDistinct(loop *ir.Loop, local locality) bool {
	s := scratchSearch{shared: local.shared, values: map[*ir.Var]variation{}, places: map[*ir.Var][]clue{}, names: map[*ir.Var][]*ir.Var{}}
	for i, r := range loop.Ranges {
		s.values[r.Var], s.all = variation{depends: 1 << i, clues: []clue{{tells: 1 << i}}}, s.all|1<<i
	}
	s.found = slices.ContainsFunc(local.reductions, func(r ir.Reduction) bool { return r.Private.Rank() > 0 })
	s.list(&loop.Body)
	return !s.found
}

func (s *scratchSearch) list(list *[]ir.Stmt) {
	for _, stmt := range *list {
		s.noteReads(stmt)
		s.noteStores(stmt)
		before := len(s.doubtful)
		switch stmt := stmt.(type) {
		case *ir.If:
			outer := s.guards
			s.guards, s.branches = slices.Concat(outer, s.cluesIn(stmt.Cond)), s.branches+1
			s.list(&stmt.Then)
			s.guards = outer
			s.list(&stmt.Else)
			s.branches--
		case *ir.Do, *ir.While, *ir.Loop:
			// The next trip reads what this one has stored.
			if ir.Parts(stmt, ir.Visitor{List: s.list}); len(s.doubtful) > before {
				ir.Inspect([]ir.Stmt{stmt}, func(inner ir.Stmt) bool { s.noteReads(inner); return true })
			}
		default:
			ir.Parts(stmt, ir.Visitor{List: s.list})
		}
	}
}

func (s *scratchSearch) noteStores(stmt ir.Stmt) {
	switch stmt := stmt.(type) {
	case *ir.Declare:
		if stmt.Var.Rank() > 0 || !stmt.Var.Type.IsValue() {
			s.values[stmt.Var], s.places[stmt.Var] = s.unknown(), []clue{{tells: s.all}}
		}
	case *ir.Associate:
		s.values[stmt.Var], s.places[stmt.Var] = s.valueOf(stmt.Selector), s.placeOf(stmt.Selector)
		if !isScalarName(stmt.Selector) {
			s.names[stmt.Var] = s.wayTo(stmt.Selector)
		}
	case *ir.Do:
		s.store(stmt.Var, s.valueOf(stmt.From).upTo(s.valueOf(stmt.To)))
	case *ir.Assign:
		s.store(stmt.To, s.valueOf(stmt.From))
	case *ir.CallStmt:
		for i, v := range stmt.Call.Iface().Params {
			if v.Is(ir.IntentOut) {
				s.store(stmt.Call.Args[i], s.unknown())
			}
		}
	case *ir.IO, *ir.Allocate, *ir.Deallocate, *ir.PointAt, *ir.MoveAlloc:
		s.found = true
	}
}

func (s *scratchSearch) unknown() variation { return variation{depends: s.all, looksUp: true} }

func isScalarName(e ir.Expr) bool {
	ref, whole := e.(*ir.VarRef)
	return whole && ref.Rank() == 0 && ref.Of.IsValue()
}

func (s *scratchSearch) store(to ir.Expr, value variation) {
	switch root := ir.Root(to); {
	case to == nil:
	case isScalarName(to) && s.names[root] == nil:
		if old, isSet := s.values[root]; isSet && s.branches > 0 && !slices.Equal(old.clues, value.clues) {
			value = value.with(old)
		}
		s.values[root] = value
	case s.valueOf(to).depends == 0:
		s.found = true
	case !s.isOwn(to):
		way := s.wayTo(to)
		isKnown := slices.ContainsFunc(s.doubtful, func(other []*ir.Var) bool { return slices.Equal(way, other) })
		if len(way) > 0 && !isKnown && !slices.Contains(s.shared, way[0]) {
			s.doubtful = append(s.doubtful, way)
		}
	}
}

// isOwn reports whether only one iteration comes to a designator's place here.
func (s *scratchSearch) isOwn(e ir.Expr) bool {
	return told(append(s.placeOf(e), s.guards...)) == s.all
}

// noteReads leaves out a value that only goes back to a doubtful element of its array. If two iterations set that, it ends undefined.
func (s *scratchSearch) noteReads(stmt ir.Stmt) {
	if len(s.doubtful) == 0 {
		return
	}
	var set ir.Expr
	var target []*ir.Var
	if assign, ok := stmt.(*ir.Assign); ok {
		if set = assign.To; !s.isOwn(set) {
			target = s.wayTo(set)
		}
	}
	var visit, visitSubscripts func(ir.Expr) ir.Expr
	visitSubscripts = func(e ir.Expr) ir.Expr {
		return ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
			if operand == ir.Parent(e) {
				return visitSubscripts(operand)
			}
			return visit(operand)
		})
	}
	visit = func(e ir.Expr) ir.Expr {
		if _, asks := e.(*ir.Query); asks {
			return e
		}
		if way := s.wayTo(e); ir.Root(e) != nil && e != set && !slices.Equal(way, target) {
			s.found = s.found || slices.ContainsFunc(s.doubtful, func(other []*ir.Var) bool {
				common := min(len(way), len(other))
				return slices.Equal(way[:common], other[:common])
			})
		}
		return visitSubscripts(e)
	}
	ir.Parts(stmt, ir.Visitor{Expr: func(e *ir.Expr) { visit(*e) }})
}

// wayTo lists the variable and the components that a designator names.
func (s *scratchSearch) wayTo(e ir.Expr) (way []*ir.Var) {
	for ; e != nil; e = ir.Parent(e) {
		if v := ir.Named(e); s.names[v] != nil {
			way = slices.Concat(s.names[v], way)
		} else if v != nil {
			way = slices.Insert(way, 0, v)
		}
	}
	return way
}
