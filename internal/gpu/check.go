package gpu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/gpulink"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// A fault is something that a GPU cannot do.
type fault struct {
	at         source.Span
	text, help string
}

func unavailable(at source.Span, format string, args ...any) fault {
	return fault{at: at, text: fmt.Sprintf(format, args...) + " is not available on a GPU"}
}

func unsupported(at source.Span, format string, args ...any) fault {
	return fault{at: at, text: fmt.Sprintf(format, args...) + " is not supported yet on a GPU"}
}

// A node gathers the calls and faults of a procedure or a compute construct.
type node struct {
	gpulink.Node
	*unit
	proc   *ir.Proc
	region *region // nil for a procedure
	// faulty has the line on which each statement with a fault starts, since the faults of one statement share an error.
	faulty map[source.Position]bool
	called map[string]bool
	// ambient has the variables from around the procedure that it uses, in the order of its Needs.
	ambient    []*ir.Var
	triedJoint bool
}

func (u *unit) nodeOf(p *ir.Proc) *node {
	if u.nodes[p] == nil {
		u.nodes[p] = &node{unit: u, proc: p, faulty: map[source.Position]bool{}, called: map[string]bool{}}
	}
	return u.nodes[p]
}

func (n *node) exported() *gpulink.Node {
	p := n.proc
	n.Symbol, n.HostOnly, n.Generated = p.LinkName, p.Is(ir.HostOnly), p.Is(ir.Generated)
	n.Signature = gpuname.Signature(p, nil)
	n.Root = n.region != nil || p.Is(ir.DeviceRoutine) && !n.HostOnly
	return &n.Node
}

func (n *node) placeOf(at source.Span) gpulink.Place {
	return gpulink.Place{Position: n.log.Set().Position(at.Start), Span: at}
}

// refuse records a fault, and returns the statement to run in place of it.
func (n *node) refuse(f fault) ir.Stmt { return n.refuseIn(f.at, f) }

func (n *node) refuseIn(statement source.Span, f fault) ir.Stmt {
	line := n.log.Set().Position(statement.Start)
	if line.Col = 0; !n.faulty[line] {
		n.faulty[line] = true
		n.Faults = append(n.Faults, gpulink.Fault{At: n.placeOf(f.at), Text: f.text, Help: f.help})
	}
	return ir.Fail(f.at, strings.ReplaceAll(f.text, "%", "%%"))
}

// limitLoops puts a trap in the place of a body whose loops would cost LLVM their square. GPU code is not cut into pieces.
func (n *node) limitLoops(body *[]ir.Stmt, at source.Span) {
	const mostLoops = 2000
	count := 0
	for s := range ir.All[ir.Stmt](*body) {
		if is[*ir.Do](s) || is[*ir.Loop](s) || is[*ir.While](s) {
			count++
		}
	}
	if count > mostLoops {
		*body = stmts(n.refuse(fault{
			at: at, text: fmt.Sprintf("this has %d loops and array statements, and the limit on a GPU is %d", count, mostLoops),
			help: "move some of them into procedures of their own",
		}))
	}
}

// check records the calls of a lowered list, and puts a trap in the place of each statement that has a fault.
func (n *node) check(list *[]ir.Stmt) {
	end := len(*list)
	for i, s := range *list {
		f, found := n.inspect(s)
		var trap ir.Stmt
		if found {
			trap = n.refuseIn(cmp.Or(s.Span(), f.at), f)
		}
		ir.Parts(s, ir.Visitor{List: n.check})
		if !found {
			continue
		}
		if (*list)[i] = trap; is[*ir.Declare](s) {
			end = min(end, i+1)
		}
	}
	// What follows a declaration cannot do without it.
	*list = append((*list)[:end], slices.DeleteFunc((*list)[end:], func(s ir.Stmt) bool { return !is[*ir.Label](s) })...)
}

// inspect records the calls of s itself, and returns its first fault.
func (n *node) inspect(s ir.Stmt) (first fault, found bool) {
	first = refusedStmt(s)
	var visit func(ir.Expr) bool
	callOf := map[ir.Expr]*ir.Call{}
	visit = func(e ir.Expr) bool {
		at := cmp.Or(e.Span(), s.Span(), n.proc.At)
		if call, ok := e.(*ir.Call); ok {
			if callee, direct := call.Callee.(*ir.ProcRef); direct {
				first = cmp.Or(first, n.call(at, callee.Proc))
				return !inspectArguments(call, visit)
			}
			callOf[call.Callee] = call
		}
		n.noteHostsChoice(at, e, callOf[e])
		first = cmp.Or(first, n.refusedExpr(at, e))
		return true
	}
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { ir.InspectExpr(*e, visit) }})
	return first, first.text != ""
}

func refusedStmt(s ir.Stmt) fault {
	if do, ok := s.(*ir.Do); ok && do.Var.Type().IsWide() {
		return wideFault(do.At, "%s arithmetic", do.Var.Type())
	}
	return fault{}
}

func (n *node) refusedExpr(at source.Span, e ir.Expr) fault {
	switch e := e.(type) {
	case *ir.Operation:
		return refusedOperation(at, e)
	case *ir.VarRef:
		return n.refusedVariable(at, e.Var)
	case *ir.ProcRef:
		return n.call(at, e.Proc)
	case *ir.Dispatch:
		name := "a procedure of its type"
		if t := e.Object.Type(); e.Slot >= 0 {
			name = t.Record.Bindings[e.Slot].Name
		}
		n.addCall(at, gpuname.Dispatcher(e.Object.Type(), e.Slot), name)
	default:
	}
	return fault{}
}

