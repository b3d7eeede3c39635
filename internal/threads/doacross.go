package threads

import (
	"strings"

	"ferry/internal/ir"
)

// A doacross is what a thread has for the doacross loops of a region in this procedure. Those of any other are libomp's.
type doacross struct {
	// runs leads to the loops that are under way, and counts those that the thread has come to.
	runs counter
	// visit is for the present one. It is null if libomp orders that after all.
	visit ir.Expr
}

// doacrossCall puts the functions of stdlib's doacross.c before libomp's, and leaves any other call as it is.
func (p place) doacrossCall(s *ir.CallStmt) ir.Stmt {
	job, ok := strings.CutPrefix(s.Call.Iface().LinkName, "__kmpc_doacross_")
	if !ok || !s.Call.Iface().Is(ir.Library) || p.threads == nil || p.threads.starter == nil || p.isChecked() {
		return s
	}
	if p.threads.doacross == nil {
		p.threads.doacross = &doacross{p.threads.newCounter("runs"), p.threads.member.variable("visit", ir.NullAddress())}
	}
	c, d, args := codeFor(s), p.threads.doacross, s.Call.Args[2:]
	list := ir.Ask(ir.AddressOf, d.runs.shared)
	var own []ir.Stmt
	switch job {
	case "init":
		c.set(d.visit, ir.Runtime(c.at, "ferry_doacross_enter", ir.Pointer, list, d.runs.used, p.threads.number, p.threads.size, args[0], args[1]))
		c.set(d.runs.used, ir.Plus(d.runs.used, ir.I64(1)))
	case "fini":
		own = append(own, ir.RuntimeStmt(c.at, "ferry_doacross_leave", d.visit, list))
	default:
		own = append(own, ir.RuntimeStmt(c.at, "ferry_doacross_"+job, d.visit, args[0]))
	}
	c.add(&ir.If{Where: s.Where, Cond: ir.Binary(ir.Equal, d.visit, ir.NullAddress()), Then: []ir.Stmt{s}, Else: own})
	return c.block()
}
