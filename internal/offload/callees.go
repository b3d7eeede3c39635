package offload

import (
	"cmp"
	"slices"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/internal/threads/state"
	"ferry/runtime/abi"
)

// An exposure says whether device code calls a procedure.
type exposure uint8

const (
	unreached    exposure = iota
	maybeReached          // from another file, or through a pointer or a binding
	reached               // it is a device routine, or a compute region of this file leads to it
)

// callees finds the procedures of a file that device code calls.
type callees struct {
	defined map[string]*ir.Proc
	found   map[*ir.Proc]exposure
	// indirect says that device code makes a call through a pointer or a binding.
	indirect bool
	// unseen is shown each call for certain of a procedure of another file.
	unseen func(*ir.Proc, source.Span)
}

func calledOnDevice(unit *ir.Unit, defined map[string]*ir.Proc, opts Options, log *diag.Log) map[*ir.Proc]exposure {
	c := &callees{defined: defined, found: map[*ir.Proc]exposure{}, unseen: func(p *ir.Proc, at source.Span) {
		if mayBeUsers(p) && !p.Is(ir.DeviceRoutine|ir.BindC) && !opts.CheckedAtLink {
			log.Warning(diag.WDeviceRoutine, at, "'%s' is not declared as a device routine, so it gets the host's copy of any module variable that it uses", p.Name).
				Help("give it, and its interface, an !$acc routine or !$omp declare target directive")
		}
	}}
	for _, p := range unit.Procs {
		if opts.StdPar && !p.Is(ir.Pure|ir.DeviceRoutine) {
			offloadConcurrentLoops(p.Body)
		}
		if p.Is(ir.DeviceRoutine) {
			c.reach(p, p.At, reached)
		}
		for d := range ir.All[*ir.Directive](p.Body) {
			if hasLeaf(d, accCompute...) || hasLeaf(d, directive.LeafOMPTarget) {
				c.follow(d.Body, reached)
			}
		}
	}
	c.reachUnnamed(unit.Procs, opts.CheckedAtLink)
	return c.found
}

func (c *callees) reach(p *ir.Proc, at source.Span, how exposure) {
	if p = cmp.Or(c.defined[p.LinkName], p); c.found[p] >= how || how == maybeReached && movesData(p) {
		return
	}
	c.found[p] = how
	c.follow(p.Body, how)
	if c.defined[p.LinkName] == nil && how == reached {
		c.unseen(p, at)
	}
}

func (c *callees) follow(list []ir.Stmt, how exposure) {
	eachProcRef(list, func(ref *ir.ProcRef, _ bool) { c.reach(ref.Proc, ref.At, how) })
	c.indirect = c.indirect || how == reached && slices.ContainsFunc(callsIn(list), func(call *ir.Call) bool {
		_, named := call.Callee.(*ir.ProcRef)
		return !named
	})
}

// reachUnnamed adds what device code may call without naming it in this file. No other file uses the main program's modules.
func (c *callees) reachUnnamed(procs []*ir.Proc, fromAfar bool) {
	hasMain := slices.ContainsFunc(procs, func(p *ir.Proc) bool { return p.Is(ir.Main) })
	for _, p := range procs {
		exported := fromAfar && p.Host == nil && !p.Is(ir.Main) && (!hasMain || !strings.Contains(p.LinkName, "_MOD_"))
		if exported || usesLinked(p) {
			c.reach(p, p.At, maybeReached)
		}
		if !fromAfar && !c.indirect {
			continue
		}
		if slices.ContainsFunc(p.Params, func(dummy *ir.Var) bool { return dummy.Type.Class }) {
			c.reach(p, p.At, maybeReached)
		}
		eachProcRef(p.Body, func(ref *ir.ProcRef, called bool) {
			if !called {
				c.reach(ref.Proc, ref.At, maybeReached)
			}
		})
	}
}

