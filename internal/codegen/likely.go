package codegen

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/llvm"
)

// A type-bound call first compares its procedure with the small ones of this file that it may be, so that LLVM can inline those.
const (
	mostLikely           = 3 // more tests would be mispredicted more often than one jump
	mostLikelyStatements = 16
)

// A family is a binding in the first type that has it, and in all the extensions of that.
type family struct {
	founder string // the type's ID
	slot    int
}

func familyOf(r *ir.RecordType, slot int) family {
	for r.Parent != nil && slot < len(r.Parent.Bindings) {
		r = r.Parent
	}
	return family{r.ID, slot}
}

// An override is a procedure of this file, with the type that binds it.
type override struct {
	of   *ir.RecordType
	proc *ir.Proc
}

func overridesIn(u *ir.Unit) map[family][]override {
	found, defined, seen := map[family][]override{}, map[string]*ir.Proc{}, map[string]bool{}
	for _, p := range u.Procs {
		defined[p.LinkName] = p
	}
	for _, p := range u.Procs {
		for _, dummy := range p.Params {
			if dummy == nil || !dummy.Type.Class || dummy.Type.Category != ir.Record || seen[dummy.Type.Record.ID] {
				continue
			}
			r := dummy.Type.Record
			seen[r.ID] = true
			for slot, b := range r.Bindings {
				inherited := r.Parent != nil && slot < len(r.Parent.Bindings) && r.Parent.Bindings[slot].Proc.LinkName == b.Proc.LinkName
				if own := defined[b.Proc.LinkName]; own != nil && !b.Deferred && !inherited {
					found[familyOf(r, slot)] = append(found[familyOf(r, slot)], override{r, own})
				}
			}
		}
	}
	return found
}

// likelyCallees returns the functions that are worth a test at a call of callee.
func (g *gen) likelyCallees(callee ir.Expr) (likely []llvm.Value) {
	bound, ok := callee.(*ir.Dispatch)
	switch {
	case !ok || !g.Optimize || g.gpu:
		return nil
	case bound.Slot < 0:
		return []llvm.Value{g.doNothing()}
	}
	declared := bound.Object.Type().Record
	var possible []*ir.Proc
	for _, o := range g.overrides[familyOf(declared, bound.Slot)] {
		if (o.of.Extends(declared) || o.proc.LinkName == declared.Bindings[bound.Slot].Proc.LinkName) && !slices.Contains(possible, o.proc) {
			if possible = append(possible, o.proc); len(possible) > mostLikely {
				return nil
			}
		}
	}
	for _, p := range possible {
		if isSmallLeaf(p) {
			g.MayInline()
			likely = append(likely, g.procSymbol(p))
		}
	}
	return likely
}

// isSmallLeaf reports whether p is so quick that a call is much of its cost.
func isSmallLeaf(p *ir.Proc) bool {
	statements := 0
	for s := range ir.All[ir.Stmt](p.Body) {
		switch s.(type) {
		case *ir.Declare, *ir.Block, *ir.Label:
		case *ir.Do, *ir.While, *ir.Allocate:
			return false
		default:
			if statements++; statements > mostLikelyStatements {
				return false
			}
		}
	}
	return true
}

// callOneOf calls callee, by its name if it is one of the likely.
func (c *outgoing) callOneOf(callee llvm.Value, likely []llvm.Value) llvm.Value {
	result := c.returned.llvmResult()
	if len(likely) == 0 {
		return c.Call(result, callee, c.args, c.attrs)
	}
	branch := func(callee llvm.Value, likely []llvm.Value) func() []llvm.Value {
		return func() []llvm.Value {
			if v := c.callOneOf(callee, likely); v.IsSet() {
				return []llvm.Value{v}
			}
			return nil
		}
	}
	return append(c.Choose(c.Compare("eq", callee, likely[0]), branch(likely[0], nil), branch(callee, likely[1:])), llvm.Value{})[0]
}
