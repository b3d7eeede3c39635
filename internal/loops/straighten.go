package loops

import (
	"slices"

	"ferry/internal/ir"
)

// straightened returns the body of a loop as one list of assignments and declarations, if it has no expression but those that suit. Short loops
// are spelled out, and so is each integer that only the index changes.
func straightened(body []ir.Stmt, index *ir.Var, suits func(ir.Expr) bool) (line []ir.Stmt, ok bool) {
	s := straightener{trips: variationOf(index, body), suits: suits, known: map[*ir.Var]ir.Expr{}}
	ok = s.list(body, false)
	return s.line, ok
}

type straightener struct {
	trips variation
	suits func(ir.Expr) bool
	known map[*ir.Var]ir.Expr
	line  []ir.Stmt
	seen  int // statements, each time that they are repeated
}

func (st *straightener) list(list []ir.Stmt, repeated bool) bool {
	return !slices.ContainsFunc(list, func(s ir.Stmt) bool { return st.seen > mostStatements || !st.stmt(s, repeated) })
}

func (st *straightener) stmt(s ir.Stmt, repeated bool) bool {
	st.seen++
	switch s := s.(type) {
	case *ir.Block:
		return st.list(s.Body, repeated)
	case *ir.Declare:
		st.line = append(st.line, s)
		return !repeated && s.Var.Rank() == 0 && s.Var.Type.IsValue() && isPlain(s.Var)
	case *ir.Assign:
		return st.assign(s)
	case *ir.Do, *ir.Loop:
		loop, long := asCounted(s)
		nest, ownsIndex := s.(*ir.Loop)
		if loop.Var == nil || long || !fitsInBlocks(loop.Range) || !ir.IsConstant(loop.From) || !isPlain(loop.Var) || ownsIndex && len(nest.Ranges) > 1 {
			return false
		}
		first, _ := ir.IntValue(loop.From)
		trips, _ := ir.IntValue(ir.TripCount(loop.From, loop.To, nil))
		for k := range trips + 1 {
			if value := ir.Int(loop.Var.Type, first+k); ownsIndex {
				st.known[loop.Var] = value
			} else {
				st.stmt(ir.Set(s.Span(), ir.Ref(s.Span(), loop.Var), value), repeated)
			}
			if k < trips && !st.list(*loop.body, true) {
				return false
			}
		}
		return true
	}
	return false
}

func (st *straightener) assign(s *ir.Assign) bool {
	known := func(ref *ir.VarRef) ir.Expr { return st.known[ref.Var] }
	set := ir.Set(s.At, s.To, withPlainSubscripts(ir.Substitute(s.From, known)))
	if ref, whole := s.To.(*ir.VarRef); whole {
		if ref.Var.Storage == ir.Associated {
			return false // it may stand for a subscript
		}
		delete(st.known, ref.Var)
		if ref.Of.Category == ir.Integer && isPlain(ref.Var) && isBrief(set.From) && st.followsIndex(set.From) {
			st.known[ref.Var] = set.From
		}
	} else {
		set.To = withPlainSubscripts(ir.Substitute(s.To, known))
	}
	st.line = append(st.line, set)
	return s.To.Type().IsValue() && ir.Root(s.To) != st.trips.index && st.suits(s.To) && st.suits(s.From)
}

func (st *straightener) followsIndex(e ir.Expr) bool {
	return st.trips.isFixed(ir.WithValue(e, st.trips.index, ir.Int(st.trips.index.Type, 0)))
}

// withPlainSubscripts makes those that are equal look alike, where values have been put in for variables.
func withPlainSubscripts(e ir.Expr) ir.Expr {
	element, ok := e.(*ir.Index)
	if !ok || e.Rank() > 0 {
		return ir.MapOperands(e, withPlainSubscripts)
	}
	return ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		if term, offset := ir.SplitOffset(operand); operand != element.Base && term == nil {
			return ir.Int(operand.Type(), offset)
		}
		if op, ok := operand.(*ir.Operation); ok && op.Op == ir.Convert && op.Args[0].Type().Category == ir.Integer && op.Args[0].Type().Kind <= op.Of.Kind {
			operand = op.Args[0]
		}
		return withPlainSubscripts(operand)
	})
}

// isArithmetic reports whether e only computes with the values of variables, and takes no address.
func isArithmetic(e ir.Expr) (only bool) {
	only = true
	ir.InspectExpr(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Operation, *ir.VarRef, *ir.Index, *ir.Component, *ir.IntConst, *ir.RealConst, *ir.ComplexConst, *ir.LogicalConst:
		case *ir.Query:
			only = only && (e.What == ir.ExtentOf || e.What == ir.LowerOf) && isName(e.Object) && ir.IsConstant(e.Dim)
		default:
			only = false
		}
		return only
	})
	return only
}

// eachSureExpr visits the expressions that the statements evaluate whatever happens. It leaves out long loops.
func eachSureExpr(list []ir.Stmt, visit func(ir.Expr)) {
	skips := false
	ir.Inspect(list, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			for _, e := range []ir.Expr{s.From, s.To} {
				if !skips {
					eachSureIn(e, visit)
				}
			}
		case *ir.Block:
			return true
		default:
			if hasFewTripsButSome(s) {
				return true
			}
			skips = skips || mayLeave([]ir.Stmt{s})
		}
		return false
	})
}

func eachSureIn(e ir.Expr, visit func(ir.Expr)) {
	ir.InspectExpr(e, func(e ir.Expr) bool {
		visit(e)
		switch e := e.(type) {
		case *ir.Operation:
			return e.Op != ir.Choose
		case *ir.Call:
			for _, arg := range e.Args {
				// What is passed by its name need not be allocated or associated.
				if ir.Named(arg) == nil {
					eachSureIn(arg, visit)
				}
			}
			return false
		case *ir.Query, *ir.Maybe:
			return false
		default:
			return true
		}
	})
}

func hasFewTripsButSome(s ir.Stmt) bool {
	loop, _ := asCounted(s)
	ranges := []ir.Range{loop.Range}
	if nest, ok := s.(*ir.Loop); ok {
		ranges = nest.Ranges
	}
	return loop.Var != nil && !slices.ContainsFunc(ranges, func(r ir.Range) bool {
		return isLong(r.From, r.To, r.Step) || ir.IsInt(ir.TripCount(r.From, r.To, r.Step), 0)
	})
}

func isVolatile(e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool { return ir.Root(e) != nil && ir.Root(e).Is(ir.Volatile|ir.Asynchronous) })
}

// eachRead visits the scalars that some arithmetic names, those that it sets too.
func eachRead(list []ir.Stmt, visit func(ir.Expr)) {
	eachExpr(list, func(e ir.Expr) bool {
		if isScalarVariable(e) {
			visit(e)
		}
		return true
	})
}
