package intrinsic

import (
	"ferry/internal/fold"
	"ferry/internal/ir"
)

// block collects the statements that a subroutine call becomes.
type block struct {
	*call
	declarations, body []ir.Stmt
}

func (b *block) statement() ir.Stmt {
	if len(b.declarations) == 0 && len(b.body) == 1 {
		return b.body[0]
	}
	return &ir.Block{Where: ir.At(b.at), Body: append(b.declarations, b.body...)}
}

func (b *block) add(s ir.Stmt) { b.body = append(b.body, s) }

// when makes the statements that emit adds depend on a condition.
func (b *block) when(cond ir.Expr, emit func()) {
	if known, ok := cond.(*ir.LogicalConst); ok {
		if known.Value {
			emit()
		}
		return
	}
	outer := b.body
	b.body = nil
	emit()
	b.body = append(outer, &ir.If{Where: ir.At(b.at), Cond: cond, Then: b.body})
}

func (b *block) temp(t ir.Type, extents ...ir.Expr) ir.Expr {
	v := ir.Temp(b.name, t, extents...)
	v.At = b.at
	b.declarations = append(b.declarations, &ir.Declare{Where: ir.At(b.at), Var: v})
	return ir.Ref(b.at, v)
}

// saved evaluates a value of constant shape now, as type t.
func (b *block) saved(t ir.Type, value ir.Expr, extents ...ir.Expr) ir.Expr {
	if c := fold.Value(b.convert(t, value)); c != nil {
		return c
	}
	temp := b.temp(t, extents...)
	b.assign(temp, value)
	return temp
}

func (b *block) assign(to, from ir.Expr) { b.add(ir.Set(b.at, to, b.convert(to.Type(), from))) }

// give assigns to argument i, if it is present.
func (b *block) give(i int, value ir.Expr) {
	if !b.dummy(i).has(optional) {
		b.assign(b.args[i], value)
		return
	}
	b.when(presence(b.args[i]), func() { b.assign(b.args[i], value) })
}

// helperType returns the type in which a procedure of stdlib takes an argument with the given traits.
func helperType(dummy arg) ir.Type {
	switch {
	case dummy.has(characters):
		return ir.Text(1, ir.Unknown)
	case dummy.has(reals):
		return ir.Real32
	case dummy.has(logicals):
		return ir.Bool
	case dummy.has(wide):
		return ir.Int64
	}
	return ir.Int32
}

// helperCall calls an external procedure of stdlib with the given values for the first dummy arguments of the row.
// It takes scalar numbers and logicals that it does not define by value, and arrays as assumed-size.
func (k *call) helperCall(name string, result ir.Type, args []ir.Expr) *ir.Call {
	p := &ir.Proc{Name: name, LinkName: name + "_", Attrs: ir.Library}
	for i, e := range args {
		dummy := k.dummy(i)
		v := &ir.Var{Name: dummy.name, Type: helperType(dummy), Storage: ir.Dummy, Attrs: ir.IntentIn}
		switch {
		case dummy.has(out):
			v.Attrs |= ir.IntentOut
		case dummy.has(scalar) && !dummy.has(characters):
			v.Attrs = ir.ByValue
		}
		if dummy.has(optional) && !v.Is(ir.ByValue) {
			v.Attrs |= ir.Optional
		}
		if dummy.has(characters) {
			v.Attrs |= ir.AssumedLen
		}
		if e != nil && e.Rank() > 0 || dummy.has(vector) {
			v.Form, v.Dims = ir.AssumedSize, []ir.Dim{{}}
		}
		if dummy.has(allocatable) {
			v.Form, v.Attrs = ir.Deferred, v.Attrs&ir.Optional|ir.IntentOut|ir.Allocatable
			if dummy.has(characters) {
				v.Attrs |= ir.DeferredLen
			}
		}
		p.Params = append(p.Params, v)
	}
	if result.Category != ir.NoType {
		p.Result = &ir.Var{Name: name, Type: result}
	}
	return ir.CallOf(k.at, ir.RefProc(k.at, p), args...)
}

// input returns argument i as a helper reads it. An absent logical is true, and an absent number zero.
func (k *call) input(i int) ir.Expr {
	switch dummy := k.dummy(i); {
	case dummy.has(out | characters):
		return k.args[i]
	case !dummy.has(optional):
		return k.convert(helperType(dummy), k.args[i])
	case dummy.has(logicals):
		return k.orDefault(i, ir.Truth(true))
	default:
		return k.orDefault(i, number(helperType(dummy), 0))
	}
}

// adapted returns the first n arguments for a helper, with a temporary for each
// result of another kind. Calling finish copies those back.
func (b *block) adapted(n int) (args []ir.Expr, finish func()) {
	args = make([]ir.Expr, n)
	var copied []int
	for i := range args {
		e, t := b.args[i], helperType(b.dummy(i))
		if args[i] = b.input(i); e == nil || !b.dummy(i).has(out) || t.Same(e.Type()) {
			continue
		}
		if args[i], copied = b.tempLike(t, e), append(copied, i); b.dummy(i).has(inout) {
			b.when(presence(e), func() { b.assign(args[i], e) })
		}
	}
	return args, func() {
		for _, i := range copied {
			b.give(i, args[i])
		}
	}
}

// longestResult is the most elements that any helper defines, which STAT does.
const longestResult = 13

// tempLike returns a temporary of type t for a scalar or a vector, which may be absent.
func (b *block) tempLike(t ir.Type, e ir.Expr) ir.Expr {
	if e.Rank() == 0 {
		return b.temp(t)
	}
	return b.temp(t, ir.Pick(presence(e), sizeOf(e), ir.I64(longestResult)))
}

// callHelper runs a subroutine of stdlib that has the row's arguments.
func callHelper(name string) func(*block) {
	return func(b *block) {
		args, finish := b.adapted(len(b.args))
		b.add(&ir.CallStmt{Where: ir.At(b.at), Call: b.helperCall(name, ir.Type{}, args)})
		finish()
	}
}

// storeHelper runs a function of stdlib that has all the row's arguments but the last, which gets its result.
func storeHelper(name string, result ir.Type) func(*block) {
	return func(b *block) {
		last := len(b.args) - 1
		args, finish := b.adapted(last)
		value := b.saved(result, b.helperCall(name, result, args))
		finish()
		b.give(last, value)
	}
}

// valueOfHelper is a function of stdlib that has the row's arguments.
func valueOfHelper(name string, result ir.Type) func(*call) ir.Expr {
	return func(k *call) ir.Expr {
		args := make([]ir.Expr, len(k.args))
		for i := range args {
			if args[i] = k.input(i); args[i] != nil && !args[i].Type().Same(helperType(k.dummy(i))) {
				k.fail(i, "must be %s, not %s", helperType(k.dummy(i)), args[i].Type())
			}
		}
		return k.helperCall(name, result, args)
	}
}

// atLeast checks that vector argument i, if present, has room for n elements.
func (k *call) atLeast(i int, n int64) {
	if e := k.args[i]; e != nil && e.Shape()[0] != ir.Unknown && e.Shape()[0] < n {
		k.fail(i, "must have at least %d elements, not %d", n, e.Shape()[0])
	}
}

func needsRoom(i int, n int64) func(*call) { return func(k *call) { k.atLeast(i, n) } }
