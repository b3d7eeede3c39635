package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// designator checks a variable or part of one, typing it implicitly if need be. It may be a whole assumed-size array.
func (c *checker) designator(e ast.Expr) ir.Expr {
	var value ir.Expr
	switch e := e.(type) {
	case *ast.Apply:
		value = c.applyTo(e, true)
	case *ast.Name, *ast.Member, *ast.Coindex:
		value = c.reference(e)
	default:
		value = c.operand(e)
	}
	if ref, ok := value.(*ir.ProcRef); ok {
		c.log.Error(e.Span(), "'%s' is a procedure, not a variable", ref.Proc.Name)
		return nil
	}
	if value != nil && !isVariable(value) {
		c.log.Error(e.Span(), "a variable is needed here")
		return nil
	}
	return value
}

// isVariable reports whether e names storage, if only that of a named constant.
func isVariable(e ir.Expr) bool { return ir.IsDesignator(e) || isPointerCall(e) }

func isPointerCall(e ir.Expr) bool {
	call, ok := e.(*ir.Call)
	return ok && call.Iface().Result != nil && call.Iface().Result.Is(ir.IsPointer)
}

// hasAttr reports whether e names a whole variable or component with one of the attributes.
func hasAttr(e ir.Expr, attrs ir.Attr) bool {
	v := ir.Named(e)
	return v != nil && v.Is(attrs)
}

func isPointer(e ir.Expr) bool { return hasAttr(e, ir.IsPointer) }

// reference checks a name with whatever follows it. The result is not folded.
func (c *checker) reference(e ast.Expr) ir.Expr {
	switch e := e.(type) {
	case *ast.Name:
		sym := c.lookup(e)
		if sym == nil {
			sym = c.implicitVariable(e)
		}
		return c.named(e, sym)
	case *ast.Apply:
		return c.applyTo(e, false)
	case *ast.Member:
		return c.wholeMember(e)
	case *ast.Coindex:
		return c.coindexed(e)
	default:
		return c.expr(e)
	}
}

// wholeMember checks base%name where no subscripts follow.
func (c *checker) wholeMember(e *ast.Member) ir.Expr {
	base := c.partBase(e)
	if base == nil {
		return nil
	}
	value := c.member(e, base)
	if part, ok := value.(*ir.Component); ok && part.Base.Rank() > 0 && part.Field.Rank() > 0 {
		c.refuseTwoArrays(e.Span(), part)
		return nil
	}
	return value
}

// named returns the variable or procedure that sym is.
func (c *checker) named(name *ast.Name, sym *symbol) ir.Expr {
	at := name.Span()
	switch {
	case sym.broken:
	case sym.Pointer != nil:
		return c.pointee(at, sym)
	case sym.Var != nil:
		sym.referenced = true
		return ir.Ref(at, sym.Var)
	case sym.Proc != nil && !sym.Abstract:
		if c.complete(sym.Proc) {
			return ir.RefProc(at, sym.Proc)
		}
	case sym.Intrinsic != "":
		if p := c.specificIntrinsic(name, sym.Intrinsic); p != nil {
			return ir.RefProc(at, p)
		}
	default:
		c.misused(sym, at, "a variable or a specific procedure")
	}
	return nil
}

