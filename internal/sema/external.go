package sema

import (
	"fmt"
	"slices"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/ir"
)

// compareExternalCalls compares each call through an implicit interface with the procedure's
// definition, if the file has it, or else with the first call.
func (c *checker) compareExternalCalls() {
	first := map[string]*ir.Call{}
	for _, call := range c.calls {
		ref, ok := call.Callee.(*ir.ProcRef)
		if !ok {
			continue
		}
		name := ref.Proc.LinkName
		if u := c.globals[name]; u != nil && u.isProcedure() && u.host == nil {
			procs := u.procedures()
			c.compareWithDefinition(call, procs[slices.IndexFunc(procs, func(p *ir.Proc) bool { return p.LinkName == name })])
		} else if takesAnyBuffer(ref.Proc.Name) {
			continue
		} else if earlier := first[name]; earlier == nil {
			first[name] = call
		} else if why := argumentsDiffer(call.Args, len(earlier.Args), func(i int) ir.Type { return earlier.Args[i].Type() }); why != "" {
			c.log.Warning(diag.WArgumentMismatch, call.At, "this call of '%s' differs from another: %s", ref.Proc.Name, why).
				Note(earlier.At, "the other call is here")
		}
	}
}

// takesAnyBuffer reports whether name is MPI's. Through mpif.h, its routines are meant to be given different types.
func takesAnyBuffer(name string) bool {
	return strings.HasPrefix(name, "mpi_") || strings.HasPrefix(name, "pmpi_")
}

func (c *checker) compareWithDefinition(call *ir.Call, p *ir.Proc) {
	if c.flawed[p] {
		return
	}
	if why := firstSet(needsExplicitInterface(p), reliesOnInterface(call, p)); why != "" && call.Iface().Is(ir.Implicit) {
		c.log.Error(call.At, "'%s' needs an explicit interface, since %s", p.Name, why).
			Note(p.At, "it is defined here").Help("put it in a module, and USE that")
		return
	}
	why := argumentsDiffer(call.Args, len(p.Params), func(i int) ir.Type { return p.Params[i].Type })
	if called := call.Iface(); isFunction(called) != isFunction(p) {
		why = "one is a function and the other a subroutine"
	} else if isFunction(p) && !p.Result.Type.Same(call.Of) {
		why = fmt.Sprintf("the result is %s here and %s there", call.Of, p.Result.Type)
	}
	if why != "" {
		c.log.Warning(diag.WArgumentMismatch, call.At, "this call of '%s' differs from its definition: %s", p.Name, why).
			Note(p.At, "it is defined here")
	}
}

func argumentsDiffer(args []ir.Expr, count int, typeOf func(int) ir.Type) string {
	if len(args) != count {
		return fmt.Sprintf("it has %s here and %d there", plural(len(args), "argument"), count)
	}
	for i, arg := range args {
		if t := typeOf(i); !t.Same(arg.Type()) && t.Category != ir.Unlimited {
			return fmt.Sprintf("argument %d is %s here and %s there", i+1, arg.Type(), t)
		}
	}
	return ""
}

// needsExplicitInterface says why a call of p through an implicit interface could not work (F2018 15.4.2.2), or returns "".
func needsExplicitInterface(p *ir.Proc) string {
	for _, v := range p.Params {
		if v.Is(ir.ByValue) {
			return "its argument '" + v.Name + "' has the VALUE attribute"
		}
		if v.IsIndirect() || v.Type.Class || v.Form == ir.AssumedShape || v.Form == ir.AssumedRank {
			return "its argument '" + v.Name + "' is allocatable, a pointer, polymorphic, or of assumed shape or rank"
		}
	}
	if isFunction(p) && (p.Result.Rank() > 0 || p.Result.IsIndirect()) {
		return "its result is an array, allocatable or a pointer"
	}
	return ""
}

// reliesOnInterface is needsExplicitInterface for what only some calls of p need.
func reliesOnInterface(call *ir.Call, p *ir.Proc) string {
	switch n := len(call.Args); {
	case n < len(p.Params) && p.Params[n].Is(ir.Optional):
		return "this call leaves out its optional argument '" + p.Params[n].Name + "'"
	case p.Is(ir.Elemental) && slices.ContainsFunc(call.Args, func(arg ir.Expr) bool { return arg.Rank() > 0 }):
		return "it is elemental, and this call gives it an array"
	}
	return ""
}
