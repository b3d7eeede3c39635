package gpu

import (
	"math"
	"math/bits"
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/runtime/abi"
)

// acrossOwnLanes is the level of a reduction within one thread that lanes may come to share. Unlike
// ir.AcrossLanes, it makes lowering keep the statements that combine it apart, in an Exclusive.
const acrossOwnLanes = ir.AcrossLanes | ir.AcrossThreads

func markLaneReductions(body []ir.Stmt) {
	for r := range ir.All[*ir.Reduce](body) {
		if r.Across == ir.AcrossLanes {
			r.Across = acrossOwnLanes
		}
	}
}

// A combination is the statement shared = shared op partial, which ends a reduction.
type combination struct {
	op              ir.Op
	shared, partial ir.Expr
}

// canShuffle reports whether the threads of a warp can hand each other values of type t.
func canShuffle(t ir.Type) bool {
	return (t.IsNumeric() || t.Category == ir.Logical) && t.Kind <= layout.Word
}

func asCombination(s ir.Stmt) (c combination, ok bool) {
	if a, isAssign := s.(*ir.Assign); isAssign {
		op, isOperation := a.From.(*ir.Operation)
		if isOperation && len(op.Args) == 2 && ir.SameExpr(op.Args[0], a.To) && ir.Root(op.Args[1]) != nil && canShuffle(a.To.Type()) {
			return combination{op.Op, a.To, op.Args[1]}, true
		}
	}
	return c, false
}

// onlyCombines reports whether list is nothing but combinations, the loops over arrays of them, and their subscripts.
func onlyCombines(list []ir.Stmt) bool {
	own := declaredIn(list)
	return !holds(list, func(s ir.Stmt) bool {
		if _, ok := asCombination(s); ok {
			return false
		}
		a, isAssign := s.(*ir.Assign)
		return !is[*ir.Block](s) && !is[*ir.Loop](s) && !is[*ir.Declare](s) && (!isAssign || !own[ir.Named(a.To)] || a.To.Type().Category != ir.Integer)
	})
}

// mapCombinations returns a copy of a list that onlyCombines, with other statements in the place of its combinations.
func mapCombinations(list []ir.Stmt, replace func(combination) ir.Stmt) []ir.Stmt {
	list = slices.Clone(list)
	for i, s := range list {
		if c, ok := asCombination(s); ok {
			list[i] = replace(c)
		} else if b, ok := s.(*ir.Block); ok {
			list[i] = block(mapCombinations(b.Body, replace)...)
		} else if l, ok := s.(*ir.Loop); ok {
			list[i] = &ir.Loop{Ranges: l.Ranges, Body: mapCombinations(l.Body, replace)}
		}
	}
	return list
}

// shuffled returns the value that another lane of the warp has. how names the routine that finds that lane from n.
func shuffled(how string, value, n, mask ir.Expr) ir.Expr {
	return byPieces(value, func(piece ir.Expr) ir.Expr { return ir.Runtime(nowhere, "ferry_gpu_"+how, ir.Int32, mask, piece, n) })
}

// byPieces takes a value apart into Int32 pieces, and makes another of what replace gives for each in turn.
func byPieces(value ir.Expr, replace func(ir.Expr) ir.Expr) ir.Expr {
	t := value.Type()
	switch {
	case t.Category == ir.Complex:
		return ir.Apply(nowhere, ir.MakeComplex, t, byPieces(ir.PartOf(value, false), replace), byPieces(ir.PartOf(value, true), replace))
	case t.Category == ir.Real:
		word := ir.Apply(nowhere, ir.Bitcast, ir.Type{Category: ir.Integer, Kind: t.Kind}, value)
		return ir.Apply(nowhere, ir.Bitcast, t, byPieces(word, replace))
	case t.Category == ir.Integer && t.Kind == layout.Word:
		return joined(replace(ir.As(ir.Int32, value)), replace(ir.As(ir.Int32, ir.Binary(ir.ShiftRight, value, ir.I64(32)))))
	}
	return ir.As(t, replace(ir.As(ir.Int32, value)))
}

// joined returns the Int64 that has two Int32 halves.
func joined(low, high ir.Expr) ir.Expr {
	return ir.Binary(ir.Or, ir.Binary(ir.And, i64(low), ir.I64(math.MaxUint32)), ir.Binary(ir.ShiftLeft, i64(high), ir.I64(32)))
}

func laneIndex() ir.Expr { return ir.Binary(ir.And, threadIndex(), i32(warpSize-1)) }
func warpIndex() ir.Expr {
	return ir.Binary(ir.ShiftRight, threadIndex(), i32(int64(bits.TrailingZeros(warpSize))))
}

