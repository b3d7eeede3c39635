package intrinsic

import (
	"math"
	"strconv"

	"ferry/internal/diag"
	"ferry/internal/ir"
)

// The traits of the arguments that report on a subroutine's work.
const (
	text       = characters | scalar | defaultKind
	textOut    = text | out | optional
	integerOut = integers | scalar | out | optional
)

var (
	statArg   = arg{"stat", integerOut}
	errmsgArg = arg{"errmsg", textOut | inout}
)

// seedSize is the number of default integers in the state of the random number generator.
const seedSize = 8

func subroutineRows() []Procedure {
	length, status := arg{"length", integerOut}, arg{"status", integerOut}
	return []Procedure{
		{
			Name: "move_alloc", class: pureSubroutine, since: diag.F2003,
			args: []arg{{"from", anyType | out}, {"to", anyType | out}, statArg, errmsgArg}, check: checkMoveAlloc, run: runMoveAlloc,
		},
		{Name: "cpu_time", class: subroutine, args: []arg{{"time", reals | scalar | out}}, run: runCPUTime},
		{Name: "system_clock", class: subroutine, args: []arg{{"count", integerOut}, {"count_rate", integerOut | reals}, {"count_max", integerOut}}, run: runSystemClock},
		{
			Name: "date_and_time", class: subroutine,
			args:  []arg{{"date", textOut}, {"time", textOut}, {"zone", textOut}, {"values", integers | vector | out | inout | optional}},
			check: needsRoom(3, 8), run: callHelper("ferry_calendar"),
		},
		{Name: "random_number", class: subroutine, args: []arg{{"harvest", reals | out}}, run: runRandomNumber},
		{
			Name: "random_seed", class: subroutine,
			args:  []arg{{"size", integerOut}, {"put", integers | vector | optional}, {"get", integers | vector | out | optional}},
			check: checkRandomSeed, run: runRandomSeed,
		},
		{
			Name: "random_init", class: subroutine, since: diag.F2018,
			args: []arg{{"repeatable", logicals | scalar}, {"image_distinct", logicals | scalar}}, run: callHelper("ferry_random_init"),
		},
		{Name: "command_argument_count", class: transformational, since: diag.F2003, build: buildArgumentCount},
		{
			Name: "get_command", class: subroutine, since: diag.F2003,
			args: []arg{{"command", textOut}, length, status, errmsgArg}, run: callHelper("ferry_get_command"),
		},
		{
			Name: "get_command_argument", class: subroutine, since: diag.F2003,
			args: []arg{{"number", integers | scalar}, {"value", textOut}, length, status, errmsgArg}, run: callHelper("ferry_get_argument"),
		},
		{
			Name: "get_environment_variable", class: subroutine, since: diag.F2003,
			args: []arg{{"name", text}, {"value", textOut}, length, status, {"trim_name", logicals | scalar | optional}, errmsgArg},
			run:  callHelper("ferry_get_variable"),
		},
		{
			Name: "execute_command_line", class: subroutine, since: diag.F2008,
			args: []arg{{"command", text}, {"wait", logicals | scalar | optional}, {"exitstat", integerOut | inout}, {"cmdstat", integerOut}, {"cmdmsg", textOut | inout}},
			run:  callHelper("ferry_execute_command"),
		},
	}
}

func checkMoveAlloc(k *call) {
	for i := range 2 {
		if !isDeclared(k.args[i], ir.Allocatable) {
			k.fail(i, "must be an allocatable variable")
		}
	}
	from, to := k.args[0].Type(), k.args[1].Type()
	accepts := to.Same(from) && !from.Class ||
		to.Class && (to.Category == ir.Unlimited || from.Category == ir.Record && from.Record.Extends(to.Record))
	if !accepts {
		k.fail(1, "is %s, which cannot hold %s", to, from)
	}
	if k.args[0].Rank() != k.args[1].Rank() {
		k.fail(1, "has rank %d, but 'from' has rank %d", k.args[1].Rank(), k.args[0].Rank())
	}
	k.sameLength(1)
}

func runMoveAlloc(b *block) {
	b.add(&ir.MoveAlloc{Where: ir.At(b.at), From: b.args[0], To: b.args[1]})
	succeed(b)
}

// succeed sets the STAT argument to zero.
func succeed(b *block) {
	for i, dummy := range b.p.args {
		if dummy == statArg {
			b.give(i, ir.I64(0))
		}
	}
}

func cpuTime(k *call) ir.Expr { return ir.Runtime(k.at, "ferry_cpu_time", ir.Real64) }

