package gpu

import (
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/runtime/abi"
)

// scanBytes is how much of a tile's updates each thread has room for in the block's memory.
const scanBytes = gpuname.BlockMemory / gpuname.MaxThreads

// A gridScan is a Scan that takes a single pass, with a block for each tile of iterations.
//
// Adjacent threads run adjacent iterations, so that they load and store whole lines. Between the phases each
// thread scans a run of adjacent updates instead, so that a warp need shuffle only the totals.
//
// Tiles form groups of as many as a block has threads. A tile publishes the combination of its own updates,
// and reads those of the earlier tiles of its group. The last of a group publishes the running value
// instead, which all of the next group read. So the grouping never depends on timing.
//
// Each word of a tile's slot in scratch memory has half a word of the values, and a flag
// above that. A relaxed atomic access to an aligned word is never torn, so a value arrives with its flag, and needs no fence.
type gridScan struct {
	*region
	*ir.Scan
	rows      int64 // iterations for each thread; odd, so that the runs start in different banks
	slotBytes int64
	tile      *ir.Var
}

// spreadScans gives the whole GPU to each parallel construct that does nothing but a scan of simple scalars.
func (r *region) spreadScans() {
	for _, slot := range throughBlocks(r.body.Body) {
		p, ok := (*slot).(*ir.Parallel)
		if !ok || p.If != nil || r.asksIn(p.Body) || holds(r.body.Body, isTask) {
			continue
		}
		inner := soleScan(p.Body)
		if inner == nil {
			continue
		}
		s := &gridScan{region: r, Scan: (*inner).(*ir.Scan), tile: ir.Temp("tile", ir.Int32)}
		bytes := int64(0)
		for _, item := range s.Items {
			bytes += layout.Size(item.Shared.Type())
			byPieces(item.Shared, func(piece ir.Expr) ir.Expr { s.slotBytes += layout.Word; return piece })
		}
		const mostRows = 24
		s.rows = max(min(scanBytes/bytes, mostRows)-1, 0) | 1
		teams := &ir.Teams{Where: p.Where, Count: ir.As(ir.Int32, s.tileCount(iterations(s.Ranges))), Body: p.Body}
		*inner, *slot, r.scans[teams] = s.code(), teams, s
	}
}

// soleScan returns the place of a scan that a grid can do, if all else in list only sets up and copies back private variables.
func soleScan(list []ir.Stmt) (found *ir.Stmt) {
	private := declaredIn(list)
	for _, slot := range throughBlocks(list) {
		switch s := (*slot).(type) {
		case *ir.Declare:
		case *ir.Assign:
			if !private[ir.Root(s.To)] {
				return nil
			}
		case *ir.If:
			if found == nil || s.Cond != (*found).(*ir.Scan).Last {
				return nil
			}
		case *ir.Scan:
			if found != nil || !suitsGrid(s, private) {
				return nil
			}
			found = slot
		default:
			return nil
		}
	}
	return found
}

func suitsGrid(s *ir.Scan, private map[*ir.Var]bool) bool {
	changed := effectsIn(slices.Concat(s.Input, s.Output))
	varies := ir.Contains(iterations(s.Ranges), func(e ir.Expr) bool {
		_, isCall := e.(*ir.Call)
		v := ir.Root(e)
		return isCall || private[v] || changed[v]&writes != 0 || slices.ContainsFunc(s.Items, func(r ir.Reduction) bool { return ir.Root(r.Shared) == v })
	})
	return s.Levels&ir.AcrossThreads != 0 && !varies && !slices.ContainsFunc(s.Items, func(r ir.Reduction) bool {
		return r.Combiner != nil || r.Shared.Rank() > 0 || r.Private.IsIndirect() || !canShuffle(r.Shared.Type())
	})
}

func (s *gridScan) tileCount(total ir.Expr) ir.Expr {
	return ceilingDiv(total, ir.I64(s.rows*gpuname.MaxThreads))
}

// A scanned is one item of a gridScan, with a thread's variables for it.
type scanned struct {
	ir.Reduction
	identity ir.Expr
	updates  ir.Expr // for each iteration of the tile: the update, and then the prefix
	inWarp   ir.Expr // what precedes the thread's run within its warp
	running  ir.Expr // the total of the warp, and then of the tile
	before   ir.Expr // what precedes the warp
}

// update returns the place of an iteration's update. With one row no other thread needs it.
func (s *gridScan) update(item scanned, inTile ir.Expr) ir.Expr {
	if s.rows == 1 {
		return item.updates
	}
	return ir.Element(item.updates, ir.Plus(inTile, ir.I64(1)))
}

