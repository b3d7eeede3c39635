package threads

import "ferry/internal/ir"

// Costs are in twentieths of a nanosecond, about one operation on one element in a vectorized loop.
const (
	// worthThreads is twice what a fork and a join take, and a little more.
	worthThreads = 40_000

	costOfDivision  = 10
	costOfCopy      = 20 // of a string or a record
	costOfMath      = 50
	costOfAtomic    = 150
	costOfLibrary   = 500
	costOfCall      = 4000
	costOfArrayCall = 20_000 // a procedure that is given an array probably loops over it

	// unknownTrips stands for the trips of an inner loop that cannot be counted beforehand.
	unknownTrips = 500
)

// isWorthThreads returns a test, to be made before a region starts, of whether it has enough work to share.
func isWorthThreads(body []ir.Stmt) ir.Expr {
	e := estimator{forecast: newForecast()}
	total := e.list(body)
	if total.varying == nil || total.fixed >= worthThreads {
		return ir.Truth(total.fixed >= worthThreads)
	}
	return ir.Binary(ir.GreaterEqual, total.varying, ir.I64(worthThreads-total.fixed))
}

// tripsWorthAClaim is how many runs of body take a few times as long as claiming them does. It is 0 if they may loop, call or wait.
func tripsWorthAClaim(body []ir.Stmt) int64 {
	const worthAClaim = 5000
	passed := map[*ir.Label]bool{}
	for s := range ir.All[ir.Stmt](body) {
		switch s := s.(type) {
		case *ir.Block, *ir.Declare, *ir.If, *ir.Switch:
		case *ir.Label:
			passed[s] = true
		case *ir.Goto:
			if passed[s.To] {
				return 0
			}
		case *ir.Assign:
			if !s.To.Type().IsValue() {
				return 0
			}
		default:
			return 0
		}
	}
	if traitsOf(body).calls {
		return 0
	}
	e := estimator{forecast: newForecast()}
	return worthAClaim / (1 + e.list(body).fixed)
}

// work is a cost, part of which may be known only at run time.
type work struct {
	fixed   int64
	varying ir.Expr // may be nil
}

func (w work) plus(other work) work {
	w.fixed += other.fixed
	if w.varying == nil {
		w.varying = other.varying
	} else if other.varying != nil {
		w.varying = ir.Plus(w.varying, other.varying)
	}
	return w
}

// times caps both factors at what is worth threads, so that no product overflows.
func (w work) times(trips ir.Expr) work {
	capped := func(e ir.Expr) ir.Expr { return ir.Binary(ir.Min, e, ir.I64(worthThreads)) }
	var each ir.Expr = ir.I64(min(w.fixed, worthThreads))
	if w.varying != nil {
		each = capped(ir.Plus(w.varying, each))
	}
	if n, known := ir.IntValue(trips); known {
		if trips = ir.I64(min(n, worthThreads)); w.varying == nil {
			return work{fixed: min(n, worthThreads) * min(w.fixed, worthThreads)}
		}
	}
	return work{varying: ir.Times(capped(trips), each)}
}

type estimator struct{ *forecast }

func (e *estimator) list(list []ir.Stmt) (total work) {
	for _, s := range list {
		total = total.plus(e.stmt(s))
	}
	return total
}

func (e *estimator) stmt(s ir.Stmt) (total work) {
	ir.Parts(s, ir.Visitor{Expr: func(x *ir.Expr) { total.fixed += e.cost(*x) }})
	var trips []ir.Expr
	shared := false
	switch s := s.(type) {
	case *ir.Do:
		trips = append(trips, e.trips(s.From, s.To, s.Step))
	case *ir.While:
		trips = append(trips, nil)
	case *ir.Loop:
		for _, r := range s.Ranges {
			trips = append(trips, e.trips(r.From, r.To, r.Step))
		}
		shared = s.Levels&(ir.AcrossTeams|ir.AcrossThreads) != 0
	case *ir.Assign:
		if !s.To.Type().IsValue() {
			total.fixed += costOfCopy
		}
	case *ir.Atomic:
		total.fixed += costOfAtomic
	case *ir.Allocate:
		total.fixed += costOfLibrary
	}
	e.pass(s)
	return total.plus(e.repeat(s, trips, shared))
}

// repeat returns the cost of what is nested in s. Unknown trips of a loop that could be shared count as plenty.
func (e *estimator) repeat(s ir.Stmt, trips []ir.Expr, shared bool) (body work) {
	ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { body = body.plus(e.list(*l)) }})
	for _, n := range trips {
		switch {
		case n != nil:
		case shared:
			n = ir.I64(worthThreads)
		default:
			n = ir.I64(unknownTrips)
		}
		body = body.plus(work{fixed: 1}).times(n)
	}
	return body
}

func (e *estimator) cost(x ir.Expr) (cost int64) {
	ir.InspectExpr(x, func(x ir.Expr) bool {
		switch x := x.(type) {
		case *ir.Index:
			cost++
		case *ir.Operation:
			cost += costOfOperation(x)
		case *ir.Call:
			cost += costOfCalling(x)
			e.call(x)
		default:
		}
		return true
	})
	return cost
}

func costOfOperation(op *ir.Operation) int64 {
	switch op.Op {
	case ir.Div, ir.Rem:
		return costOfDivision
	case ir.Pow:
		if _, multiplies := ir.IntValue(op.Args[1]); !multiplies {
			return 2 * costOfMath
		}
	case ir.Math:
		if op.Name == "sqrt" {
			return costOfDivision
		} else if ir.IsTranscendental(op.Name) {
			return costOfMath
		}
	default:
	}
	// Integer arithmetic mostly goes into addresses.
	if op.Type().Category == ir.Integer {
		return 0
	}
	return 1
}

func costOfCalling(call *ir.Call) int64 {
	switch callee := call.Iface(); {
	case callee.Is(ir.NoReturn):
		return 0
	case callee.Is(ir.Library):
		return costOfLibrary
	}
	for _, arg := range call.Args {
		if arg != nil && arg.Rank() > 0 {
			return costOfArrayCall
		}
	}
	return costOfCall
}
