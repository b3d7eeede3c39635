package gpu

import (
	"cmp"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
)

// How large blocks are, and how many.
const (
	// teamThreads is the size of a block that is one team, unless the number of teams suggests another.
	teamThreads = 128
	// mostBlocks bounds a grid whose threads can take several iterations each.
	mostBlocks = 1 << 20
	// fewBlocks is for a kernel whose blocks take turns, or whose teams each take much memory.
	fewBlocks = 64
	// mostTeamBlocks is for blocks that are one team each, which may have less to do than it takes to start one.
	mostTeamBlocks = 1 << 15
)

// gangCount returns the iterations of a team's only shared loop as the host works them out, or nil.
func (s *step) gangCount(body []ir.Stmt) ir.Expr {
	if gangs := soleGangLoop(body); gangs != nil {
		return s.values.onHost(iterations(gangs.Ranges))
	}
	return nil
}

// threadsForLoop returns the size of a block whose threads are teams.
func (s *step) threadsForLoop(body []ir.Stmt) ir.Expr {
	threads := s.threadsToSpread(body)
	if s.need == nil {
		return threads
	}
	return s.need.threads(threads)
}

// threadsToSpread gives a few long iterations small blocks, since a block stays on one multiprocessor.
func (s *step) threadsToSpread(body []ir.Stmt) ir.Expr {
	const enoughBlocks, forUnknown = 256, 2 * warpSize
	gangs, count := soleGangLoop(body), s.gangCount(body)
	switch {
	case gangs == nil || !hasLongIterations(gangs) || takesTurns(body):
		return ir.I64(gpuname.MaxThreads)
	case count == nil:
		return ir.I64(forUnknown)
	}
	var threads ir.Expr = ir.I64(1)
	for n := int64(4); n <= gpuname.MaxThreads; n *= 2 {
		threads = ir.Pick(less(count, ir.I64(n*enoughBlocks)), threads, ir.I64(n))
	}
	return threads
}

func hasLongIterations(gangs *ir.Loop) bool {
	return needsState(gangs.Body) || holds(gangs.Body, isLoop)
}

// threadsForTeam returns the size of a block that is one team. Many teams fill the GPU
// with a warp each, which wastes the least on short loops. Few need all the threads that they can get.
func (t *inStep) threadsForTeam(body []ir.Stmt) ir.Expr {
	const few, many, sharedByWarp = 1 << 10, 1 << 13, 2 << 10
	count := t.gangCount(body)
	if count == nil || !t.hasInnerLoops || needsState(body) || takesTurns(body) {
		return ir.I64(teamThreads)
	}
	threads := ir.Pick(less(count, ir.I64(few)), ir.I64(gpuname.MaxThreads), ir.I64(teamThreads))
	if blockBytes(t.common) > sharedByWarp {
		return threads
	}
	return ir.Pick(less(count, ir.I64(many)), threads, ir.I64(warpSize))
}

// countBlocks sets the size of a grid that may have any.
func (s *step) countBlocks() {
	for _, blocks := range s.wanted {
		if blocks == nil {
			s.blocks = nil
			break
		}
		if s.blocks != nil {
			blocks = ir.Binary(ir.Max, s.blocks, blocks)
		}
		s.blocks = blocks
	}
	var most ir.Expr
	if s.need != nil {
		most = s.need.blocks(s.threads)
	}
	if few := ir.I64(fewBlocks); s.ordered {
		most = ir.Binary(ir.Min, cmp.Or(most, ir.Expr(few)), few)
	}
	limit := int64(mostBlocks)
	if !s.flat {
		limit = mostTeamBlocks
	}
	switch {
	case most != nil && s.blocks != nil:
		s.blocks = clamped(ir.Binary(ir.Min, s.blocks, most), limit)
	case most != nil:
		s.blocks = ir.Pick(less(most, ir.I64(mostBlocks)), most, ir.I64(0))
	case s.blocks != nil:
		s.blocks = clamped(s.blocks, limit)
	}
}

func clamped(n ir.Expr, most int64) ir.Expr {
	return ir.Binary(ir.Max, ir.Binary(ir.Min, i64(n), ir.I64(most)), ir.I64(1))
}
