package sanitize

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// MarkUnchecked is for a file that is compiled without the checker. Only such a file can reach module
// variables and Fortran's pointers unseen, so if it uses any it defines a symbol that the checker looks for.
func MarkUnchecked(u *ir.Unit) {
	for _, p := range u.Procs {
		if slices.ContainsFunc(staticsOf(p), func(v *ir.Var) bool { return v.Storage == ir.Global || holdsPointers(v) }) {
			u.Areas = append(u.Areas, &ir.Area{LinkName: abi.UncheckedSymbol, Size: 1})
			return
		}
	}
}

// staticsOf returns the program's static variables that p uses.
func staticsOf(p *ir.Proc) (list []*ir.Var) {
	seen := map[*ir.Var]bool{}
	ir.EachExpr(p.Body, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			if ref, ok := e.(*ir.VarRef); ok && ref.Var.IsStatic() && ref.Var.Storage != ir.Constant && !ref.Var.Is(ir.Synthetic) && !seen[ref.Var] {
				list, seen[ref.Var] = append(list, ref.Var), true
			}
			return true
		})
	})
	return list
}

func holdsPointers(v *ir.Var) bool {
	isPointer := func(v *ir.Var) bool { return v.Is(ir.IsPointer) && v.Type.Category != ir.Procedure }
	return isPointer(v) || v.Type.Class || v.Type.Category == ir.Record && v.Type.Record.Contains(isPointer)
}

// MarkExposed tells the runtime of what any unchecked code may reach without being given it: common
// blocks, variables with a binding label, and whatever has its address taken. It takes IR with directives.
func MarkExposed(p *ir.Proc) {
	if p.Is(ir.DeviceRoutine | ir.Pure | ir.Generated | ir.Startup) {
		return
	}
	w, areas := &writer{at: p.At}, map[*ir.Area]bool{}
	for _, v := range staticsOf(p) {
		switch ref := ir.Ref(p.At, v); {
		case v.Storage == ir.Global && !strings.Contains(v.LinkName, "_MOD_") && !v.IsIndirect():
			w.expose(addressOf(ref), bytesOf(ref))
		case v.Storage != ir.InArea || v.Area.LinkName == "":
		case holdsPointers(v):
			w.expose(one, ir.I64(abi.AllMemory))
		case !areas[v.Area]:
			areas[v.Area] = true
			w.expose(ir.Minus(addressOf(ref), ir.I64(v.Offset)), ir.I64(v.Area.Size))
		}
	}
	exposeTaken(p.Body)
	p.Body = append(w.out, p.Body...)
}

func exposeTaken(list []ir.Stmt) {
	for i, s := range list {
		d, isDirective := s.(*ir.Directive)
		if isDirective && !runsOnHost(d) {
			continue
		}
		ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { exposeTaken(*l) }})
		switch s.(type) {
		case *ir.Assign, *ir.CallStmt:
			if before := exposuresOf(s); before != nil {
				list[i] = &ir.Block{Where: ir.At(s.Span()), Body: append(before, s)}
			}
		default:
		}
	}
}

// exposuresOf returns what must come before a statement that uses C_LOC or LOC.
func exposuresOf(s ir.Stmt) []ir.Stmt {
	w := &writer{at: s.Span()}
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			q, ok := e.(*ir.Query)
			if ok && q.What == ir.AddressOf && ir.Root(q.Object) != nil && isExposable(q.Object) {
				w.expose(storageOf(q.Object, anyDummy))
			}
			// The subscripts in an implied loop mean nothing outside it.
			_, isLoop := e.(*ir.ImpliedDo)
			return !isLoop
		})
	}})
	return w.out
}

func isExposable(e ir.Expr) bool {
	return isRepeatable(e) && e.Type().Category != ir.Procedure && !ir.IsAssumedRank(e) && !ir.Root(e).Is(ir.Synthetic)
}

func (w *writer) expose(address, bytes ir.Expr) { w.call("ferry_check_expose", address, bytes) }

// blas matches the link names of the BLAS, which keep no address and write only their arguments.
var blas = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(cblas_)?(i?[sdcz]{1,2}(rot(m|g|mg)?|swap|scal|copy|axpy|dot[uc]?|nrm2|asum|amax|` +
		`(ge|gb|he|hb|hp|sy|sb|sp|tr|tb|tp)(mv|sv|mm|sm|r[uc2k]?|r2k)))_?$`)
})

// mayWriteUnseen reports whether a procedure that is not checked may write more than this call gives it.
func mayWriteUnseen(call *ir.Call) bool {
	ref, direct := call.Callee.(*ir.ProcRef)
	if !direct {
		return !call.Iface().Is(ir.Pure)
	}
	name := strings.ToLower(strings.TrimLeft(ref.Proc.LinkName, "_"))
	supplied := slices.ContainsFunc([]string{"ferry_", "ieee_", "iso_", "omp_", "mpi_", "pmpi_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	return !supplied && !call.Iface().Is(ir.Pure) && !blas().MatchString(name)
}
