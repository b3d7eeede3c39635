package loops

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/source"
)

// builder writes the loop over blocks of lanes.
type builder struct {
	*nest
	ir.Where
	width int64
	// wholeBlocks says that every block has all its lanes, so that LLVM unrolls the loops over them.
	wholeBlocks bool
	copies      map[*ir.Var]*ir.Var
	from, to    *ir.VarRef // the limits of the loop
	first, last *ir.VarRef // indices of the present block
}

// fitsInBlocks reports whether a builder can count through a range.
func fitsInBlocks(r ir.Range) bool {
	return (r.Step == nil || ir.IsInt(r.Step, 1)) && r.Var.Type.Kind <= ir.Int64.Kind
}

func (n *nest) newBuilder(at source.Span, width int64) *builder {
	b := &builder{nest: n, Where: ir.At(at), width: width, copies: map[*ir.Var]*ir.Var{}}
	b.from, b.to, b.first, b.last = b.newIndex("from"), b.newIndex("to"), b.newIndex("first"), b.newIndex("last")
	return b
}

func (b *builder) newIndex(name string) *ir.VarRef { return ir.Ref(b.At, ir.Temp(name, b.index.Type)) }

func (n *nest) buildWide(loop *ir.Loop, width int64) ir.Stmt {
	b, last := n.newBuilder(loop.At, width), len(loop.Ranges)-1
	return &ir.Block{Where: b.Where, Body: append(b.limits(loop.Ranges[last]), b.allBlocks(loop.Ranges[:last])...)}
}

func (b *builder) limits(r ir.Range) []ir.Stmt {
	return []ir.Stmt{b.declare(b.from.Var), ir.Set(b.At, b.from, r.From), b.declare(b.to.Var), ir.Set(b.At, b.to, r.To)}
}

func (b *builder) trips() ir.Expr { return tripsBetween(b.from, b.to) }

// tripsBetween compares first, since the limits of an empty loop may be too far apart to subtract.
func tripsBetween(from, to ir.Expr) ir.Expr {
	return ir.Pick(ir.Binary(ir.LessEqual, from, to), ir.TripCount(from, to, nil), ir.I64(0))
}

// allBlocks covers the whole range, so that the last block may be short.
func (b *builder) allBlocks(outer []ir.Range) []ir.Stmt {
	count := ir.Binary(ir.Div, ir.Plus(b.trips(), ir.I64(b.width-1)), ir.I64(b.width))
	return b.blocks(outer, count, ir.Binary(ir.Rem, ir.Minus(ir.As(ir.Int64, b.to), ir.As(ir.Int64, b.from)), ir.I64(b.width)))
}

// blocks returns the statements that run count blocks, within the outer ranges.
func (b *builder) blocks(outer []ir.Range, count, lastLane ir.Expr) []ir.Stmt {
	var before, after []ir.Stmt
	exposed := exposedIn(b.body)
	for _, v := range b.wide {
		b.addCopies(v)
		if b.declared[v] == nil {
			// Every lane starts with the value that the variable has, and the last leaves it one.
			if before = append(before, b.declare(b.copies[v])); slices.Contains(exposed, v) || !isReplacedBy(b.body, v) {
				before = append(before, b.exchange(v, nil))
			}
			after = append(after, b.exchange(v, lastLane))
		}
	}
	for _, r := range b.runs {
		b.overLanes(r)
	}
	block := ir.Ref(b.At, ir.Temp("block", ir.Int64))
	start := ir.Plus(ir.As(ir.Int64, b.from), ir.Times(block, ir.I64(b.width)))
	end := ir.Plus(start, ir.Binary(ir.Min, ir.I64(b.width-1), ir.Minus(ir.As(ir.Int64, b.to), start)))
	blocks := &ir.Loop{
		Where: b.Where, Ranges: append(slices.Clone(outer), ir.Range{Var: block.Var, From: ir.I64(0), To: ir.Minus(count, ir.I64(1))}),
		Body: append([]ir.Stmt{
			b.declare(b.first.Var), ir.Set(b.At, b.first, ir.As(b.index.Type, start)),
			b.declare(b.last.Var), ir.Set(b.At, b.last, ir.As(b.index.Type, end)),
		}, b.body...),
	}
	return append(before, blocks, &ir.If{Where: b.Where, Cond: ir.Binary(ir.LessEqual, b.from, b.to), Then: after})
}

func (b *builder) declare(v *ir.Var) ir.Stmt { return &ir.Declare{Where: b.Where, Var: v} }

// overLanes puts a run in a loop of its own.
func (b *builder) overLanes(r *run) {
	counter := b.newIndex(b.index.Name)
	lanes := ir.Range{Var: counter.Var, From: b.first, To: b.last}
	index, lane := ir.Expr(counter), ir.Subscript{Index: ir.Minus(ir.As(ir.Int64, counter), ir.As(ir.Int64, b.first))}
	if b.wholeBlocks {
		lanes.From, lanes.To = ir.Int(counter.Of, 0), ir.Int(counter.Of, b.width-1)
		index, lane.Index = ir.Plus(b.first, counter), ir.As(ir.Int64, counter)
	}
	var rewrite func(ir.Expr) ir.Expr
	rewrite = func(e ir.Expr) ir.Expr {
		switch e := e.(type) {
		case *ir.VarRef:
			if e.Var == b.index {
				return index
			}
			if re := b.part(e, lane.Index, false); re != nil {
				return ir.Apply(e.At, ir.MakeComplex, e.Of, re, b.part(e, lane.Index, true))
			}
			if copies := b.copies[e.Var]; copies != nil && e.Rank() == 0 {
				return ir.Subscripted(e.At, ir.Ref(e.At, copies), []ir.Subscript{lane})
			}
		case *ir.Part:
			if part := b.part(e.Base, lane.Index, e.Imaginary); part != nil {
				return part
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
	ir.Replace(r.Body, b.partByPart)
	ir.EachExpr(r.Body, func(e *ir.Expr) { *e = rewrite(*e) })
	loop := &ir.Loop{Where: r.Where, Ranges: []ir.Range{lanes}, Independent: !b.wholeBlocks && !b.keepsOrder, Body: r.Body}
	if _, masked := r.loop.(*ir.While); masked {
		loop.Advice = ir.Vectorize
	}
	r.Body = []ir.Stmt{loop}
}

// newVariable appends the declaration of a temporary that starts with a value.
func newVariable(list *[]ir.Stmt, at source.Span, name string, value ir.Expr) ir.Expr {
	v := ir.Ref(at, ir.Temp(name, value.Type()))
	*list = append(*list, &ir.Declare{Where: ir.At(at), Var: v.Var}, ir.Set(at, v, value))
	return v
}
