package lower

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// A tile's updates take about this many bytes, so that they stay in a core's own cache between the two phases.
const (
	scanTileBytes = 32 << 10
	leastScanTile = 64
	// sharedTileBytes take long enough to hide the passing of the running value from core to core.
	sharedTileBytes = 96 << 10
	// onlyTileBytes are for each thread's one tile. It then has the elements that it has in other loops over the range.
	onlyTileBytes = 256 << 10
)

// tiledScan is a Scan being lowered.
type tiledScan struct {
	*lowerer
	*ir.Scan
	ranges []ir.Range
	trips  []ir.Expr
	// updates has an array for each item. Slot 0 holds the identity, and slot k the update of a tile's iteration k.
	updates []*ir.VarRef
}

// scan deals tiles of iterations out to the threads in turn. A thread runs a tile's input phase, forms the prefixes of
// its updates, waits only to take over the running value from the tile before, and then runs the scan phase.
func (l *lowerer) scan(s *ir.Scan) {
	t := &tiledScan{lowerer: l, Scan: s}
	for _, r := range s.Ranges {
		r = l.frozenRange(r)
		t.ranges, t.trips = append(t.ranges, r), append(t.trips, l.freeze(ir.TripCount(r.From, r.To, r.Step)))
	}
	total, shared := l.freeze(product(t.trips)), s.Levels&ir.AcrossThreads != 0
	for _, item := range s.Items {
		l.declarePrivate(item)
	}
	if !shared && t.canSweep(s.Input, s.Output) {
		t.sweepAlone(total)
		t.markLast(compare(ir.Greater, total, zero))
		return
	}
	count := l.freeze(t.tileCount(total, shared))
	tile := l.freeze(ceilingDiv(total, count))
	for _, item := range s.Items {
		t.updates = append(t.updates, t.buffer(item, tile))
	}
	tiles := l.nest([]ir.Expr{count}, func(at []ir.Expr) {
		l.inElement = false
		first := l.freeze(ir.Binary(ir.Min, ir.Times(at[0], tile), total))
		count := l.freeze(ir.Binary(ir.Min, tile, ir.Minus(total, first)))
		t.tile(first, count, shared)
		t.markLast(both(compare(ir.Greater, count, zero), compare(ir.Equal, ir.Plus(first, count), total)))
	})
	if shared {
		tiles.Levels, tiles.Chunk = ir.AcrossThreads, one
	}
	l.emit(tiles)
}

func (t *tiledScan) markLast(ranLast ir.Expr) {
	if t.Last != nil {
		t.when(ranLast, func() { t.assign(t.Last, ir.As(t.Last.Type(), ir.Truth(true))) }, nil)
	}
}

func (t *tiledScan) hasUnitRange() bool {
	return len(t.ranges) == 1 && (t.ranges[0].Step == nil || ir.IsInt(t.ranges[0].Step, 1))
}

func ceilingDiv(a, b ir.Expr) ir.Expr { return ir.Binary(ir.Div, ir.Plus(a, ir.Minus(b, one)), b) }

// tileCount gives every thread the same number of tiles, since each must take its turn in every round.
func (t *tiledScan) tileCount(total ir.Expr, shared bool) ir.Expr {
	var bytes ir.Expr = one
	for _, item := range t.Items {
		whole := t.pin(item.Shared)
		bytes = ir.Binary(ir.Add, bytes, ir.Times(ir.Ask(ir.ElemBytesOf, whole), product(t.extentsOf(whole))))
	}
	var threads ir.Expr = one
	if shared {
		threads = t.index(ir.Runtime(t.at, "omp_get_num_threads", ir.Int32))
	}
	work := t.freeze(ir.Binary(ir.Max, total, one))
	rounds := func(room int64) ir.Expr {
		limit := ir.Binary(ir.Max, ir.Binary(ir.Div, ir.I64(room), bytes), ir.I64(leastScanTile))
		return ceilingDiv(work, t.freeze(ir.Times(threads, limit)))
	}
	if !shared || !t.Optimize || t.VectorBits == 0 {
		return ir.Times(threads, rounds(scanTileBytes))
	}
	return ir.Times(threads, ir.Pick(compare(ir.Equal, rounds(onlyTileBytes), one), one, rounds(sharedTileBytes)))
}

