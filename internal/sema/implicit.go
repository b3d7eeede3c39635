package sema

import (
	"ferry/internal/ast"
	"ferry/internal/ir"
)

// implicitRules say what type an undeclared name has.
type implicitRules struct {
	letters      [26]implicitRule
	noneExternal bool
}

// implicitRule is the rule for one letter. The zero value is Fortran's default.
type implicitRule struct {
	none  bool
	spec  *ast.TypeSpec
	scope *scope // where the rule is stated
}

func (r *implicitRules) forbid() {
	for i := range r.letters {
		r.letters[i] = implicitRule{none: true}
	}
}

func (c *checker) gatherImplicit(s *ast.Implicit) {
	rules := &c.unit.implicit
	if c.scope != c.unit.scope {
		c.log.Error(s.Span(), "a BLOCK cannot have an IMPLICIT statement")
		return
	}
	if s.NoneType {
		rules.forbid()
	}
	rules.noneExternal = rules.noneExternal || s.NoneExternal
	for _, rule := range s.Rules {
		for _, letters := range rule.Letters {
			for letter := letters.From; letter <= letters.To; letter++ {
				if rules.letters[letter-'a'].scope == c.scope {
					c.log.Error(letters.Span(), "the letter %c already has an implicit type", letter)
					break
				}
				rules.letters[letter-'a'] = implicitRule{spec: rule.Type, scope: c.scope}
			}
		}
	}
}

func (c *checker) ruleFor(name string) implicitRule {
	if letter := name[0]; letter >= 'a' && letter <= 'z' {
		return c.unit.implicit.letters[letter-'a']
	}
	return implicitRule{none: c.unit.implicit.letters[0].none}
}

// implicitType returns the type that a name has by its first letter. It reports nothing if there is none.
func (c *checker) implicitType(name string) (t declaredType, ok bool) {
	switch rule := c.ruleFor(name); {
	case rule.none:
		return t, false
	case rule.spec != nil:
		c.within(rule.scope, func() { t, ok = c.typeOf(rule.spec, nil) })
		return t, ok
	case name[0] >= 'i' && name[0] <= 'n':
		return declaredType{Type: c.defaultInteger()}, true
	}
	return declaredType{Type: c.defaultReal()}, true
}

// implicitVariable declares a name at its first use. The symbol is broken if the rules give it no type.
func (c *checker) implicitVariable(name *ast.Name) (sym *symbol) {
	forgotImport := c.unit.isInterface && c.find(c.unit.scope.parent, name) != nil
	if c.ruleFor(name.Text).none || c.scope.isIncomplete() || forgotImport {
		return c.undeclared(name, "")
	}
	c.within(c.unit.scope, func() {
		sym = c.declare(name)
		c.resolve(sym, name.Span())
	})
	sym.used = true
	return sym
}

// indexType returns the type of an index that belongs to a statement or construct, such as that of FORALL.
func (c *checker) indexType(spec *ast.TypeSpec, name *ast.Name) (ir.Type, bool) {
	var t declaredType
	ok := true
	if spec != nil {
		t, ok = c.typeOf(spec, nil)
	} else if sym := c.find(c.scope, name); sym != nil && sym.state != resolving {
		if sym = c.lookup(name); sym.broken || sym.Var == nil {
			c.misused(sym, name.Span(), "a variable")
			return t.Type, false
		}
		t.Type = sym.Var.Type
	} else if t, ok = c.implicitType(name.Text); !ok {
		c.undeclared(name, "")
	}
	if ok && t.Category != ir.Integer {
		c.log.Error(name.Span(), "the index '%s' must be an integer, not %s", name.Text, t.Type)
		return t.Type, false
	}
	return t.Type, ok
}
