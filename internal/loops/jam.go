package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	jammedLanes = 4
	// A kernel has so few statements and elements that those of 16 iterations keep to the registers.
	mostKernelStatements = 4
	mostKernelElements   = 4
)

// jammer runs a few iterations of a serial loop together through the loops inside it (unroll and jam). In
// products of matrices and vectors, one load then serves them all, and their sums do not wait for each other.
type jammer struct {
	proc    *ir.Proc
	log     *diag.Log
	aliases alias.Scope
}

func jamLoops(p *ir.Proc, log *diag.Log) {
	j := &jammer{proc: p, log: log}
	for s := range ir.All[*ir.Associate](p.Body) {
		j.aliases.Bind(s.Var, s.Selector)
	}
	j.list(&p.Body)
}

func (j *jammer) list(list *[]ir.Stmt) {
	for i, s := range *list {
		if jammed := j.jam(s); jammed != nil {
			(*list)[i] = jammed
		} else {
			ir.Parts(s, ir.Visitor{List: j.list})
		}
	}
}

// jam returns what takes the place of s, or nil.
func (j *jammer) jam(s ir.Stmt) ir.Stmt {
	loop, ok := asCounted(s)
	if !ok || !loop.hasUnitStep() || !hasKernel(*loop.body, 2) {
		return nil
	}
	cut := func(prepare func(*[]ir.Stmt)) *nest {
		body, ok := inlined(*loop.body, j.proc)
		if !ok {
			return nil
		}
		prepare(&body)
		n := newNest(loop.Var, body)
		if n.inOrder = true; !n.failed && n.chooseExpansions() {
			return n
		}
		return nil
	}
	// The order is judged on the loops as they were written, and the inner ones are then jammed first.
	n := cut(func(*[]ir.Stmt) {})
	if n == nil || !n.gainsByJamming() || !n.mayInterleave(&j.aliases) {
		return nil
	}
	if n = cut(j.list); n == nil {
		return nil
	}
	j.log.Remark(s.Span(), "%d iterations over %s run together through the loops inside", jammedLanes, loop.Var.Name)
	return n.buildJammed(s, loop)
}

// hasKernel reports whether a small innermost loop that adds up terms lies at most depth loops down.
func hasKernel(body []ir.Stmt, depth int) bool {
	return depth > 0 && slices.ContainsFunc(loopsIn(body), func(inner counted) bool {
		return isKernel(*inner.body) || hasKernel(*inner.body, depth-1)
	})
}

func isKernel(body []ir.Stmt) bool {
	updates, statements := false, 0
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			statements++
			updates = updates || isUpdate(s) && s.To.Type().Category != ir.Integer
		case *ir.Declare, *ir.Block:
		default:
			statements += mostKernelStatements + 1
		}
		return statements <= mostKernelStatements
	})
	return updates && statements <= mostKernelStatements && !hasSlowMath(body, 0) && len(elementsIn(body)) <= mostKernelElements
}

// elementsIn lists the different array elements that the statements name.
func elementsIn(list []ir.Stmt) (elements []ir.Expr) {
	eachExpr(list, func(e ir.Expr) bool {
		if _, ok := e.(*ir.Index); ok && !slices.ContainsFunc(elements, func(other ir.Expr) bool { return ir.SameExpr(e, other) }) {
			elements = append(elements, e)
		}
		return true
	})
	return elements
}

// gainsByJamming reports whether the lanes of a kernel share an element, or each has a sum to wait for.
func (n *nest) gainsByJamming() bool {
	return slices.ContainsFunc(n.runs, func(r *run) bool {
		if r.serial == 0 || !isKernel(r.Body) {
			return false
		}
		loop, _ := asCounted(r.loop)
		if loop.Var == nil || len(loopsIn(*loop.body)) > 0 {
			return false
		}
		return len(chainsOf(loop)) > 0 || slices.ContainsFunc(elementsIn(r.Body), func(e ir.Expr) bool {
			e = n.spelledOut(e)
			return ir.Uses(e, loop.Var) && !ir.Uses(e, n.index)
		})
	})
}

// buildJammed runs whole blocks of lanes, and leaves the iterations that remain to the loop as it was.
func (n *nest) buildJammed(s ir.Stmt, loop counted) ir.Stmt {
	b := n.newBuilder(s.Span(), jammedLanes)
	b.wholeBlocks = true
	count := ir.Binary(ir.Div, ir.TripCount(b.from, b.to, nil), ir.I64(b.width))
	rest := ir.As(n.index.Type, ir.Plus(ir.As(ir.Int64, b.from), ir.Times(count, ir.I64(b.width))))
	jammed := &ir.Block{Where: b.Where, Body: b.blocks(loop.Range, nil, count, ir.I64(b.width-1))}
	switch s := s.(type) {
	case *ir.Do:
		s.From, s.To = rest, b.to
		jammed.Body = append(jammed.Body, s)
	case *ir.Loop:
		outer := s.Ranges[:len(s.Ranges)-1]
		s.Ranges = []ir.Range{{Var: loop.Var, From: rest, To: b.to}}
		if jammed.Body = append(jammed.Body, s); len(outer) > 0 {
			return &ir.Loop{Where: s.Where, Ranges: outer, Body: []ir.Stmt{jammed}}
		}
	}
	return jammed
}
