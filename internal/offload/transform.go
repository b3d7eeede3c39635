package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// transformLoops carries out tile and unroll, inner ones first, since other directives govern the loops that they make.
func (p *pass) transformLoops() {
	var declarations []ir.Stmt
	var walk func(list []ir.Stmt, governed bool)
	walk = func(list []ir.Stmt, governed bool) {
		for i, s := range list {
			d, ok := s.(*ir.Directive)
			ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { walk(*l, governed || ok && d.Def.Association == directive.Loop) }})
			if ok && hasLeaf(d, directive.LeafOMPTile, directive.LeafOMPUnroll) {
				p.tile(d, p.tileSizes(d, governed), &declarations)
				list[i] = block(d.At, d.Body...)
			}
		}
	}
	walk(p.proc.Body, false)
	p.proc.Body = append(declarations, p.proc.Body...)
}

// tileSizes returns the sizes that d cuts its loops into. LLVM does the unrolling itself,
// so a partial unroll matters only for what another directive counts as one iteration.
func (p *pass) tileSizes(d *ir.Directive, governed bool) []ir.Expr {
	if c := d.Clause(directive.OMPSizes); c != nil {
		return c.Args
	}
	if !p.checkLoops(d) {
		return nil
	}
	loop, _ := p.governed(d.Body)
	from, to, step := limitsOf(loop)
	if d.Has(directive.OMPFull) && (!ir.IsConstant(*from) || !ir.IsConstant(*to) || *step != nil && !ir.IsConstant(*step)) {
		p.log.Error(d.At, "a loop can be unrolled fully only if its bounds and step are constants")
	}
	if c := d.Clause(directive.OMPPartial); c != nil && governed {
		return c.Args
	}
	return nil
}

// tile puts a loop over tiles around the nest for each size, and confines the nest's own loops to one tile.
func (p *pass) tile(d *ir.Directive, sizes []ir.Expr, declarations *[]ir.Stmt) {
	var loops []*ir.Do
	for body := d.Body; len(loops) < len(sizes); {
		loop, alone := p.governed(body)
		do, ok := loop.(*ir.Do)
		if !ok || !alone && len(loops) > 0 || dependsOnLoops(do, loops) {
			p.log.Error(d.At, "%s needs %d perfectly nested, rectangular DO loops", d.Def, len(sizes))
			return
		}
		loops, body = append(loops, do), do.Body
	}
	for i, do := range slices.Backward(loops) {
		start := ir.Ref(do.At, &ir.Var{Name: "tile", At: do.At, Type: ir.Int64, Attrs: ir.Synthetic})
		*declarations = append(*declarations, declare(do.At, start.Var))
		size, last := ir.As(ir.Int64, sizes[i]), ir.Minus(ir.TripCount(do.From, do.To, do.Step), ir.I64(1))
		end := ir.Binary(ir.Min, ir.Plus(start, ir.Minus(size, ir.I64(1))), last)
		do.From, do.To = indexAfter(do.From, do.Step, start), indexAfter(do.From, do.Step, end)
		d.Body = stmts(&ir.Do{Where: do.Where, Var: start, From: ir.I64(0), To: last, Step: size, Body: d.Body})
	}
}

// dependsOnLoops reports whether the limits of do use the variable of one of the outer loops.
func dependsOnLoops(do *ir.Do, outer []*ir.Do) bool {
	return slices.ContainsFunc(outer, func(o *ir.Do) bool {
		v := ir.Root(o.Var)
		return ir.Uses(do.From, v) || ir.Uses(do.To, v) || ir.Uses(do.Step, v)
	})
}