// like declares a variable that can hold the value of an item.
func (t *tiledScan) like(item ir.Reduction) *ir.VarRef {
	return t.initialized(t.storageFor(t.over(t.pin(item.Shared))))
}

func (t *tiledScan) initialized(v *ir.VarRef) *ir.VarRef {
	t.defaultInitialize(v)
	t.later(func() { t.destroy(v, noFinals) })
	return v
}

func (t *tiledScan) buffer(item ir.Reduction, tile ir.Expr) *ir.VarRef {
	spare, shape := ir.I64(spareSlots(item)), t.over(t.pin(item.Shared))
	shape.extents = append(shape.extents, ir.Plus(tile, ir.Times(spare, ir.I64(2))))
	v := t.storageFor(shape).Var
	v.Dims[v.Rank()-1] = ir.Dim{Lower: ir.Minus(one, spare), Upper: ir.Plus(tile, spare)}
	updates := t.initialized(ir.Ref(t.at, v))
	t.scoped(func() { t.stmt(item.Reset(t.at, slot(updates, zero))) })
	return updates
}

func hasVectorPrefix(item ir.Reduction) bool {
	t := item.Shared.Type()
	return item.Combiner == nil && item.Shared.Rank() == 0 && (t.Category == ir.Integer || t.Category == ir.Real) && layout.Size(t) <= layout.Word
}

// spareSlots is the room at each end of an array of updates. A group's worth keeps the first update aligned.
func spareSlots(item ir.Reduction) int64 {
	if hasVectorPrefix(item) {
		return ir.PrefixLanes
	}
	return 1
}

// slot is the value that an array of updates holds at a position.
func slot(updates *ir.VarRef, position ir.Expr) ir.Expr {
	subs := make([]ir.Subscript, updates.Rank())
	subs[len(subs)-1].Index = position
	return ir.Subscripted(nowhere, updates, subs)
}

func (t *tiledScan) eachItem(build func(item ir.Reduction, private, updates *ir.VarRef, i int)) {
	for i, item := range t.Items {
		t.scoped(func() { build(item, ir.Ref(t.at, item.Private), t.updates[i], i) })
	}
}

// stretches cut a tile into parts whose prefixes are formed side by side, so that one combination need not wait for the last.
// Each has length updates, but the last, which ends with the tile's.
type stretches struct {
	number       int64
	length, last ir.Expr
}

func (t *tiledScan) stretchesOf(count ir.Expr) stretches {
	const sideBySide = 4
	if !t.Optimize || t.VectorBits == 0 || slices.ContainsFunc(t.Items, func(item ir.Reduction) bool { return hasVectorPrefix(item) || item.Shared.Rank() > 0 }) {
		return stretches{1, count, count}
	}
	return stretches{sideBySide, t.freeze(ir.Binary(ir.Div, count, ir.I64(sideBySide))), count}
}

// end is the slot that has the total of a stretch.
func (s stretches) end(stretch ir.Expr) ir.Expr {
	if s.number == 1 {
		return s.last
	}
	return ir.Pick(ir.Binary(ir.Equal, stretch, ir.I64(s.number-1)), s.last, ir.Times(ir.Plus(stretch, one), s.length))
}

