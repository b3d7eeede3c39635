package offload

import (
	"fmt"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/directive"
	"ferry/internal/flow"
	"ferry/internal/ir"
)

// loopTest decides whether the iterations of one loop can run at the same time.
type loopTest struct {
	*pass
	d       *ir.Directive
	loop    ir.Stmt
	indices []*ir.Var
	used    *usage
	varying map[*ir.Var]bool // may differ from one iteration to another
	clauses []*ir.Clause     // what the scalars need
	arrays  []*use           // written, and not made private
}

// parallelizes reports whether the loop of d can be shared, and if so adds the clauses that its scalars need.
// If the program asserts that its iterations are independent, only the scalars are examined.
func (p *pass) parallelizes(d *ir.Directive, asserted bool) bool {
	loop, _ := p.governed(d.Body)
	if loop == nil {
		p.log.Remark(d.At, "the loop stays sequential: it is not a counted loop")
		return false
	}
	t := p.newLoopTest(d, loop)
	if reason := t.obstacle(asserted); reason != "" {
		p.log.Remark(d.At, "the loop stays sequential: %s", reason)
		return false
	}
	if !asserted && !p.innerLoopsPass(d, loop) {
		dropClauses(d, directive.ACCCollapse, directive.ACCTile)
	}
	for _, c := range t.clauses {
		if !t.used.of[ir.Root(c.Args[0])].counter {
			p.log.Remark(d.At, "'%s' gets an implicit %s clause", ir.Spelling(c.Args[0]), c.Kind)
		}
	}
	d.Clauses = append(d.Clauses, t.clauses...)
	return true
}

// innerLoopsPass reports whether the other loops that d collapses carry no dependence either.
func (p *pass) innerLoopsPass(d *ir.Directive, loop ir.Stmt) bool {
	for range depthOf(d) - 1 {
		if loop, _ = p.governed(bodyOf(loop)); loop == nil {
			return true
		}
		if p.newLoopTest(d, loop).obstacle(false) != "" {
			return false
		}
	}
	return true
}

func (p *pass) newLoopTest(d *ir.Directive, loop ir.Stmt) *loopTest {
	t := &loopTest{pass: p, d: d, loop: loop, used: p.usageOf(bodyOf(loop)), varying: map[*ir.Var]bool{}}
	if do, ok := loop.(*ir.Do); ok {
		t.indices = []*ir.Var{ir.Root(do.Var)}
	} else {
		for _, r := range loop.(*ir.Loop).Ranges {
			t.indices = append(t.indices, r.Var)
		}
	}
	for _, v := range slices.Concat(t.indices, t.used.inside) {
		t.varying[v] = true
	}
	for _, u := range t.used.vars {
		t.varying[u.v] = t.varying[u.v] || u.does(writes)
	}
	return t
}

// obstacle returns what keeps the loop sequential, or "".
func (t *loopTest) obstacle(asserted bool) string {
	loop, concurrent := t.loop.(*ir.Loop)
	if reason := t.controlObstacle(asserted || concurrent); reason != "" {
		return reason
	}
	if reason := t.settleScalars(asserted); reason != "" || asserted {
		return reason
	}
	scope := t.scope()
	for _, c := range t.clauses {
		if t.hasOtherName(scope, c.Args[0]) {
			return fmt.Sprintf("'%s' may be reached by another name", ir.Spelling(c.Args[0]))
		}
	}
	switch {
	case !concurrent:
		return t.arrayObstacle(scope)
	case !loop.Independent:
		return "its iterations may use an outer array as scratch space"
	}
	return ""
}

func (t *loopTest) controlObstacle(trusted bool) string {
	if branchOut(bodyOf(t.loop)) != nil {
		return "a branch leaves it"
	}
	if trusted {
		return ""
	}
	for range ir.All[*ir.IO](bodyOf(t.loop)) {
		return "it does input or output"
	}
	if t.used.impure {
		return "it calls a procedure that is not pure, or uses a bare address"
	}
	return ""
}

