package alias

import (
	"testing"

	"pgregory.net/rapid"

	"ferry/internal/ir"
	"ferry/internal/source"
)

var nowhere source.Span

func ref(v *ir.Var) ir.Expr { return ir.Ref(nowhere, v) }

func vector(name string, t ir.Type, storage ir.Storage, attrs ir.Attr) *ir.Var {
	v := &ir.Var{Name: name, Type: t, Storage: storage, Attrs: attrs, Dims: []ir.Dim{{Upper: ir.I64(10)}}}
	if v.IsIndirect() || storage == ir.Associated {
		v.Form, v.Dims = ir.Deferred, []ir.Dim{{}}
	}
	return v
}

func section(base, from, to, step ir.Expr) ir.Expr {
	return ir.Subscripted(nowhere, base, []ir.Subscript{{From: from, To: to, Step: step}})
}

func inArea(name string, area *ir.Area, offset int64) ir.Expr {
	v := vector(name, ir.Real32, ir.InArea, 0)
	v.Area, v.Offset = area, offset
	return ref(v)
}

// world holds one variable of each sort.
type world struct {
	Scope
	a, b, target, p, q, integers, dummy, targetDummy, i, record, records ir.Expr
	plain, owned, pointed                                                *ir.Var
}

func newWorld() *world {
	w := &world{
		a: ref(vector("a", ir.Real32, ir.Local, 0)), b: ref(vector("b", ir.Real32, ir.Local, 0)),
		target: ref(vector("t", ir.Real32, ir.Local, ir.Target)),
		p:      ref(vector("p", ir.Real32, ir.Local, ir.IsPointer)), q: ref(vector("q", ir.Real32, ir.Local, ir.IsPointer)),
		integers: ref(vector("k", ir.Int32, ir.Local, ir.IsPointer)),
		dummy:    ref(vector("d", ir.Real32, ir.Dummy, 0)), targetDummy: ref(vector("e", ir.Real32, ir.Dummy, ir.Target)),
		i:     ref(&ir.Var{Name: "i", Type: ir.Int64}),
		plain: vector("plain", ir.Real32, ir.Field, 0), owned: vector("owned", ir.Real32, ir.Field, ir.Allocatable),
		pointed: vector("pointed", ir.Real32, ir.Field, ir.IsPointer),
	}
	t := ir.RecordOf(&ir.RecordType{Name: "cell", ID: "cell", Fields: []*ir.Var{w.plain, w.owned, w.pointed}})
	w.record, w.records = ref(&ir.Var{Name: "r", Type: t}), ref(vector("rs", t, ir.Local, 0))
	return w
}

func (w *world) associate(selector ir.Expr) ir.Expr {
	v := &ir.Var{Name: "x", Type: selector.Type(), Storage: ir.Associated, Form: ir.Deferred, Dims: make([]ir.Dim, selector.Rank())}
	w.Bind(v, selector)
	return ref(v)
}

