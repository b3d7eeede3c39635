package sema

import (
	"math/bits"
	"slices"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/ir"
)

// errorDirective reports its message now, or emits what does so when the program runs.
func (c *checker) errorDirective(d *ast.Directive) {
	says := func(kind directive.ClauseKind, word string) bool {
		return d.Clause(kind) != nil && d.Clause(kind).Keyword.Text == word
	}
	var message ir.Expr = ir.String("the program has an error directive here")
	if clause := d.Clause(directive.OMPMessage); clause != nil {
		if message = c.clauseValue("message", clause.Args[0], ir.Character); message == nil {
			return
		}
	}
	isWarning := says(directive.OMPSeverity, "warning")
	text, constant := c.fold.Constant(message).(*ir.CharConst)
	switch later := says(directive.OMPAt, "execution"); {
	case message.Type().Kind != 1 || !later && !constant:
		c.log.Error(message.Span(), "the message must be a default string, and a constant unless it is given at execution")
	case later && (c.unit.proc == nil || c.unit.isInterface):
		c.log.Error(d.Span(), "%s with at(execution) must be among executable statements", d.Def)
	case later:
		c.withValue(message, func(text ir.Expr) {
			warns := ir.Pick(ir.Truth(isWarning), ir.Int(ir.Int32, 1), ir.Int(ir.Int32, 0))
			c.emit(ir.RuntimeStmt(d.Span(), "ferry_omp_error", ir.SiteOf(d.Span()), warns, ir.Ask(ir.AddressOf, text), ir.Ask(ir.LenOf, text)))
		})
	case isWarning:
		c.log.Warning(diag.WOpenMP, d.Span(), "%s", text.Value)
	default:
		c.log.Error(d.Span(), "%s", text.Value)
	}
}

// allocateDirective emits an allocate directive with everything in one allocate clause.
func (c *checker) allocateDirective(d *ast.Directive, executable bool) {
	clause := &ir.Clause{Where: ir.At(d.Span()), Kind: directive.OMPAllocate, Args: c.listItems(d.Args)}
	for _, node := range d.Clauses {
		c.modifierValue(clause, node.Kind.String(), node.Args[0])
	}
	for _, item := range clause.Args {
		switch {
		case ir.IsCell(item) != ir.IsCell(clause.Args[0]) || executable && !ir.IsCell(item):
			c.log.Error(item.Span(), "%s takes either variables in a specification part, or the objects of the next ALLOCATE statement", d.Def)
		case ir.IsCell(item) || c.ownVariable(d.Def, item) == nil:
		case ir.Root(item).Storage == ir.Dummy || ir.Root(item).Storage == ir.Constant:
			c.log.Error(item.Span(), "%s cannot take a dummy argument or a named constant", d.Def)
		case clause.Align > 0 && c.unit.proc == nil:
			c.log.Unsupported(item.Span(), "aligning the static variable '%s'", ir.Spelling(item))
		}
	}
	c.emit(&ir.Directive{Where: clause.Where, Def: d.Def, Clauses: []*ir.Clause{clause}})
}

// modifierValue checks the argument of a modifier into a clause.
func (c *checker) modifierValue(clause *ir.Clause, name string, arg ast.Expr) {
	switch name {
	case "mapper", "traits":
	case "align":
		align, ok := c.constantInt(arg, "an alignment")
		if clause.Align = align; ok && bits.OnesCount64(uint64(align)) != 1 {
			c.log.Error(arg.Span(), "an alignment must be a power of two")
		}
	default:
		clause.Value = c.clauseValue(name, arg, ir.Integer)
	}
}

// usedAllocators returns a variable and its traits, or a null, for each allocator that is not predefined.
func (c *checker) usedAllocators(node *ast.Clause) (pairs []ir.Expr) {
	for _, arg := range node.Args {
		var traits ir.Expr = ir.NullAddress()
		if m := node.Modifiers.Find("traits"); m != nil {
			traits = c.expr(m.Args[0])
		}
		if withTraits, ok := arg.(*ast.Apply); ok && len(withTraits.Args) == 1 {
			arg, traits = withTraits.X, c.expr(withTraits.Args[0].Value)
		}
		switch handle := c.clauseValue("uses_allocators", arg, ir.Integer); {
		case handle == nil || traits == nil || ir.IsConstant(handle):
		case ir.Named(handle) == nil || ir.Parent(handle) != nil || !handle.Type().Same(ir.Int64):
			c.log.Error(arg.Span(), "an allocator must be a predefined one, or a variable of omp_allocator_handle_kind")
		case traits.Type().Category != ir.Address && (traits.Type().Category != ir.Record || traits.Rank() != 1 || traits.Shape().Size() == ir.Unknown):
			c.log.Error(traits.Span(), "the traits must be a constant array of omp_alloctrait")
		default:
			pairs = append(pairs, handle, traits)
		}
	}
	return pairs
}

