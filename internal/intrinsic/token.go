package intrinsic

import (
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// The arguments of TOKENIZE after STRING and SET. Its two forms share a row.
const (
	tokensIndex = iota + 2
	separatorIndex
	firstIndex
	lastIndex
)

func tokenRows() []Procedure {
	const list = vector | out | optional | allocatable
	whole, set := arg{"string", text}, arg{"set", text}
	return []Procedure{
		{
			Name: "split", class: pureSubroutine, since: diag.F2023,
			args:  []arg{whole, set, {"pos", integers | scalar | out | inout}, {"back", logicals | scalar | optional}},
			check: func(k *call) { k.args[3] = k.orDefault(3, ir.Truth(false)) }, run: callHelper("ferry_split"),
		},
		{
			Name: "tokenize", class: pureSubroutine, since: diag.F2023,
			args: []arg{
				whole, set, {"tokens", characters | integers | list}, {"separator", characters | integers | list},
				{"first", integers | list}, {"last", integers | list},
			},
			check: checkTokenize, run: callHelper("ferry_tokenize"),
		},
	}
}

func checkTokenize(k *call) {
	for i := tokensIndex; i <= lastIndex; i++ {
		switch e := k.args[i]; {
		case e == nil:
		case i < firstIndex && e.Type().Category == ir.Integer && k.args[i+2] == nil:
			k.args[i], k.args[i+2] = nil, e // FIRST or LAST, by position
		case !isDeclared(e, ir.Allocatable) || i < firstIndex && !isDeclared(e, ir.DeferredLen):
			k.fail(i, "must be allocatable, with a deferred length if it is a string")
		case !e.Type().Same(helperType(k.dummy(i))):
			k.unsupported("giving 'tokenize' an argument of type %s", e.Type())
		}
	}
	has := func(i int) bool { return k.args[i] != nil }
	if has(tokensIndex) == has(firstIndex) || has(firstIndex) != has(lastIndex) || has(separatorIndex) && !has(tokensIndex) {
		k.report(k.at, "'tokenize' needs either 'tokens', or else both 'first' and 'last'")
	}
}
