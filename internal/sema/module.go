package sema

import (
	"errors"
	"slices"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/source"
)

// wholeUse makes every name of a module accessible, except those that were renamed.
type wholeUse struct {
	module *modfile.Module
	hidden []string
}

// useModules acts on the USE statements of the innermost scope.
func (c *checker) useModules(uses []*ast.Use) {
	renamed := map[*modfile.Module][]string{}
	var whole []*modfile.Module
	for _, use := range uses {
		m := c.loadModule(use)
		if m == nil {
			c.scope.incomplete = c.scope.incomplete || !use.Only
		} else if use.Only {
			c.inheritDeclared(m, use.Span())
		} else if !slices.Contains(whole, m) {
			whole = append(whole, m)
			c.log.Warning(diag.WUseWithoutOnly, use.Span(), "this USE has no ONLY list")
		}
		for _, item := range use.Items {
			c.useItem(m, item)
			if item.Local != nil {
				renamed[m] = append(renamed[m], item.Remote.Name)
			}
		}
	}
	for _, m := range whole {
		c.scope.uses = append(c.scope.uses, wholeUse{m, renamed[m]})
	}
}

func (c *checker) loadModule(use *ast.Use) *modfile.Module {
	name := use.Module
	if name.Text == c.unit.module && !c.unit.isInterface && c.unit.top().node.Kind == ast.ModuleUnit {
		c.log.Error(name.Span(), "the module '%s' cannot use itself", name.Text)
		return nil
	}
	id := modfile.ID{Name: name.Text, Intrinsic: use.Nature != nil && use.Nature.Kind == ast.AttrIntrinsic}
	if c.flawed[id] {
		return nil
	}
	m, err := c.library.Load(id)
	if err == nil && m.Intrinsic && use.Nature != nil && !id.Intrinsic {
		m, err = nil, modfile.ErrNotFound
	}
	switch {
	case errors.Is(err, modfile.ErrNotFound) && id.Intrinsic:
		suggest(c.log.Error(name.Span(), "there is no intrinsic module '%s'", name.Text), name.Text, c.library.Available())
	case errors.Is(err, modfile.ErrNotFound):
		d := c.log.Error(name.Span(), "cannot find the module '%s'", name.Text)
		suggest(d, name.Text, c.library.Available())
		switch {
		case slices.ContainsFunc(c.file.Units, func(u *ast.Unit) bool { return u.Kind == ast.ModuleUnit && u.Name.Text == name.Text }):
			d.Help("a module must come before the units that use it; move it up in this file")
		case name.Text == "mpi" || name.Text == "mpi_f08":
			d.Help("compile with MPI's wrapper, as in MPICH_FC=ferry mpif90 or OMPI_FC=ferry mpif90")
		default:
			d.Help("compile the module before this unit, and name the folder of %s.mod with -I", name.Text)
		}
	case err != nil:
		c.log.Error(name.Span(), "%v", err)
	}
	return m
}

// useItem makes one name accessible. m is nil if its module could not be read.
func (c *checker) useItem(m *modfile.Module, item *ast.UseItem) {
	local := item.Remote
	if item.Local != nil {
		local = item.Local
	}
	sym := c.scope.names[local.Name]
	if sym == nil {
		sym = c.scope.add(local.Name, local.Span())
	}
	var entities []*modfile.Entity
	if m != nil {
		entities = c.moduleEntities(m, item.Remote.Name, item.Span())
		if len(entities) == 0 && !c.scope.incomplete {
			d := c.log.Error(item.Remote.Span(), "the module '%s' has no public '%s'", m.Name, item.Remote.Name)
			suggest(d, item.Remote.Name, c.library.Names(m))
		}
	}
	sym.imported = append(sym.imported, entities...)
	sym.broken = sym.broken || len(entities) == 0
}

func (c *checker) moduleEntities(m *modfile.Module, name string, at source.Span) []*modfile.Entity {
	entities, err := c.library.Find(m, name)
	if err != nil {
		if !c.flawed[err] {
			c.log.Error(at, "%v", err)
		}
		c.flawed[err], c.scope.incomplete, c.unit.top().scope.incomplete = true, true, true
	}
	return entities
}

// usedEntities returns what the whole modules that s uses make a name mean.
func (c *checker) usedEntities(s *scope, name *ast.Name) []*modfile.Entity {
	var entities []*modfile.Entity
	for _, use := range s.uses {
		if !slices.Contains(use.hidden, name.Text) {
			entities = append(entities, c.moduleEntities(use.module, name.Text, name.Span())...)
		}
	}
	return entities
}

// importsOf returns all that USE statements make the name of sym mean.
func (c *checker) importsOf(sym *symbol) []*modfile.Entity {
	if sym.implied {
		return sym.imported
	}
	return slices.Concat(sym.imported, c.usedEntities(sym.scope, &ast.Name{Loc: ast.Loc(sym.at), Text: sym.name}))
}

func (c *checker) resolveImported(sym *symbol, at source.Span) {
	if sym.broken {
		return
	}
	entities := c.importsOf(sym)
	sym.Entity = entities[0]
	for _, other := range entities[1:] {
		if other == sym.Entity {
			continue
		}
		merged := *sym.Entity
		if !mergeEntity(&merged, other) {
			c.log.Error(at, "'%s' is ambiguous: the modules used here give it different meanings", sym.name).
				Help("rename one of them, or leave it out with ONLY")
			sym.broken = true
			return
		}
		sym.Entity = &merged
	}
}

