package loops

import (
	"slices"

	"ferry/internal/ir"
)

// mostJoinedWork bounds the arithmetic of a loop whose loads are worth a way round the gather instructions.
const mostJoinedWork = 40

// joinTrips has a light loop fill its vectors lane by lane, if it reads elements that lie apart and sets only adjacent ones.
// On Zen that takes half the time of a gather instruction, and less than scalar code.
func joinTrips(body []ir.Stmt) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, long := asCounted(s)
		if !long || len(loopsIn(*loop.body)) > 0 {
			return true
		}
		if !*loop.independent || !isOpenToAdvice(*loop.advice) || len(loop.gathered()) == 0 {
			return false
		}
		// LLVM would take what a short loop updates out of it, and forget that the trips are independent.
		spelled := loop
		line, ok := straightened(*loop.body, loop.Var)
		if spelled.body = &line; ok && spelled.gainsByJoining() {
			loadSingly(line, spelled.gatheredIn())
			*loop.body, *loop.advice = line, ir.EightTrips
		}
		return false
	})
}

// gatheredIn returns a test of whether vectors would gather a real element. Scalar code loads integers fast enough.
func (c counted) gatheredIn() func(ir.Expr) bool {
	isLookedUp, spelled := c.lookedUpIn(*c.body), c.recordsSpelledIn(*c.body)
	return func(e ir.Expr) bool {
		return e.Rank() == 0 && e.Type().Category == ir.Real && (isLookedUp(e) || c.isStrided(spelled(e)))
	}
}

// gathered lists those elements, each once.
func (c counted) gathered() (apart []ir.Expr) {
	isApart := c.gatheredIn()
	eachExpr(*c.body, func(e ir.Expr) bool {
		if len(apart) <= mostJoinedWork && isApart(e) && !ir.IsAmong(e, apart) {
			apart = append(apart, e)
		}
		return true
	})
	return apart
}

func (c counted) gainsByJoining() bool {
	body, trips := *c.body, variationOf(c.Var, *c.body)
	if !isPlainArithmetic(body) || usesTemporaryArray(body) || arithmeticIn(body, trips) > mostJoinedWork {
		return false
	}
	stores, carried := false, exposedIn(body)
	for set := range ir.All[*ir.Assign](body) {
		element, isElement := set.To.(*ir.Index)
		step, _ := set.From.(*ir.Operation)
		switch {
		case isElement && c.Step == nil && c.walksAlong(element, trips):
			stores = true
		case ir.Parent(set.To) != nil, slices.Contains(carried, ir.Root(set.To)) && (step == nil || !step.Regroup):
			return false
		}
	}
	apart := c.gathered()
	// A sum of what is looked up is often short, as a sparse row is. Neighbours may be in short columns, which shuffles take apart.
	return len(apart) > 0 && (stores || !slices.ContainsFunc(apart, c.lookedUpIn(body))) && (*c.advice == ir.StayScalar || !c.hasNeighbours(apart))
}

// usesTemporaryArray reports whether LLVM will not be told that all accesses are independent, without which single loads keep a loop scalar.
func usesTemporaryArray(body []ir.Stmt) (found bool) {
	eachExpr(body, func(e ir.Expr) bool {
		_, element := e.(*ir.Index)
		found = found || element && (ir.Root(e) == nil || ir.Root(e).Is(ir.Synthetic))
		return !found
	})
	return found
}

// isPlainArithmetic reports whether statements only assign integers and reals that fit vectors, without branches or calls.
func isPlainArithmetic(body []ir.Stmt) bool {
	for s := range ir.All[ir.Stmt](body) {
		switch s := s.(type) {
		case *ir.Block, *ir.Declare:
		case *ir.Assign:
			if !isArithmetic(s.From) || ir.Contains(s.From, needsMoreThanLanes) || ir.Contains(s.To, needsMoreThanLanes) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func needsMoreThanLanes(e ir.Expr) bool {
	t := e.Type()
	if op, ok := e.(*ir.Operation); ok && (op.Op == ir.Choose || op.Op == ir.Rem || op.Op == ir.Pow && !ir.IsConstant(op.Args[1]) || isSlowMath(op)) {
		return true
	}
	return t.Category == ir.Complex || t.IsValue() && t.Kind > 8 || ir.IsCell(e) && !isName(e)
}

// hasNeighbours reports whether two elements lie in one column, which changes from trip to trip.
func (c counted) hasNeighbours(elements []ir.Expr) bool {
	for i, e := range elements {
		a, ok := e.(*ir.Index)
		if ok && len(a.Subs) > 1 && slices.ContainsFunc(elements[:i], func(other ir.Expr) bool {
			b, ok := other.(*ir.Index)
			return ok && ir.SameExpr(a.Base, b.Base) && slices.EqualFunc(a.Subs[1:], b.Subs[1:], ir.SameSubscript)
		}) {
			return true
		}
	}
	return false
}

// loadSingly puts each chosen element that a statement reads in a variable first, since LLVM merges no such loads.
func loadSingly(body []ir.Stmt, isChosen func(ir.Expr) bool) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		set, ok := s.(*ir.Assign)
		if !ok {
			return s
		}
		var loads []ir.Stmt
		var elements, values []ir.Expr
		var load func(ir.Expr) ir.Expr
		load = func(e ir.Expr) ir.Expr {
			if !isChosen(e) {
				if ir.IsDesignator(e) {
					return e
				}
				return ir.MapOperands(e, load)
			}
			i := slices.IndexFunc(elements, func(other ir.Expr) bool { return ir.SameExpr(e, other) })
			if i < 0 {
				i, elements, values = len(elements), append(elements, e), append(values, newVariable(&loads, set.At, "lane", ir.Singly(e)))
			}
			return values[i]
		}
		if from := load(set.From); len(loads) > 0 {
			return &ir.Block{Where: set.Where, Body: append(loads, ir.Set(set.At, set.To, from))}
		}
		return s
	})
}
