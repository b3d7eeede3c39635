package offload

import (
	"math"
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// league gathers the reductions of one set of teams or gangs, which are all combined at its end.
type league struct {
	shared  *usage // the variables that the teams share
	items   []ir.Reduction
	spread  bool // the teams fill the machine
	several bool // there may be more than one OpenMP team
}

// startLeague makes the private copies and the reductions of a construct that starts teams or gangs.
func (p *pass) startLeague(d *ir.Directive) (*privates, *league) {
	copies, items := p.privatize(d), p.reductions(d)
	return copies, &league{shared: p.sharedIn(d, copies, items), items: items}
}

// sharedIn returns the usage of the body of d, without the copies that d has made.
func (p *pass) sharedIn(d *ir.Directive, copies *privates, items []ir.Reduction) *usage {
	s := p.scanner()
	for _, c := range copies.copies {
		s.hidden[c.v]++
		s.inside = append(s.inside, c.v)
	}
	for _, item := range items {
		s.hidden[item.Private]++
	}
	s.list(d.Body)
	return s.usage
}

func (l *league) shares(item ir.Expr) bool { return l != nil && l.shared.of[ir.Root(item)] != nil }

// wrap has the teams run body with their reductions.
func (l *league) wrap(d *ir.Directive, body []ir.Stmt) []ir.Stmt {
	return reduceAround(d, ir.AcrossTeams, l.items, body)
}

// reduceAround runs body with the reductions of d's own clauses.
func reduceAround(d *ir.Directive, across ir.Level, items []ir.Reduction, body []ir.Stmt) []ir.Stmt {
	if len(items) > 0 && slices.ContainsFunc(d.Clauses, func(c *ir.Clause) bool { return c.Kind == directive.OMPReduction && c.Modified("task") }) {
		body = admitTasks(d, items, body)
	}
	return reduce(d, across, items, placeReductions(d, items, body))
}

func reductionOf(c *ir.Clause, shared ir.Expr, private *ir.Var) ir.Reduction {
	return ir.Reduction{Op: c.Op, Combiner: c.Combiner, Initializer: c.Initializer, Shared: shared, Private: private}
}

func reduce(d *ir.Directive, across ir.Level, items []ir.Reduction, body []ir.Stmt) []ir.Stmt {
	if len(items) == 0 {
		return body
	}
	return stmts(&ir.Reduce{Where: d.Where, Across: across, Items: items, Body: body})
}

// reductions makes the body of d use a private copy of each item in its reduction clauses.
func (p *pass) reductions(d *ir.Directive) []ir.Reduction {
	return p.reductionsIn(d, reductionClauses...)
}

func (p *pass) reductionsIn(d *ir.Directive, kinds ...directive.ClauseKind) (items []ir.Reduction) {
	var r renaming
	for c, item := range d.Items(kinds...) {
		if v, shared := p.dataCopy(item, d.Body, &r); v != nil {
			items = append(items, reductionOf(c, shared, v))
		}
	}
	r.apply(d.Body)
	regroup(d.Body, items)
	return items
}

// hoistReductions hands the reductions of a loop over teams to the league, and returns those whose
// variables each team has to itself. Loops that reduce into one item share its copy.
func (p *pass) hoistReductions(d *ir.Directive, l *league) (local []ir.Reduction) {
	var merged renaming
	for _, item := range p.reductions(d) {
		same := func(r ir.Reduction) bool {
			return r.Op == item.Op && r.Combiner == item.Combiner && ir.SameExpr(r.Shared, item.Shared)
		}
		switch {
		case !l.shares(item.Shared):
			local = append(local, item)
		case slices.ContainsFunc(l.items, same):
			merged.add(ir.Ref(d.At, item.Private), l.items[slices.IndexFunc(l.items, same)].Private)
		case !l.canLocate(item.Shared):
			p.log.Unsupported(item.Shared.Span(), "a reduction across teams whose bounds the region computes")
		default:
			l.items = append(l.items, item)
		}
	}
	merged.apply(d.Body)
	return local
}

// canLocate reports whether the subscripts of item mean the same throughout the region.
func (l *league) canLocate(item ir.Expr) bool {
	fixed := true
	accessor(func(e ir.Expr, _ effect) {
		v := ir.Root(e)
		fixed = fixed && !l.shared.of[v].does(writes) && !slices.Contains(l.shared.inside, v)
	}).subscripts(item)
	return fixed
}

// regroup lets the steps of reductions be reassociated, so that their loops can be vectorized.
func regroup(list []ir.Stmt, items []ir.Reduction) {
	if len(items) == 0 {
		return
	}
	ir.Replace(list, func(s ir.Stmt) ir.Stmt {
		if test, ok := s.(*ir.If); ok {
			for _, r := range items {
				if r.Combiner == nil && r.Op != 0 && r.Private.Type.Kind <= ir.Int64.Kind && keptExtreme(test, r.Private) == r.Op {
					return asStep(test.Then[0].(*ir.Assign), r.Op)
				}
			}
		}
		return s
	})
	for a := range ir.All[*ir.Assign](list) {
		root := ir.Root(a.To)
		if !slices.ContainsFunc(items, func(r ir.Reduction) bool { return r.Private == root && r.Combiner == nil }) {
			continue
		}
		if step, ok := markPath(a.From, a.To); ok {
			a.From = step
		}
	}
}

// asStep returns the step that does what an IF around the assignment did. That passed over a NaN, which a regrouped step must not see.
func asStep(kept *ir.Assign, op ir.Op) ir.Stmt {
	x := kept.From
	if t := x.Type(); t.Category == ir.Real {
		// LLVM would fold an infinity into the step, in a form that it cannot vectorize.
		beats, limit := ir.Less, math.MaxFloat64
		if t.Kind == ir.Real32.Kind {
			limit = math.MaxFloat32
		}
		if op == ir.Max {
			beats, limit = ir.Greater, -limit
		}
		worst := ir.Float(t, limit)
		x = ir.Pick(ir.Binary(beats, x, worst), x, worst)
	}
	return ir.Set(kept.At, kept.To, ir.Binary(op, kept.To, x))
}

// markPath sets Regroup on the operations that lead from e to its operand self.
func markPath(e, self ir.Expr) (ir.Expr, bool) {
	if ir.SameExpr(e, self) {
		return e, true
	}
	op := ir.AsOperation(e)
	if op == nil {
		return nil, false
	}
	for i, arg := range ir.Accumulating(op) {
		if marked, ok := markPath(arg, self); ok {
			step := *op
			step.Args, step.Regroup = slices.Clone(op.Args), true
			step.Args[i] = marked
			return &step, true
		}
	}
	return nil, false
}

// impliedReduction returns the operator if every access to a scalar is a step of one reduction, or else 0.
func impliedReduction(u *use) ir.Op {
	var found ir.Op
	steps := 0
	guarded := map[ir.Stmt]ir.Op{}
	for _, a := range u.accesses {
		op := guarded[a.in]
		if test, ok := a.in.(*ir.If); ok {
			if op = keptExtreme(test, u.v); op != 0 {
				guarded[test.Then[0]] = op
			}
		} else if step, ok := a.in.(*ir.Assign); ok && op == 0 && wholeVar(step.To) == u.v {
			op = ir.StepOperator(step.From, u.v)
		}
		if op == 0 || found != 0 && op != found || a.how&atomically != 0 {
			return 0
		}
		found = op
		if a.how&writes != 0 {
			steps++
		}
	}
	if len(u.accesses) != 2*steps {
		return 0
	}
	return found
}

// keptExtreme returns Max for "if (x > v) v = x", Min for its opposite, and otherwise 0.
func keptExtreme(s *ir.If, v *ir.Var) ir.Op {
	test, compares := s.Cond.(*ir.Operation)
	if !compares || len(s.Then) != 1 || len(s.Else) != 0 {
		return 0
	}
	step, assigns := s.Then[0].(*ir.Assign)
	greater := test.Op == ir.Greater || test.Op == ir.GreaterEqual
	if !assigns || wholeVar(step.To) != v || !v.Type.IsNumeric() || !greater && test.Op != ir.Less && test.Op != ir.LessEqual {
		return 0
	}
	self := slices.IndexFunc(test.Args, func(e ir.Expr) bool { return wholeVar(e) == v })
	switch {
	case self < 0 || !ir.SameExpr(test.Args[1-self], step.From) || ir.Contains(step.From, isImpureCall):
		return 0
	case greater == (self == 1):
		return ir.Max
	}
	return ir.Min
}
