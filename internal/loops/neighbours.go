package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	// farthestNeighbour is the most by which the subscripts of a stencil's elements differ.
	farthestNeighbour = 4
	// mostNeighbours would fill the registers.
	mostNeighbours = 24
)

// readNeighboursFirst is for a branch that reads an element beside one that every trip reads, as upwind differences do. A masked load
// that misses the caches takes far longer than a plain one, so each trip starts by reading it, if it is in bounds at both ends of the loop.
func readNeighboursFirst(p *ir.Proc, opts Options, aliases *alias.Scope, log *diag.Log) {
	bound := boundNames(p)
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || !loop.mayRunInStretches() || !loop.mayBecomeMaskedVectors() || hasInnerWork(*loop.body) || *loop.advice == ir.InLanes || *loop.advice == ir.PartOfVector {
			return s
		}
		trips := variationOf(loop.Var, *loop.body)
		trips.bound = bound
		neighbours := loop.maskedNeighbours(trips, aliases)
		if len(neighbours) == 0 || len(neighbours) > mostNeighbours || !namesItsScalars(loop.Var, *loop.body, aliases) {
			return s
		}
		masked, ok := inlined(*loop.body, p)
		if !ok {
			return s
		}
		log.Remark(s.Span(), "what its branches read beside other elements is read without a mask, if it is in bounds")
		readFirst(loop.body, neighbours)
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt {
			safe := andThen(loop.hasTrips(from, to), opts.holdsWholeArrays(s.Span()))
			inside := andThen(trips.allExist(neighbours, from), trips.allExist(neighbours, to))
			otherwise := loop.like(s, from, to, masked, true, ir.SingleVectors)
			return []ir.Stmt{&ir.If{Where: ir.At(s.Span()), Cond: andThen(safe, inside), Then: []ir.Stmt{s}, Else: []ir.Stmt{otherwise}}}
		})
	})
}

// maskedNeighbours lists those of arrays that the loop does not set.
func (c counted) maskedNeighbours(trips variation, aliases *alias.Scope) (found []ir.Expr) {
	elements, few := elementsIn(*c.body, mostElements)
	if !few || trips.changes[c.Var] > 0 {
		return nil
	}
	sure, nearby := readOnAllPaths(*c.body, func(_, _ ir.Expr) bool { return false }), readOnAllPaths(*c.body, areNeighbours)
	var changed []ir.Expr
	for set := range ir.All[*ir.Assign](*c.body) {
		if !ir.IsAmong(wholeOf(set.To), changed) {
			changed = append(changed, wholeOf(set.To))
		}
	}
	for _, e := range elements {
		element, ok := e.(*ir.Index)
		if ok && e.Rank() == 0 && (e.Type().Category == ir.Real || e.Type().Category == ir.Integer) &&
			c.walksAlong(element, trips) && trips.canTestExistence(e) && !ir.IsAmong(e, sure) &&
			slices.ContainsFunc(nearby, func(other ir.Expr) bool { return areNeighbours(e, other) }) &&
			!slices.ContainsFunc(changed, func(set ir.Expr) bool { return aliases.MayOverlap(set, element.Base) }) {
			found = append(found, e)
		}
	}
	return found
}

func areNeighbours(a, b ir.Expr) bool {
	x, y := a.(*ir.Index), b.(*ir.Index)
	return ir.SameExpr(x.Base, y.Base) && slices.EqualFunc(x.Subs, y.Subs, func(s, t ir.Subscript) bool {
		distance, known := distanceBetween(s.Index, t.Index)
		return known && max(distance, -distance) <= farthestNeighbour
	})
}

// readOnAllPaths lists elements that statements surely read, and those on one side of a condition that have a match on the other.
func readOnAllPaths(list []ir.Stmt, matches func(a, b ir.Expr) bool) (read []ir.Expr) {
	add := func(elements ...ir.Expr) {
		for _, e := range elements {
			if len(read) <= mostElements && !ir.IsAmong(e, read) {
				read = append(read, e)
			}
		}
	}
	onBothSides := func(then, orElse []ir.Stmt) {
		others := readOnAllPaths(orElse, matches)
		add(slices.DeleteFunc(readOnAllPaths(then, matches), func(e ir.Expr) bool {
			return !slices.ContainsFunc(others, func(other ir.Expr) bool { return matches(e, other) })
		})...)
	}
	var visit func(ir.Expr)
	visit = func(e ir.Expr) {
		if _, element := e.(*ir.Index); element && e.Rank() == 0 {
			add(e)
		} else if op, ok := e.(*ir.Operation); ok && op.Op == ir.Choose {
			eachSureIn(op.Args[0], visit)
			onBothSides([]ir.Stmt{&ir.If{Cond: op.Args[1]}}, []ir.Stmt{&ir.If{Cond: op.Args[2]}})
		}
	}
	for _, s := range list {
		switch s := s.(type) {
		case *ir.Assign:
			eachSureIn(s.From, visit)
		case *ir.Block:
			add(readOnAllPaths(s.Body, matches)...)
		case *ir.If:
			eachSureIn(s.Cond, visit)
			onBothSides(s.Then, s.Else)
		}
		if mayLeave([]ir.Stmt{s}) {
			break
		}
	}
	return read
}

// readFirst has a body start by reading some elements, and puts their values in the operations that use them.
func readFirst(body *[]ir.Stmt, elements []ir.Expr) {
	var start []ir.Stmt
	values := make([]ir.Expr, len(elements))
	for i, e := range elements {
		value := e
		if i == len(elements)-1 {
			value = ir.Anchored(e)
		}
		values[i] = newVariable(&start, e.Span(), ir.Root(e).Name, value)
	}
	var named func(ir.Expr) ir.Expr
	named = func(e ir.Expr) ir.Expr {
		if i := slices.IndexFunc(elements, func(other ir.Expr) bool { return ir.SameExpr(e, other) }); i >= 0 {
			return values[i]
		} else if _, computed := e.(*ir.Operation); computed {
			return ir.MapOperands(e, named)
		}
		return e
	}
	ir.EachExpr(*body, func(e *ir.Expr) { *e = named(*e) })
	*body = append(start, *body...)
}
