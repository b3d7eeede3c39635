package loops

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/ir"
)

// leastColoured is the fewest trips of a row that repay waiting for the masked stores of the row before.
const leastColoured = 24

// vectorizeColours gives masked vectors to a loop that sets every other element, as a red-black sweep does. A load that overlaps
// the last masked store would wait for it, so each trip hands its right neighbour to the next, whose left neighbour that is.
func vectorizeColours(p *ir.Proc, log *diag.Log) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || !*loop.independent || !isOpenToAdvice(*loop.advice) || !isPlain(loop.Var) || hasInnerWork(*loop.body) {
			return s
		}
		set := loop.colouredElement()
		if set == nil {
			return s
		}
		left, right, further := neighboursOf(set, *loop.body)
		if left == nil && !further && loop.Step == nil {
			return s
		}
		body, copied := inlined(*loop.body, p)
		if !copied || further || left != nil && right == nil || !isPlainArithmetic(*loop.body) || loop.gatheredCost(body) > 0 {
			if loop.divisions() == 0 && arithmeticIn(*loop.body, variationOf(loop.Var, *loop.body)) < waitCost {
				*loop.advice = ir.StayScalar
			}
			return s
		}
		*loop.advice = ir.StayScalar
		log.Remark(s.Span(), "every other element is set by masked vectors")
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt {
			at, long := ir.At(s.Span()), []ir.Stmt{}
			if left != nil {
				body = handOver(body, left, right, newVariable(&long, at.At, "left", ir.WithValue(left, loop.Var, from)))
			}
			long = append(long, loop.like(s, from, to, body, true, ir.SingleVectors))
			step, _ := ir.IntValue(loop.Step)
			enough := ir.Binary(ir.GreaterEqual, tripsBetween(from, to), ir.I64(max(step, 1)*leastColoured))
			return []ir.Stmt{&ir.If{Where: at, Cond: enough, Then: long, Else: []ir.Stmt{s}}}
		})
	})
}

// colouredElement returns the only element that a loop sets, if that moves along a row by two in each trip.
func (c counted) colouredElement() *ir.Index {
	sets := slices.DeleteFunc(slices.Collect(ir.All[*ir.Assign](*c.body)), func(set *ir.Assign) bool { return ir.Parent(set.To) == nil })
	if len(sets) != 1 || c.Step != nil && !ir.IsInt(c.Step, 2) {
		return nil
	}
	set, isElement := sets[0].To.(*ir.Index)
	if !isElement {
		return nil
	}
	halved, trips := *set, variationOf(c.Var, *c.body)
	if c.Step == nil {
		halved.Subs = slices.Clone(set.Subs)
		halved.Subs[0].Index = doubledIn(set.Subs[0].Index, trips)
	}
	if halved.Subs[0].Index == nil || trips.changes[c.Var] > 0 || !c.walksAlong(&halved, trips) {
		return nil
	}
	return set
}

// doubledIn returns x if e is 2*x, plus or minus what is fixed, and otherwise nil.
func doubledIn(e ir.Expr, trips variation) ir.Expr {
	op, ok := e.(*ir.Operation)
	switch {
	case !ok || !isBrief(e):
		return nil
	case op.Op == ir.Convert && op.Args[0].Type().Category == ir.Integer && op.Args[0].Type().Kind <= op.Of.Kind:
		return doubledIn(op.Args[0], trips)
	case op.Op == ir.Mul && ir.IsInt(op.Args[0], 2):
		return op.Args[1]
	case op.Op == ir.Add && trips.isFixed(op.Args[0]):
		return doubledIn(op.Args[1], trips)
	case op.Op == ir.Mul && ir.IsInt(op.Args[1], 2):
		return op.Args[0]
	case asSum(op) != nil && trips.isFixed(op.Args[1]):
		return doubledIn(op.Args[0], trips)
	}
	return nil
}

// neighboursOf returns those of an element that a body reads, and says whether it may read anything further left.
func neighboursOf(set *ir.Index, body []ir.Stmt) (left, right ir.Expr, further bool) {
	eachExpr(body, func(e ir.Expr) bool {
		element, ok := e.(*ir.Index)
		if !ok || !ir.SameExpr(element.Base, set.Base) || e.Rank() > 0 || areInOtherRows(element, set) {
			return true
		}
		sameRow := slices.EqualFunc(element.Subs[1:], set.Subs[1:], ir.SameSubscript)
		switch distance, known := distanceBetween(element.Subs[0].Index, set.Subs[0].Index); {
		case known && sameRow && distance == -1:
			left = e
		case known && sameRow && distance == 1:
			right = e
		case !known && sameRow || known && distance < 0:
			further = true
		}
		return true
	})
	return left, right, further
}

func areInOtherRows(a, b *ir.Index) bool {
	for d := 1; d < len(a.Subs); d++ {
		if distance, known := distanceBetween(a.Subs[d].Index, b.Subs[d].Index); known && distance != 0 {
			return true
		}
	}
	return false
}

// handOver has a variable stand for left, and take the value of right at the end of each trip.
func handOver(line []ir.Stmt, left, right, held ir.Expr) []ir.Stmt {
	var replace func(ir.Expr) ir.Expr
	var first []ir.Stmt
	next := newVariable(&first, right.Span(), "right", right)
	replace = func(e ir.Expr) ir.Expr {
		switch {
		case ir.SameExpr(e, left):
			return held
		case ir.SameExpr(e, right):
			return next
		}
		return ir.MapOperands(e, replace)
	}
	ir.EachExpr(line, func(e *ir.Expr) { *e = replace(*e) })
	return slices.Concat(first, line, []ir.Stmt{ir.Set(right.Span(), held, next)})
}
