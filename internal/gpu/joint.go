package gpu

import (
	"maps"
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/gpulink"
	"ferry/internal/ir"
)

// A subroutine with loops for lanes, or with a parallel construct, has a second form: a joint one. All the threads of
// a team's block call that together, with the same arguments, and it runs in step as the team's own code does.

// isJointCall reports whether s calls a subroutine that has a joint form, or that says so in another file.
func (u *unit) isJointCall(s ir.Stmt) bool {
	stmt, ok := s.(*ir.CallStmt)
	if !ok || stmt.Call.Iface().Result != nil {
		return false
	}
	callee, direct := stmt.Call.Callee.(*ir.ProcRef)
	// Every thread evaluates the arguments.
	if !direct || calls(s, func(call *ir.Call) bool { return call != stmt.Call && !call.Iface().Is(ir.Pure) }) {
		return false
	}
	if n := u.bySymbol[callee.Proc.LinkName]; n != nil {
		return n.hasJointForm()
	}
	return callee.Proc.Is(ir.LaneRoutine)
}

// hasJointForm makes the form when it is first asked for, from the procedure before that is scheduled.
func (n *node) hasJointForm() bool {
	if !n.triedJoint {
		n.triedJoint = true
		n.makeJointForm()
	}
	return n.Joint != nil
}

func (n *node) makeJointForm() {
	p := *n.proc
	hasFrame := sharesVariables(n.proc) || p.Host != nil && !n.isHostBound(p.Host)
	gains := p.Is(ir.LaneRoutine) || holds(p.Body, func(s ir.Stmt) bool { return is[*ir.Parallel](s) || n.isJointCall(s) })
	if !gains || hasFrame || p.Result != nil || p.Is(ir.Recursive) || n.isHostBound(n.proc) {
		return
	}
	p.LinkName, p.Body = gpuname.JointPrefix+p.LinkName, cloned(p.Body)
	r := &region{unit: n.unit, body: block(p.Body...)}
	r.values.region = r
	s := &step{region: r, inBlock: map[*ir.Var]bool{}, size: register("threads")}
	team := s.planInStep(p.Body)
	// The caller has chosen the number of threads.
	if team == nil || team.requested != nil {
		return
	}
	p.Body = team.poolAutomatics(team.list(place{step: s, threads: alone()}, p.Body))
	maps.Copy(s.inBlock, team.common)
	promiseNoAliases(&p)
	n.remarks.Remark(p.At, "on a GPU, the threads of the caller's block share the loops of '%s'", p.Name)
	n.jointForms, n.code.Shared[&p] = append(n.jointForms, &p), s.inBlock
	n.Joint = &gpulink.Joint{BlockBytes: blockBytes(s.inBlock)}
}

// jointCall has the first thread call the plain form if the link finds that it cannot have the joint one.
func jointCall(s *ir.CallStmt) ir.Stmt {
	joint := *s.Call.Callee.(*ir.ProcRef).Proc
	has := ir.Runtime(nowhere, gpuname.HasJointPrefix+joint.LinkName, ir.Int32)
	joint.LinkName, joint.Attrs = gpuname.JointPrefix+joint.LinkName, joint.Attrs&^ir.Pure
	together := &ir.CallStmt{Where: s.Where, Call: ir.CallOf(s.At, ir.RefProc(s.At, &joint), slices.Clone(s.Call.Args)...)}
	return &ir.If{Cond: equal(has, i32(1)), Then: stmts(together), Else: stmts(when(isFirstThread(), s))}
}
