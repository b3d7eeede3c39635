package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
)

// allocationObject checks a pointer or allocatable that is allocated or deallocated.
func (c *checker) allocationObject(e ast.Expr) ir.Expr {
	object := c.designator(e)
	switch {
	case object == nil:
	case !ir.IsCell(object) || object.Type().Category == ir.Procedure:
		c.log.Error(e.Span(), "'%s' is not allocatable or a pointer", firstSet(ir.Spelling(object), "this"))
	case c.mayChange(e.Span(), object, isPointer(object)):
		return object
	}
	return nil
}

// status checks STAT= and ERRMSG=, either of which may be nil.
func (c *checker) status(stat, message ast.Expr) (ir.Expr, ir.Expr) {
	statVar, _ := c.scalarVariable(stat, ir.Integer, "STAT=")
	messageVar, _ := c.scalarVariable(message, ir.Character, "ERRMSG=")
	if messageVar != nil && messageVar.Type().Kind != 1 {
		c.log.Error(message.Span(), "ERRMSG= must be of the default character kind")
	}
	return statVar, messageVar
}

// emitUntilFailure emits statements so that none runs after one has set stat, which may be nil.
func (c *checker) emitUntilFailure(stat ir.Expr, stmts []ir.Stmt) {
	for i, s := range stmts {
		if i > 0 && stat != nil {
			s = &ir.If{Where: ir.At(s.Span()), Cond: ir.Binary(ir.Equal, stat, ir.Int(stat.Type(), 0)), Then: []ir.Stmt{s}}
		}
		c.emit(s)
	}
}

func (c *checker) deallocate(s *ast.Deallocate) {
	stat, message := c.status(s.Stat, s.Errmsg)
	var stmts []ir.Stmt
	for _, e := range s.Objects {
		if object := c.allocationObject(e); object != nil {
			stmts = append(stmts, &ir.Deallocate{Where: ir.At(s.Span()), Object: object, Stat: stat, Message: message})
		}
	}
	c.emitUntilFailure(stat, stmts)
}

func (c *checker) allocate(s *ast.Allocate) {
	common := ir.Allocate{Where: ir.At(s.Span())}
	common.Stat, common.Message = c.status(s.Stat, s.Errmsg)
	if countIf([]bool{s.Type != nil, s.Source != nil, s.Mold != nil}, func(given bool) bool { return given }) > 1 {
		c.log.Error(s.Span(), "ALLOCATE can have only one of a type, SOURCE= and MOLD=")
		return
	}
	if s.Type != nil {
		t, ok := c.typeOf(s.Type, nil)
		if !ok {
			return
		}
		if common.Of, common.Len = t.Type, t.length; t.Category == ir.Record {
			c.define(t.Record)
		}
	}
	each := func(model ir.Expr) {
		if s.Source != nil {
			common.Source = model
		} else {
			common.Mold = model
		}
		var stmts []ir.Stmt
		seen := map[string]ir.Expr{}
		for _, e := range s.Objects {
			one := common
			if !c.allocation(&one, e) {
				continue
			}
			name := ir.Spelling(one.Object)
			if other := seen[name]; other != nil && ir.SameExpr(other, one.Object) {
				c.log.Error(e.Span(), "'%s' is allocated twice by this statement", name)
			}
			stmts, seen[name] = append(append(stmts, &one), c.recordCobounds(one.Object, e)...), one.Object
		}
		c.emitUntilFailure(common.Stat, stmts)
	}
	if e := firstSet(s.Source, s.Mold); e == nil {
		each(nil)
	} else if model := c.expr(e); model != nil && len(s.Objects) > 1 {
		c.withValue(model, each)
	} else if model != nil {
		each(model)
	}
}

// allocation checks one object of ALLOCATE into out.
func (c *checker) allocation(out *ir.Allocate, e ast.Expr) bool {
	at := e.Span()
	if coarray, ok := e.(*ast.Coindex); ok {
		e = coarray.X
	}
	var args []*ast.Arg
	if array, ok := e.(*ast.Apply); ok {
		e, args = array.X, array.Args
	}
	if out.Object = c.allocationObject(e); out.Object == nil {
		return false
	}
	out.Bounds = make([]ir.Dim, len(args))
	for d, arg := range args {
		bounds := []ast.Expr{nil, arg.Value}
		if r, ok := arg.Value.(*ast.Range); ok {
			if bounds = []ast.Expr{r.Lo, r.Hi}; slices.Contains(bounds, nil) || r.Step != nil {
				c.log.Error(arg.Span(), "a dimension in ALLOCATE is written n or low:high")
				return false
			}
		}
		if !c.integers("a bound", bounds, &out.Bounds[d].Lower, &out.Bounds[d].Upper) {
			return false
		}
	}
	if problem := allocationProblem(out); problem != "" {
		c.log.Error(at, "'%s' %s", ir.Spelling(out.Object), problem)
		return false
	}
	return true
}

// allocationProblem says what is wrong with an allocation, as words to follow the object's name, or returns "".
func allocationProblem(s *ir.Allocate) string {
	t, rank, model, given := s.Object.Type(), s.Object.Rank(), firstSet(s.Source, s.Mold), s.Of
	if model != nil {
		given = model.Type()
	}
	switch {
	case ir.IsAssumedRank(s.Object):
		return "has an assumed rank, so it can be allocated only inside SELECT RANK"
	case len(s.Bounds) == 0 && rank > 0 && (model == nil || model.Rank() == 0):
		return "is an array, so it needs bounds"
	case len(s.Bounds) > 0 && len(s.Bounds) != rank:
		return "is " + describeRank(rank) + ", but is given " + plural(len(s.Bounds), "dimension")
	case model != nil && model.Rank() > 0 && model.Rank() != rank:
		return "is " + describeRank(rank) + ", but its source is " + describeRank(model.Rank())
	case given.Category != ir.NoType && !accepts(t, given):
		return "is " + t.String() + ", so it cannot be allocated as " + given.String()
	case s.Of.Category == ir.Character && t.Category == ir.Character && t.Len != ir.Unknown && s.Of.Len != ir.Unknown && s.Of.Len != t.Len:
		return "is " + t.String() + ", so it cannot be allocated as " + s.Of.String()
	case s.Of.Category == ir.Character && s.Of.Len == ir.Unknown && s.Len == nil && (t.Class || hasAttr(s.Object, ir.DeferredLen)):
		return "needs a length that is not * or a colon"
	case s.Of.Category == ir.Record && s.Of.Record.Abstract:
		return "cannot be allocated with an abstract type"
	case given.Category != ir.NoType:
	case hasAttr(s.Object, ir.DeferredLen):
		return "has a deferred length, which ALLOCATE must give, as in allocate(character(n) :: " + ir.Spelling(s.Object) + ")"
	case t.Category == ir.Unlimited || t.Category == ir.Record && t.Record.Abstract:
		return "is " + t.String() + ", so ALLOCATE needs a type, SOURCE= or MOLD="
	}
	return ""
}
