package offload

import (
	"cmp"
	"slices"

	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

func residentVars(vars []*ir.Var) []*ir.Var {
	return slices.DeleteFunc(slices.Clone(vars), func(v *ir.Var) bool { return !v.Is(ir.OnDevice) })
}

// startupProc gives each device its copies of the variables that this file defines.
func startupProc(vars []*ir.Var) *ir.Proc {
	at := vars[0].At
	data := &ir.Data{Where: ir.At(at), Action: ir.DeclareStatic, Device: accDevice()}
	for _, v := range vars {
		data.Items = append(data.Items, ir.MapItem{Where: ir.At(v.At), Object: ir.Ref(v.At, v), Flags: abi.MapTo})
	}
	const name = "ferry.declare"
	return &ir.Proc{Name: name, LinkName: name, At: at, Attrs: ir.Startup, Body: stmts(data)}
}

// declaration lowers a directive of a procedure's specification part, whose Body is the rest of its scope.
func (p *pass) declaration(d *ir.Directive, ctx context) ir.Stmt {
	switch leafOf(d) {
	case directive.LeafOMPAllocate:
		return block(d.At, p.ompAllocate(d, ctx)...)
	case directive.LeafOMPDeclareMapper:
		return ompOperation(d, ir.ListItems)
	default:
		return p.deviceDeclaration(d, ctx)
	}
}

// deviceDeclaration lowers DECLARE and DECLARE TARGET.
func (p *pass) deviceDeclaration(d *ir.Directive, ctx context) ir.Stmt {
	ctx = ctx.seeing(d)
	var exits []ir.Stmt
	for _, c := range d.Clauses {
		c.Args = slices.DeleteFunc(c.Args, func(item ir.Expr) bool {
			switch v := ir.Root(item); {
			case v.Is(ir.OnDevice):
				if v.Storage == ir.Saved && !slices.Contains(p.resident, v) {
					p.resident = append(p.resident, v)
				}
			case c.Kind == directive.ACCLink:
			case v.Is(ir.MirrorsAllocation):
				if v.Storage == ir.Local && v.Is(ir.Allocatable) {
					exits = append(exits, releaseAtExit(item))
				}
			default:
				return false
			}
			return true
		})
	}
	body := append(exits, p.list(d.Body, ctx)...)
	if data := p.accOperation(d, ir.MapAround); len(data.Items) > 0 {
		data.Body = body
		return data
	}
	return block(d.At, body...)
}

// calledOnDevice returns the device routines of a file, and the procedures that those or its compute regions call.
func calledOnDevice(unit *ir.Unit, defined map[string]*ir.Proc, opts Options, log *diag.Log) map[*ir.Proc]bool {
	called := map[*ir.Proc]bool{}
	var follow func(list []ir.Stmt)
	reach := func(p *ir.Proc, at source.Span) {
		if p = cmp.Or(defined[p.LinkName], p); called[p] {
			return
		}
		called[p] = true
		follow(p.Body)
		if defined[p.LinkName] == nil && mayBeUsers(p) && !p.Is(ir.DeviceRoutine|ir.BindC) && !opts.CheckedAtLink {
			log.Warning(diag.WDeviceRoutine, at, "'%s' is not declared as a device routine, so it gets the host's copy of any module variable that it uses", p.Name).
				Help("give it, and its interface, an !$acc routine or !$omp declare target directive")
		}
	}
	follow = func(list []ir.Stmt) {
		ir.EachExpr(list, func(e *ir.Expr) {
			ir.InspectExpr(*e, func(x ir.Expr) bool {
				if ref, ok := x.(*ir.ProcRef); ok {
					reach(ref.Proc, ref.At)
				}
				return true
			})
		})
	}
	for _, p := range unit.Procs {
		if opts.StdPar && !p.Is(ir.Pure|ir.DeviceRoutine) {
			offloadConcurrentLoops(p.Body)
		}
		if p.Is(ir.DeviceRoutine) {
			reach(p, p.At)
		}
		for d := range ir.All[*ir.Directive](p.Body) {
			if hasLeaf(d, accCompute...) || hasLeaf(d, directive.LeafOMPTarget) {
				follow(d.Body)
			}
		}
	}
	return called
}

// findOuterVariables has a procedure that runs on a device use that device's copy, if there is one, of each variable
// that is neither its own nor declared for devices. Link variables are such, and those of its host.
func (p *pass) findOuterVariables(used *usage) {
	lookup := &ir.Data{Where: ir.At(p.proc.At), Action: ir.UseDevice, Device: i32(int64(abi.RunningDevice))}
	for _, u := range used.vars {
		switch v := u.v; {
		case v.Is(ir.OnDevice|ir.ThreadLocal) || v.Type.Category == ir.Procedure || !u.needsData():
		case v.IsIndirect() && slices.ContainsFunc(u.accesses, mayChangeCell):
			p.log.Warning(diag.WGeneral, u.first, "'%s' may be allocated or pointed here, so device code uses the host's copy of it", v.Name).
				Help("pass it as an argument, or declare it for the device")
		default:
			lookup.Items = append(lookup.Items, ir.MapItem{Where: ir.At(u.first), Object: ir.Ref(u.first, v), Binds: v, Flags: abi.MapIfPresent})
		}
	}
	start := slices.IndexFunc(p.proc.Body, func(s ir.Stmt) bool {
		_, declares := s.(*ir.Declare)
		return !declares
	})
	if len(lookup.Items) > 0 && start >= 0 {
		lookup.Body = slices.Clone(p.proc.Body[start:])
		p.proc.Body = append(p.proc.Body[:start], lookup)
	}
}

func mayChangeCell(a access) bool {
	if wholeVar(a.designator) == nil || a.how&writes == 0 {
		return false
	}
	s, assigns := a.in.(*ir.Assign)
	return a.how&repoints != 0 || assigns && wholeVar(a.designator).Is(ir.Allocatable) && s.From.Rank() == s.To.Rank()
}

// offloadConcurrentLoops puts each outermost DO CONCURRENT that no compute construct holds in a kernels construct.
func offloadConcurrentLoops(list []ir.Stmt) {
	for i, s := range list {
		d, isDirective := s.(*ir.Directive)
		switch {
		case isConcurrent(s):
			list[i] = &ir.Directive{Where: ir.At(s.Span()), Def: directive.Lookup(directive.OpenACC, "kernels"), Body: stmts(s)}
		case !isDirective || hasLeaf(d, directive.LeafACCData, directive.LeafOMPTargetData):
			ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { offloadConcurrentLoops(*l) }})
		}
	}
}

// isConcurrent reports whether s is a DO CONCURRENT, which with REDUCE locality is inside a Reduce.
func isConcurrent(s ir.Stmt) bool {
	loop, isLoop := s.(*ir.Loop)
	_, reduces := s.(*ir.Reduce)
	return reduces || isLoop && loop.Concurrent
}
