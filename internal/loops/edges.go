package loops

import (
	"math"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// splitEdges gives a loop with subscripts like mod(i, n) + 1 or max(i - 1, 1) a second body for the iterations
// in which they neither wrap nor stick. Its elements are side by side, where those of the first must be gathered.
// Failing that, it is enough that the second body is spared a division.
func splitEdges(list []ir.Stmt, p *ir.Proc, aliases *alias.Scope, log *diag.Log) (changed bool) {
	for i, s := range list {
		split, inside := withoutEdges(s, p, aliases, fewerGathers), false
		if split == nil {
			ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) { inside = splitEdges(*list, p, aliases, log) || inside }})
		}
		if split == nil && !inside {
			split = withoutEdges(s, p, aliases, fewerDivisions)
		}
		if split != nil {
			log.Remark(s.Span(), "the iterations whose subscripts wrap around or meet a limit run apart from the rest")
			list[i] = split
		}
		changed = changed || inside || split != nil
	}
	return changed
}

// withoutEdges returns what takes the place of s, or nil.
func withoutEdges(s ir.Stmt, p *ir.Proc, aliases *alias.Scope, least gain) ir.Stmt {
	loop, ok := asCounted(s)
	if !ok || !fitsInBlocks(loop.Range) || loop.Var.Type.Kind < ir.Int32.Kind || !isPlain(loop.Var) {
		return nil
	}
	if least == fewerDivisions && !divides(loop) {
		return nil
	}
	body, ok := inlined(*loop.body, p)
	if !ok {
		return nil
	}
	at := ir.At(s.Span())
	from, to := ir.Ref(at.At, ir.Temp("from", loop.Var.Type)), ir.Ref(at.At, ir.Temp("to", loop.Var.Type))
	in := newInterior(loop.Var, body, ir.As(ir.Int64, from), ir.As(ir.Int64, to), aliases)
	if in.list(body); in.gain < least {
		return nil
	}
	var list []ir.Stmt
	for i, limit := range []ir.Expr{loop.From, loop.To} {
		v := []*ir.VarRef{from, to}[i]
		list = append(list, &ir.Declare{Where: at, Var: v.Var}, ir.Set(at.At, v, limit))
	}
	parts := in.parts(s, loop, body, from, to)
	row := append(in.setup, parts)
	if nest, ok := s.(*ir.Loop); ok {
		// The edges may depend on the outer indices.
		if outer := nest.Ranges[:len(nest.Ranges)-1]; len(outer) > 0 {
			row = []ir.Stmt{&ir.Loop{Where: at, Ranges: outer, Body: row}}
		}
		nest.Ranges = nest.Ranges[len(nest.Ranges)-1:]
	}
	return &ir.Block{Where: at, Body: slices.Concat(list, row)}
}

// divides reports whether a loop divides by a variable, other than in the long loops inside it.
func divides(loop counted) (found bool) {
	ir.Inspect(*loop.body, func(s ir.Stmt) bool {
		_, long := asCounted(s)
		if set, ok := s.(*ir.Assign); ok {
			for _, side := range []ir.Expr{set.To, set.From} {
				found = found || ir.Contains(side, func(e ir.Expr) bool {
					op, ok := e.(*ir.Operation)
					return ok && op.Op == ir.Rem && !ir.IsConstant(op.Args[1])
				})
			}
		}
		return !long
	})
	return found
}

// parts runs the loop as it was over the first edge, then the interior, and then that loop again over the rest.
func (in *interior) parts(s ir.Stmt, loop counted, body []ir.Stmt, from, to ir.Expr) ir.Stmt {
	at, t := ir.At(s.Span()), loop.Var.Type
	largest := int64(math.MaxInt64 >> (64 - 8*int(t.Kind)))
	in.require(ir.Binary(ir.LessEqual, in.first, in.last))
	in.require(ir.Binary(ir.Greater, in.first, ir.I64(-largest)))
	in.require(ir.Binary(ir.Less, in.last, ir.I64(largest)))
	first, last, one := ir.As(t, in.first), ir.As(t, in.last), ir.Int(t, 1)

	part := ir.Ref(at.At, ir.Temp("part", ir.Int32))
	isFirst := ir.Binary(ir.Equal, part, ir.Int(ir.Int32, 0))
	start, end := ir.Pick(ir.Binary(ir.And, in.exists, ir.Negate(isFirst)), ir.Plus(last, one), from), ir.Pick(isFirst, ir.Minus(first, one), to)
	var middle ir.Stmt
	switch s := s.(type) {
	case *ir.Do:
		middle, s.From, s.To = &ir.Do{Where: at, Var: s.Var, From: first, To: last, Body: body}, start, end
	case *ir.Loop:
		index := ir.Ref(at.At, ir.Temp(loop.Var.Name, t))
		ir.EachExpr(body, func(e *ir.Expr) { *e = ir.WithValue(*e, loop.Var, index) })
		middle = &ir.Loop{Where: at, Ranges: []ir.Range{{Var: index.Var, From: first, To: last}}, Independent: s.Independent, Body: body}
		s.Ranges[len(s.Ranges)-1].From, s.Ranges[len(s.Ranges)-1].To = start, end
	}
	return &ir.Loop{
		Where: at, Ranges: []ir.Range{{Var: part.Var, From: ir.Pick(in.exists, ir.Int(ir.Int32, 0), ir.Int(ir.Int32, 1)), To: ir.Int(ir.Int32, 1)}},
		Body: []ir.Stmt{s, &ir.If{Where: at, Cond: isFirst, Then: []ir.Stmt{middle}}},
	}
}
