// Package queues tells the runtime which OpenACC queue work is put on, and who waits for a queue.
//
// Run takes IR with directives. Afterwards each directive and library routine that names a queue has calls
// of the runtime around it (see package abi), so later passes need know nothing of queues.
package queues

import (
	"strings"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/internal/threads/state"
	"ferry/runtime/abi"
)

const (
	useQueue  = "ferry_queue_use"
	waitQueue = "ferry_queue_wait"
)

// Run adds the calls to p.
func Run(p *ir.Proc) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		m := marker{at: s.Span()}
		switch s := s.(type) {
		case *ir.Directive:
			m.directive(s)
		case *ir.CallStmt:
			m.routine(s.Call)
		}
		if m.before == nil {
			return s
		}
		if m.after != nil {
			m.before = append(m.before, &ir.Defer{Where: ir.At(m.at), Body: m.after}) // A jump may leave a data construct.
		}
		return &ir.Block{Where: ir.At(m.at), Body: append(m.before, s)}
	})
}

// Guard skips the calls unless devices have memories of their own. It comes after the
// directives are gone, whose defaults would apply to the variable that it tests.
func Guard(p *ir.Proc) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		if call, ok := s.(*ir.CallStmt); ok && (call.Call.Iface().Name == useQueue || call.Call.Iface().Name == waitQueue) {
			return &ir.If{Where: call.Where, Cond: state.SeparateMemory(call.At), Then: []ir.Stmt{s}}
		}
		return s
	})
}

// A marker gathers what goes around one statement.
type marker struct {
	at            source.Span
	before, after []ir.Stmt
}

func constant(queue int32) ir.Expr { return ir.Int(ir.Int32, int64(queue)) }

// once replaces an argument by a variable that holds its value, which it returns.
func (m *marker) once(arg *ir.Expr) ir.Expr {
	if !ir.IsConstant(*arg) {
		saved := ir.Ref(m.at, ir.Temp("queue", (*arg).Type()))
		m.before = append(m.before, &ir.Declare{Where: ir.At(m.at), Var: saved.Var}, ir.Set(m.at, saved, *arg))
		*arg = saved
	}
	return *arg
}

func (m *marker) queue(arg *ir.Expr) ir.Expr { return ir.As(ir.Int32, m.once(arg)) }

func (m *marker) use(queue ir.Expr) ir.Stmt { return ir.RuntimeStmt(m.at, useQueue, queue) }

func (m *marker) wait(awaited, waiter ir.Expr) ir.Stmt {
	return ir.RuntimeStmt(m.at, waitQueue, ir.SiteOf(m.at), awaited, waiter)
}

func (m *marker) onQueue(queue ir.Expr) {
	m.before = append(m.before, m.use(queue))
	m.after = append(m.after, m.use(constant(abi.NoQueue)))
}

func (m *marker) directive(d *ir.Directive) {
	isWait := d.Def.Has(directive.LeafACCWait)
	if !isWait && !d.Has(directive.ACCAsync, directive.ACCWait) {
		return
	}
	queue := constant(abi.NoQueue)
	async := d.Clause(directive.ACCAsync)
	if async != nil {
		if queue = constant(abi.DefaultQueue); len(async.Args) > 0 {
			queue = m.queue(&async.Args[0])
		}
	}
	waits := m.waits(d, queue, isWait)
	if cond := d.Clause(directive.ACCIf); cond != nil && isWait {
		waits = []ir.Stmt{&ir.If{Where: d.Where, Cond: m.once(&cond.Args[0]), Then: waits}}
	}
	m.before = append(m.before, waits...)
	if async == nil || isWait {
		return
	}
	m.onQueue(queue)
	if d.Def.Has(directive.LeafACCData) {
		// The queue is that of the construct's own transfers, at its start and its end.
		d.Body = append([]ir.Stmt{m.use(constant(abi.NoQueue)), &ir.Defer{Where: d.Where, Body: []ir.Stmt{m.use(queue)}}}, d.Body...)
	}
}

func (m *marker) waits(d *ir.Directive, waiter ir.Expr, isWait bool) (list []ir.Stmt) {
	all := isWait && !d.Has(directive.ACCWait)
	for _, c := range d.Clauses {
		if c.Kind != directive.ACCWait {
			continue
		}
		all = all || len(c.Args) == 0
		for i := range c.Args {
			list = append(list, m.wait(m.queue(&c.Args[i]), waiter))
		}
	}
	if all {
		return []ir.Stmt{m.wait(constant(abi.AllQueues), waiter)}
	}
	return list
}

// routineName returns the link name of a routine of the openacc module from after "acc_", or "".
// Those with C's names see to their queues themselves.
func routineName(call *ir.Call) string {
	if ref, direct := call.Callee.(*ir.ProcRef); direct && (!ref.Proc.Is(ir.BindC) || strings.HasPrefix(ref.Proc.LinkName, "ferry_")) {
		if name, ok := strings.CutPrefix(strings.TrimPrefix(ref.Proc.LinkName, "ferry_"), "acc_"); ok {
			return name
		}
	}
	return ""
}

// argument returns the place of the argument for a dummy, or nil.
func argument(call *ir.Call, dummy string) *ir.Expr {
	for i, p := range call.Iface().Params {
		if p.Name == dummy && call.Args[i] != nil {
			return &call.Args[i]
		}
	}
	return nil
}

func (m *marker) routine(call *ir.Call) {
	name := routineName(call)
	if name == "" || strings.HasPrefix(name, "set_") {
		return
	}
	awaited, queue := constant(abi.AllQueues), constant(abi.NoQueue)
	async := argument(call, "async_arg")
	if async != nil {
		queue = m.queue(async)
	}
	if arg := argument(call, "wait_arg"); arg != nil {
		awaited = m.queue(arg)
	}
	if strings.Contains(name, "wait") {
		m.before = append(m.before, m.wait(awaited, queue))
	} else if async != nil {
		m.onQueue(queue)
	}
}
