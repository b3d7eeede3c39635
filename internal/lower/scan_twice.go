package lower

import (
	"slices"

	"ferry/internal/ir"
)

// A shared scan whose input phase is cheap and changes nothing runs that twice, and needs no room for a tile's updates. So a thread
// can have one block, with the elements that it has in other loops over the range, which would otherwise move from core to core.

const (
	// blockBytes of updates for each thread may still be in the caches when they are read again.
	blockBytes = 4 << 20
	// cheapNodes bounds an input phase that costs less than keeping its results does.
	cheapNodes = 48
)

func (t *tiledScan) canRepeatInput() bool {
	if !t.canSweep(t.Input, t.Output) || !t.suitsGroups(t.Input) {
		return false
	}
	own, nodes, cheap := t.inputsOwn(), 0, true
	for set := range ir.All[*ir.Assign](t.Input) {
		cheap = cheap && ir.Parent(set.To) == nil && own[ir.Root(set.To)]
	}
	t.aliases.Vary(t.ranges[0].Var)
	outputs := slices.Collect(ir.All[*ir.Assign](t.Output))
	spoils := func(e ir.Expr) bool {
		nodes++
		if op, ok := e.(*ir.Operation); ok {
			return op.Op == ir.Div || op.Op == ir.Rem || op.Name == "sqrt"
		}
		root := ir.Root(e)
		return root != nil && e.Rank() == 0 && !own[root] && (root.Is(ir.Volatile) || slices.ContainsFunc(outputs, func(set *ir.Assign) bool {
			return t.aliases.MayOverlap(set.To, e) && (ir.Parent(e) == nil || !ir.SameExpr(set.To, e))
		}))
	}
	ir.EachExpr(t.Input, func(e *ir.Expr) { cheap = cheap && !ir.Contains(*e, spoils) })
	return cheap && nodes <= cheapNodes*len(t.Items)
}

// inputsOwn returns the items, and the local scalars that the input phase starts by setting.
func (t *tiledScan) inputsOwn() map[*ir.Var]bool {
	own, read := map[*ir.Var]bool{}, []ir.Expr{}
	for _, item := range t.Items {
		own[item.Private] = true
	}
	for _, s := range t.Input {
		set, ok := s.(*ir.Assign)
		if !ok {
			break
		}
		read = append(read, set.From)
		v := ir.Root(set.To)
		if ir.Parent(set.To) == nil && v.Storage == ir.Local && !v.IsIndirect() && !v.Is(ir.Target|ir.Volatile) &&
			!slices.ContainsFunc(read, func(e ir.Expr) bool { return ir.Uses(e, v) }) {
			own[v] = true
		}
	}
	return own
}

// tileTwice totals a tile's updates, exchanges that for the running value, and then scans the tile alone.
// The last tile gives the items their final values, so that those are exactly what its scan came to.
func (t *tiledScan) tileTwice(first, count, total ir.Expr) {
	isFollowed := t.freeze(compare(ir.Less, ir.Plus(first, count), total))
	totals, alone := t.totals(first, ir.Pick(isFollowed, count, zero)), *t.Scan
	alone.Items = slices.Clone(t.Items)
	for i, item := range t.Items {
		alone.Items[i].Shared = t.like(item)
	}
	t.emit(&ir.Exclusive{Where: t.here(), Kind: ir.InTurn, Across: ir.AcrossThreads, Body: t.list(func() {
		for i, item := range t.Items {
			t.when(compare(ir.Greater, count, zero), func() { t.assign(alone.Items[i].Shared, item.Shared) }, nil)
			t.when(isFollowed, func() { t.stmt(item.Combine(t.at, item.Shared, totals[i])) }, nil)
		}
	})})
	t.when(compare(ir.Greater, count, zero), func() {
		(&tiledScan{lowerer: t.lowerer, Scan: &alone, ranges: t.ranges, trips: t.trips}).alone(first, count)
		t.when(ir.Negate(isFollowed), func() {
			for i, item := range t.Items {
				t.assign(item.Shared, alone.Items[i].Shared)
			}
		}, nil)
	}, nil)
}

func (t *tiledScan) totals(first, count ir.Expr) (totals []ir.Expr) {
	floors := make([]ir.Expr, len(t.Items))
	for i, item := range t.Items {
		of := item.Shared.Type()
		totals = append(totals, t.variable("total", ir.Identity(item.Op, of)))
		if of.Category == ir.Real && (item.Op == ir.Min || item.Op == ir.Max) {
			// This takes the place of NaNs. If LLVM knew it, it would make a choice of the step, which is no reduction to it.
			floors[i] = t.hiddenIdentity(item)
		}
	}
	s := scanSweep{tiledScan: t}
	s.startAt(first)
	s.over(t.freeze(count), 0, func(_ ir.Expr, run func([]ir.Stmt)) {
		s.input(run)
		for i, item := range t.Items {
			var update ir.Expr = ir.Ref(t.at, item.Private)
			if floors[i] != nil {
				update = ir.Pick(ir.Binary(beats(item.Op), update, floors[i]), update, floors[i])
			}
			step := ir.Apply(t.at, item.Op, update.Type(), totals[i], update)
			step.Regroup = true
			t.set(totals[i], step)
		}
	})
	return totals
}
