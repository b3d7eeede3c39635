// Package sanitize adds the checks of -fsanitize=offload.
//
// MarkExposed, MarkTasks and MarkBuffers work on array-level IR, where tasks, I/O statements and MPI calls can still be seen.
// Run takes IR whose threads have been given their shares of loops. Afterwards each load and store of
// memory that can be mapped or lent has its state tested first, by itself or with a whole loop's, and
// the runtime hears of calls, of kernels and of storage that is freed. Package abi has the interface.
package sanitize

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/source"
)

// Run instruments every procedure of u.
func Run(u *ir.Unit) {
	f := &file{defined: map[string]*ir.Proc{}, twins: map[*ir.Proc]*ir.Proc{}}
	for _, p := range u.Procs {
		f.defined[p.LinkName] = p
	}
	// Twins are made from the original bodies, so those stay until all are written.
	bodies := make([][]ir.Stmt, len(u.Procs))
	for i, p := range u.Procs {
		if bodies[i] = p.Body; !p.Is(ir.Startup) {
			w := &writer{file: f, proc: p, variables: survey(p), labels: map[*ir.Label]*ir.Label{}, at: p.At}
			bodies[i] = w.procedure()
		}
	}
	for i, p := range u.Procs {
		p.Body = bodies[i]
	}
	u.Procs = append(u.Procs, f.added...)
	if len(u.Procs) > 0 {
		const name = "ferry.check"
		at := u.Procs[0].At
		u.Procs = append(u.Procs, &ir.Proc{Name: name, LinkName: name, At: at, Attrs: ir.Startup, Body: []ir.Stmt{ir.RuntimeStmt(at, "ferry_check_start")}})
	}
}

// A writer writes the checked form of one procedure. It changes nothing that it is given, so it can write a loop twice.
type writer struct {
	*file
	*variables
	proc *ir.Proc

	at source.Span
	// undefining is the declaration of the latest INTENT(OUT) dummy. What that brings is the caller's doing.
	undefining source.Span
	current    ir.Stmt
	out        []ir.Stmt
	checks     int // how many tests and calls have been written

	inKernel bool
	rebound  []*ir.Var // what the kernel reaches through data clauses
	counters []*ir.Var // of the loops around
	scopes   []*scope
	// labels gives the labels of a loop's second copy.
	labels map[*ir.Label]*ir.Label

	// study, if not nil, gathers the accesses of the loop whose checked copy is being written.
	study *study
	// covered holds the accesses that a test before their loop stands for.
	covered map[accessKey]bool
}

func (w *writer) emit(list ...ir.Stmt) { w.out = append(w.out, list...) }

func (w *writer) here() ir.Where { return ir.At(w.at) }

// nested returns what write emits.
func (w *writer) nested(write func()) []ir.Stmt {
	outer := w.out
	w.out = nil
	write()
	inner := w.out
	w.out = outer
	return inner
}

func (w *writer) when(cond ir.Expr, write func()) {
	if body := w.nested(write); len(body) > 0 {
		w.emit(&ir.If{Where: w.here(), Cond: cond, Then: body})
	}
}

func (w *writer) later(write func()) { w.emit(&ir.Defer{Where: w.here(), Body: w.nested(write)}) }

func (w *writer) set(to, from ir.Expr) { w.emit(ir.Set(w.at, to, from)) }

func (w *writer) local(name string, t ir.Type, extents ...ir.Expr) ir.Expr {
	v := ir.Temp(name, t, extents...)
	w.emit(&ir.Declare{Where: w.here(), Var: v})
	return ir.Ref(w.at, v)
}

func (w *writer) saved(name string, value ir.Expr) ir.Expr {
	v := w.local(name, value.Type())
	w.set(v, value)
	return v
}

func (w *writer) call(name string, args ...ir.Expr) {
	w.checks++
	w.emit(ir.RuntimeStmt(w.at, name, args...))
}

// site is the place to report. The helpers of derived types report that of the statement that called them.
func (w *writer) site() ir.Expr {
	switch {
	case w.proc.Is(ir.Generated), w.at == w.undefining && w.at.IsValid():
		return threadWord(w.at, latestCall)
	case len(w.scopes) > 0 && w.scopes[len(w.scopes)-1].ending:
		return w.scopes[len(w.scopes)-1].exit
	}
	return siteOf(w.at)
}

func (w *writer) procedure() []ir.Stmt {
	p := w.proc
	body := w.list(p.Body, p.End)
	takesStorage := slices.ContainsFunc(p.Params, func(v *ir.Var) bool { return v != nil && (!v.Is(ir.ByValue) || v.Type.Category == ir.Record) })
	w.at = p.At
	return append(w.nested(func() {
		switch {
		case p.Is(ir.Generated):
		case p.Is(ir.Main):
			w.set(threadWord(w.at, latestCall), w.site())
		case w.checks == 0 && !takesStorage:
			w.answerCaller()
		default:
			w.frame()
		}
	}), body...)
}

// answerCaller tells a caller that asks that this procedure is checked.
func (w *writer) answerCaller() {
	callee := threadWord(w.at, awaitedCallee)
	code := &ir.Proc{Name: w.proc.Name, LinkName: w.proc.LinkName} // Naming an internal procedure itself might make a closure.
	isOwn := ir.Binary(ir.Equal, callee, addressOf(ir.RefProc(w.at, code)))
	if w.proc.Host != nil {
		isOwn = both(nonzero(callee), either(isOwn, nonzero(ir.Runtime(w.at, "ferry_is_closure", ir.Int32, callee))))
	}
	w.when(isOwn, func() { w.set(callee, zero) })
}

// frame links an abi.Frame into the thread's chain. If the latest checked call is to some other procedure, or there is none, unchecked code made this one.
func (w *writer) frame() {
	top, call, callee := threadWord(w.at, innermostFrame), threadWord(w.at, latestCall), threadWord(w.at, awaitedCallee)
	frame := w.local("frame", ir.Int64, ir.I64(3))
	parent, from := ir.Element(frame, ir.I64(1)), ir.Element(frame, ir.I64(2))
	w.set(parent, top)
	w.set(from, call)
	w.set(ir.Element(frame, ir.I64(3)), text(w.proc.Name))
	w.set(top, addressOf(frame))
	w.answerCaller()
	awaited := w.saved("awaited", callee)
	w.when(either(nonzero(awaited), ir.Negate(nonzero(from))), func() {
		w.call("ferry_check_called_back")
		w.set(callee, zero)
	})
	w.later(func() {
		w.set(top, parent)
		w.set(call, from)
		w.set(callee, awaited)
	})
}
