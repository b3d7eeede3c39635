package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// A subprogram with ENTRY statements becomes one master subroutine, which takes the number of the entry,
// every dummy and every result, and a small procedure for each entry that calls it.

// entry is an ENTRY statement.
type entry struct {
	node  *ast.Entry
	proc  *ir.Proc
	start *ir.Label
}

func (c *checker) announceEntries(u *unit) {
	for _, list := range [][]ast.Stmt{u.node.Spec, u.node.Body} {
		for _, s := range list {
			if node, ok := s.(*ast.Entry); ok && !u.isInterface && (u.host == nil || u.host.isModule()) {
				start := &ir.Label{Where: ir.At(node.Span()), Name: node.Name.Text}
				u.entries = append(u.entries, &entry{node, c.announce(u, node.Name, node.Params, node.Result, node.Bind), start})
			}
		}
	}
}

// procedures returns the procedures that the subprogram u defines.
func (u *unit) procedures() []*ir.Proc {
	procs := []*ir.Proc{u.proc}
	for _, e := range u.entries {
		procs = append(procs, e.proc)
	}
	return procs
}

func (u *unit) procedureNamed(name string) *ir.Proc {
	procs := u.procedures()
	return procs[slices.IndexFunc(procs, func(p *ir.Proc) bool { return p.Name == name })]
}

func (c *checker) entryStmt(s *ast.Entry) {
	i := slices.IndexFunc(c.unit.entries, func(e *entry) bool { return e.node == s })
	if i < 0 {
		c.log.Error(s.Span(), "ENTRY belongs directly in an external or module procedure, outside any construct")
		return
	}
	c.emit(c.unit.entries[i].start)
}

// shareEntryResults makes results of one type a single variable, as they are associated (F2018 15.6.2.6).
func (c *checker) shareEntryResults(u *unit) {
	if len(u.entries) == 0 || c.flawed[u.proc] {
		return
	}
	var results []*ir.Var
	for _, p := range u.procedures() {
		if p.Result == nil {
			continue
		}
		if first := u.proc.Result; isFunction(p) && !areAssociable(first, p.Result) {
			c.log.Error(p.At, "the result of '%s' must be like that of '%s', unless both are scalar numbers or logicals", p.Name, u.name())
		}
		i := slices.IndexFunc(results, func(r *ir.Var) bool { return r.Type.Same(p.Result.Type) && r.Rank() == p.Result.Rank() })
		if i < 0 {
			results = append(results, p.Result)
			continue
		}
		if sym := u.scope.names[p.Result.Name]; sym != nil {
			sym.Var = results[i]
		}
		p.Result = results[i]
	}
}

func areAssociable(a, b *ir.Var) bool {
	simple := func(v *ir.Var) bool { return v.Type.IsValue() && v.Rank() == 0 && !v.IsIndirect() }
	sameLen := a.Type.Len == b.Type.Len || a.Type.Len == ir.Unknown || b.Type.Len == ir.Unknown
	return simple(a) && simple(b) || objectMismatch(a, b) == "" && sameLen && slices.Equal(a.Shape(), b.Shape())
}

// alternateVariable returns the variable that RETURN sets to choose an alternate return, or nil.
func (u *unit) alternateVariable() *ir.Var {
	for _, p := range u.procedures() {
		if hasAlternateReturns(p) {
			return p.Result
		}
	}
	return nil
}

// ordinaryReturn sets the result v so that the caller takes none of its alternate returns.
func ordinaryReturn(at source.Span, v *ir.Var) ir.Stmt {
	return ir.Set(at, ir.Ref(at, v), ir.Int(ir.Int32, 0))
}

