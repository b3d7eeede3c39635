package modfile

import (
	"fmt"
	"io"
	"reflect"
	"strings"
)

// Dump writes the contents of m's file as text: each object once, under its number, without the fields that are zero.
func (l *Library) Dump(w io.Writer, m *Module) error {
	var out strings.Builder
	fmt.Fprintf(&out, "module %s\n", m.Name)
	for _, n := range m.header.Needs {
		fmt.Fprintf(&out, "needs %s %08x\n", n.Module.Name, n.Sum)
	}
	for _, s := range m.sightings {
		fmt.Fprintf(&out, "found %s in %s\n", s.Module, s.Dir)
	}
	for _, r := range m.header.Reexports {
		fmt.Fprintf(&out, "passes on %s except %v\n", r.Module.Name, r.Hidden)
	}
	for _, n := range m.header.Names {
		entity, err := l.object(m, n.Entity, reflect.TypeFor[*Entity]())
		if err != nil {
			return err
		}
		fmt.Fprintf(&out, "name %s = ", n.Text)
		l.dumpValue(&out, reflect.ValueOf(entity))
		out.WriteByte('\n')
	}
	for i, object := range m.objects {
		if object != nil {
			fmt.Fprintf(&out, "#%d = ", i)
			l.dumpValue(&out, reflect.ValueOf(object).Elem())
			out.WriteByte('\n')
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (l *Library) dumpValue(out *strings.Builder, v reflect.Value) {
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil():
		out.WriteString("nil")
	case kind == reflect.Pointer && hasIdentity(v.Type()):
		at := l.homes[v.Interface()]
		fmt.Fprintf(out, "%s#%d", at.module.Name, at.index)
	case kind == reflect.Interface, kind == reflect.Pointer && !isBigNumber(v.Type()):
		l.dumpValue(out, v.Elem())
	case kind == reflect.Slice:
		out.WriteByte('[')
		for i := range v.Len() {
			l.dumpValue(out, v.Index(i))
			out.WriteByte(' ')
		}
		out.WriteByte(']')
	case kind == reflect.Struct:
		l.dumpFields(out, v)
	case kind == reflect.String:
		fmt.Fprintf(out, "%q", v.String())
	default:
		fmt.Fprint(out, v.Interface())
	}
}

func (l *Library) dumpFields(out *strings.Builder, v reflect.Value) {
	out.WriteString(v.Type().Name() + "{")
	for field, value := range v.Fields() {
		if !value.IsZero() && !isOmitted(field.Type) {
			out.WriteString(" " + field.Name + ":")
			l.dumpValue(out, value)
		}
	}
	out.WriteString(" }")
}
