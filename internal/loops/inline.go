package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// Limits on what is copied into a loop.
const (
	deepestCall    = 3
	mostStatements = 600
	// deepestNest bounds the analyses of a loop, some of which take time that grows with the cube of its depth.
	deepestNest = 32
)

// copier copies statements, giving each declaration a new variable. It fails on whatever the pass does not understand.
type copier struct {
	vars   map[*ir.Var]*ir.Var
	actual map[*ir.Var]ir.Expr // of each dummy
	labels map[*ir.Label]*ir.Label
	depth  int
	*progress
}

type progress struct {
	caller     *ir.Proc
	statements int
	wasted     int // statements of the functions that could not be spelled out
	failed     bool
	steps      bool // see withSteps
}

// inlined returns a copy of a loop's body in which procedures that have loops are spelled out.
func inlined(body []ir.Stmt, caller *ir.Proc) (copied []ir.Stmt, ok bool) {
	return (&progress{caller: caller}).copy(body)
}

func (p *progress) copy(body []ir.Stmt) (copied []ir.Stmt, ok bool) {
	if isDeeperThan(body, deepestNest) {
		return nil, false
	}
	copied = newCopier(p, body, 0).list(body)
	return copied, !p.failed
}

// isDeeperThan reports whether the statements have more loops than depth inside one another.
func isDeeperThan(list []ir.Stmt, depth int) (deeper bool) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		switch s.(type) {
		case *ir.Do, *ir.While, *ir.Loop:
			ir.Parts(s, ir.Visitor{List: func(body *[]ir.Stmt) { deeper = deeper || depth == 0 || isDeeperThan(*body, depth-1) }})
			return false
		}
		return !deeper
	})
	return deeper
}

func newCopier(p *progress, body []ir.Stmt, depth int) *copier {
	c := &copier{vars: map[*ir.Var]*ir.Var{}, actual: map[*ir.Var]ir.Expr{}, labels: map[*ir.Label]*ir.Label{}, depth: depth, progress: p}
	for label := range ir.All[*ir.Label](body) {
		c.labels[label] = &ir.Label{Where: label.Where, Name: label.Name}
	}
	return c
}

func (c *copier) require(holds bool) { c.failed = c.failed || !holds }

func (c *copier) list(list []ir.Stmt) (copied []ir.Stmt) {
	for _, s := range list {
		c.statements++
		if c.require(c.statements <= mostStatements); c.failed {
			return nil
		}
		if d, ok := s.(*ir.Declare); !ok || c.actual[d.Var] == nil {
			copied = append(copied, c.stmt(s))
		}
	}
	return copied
}

