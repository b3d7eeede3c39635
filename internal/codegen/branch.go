package codegen

import (
	"strings"

	"ferry/internal/ir"
	"ferry/internal/llvm"
)

// keepApart marks the elements that only the first side of a condition uses, if that may be in a vector loop. LLVM
// would merge each with its like on the other side and choose between their addresses, which takes a gather or a scatter.
func (g *gen) keepApart(first, rest func(visit func(*ir.Expr))) {
	const mostElements = 64
	if len(g.groups) == 0 || g.VectorBits < 256 {
		return
	}
	list := func(each func(func(*ir.Expr))) (elements []ir.Expr) {
		each(func(e *ir.Expr) {
			ir.InspectExpr(*e, func(e ir.Expr) bool {
				if t := e.Type().Category; ir.IsDesignator(e) && ir.IsElement(e) && e.Rank() == 0 && (t == ir.Real || t == ir.Integer) && len(elements) < mostElements {
					elements = append(elements, e)
				}
				return len(elements) < mostElements
			})
		})
		return elements
	}
	others := list(rest)
	for _, e := range list(first) {
		if len(others) > 0 && !ir.IsAmong(e, others) {
			g.apart[e] = true
		}
	}
}

// loadApart reads such an element as a number of the other category, so that its load is unlike those on the other side.
func (g *gen) loadApart(e ir.Expr, address llvm.Value) llvm.Value {
	t, other := e.Type(), e.Type()
	if t.Kind == 4 || t.Kind == 8 {
		other.Category = ir.Integer + ir.Real - t.Category
	}
	value := g.load(other, address, g.accessTo(e))
	if value = g.Emit(value.Type, "freeze #", value); other.Same(t) {
		return value
	}
	return g.bitcast(value, other, t)
}

// anchor seems to write memory, so no load sinks past it, but it makes no code and lets a loop be vectorized.
func (g *gen) anchor() {
	groups := ""
	if len(g.groups) > 0 {
		groups = ", !llvm.access.group " + g.Node("!{#}", strings.Join(g.groups, ", "))
	}
	g.Call(llvm.Void, g.Declare("llvm.sideeffect", llvm.Void, nil, ""), nil, groups)
}

func exprsOf(list []ir.Stmt) func(func(*ir.Expr)) {
	return func(visit func(*ir.Expr)) {
		for _, s := range list {
			if set, ok := s.(*ir.Assign); ok {
				visit(&set.To)
				visit(&set.From)
			}
		}
	}
}

func only(e ir.Expr) func(func(*ir.Expr)) { return func(visit func(*ir.Expr)) { visit(&e) } }