func usesLinked(p *ir.Proc) (found bool) {
	ir.EachExpr(p.Body, func(e *ir.Expr) {
		found = found || ir.Contains(*e, func(x ir.Expr) bool { return wholeVar(x) != nil && wholeVar(x).Is(ir.Linked) })
	})
	return found && !p.Is(ir.Main)
}

func eachProcRef(list []ir.Stmt, visit func(ref *ir.ProcRef, called bool)) {
	var callee ir.Expr
	ir.EachExpr(list, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(x ir.Expr) bool {
			if call, ok := x.(*ir.Call); ok {
				callee = call.Callee
			} else if ref, ok := x.(*ir.ProcRef); ok {
				visit(ref, x == callee)
			}
			return true
		})
	})
}

// movesData reports whether p has a directive that only the host can carry out.
func movesData(p *ir.Proc) bool {
	return containsDirective(p.Body, slices.Concat(accCompute, targetLeaves, leaves{
		directive.LeafOMPTargetData, directive.LeafOMPDeclareMapper, directive.LeafACCData, directive.LeafACCEnterData,
		directive.LeafACCExitData, directive.LeafACCUpdate, directive.LeafACCHostData,
	})...)
}

// findOuterVariables has a procedure that runs on a device use that device's copy, if there is one, of each variable
// that is neither its own nor declared for devices. Link variables are such, and those of its host.
func (p *pass) findOuterVariables(used *usage) {
	at := p.proc.At
	lookup := &ir.Data{Where: ir.At(at), Action: ir.UseDevice, Device: i32(int64(abi.RunningDevice)), If: nonzero(state.CallersSpace(at))}
	for _, u := range used.vars {
		switch v := u.v; {
		case v.Is(ir.OnDevice|ir.ThreadLocal) || v.Type.Category == ir.Procedure || !u.needsData():
		case p.exposure == maybeReached && (!v.IsStatic() || v.Is(ir.Synthetic)):
		case !v.IsIndirect() || !slices.ContainsFunc(u.accesses, mayChangeCell):
			lookup.Items = append(lookup.Items, ir.MapItem{Where: ir.At(u.first), Object: ir.Ref(u.first, v), Binds: v, Flags: abi.MapIfPresent})
		case p.exposure == reached:
			p.log.Warning(diag.WGeneral, u.first, "'%s' may be allocated or pointed here, so device code uses the host's copy of it", v.Name).
				Help("pass it as an argument, or declare it for the device")
		}
	}
	start := slices.IndexFunc(p.proc.Body, func(s ir.Stmt) bool {
		_, declares := s.(*ir.Declare)
		return !declares
	})
	if len(lookup.Items) > 0 && start >= 0 {
		lookup.Body = slices.Clone(p.proc.Body[start:])
		p.proc.Body = append(p.proc.Body[:start], lookup)
		p.looksUp = true
	}
}

// markHostForms spares the host the lookups that are made only in case the link finds a call from device code.
func markHostForms(procs []*ir.Proc, called map[*ir.Proc]exposure, lookingUp []*ir.Proc) {
	callers := map[string][]*ir.Proc{}
	for _, p := range procs {
		if called[p] == unreached && called[p.Host] == unreached {
			p.Attrs |= ir.StaysOnHost
		}
		eachProcRef(p.Body, func(ref *ir.ProcRef, _ bool) { callers[ref.Proc.LinkName] = append(callers[ref.Proc.LinkName], p) })
	}
	for ; len(lookingUp) > 0; lookingUp = lookingUp[1:] {
		if p := cmp.Or(lookingUp[0].Host, lookingUp[0]); called[p] == maybeReached && !p.Is(ir.HasHostForm) {
			p.Attrs |= ir.HasHostForm
			lookingUp = append(lookingUp, callers[p.LinkName]...)
		}
	}
}

func mayChangeCell(a access) bool {
	if wholeVar(a.designator) == nil || a.how&writes == 0 {
		return false
	}
	s, assigns := a.in.(*ir.Assign)
	return a.how&repoints != 0 || assigns && wholeVar(a.designator).Is(ir.Allocatable) && s.From.Rank() == s.To.Rank()
}
