package sema

import (
	"math"
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/intrinsic"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// variableAttrs gives the attributes that pass straight into the IR.
var variableAttrs = map[ast.AttrKind]ir.Attr{
	ast.AttrAllocatable: ir.Allocatable, ast.AttrPointer: ir.IsPointer, ast.AttrTarget: ir.Target,
	ast.AttrOptional: ir.Optional, ast.AttrValue: ir.ByValue, ast.AttrContiguous: ir.Contiguous,
	ast.AttrVolatile: ir.Volatile, ast.AttrAsynchronous: ir.Asynchronous, ast.AttrProtected: ir.Protected,
}

var intentAttrs = [...]ir.Attr{ast.IntentIn: ir.IntentIn, ast.IntentOut: ir.IntentOut, ast.IntentInOut: ir.IntentIn | ir.IntentOut}

// exclusions lists, for an attribute, those that cannot go with it.
var exclusions = []struct {
	attr   ast.AttrKind
	others []ast.AttrKind
}{
	{ast.AttrParameter, []ast.AttrKind{
		ast.AttrAllocatable, ast.AttrPointer, ast.AttrTarget, ast.AttrSave, ast.AttrExternal,
		ast.AttrIntrinsic, ast.AttrVolatile, ast.AttrAsynchronous, ast.AttrProtected, ast.AttrBind,
	}},
	{ast.AttrPointer, []ast.AttrKind{ast.AttrAllocatable, ast.AttrTarget, ast.AttrValue, ast.AttrIntrinsic}},
	{ast.AttrValue, []ast.AttrKind{ast.AttrAllocatable, ast.AttrVolatile, ast.AttrExternal}},
	{ast.AttrExternal, []ast.AttrKind{ast.AttrIntrinsic, ast.AttrAllocatable, ast.AttrTarget}},
	{ast.AttrAutomatic, []ast.AttrKind{ast.AttrSave}},
}

// largeInMain is the size above which a main program's variable is static.
const largeInMain = 32 << 10

func (d *declaration) irAttrs() ir.Attr {
	attrs := intentAttrs[d.intent]
	if d.attrs&^(1<<ast.AttrIntent) != 0 {
		for kind, attr := range variableAttrs {
			if d.has(kind) {
				attrs |= attr
			}
		}
	}
	if d.unchecked {
		attrs |= ir.Unchecked
	}
	return attrs
}

// refuse reports a mistake in the declaration of sym. The format's first verb gets its name.
func (c *checker) refuse(sym *symbol, format string, args ...any) {
	if !sym.broken {
		c.log.Error(sym.decl.at, format, append([]any{sym.name}, args...)...)
	}
	sym.broken = true
}

func (c *checker) resolveDeclared(sym *symbol) {
	d := sym.decl
	sym.Generic = d.generic
	c.checkUseConflict(sym)
	c.checkAttributes(sym)
	switch {
	case sym.broken:
	case (d.typeDef != nil || d.namelist != nil || d.generic && d.body == nil && !d.has(ast.AttrIntrinsic)) && d.describesData():
		c.refuse(sym, "'%s' is declared as two different things")
	case d.namelist != nil:
		c.resolveNamelist(sym)
	case d.has(ast.AttrIntrinsic):
		c.resolveIntrinsic(sym)
	case d.body != nil || d.has(ast.AttrExternal):
		c.resolveProcedure(sym)
	case d.typeDef == nil && !d.generic:
		c.resolveVariable(sym)
	}
	if d.generic && !sym.broken {
		sym.state = resolved // a specific may have the generic's name
		c.resolveSpecifics(sym)
	}
}

func (c *checker) checkAttributes(sym *symbol) {
	d := sym.decl
	for _, rule := range exclusions {
		if i := slices.IndexFunc(rule.others, d.has); d.has(rule.attr) && i >= 0 {
			c.refuse(sym, "'%s' cannot be both %s and %s", keyword(rule.attr), keyword(rule.others[i]))
		}
	}
	for _, kind := range [...]ast.AttrKind{ast.AttrIntent, ast.AttrOptional, ast.AttrValue} {
		if d.has(kind) && !d.dummy {
			c.refuse(sym, "'%s' is not a dummy argument, so it cannot have the %s attribute", keyword(kind))
		}
	}
	if d.dummy || d.result {
		role := "a dummy argument"
		if d.result {
			role = "a function's result"
		}
		switch {
		case d.has(ast.AttrSave):
			c.refuse(sym, "'%s' is %s, so it cannot be saved", role)
		case d.init != nil || d.has(ast.AttrParameter):
			c.refuse(sym, "'%s' is %s, so it cannot have an initial value", role)
		case d.common != nil:
			c.refuse(sym, "'%s' is %s, so it cannot be in a common block", role)
		}
	}
	if d.has(ast.AttrProtected) && !c.unit.isModule() {
		c.refuse(sym, "'%s' cannot be PROTECTED outside a module")
	}
}

func (c *checker) resolveIntrinsic(sym *symbol) {
	p := intrinsic.Lookup(c.unit.module + "." + sym.name)
	if p == nil {
		p = intrinsic.Lookup(sym.name)
	}
	if p == nil || !c.isAvailable(p) && !strings.Contains(p.Name, ".") {
		suggest(c.log.Error(sym.decl.at, "there is no intrinsic procedure '%s'", sym.name), sym.name, intrinsic.Names())
		sym.broken = true
		return
	}
	sym.Intrinsic = p.Name
}

// declaredTypeOf returns the type of a name, explicit or implicit. It reports why there is none.
func (c *checker) declaredTypeOf(sym *symbol) (t declaredType, ok bool) {
	switch d := sym.decl; {
	case d.enumerator:
		return declaredType{Type: ir.Int32}, true
	case d.typ != nil:
		return c.typeOf(d.typ, d.length)
	case d.isCrayPointer:
		return declaredType{Type: ir.Int64}, true
	case !c.ruleFor(sym.name).none:
		return c.implicitType(sym.name)
	case d.dummy:
		c.refuse(sym, "the dummy argument '%s' has no type")
	case d.result:
		c.refuse(sym, "the function result '%s' has no type")
	default:
		c.refuse(sym, "'%s' has no type")
	}
	return t, false
}

// variableOf returns the Var of sym, making it if its procedure has not.
func variableOf(sym *symbol) *ir.Var {
	if sym.Var == nil {
		sym.Var = &ir.Var{Name: sym.name}
	}
	sym.Var.At = sym.decl.at
	sym.Var.Attrs |= sym.decl.irAttrs()
	return sym.Var
}

func (c *checker) resolveVariable(sym *symbol) {
	d := sym.decl
	if d.dummy && d.typ == nil && d.shape == nil && c.ruleFor(sym.name).none && c.unit.calls(sym.name) {
		c.resolveProcedure(sym)
		return
	}
	v := variableOf(sym)
	t, ok := c.declaredTypeOf(sym)
	t.giveTo(v)
	if !ok || !c.giveBounds(v, d.shape, d.dummy) || !c.giveCobounds(v, d.coshape) {
		sym.broken = true
		return
	}
	if t.Category == ir.Record {
		c.define(t.Record)
	}
	c.chooseStorage(sym)
	if problem := firstSet(c.objectProblem(v, d.dummy), c.variableProblem(sym)); problem != "" {
		c.refuse(sym, "'%s' "+problem)
		return
	}
	sym.state = resolved // its value may ask about its type and shape
	c.giveValue(sym)
	if d.crayPointer != nil {
		c.resolvePointee(sym)
	}
}

func (c *checker) chooseStorage(sym *symbol) {
	d, v, u := sym.decl, sym.Var, c.unit
	saved := d.has(ast.AttrSave) || d.init != nil
	optional := !d.result && !d.has(ast.AttrAutomatic) && d.crayPointer == nil && !isAutomatic(v)
	switch {
	case d.dummy:
		v.Storage = ir.Dummy
	case d.has(ast.AttrParameter):
		v.Storage = ir.Constant
	case d.common != nil:
		v.Storage = ir.InArea
	case u.isModule() && d.crayPointer == nil:
		v.Storage, v.LinkName = ir.Global, c.bindingLabel(d.bind, sym.name, u.qualify(sym.name))
	case saved, optional && (c.scope.spec.saveAll || u.node.Kind == ast.BlockDataUnit):
		v.Storage = ir.Saved
	case optional && c.opts.NoAutomatic && !u.proc.Is(ir.Recursive|ir.Pure):
		v.Storage = ir.Saved
	case optional && u.node.Kind == ast.ProgramUnit && c.scope == u.scope && isStaticInMain(v):
		v.Storage = ir.Saved
	}
}

// isStaticInMain reports whether a main program's variable is large, or could be finalized, which it must not be.
func isStaticInMain(v *ir.Var) bool {
	return v.Type.MayFinalize() || layout.SizeOf(v) > largeInMain
}

// isAutomatic reports whether the bounds or length of v are known only when the program runs.
func isAutomatic(v *ir.Var) bool {
	varies := func(e ir.Expr) bool { return e != nil && !ir.IsConstant(e) }
	return v.Len != nil || slices.ContainsFunc(v.Dims, func(d ir.Dim) bool { return varies(d.Lower) || varies(d.Upper) })
}

// giveBounds evaluates an array specification, which may be nil.
func (c *checker) giveBounds(v *ir.Var, spec *ast.ArraySpec, dummy bool) bool {
	switch {
	case spec == nil:
		return true
	case spec.AssumedRank:
		v.Form = ir.AssumedRank
		return true
	case len(spec.Dims) > layout.MaxRank:
		c.log.Error(spec.Span(), "an array can have at most %d dimensions", layout.MaxRank)
		return false
	}
	dims, ok := c.dimensions(spec)
	open := countIf(spec.Dims, func(d *ast.Dim) bool { return d.Hi == nil })
	stars := countIf(spec.Dims, func(d *ast.Dim) bool { return isStar(d.Hi) })
	switch {
	case open == len(dims) && v.IsIndirect() && countIf(dims, func(d ir.Dim) bool { return d.Lower != nil }) == 0:
		v.Form = ir.Deferred
	case open == len(dims):
		v.Form = ir.AssumedShape
	case open > 0 || stars > 0 && (!isStar(spec.Dims[len(dims)-1].Hi) || stars > 1 && (dummy || stars < len(dims))):
		c.log.Error(spec.Span(), "either every upper bound of '%s' is left out, or none is and only the last may be *", v.Name)
		return false
	case stars > 0:
		v.Form = ir.AssumedSize
	}
	v.Dims = dims
	return ok
}

func (c *checker) giveCobounds(v *ir.Var, spec *ast.ArraySpec) (ok bool) {
	if spec == nil {
		return true
	}
	v.Codims, ok = c.dimensions(spec)
	return ok
}

func (c *checker) dimensions(spec *ast.ArraySpec) ([]ir.Dim, bool) {
	ok := true
	bound := func(e ast.Expr) ir.Expr {
		if e == nil || isStar(e) {
			return nil
		}
		value := c.scalar(e, ir.Integer, "a bound")
		ok = ok && value != nil
		return value
	}
	dims := make([]ir.Dim, len(spec.Dims))
	for i, d := range spec.Dims {
		dims[i] = ir.Dim{Lower: bound(d.Lo), Upper: bound(d.Hi)}
	}
	return dims, ok
}

func isStar(e ast.Expr) bool {
	_, ok := e.(*ast.Star)
	return ok
}

func countIf[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// objectProblem says what is wrong with a variable or a component, as words to follow its name, or returns "".
func (c *checker) objectProblem(v *ir.Var, dummy bool) string {
	switch t := v.Type; {
	case v.IsIndirect() && v.Rank() > 0 && v.Form != ir.Deferred:
		return "is allocatable or a pointer, so its bounds must be colons, as in (:)"
	case v.Form == ir.AssumedShape && !dummy:
		return "has no bounds, so it must be allocatable, a pointer or a dummy argument"
	case v.Form == ir.AssumedRank && !dummy:
		return "has an assumed rank, so it must be a dummy argument"
	case v.Is(ir.DeferredLen) && !v.IsIndirect():
		return "has a deferred length, so it must be allocatable or a pointer"
	case t.Class && !dummy && !v.IsIndirect():
		return "is polymorphic, so it must be allocatable, a pointer or a dummy argument"
	case t.Category == ir.Unlimited && !t.Class && (!dummy || v.IsIndirect()):
		return "is TYPE(*), so it must be a dummy argument that is not allocatable or a pointer"
	case t.Category == ir.Record && !t.Class && t.Record.Abstract:
		return "cannot have the abstract type '" + t.Record.Name + "'; declare it with CLASS"
	case v.Is(ir.Contiguous) && (v.Is(ir.Allocatable) || v.Form == ir.Explicit || v.Form == ir.AssumedSize):
		return "is CONTIGUOUS, so it must be an array pointer, or have an assumed shape or rank"
	case isTooLarge(v):
		return "is too large for any memory"
	}
	return ""
}

func isTooLarge(v *ir.Var) bool {
	size := float64(max(v.Type.Len, 1))
	for _, n := range v.Shape() {
		size *= float64(max(n, 0))
	}
	return size > math.MaxInt64/256
}

// variableProblem is like objectProblem, for the rules that components do not share.
func (c *checker) variableProblem(sym *symbol) string {
	d, v := sym.decl, sym.Var
	constant := v.Storage == ir.Constant
	switch {
	case v.Form == ir.AssumedSize && !d.dummy && !constant && d.crayPointer == nil:
		return "has an assumed size, so it must be a dummy argument"
	case v.Is(ir.AssumedLen) && !d.dummy && !d.result && !constant:
		return "has an assumed length, so it must be a dummy argument or a named constant"
	case v.Is(ir.ByValue) && v.Is(ir.IntentOut):
		return "has the VALUE attribute, so its intent can only be IN"
	case constant && d.init == nil && !d.enumerator:
		return "is a named constant, so it needs a value"
	case d.init != nil && v.Is(ir.Allocatable):
		return "is allocatable, so it cannot have an initial value"
	case d.common != nil && (v.Is(ir.Allocatable) || !v.Is(ir.IsPointer) && v.Type.HasAllocatables() || constant):
		return "is a named constant, or is or has an allocatable, so it cannot be in a common block"
	case d.bind != nil && v.Storage != ir.Global:
		return "has BIND(C), so it must be a module's variable"
	case c.unit.isPure() && (d.init != nil || d.has(ast.AttrSave)) && !constant:
		return "would be saved, which a pure procedure does not allow"
	case isAutomatic(v) && d.crayPointer == nil:
		return c.automaticProblem(v)
	}
	return ""
}

func (c *checker) automaticProblem(v *ir.Var) string {
	if v.IsStatic() || c.scope == c.unit.scope && !c.unit.isProcedure() {
		return "needs constant bounds and length here; use named constants (PARAMETER), or make it allocatable"
	}
	problem := ""
	eachBound(v, func(bound ir.Expr) {
		ir.InspectExpr(bound, func(e ir.Expr) bool {
			problem = firstSet(problem, c.boundProblem(e))
			_, isCall := e.(*ir.Call)
			return !isInquiry(e) && !isCall
		})
	})
	return problem
}

func eachBound(v *ir.Var, visit func(ir.Expr)) {
	ir.Parts(&ir.Declare{Var: v}, ir.Visitor{Expr: func(e *ir.Expr) { visit(*e) }})
}

// boundProblem says why e cannot be in a specification expression (F2018 10.1.11), or returns "".
func (c *checker) boundProblem(e ir.Expr) string {
	if call, ok := e.(*ir.Call); ok && !call.Iface().Is(ir.Pure) {
		return "has a bound or length that calls '" + call.Iface().Name + "', which is not pure"
	}
	ref, ok := e.(*ir.VarRef)
	if !ok {
		return ""
	}
	sym := c.scope.names[ref.Var.Name]
	switch {
	case sym == nil || sym.Var != ref.Var || sym.decl == nil:
	case ref.Var.Storage == ir.Local || ref.Var.Storage == ir.Saved:
		return "has a bound or length that uses the local variable '" + sym.name + "', which has no value yet"
	case ref.Var.Intent() == ir.IntentOut || ref.Var.Is(ir.Optional):
		return "has a bound or length that uses '" + sym.name + "', which is INTENT(OUT) or OPTIONAL"
	}
	return ""
}

// isInquiry reports whether e asks about an object without reading its value.
func isInquiry(e ir.Expr) bool {
	if call, ok := e.(*ir.Intrinsic); ok {
		p := intrinsic.Lookup(call.Name)
		return p != nil && p.IsInquiry()
	}
	_, ok := e.(*ir.Query)
	return ok
}

// bindingLabel returns the link name that BIND(C) gives to name. It is fallback if there is none.
func (c *checker) bindingLabel(bind *ast.Attr, name, fallback string) string {
	switch {
	case bind == nil:
		return fallback
	case bind.BindName == nil:
		return name
	}
	value := c.scalar(bind.BindName, ir.Character, "a binding label")
	if value == nil {
		return name
	}
	text, ok := c.fold.Constant(value).(*ir.CharConst)
	if !ok {
		c.log.Error(bind.BindName.Span(), "a binding label must be a constant")
		return name
	}
	label := strings.Trim(text.Value, " ")
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"
	if strings.Trim(label, letters+"0123456789") != "" || label != "" && !strings.Contains(letters, label[:1]) {
		c.log.Error(bind.BindName.Span(), "the binding label %q is not a C identifier", label)
	}
	return firstSet(label, fallback)
}

func (c *checker) resolveNamelist(sym *symbol) {
	if used := sym.Namelist; used != nil {
		sym.Namelist = &ir.Namelist{Name: used.Name, Objects: slices.Clone(used.Objects)}
	} else {
		sym.Namelist = &ir.Namelist{Name: sym.name}
	}
	for _, name := range sym.decl.namelist {
		if object := c.expr(name); object == nil {
			sym.broken = true
		} else if root := ir.Root(object); root == nil || root.Storage == ir.Constant {
			c.log.Error(name.Span(), "'%s' is not a variable, so it cannot be in a namelist", name.Text)
		} else {
			sym.Namelist.Objects = append(sym.Namelist.Objects, ir.IOSpec{Name: name.Text, Value: object})
		}
	}
}
