package intrinsic

import (
	"flag"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/source"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var nowhere source.Span

func newChecker() *Checker {
	return NewChecker(diag.NewLog(&source.Set{}, diag.Options{}), DefaultKinds())
}

func evaluate(name string, values ...ir.Expr) ir.Expr {
	args := make([]Arg, len(values))
	for i, value := range values {
		args[i].Value = value
	}
	return newChecker().Function(nowhere, Lookup(name), args)
}

func TestIntegerFunctionsAgreeWithGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		i, j, n := rapid.Int32().Draw(t, "i"), rapid.Int32().Draw(t, "j")|1, rapid.IntRange(0, 32).Draw(t, "n")
		a, b, count, back := number(ir.Int32, int(i)), number(ir.Int32, int(j)), number(ir.Int32, n), number(ir.Int32, -n)
		both := uint64(uint32(i))<<32 | uint64(uint32(j))
		for index, c := range []struct {
			got  ir.Expr
			want int32
		}{
			{evaluate("ishft", a, count), i << n},
			{evaluate("ishft", a, back), int32(uint32(i) >> n)},
			{evaluate("shifta", a, count), i >> n},
			{evaluate("ishftc", a, back), int32(bits.RotateLeft32(uint32(i), -n))},
			{evaluate("ishftc", a, back, number(ir.Int32, 32)), int32(bits.RotateLeft32(uint32(i), -n))},
			{evaluate("dshiftl", a, b, count), int32(both << n >> 32)},
			{evaluate("dshiftr", a, b, count), int32(both >> n)},
			{evaluate("maskr", count), int32(int64(1)<<n - 1)},
			{evaluate("popcnt", a), int32(bits.OnesCount32(uint32(i)))},
			{evaluate("leadz", a), int32(bits.LeadingZeros32(uint32(i)))},
			{evaluate("modulo", a, b), int32((int64(i)%int64(j) + int64(j)) % int64(j))},
		} {
			if !ir.IsInt(c.got, int64(c.want)) {
				t.Fatalf("case %d gave %v, want %d", index, c.got, c.want)
			}
		}
	})
}

func TestRoundingAgreesWithGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Range(-1e18, 1e18).Draw(t, "x")
		for _, x := range []float64{x, math.Trunc(x) + 0.5, math.Nextafter(math.Trunc(x)+0.5, 0)} {
			for name, want := range map[string]float64{"nint": math.Round(x), "floor": math.Floor(x), "ceiling": math.Ceil(x)} {
				if got := evaluate(name, ir.Float(ir.Real64, x), ir.I64(8)); !ir.IsInt(got, int64(want)) {
					t.Fatalf("%s(%g) = %v", name, x, got)
				}
			}
		}
	})
}

// samples are constants and variables of many types and ranks.
func samples() []ir.Expr {
	complex4 := ir.Type{Category: ir.Complex, Kind: 4}
	c := newChecker()
	scalars := []ir.Expr{
		number(ir.Int32, 0), number(ir.Int32, 1), number(ir.Int32, 2), number(ir.Int8, -3), ir.I64(8), huge(ir.Int64),
		number(ir.Real32, 0), number(ir.Real32, 2), number(ir.Real64, -1), huge(ir.Real64), ir.Float(ir.Real32, math.NaN()), ir.Float(ir.Real32, math.Inf(1)),
		c.Fold.Expr(ir.As(complex4, ir.I64(1))), ir.Truth(true), ir.String(""), ir.String("a"), fold.Text(nowhere, "ab", 4),
		(&call{}).wrap(c.cPointer, ir.NullAddress()),
	}
	all := append([]ir.Expr{ir.NullAddress(), ir.RefProc(nowhere, &ir.Proc{})}, scalars...)
	for _, s := range scalars {
		t := s.Type()
		all = append(all, fold.Array(nowhere, t, ir.Shape{0}, nil), fold.Array(nowhere, t, ir.Shape{2}, []ir.Expr{s, s}), fold.Array(nowhere, t, ir.Shape{1, 2}, []ir.Expr{s, s}))
		for _, v := range []*ir.Var{
			{Type: t}, {Type: t, Attrs: ir.Optional | ir.Target}, {Type: t, Form: ir.AssumedRank},
			{Type: t, Form: ir.Deferred, Dims: make([]ir.Dim, 1), Attrs: ir.IsPointer}, {Type: t, Form: ir.AssumedSize, Dims: make([]ir.Dim, 1)},
		} {
			all = append(all, ir.Ref(nowhere, v))
		}
	}
	return all
}

