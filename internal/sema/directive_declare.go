package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
)

// declarativeDirective checks a directive of a specification part or an interface body, once all the part's
// names are resolved. What it emits follows the part's declarations; only a procedure or a BLOCK keeps that.
func (c *checker) declarativeDirective(d *ast.Directive) {
	c.noteVariant(d)
	switch d.Def.Leaves[0] {
	case directive.LeafACCRoutine:
		c.routineDirective(d)
	case directive.LeafACCDeclare:
		c.declareDirective(d)
	case directive.LeafOMPDeclareTarget:
		c.declareTarget(d)
	case directive.LeafOMPThreadprivate:
		c.threadprivate(d)
	case directive.LeafOMPDeclareSimd, directive.LeafOMPAssumes:
		c.directiveClauses(d, &ir.Directive{Where: ir.At(d.Span()), Def: d.Def}) // hints
	case directive.LeafOMPDeclareReduction:
		if !c.unit.isInterface {
			c.declareReduction(d)
		}
	case directive.LeafOMPDeclareMapper:
		if !c.unit.isInterface {
			c.declareMapper(d)
		}
	case directive.LeafOMPRequires:
		c.requiresDirective(d)
	case directive.LeafOMPAllocate:
		c.allocateDirective(d, false)
	case directive.LeafOMPError:
		c.errorDirective(d)
	case directive.LeafOMPNothing, directive.LeafOMPDeclareVariant:
	default:
		c.log.Error(d.Span(), "%s cannot be in a specification part", d.Def)
	}
}

func (c *checker) routineDirective(d *ast.Directive) {
	out := &ir.Directive{Where: ir.At(d.Span()), Def: d.Def}
	c.directiveClauses(d, out)
	attrs := ir.DeviceRoutine
	if out.Has(directive.ACCGang) {
		attrs |= ir.GangRoutine
	}
	if out.Has(directive.ACCGang, directive.ACCWorker, directive.ACCVector) {
		attrs |= ir.LaneRoutine
	}
	if len(d.Args) == 0 {
		c.markOwnProcedure(d, attrs)
	} else if name := d.Args[0].(*ast.Name); !c.markProcedure(name, attrs) {
		c.misused(c.lookup(name), name.Span(), "a procedure")
	}
}

func (c *checker) markOwnProcedure(d *ast.Directive, attrs ir.ProcAttr) {
	if p := c.baseOf(d, len(d.Args)); p != nil {
		p.Attrs |= attrs
	}
}

// markProcedure gives attributes to the procedure that a name means. It returns false if the name means a variable.
func (c *checker) markProcedure(name *ast.Name, attrs ir.ProcAttr) bool {
	if c.unit.isProcedure() && name.Text == c.unit.name() {
		c.unit.proc.Attrs |= attrs
		return true
	}
	sym := c.lookup(name)
	if sym == nil {
		sym = c.externalProcedure(name)
	} else if attrs&ir.LaneRoutine != 0 && sym.mayBeProcedure() {
		c.becomeProcedure(sym)
	}
	for _, p := range append(slices.Clone(sym.Specifics), sym.Proc) {
		if p != nil {
			p.Attrs |= attrs
		}
	}
	return sym.Var == nil || sym.mayBeProcedure() || sym.Var.Type.Category == ir.Procedure
}

// isSavedHere reports whether v has one instance for the whole run. A main program's variables are made so.
func (c *checker) isSavedHere(v *ir.Var) bool {
	if v.Storage == ir.Local && c.unit.node.Kind == ast.ProgramUnit && c.scope == c.unit.scope {
		v.Storage = ir.Saved
	}
	return v.IsStatic()
}

// ownVariable returns the variable that item is the whole of, which the innermost scope must declare, or nil after an error.
func (c *checker) ownVariable(d *directive.Directive, item ir.Expr) *ir.Var {
	ref, whole := item.(*ir.VarRef)
	if !whole {
		c.log.Error(item.Span(), "%s needs a whole variable here", d)
		return nil
	}
	if sym := c.scope.names[ref.Var.Name]; sym == nil || sym.Var != ref.Var || len(sym.imported) > 0 {
		c.log.Error(item.Span(), "%s must be in the scope that declares '%s'", d, ref.Var.Name)
		return nil
	}
	return ref.Var
}

// keepOnDevice gives a static variable a copy on each device, or marks it as linked.
func (c *checker) keepOnDevice(at source.Span, v *ir.Var, link bool) {
	switch {
	case v.Storage == ir.Constant:
	case v.Is(ir.ThreadLocal):
		c.log.Error(at, "'%s' is threadprivate, so it cannot have a copy on a device", v.Name)
	case link:
		v.Attrs |= ir.Linked
	case v.Storage == ir.InArea && overlapsAnother(v):
		c.log.Unsupported(at, "declaring '%s', which is in an equivalence, for a device", v.Name)
	case v.Storage == ir.InArea:
		v.Attrs, c.result.Unit.Vars = v.Attrs|ir.OnDevice, append(c.result.Unit.Vars, v)
	default:
		v.Attrs |= ir.OnDevice
	}
}

