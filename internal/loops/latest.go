package loops

import (
	"math"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// reduceLatestValues lets LLVM vectorize a loop in which only some trips set a scalar that none reads, as in if (bad(i)) worst = x(i).
// Finding the last of those trips becomes a MAX reduction.
func reduceLatestValues(p *ir.Proc, aliases *alias.Scope) {
	shared := sharedByThreads(p.Body)
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, long := asCounted(s)
		if nest, ok := s.(*ir.Loop); !long || ok && len(nest.Ranges) > 1 || !fitsInBlocks(loop.Range) || loop.Var.Type.Kind > ir.Int32.Kind ||
			!loop.mayBecomeMaskedVectors() || !namesItsScalars(loop.Var, *loop.body, aliases) {
			return s
		}
		if trips := variationOf(loop.Var, *loop.body); !trips.isFixed(loop.From) || trips.changes[loop.Var] > 0 || loop.testsCarriedScalar(trips) {
			return s
		}
		list := []ir.Stmt{s}
		for _, v := range loop.setOnlySometimes() {
			if !shared[v] {
				list = loop.keepLatest(v, list)
			}
		}
		if len(list) == 1 {
			return s
		}
		return &ir.Block{Where: ir.At(s.Span()), Body: list}
	})
}

// testsCarriedScalar reports whether a branch depends on the trips before, which keeps the loop scalar whatever is done.
func (c counted) testsCarriedScalar(trips variation) (found bool) {
	carried := exposedIn(*c.body)
	for test := range ir.All[*ir.If](*c.body) {
		found = found || ir.Contains(test.Cond, func(e ir.Expr) bool {
			ref, ok := e.(*ir.VarRef)
			return ok && e.Rank() == 0 && e.Type().IsValue() && trips.changes[ref.Var] > 0 && slices.Contains(carried, ref.Var)
		})
	}
	return found
}

// setOnlySometimes lists the outer numbers that a loop does nothing with but assign them under conditions.
// LLVM needs no help if each gets just a constant.
func (c counted) setOnlySometimes() (found []*ir.Var) {
	const most = 4
	mentions, trips := mentionsIn(*c.body), variationOf(c.Var, *c.body)
	sets := map[*ir.Var]int{}
	for set := range ir.All[*ir.Assign](*c.body) {
		v := ir.Named(set.To)
		if v == nil || ir.Parent(set.To) != nil || v.Rank() > 0 || trips.own[v] || !isPlain(v) || v.Is(ir.Optional) || !hasHalves(v.Type) {
			continue
		}
		if sets[v]++; sets[v] == mentions[v] && (sets[v] > 1 || !ir.IsConstant(set.From)) && !isReplacedBy(*c.body, v) {
			found = append(found, v)
		}
	}
	if len(found) > most {
		return nil
	}
	return found
}

func hasHalves(t ir.Type) bool {
	return (t.Category == ir.Integer || t.Category == ir.Real) && (t.Kind == 4 || t.Kind == 8)
}

// A latestKeeper takes the assignments to a variable out of a loop. Trips are ranked from just above the least integer, which stands for none.
type latestKeeper struct {
	counted
	ir.Where
	variable *ir.Var
	// before precedes the loop, and start and end go around its body.
	before, start, end []ir.Stmt
	shift              ir.Expr // from an index to its rank
}

// keepLatest returns what is to take the place of list, which has the loop.
func (c counted) keepLatest(v *ir.Var, list []ir.Stmt) []ir.Stmt {
	k := &latestKeeper{counted: c, Where: ir.At(list[0].Span()), variable: v}
	k.shift = newVariable(&k.before, k.At, "shift", ir.Minus(ir.I64(math.MinInt32+1), ir.As(ir.Int64, c.From)))
	sets := slices.DeleteFunc(slices.Collect(ir.All[*ir.Assign](*c.body)), func(set *ir.Assign) bool { return ir.Root(set.To) != v })
	keep := k.packValues
	if len(sets) == 1 && variationOf(c.Var, *c.body).isFixed(ir.WithValue(sets[0].From, c.Var, ir.Int(c.Var.Type, 1))) {
		keep = k.keepIndex
	}
	wasSet, value := keep(sets)
	*c.body = slices.Concat(k.start, []ir.Stmt{&ir.Block{Where: k.Where, Body: *c.body}}, k.end)
	store := &ir.If{Where: k.Where, Cond: wasSet, Then: []ir.Stmt{ir.Set(k.At, ir.Ref(k.At, v), value)}}
	return slices.Concat(k.before, list, []ir.Stmt{store})
}

