package codegen

import (
	"fmt"
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// binding is how one function reaches a variable.
type binding struct {
	// place is settled. Of a pointer or allocatable it holds only a length that the cell does not.
	place
	cell    llvm.Value
	present llvm.Value // of an optional dummy
	// depth counts the independent loops whose iterations share the variable.
	depth int
}

// private is the depth of a variable that each iteration may be reusing for itself.
const private = 1 << 30

func (b *binding) clone() *binding {
	other := *b
	other.dims = slices.Clone(b.dims)
	return &other
}

// locals lists the values in b that another function would have to be given.
func (b *binding) locals() []*llvm.Value {
	values := []*llvm.Value{&b.cell, &b.present, &b.anyRank}
	for _, l := range b.lazies() {
		values = append(values, &l.value)
	}
	return slices.DeleteFunc(values, func(v *llvm.Value) bool { return !v.IsLocal() })
}

func (g *gen) binding(v *ir.Var) *binding {
	b := g.vars[v]
	if b != nil {
		return b
	}
	switch {
	case g.code.Ambient[v] != "":
		g.AtEntry(func() { b = g.bindAmbient(v) })
	case v.IsStatic():
		g.AtEntry(func() { b = g.bindAt(v, g.staticAddress(v)) })
	case g.frames[g.owner.Host].holds(v):
		g.AtEntry(func() { b = g.fromFrame(v) })
	default:
		panic(fmt.Sprintf("%s is used outside its scope", v.Name))
	}
	g.vars[v] = b
	g.describeOuter(v, b)
	return b
}

// bindAt binds a variable of constant size.
func (g *gen) bindAt(v *ir.Var, address llvm.Value) *binding {
	if v.IsIndirect() {
		return &binding{cell: address}
	}
	return &binding{place: g.fixedAt(v, address)}
}

func (g *gen) data(v *ir.Var, b *binding) place {
	if !b.cell.IsSet() {
		return b.place
	}
	p := g.throughCell(v, b.cell)
	if b.elemBytes.value.IsSet() {
		p.elemBytes = b.elemBytes
	}
	return p
}

// cell returns the address of a pointer or allocatable itself.
func (g *gen) cell(e ir.Expr) llvm.Value {
	if part, ok := e.(*ir.Component); ok {
		return g.fieldAddress(g.locate(part.Base), part)
	}
	return g.binding(e.(*ir.VarRef).Var).cell
}

// bind makes b the meaning of v until the current scope ends.
func (g *gen) bind(v *ir.Var, b *binding) {
	s := g.scopes[len(g.scopes)-1]
	s.hidden = append(s.hidden, hiddenBinding{v, g.vars[v]})
	g.vars[v] = b
	g.describeLocal(v, b)
}

func (g *gen) associate(s *ir.Associate) {
	v := s.Var
	p := g.bounded(s.Selector)
	if p.anyRank.IsSet() && v.Form != ir.AssumedRank {
		p = g.withRank(p, v, ir.IsCell(s.Selector))
	}
	if p.table.value.IsSet() || !v.Type.Class {
		p.typ = v.Type
	} else {
		p.typ, p.table = v.Type, known(g.typeOf(p.typ))
	}
	if hasFixedSize(v.Type) {
		p.elemBytes, p.table = word(layout.Size(v.Type)), lazy{}
	}
	b := &binding{place: g.settle(p), depth: g.depthOf(s.Selector)}
	if v.IsIndirect() {
		b = &binding{cell: g.cell(s.Selector), depth: b.depth}
	}
	g.inScope(s.Body, func() {
		g.bind(v, b)
		g.stmts(s.Body)
	})
}

// withRank views an assumed-rank object as having the rank of v.
func (g *gen) withRank(p place, v *ir.Var, ownBounds bool) place {
	for i := range v.Rank() {
		p.dims = append(p.dims, dimOf(p.anyRank, i))
	}
	p.anyRank = llvm.Value{}
	if v.Form == ir.AssumedSize {
		p.dims[0] = dim{word(1), word(-1), p.elemBytes}
	}
	if ownBounds {
		return p
	}
	return p.withLowers(1)
}

func (g *gen) depthOf(e ir.Expr) int {
	root := ir.Root(e)
	if root == nil || root.Is(ir.Synthetic) && root.Storage != ir.Associated {
		return private
	}
	return g.binding(root).depth
}

func (g *gen) rebind(s *ir.Rebind) {
	address := g.scalar(s.Address)
	b := g.binding(s.Var).clone()
	if b.cell.IsSet() {
		moved := func() llvm.Value {
			cell := g.copyCell(s.Var, b.cell)
			g.Store(address, cell, layout.BaseOffset)
			return cell
		}
		if s.KeepsCell {
			b.cell = g.ChooseOne(g.Compare("eq", g.Load(llvm.Ptr, b.cell, layout.BaseOffset), address), func() llvm.Value { return b.cell }, moved)
		} else {
			b.cell = moved()
		}
	} else {
		b.base = known(address)
	}
	g.bind(s.Var, b)
}

func (g *gen) copyCell(v *ir.Var, cell llvm.Value) llvm.Value {
	size, used := layout.CellSize(v), llvm.Word(layout.CellSize(v))
	if v.Form == ir.AssumedRank {
		size, used = size+layout.MaxRank*layout.DimBytes, g.Add(used, g.dimsBytes(g.rankIn(cell)))
	}
	other := g.Alloca(size, layout.Word)
	g.Move(other, cell, used)
	return other
}