func (c *copier) stmt(s ir.Stmt) ir.Stmt {
	switch s := s.(type) {
	case *ir.Declare:
		return &ir.Declare{Where: s.Where, Var: c.declare(s.Var)}
	case *ir.Assign:
		var calls []ir.Stmt
		set := ir.Set(s.At, c.expr(s.To), c.withoutCalls(c.expr(s.From), &calls))
		return after(calls, set)
	case *ir.While:
		return &ir.While{Where: s.Where, Cond: c.expr(s.Cond), Body: c.list(s.Body)}
	case *ir.Block:
		return &ir.Block{Where: s.Where, Body: c.list(s.Body)}
	case *ir.If:
		var calls []ir.Stmt
		cond := c.expr(s.Cond)
		if c.steps && callsImpure(cond) {
			cond = c.withoutCalls(cond, &calls)
		}
		return after(calls, &ir.If{Where: s.Where, Cond: cond, Then: c.list(s.Then), Else: c.list(s.Else)})
	case *ir.Do:
		do := &ir.Do{Where: s.Where, Var: c.expr(s.Var), From: c.expr(s.From), To: c.expr(s.To), Step: c.expr(s.Step), Body: c.list(s.Body)}
		if s.Advice != ir.InLanes { // which rests on the body as it is now
			do.Advice = s.Advice
		}
		return do
	case *ir.Loop:
		loop := &ir.Loop{Where: s.Where, Independent: s.Independent}
		for _, r := range s.Ranges {
			loop.Ranges = append(loop.Ranges, ir.Range{From: c.expr(r.From), To: c.expr(r.To), Step: c.expr(r.Step), Var: c.declare(r.Var)})
		}
		loop.Body = c.list(s.Body)
		return loop
	case *ir.Label:
		return c.labels[s]
	case *ir.Goto:
		c.require(c.labels[s.To] != nil)
		return &ir.Goto{Where: s.Where, To: c.labels[s.To]}
	case *ir.CallStmt:
		call := &ir.CallStmt{Where: s.Where, Call: ir.MapOperands(s.Call, c.expr).(*ir.Call), Result: c.expr(s.Result)}
		if callee := bodyOf(s.Call); callee != nil && callee.Result == nil && isFitToCopy(callee) && hasInnerWork(callee.Body) {
			return c.inline(call, callee)
		}
		if callee := c.step(call.Call); callee != nil && (callee.Result == nil || returnsSmall(callee, call.Result)) {
			if body := c.tryInline(call, callee); body != nil {
				return body
			}
		}
		c.require(s.Call.Iface().Is(ir.Pure | ir.NoReturn))
		return call
	}
	c.failed = true
	return s
}

func after(calls []ir.Stmt, s ir.Stmt) ir.Stmt {
	if len(calls) == 0 {
		return s
	}
	return &ir.Block{Where: ir.At(s.Span()), Body: append(calls, s)}
}

// withoutCalls moves the steps, and the functions with loops, that e is sure to call to statements before it.
func (c *copier) withoutCalls(e ir.Expr, before *[]ir.Stmt) ir.Expr {
	if op, ok := e.(*ir.Operation); ok && op.Op != ir.Choose {
		return ir.MapOperands(e, func(e ir.Expr) ir.Expr { return c.withoutCalls(e, before) })
	}
	call, ok := e.(*ir.Call)
	if !ok {
		return e
	}
	callee := c.step(call)
	if callee == nil && call.Iface().Is(ir.Pure) {
		callee = loopingFunction(e)
	}
	if callee == nil {
		return e
	}
	at, result := ir.At(e.Span()), ir.Ref(e.Span(), ir.Temp(callee.Name, e.Type()))
	body := c.tryInline(&ir.CallStmt{Where: at, Call: call, Result: result}, callee)
	if body == nil {
		return e
	}
	*before = append(*before, &ir.Declare{Where: at, Var: result.Var}, body)
	return result
}

// tryInline returns nil for a procedure that cannot be spelled out. If that is pure, it can still be called.
func (c *copier) tryInline(call *ir.CallStmt, callee *ir.Proc) ir.Stmt {
	if c.failed || c.wasted > mostStatements {
		return nil
	}
	attempt, trial := *c, *c.progress
	attempt.progress = &trial
	body := attempt.inline(call, callee)
	if c.wasted = attempt.wasted; attempt.failed {
		c.wasted += attempt.statements - c.statements
		return nil
	}
	c.statements = attempt.statements
	return body
}

func (c *copier) canHold(v *ir.Var) bool {
	return v.Type.IsValue() || c.steps && v.Rank() == 0 && v.Storage == ir.Local && isSmallRecord(v.Type)
}

func (c *copier) declare(v *ir.Var) *ir.Var {
	c.require(c.canHold(v) && !v.IsIndirect() && !v.Is(ir.Shared|ir.Target|ir.Volatile|ir.Asynchronous))
	fresh := *v
	// The lanes may end up sharing it, which only a Synthetic array may be in an independent loop.
	fresh.Attrs |= ir.Synthetic
	fresh.Dims = slices.Clone(v.Dims)
	for d, dim := range v.Dims {
		fresh.Dims[d] = ir.Dim{Lower: c.expr(dim.Lower), Upper: c.expr(dim.Upper)}
	}
	c.vars[v] = &fresh
	return &fresh
}

