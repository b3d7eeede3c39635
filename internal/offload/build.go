package offload

import (
	"slices"
	"strings"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// hints are the clauses whose values cannot change what a program computes here.
var hints = []directive.ClauseKind{
	directive.ACCAsync, directive.ACCWait, directive.ACCNumWorkers, directive.ACCVectorLength,
	directive.ACCGang, directive.ACCWorker, directive.ACCVector,
}

func evaluateHints(d *ir.Directive) (list []ir.Stmt) {
	for _, c := range d.Clauses {
		if slices.Contains(hints, c.Kind) {
			list = append(append(list, evaluate(c.Value)...), evaluate(c.Args...)...)
		}
	}
	return list
}

// evaluate keeps the side effects of scalar expressions, any of which may be nil.
func evaluate(es ...ir.Expr) (list []ir.Stmt) {
	for _, e := range es {
		if ir.Contains(e, isImpureCall) {
			save(&list, "unused", e)
		}
	}
	return list
}

func isImpureCall(e ir.Expr) bool {
	call, ok := e.(*ir.Call)
	return ok && !call.Iface().Is(ir.Pure)
}

func callsIn(list []ir.Stmt) (calls []*ir.Call) {
	ir.EachExpr(list, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(x ir.Expr) bool {
			if call, ok := x.(*ir.Call); ok {
				calls = append(calls, call)
			}
			return true
		})
	})
	return calls
}

// suppliedPrefixes start the names of the procedures of the runtime and the intrinsic modules.
var suppliedPrefixes = []string{"omp_", "acc_", "ieee_", "ferry_"}

// mayBeUsers reports whether a procedure may be the program's own.
func mayBeUsers(p *ir.Proc) bool {
	return !p.Is(ir.Library|ir.Generated) && !slices.ContainsFunc(suppliedPrefixes, func(prefix string) bool {
		return strings.HasPrefix(p.Name, prefix) || strings.HasPrefix(strings.TrimLeft(p.LinkName, "_"), prefix)
	})
}

// save appends statements that keep the present value of a scalar, and returns that value.
func save(list *[]ir.Stmt, name string, e ir.Expr) ir.Expr {
	if e == nil || ir.IsConstant(e) {
		return e
	}
	return temporary(list, name, e)
}

// temporary appends statements that make a scalar variable with the value of e.
func temporary(list *[]ir.Stmt, name string, e ir.Expr) *ir.VarRef {
	ref := ir.Ref(e.Span(), ir.Temp(name, e.Type()))
	*list = append(*list, declare(e.Span(), ref.Var), ir.Set(e.Span(), ref, e))
	return ref
}

// cellLike returns a pointer or an allocatable of the type and rank of e.
func cellLike(name string, e ir.Expr, attr ir.Attr) *ir.Var {
	v := &ir.Var{Name: name, At: e.Span(), Type: e.Type(), Attrs: attr | ir.Synthetic, Dims: make([]ir.Dim, e.Rank())}
	if e.Rank() > 0 {
		v.Form = ir.Deferred
	}
	if v.Type.Category == ir.Character && v.Type.Len == ir.Unknown {
		v.Attrs |= ir.DeferredLen
	}
	return v
}

// associate returns an Associate, without a body, that names the data of a designator.
func associate(selector ir.Expr, attrs ir.Attr) *ir.Associate {
	v := cellLike(ir.Spelling(selector), selector, attrs)
	v.Storage, v.Attrs = ir.Associated, v.Attrs&^ir.DeferredLen
	if ir.IsSimplyContiguous(selector) {
		v.Attrs |= ir.Contiguous
	}
	return &ir.Associate{Where: ir.At(selector.Span()), Var: v, Selector: selector}
}

func i32(n int64) ir.Expr { return ir.Int(ir.Int32, n) }

func nonzero(e ir.Expr) ir.Expr { return ir.Binary(ir.NotEqual, e, ir.Int(e.Type(), 0)) }

func orElse(e, fallback ir.Expr) ir.Expr {
	if e == nil {
		return fallback
	}
	return e
}

// lesser returns the lesser of two limits, either of which may be nil.
func lesser(a, b ir.Expr) ir.Expr {
	if a == nil || b == nil {
		return orElse(a, b)
	}
	return ir.Binary(ir.Min, a, b)
}

// indexAfter returns the value of a loop's index after k iterations. step may be nil.
func indexAfter(from, step, k ir.Expr) ir.Expr {
	return ir.As(from.Type(), ir.Plus(ir.As(ir.Int64, from), ir.Times(k, ir.As(ir.Int64, orElse(step, ir.I64(1))))))
}