// reduceInBlock leaves in each thread's own variable the combination of those of all size threads, in a fixed order.
func reduceInBlock(shared map[*ir.Var]bool, size ir.Expr, op ir.Op, variable ir.Expr) ir.Stmt {
	if ir.IsInt(size, 1) {
		return block()
	}
	var code scope
	totals := sharedTemp(&code, shared, "totals", variable.Type(), ir.I64(gpuname.MaxThreads/warpSize))
	value, lanes, mask := code.let("value", variable), i32(warpSize), i32(-1)
	n, constant := ir.IntValue(size)
	whole := constant && n%warpSize == 0
	if !whole {
		lanes = code.let("lanes", ir.Binary(ir.Min, ir.Minus(size, ir.Times(warpIndex(), lanes)), lanes))
		mask = code.let("mask", ir.Binary(ir.ShiftRight, mask, ir.Minus(i32(warpSize), lanes)))
	}
	for distance := int64(warpSize / 2); distance > 0; distance /= 2 {
		take := set(value, combined(op, value, code.let("other", shuffled("down", value, i32(distance), mask))))
		if !whole {
			take = when(less(ir.Plus(laneIndex(), i32(distance)), lanes), take)
		}
		code.add(take)
	}
	total := func(warp ir.Expr) ir.Expr { return ir.Element(totals, ir.Plus(warp, i32(1))) }
	return code.end(
		when(equal(laneIndex(), i32(0)), set(total(warpIndex()), value)), barrier(),
		set(value, total(i32(0))),
		counted(i32(1), ir.Binary(ir.Div, ir.Plus(size, i32(warpSize-1)), i32(warpSize)), i32(1), func(warp ir.Expr) []ir.Stmt {
			return stmts(set(value, combined(op, value, total(warp))))
		}),
		set(variable, value), barrier())
}

// poolPartials gives each thread the whole block's partial results.
func (s *step) poolPartials(combine []ir.Stmt) ir.Stmt {
	return block(mapCombinations(combine, func(c combination) ir.Stmt { return reduceInBlock(s.inBlock, s.size, c.op, c.partial) })...)
}

// combineOnce has the block's threads, which agree on the partial results, run each combination once between them.
func (s *step) combineOnce(combine []ir.Stmt) ir.Stmt {
	for _, slot := range throughBlocks(combine) {
		if l, ok := (*slot).(*ir.Loop); ok {
			*slot = s.deal(l, alone(), &crew{threadIndex(), s.size})
		} else if _, ok := asCombination(*slot); ok {
			*slot = when(isFirstThread(), *slot)
		}
	}
	return block(combine...)
}

// oneByOne has each of the threads run body, in order.
func (p place) oneByOne(body []ir.Stmt) ir.Stmt {
	threads := p.knownThreads()
	return block(p.barrier(), counted(i32(0), threads.size, i32(1), func(turn ir.Expr) []ir.Stmt {
		return stmts(when(equal(threads.number, turn), body...), p.barrier())
	}))
}

func (p place) inTurn(s *ir.Exclusive) ir.Stmt {
	simple := p.step != nil && onlyCombines(s.Body)
	switch {
	case s.Across == ir.AcrossTeams && p.concurrent:
		return p.step.acrossGrid(s.Body, simple)
	case s.Across == ir.AcrossTeams && p.teams == nil:
		return critical("ferry.teams", p.rewritten(s.Body))
	case s.Across != ir.AcrossThreads || p.threads.isAlone():
		return block(p.rewritten(s.Body)...)
	case simple:
		return block(p.step.poolPartials(s.Body), p.step.combineOnce(s.Body), barrier())
	}
	return p.oneByOne(p.rewritten(s.Body))
}

func combinesScalars(combine []ir.Stmt) bool {
	return onlyCombines(combine) && !holds(combine, is[*ir.Loop])
}

// takesTurns reports whether the blocks will end a reduction one after the other.
func takesTurns(body []ir.Stmt) bool {
	return holds(body, func(s ir.Stmt) bool {
		turn, ok := s.(*ir.Exclusive)
		return ok && turn.Kind == ir.InTurn && turn.Across == ir.AcrossTeams && !combinesScalars(turn.Body)
	})
}