func (t *tiledScan) tile(first, count ir.Expr, shared bool) {
	parts := t.stretchesOf(count)
	if t.canSweep(t.Input) && t.suitsGroups(t.Input) {
		t.scoped(func() { t.sweepTile(first, count) })
	} else {
		t.input(first, count)
		t.eachItem(func(item ir.Reduction, _, updates *ir.VarRef, _ int) { t.prefixes(item, updates, parts) })
	}
	var before []ir.Expr
	for _, item := range t.Items {
		before = append(before, t.like(item))
	}
	handOver := t.list(func() {
		t.eachItem(func(item ir.Reduction, _, updates *ir.VarRef, i int) {
			t.assign(before[i], item.Shared)
			for stretch := range parts.number {
				t.scoped(func() { t.stmt(item.Combine(t.at, item.Shared, slot(updates, t.freeze(parts.end(ir.I64(stretch)))))) })
			}
		})
	})
	if shared {
		handOver = []ir.Stmt{&ir.Exclusive{Where: t.here(), Kind: ir.InTurn, Across: ir.AcrossThreads, Body: handOver}}
	}
	t.emit(handOver...)
	if parts.number == 1 {
		t.output(first, zero, count, before)
		return
	}
	// from counts the iterations that are done. An exclusive one reads the slot before its own, so it belongs to that one's stretch.
	from, stretch := t.variable("from", zero), t.local(ir.Temp("stretch", ir.Int64))
	t.emit(&ir.Do{Where: t.here(), Var: stretch, From: zero, To: ir.I64(parts.number - 1), Advice: ir.FewTrips, Body: t.list(func() {
		end := t.freeze(parts.end(stretch))
		to := end
		if t.Exclusive {
			to = t.freeze(ir.Binary(ir.Min, ir.Plus(end, one), count))
		}
		t.output(first, t.freeze(from), to, before)
		t.set(from, to)
		t.eachItem(func(item ir.Reduction, _, updates *ir.VarRef, i int) {
			t.stmt(item.Combine(t.at, before[i], slot(updates, end)))
		})
	})})
}

// input runs the input phase for the iterations of a tile, and leaves the update of each in its slot.
func (t *tiledScan) input(first, count ir.Expr) {
	inSlot := make([]bool, len(t.Items))
	t.eachItem(func(item ir.Reduction, _, updates *ir.VarRef, i int) {
		if inSlot[i] = t.buildsInSlot(item); inSlot[i] {
			t.each([]ir.Expr{count}, func(at []ir.Expr) {
				t.inElement = false
				t.scoped(func() { t.stmt(item.Reset(t.at, slot(updates, ir.Plus(at[0], one)))) })
			})
		}
	})
	t.phase(first, count, func(k ir.Expr) {
		t.eachItem(func(item ir.Reduction, private, updates *ir.VarRef, i int) {
			if inSlot[i] {
				t.useSlot(private, updates, ir.Plus(k, one))
			} else {
				t.stmt(item.Reset(t.at, private))
			}
		})
		t.emit(&ir.Block{Where: t.here(), Body: t.stmts(t.Input)})
		t.eachItem(func(_ ir.Reduction, private, updates *ir.VarRef, i int) {
			if !inSlot[i] {
				t.assign(slot(updates, ir.Plus(k, one)), private)
			}
		})
	})
}

// output runs the scan phase for the iterations of a tile that follow the first from, up to the first to.
func (t *tiledScan) output(first, from, to ir.Expr, before []ir.Expr) {
	t.phase(ir.Plus(first, from), t.freeze(ir.Minus(to, from)), func(k ir.Expr) {
		if k = ir.Plus(k, from); !t.Exclusive {
			k = ir.Plus(k, one)
		}
		t.eachItem(func(item ir.Reduction, private, updates *ir.VarRef, i int) {
			t.assign(private, before[i])
			t.stmt(item.Combine(t.at, private, t.fetched(item, slot(updates, k))))
		})
		t.emit(&ir.Block{Where: t.here(), Body: t.stmts(t.Output)})
	})
}

