// Package llvm writes LLVM IR as text, in the dialect that LLVM 19 and later read.
//
// It knows nothing of Fortran. It folds 64-bit integer arithmetic on constants,
// so that callers can compute addresses without special cases.
package llvm

import (
	"strconv"
	"strings"
	"unicode"
)

// Type is a type as LLVM spells it.
type Type string

// Common types.
const (
	Void Type = "void"
	I1   Type = "i1"
	I8   Type = "i8"
	I32  Type = "i32"
	I64  Type = "i64"
	Ptr  Type = "ptr"
)

// IntType returns the integer type of a size in bytes.
func IntType(bytes int64) Type { return Type("i" + strconv.FormatInt(8*bytes, 10)) }

// Bytes returns the type of an array of n bytes.
func Bytes(n int64) Type { return Type("[" + strconv.FormatInt(n, 10) + " x i8]") }

// Value is an operand. The zero Value is none.
type Value struct {
	Type  Type
	Name  string
	known bool
	n     int64
}

// Null is the null pointer.
var Null = Value{Type: Ptr, Name: "null"}

// Int returns an integer constant, or a vector of it.
func Int(t Type, n int64) Value {
	if lanes, element := t.Lanes(); lanes > 0 {
		return Ints(lanes, element, func(int64) int64 { return n })
	}
	return Value{t, strconv.FormatInt(n, 10), true, n}
}

// Word returns a 64-bit constant.
func Word(n int64) Value { return Int(I64, n) }

// Bool returns an i1 constant.
func Bool(b bool) Value {
	if b {
		return Int(I1, 1)
	}
	return Int(I1, 0)
}

// Zero returns the value of type t whose bits are all zero.
func Zero(t Type) Value { return Value{Type: t, Name: "zeroinitializer"} }

// Global returns the address of a symbol.
func Global(name string) Value {
	plain := name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
	})
	if !plain {
		name = Quote(name)
	}
	return Value{Type: Ptr, Name: "@" + name}
}

// Known returns the value of an integer constant.
func (v Value) Known() (int64, bool) { return v.n, v.known }

// Is reports whether v is the integer constant n.
func (v Value) Is(n int64) bool { return v.known && v.n == n }

// IsSet reports whether v is a value at all.
func (v Value) IsSet() bool { return v.Name != "" }

// IsLocal reports whether v means something only in the function that computed it.
func (v Value) IsLocal() bool { return v.IsSet() && v.Name[0] == '%' }

// With returns v as an argument that has attributes.
func (v Value) With(attrs string) Value {
	v.Type += Type(" " + attrs)
	return v
}

func (v Value) String() string { return string(v.Type) + " " + v.Name }

// Quote returns text as an LLVM string literal.
func Quote(text string) string {
	const hex = "0123456789ABCDEF"
	out := make([]byte, 0, len(text)+2)
	out = append(out, '"')
	for i := range len(text) {
		if c := text[i]; c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			out = append(out, c)
		} else {
			out = append(out, '\\', hex[c>>4], hex[c&15])
		}
	}
	return string(append(out, '"'))
}

// expand appends format, with each # replaced by the next argument and each $ by its name alone.
func expand(out []byte, format string, args []any) []byte {
	for _, arg := range args {
		at := strings.IndexAny(format, "#$")
		out = append(out, format[:at]...)
		switch arg := arg.(type) {
		case Value:
			if format[at] == '#' {
				out = append(append(out, arg.Type...), ' ')
			}
			out = append(out, arg.Name...)
		case string:
			out = append(out, arg...)
		case Type:
			out = append(out, arg...)
		case Block:
			out = append(append(out, '%'), arg...)
		case int64:
			out = strconv.AppendInt(out, arg, 10)
		case int:
			out = strconv.AppendInt(out, int64(arg), 10)
		case bool:
			out = strconv.AppendBool(out, arg)
		default: // fmt would move every argument of every instruction to the heap
			panic("an argument has no text in " + format)
		}
		format = format[at+1:]
	}
	return append(out, format...)
}

// Join lists values with their types.
func Join(values []Value) string {
	var out strings.Builder
	for i, v := range values {
		if i > 0 {
			out.WriteString(", ")
		}
		out.WriteString(string(v.Type))
		out.WriteByte(' ')
		out.WriteString(v.Name)
	}
	return out.String()
}