func (c *checker) defineEntries(u *unit, locals []*ir.Var, body []ir.Stmt) {
	procs, at := u.procedures(), u.proc.At
	which := &ir.Var{Name: "entry", Type: ir.Int32, Storage: ir.Dummy, Attrs: ir.ByValue | ir.Synthetic}
	master := &ir.Proc{Name: u.proc.Name, LinkName: u.proc.LinkName + ".entries", At: at, Params: []*ir.Var{which}}
	master.Attrs = u.proc.Attrs & (ir.Pure | ir.Recursive)
	var results []*ir.Var
	for _, p := range procs {
		for _, v := range p.Params {
			if !slices.Contains(master.Params, v) {
				master.Params = append(master.Params, v)
			}
		}
		if p.Result != nil && !slices.Contains(results, p.Result) {
			results = append(results, p.Result)
		}
	}
	for _, v := range results {
		if v.Type.Category == ir.Procedure {
			c.log.Unsupported(v.At, "an ENTRY whose result is a procedure pointer")
		}
	}
	master.Params = append(master.Params, results...)
	originals := make([][]*ir.Var, len(procs))
	for i, p := range procs {
		originals[i] = p.Params
		c.defineEntry(p, i, master, results)
	}
	for _, v := range master.Params[1:] {
		v.Storage = ir.Dummy
		if !slices.Contains(results, v) && slices.ContainsFunc(originals, func(params []*ir.Var) bool { return !slices.Contains(params, v) }) {
			v.Attrs |= ir.Optional
		}
	}
	for _, v := range locals {
		guardBounds(v)
	}
	jump := &ir.Switch{Where: ir.At(at), Value: ir.Ref(at, which)}
	for i, e := range u.entries {
		jump.Cases = append(jump.Cases, jumpCase(ir.Int(ir.Int32, int64(i+1)), &ir.Goto{Where: ir.At(at), To: e.start}))
	}
	master.Body = slices.Concat(declarations(slices.Concat(master.Params, locals)), []ir.Stmt{jump}, body)
	for _, inner := range u.contained {
		inner.proc.Host = master
	}
	c.result.Unit.Procs = append(append(c.result.Unit.Procs, master), procs...)
}

// defineEntry gives p variables of its own, and a body that calls master.
func (c *checker) defineEntry(p *ir.Proc, number int, master *ir.Proc, results []*ir.Var) {
	copies := map[*ir.Var]*ir.Var{}
	var own []*ir.Var
	for _, v := range slices.Concat(p.Params, results) {
		if v == p.Result || !isAutomatic(v) && !v.Is(ir.AssumedLen) || v.Storage == ir.Dummy {
			clone := *v
			clone.Attrs &^= ir.Shared
			clone.Dims = slices.Clone(v.Dims)
			copies[v], own = &clone, append(own, &clone)
		}
	}
	for _, v := range own {
		replaceInBounds(v, func(ref *ir.VarRef) ir.Expr {
			if clone := copies[ref.Var]; clone != nil {
				return ir.Ref(ref.At, clone)
			} else if slices.Contains(master.Params, ref.Var) && ref.Rank() == 0 && ref.Of.Category == ir.Integer {
				return ir.Int(ref.Of, 0)
			}
			return nil
		})
	}
	args := []ir.Expr{ir.Int(ir.Int32, int64(number))}
	for _, v := range master.Params[1:] {
		var arg ir.Expr
		if copies[v] != nil {
			arg = ir.Ref(p.At, copies[v])
		}
		args = append(args, arg)
	}
	p.Params, p.Result = own[:len(p.Params):len(p.Params)], copies[p.Result]
	p.Body = declarations(own)
	if hasAlternateReturns(p) {
		p.Body = append(p.Body, ordinaryReturn(p.At, p.Result))
	}
	p.Body = append(p.Body, &ir.CallStmt{Where: ir.At(p.At), Call: ir.CallOf(p.At, ir.RefProc(p.At, master), args...)})
}

func replaceInBounds(v *ir.Var, with func(*ir.VarRef) ir.Expr) {
	ir.Parts(&ir.Declare{Var: v}, ir.Visitor{Expr: func(e *ir.Expr) { *e = ir.Substitute(*e, with) }})
}

// guardBounds makes the bounds and length of v 0 when they use a dummy that the entry in use lacks.
func guardBounds(v *ir.Var) {
	ir.Parts(&ir.Declare{Var: v}, ir.Visitor{Expr: func(e *ir.Expr) {
		eachVariable(*e, func(used *ir.Var) {
			if used.Is(ir.Optional) {
				*e = ir.Pick(ir.Ask(ir.IsPresent, ir.Ref(v.At, used)), *e, ir.Int((*e).Type(), 0))
			}
		})
	}})
}
