package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/source"
)

// unit is a program unit, a subprogram or an interface body.
type unit struct {
	node        *ast.Unit
	host        *unit
	scope       *scope
	proc        *ir.Proc // nil for a module, a submodule or a block data
	module      string   // the module that it is or lies in, if any
	isInterface bool
	// omitsPrefix says that it is taken for a separate module procedure, though it lacks MODULE.
	omitsPrefix bool

	implicit   implicitRules
	gathered   bool
	contained  []*unit
	entries    []*entry
	flow       flow
	directives directiveState // of a top unit
	locals     []*ir.Var      // those that no name stands for
	pointees   map[*ir.Var]*ir.Var
	blocks     int // how many BLOCK constructs have been met
	// seesFloatState says that it calls a subroutine of the IEEE modules, which all read or set flags or modes.
	seesFloatState bool
}

func (u *unit) name() string {
	if u.node.Name == nil {
		return "main"
	}
	return u.node.Name.Text
}

func (u *unit) top() *unit {
	for u.host != nil {
		u = u.host
	}
	return u
}

func (u *unit) isModule() bool {
	return u.node.Kind == ast.ModuleUnit || u.node.Kind == ast.SubmoduleUnit
}
func (u *unit) isProcedure() bool { return u.proc != nil && u.node.Kind != ast.ProgramUnit }
func (u *unit) isPure() bool      { return u.proc != nil && u.proc.Is(ir.Pure) }

func (u *unit) hasPrefix(kind ast.AttrKind) bool {
	return ast.FindAttr(u.node.Prefixes, kind) != nil || kind == ast.AttrModule && u.omitsPrefix
}

// isSeparate reports whether u is a separate module procedure or its interface.
func (u *unit) isSeparate() bool {
	return u.node.Kind == ast.ModuleProcedureUnit || u.hasPrefix(ast.AttrModule)
}

// qualify returns the link name of something that the module or submodule u defines.
func (u *unit) qualify(name string) string {
	if u.node.Kind == ast.SubmoduleUnit {
		return "__" + u.module + "." + u.name() + "_MOD_" + name
	}
	return "__" + u.module + "_MOD_" + name
}

// linkName returns the link name, without BIND(C), of the subprogram u or one of its entries.
func (u *unit) linkName(name string) string {
	switch {
	case u.node.Kind == ast.ProgramUnit:
		return "MAIN__"
	case u.hasPrefix(ast.AttrModule):
		return "__" + u.module + "_MOD_" + name
	case u.host == nil || u.isInterface:
		return externalName(name)
	case u.host.isModule():
		return u.host.qualify(name)
	}
	return u.host.linkName(u.host.name()) + "." + name
}

// newUnit starts a unit. A procedure gets its Proc, whose dummies have only names until complete is called.
func (c *checker) newUnit(node *ast.Unit, host *unit, isInterface bool) *unit {
	u := &unit{node: node, host: host, isInterface: isInterface}
	if host == nil {
		u.scope = c.newScope(nil, u)
		u.scope.path = u.name()
	} else {
		u.scope, u.module = c.newScope(c.scope, u), host.module
		u.scope.path += "." + u.name()
	}
	if isInterface && !u.hasPrefix(ast.AttrModule) {
		u.scope.imports = map[string]bool{}
	}
	switch node.Kind {
	case ast.ModuleUnit:
		u.module, u.scope.spec.privateByDefault = u.name(), c.opts.ModulePrivate
	case ast.SubmoduleUnit:
		u.module = node.Ancestor.Text
		u.scope.path = u.module + "@" + u.name()
	case ast.ProgramUnit:
		u.proc = &ir.Proc{Name: u.name(), LinkName: u.linkName(""), At: node.Span(), Attrs: ir.Main}
	case ast.SubroutineUnit, ast.FunctionUnit:
		u.omitsPrefix = c.omitsPrefix(u)
		u.proc = c.announce(u, node.Name, node.Params, node.Result, node.Bind)
		c.announceEntries(u)
	case ast.BlockDataUnit, ast.ModuleProcedureUnit:
	}
	return u
}

