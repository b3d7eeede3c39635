package outline

import (
	"cmp"
	"math"
	"slices"

	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

// tinyTrips is the most iterations of a loop that LLVM is expected to unroll in full.
const tinyTrips = 16

// A stretch is a range of statements, which are numbered in order, outer ones first.
type stretch struct{ first, last int }

func (s stretch) with(t stretch) stretch { return stretch{min(s.first, t.first), max(s.last, t.last)} }

// A profile is what matters about some statements for wrapping them.
type profile struct {
	// reach takes in the statements, the other ends of their jumps, and the declarations of the cells that they change.
	reach stretch
	// described is the first declaration of an array that they reach through a descriptor, and array that of any.
	described, array int
	blocked          bool // something in them rules out the promises
	long             bool // they hold a loop that is not tiny
	perThread        bool // they use a variable that an Outline that was already there must find for itself
}

func (p *profile) add(q profile) {
	p.reach = p.reach.with(q.reach)
	p.described, p.array = min(p.described, q.described), min(p.array, q.array)
	p.blocked, p.long, p.perThread = p.blocked || q.blocked, p.long || q.long, p.perThread || q.perThread
}

type wrapper struct {
	count    int // statements met
	jumps    map[*ir.Label]stretch
	declared map[*ir.Var]int // 0, which is before any statement, for the rest
	outline  int             // the number of the Outline around, or 0
	chosen   []*ir.Stmt
	wrapped  map[*ir.Outline]bool
}

// wrapLoops puts an Outline around each outermost loop nest that gains by it, and returns those Outlines and the rare ones.
func wrapLoops(body []ir.Stmt) map[*ir.Outline]bool {
	w := wrapper{jumps: jumpsOf(body), declared: map[*ir.Var]int{}, wrapped: map[*ir.Outline]bool{}}
	for i := range body {
		w.stmt(&body[i])
	}
	for _, nest := range w.chosen {
		o := &ir.Outline{Where: ir.At((*nest).Span()), Body: []ir.Stmt{*nest}}
		*nest, w.wrapped[o] = o, true
	}
	return w.wrapped
}

// jumpsOf returns for each label the stretch that holds it and all jumps to it.
func jumpsOf(body []ir.Stmt) map[*ir.Label]stretch {
	jumps, count := map[*ir.Label]stretch{}, 0
	ir.Inspect(body, func(s ir.Stmt) bool {
		count++
		if label := labelOf(s); label != nil {
			jumps[label] = stretch{cmp.Or(jumps[label].first, count), count}
		}
		return true
	})
	return jumps
}

func labelOf(s ir.Stmt) *ir.Label {
	if jump, ok := s.(*ir.Goto); ok {
		return jump.To
	}
	label, _ := s.(*ir.Label)
	return label
}

func (w *wrapper) stmt(slot *ir.Stmt) profile {
	s := *slot
	w.count++
	number, earlier, outline := w.count, len(w.chosen), w.outline
	p := profile{reach: stretch{number, number}, described: math.MaxInt, array: math.MaxInt}
	if _, ok := s.(*ir.Outline); ok {
		w.outline = number
	}
	ir.Parts(s, ir.Visitor{
		Expr:     func(e *ir.Expr) { w.expr(*e, &p) },
		Declared: func(v *ir.Var) { w.declared[v] = number },
		List: func(list *[]ir.Stmt) {
			for i := range *list {
				p.add(w.stmt(&(*list)[i]))
			}
		},
	})
	w.outline = outline
	// Inside an Outline, no array from outside it is known to be distinct any more.
	gains := (p.described < number || p.array < outline) && !p.blocked && p.reach == stretch{number, w.count}
	switch s := s.(type) {
	case *ir.Do, *ir.While, *ir.Loop:
		innermost := !p.long
		p.long = p.long || !isTiny(s)
		if gains && p.long {
			w.chosen = append(w.chosen[:earlier], slot)
			// No Outline farther out could name the arrays of a selected record.
			p.blocked = innermost && len(sureRecords(s)) > 0
		}
	case *ir.Block:
		if gains && len(w.chosen) == earlier && isSearch(s) {
			w.chosen = append(w.chosen, slot)
		}
	case *ir.Outline:
		if s.Rare {
			w.wrapped[s] = true
		}
		if !p.blocked && !p.perThread && !s.Piece {
			// It can make the promises itself.
			w.chosen = w.chosen[:earlier]
		}
		p.blocked = p.blocked || !s.Rare
	case *ir.Defer:
		w.chosen = w.chosen[:earlier]
	default:
		w.simple(s, &p)
	}
	return p
}

// isSearch accepts a loop over tiny ones, with the label at which it stops early.
func isSearch(s *ir.Block) bool {
	if len(s.Body) != 2 {
		return false
	}
	loop, isLoop := s.Body[0].(*ir.Loop)
	_, stops := s.Body[1].(*ir.Label)
	return isLoop && stops && !isTiny(loop) && len(sureRecords(loop)) == 0
}

func (w *wrapper) simple(s ir.Stmt, p *profile) {
	var cell ir.Expr
	switch s := s.(type) {
	case *ir.Goto, *ir.Label:
		p.reach = p.reach.with(w.jumps[labelOf(s)])
	case *ir.Atomic, *ir.Fence, *ir.Rebind:
		p.blocked = true
	case *ir.Allocate:
		cell = s.Object
	case *ir.Deallocate:
		cell = s.Object
	case *ir.PointAt:
		cell = s.Pointer
	}
	if cell != nil {
		p.reach.first = min(p.reach.first, w.declared[ir.Root(cell)])
	}
}

func (w *wrapper) expr(e ir.Expr, p *profile) {
	ir.InspectExpr(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Call:
			p.blocked = p.blocked || maySynchronize(e)
		case *ir.Query:
			// The descriptor would not outlive the function.
			p.blocked = p.blocked || e.What == ir.DescriptorOf
		case *ir.VarRef:
			p.perThread = p.perThread || isPerThread(e.Var) && !state.Owns(e.Var)
		case *ir.Index, *ir.Substring:
			w.element(e, p)
		default:
		}
		return true
	})
}

