package loops

import (
	"slices"

	"ferry/internal/ir"
)

// mostSpelled is the most elements of a vector in space, or in space and time.
const mostSpelled = 4

// asScalars returns body with a variable of its own for each element of the small vectors that a loop uses only as scratch space.
// It changes body, which must be a copy that has been unrolled, and reports false if that has spoilt it.
func asScalars(body []ir.Stmt, isDead func(*ir.Var) bool) (rewritten []ir.Stmt, ok bool) {
	whole, parts := mentionsIn(body), map[*ir.Var]int{}
	eachExpr(body, func(e ir.Expr) bool {
		if v, _ := smallElement(e); v != nil {
			parts[v]++
		}
		for _, first := range sequencesIn(e) {
			if v, _ := smallElement(first); v != nil {
				parts[v]--
			}
		}
		return true
	})
	scalars := map[*ir.Var]*[mostSpelled]*ir.Var{}
	var made []*ir.Var
	var rewrite func(ir.Expr) ir.Expr
	rewrite = func(e ir.Expr) ir.Expr {
		v, position := smallElement(e)
		if v == nil || parts[v] != whole[v] || !isDead(v) {
			return ir.MapOperands(e, rewrite)
		}
		if scalars[v] == nil {
			scalars[v] = new([mostSpelled]*ir.Var)
		}
		if scalars[v][position] == nil {
			scalars[v][position] = ir.Temp(v.Name, v.Type)
			made = append(made, scalars[v][position])
			rewritten = append(rewritten, &ir.Declare{Where: ir.At(v.At), Var: scalars[v][position]})
		}
		return ir.Ref(e.Span(), scalars[v][position])
	}
	ir.EachExpr(body, func(e *ir.Expr) { *e = rewrite(*e) })
	return append(rewritten, body...), !slices.ContainsFunc(exposedIn(body), func(v *ir.Var) bool { return slices.Contains(made, v) })
}

// sequencesIn returns the operands of e in which an element may stand for the rest of its array.
func sequencesIn(e ir.Expr) (firsts []ir.Expr) {
	switch e := e.(type) {
	case *ir.Query:
		firsts = append(firsts, e.Object)
	case *ir.Call:
		for i, arg := range e.Args {
			if params := e.Iface().Params; i >= len(params) || params[i] == nil || params[i].Rank() > 0 {
				firsts = append(firsts, arg)
			}
		}
	default:
	}
	return firsts
}

// smallElement returns the vector of which e is an element at a constant position, or nil.
func smallElement(e ir.Expr) (*ir.Var, int64) {
	element, ok := e.(*ir.Index)
	if !ok || e.Rank() > 0 || !e.Type().IsValue() || !isWithinBounds(e) || element.Base.Shape()[0] > mostSpelled {
		return nil, 0
	}
	ref, ok := element.Base.(*ir.VarRef)
	if !ok {
		return nil, 0
	}
	position, _ := distanceBetween(element.Subs[0].Index, ir.LowerBound(ref, 0))
	return ref.Var, position
}

// unrolled spells out the array statements on vectors in space, so that each element is a sum of its own.
func unrolled(body []ir.Stmt, p *ir.Proc) []ir.Stmt {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		loop, ok := s.(*ir.Loop)
		if !ok || len(loop.Ranges) > 1 || loop.Ranges[0].Step != nil {
			return s
		}
		r, block := loop.Ranges[0], &ir.Block{Where: loop.Where}
		first, _ := ir.IntValue(r.From)
		trips, constant := ir.IntValue(ir.TripCount(r.From, r.To, nil))
		if !constant || trips > mostSpelled || !ir.IsConstant(r.From) {
			return s
		}
		for k := range trips {
			c := newCopier(&progress{caller: p}, loop.Body, 0)
			c.actual[r.Var] = ir.Int(r.Var.Type, first+k)
			if block.Body = append(block.Body, &ir.Block{Where: loop.Where, Body: c.list(loop.Body)}); c.failed {
				return s
			}
		}
		return block
	})
	return body
}

// isWithinBounds accepts a scalar, or an element of a vector whose subscript and bounds are constants.
func isWithinBounds(e ir.Expr) bool {
	element, ok := e.(*ir.Index)
	if !ok {
		return true
	}
	position, known := distanceBetween(element.Subs[0].Index, ir.LowerBound(element.Base, 0))
	return known && len(element.Subs) == 1 && position >= 0 && position < element.Base.Shape()[0]
}
