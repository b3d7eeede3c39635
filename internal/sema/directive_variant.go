package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// directiveState is what the checker remembers of directives.
type directiveState struct {
	constructs []directive.Leaf // around the statement being checked, from the innermost target inwards
	dispatch   dispatch
	// searched holds the procedures whose variants have been looked for, and the directives that name those.
	searched map[ast.Node]bool
}

// dispatch is the call that a dispatch construct governs, with the conditions of its clauses, which may be nil.
type dispatch struct {
	call                  source.Span
	novariants, nocontext ir.Expr
}

func (c *checker) directives() *directiveState { return &c.unit.top().directives }

// firstVisit reports whether node is met for the first time.
func (s *directiveState) firstVisit(node ast.Node) bool {
	if s.searched[node] {
		return false
	}
	if s.searched == nil {
		s.searched = map[ast.Node]bool{}
	}
	s.searched[node] = true
	return true
}

// metadirective calls check for the variant that fits best, under tests if that is known only at run time.
func (c *checker) metadirective(d *ast.Directive, check func(*ast.Directive)) {
	var selectors []ir.Selector
	var variants []*ast.Directive
	fallback := &ast.Directive{StmtInfo: d.StmtInfo, Def: directive.Lookup(directive.OpenMP, "nothing")}
	for _, clause := range d.Clauses {
		if clause.Kind == directive.OMPOtherwise {
			fallback = clause.Variant
		} else {
			selectors, variants = append(selectors, c.selector(clause.Selectors)), append(variants, clause.Variant)
		}
	}
	errors := c.log.ErrorCount()
	var choose func(list []candidate)
	choose = func(list []candidate) {
		switch {
		case c.log.ErrorCount() > errors: // the next copy of the body would repeat them
		case len(list) == 0:
			c.applyVariant(d, fallback, check)
		case list[0].cond == nil:
			c.applyVariant(d, variants[list[0].index], check)
		default:
			s := &ir.If{Where: ir.At(d.Span()), Cond: list[0].cond}
			s.Then = c.collect(func() { c.applyVariant(d, variants[list[0].index], check) })
			c.renewLabels(s.Then)
			s.Else = c.collect(func() { choose(list[1:]) })
			c.emit(s)
		}
	}
	choose(c.candidates(d.Span(), selectors, c.directives().constructs))
}

// renewLabels lets the statement labels in list be placed again, in another copy of their statements.
func (c *checker) renewLabels(list []ir.Stmt) {
	placed := slices.Collect(ir.All[*ir.Label](list))
	for value, l := range c.unit.flow.labels {
		if slices.Contains(placed, l.target) {
			c.unit.flow.labels[value] = &label{value: value, at: l.at, target: &ir.Label{Name: l.target.Name}}
		}
	}
}

func (c *checker) applyVariant(meta, variant *ast.Directive, check func(*ast.Directive)) {
	d := *variant
	switch d.Def.Association {
	case directive.Block, directive.Loop, directive.Atomic, directive.Statement:
		if d.Body = meta.Body; d.Def.Has(directive.LeafOMPSections) {
			c.log.Unsupported(d.Span(), "sections as a variant of %s", meta.Def)
			return
		}
		check(&d)
	default:
		check(&d)
		c.emit(&ir.Block{Where: ir.At(meta.Span()), Body: c.block(meta.Body)})
	}
}

// procedureNamed returns the specific procedure that a directive names, or nil after an error.
func (c *checker) procedureNamed(name *ast.Name) *ir.Proc {
	if c.unit.isProcedure() && name.Text == c.unit.name() {
		return c.unit.proc
	}
	sym := c.lookup(name)
	if sym == nil {
		sym = c.externalProcedure(name)
	} else if sym.mayBeProcedure() {
		c.becomeProcedure(sym)
	}
	if sym.Proc == nil {
		c.misused(sym, name.Span(), "a procedure")
	} else if c.complete(sym.Proc) {
		return sym.Proc
	}
	return nil
}

// baseOf returns the procedure that the argument of a directive at some place names, or else the one that holds it.
func (c *checker) baseOf(d *ast.Directive, place int) *ir.Proc {
	if place < len(d.Args) {
		return c.procedureNamed(d.Args[place].(*ast.Name))
	}
	if !c.unit.isProcedure() {
		c.log.Error(d.Span(), "%s needs a name here, as it is not inside a procedure", d.Def)
		return nil
	}
	return c.unit.proc
}

// noteVariant acts on DECLARE VARIANT, or on the BIND clause of ROUTINE.
func (c *checker) noteVariant(d *ast.Directive) {
	switch {
	case d.Def.Has(directive.LeafOMPDeclareVariant) && c.directives().firstVisit(d):
		c.declareVariant(d)
	case d.Def.Has(directive.LeafACCRoutine) && c.directives().firstVisit(d):
		for _, clause := range clausesForDevice(d) {
			if clause.Kind == directive.ACCBind {
				c.bindRoutine(c.baseOf(d, 0), clause.Args[0])
			}
		}
	}
}

