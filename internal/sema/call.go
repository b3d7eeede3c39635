package sema

import (
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/intrinsic"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// actual is a checked actual argument.
type actual struct {
	at        source.Span
	keyword   string
	value     ir.Expr
	boz       bool
	hollerith bool
	byValue   bool // %VAL
}

// callSite is a reference to a procedure whose arguments have been checked.
type callSite struct {
	at         source.Span
	name       string
	args       []actual
	alternates []ast.Label
	function   bool
	// doubtful says that a candidate's declaration had an error, so finding no match is not news.
	doubtful bool
}

// newSite checks actual arguments. It returns nil after an error.
func (c *checker) newSite(at source.Span, name string, args []*ast.Arg, function bool) *callSite {
	site := &callSite{at: at, name: name, function: function, args: make([]actual, 0, len(args))}
	ok := true
	for i, arg := range args {
		if alternate, isLabel := arg.Value.(*ast.AltReturn); isLabel && !function {
			site.alternates = append(site.alternates, alternate.Target)
			continue
		}
		if arg.Keyword == nil && i > 0 && args[i-1].Keyword != nil {
			c.log.Error(arg.Span(), "an argument without a keyword cannot follow one that has a keyword")
			return nil
		}
		a := c.actual(arg)
		site.args, ok = append(site.args, a), ok && a.value != nil
	}
	if !ok {
		return nil
	}
	return site
}

func (c *checker) actual(arg *ast.Arg) actual {
	a := actual{at: arg.Span()}
	if arg.Keyword != nil {
		a.keyword = arg.Keyword.Text
	}
	switch e := arg.Value.(type) {
	case *ast.BOZLit:
		a.value, a.boz = c.fold.BOZ(e.Span(), e.Base, e.Digits), true
	case *ast.HollerithLit:
		a.value, a.hollerith = c.operand(e), true
	case *ast.ArgFunc:
		if a.value, a.byValue = c.operand(e.X), e.Func == "val"; a.value != nil && e.Func == "loc" {
			a.value = c.intrinsics.Function(e.Span(), intrinsic.Lookup("loc"), []intrinsic.Arg{{Value: a.value}})
		}
	case *ast.Range:
		c.log.Error(e.Span(), "a colon cannot be an argument; is this meant to be an array?")
	default:
		a.value = c.operand(e)
	}
	return a
}

func (site *callSite) intrinsicArgs() []intrinsic.Arg {
	args := make([]intrinsic.Arg, len(site.args))
	for i, a := range site.args {
		args[i] = intrinsic.Arg{Keyword: a.keyword, Value: a.value, BOZ: a.boz}
	}
	return args
}

func (c *checker) isAvailable(p *intrinsic.Procedure) bool {
	return c.opts.AllIntrinsics || p.InStd(c.log.Std())
}

// intrinsicFor returns the intrinsic procedure that a name, whose symbol may be nil, refers to, or nil.
func (c *checker) intrinsicFor(name string, sym *symbol, function bool) *intrinsic.Procedure {
	if sym != nil && sym.Intrinsic != "" {
		return intrinsic.Lookup(sym.Intrinsic)
	}
	if sym != nil && !sym.Generic && (!sym.mayBeProcedure() || sym.isDummy()) {
		return nil
	}
	p := intrinsic.Lookup(name)
	if p == nil || !c.isAvailable(p) || function && !p.IsFunction() || !function && !p.IsSubroutine() {
		return nil
	}
	return p
}

// functionReference checks name(args) where the name, whose symbol may be nil, is not that of an array.
func (c *checker) functionReference(e *ast.Apply, name *ast.Name, sym *symbol) ir.Expr {
	builtin := c.intrinsicFor(name.Text, sym, true)
	if sym == nil && builtin == nil && c.ruleFor(name.Text).none {
		c.undeclared(name, "", intrinsic.Names()...)
		return nil
	}
	site := c.newSite(e.Span(), name.Text, e.Args, true)
	switch {
	case site == nil:
		return nil
	case sym != nil && sym.Generic:
		return c.genericFunction(site, name, sym, builtin)
	case builtin != nil:
		return c.intrinsicFunction(site, builtin)
	case sym != nil && sym.function != nil:
		return c.inline(site, sym.function)
	case sym != nil && (sym.Record != nil || sym.Template != nil):
		return c.structure(site, c.recordNamed(name, nil))
	}
	return exprOf(c.callNamed(site, name, sym))
}

func (c *checker) genericFunction(site *callSite, name *ast.Name, sym *symbol, builtin *intrinsic.Procedure) ir.Expr {
	if callee := c.chooseGeneric(site, sym); callee != nil {
		return exprOf(c.callExplicit(site, callee, nil, 0))
	}
	switch {
	case builtin != nil && (len(sym.Specifics) == 0 || c.intrinsics.Accepts(builtin, site.intrinsicArgs(), false)):
		return c.intrinsicFunction(site, builtin)
	case site.doubtful:
	case sym.Record != nil || sym.Template != nil:
		return c.structure(site, c.recordNamed(name, nil))
	default:
		c.reportNoSpecific(site, sym.Specifics, nil, nil)
	}
	return nil
}

func (c *checker) intrinsicFunction(site *callSite, p *intrinsic.Procedure) ir.Expr {
	if !p.IsFunction() {
		c.log.Error(site.at, "'%s' is a subroutine, so it needs a CALL statement", site.name)
		return nil
	}
	for _, a := range site.args {
		if _, null := a.value.(*ir.Null); null && !p.IsInquiry() && p.Name != "null" && p.Name != "associated" {
			c.log.Error(a.at, "'%s' needs a value, so it cannot be given null()", site.name)
			return nil
		}
	}
	c.requirePure(site, p.IsPure())
	value := c.intrinsics.Function(site.at, p, site.intrinsicArgs())
	if value == nil {
		return nil
	}
	return located(value, site.at)
}

// callNamed calls a specific procedure by a name whose symbol may be nil.
func (c *checker) callNamed(site *callSite, name *ast.Name, sym *symbol) *ir.Call {
	switch {
	case sym == nil && c.unit.implicit.noneExternal:
		c.undeclared(name, "the procedure ")
		return nil
	case sym == nil:
		sym = c.externalProcedure(name)
	case sym.mayBeProcedure() && c.unit.implicit.noneExternal:
		c.log.Error(name.Span(), "'%s' must be declared EXTERNAL, because of IMPLICIT NONE (EXTERNAL)", name.Text)
		return nil
	case sym.mayBeProcedure():
		c.becomeProcedure(sym)
	}
	if sym.Proc == nil && (sym.Var == nil || sym.Var.Type.Category != ir.Procedure) || sym.Abstract {
		c.misused(sym, name.Span(), "a procedure that can be called")
		return nil
	}
	callee := c.named(name, sym)
	if callee == nil {
		return nil
	}
	return c.callProcedure(site, callee, nil, 0)
}

// callProcedure calls an expression of procedure type. If pass is not 0, that dummy gets object.
func (c *checker) callProcedure(site *callSite, callee, object ir.Expr, pass int) *ir.Call {
	if callee.Type().Iface.Is(ir.Implicit) {
		return c.callImplicit(site, callee)
	}
	return c.callExplicit(site, callee, object, pass)
}

// callMember calls a binding or a procedure component of object. site may be nil.
func (c *checker) callMember(site *callSite, object ir.Expr, name *ast.Name) *ir.Call {
	if site == nil {
		return nil
	}
	r := object.Type().Record
	slot, generic := slotOf(r, name.Text), genericBinding(r, name.Text)
	switch {
	case generic != nil && generic.Private && !c.inModuleOf(r), generic == nil && slot >= 0 && !c.mayName(r, slot):
		c.log.Error(name.Span(), "the binding '%s' is private to its module", name.Text)
		return nil
	case generic != nil:
		if slot = c.chooseBound(site, object, generic); slot < 0 {
			return nil
		}
	case slot < 0:
		callee, ok := c.component(site.at, object, name).(*ir.Component)
		if !ok {
			return nil
		}
		return c.callProcedure(site, callee, object, callee.Field.Pass)
	}
	return c.callExplicit(site, c.boundProcedure(site.at, object, slot), object, r.Bindings[slot].Pass)
}

// inModuleOf reports whether the current unit lies in the module of r or of one of its ancestors.
func (c *checker) inModuleOf(r *ir.RecordType) bool {
	return r != nil && (r.Module == c.unit.module || c.inModuleOf(r.Parent))
}

// suitsSite reports whether p is called as what it is, a function or a subroutine.
func (c *checker) suitsSite(site *callSite, p *ir.Proc) bool {
	switch {
	case site.function && !isFunction(p):
		c.log.Error(site.at, "'%s' is a subroutine, so it needs a CALL statement", site.name)
	case !site.function && isFunction(p):
		c.log.Error(site.at, "'%s' is a function, so it cannot be called with CALL", site.name)
	default:
		return true
	}
	return false
}

func (c *checker) requirePure(site *callSite, pure bool) {
	if where := c.pureContext(); where != "" && !pure {
		c.log.Error(site.at, "'%s' is not pure, so it cannot be called in %s", site.name, where)
	}
}

// pureContext names what forbids side effects here, or returns "".
func (c *checker) pureContext() string {
	if c.unit.isPure() {
		return "a pure procedure"
	}
	return c.unit.flow.concurrent
}

// callExplicit calls callee, which may be nil, through its explicit interface.
func (c *checker) callExplicit(site *callSite, callee, object ir.Expr, pass int) *ir.Call {
	if callee == nil {
		return nil
	}
	p := callee.Type().Iface
	if !c.complete(p) || !c.suitsSite(site, p) {
		return nil
	}
	if len(site.alternates) > 0 && !hasAlternateReturns(p) {
		c.log.Error(site.at, "'%s' has no alternate returns", site.name)
		return nil
	}
	matched, problem := match(p, site, object, pass)
	if problem != nil {
		problem.report(c.log)
		return nil
	}
	args, ok := make([]ir.Expr, len(matched)), true
	for i, a := range matched {
		if a != nil {
			args[i] = c.argument(p, p.Params[i], a)
			ok = ok && args[i] != nil
		}
	}
	if !ok || p.Is(ir.Elemental) && !c.checkElemental(site, p, matched) {
		return nil
	}
	c.requirePure(site, p.Is(ir.Pure))
	return c.withVariants(ir.CallOf(site.at, callee, args...))
}

func (c *checker) checkElemental(site *callSite, p *ir.Proc, matched []*actual) bool {
	var array ir.Expr
	for _, a := range matched {
		if a != nil && a.value.Rank() > 0 {
			if array = firstSet(array, a.value); !c.conform(a.at, "the arguments of '"+site.name+"'", array, a.value) {
				return false
			}
		}
	}
	for i, a := range matched {
		if array != nil && !site.function && a != nil && a.value.Rank() == 0 && p.Params[i].Is(ir.IntentOut) {
			c.log.Error(a.at, "'%s' is given an array, so its result '%s' must be an array too", site.name, p.Params[i].Name)
			return false
		}
	}
	return true
}

func (c *checker) callImplicit(site *callSite, callee ir.Expr) *ir.Call {
	p := callee.Type().Iface
	if site.function && p.Result == nil && !c.typeFunction(site, p) || !c.suitsSite(site, p) {
		return nil
	}
	c.log.Warning(diag.WImplicitInterface, site.at, "'%s' is called without an explicit interface", site.name)
	args := make([]ir.Expr, len(site.args))
	for i, a := range site.args {
		switch args[i] = a.value; {
		case a.keyword != "":
			c.log.Error(a.at, "a keyword argument needs an explicit interface, which '%s' does not have", site.name)
			return nil
		case a.boz || isNull(a.value) || ir.IsAssumedRank(a.value):
			c.log.Error(a.at, "this argument needs an explicit interface, which '%s' does not have", site.name)
			return nil
		case a.hollerith:
			args[i] = paddedToWords(a.value.(*ir.CharConst))
		}
	}
	c.requirePure(site, false)
	byValue := slices.ContainsFunc(site.args, func(a actual) bool { return a.byValue })
	if byValue || len(site.alternates) > 0 {
		if callee = c.adaptCallee(site, callee, byValue); callee == nil {
			return nil
		}
	}
	call := ir.CallOf(site.at, callee, args...)
	c.calls = append(c.calls, call)
	return c.withVariants(call)
}

// paddedToWords puts blanks after a Hollerith constant, since the dummy may be an array of numbers of any size.
func paddedToWords(text *ir.CharConst) ir.Expr {
	const widestNumber = 32
	return ir.Slice(text.At, fold.Text(text.At, text.Value+strings.Repeat(" ", widestNumber), 1), nil, ir.I64(text.Of.Len))
}

// typeFunction gives an external procedure, now seen to be a function, its implicit type.
func (c *checker) typeFunction(site *callSite, p *ir.Proc) bool {
	if c.called[p] {
		c.log.Error(site.at, "'%s' is called as a subroutine elsewhere, so it cannot be a function", site.name)
		return false
	}
	t, ok := c.implicitType(p.Name)
	if !ok {
		c.log.Error(site.at, "the function '%s' has no type", site.name)
		return false
	}
	p.Result = &ir.Var{Name: p.Name}
	t.giveTo(p.Result)
	return true
}

// adaptCallee gives one call through an implicit interface the result that alternate returns need, or the dummies that %VAL does.
func (c *checker) adaptCallee(site *callSite, callee ir.Expr, byValue bool) ir.Expr {
	p := *callee.Type().Iface
	if len(site.alternates) > 0 {
		p.Result = &ir.Var{Name: alternateResult, Type: ir.Int32}
	}
	for _, a := range site.args {
		v := &ir.Var{Type: a.value.Type(), Storage: ir.Dummy}
		switch {
		case !byValue:
			continue
		case a.byValue && (a.value.Rank() > 0 || !v.Type.IsValue()):
			c.log.Error(a.at, "%%VAL needs a scalar number or logical")
			return nil
		case a.byValue:
			v.Attrs = ir.ByValue
		case a.value.Rank() > 0:
			v.Form, v.Dims = ir.AssumedSize, make([]ir.Dim, 1)
		}
		if v.Type.Class = false; v.Type.Category == ir.Character {
			v.Type.Len, v.Attrs = ir.Unknown, ir.AssumedLen
		}
		p.Params, p.Attrs = append(p.Params, v), p.Attrs&^ir.Implicit
	}
	if ref, ok := callee.(*ir.VarRef); ok {
		return &ir.VarRef{Info: ir.Info{At: ref.At, Of: procedureType(&p)}, Var: ref.Var}
	}
	return ir.RefProc(site.at, &p)
}

func (c *checker) callStmt(s *ast.Call) {
	var site *callSite
	var call *ir.Call
	switch proc := s.Proc.(type) {
	case *ast.Name:
		if site = c.newSite(s.Span(), proc.Text, s.Args, false); site != nil {
			call = c.callSubroutine(site, proc)
		}
	case *ast.Member:
		site = c.newSite(s.Span(), proc.Name.Text, s.Args, false)
		if object := c.partBase(proc); object != nil && isProcedureMember(object.Type(), proc.Name.Text) {
			call = c.callMember(site, object, proc.Name)
		} else if object != nil && c.member(proc, object) != nil {
			c.log.Error(proc.Name.Span(), "'%s' is not a procedure", proc.Name.Text)
		}
	default:
		c.log.Error(s.Proc.Span(), "CALL needs the name of a subroutine")
	}
	if call != nil {
		c.emitCall(site, call)
	}
}

// callSubroutine returns nil after an error, and for an intrinsic subroutine, which it emits.
func (c *checker) callSubroutine(site *callSite, name *ast.Name) *ir.Call {
	sym := c.lookup(name)
	if sym != nil && sym.broken {
		return nil
	}
	builtin := c.intrinsicFor(name.Text, sym, false)
	if sym != nil && sym.Generic {
		if callee := c.chooseGeneric(site, sym); callee != nil {
			return c.callExplicit(site, callee, nil, 0)
		}
		if builtin == nil || len(sym.Specifics) > 0 && !c.intrinsics.Accepts(builtin, site.intrinsicArgs(), true) {
			c.reportNoSpecific(site, sym.Specifics, nil, nil)
			return nil
		}
	}
	switch {
	case builtin == nil:
		return c.callNamed(site, name, sym)
	case !builtin.IsSubroutine():
		c.log.Error(site.at, "'%s' is a function, so it cannot be called with CALL", site.name)
	case len(site.alternates) > 0:
		c.log.Error(site.at, "'%s' has no alternate returns", site.name)
	default:
		c.requirePure(site, builtin.IsPure())
		if s := c.intrinsics.Subroutine(site.at, builtin, site.intrinsicArgs()); s != nil {
			c.emit(s)
		}
	}
	return nil
}

func (c *checker) emitCall(site *callSite, call *ir.Call) {
	c.called[call.Iface()] = true
	c.unit.seesFloatState = c.unit.seesFloatState || isIEEE(call.Iface())
	if !hasAlternateReturns(call.Iface()) {
		c.emit(&ir.CallStmt{Where: ir.At(site.at), Call: call})
		return
	}
	c.branchOn(site.at, call, site.alternates)
}

func procedureName(e ir.Expr) string {
	if ref, ok := e.(*ir.ProcRef); ok {
		return ref.Proc.Name
	}
	return firstSet(ir.Spelling(e), "this")
}

// describeArguments lists the types and ranks of a call's arguments.
func describeArguments(args []actual) string {
	words := make([]string, len(args))
	for i, a := range args {
		if words[i] = describe(a.value); a.keyword != "" {
			words[i] = a.keyword + "=" + words[i]
		}
	}
	return "(" + strings.Join(words, ", ") + ")"
}
