package outline

import (
	"strings"
	"testing"

	"ferry/internal/ir"
	"ferry/internal/source"
)

var nowhere source.Span

func ref(v *ir.Var) ir.Expr           { return ir.Ref(nowhere, v) }
func list(stmts ...ir.Stmt) []ir.Stmt { return stmts }

// A fixture declares the variables that it is asked for.
type fixture struct {
	declarations []ir.Stmt
	i, n         *ir.Var
}

func (f *fixture) declare(v *ir.Var) *ir.Var {
	if v.Storage == ir.Local || v.Storage == ir.Dummy {
		f.declarations = append(f.declarations, &ir.Declare{Var: v})
	}
	return v
}

func (f *fixture) scalar(name string, storage ir.Storage, attrs ir.Attr) *ir.Var {
	return f.declare(&ir.Var{Name: name, Type: ir.Int32, Storage: storage, Attrs: attrs})
}

func (f *fixture) array(name string, storage ir.Storage, form ir.Form, attrs ir.Attr) ir.Expr {
	v := &ir.Var{Name: name, Type: ir.Int32, Storage: storage, Form: form, Attrs: attrs, Dims: []ir.Dim{{}}}
	if form == ir.Explicit {
		v.Dims[0].Upper = ir.I64(100)
	}
	return ref(f.declare(v))
}

func (f *fixture) dummy(name string) ir.Expr { return f.array(name, ir.Dummy, ir.AssumedShape, 0) }

func (f *fixture) pointer(name string) ir.Expr {
	return f.array(name, ir.Local, ir.Deferred, ir.IsPointer)
}

// copying returns a loop that copies an array, and does more.
func (f *fixture) copying(to, from ir.Expr, more ...ir.Stmt) *ir.Do {
	step := ir.Set(nowhere, ir.Element(to, ref(f.i)), ir.Element(from, ref(f.i)))
	return &ir.Do{Var: ref(f.i), From: ir.Int(ir.Int32, 1), To: ref(f.n), Body: append(list(step), more...)}
}

func call(attrs ir.ProcAttr, intent ir.Attr, args ...ir.Expr) ir.Stmt {
	p := &ir.Proc{Name: "f", Attrs: attrs}
	for _, arg := range args {
		p.Params = append(p.Params, &ir.Var{Type: arg.Type(), Storage: ir.Dummy, Attrs: intent})
	}
	return &ir.CallStmt{Call: ir.CallOf(nowhere, ir.RefProc(nowhere, p), args...)}
}

func fork(body ...ir.Stmt) ir.Stmt {
	return &ir.Outline{Fork: &ir.Fork{Thread: ir.Temp("t", ir.Int32), Threads: ir.Temp("ts", ir.Int32)}, Body: body}
}

// outlinesOf runs the pass, and returns the heading of each Outline.
func outlinesOf(t *testing.T, optimize bool, build func(*fixture) ir.Stmt) string {
	t.Helper()
	f := new(fixture)
	f.i, f.n = f.scalar("i", ir.Local, 0), f.scalar("n", ir.Local, 0)
	s := build(f)
	p := &ir.Proc{Body: append(f.declarations, s)}
	Run(p, optimize, nil)
	if err := ir.Verify(p, ir.CodegenLevel); err != nil {
		t.Error(err)
	}
	var headings []string
	for line := range strings.Lines(ir.FormatBody(p.Body)) {
		if heading, ok := strings.CutPrefix(strings.TrimSpace(line), "outline "); ok {
			headings = append(headings, strings.NewReplacer("captures", "", "fork(t of ts)", "fork", "unit_stride", "unit").Replace(heading))
		}
	}
	return strings.Join(headings, "; ")
}

func TestWrapping(t *testing.T) {
	for name, test := range map[string]struct {
		build func(*fixture) ir.Stmt
		want  int
	}{
		"explicit shapes": {func(f *fixture) ir.Stmt {
			return f.copying(f.array("a", ir.Dummy, ir.Explicit, 0), f.array("b", ir.Local, ir.Explicit, 0))
		}, 0},
		"tiny": {func(f *fixture) ir.Stmt {
			loop := f.copying(f.dummy("a"), f.dummy("b"))
			loop.To = ir.Int(ir.Int32, 3)
			return loop
		}, 0},
		"jump out": {func(f *fixture) ir.Stmt {
			out := &ir.Label{}
			return &ir.Block{Body: list(f.copying(f.dummy("a"), f.dummy("b"), &ir.Goto{To: out}), out)}
		}, 0},
		"jump within": {func(f *fixture) ir.Stmt {
			cycle := &ir.Label{}
			return f.copying(f.dummy("a"), f.dummy("b"), &ir.Goto{To: cycle}, cycle)
		}, 1},
		"change of a cell": {func(f *fixture) ir.Stmt {
			p := f.pointer("p")
			return f.copying(p, f.dummy("b"), &ir.Deallocate{Object: p})
		}, 0},
		"whole nest": {func(f *fixture) ir.Stmt {
			return &ir.While{Body: list(f.copying(f.dummy("a"), f.dummy("b")), f.copying(f.dummy("c"), f.dummy("d")))}
		}, 1},
		"beside a call": {func(f *fixture) ir.Stmt {
			return &ir.While{Body: list(f.copying(f.dummy("a"), f.dummy("b")), call(0, 0), f.copying(f.dummy("c"), f.dummy("d")))}
		}, 2},
	} {
		if got := outlinesOf(t, true, test.build); strings.Count(got, "(") != test.want {
			t.Errorf("%s: got %q, want %d outlines", name, got, test.want)
		}
	}
}

