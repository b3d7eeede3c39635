package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/lanes"
)

// These bound the elements and all the nodes of a loop whose vectors Ferry writes. A larger one spills more than it gains.
const (
	mostInLanes   = 32
	mostLaneNodes = 1500
)

// putInLanes picks the simple loops of which Ferry makes better vectors than LLVM. That gathers and scatters
// where single loads or masked stores are quicker, and cannot test a distance in a loop that counts down.
func putInLanes(body []ir.Stmt, opts Options, aliases *alias.Scope, log *diag.Log) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		loop, long := asCounted(s)
		if !long || !isOpenToAdvice(*loop.advice) || !isPlain(loop.Var) || len(loopsIn(*loop.body)) > 0 {
			return s
		}
		line, ok := straightened(*loop.body, loop.Var, func(e ir.Expr) bool { return isArithmetic(withoutParts(e)) })
		if !ok || nodesIn(line) > mostLaneNodes || !isStraightforward(line) || slices.ContainsFunc(line, namesVolatile) {
			return s
		}
		plan := lanes.For(loop.Range, line, opts.VectorBits)
		if plan == nil || len(plan.Accesses) > mostInLanes || !namesItsScalars(loop.Var, line, aliases) {
			return s
		}
		line = withLoadsFirst(line, plan, aliases)
		plan = lanes.For(loop.Range, line, opts.VectorBits)
		// The iterations of a DO CONCURRENT may share scratch space through pointers.
		nest, _ := s.(*ir.Loop)
		order := laneOrder{Plan: plan, aliases: aliases, namesDiffer: *loop.independent && (nest == nil || !nest.Concurrent)}
		switch {
		case !order.holds(line):
			return s
		case len(order.tests) == 0:
			if loop.gainsInLanes(plan, line, opts) {
				log.Remark(s.Span(), "the elements of each vector are moved in pieces")
				*loop.body, *loop.advice, *loop.independent = line, ir.InLanes, order.trusted
			}
			return s
		case *loop.independent || plan.Step != -1 || plan.HasSingles() || len(order.tests) > mostPivots:
			return s
		}
		log.Remark(s.Span(), "the loop runs in vectors, if no trip needs what one of the last %d has set", plan.Width-1)
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt {
			*loop.advice = ir.StayScalar
			vectors := loop.like(s, from, to, withOwnScalars(line), false, ir.InLanes)
			holds := loop.hasTrips(from, to)
			for _, test := range order.tests {
				holds = andThen(holds, test)
			}
			return []ir.Stmt{&ir.If{Where: ir.At(s.Span()), Cond: holds, Then: []ir.Stmt{vectors}, Else: []ir.Stmt{s}}}
		})
	})
}

// withoutParts puts whole complex numbers in the place of their parts.
func withoutParts(e ir.Expr) ir.Expr {
	if part, ok := e.(*ir.Part); ok {
		e = part.Base
	}
	return ir.MapOperands(e, withoutParts)
}

func nodesIn(list []ir.Stmt) (count int) {
	eachExpr(list, func(ir.Expr) bool { count++; return true })
	return count
}

func namesVolatile(s ir.Stmt) bool {
	set, ok := s.(*ir.Assign)
	return ok && (isVolatile(set.To) || isVolatile(set.From))
}

// withOwnScalars gives a straightened body new variables in the place of those that it declares.
func withOwnScalars(line []ir.Stmt) []ir.Stmt {
	own := map[*ir.Var]ir.Expr{}
	for i, s := range line {
		if d, ok := s.(*ir.Declare); ok {
			v := ir.Temp(d.Var.Name, d.Var.Type)
			own[d.Var], line[i] = ir.Ref(d.At, v), &ir.Declare{Where: d.Where, Var: v}
		}
	}
	ir.EachExpr(line, func(e *ir.Expr) { *e = ir.Substitute(*e, func(ref *ir.VarRef) ir.Expr { return own[ref.Var] }) })
	return line
}
