package iolower

import (
	"strings"
	"testing"

	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

func variable(name string, t ir.Type, extents ...ir.Expr) *ir.VarRef {
	v := ir.Temp(name, t, extents...)
	v.Storage = ir.Saved
	return ir.Ref(source.Span{}, v)
}

func implied(v *ir.VarRef, to ir.Expr, items ...ir.Expr) *ir.ImpliedDo {
	return &ir.ImpliedDo{Var: v.Var, From: ir.Int(ir.Int32, 1), To: to, Items: items}
}

func lowered(io *ir.IO) (*ir.Proc, *diag.Log) {
	p, log := &ir.Proc{Name: "p", Body: []ir.Stmt{io}}, diag.NewLog(source.NewSet(), diag.Options{})
	Run(p, false, log)
	return p, log
}

func TestCallsAndLoops(t *testing.T) {
	ten := ir.I64(10)
	i, j, n := variable("i", ir.Int32), variable("j", ir.Int32), variable("n", ir.Int32)
	a, m, k := variable("a", ir.Real64, ten), variable("m", ir.Real64, ten, ten), variable("k", ir.Int32, ten)
	heap := ir.Ref(source.Span{}, &ir.Var{
		Name: "heap", Type: ir.Real64, Form: ir.Deferred, Dims: make([]ir.Dim, 1), Attrs: ir.Allocatable, Storage: ir.Saved,
	})
	point := ir.RecordOf(&ir.RecordType{Name: "point", Fields: []*ir.Var{
		{Name: "x", Type: ir.Real32, Storage: ir.Field}, {Name: "tag", Type: ir.Text(1, 4), Storage: ir.Field},
	}})
	for _, c := range []struct {
		name, verb   string
		items        []ir.Expr
		calls, loops int
	}{
		{"scalars and arrays", "write", []ir.Expr{ir.String("a"), n, a, ir.Plus(a, a)}, 1, 0},
		{"a nest that is a section", "write", []ir.Expr{implied(j, n, implied(i, n, ir.Element(m, i, j)))}, 1, 0},
		{"a transposed nest", "write", []ir.Expr{implied(i, n, implied(j, n, ir.Element(m, i, j)))}, 3, 1},
		{"a diagonal", "write", []ir.Expr{implied(i, n, ir.Element(m, i, i))}, 3, 1},
		{"an array of records", "write", []ir.Expr{variable("ps", point, ten)}, 3, 1},
		{"independent input", "read", []ir.Expr{n, ir.Element(a, j), variable("p", point)}, 1, 0},
		{"a subscript just read", "read", []ir.Expr{n, ir.Element(a, n)}, 2, 0},
		{"a count just read", "read", []ir.Expr{n, implied(i, n, ir.Element(heap, i))}, 1, 0},
		{"a count that is the size", "read", []ir.Expr{implied(i, ir.As(ir.Int32, ir.Extent(heap, 0)), ir.Element(heap, i))}, 1, 0},
		{"a section that redefines its subscript", "read", []ir.Expr{implied(i, n, ir.Element(k, ir.Element(k, i)))}, 4, 1},
		{"a vector subscript", "read", []ir.Expr{ir.Element(a, k)}, 3, 1},
	} {
		p, log := lowered(&ir.IO{Verb: c.verb, ListDirected: true, Items: c.items})
		text, loops := ir.FormatBody(p.Body), 0
		for range ir.All[*ir.Do](p.Body) {
			loops++
		}
		calls := strings.Count(text, "ferry_io")
		if err := ir.Verify(p, ir.ArrayLevel); err != nil || log.HasErrors() || calls != c.calls || loops != c.loops {
			t.Errorf("%s: %d calls and %d loops, want %d and %d; %v\n%s", c.name, calls, loops, c.calls, c.loops, err, text)
		}
	}
}

func TestUnknownSpecifierIsRefused(t *testing.T) {
	if _, log := lowered(&ir.IO{Verb: "open", Specs: []ir.IOSpec{{Name: "share", Value: ir.String("denyrw")}}}); log.ErrorCount() != 1 {
		t.Errorf("got %d errors", log.ErrorCount())
	}
}
