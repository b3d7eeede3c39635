package codegen

import (
	"fmt"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/llvm"
)

func (g *gen) stmt(s ir.Stmt) {
	if _, isDeclare := s.(*ir.Declare); !isDeclare {
		g.moveTo(s.Span())
		g.limitBlock()
	}
	switch s.(type) {
	case *ir.Do, *ir.While, *ir.Loop:
		g.loops++
		defer func() { g.loops-- }()
	}
	switch s := s.(type) {
	case *ir.Block:
		g.stmts(s.Body)
	case *ir.Declare:
		g.declareIn(s.Var, s.Room)
	case *ir.Defer:
		g.deferred(s)
	case *ir.Associate:
		g.associate(s)
	case *ir.Rebind:
		g.rebind(s)
	case *ir.If:
		g.ifStmt(s)
	case *ir.Switch:
		g.switchStmt(s)
	case *ir.Do:
		g.doLoop(s)
	case *ir.While:
		g.whileLoop(s)
	case *ir.Loop:
		g.nest(s, s.Ranges)
	case *ir.Label:
		g.Start(g.block(s))
		g.tangled = g.tangled || s.Tangled
	case *ir.Goto:
		g.jump(s.To)
	case *ir.CallStmt:
		g.call(s.Call, s.Result)
	case *ir.Assign:
		g.assign(s)
	case *ir.PointAt:
		g.pointAt(s)
	case *ir.Allocate:
		g.allocateStmt(s)
	case *ir.Deallocate:
		g.deallocate(s)
	case *ir.Atomic:
		g.atomic(s)
	case *ir.Fence:
		if s.Streams {
			g.Intrinsic("x86.sse.sfence", llvm.Void)
		} else {
			g.fence()
		}
	case *ir.Stream:
		g.stream(s)
	case *ir.Move:
		g.move(s)
	case *ir.Prefetch:
		g.Prefetch(g.get(g.locate(s.Element).base), s.Bytes)
	case *ir.Outline:
		g.outline(s)
	default:
		panic(fmt.Sprintf("%T has not been lowered", s))
	}
}

func (g *gen) limitBlock() {
	if !g.gpu {
		g.LimitBlock(g.loops > 0)
	}
}

func (g *gen) ifStmt(s *ir.If) {
	// Even unoptimized code must not call what a constant rules out, which may not exist.
	if known, ok := s.Cond.(*ir.LogicalConst); ok {
		live, dead := s.Then, s.Else
		if !known.Value {
			live, dead = dead, live
		}
		if !hasLabel(dead) {
			g.stmts(live)
			return
		}
	}
	var otherwise func()
	if len(s.Else) > 0 {
		otherwise = func() { g.stmts(s.Else) }
	}
	cond := g.scalar(s.Cond)
	g.branched = true
	g.keepApart(exprsOf(s.Then), exprsOf(s.Else))
	if s.Seldom {
		cond = g.Intrinsic("expect.i1", llvm.I1, cond, llvm.Bool(false))
	}
	g.If(cond, func() { g.stmts(s.Then) }, otherwise)
}

func hasLabel(list []ir.Stmt) bool {
	for range ir.All[*ir.Label](list) {
		return true
	}
	return false
}

func (g *gen) switchStmt(s *ir.Switch) {
	value := g.scalar(s.Value)
	blocks := make([]llvm.Block, len(s.Cases))
	var singles strings.Builder
	for i, c := range s.Cases {
		blocks[i] = g.NewBlock()
		for _, r := range c.Ranges {
			if r.Low != nil && ir.SameExpr(r.Low, r.High) {
				singles.WriteString(g.Format(" #, label #", g.scalar(r.Low), blocks[i]))
				continue
			}
			next := g.NewBlock()
			g.Branch(g.inRange(value, r), blocks[i], next)
			g.Start(next)
		}
	}
	otherwise, done := g.NewBlock(), g.NewBlock()
	g.End("switch #, label # [#]", value, otherwise, singles.String())
	for i, c := range s.Cases {
		g.Start(blocks[i])
		g.stmts(c.Body)
		g.Jump(done)
	}
	g.Start(otherwise)
	g.stmts(s.Default)
	g.Start(done)
}

func (g *gen) inRange(value llvm.Value, r ir.CaseRange) llvm.Value {
	inside := llvm.Bool(true)
	if r.Low != nil {
		inside = g.Compare("sle", g.scalar(r.Low), value)
	}
	if r.High != nil {
		inside = g.And(inside, g.Compare("sle", value, g.scalar(r.High)))
	}
	return inside
}
