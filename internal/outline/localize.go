package outline

import (
	"slices"

	"ferry/internal/ir"
)

// A lifetime is what a procedure does with a local scalar.
type lifetime struct {
	declare  *ir.Declare
	mentions stretch
	fork     *ir.Outline // around its declaration
	// stays says that its address is taken, or that other threads use it.
	stays bool
}

type localizer struct {
	proc      *ir.Proc
	count     int // statements met
	jumps     map[*ir.Label]stretch
	lifetimes map[*ir.Var]*lifetime
	fork      *ir.Outline
	moved     map[ir.Stmt]bool
	gains     map[*[]ir.Stmt][]ir.Stmt // the declarations for each list
}

// localize moves the declaration of each scalar to the list that sets it and then has all its uses.
// An Outline around that list need not receive the variable, and keeps it in a register.
func localize(p *ir.Proc) {
	z := &localizer{
		proc: p, jumps: jumpsOf(p.Body), lifetimes: map[*ir.Var]*lifetime{}, moved: map[ir.Stmt]bool{}, gains: map[*[]ir.Stmt][]ir.Stmt{},
	}
	z.survey(&p.Body)
	z.count = 0
	z.choose(&p.Body)
	z.move(&p.Body)
}

func (z *localizer) survey(list *[]ir.Stmt) {
	for _, s := range *list {
		z.count++
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { ir.InspectExpr(*e, z.mention) }})
		around := z.fork
		switch s := s.(type) {
		case *ir.Declare:
			if v := s.Var; isPlainScalar(v) && v != z.proc.Result {
				z.lifetimes[v] = &lifetime{declare: s, fork: z.fork, stays: z.lifetimes[v] != nil}
			}
		case *ir.PointAt:
			z.keep(s.Target)
		case *ir.Outline:
			if s.Fork != nil {
				z.fork = s
			}
		}
		ir.Parts(s, ir.Visitor{List: z.survey})
		z.fork = around
	}
}

func isPlainScalar(v *ir.Var) bool {
	return v.Storage == ir.Local && v.Rank() == 0 && v.Type.IsValue() && !v.IsIndirect() && !v.Is(ir.Target|ir.Shared|ir.Volatile|ir.Asynchronous)
}

func (z *localizer) mention(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Query:
		z.keep(e.Object)
	case *ir.VarRef:
		if l := z.lifetimes[e.Var]; l != nil {
			if l.mentions.last = z.count; l.mentions.first == 0 {
				l.mentions.first = z.count
			}
			l.stays = l.stays || l.fork != z.fork
		}
	default:
	}
	return true
}

func (z *localizer) keep(e ir.Expr) {
	if l := z.lifetimes[ir.Root(e)]; l != nil {
		l.stays = true
	}
}

// choose returns a stretch that takes in the statements of a list and the jumps to their labels, or the zero one if it is empty.
func (z *localizer) choose(list *[]ir.Stmt) (entered stretch) {
	numbers, entries := make([]int, len(*list)), make([]stretch, len(*list))
	for i, s := range *list {
		z.count++
		numbers[i], entries[i] = z.count, stretch{z.count, z.count}
		if label, ok := s.(*ir.Label); ok {
			entries[i] = z.jumps[label]
		}
		ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) {
			if len(*inner) > 0 {
				entries[i] = entries[i].with(z.choose(inner))
			}
		}})
	}
	for i, s := range slices.Backward(*list) {
		if entered == (stretch{}) {
			entered = entries[i]
		}
		entered = entered.with(entries[i])
		l, rest := z.lifetimes[replacedBy(s)], stretch{numbers[i], z.count}
		if l != nil && !l.stays && l.mentions.first == rest.first && rest.with(l.mentions).with(entered) == rest && list != &z.proc.Body {
			z.moved[l.declare], z.gains[list] = true, append(z.gains[list], l.declare)
		}
	}
	return entered
}

// replacedBy returns the variable that a statement sets whole without reading it first, or nil.
func replacedBy(s ir.Stmt) *ir.Var {
	var to ir.Expr
	var values []ir.Expr
	switch s := s.(type) {
	case *ir.Assign:
		to, values = s.To, []ir.Expr{s.From}
	case *ir.Do:
		to, values = s.Var, []ir.Expr{s.From, s.To, s.Step}
	}
	ref, whole := to.(*ir.VarRef)
	if !whole || slices.ContainsFunc(values, func(e ir.Expr) bool { return ir.Uses(e, ref.Var) }) {
		return nil
	}
	return ref.Var
}

func (z *localizer) move(list *[]ir.Stmt) {
	declarations := z.gains[list]
	slices.Reverse(declarations)
	for _, s := range *list {
		if !z.moved[s] {
			ir.Parts(s, ir.Visitor{List: z.move})
			declarations = append(declarations, s)
		}
	}
	*list = declarations
}
