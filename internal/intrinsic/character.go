package intrinsic

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
)

func characterRows() []Procedure {
	text, measured := []arg{{"string", characters}}, []arg{{"string", characters}, kindArg}
	code, letter := []arg{{"i", integers}, kindArg}, []arg{{"c", characters}, kindArg}
	compared := []arg{{"string_a", characters}, {"string_b", characters | like}}
	searched := func(second string) []arg {
		return []arg{{"string", characters}, {second, characters | like}, {"back", logicals | optional}, kindArg}
	}
	return []Procedure{
		{Name: "len", class: inquiry, args: []arg{{"string", characters | unread}, kindArg}, passed: characters, build: buildLen},
		{Name: "new_line", class: inquiry, since: diag.F2003, args: []arg{{"a", characters | unread}}, build: buildNewLine},
		{Name: "len_trim", class: elemental, args: measured, result: integerResult, expand: expandLenTrim, fold: foldLenTrim},
		{Name: "trim", class: transformational, args: []arg{{"string", characters | scalar}}, result: anyLength, fold: foldTrim},
		{Name: "adjustl", class: elemental, args: text, fold: foldAdjustl},
		{Name: "adjustr", class: elemental, args: text, fold: foldAdjustr},
		{Name: "repeat", class: transformational, args: []arg{{"string", characters | scalar}, {"ncopies", integers | scalar}}, result: repeated, fold: foldRepeat},
		{Name: "char", class: elemental, args: code, result: oneCharacter, fold: foldChar},
		{Name: "achar", args: code, generic: "char"},
		{Name: "ichar", class: elemental, args: letter, check: checkIchar, result: integerResult, expand: expandIchar, fold: foldIchar},
		{Name: "iachar", args: letter, generic: "ichar"},
		{Name: "index", class: elemental, args: searched("substring"), passed: characters, check: forwards, result: integerResult, expand: search("index", startsWith), fold: foldSearch(startsWith)},
		{Name: "scan", class: elemental, args: searched("set"), check: forwards, result: integerResult, expand: search("scan", startsIn), fold: foldSearch(startsIn)},
		{Name: "verify", class: elemental, args: searched("set"), check: forwards, result: integerResult, expand: search("verify", startsOutside), fold: foldSearch(startsOutside)},
		{Name: "lge", class: direct, args: compared, result: logicalResult, expand: operator(ir.GreaterEqual)},
		{Name: "lgt", class: direct, args: compared, result: logicalResult, expand: operator(ir.Greater)},
		{Name: "lle", class: direct, args: compared, result: logicalResult, expand: operator(ir.LessEqual)},
		{Name: "llt", class: direct, args: compared, result: logicalResult, expand: operator(ir.Less)},
		{
			Name: "selected_char_kind", class: elemental, since: diag.F2003, args: []arg{{"name", characters | scalar | defaultKind}},
			result: integerResult, expand: expandCharKind, fold: foldCharKind,
		},
	}
}

// lengthOf returns the length of a string, as an Int64.
func lengthOf(e ir.Expr) ir.Expr {
	if n := e.Type().Len; n != ir.Unknown {
		return ir.I64(n)
	}
	return ir.Ask(ir.LenOf, e)
}

func buildLen(k *call) ir.Expr     { return k.convert(integerResult(k), lengthOf(k.args[0])) }
func buildNewLine(k *call) ir.Expr { return fold.Text(k.at, "\n", k.args[0].Type().Kind) }
func anyLength(k *call) ir.Type    { return ir.Text(k.args[0].Type().Kind, ir.Unknown) }
func forwards(k *call)             { k.args[2] = k.orDefault(2, ir.Truth(false)) }

// stringHelper calls the form of a function of stdlib for the kind of the strings, each of which it takes with its length.
func (x *operands) stringHelper(name string) ir.Expr {
	var args []ir.Expr
	for _, e := range x.args {
		if e.Type().Category == ir.Character {
			args = append(args, ir.Ask(ir.AddressOf, e), lengthOf(e))
		} else {
			args = append(args, x.as(ir.Int32, e))
		}
	}
	return x.library("ferry_"+name+"_"+strconv.Itoa(int(x.args[0].Type().Kind)), ir.Int64, args...)
}

// A matcher reports whether a search ends at the start of the rest of a string.
type matcher func(tail, other []uint32) bool

func search(name string, matches matcher) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr {
		for single := range 2 {
			if answer := x.searchByTable(single, matches); answer != nil {
				return answer
			}
		}
		return x.stringHelper(name)
	}
}

