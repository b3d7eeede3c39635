package outline

import (
	"slices"

	"ferry/internal/ir"
)

// divide makes several statements of each that is too large by itself, so that they can be cut apart. It returns the weight of the list.
func divide(list []ir.Stmt) (total int) {
	for i, s := range list {
		weight := ownWeight(s)
		var inner []int
		ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) { inner = append(inner, divide(*list)) }})
		switch s := s.(type) {
		case *ir.Assign:
			if weight > largeWeight {
				list[i] = inSteps(s, &s.From)
			}
		case *ir.If:
			if weight > largeWeight {
				list[i] = inSteps(s, &s.Cond)
			}
		case *ir.Switch:
			list[i] = inGroups(s, inner)
		}
		for _, w := range inner {
			weight += w
		}
		total += weight
	}
	return total
}

// inSteps computes a long chain of operators through temporaries, in the same order, and then runs s, to which e belongs.
func inSteps(s ir.Stmt, e *ir.Expr) ir.Stmt {
	block := &ir.Block{Where: ir.At(s.Span())}
	value, links := chainOf(*e)
	weight := 0
	for _, link := range links {
		if weight >= pieceWeight {
			value, weight = saved(value, block), 0
		}
		for _, operand := range link.Args[1:] {
			weight += weightOf(operand)
		}
		link.Args[0] = value
		value, weight = link, weight+1
	}
	*e, block.Body = value, append(block.Body, s)
	return block
}

// chainOf returns the operand of e that is evaluated first, and copies of the operations that take it to e's value.
func chainOf(e ir.Expr) (first ir.Expr, links []*ir.Operation) {
	for {
		op, ok := e.(*ir.Operation)
		if !ok || !op.Args[0].Type().IsValue() {
			slices.Reverse(links)
			return e, links
		}
		link := *op
		if (op.Op == ir.Min || op.Op == ir.Max) && len(op.Args) > 2 {
			last, rest := len(op.Args)-1, *op
			rest.Args = op.Args[:last]
			link.Args, e = []ir.Expr{nil, op.Args[last]}, &rest
		} else {
			link.Args, e = slices.Clone(op.Args), op.Args[0]
		}
		links = append(links, &link)
	}
}

// saved adds to a block the statements that keep a value in a temporary.
func saved(value ir.Expr, block *ir.Block) ir.Expr {
	temporary := ir.Ref(block.At, ir.Temp("v", value.Type()))
	block.Body = append(block.Body, &ir.Declare{Where: block.Where, Var: temporary.Var}, ir.Set(block.At, temporary, value))
	return temporary
}

// inGroups makes a chain of Switches of a large one, each being the default of the one before. weights are those of its cases' bodies.
func inGroups(s *ir.Switch, weights []int) ir.Stmt {
	var groups [][]ir.Case
	start, weight := 0, 0
	for i, c := range s.Cases {
		if weight > largeWeight {
			groups, start, weight = append(groups, s.Cases[start:i:i]), i, 0
		}
		// A large body is cut anyway.
		if weight += choiceWeight(c); weights[i] <= largeWeight {
			weight += weights[i]
		}
	}
	if len(groups) == 0 {
		return s
	}
	block := &ir.Block{Where: s.Where}
	s.Value, s.Cases = saved(s.Value, block), s.Cases[start:]
	for _, cases := range slices.Backward(groups) {
		s = &ir.Switch{Where: s.Where, Value: s.Value, Cases: cases, Default: []ir.Stmt{s}}
	}
	block.Body = append(block.Body, s)
	return block
}
