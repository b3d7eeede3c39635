package loops

import (
	"maps"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// mostAssumptions bounds the work that is done before each run of a loop.
const mostAssumptions = 200

// interior simplifies the body of a loop by assuming that its index is far from the edges, and works out where that is so.
type interior struct {
	offsets
	// setup leaves the stretch in first and last, or else clears exists.
	setup               []ir.Stmt
	first, last, exists ir.Expr
	middle              ir.Expr
	periods             [][3]ir.Expr // a dividend's middle, a divisor, and where that period starts
	gain                gain
}

// A gain is the most that simplifying has done for any subscript.
type gain uint8

const (
	fewerDivisions gain = iota + 1
	fewerGathers        // a first subscript has come to follow the index
)

func newInterior(index *ir.Var, body []ir.Stmt, from, to ir.Expr, aliases *alias.Scope) *interior {
	in := &interior{offsets: newOffsets(index, body, aliases)}
	in.first, in.last, in.exists = in.variable("first", from), in.variable("last", to), in.variable("exists", ir.Truth(true))
	in.middle = in.variable("middle", ir.Plus(half(from), half(to)))
	return in
}

func half(e ir.Expr) ir.Expr { return ir.Binary(ir.Div, e, ir.I64(2)) }

func (in *interior) variable(name string, value ir.Expr) ir.Expr {
	return newVariable(&in.setup, in.index.At, name, value)
}

func (in *interior) narrow(v ir.Expr, op ir.Op, limit ir.Expr) ir.Stmt {
	return ir.Set(in.index.At, v, ir.Binary(op, v, limit))
}

func (in *interior) require(cond ir.Expr) {
	in.setup = append(in.setup, in.narrow(in.exists, ir.And, cond))
}

// atMost keeps to the iterations in which x + margin <= y. Only one of them may move.
func (in *interior) atMost(x *offset, margin int64, y *offset) ir.Stmt {
	room := ir.Minus(ir.Minus(y.low, x.high), ir.I64(margin))
	switch {
	case x.moves:
		return in.narrow(in.last, ir.Min, room)
	case y.moves:
		return in.narrow(in.first, ir.Max, ir.Minus(ir.I64(0), room))
	}
	return in.narrow(in.exists, ir.And, ir.Binary(ir.GreaterEqual, room, ir.I64(0)))
}

func (in *interior) list(list []ir.Stmt) {
	for i, s := range list {
		list[i] = in.stmt(s)
	}
}

func (in *interior) stmt(s ir.Stmt) ir.Stmt {
	if branches, ok := s.(*ir.If); ok {
		if taken := in.branchTaken(branches); taken != nil {
			return in.stmt(taken)
		}
	}
	if _, repeated := s.(*ir.While); !repeated {
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { *e = in.operands(*e) }})
	}
	switch s := s.(type) {
	case *ir.Block:
		in.list(s.Body)
	case *ir.Assign:
		s.From = in.expr(s.From)
		in.note(s.To, in.of(s.From))
	case *ir.Label:
		clear(in.known)
	case *ir.Declare:
	default:
		in.construct(s)
	}
	return s
}

// construct goes through statements that may run any number of times.
func (in *interior) construct(s ir.Stmt) {
	counters := in.countersOf(s)
	for v := range assigned([]ir.Stmt{s}) {
		delete(in.known, v)
	}
	before := in.known
	ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) {
		in.known = maps.Clone(before)
		maps.Copy(in.known, counters)
		in.list(*list)
	}})
	in.known = before
}

