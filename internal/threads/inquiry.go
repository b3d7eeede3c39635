package threads

import "ferry/internal/ir"

// steadyInquiries are the link names of the routines whose answers cannot change while a thread runs its part of a region,
// and cost little if the region turns out not to ask. A team sets its thread limit inside its body.
var steadyInquiries = map[string]bool{
	"omp_get_thread_num_": true, "omp_get_num_threads_": true,
	"ferry_omp_get_level": true, "ferry_omp_get_active_level": true, "ferry_omp_in_parallel": true,
	"ferry_omp_get_team_num_": true, "ferry_omp_get_num_teams_": true, "ferry_omp_is_initial_device_": true,
}

// askOnce makes here the steady inquiries of a region's body, which then uses the answers.
func askOnce(c *code, body []ir.Stmt) {
	answers := map[*ir.Proc]ir.Expr{}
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

func isSteady(call *ir.Call) bool {
	ref, named := call.Callee.(*ir.ProcRef)
	return named && ref.Proc.Body == nil && len(call.Args) == 0 && call.Type().IsValue() && steadyInquiries[ref.Proc.LinkName]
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