// announce makes the Proc of a subprogram or of one of its entries.
func (c *checker) announce(u *unit, name *ast.Name, params []*ast.Name, result *ast.Name, bind *ast.Attr) *ir.Proc {
	p := &ir.Proc{Name: name.Text, LinkName: u.linkName(name.Text), At: name.Span(), Attrs: u.prefixAttrs()}
	if bind != nil {
		p.Attrs |= ir.BindC
	}
	if u.host != nil && !u.isInterface {
		p.Host = u.host.proc
	}
	c.unfinished[p], c.subprograms[p] = u, u
	c.within(u.scope, func() {
		c.announceParams(p, params)
		if u.node.Kind == ast.FunctionUnit {
			sym := c.declare(firstSet(result, name))
			if sym.decl.dummy {
				c.log.Error(firstSet(result, name).Span(), "'%s' cannot be both a dummy argument and the result", sym.name)
			}
			sym.decl.result = true
			p.Result = variableOf(sym)
		}
	})
	return p
}

func (c *checker) announceParams(p *ir.Proc, params []*ast.Name) {
	for _, param := range params {
		if param.Text == alternateResult {
			p.Result = &ir.Var{Name: alternateResult, Type: ir.Int32, Attrs: ir.Synthetic}
			continue
		}
		sym := c.declare(param)
		sym.decl.dummy = true
		if v := variableOf(sym); slices.Contains(p.Params, v) {
			c.log.Error(param.Span(), "'%s' is already a dummy argument", param.Text)
		} else {
			v.Storage, p.Params = ir.Dummy, append(p.Params, v)
		}
	}
}

func (u *unit) prefixAttrs() (attrs ir.ProcAttr) {
	if u.hasPrefix(ast.AttrElemental) {
		attrs |= ir.Elemental
	}
	if u.hasPrefix(ast.AttrPure) || u.hasPrefix(ast.AttrSimple) || attrs != 0 && !u.hasPrefix(ast.AttrImpure) {
		attrs |= ir.Pure
	}
	if u.hasPrefix(ast.AttrRecursive) {
		attrs |= ir.Recursive
	}
	return attrs
}

// gatherUnit reads the specification part of u, which is the current unit, and the headings of its subprograms.
func (c *checker) gatherUnit(u *unit) {
	if u.gathered {
		return
	}
	u.gathered = true
	if u.host != nil && !u.isInterface {
		u.implicit = u.host.implicit
	} else if c.opts.ImplicitNone {
		u.implicit.forbid()
	}
	if u.node.Kind == ast.SubmoduleUnit {
		c.enterSubmodule(u)
	}
	if u.node.Type != nil {
		c.declare(firstSet(u.node.Result, u.node.Name)).decl.typ = u.node.Type
	}
	c.gather(u.node.Spec)
	for _, s := range u.node.Body {
		if group, ok := s.(*ast.Namelist); ok {
			c.gatherNamelist(group)
		}
	}
	for _, node := range u.node.Contains {
		c.gatherSubprogram(node)
	}
	if u.isProcedure() && (u.host == nil || u.isInterface) {
		c.declareOwnNames(u)
	}
}

// passOver keeps the users of a damaged unit from being blamed for it.
func (c *checker) passOver(node *ast.Unit) {
	switch {
	case node.Kind == ast.ModuleUnit:
		c.flawed[modfile.ID{Name: node.Name.Text}] = true
	case node.Kind == ast.SubmoduleUnit:
		c.flawed[modfile.ID{Name: node.Ancestor.Text + "@" + node.Name.Text}] = true
	case c.unit != nil:
		sym := c.declare(node.Name)
		sym.broken, sym.state = true, resolved
	}
}

func (c *checker) gatherSubprogram(node *ast.Unit) {
	if node.Damaged {
		c.passOver(node)
		return
	}
	u := c.newUnit(node, c.unit, false)
	c.unit.contained = append(c.unit.contained, u)
	if u.isSeparate() {
		return // its name is that of its interface
	}
	c.declareSubprogram(node.Name, u)
	for _, e := range u.entries {
		c.declareSubprogram(e.node.Name, u)
	}
}

