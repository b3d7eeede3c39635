package threads

import (
	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

// steadyInquiries are the link names of the routines whose answers cannot change while a thread runs its part of a region,
// and cost little if the region turns out not to ask.
var steadyInquiries = map[string]bool{
	"omp_get_thread_num_": true, "omp_get_num_threads_": true,
	"ferry_omp_get_level": true, "ferry_omp_get_active_level": true, "ferry_omp_in_parallel": true,
	"ferry_omp_get_team_num_": true, "ferry_omp_get_num_teams_": true, "ferry_omp_is_initial_device_": true,
}

// askOnce makes here the steady inquiries of a region's body, which then uses the answers.
func askOnce(c *code, body []ir.Stmt) {
	answers := map[*ir.Proc]ir.Expr{}
	keepsLimit := !calls(body, "__kmpc_set_thread_limit")
	isSteady := func(call *ir.Call) bool {
		name := inquiryOf(call)
		return steadyInquiries[name] || keepsLimit && name == "omp_get_thread_limit_"
	}
	var answered func(ir.Expr) ir.Expr
	answered = func(e ir.Expr) ir.Expr {
		call, ok := e.(*ir.Call)
		if !ok || !isSteady(call) {
			return ir.MapOperands(e, answered)
		}
		routine := call.Iface()
		if answers[routine] == nil {
			answers[routine] = c.variable("answer", call)
		}
		return ir.Apply(call.At, ir.Paren, call.Type(), answers[routine])
	}
	ir.Inspect(body, func(s ir.Stmt) bool {
		if runsElsewhere(s) {
			return false
		}
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { *e = answered(*e) }})
		return true
	})
}

// inquiryOf returns the link name of a function of another file that is called without arguments, and otherwise "".
func inquiryOf(call *ir.Call) string {
	if ref, named := call.Callee.(*ir.ProcRef); named && ref.Proc.Body == nil && len(call.Args) == 0 && call.Type().IsValue() {
		return ref.Proc.LinkName
	}
	return ""
}

func calls(body []ir.Stmt, linkName string) bool {
	for s := range ir.All[*ir.CallStmt](body) {
		if s.Call.Iface().LinkName == linkName {
			return true
		}
	}
	return false
}

// GuardDeviceCounts spares p the call that counts the devices, which are none unless they have memories of their own.
func GuardDeviceCounts(p *ir.Proc) {
	var guarded func(ir.Expr) ir.Expr
	guarded = func(e ir.Expr) ir.Expr {
		if call, ok := e.(*ir.Call); ok && inquiryOf(call) == "ferry_omp_get_num_devices_" {
			return ir.Pick(state.SeparateMemory(call.At), call, ir.Int(call.Type(), 0))
		}
		return ir.MapOperands(e, guarded)
	}
	ir.EachExpr(p.Body, func(e *ir.Expr) { *e = guarded(*e) })
}

func runsElsewhere(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Parallel, *ir.Teams, *ir.Outline:
		return true
	case *ir.Exclusive:
		return s.Kind == ir.AsTask
	}
	return false
}