// mergeEntity adds another meaning of the same name to e, and reports whether the two can go together.
func mergeEntity(e, other *modfile.Entity) bool {
	if !e.Generic && !other.Generic {
		return e.Var == other.Var && e.Record == other.Record && e.Template == other.Template && e.Namelist == other.Namelist &&
			e.Intrinsic == other.Intrinsic && sameProcedure(e.Proc, other.Proc)
	}
	if e.Var != nil || other.Var != nil || e.Record != nil && other.Record != nil && e.Record != other.Record {
		return false
	}
	e.Generic, e.Specifics = true, joinSpecifics(e.Specifics, other.Specifics)
	e.Indirect = slices.Concat(e.Indirect, other.Indirect)
	e.Record, e.Template = firstSet(e.Record, other.Record), firstSet(e.Template, other.Template)
	e.Proc, e.Intrinsic = firstSet(e.Proc, other.Proc), firstSet(e.Intrinsic, other.Intrinsic)
	return true
}

func firstSet[T comparable](a, b T) T {
	var zero T
	if a != zero {
		return a
	}
	return b
}

// sameProcedure reports whether p and q, which may be nil, stand for the same code.
func sameProcedure(p, q *ir.Proc) bool {
	return p == q || p != nil && q != nil && p.LinkName == q.LinkName && p.Name == q.Name
}

// joinSpecifics returns the procedures of a, and then the others of b. It changes neither.
func joinSpecifics(a, b []*ir.Proc) []*ir.Proc {
	joined := slices.Clip(a)
	if len(b) == 1 && !slices.ContainsFunc(a, func(p *ir.Proc) bool { return sameProcedure(p, b[0]) }) {
		return append(joined, b[0])
	}
	known := make(map[[2]string]bool, len(a))
	for _, p := range a {
		known[[2]string{p.LinkName, p.Name}] = true
	}
	for _, p := range b {
		if names := [2]string{p.LinkName, p.Name}; !known[names] {
			known[names], joined = true, append(joined, p)
		}
	}
	return joined
}

// checkUseConflict reports a local declaration of a name that a USE has brought in.
func (c *checker) checkUseConflict(sym *symbol) {
	for _, entity := range c.importsOf(sym) {
		switch {
		case sym.decl.generic && entity.Var == nil, sym.decl.typeDef != nil && entity.Generic && entity.Record == nil:
			mergeEntity(sym.Entity, entity)
		case sym.decl.has(ast.AttrIntrinsic) && entity.Intrinsic != "":
		case sym.decl.namelist != nil && entity.Namelist != nil && (sym.Namelist == nil || sym.Namelist == entity.Namelist):
			if sym.Namelist == nil {
				c.log.Extension(sym.decl.at, "adding to a module's namelist group")
				c.warnOfExtension(sym.decl.at, "this adds to a module's namelist group, but only where this declaration is seen")
			}
			sym.Namelist = entity.Namelist
		default:
			c.log.Error(sym.decl.at, "'%s' comes from a module, so it cannot be declared here", sym.name)
			sym.broken = true
			return
		}
	}
}

// export makes a module or submodule usable. errorsBefore is the number of errors that came before it.
func (c *checker) export(u *unit, errorsBefore int) {
	if c.opts.BeforeExport != nil && !c.log.HasErrors() {
		c.opts.BeforeExport(c.result.Unit.Procs)
	}
	if u.node.Kind == ast.SubmoduleUnit {
		contents := c.contents(u, true)
		contents.Parent = u.parentName()
		c.addModule(u, u.module+"@"+u.name(), contents, errorsBefore)
		return
	}
	c.addModule(u, u.module, c.contents(u, false), errorsBefore)
	if u.hasSubmodules() {
		c.addModule(u, u.module+"@", c.contents(u, true), errorsBefore)
	}
}

func (c *checker) addModule(u *unit, name string, contents modfile.Contents, errorsBefore int) {
	flawed := u.scope.isIncomplete() || slices.ContainsFunc(u.scope.order, func(sym *symbol) bool { return sym.broken })
	damaged := slices.ContainsFunc(u.node.Contains, func(inner *ast.Unit) bool { return inner.Damaged })
	if damaged || flawed && c.log.ErrorCount() > errorsBefore || u.scope.isIncomplete() {
		c.flawed[modfile.ID{Name: name}] = true
		return
	}
	m, err := c.library.Add(name, contents)
	if err != nil {
		c.log.Error(u.node.Span(), "%v", err)
	}
	c.result.Modules = append(c.result.Modules, m)
}

// contents lists the names of a module that its users see, or all of them.
func (c *checker) contents(u *unit, all bool) (contents modfile.Contents) {
	spec := &u.scope.spec
	contents.Exports = c.declaredExports(u.scope)
	for _, sym := range u.scope.order {
		private, listed := spec.private[sym.name]
		if sym.implied && !listed || !all && (private || !listed && spec.privateByDefault) {
			continue
		}
		entities := sym.imported
		if sym.decl != nil {
			entities = []*modfile.Entity{sym.Entity}
		}
		for _, entity := range entities {
			contents.Exports = append(contents.Exports, modfile.Export{Name: sym.name, Entity: entity})
		}
	}
	if spec.privateByDefault && !all {
		return contents
	}
	var private []string
	for _, sym := range u.scope.order {
		if spec.private[sym.name] && !all {
			private = append(private, sym.name)
		}
	}
	for _, use := range u.scope.uses {
		hidden := slices.Clone(use.hidden)
		for _, name := range private {
			if len(c.moduleEntities(use.module, name, u.node.Span())) > 0 {
				hidden = append(hidden, name)
			}
		}
		contents.Reexports = append(contents.Reexports, modfile.Reexport{Module: use.module.ID, Hidden: hidden})
	}
	return contents
}
