package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// view is a pointer through which other threads read one thread's copy of a variable.
type view struct{ pointer, variable ir.Expr }

func newView(at source.Span, variable ir.Expr, declarations *[]ir.Stmt) view {
	v := cellLike("source", variable, ir.IsPointer)
	*declarations = append(*declarations, declare(at, v))
	return view{ir.Ref(at, v), variable}
}

// aim points the view at the running thread's copy.
func (v view) aim(at source.Span) ir.Stmt {
	aim := transfer(at, v.pointer, v.variable)
	if !ir.Root(v.variable).Is(ir.Allocatable) {
		return aim
	}
	null := &ir.Null{Info: v.pointer.(*ir.VarRef).Info}
	return &ir.If{Where: ir.At(at), Cond: ir.Ask(ir.HasData, v.variable), Then: stmts(aim), Else: stmts(transfer(at, v.pointer, null))}
}

// aimAtHeap points the view at a copy on the heap, since no thread of a GPU can reach the stack of another.
func (v view) aimAtHeap(at source.Span, declarations *[]ir.Stmt) []ir.Stmt {
	if ir.Root(v.variable).Is(ir.IsPointer) {
		return stmts(v.aim(at))
	}
	heap := ir.Ref(at, cellLike("copy", v.variable, ir.Allocatable|ir.Target))
	*declarations = append(*declarations, declare(at, heap.Var))
	return append(when(at, existence(v.variable), &ir.Allocate{Where: ir.At(at), Object: heap, Source: v.variable}), view{v.pointer, heap}.aim(at))
}

// fetch gives all threads the view of the one for which gives holds. libomp's __kmpc_copyprivate_light
// waits for them, and returns to each the one address that was not null.
func (v view) fetch(at source.Span, gives ir.Expr) (list []ir.Stmt) {
	cell := ir.Ask(ir.CellOf, v.pointer)
	theirs := temporary(&list, "theirs", libompCall(at, "copyprivate_light", ir.Pointer, ir.Pick(gives, cell, ir.NullAddress())))
	move := &ir.CallStmt{Where: ir.At(at), Call: ir.Runtime(at, "memcpy", ir.Pointer, cell, theirs, ir.Ask(ir.CellBytesOf, v.pointer))}
	return append(list, when(at, ir.Negate(gives), move)...)
}

// broadcast is fetch for a GPU. It asks who runs it, so it is no Library call.
func (v view) broadcast(at source.Span, gives ir.Expr) ir.Stmt {
	s := ir.RuntimeStmt(at, "ferry_gpu_broadcast", ir.Ask(ir.CellOf, v.pointer), ir.Ask(ir.CellBytesOf, v.pointer), asFlag(gives, false))
	s.Call.Iface().Attrs &^= ir.Library
	return s
}

// receive gives the running thread's copy the value, status or association that the view shows.
func (v view) receive(at source.Span) ir.Stmt {
	take := transfer(at, v.variable, v.pointer)
	if !ir.Root(v.variable).Is(ir.Allocatable) {
		return take
	}
	free := when(at, ir.Ask(ir.HasData, v.variable), &ir.Deallocate{Where: ir.At(at), Object: v.variable})
	return &ir.If{Where: ir.At(at), Cond: ir.Ask(ir.HasData, v.pointer), Then: stmts(take), Else: free}
}

// copyIn returns what goes before a parallel region, and at its start, to give each thread the first one's threadprivate values.
func copyIn(d *ir.Directive) (before, start []ir.Stmt) {
	var receives []ir.Stmt
	for _, item := range d.Items(directive.OMPCopyin) {
		if v := wholeVar(item); v != nil && isScalar(v) {
			// The first thread need not wait until the others have read it.
			start = append(start, ir.Set(d.At, item, temporary(&before, "first", item)))
			continue
		}
		v := newView(d.At, item, &before)
		before, receives = append(before, v.aim(d.At)), append(receives, v.receive(d.At))
	}
	if receives == nil {
		return before, start
	}
	others := ir.Binary(ir.NotEqual, ir.Runtime(d.At, "omp_get_thread_num", ir.Int32), ir.Int(ir.Int32, 0))
	return before, slices.Concat(start, when(d.At, others, receives...), stmts(&ir.Barrier{Where: d.Where}))
}

// teamWord returns an Int64 that starts as 0. The threads share it if cond holds or is nil, and must then wait for each other
// before the list ends: it is the first thread's.
func (p *pass) teamWord(at source.Span, ctx context, cond ir.Expr, list *[]ir.Stmt) ir.Expr {
	own := temporary(list, "word", ir.I64(0))
	if ctx.threads == oneThread {
		return own
	}
	others := nonzero(ir.Runtime(at, "omp_get_thread_num", ir.Int32))
	if p.opts.GPU {
		v := newView(at, own, list)
		*list = append(*list, when(at, cond, append(when(at, ir.Negate(others), v.aimAtHeap(at, list)...), v.broadcast(at, ir.Negate(others)))...)...)
		return v.pointer
	}
	address := temporary(list, "shared", ir.Ask(ir.AddressOf, own))
	offered := ir.Pick(others, ir.NullAddress(), address)
	*list = append(*list, when(at, cond, ir.Set(at, address, libompCall(at, "copyprivate_light", ir.Pointer, offered)), &ir.Barrier{Where: ir.At(at)})...)
	return ir.Load(ir.Int64, address)
}

// copyPrivate has the thread that ran single hand its values to the others.
func (p *pass) copyPrivate(d *ir.Directive, single *ir.Exclusive) []ir.Stmt {
	var list, exchanges []ir.Stmt
	at := d.At
	ran := temporary(&list, "ran", ir.Truth(false))
	single.Body = stmts(block(at, single.Body...), ir.Set(at, ran, ir.Truth(true)))
	for _, item := range d.Items(directive.OMPCopyprivate) {
		v := newView(at, item, &list)
		if p.opts.GPU {
			single.Body, exchanges = append(single.Body, v.aimAtHeap(at, &list)...), append(exchanges, v.broadcast(at, ran))
		} else {
			single.Body, exchanges = append(single.Body, v.aim(at)), append(exchanges, v.fetch(at, ran)...)
		}
		exchanges = append(exchanges, when(at, ir.Negate(ran), v.receive(at))...)
		exchanges = append(exchanges, &ir.Barrier{Where: d.Where})
	}
	return append(append(list, single), exchanges...)
}
