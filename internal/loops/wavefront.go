package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	frontRows = 8
	mostLag   = 4
	// shortestRow is the least for which the start and the end of a front cost little.
	shortestRow = 24
)

// A front sweeps over several rows of a nest like Gauss-Seidel's at once, each a little behind the one before. Every
// element gets the same value from the same operands, but the processor need not wait for one to start on the next.
type front struct {
	ir.Where
	rows, columns counted
	body          []ir.Stmt
	trips         variation
	lag           int64 // in columns
	list          []ir.Stmt
}

func sweepInFronts(p *ir.Proc, aliases *alias.Scope, log *diag.Log) {
	shared := sharedByThreads(p.Body)
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		f := frontOf(s, p, aliases)
		if f == nil {
			return s
		}
		sums := sumsOf(f.trips, f.body, shared, aliases)
		if !f.keepsScalars(sums, aliases) || !f.chooseLag(sums, aliases) {
			return s
		}
		log.Remark(s.Span(), "%d iterations over %s run together, each a little behind the one before", frontRows, f.rows.Var.Name)
		return f.build(s.(*ir.Do), sums)
	})
}

// frontOf accepts a perfect and rectangular nest of two loops, whose inner one recurs.
func frontOf(s ir.Stmt, p *ir.Proc, aliases *alias.Scope) *front {
	outer, ok := s.(*ir.Do)
	if !ok || len(outer.Body) != 1 {
		return nil
	}
	inner, ok := outer.Body[0].(*ir.Do)
	if !ok {
		return nil
	}
	rows, rowsOK := asCounted(outer)
	columns, columnsOK := asCounted(inner)
	for _, c := range []counted{rows, columns} {
		if !rowsOK || !columnsOK || c.direction() == 0 || c.Var.Type.Kind != ir.Int32.Kind || !isPlain(c.Var) {
			return nil
		}
	}
	trips := variationOf(rows.Var, outer.Body)
	if !trips.isFixed(inner.From) || !trips.isFixed(inner.To) || !columns.recurs(aliases) || arithmeticIn(inner.Body, trips) > mostWaitingWork {
		return nil
	}
	body, ok := inlined(inner.Body, p)
	calls := false
	eachExpr(body, func(e ir.Expr) bool {
		calls = calls || isCall(e) || ir.Root(e) != nil && ir.Root(e).Is(ir.Volatile|ir.Asynchronous)
		return true
	})
	if !ok || calls {
		return nil
	}
	trips = variationOf(rows.Var, body)
	trips.changes[columns.Var]++
	return &front{Where: outer.Where, rows: rows, columns: columns, body: body, trips: trips, lag: 1}
}

// keepsScalars reports whether each scalar that the body sets is a total, or is set in every trip before it is read.
func (f *front) keepsScalars(sums []total, aliases *alias.Scope) bool {
	totals, exposed := append(extremesOf(f.trips, f.body, aliases), sums...), exposedIn(f.body)
	doors := sideDoorsOf(f.body, aliases)
	for v := range assigned(f.body) {
		switch {
		case v.Rank() > 0 || !v.Type.IsValue() || f.trips.own[v] || isCounterOfLoop(v, f.body):
		case slices.ContainsFunc(totals, func(t total) bool { return ir.Root(t.variable) == v }):
		case v == f.rows.Var || v == f.columns.Var || slices.Contains(exposed, v) || !isReplacedBy(f.body, v) || doors.leadTo(v):
			return false
		}
	}
	return true
}

func isCounterOfLoop(v *ir.Var, body []ir.Stmt) (found bool) {
	for loop := range ir.All[*ir.Loop](body) {
		found = found || slices.ContainsFunc(loop.Ranges, func(r ir.Range) bool { return r.Var == v })
	}
	return found
}

// chooseLag finds how far a row must be behind to come to each element after the rows before it have.
func (f *front) chooseLag(sums []total, aliases *alias.Scope) bool {
	elements, few := elementsIn(f.body, mostElements)
	mayChangeScalar := scalarsAmongElements(f.body, aliases)
	for s := range ir.All[*ir.Assign](f.body) {
		if _, whole := s.To.(*ir.VarRef); whole || slices.ContainsFunc(sums, func(t total) bool { return t.steps[s] != nil }) {
			continue
		}
		set, ok := s.To.(*ir.Index)
		if !ok || !isName(set.Base) || mayChangeScalar(set) || slices.ContainsFunc(elements, func(other ir.Expr) bool {
			return aliases.MayOverlap(set.Base, wholeOf(other)) && !f.keepsOrder(set, other)
		}) {
			return false
		}
	}
	return few && f.lag <= mostLag
}

