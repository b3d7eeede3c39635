package loops

import (
	"slices"

	"ferry/internal/ir"
)

// onlyMultipliesComplex reports whether a loop sets one element to a sum with one product of double complex numbers, as
// y = y + a*x does. That is too little work to repay sorting their parts into vectors of their own.
func (c counted) onlyMultipliesComplex() bool {
	trips := variationOf(c.Var, *c.body)
	if !storesOnce(*c.body, trips) {
		return false
	}
	only, products := true, 0
	var conjugate ir.Expr // LLVM keeps the parts together only if this is one of the factors
	eachExpr(*c.body, func(e ir.Expr) bool {
		if isBrief(e) && trips.isFixed(e) {
			return false
		}
		isComplex := e.Type().Category == ir.Complex && e.Type().Kind == 8
		switch e := e.(type) {
		case *ir.Index:
			only = only && (!ir.Uses(e, c.Var) || isComplex && isName(e.Base) && isOffsetFrom(e.Subs[0].Index, c.Var, trips.isFixed))
			return false
		case *ir.Operation:
			if e.Op != ir.Mul || !isComplex {
				only = only && (e == conjugate || e.Op == ir.Add || e.Op == ir.Sub || e.Op == ir.Neg || e.Op == ir.Paren)
				break
			}
			products += len(e.Args) - 1
			if i := slices.IndexFunc(e.Args, isMadeOfParts); i >= 0 {
				conjugate = e.Args[i]
			}
		case *ir.VarRef, *ir.Part, *ir.ComplexConst:
		default:
			only = false
		}
		return only
	})
	return only && products == 1
}

func isMadeOfParts(e ir.Expr) bool {
	op, ok := e.(*ir.Operation)
	return ok && op.Op == ir.MakeComplex
}

// storesOnce reports whether a body sets one element, and otherwise only loads elements into temporaries.
func storesOnce(body []ir.Stmt, trips variation) (stored bool) {
	for s := range ir.All[ir.Stmt](body) {
		switch s := s.(type) {
		case *ir.Assign:
			_, loads := s.From.(*ir.Index)
			_, stores := s.To.(*ir.Index)
			switch {
			case loads && trips.own[ir.Named(s.To)]:
			case stores && !stored:
				stored = true
			default:
				return false
			}
		case *ir.Block, *ir.Declare:
		default:
			return false
		}
	}
	return stored
}