// iterators declares the variables of an iterator modifier in the innermost scope, for the statement being checked.
func (c *checker) iterators(m *ast.Modifier) (ranges []ir.Range) {
	for _, index := range m.Iterators {
		v := &ir.Var{Name: index.Var.Text, At: index.Var.Span(), Type: c.defaultInteger(), Attrs: ir.Synthetic}
		if index.Type != nil {
			if t, ok := c.indexType(index.Type, index.Var); ok {
				v.Type = t
			}
		}
		r := ir.Range{Var: v}
		if c.loopBounds(v.Type, []ast.Expr{index.From, index.To, index.Step}, &r.From, &r.To, &r.Step) {
			ranges = append(ranges, r)
		}
		c.bind(v.Name, v)
		c.prelude = append(c.prelude, &ir.Declare{Where: ir.At(v.At), Var: v})
	}
	c.checkRectangular(ranges)
	return ranges
}

// dependClause checks the type and the items of a depend or doacross clause. A source or a sink becomes the latter.
func (c *checker) dependClause(d *ast.Directive, node *ast.Clause, out *ir.Clause) {
	isDoacross := out.Modified("source") || out.Modified("sink")
	switch {
	case len(out.Modifiers) != 1:
		c.log.Error(node.Span(), "the %s clause needs one dependence type", node.Kind)
	case isDoacross != d.Def.Has(directive.LeafOMPOrdered):
		c.log.Error(node.Span(), "%s does not take the dependence type %s", d.Def, out.Modifiers[0])
	case isDoacross:
		out.Kind = directive.OMPDoacross
		for _, arg := range node.Args {
			if previous, ok := arg.(*ast.Binary); isName(arg, "omp_cur_iteration") || ok && isName(previous.X, "omp_cur_iteration") {
				continue
			}
			if value := c.clauseValue("sink", arg, ir.Integer); value != nil {
				out.Args = append(out.Args, value)
			}
		}
	default:
		c.dependItems(node, out)
	}
}

func (c *checker) dependItems(node *ast.Clause, out *ir.Clause) {
	for _, arg := range node.Args {
		if isName(arg, "omp_all_memory") {
			out.Args = append(out.Args, ir.NullAddress())
			continue
		}
		for _, item := range c.listItems([]ast.Expr{arg}) {
			if ir.HasVectorSubscript(item) {
				c.log.Error(item.Span(), "an item of the depend clause cannot have a vector subscript")
			}
			if out.Args = append(out.Args, item); out.Modified("depobj") {
				c.requireHandle(item, "omp_depend_kind")
			}
		}
	}
}

// requireHandle checks a depend object or an event.
func (c *checker) requireHandle(item ir.Expr, kind string) {
	if item.Rank() > 0 || !item.Type().Same(ir.Int64) {
		c.log.Error(item.Span(), "'%s' must be a scalar integer of %s", ir.Spelling(item), kind)
	}
}

// checkDepobj sets the object of a depobj directive.
func (c *checker) checkDepobj(d *ast.Directive, out *ir.Directive) {
	objects := c.listItems(d.Args)
	if depend := out.Clause(directive.OMPDepend); len(d.Args) != 1 || len(d.Clauses) != 1 || depend != nil && (len(depend.Args) != 1 || depend.Iterators != nil) {
		c.log.Error(d.Span(), "%s needs one object and one clause, and a depend clause needs one item", d.Def)
	} else if len(objects) == 1 && c.definable(d.Span(), objects[0]) {
		out.Object = objects[0]
		c.requireHandle(out.Object, "omp_depend_kind")
	}
}

// checkAllocateClauses requires that the items of a construct's allocate clauses be private to it.
func (c *checker) checkAllocateClauses(d *ir.Directive) {
	for _, item := range d.Items(directive.OMPAllocate) {
		private := d.Def.Has(directive.LeafOMPAllocators)
		for clause, other := range d.Items(append(clauseKinds{directive.OMPInReduction, directive.OMPTaskReduction}, attributeClauses...)...) {
			private = private || clause.Kind != directive.OMPShared && ir.Root(other) == ir.Root(item)
		}
		if !private {
			c.log.Error(item.Span(), "'%s' is in an allocate clause, so this directive must make it private", ir.Spelling(item))
		}
	}
}

// applyRequirements gives an atomic construct the default memory order, and checks what a target construct needs.
func (c *checker) applyRequirements(d *ir.Directive) {
	if d.Def.Has(directive.LeafOMPAtomic) && !d.Has(memoryOrders...) && (c.requires("seq_cst") || c.requires("acq_rel")) {
		d.Clauses = append(d.Clauses, &ir.Clause{Where: d.Where, Kind: directive.OMPSeqCst})
	}
	if device := d.Clause(directive.OMPDevice); device.Modified("ancestor") &&
		(len(d.Def.Leaves) > 1 || !d.Def.Has(directive.LeafOMPTarget) || !slices.ContainsFunc(device.Args, func(e ir.Expr) bool { return ir.IsInt(e, 1) }) || !c.requires("reverse_offload")) {
		c.log.Error(device.At, "only !$omp target can have device(ancestor: 1), and only after requires reverse_offload")
	}
}
