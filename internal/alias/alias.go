// Package alias answers whether two designators can name the same storage.
//
// It relies on Fortran's rules for dummy arguments, pointers and targets. Every
// answer errs on the safe side, and supposes that both designators are
// evaluated at one moment.
package alias

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// Scope knows what the associate names in sight stand for. The zero Scope knows
// none, and takes an unknown one to overlap anything.
type Scope struct {
	selectors map[*ir.Var]ir.Expr
	varying   map[*ir.Var]bool
}

// Bind records that the associate name v stands for selector.
func (s *Scope) Bind(v *ir.Var, selector ir.Expr) {
	if s.selectors == nil {
		s.selectors = map[*ir.Var]ir.Expr{}
	}
	s.selectors[v] = selector
}

// Vary records that v may have one value in one designator and another in the
// other, as the index of a FORALL or an implied DO does.
func (s *Scope) Vary(v *ir.Var) {
	if s.varying == nil {
		s.varying = map[*ir.Var]bool{}
	}
	s.varying[v] = true
}

// MayOverlap is Scope.MayOverlap where there are no associate names.
func MayOverlap(a, b ir.Expr) bool { return new(Scope).MayOverlap(a, b) }

// MayOverlap reports whether a and b can share storage. A record overlaps all that its
// components lead to by name. A value that is not a designator overlaps nothing.
func (s *Scope) MayOverlap(a, b ir.Expr) bool {
	p, q := s.paths(a, b)
	switch {
	case p.origin == fromValue || q.origin == fromValue:
		return false
	case p.origin == fromAnywhere || q.origin == fromAnywhere:
		return true
	case sameVariable(p.root(), q.root()):
		if overlap, decided := compareParts(p, q); decided {
			return overlap
		}
		p, q = s.resolveAll(p), s.resolveAll(q)
	case shareArea(p.root(), q.root()):
		return true
	}
	if p.origin == fromAddress || q.origin == fromAddress {
		return p.isTarget() && q.isTarget()
	}
	return (p.mayLeadTo(q) || q.mayLeadTo(p)) && compatible(a.Type(), b.Type())
}

// SameElements reports whether a and b are the same storage in the same order, or parallel planes such as
// a(i, :) and a(j, :), so that each element of one may be stored after that of the other is read.
func (s *Scope) SameElements(a, b ir.Expr) bool {
	p, q := s.paths(a, b)
	if !sameVariable(p.root(), q.root()) || ir.HasVectorSubscript(a) {
		return false
	}
	if last := len(p.parts) - 1; last == len(q.parts)-1 && p.parts[last].kind == named {
		q.parts[last].subs = inPlaneOf(p.parts[last], q.parts[last])
	}
	return slices.EqualFunc(p.parts, q.parts, func(x, y part) bool {
		return x.kind == y.kind && x.name() == y.name() && !x.blurred && !y.blurred && sameSubscripts(x, y)
	})
}

// CalleeMayTouch reports whether a procedure can reach e other than through its arguments.
func (s *Scope) CalleeMayTouch(e ir.Expr) bool {
	p := s.pathOf(e)
	for p.origin != fromValue {
		root := p.root()
		if p.origin != fromVariable || p.isTarget() || root.IsStatic() || root.Is(ir.Shared|ir.Volatile|ir.Asynchronous) {
			return true
		}
		if root.Storage != ir.Associated {
			break
		}
		p = s.resolve(p)
	}
	return false
}

// Selector returns what the associate name v was bound to, or nil.
func (s *Scope) Selector(v *ir.Var) ir.Expr { return s.selectors[v] }

func sameVariable(v, w *ir.Var) bool {
	if v == nil || w == nil {
		return false
	}
	return v == w || v.Storage == ir.Global && w.Storage == ir.Global && v.LinkName != "" && v.LinkName == w.LinkName
}

// shareArea reports whether two variables take some of the same bytes of a common block or an equivalence.
func shareArea(v, w *ir.Var) bool {
	if v == nil || w == nil || v.Area == nil || w.Area == nil {
		return false
	}
	if v.Area != w.Area && (v.Area.LinkName == "" || v.Area.LinkName != w.Area.LinkName) {
		return false
	}
	return !endsBefore(v, w) && !endsBefore(w, v)
}

func endsBefore(v, w *ir.Var) bool {
	size := layout.SizeOf(v)
	return size != ir.Unknown && v.Offset+size <= w.Offset
}

// compatible reports whether objects of two types can have storage in common.
func compatible(t, u ir.Type) bool {
	switch {
	case t.Class || u.Class || t.Category == ir.Unlimited || u.Category == ir.Unlimited:
		return true
	case t.Category == ir.Record && u.Category == ir.Record:
		return true
	case u.Category == ir.Record:
		return compatible(u, t)
	case t.Category == ir.Record:
		return t.Record.Contains(func(f *ir.Var) bool {
			if f.Type.Category == ir.Record {
				return f.IsIndirect()
			}
			return compatible(f.Type, u)
		})
	}
	return asReal(t).Same(asReal(u))
}

func asReal(t ir.Type) ir.Type {
	if t.Category == ir.Complex {
		return t.Part()
	}
	return t
}
