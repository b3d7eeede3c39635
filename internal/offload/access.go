package offload

import (
	"slices"

	"ferry/internal/ir"
)

// effect is a set of things that a statement does to a designator.
type effect uint8

const (
	reads    effect = 1 << iota
	writes          // perhaps in part, and perhaps not at all
	defines         // surely gives all of it a value
	repoints        // changes or compares a pointer's association, or changes an allocatable's status
	counts          // it is a DO variable
	inquires        // asks about its bounds, length or status alone
	locates         // names its address, as a dependence does
	atomically

	assigns = writes | defines
)

// accessor is told of each designator that a statement touches, reads before writes.
type accessor func(designator ir.Expr, how effect)

// statement visits what s itself touches, and not the statements inside it.
func (visit accessor) statement(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Assign:
		visit.read(s.From)
		visit.touch(s.To, assigns)
	case *ir.Do:
		visit.read(s.From, s.To, s.Step)
		visit.touch(s.Var, assigns|counts)
	case *ir.CallStmt:
		visit.read(s.Call)
		visit.touch(s.Result, writes)
	case *ir.PointAt:
		visit.bounds(s.Bounds)
		visit.touch(s.Target, reads|writes)
		visit.touch(s.Pointer, assigns|repoints)
	case *ir.Allocate:
		visit.bounds(s.Bounds)
		visit.read(s.Len, s.Source, s.Mold)
		visit.cell(s.Object, s.Stat, s.Message)
	case *ir.Deallocate:
		visit.cell(s.Object, s.Stat, s.Message)
	case *ir.MoveAlloc:
		visit.cell(s.From, nil, nil)
		visit.cell(s.To, nil, nil)
	case *ir.IO:
		visit.io(s)
	case *ir.Atomic, *ir.Reduce, *ir.Data:
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { visit.touch(*e, reads|writes) }})
	case *ir.Directive:
		visit.clauses(s)
	default:
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { visit.read(*e) }})
	}
}

func (visit accessor) bounds(dims []ir.Dim) {
	for _, dim := range dims {
		visit.read(dim.Lower, dim.Upper)
	}
}

func (visit accessor) cell(object, stat, message ir.Expr) {
	visit.touch(object, reads|writes|repoints)
	visit.touch(stat, assigns)
	visit.touch(message, writes)
}

// ioResults are the specifiers that statements other than INQUIRE define.
var ioResults = []string{"iostat", "iomsg", "size", "newunit", "id"}

func (visit accessor) io(s *ir.IO) {
	for _, spec := range s.Specs {
		internalFile := s.Verb == "write" && spec.Name == "unit" && spec.Value.Type().Category == ir.Character
		if s.Verb == "inquire" || internalFile || slices.Contains(ioResults, spec.Name) {
			visit.touch(spec.Value, reads|writes)
		} else {
			visit.read(spec.Value)
		}
	}
	how := reads
	if s.Verb == "read" {
		how |= writes
	}
	visit.ioItems(s.Items, how)
	if s.Namelist != nil {
		for _, object := range s.Namelist.Objects {
			visit.touch(object.Value, how)
		}
	}
}

func (visit accessor) ioItems(items []ir.Expr, how effect) {
	for _, item := range items {
		if loop, ok := item.(*ir.ImpliedDo); ok {
			visit.read(loop.From, loop.To, loop.Step)
			visit(ir.Ref(loop.At, loop.Var), assigns|counts)
			visit.ioItems(loop.Items, how)
		} else {
			visit.touch(item, how)
		}
	}
}

func (visit accessor) read(es ...ir.Expr) {
	for _, e := range es {
		visit.touch(e, reads)
	}
}

// firstArgumentEffects lists the intrinsic functions that do not read the data of their first argument.
var firstArgumentEffects = map[string]effect{
	"size": inquires, "shape": inquires, "lbound": inquires, "ubound": inquires, "associated": reads | repoints,
}

// touch visits e if it is a designator, and whatever evaluating e touches. e may be nil.
func (visit accessor) touch(e ir.Expr, how effect) {
	if ir.Root(e) != nil {
		visit.subscripts(e)
		visit(e, how)
		return
	}
	switch e := e.(type) {
	case nil:
	case *ir.Call:
		visit.call(e)
	case *ir.Query:
		visit.query(e)
	case *ir.Intrinsic:
		how, special := firstArgumentEffects[e.Name]
		if !special {
			how = reads
		}
		for _, arg := range e.Args {
			visit.touch(arg, how)
			how = reads
		}
	case *ir.ImpliedDo:
		visit.without(e.Var).operands(e)
	default:
		visit.operands(e)
	}
}

func (visit accessor) operands(e ir.Expr) {
	ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		visit.touch(operand, reads)
		return operand
	})
}

func (visit accessor) without(v *ir.Var) accessor {
	return func(e ir.Expr, how effect) {
		if ir.Root(e) != v {
			visit(e, how)
		}
	}
}

// subscripts visits what locating a designator reads.
func (visit accessor) subscripts(e ir.Expr) {
	for ; e != nil; e = ir.Parent(e) {
		switch e := e.(type) {
		case *ir.Index:
			for _, sub := range e.Subs {
				visit.read(sub.Index, sub.From, sub.To, sub.Step)
			}
		case *ir.Substring:
			visit.read(e.From, e.To)
		default:
		}
	}
}

func (visit accessor) query(q *ir.Query) {
	visit.read(q.Dim)
	switch q.What {
	case ir.CellOf:
		visit.touch(q.Object, reads|writes|repoints)
	case ir.AddressOf, ir.DescriptorOf:
		visit.touch(q.Object, reads|writes)
	default:
		visit.touch(q.Object, inquires)
	}
}

func (visit accessor) call(call *ir.Call) {
	visit.read(call.Callee)
	iface := call.Iface()
	how := func(i int) effect {
		if i >= len(iface.Params) {
			return reads | writes
		}
		return effectOn(iface.Params[i], iface)
	}
	for _, defining := range [...]bool{false, true} {
		for i, arg := range call.Args {
			if (how(i)&defines != 0) == defining {
				visit.touch(arg, how(i))
			}
		}
	}
}

// effectOn returns what a procedure may do to the actual argument of a dummy.
func effectOn(dummy *ir.Var, of *ir.Proc) effect {
	switch {
	case dummy.Is(ir.ByValue), dummy.Intent() == ir.IntentIn && !dummy.Is(ir.IsPointer), of.Is(ir.Pure) && of.Result != nil:
		return reads
	case dummy.IsIndirect():
		return reads | writes | repoints
	case dummy.Intent() == ir.IntentOut:
		return assigns
	}
	return reads | writes
}
