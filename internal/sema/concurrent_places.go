package sema

import (
	"slices"

	"ferry/internal/ir"
)

// indices is a set of a DO CONCURRENT's, with a bit for each.
type indices uint64

// A clue says that two iterations which agree in a value, and in the given indices, agree in those that it tells.
type clue struct{ tells, given indices }

// A variation is how a value depends on the iteration.
type variation struct {
	depends indices
	clues   []clue
	// looksUp says that it comes from an array or a call, multiplies that a product varies in it, and counts that an inner loop steps it.
	looksUp, multiplies, counts bool
}

// told returns the indices that clues fix between them.
func told(clues []clue) (known indices) {
	for before := ^known; known != before; {
		before = known
		for _, c := range clues {
			if c.given&^known == 0 {
				known |= c.tells
			}
		}
	}
	return known
}

// with returns what holds of any function of two values.
func (v variation) with(w variation) variation {
	return variation{depends: v.depends | w.depends, looksUp: v.looksUp || w.looksUp, multiplies: v.multiplies || w.multiplies, counts: v.counts || w.counts}
}

// plus takes a sum with a product in it, or of a counter and what is looked up, for a row and a place within that.
func (v variation) plus(w variation) variation {
	sum := v.with(w)
	if sum.multiplies && !sum.looksUp || sum.counts && sum.looksUp {
		sum.clues = []clue{{tells: sum.depends}}
		return sum
	}
	add := func(term, other variation) {
		for _, c := range term.clues {
			if c.given |= other.depends; !slices.Contains(sum.clues, c) {
				sum.clues = append(sum.clues, c)
			}
		}
	}
	add(v, w)
	add(w, v)
	return sum
}

// upTo takes a range for the iteration's own, as a sparse row is, if both its ends move.
func (v variation) upTo(w variation) variation {
	within := v.with(w)
	within.clues, within.counts = []clue{{tells: v.depends & w.depends}}, true
	return within
}

func (s *scratchSearch) valueOf(e ir.Expr) (v variation) {
	switch e := e.(type) {
	case nil:
		return v
	case *ir.VarRef:
		return s.values[e.Var]
	case *ir.Operation:
		return s.resultOf(e)
	}
	ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		v = v.with(s.valueOf(operand))
		return operand
	})
	_, isIntrinsic := e.(*ir.Intrinsic)
	v.looksUp = v.looksUp || v.depends != 0 && !isIntrinsic
	return v
}

func (s *scratchSearch) resultOf(e *ir.Operation) variation {
	result := s.valueOf(e.Args[0])
	if e.Args[0].Type().Category != ir.Integer || len(e.Args) == 1 && e.Op != ir.Neg && e.Op != ir.Convert && e.Op != ir.Paren {
		result.clues = nil
	}
	for _, arg := range e.Args[1:] {
		switch other := s.valueOf(arg); {
		case e.Of.Category == ir.Integer && (e.Op == ir.Add || e.Op == ir.Sub):
			result = result.plus(other)
		case e.Op == ir.Mul:
			product := result.with(other)
			if product.multiplies = product.depends != 0; result.depends == 0 {
				product.clues = other.clues
			} else if other.depends == 0 {
				product.clues = result.clues
			}
			result = product
		default:
			result = result.with(other)
		}
	}
	return result
}

// placeOf returns what a designator's place in its variable tells.
func (s *scratchSearch) placeOf(e ir.Expr) []clue {
	var clues []clue
	var computed indices
	note := func(v variation) {
		if len(v.clues) == 0 && !v.looksUp {
			// Two such subscripts are taken for a quotient and its remainder.
			v.clues, computed = []clue{{tells: computed & v.depends}}, computed|v.depends
		}
		clues = append(clues, v.clues...)
	}
	for part := e; part != nil; part = ir.Parent(part) {
		switch part := part.(type) {
		case *ir.Index:
			for _, sub := range part.Subs {
				if sub.Index != nil {
					note(s.valueOf(sub.Index))
				} else {
					note(s.valueOf(sub.From).upTo(s.valueOf(sub.To)))
				}
			}
		case *ir.Substring:
			note(s.valueOf(part.From).upTo(s.valueOf(part.To)))
		default:
		}
	}
	return append(clues, s.places[ir.Root(e)]...)
}

// cluesIn returns what the equalities of a condition tell, where it holds.
func (s *scratchSearch) cluesIn(cond ir.Expr) (clues []clue) {
	switch op, ok := cond.(*ir.Operation); {
	case !ok:
	case op.Op == ir.Equal && op.Args[0].Type().Category == ir.Integer:
		return s.valueOf(op.Args[0]).plus(s.valueOf(op.Args[1])).clues
	case op.Op == ir.And || op.Op == ir.Paren:
		for _, arg := range op.Args {
			clues = append(clues, s.cluesIn(arg)...)
		}
	}
	return clues
}