// settleScalars finds a clause for each scalar that the loop writes, and collects the other written variables.
func (t *loopTest) settleScalars(asserted bool) string {
	listed := named(t.d, slices.Concat(copyingClauses, reductionClauses)...)
	var scalars []*ir.Var
	for _, u := range t.used.vars {
		plain := slices.ContainsFunc(u.accesses, func(a access) bool { return a.how&atomically == 0 && a.how&writes != 0 })
		switch {
		case !u.does(writes) || listed[u.v] || slices.Contains(t.indices, u.v) || !plain && asserted:
		case isScalar(u.v) || u.v.Is(ir.IsPointer) && u.does(repoints) || u.v.Rank() == 0 && !u.v.IsIndirect() && u.v.Type.Category == ir.Character:
			scalars = append(scalars, u.v)
		default:
			t.arrays = append(t.arrays, u)
		}
	}
	fate := fates(bodyOf(t.loop), scalars...)
	live := t.liveAfter(t.loop, slices.DeleteFunc(slices.Clone(scalars), func(v *ir.Var) bool { return fate[v].Exposed || t.used.of[v].counter }))
	for _, v := range scalars {
		if !t.settle(t.used.of[v], fate[v], live[v], asserted) {
			return fmt.Sprintf("'%s' carries a value from one iteration to another, or out of the loop", v.Name)
		}
	}
	return ""
}

func (t *loopTest) settle(u *use, f flow.Fate, live, asserted bool) bool {
	c := &ir.Clause{Where: t.d.Where, Kind: directive.ACCPrivate, Args: []ir.Expr{ir.Ref(t.d.At, u.v)}}
	switch {
	case u.v.Is(ir.IsPointer) && !asserted && !isConcurrent(t.loop):
		return false
	case f.Exposed:
		if c.Kind, c.Op = directive.ACCReduction, impliedReduction(u); c.Op == 0 || !isScalar(u.v) {
			return false
		}
	case u.counter || !live:
	case f.Replaced:
		c.Kind = directive.OMPLastprivate
	default:
		// A flag that the loop only sets may stay shared. DO CONCURRENT leaves a scalar undefined if several iterations set it.
		return !u.does(reads) && (asserted || isConcurrent(t.loop))
	}
	t.clauses = append(t.clauses, c)
	return true
}

func (t *loopTest) varies(e ir.Expr) bool {
	return ir.Contains(e, func(x ir.Expr) bool {
		_, isCall := x.(*ir.Call)
		return isCall || t.varying[wholeVar(x)]
	})
}

func (t *loopTest) scope() *alias.Scope {
	scope := new(alias.Scope)
	for v, selector := range t.selectors {
		scope.Bind(v, selector)
	}
	for v, varies := range t.varying {
		if varies {
			scope.Vary(v)
		}
	}
	return scope
}

// hasOtherName reports whether the loop may use a scalar in a way that a private copy would not stand in for.
func (t *loopTest) hasOtherName(scope *alias.Scope, scalar ir.Expr) bool {
	v := ir.Root(scalar)
	return t.calleeMayRead(scope, scalar) || !v.Is(ir.IsPointer) && slices.ContainsFunc(t.used.vars, func(u *use) bool {
		return u.v != v && slices.ContainsFunc(u.accesses, func(a access) bool { return scope.MayOverlap(scalar, a.designator) })
	})
}

func (t *loopTest) arrayObstacle(scope *alias.Scope) string {
	subscripts := t.newSubscriptTest(t.loop.(*ir.Do))
	for _, u := range t.arrays {
		for _, w := range slices.Concat(u.accesses, t.innerReductions(u.v)) {
			if w.how&writes == 0 {
				continue
			}
			if t.calleeMayRead(scope, w.designator) {
				return fmt.Sprintf("a procedure that it calls may read '%s'", u.v.Name)
			}
			if other := subscripts.conflict(scope, w); other != nil {
				return dependence(ir.Spelling(w.designator), ir.Spelling(other))
			}
		}
	}
	return ""
}

