package loops

import (
	"slices"

	"ferry/internal/ir"
)

// mostReach bounds the distances that are followed.
const mostReach = 1 << 10

// A reach bounds an integer in every trip of a loop: it is from low to high, plus the index if it moves. The zero reach is unknown.
type reach struct {
	low, high    int64
	known, moves bool
}

func (r reach) or(other reach) reach {
	if !r.known || !other.known || r.moves != other.moves {
		return reach{}
	}
	return reach{min(r.low, other.low), max(r.high, other.high), true, r.moves}
}

// reaches finds the reach of integers without regard to the order of statements, so a variable must be set before a trip reads it.
type reaches struct {
	ir.Range
	values map[*ir.Var][]ir.Expr // what each scalar gets, or counts between; a nil is any value
	found  map[*ir.Var]reach
}

func reachesIn(r ir.Range, body []ir.Stmt) *reaches {
	all := &reaches{Range: r, values: map[*ir.Var][]ir.Expr{}, found: map[*ir.Var]reach{}}
	note := func(v *ir.Var, values ...ir.Expr) { all.values[v] = append(all.values[v], values...) }
	for s := range ir.All[ir.Stmt](body) {
		switch s := s.(type) {
		case *ir.Assign:
			if ref, whole := s.To.(*ir.VarRef); whole {
				note(ref.Var, s.From)
			}
		case *ir.Do:
			// The variable ends one step past its last value.
			if note(ir.Root(s.Var), s.From, ir.Plus(s.To, ir.Int(s.To.Type(), 1))); s.Step != nil && !ir.IsInt(s.Step, 1) {
				note(ir.Root(s.Var), nil)
			}
		case *ir.Loop:
			for _, r := range s.Ranges {
				// A limit in a variable may hide that the loop inside runs on through later columns.
				if note(r.Var, r.From, r.To); !ir.IsConstant(r.From) || !ir.IsConstant(r.To) {
					note(r.Var, nil)
				}
			}
		}
	}
	return all
}

func (all *reaches) of(e ir.Expr) (r reach) {
	if e == nil || e.Type().Category != ir.Integer || e.Type().Kind < ir.Int32.Kind {
		return r
	}
	switch e := e.(type) {
	case *ir.IntConst:
		r = reach{low: e.Value, high: e.Value, known: e.Of.Kind <= ir.Int64.Kind}
	case *ir.VarRef:
		r = all.ofVariable(e.Var)
	case *ir.Operation:
		r = all.ofOperation(e)
	default:
	}
	r.known = r.known && -mostReach <= r.low && r.high <= mostReach
	return r
}

func (all *reaches) ofVariable(v *ir.Var) reach {
	values := all.values[v]
	if len(values) == 0 {
		return reach{known: v == all.Var, moves: true}
	}
	r, seen := all.found[v]
	if seen || v == all.Var {
		return r
	}
	all.found[v] = r // A variable that leads back to itself is unknown.
	r = all.of(values[0])
	for _, value := range values[1:] {
		r = r.or(all.of(value))
	}
	all.found[v] = r
	return r
}

func (all *reaches) ofOperation(e *ir.Operation) reach {
	switch {
	case e.Op == ir.Paren, e.Op == ir.Convert && e.Of.Kind >= e.Args[0].Type().Kind:
		return all.of(e.Args[0])
	case e.Op == ir.Choose:
		return all.of(e.Args[1]).or(all.of(e.Args[2]))
	case len(e.Args) != 2 || !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Min, ir.Max}, e.Op):
		return reach{}
	}
	x, y := all.of(e.Args[0]), all.of(e.Args[1])
	switch {
	case e.Op == ir.Add:
		return reach{x.low + y.low, x.high + y.high, x.known && y.known && (!x.moves || !y.moves), x.moves || y.moves}
	case e.Op == ir.Sub:
		return reach{x.low - y.high, x.high - y.low, x.known && y.known && !y.moves, x.moves}
	case x.known && x.moves:
		return x.or(all.clamped(e.Op, x, y, e.Args[1]))
	}
	return y.or(all.clamped(e.Op, y, x, e.Args[0]))
}

// clamped bounds a limit where it is chosen in place of a moving value, as n is in min(i + 1, n) if the loop ends near n.
func (all *reaches) clamped(op ir.Op, value, limit reach, spelled ir.Expr) reach {
	if limit.known && limit.moves == value.moves {
		return limit
	}
	end := all.To
	if op == ir.Max {
		end = all.From
	}
	x, xOffset := ir.SplitOffset(spelled)
	y, yOffset := ir.SplitOffset(end)
	changes := ir.Contains(spelled, func(e ir.Expr) bool { return ir.Named(e) == all.Var || all.values[ir.Named(e)] != nil })
	return reach{xOffset - yOffset, xOffset - yOffset, !changes && ir.SameExpr(x, y), true}
}
