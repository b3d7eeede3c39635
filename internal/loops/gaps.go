package loops

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// gapCost prices the stores that leave short gaps, such as those of a red-black sweep or of some parts of small records.
// LLVM scatters them. Its option for masked shuffles would not, but has it read past the end of an array in a branch.
func (c counted) gapCost() (cost int) {
	type stores struct {
		array                ir.Expr
		count, bytes, period int64
	}
	var all []*stores
	var seen []ir.Expr
	spelled := c.recordsSpelledIn(*c.body)
	var note func(list []ir.Stmt, times int64)
	note = func(list []ir.Stmt, times int64) {
		ir.Inspect(list, func(s ir.Stmt) bool {
			if inner, _ := asCounted(s); inner.Var != nil {
				note(*inner.body, times*int64(inner.shortTrips()))
				return false
			}
			set, ok := s.(*ir.Assign)
			if !ok || !set.To.Type().IsValue() || len(seen) == mostElements || ir.IsAmong(set.To, seen) || c.isStrided(spelled(set.To)) {
				return true
			}
			if array, period := c.periodOf(spelled(set.To)); array != nil {
				i := slices.IndexFunc(all, func(s *stores) bool { return ir.SameExpr(s.array, array) })
				if i < 0 {
					i, all = len(all), append(all, &stores{array: array, period: period})
				}
				all[i].count, all[i].bytes, seen = all[i].count+times, all[i].bytes+times*layout.Size(set.To.Type()), append(seen, set.To)
			}
			return true
		})
	}
	note(*c.body, 1)
	for _, s := range all {
		if s.bytes < s.period {
			cost += int(s.count) * (scatterCost + shuffleCost*int(min(s.period/s.bytes, mostShuffled)))
		}
	}
	return cost
}

// periodOf returns the array along which e moves, or nil, and the bytes from one trip's e to the next's.
func (c counted) periodOf(e ir.Expr) (array ir.Expr, bytes int64) {
	for ; e != nil && !ir.IsCell(e); e = ir.Parent(e) {
		element, ok := e.(*ir.Index)
		if !ok || e.Type().Class || e.Type().Category == ir.Character {
			continue
		}
		if d := slices.IndexFunc(element.Subs, func(sub ir.Subscript) bool { return ir.Uses(sub.Index, c.Var) }); d >= 0 {
			step, _ := ir.IntValue(c.Step)
			return element.Base, layout.Size(e.Type()) * c.strideOf(e) * min(max(step, -step, 1), mostShuffled) * c.factorIn(element.Subs[d].Index)
		}
	}
	return nil, 0
}

// factorIn returns the constant by which a subscript multiplies the index, up to mostShuffled.
func (c counted) factorIn(subscript ir.Expr) int64 {
	factor := int64(1)
	ir.InspectExpr(subscript, func(e ir.Expr) bool {
		if op, ok := e.(*ir.Operation); ok && op.Op == ir.Mul && ir.Uses(e, c.Var) {
			for _, arg := range op.Args {
				if n, constant := ir.IntValue(arg); constant {
					factor = min(max(n, -n, 1), mostShuffled)
				}
			}
		}
		return !ir.IsDesignator(e)
	})
	return factor
}