func (c *copier) expr(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case nil:
		return nil
	case *ir.VarRef:
		if actual := c.actual[e.Var]; actual != nil {
			c.require(e.Rank() == 0)
			return actual
		}
		if v := c.vars[e.Var]; v != nil {
			return ir.Ref(e.At, v)
		}
	case *ir.Index:
		if dummy := c.dummy(e.Base); dummy != nil {
			return c.element(dummy, e.Subs)
		}
	case *ir.Component:
		if dummy := c.dummy(e.Base); dummy != nil {
			if value, constant := c.actual[dummy].(*ir.RecordValue); constant {
				return fieldOf(value, e.Field)
			}
		}
	case *ir.Query:
		if dummy := c.dummy(e.Object); dummy != nil {
			return c.query(dummy, e)
		}
		if d, constant := ir.IntValue(e.Dim); constant && e.What == ir.ExtentOf && ir.Parent(e.Object) != nil {
			return ir.SectionExtent(c.expr(e.Object), int(d-1))
		}
	case *ir.Call:
		c.require(c.steps || e.Iface().Is(ir.Pure))
	case *ir.Operation:
		if e.Op == ir.Convert && e.Of.Category == ir.Integer && e.Args[0].Type().Category == ir.Integer && e.Rank() == 0 && e.Of.Kind >= ir.Int32.Kind {
			// The size of an argument may turn out to be a constant.
			operand := c.expr(e.Args[0])
			if n, constant := ir.IntValue(operand); constant && int64(int32(n)) == n {
				return ir.Int(e.Of, n)
			}
			return ir.MapOperands(e, func(ir.Expr) ir.Expr { return operand })
		}
	case *ir.Deref:
		c.failed = true
	default:
	}
	return ir.MapOperands(e, c.expr)
}

func (c *copier) dummy(e ir.Expr) *ir.Var {
	if ref, ok := e.(*ir.VarRef); ok && c.actual[ref.Var] != nil {
		return ref.Var
	}
	return nil
}

func (c *copier) element(dummy *ir.Var, subs []ir.Subscript) ir.Expr {
	at := make([]ir.Expr, len(subs))
	for d, sub := range subs {
		lower, constant := dummy.Dims[d].ConstantLower()
		if c.require(constant && sub.Index != nil); c.failed {
			return c.actual[dummy]
		}
		at[d] = ir.Minus(ir.As(ir.Int64, c.expr(sub.Index)), ir.I64(lower))
	}
	return ir.ElementAt(c.actual[dummy], at)
}

func (c *copier) query(dummy *ir.Var, q *ir.Query) ir.Expr {
	d, _ := ir.IntValue(q.Dim)
	if c.require(q.What == ir.ExtentOf && dummy.Form != ir.AssumedSize); c.failed {
		return q
	}
	if dummy.Form == ir.AssumedShape {
		return ir.SectionExtent(c.actual[dummy], int(d-1))
	}
	lower, constant := dummy.Dims[d-1].ConstantLower()
	upper := dummy.Dims[d-1].Upper
	ref, named := upper.(*ir.VarRef)
	c.require(constant && (ir.IsConstant(upper) || named && ref.Var.Intent() == ir.IntentIn))
	return ir.TripCount(ir.I64(lower), c.expr(upper), nil)
}

