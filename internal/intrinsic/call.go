package intrinsic

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// call is a reference that is being checked. Only its first mistake is reported.
type call struct {
	*Checker
	at     source.Span
	name   string
	p      *Procedure
	args   []ir.Expr // in the order of the dummy arguments, with nil for those that are absent
	bozs   []int     // which of them are BOZ constants
	failed bool
}

// bind matches the actual arguments to those of a form of p and checks their traits, or returns nil.
func (c *Checker) bind(at source.Span, p *Procedure, args []Arg, asSubroutine bool) *call {
	if slices.ContainsFunc(args, func(a Arg) bool { return a.Value == nil || a.Value.Type().Category == ir.NoType }) {
		return nil
	}
	k := &call{Checker: c, at: at, name: p.title(), p: chooseForm(p, args, asSubroutine)}
	switch {
	case k.p == nil && asSubroutine:
		k.report(at, "'%s' is an intrinsic function, so it cannot be called as a subroutine", k.name)
	case k.p == nil:
		k.report(at, "'%s' is an intrinsic subroutine, so it has no value", k.name)
	default:
		k.match(args)
	}
	for i := 0; i < len(k.args) && !k.failed; i++ {
		if k.args[i] != nil {
			k.checkArg(i)
		} else if dummy := k.dummy(i); !dummy.has(optional) {
			k.report(at, "'%s' needs its argument '%s'", k.name, dummy.name)
		}
	}
	if k.failed {
		return nil
	}
	return k
}

// chooseForm returns the first form that has room for the arguments, or else the last of the right sort.
func chooseForm(p *Procedure, args []Arg, asSubroutine bool) (chosen *Procedure) {
	for ; p != nil; p = p.next {
		if (p.run != nil) == asSubroutine {
			if chosen = p; len(args) <= len(p.args) {
				break
			}
		}
	}
	return chosen
}

func (k *call) match(args []Arg) {
	k.args = make([]ir.Expr, len(k.p.args))
	variadic := len(k.args) > 0 && k.dummy(len(k.args)).has(repeats)
	if variadic && len(args) > len(k.args) {
		k.args = make([]ir.Expr, len(args))
	}
	next, named := 0, false
	for _, actual := range args {
		i, at := next, actual.Value.Span()
		if actual.Keyword != "" {
			i, named = k.position(actual.Keyword, variadic), true
		} else if i+1 < len(k.p.args) && k.p.args[i] == dimArg && k.p.args[i+1] == maskArg && actual.Value.Type().Category == ir.Logical {
			i++ // the form that has MASK in the place of DIM
		}
		switch next = i + 1; {
		case named && actual.Keyword == "":
			k.report(at, "this argument of '%s' needs a keyword, since an earlier one has one", k.name)
		case i < 0:
			k.report(at, "'%s' has no argument named '%s'", k.name, actual.Keyword)
		case i >= len(k.args):
			k.report(at, "too many arguments for '%s', which takes at most %d", k.name, len(k.args))
		case k.args[i] != nil:
			k.report(at, "argument '%s' of '%s' is given twice", k.dummy(i).name, k.name)
		default:
			k.args[i] = actual.Value
			if actual.BOZ {
				k.bozs = append(k.bozs, i)
			}
		}
	}
}

// position returns the index of the dummy argument with a keyword, or -1. It makes room for A3, A4 and so on.
func (k *call) position(keyword string, variadic bool) int {
	if n, err := strconv.ParseUint(strings.TrimPrefix(keyword, "a"), 10, 8); variadic && err == nil && n > 0 {
		for len(k.args) < int(n) {
			k.args = append(k.args, nil)
		}
		return int(n) - 1
	}
	return slices.IndexFunc(k.p.args, func(a arg) bool { return a.name == keyword })
}

func (k *call) dummy(i int) arg {
	if i < len(k.p.args) {
		return k.p.args[i]
	}
	return arg{"a" + strconv.Itoa(i+1), k.p.args[len(k.p.args)-1].trait}
}

func (k *call) isBOZ(i int) bool { return slices.Contains(k.bozs, i) }

func (k *call) report(at source.Span, format string, args ...any) {
	if !k.failed {
		if !at.IsValid() {
			at = k.at
		}
		k.Fold.Log.Error(at, format, args...)
	}
	k.failed = true
}

// fail reports a mistake in argument i.
func (k *call) fail(i int, format string, args ...any) {
	k.report(k.args[i].Span(), "argument '%s' of '%s' %s", k.dummy(i).name, k.name, fmt.Sprintf(format, args...))
}

func (k *call) unsupported(format string, args ...any) {
	k.Fold.Log.Unsupported(k.at, format, args...)
	k.failed = true
}

// checked applies the rules that concern several arguments, and reports whether they hold.
func (k *call) checked() bool {
	if k.p.class == direct || k.p.class == elemental {
		k.conformable()
	}
	k.unifyKinds()
	if k.p.check != nil && !k.failed {
		k.p.check(k)
	}
	return !k.failed
}

