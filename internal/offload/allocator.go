package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// allocatorOf returns the allocator of an allocate clause, or omp_null_allocator for the default one.
func allocatorOf(c *ir.Clause) ir.Expr { return ir.As(ir.Int64, orElse(c.Value, ir.I64(0))) }

func bytesOf(object ir.Expr) ir.Expr {
	var bytes ir.Expr = ir.Ask(ir.ElemBytesOf, object)
	for dim := range object.Rank() {
		bytes = ir.Times(bytes, ir.AskDim(ir.ExtentOf, object, dim))
	}
	return bytes
}

// relocate moves a variable into an allocator's memory for the rest of a list. It moves back
// before its life ends, for the sake of its finalization.
func relocate(c *ir.Clause, v *ir.Var) (list []ir.Stmt) {
	whole := ir.Ref(c.At, v)
	home, bytes := temporary(&list, "home", ir.Ask(ir.AddressOf, whole)), temporary(&list, "bytes", bytesOf(whole))
	allocator := save(&list, "allocator", allocatorOf(c))
	place := temporary(&list, "place", ir.Runtime(c.At, "ferry_omp_move_in", ir.Pointer, ir.SiteOf(c.At), home, bytes, ir.I64(c.Align), allocator))
	return append(list,
		&ir.Defer{Where: c.Where, Body: stmts(ir.RuntimeStmt(c.At, "ferry_omp_move_out", home, place, bytes, allocator))},
		&ir.Rebind{Where: c.Where, Var: v, Address: place})
}

// alignAllocations gives the alignment of an allocate clause, and of its allocator, to what the ALLOCATE statements in
// list allocate for some objects. The storage stays that of malloc, as DEALLOCATE may be anywhere.
func alignAllocations(c *ir.Clause, list []ir.Stmt, chosen func(object ir.Expr) bool) {
	ir.Replace(list, func(s ir.Stmt) ir.Stmt {
		a, ok := s.(*ir.Allocate)
		if !ok || !chosen(a.Object) {
			return s
		}
		align := ir.RuntimeStmt(a.At, "ferry_omp_align", ir.SiteOf(a.At), ir.Ask(ir.CellOf, a.Object), bytesOf(a.Object), ir.I64(c.Align), allocatorOf(c))
		var succeeded ir.Expr
		if a.Stat != nil {
			succeeded = ir.Negate(nonzero(a.Stat))
		}
		return block(a.At, append(stmts(a), when(a.At, succeeded, align)...)...)
	})
}

// alignChosen applies allocate clauses to an ALLOCATE statement. One without items is for the objects that no other names.
func alignChosen(clauses []*ir.Clause, statement []ir.Stmt) {
	for _, c := range clauses {
		alignAllocations(c, statement, func(object ir.Expr) bool {
			names := func(c *ir.Clause) bool {
				return ir.IsAmong(object, c.Args)
			}
			return names(c) || len(c.Args) == 0 && !slices.ContainsFunc(clauses, names)
		})
	}
}

// staticAlignment is what every static variable has.
const staticAlignment = 16

// ompAllocate lowers an allocate directive, whose Body is the rest of its scope.
func (p *pass) ompAllocate(d *ir.Directive, ctx context) (list []ir.Stmt) {
	c := d.Clauses[0]
	for _, item := range c.Args {
		switch v := ir.Root(item); {
		case v.IsStatic() && c.Align > staticAlignment:
			p.log.Unsupported(item.Span(), "aligning the static variable '%s' to more than %d bytes", v.Name, staticAlignment)
		case v.Is(ir.Shared):
			p.log.Unsupported(item.Span(), "an allocator for '%s', which an internal procedure uses,", v.Name)
		case !v.IsStatic():
			list = append(list, relocate(c, v)...)
		}
	}
	return append(list, p.list(d.Body, ctx)...)
}

// allocatesNext reports whether s is the older form of allocators: an allocate directive before an ALLOCATE statement.
func allocatesNext(s ir.Stmt) bool {
	d, ok := s.(*ir.Directive)
	return ok && leafOf(d) == directive.LeafOMPAllocate && (d.Arg(directive.OMPAllocate) == nil || ir.IsCell(d.Arg(directive.OMPAllocate)))
}

// allocateStatement carries out the directives of that form with which list starts.
func (p *pass) allocateStatement(list []ir.Stmt) {
	first := list[0].(*ir.Directive)
	var clauses []*ir.Clause
	for ; len(list) > 0 && allocatesNext(list[0]); list = list[1:] {
		clauses, list[0] = append(clauses, list[0].(*ir.Directive).Clauses...), block(first.At)
	}
	end := 0
	for end < len(list) && list[end].Span() == list[0].Span() {
		end++
	}
	if len(slices.Collect(ir.All[*ir.Allocate](list[:end]))) == 0 {
		p.log.Error(first.At, "%s without a list, or for an allocatable or a pointer, must be followed by an ALLOCATE statement", first.Def)
	}
	alignChosen(clauses, list[:end])
}

// placeCopies has the private copies that the allocate clauses of d name come from their allocators.
func (ps *privates) placeCopies(d *ir.Directive) {
	for c, item := range d.Items(directive.OMPAllocate) {
		switch v := ps.replacement(item); {
		case v == nil || v.Is(ir.IsPointer):
		case v.Is(ir.Allocatable):
			chosen := func(object ir.Expr) bool { return wholeVar(object) == v }
			alignAllocations(c, ps.setup, chosen)
			alignAllocations(c, d.Body, chosen)
		default:
			ps.setup = append(ps.setup, relocate(c, v)...)
		}
	}
}

// placeReductions has body run with the copies of some reduction items in the memory that the allocate clauses of d ask for.
func placeReductions(d *ir.Directive, items []ir.Reduction, body []ir.Stmt) []ir.Stmt {
	var moves []ir.Stmt
	for _, r := range items {
		if c := allocateClause(d, ir.Root(r.Shared)); c != nil {
			moves = append(moves, relocate(c, r.Private)...)
		}
	}
	if moves == nil || body == nil {
		return append(moves, body...)
	}
	return stmts(block(d.At, append(moves, block(d.At, body...))...))
}

// allocateClause returns the allocate clause of d that names a variable, or nil.
func allocateClause(d *ir.Directive, v *ir.Var) *ir.Clause {
	for c, item := range d.Items(directive.OMPAllocate) {
		if ir.Root(item) == v {
			return c
		}
	}
	return nil
}

// startAllocators makes those of a target's uses_allocators clauses, whose arguments are pairs of a variable and its traits.
func startAllocators(d *ir.Directive) {
	var list []ir.Stmt
	for _, c := range d.Clauses {
		if c.Kind != directive.OMPUsesAllocators {
			continue
		}
		for pair := range slices.Chunk(c.Args, 2) {
			handle, count, traits := pair[0], int64(0), pair[1]
			if traits.Rank() > 0 {
				count, traits = traits.Shape().Size(), ir.Ask(ir.AddressOf, traits)
			}
			made := ir.Runtime(c.At, "ferry_omp_init_allocator", ir.Int64, allocatorOf(c), i32(count), traits)
			list = append(list, ir.Set(c.At, handle, made), &ir.Defer{Where: c.Where, Body: stmts(ir.RuntimeStmt(c.At, "omp_destroy_allocator", handle))})
			addClause(d, directive.OMPPrivate, handle)
		}
	}
	if list != nil {
		d.Body = stmts(block(d.At, append(list, block(d.At, d.Body...))...))
	}
}
