package outline

import (
	"slices"

	"ferry/internal/ir"
)

// stridedAdvice keeps a lone loop small in its version for arrays with gaps. Copies of its body would gain little,
// and take registers that the version for unit stride then has to save as well.
func stridedAdvice(s *ir.Outline) ir.Advice {
	loops, elements, operations, waits := 0, 0, 0, false
	for s := range ir.All[ir.Stmt](s.Body) {
		switch s := s.(type) {
		case *ir.Do, *ir.While:
			loops++
		case *ir.Loop:
			loops += len(s.Ranges)
		default:
		}
	}
	if loops != 1 || slices.ContainsFunc(s.Captures, func(c ir.Capture) bool { return c.TryExtent != 0 }) {
		return 0
	}
	for set := range ir.All[*ir.Assign](s.Body) {
		for _, side := range []ir.Expr{set.To, set.From} {
			ir.InspectExpr(side, func(e ir.Expr) bool {
				switch e := e.(type) {
				case *ir.Index:
					elements++
				case *ir.Call:
					waits = true
				case *ir.Operation:
					operations++
					waits = waits || e.Regroup || e.Op == ir.Div || e.Op == ir.Rem || e.Op == ir.Pow || e.Op == ir.Math || e.Op == ir.Choose
				default:
				}
				return !ir.IsDesignator(e)
			})
		}
	}
	for range ir.All[*ir.If](s.Body) {
		waits = true
	}
	if waits || operations > elements {
		return ir.SingleVectors
	}
	return ir.SingleTrips
}