// unifyKinds converts the first argument and those like it to the widest of their kinds.
func (k *call) unifyKinds() {
	if len(k.args) < 2 || !k.dummy(1).has(like) || !k.dummy(1).has(mixed|boz) {
		return
	}
	var widest ir.Type
	alike := func(i int) bool { return k.args[i] != nil && (i == 0 || k.dummy(i).has(like)) }
	for i, e := range k.args {
		if alike(i) && !k.isBOZ(i) && e.Type().Kind > widest.Kind {
			widest = e.Type()
		}
	}
	if len(k.bozs) > 0 && widest.Category != ir.Integer {
		k.fail(k.bozs[0], "can be a BOZ constant only beside an integer")
	}
	for i, e := range k.args {
		switch {
		case !alike(i) || k.failed:
		case k.isBOZ(i):
			k.args[i] = fold.FromBOZ(e, widest)
		case !isDeclared(e, ir.Optional) || i < 2:
			k.args[i] = k.convert(widest, e)
		case !widest.Same(e.Type()):
			k.unsupported("an optional argument of '%s' with a kind of its own", k.name)
		}
	}
}

func (k *call) function() ir.Expr {
	if !k.checked() {
		return nil
	}
	var value ir.Expr
	switch {
	case k.p.build != nil:
		value = k.p.build(k)
	case k.p.class == direct:
		if x := k.operands(); !k.failed {
			value = x.as(x.result, k.p.expand(x))
		}
	default:
		value = k.intrinsic()
	}
	switch {
	case k.failed:
		return nil
	case ir.IsConstant(value):
		return fold.Located(k.at, value)
	case ir.IsDesignator(value):
		return k.Fold.Expr(ir.Apply(k.at, ir.Paren, value.Type(), value))
	}
	return value
}

func (k *call) resultType() ir.Type {
	if k.p.result == nil {
		return k.args[0].Type()
	}
	return k.p.result(k)
}

// values returns the arguments without KIND.
func (k *call) values() []ir.Expr {
	values := make([]ir.Expr, 0, len(k.args))
	for i, e := range k.args {
		if !k.dummy(i).has(isKind) {
			values = append(values, e)
		}
	}
	return values
}

func (k *call) operands() *operands {
	return &operands{at: k.at, result: k.resultType(), args: k.values(), folder: k.Fold}
}

// intrinsic returns the reference as an ir.Intrinsic, folded if it can be.
func (k *call) intrinsic() ir.Expr {
	e := &ir.Intrinsic{Info: ir.Info{At: k.at, Of: k.resultType()}, Name: k.p.Name, Args: k.values()}
	if e.Elemental = k.p.class == elemental; e.Elemental {
		e.Extents = ir.CommonShape(e.Args...)
	} else if k.p.shape != nil {
		e.Extents = k.p.shape(k)
	}
	if k.failed {
		return nil
	}
	return k.Fold.Expr(e)
}

func (k *call) convert(t ir.Type, e ir.Expr) ir.Expr {
	if t.Same(e.Type()) {
		return e
	}
	return k.Fold.Expr(ir.Apply(e.Span(), ir.Convert, t, e))
}

// withKind returns t with the kind that the KIND argument asks for, if there is one.
func (k *call) withKind(t ir.Type) ir.Type {
	i := slices.Index(k.p.args, kindArg)
	if i < 0 || k.args[i] == nil {
		return t
	}
	kind, ok := ir.IntValue(k.Fold.Constant(k.args[i]))
	switch {
	case !ok:
		k.fail(i, "must be a constant")
	case !fold.IsKind(t.Category, kind):
		k.fail(i, "is %d, which is not a kind of %s", kind, trait(1<<t.Category).types())
	default:
		t.Kind = uint8(kind)
	}
	return t
}

// The result types that many functions have.
func integerResult(k *call) ir.Type { return k.withKind(k.integer()) }
func logicalResult(k *call) ir.Type { return k.withKind(k.logical()) }
func realResult(k *call) ir.Type    { return k.withKind(k.real()) }
func doubleResult(k *call) ir.Type  { return k.double() }
func firstWithKind(k *call) ir.Type { return k.withKind(k.args[0].Type()) }

func fixedResult(t ir.Type) func(*call) ir.Type { return func(*call) ir.Type { return t } }

const unbounded = math.MaxInt64

// within checks the range of an integer argument, if it is present and constant.
func (k *call) within(i int, low, high int64) {
	values, _ := fold.Ints(k.args[i])
	for _, n := range values {
		if n < low && high == unbounded {
			k.fail(i, "is %d, but must be at least %d", n, low)
		} else if n < low || n > high {
			k.fail(i, "is %d, but must be from %d to %d", n, low, high)
		}
	}
}

// presence returns whether an actual argument, which may be nil, counts as present (F2018 15.5.2.12).
func presence(e ir.Expr) ir.Expr {
	if _, null := e.(*ir.Null); e == nil || null {
		return ir.Truth(false)
	}
	var present ir.Expr = ir.Truth(true)
	if ir.IsCell(e) {
		present = ir.Ask(ir.HasData, e)
	}
	if isDeclared(e, ir.Optional) {
		if fold.IsTrue(present) {
			return ir.Ask(ir.IsPresent, e)
		}
		return ir.Pick(ir.Ask(ir.IsPresent, e), present, ir.Truth(false))
	}
	return present
}

// orDefault returns argument i in the type of fallback, or fallback where it is absent.
func (k *call) orDefault(i int, fallback ir.Expr) ir.Expr {
	if k.args[i] == nil {
		return fallback
	}
	return ir.Pick(presence(k.args[i]), k.convert(fallback.Type(), k.args[i]), fallback)
}