// applyTo checks X(args). If variable is set, the name of an unknown function is more likely that of an undeclared array.
func (c *checker) applyTo(e *ast.Apply, variable bool) ir.Expr {
	switch x := e.X.(type) {
	case *ast.Name:
		sym := c.lookup(x)
		switch {
		case sym != nil && sym.broken:
			return nil
		case variable && sym == nil && c.ruleFor(x.Text).none:
			c.undeclared(x, "")
			return nil
		case variable && (sym == nil || sym.mayBeProcedure() && !isSubstringRange(e.Args)):
			c.log.Error(x.Span(), "'%s' is not an array", x.Text)
			return nil
		case sym != nil && sym.Var != nil && sym.Var.Type.Category != ir.Procedure && (isSubscriptable(sym.Var, e.Args) || !sym.mayBeProcedure()):
			return c.subscripted(e, c.named(x, sym))
		}
		return c.functionReference(e, x, sym)
	case *ast.Member:
		base := c.partBase(x)
		if base == nil {
			return nil
		}
		if isProcedureMember(base.Type(), x.Name.Text) {
			return exprOf(c.callMember(c.newSite(e.Span(), x.Name.Text, e.Args, true), base, x.Name))
		}
		return c.subscripted(e, c.member(x, base))
	case *ast.Apply:
		if name, ok := x.X.(*ast.Name); ok {
			if sym := c.lookup(name); sym != nil && sym.Template != nil {
				return c.structure(c.newSite(e.Span(), name.Text, e.Args, true), c.recordNamed(name, x.Args))
			}
		}
		return c.subscripted(e, c.partOf(x))
	default:
		return c.subscripted(e, c.reference(x))
	}
}

func isSubscriptable(v *ir.Var, args []*ast.Arg) bool {
	return v.Rank() > 0 || v.Type.Category == ir.Character && isSubstringRange(args)
}

// partOf checks what comes before a subscript list, a component's name or an image selector.
func (c *checker) partOf(e ast.Expr) ir.Expr {
	base := c.reference(e)
	if base == nil {
		return nil
	}
	if !ir.IsDesignator(base) && !ir.IsConstant(base) && ir.Parent(base) == nil {
		c.log.Error(e.Span(), "a function's result has no parts that can be named; give it a name with ASSOCIATE or an assignment")
		return nil
	}
	if _, whole := base.(*ir.VarRef); whole {
		return base
	}
	return c.folded(base)
}

func (c *checker) partBase(e *ast.Member) ir.Expr {
	base := c.partOf(e.X)
	if base == nil {
		return nil
	}
	if v := ir.Named(base); v != nil && (v.Form == ir.AssumedSize || v.Form == ir.AssumedRank) && e.Name.Text != "kind" && e.Name.Text != "len" {
		c.log.Error(e.X.Span(), "the shape of '%s' is not known, so its components cannot be named without subscripts", v.Name)
		return nil
	}
	if base.Type().Category == ir.Record {
		c.define(base.Type().Record)
	}
	return base
}

// subscripted checks an element, a section or a substring of base, which may be nil.
func (c *checker) subscripted(e *ast.Apply, base ir.Expr) ir.Expr {
	if base == nil {
		return nil
	}
	v := ir.Named(base)
	switch {
	case v != nil && v.Rank() > 0:
		return c.section(e, base, v.Dims, v.Form)
	case v != nil && v.Form == ir.AssumedRank:
		c.log.Error(e.Span(), "the rank of '%s' is assumed, so it cannot have subscripts; use SELECT RANK", v.Name)
	case base.Type().Category == ir.Character && isSubstringRange(e.Args):
		return c.substring(e.Span(), c.folded(base), e.Args[0].Value.(*ast.Range))
	case v == nil && base.Rank() > 0 && isMember(e.X) && ir.IsConstant(base):
		return c.section(e, base, make([]ir.Dim, base.Rank()), ir.Deferred)
	case base.Type().Category == ir.Character && len(e.Args) == 1 && v != nil:
		c.log.Error(e.Span(), "'%s' is a string, not an array; a substring needs a colon, as in %[1]s(i:i)", v.Name)
	case v != nil && c.unit.proc != nil && v == c.unit.proc.Result && v.Name == c.unit.name():
		c.log.Error(e.Span(), "here '%s' is the function's result, which is not an array", v.Name).
			Help("to call itself, a function needs another name for its result, as in 'recursive function %s(...) result(r)'", v.Name)
	case v != nil:
		c.log.Error(e.Span(), "'%s' is not an array or a function", v.Name)
	default:
		c.log.Error(e.Span(), "this cannot have subscripts")
	}
	return nil
}

