package widen

import (
	"slices"

	"ferry/internal/ir"
)

// builder writes the loop over blocks of lanes.
type builder struct {
	*nest
	ir.Where
	width       int64
	copies      map[*ir.Var]*ir.Var
	first, last *ir.VarRef // indices of the present block
}

func (n *nest) build(width int64) ir.Stmt {
	b := &builder{nest: n, Where: n.loop.Where, width: width, copies: map[*ir.Var]*ir.Var{}}
	outer, across := n.loop.Ranges[:len(n.loop.Ranges)-1], n.loop.Ranges[len(n.loop.Ranges)-1]
	b.first, b.last = ir.Ref(b.At, ir.Temp("first", n.index.Type)), ir.Ref(b.At, ir.Temp("last", n.index.Type))
	from, to := ir.Ref(b.At, ir.Temp("from", n.index.Type)), ir.Ref(b.At, ir.Temp("to", n.index.Type))
	before := []ir.Stmt{b.declare(from.Var), ir.Set(b.At, from, across.From), b.declare(to.Var), ir.Set(b.At, to, across.To)}
	var after []ir.Stmt
	for _, v := range n.wide {
		b.addCopies(v)
		if n.declared[v] == nil {
			// Every lane starts with the value that the variable has, and the last leaves it one.
			before = append(before, b.declare(b.copies[v]), b.exchange(v, nil))
			after = append(after, b.exchange(v, ir.Binary(ir.Rem, ir.Minus(ir.As(ir.Int64, to), ir.As(ir.Int64, from)), ir.I64(width))))
		}
	}
	for _, r := range n.runs {
		b.overLanes(r)
	}
	block := ir.Ref(b.At, ir.Temp("block", ir.Int64))
	start := ir.Plus(ir.As(ir.Int64, from), ir.Times(block, ir.I64(width)))
	end := ir.Binary(ir.Min, ir.Plus(start, ir.I64(width-1)), ir.As(ir.Int64, to))
	count := ir.Binary(ir.Div, ir.Plus(ir.TripCount(from, to, nil), ir.I64(width-1)), ir.I64(width))
	blocks := &ir.Loop{
		Where: b.Where, Ranges: append(slices.Clone(outer), ir.Range{Var: block.Var, From: ir.I64(0), To: ir.Minus(count, ir.I64(1))}),
		Body: append([]ir.Stmt{
			b.declare(b.first.Var), ir.Set(b.At, b.first, ir.As(n.index.Type, start)),
			b.declare(b.last.Var), ir.Set(b.At, b.last, ir.As(n.index.Type, end)),
		}, n.body...),
	}
	ran := &ir.If{Where: b.Where, Cond: ir.Binary(ir.LessEqual, from, to), Then: after}
	return &ir.Block{Where: b.Where, Body: append(before, blocks, ran)}
}

func (b *builder) declare(v *ir.Var) ir.Stmt { return &ir.Declare{Where: b.Where, Var: v} }

// addCopies makes an array like v with the lanes as its first dimension. It is not Synthetic, since lanes never share an element.
func (b *builder) addCopies(v *ir.Var) {
	copies := &ir.Var{Name: v.Name, At: v.At, Type: v.Type, Dims: []ir.Dim{{Lower: ir.I64(0), Upper: ir.I64(b.width - 1)}}}
	b.copies[v] = copies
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

// exchange copies one lane's value to v or, if lane is nil, that of v to every lane.
func (b *builder) exchange(v *ir.Var, lane ir.Expr) ir.Stmt {
	copies, loop := ir.Ref(b.At, b.copies[v]), &ir.Loop{Where: b.Where}
	at := make([]ir.Expr, copies.Rank())
	for d := range slices.Backward(at) {
		r := ir.Range{Var: ir.Temp("i", ir.Int64), From: ir.I64(0), To: ir.Minus(ir.Extent(copies, d), ir.I64(1))}
		if d == 0 && lane != nil {
			r.From, r.To = lane, lane
		}
		at[d], loop.Ranges = ir.Ref(b.At, r.Var), append(loop.Ranges, r)
	}
	to, from := ir.ElementAt(copies, at), ir.ElementAt(ir.Ref(b.At, v), at[1:])
	if lane != nil {
		to, from = from, to
	}
	loop.Body = []ir.Stmt{ir.Set(b.At, to, from)}
	return loop
}

// overLanes puts a run in a loop of its own.
func (b *builder) overLanes(r *run) {
	index := ir.Ref(b.At, ir.Temp(b.index.Name, b.index.Type))
	lane := ir.Subscript{Index: ir.Minus(ir.As(ir.Int64, index), ir.As(ir.Int64, b.first))}
	var rewrite func(ir.Expr) ir.Expr
	rewrite = func(e ir.Expr) ir.Expr {
		switch e := e.(type) {
		case *ir.VarRef:
			if e.Var == b.index {
				return index
			}
			if copies := b.copies[e.Var]; copies != nil && e.Rank() == 0 {
				return ir.Subscripted(e.At, ir.Ref(e.At, copies), []ir.Subscript{lane})
			}
		case *ir.Index:
			if copies := b.copies[ir.Named(e.Base)]; copies != nil {
				subs := ir.MapOperands(e, rewrite).(*ir.Index).Subs
				return ir.Subscripted(e.At, ir.Ref(e.At, copies), append([]ir.Subscript{lane}, subs...))
			}
		default:
		}
		return ir.MapOperands(e, rewrite)
	}
	ir.EachExpr(r.Body, func(e *ir.Expr) { *e = rewrite(*e) })
	r.Body = []ir.Stmt{&ir.Loop{Where: r.Where, Ranges: []ir.Range{{Var: index.Var, From: b.first, To: b.last}}, Independent: true, Body: r.Body}}
}
