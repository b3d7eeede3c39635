package sanitize

import (
	"slices"

	"ferry/internal/ir"
)

// A file is what the writers of one unit share.
type file struct {
	defined map[string]*ir.Proc // by link name
	// twins gives the unchecked form of each procedure that has been asked for one, or nil if it can have none.
	twins map[*ir.Proc]*ir.Proc
	added []*ir.Proc
}

// twinFor returns the unchecked form of what a call calls, if that does as well: a small function of a kernel's
// private variables then costs what it does without the checker, and its loop can still be vectorized.
func (w *writer) twinFor(call *ir.Call) *ir.Proc {
	ref, direct := call.Callee.(*ir.ProcRef)
	if !direct || call.Iface().Is(ir.Implicit) {
		return nil
	}
	for i, arg := range call.Args {
		if _, maybe := arg.(*ir.Maybe); maybe || arg != nil && !call.Iface().InRegisters(dummyOf(call, i)) && w.isWatched(arg) {
			return nil
		}
	}
	return w.twinOf(w.defined[ref.Proc.LinkName])
}

func (f *file) twinOf(p *ir.Proc) *ir.Proc {
	twin, asked := f.twins[p]
	if asked || p == nil {
		return twin
	}
	if touchesOnlyArguments(p) {
		copied := *p
		twin = &copied
		twin.LinkName, twin.Attrs, twin.Body = p.LinkName+".unchecked", p.Attrs|ir.Generated, cloneList(p.Body, map[*ir.Label]*ir.Label{})
		f.added = append(f.added, twin)
	}
	f.twins[p] = twin
	return twin
}

func touchesOnlyArguments(p *ir.Proc) bool {
	only := p.Host == nil && !p.Is(ir.Generated)
	ir.EachExpr(p.Body, func(e *ir.Expr) {
		only = only && !ir.Contains(*e, func(e ir.Expr) bool {
			switch e := e.(type) {
			case *ir.Call:
				return !e.Iface().Is(ir.Library) || !e.Iface().Is(ir.Pure|ir.NoReturn)
			case *ir.Deref:
				return viewed(e) == nil
			default:
				v := ir.Named(e)
				return v != nil && (v.IsIndirect() || v.Is(ir.Shared) || v.IsStatic() && v.Storage != ir.Constant)
			}
		})
	})
	for range ir.All[*ir.Outline](p.Body) {
		return false
	}
	return only
}

func cloneList(list []ir.Stmt, labels map[*ir.Label]*ir.Label) []ir.Stmt {
	relabel := func(l *ir.Label) *ir.Label {
		if labels[l] == nil {
			labels[l] = clone(l)
		}
		return labels[l]
	}
	list = slices.Clone(list)
	for i, s := range list {
		switch s := s.(type) {
		case *ir.Label:
			list[i] = relabel(s)
		case *ir.Goto:
			list[i] = &ir.Goto{Where: s.Where, To: relabel(s.To)}
		default:
			list[i] = clone(s)
			ir.Parts(list[i], ir.Visitor{List: func(l *[]ir.Stmt) { *l = cloneList(*l, labels) }})
		}
	}
	return list
}