func TestMayOverlap(t *testing.T) {
	w, n, at := newWorld(), ir.I64, func(e, i ir.Expr) ir.Expr { return ir.Element(e, i) }
	of := func(base ir.Expr, f *ir.Var) ir.Expr { return ir.Select(nowhere, base, f) }
	next := ir.Plus(w.i, n(1))
	area, shifted := &ir.Area{}, w.associate(section(w.a, n(2), nil, nil))
	address := ir.Load(ir.Real32, ir.NullAddress())
	for _, test := range []struct {
		name string
		a, b ir.Expr
		want bool
	}{
		{"one variable", w.a, w.a, true},
		{"two variables", w.a, w.b, false},
		{"pointer and target", w.p, w.target, true},
		{"pointer and other variable", w.p, w.a, false},
		{"two pointers", at(w.p, n(1)), at(w.q, n(2)), true},
		{"one pointer", at(w.p, n(1)), at(w.p, n(2)), false},
		{"pointers of two types", w.p, w.integers, false},
		{"dummy and target", w.dummy, w.target, false},
		{"target dummy and target", w.targetDummy, w.target, true},
		{"neighbours", at(w.a, w.i), at(w.a, next), false},
		{"any element", at(w.a, w.i), at(w.a, n(1)), true},
		{"halves", section(w.a, nil, w.i, nil), section(w.a, next, nil, nil), false},
		{"odd and even", section(w.a, n(1), nil, n(2)), section(w.a, n(2), nil, n(2)), false},
		{"fields", of(w.record, w.plain), of(w.record, w.owned), false},
		{"record and field", w.record, of(w.record, w.owned), true},
		{"allocatables of two records", of(at(w.records, n(1)), w.owned), of(at(w.records, n(2)), w.owned), false},
		{"pointers of two records", of(at(w.records, n(1)), w.pointed), of(at(w.records, n(2)), w.pointed), true},
		{"elements of pointers that may differ", at(of(at(w.records, w.i), w.pointed), n(1)), at(of(at(w.records, n(1)), w.pointed), n(2)), true},
		{"pointer field and target", of(w.record, w.pointed), w.target, true},
		{"equivalenced", inArea("x", area, 0), inArea("y", area, 36), true},
		{"side by side", inArea("x", area, 0), inArea("y", area, 40), false},
		{"address and target", address, w.target, true},
		{"address and other variable", address, w.a, false},
		{"associate name and selector", w.associate(w.a), w.a, true},
		{"associate name and other variable", w.associate(w.a), w.b, false},
		{"shifted name", at(shifted, n(1)), at(w.a, n(2)), true},
		{"within one name", at(shifted, n(1)), at(shifted, n(2)), false},
		{"selector evaluated earlier", w.associate(at(w.a, w.i)), at(w.a, next), true},
		{"pointer that may have moved", at(w.associate(w.p), n(1)), at(w.p, n(2)), true},
		{"name of a value", w.associate(ir.Plus(w.a, w.b)), w.a, false},
		{"pointer in a value", of(w.associate(ir.Apply(nowhere, ir.Paren, w.record.Type(), w.record)), w.pointed), w.target, true},
		{"unknown name", ref(vector("x", ir.Real32, ir.Associated, 0)), w.a, true},
	} {
		if w.MayOverlap(test.a, test.b) != test.want || w.MayOverlap(test.b, test.a) != test.want {
			t.Errorf("%s: %s and %s: want %v", test.name, ir.Format(test.a), ir.Format(test.b), test.want)
		}
	}
	if w.Vary(ir.Root(w.i)); !w.MayOverlap(at(w.a, w.i), at(w.a, next)) {
		t.Error("neighbours must overlap when the index varies")
	}
}

func TestSameElements(t *testing.T) {
	w := newWorld()
	for _, test := range []struct {
		a, b ir.Expr
		want bool
	}{
		{w.a, section(w.a, nil, nil, nil), true},
		{w.a, w.associate(w.a), true},
		{section(w.p, w.i, nil, nil), section(w.p, w.i, nil, ir.I64(1)), true},
		{w.a, w.b, false},
		{w.p, w.associate(w.p), false},
		{w.a, section(w.a, nil, nil, ir.I64(-1)), false},
		{ir.Element(w.a, w.integers), ir.Element(w.a, w.integers), false},
	} {
		if got := w.SameElements(test.a, test.b); got != test.want {
			t.Errorf("%s and %s: got %v", ir.Format(test.a), ir.Format(test.b), got)
		}
	}
}

func TestCalleeMayTouch(t *testing.T) {
	w := newWorld()
	global := ref(vector("g", ir.Real32, ir.Global, 0))
	for e, want := range map[ir.Expr]bool{
		w.a: false, w.dummy: false, w.associate(w.a): false, ir.Select(nowhere, w.record, w.owned): false,
		w.p: true, w.target: true, global: true, w.associate(global): true, ir.Select(nowhere, w.record, w.pointed): true,
		ref(vector("s", ir.Real32, ir.Local, ir.Shared)): true, ref(vector("m", ir.Real32, ir.Dummy, ir.Asynchronous)): true,
	} {
		if got := w.CalleeMayTouch(e); got != want {
			t.Errorf("%s: got %v", ir.Format(e), got)
		}
	}
}

func TestSectionsThatShareAnElementOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, hits := newWorld(), map[int64]int{}
		draw := func() ir.Expr {
			from, to := rapid.Int64Range(-8, 8).Draw(t, "from"), rapid.Int64Range(-8, 8).Draw(t, "to")
			step := rapid.SampledFrom([]int64{-4, -3, -2, -1, 1, 2, 3, 4}).Draw(t, "step")
			for i := from; (to-i)*step >= 0; i += step {
				hits[i]++
			}
			return section(w.a, ir.Plus(w.i, ir.I64(from)), ir.Plus(w.i, ir.I64(to)), ir.I64(step))
		}
		a, b := draw(), draw()
		for i, count := range hits {
			if count == 2 && !w.MayOverlap(a, b) {
				t.Fatalf("%s and %s share element %d", ir.Format(a), ir.Format(b), i)
			}
		}
	})
}
