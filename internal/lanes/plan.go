// Package lanes says how the trips of a simple loop fit in the lanes of vectors.
//
// It takes a loop whose body is one list of assignments, and changes nothing. Each assignment is to be done for all the lanes before
// the next, and its stores in the order of the trips. Whether elements allow that is for the caller to find out.
package lanes

import (
	"slices"

	"ferry/internal/ir"
)

const (
	// maskedBytes is the size of the vectors that have quick masked stores.
	maskedBytes = 64
	// mostSingles is the width of a loop that fills a vector lane by lane. More would only use up registers.
	mostSingles = 8
	// mostPower is the greatest exponent that is multiplied out.
	mostPower = 16
)

// A Plan is what is known of a loop.
type Plan struct {
	Index *ir.Var
	Step  int64
	// Width counts the lanes.
	Width int64
	// LeastTrips is the fewest that are worth vectors, or 0.
	LeastTrips int64
	// Scalars are those that each trip sets before it uses them.
	Scalars []*ir.Var
	// Totals are the steps of reductions, one for each.
	Totals []*ir.Assign
	// Accesses are the elements that differ between trips, in the order of their use. Those in subscripts are not among them.
	Accesses []Access

	vectorBytes int64
	changes     map[*ir.Var]bool
}

// For returns nil unless vectors can do all that the body does.
func For(r ir.Range, body []ir.Stmt, vectorBits int) *Plan {
	p := &Plan{Index: r.Var, Step: 1, Width: int64(vectorBits) / 32, vectorBytes: int64(vectorBits) / 8, changes: map[*ir.Var]bool{r.Var: true}}
	if r.Step != nil {
		p.Step, _ = ir.IntValue(r.Step)
	}
	if p.Step == 0 || !isSmall(p.Step) || r.Var.Type.Category != ir.Integer || !fitsLanes(r.Var.Type) {
		return nil
	}
	var sets []*ir.Assign
	for _, s := range body {
		switch s := s.(type) {
		case *ir.Assign:
			if to, whole := s.To.(*ir.VarRef); whole {
				p.changes[to.Var] = true
			}
			sets = append(sets, s)
		case *ir.Declare:
		default:
			return nil
		}
	}
	if slices.ContainsFunc(sets, func(s *ir.Assign) bool { return !p.assign(s) }) {
		return nil
	}
	p.chooseMoves()
	return p
}

// Varies reports whether e may differ from one trip to another.
func (p *Plan) Varies(e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool {
		ref, ok := e.(*ir.VarRef)
		return ok && p.changes[ref.Var]
	})
}

// HasSingles reports whether any element is moved lane by lane.
func (p *Plan) HasSingles() bool {
	return slices.ContainsFunc(p.Accesses, func(a Access) bool { return a.Singly })
}

// TermOf returns what the step of a reduction brings to its variable, or nil if s is no such step.
func TermOf(s *ir.Assign) ir.Expr {
	step, ok := s.From.(*ir.Operation)
	if _, whole := s.To.(*ir.VarRef); !whole || !ok || !step.Regroup || len(step.Args) != 2 {
		return nil
	}
	switch step.Op {
	case ir.Add, ir.Mul, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor:
		if i := slices.IndexFunc(step.Args, func(e ir.Expr) bool { return ir.SameExpr(e, s.To) }); i >= 0 {
			return step.Args[1-i]
		}
	default:
	}
	return nil
}

func (p *Plan) assign(s *ir.Assign) bool {
	to, whole := s.To.(*ir.VarRef)
	switch {
	case !fitsLanes(s.To.Type()) || s.To.Rank() > 0:
		return false
	case !whole:
		return p.value(s.From) && p.Varies(s.To) && p.element(s.To, true)
	case to.Var == p.Index || slices.ContainsFunc(p.Totals, func(total *ir.Assign) bool { return ir.Root(total.To) == to.Var }):
		return false
	case !p.isSet(to.Var) && TermOf(s) != nil && to.Of.Category != ir.Complex:
		p.Totals = append(p.Totals, s)
		return p.value(TermOf(s))
	case !p.value(s.From):
		return false
	case !p.isSet(to.Var):
		p.Scalars = append(p.Scalars, to.Var)
	}
	return true
}

// isSet reports whether each lane has its own value of v so far.
func (p *Plan) isSet(v *ir.Var) bool { return v == p.Index || slices.Contains(p.Scalars, v) }

func (p *Plan) value(e ir.Expr) bool {
	if !fitsLanes(e.Type()) {
		return false
	}
	if !p.Varies(e) {
		return true
	}
	switch e := e.(type) {
	case *ir.VarRef:
		return p.isSet(e.Var)
	case *ir.Operation:
		if e.Of.Category != ir.Integer {
			p.makeRoomFor(e.Of)
		}
		return hasInstruction(e) && !slices.ContainsFunc(e.Args, func(arg ir.Expr) bool { return !p.value(arg) })
	case *ir.Part:
		if !ir.IsElement(e) {
			return p.value(e.Base)
		}
	default:
	}
	return p.element(e, false)
}

// makeRoomFor counts only one part of a complex number, since each has its own vector.
func (p *Plan) makeRoomFor(t ir.Type) { p.Width = min(p.Width, p.vectorBytes/int64(t.Kind)) }

func (p *Plan) element(e ir.Expr, sets bool) bool {
	if !ir.IsElement(e) || ir.Root(e) == nil {
		return false
	}
	a := p.movementOf(e)
	a.Sets = sets
	p.Accesses = append(p.Accesses, a)
	p.makeRoomFor(e.Type())
	return !ir.Contains(e, func(e ir.Expr) bool {
		ref, ok := e.(*ir.VarRef)
		return ok && p.changes[ref.Var] && !p.isSet(ref.Var)
	})
}

func fitsLanes(t ir.Type) bool {
	return t.IsNumeric() && (t.Kind == 4 || t.Kind == 8)
}

var vectorMath = []string{"sqrt", "fabs", "copysign", "floor", "ceil", "trunc", "rint", "fma", "abs"}

func hasInstruction(e *ir.Operation) bool {
	switch e.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.Min, ir.Max, ir.Paren, ir.Convert, ir.MakeComplex,
		ir.Not, ir.And, ir.Or, ir.Xor, ir.ShiftLeft, ir.ShiftRight, ir.ShiftRightSigned:
		return true
	case ir.Div, ir.Rem:
		divisor, _ := ir.IntValue(e.Args[1])
		return e.Op == ir.Div && e.Of.Category != ir.Integer || e.Of.Kind == 4 && divisor > 0
	case ir.Pow:
		n, _ := ir.IntValue(e.Args[1])
		return n > 0 && n <= mostPower
	case ir.Math:
		return e.Args[0].Type().Category != ir.Complex && slices.Contains(vectorMath, e.Name)
	default:
		return false
	}
}