func (s *gridScan) code() ir.Stmt {
	var code scope
	if !s.wrapsIntegers {
		s.Ranges = widenIndices(s.Ranges, &s.Input, &s.Output)
	}
	n := newNest(&code, s.Ranges, nil)
	first := code.let("first", ir.Times(i64(ref(s.tile)), ir.I64(s.rows*gpuname.MaxThreads)))
	items := make([]scanned, len(s.Items))
	for i, item := range s.Items {
		identity := ir.Identity(item.Op, item.Shared.Type())
		code.add(declare(item.Private))
		items[i] = scanned{Reduction: item, identity: identity}
		items[i].inWarp, items[i].running, items[i].before = code.let("in_warp", identity), code.let("running", identity), code.let("before", identity)
		if s.rows == 1 {
			items[i].updates = code.let("update", identity)
		} else {
			items[i].updates = sharedTemp(&code, s.shared, "updates", item.Shared.Type(), ir.I64(s.rows*gpuname.MaxThreads))
			s.unit.code.Resident[ir.Root(items[i].updates)] = true
		}
	}
	// phase runs a part of the loop's body for each row, between the statements that start and end give for each item.
	phase := func(body []ir.Stmt, last ir.Expr, start, end func(item scanned, update ir.Expr) ir.Stmt) {
		code.add(s.eachRow(func(row ir.Expr) []ir.Stmt {
			var inner scope
			inTile := inner.let("in_tile", ir.Plus(ir.Times(row, ir.I64(gpuname.MaxThreads)), i64(threadIndex())))
			k := inner.let("k", ir.Plus(first, inTile))
			for _, item := range items {
				inner.add(start(item, s.update(item, inTile)))
			}
			inner.add(when(less(k, n.total), append(n.enter(k, last), block(body...))...))
			for _, item := range items {
				inner.add(end(item, s.update(item, inTile)))
			}
			return inner
		}))
	}
	phase(s.Input, nil,
		func(item scanned, _ ir.Expr) ir.Stmt { return set(ref(item.Private), item.identity) },
		func(item scanned, update ir.Expr) ir.Stmt { return set(update, ref(item.Private)) })
	code.add(barrier())
	for _, item := range items {
		code.add(s.scanWarp(item), s.scanTile(item))
	}
	code.add(s.lookBack(items, s.tileCount(n.total)))
	for _, item := range items {
		code.add(s.scanRun(item))
	}
	code.add(barrier())
	phase(s.Output, s.Last,
		func(item scanned, prefix ir.Expr) ir.Stmt { return set(ref(item.Private), prefix) },
		func(scanned, ir.Expr) ir.Stmt { return block() })
	return code.end()
}

func (s *gridScan) eachRow(body func(row ir.Expr) []ir.Stmt) ir.Stmt {
	row := ir.Temp("row", ir.Int64)
	return &ir.Loop{Ranges: []ir.Range{{Var: row, From: ir.I64(0), To: ir.I64(s.rows - 1)}}, Body: body(ref(row))}
}

// eachOfRun runs body for each update of the thread's run.
func (s *gridScan) eachOfRun(item scanned, body func(update ir.Expr) []ir.Stmt) ir.Stmt {
	return s.eachRow(func(row ir.Expr) []ir.Stmt {
		return body(s.update(item, ir.Plus(ir.Times(i64(threadIndex()), ir.I64(s.rows)), row)))
	})
}

// scanWarp sets inWarp, and leaves the warp's total in running.
func (s *gridScan) scanWarp(item scanned) ir.Stmt {
	var code scope
	value, everyLane := code.let("value", item.identity), i32(-1)
	code.add(s.eachOfRun(item, func(update ir.Expr) []ir.Stmt { return stmts(set(value, combined(item.Op, value, update))) }))
	for distance := int64(1); distance < warpSize; distance *= 2 {
		other := code.let("other", shuffled("up", value, i32(distance), everyLane))
		code.add(when(less(i32(distance-1), laneIndex()), set(value, combined(item.Op, other, value))))
	}
	previous := code.let("previous", shuffled("up", value, i32(1), everyLane))
	return code.end(
		when(less(i32(0), laneIndex()), set(item.inWarp, previous)),
		set(item.running, shuffled("from", value, i32(warpSize-1), everyLane)))
}

// scanRun turns the updates of the thread's run into prefixes.
func (s *gridScan) scanRun(item scanned) ir.Stmt {
	var code scope
	prefix := code.let("prefix", combined(item.Op, item.before, item.inWarp))
	return code.end(s.eachOfRun(item, func(update ir.Expr) []ir.Stmt {
		var step scope
		advance, store := set(prefix, combined(item.Op, prefix, step.let("own", update))), set(update, prefix)
		if s.Exclusive {
			return append(step, store, advance)
		}
		return append(step, advance, store)
	}))
}

// scanTile leaves in before the total of the tile's earlier warps, and in running that of the tile.
func (s *gridScan) scanTile(item scanned) ir.Stmt {
	const warps = gpuname.MaxThreads / warpSize
	var code scope
	totals := sharedTemp(&code, s.shared, "totals", item.Shared.Type(), ir.I64(warps))
	total := func(warp ir.Expr) ir.Expr { return ir.Element(totals, ir.Plus(warp, i32(1))) }
	return code.end(
		when(equal(laneIndex(), i32(0)), set(total(warpIndex()), item.running)), barrier(),
		set(item.running, item.identity),
		counted(i32(0), i32(warps), i32(1), func(warp ir.Expr) []ir.Stmt {
			return stmts(when(equal(warp, warpIndex()), set(item.before, item.running)), set(item.running, combined(item.Op, item.running, total(warp))))
		}))
}

