package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
)

// environment is the record in which a task's creator leaves values for it. The runtime provides it, zeroed.
// The task takes them all out as it starts, since the next task may get the same space.
type environment struct {
	at           source.Span
	record       *ir.RecordType
	outer, inner *ir.VarRef // its address, as the creator and the task know it
	pack, unpack []ir.Stmt
	moves        []ir.Stmt // of copies to their allocators' memory
	names        []*ir.Associate
}

func newEnvironment(at source.Span) *environment {
	return &environment{
		at: at, record: &ir.RecordType{Name: "task_data", ID: "ferry.task_data"},
		outer: ir.Ref(at, ir.Temp("task", ir.Pointer)), inner: ir.Ref(at, ir.Temp("task", ir.Pointer)),
	}
}

func (e *environment) size() ir.Expr { return ir.I64(layout.Size(ir.RecordOf(e.record))) }

// add makes v a component, and returns that as the creator and the task see it.
func (e *environment) add(v *ir.Var) (outer, inner ir.Expr) {
	v.Storage, e.record.Fields = ir.Field, append(e.record.Fields, v)
	t := ir.RecordOf(e.record)
	return ir.Select(e.at, ir.Load(t, e.outer), v), ir.Select(e.at, ir.Load(t, e.inner), v)
}

// pass returns the task's view of a scalar that the creator computes.
func (e *environment) pass(value ir.Expr) ir.Expr {
	outer, inner := e.add(ir.Temp("value", value.Type()))
	e.pack = append(e.pack, ir.Set(e.at, outer, value))
	return temporary(&e.unpack, "value", inner)
}

// takeFirstprivates makes the task d use copies that are made when it is created. That goes for a private variable
// too if it takes its bounds or status from the original, which may be gone when the task runs.
func (e *environment) takeFirstprivates(d *ir.Directive) {
	var r renaming
	for _, c := range d.Clauses {
		if c.Kind != directive.OMPFirstprivate && c.Kind != directive.OMPPrivate {
			continue
		}
		c.Args = slices.DeleteFunc(c.Args, func(item ir.Expr) bool {
			taken := c.Kind == directive.OMPFirstprivate || ir.IsCell(item) || item.Type().HasAllocatables()
			if taken && r.replacement(item) == nil {
				r.add(item, e.copy(item, allocateClause(d, ir.Root(item))))
			}
			return taken
		})
	}
	r.apply(stmts(d))
}

// copy returns the variable that stands for the whole variable item in the task. Its allocate clause may be nil.
func (e *environment) copy(item ir.Expr, placement *ir.Clause) *ir.Var {
	original, name := ir.Root(item), ir.Spelling(item)
	if original.Is(ir.IsPointer) {
		return e.copyValue(item, cellLike(name, item, ir.IsPointer), cellCopy(item))
	}
	if item.Rank() == 0 && item.Type().IsValue() && !original.IsIndirect() {
		v := ir.Temp(name, item.Type())
		v.Attrs |= original.Attrs & (ir.Target | ir.Volatile)
		e.copyValue(item, ir.Temp(name, item.Type()), v)
		e.place(v, placement)
		return v
	}
	outer, inner := e.add(cellLike(name, item, ir.Allocatable))
	allocation := when(e.at, existence(item), &ir.Allocate{Where: ir.At(e.at), Object: outer, Source: item})
	if placement != nil && original.IsIndirect() {
		alignAllocations(placement, allocation, func(ir.Expr) bool { return true })
	}
	e.pack = append(e.pack, allocation...)
	owner := cellLike(name, item, ir.Allocatable|original.Attrs&ir.Target)
	if original.IsIndirect() {
		owner = cellCopy(item)
	}
	e.unpack = append(e.unpack, declare(e.at, owner), &ir.MoveAlloc{Where: ir.At(e.at), From: inner, To: ir.Ref(e.at, owner)})
	if original.IsIndirect() {
		return owner
	}
	association := associate(ir.Ref(e.at, owner), original.Attrs&ir.Target)
	e.names = append(e.names, association)
	e.place(owner, placement)
	return association.Var
}

// place moves a copy to its allocator's memory when the task starts. The creator chooses the allocator.
func (e *environment) place(v *ir.Var, placement *ir.Clause) {
	if placement != nil {
		chosen := *placement
		chosen.Value = e.pass(allocatorOf(placement))
		e.moves = append(e.moves, relocate(&chosen, v)...)
	}
}

// copyValue passes a scalar or a pointer's association to v by way of a component.
func (e *environment) copyValue(item ir.Expr, component, v *ir.Var) *ir.Var {
	outer, inner := e.add(component)
	var present ir.Expr
	if ir.Root(item).Is(ir.Optional) {
		present = ir.Ask(ir.IsPresent, item)
	}
	e.pack = append(e.pack, when(e.at, present, transfer(e.at, outer, item))...)
	e.unpack = append(e.unpack, declare(e.at, v), transfer(e.at, ir.Ref(e.at, v), inner))
	return v
}

// open returns the code of the task: body, within the scope of its copies.
func (e *environment) open(body []ir.Stmt) []ir.Stmt {
	for _, association := range e.names {
		association.Body, body = body, stmts(association)
	}
	find := stmts(declare(e.at, e.inner.Var), ir.Set(e.at, e.inner, taskCall(e.at, "data", ir.Pointer)))
	return slices.Concat(find, e.unpack, stmts(block(e.at, append(e.moves, body...)...)))
}
