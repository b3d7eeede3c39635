package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

type clauseKinds = []directive.ClauseKind

var (
	logicalClauses = clauseKinds{
		directive.ACCIf, directive.ACCSelf, directive.OMPIf, directive.OMPFinal, directive.OMPIndirect, directive.OMPHolds,
		directive.OMPNovariants, directive.OMPNocontext,
	}
	constantClauses = clauseKinds{
		directive.ACCCollapse, directive.OMPCollapse, directive.OMPSafelen, directive.OMPSimdlen, directive.OMPOrdered,
		directive.OMPSizes, directive.OMPPartial,
	}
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
	c.nested(func() {
		for _, m := range node.Modifiers {
			c.modifier(m, out)
		}
		c.clauseArguments(d, node, out)
	})
	if m := node.Modifiers.Find("mapper"); m != nil {
		out.Mapper = c.namedMapper(m, out.Args)
	}
	return out
}

func (c *checker) modifier(m *ast.Modifier, out *ir.Clause) {
	if m.Name == "iterator" {
		out.Iterators = c.iterators(m)
		return
	}
	out.Modifiers = append(out.Modifiers, m.Name)
	if len(m.Args) > 0 && !isStar(m.Args[0]) {
		c.modifierValue(out, m.Name, m.Args[0])
	}
}

func (c *checker) clauseArguments(d *ast.Directive, node *ast.Clause, out *ir.Clause) {
	switch form := node.Kind.Def().Form; {
	case node.Kind == directive.ACCBind: // see noteVariant
	case node.Kind == directive.OMPUsesAllocators:
		out.Args = c.usedAllocators(node)
	case form == directive.FormDepend:
		c.dependClause(d, node, out)
	case slices.Contains(listForms, form):
		c.clauseItems(d, node, out)
	default:
		for _, arg := range node.Args {
			if value := c.clauseArgument(node.Kind, arg); value != nil {
				out.Args = append(out.Args, value)
			}
		}
	}
}

var listForms = []directive.Form{directive.FormVars, directive.FormReduction, directive.FormLinear, directive.FormAligned, directive.FormAllocate}

func (c *checker) supportsClause(d *ast.Directive, node *ast.Clause) bool {
	if d.Def.Has(directive.LeafOMPDispatch) && (node.Kind == directive.OMPDevice || node.Kind == directive.OMPIsDevicePtr) {
		c.log.Unsupported(node.Span(), "the %s clause of %s", node.Kind, d.Def)
		return false
	}
	for _, m := range node.Modifiers {
		if (m.Name == "ref" || m.Name == "uval") && !d.Def.Has(directive.LeafOMPDeclareSimd) {
			c.log.Error(m.Span(), "only declare simd takes the %s modifier", m.Name)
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
	out.Args = c.listItems(slices.DeleteFunc(slices.Clone(node.Args), func(arg ast.Expr) bool { return c.needsNoCopy(node.Kind, arg) }))
	for i, item := range out.Args {
		if node.Kind == directive.ACCAttach || node.Kind == directive.ACCDetach {
			item = c.selectedBy(item)
			out.Args[i] = item
		}
		if problem := itemProblem(d.Def, node.Kind, item); problem != "" {
			c.log.Error(item.Span(), "'%s' cannot be in the %s clause: %s", ir.Spelling(item), node.Kind, problem)
		} else if out.Modified("conditional") && (item.Rank() > 0 || !item.Type().IsValue() || ir.IsCell(item)) {
			c.log.Error(item.Span(), "a conditional lastprivate variable must be a scalar number or logical")
		} else if node.Kind == directive.OMPDetach {
			c.requireHandle(item, "omp_event_handle_kind")
		} else if slices.Contains(definingClauses, node.Kind) && !d.Def.Has(directive.LeafOMPDeclareSimd) {
			c.mayChange(item.Span(), item, isPointer(item) && node.Operator == nil)
		}
	}
}

// selectedBy returns what an associate name stands for, if the selector still means that. Otherwise it returns item.
func (c *checker) selectedBy(item ir.Expr) ir.Expr {
	name, ok := item.(*ir.VarRef)
	if !ok || ir.Root(c.selectors[name.Var]) == nil {
		return item
	}
	selector, same := c.selectors[name.Var], true
	eachVariable(selector, func(v *ir.Var) {
		same = same && (v == ir.Root(selector) || c.whyFixed(ir.Ref(name.At, v), false) != "")
	})
	if !same {
		return item
	}
	return c.selectedBy(selector)
}

// needsNoCopy reports whether arg is a named constant, or a section of one, in a clause that only makes it readable, as it is everywhere.
func (c *checker) needsNoCopy(kind directive.ClauseKind, arg ast.Expr) bool {
	if section, ok := arg.(*ast.Apply); ok {
		arg = section.X
	}
	name, ok := arg.(*ast.Name)
	if !ok || !slices.Contains(readingClauses, kind) {
		return false
	}
	sym := c.lookup(name)
	return sym != nil && sym.Var != nil && sym.Var.Storage == ir.Constant
}
