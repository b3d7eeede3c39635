package gpu

import (
	"reflect"
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// The statements that scheduling adds need no place in the source: GPU code has no line tables.
var nowhere source.Span

const warpSize = 32

func stmts(list ...ir.Stmt) []ir.Stmt { return list }
func block(list ...ir.Stmt) *ir.Block { return &ir.Block{Body: list} }
func ref(v *ir.Var) ir.Expr           { return ir.Ref(nowhere, v) }
func set(to, from ir.Expr) ir.Stmt    { return ir.Set(nowhere, to, from) }
func declare(v *ir.Var) ir.Stmt       { return &ir.Declare{Var: v} }
func i32(n int64) ir.Expr             { return ir.Int(ir.Int32, n) }
func i64(e ir.Expr) ir.Expr           { return ir.As(ir.Int64, e) }
func equal(a, b ir.Expr) ir.Expr      { return ir.Binary(ir.Equal, a, b) }
func less(a, b ir.Expr) ir.Expr       { return ir.Binary(ir.Less, a, b) }
func addressOf(e ir.Expr) ir.Expr     { return ir.Ask(ir.AddressOf, e) }

func when(cond ir.Expr, then ...ir.Stmt) *ir.If   { return &ir.If{Cond: cond, Then: then} }
func while(cond ir.Expr, body ...ir.Stmt) ir.Stmt { return &ir.While{Cond: cond, Body: body} }
func combined(op ir.Op, a, b ir.Expr) ir.Expr     { return ir.Apply(nowhere, op, a.Type(), a, b) }
func ceilingDiv(a, b ir.Expr) ir.Expr {
	return ir.Binary(ir.Div, ir.Plus(a, ir.Minus(b, ir.I64(1))), b)
}
func loadAt(t ir.Type, base, bytes ir.Expr) ir.Expr {
	return ir.Load(t, ir.Apply(nowhere, ir.Offset, ir.Pointer, base, bytes))
}

// counted runs body for each value of a fresh index from first up to but without end.
func counted(first, end, step ir.Expr, body func(index ir.Expr) []ir.Stmt) ir.Stmt {
	var s scope
	index := s.let("next", first)
	return s.end(while(less(index, end), block(body(index)...), set(index, ir.Plus(index, step))))
}

// A scope is a list of statements that declares temporaries as it grows.
type scope []ir.Stmt

func (s *scope) add(list ...ir.Stmt) { *s = append(*s, list...) }

// let declares a variable that starts with a value.
func (s *scope) let(name string, value ir.Expr) ir.Expr {
	v := ir.Temp(name, value.Type())
	s.add(declare(v), set(ref(v), value))
	return ref(v)
}

// fixed evaluates e here, once. e may be nil.
func (s *scope) fixed(name string, e ir.Expr) ir.Expr {
	if e == nil || ir.IsConstant(e) {
		return e
	}
	return s.let(name, e)
}

func (s *scope) end(last ...ir.Stmt) ir.Stmt { return block(append(*s, last...)...) }

// register reads one of the numbers that a GPU gives each thread.
func register(name string) ir.Expr { return pureCall(name) }

// pureCall asks the GPU for an Int32.
func pureCall(name string, args ...ir.Expr) ir.Expr {
	call := ir.Runtime(nowhere, "ferry_gpu_"+name, ir.Int32, args...)
	call.Iface().Attrs |= ir.Pure
	return call
}

func threadIndex() ir.Expr   { return register("thread") }
func blockIndex() ir.Expr    { return register("block") }
func blockCount() ir.Expr    { return register("blocks") }
func isFirstThread() ir.Expr { return equal(threadIndex(), i32(0)) }

// barrier waits for the threads of the block. As the call of an ordinary procedure it may change any variable.
func barrier() ir.Stmt {
	call := ir.RuntimeStmt(nowhere, gpuname.Barrier)
	call.Call.Iface().Attrs &^= ir.Library
	return call
}

func isBarrier(s ir.Stmt) bool {
	call, ok := s.(*ir.CallStmt)
	return ok && call.Call.Iface().LinkName == gpuname.Barrier
}

// threadState names one of the variables that tell a procedure who runs it. Each thread has its own.
func threadState(name string) ir.Expr { return ownVariable(name, ir.Int32) }

func ownVariable(name string, t ir.Type) ir.Expr {
	name = "ferry.own." + name
	return ref(&ir.Var{Name: name, LinkName: name, Type: t, Storage: ir.Global, Attrs: ir.ThreadLocal | ir.Synthetic})
}

// cloned copies statements, which passes change in place. The copies have the same variables and labels.
func cloned(list []ir.Stmt) []ir.Stmt {
	list = slices.Clone(list)
	for i, s := range list {
		if is[*ir.Label](s) {
			continue
		}
		other := reflect.New(reflect.TypeOf(s).Elem())
		other.Elem().Set(reflect.ValueOf(s).Elem())
		list[i] = other.Interface().(ir.Stmt)
		if choice, ok := list[i].(*ir.Switch); ok {
			choice.Cases = slices.Clone(choice.Cases)
		}
		ir.Parts(list[i], ir.Visitor{List: func(inner *[]ir.Stmt) { *inner = cloned(*inner) }})
	}
	return list
}

// holds reports whether test is true of a statement of list, at any depth.
func holds(list []ir.Stmt, test func(ir.Stmt) bool) (found bool) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		found = found || test(s)
		return !found
	})
	return found
}

func is[S ir.Stmt](s ir.Stmt) bool {
	_, ok := s.(S)
	return ok
}

// throughBlocks returns the places of the statements of list, with those of each Block in place of it.
func throughBlocks(list []ir.Stmt) (slots []*ir.Stmt) {
	for i, s := range list {
		if inner, ok := s.(*ir.Block); ok {
			slots = append(slots, throughBlocks(inner.Body)...)
		} else {
			slots = append(slots, &list[i])
		}
	}
	return slots
}

// substitute puts e in the place of each use of v in list.
func substitute(list []ir.Stmt, v *ir.Var, e ir.Expr) {
	ir.EachExpr(list, func(slot *ir.Expr) { *slot = ir.WithValue(*slot, v, e) })
}
