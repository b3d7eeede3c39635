package sema

import (
	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// loopBounds checks the start, end and step of a loop, and gives them the type of its index. The step may be nil.
func (c *checker) loopBounds(t ir.Type, exprs []ast.Expr, into ...*ir.Expr) bool {
	ok := true
	for i, e := range exprs {
		if e == nil {
			continue
		}
		value := c.expr(e)
		if value != nil && value.Type().Category == ir.Real && value.Rank() == 0 {
			c.log.Deleted(diag.F95, e.Span(), "a real bound of a loop")
		} else {
			value = c.requireScalar(e.Span(), value, ir.Integer, "a bound of a loop")
		}
		*into[i] = c.convert(t, value)
		ok = ok && value != nil
	}
	if ir.IsInt(*into[2], 0) {
		c.log.Error(exprs[2].Span(), "the step of a loop cannot be zero")
		return false
	}
	return ok
}

// loopVariable checks the index of a DO statement or of an implied DO in an I/O list.
func (c *checker) loopVariable(name *ast.Name) ir.Expr {
	v := c.variable(name)
	if v != nil && v.Type().Category == ir.Real && v.Rank() == 0 {
		c.log.Deleted(diag.F95, name.Span(), "a real index of a loop")
		return v
	}
	return c.requireScalar(name.Span(), v, ir.Integer, "the index of a loop")
}

// withIndices runs check while the variables are the indices of running loops.
func (c *checker) withIndices(check func(), indices ...*ir.Var) {
	f := &c.unit.flow
	f.indices = append(f.indices, indices...)
	check()
	f.indices = f.indices[:len(f.indices)-len(indices)]
}

// loopBody checks the statements of a loop, and emits them with the labels that lead to the next iteration.
func (c *checker) loopBody(k *construct, node *ast.Construct, body []ast.Stmt) []ir.Stmt {
	return c.collect(func() {
		c.inRegion(func() {
			c.unit.flow.region.sealed = k.concurrent
			c.stmts(body)
			c.placeLabel(node.End.Label)
		})
		if k.cycle != nil {
			c.emit(k.cycle)
		}
	})
}

func (c *checker) doLoop(s *ast.Do) {
	k := &construct{name: s.Name, isLoop: true}
	k.end, k.sharesEnd = terminalContinue(s)
	c.enclose(k, func() {
		if s.Var == nil {
			c.whileLoop(k, s)
			return
		}
		loop := &ir.Do{Where: ir.At(s.Span()), Var: c.loopVariable(s.Var)}
		ok := loop.Var != nil && c.loopBounds(loop.Var.Type(), []ast.Expr{s.From, s.To, s.Step}, &loop.From, &loop.To, &loop.Step)
		c.withIndices(func() { loop.Body = c.loopBody(k, &s.Construct, s.Body) }, ir.Root(loop.Var))
		if ok && loop.Var.Type().Category == ir.Real {
			c.emit(realLoop(loop))
		} else if ok {
			c.emit(loop)
		}
	})
}

// terminalContinue returns the label of the CONTINUE on which a loop ends, or 0, and whether that lies in an inner loop.
func terminalContinue(s *ast.Do) (value int, shared bool) {
	if len(s.Body) == 0 || s.End.Span().IsValid() {
		return 0, false
	}
	switch last := s.Body[len(s.Body)-1].(type) {
	case *ast.Continue:
		return last.Label.Value, false
	case *ast.Do:
		value, _ = terminalContinue(last)
		return value, true
	default:
		return 0, false
	}
}

// realLoop counts the trips of a loop whose index is real.
func realLoop(loop *ir.Do) ir.Stmt {
	at, t := loop.At, loop.Var.Type()
	step, end, trip := ir.Ref(at, ir.Temp("step", t)), ir.Ref(at, ir.Temp("end", t)), ir.Ref(at, ir.Temp("trip", ir.Int64))
	trips := ir.As(ir.Int64, ir.Binary(ir.Div, ir.Plus(ir.Minus(end, loop.Var), step), step))
	body := append(loop.Body, ir.Set(at, loop.Var, ir.Plus(loop.Var, step)))
	return &ir.Block{Where: loop.Where, Body: append(declarations([]*ir.Var{step.Var, end.Var, trip.Var}),
		ir.Set(at, step, firstSet[ir.Expr](loop.Step, ir.Float(t, 1))), ir.Set(at, end, loop.To), ir.Set(at, loop.Var, loop.From),
		&ir.Do{Where: loop.Where, Var: trip, From: ir.I64(1), To: trips, Body: body})}
}

func (c *checker) whileLoop(k *construct, s *ast.Do) {
	loop := &ir.While{Where: ir.At(s.Span())}
	var test []ir.Stmt
	if s.While != nil {
		// If the condition needs statements of its own, they run on each trip.
		test = c.collect(func() {
			c.withPrelude(s.Span(), func() {
				if loop.Cond = c.scalar(s.While, ir.Logical, "the condition"); loop.Cond != nil && len(c.prelude) > 0 {
					c.emit(&ir.If{Where: loop.Where, Cond: ir.Negate(loop.Cond), Then: c.collect(func() { c.jumpTo(s.Span(), &k.exit, "exit") })})
					loop.Cond = nil
				}
			})
		})
	}
	loop.Body = append(test, c.loopBody(k, &s.Construct, s.Body)...)
	c.emit(loop)
}