// keepsOrder lengthens the lag so that the trips in which two elements are the same stay in order, and reports whether it can.
func (f *front) keepsOrder(set *ir.Index, e ir.Expr) bool {
	other, ok := e.(*ir.Index)
	if !ok || !ir.SameExpr(set.Base, other.Base) {
		return false
	}
	distances := map[*ir.Var]int64{}
	for d, sub := range set.Subs {
		distance, known := distanceBetween(sub.Index, other.Subs[d].Index)
		if known && distance != 0 && f.trips.isFixed(sub.Index) {
			return true
		}
		for _, c := range []counted{f.rows, f.columns} {
			if known && isOffsetFrom(sub.Index, c.Var, f.trips.isFixed) {
				distances[c.Var] = distance * c.direction()
			}
		}
	}
	rows, columns := distances[f.rows.Var], distances[f.columns.Var]
	if rows < 0 {
		rows, columns = -rows, -columns
	}
	if rows > 0 {
		f.lag = max(f.lag, -columns)
	}
	return len(distances) == 2
}

func (f *front) variable(list *[]ir.Stmt, name string, value ir.Expr) ir.Expr {
	return newVariable(list, f.At, name, value)
}

// count returns a loop from first to last, whose body is what write makes of the index.
func (f *front) count(first, last ir.Expr, write func(ir.Expr) []ir.Stmt) *ir.Loop {
	index := ir.Ref(f.At, ir.Temp("k", ir.Int64))
	return &ir.Loop{Where: f.Where, Ranges: []ir.Range{{Var: index.Var, From: first, To: last}}, Body: write(index)}
}

// advance gives a loop's variable the value that it has after some trips.
func (f *front) advance(c counted, from, trips ir.Expr) ir.Stmt {
	return ir.Set(f.At, ir.Ref(f.At, c.Var), ir.As(c.Var.Type, ir.Plus(ir.As(ir.Int64, from), ir.Times(trips, ir.I64(c.direction())))))
}

// build leaves a small nest as it is. The terms of sums wait in an array until their rows are done.
func (f *front) build(original *ir.Do, sums []total) ir.Stmt {
	zero, one, lag := ir.I64(0), ir.I64(1), ir.I64(f.lag)
	original.From, original.To = f.variable(&f.list, "from", original.From), f.variable(&f.list, "to", original.To)
	rows := f.variable(&f.list, "rows", ir.TripCount(original.From, original.To, original.Step))
	// The inner limits are read only if the program would read them.
	columns := f.variable(&f.list, "columns", ir.Pick(ir.Binary(ir.Greater, rows, one), ir.TripCount(f.columns.From, f.columns.To, f.columns.Step), zero))

	var sweep []ir.Stmt
	row, column := f.variable(&sweep, "row", zero), f.variable(&sweep, "column", zero)
	start, adds := extractTerms(f.body, sums, func(t ir.Type) ir.Expr {
		terms := ir.Temp("terms", t, ir.I64(frontRows), columns)
		sweep = append(sweep, &ir.Declare{Where: f.Where, Var: terms})
		return ir.ElementAt(ir.Ref(f.At, terms), []ir.Expr{row, column})
	})
	sweep = append(sweep, f.count(zero, ir.Binary(ir.Div, ir.Minus(rows, one), ir.I64(frontRows)), func(block ir.Expr) (list []ir.Stmt) {
		first := f.variable(&list, "first", ir.Times(block, ir.I64(frontRows)))
		last := f.variable(&list, "last", ir.Minus(ir.Binary(ir.Min, ir.Minus(rows, first), ir.I64(frontRows)), one))
		list = append(list, f.count(zero, ir.Plus(ir.Minus(columns, one), ir.Times(last, lag)), func(time ir.Expr) []ir.Stmt {
			done := ir.Binary(ir.Div, ir.Binary(ir.Max, ir.Plus(ir.Minus(time, columns), lag), zero), lag)
			lanes := f.count(done, ir.Binary(ir.Min, last, ir.Binary(ir.Div, time, lag)), func(lane ir.Expr) []ir.Stmt {
				return slices.Concat([]ir.Stmt{
					ir.Set(f.At, row, lane), ir.Set(f.At, column, ir.Minus(time, ir.Times(lane, lag))),
					f.advance(f.rows, original.From, ir.Plus(first, row)), f.advance(f.columns, f.columns.From, column),
				}, start, f.body)
			})
			lanes.Advice = ir.StayScalar
			return []ir.Stmt{lanes}
		}))
		return append(list, f.count(zero, last, func(lane ir.Expr) []ir.Stmt {
			return []ir.Stmt{f.count(zero, ir.Minus(columns, one), func(k ir.Expr) []ir.Stmt {
				return append([]ir.Stmt{ir.Set(f.At, row, lane), ir.Set(f.At, column, k)}, adds...)
			})}
		}))
	}), f.advance(f.rows, original.From, rows), f.advance(f.columns, f.columns.From, columns))
	isLarge := ir.Binary(ir.GreaterEqual, columns, ir.I64(shortestRow))
	return &ir.Block{Where: f.Where, Body: append(f.list, &ir.If{Where: f.Where, Cond: isLarge, Then: sweep, Else: []ir.Stmt{original}})}
}
