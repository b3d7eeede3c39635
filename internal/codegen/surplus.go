package codegen

import (
	"strings"

	"ferry/internal/llvm"
)

// surplus says which arguments of an Outline are in a record, since LLVM's cost grows with the square of a call's.
type surplus struct {
	inRecord []bool
	// The parameters that are noalias, which is lost in the record, are counted apart from the others.
	promised, others int
	record           llvm.Value
}

// receive returns the next argument of an Outline.
func (g *gen) receive(t llvm.Type, attrs string) llvm.Value {
	s := g.surplus
	if s == nil {
		return g.Param(t, attrs)
	}
	count := &s.others
	if strings.HasPrefix(attrs, "noalias") {
		count = &s.promised
	}
	*count++
	offset, inRecord := argumentSlot*int64(len(s.inRecord)), *count > llvm.ManyOperands
	if s.inRecord = append(s.inRecord, inRecord); !inRecord {
		return g.Param(t, attrs)
	}
	if !s.record.IsSet() {
		s.record = g.Param(llvm.Ptr, "noalias")
	}
	g.limitBlock()
	return g.Load(t, s.record, offset)
}

// passed returns the arguments with the record in the place of the first of those that it holds.
func (s *surplus) passed(args []llvm.Value, record llvm.Value) (passed []llvm.Value) {
	for i, arg := range args {
		if !s.holds(i) {
			passed = append(passed, arg)
		} else if record.IsSet() {
			passed, record = append(passed, record), llvm.Value{}
		}
	}
	return passed
}

func (s *surplus) holds(i int) bool { return s != nil && i < len(s.inRecord) && s.inRecord[i] }

// sendSurplus returns the record, if there is to be one.
func (g *gen) sendSurplus(s *surplus, args []llvm.Value) (record llvm.Value) {
	for i, arg := range args {
		if s.holds(i) {
			if !record.IsSet() {
				record = g.Alloca(argumentSlot*int64(len(args)), argumentSlot)
			}
			g.limitBlock()
			g.Store(arg, record, argumentSlot*int64(i))
		}
	}
	return record
}