// declareOwnNames lets an external procedure call itself.
func (c *checker) declareOwnNames(u *unit) {
	for _, p := range u.procedures() {
		if u.scope.names[p.Name] == nil {
			sym := u.scope.add(p.Name, p.At)
			sym.Proc, sym.state, sym.implied = p, resolved, true
		}
	}
}

// complete gives the dummies and the result of p their types. It reports whether p can be used.
func (c *checker) complete(p *ir.Proc) bool {
	if u := c.unfinished[p]; u != nil {
		for _, q := range append(u.procedures(), p) {
			delete(c.unfinished, q)
		}
		c.completing++
		c.within(u.scope, func() { c.completeUnit(u) })
		c.completing--
		c.flawed[p] = c.flawed[u.proc]
	}
	return !c.flawed[p]
}

func (c *checker) completeUnit(u *unit) {
	c.gatherUnit(u)
	for _, sym := range u.scope.order {
		if sym.decl != nil && (sym.decl.dummy || sym.decl.result) && sym.state != resolving {
			c.resolve(sym, sym.at)
			c.checkHeading(u, sym)
			for _, p := range u.procedures() {
				c.flawed[p] = c.flawed[p] || sym.broken
			}
		}
	}
	if u.proc.Host == nil {
		u.proc.LinkName = c.bindingLabel(u.node.Bind, u.proc.Name, u.proc.LinkName)
	}
	for _, e := range u.entries {
		e.proc.LinkName = c.bindingLabel(e.node.Bind, e.proc.Name, e.proc.LinkName)
	}
}

// checkHeading applies the rules of pure and elemental procedures to a dummy or a result.
func (c *checker) checkHeading(u *unit, sym *symbol) {
	v, p := sym.Var, u.proc
	if sym.broken || v == nil {
		return
	}
	isData := sym.decl.dummy && v.Type.Category != ir.Procedure && !v.Is(ir.ByValue|ir.IsPointer)
	switch {
	case p.Is(ir.Elemental) && (v.Rank() > 0 || v.Form == ir.AssumedRank || v.IsIndirect() || v.Type.Category == ir.Procedure):
		c.refuse(sym, "'%s' belongs to an elemental procedure, so it must be a scalar that is not allocatable or a pointer")
	case p.Is(ir.BindC) && sym.decl.result && (v.Rank() > 0 || v.IsIndirect() || v.Type.Category == ir.Character && v.Type.Len != 1):
		c.refuse(sym, "'%s' is the result of a BIND(C) function, so it must be a scalar that C has, and a character must have length 1")
	case p.Is(ir.BindC) && v.Is(ir.Optional) && v.Is(ir.ByValue):
		c.refuse(sym, "'%s' is an argument of a BIND(C) procedure, so it cannot be both OPTIONAL and VALUE")
	case p.Is(ir.BindC) && v.Type.Class:
		c.refuse(sym, "'%s' belongs to a BIND(C) procedure, so it cannot be polymorphic")
	case isData && p.Is(ir.Pure) && isFunction(p) && v.Intent() != ir.IntentIn:
		c.log.Error(sym.decl.at, "'%s' is an argument of a pure function, so it must be INTENT(IN) or VALUE", sym.name)
	case isData && p.Is(ir.Pure|ir.Elemental) && v.Intent() == 0:
		c.log.Error(sym.decl.at, "'%s' is an argument of a pure or elemental procedure, so it needs an INTENT", sym.name)
	}
}

func (c *checker) checkInterfaceBody(u *unit) {
	c.complete(u.proc)
	c.within(u.scope, func() { c.collect(c.finishSpecification) })
}

