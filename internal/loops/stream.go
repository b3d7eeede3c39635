package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// leastStreamed is the bytes of a result that, with those of its operands, would overflow any cache.
const leastStreamed = 32 << 20

// streamResults has a loop that replaces a very long vector write it straight to memory, without first fetching what it overwrites.
func streamResults(p *ir.Proc, aliases *alias.Scope, log *diag.Log) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || !fitsInBlocks(loop.Range) || loop.Var.Type.Kind < ir.Int32.Kind || !isPlain(loop.Var) || !*loop.independent || *loop.advice != 0 && *loop.advice != ir.FourTrips {
			return s
		}
		result := loop.onlyResult(aliases)
		if result == nil || !loop.mayCover(result, leastStreamed) || !loop.isBoundByMemory(aliases) || !namesItsScalars(loop.Var, *loop.body, aliases) {
			return s
		}
		body, ok := inlined(*loop.body, p)
		if !ok {
			return s
		}
		rest, _ := inlined(*loop.body, p)
		log.Remark(s.Span(), "a result of over %d MB goes straight to memory", leastStreamed>>20)
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt {
			size := ir.I64(layout.Size(result.Of))
			long := ir.Binary(ir.GreaterEqual, tripsBetween(from, to), ir.Binary(ir.Div, ir.I64(leastStreamed), size))
			at := ir.At(s.Span())
			apart := &ir.Outline{Where: at, Rare: true}
			next := newVariable(&apart.Body, at.At, "next", from)
			last := ir.Range{Var: loop.withOwnIndex(rest), From: next, To: to}
			apart.Body = append(apart.Body, loop.inBlocks(body, result, next, to), &ir.Loop{Where: at, Ranges: []ir.Range{last}, Body: rest, Advice: ir.FewTrips})
			streamed := []ir.Stmt{apart, &ir.Fence{Where: at, Streams: true}}
			if do, ok := s.(*ir.Do); ok {
				streamed = append(streamed, ir.Set(at.At, do.Var, ir.Plus(to, ir.Int(to.Type(), 1))))
			}
			return []ir.Stmt{&ir.If{Where: at, Cond: andThen(long, isPacked(result)), Then: streamed, Else: []ir.Stmt{s}, Seldom: true}}
		})
	})
}

// onlyResult returns the element of a vector that each trip sets, if the loop sets no other and can repeat a trip without harm.
func (c counted) onlyResult(aliases *alias.Scope) (result *ir.Index) {
	trips, carried := variationOf(c.Var, *c.body), exposedIn(*c.body)
	var read []ir.Expr
	for s := range ir.All[ir.Stmt](*c.body) {
		switch s := s.(type) {
		case *ir.Block, *ir.Declare:
		case *ir.Assign:
			if element, ok := s.To.(*ir.Index); ok && result == nil {
				result = element
			} else if ir.Parent(s.To) != nil || slices.Contains(carried, ir.Root(s.To)) {
				return nil
			}
			ir.InspectExpr(s.From, func(e ir.Expr) bool {
				if ir.IsDesignator(e) && e.Rank() == 0 && e.Type().IsValue() {
					read = append(read, e)
				}
				return len(read) <= mostElements
			})
		default:
			return nil
		}
	}
	if result == nil || len(read) > mostElements || !result.Of.IsNumeric() || result.Of.Kind > 8 || !c.walksAlong(result, trips) || isInRow(result) ||
		slices.ContainsFunc(read, func(e ir.Expr) bool { return aliases.MayOverlap(result.Base, wholeOf(e)) }) {
		return nil
	}
	return result
}

// walksAlong accepts an element of a named array whose first subscript alone follows the index.
func (c counted) walksAlong(e *ir.Index, trips variation) bool {
	return isName(e.Base) && !trips.own[ir.Root(e)] && !ir.Root(e).Is(ir.Volatile|ir.Asynchronous) && isOffsetFrom(e.Subs[0].Index, c.Var, trips.isFixed) &&
		!slices.ContainsFunc(e.Subs[1:], func(sub ir.Subscript) bool { return !trips.isFixed(sub.Index) })
}

// isInRow reports whether an element is in one row among many.
func isInRow(e *ir.Index) bool {
	return slices.ContainsFunc(e.Subs[1:], func(sub ir.Subscript) bool { return namesScalar(sub.Index) })
}

func namesScalar(e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool { return ir.Named(e) != nil && e.Rank() == 0 && e.Type().IsValue() })
}

// mayCover reports whether the loop can be long enough to set so many bytes of an array.
func (c counted) mayCover(e *ir.Index, bytes int64) bool {
	least := bytes / layout.Size(e.Of)
	if trips, constant := ir.IntValue(ir.TripCount(c.From, c.To, nil)); constant {
		return trips >= least
	}
	for _, extent := range e.Base.Shape() {
		if extent <= 1 {
			return true
		}
		least /= extent
	}
	return least == 0
}

// inBlocks runs body, a copy of the loop's, through a buffer while whole blocks are left. It moves from past them.
func (c counted) inBlocks(body []ir.Stmt, result *ir.Index, from, to ir.Expr) ir.Stmt {
	at, t := ir.At(result.At), c.Var.Type
	length := ir.StreamedBytes / layout.Size(result.Of)
	buffer, lane, done := ir.Ref(at.At, ir.Temp("buffer", result.Of, ir.I64(length))), ir.Ref(at.At, ir.Temp("lane", t)), ir.Ref(at.At, ir.Temp("done", ir.Int64))
	ir.EachExpr(body, func(e *ir.Expr) { *e = ir.WithValue(*e, c.Var, ir.Plus(from, lane)) })
	for set := range ir.All[*ir.Assign](body) {
		if ir.Parent(set.To) != nil {
			set.To = ir.Element(buffer, ir.Plus(ir.As(ir.Int64, lane), ir.I64(1)))
		}
	}
	lanes := ir.Range{Var: lane.Var, From: ir.Int(t, 0), To: ir.Int(t, length-1)}
	return &ir.While{Where: at, Cond: ir.Binary(ir.Greater, tripsBetween(from, to), ir.I64(length)), Body: []ir.Stmt{
		&ir.Declare{Where: at, Var: buffer.Var}, &ir.Declare{Where: at, Var: done.Var},
		&ir.Loop{Where: at, Ranges: []ir.Range{lanes}, Body: body, Independent: true, Advice: ir.WholeVectors},
		&ir.Stream{Where: at, To: ir.WithValue(result, c.Var, from), From: buffer, Done: done},
		ir.Set(at.At, from, ir.Plus(from, ir.As(t, done))),
	}}
}
