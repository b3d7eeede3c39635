package loops

import (
	"slices"

	"ferry/internal/ir"
)

// addCopies makes an array like v with the lanes as its first dimension. It is not Synthetic, since lanes never share an element.
func (b *builder) addCopies(v *ir.Var) {
	copies := &ir.Var{Name: v.Name, At: v.At, Type: v.Type, Dims: []ir.Dim{{Lower: ir.I64(0), Upper: ir.I64(b.width - 1)}}}
	b.copies[v] = copies
	if b.splitsParts(v) {
		copies.Type, copies.Dims = v.Type.Part(), append(copies.Dims, ir.Dim{Lower: ir.I64(0), Upper: ir.I64(1)})
	}
	for d := range v.Dims {
		whole := ir.Ref(b.At, v)
		lower := ir.LowerBound(whole, d)
		copies.Dims = append(copies.Dims, ir.Dim{Lower: lower, Upper: ir.Plus(lower, ir.Minus(ir.Extent(whole, d), ir.I64(1)))})
	}
	if list := b.declared[v]; list != nil {
		at := slices.IndexFunc(*list, func(s ir.Stmt) bool { d, ok := s.(*ir.Declare); return ok && d.Var == v })
		*list = slices.Insert(*list, at+1, b.declare(copies))
	}
}

// splitsParts reports whether the real parts of a complex scalar's copies can lie together, so that a mask needs no gather.
func (b *builder) splitsParts(v *ir.Var) bool {
	splits := v.Type.Category == ir.Complex && v.Rank() == 0
	for call := range ir.All[*ir.CallStmt](b.body) {
		splits = splits && !mentions([]ir.Stmt{call}, v)
	}
	return splits
}

// part returns a part of one lane's copy of e, or nil if e is not a variable that has been split.
func (b *builder) part(e, lane ir.Expr, imaginary bool) ir.Expr {
	ref, ok := e.(*ir.VarRef)
	if !ok || b.copies[ref.Var] == nil || b.copies[ref.Var].Type.Same(ref.Of) {
		return nil
	}
	which := ir.I64(0)
	if imaginary {
		which = ir.I64(1)
	}
	return ir.Element(ir.Ref(ref.At, b.copies[ref.Var]), lane, which)
}

// partByPart returns what does the same as s, but sets no variable that has been split as a whole.
func (b *builder) partByPart(s ir.Stmt) ir.Stmt {
	set, ok := s.(*ir.Assign)
	if !ok || b.part(set.To, ir.I64(0), false) == nil {
		return s
	}
	value := ir.Ref(set.At, ir.Temp("value", set.To.Type()))
	block := &ir.Block{Where: set.Where, Body: []ir.Stmt{b.declare(value.Var), ir.Set(set.At, value, set.From)}}
	for _, imaginary := range []bool{false, true} {
		block.Body = append(block.Body, ir.Set(set.At, ir.PartOf(set.To, imaginary), ir.PartOf(value, imaginary)))
	}
	return block
}

// exchange copies one lane's value to v or, if lane is nil, that of v to every lane.
func (b *builder) exchange(v *ir.Var, lane ir.Expr) ir.Stmt {
	copies, loop := ir.Ref(b.At, b.copies[v]), &ir.Loop{Where: b.Where}
	whole := ir.Ref(b.At, v)
	at := make([]ir.Expr, v.Rank()+1)
	for d := range slices.Backward(at) {
		r := ir.Range{Var: ir.Temp("i", ir.Int64), From: ir.I64(0), To: ir.Minus(ir.Extent(copies, d), ir.I64(1))}
		if d == 0 && lane != nil {
			r.From, r.To = lane, lane
		}
		at[d], loop.Ranges = ir.Ref(b.At, r.Var), append(loop.Ranges, r)
	}
	copyValue := func(to, from ir.Expr) {
		if lane != nil {
			to, from = from, to
		}
		loop.Body = append(loop.Body, ir.Set(b.At, to, from))
	}
	if b.part(whole, at[0], false) == nil {
		copyValue(ir.ElementAt(copies, at), ir.ElementAt(whole, at[1:]))
		return loop
	}
	for _, imaginary := range []bool{false, true} {
		copyValue(b.part(whole, at[0], imaginary), ir.PartOf(whole, imaginary))
	}
	return loop
}
