package loops

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	// tileSide is so small that a tile's columns stay in the nearest cache even if they are a power of two apart.
	tileSide = 8
	// leastTiled is the side of the smallest matrix that needs tiles.
	leastTiled = 256
)

// Tile makes each independent nest that transposes run in square tiles, so that it uses the whole of each cache line
// that it fetches. It comes before threads share the nests out.
func Tile(p *ir.Proc, log *diag.Log) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := s.(*ir.Loop)
		if !ok || !mayTile(loop) || !transposes(loop) {
			return s
		}
		copied, ok := inlined([]ir.Stmt{loop}, p)
		if !ok {
			return s
		}
		large := *loop
		large.Ranges, large.Body = copied[0].(*ir.Loop).Ranges, copied[0].(*ir.Loop).Body
		isLarge := func(r ir.Range) ir.Expr {
			return ir.Binary(ir.GreaterEqual, ir.TripCount(r.From, r.To, nil), ir.I64(leastTiled))
		}
		last := len(loop.Ranges) - 1
		log.Remark(loop.At, "long loops run in tiles of %d by %[1]d", tileSide)
		return &ir.If{
			Where: loop.Where, Cond: ir.Binary(ir.And, isLarge(loop.Ranges[last-1]), isLarge(loop.Ranges[last])),
			Then: []ir.Stmt{tiled(&large)}, Else: []ir.Stmt{loop},
		}
	})
}

func mayTile(loop *ir.Loop) bool {
	plain := loop.Independent && isSharedInBlocks(loop) && loop.Last == nil
	if !plain || len(loop.Ranges) < 2 || hasInnerWork(loop.Body) || !isStraightforward(loop.Body) {
		return false
	}
	for _, r := range loop.Ranges[len(loop.Ranges)-2:] {
		trips, constant := ir.IntValue(ir.TripCount(r.From, r.To, r.Step))
		if constant && trips < leastTiled || r.Step != nil && !ir.IsInt(r.Step, 1) || r.Var.Type.Kind > 8 {
			return false
		}
	}
	// A scalar from outside may carry something from one iteration to the next.
	own := map[*ir.Var]bool{}
	for d := range ir.All[*ir.Declare](loop.Body) {
		own[d.Var] = true
	}
	for v := range assigned(loop.Body) {
		if !own[v] && v.Rank() == 0 && v.Type.IsValue() && !v.Is(ir.Accumulator) {
			return false
		}
	}
	return true
}

// transposes reports whether each of the two innermost indices is the first subscript of an element that also has the other.
func transposes(loop *ir.Loop) bool {
	outer, inner := loop.Ranges[len(loop.Ranges)-2].Var, loop.Ranges[len(loop.Ranges)-1].Var
	var leads [2]bool
	eachExpr(loop.Body, func(e ir.Expr) bool {
		if element, ok := e.(*ir.Index); ok && len(element.Subs) > 1 && ir.Uses(e, outer) && ir.Uses(e, inner) {
			first := element.Subs[0].Index
			leads[0] = leads[0] || ir.Uses(first, outer) && !ir.Uses(first, inner)
			leads[1] = leads[1] || ir.Uses(first, inner) && !ir.Uses(first, outer)
		}
		return true
	})
	return leads[0] && leads[1]
}

func tiled(loop *ir.Loop) ir.Stmt {
	at, last := loop.At, len(loop.Ranges)-1
	block := &ir.Block{Where: loop.Where}
	pin := func(list *[]ir.Stmt, v *ir.Var, value ir.Expr) ir.Expr {
		*list = append(*list, &ir.Declare{Where: loop.Where, Var: v}, ir.Set(at, ir.Ref(at, v), value))
		return ir.Ref(at, v)
	}
	side, one := ir.I64(tileSide), ir.I64(1)
	for d := last; d >= last-1; d-- {
		r := loop.Ranges[d]
		from := pin(&block.Body, ir.Temp("from", ir.Int64), ir.As(ir.Int64, r.From))
		trips := pin(&block.Body, ir.Temp("trips", ir.Int64), ir.TripCount(from, r.To, nil))
		tile, step := ir.Temp("tile", ir.Int64), ir.Temp("step", ir.Int64)
		position := ir.Plus(ir.Times(ir.Ref(at, tile), side), ir.Ref(at, step))
		var inside []ir.Stmt
		pin(&inside, r.Var, ir.As(r.Var.Type, ir.Plus(from, position)))
		loop.Body = []ir.Stmt{&ir.Loop{
			Where: loop.Where, Ranges: []ir.Range{{Var: step, From: ir.I64(0), To: ir.I64(tileSide - 1)}},
			Body: []ir.Stmt{&ir.If{Where: loop.Where, Cond: ir.Binary(ir.Less, position, trips), Then: slices.Concat(inside, loop.Body)}},
		}}
		loop.Ranges[d] = ir.Range{Var: tile, From: ir.I64(0), To: ir.Minus(ir.Binary(ir.Div, ir.Plus(trips, ir.Minus(side, one)), side), one)}
	}
	loop.Independent, loop.Levels = false, loop.Levels&^ir.AcrossLanes
	block.Body = append(block.Body, loop)
	return block
}
