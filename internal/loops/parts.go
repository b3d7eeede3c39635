package loops

import (
	"ferry/internal/alias"
	"ferry/internal/ir"
)

// mostParts bounds the loops that one is cut into, since LLVM's time grows faster than their number.
const mostParts = 64

// inParts returns what runs blocks of trips of an innermost loop through each part of body, a copy of its own, in turn; or nil.
func (c counted) inParts(s ir.Stmt, body []ir.Stmt, how cutting, lanes int64, aliases *alias.Scope, mentions *mentionCounts) ir.Stmt {
	if !fitsInBlocks(c.Range) || !isPlain(c.Var) {
		return nil
	}
	n := newNestWith(c.Var, body, how)
	if _, n.inOrder = s.(*ir.Do); n.inOrder {
		n.isDead = mentions.deadAfter(s)
	}
	if n.failed || !n.switched || len(n.serial) > 0 || len(n.runs) > mostParts || !n.chooseExpansions(aliases) || n.inOrder && !n.mayInterleave(aliases, false) {
		return nil
	}
	*c.advice = ir.FewTrips
	return n.buildTurned(s, c, lanes)
}
