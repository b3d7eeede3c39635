package ast

import (
	"bufio"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
)

// Print writes the tree under n, one statement to a line, without positions.
// Files that differ only in layout and letter case print alike.
func Print(w io.Writer, n Node) error {
	p := printer{out: bufio.NewWriter(w)}
	p.value(reflect.ValueOf(n))
	p.write("\n")
	return p.out.Flush()
}

type printer struct {
	out   *bufio.Writer
	depth int
}

// write leaves errors to Flush, which reports the first.
func (p *printer) write(s string) { _, _ = p.out.WriteString(s) }

func (p *printer) value(v reflect.Value) {
	switch x := v.Interface().(type) {
	case nil:
		p.write("nil")
	case *Name:
		p.write(x.Text)
	case *GenericSpec:
		p.write(x.Name)
	case Label:
		p.write(strconv.Itoa(x.Value))
	case string:
		p.write(strconv.Quote(x))
	case byte:
		p.write(strconv.QuoteRune(rune(x)))
	case fmt.Stringer:
		p.write(x.String())
	case bool, int, ImportKind:
		p.write(fmt.Sprint(x))
	default:
		p.composite(v)
	}
}

func (p *printer) composite(v reflect.Value) {
	for v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	if v.Kind() == reflect.Slice {
		p.list(v)
		return
	}
	p.write("(" + v.Type().Name())
	p.fields(v)
	p.write(")")
}

func (p *printer) fields(v reflect.Value) {
	for i := range v.NumField() {
		field, value := v.Type().Field(i), v.Field(i)
		switch {
		case omitted(value):
		case field.Anonymous:
			p.fields(value)
		default:
			p.write(" " + strings.ToLower(field.Name) + "=")
			p.value(value)
		}
	}
}

// omitted reports whether a field is a position or an absent part.
func omitted(v reflect.Value) bool {
	switch x := v.Interface().(type) {
	case Loc:
		return true
	case End:
		return x.Label.Value == 0
	case fmt.Stringer:
		return v.Kind() == reflect.Pointer && v.IsNil() || x == IntentNone
	}
	return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0
}

func (p *printer) list(v reflect.Value) {
	p.write("[")
	p.depth++
	for i := range v.Len() {
		switch v.Index(i).Interface().(type) {
		case Stmt, *Unit, *Arm, *Case, *TypeGuard, *Binding:
			p.write("\n" + strings.Repeat("  ", p.depth))
		default:
			if i > 0 {
				p.write(" ")
			}
		}
		p.value(v.Index(i))
	}
	p.depth--
	p.write("]")
}