// innerReductions returns the stores that end them, which reach all that a clause names, whatever its loop updates.
func (t *loopTest) innerReductions(v *ir.Var) (stores []access) {
	for d := range ir.All[*ir.Directive](bodyOf(t.loop)) {
		for _, item := range d.Items(reductionClauses...) {
			if ir.Root(item) == v {
				stores = append(stores, access{item, reads | writes, d})
			}
		}
	}
	return stores
}

// calleeMayRead reports whether a procedure that the loop calls can reach e other than through its arguments.
func (t *loopTest) calleeMayRead(scope *alias.Scope, e ir.Expr) bool {
	if !t.used.calls || !scope.CalleeMayTouch(e) {
		return false
	}
	seen := map[*ir.Proc]bool{}
	var reaches func(*ir.Call) bool
	reaches = func(call *ir.Call) bool {
		callee, direct := call.Callee.(*ir.ProcRef)
		if !direct || callee.Proc.Is(ir.Library) {
			return !direct
		}
		proc := t.defined[callee.Proc.LinkName]
		if proc == nil || seen[proc] {
			return proc == nil
		}
		seen[proc] = true
		return takesFromOutside(proc, e) || slices.ContainsFunc(callsIn(proc.Body), reaches)
	}
	return slices.ContainsFunc(callsIn(bodyOf(t.loop)), reaches)
}

// takesFromOutside reports whether a procedure names the variable of e, or anything that could lead to it.
func takesFromOutside(proc *ir.Proc, e ir.Expr) (found bool) {
	root := ir.Root(e)
	if root.Storage == ir.Associated || root.Storage == ir.InArea {
		return true
	}
	ir.EachExpr(proc.Body, func(x *ir.Expr) {
		found = found || ir.Contains(*x, func(x ir.Expr) bool {
			_, bare := x.(*ir.Deref)
			v := ir.Named(x)
			return bare || v != nil && (v.Name == root.Name || v.Is(ir.IsPointer|ir.Target))
		})
	})
	return found
}

func dependence(written, other string) string {
	if written == other {
		return fmt.Sprintf("one iteration may write a part of '%s' that another uses", written)
	}
	return fmt.Sprintf("'%s', which it writes, may overlap '%s'", written, other)
}

// conflict returns a designator through which another iteration may reach what w writes, or nil.
func (t *subscriptTest) conflict(scope *alias.Scope, w access) ir.Expr {
	for _, u := range t.used.vars {
		for _, a := range u.accesses {
			if a.how == inquires && !u.does(repoints) || t.separates(w, a) {
				continue
			}
			if scope.MayOverlap(w.designator, a.designator) {
				return a.designator
			}
		}
	}
	return nil
}

// separates reports whether the subscripts of two accesses keep those of different iterations apart.
func (t *subscriptTest) separates(first, second access) bool {
	a, b := first.designator, second.designator
	if ir.Root(a) != ir.Root(b) || throughSelectedPointer(a) || throughSelectedPointer(b) {
		return false
	}
	for x := a; x != nil; x = ir.Parent(x) {
		for y := b; y != nil; y = ir.Parent(y) {
			i, iOK := x.(*ir.Index)
			j, jOK := y.(*ir.Index)
			if iOK && jOK && sameFields(i, j) && t.separate(i.Subs, j.Subs, first.in, second.in) {
				return true
			}
		}
	}
	return false
}

// throughSelectedPointer reports whether e follows a pointer in an element of an array; two of those may have one target.
func throughSelectedPointer(e ir.Expr) bool {
	return slices.ContainsFunc(components(e), func(c *ir.Component) bool { return c.Field.Is(ir.IsPointer) && firstIndex(c) != nil })
}

// firstIndex returns the subscripting that is nearest to the variable, or nil.
func firstIndex(e ir.Expr) (first *ir.Index) {
	for ; e != nil; e = ir.Parent(e) {
		if index, ok := e.(*ir.Index); ok {
			first = index
		}
	}
	return first
}

func sameFields(a, b ir.Expr) bool {
	return slices.EqualFunc(components(a), components(b), func(x, y *ir.Component) bool { return x.Field == y.Field })
}
