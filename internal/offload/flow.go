package offload

import (
	"slices"

	"ferry/internal/ir"
)

// fate is what some statements do with the value that a variable had before them.
type fate struct {
	exposed  bool // they may read it
	replaced bool // they surely overwrite it
}

// fates follows every path through list for each of the variables.
func fates(list []ir.Stmt, vars ...*ir.Var) map[*ir.Var]fate {
	result := make(map[*ir.Var]fate, len(vars))
	for chunk := range slices.Chunk(vars, 64) {
		f := &flow{bits: map[*ir.Var]varSet{}, pending: map[*ir.Label]varSet{}}
		for i, v := range chunk {
			f.bits[v] = 1 << i
		}
		f.list(list)
		for v, bit := range f.bits {
			result[v] = fate{f.exposed&bit != 0, f.defined&bit != 0}
		}
	}
	return result
}

// varSet has a bit for each variable that a flow follows.
type varSet uint64

const unreachable = ^varSet(0)

type flow struct {
	bits             map[*ir.Var]varSet
	defined, exposed varSet
	pending          map[*ir.Label]varSet // what is undefined on some jump to each label
}

func (f *flow) list(list []ir.Stmt) {
	for _, s := range list {
		f.statement(s)
	}
}

func (f *flow) statement(s ir.Stmt) {
	for _, label := range targetsOf(s) {
		f.pending[label] |= ^f.defined
	}
	before := f.defined
	accessor(f.access).statement(s)
	switch s := s.(type) {
	case *ir.Goto:
		f.defined = unreachable
	case *ir.Label:
		f.defined &^= f.pending[s]
		if before == unreachable && f.pending[s] == 0 {
			f.defined = 0 // only a later jump leads here
		}
	case *ir.Block:
		f.list(s.Body)
	case *ir.If, *ir.Switch:
		entry, common := f.defined, unreachable
		ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) {
			f.defined = entry
			f.list(*l)
			common &= f.defined
		}})
		f.defined = common
	default:
		entry := f.defined
		ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) {
			f.list(*l)
			f.defined = entry
		}})
	}
}

func (f *flow) access(e ir.Expr, how effect) {
	bit := f.bits[ir.Root(e)]
	if how&reads != 0 {
		f.exposed |= bit &^ f.defined
	}
	if how&defines != 0 && wholeVar(e) != nil {
		f.defined |= bit
	}
}

// liveAfter returns those of the variables whose values may be read after a statement of the procedure ends.
func (p *pass) liveAfter(stmt ir.Stmt, vars []*ir.Var) map[*ir.Var]bool {
	if len(vars) == 0 {
		return nil
	}
	live := map[*ir.Var]bool{}
	sequels, found := sequelsOf(stmt, p.proc.Body, false)
	for _, v := range vars {
		live[v] = !found || v.Storage != ir.Local || v == p.proc.Result || v.Is(ir.Target|ir.Shared|ir.Volatile|ir.Asynchronous)
	}
	for _, selector := range p.selectors {
		live[ir.Root(selector)] = true
	}
	for _, list := range sequels {
		for v, f := range fates(list, vars...) {
			live[v] = live[v] || f.exposed
		}
	}
	return live
}

// sequelsOf returns the stretches of list at whose start control can go on after stmt.
func sequelsOf(stmt ir.Stmt, list []ir.Stmt, repeats bool) (sequels [][]ir.Stmt, found bool) {
	for i, s := range list {
		found = s == stmt
		ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) {
			if !found {
				sequels, found = sequelsOf(stmt, *l, isLoop(s))
			}
		}})
		if !found {
			continue
		}
		sequels = append(sequels, list[i+1:])
		for j, other := range list {
			if _, isLabel := other.(*ir.Label); isLabel || j == 0 && repeats {
				sequels = append(sequels, list[j:])
			}
		}
		return sequels, true
	}
	return nil, false
}

func isLoop(s ir.Stmt) bool {
	switch s.(type) {
	case *ir.Do, *ir.While, *ir.Loop:
		return true
	default:
		return false
	}
}
