package gpu

import (
	"slices"

	"ferry/internal/codegen"
	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

const (
	// roomyThread is the most bytes of arrays that each thread can have on its stack while threads fill the GPU.
	roomyThread = 16 << 10
	// A grid's arrays take usualRoom, or up to mostRoom if that would leave it very few threads.
	usualRoom, mostRoom = 128 << 20, 1 << 30
)

// A need is the memory that the arrays of one block take, as the host works it out.
type need struct {
	ofBlock, ofThread ir.Expr // bytes
	// limits says that there is too much for any number of blocks, and onHeap that some of it is not counted above.
	limits, onHeap ir.Expr
	large          []largeArray
}

// A largeArray may not fit a thread's stack or a block's own memory. A GPU's malloc serves one
// thread at a time, so the host provides a buffer with room for every copy.
type largeArray struct {
	*ir.Declare
	bytes, isLarge ir.Expr
	perBlock       bool
}

// needOf returns nil if a team's arrays are known to be small. team is nil unless it is a block.
func (s *step) needOf(body []ir.Stmt, team *inStep) *need {
	n := &need{ofBlock: ir.I64(0), ofThread: ir.I64(0), limits: ir.Truth(false), onHeap: ir.Truth(false)}
	var common, ofFirst map[*ir.Var]bool
	if team != nil {
		common, ofFirst = team.common, team.ofFirstThread(body)
	}
	conditional := declaredInBranches(body)
	for d := range ir.All[*ir.Declare](body) {
		v := d.Var
		if v.IsStatic() || v.IsIndirect() || v.Len != nil {
			continue
		}
		a := largeArray{Declare: d, isLarge: ir.Truth(true)}
		if v.Shape().Size() != ir.Unknown {
			size := layout.SizeOf(v)
			if a.bytes = ir.I64(size); size <= gpuname.MaxSharedBytes || !common[v] && size <= codegen.StackLimit {
				a.isLarge = nil
			}
		} else if a.bytes = s.bytesOf(v); a.bytes != nil && !common[v] {
			a.isLarge = less(ir.I64(codegen.SmallBuffer), a.bytes)
		}
		if a.isLarge != nil {
			n.limits = ir.Binary(ir.Or, n.limits, a.isLarge)
			if a.bytes == nil || conditional[v] && mayBeStale(a.bytes) {
				n.onHeap = ir.Binary(ir.Or, n.onHeap, a.isLarge)
				continue
			}
			a.bytes, a.perBlock = aligned(a.bytes), common[v] || ofFirst[v]
			n.large = append(n.large, a)
		}
		if common[v] || a.perBlock {
			n.ofBlock = ir.Plus(n.ofBlock, a.bytes)
		} else {
			n.ofThread = ir.Plus(n.ofThread, a.bytes)
		}
	}
	bytes, constant := ir.IntValue(n.ofThread)
	if limits, known := truthOf(n.limits); constant && bytes <= roomyThread && known && !limits {
		return nil
	}
	n.limits = ir.Binary(ir.Or, n.limits, less(ir.I64(roomyThread), n.ofThread))
	return n
}

// ofFirstThread returns the variables of the statements that the first thread runs alone.
func (t *inStep) ofFirstThread(body []ir.Stmt) map[*ir.Var]bool {
	var guarded []ir.Stmt
	t.walkJoint(body, func(ir.Stmt) {}, func(s ir.Stmt) {
		if !t.wide[s] && !t.isRepeated(s) {
			guarded = append(guarded, s)
		}
	})
	return declaredIn(guarded)
}

func declaredInBranches(body []ir.Stmt) map[*ir.Var]bool {
	var branches []ir.Stmt
	ir.Inspect(body, func(s ir.Stmt) bool {
		chooses := is[*ir.If](s) || is[*ir.Switch](s)
		if chooses {
			branches = append(branches, s)
		}
		return !chooses
	})
	return declaredIn(branches)
}

// mayBeStale reports whether a size comes from the bounds of an array that may have no data. They can then be anything.
func mayBeStale(bytes ir.Expr) bool {
	return ir.Contains(bytes, func(e ir.Expr) bool {
		x, ok := e.(*ir.VarRef)
		return ok && (x.Var.IsIndirect() || x.Var.Is(ir.Optional))
	})
}

// fitting returns how many times some room holds so many bytes, but at least 1.
func fitting(room int64, bytes ir.Expr) ir.Expr {
	return ir.Binary(ir.Max, ir.Binary(ir.Div, ir.I64(room), ir.Binary(ir.Max, bytes, ir.I64(1))), ir.I64(1))
}

// threads returns how many of those wanted a block has memory for, if each is a team.
func (n *need) threads(wanted ir.Expr) ir.Expr {
	most := ir.Binary(ir.Min, fitting(mostRoom, n.ofThread), ir.I64(warpSize))
	return ir.Pick(n.limits, ir.Binary(ir.Min, wanted, most), wanted)
}

// blocks returns how many there is memory for.
func (n *need) blocks(threads ir.Expr) ir.Expr {
	const enough = 4096
	each := ir.Plus(n.ofBlock, ir.Times(n.ofThread, i64(threads)))
	count := ir.Binary(ir.Max, fitting(usualRoom, each), ir.Binary(ir.Min, fitting(mostRoom, each), ir.I64(fewBlocks)))
	return ir.Pick(n.limits, ir.Binary(ir.Min, count, ir.Pick(n.onHeap, ir.I64(fewBlocks), ir.I64(enough))), ir.I64(mostBlocks))
}

// provideRoom gives each copy of a large array its part of a buffer, once the size of the grid is known.
func (s *step) provideRoom() {
	if s.need == nil {
		return
	}
	for _, a := range s.need.large {
		copies, own := s.blocks, i64(blockIndex())
		if !a.perBlock {
			copies, own = ir.Times(copies, i64(s.threads)), ir.Plus(ir.Times(own, i64(s.size)), i64(threadIndex()))
		}
		if s.hasSpareParams() {
			start := s.addRoom(ir.Pick(a.isLarge, ir.Times(copies, a.bytes), ir.I64(0)))
			a.Room = ir.Apply(nowhere, ir.Offset, ir.Pointer, start, ir.Times(own, a.bytes))
		}
	}
}

func aligned(bytes ir.Expr) ir.Expr {
	const alignment = 16
	return ir.Times(ceilingDiv(bytes, ir.I64(alignment)), ir.I64(alignment))
}

// poolAutomatics has the automatic arrays of a procedure that a block runs share one allocation.
func (t *inStep) poolAutomatics(body []ir.Stmt) []ir.Stmt {
	isAutomatic := func(s ir.Stmt) bool {
		d, ok := s.(*ir.Declare)
		return ok && t.common[d.Var] && !d.Var.IsIndirect() && d.Var.Type.IsValue() && d.Var.Shape().Size() == ir.Unknown
	}
	first := slices.IndexFunc(body, isAutomatic)
	if first < 0 {
		return body
	}
	var sizing scope
	var total ir.Expr = ir.I64(0)
	offsets, later := map[*ir.Declare]ir.Expr{}, declaredIn(body[first:])
	for _, s := range body[first:] {
		d, ok := s.(*ir.Declare)
		if !ok {
			break
		}
		if isAutomatic(d) && !ir.Contains(declaredBytes(d.Var), func(e ir.Expr) bool { _, call := e.(*ir.Call); return call || later[ir.Root(e)] }) {
			offsets[d], total = total, sizing.let("pooled", ir.Plus(total, aligned(declaredBytes(d.Var))))
		}
	}
	if len(offsets) < 2 {
		return body
	}
	pool := ir.Temp("pool", ir.Type{Category: ir.Integer, Kind: 1}, total)
	pool.At, t.common[pool] = body[first].(*ir.Declare).Var.At, true
	for d, offset := range offsets {
		d.Room = ir.Apply(nowhere, ir.Offset, ir.Pointer, addressOf(ref(pool)), offset)
	}
	return slices.Concat(body[:first], sizing, stmts(declare(pool)), body[first:])
}