// drawArgs mostly gives each dummy argument a type and a rank that it allows.
func drawArgs(t *rapid.T, form *Procedure, pool []ir.Expr) (args []Arg) {
	for _, dummy := range form.args {
		if dummy.has(optional) && rapid.Bool().Draw(t, "absent") {
			continue
		}
		var suitable []ir.Expr
		for _, e := range pool {
			alike := !dummy.has(like) || e.Type().Same(args[0].Value.Type())
			if dummy.has(1<<e.Type().Category) && alike && (!dummy.has(scalar) || e.Rank() == 0) && (!dummy.has(array|vector|matrix) || e.Rank() > 0) {
				suitable = append(suitable, e)
			}
		}
		if len(suitable) == 0 || rapid.IntRange(0, 15).Draw(t, "wild") == 15 {
			suitable = pool
		}
		args = append(args, Arg{Keyword: dummy.name, Value: suitable[rapid.IntRange(0, len(suitable)-1).Draw(t, "which")]})
	}
	return args
}

// checkExpansion verifies that what stays an elemental call can be spelled out.
func checkExpansion(t *rapid.T, e ir.Expr) {
	call, ok := e.(*ir.Intrinsic)
	if !ok || !call.Elemental || call.Rank() > 0 || Lookup(call.Name).elementalForm() == nil || Lookup(call.Name).elementalForm().expand == nil {
		return
	}
	expanded := Expand(call, call.Args)
	ir.InspectExpr(expanded, func(x ir.Expr) bool {
		if op, ok := x.(*ir.Operation); ok && op.Op != ir.Math && op.Op != ir.Convert && op.Op != ir.Offset {
			if n := len(op.Args); n > 1 && !op.Args[n-2].Type().Same(op.Args[n-1].Type()) {
				t.Fatalf("the operands of %s differ in type", op.Op)
			}
		}
		return true
	})
	if !expanded.Type().Same(call.Of) {
		t.Fatalf("the expansion is %s, not %s", expanded.Type(), call.Of)
	}
}

func TestEveryReferenceGivesAResultOrAnError(t *testing.T) {
	pool := samples()
	for name, p := range table() {
		for form := p; form != nil; form = form.next {
			t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
				c, args := newChecker(), drawArgs(t, form, pool)
				refused := false
				if form.run != nil {
					refused = c.Subroutine(nowhere, p, args) == nil
				} else {
					value := c.Function(nowhere, p, args)
					refused = value == nil
					checkExpansion(t, value)
				}
				if refused && !c.Fold.Log.HasErrors() {
					t.Fatal("refused in silence")
				}
			}))
		}
	}
}

func TestStdlibDefinesEachSpecificName(t *testing.T) {
	text, err := os.ReadFile(filepath.Join("..", "..", "stdlib", "support", "specific.f90"))
	if err != nil {
		t.Fatal(err)
	}
	for name, p := range table() {
		if p.passed == 0 {
			continue
		}
		if proc := newChecker().Specific(p); proc == nil || !strings.Contains(string(text), " "+strings.TrimSuffix(proc.LinkName, "_")+"(") {
			t.Errorf("%s has no wrapper", name)
		}
	}
}

func TestStandards(t *testing.T) {
	for _, c := range []struct {
		name string
		std  diag.Std
		want bool
	}{
		{"dsqrt", diag.F95, true}, {"hypot", diag.F2003, false}, {"hypot", diag.F2008, true},
		{"etime", diag.F2018, false}, {"etime", diag.GNU, true}, {"sind", diag.F2023, true},
	} {
		if got := Lookup(c.name).InStd(c.std); got != c.want {
			t.Errorf("%s under %s: got %v", c.name, c.std, got)
		}
	}
}