// unrollShortReductions treats the elements of a short array as so many scalars, which need no turns.
func unrollShortReductions(body []ir.Stmt) {
	const mostElements = 16
	for turn := range ir.All[*ir.Exclusive](body) {
		if turn.Kind != ir.InTurn || turn.Across != ir.AcrossTeams || !onlyCombines(turn.Body) {
			continue
		}
		ir.Replace(turn.Body, func(s ir.Stmt) ir.Stmt {
			l, ok := s.(*ir.Loop)
			if !ok || holds(l.Body, func(s ir.Stmt) bool { _, combines := asCombination(s); return !combines && !is[*ir.Block](s) }) {
				return s
			}
			r := l.Ranges[0]
			from, fixed := ir.IntValue(r.From)
			trips, constant := ir.IntValue(iterations(l.Ranges))
			if len(l.Ranges) > 1 || !fixed || !constant || trips > mostElements || r.Step != nil {
				return s
			}
			unrolled := block()
			for k := range trips {
				element := cloned(l.Body)
				substitute(element, r.Var, ir.Int(r.Var.Type, from+k))
				unrolled.Body = append(unrolled.Body, element...)
			}
			return unrolled
		})
	}
}

// acrossGrid ends a reduction across teams. Every thread of the grid runs it, once.
func (s *step) acrossGrid(combine []ir.Stmt, simple bool) ir.Stmt {
	s.scratchPerBlock = max(s.scratchPerBlock, layout.Word)
	var code scope
	if simple && s.flat {
		code.add(s.poolPartials(combine))
	}
	if combinesScalars(combine) {
		return code.end(s.byLastBlock(combine))
	}
	s.ordered = true
	inside := place{step: s, teams: alone(), threads: alone()}
	var turn ir.Stmt
	switch {
	case simple:
		turn = s.combineOnce(combine)
	case s.flat:
		turn = place{threads: &crew{threadIndex(), s.size}}.oneByOne(inside.rewritten(combine))
	default:
		turn = when(isFirstThread(), inside.rewritten(combine)...)
	}
	ticket := ir.Load(ir.Int32, ref(s.scratch))
	now := code.let("turn", i32(-1))
	next := ir.Binary(ir.Rem, ir.Plus(s.number, i32(1)), blockCount())
	return code.end(
		when(isFirstThread(), while(ir.Binary(ir.NotEqual, now, s.number), &ir.Atomic{Target: ticket, Old: now, Sequential: true})),
		barrier(), turn, barrier(),
		when(isFirstThread(), &ir.Atomic{Target: ticket, Value: next, Sequential: true}))
}

// byLastBlock has each block leave its scalars in scratch memory, and the last to finish combine them in the order of the blocks.
func (s *step) byLastBlock(combine []ir.Stmt) ir.Stmt {
	const itemBytes = 2 * layout.Word
	count := int64(0)
	mapCombinations(combine, func(combination) ir.Stmt { count++; return nil })
	s.flags, s.scratchPerBlock = s.flags|abi.KernelFew, max(count*itemBytes, s.scratchPerBlock)
	eachSlot := func(write func(c combination, slot func(block ir.Expr) ir.Expr) ir.Stmt) []ir.Stmt {
		item := int64(-1)
		return mapCombinations(combine, func(c combination) ir.Stmt {
			item++
			return write(c, func(block ir.Expr) ir.Expr {
				offset := ir.Plus(ir.Times(i64(block), ir.I64(count*itemBytes)), ir.I64(abi.ScratchHeader+item*itemBytes))
				return loadAt(c.shared.Type(), ref(s.scratch), offset)
			})
		})
	}
	leave := eachSlot(func(c combination, slot func(ir.Expr) ir.Expr) ir.Stmt { return set(slot(s.number), c.partial) })
	gather := eachSlot(func(c combination, slot func(ir.Expr) ir.Expr) ir.Stmt {
		var code scope
		total := code.let("total", ir.Identity(c.op, c.shared.Type()))
		return code.end(
			counted(threadIndex(), blockCount(), s.size, func(b ir.Expr) []ir.Stmt { return stmts(set(total, combined(c.op, total, slot(b)))) }),
			reduceInBlock(s.inBlock, s.size, c.op, total),
			when(isFirstThread(), set(c.shared, combined(c.op, c.shared, total))))
	})
	var code scope
	finished, earlier := sharedTemp(&code, s.inBlock, "finished", ir.Int32), code.let("earlier", i32(0))
	counter := ir.Load(ir.Int32, ref(s.scratch))
	arrive := &ir.Atomic{Target: counter, Old: earlier, Value: combined(ir.Add, earlier, i32(1))}
	// Only a fence of the thread that read the counter acquires the others' results. The barrier passes that on.
	acquire := when(equal(finished, blockCount()), &ir.Fence{})
	return code.end(
		when(isFirstThread(), block(leave...), &ir.Fence{}, arrive, set(finished, ir.Plus(earlier, i32(1))), acquire),
		barrier(),
		when(equal(finished, blockCount()), block(gather...), when(isFirstThread(), set(counter, i32(0)))))
}
