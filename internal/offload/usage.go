package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
)

type clauseKinds = []directive.ClauseKind

var (
	privateClauses   = clauseKinds{directive.OpenACC: directive.ACCPrivate, directive.OpenMP: directive.OMPPrivate}
	firstClauses     = clauseKinds{directive.ACCFirstprivate, directive.OMPFirstprivate}
	lastClauses      = clauseKinds{directive.OMPLastprivate, directive.OMPLinear}
	reductionClauses = clauseKinds{directive.OpenACC: directive.ACCReduction, directive.OpenMP: directive.OMPReduction}
	copyingClauses   = slices.Concat(privateClauses, firstClauses, lastClauses)
	// inertClauses name variables without touching them.
	inertClauses = slices.Concat(privateClauses, reductionClauses, clauseKinds{
		directive.OMPShared, directive.OMPAllocate, directive.OMPAligned, directive.OMPNontemporal,
		directive.OMPAffinity, directive.OMPInclusive, directive.OMPExclusive,
	})
)

// clauses visits what a directive touches before or after its body.
func (visit accessor) clauses(d *ir.Directive) {
	visit.touch(d.Object, reads|writes)
	for _, c := range d.Clauses {
		visit.read(c.Value, c.Only)
		for _, r := range c.Iterators {
			visit.read(r.From, r.To, r.Step)
			visit.touch(ir.Ref(c.At, r.Var), assigns|counts)
		}
		for _, arg := range c.Args {
			switch {
			case slices.Contains(inertClauses, c.Kind):
				visit.subscripts(arg)
			case c.Kind == directive.OMPInReduction, c.Kind == directive.OMPTaskReduction:
				visit.touch(arg, reads|writes)
			case c.Kind == directive.OMPDepend && !c.Modified("depobj"):
				visit.touch(arg, inquires|locates)
			case c.Kind == directive.OMPLastprivate:
				visit.touch(arg, writes)
			case slices.Contains(firstClauses, c.Kind), c.Kind.Def().Form != directive.FormVars && c.Kind != directive.OMPLinear:
				visit.read(arg)
			default:
				visit.touch(arg, reads|writes)
			}
		}
	}
}

// access is one mention of a variable.
type access struct {
	designator ir.Expr
	how        effect
	in         ir.Stmt
}

// use is all that some statements do to one variable.
type use struct {
	v        *ir.Var
	first    source.Span
	how      effect
	counter  bool
	accesses []access
}

func (u *use) does(how effect) bool { return u != nil && u.how&how != 0 }

// needsData reports whether the statements need more than the host's descriptor can tell.
func (u *use) needsData() bool {
	return slices.ContainsFunc(u.accesses, func(a access) bool { return a.how != inquires || wholeVar(a.designator) == nil })
}

// usage describes the variables that some statements take from outside: not those
// that they declare, nor those that a directive among them makes private.
type usage struct {
	vars   []*use // in order of first mention
	of     map[*ir.Var]*use
	inside []*ir.Var // declared, or private to a directive

	// finished holds the indices of the simd and loop constructs, which leave a value in them.
	finished []*ir.Var

	calls, gangCalls bool
	impure           bool // they may change what they do not name
}

// scanner gathers a usage.
type scanner struct {
	*usage
	pass    *pass
	hidden  map[*ir.Var]int
	aliases map[*ir.Var]ir.Expr
	skipped []*ir.Directive
	in      ir.Stmt
	atomic  effect
}

func (p *pass) scanner() *scanner {
	return &scanner{usage: &usage{of: map[*ir.Var]*use{}}, pass: p, hidden: map[*ir.Var]int{}}
}

func (p *pass) usageOf(list []ir.Stmt) *usage {
	s := p.scanner()
	s.list(list)
	return s.usage
}

// usageInside is the usage of the body of d, without the indices of d's own loops.
func (p *pass) usageInside(d *ir.Directive) *usage {
	s := p.scanner()
	s.hide(p.indices(d), 1)
	s.list(d.Body)
	return s.usage
}

