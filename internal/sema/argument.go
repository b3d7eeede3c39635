package sema

import (
	"fmt"

	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// mismatch is why arguments do not suit a procedure. Generic resolution makes many and reports few, so the text is made late.
type mismatch struct {
	at      source.Span
	format  string
	args    []any
	keyword string // the unknown one, if that is the mistake
	proc    *ir.Proc
}

func mismatchAt(at source.Span, format string, args ...any) *mismatch {
	return &mismatch{at: at, format: format, args: args}
}

func (m *mismatch) report(log *diag.Log) {
	d := log.Error(m.at, m.format, m.args...)
	if m.keyword != "" {
		var names []string
		for _, v := range m.proc.Params {
			names = append(names, v.Name)
		}
		suggest(d, m.keyword, names)
	}
}

// match returns the actual argument for each dummy of p, or nil for one that is absent. If pass is not 0, that dummy gets object.
func match(p *ir.Proc, site *callSite, object ir.Expr, pass int) ([]*actual, *mismatch) {
	matched := make([]*actual, len(p.Params))
	if pass > 0 {
		matched[pass-1] = &actual{at: object.Span(), value: object}
	}
	for position := range site.args {
		a, i := &site.args[position], position
		if a.keyword != "" {
			i = paramIndex(p, a.keyword)
		} else if pass > 0 && i >= pass-1 {
			i++
		}
		switch {
		case i < 0:
			return nil, &mismatch{a.at, "'%s' has no argument '%s'", []any{site.name, a.keyword}, a.keyword, p}
		case i >= len(matched):
			return nil, mismatchAt(a.at, "'%s' takes %s, but is given %d", site.name, plural(len(matched)-min(pass, 1), "argument"), len(site.args))
		case matched[i] != nil:
			return nil, mismatchAt(a.at, "the argument '%s' of '%s' is given twice", p.Params[i].Name, site.name)
		}
		matched[i] = a
	}
	for i, v := range p.Params {
		if matched[i] == nil && !v.Is(ir.Optional) {
			return nil, mismatchAt(site.at, "the argument '%s' of '%s' is missing", v.Name, site.name)
		}
	}
	return matched, nil
}

// argument checks one actual argument against its dummy, and returns what to pass.
func (c *checker) argument(p *ir.Proc, dummy *ir.Var, a *actual) ir.Expr {
	if a.value.Type().Category == ir.Procedure {
		c.settleDummyProcedures(p)
	}
	value := a.value
	if _, null := value.(*ir.Null); null && !dummy.IsIndirect() && dummy.Is(ir.Optional) || isUntypedNull(value) && dummy.IsIndirect() {
		return nullFor(a.at, ir.Ref(a.at, dummy))
	}
	if problem := c.argumentProblem(p, dummy, a); problem != "" {
		c.log.Error(a.at, "the argument '%s' of '%s' %s", dummy.Name, p.Name, problem)
		return nil
	}
	if dummy.Is(ir.IntentOut) && dummy.Type.Category != ir.Procedure {
		if _, null := value.(*ir.Null); null || !isVariable(value) || ir.HasVectorSubscript(value) && !p.Is(ir.Elemental) {
			c.log.Error(a.at, "'%s' may change its argument '%s', so it must be given a variable", p.Name, dummy.Name)
			return nil
		}
		if !c.mayChange(a.at, value, dummy.Is(ir.IsPointer)) {
			return nil
		}
	}
	c.warnOfShortArgument(p, dummy, a)
	return value
}

// argumentProblem says why a does not suit dummy, as words to follow its name, or returns "".
func (c *checker) argumentProblem(p *ir.Proc, dummy *ir.Var, a *actual) string {
	value := a.value
	_, null := value.(*ir.Null)
	switch {
	case a.boz:
		return "cannot be a BOZ constant; convert it, as in int(z'ff')"
	case a.byValue && !dummy.Is(ir.ByValue):
		return "lacks the VALUE attribute, so it cannot be given with %VAL"
	case null && !dummy.IsIndirect():
		return "is not a pointer, allocatable or optional, so it cannot be null()"
	case dummy.Type.Category == ir.Procedure:
		return c.procedureArgumentProblem(dummy, value)
	case dummy.Is(ir.Unchecked):
		return ""
	case !accepts(dummy.Type, value.Type()):
		return fmt.Sprintf("must be %s, not %s", dummy.Type, value.Type())
	case dummy.Type.Class && value.Type().Category == ir.Unlimited && !value.Type().Class:
		return "needs to know the type of '" + ir.Spelling(value) + "', which is TYPE(*)"
	case !p.Is(ir.Elemental) && !suitsRank(dummy, value):
		return fmt.Sprintf("must be %s, not %s", describeRank(dummy.Rank()), describeActualRank(value))
	case isAssumedSize(value) && (dummy.Form == ir.AssumedShape || p.Is(ir.Elemental)):
		return "needs the shape of '" + ir.Spelling(value) + "', whose size is unknown"
	case null || !dummy.IsIndirect():
		return ""
	}
	return cellArgumentProblem(dummy, value)
}

func isAssumedSize(e ir.Expr) bool {
	v := ir.Named(e)
	return v != nil && v.Form == ir.AssumedSize
}

func describeActualRank(e ir.Expr) string {
	if ir.IsAssumedRank(e) {
		return "an array of assumed rank"
	}
	return describeRank(e.Rank())
}

// suitsRank applies the rules of rank, which let an element or a string start an array (F2018 15.5.2.11).
func suitsRank(dummy *ir.Var, value ir.Expr) bool {
	switch {
	case dummy.Form == ir.AssumedRank:
		return true
	case ir.IsAssumedRank(value):
		return false
	case dummy.Rank() == 0 || dummy.Form == ir.AssumedShape || dummy.Form == ir.Deferred:
		return dummy.Rank() == value.Rank()
	}
	_, element := value.(*ir.Index)
	return value.Rank() > 0 || element || value.Type().Category == ir.Character || dummy.Type.Category == ir.Unlimited
}

func cellArgumentProblem(dummy *ir.Var, value ir.Expr) string {
	t := value.Type()
	switch {
	case dummy.Is(ir.Allocatable) && !hasAttr(value, ir.Allocatable):
		return "must be allocatable"
	case dummy.Is(ir.IsPointer) && !isPointer(value) && !isPointerCall(value):
		if dummy.Intent() == ir.IntentIn && isTarget(value) {
			return ""
		}
		return "must be a pointer"
	case dummy.Is(ir.IsPointer) && dummy.Intent() == ir.IntentIn:
	case dummy.Type.Class != t.Class || !dummy.Type.Same(t):
		return fmt.Sprintf("is allocatable or a pointer, so it must be exactly %s, not %s", dummy.Type, t)
	case ir.IsCell(value) && dummy.Is(ir.DeferredLen) != hasAttr(value, ir.DeferredLen):
		return "must have a deferred length if, and only if, the dummy has"
	}
	return ""
}

func (c *checker) procedureArgumentProblem(dummy *ir.Var, value ir.Expr) string {
	if value.Type().Category != ir.Procedure {
		return "must be a procedure, not " + describe(value) + "; an external one must be declared EXTERNAL"
	}
	if dummy.Is(ir.IsPointer) && dummy.Intent() != ir.IntentIn && !isPointer(value) && !isPointerCall(value) {
		return "must be a procedure pointer"
	}
	if why := c.interfaceMismatch(dummy.Type.Iface, value.Type().Iface, 0); why != "" {
		return "cannot be '" + procedureName(value) + "': " + why
	}
	return ""
}

func (c *checker) warnOfShortArgument(p *ir.Proc, dummy *ir.Var, a *actual) {
	t := a.value.Type()
	if t.Category == ir.Character && dummy.Rank() == 0 && t.Len != ir.Unknown && t.Len < dummy.Type.Len {
		c.log.Warning(diag.WArgumentMismatch, a.at, "the argument '%s' of '%s' has length %d, but is given only %d characters",
			dummy.Name, p.Name, dummy.Type.Len, t.Len)
	}
	if element, ok := a.value.(*ir.Index); ok && a.value.Rank() == 0 && dummy.Rank() > 0 && t.Category != ir.Character &&
		!dummy.Is(ir.Unchecked) && dummy.Type.Category != ir.Unlimited && !ir.IsSimplyContiguous(element.Base) {
		c.log.Warning(diag.WArgumentMismatch, a.at, "the argument '%s' of '%s' is an array, but is given an element of '%s', which may not be contiguous",
			dummy.Name, p.Name, ir.Spelling(element.Base))
	}
	want, got := dummy.Shape().Size(), a.value.Shape().Size()
	if t.Category != ir.Character && dummy.Form == ir.Explicit && dummy.Rank() > 0 && a.value.Rank() > 0 && got != ir.Unknown && got < want {
		c.log.Warning(diag.WArgumentMismatch, a.at, "the argument '%s' of '%s' has %d elements, but is given only %d", dummy.Name, p.Name, want, got)
	}
}

// interfaceMismatch says how got lacks the characteristics of want (F2018 15.3), or returns "".
// The type of dummy number passed, counted from 1, may differ.
func (c *checker) interfaceMismatch(want, got *ir.Proc, passed int) string {
	if want == got || !c.complete(want) || !c.complete(got) {
		return ""
	}
	untyped := func(p *ir.Proc) bool { return p.Is(ir.Implicit) && p.Result == nil }
	switch {
	case untyped(want) || untyped(got):
		return ""
	case isFunction(want) && !isFunction(got):
		return "it must be a function"
	case !isFunction(want) && isFunction(got):
		return "it must be a subroutine"
	case isFunction(want) && objectMismatch(want.Result, got.Result) != "":
		return "its result " + objectMismatch(want.Result, got.Result)
	case want.Is(ir.Implicit) || got.Is(ir.Implicit):
		return ""
	case want.Is(ir.Pure) && !got.Is(ir.Pure) && !want.Is(ir.Library):
		return "it must be pure"
	case len(want.Params) != len(got.Params):
		return fmt.Sprintf("it must have %s, not %d", plural(len(want.Params), "argument"), len(got.Params))
	}
	c.settleDummyProcedures(want)
	c.settleDummyProcedures(got)
	for i, v := range want.Params {
		other := *got.Params[i]
		if i+1 == passed {
			other.Type = v.Type
		}
		if why := objectMismatch(v, &other); why != "" {
			return "its argument '" + other.Name + "' " + why
		}
	}
	return ""
}

// characteristics are the attributes in which corresponding dummies must agree.
var characteristics = []struct {
	attr ir.Attr
	name string
}{{ir.Allocatable, "ALLOCATABLE"}, {ir.IsPointer, "POINTER"}, {ir.Optional, "OPTIONAL"}, {ir.ByValue, "VALUE"}}

var intentNames = map[ir.Attr]string{
	0: "no INTENT", ir.IntentIn: "INTENT(IN)", ir.IntentOut: "INTENT(OUT)", ir.IntentIn | ir.IntentOut: "INTENT(INOUT)",
}

func objectMismatch(want, got *ir.Var) string {
	hasDescriptor := func(v *ir.Var) bool { return v.Form != ir.Explicit && v.Form != ir.AssumedSize }
	switch {
	case want.Is(ir.Unchecked) || got.Is(ir.Unchecked):
		return ""
	case !want.Type.Same(got.Type) || want.Type.Class != got.Type.Class:
		return fmt.Sprintf("must be %s, not %s", want.Type, got.Type)
	case want.Rank() != got.Rank():
		return fmt.Sprintf("must be %s, not %s", describeRank(want.Rank()), describeRank(got.Rank()))
	case want.Intent() != got.Intent():
		return fmt.Sprintf("must have %s, but has %s", intentNames[want.Intent()], intentNames[got.Intent()])
	}
	for _, c := range characteristics {
		if want.Is(c.attr) != got.Is(c.attr) {
			return "must agree in the " + c.name + " attribute"
		}
	}
	if hasDescriptor(want) != hasDescriptor(got) {
		return "must have an assumed shape in both or in neither"
	}
	return ""
}
