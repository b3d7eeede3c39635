package gpu

import (
	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// expandAtomics rewrites the atomic operations that a GPU has no instruction for: those on values that are
// not one aligned word, and those on a thread's own stack. inMainMemory says which variables cannot be there.
func expandAtomics(body []ir.Stmt, inMainMemory func(*ir.Var) bool) {
	ir.Replace(body, func(stmt ir.Stmt) ir.Stmt {
		s, ok := stmt.(*ir.Atomic)
		if !ok {
			return stmt
		}
		t, v := s.Target.Type(), ir.Root(s.Target)
		isWord := layout.Size(t) <= layout.Word && layout.Align(t) >= layout.Size(t)
		if isWord && (v == nil || inMainMemory(v)) {
			return unlessUnchanged(s)
		}
		var code scope
		address := code.let("address", addressOf(s.Target))
		s.Target = ir.Load(t, address)
		if !isWord {
			return code.end(locked(lockFor(address), inSteps(s)))
		}
		onStack := ir.Binary(ir.NotEqual, pureCall("on_stack", address), i32(0))
		return code.end(&ir.If{Cond: onStack, Then: inSteps(s), Else: stmts(s)})
	})
}

// unlessUnchanged looks before it takes a maximum or minimum, which few threads of many change.
func unlessUnchanged(s *ir.Atomic) ir.Stmt {
	op, ok := s.Value.(*ir.Operation)
	if !ok || op.Op != ir.Max && op.Op != ir.Min || s.Old == nil || s.Sequential {
		return s
	}
	return block(&ir.Atomic{Where: s.Where, Target: s.Target, Old: s.Old}, when(ir.Binary(ir.NotEqual, s.Value, s.Old), s))
}

// inSteps does what s does with plain loads and stores.
func inSteps(s *ir.Atomic) (list []ir.Stmt) {
	if s.Old != nil {
		list = append(list, set(s.Old, s.Target))
	}
	if s.Value != nil {
		list = append(list, set(s.Target, s.Value))
	}
	return list
}

// lockFor returns one of the locks that all addresses share.
func lockFor(address ir.Expr) ir.Expr {
	locks := &ir.Var{Name: "locks", LinkName: gpuname.AtomicLocks, Type: ir.Int32, Dims: []ir.Dim{{Upper: ir.I64(gpuname.NumAtomicLocks)}}, Storage: ir.Global, Attrs: ir.Synthetic}
	word := ir.Binary(ir.Div, i64(address), ir.I64(layout.Word))
	return ir.Element(ref(locks), ir.Plus(ir.Binary(ir.Rem, word, ir.I64(gpuname.NumAtomicLocks)), ir.I64(1)))
}

func critical(name string, body []ir.Stmt) ir.Stmt {
	name = gpuname.LockPrefix + name
	return locked(ref(&ir.Var{Name: name, LinkName: name, Type: ir.Int32, Storage: ir.Global, Attrs: ir.Synthetic}), body)
}

// locked relies on the threads of a warp making progress each by itself, as they do from sm_70 on.
func locked(lock ir.Expr, body []ir.Stmt) ir.Stmt {
	var code scope
	held := code.let("held", i32(1))
	return code.end(
		while(equal(held, i32(1)), &ir.Atomic{Target: lock, Old: held, Value: combined(ir.Or, held, i32(1)), Sequential: true}),
		&ir.Defer{Body: stmts(&ir.Atomic{Target: lock, Value: i32(0), Sequential: true})},
		block(body...))
}
