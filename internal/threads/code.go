package threads

import (
	"ferry/internal/ir"
	"ferry/internal/source"
)

// code is a list of statements under construction.
type code struct {
	at   source.Span
	list []ir.Stmt
}

func codeFor(s ir.Stmt) *code { return &code{at: s.Span()} }

func (c *code) where() ir.Where       { return ir.At(c.at) }
func (c *code) add(stmts ...ir.Stmt)  { c.list = append(c.list, stmts...) }
func (c *code) set(to, from ir.Expr)  { c.add(ir.Set(c.at, to, from)) }
func (c *code) block() ir.Stmt        { return &ir.Block{Where: c.where(), Body: c.list} }
func (c *code) nest(body []ir.Stmt)   { c.add(&ir.Block{Where: c.where(), Body: body}) }
func (c *code) ref(v *ir.Var) ir.Expr { return ir.Ref(c.at, v) }

func (c *code) declare(v *ir.Var) ir.Expr {
	c.add(&ir.Declare{Where: c.where(), Var: v})
	return c.ref(v)
}

// variable declares a temporary that starts with a value.
func (c *code) variable(name string, value ir.Expr) ir.Expr {
	v := c.declare(ir.Temp(name, value.Type()))
	c.set(v, value)
	return v
}

// pin evaluates e here, once. e may be nil.
func (c *code) pin(name string, e ir.Expr) ir.Expr {
	if e == nil || ir.IsConstant(e) {
		return e
	}
	return c.variable(name, e)
}

func (c *code) nested(write func(*code)) []ir.Stmt {
	inner := &code{at: c.at}
	write(inner)
	return inner.list
}

// when runs what write writes if cond holds or is nil. Its declarations are its own.
func (c *code) when(cond ir.Expr, write func(*code)) {
	if cond == nil {
		c.nest(c.nested(write))
		return
	}
	c.add(&ir.If{Where: c.where(), Cond: cond, Then: c.nested(write)})
}

func (c *code) while(cond ir.Expr, write func(*code)) {
	c.add(&ir.While{Where: c.where(), Cond: cond, Body: c.nested(write)})
}

// bracket runs start here and finish at the end of the list, if cond holds or is nil.
func (c *code) bracket(cond ir.Expr, start, finish ir.Stmt) {
	if cond != nil {
		start = &ir.If{Where: c.where(), Cond: cond, Then: []ir.Stmt{start}}
		finish = &ir.If{Where: c.where(), Cond: cond, Then: []ir.Stmt{finish}}
	}
	c.add(start, &ir.Defer{Where: c.where(), Body: []ir.Stmt{finish}})
}

// override gives a variable of the runtime a value for the rest of the list, if cond holds or is nil.
func (c *code) override(cond, variable, value ir.Expr) {
	saved := c.declare(ir.Temp("saved", variable.Type()))
	start := &ir.Block{Where: c.where(), Body: []ir.Stmt{ir.Set(c.at, saved, variable), ir.Set(c.at, variable, value)}}
	c.bracket(cond, start, ir.Set(c.at, variable, saved))
}

func i32(n int64) ir.Expr       { return ir.Int(ir.Int32, n) }
func wide(e ir.Expr) ir.Expr    { return ir.As(ir.Int64, e) }
func less(a, b ir.Expr) ir.Expr { return ir.Binary(ir.Less, a, b) }
func nonzero(e ir.Expr) ir.Expr { return ir.Binary(ir.NotEqual, e, ir.Int(e.Type(), 0)) }

func isKnown(cond ir.Expr, value bool) bool {
	known, ok := cond.(*ir.LogicalConst)
	return ok && known.Value == value
}

// both returns a .and. b. a has no side effects, and may be nil.
func both(a, b ir.Expr) ir.Expr {
	switch {
	case a == nil || isKnown(a, true) || isKnown(b, false):
		return b
	case isKnown(b, true) || isKnown(a, false):
		return a
	}
	return ir.Binary(ir.And, ir.As(ir.Bool, a), b)
}
