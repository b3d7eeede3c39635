// Package asynchronous makes variables safe to use in transfers that outlast a call.
//
// It takes the IR that the checker made, and reports each call that would copy such a variable. Afterwards
// every variable that a nonblocking MPI call or asynchronous I/O may be using has the ASYNCHRONOUS
// attribute, declared or not, and later passes need look at nothing else.
package asynchronous

import (
	"slices"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/mpi"
	"ferry/internal/source"
)

// Analysis follows buffers through the procedures of one file. Its zero value is ready.
type Analysis struct {
	// WrapMPI says that the program links a whole MPI library, not a few stubs, so it may call Ferry's wrappers.
	WrapMPI bool

	seen      int                 // how many procedures MarkDummies has been shown
	defined   map[string]*ir.Proc // by link name
	inTransit map[*ir.Var]bool
	// flows lists, for a variable, those whose storage it may stand for: actual arguments, selectors and targets.
	flows map[*ir.Var][]*ir.Var
	// external are the calls of procedures that the file may define later.
	external []*ir.Call
}

// MarkDummies gives ir.Nonblocking to each dummy that reaches a transfer, directly or through other
// procedures. It is called before each module is exported, with all the procedures checked so far.
func (a *Analysis) MarkDummies(procs []*ir.Proc) {
	if a.defined == nil {
		a.defined, a.inTransit, a.flows = map[string]*ir.Proc{}, map[*ir.Var]bool{}, map[*ir.Var][]*ir.Var{}
	}
	for _, p := range procs[a.seen:] {
		a.defined[p.LinkName] = p
		a.survey(p)
	}
	a.seen = len(procs)
}

// Run checks a file, and gives out the attribute. Scoped lists the variables that have it within a block or a procedure.
func (a *Analysis) Run(unit *ir.Unit, scoped map[source.Span][]*ir.Var, log *diag.Log) {
	a.MarkDummies(unit.Procs)
	for _, call := range a.external {
		if p := a.definition(call); p != nil {
			a.passArguments(call, p)
		}
	}
	transfers := map[*ir.Proc][]*ir.Var{}
	for _, p := range unit.Procs {
		c := checker{Analysis: a, log: log, scoped: scoped, transfers: transfers, granted: map[*ir.Var]int{}}
		c.procedure(p)
	}
	for v := range a.inTransit {
		v.Attrs |= ir.Asynchronous
	}
	for _, vars := range scoped {
		for _, v := range vars {
			v.Attrs |= ir.Asynchronous
		}
	}
}

func (a *Analysis) survey(p *ir.Proc) {
	ir.Inspect(p.Body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Associate:
			a.flow(s.Var, s.Selector)
		case *ir.PointAt:
			if ref, ok := s.Pointer.(*ir.VarRef); ok {
				a.flow(ref.Var, s.Target)
			}
		case *ir.IO:
			for _, v := range transferred(s) {
				a.mark(v)
			}
		}
		return true
	})
	ir.EachExpr(p.Body, func(e *ir.Expr) { eachCall(*e, a.surveyCall) })
}

func eachCall(e ir.Expr, visit func(*ir.Call)) {
	ir.InspectExpr(e, func(e ir.Expr) bool {
		if call, ok := e.(*ir.Call); ok {
			visit(call)
		}
		return true
	})
}

func (a *Analysis) surveyCall(call *ir.Call) {
	for _, i := range keptByMPI(call) {
		if i < len(call.Args) {
			a.mark(ir.Root(call.Args[i]))
		}
	}
	a.passArguments(call, call.Iface())
	if ref, direct := call.Callee.(*ir.ProcRef); direct && ref.Proc.Host == nil && !strings.Contains(ref.Proc.LinkName, "_MOD_") {
		a.external = append(a.external, call)
	}
}

// keptByMPI returns the positions of the arguments that a call hands to a transfer, if it is MPI's.
func keptByMPI(call *ir.Call) []int {
	if ref, direct := call.Callee.(*ir.ProcRef); direct {
		return mpi.Kept(ref.Proc.LinkName)
	}
	return nil
}

// definition returns the procedure that a call leads to, if this file has its body.
func (a *Analysis) definition(call *ir.Call) *ir.Proc {
	if ref, direct := call.Callee.(*ir.ProcRef); direct {
		return a.defined[ref.Proc.LinkName]
	}
	return nil
}

func (a *Analysis) passArguments(call *ir.Call, callee *ir.Proc) {
	for i, dummy := range callee.Params[:min(len(callee.Params), len(call.Args))] {
		if dummy.Is(ir.ByValue) {
			continue
		}
		if dummy.Is(ir.Nonblocking) {
			a.mark(dummy)
		}
		a.flow(dummy, call.Args[i])
	}
}

// flow notes that v stands for the storage of e.
func (a *Analysis) flow(v *ir.Var, e ir.Expr) {
	switch root := ir.Root(e); {
	case root == nil:
	case a.inTransit[v]:
		a.mark(root)
	default:
		a.flows[v] = append(a.flows[v], root)
	}
}

func (a *Analysis) mark(v *ir.Var) {
	if v == nil || v.Storage == ir.Constant || a.inTransit[v] {
		return
	}
	a.inTransit[v] = true
	if v.Storage == ir.Dummy && !v.Is(ir.ByValue) {
		v.Attrs |= ir.Nonblocking
	}
	for _, other := range a.flows[v] {
		a.mark(other)
	}
}

// isAsynchronous reports whether s is a READ or a WRITE with ASYNCHRONOUS='yes'.
func isAsynchronous(s *ir.IO) bool {
	value, constant := s.Spec("asynchronous").(*ir.CharConst)
	return isTransfer(s) && constant && strings.EqualFold(strings.TrimRight(value.Value, " "), "yes")
}

func isTransfer(s *ir.IO) bool { return s.Verb == "read" || s.Verb == "write" }

// transferred returns the variables to which an I/O statement gives the attribute (F2018 12.6.2.5).
func transferred(s *ir.IO) (vars []*ir.Var) {
	if !isAsynchronous(s) {
		return nil
	}
	items := append(slices.Clone(s.Items), s.Spec("size"))
	if s.Namelist != nil {
		for _, object := range s.Namelist.Objects {
			items = append(items, object.Value)
		}
	}
	for i := 0; i < len(items); i++ {
		if list, ok := items[i].(*ir.ImpliedDo); ok {
			items = append(items, list.Items...)
		} else if root := ir.Root(items[i]); root != nil {
			vars = append(vars, root)
		}
	}
	return vars
}
