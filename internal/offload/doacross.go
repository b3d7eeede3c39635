package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// doacrossDepth returns the number in the ordered clause of a loop, or 0.
func doacrossDepth(d *ir.Directive) int {
	n, _ := ir.IntValue(d.Arg(directive.OMPOrdered))
	return int(n)
}

// doacrossLoops returns the loops whose iterations wait for each other, or nil after an error.
func (p *pass) doacrossLoops(d *ir.Directive) (loops []*ir.Do) {
	for body := d.Body; len(loops) < doacrossDepth(d); {
		loop, _ := p.governed(body)
		do, ok := loop.(*ir.Do)
		if !ok || doacrossDepth(d) < depthOf(d) {
			p.log.Error(d.At, "the ordered clause needs %d nested loops, and collapse cannot have more", doacrossDepth(d))
			return nil
		}
		if dependsOnLoops(do, loops) {
			p.log.Error(do.At, "the bounds of a loop under an ordered clause cannot use an outer loop's variable")
			return nil
		}
		loops, body = append(loops, do), do.Body
	}
	return loops
}

// withDoacross surrounds what lower returns by libomp's bookkeeping for a loop with ordered(n).
func (p *pass) withDoacross(d *ir.Directive, shared bool, lower func() []ir.Stmt) (list []ir.Stmt) {
	loops := p.doacrossLoops(d)
	if loops == nil {
		return nil
	}
	ir.Inspect(d.Body, func(s ir.Stmt) bool {
		inner, ok := s.(*ir.Directive)
		if ok && inner.Has(directive.OMPDoacross) {
			p.completeVectors(inner, loops, depthOf(d))
		}
		return !ok || doacrossDepth(inner) == 0 // The directives in another such loop are its own.
	})
	if !shared {
		return lower()
	}
	var limits []ir.Expr
	var runs ir.Expr
	for _, do := range loops {
		limits = append(limits, do.From, do.To, orElse(do.Step, ir.I64(1)))
		runs = both(runs, ir.Binary(ir.Greater, ir.TripCount(do.From, do.To, do.Step), ir.I64(0)))
	}
	runs, table := save(&list, "runs", runs), vector(&list, append(limits, ir.I64(int64(depthOf(d))))) // libomp does not read the last
	start := when(d.At, runs, libompStmt(d.At, "doacross_init", i32(int64(len(loops))), table))
	return slices.Concat(list, start, stmts(block(d.At, lower()...)), when(d.At, runs, libompStmt(d.At, "doacross_fini")))
}

// completeVectors writes out the iterations that an ordered directive names only by their place. The first loops are shared.
func (p *pass) completeVectors(d *ir.Directive, loops []*ir.Do, shared int) {
	for _, c := range d.Clauses {
		switch {
		case c.Modified("source"):
			c.Args = nil
			for _, do := range loops {
				c.Args = append(c.Args, do.Var)
			}
		case len(c.Args) == 0 && len(loops) == 1:
			c.Args = []ir.Expr{ir.Minus(loops[0].Var, orElse(loops[0].Step, ir.Int(loops[0].Var.Type(), 1)))}
		case len(c.Args) == 0:
			p.log.Unsupported(c.At, "omp_cur_iteration - 1 in a nest of loops")
		case len(c.Args) != len(loops):
			p.log.Error(c.At, "a sink needs one value for each of the %d loops of the ordered clause", len(loops))
		case slices.EqualFunc(c.Args[:shared], loops[:shared], func(arg ir.Expr, do *ir.Do) bool { return ir.SameExpr(arg, do.Var) }):
			c.Args = nil // This thread has run that iteration itself.
		}
	}
}

// ompDoacross waits for other iterations, or tells them that this one has come so far.
func ompDoacross(d *ir.Directive, ctx context) (list []ir.Stmt) {
	for _, c := range d.Clauses {
		if ctx.threads == oneThread || len(c.Args) == 0 {
			continue
		}
		routine := "doacross_wait"
		if c.Modified("source") {
			routine = "doacross_post"
		}
		iteration := vector(&list, c.Args)
		list = append(list, libompStmt(c.At, routine, iteration))
	}
	return list
}

// vector appends statements that store integers in an Int64 array, and returns its address.
func vector(list *[]ir.Stmt, values []ir.Expr) ir.Expr {
	at := values[0].Span()
	array := ir.Ref(at, ir.Temp("vector", ir.Int64, ir.I64(int64(len(values)))))
	*list = append(*list, declare(at, array.Var))
	for i, value := range values {
		*list = append(*list, ir.Set(at, ir.Element(array, ir.I64(int64(i+1))), ir.As(ir.Int64, value)))
	}
	return ir.Ask(ir.AddressOf, array)
}