// checkUnit checks a program unit or a subprogram, and adds what it defines to the result.
func (c *checker) checkUnit(u *unit) {
	errorsBefore := c.log.ErrorCount()
	if u.node.Kind == ast.ModuleProcedureUnit && !c.adoptInterface(u) {
		return
	}
	if u.proc != nil {
		c.complete(u.proc)
	}
	if u.hasPrefix(ast.AttrModule) {
		c.matchInterface(u)
	}
	c.registerGlobal(u)
	c.within(u.scope, func() {
		c.gatherUnit(u)
		body := c.collect(func() { c.unitBody(u) })
		for _, inner := range u.contained {
			c.checkUnit(inner)
		}
		c.defineStorage(u)
		if u.proc != nil {
			c.defineProcedure(u, body)
			guardFloatState(u)
		}
		if u.host == nil {
			c.settleInstances()
		}
		if u.isModule() {
			c.export(u, errorsBefore)
		}
		c.warnOfUnused()
	})
}

func (c *checker) unitBody(u *unit) {
	c.finishSpecification()
	for _, inner := range u.contained {
		if inner.proc != nil {
			c.complete(inner.proc)
		}
	}
	if u.proc == nil {
		if len(u.node.Body) > 0 {
			c.log.Error(u.node.Body[0].Span(), "a %s cannot hold executable statements", u.node.Kind)
		}
		return
	}
	c.shareEntryResults(u)
	c.executablePart(u)
}

// registerGlobal reports two definitions that the linker could not tell apart.
func (c *checker) registerGlobal(u *unit) {
	if u.host != nil && !u.host.isModule() {
		return
	}
	switch {
	case u.node.Kind == ast.ProgramUnit && c.globals[u.proc.LinkName] != nil:
		c.log.Error(u.node.Span(), "a file can hold only one main program").Note(c.globals[u.proc.LinkName].node.Span(), "the first starts here")
	case u.proc != nil:
		for _, p := range u.procedures() {
			// Two subprograms of one module with the same name have been reported as declared twice.
			if other := c.globals[p.LinkName]; other == nil || u.host == nil || other.host != u.host || other.name() != p.Name || u.isSeparate() {
				c.claim(u, p.LinkName, p.At)
			}
		}
	case u.isModule():
		c.claim(u, u.scope.path+".mod", u.node.Name.Span())
	}
}

func (c *checker) claim(u *unit, linkName string, at source.Span) {
	if other := c.globals[linkName]; other != nil {
		c.log.Error(at, "this name or its binding label is already defined").Note(other.node.Span(), "the first definition belongs to this unit")
		return
	}
	c.globals[linkName] = u
}

// warnOfUnused warns of the names in the innermost scope that nothing refers to.
func (c *checker) warnOfUnused() {
	if c.log.HasErrors() {
		return // a statement with an error may have uses that were never reached
	}
	spec := &c.scope.spec
	for _, sym := range c.scope.order {
		d := sym.decl
		private, stated := spec.private[sym.name]
		exported := c.unit.isModule() && (!private && (stated || !spec.privateByDefault) || c.unit.hasSubmodules())
		switch {
		case d == nil || sym.used || sym.broken || exported || d.result || d.bind != nil || d.common != nil:
		case d.dummy:
			c.log.Warning(diag.WUnusedDummyArgument, d.at, "the dummy argument '%s' is never used", sym.name)
		case d.has(ast.AttrParameter) && c.unit.isModule():
			// gfortran says nothing of these, and projects make the warning an error.
		case d.has(ast.AttrParameter):
			c.log.Warning(diag.WUnusedParameter, d.at, "the named constant '%s' is never used", sym.name)
		case sym.Var != nil && c.unit.isModule():
			c.log.Warning(diag.WUnusedValue, d.at, "the private variable '%s' is never used", sym.name)
		case sym.Var != nil:
			c.log.Warning(diag.WUnusedVariable, d.at, "the variable '%s' is never used", sym.name)
		case d.body != nil && !d.body.isInterface && !sym.Proc.Is(ir.BindC):
			c.log.Warning(diag.WUnusedFunction, d.at, "the procedure '%s' is never used", sym.name)
		}
	}
}