func isMember(e ast.Expr) bool {
	_, ok := e.(*ast.Member)
	return ok
}

func (c *checker) section(e *ast.Apply, base ir.Expr, dims []ir.Dim, form ir.Form) ir.Expr {
	if len(e.Args) != len(dims) {
		c.log.Error(e.Span(), "'%s' has rank %d, but is given %s", ir.Spelling(base), len(dims), plural(len(e.Args), "subscript"))
		return nil
	}
	subs, ok := make([]ir.Subscript, len(dims)), true
	for d, arg := range e.Args {
		var valid bool
		subs[d], valid = c.subscript(arg)
		ok = ok && valid
		if index, known := ir.IntValue(subs[d].Index); known && form != ir.Deferred {
			c.warnOfBounds(arg.Span(), index, dims[d])
		}
	}
	last := subs[len(subs)-1]
	if ok && form == ir.AssumedSize && last.Index == nil && last.To == nil {
		c.log.Error(e.Args[len(subs)-1].Span(), "the size of '%s' is unknown, so its last dimension needs an upper bound", ir.Spelling(base))
		return nil
	}
	if !ok {
		return nil
	}
	index := ir.Subscripted(e.Span(), base, subs)
	if part, ok := base.(*ir.Component); ok && part.Base.Rank() > 0 && index.Rank() > part.Base.Rank() {
		c.refuseTwoArrays(e.Span(), part)
		return nil
	}
	return index
}

func (c *checker) refuseTwoArrays(at source.Span, e *ir.Component) {
	c.log.Error(at, "only one part of a designator can be an array, but both '%s' and '%s' are", ir.Spelling(e.Base), e.Field.Name)
}

func (c *checker) warnOfBounds(at source.Span, index int64, dim ir.Dim) {
	lower, lowerKnown := dim.ConstantLower()
	upper, upperKnown := ir.IntValue(dim.Upper)
	// Old programs write a(1) for an array of unknown size.
	if lowerKnown && index < lower || upperKnown && index > upper && upper != 1 {
		c.log.Warning(diag.WGeneral, at, "the subscript %d is outside the array's bounds", index)
	}
}

func (c *checker) subscript(arg *ast.Arg) (sub ir.Subscript, ok bool) {
	if arg.Keyword != nil {
		c.log.Error(arg.Keyword.Span(), "a subscript cannot have a keyword")
		return sub, false
	}
	if r, isRange := arg.Value.(*ast.Range); isRange {
		ok = c.integers("a bound of a section", []ast.Expr{r.Lo, r.Hi, r.Step}, &sub.From, &sub.To, &sub.Step)
		if ir.IsInt(sub.Step, 0) {
			c.log.Error(r.Step.Span(), "the stride of a section cannot be zero")
			ok = false
		}
		return sub, ok
	}
	switch index := c.expr(arg.Value); {
	case index == nil:
	case index.Type().Category == ir.Real && index.Rank() == 0:
		c.log.Extension(arg.Span(), "a real subscript")
		c.warnOfExtension(arg.Span(), "this subscript is real, and is cut to an integer")
		sub.Index = c.convert(ir.Int64, index)
	case index.Type().Category != ir.Integer:
		c.log.Error(arg.Span(), "a subscript must be integer, not %s", index.Type())
	case index.Rank() > 1:
		c.log.Error(arg.Span(), "a subscript must be a scalar or have rank 1, not %d", index.Rank())
	default:
		sub.Index = index
	}
	return sub, sub.Index != nil
}

// integers checks scalar integers, some of which may be nil, into the given places.
func (c *checker) integers(what string, exprs []ast.Expr, into ...*ir.Expr) bool {
	ok := true
	for i, e := range exprs {
		if e != nil {
			*into[i] = c.scalar(e, ir.Integer, what)
			ok = ok && *into[i] != nil
		}
	}
	return ok
}

