package outline

import (
	"cmp"
	"math"

	"ferry/internal/ir"
)

// longestUsual is the most elements in a column that gains from a known length. LLVM would unroll longer ones, and gather across them.
const longestUsual = 7

// UsualExtents guesses the first extent of arrays like x(3, n), from how a file allocates them and what it passes, or else
// from the first subscripts that it gives them. A loop over x(:, i) then gets another version, in which that is a constant.
func UsualExtents(unit *ir.Unit) map[*ir.Var]int64 {
	g := guesses{}
	type passing struct {
		dummy  *ir.Var
		actual ir.Expr
	}
	var passed []passing
	reached := guesses{}
	for _, p := range unit.Procs {
		for s := range ir.All[*ir.Allocate](p.Body) {
			if ref, ok := s.Object.(*ir.VarRef); ok && len(s.Bounds) > 1 && s.Bounds[0].Upper != nil {
				if n, constant := ir.IntValue(ir.TripCount(cmp.Or(s.Bounds[0].Lower, ir.Expr(ir.I64(1))), s.Bounds[0].Upper, nil)); constant {
					g.offer(ref.Var, n)
				}
			}
		}
		reached.noteSubscripts(p.Body)
		ir.EachExpr(p.Body, func(e *ir.Expr) {
			ir.InspectExpr(*e, func(e ir.Expr) bool {
				if call, ok := e.(*ir.Call); ok {
					for i, dummy := range call.Iface().Params {
						if dummy != nil && dummy.Form == ir.AssumedShape && dummy.Rank() > 1 && call.Args[i] != nil {
							passed = append(passed, passing{dummy, call.Args[i]})
						}
					}
				}
				return true
			})
		})
	}
	const deepestCall = 4
	for depth := range deepestCall {
		for _, p := range passed {
			if n := g.of(p.actual); n != 0 || depth == deepestCall-1 {
				g.offer(p.dummy, n)
			}
		}
	}
	for v, n := range reached {
		if g[v] <= 0 && n > 1 && n <= longestUsual {
			g[v] = n
		}
	}
	return g
}

// noteSubscripts keeps the greatest first subscript of each array that has a descriptor. Only constants and the indices of tiny loops have a limit.
func (g guesses) noteSubscripts(body []ir.Stmt) {
	lasts := map[*ir.Var]ir.Expr{}
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Do:
			lasts[ir.Named(s.Var)] = s.To
		case *ir.Loop:
			for _, r := range s.Ranges {
				lasts[r.Var] = r.To
			}
		default:
		}
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
			ir.InspectExpr(*e, func(e ir.Expr) bool {
				element, ok := e.(*ir.Index)
				if !ok || e.Rank() > 0 || len(element.Subs) < 2 || ir.Parent(element.Base) != nil {
					return true
				}
				if v := ir.Named(element.Base); v != nil && (v.Form == ir.AssumedShape || v.Form == ir.Deferred) {
					g[v] = max(g[v], greatest(element.Subs[0].Index, lasts))
				}
				return true
			})
		}})
		return true
	})
}

func greatest(subscript ir.Expr, lasts map[*ir.Var]ir.Expr) int64 {
	term, offset := ir.SplitOffset(subscript)
	if term == nil {
		return offset
	}
	if last, constant := ir.IntValue(lasts[ir.Named(term)]); constant && ir.Named(term) != nil && last <= longestUsual {
		return last + offset
	}
	return math.MaxInt64
}

// guesses holds a length, or ir.Unknown once two have differed.
type guesses map[*ir.Var]int64

func (g guesses) offer(v *ir.Var, n int64) {
	if before := g[v]; n < 1 || n > longestUsual || before != 0 && before != n {
		n = ir.Unknown
	}
	g[v] = n
}

// of returns 0 if nothing is known yet.
func (g guesses) of(array ir.Expr) int64 {
	if section, ok := array.(*ir.Index); ok && ir.IsContiguousSection(section.Subs) && section.Rank() > 1 {
		array = section.Base
	}
	ref, ok := array.(*ir.VarRef)
	switch {
	case !ok || ref.Rank() == 0:
		return ir.Unknown
	case ref.Var.Form == ir.Explicit:
		return ref.Shape()[0]
	}
	return g[ref.Var]
}
