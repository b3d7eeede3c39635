package sema

import (
	"errors"
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/modfile"
)

// enterSubmodule makes all the names of a submodule's parent, and of that one's ancestors, visible in u.
func (c *checker) enterSubmodule(u *unit) {
	inner := u.scope
	for name := u.parentName(); name != ""; {
		m, err := c.library.Load(modfile.ID{Name: name})
		if err != nil {
			c.reportMissingParent(u, err)
			u.scope.incomplete = true
			return
		}
		inner.parent = c.newScope(nil, u)
		inner = inner.parent
		inner.uses, name = []wholeUse{{module: m}}, m.Parent()
	}
}

func (c *checker) reportMissingParent(u *unit, err error) {
	name := firstSet(u.node.Parent, u.node.Ancestor)
	switch {
	case c.flawed[modfile.ID{Name: u.parentName()}] || c.flawed[modfile.ID{Name: u.module}]:
	case errors.Is(err, modfile.ErrNotFound):
		c.log.Error(name.Span(), "cannot find the .smod file of '%s'", name.Text).
			Help("compile it before this submodule; a module has one only if it declares a separate module procedure")
	default:
		c.log.Error(name.Span(), "%v", err)
	}
}

func (u *unit) parentName() string {
	if u.node.Parent == nil {
		return u.module + "@"
	}
	return u.module + "@" + u.node.Parent.Text
}

// separateInterface returns the interface that a separate module procedure implements, or nil after an error.
func (c *checker) separateInterface(u *unit) *ir.Proc {
	name := u.node.Name
	sym := c.lookupIn(u.host.scope, name)
	for sym != nil && !sym.Separate && !sym.broken {
		sym = c.lookupIn(sym.scope.parent, name)
	}
	switch {
	case sym == nil && !u.scope.isIncomplete():
		c.log.Error(name.Span(), "no interface with the MODULE prefix declares '%s'", name.Text)
	case sym != nil && !sym.broken && sym.Proc != nil && c.complete(sym.Proc):
		return sym.Proc
	}
	return nil
}

// omitsPrefix reports whether u, in a submodule, has the name of an ancestor's separate procedure but no MODULE prefix.
// In the standard it only hides that one. gfortran gives the two one link name, so programs define the procedure this way.
func (c *checker) omitsPrefix(u *unit) bool {
	if u.host == nil || u.host.node.Kind != ast.SubmoduleUnit || u.isInterface || u.isSeparate() || c.log.Std().Strict() {
		return false
	}
	sym := c.lookupIn(u.host.scope.parent, u.node.Name)
	if sym == nil || !sym.Separate {
		return false
	}
	c.warnOfExtension(u.node.Name.Span(), "this lacks the MODULE prefix, but is taken to define the separate procedure of its name")
	return true
}

// adoptInterface gives MODULE PROCEDURE the dummies and result of its interface.
func (c *checker) adoptInterface(u *unit) bool {
	iface := c.separateInterface(u)
	if iface == nil {
		return false
	}
	u.proc = iface
	c.within(u.scope, func() {
		for _, v := range iface.Params {
			c.bind(v.Name, v)
		}
		if isFunction(iface) {
			c.bind(iface.Result.Name, iface.Result)
		}
	})
	u.proc.At = u.node.Name.Span()
	return true
}

func (c *checker) matchInterface(u *unit) {
	iface := c.separateInterface(u)
	if iface == nil || c.flawed[u.proc] {
		return
	}
	u.proc.LinkName = iface.LinkName
	if why := c.interfaceMismatch(iface, u.proc, 0); why != "" {
		c.log.Error(u.node.Name.Span(), "'%s' does not match its interface: %s", u.name(), why)
	}
}

// hasSubmodules reports whether other files may see the private names of the module or submodule u.
func (u *unit) hasSubmodules() bool {
	return u.node.Kind == ast.SubmoduleUnit ||
		slices.ContainsFunc(u.scope.spec.interfaces, func(i *unit) bool { return i.hasPrefix(ast.AttrModule) })
}
