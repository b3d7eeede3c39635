package modfile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"ferry/internal/ir"
)

// encoder writes the file of one module.
type encoder struct {
	library *Library
	module  *Module
	needs   map[*Module]int
	data    []byte
	err     error
}

// Add makes a module that was just checked known to later units. The module comes to
// own each object that its exports lead to and that no other module owns.
func (l *Library) Add(moduleName string, contents Contents) (*Module, error) {
	m := &Module{ID: ID{Name: moduleName}, header: header{Parent: contents.Parent, Reexports: contents.Reexports}}
	e := &encoder{library: l, module: m, needs: map[*Module]int{m: 0}}
	exports := slices.Clone(contents.Exports)
	slices.SortStableFunc(exports, func(a, b Export) int { return cmp.Compare(a.Name, b.Name) })
	for _, export := range exports {
		m.header.Names = append(m.header.Names, name{export.Name, e.refer(export.Entity)})
	}
	// Writing one object may add others to the list.
	for len(m.header.Offsets) < len(m.objects) {
		object := m.objects[len(m.header.Offsets)]
		m.header.Offsets = append(m.header.Offsets, len(e.data))
		e.value(reflect.ValueOf(object).Elem())
	}
	m.records, e.data = e.data, nil
	e.value(reflect.ValueOf(m.header))
	m.setBody(append(e.data, m.records...))
	m.sightings = l.sightings(m)
	l.modules[m.ID] = m
	return m, e.err
}

// sightings lists the folders of the user's module files that m refers to.
func (l *Library) sightings(m *Module) []sighting {
	var list []sighting
	add := func(id ID) {
		if other := l.modules[id]; other != nil && other.dir != "" && !other.Intrinsic {
			if s := (sighting{id.Name, other.dir}); !slices.Contains(list, s) {
				list = append(list, s)
			}
		}
	}
	for _, n := range m.header.Needs {
		add(n.Module)
	}
	for _, r := range m.header.Reexports {
		add(r.Module)
	}
	return list
}

func (e *encoder) refer(object any) ref {
	at, owned := e.library.homes[object]
	if !owned {
		at = home{e.module, len(e.module.objects)}
		e.library.homes[object] = at
		e.module.objects = append(e.module.objects, object)
	}
	n, known := e.needs[at.module]
	if !known {
		e.module.header.Needs = append(e.module.header.Needs, need{at.module.ID, at.module.sum})
		n = len(e.module.header.Needs)
		e.needs[at.module] = n
	}
	return ref{n, at.index}
}

func (e *encoder) count(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

func (e *encoder) flag(set bool) bool {
	if set {
		e.count(1)
	} else {
		e.count(0)
	}
	return set
}

func (e *encoder) text(s string) {
	e.count(len(s))
	e.data = append(e.data, s...)
}

func (e *encoder) value(v reflect.Value) {
	switch t, kind := v.Type(), v.Kind(); {
	case isOmitted(t):
	case t == reflect.TypeFor[ir.Attr]():
		// Shared depends on a procedure's body, and editing that should not change the file.
		e.data = binary.AppendUvarint(e.data, v.Uint()&^uint64(ir.Shared))
	case v.CanUint():
		e.data = binary.AppendUvarint(e.data, v.Uint())
	case v.CanInt():
		e.data = binary.AppendVarint(e.data, v.Int())
	case v.CanFloat():
		e.data = binary.AppendUvarint(e.data, math.Float64bits(v.Float()))
	case kind == reflect.Bool:
		e.flag(v.Bool())
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Slice:
		e.count(v.Len())
		for i := range v.Len() {
			e.value(v.Index(i))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			e.value(v.Field(i))
		}
	case kind == reflect.Interface:
		e.node(v)
	case kind == reflect.Pointer:
		e.pointer(v)
	default:
		e.err = fmt.Errorf("a module file cannot hold a %s", t)
	}
}

func (e *encoder) node(v reflect.Value) {
	if v.IsNil() {
		e.count(0)
		return
	}
	t := v.Elem().Type()
	i := slices.IndexFunc(nodes, func(node any) bool { return reflect.TypeOf(node) == t })
	if i < 0 {
		e.err = fmt.Errorf("a module file cannot hold a %s", t)
		return
	}
	e.count(i + 1)
	e.value(v.Elem().Elem())
}

func (e *encoder) pointer(v reflect.Value) {
	switch {
	case !e.flag(!v.IsNil()):
	case hasIdentity(v.Type()):
		e.value(reflect.ValueOf(e.refer(v.Interface())))
	case isBigNumber(v.Type()):
		data, err := v.Interface().(bigNumber).GobEncode()
		e.err = errors.Join(e.err, err)
		e.text(string(data))
	default:
		e.value(v.Elem())
	}
}
