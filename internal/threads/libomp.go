package threads

import (
	"regexp"

	"ferry/internal/ir"
	"ferry/internal/source"
)

// Values of libomp's enum sched_type.
const (
	scheduleStaticChunked = 33
	scheduleStatic        = 34
	scheduleDynamic       = 35
	scheduleGuided        = 36
	scheduleRuntime       = 37
	scheduleOrdered       = 32 // added to any of the above
	// scheduleMonotonic gives each thread its chunks in rising order, so that the last iteration is the last that its thread runs.
	scheduleMonotonic = 1 << 29
)

// libomp writes the calls that one procedure makes of the library.
type libomp struct {
	ident   *ir.Var
	checked bool
}

// location returns the address of an ident_t that names no source.
func (l *libomp) location(at source.Span) ir.Expr {
	if l.ident == nil {
		const kmpc = 2 // KMP_IDENT_KMPC, in the second of four 32-bit words; a null pointer follows them
		words := []ir.Expr{ir.I64(kmpc << 32), ir.I64(0), ir.I64(0)}
		l.ident = ir.Temp("ident", ir.Int64, ir.I64(int64(len(words))))
		l.ident.Storage = ir.Saved
		l.ident.Init = &ir.ArrayConst{Info: ir.Info{Of: ir.Int64, Extents: l.ident.Shape()}, Elems: words}
	}
	return ir.Ask(ir.AddressOf, ir.Ref(at, l.ident))
}

// entry calls an entry point whose first arguments are a location and the thread's global number.
func (l *libomp) entry(at source.Span, name string, result ir.Type, args ...ir.Expr) *ir.Call {
	self := ir.Runtime(at, "__kmpc_global_thread_num", ir.Int32, l.location(at))
	return ir.Runtime(at, "__kmpc_"+name, result, append([]ir.Expr{l.location(at), self}, args...)...)
}

func (l *libomp) call(at source.Span, name string, args ...ir.Expr) ir.Stmt {
	return &ir.CallStmt{Where: ir.At(at), Call: l.entry(at, name, ir.Type{}, args...)}
}

func (l *libomp) test(at source.Span, name string, args ...ir.Expr) ir.Expr {
	return nonzero(l.entry(at, name, ir.Int32, args...))
}

// serialize makes the thread number 0 of 1 for the rest of the list, if cond holds or is nil.
func (l *libomp) serialize(c *code, cond ir.Expr) {
	c.bracket(cond, l.call(c.at, "serialized_parallel"), l.call(c.at, "end_serialized_parallel"))
}

// startDispatch has libomp hand out the iterations of all.
func (l *libomp) startDispatch(c *code, schedule, chunk ir.Expr, all interval) {
	one := ir.I64(1)
	c.add(l.call(c.at, "dispatch_init_8", ir.Binary(ir.Or, schedule, i32(scheduleMonotonic)), all.start, ir.Minus(all.end, one), one, chunk))
}

// nextDispatched returns a test that asks for a chunk, and the chunk that it gets if it succeeds.
func (l *libomp) nextDispatched(c *code) (more ir.Expr, chunk interval) {
	out := []ir.Expr{
		c.declare(ir.Temp("is_last", ir.Int32)), c.declare(ir.Temp("first", ir.Int64)),
		c.declare(ir.Temp("last", ir.Int64)), c.declare(ir.Temp("stride", ir.Int64)),
	}
	addresses := make([]ir.Expr, len(out))
	for i, v := range out {
		addresses[i] = ir.Ask(ir.AddressOf, v)
	}
	return l.test(c.at, "dispatch_next_8", addresses...), interval{out[1], ir.Plus(out[2], ir.I64(1))}
}

// criticalName returns the address of the kmp_critical_name that all files share for a name.
func criticalName(at source.Span, name string) ir.Expr {
	lock := ir.Temp("lock", ir.Int64, ir.I64(4))
	lock.Storage = ir.InArea
	lock.Area = &ir.Area{LinkName: ".gomp_critical_user_" + name + ".var", Size: 32, Members: []*ir.Var{lock}}
	return ir.Ask(ir.AddressOf, ir.Ref(at, lock))
}

func threadNumber(at source.Span) ir.Expr { return ir.Runtime(at, "omp_get_thread_num", ir.Int32) }
func threadCount(at source.Span) ir.Expr  { return ir.Runtime(at, "omp_get_num_threads", ir.Int32) }
func level(at source.Span) ir.Expr        { return ir.Runtime(at, "omp_get_level", ir.Int32) }
func inParallel(at source.Span) ir.Expr   { return nonzero(ir.Runtime(at, "omp_in_parallel", ir.Int32)) }

var (
	// usersOfLibomp are the runtime's routines that call libomp if it is there.
	usersOfLibomp = regexp.MustCompile(`^ferry_(omp_|count_levels|region_|compute_|data_)`)
	// dependentsOfLibomp cannot do without it.
	dependentsOfLibomp = regexp.MustCompile(`^ferry_(task_|omp_move_in|omp_init_allocator|omp_target_memcpy.*_async)`)
)

// OfferLibomp has a file show the runtime its libomp, which may not have been there when the runtime was loaded.
// One that needs libomp names it, so that no link leaves it out. Any other can bring it only as part of a shared library.
func OfferLibomp(unit *ir.Unit, mayBeShared bool) {
	const name = "ferry.offer_libomp"
	var place ir.Expr
	p := firstCaller(unit, dependentsOfLibomp)
	if p != nil {
		place = ir.Runtime(p.At, "__kmpc_begin", ir.Type{}).Callee
	} else if mayBeShared {
		p, place = firstCaller(unit, usersOfLibomp), ir.String(name)
	}
	if p != nil {
		offer := ir.RuntimeStmt(p.At, "ferry_find_libomp", ir.Ask(ir.AddressOf, place))
		unit.Procs = append(unit.Procs, &ir.Proc{Name: name, LinkName: name, At: p.At, Attrs: ir.Startup, Body: []ir.Stmt{offer}})
	}
}

// firstCaller returns a procedure that calls one of some routines, or nil.
func firstCaller(unit *ir.Unit, routines *regexp.Regexp) *ir.Proc {
	isOne := func(e ir.Expr) bool {
		call, ok := e.(*ir.Call)
		return ok && routines.MatchString(call.Iface().LinkName)
	}
	for _, p := range unit.Procs {
		found := false
		ir.EachExpr(p.Body, func(e *ir.Expr) { found = found || ir.Contains(*e, isOne) })
		if found {
			return p
		}
	}
	return nil
}