// inline puts each argument's own designator in the place of its dummy, as passing it by reference does.
func (c *copier) inline(call *ir.CallStmt, callee *ir.Proc) ir.Stmt {
	reachable := callee.Host == nil || callee.Host.Is(ir.Main)
	c.require(reachable && callee != c.caller && c.depth < deepestCall && !call.Call.Iface().Is(ir.Implicit))
	inner, block := newCopier(c.progress, callee.Body, c.depth+1), &ir.Block{Where: call.Where}
	for i, dummy := range callee.Params {
		if c.require(!c.failed && canStandFor(call.Call.Args[i], dummy)); c.failed {
			return call
		}
		arg := call.Call.Args[i]
		if dummy.Rank() == 0 && (dummy.Is(ir.ByValue) || !ir.IsDesignator(arg) && !isSmallConstant(arg)) {
			value := ir.Ref(call.At, ir.Temp(dummy.Name, dummy.Type))
			block.Body, arg = append(block.Body, &ir.Declare{Where: call.Where, Var: value.Var}, ir.Set(call.At, value, arg)), value
		}
		inner.actual[dummy] = arg
	}
	if callee.Result != nil {
		c.require(isDeclaredAlike(callee.Result.Type, call.Result.Type()) && !callee.ReturnsCell() && c.canHold(callee.Result) && !callee.Result.Is(ir.Shared|ir.Target|ir.Volatile))
		inner.actual[callee.Result] = call.Result
	}
	body := inner.list(callee.Body)
	// A subscript is evaluated at each use now, not once at the call.
	c.require(!c.failed && !maySetSubscripts(body, call.Call.Args))
	block.Body = append(block.Body, body...)
	return block
}

// maySetSubscripts reports whether the statements may change, by any name, what a subscript of one of the designators reads.
func maySetSubscripts(list []ir.Stmt, designators []ir.Expr) (may bool) {
	var set []ir.Expr
	for s := range ir.All[ir.Stmt](list) {
		if assignment, ok := s.(*ir.Assign); ok {
			set = append(set, wholeOf(assignment.To))
		}
		eachChanged(s, func(v *ir.Var) { set = append(set, ir.Ref(v.At, v)) })
	}
	isSet := func(read ir.Expr) bool {
		return ir.IsDesignator(read) && read.Type().IsValue() && slices.ContainsFunc(set, func(to ir.Expr) bool { return mayShareStorage(to, wholeOf(read)) })
	}
	for _, e := range designators {
		for ; ir.IsDesignator(e); e = ir.Parent(e) {
			if element, ok := e.(*ir.Index); ok {
				for _, sub := range element.Subs {
					may = may || slices.ContainsFunc([]ir.Expr{sub.Index, sub.From, sub.To, sub.Step}, func(e ir.Expr) bool { return ir.Contains(e, isSet) })
				}
			}
		}
	}
	return may
}

func mayShareStorage(written, read ir.Expr) bool {
	return (written.Type().Same(read.Type()) || !written.Type().IsValue()) && new(alias.Scope).MayOverlap(written, read)
}

// isDeclaredAlike reports whether two types are the same, and have the very same components. Sequence types need not.
func isDeclaredAlike(a, b ir.Type) bool {
	return a.Same(b) && (a.Category != ir.Record || a.Record == b.Record)
}

// canStandFor reports whether the elements of a dummy are simply those of its argument.
func canStandFor(arg ir.Expr, dummy *ir.Var) bool {
	if arg == nil || dummy.IsIndirect() || dummy.Is(ir.Optional|ir.Shared|ir.Volatile|ir.Asynchronous) || dummy.Form == ir.AssumedRank {
		return false
	}
	t := dummy.Type
	plain := t.IsNumeric() || t.Category == ir.Logical || t.Category == ir.Record && !t.Class && !arg.Type().Class && !dummy.Is(ir.ByValue)
	calls := ir.IsDesignator(arg) && ir.Contains(arg, func(e ir.Expr) bool { _, call := e.(*ir.Call); return call })
	sameShape := arg.Rank() == dummy.Rank() && (dummy.Rank() <= 1 || dummy.Form == ir.AssumedShape)
	return plain && isDeclaredAlike(t, arg.Type()) && sameShape && !calls && (ir.IsDesignator(arg) || isSmallConstant(arg) || arg.Rank() == 0 && t.IsValue())
}
