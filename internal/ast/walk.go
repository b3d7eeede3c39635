package ast

import "reflect"

// Inspect calls visit for n and then, if it returns true, for each node under n, in field order.
// It is meant for tools and rare searches: it uses reflection.
func Inspect(n Node, visit func(Node) bool) { inspect(reflect.ValueOf(n), visit) }

func inspect(v reflect.Value, visit func(Node) bool) {
	switch kind := v.Kind(); {
	case kind == reflect.Interface:
		inspect(v.Elem(), visit)
	case kind == reflect.Pointer && !v.IsNil():
		if n, ok := v.Interface().(Node); ok && visit(n) {
			inspect(v.Elem(), visit)
		}
	case kind == reflect.Slice:
		for i := range v.Len() {
			inspect(v.Index(i), visit)
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			inspect(v.Field(i), visit)
		}
	}
}
