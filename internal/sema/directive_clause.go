package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

type clauseKinds = []directive.ClauseKind

var (
	unsupportedClauses = clauseKinds{
		directive.ACCBind, directive.OMPAllocate, directive.OMPDetach, directive.OMPDoacross, directive.OMPUsesAllocators,
	}
	unsupportedModifiers = []string{
		"zero", "iterator", "mapper", "conditional", "ancestor", "depobj", "source", "sink", "ref", "uval",
	}

	logicalClauses  = clauseKinds{directive.ACCIf, directive.ACCSelf, directive.OMPIf, directive.OMPFinal, directive.OMPIndirect}
	constantClauses = clauseKinds{directive.ACCCollapse, directive.OMPCollapse, directive.OMPSafelen, directive.OMPSimdlen}
	positiveClauses = slices.Concat(constantClauses, clauseKinds{
		directive.ACCNumGangs, directive.ACCNumWorkers, directive.ACCVectorLength, directive.ACCTile, directive.OMPNumTeams,
		directive.OMPNumThreads, directive.OMPThreadLimit, directive.OMPSchedule, directive.OMPDistSchedule,
		directive.OMPGrainsize, directive.OMPNumTasks,
	})
)

// clause resolves one clause. After an error its arguments may be incomplete.
func (c *checker) clause(d *ast.Directive, node *ast.Clause) *ir.Clause {
	out := &ir.Clause{Where: ir.At(node.Span()), Kind: node.Kind}
	if !c.supportsClause(d, node) {
		return out
	}
	if node.Keyword != nil {
		out.Keyword = node.Keyword.Text
	}
	for _, m := range node.Modifiers {
		out.Modifiers = append(out.Modifiers, m.Name)
		if len(m.Args) > 0 && !isStar(m.Args[0]) {
			out.Value = c.clauseValue(m.Name, m.Args[0], ir.Integer)
		}
	}
	switch node.Kind.Def().Form {
	case directive.FormVars, directive.FormReduction, directive.FormLinear, directive.FormAligned, directive.FormDepend:
		c.clauseItems(d, node, out)
	default:
		for _, arg := range node.Args {
			if value := c.clauseArgument(node.Kind, arg); value != nil {
				out.Args = append(out.Args, value)
			}
		}
	}
	return out
}

func (c *checker) supportsClause(d *ast.Directive, node *ast.Clause) bool {
	switch {
	case slices.Contains(unsupportedClauses, node.Kind), node.Kind == directive.OMPInReduction && d.Def.Has(directive.LeafOMPTarget):
		c.log.Unsupported(node.Span(), "the %s clause of %s", node.Kind, d.Def)
		return false
	case node.Kind == directive.OMPOrdered && len(node.Args) > 0:
		c.log.Unsupported(node.Span(), "the ordered clause with a number of loops")
		return false
	}
	for _, m := range node.Modifiers {
		if slices.Contains(unsupportedModifiers, m.Name) && !d.Def.Has(directive.LeafOMPDeclareSimd) {
			c.log.Unsupported(m.Span(), "the %s modifier of %s", m.Name, node.Kind)
			return false
		}
	}
	return true
}

// deviceTypes are the names that init, set and shutdown take.
var deviceTypes = map[string]abi.ACCDeviceType{
	"default": abi.ACCDefault, "host": abi.ACCHost, "multicore": abi.ACCHost,
	"nvidia": abi.ACCNvidia, "radeon": abi.ACCRadeon, "sim": abi.ACCSim,
}

