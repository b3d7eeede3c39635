package loops

import (
	"math"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

const (
	jammedLanes = 4
	// A kernel has so few statements and elements that those of 16 iterations keep to the registers.
	mostKernelStatements = 4
	mostKernelElements   = 4
	// A kernel of so few trips is unrolled into a vector or two, which lanes would only get in the way of.
	mostUnjammed = 16
)

// jammer runs iterations of a serial loop together through the loops inside it. In products of matrices and vectors it
// takes a few (unroll and jam): one load then serves them all, and their sums do not wait for each other. Where
// the loops run across the rows of their arrays it takes many, which turns the nest inside out. It also overlaps recurrences.
type jammer struct {
	proc     *ir.Proc
	log      *diag.Log
	aliases  *alias.Scope
	mentions *mentionCounts
	offloads bool // see Options
}

func (j *jammer) list(list *[]ir.Stmt) {
	for i, s := range *list {
		if jammed := j.jam(s); jammed != nil {
			(*list)[i] = jammed
		} else {
			ir.Parts(s, ir.Visitor{List: j.list})
		}
	}
}

// jam returns what takes the place of s, or nil.
func (j *jammer) jam(s ir.Stmt) ir.Stmt {
	loop, ok := asCounted(s)
	if !ok || !fitsInBlocks(loop.Range) || !hasInnerWork(*loop.body) || isDeeperThan(*loop.body, deepestNest) {
		return nil
	}
	dense, crosswise := hasKernel(*loop.body, 2), isCrosswise(loop)
	if !crosswise {
		if overlapped := j.overlap(s, loop); overlapped != nil || !dense {
			return overlapped
		}
	}
	// The order is judged on the loops as they were written, and the inner ones are then jammed first.
	n := j.nestOf(s, loop, false)
	if n != nil && crosswise && n.mayInterleave(j.aliases, false) {
		j.log.Remark(s.Span(), "vectorized across %s, %d iterations at a time", loop.Var.Name, adjacentLanes)
		return n.buildTurned(s, loop, adjacentLanes)
	}
	if n == nil || !dense || !n.gainsByJamming() || !n.mayInterleave(j.aliases, true) {
		return nil
	}
	if n = j.nestOf(s, loop, true); n == nil {
		return nil
	}
	j.log.Remark(s.Span(), "%d iterations over %s run together through the loops inside", jammedLanes, loop.Var.Name)
	return n.buildJammed(s, loop)
}

// overlap runs iterations together through inner loops whose trips wait for each other, or returns nil.
func (j *jammer) overlap(s ir.Stmt, loop counted) ir.Stmt {
	isDead := j.mentions.deadAfter(s)
	body, ok := withSteps(*loop.body, j.proc, isDead)
	if !ok || !slices.ContainsFunc(loopsIn(body), func(inner counted) bool { return inner.recurs(j.aliases) || inner.addsCostlyTerms() }) {
		return nil
	}
	if body, ok = asScalars(unrolled(body, j.proc), isDead); !ok {
		return nil
	}
	readsAhead := hoistElements(&body, loop.Var, j.aliases)
	n := newNest(loop.Var, body)
	n.inOrder, n.needsWholeArrays = !*loop.independent, readsAhead && j.offloads
	if n.failed {
		return nil
	}
	n.isDead = isDead
	width := n.waitingWidth(j.aliases)
	if width == 0 || !n.chooseExpansions(j.aliases) || n.inOrder && !n.mayInterleave(j.aliases, false) {
		return nil
	}
	j.log.Remark(s.Span(), "%d iterations over %s run together through the loops inside", width, loop.Var.Name)
	if width == jammedLanes {
		return n.buildJammed(s, loop)
	}
	return n.buildTurned(s, loop, width)
}

// nestOf cuts up a copy of a loop's body. It returns nil if the lanes cannot go through it together.
func (j *jammer) nestOf(s ir.Stmt, loop counted, jamInner bool) *nest {
	body, ok := withSteps(*loop.body, j.proc, j.mentions.deadAfter(s))
	if !ok {
		return nil
	}
	if jamInner {
		// The procedure's counts say nothing of a copy in which calls are spelled out.
		inner := *j
		inner.mentions = &mentionCounts{proc: j.proc, total: map[*ir.Var]int{}}
		inner.list(&body)
	}
	n := newNest(loop.Var, body)
	n.inOrder = true
	if n.failed || !n.chooseExpansions(j.aliases) {
		return nil
	}
	return n
}

// isCrosswise reports whether a loop's index is the first subscript in most of the elements that the loops inside it step through.
func isCrosswise(loop counted) bool {
	along, across := 0, 0
	var tally func(body []ir.Stmt)
	tally = func(body []ir.Stmt) {
		for _, inner := range loopsIn(body) {
			if len(loopsIn(*inner.body)) > 0 {
				tally(*inner.body)
				continue
			}
			eachExpr(*inner.body, func(e ir.Expr) bool {
				if element, ok := e.(*ir.Index); ok && len(element.Subs) > 1 {
					if first := element.Subs[0].Index; isOffsetFrom(first, loop.Var, ir.IsConstant) {
						along++
					} else if ir.Uses(element, loop.Var) {
						across++
					}
				}
				return true
			})
		}
	}
	tally(*loop.body)
	return along > 2*across
}

// hasKernel reports whether a small innermost loop that adds up terms lies at most depth loops down.
func hasKernel(body []ir.Stmt, depth int) bool {
	return depth > 0 && slices.ContainsFunc(loopsIn(body), func(inner counted) bool {
		return isKernel(*inner.body) || hasKernel(*inner.body, depth-1)
	})
}

func isKernel(body []ir.Stmt) bool {
	updates, statements := false, 0
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			statements++
			updates = updates || isUpdate(s) && s.To.Type().Category != ir.Integer
		case *ir.Declare, *ir.Block:
		default:
			statements += mostKernelStatements + 1
		}
		return statements <= mostKernelStatements
	})
	_, few := elementsIn(body, mostKernelElements)
	return updates && statements <= mostKernelStatements && few && !hasSlowMath(body, 0)
}

