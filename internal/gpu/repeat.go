package gpu

import (
	"slices"

	"ferry/internal/ir"
)

// A hostLoop is an abi.Loop: a serial loop whose kernels the host launches again for each turn.
type hostLoop struct {
	first, end      int
	trips           ir.Expr // as the host works it out, or nil
	tripsAt, turnAt int64
}

// splitCounted has each kernel in the loop work out the index from the number of the turn.
func (s *splitter) splitCounted(do *ir.Do) {
	index := ir.Named(do.Var)
	if _, whole := do.Var.(*ir.VarRef); !whole || !s.canSplit(do.Body) {
		s.addSerial(do)
		return
	}
	if index.Type.Category != ir.Integer || index.Is(ir.Target|ir.Shared) || index.IsStatic() {
		s.split(asWhile(do, ir.Truth(false)))
		return
	}
	loop := &hostLoop{}
	from, step := s.keep("from", do.From), s.keep("step", do.Step)
	trips := ir.TripCount(from, do.To, step)
	if loop.trips = s.values.onHost(trips); loop.trips == nil || s.guard != nil {
		trips, loop.tripsAt = s.askKernel(trips)
	}
	after := func(turns ir.Expr) ir.Expr {
		if turns = ir.As(index.Type, turns); step != nil {
			turns = ir.Times(turns, step)
		}
		return ir.Plus(from, turns)
	}
	turn, own := ir.Temp("turn", ir.Int64), ir.Temp(index.Name, index.Type)
	loop.turnAt = s.paramBytes
	s.addParam(param{KernelParam: ir.KernelParam{Var: turn, Inline: true}, runtimes: true})
	s.preamble, s.invariant[own] = append(s.preamble, declare(own), set(ref(own), after(ref(turn)))), true
	s.values.rename(do.Body, index, own)
	s.repeat(loop, do.Body)
	s.addSerial(set(do.Var, after(trips)))
}

func (s *splitter) splitWhile(while *ir.While) {
	if !s.canSplit(while.Body) {
		s.addSerial(while)
		return
	}
	var goesOn ir.Expr = ir.I64(1)
	if while.Cond != nil {
		goesOn = wordOf(while.Cond)
	}
	answer, offset := s.askKernel(goesOn)
	s.repeat(&hostLoop{tripsAt: offset}, stmts(block(while.Body...), set(answer, goesOn)))
}

// askKernel has the serial code leave an Int64 where the host can read it. It is 0 in a branch that is not taken.
func (s *splitter) askKernel(e ir.Expr) (answer ir.Expr, offset int64) {
	answer, offset = s.newBuffer("answer", ir.Int64)
	s.serial = append(s.serial, set(answer, ir.I64(0)))
	s.addSerial(set(answer, e))
	return answer, offset
}

func (s *splitter) repeat(loop *hostLoop, body []ir.Stmt) {
	s.endSerial()
	guard := s.guard
	s.guard, s.loops, loop.first = nil, append(s.loops, loop), len(s.steps)
	s.split(block(body...))
	s.endSerial()
	s.guard, loop.end = guard, len(s.steps)
}

// asWhile returns a loop like do that also ends, with the index as it is, once left holds.
func asWhile(do *ir.Do, left ir.Expr) *ir.Block {
	var code scope
	from, step := code.fixed("from", do.From), code.fixed("step", do.Step)
	trips := code.let("trips", ir.TripCount(from, do.To, step))
	if step == nil {
		step = ir.As(from.Type(), i32(1))
	}
	advance := when(ir.Negate(left), set(do.Var, combined(ir.Add, do.Var, step)), set(trips, ir.Minus(trips, ir.I64(1))))
	code.add(set(do.Var, from), while(ir.Pick(left, ir.Truth(false), less(ir.I64(0), trips)), block(do.Body...), advance))
	return block(code...)
}

// removeJumps turns the forward jumps around kernels, such as the EXIT of a time loop,
// into flags that skip what follows, since a jump cannot leave its kernel.
func removeJumps(list *[]ir.Stmt, jumps map[*ir.Label]int) {
	if !leadsToTeams(*list) {
		return
	}
	for _, s := range *list {
		if !is[*ir.Teams](s) {
			ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) { removeJumps(inner, jumps) }})
		}
	}
	for at := slices.IndexFunc(*list, is[*ir.Label]); at >= 0; at = slices.IndexFunc(*list, is[*ir.Label]) {
		before := (*list)[:at]
		e := escape{(*list)[at].(*ir.Label), ir.Temp("left", ir.Bool)}
		first := slices.IndexFunc(before, e.isIn)
		if jumpsIn(before)[e.to] < jumps[e.to] || first >= 0 && slices.ContainsFunc(before[first:], startsScope) {
			return
		}
		*list = slices.Concat(stmts(declare(e.left), set(ref(e.left), ir.Truth(false))), e.list(before), (*list)[at+1:])
	}
}

func startsScope(s ir.Stmt) bool { return is[*ir.Declare](s) || is[*ir.Defer](s) || is[*ir.Rebind](s) }

// An escape is the jumps to one label, and the flag that replaces them.
type escape struct {
	to   *ir.Label
	left *ir.Var
}

func (e escape) isIn(s ir.Stmt) bool { return jumpsIn(stmts(s))[e.to] > 0 }

func (e escape) list(list []ir.Stmt) []ir.Stmt {
	at := slices.IndexFunc(list, e.isIn)
	if at < 0 {
		return list
	}
	return slices.Concat(list[:at], stmts(e.stmt(list[at]), when(ir.Negate(ref(e.left)), e.list(list[at+1:])...)))
}

func (e escape) stmt(s ir.Stmt) ir.Stmt {
	labelled := false
	ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) { labelled = labelled || slices.ContainsFunc(*inner, is[*ir.Label]) }})
	if labelled || !leadsToTeams(stmts(s)) {
		return e.withinKernel(s)
	}
	ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) { *inner = e.list(*inner) }})
	switch s := s.(type) {
	case *ir.Do:
		return asWhile(s, ref(e.left))
	case *ir.While:
		if s.Cond == nil {
			s.Cond = ir.Truth(true)
		}
		s.Cond = ir.Pick(ref(e.left), ir.Truth(false), ir.As(ir.Bool, s.Cond))
	}
	return s
}

// withinKernel has the jumps in s raise the flag and go only to its end.
func (e escape) withinKernel(s ir.Stmt) ir.Stmt {
	end := &ir.Label{Name: e.to.Name}
	whole := block(s, end)
	ir.Replace(whole.Body, func(s ir.Stmt) ir.Stmt {
		if jump, ok := s.(*ir.Goto); ok && jump.To == e.to {
			return block(set(ref(e.left), ir.Truth(true)), &ir.Goto{To: end})
		}
		return s
	})
	return whole
}
