package alias

import (
	"slices"

	"ferry/internal/ir"
)

// origin is what a path starts from.
type origin uint8

const (
	fromVariable origin = iota
	fromValue           // a constant, or the result of an operation
	fromPointer         // the result of a function that returns a pointer, or a pointer in a value
	fromAddress         // a Deref
	fromAnywhere        // an unknown associate name, or a pointer that the compiler made
)

// A path is a designator as a list of parts, the variable first.
type path struct {
	origin origin
	parts  []part
}

type partKind uint8

const (
	named partKind = iota
	substring
	realPart
	imaginaryPart
)

// A part is a name with its subscripts, a substring range, or half of a complex number.
type part struct {
	kind partKind
	v    *ir.Var
	subs []ir.Subscript // nil for the whole
	// stale marks a part of a selector, which was evaluated earlier.
	stale bool
	// blurred marks a part whose subscripts or type cannot be compared with those of another path.
	blurred bool
	// varies marks subscripts whose variables may have other values in another path.
	varies bool
}

func (p part) name() string {
	if p.v == nil {
		return ""
	}
	return p.v.Name
}

func (p part) isPointer() bool { return p.v != nil && p.v.Is(ir.IsPointer) }

func (p path) root() *ir.Var {
	if p.origin != fromVariable {
		return nil
	}
	return p.parts[0].v
}

func (p path) throughPointer() bool {
	return p.origin != fromVariable || slices.ContainsFunc(p.parts, part.isPointer)
}

func (p path) isTarget() bool { return p.throughPointer() || p.root().Is(ir.Target) }

// mayLeadTo reports whether p can be another name for q. A dummy that is a target can (F2018 15.5.2.13).
func (p path) mayLeadTo(q path) bool {
	if !q.isTarget() {
		return false
	}
	if p.throughPointer() {
		return true
	}
	root := p.root()
	return root.Storage == ir.Dummy && root.Is(ir.Target) && !root.Is(ir.ByValue)
}

func (s *Scope) pathOf(e ir.Expr) path {
	var p path
	if parent := ir.Parent(e); parent != nil {
		if p = s.pathOf(parent); p.origin == fromValue {
			return p
		}
	}
	switch e := e.(type) {
	case *ir.VarRef:
		p.origin, p.parts = s.originOf(e.Var), append(make([]part, 0, 2), part{v: e.Var})
	case *ir.Component:
		p.parts = append(p.parts, part{v: e.Field})
	case *ir.Index:
		last := &p.parts[len(p.parts)-1]
		last.subs, last.varies = e.Subs, s.varies(e.Subs)
	case *ir.Substring:
		subs := []ir.Subscript{{From: e.From, To: e.To}}
		p.parts = append(p.parts, part{kind: substring, subs: subs, varies: s.varies(subs)})
	case *ir.Part:
		kind := realPart
		if e.Imaginary {
			kind = imaginaryPart
		}
		p.parts = append(p.parts, part{kind: kind})
	case *ir.Deref:
		p = path{fromAddress, []part{{}}}
	default:
		p = path{fromValue, []part{{}}}
		if call, ok := e.(*ir.Call); ok && call.Iface().Result != nil && call.Iface().Result.Is(ir.IsPointer) {
			p.origin = fromPointer
		}
	}
	return p
}

func (s *Scope) originOf(v *ir.Var) origin {
	switch {
	case v.Storage == ir.Constant:
		return fromValue
	case v.Storage == ir.Associated && s.selectors[v] == nil, v.Is(ir.Synthetic) && v.Is(ir.IsPointer):
		return fromAnywhere
	}
	return fromVariable
}

func (s *Scope) varies(subs []ir.Subscript) bool {
	if len(s.varying) == 0 {
		return false
	}
	isVarying := func(e ir.Expr) bool {
		ref, ok := e.(*ir.VarRef)
		return ok && s.varying[ref.Var]
	}
	return slices.ContainsFunc(subs, func(sub ir.Subscript) bool {
		return slices.ContainsFunc([]ir.Expr{sub.Index, sub.From, sub.To, sub.Step}, func(e ir.Expr) bool {
			return ir.Contains(e, isVarying)
		})
	})
}

// paths resolves associate names, but no further than the first variable that a and b have in common.
func (s *Scope) paths(a, b ir.Expr) (p, q path) {
	p, q = s.pathOf(a), s.pathOf(b)
	if root := ir.Root(a); root != nil && root == ir.Root(b) && p.origin == fromAnywhere {
		p.origin, q.origin = fromVariable, fromVariable
	}
	for !sameVariable(p.root(), q.root()) {
		switch m, n := s.depth(p.root()), s.depth(q.root()); {
		case m == 0 && n == 0:
			return p, q
		case m >= n:
			p = s.resolve(p)
		default:
			q = s.resolve(q)
		}
	}
	return p, q
}

// depth counts the associate names between v and a variable.
func (s *Scope) depth(v *ir.Var) int {
	n := 0
	for ; s.selectors[v] != nil; v = ir.Root(s.selectors[v]) {
		n++
	}
	return n
}

func (s *Scope) resolveAll(p path) path {
	for s.depth(p.root()) > 0 {
		p = s.resolve(p)
	}
	return p
}

// resolve puts the selector in the place of the associate name that p starts from.
func (s *Scope) resolve(p path) path {
	name := p.parts[0]
	selector := s.selectors[name.v]
	outer := s.pathOf(selector)
	for i := range outer.parts {
		outer.parts[i].stale = true
	}
	last := &outer.parts[len(outer.parts)-1]
	if name.subs != nil && ir.IsWholeArray(selector) {
		last.subs, last.varies = name.subs, name.varies
		last.stale = name.stale || last.isPointer()
	} else if name.subs != nil {
		last.blurred = true
	}
	last.blurred = last.blurred || name.blurred || !name.v.Type.Same(selector.Type())
	if last.kind == substring && len(p.parts) > 1 {
		last.blurred = true
	}
	outer.parts = append(outer.parts, p.parts[1:]...)
	if outer.origin == fromValue && leavesRecord(outer, 0) {
		outer.origin = fromPointer
	}
	return outer
}

// compareParts compares two paths from one variable. It leaves undecided those that part ways and then follow a pointer.
func compareParts(p, q path) (overlap, decided bool) {
	identical := true
	for i := range min(len(p.parts), len(q.parts)) {
		x, y := p.parts[i], q.parts[i]
		if x.kind != y.kind || i > 0 && x.name() != y.name() {
			return false, !leavesRecord(p, i) && !leavesRecord(q, i)
		}
		if x.isPointer() && (!identical || x.stale || y.stale) {
			return true, true
		}
		if x.blurred || y.blurred {
			return true, true
		}
		if disjointSubscripts(x, y) {
			return false, !leavesRecord(p, i+1) && !leavesRecord(q, i+1)
		}
		identical = identical && sameSubscripts(x, y)
	}
	return true, true
}

func leavesRecord(p path, from int) bool { return slices.ContainsFunc(p.parts[from:], part.isPointer) }