func (w *wrapper) element(e ir.Expr, p *profile) {
	root, array := ir.Root(e), ir.Named(ir.Parent(e))
	if root == nil || array == nil || root.Storage == ir.Constant {
		return
	}
	p.array = min(p.array, w.declared[root])
	if array.Form == ir.AssumedShape || array.Form == ir.Deferred || root.IsIndirect() || root.Storage == ir.Associated ||
		root.Storage == ir.InArea || root.Is(ir.OnDevice) || isAutomatic(root) {
		p.described = min(p.described, w.declared[root])
	}
}

// isAutomatic reports whether v may be on the stack or on the heap, which leaves LLVM unsure of what it overlaps.
func isAutomatic(v *ir.Var) bool {
	return v.Storage == ir.Local && !v.Is(ir.Synthetic) && slices.Contains(v.Shape(), ir.Unknown)
}

// isPerThread reports whether the address of a static variable depends on who uses it.
func isPerThread(v *ir.Var) bool {
	return v.Is(ir.ThreadLocal|ir.OnDevice) || v.Area != nil && v.Area.ThreadLocal
}

func isTiny(loop ir.Stmt) bool {
	var ranges []ir.Range
	switch s := loop.(type) {
	case *ir.Do:
		ranges = []ir.Range{{From: s.From, To: s.To, Step: s.Step}}
	case *ir.Loop:
		ranges = s.Ranges
	default:
		return false
	}
	total := int64(1)
	for _, r := range ranges {
		trips, known := ir.IntValue(ir.TripCount(r.From, r.To, r.Step))
		if total *= trips; !known || trips > tinyTrips || total > tinyTrips {
			return false
		}
	}
	return true
}
