package sema

import (
	"slices"
	"strconv"

	"ferry/internal/ast"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// declaredName is what a module exports its declared reductions, mappers and requirements under.
// They come with any USE of the module, as ONLY cannot name them all.
const declaredName = "!$omp"

// inheritDeclared gives the innermost scope what the directives of a module declare.
func (c *checker) inheritDeclared(m *modfile.Module, at source.Span) {
	c.scope.inherited = append(c.scope.inherited, c.moduleEntities(m, declaredName, at)...)
}

// declaredIn returns what the directives of s declare, and then what s has from modules.
func (c *checker) declaredIn(s *scope) (own, used []*modfile.Entity) {
	for _, e := range slices.Concat(s.inherited, c.usedEntities(s, &ast.Name{Text: declaredName})) {
		if !slices.Contains(used, e) {
			used = append(used, e)
		}
	}
	return slices.Clone(s.declared), used
}

func (c *checker) declaredExports(s *scope) (exports []modfile.Export) {
	for _, e := range slices.Concat(c.declaredIn(s)) {
		exports = append(exports, modfile.Export{Name: declaredName, Entity: e})
	}
	return exports
}

// visibleDeclared returns the declarations of one kind that hold here, nearest first.
func (c *checker) visibleDeclared(kind directive.Leaf) (list []*ir.Declared) {
	for s := c.scope; s != nil; s = s.parent {
		for _, e := range slices.Concat(c.declaredIn(s)) {
			if e.Declared.Kind == kind && !slices.Contains(list, e.Declared) {
				list = append(list, e.Declared)
			}
		}
	}
	return list
}

func suitsDeclared(d *ir.Declared, name string, t ir.Type) bool {
	own := d.Proc.Params[0].Type
	return d.Name == name && own.Same(t) && (own.Len == ir.Unknown || own.Len == t.Len)
}

// findDeclared returns the reduction or mapper that a name means for a type, or nil.
func (c *checker) findDeclared(at source.Span, kind directive.Leaf, name string, t ir.Type) *ir.Declared {
	differs := func(e *modfile.Entity) bool { return e.Declared.Kind != kind || !suitsDeclared(e.Declared, name, t) }
	for s := c.scope; s != nil; s = s.parent {
		own, used := c.declaredIn(s)
		own, used = slices.DeleteFunc(own, differs), slices.DeleteFunc(used, differs)
		if len(own) == 0 && len(used) > 1 {
			c.log.Error(at, "the modules used here have more than one %s of '%s' for %s", kind, name, t)
		}
		if found := append(own, used...); len(found) > 0 {
			return found[0].Declared
		}
	}
	return nil
}

func (c *checker) addDeclared(d *ir.Declared) {
	for _, e := range c.scope.declared {
		if other := e.Declared; d.Proc != nil && other.Kind == d.Kind && suitsDeclared(other, d.Name, d.Proc.Params[0].Type) {
			c.log.Error(d.At, "this scope already has a %s of '%s' for this type", d.Kind, d.Name).Note(other.At, "the first is here")
		}
	}
	c.scope.declared = append(c.scope.declared, &modfile.Entity{Name: d.Name, Declared: d})
}

// directiveType evaluates a type in the argument of a directive.
func (c *checker) directiveType(spec *ast.TypeSpec) (declaredType, bool) {
	t, ok := c.typeOf(spec, nil)
	switch {
	case !ok:
	case t.Class || t.Category == ir.Unlimited || t.length != nil || t.attrs&ir.DeferredLen != 0:
		c.log.Error(spec.Span(), "this type cannot be polymorphic, and a length must be a constant or *")
		ok = false
	case t.Category == ir.Record:
		c.define(t.Record)
	}
	return t, ok
}

// helper makes a procedure of what check emits while the dummies are visible by their names.
func (c *checker) helper(d *ast.Directive, name string, p *ir.Proc, check func()) *ir.Proc {
	p.Name, p.At = name, d.Span()
	p.LinkName = c.scope.path + "." + name + "." + p.Params[0].Type.String()
	if r := p.Params[0].Type.Record; r != nil {
		p.LinkName = c.scope.path + "." + name + "." + r.ID
	}
	var body []ir.Stmt
	c.nested(func() {
		for _, v := range p.Params {
			if v.Storage, v.At = ir.Dummy, p.At; !v.Is(ir.Synthetic) {
				c.bind(v.Name, v)
			}
		}
		body = c.collect(func() { c.withPrelude(p.At, check) })
	})
	eachExprIn(body, func(e ir.Expr) { c.checkInHelper(d, p, e) })
	locals := slices.Clone(p.Params)
	if p.Result != nil {
		locals = append(locals, p.Result)
	}
	p.Body = append(declarations(locals), body...)
	c.result.Unit.Procs = append(c.result.Unit.Procs, p)
	return p
}

// checkInHelper refuses the variables of the scope around, and notes what the procedures that p calls imply for it.
func (c *checker) checkInHelper(d *ast.Directive, p *ir.Proc, e ir.Expr) {
	switch e := e.(type) {
	case *ir.VarRef:
		if sym := c.find(c.scope, &ast.Name{Text: e.Var.Name}); sym != nil && sym.Var == e.Var && e.Var.Storage != ir.Constant {
			c.log.Error(e.At, "%s cannot use '%s', which is not one of its own variables", d.Def, e.Var.Name)
		}
	case *ir.ProcRef:
		p.Host = firstSet(p.Host, e.Proc.Host)
	case *ir.Call:
		if !e.Iface().Is(ir.Pure) {
			p.Attrs &^= ir.Pure
		}
	default:
	}
}

// reductionStep returns the heading of a combiner or an initializer.
func reductionStep(t declaredType, changed, read string) *ir.Proc {
	params := []*ir.Var{{Name: changed, Attrs: ir.IntentIn | ir.IntentOut}, {Name: read, Attrs: ir.IntentIn}}
	t.giveTo(params[0])
	t.giveTo(params[1])
	return &ir.Proc{Params: params, Attrs: ir.Elemental | ir.Pure}
}

func (c *checker) declareReduction(d *ast.Directive) {
	id := d.Declared.ID
	for _, spec := range d.Declared.Types {
		t, ok := c.directiveType(spec)
		if !ok {
			continue
		}
		if rule, _ := predefinedReduction(id); slices.Contains(rule, t.Category) {
			c.log.Error(spec.Span(), "the reduction '%s' is predefined for %s", id.Name, t.Type)
			continue
		}
		step := func(role, changed, read string, s ast.Stmt) *ir.Proc {
			return c.helper(d, role+"."+id.Name, reductionStep(t, changed, read), func() { c.stmt(s) })
		}
		declared := &ir.Declared{At: d.Span(), Kind: directive.LeafOMPDeclareReduction, Name: id.Name}
		declared.Proc = step("combine", "omp_out", "omp_in", d.Declared.Combiner)
		if clause := d.Clause(directive.OMPInitializer); clause != nil {
			declared.Initializer = step("initialize", "omp_priv", "omp_orig", clause.Stmt)
		}
		c.addDeclared(declared)
	}
}

// predefinedReduction returns the categories that a reduction takes without being declared, and its operator.
func predefinedReduction(id *ast.GenericSpec) ([]ir.Category, ir.Op) {
	name := id.Name
	if name == "operator(-)" {
		name = "operator(+)" // the partial results of a difference are added
	}
	return reductionOperators[name].takes, reductionOperators[name].op
}

// reductionClauses gives each item of a reduction a clause of its own, since a declared one depends on the type.
func (c *checker) reductionClauses(d *ast.Directive, id *ast.GenericSpec, whole *ir.Clause) (list []*ir.Clause) {
	takes, op := predefinedReduction(id)
	for _, item := range whole.Args {
		clause, t := *whole, item.Type()
		clause.Args, list = []ir.Expr{item}, append(list, &clause)
		if slices.Contains(takes, t.Category) {
			clause.Op = op
			continue
		}
		var declared *ir.Declared
		if d.Def.Model == directive.OpenMP {
			declared = c.findDeclared(item.Span(), directive.LeafOMPDeclareReduction, id.Name, t)
		} else if t.Category == ir.Record && !t.Record.Contains(func(f *ir.Var) bool {
			return f.IsIndirect() || f.Type.Category != ir.Record && !slices.Contains(takes, f.Type.Category)
		}) {
			declared = c.memberwiseReduction(d, op, t)
		}
		switch {
		case declared != nil && !t.Class:
			clause.Combiner, clause.Initializer = declared.Proc, declared.Initializer
		case takes == nil:
			c.log.Error(item.Span(), "no reduction '%s' is declared for '%s', which is %s", id.Name, ir.Spelling(item), t)
		default:
			c.log.Error(item.Span(), "this reduction cannot be applied to '%s', which is %s", ir.Spelling(item), t)
		}
	}
	return list
}

// memberwiseReduction returns OpenACC's reduction of a derived type, which acts on each component (OpenACC 3.3 2.5.15).
func (c *checker) memberwiseReduction(d *ast.Directive, op ir.Op, t ir.Type) *ir.Declared {
	at, name := d.Span(), "members("+op.String()+")"
	if declared := c.findDeclared(at, directive.LeafOMPDeclareReduction, name, t); declared != nil {
		return declared
	}
	step := func(role string, each func(out, in ir.Expr) ir.Stmt) *ir.Proc {
		p := reductionStep(declaredType{Type: t}, "omp_out", "omp_in")
		return c.helper(d, role+"."+name, p, func() { c.emit(eachMember(ir.Ref(at, p.Params[0]), ir.Ref(at, p.Params[1]), each)...) })
	}
	declared, rule := &ir.Declared{At: at, Kind: directive.LeafOMPDeclareReduction, Name: name}, ir.Reduction{Op: op}
	c.within(c.unit.scope, func() {
		declared.Proc = step("combine", func(out, in ir.Expr) ir.Stmt { return rule.Combine(at, out, in) })
		declared.Initializer = step("initialize", func(out, _ ir.Expr) ir.Stmt { return rule.Reset(at, out) })
		c.addDeclared(declared)
	})
	return declared
}

// eachMember returns a statement for each pair of like components of a and b that are not records.
func eachMember(a, b ir.Expr, each func(a, b ir.Expr) ir.Stmt) (list []ir.Stmt) {
	at := a.Span()
	switch {
	case a.Type().Category != ir.Record:
		return []ir.Stmt{each(a, b)}
	case a.Rank() > 0:
		loop, indices := &ir.Loop{Where: ir.At(at)}, make([]ir.Expr, a.Rank())
		for i, dim := range ir.Named(a).Dims {
			r := ir.Range{Var: ir.Temp("i", ir.Int64), From: ir.As(ir.Int64, firstSet[ir.Expr](dim.Lower, ir.I64(1))), To: ir.As(ir.Int64, dim.Upper)}
			loop.Ranges, indices[i] = append(loop.Ranges, r), ir.Ref(at, r.Var)
		}
		loop.Body = eachMember(ir.Element(a, indices...), ir.Element(b, indices...), each)
		return []ir.Stmt{loop}
	}
	for _, field := range a.Type().Record.Fields {
		list = append(list, eachMember(ir.Select(at, a, field), ir.Select(at, b, field), each)...)
	}
	return list
}

const defaultMapper = "default"

// declareMapper makes the function that abi.MapMapper describes. Its body is the directive itself.
func (c *checker) declareMapper(d *ast.Directive) {
	t, ok := c.directiveType(d.Declared.Types[0])
	if !ok {
		return
	}
	if t.Category != ir.Record || len(d.Clauses) == 0 {
		c.log.Error(d.Span(), "%s needs a derived type and a map clause", d.Def)
		return
	}
	name := defaultMapper
	if id := d.Declared.ID; id != nil {
		name = id.Name
	}
	params := []*ir.Var{{Name: d.Declared.Var.Text, Type: t.Type, Attrs: ir.Target}, ir.Temp("out", ir.Pointer), ir.Temp("room", ir.Int64)}
	params[1].Attrs, params[2].Attrs = ir.Synthetic|ir.ByValue, ir.Synthetic|ir.ByValue
	mapper := c.helper(d, "mapper."+name, &ir.Proc{Params: params, Result: ir.Temp("count", ir.Int64), Attrs: ir.BindC}, func() {
		out := &ir.Directive{Where: ir.At(d.Span()), Def: d.Def}
		c.directiveClauses(d, out)
		c.emit(out)
	})
	c.addDeclared(&ir.Declared{At: d.Span(), Kind: directive.LeafOMPDeclareMapper, Name: name, Proc: mapper})
}

// namedMapper returns the mapper that a modifier names for all the items of a clause, or nil.
func (c *checker) namedMapper(m *ast.Modifier, items []ir.Expr) (mapper *ir.Proc) {
	name, ok := m.Args[0].(*ast.Name)
	if !ok {
		c.log.Error(m.Span(), "the name of a mapper is needed here")
		return nil
	}
	for _, item := range items {
		switch declared := c.findDeclared(m.Span(), directive.LeafOMPDeclareMapper, name.Text, item.Type()); {
		case name.Text == defaultMapper:
		case declared == nil || !item.Type().Same(items[0].Type()):
			c.log.Error(item.Span(), "the mapper '%s' is not declared for '%s', which is %s", name.Text, ir.Spelling(item), item.Type())
		default:
			mapper = declared.Proc
		}
	}
	return mapper
}

// defaultMappers returns the visible mapper of each type that has one.
func (c *checker) defaultMappers(at source.Span) (mappers []*ir.Proc) {
	for _, d := range c.visibleDeclared(directive.LeafOMPDeclareMapper) {
		if d.Name == defaultMapper && c.findDeclared(at, d.Kind, d.Name, d.Proc.Params[0].Type) == d {
			mappers = append(mappers, d.Proc)
		}
	}
	return mappers
}

// requirementOf spells what a clause of REQUIRES asks for: its own name, or the memory order.
func requirementOf(clause *ast.Clause) string {
	if clause.Keyword != nil {
		return clause.Keyword.Text
	}
	return clause.Kind.String()
}

func (c *checker) requires(name string) bool {
	return slices.ContainsFunc(c.visibleDeclared(directive.LeafOMPRequires), func(d *ir.Declared) bool { return d.Name == name })
}

func (c *checker) requiresDirective(d *ast.Directive) {
	if len(d.Clauses) == 0 || c.unit.host != nil && !c.unit.isInterface {
		c.log.Error(d.Span(), "%s needs a clause, and must be in the specification part of a program unit", d.Def)
		return
	}
	for _, clause := range d.Clauses {
		c.addDeclared(&ir.Declared{At: d.Span(), Kind: directive.LeafOMPRequires, Name: requirementOf(clause)})
		switch clause.Kind {
		case directive.OMPUnifiedSharedMemory:
			c.requireOfDevices(d.Span(), abi.UnifiedSharedMemory)
		case directive.OMPReverseOffload:
			c.requireOfDevices(d.Span(), abi.ReverseOffload)
		default:
		}
	}
}

// requireOfDevices tells the runtime, before the program starts, to offer only devices that meet a requirement.
func (c *checker) requireOfDevices(at source.Span, need abi.Requirements) {
	name := "ferry.requires." + strconv.Itoa(int(need))
	unit := c.result.Unit
	if !slices.ContainsFunc(unit.Procs, func(p *ir.Proc) bool { return p.Name == name }) {
		body := []ir.Stmt{ir.RuntimeStmt(at, "ferry_omp_require", ir.Int(ir.Int32, int64(need)))}
		unit.Procs = append(unit.Procs, &ir.Proc{Name: name, LinkName: name, At: at, Attrs: ir.Startup, Body: body})
	}
}