// branchTaken settles an If that only chooses subscripts, in favour of those that follow the index.
func (in *interior) branchTaken(s *ir.If) ir.Stmt {
	moving := func(branch []ir.Stmt) (moves, plain bool) {
		for _, s := range branch {
			set, ok := s.(*ir.Assign)
			if !ok || ir.Parent(set.To) != nil || set.To.Type().Category != ir.Integer {
				return false, false
			}
			moves = moves || in.of(set.From).isMoving()
		}
		return moves, true
	}
	then, thenPlain := moving(s.Then)
	otherwise, elsePlain := moving(s.Else)
	holds := then && !otherwise && len(s.Else) > 0
	if !thenPlain || !elsePlain || !in.assume(s.Cond, holds) {
		return nil
	}
	taken := &ir.Block{Where: s.Where, Body: s.Else}
	if holds {
		taken.Body = s.Then
	}
	for v := range assigned([]ir.Stmt{s}) {
		in.eased[v] = true
	}
	return taken
}

// assume keeps to iterations in which a condition on the index has a value, and reports whether it can.
func (in *interior) assume(cond ir.Expr, holds bool) bool {
	var moves bool
	list := in.assumptions(cond, holds, &moves)
	if list == nil || !moves || len(in.setup) > mostAssumptions {
		return false
	}
	in.setup = append(in.setup, list...)
	return true
}

func (in *interior) assumptions(cond ir.Expr, holds bool, moves *bool) []ir.Stmt {
	op, ok := cond.(*ir.Operation)
	switch {
	case !ok:
		return nil
	case op.Op == ir.Not:
		return in.assumptions(op.Args[0], !holds, moves)
	case (op.Op == ir.Paren || op.Op == ir.Convert) && op.Args[0].Type().Category == ir.Logical:
		return in.assumptions(op.Args[0], holds, moves)
	case op.Op == ir.Choose && !holds && isFalse(op.Args[2]):
		return in.assumptions(op.Args[1], false, moves)
	case op.Op == ir.And && holds, (op.Op == ir.Or || op.Op == ir.Xor) && !holds:
		a, b := in.assumptions(op.Args[0], holds, moves), in.assumptions(op.Args[1], holds, moves)
		if a == nil || b == nil {
			return nil
		}
		return append(a, b...)
	case !op.Op.IsComparison():
		return nil
	}
	x, y := in.of(op.Args[0]), in.of(op.Args[1])
	if x == nil || y == nil || x.moves && y.moves {
		return nil
	}
	*moves = *moves || x.moves || y.moves
	return in.ordering(op.Op, holds, x, y)
}

func isFalse(e ir.Expr) bool {
	known, ok := e.(*ir.LogicalConst)
	return ok && !known.Value
}

func (in *interior) ordering(op ir.Op, holds bool, x, y *offset) []ir.Stmt {
	if !holds {
		op = map[ir.Op]ir.Op{
			ir.Equal: ir.NotEqual, ir.NotEqual: ir.Equal, ir.Less: ir.GreaterEqual, ir.GreaterEqual: ir.Less, ir.Greater: ir.LessEqual, ir.LessEqual: ir.Greater,
		}[op]
	}
	switch op {
	case ir.Less:
		return []ir.Stmt{in.atMost(x, 1, y)}
	case ir.LessEqual:
		return []ir.Stmt{in.atMost(x, 0, y)}
	case ir.Greater:
		return []ir.Stmt{in.atMost(y, 1, x)}
	case ir.GreaterEqual:
		return []ir.Stmt{in.atMost(y, 0, x)}
	case ir.NotEqual:
		below := ir.Binary(ir.Less, in.midway(x), in.midway(y))
		return []ir.Stmt{&ir.If{Where: ir.At(in.index.At), Cond: below, Then: []ir.Stmt{in.atMost(x, 1, y)}, Else: []ir.Stmt{in.atMost(y, 1, x)}}}
	default:
		return nil
	}
}

// midway is a value that x has in the middle of the loop.
func (in *interior) midway(x *offset) ir.Expr {
	if x.moves {
		return ir.Plus(in.middle, x.high)
	}
	return x.high
}