func TestCaptures(t *testing.T) {
	const counters = "i noalias, n copy noalias, "
	for name, test := range map[string]struct {
		build func(*fixture) ir.Stmt
		want  string
	}{
		"dummies": {
			func(f *fixture) ir.Stmt { return f.copying(f.dummy("a"), f.dummy("b")) },
			"inline (" + counters + "a noalias unit, b noalias unit)",
		},
		"two pointers": {
			func(f *fixture) ir.Stmt { return f.copying(f.pointer("p"), f.pointer("q")) },
			"inline (" + counters + "p copy unit, q copy unit)",
		},
		"pointer and module array": {
			func(f *fixture) ir.Stmt {
				return f.copying(f.pointer("p"), f.array("m", ir.Global, ir.Deferred, ir.Allocatable))
			},
			"inline (" + counters + "p copy noalias unit, m copy noalias)",
		},
		"scalar that a pointer may change": {
			func(f *fixture) ir.Stmt {
				return f.copying(f.pointer("p"), f.dummy("b"), ir.Set(nowhere, ref(f.i), ref(f.scalar("t", ir.Local, ir.Target))))
			},
			"inline (" + counters + "p copy unit, b noalias unit, t)",
		},
		"module array that a callee may read": {
			func(f *fixture) ir.Stmt {
				return f.copying(f.array("m", ir.Global, ir.Deferred, ir.Allocatable), f.dummy("b"), call(ir.Pure, 0))
			},
			"(" + counters + "m copy, b noalias unit)",
		},
		"arguments": {
			func(f *fixture) ir.Stmt {
				in, out := ref(f.scalar("in", ir.Local, 0)), ref(f.scalar("out", ir.Local, 0))
				return fork(call(ir.Pure, ir.IntentIn, in, ref(f.scalar("maybe", ir.Dummy, ir.Optional))), call(ir.Pure, ir.IntentOut, out))
			},
			"fork (in copy noalias, maybe noalias, out noalias)",
		},
		"associate name": {
			func(f *fixture) ir.Stmt {
				a, x := f.dummy("a"), f.array("x", ir.Associated, ir.Deferred, 0)
				return &ir.Associate{Var: ir.Root(x), Selector: a, Body: list(f.copying(x, a))}
			},
			"inline (" + counters + "x unit, a unit)",
		},
		"components": {
			func(f *fixture) ir.Stmt {
				u, v := ir.Root(f.array("u", ir.Field, ir.Deferred, ir.Allocatable)), ir.Root(f.array("v", ir.Field, ir.Deferred, ir.IsPointer))
				grid := ref(f.declare(&ir.Var{Name: "grid", Type: ir.RecordOf(&ir.RecordType{Name: "mesh", Fields: []*ir.Var{u, v}})}))
				return f.copying(ir.Select(nowhere, grid, u), ir.Select(nowhere, grid, v))
			},
			"inline (" + counters + "u noalias, v noalias unit)",
		},
		"across a fence": {
			func(f *fixture) ir.Stmt {
				return fork(&ir.Fence{}, ir.Set(nowhere, ref(f.i), ir.Plus(ref(f.n), ref(f.scalar("d", ir.Dummy, 0)))))
			},
			"fork (i, n copy, d)",
		},
		"written by an outer team": {
			func(f *fixture) ir.Stmt {
				inner := &ir.Outline{Body: list(&ir.Fence{}, ir.Set(nowhere, ref(f.i), ref(f.n)))}
				return fork(ir.Set(nowhere, ref(f.n), ref(f.i)), inner)
			},
			"fork (n, i); inline (i, n)",
		},
		"device variable": {
			func(f *fixture) ir.Stmt {
				return fork(f.copying(f.array("r", ir.Global, ir.Explicit, ir.OnDevice), f.array("g", ir.Global, ir.Explicit, 0)))
			},
			"fork (i, n copy); inline (" + counters + "r noalias)",
		},
	} {
		if got := outlinesOf(t, true, test.build); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestWithoutOptimizingOnlyWhatIsNeededIsCaptured(t *testing.T) {
	got := outlinesOf(t, false, func(f *fixture) ir.Stmt {
		rebound := f.array("rebound", ir.Global, ir.Explicit, 0)
		loop := f.copying(rebound, f.array("g", ir.Global, ir.Deferred, ir.Allocatable))
		return &ir.Block{Body: list(&ir.Rebind{Var: ir.Root(rebound), Address: ir.NullAddress()}, fork(loop))}
	})
	if want := "fork (i, n, rebound)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