func overlapsAnother(v *ir.Var) bool {
	return slices.ContainsFunc(v.Area.Members, func(other *ir.Var) bool {
		return other != v && other.Offset < v.Offset+layout.SizeOf(v) && v.Offset < other.Offset+layout.SizeOf(other)
	})
}

// staticClauses are those of DECLARE that a module can have.
var staticClauses = clauseKinds{directive.ACCCreate, directive.ACCCopyin, directive.ACCDeviceResident, directive.ACCLink}

func (c *checker) declareDirective(d *ast.Directive) {
	out := &ir.Directive{Where: ir.At(d.Span()), Def: d.Def}
	c.directiveClauses(d, out)
	for _, clause := range out.Clauses {
		lasting := slices.Contains(staticClauses, clause.Kind)
		if !lasting && c.unit.isModule() && clause.Kind != directive.ACCDeviceptr {
			c.log.Error(clause.At, "%s in a module cannot have the %s clause", d.Def, clause.Kind)
			continue
		}
		for _, item := range clause.Args {
			if lasting && (ir.Root(item).IsStatic() || ir.Root(item).IsIndirect() && ir.IsCell(item)) {
				c.declareLasting(d.Def, clause.Kind, item)
			}
		}
	}
	c.emit(out)
}

// declareLasting handles an item of DECLARE that is static, or that has no data yet.
func (c *checker) declareLasting(d *directive.Directive, kind directive.ClauseKind, item ir.Expr) {
	if root := ir.Root(item); root.Storage == ir.Dummy || !c.unit.isModule() && (root.Storage == ir.Global || root.Is(ir.OnDevice)) {
		return // mapped while the procedure runs
	}
	v := c.ownVariable(d, item)
	if v == nil {
		return
	}
	if c.isSavedHere(v) {
		c.keepOnDevice(item.Span(), v, kind == directive.ACCLink)
	}
	if v.IsIndirect() && (kind == directive.ACCCreate || kind == directive.ACCDeviceResident) {
		v.Attrs |= ir.MirrorsAllocation
	}
}

func (c *checker) declareTarget(d *ast.Directive) {
	out := &ir.Directive{Where: ir.At(d.Span()), Def: d.Def}
	lists := slices.Clone(d.Clauses)
	if len(d.Args) > 0 {
		lists = append(lists, &ast.Clause{Kind: directive.OMPEnter, Args: d.Args})
	}
	attrs := ir.DeviceRoutine
	lists = slices.DeleteFunc(lists, func(clause *ast.Clause) bool {
		isList := clause.Kind.Def().Form == directive.FormVars
		if !isList {
			c.clause(d, clause)
		}
		if clause.Kind == directive.OMPDeviceType && clause.Keyword.Text == "host" {
			attrs |= ir.HostOnly
		}
		return !isList
	})
	if len(lists) == 0 {
		c.markOwnProcedure(d, attrs)
		return
	}
	for _, clause := range lists {
		items := c.listItems(slices.DeleteFunc(slices.Clone(clause.Args), func(arg ast.Expr) bool { return c.marksTargetProcedure(arg, attrs) }))
		for _, item := range items {
			if v := c.savedVariable(d.Def, item); v != nil {
				c.keepOnDevice(item.Span(), v, clause.Kind == directive.OMPLink)
			}
		}
		out.Clauses = append(out.Clauses, &ir.Clause{Where: out.Where, Kind: directive.OMPEnter, Args: items})
	}
	c.emit(out)
}

// marksTargetProcedure marks arg as a device routine and returns true, unless it is data.
func (c *checker) marksTargetProcedure(arg ast.Expr, attrs ir.ProcAttr) bool {
	name, ok := arg.(*ast.Name)
	if !ok {
		return false
	}
	if sym := c.lookup(name); sym != nil && sym.Var != nil && name.Text != c.unit.name() && (!sym.mayBeProcedure() || !c.unit.calls(name.Text)) {
		return false
	}
	return c.markProcedure(name, attrs)
}

// savedVariable is ownVariable for a directive that needs a static one.
func (c *checker) savedVariable(d *directive.Directive, item ir.Expr) *ir.Var {
	v := c.ownVariable(d, item)
	if v != nil && !c.isSavedHere(v) {
		c.log.Error(item.Span(), "'%s' must be saved, or belong to a module or a common block, to be in %s", v.Name, d)
		return nil
	}
	return v
}

func (c *checker) threadprivate(d *ast.Directive) {
	for _, arg := range d.Args {
		_, isBlock := arg.(*ast.CommonName)
		for _, item := range c.listItems([]ast.Expr{arg}) {
			switch v := c.savedVariable(d.Def, item); {
			case v == nil:
			case v.Storage == ir.Constant || v.Is(ir.OnDevice) || v.Area != nil && !isBlock:
				c.log.Error(item.Span(), "'%s' cannot be threadprivate: it is a constant, on a device, or only a part of a common block or an equivalence", v.Name)
			case isBlock:
				v.Attrs, v.Area.ThreadLocal = v.Attrs|ir.ThreadLocal, true
			default:
				v.Attrs |= ir.ThreadLocal
			}
		}
	}
}
