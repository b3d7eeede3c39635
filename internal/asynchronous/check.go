package asynchronous

import (
	"slices"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// checker checks the statements of one procedure.
type checker struct {
	*Analysis
	log    *diag.Log
	scoped map[source.Span][]*ir.Var
	// granted counts the reasons, other than its declaration, for which a variable has the attribute at this point.
	granted map[*ir.Var]int
	// transfers has the variables of each procedure's asynchronous I/O.
	transfers map[*ir.Proc][]*ir.Var
	// guards are the tests that must run before the statement being checked.
	guards []ir.Stmt
}

func (c *checker) procedure(p *ir.Proc) {
	for host := p; host != nil; host = host.Host {
		c.grant(c.scoped[host.At], 1)
		c.grant(c.transferredIn(host), 1)
	}
	c.list(&p.Body)
}

// transferredIn searches a procedure once, however many internal ones ask.
func (c *checker) transferredIn(p *ir.Proc) []*ir.Var {
	vars, known := c.transfers[p]
	if !known {
		for s := range ir.All[*ir.IO](p.Body) {
			vars = append(vars, transferred(s)...)
		}
		c.transfers[p] = vars
	}
	return vars
}

func (c *checker) grant(vars []*ir.Var, change int) {
	for _, v := range vars {
		c.granted[v] += change
	}
}

func (c *checker) list(list *[]ir.Stmt) {
	for i, s := range *list {
		var local []*ir.Var
		switch s := s.(type) {
		case *ir.Block:
			local = c.scoped[s.At]
		case *ir.Associate:
			if c.granted[ir.Root(s.Selector)] > 0 {
				local = []*ir.Var{s.Var}
			}
		case *ir.IO:
			c.transfer(s)
		}
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { eachCall(*e, c.call) }})
		if _, isCall := s.(*ir.CallStmt); isCall && c.guards != nil {
			(*list)[i] = &ir.Block{Where: ir.At(s.Span()), Body: append(c.guards, s)}
		}
		c.guards = nil
		c.grant(local, 1)
		ir.Parts(s, ir.Visitor{List: c.list})
		c.grant(local, -1)
	}
}

// transfer checks the specifiers of asynchronous I/O (F2018 12.6.2.1).
func (c *checker) transfer(s *ir.IO) {
	choice, id, unit := s.Spec("asynchronous"), s.Spec("id"), s.Spec("unit")
	switch {
	case !isTransfer(s):
	case choice != nil && !ir.IsConstant(choice):
		c.log.Error(choice.Span(), "ASYNCHRONOUS= must be a constant in a READ or WRITE")
	case id != nil && !isAsynchronous(s):
		c.log.Error(id.Span(), "ID= needs asynchronous='yes'")
	case isAsynchronous(s) && (unit == nil || unit.Type().Category == ir.Character):
		c.log.Error(s.At, "asynchronous='yes' needs a unit number, not an internal file or *")
	}
}

func (c *checker) call(call *ir.Call) {
	c.wrap(call)
	iface, defined, kept := call.Iface(), c.definition(call), keptByMPI(call)
	if iface.Is(ir.Implicit) && defined != nil && !c.suitsImplicitCall(call, defined) {
		return
	}
	for i, arg := range call.Args {
		dummy := &ir.Var{Form: ir.AssumedSize}
		if i < len(iface.Params) {
			dummy = iface.Params[i]
		}
		switch {
		case arg == nil || dummy.Is(ir.ByValue) || iface.Is(ir.Elemental) || !c.obeysRules(iface, dummy, arg):
		case slices.Contains(kept, i):
			call.Args[i] = c.buffer(routineName(iface), dummy, arg)
		case dummy.Is(ir.Nonblocking):
			call.Args[i] = c.wrappedBuffer(iface, dummy, dummy, arg)
		case defined != nil && i < len(defined.Params) && defined.Params[i].Is(ir.Nonblocking):
			call.Args[i] = c.wrappedBuffer(defined, defined.Params[i], dummy, arg)
		}
	}
}

// suitsImplicitCall reports a dummy that needs an explicit interface (F2018 15.4.2.2).
func (c *checker) suitsImplicitCall(call *ir.Call, p *ir.Proc) bool {
	i := slices.IndexFunc(p.Params, func(v *ir.Var) bool { return v.Is(ir.Asynchronous) })
	if i >= 0 {
		c.log.Error(call.At, "'%s' needs an explicit interface, since its argument '%s' is ASYNCHRONOUS", p.Name, p.Params[i].Name).
			Help("put it in a module, and USE that")
	}
	return i < 0
}

// obeysRules reports an argument that the standard forbids because it might be copied (F2018 15.5.2.4).
func (c *checker) obeysRules(p *ir.Proc, dummy *ir.Var, arg ir.Expr) bool {
	wanted, given := attributeOf(dummy), attributeOf(ir.Root(arg))
	if c.granted[ir.Root(arg)] > 0 {
		given = "ASYNCHRONOUS"
	}
	switch {
	case wanted == "":
		return true
	case ir.HasVectorSubscript(arg):
		c.log.Error(arg.Span(), "the argument '%s' of '%s' is %s, so it cannot be given a section with a vector subscript",
			dummy.Name, routineName(p), wanted)
	case given != "" && mayBePacked(dummy, arg):
		c.log.Error(arg.Span(), "'%s' is %s and may not be contiguous, so it would be copied for the %s argument '%s' of '%s'",
			ir.Spelling(arg), given, wanted, dummy.Name, routineName(p)).
			Help("give '%s' an assumed shape without CONTIGUOUS, or pass a simply contiguous array, such as a(:, j)", dummy.Name)
	default:
		return true
	}
	return false
}

// attributeOf names the attribute by which v, which may be nil, can change behind the program's back.
func attributeOf(v *ir.Var) string {
	switch {
	case v != nil && v.Is(ir.Asynchronous):
		return "ASYNCHRONOUS"
	case v != nil && v.Is(ir.Volatile):
		return "VOLATILE"
	}
	return ""
}

// routineName is the name that the user wrote, which for MPI is that of a generic.
func routineName(p *ir.Proc) string {
	if strings.HasPrefix(p.Name, "ferry_mpi_") {
		return strings.TrimPrefix(p.Name, "ferry_")
	}
	return p.Name
}