func sharesVariables(p *ir.Proc) bool {
	return holds(p.Body, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Declare)
		return ok && d.Var.Is(ir.Shared) && !d.Var.IsStatic()
	})
}

func (u *unit) isHostBound(p *ir.Proc) bool {
	_, bound := u.hostBound[p]
	return bound
}

func wideFault(at source.Span, format string, args ...any) fault {
	f := unavailable(at, format, args...)
	f.help = "use kind 8 here, or move this statement out of device code"
	return f
}

func refusedOperation(at source.Span, e *ir.Operation) fault {
	from, to := e.Args[0].Type(), e.Of
	wide := to
	if i := slices.IndexFunc(e.Args, func(arg ir.Expr) bool { return arg.Type().IsWide() }); i >= 0 {
		wide = e.Args[i].Type()
	}
	switch {
	case !wide.IsWide(), e.Op == ir.Paren, e.Op == ir.Choose, e.Op == ir.Bitcast, e.Op == ir.MakeComplex:
		return fault{}
	case e.Op == ir.Convert && from.Same(to):
		return fault{}
	case e.Op == ir.Convert:
		return wideFault(at, "converting %s to %s", from, to)
	case e.Op.IsComparison():
		return wideFault(at, "comparing %s values", wide)
	}
	return wideFault(at, "%s arithmetic", wide)
}

// call records a call, or returns its fault if that is known without the callee's code.
func (n *node) call(at source.Span, callee *ir.Proc) fault {
	switch {
	case callee.Is(ir.HostOnly):
		return fault{at: at, text: gpulink.HostOnlyText(callee.Name)}
	case strings.HasPrefix(callee.LinkName, taskPrefix) && !slices.Contains(deferring, callee.LinkName), strings.HasPrefix(callee.LinkName, "__kmpc_"):
		return unsupported(at, "this form of the directive")
	case callee.Is(ir.Library) && !isOnDevice(callee):
		return unavailable(at, "%s", userName(callee.LinkName))
	}
	if callee.Is(ir.Library) {
		for _, dummy := range append(callee.Params, callee.Result) {
			if dummy != nil && dummy.Type.IsWide() {
				return wideFault(at, "%s arithmetic", dummy.Type)
			}
		}
	}
	n.addCall(at, gpuname.Callee(callee), callee.Name)
	return fault{}
}

func (n *node) addCall(at source.Span, symbol, name string) {
	key := symbol + " " + n.log.Set().Position(at.Start).String()
	if !n.called[key] {
		n.called[key] = true
		n.Calls = append(n.Calls, gpulink.Call{Symbol: symbol, Name: name, At: n.placeOf(at)})
	}
}

// isOnDevice reports whether the GPU's library may have a routine that the compiler calls of its own accord.
func isOnDevice(p *ir.Proc) bool {
	switch p.LinkName {
	case "omp_get_max_threads", "omp_get_num_threads", "omp_get_thread_num", "malloc", "free",
		"ferry_io", "ferry_stop", "ferry_fail", "ferry_exit", "ferry_abort", "ferry_split_", "ferry_tokenize_",
		"ferry_omp_error", "ferry_omp_move_in", "ferry_omp_move_out", "ferry_omp_align", "ferry_omp_init_allocator", "omp_destroy_allocator":
		return true
	}
	return p.Is(ir.Pure) && intrinsicNames[p.LinkName] == "" || strings.HasPrefix(p.LinkName, "ferry_gpu_") || strings.HasPrefix(p.LinkName, "ferry_omp_task_")
}

// intrinsicNames has the user's names for the routines whose own would not tell.
var intrinsicNames = map[string]string{
	"ferry_argument_count": "COMMAND_ARGUMENT_COUNT", "ferry_calendar": "DATE_AND_TIME", "ferry_clock": "SYSTEM_CLOCK",
	"ferry_execute_command": "EXECUTE_COMMAND_LINE", "ferry_flush_all": "FLUSH", "ferry_get_argument": "GET_COMMAND_ARGUMENT",
	"ferry_get_variable": "GET_ENVIRONMENT_VARIABLE", "ferry_random_reseed": "RANDOM_SEED", "ferry_random_init": "RANDOM_INIT",
	"feraiseexcept": "raising an IEEE exception",
}

func userName(routine string) string {
	routine = strings.TrimSuffix(routine, "_")
	name := strings.TrimPrefix(routine, "ferry_")
	switch {
	case intrinsicNames[routine] != "":
		return intrinsicNames[routine]
	case strings.HasPrefix(name, "random_get"), strings.HasPrefix(name, "random_put"):
		return "RANDOM_SEED"
	case strings.HasPrefix(name, "random_"):
		return "RANDOM_NUMBER"
	case strings.HasPrefix(name, "omp_"), strings.HasPrefix(name, "acc_"):
		return "this directive or clause"
	}
	return strings.ToUpper(name)
}

// typesOf describes the tables of a lowered unit.
func typesOf(u *ir.Unit) (types []gpulink.Type) {
	for _, table := range u.Tables {
		r := table.For.Record
		t := gpulink.Type{Symbol: gpuname.Type(table.For)}
		if r.Parent != nil {
			t.Parent = gpuname.Type(ir.RecordOf(r.Parent))
		}
		procs := table.Helpers[:]
		for _, b := range r.Bindings {
			if procs = append(procs, b.Proc); b.Deferred {
				procs[len(procs)-1] = nil
			}
		}
		t.Slots = make([]gpulink.Slot, len(procs))
		for i, p := range procs {
			if p != nil {
				t.Slots[i] = gpulink.Slot{Symbol: p.LinkName, Name: p.Name}
			}
		}
		types = append(types, t)
	}
	return types
}