func (c *checker) substring(at source.Span, base ir.Expr, r *ast.Range) ir.Expr {
	if r.Step != nil {
		c.log.Error(r.Step.Span(), "a substring cannot have a stride")
		return nil
	}
	var from, to ir.Expr
	if !c.integers("a bound of a substring", []ast.Expr{r.Lo, r.Hi}, &from, &to) {
		return nil
	}
	first, firstKnown := ir.IntValue(firstSet[ir.Expr](from, ir.I64(1)))
	last, lastKnown := ir.IntValue(to)
	if length := base.Type().Len; firstKnown && lastKnown && first <= last && (first < 1 || length != ir.Unknown && last > length) {
		c.log.Warning(diag.WGeneral, at, "the substring (%d:%d) is outside the string's bounds", first, last)
	}
	return ir.Slice(at, base, from, to)
}

func isProcedureMember(t ir.Type, name string) bool {
	if t.Category != ir.Record {
		return false
	}
	if _, f := fieldPath(t.Record, name); f != nil && (!f.Is(ir.Private) || slotOf(t.Record, name) < 0) {
		return f.Type.Category == ir.Procedure
	}
	return slotOf(t.Record, name) >= 0 || genericBinding(t.Record, name) != nil
}

// member checks base%name for a component, a type parameter or a part of a complex number.
func (c *checker) member(e *ast.Member, base ir.Expr) ir.Expr {
	t, name := base.Type(), e.Name.Text
	switch {
	case t.Category == ir.Record:
		return c.component(e.Span(), base, e.Name)
	case t.Category == ir.Complex && (name == "re" || name == "im"):
		return ir.PartOf(c.folded(base), name == "im")
	case name == "kind" && t.Kind != 0:
		return located(ir.Int(c.defaultInteger(), int64(t.Kind)), e.Span())
	case name == "len" && t.Category == ir.Character && t.Len != ir.Unknown:
		return located(ir.Int(c.defaultInteger(), t.Len), e.Span())
	case name == "len" && t.Category == ir.Character:
		return c.convert(c.defaultInteger(), ir.Ask(ir.LenOf, base))
	case t.Category == ir.Unlimited:
		c.log.Error(e.Span(), "'%s' is %s, so it has no components; use SELECT TYPE", ir.Spelling(base), t)
	default:
		c.log.Error(e.Span(), "'%s' is %s, which has no component '%s'", ir.Spelling(base), t, name)
	}
	return nil
}

func (c *checker) component(at source.Span, base ir.Expr, name *ast.Name) ir.Expr {
	r := base.Type().Record
	if i := slices.IndexFunc(r.Kinds, func(v *ir.Var) bool { return v.Name == name.Text }); i >= 0 {
		return located(r.Kinds[i].Init, at)
	}
	owner, f := fieldPath(r, name.Text)
	switch {
	case f == nil && c.flawed[r]:
	case f == nil && isProcedureMember(base.Type(), name.Text):
		c.log.Error(name.Span(), "'%s' is a type-bound procedure; to call a function, add its argument list", name.Text)
	case f == nil:
		suggest(c.log.Error(name.Span(), "the type '%s' has no component '%s'", r.Name, name.Text), name.Text, memberNames(r))
	case f.Is(ir.Private) && owner.Module != c.unit.module:
		c.log.Error(name.Span(), "the component '%s' is private to the module '%s'", f.Name, owner.Module)
	case base.Rank() > 0 && f.IsIndirect():
		c.log.Error(at, "'%s' is allocatable or a pointer, so it can be taken from only one element of '%s' at a time", f.Name, ir.Spelling(base))
	default:
		for ; r != owner; r = r.Parent {
			base = c.folded(ir.Select(at, base, r.Fields[0]))
		}
		return ir.Select(at, base, f)
	}
	return nil
}