// searchByTable looks up the answer if the given argument is one character and the others are constants. It is otherwise nil.
func (x *operands) searchByTable(single int, matches matcher) ir.Expr {
	t := x.args[single].Type()
	other, constant := x.args[1-single].(*ir.CharConst)
	if t.Kind != 1 || t.Len != 1 || !constant || other.Of.Len >= math.MaxInt8 || !ir.IsConstant(x.args[2]) {
		return nil
	}
	var answers [256]byte
	var sides [2][]uint32
	sides[1-single] = fold.Codes(other)
	for code := range answers {
		sides[single] = []uint32{uint32(code)}
		answers[code] = byte(position(sides[0], sides[1], fold.IsTrue(x.args[2]), matches))
	}
	byteType := ir.Type{Category: ir.Integer, Kind: 1}
	code := x.zeroExtend(ir.Int64, ir.Load(byteType, ir.Ask(ir.AddressOf, x.args[single])))
	return ir.Load(byteType, ir.Binary(ir.Offset, ir.Ask(ir.AddressOf, ir.String(string(answers[:]))), code))
}

func expandLenTrim(x *operands) ir.Expr  { return x.stringHelper("len_trim") }
func expandCharKind(x *operands) ir.Expr { return x.stringHelper("selected_char_kind") }

func trimmed(c ir.Expr) []uint32 {
	codes := fold.Codes(c)
	for len(codes) > 0 && codes[len(codes)-1] == ' ' {
		codes = codes[:len(codes)-1]
	}
	return codes
}

func foldLenTrim(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
	return f.Int(e.Info, int64(len(trimmed(e.Args[0]))))
}

func foldTrim(_ *fold.Folder, e *ir.Intrinsic) ir.Expr {
	if c := fold.Value(e.Args[0]); c != nil {
		return fold.FromCodes(e.At, e.Of.Kind, trimmed(c))
	}
	return nil
}

func rotated(e *ir.Intrinsic, by int) ir.Expr {
	codes := fold.Codes(e.Args[0])
	return fold.FromCodes(e.At, e.Of.Kind, slices.Concat(codes[by:], codes[:by]))
}

func foldAdjustl(_ *fold.Folder, e *ir.Intrinsic) ir.Expr {
	return rotated(e, max(slices.IndexFunc(fold.Codes(e.Args[0]), func(code uint32) bool { return code != ' ' }), 0))
}

func foldAdjustr(_ *fold.Folder, e *ir.Intrinsic) ir.Expr { return rotated(e, len(trimmed(e.Args[0]))) }

func repeated(k *call) ir.Type {
	t := k.args[0].Type()
	k.within(1, 0, math.MaxInt64/4/max(t.Len, 1))
	if n, ok := ir.IntValue(k.args[1]); ok && t.Len != ir.Unknown {
		return ir.Text(t.Kind, n*t.Len)
	}
	return anyLength(k)
}

func foldRepeat(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
	text, isConstant := fold.Value(e.Args[0]).(*ir.CharConst)
	n, known := ir.IntValue(e.Args[1])
	if !isConstant || !known || n < 0 || !f.Affords(n, text.Of.Len) {
		return nil
	}
	return fold.String(e.At, e.Of.Kind, strings.Repeat(text.Value, int(n)))
}

func oneCharacter(k *call) ir.Type {
	t := k.withKind(ir.Text(1, 1))
	k.within(0, 0, 1<<bitSize(t)-1)
	return t
}

func foldChar(_ *fold.Folder, e *ir.Intrinsic) ir.Expr {
	n, _ := ir.IntValue(e.Args[0])
	return fold.FromCodes(e.At, e.Of.Kind, []uint32{uint32(n)})
}

func checkIchar(k *call) {
	if differ(k.args[0].Type().Len, 1) {
		k.fail(0, "must have length 1, not %d", k.args[0].Type().Len)
	}
}

func expandIchar(x *operands) ir.Expr {
	code := ir.Load(ir.Type{Category: ir.Integer, Kind: x.args[0].Type().Kind}, ir.Ask(ir.AddressOf, x.args[0]))
	return x.zeroExtend(x.result, code)
}

func foldIchar(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
	if codes := fold.Codes(e.Args[0]); len(codes) > 0 {
		return f.Int(e.Info, int64(codes[0]))
	}
	return nil
}

func startsWith(tail, part []uint32) bool {
	return len(tail) >= len(part) && slices.Equal(tail[:len(part)], part)
}
func startsIn(tail, set []uint32) bool      { return len(tail) > 0 && slices.Contains(set, tail[0]) }
func startsOutside(tail, set []uint32) bool { return len(tail) > 0 && !slices.Contains(set, tail[0]) }

// position finds the first or last place from which the rest of text matches, or 0.
func position(text, other []uint32, back bool, matches matcher) (found int) {
	for i := 0; i <= len(text) && (found == 0 || back); i++ {
		if matches(text[i:], other) {
			found = i + 1
		}
	}
	return found
}

func foldSearch(matches matcher) func(*fold.Folder, *ir.Intrinsic) ir.Expr {
	return func(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
		return f.Int(e.Info, int64(position(fold.Codes(e.Args[0]), fold.Codes(e.Args[1]), fold.IsTrue(e.Args[2]), matches)))
	}
}

func foldCharKind(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
	switch strings.ToLower(strings.TrimRight(e.Args[0].(*ir.CharConst).Value, " ")) {
	case "ascii", "default":
		return f.Int(e.Info, 1)
	case "iso_10646":
		return f.Int(e.Info, 4)
	}
	return f.Int(e.Info, -1)
}