// usageOutside is the usage of list without some of its constructs.
func (p *pass) usageOutside(list []ir.Stmt, skipped []*ir.Directive) *usage {
	s := p.scanner()
	s.skipped = skipped
	s.list(list)
	return s.usage
}

func (s *scanner) list(list []ir.Stmt) {
	for _, stmt := range list {
		d, isDirective := stmt.(*ir.Directive)
		if isDirective && slices.Contains(s.skipped, d) {
			continue
		}
		s.in = stmt
		ir.Parts(stmt, ir.Visitor{Expr: s.noteCalls, Declared: func(v *ir.Var) { s.hide([]*ir.Var{v}, 1) }})
		accessor(s.record).statement(stmt)
		if a, ok := stmt.(*ir.Associate); ok {
			s.alias(a)
		}
		if isDirective {
			s.directive(d)
		} else {
			ir.Parts(stmt, ir.Visitor{List: func(l *[]ir.Stmt) { s.list(*l) }})
		}
	}
}

func (s *scanner) alias(a *ir.Associate) {
	if s.aliases == nil {
		s.aliases = map[*ir.Var]ir.Expr{}
	}
	if ir.Root(a.Selector) != nil {
		s.aliases[a.Var] = a.Selector
	}
}

func (s *scanner) directive(d *ir.Directive) {
	private := s.pass.indices(d)
	if finishesIndices(d) {
		s.finished = append(s.finished, private...)
	}
	for _, item := range d.Items(copyingClauses...) {
		if v := copiedVar(item); v != nil {
			private = append(private, v)
		}
	}
	if isAtomic(d) {
		s.atomic = atomically
	}
	s.hide(private, 1)
	s.list(d.Body)
	s.hide(private, -1)
	s.atomic = 0
}

// copiedVar returns the variable that a private copy of item replaces, or nil if it replaces only a component.
func copiedVar(item ir.Expr) *ir.Var {
	if section, ok := item.(*ir.Index); ok {
		item = section.Base
	}
	return wholeVar(item)
}

func (s *scanner) hide(vars []*ir.Var, by int) {
	for _, v := range vars {
		s.hidden[v] += by
	}
	if by > 0 {
		s.inside = append(s.inside, vars...)
	}
}

func (s *scanner) noteCalls(e *ir.Expr) {
	ir.InspectExpr(*e, func(x ir.Expr) bool {
		if _, bare := x.(*ir.Deref); bare {
			s.impure = true
		}
		if call, ok := x.(*ir.Call); ok {
			s.calls = s.calls || !call.Iface().Is(ir.Library)
			s.impure = s.impure || isImpureCall(call)
			s.gangCalls = s.gangCalls || call.Iface().Is(ir.GangRoutine)
		}
		return true
	})
}

func (s *scanner) record(e ir.Expr, how effect) {
	v := ir.Root(e)
	if selector := s.aliases[v]; selector != nil {
		s.record(selector, how&^(defines|counts))
	}
	if s.hidden[v] > 0 || v.Storage == ir.Constant || v.Type.Category == ir.Procedure && !v.IsIndirect() {
		return
	}
	u := s.of[v]
	if u == nil {
		u = &use{v: v, first: e.Span()}
		s.of[v], s.vars = u, append(s.vars, u)
	}
	u.how |= how
	u.counter = u.counter || how&counts != 0 && wholeVar(e) != nil
	u.accesses = append(u.accesses, access{e, how | s.atomic, s.in})
}

// mayChange reports whether v can get another value while the statements run.
func (u *usage) mayChange(v *ir.Var) bool {
	return u.of[v].does(writes) || slices.Contains(u.finished, v) || v.Is(ir.Target|ir.Volatile|ir.Asynchronous) || v.Storage == ir.InArea ||
		u.impure && (v.IsStatic() || v.Is(ir.Shared))
}