// gainsByJamming reports whether the lanes of a kernel share an element, or each has a sum to wait for.
func (n *nest) gainsByJamming() bool {
	return slices.ContainsFunc(n.runs, func(r *run) bool {
		if r.serial == 0 || !isKernel(r.Body) {
			return false
		}
		loop, _ := asCounted(r.loop)
		if loop.Var == nil || len(loopsIn(*loop.body)) > 0 {
			return false
		}
		if ir.IsConstant(ir.TripCount(loop.From, loop.To, loop.Step)) && loop.shortTrips() <= mostUnjammed {
			return false
		}
		elements, _ := elementsIn(r.Body, mostKernelElements)
		return len(chainsOf(loop)) > 0 || slices.ContainsFunc(elements, func(e ir.Expr) bool {
			e = n.spelledOut(e)
			return ir.Uses(e, loop.Var) && !ir.Uses(e, n.index)
		})
	})
}

// buildJammed runs whole blocks of lanes, and leaves the iterations that remain to the loop as it was.
func (n *nest) buildJammed(s ir.Stmt, loop counted) ir.Stmt {
	b := n.newBuilder(s.Span(), jammedLanes)
	b.wholeBlocks = true
	count := ir.Binary(ir.Div, b.movableTrips(), ir.I64(b.width))
	return b.before(s, loop, b.blocks(nil, count, ir.I64(b.width-1)), ir.Times(count, ir.I64(b.width)))
}

// buildTurned runs all the iterations in wide blocks, unless there turn out to be few.
func (n *nest) buildTurned(s ir.Stmt, loop counted, width int64) ir.Stmt {
	const few = 12
	b := n.newBuilder(s.Span(), width)
	trips := b.movableTrips()
	many := ir.Binary(ir.Greater, trips, ir.I64(few))
	return b.before(s, loop, []ir.Stmt{&ir.If{Where: b.Where, Cond: many, Then: b.allBlocks(nil)}}, ir.Pick(many, trips, ir.I64(0)))
}

// movableTrips counts those that may go before the loop: none if what is left of it would have to start past the largest index.
func (b *builder) movableTrips() ir.Expr {
	largest := ir.Int(b.index.Type, math.MaxInt64>>(64-8*int(b.index.Type.Kind)))
	movable := ir.Binary(ir.Less, b.to, largest)
	if b.needsWholeArrays {
		// A device with its own memory may have only a section.
		movable = ir.Binary(ir.And, movable, ir.Negate(state.SeparateMemory(b.At)))
	}
	return ir.Pick(movable, b.trips(), ir.I64(0))
}

// before puts statements that do some first iterations of a loop in front of it, and has it do the rest.
func (b *builder) before(s ir.Stmt, loop counted, blocks []ir.Stmt, done ir.Expr) ir.Stmt {
	rest := ir.As(b.index.Type, ir.Plus(ir.As(ir.Int64, b.from), done))
	body := slices.Concat(blocks, []ir.Stmt{s})
	switch s := s.(type) {
	case *ir.Do:
		s.From, s.To = rest, b.to
	case *ir.Loop:
		if outer := s.Ranges[:len(s.Ranges)-1]; len(outer) > 0 {
			body = []ir.Stmt{&ir.Loop{Where: s.Where, Ranges: outer, Body: body}}
		}
		s.Ranges = []ir.Range{{Var: loop.Var, From: rest, To: b.to}}
	}
	return &ir.Block{Where: b.Where, Body: append(b.limits(loop.Range), body...)}
}
