package sema

import (
	"fmt"
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// definedIOName returns the generic that would transfer a derived type in a statement.
func definedIOName(s *ir.IO) string {
	if s.ListDirected || s.Namelist != nil || s.Spec("fmt") != nil {
		return s.Verb + "(formatted)"
	}
	return s.Verb + "(unformatted)"
}

// checkTransfers finds the procedures for the derived types in a statement, and reports items that have no way through.
func (c *checker) checkTransfers(s *ir.IO) {
	c.checkTransferable(s, s.Items)
	if s.Namelist != nil {
		for _, object := range s.Namelist.Objects {
			c.checkItemType(s, s.At, object.Value.Type())
		}
	}
}

func (c *checker) checkTransferable(s *ir.IO, items []ir.Expr) {
	for _, item := range items {
		if loop, ok := item.(*ir.ImpliedDo); ok {
			c.checkTransferable(s, loop.Items)
		} else {
			c.checkItemType(s, item.Span(), item.Type())
		}
	}
}

func (c *checker) checkItemType(s *ir.IO, at source.Span, t ir.Type) {
	if t.Category == ir.Record && s.Spec("iolength") == nil {
		c.findDefinedIO(s, at, t.Record)
	}
	switch {
	case s.DefinedFor(t) != nil:
	case t.Class:
		c.log.Error(at, "a polymorphic object cannot be read or written without a procedure for defined I/O; use SELECT TYPE")
	case t.Category == ir.Record && !s.Expands(t):
		c.log.Error(at, "the type '%s' has allocatable or pointer components, so it cannot be read or written as a whole", t.Record.Name)
	}
}

// findDefinedIO adds the procedures for r and its components to a statement.
func (c *checker) findDefinedIO(s *ir.IO, at source.Span, r *ir.RecordType) {
	if s.DefinedFor(ir.RecordOf(r)) != nil {
		return
	}
	name := definedIOName(s)
	if p, slot := c.definedIO(at, name, r); p != nil && c.complete(p) {
		if why := definedIOProblem(p, name != s.Verb+"(unformatted)"); why != "" {
			c.log.Error(at, "'%s' cannot be the %s of the type '%s': %s", p.Name, name, r.Name, why)
		}
		s.Defined = append(s.Defined, ir.DefinedIO{For: r, Proc: ir.RefProc(at, p), Slot: slot})
	}
	for _, f := range r.Fields {
		if f.Type.Category == ir.Record && !f.IsIndirect() {
			c.findDefinedIO(s, at, f.Type.Record)
		}
	}
}

// definedIO returns the specific procedure of a generic for r, and its slot if it is a binding or else -1 (F2018 12.6.4.8.4).
func (c *checker) definedIO(at source.Span, name string, r *ir.RecordType) (*ir.Proc, int) {
	if g := genericBinding(r, name); g != nil && len(g.Slots) > 0 && (!g.Private || r.Module == c.unit.module) {
		slot := g.Slots[len(g.Slots)-1]
		return r.Bindings[slot].Proc, slot
	}
	for sym := c.lookup(&ast.Name{Loc: ast.Loc(at), Text: name}); sym != nil; sym = c.hidden(sym) {
		if i := slices.IndexFunc(sym.Specifics, func(p *ir.Proc) bool {
			return c.complete(p) && len(p.Params) > 0 && accepts(p.Params[0].Type, ir.RecordOf(r))
		}); i >= 0 {
			return sym.Specifics[i], -1
		}
	}
	return nil, -1
}

// definedIODummies are those after the object (F2018 12.6.4.8.3).
var definedIODummies = []struct {
	what      string
	category  ir.Category
	rank      int
	formatted bool // only a procedure for formatted I/O has it
}{
	{"a default integer", ir.Integer, 0, false},
	{"character(*)", ir.Character, 0, true},
	{"a default integer array of shape (:)", ir.Integer, 1, true},
	{"a default integer", ir.Integer, 0, false},
	{"character(*)", ir.Character, 0, false},
}

// definedIOProblem says why the runtime could not call p, or returns "".
func definedIOProblem(p *ir.Proc, formatted bool) string {
	count := 4
	if formatted {
		count = 6
	}
	if p.Result != nil || len(p.Params) != count {
		return fmt.Sprintf("it must be a subroutine of %d arguments", count)
	}
	isPlain := func(v *ir.Var, rank int) bool {
		return v.Rank() == rank && !v.IsIndirect() && !v.Is(ir.ByValue|ir.Optional) && v.Form == []ir.Form{ir.Explicit, ir.AssumedShape}[rank]
	}
	if !isPlain(p.Params[0], 0) {
		return fmt.Sprintf("its argument '%s' must be a plain scalar", p.Params[0].Name)
	}
	rest := p.Params[1:]
	for _, want := range definedIODummies {
		if want.formatted && !formatted {
			continue
		}
		v := rest[0]
		if rest = rest[1:]; !isPlain(v, want.rank) || !v.Type.Same(ir.Int32) && want.category == ir.Integer ||
			want.category == ir.Character && (!v.Type.Same(ir.Text(1, 0)) || !v.Is(ir.AssumedLen)) {
			return fmt.Sprintf("its argument '%s' must be %s", v.Name, want.what)
		}
	}
	return ""
}
