package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/source"
)

// scope maps names to symbols.
type scope struct {
	parent *scope
	unit   *unit
	names  map[string]*symbol
	order  []*symbol  // as first mentioned
	uses   []wholeUse // USE statements without ONLY
	// What OpenMP directives declare here, and in the modules used with ONLY.
	declared, inherited []*modfile.Entity
	// imports, if not nil, are the only names that come from the parent.
	imports map[string]bool
	// incomplete says that a USE failed, so that an unknown name may not be the user's mistake.
	incomplete bool
	path       string // makes the IDs of its types unique
	spec       specification
	block      source.Span // of a BLOCK construct
}

type resolution uint8

const (
	unresolved resolution = iota
	resolving
	resolved
)

// symbol is a name in a scope. After lookup its Entity (Var, Proc, Record, ...) is filled in.
type symbol struct {
	*modfile.Entity
	name  string
	at    source.Span
	scope *scope       // where it is declared or made accessible by USE
	decl  *declaration // what its own scope says of it; nil if that is nothing
	// imported lists what USE statements make the name mean.
	imported []*modfile.Entity
	function *statementFunction

	state      resolution
	broken     bool // its declaration had an error
	used       bool
	referenced bool // as a variable
	implied    bool // no statement of its scope names it: it came with a whole module
}

func (c *checker) newScope(parent *scope, u *unit) *scope {
	s := &scope{parent: parent, unit: u, names: map[string]*symbol{}}
	if parent != nil {
		s.path = parent.path
	}
	return s
}

func (s *scope) add(name string, at source.Span) *symbol {
	sym := &symbol{Entity: &modfile.Entity{Name: name}, name: name, at: at, scope: s}
	s.names[name] = sym
	s.order = append(s.order, sym)
	return sym
}

// isIncomplete reports whether a name may be missing from s through an earlier error.
func (s *scope) isIncomplete() bool {
	return s != nil && (s.incomplete || s.parent.isIncomplete())
}

// within runs check with s as the innermost scope.
func (c *checker) within(s *scope, check func()) {
	outerScope, outerUnit := c.scope, c.unit
	c.scope, c.unit = s, s.unit
	check()
	c.scope, c.unit = outerScope, outerUnit
}

// nested runs check in a scope of its own, for names given by bind.
func (c *checker) nested(check func()) { c.within(c.newScope(c.scope, c.unit), check) }

// grant gives v, which an attribute statement names, that attribute. ASYNCHRONOUS stays within the scope (F2018 8.5.4).
func (c *checker) grant(v *ir.Var, name string, attr ir.Attr) {
	within := c.scope.block
	if !within.IsValid() && c.unit.proc != nil {
		within = c.unit.proc.At
	}
	if sym := c.scope.names[name]; attr == ir.Asynchronous && within.IsValid() && (sym == nil || sym.decl == nil) {
		c.result.Asynchronous[within] = append(c.result.Asynchronous[within], v)
	} else {
		v.Attrs |= attr
	}
}

// bind makes name mean v in the innermost scope.
func (c *checker) bind(name string, v *ir.Var) {
	sym := c.scope.add(name, v.At)
	sym.Var, sym.state = v, resolved
}

// find returns the symbol for a name as seen from s, without resolving it, or nil.
func (c *checker) find(s *scope, name *ast.Name) *symbol {
	for ; s != nil; s = s.parent {
		if sym := s.names[name.Text]; sym != nil {
			return sym
		}
		if entities := c.usedEntities(s, name); len(entities) > 0 {
			sym := s.add(name.Text, name.Span())
			sym.imported, sym.implied = entities, true
			return sym
		}
		if s.imports != nil && !s.imports[name.Text] {
			break
		}
	}
	return nil
}

// lookup returns what a name means here, or nil. It does not report that there is no such name.
func (c *checker) lookup(name *ast.Name) *symbol { return c.lookupIn(c.scope, name) }

func (c *checker) lookupIn(s *scope, name *ast.Name) *symbol {
	sym := c.find(s, name)
	if sym != nil {
		c.resolve(sym, name.Span())
		sym.used = true
	}
	return sym
}

// resolve fills in the Entity of sym, which is needed at the given place.
func (c *checker) resolve(sym *symbol, at source.Span) {
	switch sym.state {
	case resolved:
	case resolving:
		if !sym.broken {
			c.log.Error(at, "'%s' is used in its own declaration", sym.name)
		}
		sym.broken = true
	case unresolved:
		sym.state = resolving
		if sym.decl == nil {
			c.resolveImported(sym, at)
		} else {
			c.within(sym.scope, func() { c.resolveDeclared(sym) })
		}
		sym.state = resolved
	}
}

// isDummy reports whether sym is a dummy argument of its own scope.
func (sym *symbol) isDummy() bool { return sym.decl != nil && sym.decl.dummy }

// describe says what a name is, for messages: "a derived type".
func (sym *symbol) describe() string {
	switch {
	case sym.Record != nil || sym.Template != nil:
		return "a derived type"
	case sym.Generic:
		return "a generic procedure"
	case sym.Abstract:
		return "an abstract interface"
	case sym.Intrinsic != "":
		return "an intrinsic procedure"
	case sym.function != nil:
		return "a statement function"
	case sym.Namelist != nil:
		return "a namelist group"
	case sym.Proc != nil && isFunction(sym.Proc):
		return "a function"
	case sym.Proc != nil && !sym.Proc.Is(ir.Implicit):
		return "a subroutine"
	case sym.Proc != nil || sym.Var != nil && sym.Var.Type.Category == ir.Procedure:
		return "a procedure"
	case sym.Var != nil && sym.Var.Storage == ir.Constant:
		return "a named constant"
	}
	return "a variable"
}

// misused reports that a name is not what its place needs, unless its declaration had an error.
func (c *checker) misused(sym *symbol, at source.Span, wanted string) {
	if !sym.broken {
		c.log.Error(at, "'%s' is %s, not %s", sym.name, sym.describe(), wanted)
	}
}

// undeclared reports an unknown name once for each program unit, as in "the type 'x' is not declared".
func (c *checker) undeclared(name *ast.Name, what string, alsoKnown ...string) *symbol {
	if !c.scope.isIncomplete() {
		d := c.log.Error(name.Span(), "%s'%s' is not declared", what, name.Text)
		if c.unit.isInterface && c.find(c.unit.scope.parent, name) != nil {
			d.Help("an interface body sees only those names of its host that it imports: add 'import :: %s'", name.Text)
		} else {
			suggest(d, name.Text, append(c.visibleNames(), alsoKnown...))
		}
	}
	sym := c.unit.scope.add(name.Text, name.Span())
	sym.state, sym.broken, sym.implied = resolved, true, true
	return sym
}

func (c *checker) visibleNames() []string {
	var names []string
	for s := c.scope; s != nil; s = s.parent {
		for _, sym := range s.order {
			if !sym.broken {
				names = append(names, sym.name)
			}
		}
		for _, use := range s.uses {
			names = slices.Concat(names, c.library.Names(use.module))
		}
	}
	return names
}
