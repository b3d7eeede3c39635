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
	leastBlockedComplex = 10 * 10 * 10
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

// tileRows gives a column two vectors, which leave registers for the operands; four do where there are 32 registers.
func (l *lowerer) tileRows(t ir.Type) int64 {
	vectors := int64(2)
	if l.VectorBits >= 512 {
		vectors = 4
	}
	return vectors * int64(max(l.VectorBits, 128)/8) / layout.Size(t)
}

// blockedProduct returns the procedure (a, b, c) that adds the product of a and b, of any strides, to c.
func (l *lowerer) blockedProduct(t ir.Type) *ir.Proc {
	name := fmt.Sprint("ferry.matmul.", t, ".", l.VectorBits)
	if p := l.helpers.named[name]; p != nil {
		return p
	}
	p := l.matrixHelper(name, t, ir.IntentIn, ir.IntentIn, ir.IntentIn|ir.IntentOut|ir.Contiguous)
	l.helpers.named[name] = p
	l.helpers.add(p, func(l *lowerer) {
		g := gemm{lowerer: l, a: l.local(p.Params[0]), b: l.local(p.Params[1]), c: l.local(p.Params[2]), rows: ir.I64(l.tileRows(t))}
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
	a, b, c ir.Expr
	rows    ir.Expr // of a tile
}

// planes are arrays of one shape that together hold numbers: just one, or the real parts and the imaginary.
// Vectors of one kind of part need no shuffles.
type planes []ir.Expr

func (g *gemm) newPlanes(extents ...ir.Expr) planes {
	if t := g.c.Type(); t.Category == ir.Complex {
		return planes{g.temp(t.Part(), nil, extents...), g.temp(t.Part(), nil, extents...)}
	}
	return planes{g.temp(g.c.Type(), nil, extents...)}
}

// partOf returns what a plane holds of a number.
func partOf(x ir.Expr, plane int) ir.Expr {
	if x.Type().Category == ir.Complex {
		return ir.PartOf(x, plane == 1)
	}
	return x
}

// addProduct adds the product of x and y, whose parts are given, to those of sum.
func (g *gemm) addProduct(sum, x, y []ir.Expr) {
	g.set(sum[0], ir.Plus(sum[0], ir.Times(x[0], y[0])))
	if len(sum) > 1 {
		g.set(sum[0], ir.Minus(sum[0], ir.Times(x[1], y[1])))
		g.set(sum[1], ir.Plus(ir.Plus(sum[1], ir.Times(x[0], y[1])), ir.Times(x[1], y[0])))
	}
}

func (p planes) at(at ...ir.Expr) (parts []ir.Expr) {
	for _, plane := range p {
		parts = append(parts, entry(plane, at...))
	}
	return parts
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
	panel := g.newPlanes(g.rows, ir.I64(panelDepth))
	g.blocks(ir.Extent(g.a, 1), ir.I64(panelDepth), func(k, depth ir.Expr) {
		g.blocks(ir.Extent(g.a, 0), g.rows, func(i, height ir.Expr) {
			g.each([]ir.Expr{g.rows, depth}, func(at []ir.Expr) {
				// Repeating the last row fills a short panel without raising any exception of its own.
				row := ir.Plus(i, ir.Binary(ir.Min, at[0], ir.Minus(height, one)))
				for plane, part := range panel.at(at...) {
					g.set(part, partOf(entry(g.a, row, ir.Plus(k, at[1])), plane))
				}
			})
			g.blocks(ir.Extent(g.b, 1), ir.I64(tileColumns), func(j, width ir.Expr) { g.tile(panel, i, height, j, width, k, depth) })
		})
	})
}

func (g *gemm) runThin() {
	t, rows := g.c.Type(), g.freeze(ir.Extent(g.a, 0))
	panel := g.temp(t, nil, ir.I64(thinDepth), ir.I64(mostThinRows))
	g.blocks(ir.Extent(g.a, 1), ir.I64(thinDepth), func(k, depth ir.Expr) {
		g.each([]ir.Expr{depth, rows}, func(at []ir.Expr) { g.set(entry(panel, at...), entry(g.a, at[1], ir.Plus(k, at[0]))) })
		g.each([]ir.Expr{rows, g.freeze(ir.Extent(g.b, 1))}, func(at []ir.Expr) {
			sum := g.variable("sum", ir.Identity(ir.Add, t))
			g.each([]ir.Expr{depth}, func(inner []ir.Expr) {
				step := ir.Apply(g.at, ir.Add, t, sum, ir.Times(entry(panel, inner[0], at[0]), entry(g.b, ir.Plus(k, inner[0]), at[1])))
				step.Regroup = true
				g.set(sum, step)
			})
			g.set(entry(g.c, at...), ir.Plus(entry(g.c, at...), sum))
		})
	})
}

func (g *gemm) tile(panel planes, i, height, j, width, k, depth ir.Expr) {
	var sums [tileColumns]planes
	var columns [tileColumns]ir.Expr
	for n := range sums {
		sums[n] = g.newPlanes(g.rows)
		columns[n] = g.freeze(ir.Plus(j, ir.Binary(ir.Min, ir.I64(int64(n)), ir.Minus(width, one))))
		for _, sum := range sums[n] {
			g.assign(sum, ir.Identity(ir.Add, sum.Type()))
		}
	}
	g.each([]ir.Expr{depth}, func(inner []ir.Expr) {
		for n, sum := range sums {
			factor := make([]ir.Expr, len(sum))
			for plane := range factor {
				factor[plane] = g.freeze(partOf(entry(g.b, ir.Plus(k, inner[0]), columns[n]), plane))
			}
			g.each([]ir.Expr{g.rows}, func(at []ir.Expr) { g.addProduct(sum.at(at...), panel.at(at[0], inner[0]), factor) })
		}
	})
	// Only constant subscripts let the sums live in registers.
	done := g.newPlanes(g.rows, ir.I64(tileColumns))
	for n, sum := range sums {
		for plane := range sum {
			g.each([]ir.Expr{g.rows}, func(at []ir.Expr) { g.set(entry(done[plane], at[0], ir.I64(int64(n))), entry(sum[plane], at...)) })
		}
	}
	g.each([]ir.Expr{height, width}, func(at []ir.Expr) {
		result, parts := entry(g.c, ir.Plus(i, at[0]), ir.Plus(j, at[1])), done.at(at...)
		sum := parts[0]
		if len(parts) > 1 {
			sum = ir.Apply(g.at, ir.MakeComplex, result.Type(), parts...)
		}
		g.set(result, ir.Plus(result, sum))
	})
}
