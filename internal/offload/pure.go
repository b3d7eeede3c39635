package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// inferPurity marks the procedures of a file that are pure without saying so. Few programs
// say so, and a call that might change anything keeps a loop from being shared or vectorized.
func inferPurity(unit *ir.Unit, defined map[string]*ir.Proc) {
	pure := purity{defined: defined, verdicts: map[*ir.Proc]bool{}, borrowed: map[*ir.Proc]bool{}}
	for _, proc := range unit.Procs {
		for _, call := range callsIn(proc.Body) {
			if callee, direct := call.Callee.(*ir.ProcRef); !direct || callee.Proc != call.Iface() {
				pure.borrowed[call.Iface()] = true
			}
		}
	}
	for _, proc := range unit.Procs {
		pure.holds(proc)
	}
}

// definitions returns the procedures of a file by their link names. A call may know one by another interface.
func definitions(unit *ir.Unit) map[string]*ir.Proc {
	defined := make(map[string]*ir.Proc, len(unit.Procs))
	for _, p := range unit.Procs {
		defined[p.LinkName] = p
	}
	return defined
}

type purity struct {
	defined  map[string]*ir.Proc
	verdicts map[*ir.Proc]bool
	// borrowed holds the interfaces through which a pointer, a dummy or a binding may call some other procedure.
	borrowed map[*ir.Proc]bool
}

// holds decides about a definition, after its callees. A recursive one is taken as it is declared.
func (pure purity) holds(proc *ir.Proc) bool {
	if verdict, known := pure.verdicts[proc]; known {
		return verdict
	}
	pure.verdicts[proc] = proc.Is(ir.Pure)
	for _, call := range callsIn(proc.Body) {
		callee := call.Iface()
		if pure.borrowed[callee] || callee.Is(ir.Pure|ir.Implicit) {
			continue
		}
		if body := pure.defined[callee.LinkName]; body != nil && pure.holds(body) {
			callee.Attrs |= ir.Pure
		}
	}
	if !proc.Is(ir.Pure|ir.Main|ir.GangRoutine|ir.Elemental) && !pure.borrowed[proc] && onlyComputes(proc.Body) && keepsToItself(proc) {
		proc.Attrs |= ir.Pure
	}
	pure.verdicts[proc] = proc.Is(ir.Pure)
	return proc.Is(ir.Pure)
}

// onlyComputes reports whether list has nothing but assignments, calls and control flow, on one thread and without finalization.
func onlyComputes(list []ir.Stmt) bool {
	plain := len(list) > 0
	ir.Inspect(list, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Block, *ir.If, *ir.Switch, *ir.Do, *ir.While, *ir.Goto, *ir.Label, *ir.CallStmt:
		case *ir.Assign:
			plain = plain && s.To.Type().IsValue()
		case *ir.Declare:
			v := s.Var
			plain = plain && !v.IsIndirect() && (v.Type.IsValue() || v.Storage == ir.Dummy && v.Intent() != ir.IntentOut)
		case *ir.Directive:
			plain = plain && (leafOf(s) == directive.LeafACCLoop && !s.Has(directive.ACCGang) ||
				leafOf(s) == directive.LeafOMPSimd || leafOf(s) == directive.LeafOMPDeclareTarget && len(s.Clauses) == 0)
		default:
			plain = false
		}
		return plain
	})
	return plain
}

// keepsToItself reports whether a procedure changes only its locals and, if it is a subroutine, its arguments.
func keepsToItself(proc *ir.Proc) bool {
	s := new(pass).scanner()
	own := map[*ir.Var]bool{}
	for d := range ir.All[*ir.Declare](proc.Body) {
		v := d.Var
		own[v] = v.Storage == ir.Local || v.Storage == ir.Dummy && (proc.Result == nil || v.Is(ir.ByValue))
	}
	keeps := true
	check := accessor(func(e ir.Expr, how effect) {
		root := ir.Root(e)
		indirect := slices.ContainsFunc(components(e), func(c *ir.Component) bool {
			return c.Field.Is(ir.IsPointer) || c.Field.IsIndirect() && ir.Expr(c) == e
		})
		keeps = keeps && !root.Is(ir.Volatile|ir.Asynchronous) && (how&writes == 0 || own[root] && !indirect)
	})
	for stmt := range ir.All[ir.Stmt](proc.Body) {
		check.statement(stmt)
		ir.Parts(stmt, ir.Visitor{Expr: s.noteCalls})
	}
	return keeps && !s.impure
}