// operands simplifies what an expression is made of, and notes the subscripts that gain.
func (in *interior) operands(e ir.Expr) ir.Expr {
	if element, ok := e.(*ir.Index); ok && element.Subs[0].Index != nil {
		before := in.of(element.Subs[0].Index)
		element = ir.MapOperands(e, in.expr).(*ir.Index)
		if after := in.of(element.Subs[0].Index); after.isMoving() && (before == nil || before.eased) {
			in.gain = fewerGathers
			subs := slices.Clone(element.Subs)
			subs[0].Index = after.value
			return &ir.Index{Info: element.Info, Base: element.Base, Subs: subs}
		}
		if slices.ContainsFunc(element.Subs[1:], func(s ir.Subscript) bool { return in.of(s.Index).isMoving() && in.of(s.Index).eased }) {
			in.gain = max(in.gain, fewerDivisions)
		}
		return element
	}
	return ir.MapOperands(e, in.expr)
}

func (in *interior) expr(e ir.Expr) ir.Expr {
	e = in.operands(e)
	op, ok := e.(*ir.Operation)
	if !ok || op.Of.Category != ir.Integer || len(in.setup) > mostAssumptions {
		return e
	}
	if simple := in.simplified(op); simple != nil {
		return in.marked(simple)
	}
	return e
}

// simplified returns what an operation comes to away from the edges, or nil.
func (in *interior) simplified(op *ir.Operation) ir.Expr {
	if op.Op == ir.Choose {
		holds, taken := false, op.Args[2]
		if in.of(op.Args[1]).isMoving() && !in.of(taken).isMoving() {
			holds, taken = true, op.Args[1]
		}
		if in.of(taken) == nil || !in.assume(op.Args[0], holds) {
			return nil
		}
		return taken
	}
	if len(op.Args) != 2 || !slices.Contains([]ir.Op{ir.Min, ir.Max, ir.Rem, ir.And}, op.Op) {
		return nil
	}
	a, b := op.Args[0], op.Args[1]
	if op.Op != ir.Rem && !in.of(a).isMoving() {
		a, b = b, a
	}
	x, y := in.of(a), in.of(b)
	if !x.isMoving() || y == nil || y.moves {
		return nil
	}
	switch mask, _ := ir.IntValue(y.value); {
	case op.Op == ir.Min:
		in.setup = append(in.setup, in.atMost(x, 0, y))
		return a
	case op.Op == ir.Max:
		in.setup = append(in.setup, in.atMost(y, 0, x))
		return a
	case op.Op == ir.Rem && y.low == y.high:
		return in.withinPeriod(a, x, y.low)
	case op.Op == ir.And && mask > 0 && mask&(mask+1) == 0:
		return in.withinPeriod(a, x, ir.I64(mask+1))
	}
	return nil
}

// withinPeriod returns mod(a, n) for the period that the middle of the loop is in.
func (in *interior) withinPeriod(a ir.Expr, x *offset, n ir.Expr) ir.Expr {
	const shortest = 16
	if period, constant := ir.IntValue(n); constant && period < shortest {
		return nil
	}
	middle := in.midway(x)
	i := slices.IndexFunc(in.periods, func(p [3]ir.Expr) bool { return ir.SameExpr(p[0], middle) && ir.SameExpr(p[1], n) })
	if i < 0 {
		in.require(ir.Binary(ir.GreaterEqual, middle, ir.I64(0)))
		// Most dividends are in the first period, and need no division.
		before := ir.Pick(ir.Binary(ir.Less, middle, n), ir.I64(0), ir.Minus(middle, ir.Binary(ir.Rem, middle, ir.Binary(ir.Max, n, ir.I64(1)))))
		i, in.periods = len(in.periods), append(in.periods, [3]ir.Expr{middle, n, in.variable("period", before)})
	}
	start := in.periods[i][2]
	end := ir.Plus(start, n)
	in.setup = append(in.setup, in.atMost(&offset{low: start, high: start}, 0, x), in.atMost(x, 1, &offset{low: end, high: end}))
	in.known[ir.Root(start)] = &offset{value: start, low: start, high: start}
	rest := ir.As(a.Type(), ir.Minus(ir.As(ir.Int64, a), start))
	in.marks[rest] = true // it fits
	return rest
}