// lookBack adds to before all that precedes the tile, and has the last tile store the final values.
// If one block runs every tile, the shared variables themselves carry the running values.
func (s *gridScan) lookBack(items []scanned, tiles ir.Expr) ir.Stmt {
	const group = gpuname.MaxThreads
	var code scope
	tile := ref(s.tile)
	chained := code.let("chained", less(i32(1), blockCount()))
	position := code.let("position", ir.Binary(ir.And, tile, i32(group-1)))
	endsGroup := equal(position, i32(group-1))
	// The last thread has no tile of this group to read, and takes the last of the group before.
	source := code.let("source", ir.Plus(ir.Minus(tile, position), ir.Pick(equal(threadIndex(), i32(group-1)), i32(-1), threadIndex())))
	var earlier, totals []ir.Expr
	var start, pool, store []ir.Stmt
	for _, item := range items {
		value := code.let("earlier", item.identity)
		earlier, totals = append(earlier, value), append(totals, combined(item.Op, value, item.running))
		start = append(start, set(value, item.Shared))
		pool = append(pool, reduceInBlock(s.shared, i32(group), item.Op, value), set(item.before, combined(item.Op, value, item.before)))
		store = append(store, set(item.Shared, combined(item.Op, value, item.running)))
	}
	both := func(a, b ir.Expr) ir.Expr { return ir.Binary(ir.And, a, b) }
	either := func(a, b ir.Expr) ir.Expr { return ir.Binary(ir.Or, a, b) }
	return code.end(
		when(both(isFirstThread(), either(ir.Negate(chained), equal(tile, i32(0)))), start...),
		when(both(both(chained, isFirstThread()), ir.Negate(endsGroup)), s.publish(tile, totals)),
		when(both(chained, both(less(source, tile), less(i32(-1), source))), s.await(source, earlier)),
		block(pool...),
		when(both(both(chained, isFirstThread()), endsGroup), s.publish(tile, totals)),
		when(both(isFirstThread(), either(ir.Negate(chained), equal(i64(tile), ir.Minus(tiles, ir.I64(1))))), store...))
}

func (s *gridScan) publish(tile ir.Expr, values []ir.Expr) ir.Stmt {
	var code scope
	words := 0
	for _, value := range values {
		byPieces(code.let("value", value), func(piece ir.Expr) ir.Expr {
			code.add(&ir.Atomic{Target: s.slot(tile, words), Value: joined(piece, i32(1))})
			words++
			return piece
		})
	}
	return code.end()
}

// await sets the variables to what a tile publishes.
func (s *gridScan) await(tile ir.Expr, variables []ir.Expr) ir.Stmt {
	var code scope
	var loads, results []ir.Stmt
	var missing ir.Expr = ir.Truth(false)
	for _, v := range variables {
		results = append(results, set(v, byPieces(v, func(ir.Expr) ir.Expr {
			word := code.let("word", ir.I64(0))
			loads = append(loads, &ir.Atomic{Target: s.slot(tile, len(loads)), Old: word})
			missing = ir.Binary(ir.Or, missing, equal(word, ir.I64(0)))
			return ir.As(ir.Int32, word)
		})))
	}
	return code.end(while(missing, loads...), block(results...))
}

func (s *gridScan) slot(tile ir.Expr, word int) ir.Expr {
	return loadAt(ir.Int64, ref(s.scratch), ir.Plus(ir.Times(i64(tile), ir.I64(s.slotBytes)), ir.I64(abi.ScratchHeader+int64(word)*layout.Word)))
}

// serializeScans has one thread run each scan that is left, as a plain loop.
func serializeScans(body []ir.Stmt) {
	ir.Replace(body, func(stmt ir.Stmt) ir.Stmt {
		s, ok := stmt.(*ir.Scan)
		if !ok {
			return stmt
		}
		output := &ir.Block{Where: s.Where}
		seen := map[*ir.Var]ir.Expr{}
		for _, item := range s.Items {
			v := *item.Private
			v.Dims, seen[item.Private] = slices.Clone(v.Dims), ref(&v)
			output.Body = append(output.Body, declare(&v), set(ref(&v), item.Shared))
		}
		ir.EachExpr(s.Output, func(e *ir.Expr) { *e = ir.Substitute(*e, func(x *ir.VarRef) ir.Expr { return seen[x.Var] }) })
		output.Body = append(output.Body, block(s.Output...))
		phases := stmts(&ir.Reduce{Where: s.Where, Across: ir.AcrossLanes, Items: s.Items, Body: s.Input}, output)
		if s.Exclusive {
			slices.Reverse(phases)
		}
		loop := &ir.Loop{Where: s.Where, Ranges: s.Ranges, Body: phases, Last: s.Last}
		if s.Levels&ir.AcrossThreads == 0 {
			return loop
		}
		return &ir.Exclusive{Where: s.Where, Kind: ir.Chosen, Body: stmts(loop)}
	})
}