// libompCall calls an entry point whose first arguments are a location and the thread's global number.
func libompCall(at source.Span, name string, result ir.Type, args ...ir.Expr) *ir.Call {
	thread := ir.Runtime(at, "__kmpc_global_thread_num", ir.Int32, ir.NullAddress())
	return ir.Runtime(at, "__kmpc_"+name, result, append([]ir.Expr{ir.NullAddress(), thread}, args...)...)
}

func libompStmt(at source.Span, name string, args ...ir.Expr) ir.Stmt {
	return &ir.CallStmt{Where: ir.At(at), Call: libompCall(at, name, ir.Type{}, args...)}
}

func jump(at source.Span, to *ir.Label) ir.Stmt { return &ir.Goto{Where: ir.At(at), To: to} }

func stmts(list ...ir.Stmt) []ir.Stmt { return list }

// block makes a scope of the statements, unless there is just one that needs none.
func block(at source.Span, list ...ir.Stmt) ir.Stmt {
	if len(list) == 1 {
		switch list[0].(type) {
		case *ir.Declare, *ir.Defer, *ir.Label:
		default:
			return list[0]
		}
	}
	return &ir.Block{Where: ir.At(at), Body: list}
}

func declare(at source.Span, v *ir.Var) ir.Stmt { return &ir.Declare{Where: ir.At(at), Var: v} }

// when runs body if cond, which may be nil, holds.
func when(at source.Span, cond ir.Expr, body ...ir.Stmt) []ir.Stmt {
	if cond == nil || len(body) == 0 {
		return body
	}
	return stmts(&ir.If{Where: ir.At(at), Cond: cond, Then: body})
}

// both returns a and then b. Either may be nil, which stands for true.
func both(a, b ir.Expr) ir.Expr {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return ir.Pick(a, b, ir.Truth(false))
}

// argAs returns the argument of a clause as a value of type t, or nil.
func argAs(t ir.Type, d *ir.Directive, kind directive.ClauseKind) ir.Expr {
	if e := d.Arg(kind); e != nil {
		return ir.As(t, e)
	}
	return nil
}

// transfer gives to the value of from, or for a pointer its association.
func transfer(at source.Span, to, from ir.Expr) ir.Stmt {
	if v := ir.Named(to); v != nil && v.Is(ir.IsPointer) {
		return &ir.PointAt{Where: ir.At(at), Pointer: to, Target: from}
	}
	return ir.Set(at, to, from)
}

func leafOf(d *ir.Directive) directive.Leaf { return d.Def.Leaves[0] }

func hasLeaf(d *ir.Directive, leaves ...directive.Leaf) bool {
	return slices.ContainsFunc(leaves, d.Def.Has)
}

func isAtomic(d *ir.Directive) bool {
	return hasLeaf(d, directive.LeafACCAtomic, directive.LeafOMPAtomic)
}

// containsDirective reports whether list holds one of the leaves, at any depth.
func containsDirective(list []ir.Stmt, leaves ...directive.Leaf) bool {
	for d := range ir.All[*ir.Directive](list) {
		if hasLeaf(d, leaves...) {
			return true
		}
	}
	return false
}

// addClause writes on d a clause that a default implies.
func addClause(d *ir.Directive, kind directive.ClauseKind, args ...ir.Expr) *ir.Clause {
	c := &ir.Clause{Where: d.Where, Kind: kind, Args: args}
	d.Clauses = append(d.Clauses, c)
	return c
}

func dropClauses(d *ir.Directive, kinds ...directive.ClauseKind) {
	d.Clauses = slices.DeleteFunc(d.Clauses, func(c *ir.Clause) bool { return slices.Contains(kinds, c.Kind) })
}

// named returns the variables that the items of some clauses start from.
func named(d *ir.Directive, kinds ...directive.ClauseKind) map[*ir.Var]bool {
	vars := map[*ir.Var]bool{}
	for _, item := range d.Items(kinds...) {
		vars[ir.Root(item)] = true
	}
	return vars
}

// wholeVar returns the variable that e is the whole of, or nil.
func wholeVar(e ir.Expr) *ir.Var {
	if ref, ok := e.(*ir.VarRef); ok {
		return ref.Var
	}
	return nil
}

// isScalar reports whether v is what both models call a scalar: a plain number or logical.
func isScalar(v *ir.Var) bool {
	return v.Rank() == 0 && v.Form != ir.AssumedRank && !v.IsIndirect() && v.Storage != ir.Associated &&
		(v.Type.IsNumeric() || v.Type.Category == ir.Logical)
}