// fetched reads all of a small record at once. A combiner that chose among its parts would have a vector loop gather them.
func (t *tiledScan) fetched(item ir.Reduction, update ir.Expr) ir.Expr {
	const mostBytes = 64
	if of := update.Type(); update.Rank() > 0 || !isRecord(of) || of.Class || layout.Size(of) > mostBytes {
		return update
	}
	whole := t.like(item)
	t.assign(whole, update)
	return whole
}

// phase runs body for each iteration of a tile, with the user's indices set.
func (t *tiledScan) phase(first, count ir.Expr, body func(k ir.Expr)) {
	loop := &ir.Loop{Where: t.here()}
	if r := t.ranges[0]; t.hasUnitRange() {
		// Counting in the index's own kind lets LLVM see that its subscripts are adjacent.
		start := t.freeze(ir.Plus(ir.As(ir.Int64, r.From), first))
		r.From, r.To = ir.As(r.Var.Type, start), ir.As(r.Var.Type, ir.Plus(start, ir.Minus(count, one)))
		loop.Ranges, loop.Body = []ir.Range{r}, t.list(func() { body(t.freeze(ir.Minus(ir.As(ir.Int64, ir.Ref(t.at, r.Var)), start))) })
	} else {
		loop = t.nest([]ir.Expr{count}, func(at []ir.Expr) {
			t.inElement = false
			t.setIndices(ir.Plus(first, at[0]))
			body(at[0])
		})
	}
	loop.Independent = true
	// The start of no iterations may lie past the largest index.
	t.when(compare(ir.Greater, count, zero), func() { t.emit(loop) }, nil)
}

// setIndices declares the user's indices with their values in an iteration.
func (t *tiledScan) setIndices(iteration ir.Expr) {
	for d, r := range slices.Backward(t.ranges) {
		position := iteration
		if d > 0 {
			position, iteration = ir.Binary(ir.Rem, iteration, t.trips[d]), t.freeze(ir.Binary(ir.Div, iteration, t.trips[d]))
		}
		if r.Step != nil {
			position = ir.Times(position, ir.As(ir.Int64, r.Step))
		}
		t.set(t.local(r.Var), ir.As(r.Var.Type, ir.Plus(ir.As(ir.Int64, r.From), position)))
	}
}

// prefixes combines each update of a tile with those before it in its stretch.
func (t *tiledScan) prefixes(item ir.Reduction, updates *ir.VarRef, parts stretches) {
	count := parts.last
	if hasVectorPrefix(item) {
		// The last step takes a whole group, so what lies past the end must be harmless.
		t.each([]ir.Expr{ir.I64(spareSlots(item))}, func(at []ir.Expr) {
			t.stmt(item.Reset(t.at, slot(updates, ir.Plus(count, ir.Plus(at[0], one)))))
		})
		step := t.newPrefixer(item, ir.Identity(item.Op, item.Shared.Type()), false)
		t.each([]ir.Expr{ceilingDiv(count, groupLanes)}, func(at []ir.Expr) {
			t.emit(step.apply(slot(updates, ir.Plus(ir.Times(at[0], groupLanes), one))))
		})
		return
	}
	running := make([]*ir.VarRef, parts.number)
	for i := range running {
		running[i] = t.like(item)
		t.assign(running[i], slot(updates, zero))
	}
	step := func(running *ir.VarRef, done ir.Expr) {
		next := slot(updates, ir.Plus(done, one))
		t.scoped(func() { t.stmt(item.Combine(t.at, running, next)) })
		t.assign(next, running)
	}
	t.each([]ir.Expr{parts.length}, func(at []ir.Expr) {
		for i := range running {
			step(running[i], ir.Plus(ir.Times(parts.length, ir.I64(int64(i))), at[0]))
		}
	})
	if parts.number > 1 {
		even := t.freeze(ir.Times(parts.length, ir.I64(parts.number)))
		t.each([]ir.Expr{ir.Minus(count, even)}, func(at []ir.Expr) { step(running[parts.number-1], ir.Plus(even, at[0])) })
	}
}
