// Package flow finds which variables some statements read before they set them.
//
// It takes IR of any level, with the caller's account of what each statement does, and changes nothing.
package flow

import (
	"slices"

	"ferry/internal/ir"
)

// A Fate is what some statements do with the value that a variable had before them.
type Fate struct {
	Exposed  bool // they may read it
	Replaced bool // they surely overwrite it
}

// Accesses tells what a statement itself does, in order: the variables that it may read, and those that it surely sets whole.
type Accesses func(s ir.Stmt, read, define func(*ir.Var))

// Fates follows every path through list for each of the variables.
func Fates(list []ir.Stmt, accesses Accesses, vars ...*ir.Var) map[*ir.Var]Fate {
	result := make(map[*ir.Var]Fate, len(vars))
	for chunk := range slices.Chunk(vars, 64) {
		f := &flow{accesses: accesses, bits: map[*ir.Var]varSet{}, pending: map[*ir.Label]varSet{}}
		for i, v := range chunk {
			f.bits[v] = 1 << i
		}
		f.list(list)
		for v, bit := range f.bits {
			result[v] = Fate{f.exposed&bit != 0, f.defined&bit != 0}
		}
	}
	return result
}

// varSet has a bit for each variable that a flow follows.
type varSet uint64

const unreachable = ^varSet(0)

type flow struct {
	accesses         Accesses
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
	for _, label := range Targets(s) {
		f.pending[label] |= ^f.defined
	}
	before := f.defined
	f.accesses(s, f.read, f.define)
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

func (f *flow) read(v *ir.Var)   { f.exposed |= f.bits[v] &^ f.defined }
func (f *flow) define(v *ir.Var) { f.defined |= f.bits[v] }

// Targets returns the labels that s itself may jump to.
func Targets(s ir.Stmt) []*ir.Label {
	switch s := s.(type) {
	case *ir.Goto:
		return []*ir.Label{s.To}
	case *ir.IO:
		return slices.DeleteFunc([]*ir.Label{s.Err, s.End, s.Eor}, func(l *ir.Label) bool { return l == nil })
	default:
		return nil
	}
}
