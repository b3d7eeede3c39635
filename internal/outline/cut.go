package outline

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/ir"
)

// The weights that guide the cuts.
const (
	// largeWeight is the most that a list of statements may have and stay whole. It is that of some 2,000 short assignments.
	largeWeight = 20_000
	pieceWeight = 4_000
	leastWeight = 400 // of a piece
	callWeight  = 20  // of what takes the place of a piece
)

// A nest of more than mostDepth loops is cut at every pieceDepth levels.
const (
	mostDepth  = 48
	pieceDepth = 8
)

// mostExits is how many labels outside a piece it may jump to.
const mostExits = 32

// A load is what matters about some statements for making a piece of them.
type load struct {
	weight int
	height int // of their deepest nest of loops
	own    stretch
	// entered takes in the statements, and the jumps to their labels.
	entered stretch
	pinned  bool // they must stay in the procedure's own function
}

func (l *load) add(m load) {
	*l = load{l.weight + m.weight, max(l.height, m.height), l.own.with(m.own), l.entered.with(m.entered), l.pinned || m.pinned}
}

type cutter struct {
	proc   *ir.Proc
	log    *diag.Log
	depth  int // loops around
	count  int // statements met
	jumps  map[*ir.Label]stretch
	pieces int
}

// Cut makes Outlines of runs of statements in a very large procedure, since the cost of
// many of LLVM's optimizations grows with the square of a function's size. Run must follow.
func Cut(p *ir.Proc, log *diag.Log) {
	var z size
	if z.add(&p.Body); z.longestLoop > mostInLoop {
		localize(p)
		inStages(p.Body, z.isTooLarge(), log)
		z = size{}
		z.add(&p.Body)
	}
	cuts := z.isTooLarge() || z.deepest > mostDepth
	if cuts {
		cut(p, log)
	}
	if cuts || z.variables > manyVariables {
		localize(p)
	}
}

func cut(p *ir.Proc, log *diag.Log) {
	divide(p.Body)
	c := &cutter{proc: p, log: log, jumps: jumpsOf(p.Body)}
	if c.list(&p.Body); c.pieces > 0 {
		log.Remark(p.At, "this procedure is very large, so it is optimized in %d pieces", c.pieces+1)
	}
}

func (c *cutter) stmt(s ir.Stmt) load {
	c.count++
	here := stretch{c.count, c.count}
	l := load{weight: ownWeight(s), own: here, entered: here}
	loops := 0
	if isLoop(s) {
		loops = 1
	}
	c.depth += loops
	ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) {
		if len(*list) > 0 {
			l.add(c.list(list))
		}
	}})
	c.depth, l.height = c.depth-loops, l.height+loops
	switch s := s.(type) {
	case *ir.Label:
		l.entered = c.jumps[s]
	case *ir.Declare:
		l.pinned = s.Var.Storage == ir.Dummy || s.Var == c.proc.Result || s.Var.Is(ir.Shared)
	case *ir.Outline:
		if s.Fork != nil {
			l.weight = loopWeight
		} else if s.Piece {
			l.weight = callWeight
		}
	}
	return l
}

// list cuts a list, which is not empty, if it is still large when those inside it have been cut.
func (c *cutter) list(list *[]ir.Stmt) load {
	loads := make([]load, len(*list))
	for i, s := range *list {
		if loads[i] = c.stmt(s); isLoop(s) {
			c.limitDepth(&(*list)[i], &loads[i])
		}
	}
	total := loads[0]
	for _, l := range loads[1:] {
		total.add(l)
	}
	if total.weight <= largeWeight {
		return total
	}
	var kept []ir.Stmt
	for rest := *list; len(rest) > 0; {
		n, weight := nextRun(rest, loads)
		run := rest[:n:n]
		if weight >= leastWeight {
			if piece := pieceOf(run); piece != nil {
				run, total.weight = piece, total.weight-weight+callWeight
				c.pieces++
			} else {
				total.pinned = true // so that no list around searches them again
			}
		}
		kept, rest, loads = append(kept, run...), rest[n:], loads[n:]
	}
	if *list = kept; untangle(list) {
		c.log.Remark(kept[0].Span(), "very many loops made of jumps cross each other, so they are not optimized")
		total.pinned = true
	}
	return total
}

// limitDepth makes a piece of every few levels of a very deep nest, since LLVM goes through each loop again for each around it.
func (c *cutter) limitDepth(loop *ir.Stmt, l *load) {
	if c.depth+l.height <= mostDepth || l.height%pieceDepth != 0 || l.pinned || l.entered != l.own {
		return
	}
	if piece := pieceOf([]ir.Stmt{*loop}); piece != nil {
		*loop, l.weight = &ir.Block{Where: ir.At((*loop).Span()), Body: piece}, callWeight
		c.pieces++
	}
}

// nextRun returns how many statements from the first can make a piece, which is entered only at its start, and their weight.
// If none can, it returns one of no weight.
func nextRun(list []ir.Stmt, loads []load) (n, weight int) {
	n = 1
	run := load{own: loads[0].own, entered: loads[0].own}
	for i, s := range list {
		run.add(loads[i])
		if !mayMove(s, loads[i]) || run.entered.first < run.own.first || i > 0 && run.weight > largeWeight {
			break
		}
		if run.entered == run.own {
			if n, weight = i+1, run.weight; weight >= pieceWeight {
				break
			}
		}
	}
	return n, weight
}

// mayMove rules out what lasts to the end of its list, but for a declaration that may as well come before the piece.
func mayMove(s ir.Stmt, l load) bool {
	switch s := s.(type) {
	case *ir.Declare:
		return !l.pinned && s.Var.Rank() == 0 && s.Var.Type.IsValue() && !s.Var.IsIndirect()
	case *ir.Defer, *ir.Rebind:
		return false
	}
	return !l.pinned
}

// pieceOf returns what takes the place of a run, or nil if that has too many ways out.
func pieceOf(run []ir.Stmt) []ir.Stmt {
	exits, jumps := exitsOf(run)
	if len(exits) > mostExits {
		return nil
	}
	at := ir.At(run[0].Span())
	end := &ir.Label{Where: at, Name: "end"}
	start, onward := reroute(jumps, exits, end)
	piece := &ir.Outline{Where: at, Piece: true}
	var list []ir.Stmt
	for _, s := range run {
		if _, declares := s.(*ir.Declare); declares {
			list = append(list, s)
		} else {
			piece.Body = append(piece.Body, s)
		}
	}
	if len(exits) == 0 {
		return append(list, piece)
	}
	piece.Body = append(piece.Body, end)
	return append(list, &ir.Block{Where: at, Body: append(start, piece, onward)})
}

// exitsOf returns the labels outside a run to which it jumps, and the places of those jumps.
func exitsOf(run []ir.Stmt) (exits []*ir.Label, jumps []*ir.Stmt) {
	inside := map[*ir.Label]bool{}
	var search func(*[]ir.Stmt)
	search = func(list *[]ir.Stmt) {
		for i, s := range *list {
			switch s := s.(type) {
			case *ir.Label:
				inside[s] = true
			case *ir.Goto:
				jumps = append(jumps, &(*list)[i])
			case *ir.Outline:
			default:
				ir.Parts(s, ir.Visitor{List: search})
			}
		}
	}
	search(&run)
	jumps = slices.DeleteFunc(jumps, func(slot *ir.Stmt) bool { return inside[labelOf(*slot)] })
	return targetsOf(jumps), jumps
}
