package gpu

import (
	"ferry/internal/codegen"
	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// roomyThread is the most bytes of arrays that each thread can have on its stack while threads fill the GPU.
const roomyThread = 16 << 10

// A need is the memory that the arrays of one block take, as the host works it out.
type need struct {
	ofBlock, ofThread ir.Expr // bytes; nil if the host cannot tell
	// limits says that there is too much for any number of blocks.
	limits ir.Expr
	large  []largeArray
}

// A largeArray may not fit a thread's stack or a block's own memory. A GPU's malloc serves one
// thread at a time, so the host provides a buffer with room for every copy.
type largeArray struct {
	*ir.Declare
	bytes, isLarge ir.Expr
	common         bool
}

// needOf returns nil if a team's arrays are known to be small. common has those that a block has one copy of.
func (s *step) needOf(body []ir.Stmt, common map[*ir.Var]bool) *need {
	const alignment = 16
	n := &need{ofBlock: ir.I64(0), ofThread: ir.I64(0), limits: ir.Truth(false)}
	for d := range ir.All[*ir.Declare](body) {
		v := d.Var
		if v.IsStatic() || v.IsIndirect() || v.Len != nil {
			continue
		}
		a := largeArray{Declare: d, isLarge: ir.Truth(true), common: common[v]}
		if v.Shape().Size() != ir.Unknown {
			size := layout.SizeOf(v)
			if a.bytes = ir.I64(size); size <= gpuname.MaxSharedBytes || !a.common && size <= codegen.StackLimit {
				a.isLarge = nil
			}
		} else if a.bytes = s.bytesOf(v); a.bytes == nil {
			return &need{limits: ir.Truth(true)}
		} else if !a.common {
			a.isLarge = less(ir.I64(codegen.SmallBuffer), a.bytes)
		}
		if a.isLarge != nil {
			a.bytes = ir.Times(ceilingDiv(a.bytes, ir.I64(alignment)), ir.I64(alignment))
			n.large, n.limits = append(n.large, a), ir.Binary(ir.Or, n.limits, a.isLarge)
		}
		if a.common {
			n.ofBlock = ir.Plus(n.ofBlock, a.bytes)
		} else {
			n.ofThread = ir.Plus(n.ofThread, a.bytes)
		}
	}
	if bytes, constant := ir.IntValue(n.ofThread); constant && bytes <= roomyThread && n.large == nil {
		return nil
	}
	n.limits = ir.Binary(ir.Or, n.limits, less(ir.I64(roomyThread), n.ofThread))
	return n
}

// blocks returns how many there is memory for.
func (n *need) blocks(threads ir.Expr) ir.Expr {
	const roomBytes, enough = 128 << 20, 4096
	if n.ofBlock == nil {
		return ir.I64(fewBlocks)
	}
	each := ir.Binary(ir.Max, ir.Plus(n.ofBlock, ir.Times(n.ofThread, i64(threads))), ir.I64(1))
	fitting := ir.Binary(ir.Max, ir.Binary(ir.Div, ir.I64(roomBytes), each), ir.I64(fewBlocks))
	return ir.Pick(n.limits, ir.Binary(ir.Min, fitting, ir.I64(enough)), ir.I64(mostBlocks))
}

// provideRoom gives each copy of a large array its part of a buffer, once the size of the grid is known.
func (s *step) provideRoom() {
	if s.need == nil {
		return
	}
	for _, a := range s.need.large {
		copies, own := s.blocks, i64(blockIndex())
		if !a.common {
			copies, own = ir.Times(copies, i64(s.threads)), ir.Plus(ir.Times(own, i64(s.size)), i64(threadIndex()))
		}
		if s.hasSpareParams() {
			start := s.addRoom(ir.Pick(a.isLarge, ir.Times(copies, a.bytes), ir.I64(0)))
			a.Room = ir.Apply(nowhere, ir.Offset, ir.Pointer, start, ir.Times(own, a.bytes))
		}
	}
}