// greatest returns a variable that each trip may set, the greatest of its values, and whether there was any.
func (k *latestKeeper) greatest(t ir.Type) (offer, best, offered ir.Expr) {
	none := ir.Identity(ir.Max, t)
	// If LLVM saw that the other trips offer nothing it would make a choice of the step, which is no reduction to it.
	nothing := newVariable(&k.before, k.At, "nothing", ir.Opaque(none))
	offer, best = newVariable(&k.start, k.At, "offer", nothing), newVariable(&k.before, k.At, "latest", none)
	ir.Root(best).Attrs |= ir.Accumulator
	k.end = append(k.end, ir.Set(k.At, best, ir.Binary(ir.Max, best, offer)))
	return offer, best, ir.Binary(ir.NotEqual, best, none)
}

func (k *latestKeeper) rank() ir.Expr { return ir.Plus(ir.As(ir.Int64, ir.Ref(k.At, k.Var)), k.shift) }

// keepIndex is for a value that follows from the index, and is worked out after the loop.
func (k *latestKeeper) keepIndex(sets []*ir.Assign) (wasSet, value ir.Expr) {
	offer, best, wasSet := k.greatest(ir.Int32)
	value = ir.WithValue(sets[0].From, k.Var, ir.As(k.Var.Type, ir.Minus(ir.As(ir.Int64, best), k.shift)))
	sets[0].To, sets[0].From = offer, ir.As(ir.Int32, k.rank())
	return wasSet, value
}

// packValues puts each half of a value into an integer, below the trip's rank.
func (k *latestKeeper) packValues(sets []*ir.Assign) (wasSet, value ir.Expr) {
	const halfBits = 32
	t, low := k.variable.Type, ir.I64(math.MaxUint32)
	bits := newVariable(&k.start, k.At, "bits", ir.Int(bitsType(t), 0))
	var packs []func() ir.Stmt
	value = ir.I64(0)
	for place := int64(0); place < 8*layout.Size(t); place += halfBits {
		offer, best, offered := k.greatest(ir.Int64)
		half := ir.Binary(ir.And, ir.Binary(ir.ShiftRight, ir.As(ir.Int64, bits), ir.I64(place)), low)
		packs = append(packs, func() ir.Stmt {
			return ir.Set(k.At, offer, ir.Binary(ir.Or, ir.Binary(ir.ShiftLeft, k.rank(), ir.I64(halfBits)), half))
		})
		wasSet, value = offered, ir.Binary(ir.Or, value, ir.Binary(ir.ShiftLeft, ir.Binary(ir.And, best, low), ir.I64(place)))
	}
	ir.Replace(*k.body, func(s ir.Stmt) ir.Stmt {
		set, ok := s.(*ir.Assign)
		if !ok || !slices.Contains(sets, set) {
			return s
		}
		block := &ir.Block{Where: set.Where, Body: []ir.Stmt{ir.Set(set.At, bits, recast(bitsType(t), set.From))}}
		for _, pack := range packs {
			block.Body = append(block.Body, pack())
		}
		return block
	})
	return wasSet, recast(t, ir.As(bitsType(t), value))
}

// recast goes between a number and an integer of its size, and loses nothing.
func recast(to ir.Type, e ir.Expr) ir.Expr {
	if to.Category == ir.Real || e.Type().Category == ir.Real {
		return ir.Apply(e.Span(), ir.Bitcast, to, e)
	}
	return ir.As(to, e)
}