// clauseArgument checks an argument that is a value. It returns nil after an error.
func (c *checker) clauseArgument(kind directive.ClauseKind, arg ast.Expr) ir.Expr {
	name, isName := arg.(*ast.Name)
	switch {
	case kind == directive.ACCDeviceType && isName && deviceTypes[name.Text] != 0:
		return ir.Int(ir.Int32, int64(deviceTypes[name.Text]))
	case kind == directive.ACCDeviceType:
		c.log.Error(arg.Span(), "unknown device type").Help("use default, host, multicore, nvidia, radeon or sim")
		return nil
	case isStar(arg) && kind == directive.ACCTile:
		return ir.I64(1)
	case slices.Contains(logicalClauses, kind):
		return c.clauseValue(kind.String(), arg, ir.Logical)
	}
	value := c.clauseValue(kind.String(), arg, ir.Integer)
	n, known := ir.IntValue(value)
	switch {
	case value != nil && !known && slices.Contains(constantClauses, kind):
		c.log.Error(arg.Span(), "the argument of %s must be a constant", kind)
	case known && n <= 0 && slices.Contains(positiveClauses, kind):
		c.log.Error(arg.Span(), "the argument of %s must be positive", kind)
	}
	return value
}

func (c *checker) clauseValue(clause string, arg ast.Expr, category ir.Category) ir.Expr {
	return c.scalar(arg, category, "the argument of "+clause)
}

// listItems checks a list of variables and common blocks, and returns the valid ones.
func (c *checker) listItems(args []ast.Expr) (items []ir.Expr) {
	for _, arg := range args {
		if common, ok := arg.(*ast.CommonName); ok {
			if area := c.commonBlock(common.Name); area != nil {
				for _, v := range area.Members {
					items = append(items, ir.Ref(arg.Span(), v))
				}
			}
			continue
		}
		item := c.designator(arg)
		switch {
		case item == nil:
		case ir.Root(item) == nil && ir.IsDesignator(item):
			c.log.Unsupported(arg.Span(), "a Cray pointee in a directive")
		case ir.Root(item) == nil:
			c.log.Error(arg.Span(), "a variable is needed here")
		default:
			items = append(items, item)
		}
	}
	return items
}

func (c *checker) clauseItems(d *ast.Directive, node *ast.Clause, out *ir.Clause) {
	args := slices.DeleteFunc(slices.Clone(node.Args), func(arg ast.Expr) bool {
		return node.Kind == directive.OMPDepend && isName(arg, "omp_all_memory") || c.needsNoCopy(node.Kind, arg)
	})
	out.Args = c.listItems(args)
	if node.Operator != nil {
		c.reductionOperator(node.Operator, out)
	}
	for _, item := range out.Args {
		if problem := itemProblem(d.Def, node.Kind, item); problem != "" {
			c.log.Error(item.Span(), "'%s' cannot be in the %s clause: %s", ir.Spelling(item), node.Kind, problem)
		} else if slices.Contains(definingClauses, node.Kind) {
			c.mayChange(item.Span(), item, isPointer(item) && node.Operator == nil)
		}
	}
}

// needsNoCopy reports whether arg is a named constant in a clause that only makes it readable, as it is everywhere.
func (c *checker) needsNoCopy(kind directive.ClauseKind, arg ast.Expr) bool {
	name, ok := arg.(*ast.Name)
	if !ok || !slices.Contains(readingClauses, kind) {
		return false
	}
	sym := c.lookup(name)
	return sym != nil && sym.Var != nil && sym.Var.Storage == ir.Constant
}

func (c *checker) reductionOperator(operator *ast.GenericSpec, out *ir.Clause) {
	name := operator.Name
	if name == "operator(-)" {
		name = "operator(+)" // the partial results of a difference are added
	}
	rule, known := reductionOperators[name]
	if !known {
		c.log.Unsupported(operator.Span(), "the user-defined reduction '%s'", operator.Name)
		return
	}
	out.Op = rule.op
	for _, item := range out.Args {
		c.checkReductionType(item.Span(), item, rule.takes)
	}
}

func (c *checker) checkReductionType(at source.Span, item ir.Expr, allowed []ir.Category) {
	switch t := item.Type(); {
	case t.Category == ir.Record:
		c.log.Unsupported(at, "a reduction on a derived type")
	case !slices.Contains(allowed, t.Category):
		c.log.Error(at, "this reduction cannot be applied to '%s', which is %s", ir.Spelling(item), t)
	}
}
