package sema

import (
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// statementFunction is a function defined by one statement. Each reference gets a copy of its value.
type statementFunction struct {
	params []*ir.Var
	value  ir.Expr
}

func (f *statementFunction) uses(dummy *ir.Var) (n int) {
	eachVariable(f.value, func(v *ir.Var) {
		if v == dummy {
			n++
		}
	})
	return n
}

// defineStatementFunction defines f(x, y) = value, or returns false if s is an assignment.
func (c *checker) defineStatementFunction(s *ast.Assign) bool {
	heading, ok := s.Target.(*ast.Apply)
	if !ok {
		return false
	}
	name, ok := heading.X.(*ast.Name)
	if !ok || slices.ContainsFunc(heading.Args, func(a *ast.Arg) bool { _, simple := a.Value.(*ast.Name); return !simple || a.Keyword != nil }) {
		return false
	}
	sym := c.find(c.scope, name)
	switch {
	case sym == nil && (c.ruleFor(name.Text).none || c.scope.isIncomplete()):
		return false
	case sym == nil:
		sym = c.implicitVariable(name)
	case sym.scope != c.scope || sym.broken || sym.isDummy() || !sym.mayBeProcedure():
		return false
	}
	f, t, prelude := &statementFunction{}, sym.Var.Type, len(c.prelude)
	sym.Var, sym.function, sym.broken = nil, f, true // it cannot refer to itself
	c.nested(func() {
		for _, arg := range heading.Args {
			f.params = append(f.params, c.statementDummy(arg.Value.(*ast.Name)))
		}
		if slices.Contains(f.params, nil) {
			return
		}
		c.repeatedly(func() { f.value = c.statementValue(s.Value, t) })
		if len(c.prelude) > prelude {
			c.log.Unsupported(s.Span(), "a Cray pointee array in a statement function")
		}
	})
	sym.broken = f.value == nil
	return true
}

// statementDummy declares a dummy that has the type of the variable with the same name.
func (c *checker) statementDummy(name *ast.Name) *ir.Var {
	v := &ir.Var{Name: name.Text, At: name.Span()}
	if sym := c.lookup(name); sym != nil && sym.Var != nil {
		v.Type = sym.Var.Type
	} else if t, ok := c.implicitType(name.Text); ok {
		v.Type = t.Type
	} else {
		c.undeclared(name, "")
	}
	if v.Type.Category == ir.NoType {
		return nil
	}
	c.bind(v.Name, v)
	return v
}

func (c *checker) statementValue(e ast.Expr, t ir.Type) ir.Expr {
	switch value := c.expr(e); {
	case value == nil:
	case value.Rank() > 0 || !isConvertible(t, value.Type()):
		c.log.Error(e.Span(), "this statement function is %s, so its value cannot be %s", t, describe(value))
	default:
		return c.withLengthOf(e.Span(), t, c.convert(t, value))
	}
	return nil
}

// withLengthOf pads or cuts a string to the length of t.
func (c *checker) withLengthOf(at source.Span, t ir.Type, value ir.Expr) ir.Expr {
	length := value.Type().Len
	if t.Category != ir.Character || t.Len == ir.Unknown || length == t.Len {
		return value
	}
	if length < t.Len {
		value = c.operation(at, ir.Concat, value, fold.Text(at, strings.Repeat(" ", int(t.Len)), t.Kind))
	}
	return c.folded(ir.Slice(at, value, nil, ir.I64(t.Len)))
}

func (c *checker) inline(site *callSite, f *statementFunction) ir.Expr {
	if len(site.args) != len(f.params) {
		c.log.Error(site.at, "'%s' takes %s, but is given %d", site.name, plural(len(f.params), "argument"), len(site.args))
		return nil
	}
	values := make([]ir.Expr, len(f.params))
	for i, a := range site.args {
		dummy := f.params[i]
		if a.keyword != "" || a.boz || a.value.Rank() > 0 || !dummy.Type.Same(a.value.Type()) {
			c.log.Error(a.at, "the argument '%s' of '%s' must be a scalar %s, without a keyword", dummy.Name, site.name, dummy.Type)
			return nil
		}
		if values[i] = c.withLengthOf(a.at, dummy.Type, a.value); f.uses(dummy) > 1 {
			values[i] = c.evaluatedOnce(a.at, values[i])
		}
		if !ir.IsDesignator(values[i]) {
			values[i] = c.parenthesized(a.at, values[i])
		}
	}
	return c.parenthesized(site.at, ir.Substitute(f.value, func(ref *ir.VarRef) ir.Expr {
		if i := slices.Index(f.params, ref.Var); i >= 0 {
			return values[i]
		}
		return nil
	}))
}

// evaluatedOnce returns a scalar that can be evaluated many times with the effects of once.
func (c *checker) evaluatedOnce(at source.Span, value ir.Expr) ir.Expr {
	if !callsImpure(value) {
		return value
	}
	if c.repeated || value.Type().Len == ir.Unknown {
		c.log.Unsupported(at, "giving a statement function the result of an impure function here")
		return value
	}
	temp := ir.Temp("argument", value.Type())
	c.prelude = append(c.prelude, &ir.Declare{Where: ir.At(at), Var: temp}, ir.Set(at, ir.Ref(at, temp), value))
	return ir.Ref(at, temp)
}

func callsImpure(e ir.Expr) bool {
	return ir.Contains(e, func(x ir.Expr) bool {
		call, ok := x.(*ir.Call)
		return ok && !call.Iface().Is(ir.Pure)
	})
}