func (c *checker) declareVariant(d *ast.Directive) {
	match := d.Clause(directive.OMPMatch)
	if match == nil {
		c.log.Error(d.Span(), "%s needs a match clause", d.Def)
		return
	}
	for _, clause := range d.Clauses {
		if clause != match && clause.Modifiers.Find("nothing") == nil {
			c.log.Unsupported(clause.Span(), "the %s clause of %s", clause.Kind, d.Def)
		}
	}
	selector := c.selector(match.Selectors)
	eachVariable(selector.Condition, func(v *ir.Var) {
		if v.Storage != ir.Global && v.Storage != ir.Constant && v.Storage != ir.InArea {
			c.log.Unsupported(match.Span(), "choosing a variant by '%s', which is not in a module or a common block,", v.Name)
		}
	})
	c.addVariant(d.Span(), c.baseOf(d, 1), c.baseOf(d, 0), selector)
}

// bindRoutine has device code call another procedure, which has the same interface, by its name or its link name.
func (c *checker) bindRoutine(base *ir.Proc, name ast.Expr) {
	if base == nil {
		return
	}
	bound := *base
	bound.Body, bound.Host, bound.Variants = nil, nil, nil
	variant := &bound
	switch name := name.(type) {
	case *ast.StringLit:
		bound.Name, bound.LinkName = name.Value, name.Value
	case *ast.Name:
		if sym := c.lookup(name); sym == nil || sym.mayBeProcedure() || sym.Proc != nil && sym.Proc.Is(ir.Implicit) {
			bound.Name, bound.LinkName = name.Text, externalName(name.Text)
		} else {
			variant = c.procedureNamed(name)
		}
	default:
		c.log.Error(name.Span(), "the argument of bind must be a name or a string")
	}
	c.addVariant(name.Span(), base, variant, ir.Selector{Condition: ir.Negate(onHost(name.Span()))})
}

func (c *checker) addVariant(at source.Span, base, variant *ir.Proc, selector ir.Selector) {
	if base == nil || variant == nil {
		return
	}
	alike := func(a, b *ir.Var) bool {
		const passing = ir.Allocatable | ir.IsPointer | ir.ByValue | ir.Optional
		return a == b || a != nil && b != nil && a.Type.Same(b.Type) && a.Type.Class == b.Type.Class && a.Rank() == b.Rank() && a.Form == b.Form && a.Attrs&passing == b.Attrs&passing
	}
	const calling = ir.Implicit | ir.Elemental | ir.BindC
	if !slices.EqualFunc(base.Params, variant.Params, alike) || !alike(base.Result, variant.Result) || base.Attrs&calling != variant.Attrs&calling {
		c.log.Error(at, "'%s' must have the same interface as '%s' to be called in its place", variant.Name, base.Name)
		return
	}
	base.Variants = append(base.Variants, ir.Variant{Proc: variant, Selector: selector})
}

// withVariants returns a call of the variant of the callee that fits best here.
func (c *checker) withVariants(call *ir.Call) *ir.Call {
	ref, ok := call.Callee.(*ir.ProcRef)
	if !ok {
		return call
	}
	c.findVariants(c.subprograms[ref.Proc])
	variants := ref.Proc.Variants
	if len(variants) == 0 {
		return call
	}
	selectors, constructs := make([]ir.Selector, len(variants)), c.directives().constructs
	for i, v := range variants {
		selectors[i] = v.Selector
	}
	pick := func(constructs []directive.Leaf) (callee ir.Expr) {
		callee = ref
		for _, option := range slices.Backward(c.candidates(call.At, selectors, constructs)) {
			callee = ir.Pick(firstSet[ir.Expr](option.cond, ir.Truth(true)), ir.RefProc(ref.At, variants[option.index].Proc), callee)
		}
		return callee
	}
	chosen := *call
	chosen.Callee = pick(constructs)
	if d := c.directives().dispatch; d.call == call.At {
		chosen.Callee = ir.Pick(d.novariants, ref, ir.Pick(d.nocontext, chosen.Callee, pick(append(slices.Clip(constructs), directive.LeafOMPDispatch))))
	}
	return &chosen
}

// findVariants reads the directives of a procedure, which may be nil, ahead of its turn: it may be called before that.
func (c *checker) findVariants(u *unit) {
	if u == nil || !u.top().directives.firstVisit(u.node) {
		return
	}
	for _, s := range u.node.Spec {
		if d, ok := s.(*ast.Directive); ok {
			c.within(u.scope, func() { c.noteVariant(d) })
		}
	}
}

// dispatchDirective checks the statement that d governs, with its call in the context of the construct.
func (c *checker) dispatchDirective(d *ast.Directive, out *ir.Directive) {
	state := dispatch{
		novariants: firstSet[ir.Expr](out.Arg(directive.OMPNovariants), ir.Truth(false)),
		nocontext:  firstSet[ir.Expr](out.Arg(directive.OMPNocontext), ir.Truth(false)),
	}
	for _, s := range d.Body {
		state.call = s.Span()
		if assignment, ok := s.(*ast.Assign); ok {
			state.call = assignment.Value.Span()
		}
	}
	if out.Has(directive.OMPDepend) {
		waits := slices.DeleteFunc(out.Clauses, func(c *ir.Clause) bool { return c.Kind != directive.OMPDepend })
		c.emit(&ir.Directive{Where: out.Where, Def: directive.Lookup(directive.OpenMP, "taskwait"), Clauses: waits})
	}
	c.directives().dispatch = state
	c.emit(c.block(d.Body)...)
	c.directives().dispatch = dispatch{}
}
