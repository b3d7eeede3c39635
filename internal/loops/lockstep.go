package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// lockstepLanes is enough for vectors to overlap, and few enough that one slow lane holds up little.
const lockstepLanes = 32

// stepper vectorizes across a loop around one that runs until a value converges or escapes. The
// lanes go through that together until the last is done, and those that are done sit idle.
type stepper struct {
	proc     *ir.Proc
	log      *diag.Log
	aliases  *alias.Scope
	mentions *mentionCounts
}

func stepTogether(p *ir.Proc, aliases *alias.Scope, log *diag.Log) {
	(&stepper{p, log, aliases, &mentionCounts{proc: p}}).list(p.Body)
}

// list reports whether it has changed a loop, which the loops around then leave alone.
func (st *stepper) list(list []ir.Stmt) (changed bool) {
	for i, s := range list {
		inside := false
		ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) { inside = st.list(*list) || inside }})
		if !inside {
			list[i] = st.loop(s)
		}
		changed = changed || inside || list[i] != s
	}
	return changed
}

func (st *stepper) loop(s ir.Stmt) ir.Stmt {
	loop, ok := asCounted(s)
	if !ok || !fitsInBlocks(loop.Range) || !hasInnerWork(*loop.body) {
		return s
	}
	isDead := st.mentions.deadAfter(s)
	body, ok := withSteps(*loop.body, st.proc, isDead)
	if !ok {
		return s
	}
	going := ir.Ref(s.Span(), ir.Temp("going", ir.Bool))
	if !maskLoops(&body, going) {
		return s
	}
	n := newNestWith(loop.Var, body, cutting{going: going.Var})
	n.inOrder = !*loop.independent
	if n.failed || !n.gainsByMasking() || !n.chooseExpansions(st.aliases) {
		return s
	}
	if n.inOrder {
		n.isDead = isDead
		if !n.mayInterleave(st.aliases, false) {
			return s
		}
	}
	st.log.Remark(s.Span(), "vectorized across %s, %d iterations at a time, which wait for the last to leave the loop inside", loop.Var.Name, lockstepLanes)
	return &ir.Block{Where: ir.At(s.Span()), Body: []ir.Stmt{&ir.Declare{Where: ir.At(s.Span()), Var: going.Var}, n.buildTurned(s, loop, lockstepLanes)}}
}

// gainsByMasking reports whether all that the lanes do in step is arithmetic that has vector instructions.
func (n *nest) gainsByMasking() (gains bool) {
	for _, r := range n.runs {
		if _, masked := r.loop.(*ir.While); !masked {
			continue
		}
		reals, scalar := 0, n.gathers(r)
		eachExpr(r.Body, func(e ir.Expr) bool {
			if op, ok := e.(*ir.Operation); ok {
				t := op.Args[len(op.Args)-1].Type()
				scalar = scalar || t.Kind > 8 || isCalledFor(op)
				if t.Category == ir.Real || t.Category == ir.Complex {
					reals++
				}
			}
			return true
		})
		if gains = reals > 2 && !scalar; !gains {
			return false
		}
	}
	return gains
}

// isCalledFor reports whether an operation is done for one lane after another.
func isCalledFor(op *ir.Operation) bool {
	t := op.Args[0].Type()
	switch op.Op {
	case ir.Div, ir.Rem:
		return t.Category == ir.Integer && !ir.IsConstant(op.Args[1]) || t.Category == ir.Real && op.Op == ir.Rem
	case ir.Pow:
		return !ir.IsConstant(op.Args[1]) && (t.Category != ir.Real || op.Args[1].Type().Category != ir.Real)
	case ir.Math:
		return t.Category == ir.Complex
	default:
		return false
	}
}

// maskLoops makes each innermost loop that may end at any time one that goes on while any lane is active.
func maskLoops(list *[]ir.Stmt, going ir.Expr) (found bool) {
	var rewritten []ir.Stmt
	for _, s := range *list {
		if m := maskOf(s); m != nil {
			rewritten, found = append(rewritten, m.build(going)...), true
			continue
		}
		ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) { found = maskLoops(list, going) || found }})
		rewritten = append(rewritten, s)
	}
	*list = rewritten
	return found
}

// A mask is a loop in the form of while (active && cond) { body; advance }, with what comes before it.
type mask struct {
	ir.Where
	before, body, advance []ir.Stmt
	active, cond          ir.Expr
}

func maskOf(s ir.Stmt) *mask {
	m := &mask{Where: ir.At(s.Span()), cond: ir.Truth(true)}
	switch s := s.(type) {
	case *ir.While:
		m.active = m.variable("active", ir.Truth(true))
		if m.body = s.Body; s.Cond != nil {
			m.cond = ir.As(ir.Bool, s.Cond)
		}
	case *ir.Do:
		loop, ok := asCounted(s)
		if !ok || !fitsInBlocks(loop.Range) || !jumpsOut(s.Body) {
			return nil
		}
		last := m.variable("last", s.To)
		m.before = append(m.before, ir.Set(s.At, s.Var, s.From))
		m.active, m.body = m.variable("active", ir.Binary(ir.LessEqual, s.Var, last)), s.Body
		// The test comes first, since last may be the largest integer.
		m.advance = []ir.Stmt{ir.Set(s.At, m.active, ir.Binary(ir.Less, s.Var, last)), ir.Set(s.At, s.Var, ir.Plus(s.Var, ir.Int(loop.Var.Type, 1)))}
	default:
		return nil
	}
	if len(loopsIn(m.body)) > 0 || len(slices.Collect(ir.All[*ir.While](m.body))) > 0 || jumpsBack(m.body) {
		return nil
	}
	return m
}

func (m *mask) variable(name string, value ir.Expr) ir.Expr {
	return newVariable(&m.before, m.At, name, value)
}

// build has a lane that jumps out of the loop fall idle, and make the jump when all have left.
func (m *mask) build(going ir.Expr) []ir.Stmt {
	active, idle := m.active, &ir.Label{Where: m.Where, Name: "idle"}
	halt := ir.Set(m.At, active, ir.Truth(false))
	inside := slices.Collect(ir.All[*ir.Label](m.body))
	var after []ir.Stmt
	ir.Replace(m.body, func(s ir.Stmt) ir.Stmt {
		jump, ok := s.(*ir.Goto)
		if !ok || slices.Contains(inside, jump.To) {
			return s
		}
		left := m.variable("left", ir.Truth(false))
		after = append(after, &ir.If{Where: jump.Where, Cond: left, Then: []ir.Stmt{jump}})
		return &ir.Block{Where: jump.Where, Body: []ir.Stmt{ir.Set(m.At, left, ir.Truth(true)), ir.Set(m.At, active, ir.Truth(false)), &ir.Goto{Where: m.Where, To: idle}}}
	})
	trip := &ir.If{Where: m.Where, Cond: m.cond, Then: append([]ir.Stmt{&ir.Block{Where: m.Where, Body: m.body}}, m.advance...), Else: []ir.Stmt{halt}}
	loop := &ir.While{Where: m.Where, Cond: going, Body: []ir.Stmt{
		ir.Set(m.At, going, ir.Truth(false)),
		&ir.If{Where: m.Where, Cond: active, Then: []ir.Stmt{trip}}, idle,
		ir.Set(m.At, going, ir.Binary(ir.Or, going, active)),
	}}
	return slices.Concat(m.before, []ir.Stmt{ir.Set(m.At, going, ir.Truth(true)), loop}, after)
}