func runCPUTime(b *block) { b.assign(b.args[0], cpuTime(b.call)) }

// runSystemClock follows gfortran: the smallest kind among the arguments chooses nanoseconds, milliseconds or no clock.
func runSystemClock(b *block) {
	const nanosecond, millisecond = 1_000_000_000, 1000
	kind := uint8(8)
	for _, e := range b.args {
		if e != nil {
			kind = min(kind, e.Type().Kind)
		}
	}
	var count ir.Expr = ir.Runtime(b.at, "ferry_clock", ir.Int64)
	rate, limit := int64(nanosecond), int64(math.MaxInt64)
	switch {
	case kind == 4:
		rate, limit = millisecond, math.MaxInt32
		count = ir.Binary(ir.And, ir.Binary(ir.Div, count, ir.I64(nanosecond/millisecond)), ir.I64(limit))
	case kind < 4:
		if rate, limit = 0, 0; b.args[0] != nil {
			count = b.Fold.Expr(ir.Apply(b.at, ir.Neg, b.args[0].Type(), huge(b.args[0].Type())))
		}
	}
	b.give(0, count)
	b.give(1, ir.I64(rate))
	b.give(2, ir.I64(limit))
}

// withArray calls a C function of stdlib with the elements of an array and their number.
func (b *block) withArray(name string, e ir.Expr, intent ir.Attr) {
	call := ir.RuntimeStmt(b.at, name, e, sizeOf(e))
	elements := call.Call.Iface().Params[0]
	elements.Attrs, elements.Form, elements.Dims = intent, ir.AssumedSize, []ir.Dim{{}}
	call.Call.Extents = nil
	b.add(call)
}

// named gives use a name for the variable e, so that its subscripts are evaluated once.
func (b *block) named(e ir.Expr, use func(ir.Expr)) {
	if !ir.Contains(e, func(x ir.Expr) bool { _, isCall := x.(*ir.Call); return isCall }) {
		use(e)
		return
	}
	v := &ir.Var{Name: b.name, At: b.at, Type: e.Type(), Storage: ir.Associated, Attrs: ir.Synthetic, Form: ir.Deferred, Dims: make([]ir.Dim, e.Rank())}
	outer := b.body
	b.body = nil
	use(ir.Ref(b.at, v))
	b.body = append(outer, &ir.Associate{Where: ir.At(b.at), Var: v, Selector: e, Body: b.body})
}

func runRandomNumber(b *block) {
	harvest := b.args[0]
	kind := strconv.Itoa(int(harvest.Type().Kind))
	if harvest.Rank() == 0 {
		b.assign(harvest, ir.Runtime(b.at, "ferry_random_"+kind, harvest.Type()))
		return
	}
	b.named(harvest, func(e ir.Expr) { b.withArray("ferry_random_fill_"+kind, e, ir.IntentOut) })
}

func checkRandomSeed(k *call) {
	given := 0
	for i, e := range k.args {
		if e != nil && !isDeclared(e, ir.Optional) {
			if given++; given > 1 {
				k.fail(i, "cannot be given together with another")
			}
		}
		if i > 0 && e != nil && e.Type().Kind != 4 && e.Type().Kind != 8 {
			k.fail(i, "must be a default integer array, not %s", e.Type())
		}
	}
	k.atLeast(1, seedSize)
	k.atLeast(2, seedSize)
}

func runRandomSeed(b *block) {
	b.give(0, ir.I64(seedSize))
	seed := func(i int, name string, intent ir.Attr) {
		b.when(presence(b.args[i]), func() {
			b.named(b.args[i], func(e ir.Expr) {
				b.when(b.Fold.Expr(ir.Binary(ir.Less, sizeOf(e), ir.I64(seedSize))), func() {
					b.add(ir.Fail(b.at, "the seed needs at least %d elements, not %d", ir.I64(seedSize), sizeOf(e)))
				})
				b.withArray(name+strconv.Itoa(int(e.Type().Kind)), e, intent)
			})
		})
	}
	seed(1, "ferry_random_put_", ir.IntentIn)
	seed(2, "ferry_random_get_", ir.IntentOut)

	var none ir.Expr = ir.Truth(true)
	for _, e := range b.args {
		none = ir.Pick(presence(e), ir.Truth(false), none)
	}
	b.when(none, func() { b.add(ir.RuntimeStmt(b.at, "ferry_random_reseed")) })
}

func buildArgumentCount(k *call) ir.Expr {
	return k.convert(k.integer(), (&operands{at: k.at}).library("ferry_argument_count", ir.Int32))
}
