package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/directive"
	"ferry/internal/ir"
)

// executableDirective checks a directive among executable statements, with its body, and emits its IR.
func (c *checker) executableDirective(d *ast.Directive) {
	switch d.Def.Leaves[0] {
	case directive.LeafOMPMetadirective:
		c.metadirective(d, c.executableDirective)
	case directive.LeafOMPError:
		c.errorDirective(d)
	case directive.LeafOMPAllocate:
		c.allocateDirective(d, true)
	case directive.LeafOMPNothing:
	case directive.LeafOMPInterop:
		c.log.Unsupported(d.Span(), "%s", d.Def)
	case directive.LeafOMPDispatch:
		c.dispatchDirective(d, c.directiveHead(d))
	case directive.LeafOMPAssume:
		c.directiveHead(d) // a hint
		c.emit(&ir.Block{Where: ir.At(d.Span()), Body: c.block(d.Body)})
	default:
		c.directiveConstruct(d)
	}
}

// directiveHead checks the arguments and the clauses of d.
func (c *checker) directiveHead(d *ast.Directive) *ir.Directive {
	out := &ir.Directive{Where: ir.At(d.Span()), End: d.End.Span(), Def: d.Def}
	c.directiveClauses(d, out)
	c.directiveArguments(d, out)
	c.applyRequirements(out)
	if d.Def.Allows(directive.OMPMap) || d.Def.Has(directive.LeafOMPTargetUpdate) {
		out.Mappers = c.defaultMappers(d.Span())
	}
	return out
}

func (c *checker) directiveConstruct(d *ast.Directive) {
	if d.Def.Association == directive.Declarative {
		c.log.Error(d.Span(), "%s must be in a specification part", d.Def)
		return
	}
	out := c.directiveHead(d)
	errorsBefore, around := c.log.ErrorCount(), c.directives().constructs
	if d.Def.Has(directive.LeafOMPTarget) {
		c.directives().constructs = nil
	}
	if d.Def.Model == directive.OpenMP {
		c.directives().constructs = slices.Concat(c.directives().constructs, d.Def.Leaves)
	}
	out.Body, c.directives().constructs = c.block(d.Body), around
	if c.log.ErrorCount() == errorsBefore && d.Def.Association == directive.Loop {
		c.checkGovernedLoop(d)
	}
	inheritDeviceAddresses(out)
	c.aimPointeesBefore(out)
	c.privatizePointees(out)
	c.emit(out)
}

// inheritDeviceAddresses keeps the target constructs inside d from mapping the arrays that d has given device addresses.
func inheritDeviceAddresses(d *ir.Directive) {
	for _, item := range d.Items(directive.OMPUseDeviceAddr, directive.OMPUseDevicePtr) {
		array, whole := item.(*ir.VarRef)
		if !whole || item.Rank() == 0 {
			continue
		}
		for inner := range ir.All[*ir.Directive](d.Body) {
			if inner.Def.Has(directive.LeafOMPTarget) && !inClause(inner, array.Var) {
				inner.Clauses = append(inner.Clauses, &ir.Clause{Where: inner.Where, Kind: directive.OMPHasDeviceAddr, Args: []ir.Expr{item}})
			}
		}
	}
}

func (c *checker) checkGovernedLoop(d *ast.Directive) {
	for _, s := range d.Body {
		loop, ok := s.(*ast.Do)
		if !ok || loop.Var == nil {
			continue
		}
		if index := c.designator(loop.Var); index != nil && index.Type().Category != ir.Integer {
			c.log.Error(loop.Var.Span(), "the index of a loop under %s must be an integer", d.Def)
		}
	}
}

// directiveArguments checks the list in parentheses after a directive's name.
func (c *checker) directiveArguments(d *ast.Directive, out *ir.Directive) {
	if d.Def.Has(directive.LeafOMPDepobj) {
		c.checkDepobj(d, out)
		return
	}
	switch d.Def.Argument {
	case directive.ArgOptionalName:
		if len(d.Args) > 0 {
			out.Name = d.Args[0].(*ast.Name).Text
		}
	case directive.ArgQueues:
		out.Clauses = append(out.Clauses, c.clause(d, &ast.Clause{Loc: ast.Loc(d.Span()), Kind: directive.ACCWait, Args: d.Args, Modifiers: d.Modifiers}))
	default:
		c.listItems(d.Args) // cache and flush act the same whatever they name
	}
}

// directiveClauses adds the clauses of d to out, and checks how they go together.
func (c *checker) directiveClauses(d *ast.Directive, out *ir.Directive) {
	errorsBefore := c.log.ErrorCount()
	for _, clause := range clausesForDevice(d) {
		if checked := c.clause(d, clause); clause.Operator != nil {
			out.Clauses = append(out.Clauses, c.reductionClauses(d, clause.Operator, checked)...)
		} else {
			out.Clauses = append(out.Clauses, checked)
		}
	}
	if c.log.ErrorCount() == errorsBefore {
		dropNeedlessPrivates(out)
		c.checkClauseSet(out)
	}
}

// cpuDeviceTypes are the names that device_type may give the processors that run Ferry's regions.
var cpuDeviceTypes = []string{"host", "multicore"}

// clausesForDevice resolves OpenACC's device_type: the clauses that follow the one that fits
// best replace those that come before the first (OpenACC 3.3 2.4).
func clausesForDevice(d *ast.Directive) []*ast.Clause {
	first := slices.IndexFunc(d.Clauses, func(c *ast.Clause) bool { return c.Kind == directive.ACCDeviceType })
	if first < 0 || d.Def.Has(directive.LeafACCInit) || d.Def.Has(directive.LeafACCShutdown) || d.Def.Has(directive.LeafACCSet) {
		return d.Clauses
	}
	common := slices.Clone(d.Clauses[:first])
	var specific, fallback []*ast.Clause
	var group *[]*ast.Clause
	for _, clause := range d.Clauses[first:] {
		switch {
		case clause.Kind == directive.ACCDeviceType:
			group = new([]*ast.Clause)
			if slices.ContainsFunc(clause.Args, isCPUType) {
				specific, group = []*ast.Clause{}, &specific
			} else if slices.ContainsFunc(clause.Args, isStar) {
				group = &fallback
			}
		case slices.Contains(deviceSpecific, clause.Kind):
			*group = append(*group, clause)
		default:
			common = append(common, clause)
		}
	}
	if specific == nil {
		specific = fallback
	}
	common = slices.DeleteFunc(common, func(old *ast.Clause) bool {
		return slices.ContainsFunc(specific, func(c *ast.Clause) bool { return c.Kind == old.Kind || excludeEachOther(c.Kind, old.Kind) })
	})
	return append(common, specific...)
}

func isCPUType(e ast.Expr) bool {
	name, ok := e.(*ast.Name)
	return ok && slices.Contains(cpuDeviceTypes, name.Text)
}
