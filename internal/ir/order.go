package ir

import (
	"cmp"
	"slices"
)

// OrderForMemory puts innermost the index that the body uses in the earliest subscripts.
func (l *Loop) OrderForMemory() {
	if len(l.Ranges) < 2 {
		return
	}
	positions, uses := make(map[*Var]int), make(map[*Var]int)
	note := func(e Expr) bool {
		if index, ok := e.(*Index); ok && len(index.Subs) > 1 {
			for d, sub := range index.Subs {
				for _, r := range l.Ranges {
					if Uses(sub.Index, r.Var) {
						positions[r.Var], uses[r.Var] = positions[r.Var]+d, uses[r.Var]+1
					}
				}
			}
		}
		return true
	}
	EachExpr(l.Body, func(e *Expr) { InspectExpr(*e, note) })
	mean := func(r Range) float64 {
		if uses[r.Var] == 0 {
			return float64(len(l.Ranges))
		}
		return float64(positions[r.Var]) / float64(uses[r.Var])
	}
	slices.SortStableFunc(l.Ranges, func(a, b Range) int { return cmp.Compare(mean(b), mean(a)) })
}
