package lower

import (
	"fmt"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// The blocking of a large matrix product. A tile of the result stays in registers while a panel of the
// first operand, copied so that it is adjacent and fits the nearest cache, is run against columns of the second.
const (
	tileColumns = 6
	panelDepth  = 128
	// leastBlockedProduct is the number of multiplications from which blocking pays.
	leastBlockedProduct = 24 * 24 * 24
	// A first operand with few long rows would leave most of a tile idle. Each element is then a dot product, of thinDepth terms at a time.
	mostThinRows = 8
	leastThinRow = 32
	thinDepth    = 256
)

func (l *lowerer) isThin(rows, inner ir.Expr) ir.Expr {
	if l.VectorBits == 0 {
		return ir.Truth(false)
	}
	return both(compare(ir.LessEqual, rows, ir.I64(mostThinRows)), compare(ir.GreaterEqual, inner, ir.I64(leastThinRow)))
}

// blockedProduct returns the procedure (a, b, c) that adds the product of a and b, of any strides, to c.
func (l *lowerer) blockedProduct(t ir.Type) *ir.Proc {
	name := fmt.Sprint("ferry.matmul.", t, ".", l.VectorBits)
	if p := l.helpers.products[t.Kind]; p != nil {
		return p
	}
	p := l.matrixHelper(name, t, ir.IntentIn, ir.IntentIn, ir.IntentIn|ir.IntentOut|ir.Contiguous)
	// Two vectors to a column leave registers for the operands; four do where there are 32 registers.
	vectors := int64(2)
	if l.VectorBits >= 512 {
		vectors = 4
	}
	rows := ir.I64(vectors * int64(max(l.VectorBits, 128)/8) / layout.Size(t))
	l.helpers.products[t.Kind] = p
	l.helpers.add(p, func(l *lowerer) {
		g := gemm{lowerer: l, a: l.local(p.Params[0]), b: l.local(p.Params[1]), c: l.local(p.Params[2]), rows: rows}
		l.when(l.isThin(ir.Extent(g.a, 0), ir.Extent(g.a, 1)), g.runThin, g.run)
	})
	return p
}

// matrixHelper returns the interface of a procedure that takes matrices of assumed shape, one for each set of attributes.
func (l *lowerer) matrixHelper(name string, t ir.Type, attrs ...ir.Attr) *ir.Proc {
	p := &ir.Proc{Name: name, LinkName: name, At: l.at, Attrs: ir.Generated | ir.Pure}
	for _, a := range attrs {
		p.Params = append(p.Params, &ir.Var{Name: "matrix", Type: t, Storage: ir.Dummy, Form: ir.AssumedShape, Dims: make([]ir.Dim, 2), Attrs: a})
	}
	return p
}

type gemm struct {
	*lowerer
	a, b, c, panel ir.Expr
	rows           ir.Expr // of a tile
}

func entry(matrix ir.Expr, at ...ir.Expr) ir.Expr { return ir.ElementAt(matrix, at) }

// blocks runs body on each piece of an extent.
func (g *gemm) blocks(extent, size ir.Expr, body func(first, count ir.Expr)) {
	g.each([]ir.Expr{g.freeze(ceilingDiv(extent, size))}, func(at []ir.Expr) {
		first := g.freeze(ir.Times(at[0], size))
		body(first, g.freeze(ir.Binary(ir.Min, size, ir.Minus(extent, first))))
	})
}

func (g *gemm) run() {
	t := g.c.Type()
	g.panel = g.temp(t, nil, g.rows, ir.I64(panelDepth))
	g.blocks(ir.Extent(g.a, 1), ir.I64(panelDepth), func(k, depth ir.Expr) {
		g.blocks(ir.Extent(g.a, 0), g.rows, func(i, height ir.Expr) {
			g.each([]ir.Expr{g.rows, depth}, func(at []ir.Expr) {
				// Repeating the last row fills a short panel without raising any exception of its own.
				row := ir.Plus(i, ir.Binary(ir.Min, at[0], ir.Minus(height, one)))
				g.set(entry(g.panel, at...), entry(g.a, row, ir.Plus(k, at[1])))
			})
			g.blocks(ir.Extent(g.b, 1), ir.I64(tileColumns), func(j, width ir.Expr) { g.tile(i, height, j, width, k, depth) })
		})
	})
}

func (g *gemm) runThin() {
	t, rows := g.c.Type(), g.freeze(ir.Extent(g.a, 0))
	g.panel = g.temp(t, nil, ir.I64(thinDepth), ir.I64(mostThinRows))
	g.blocks(ir.Extent(g.a, 1), ir.I64(thinDepth), func(k, depth ir.Expr) {
		g.each([]ir.Expr{depth, rows}, func(at []ir.Expr) { g.set(entry(g.panel, at...), entry(g.a, at[1], ir.Plus(k, at[0]))) })
		g.each([]ir.Expr{rows, g.freeze(ir.Extent(g.b, 1))}, func(at []ir.Expr) {
			sum := g.variable("sum", ir.Identity(ir.Add, t))
			g.each([]ir.Expr{depth}, func(inner []ir.Expr) {
				step := ir.Apply(g.at, ir.Add, t, sum, ir.Times(entry(g.panel, inner[0], at[0]), entry(g.b, ir.Plus(k, inner[0]), at[1])))
				step.Regroup = true
				g.set(sum, step)
			})
			g.set(entry(g.c, at...), ir.Plus(entry(g.c, at...), sum))
		})
	})
}

func (g *gemm) tile(i, height, j, width, k, depth ir.Expr) {
	t := g.c.Type()
	var sums, columns [tileColumns]ir.Expr
	for n := range sums {
		sums[n] = g.temp(t, nil, g.rows)
		columns[n] = g.freeze(ir.Plus(j, ir.Binary(ir.Min, ir.I64(int64(n)), ir.Minus(width, one))))
		g.assign(sums[n], ir.Identity(ir.Add, t))
	}
	g.each([]ir.Expr{depth}, func(inner []ir.Expr) {
		for n, sum := range sums {
			factor := g.freeze(entry(g.b, ir.Plus(k, inner[0]), columns[n]))
			g.each([]ir.Expr{g.rows}, func(at []ir.Expr) {
				g.set(entry(sum, at...), ir.Plus(entry(sum, at...), ir.Times(entry(g.panel, at[0], inner[0]), factor)))
			})
		}
	})
	// Only constant subscripts let the sums live in registers.
	done := g.temp(t, nil, g.rows, ir.I64(tileColumns))
	for n, sum := range sums {
		g.each([]ir.Expr{g.rows}, func(at []ir.Expr) { g.set(entry(done, at[0], ir.I64(int64(n))), entry(sum, at...)) })
	}
	g.each([]ir.Expr{height, width}, func(at []ir.Expr) {
		result := entry(g.c, ir.Plus(i, at[0]), ir.Plus(j, at[1]))
		g.set(result, ir.Plus(result, entry(done, at...)))
	})
}
