package fold

import (
	"flag"
	"math"
	"math/big"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"ferry/internal/diag"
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

func newFolder() *Folder { return &Folder{Log: diag.NewLog(&source.Set{}, diag.Options{})} }

func apply(op ir.Op, args ...ir.Expr) ir.Expr { return ir.Apply(nowhere, op, args[0].Type(), args...) }

func realKind(kind uint8) ir.Type { return ir.Type{Category: ir.Real, Kind: kind} }

func finite(bits int) *rapid.Generator[float64] {
	return rapid.Custom(func(t *rapid.T) float64 {
		if bits == 32 {
			return float64(rapid.Float32().Draw(t, "x"))
		}
		return rapid.Float64().Draw(t, "x")
	})
}

func TestRealArithmeticIsTheMachines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]uint8{4, 8}).Draw(t, "kind")
		x, y := finite(8*int(kind)).Draw(t, "x"), finite(8*int(kind)).Draw(t, "y")
		f := newFolder()
		f.NoRangeCheck = true
		for op, want := range map[ir.Op]float64{ir.Add: x + y, ir.Sub: x - y, ir.Mul: x * y, ir.Div: x / y, ir.Rem: math.Mod(x, y)} {
			if kind == 4 {
				want = float64(float32(want))
			}
			got, ok := f.Expr(apply(op, ir.Float(realKind(kind), x), ir.Float(realKind(kind), y))).(*ir.RealConst)
			if !math.IsNaN(want) && (!ok || math.Float64bits(got.Value) != math.Float64bits(want)) {
				t.Fatalf("%g %s %g = %v, want %g", x, op, y, got, want)
			}
		}
	})
}

func TestIntegerOverflowIsReportedOrWraps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := int64(rapid.Int32().Draw(t, "x")), int64(rapid.Int32().Draw(t, "y"))
		for op, want := range map[ir.Op]int64{ir.Add: x + y, ir.Sub: x - y, ir.Mul: x * y, ir.Xor: x ^ y, ir.Max: max(x, y)} {
			e, checking, wrapping := apply(op, ir.Int(ir.Int32, x), ir.Int(ir.Int32, y)), newFolder(), newFolder()
			wrapping.NoRangeCheck = true
			if got := wrapping.Expr(e); !ir.IsInt(got, int64(int32(want))) {
				t.Fatalf("%d %s %d = %v", x, op, y, got)
			}
			if checking.Expr(e); checking.Log.HasErrors() != (int64(int32(want)) != want) {
				t.Fatalf("%d %s %d: the overflow check is wrong", x, op, y)
			}
		}
	})
}

func TestWideLiteralsRoundAsStrconvDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strconv.Itoa(rapid.IntMin(0).Draw(t, "digits")) + ".5e" + strconv.Itoa(rapid.IntRange(-345, 280).Draw(t, "exponent"))
		want, _ := strconv.ParseFloat(text, 64)
		if got := Nearest(ir.Info{Of: ir.Real64}, parseDecimal(text)).Value; got != want {
			t.Fatalf("%s = %g, want %g", text, got, want)
		}
	})
}

func TestBytesOfReals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bits := rapid.Uint64().Draw(t, "bits")
		x := newFolder().Expr(ir.Apply(nowhere, ir.Bitcast, ir.Real64, ir.I64(int64(bits)))).(*ir.RealConst)
		if math.Float64bits(x.Value) != bits {
			t.Fatalf("%#x became %g", bits, x.Value)
		}
		for _, kind := range []uint8{8, 10, 16} {
			data, _ := Bytes(ir.Float(realKind(kind), x.Value))
			if back := FromBytes(nowhere, realKind(kind), data).(*ir.RealConst); math.Float64bits(back.Value) != bits {
				t.Fatalf("%g came back from kind %d as %g", x.Value, kind, back.Value)
			}
		}
	})
	for kind, want := range map[uint8]string{10: "bfffc000000000000000", 16: "bfff8000000000000000000000000000"} {
		data, _ := Bytes(ir.Float(realKind(kind), -1.5))
		slices.Reverse(data)
		if got := new(big.Int).SetBytes(data).Text(16); got != want {
			t.Errorf("-1.5 of kind %d is %s, want %s", kind, got, want)
		}
	}
}

func TestNextAfter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, goal := finite(64).Draw(t, "x"), math.Inf(rapid.IntRange(-1, 0).Draw(t, "sign"))
		got := newFolder().Expr(ir.MathCall(nowhere, "nextafter", ir.Real64, ir.Float(ir.Real64, x), ir.Float(ir.Real64, goal)))
		if want := math.Nextafter(x, goal); got.(*ir.RealConst).Value != want {
			t.Fatalf("after %g comes %v, want %g", x, got, want)
		}
	})
}

func TestMistakesAreReportedOnce(t *testing.T) {
	zero, two := ir.Float(ir.Real64, 0), ir.Float(ir.Real64, 2)
	for name, fold := range map[string]func(*Folder) ir.Expr{
		"big integer":   func(f *Folder) ir.Expr { return f.Integer(nowhere, "2147483648", 4) },
		"big real":      func(f *Folder) ir.Expr { return f.Real(nowhere, "1e99999999999", 16) },
		"long BOZ":      func(f *Folder) ir.Expr { return f.BOZ(nowhere, 16, "100000000000000000000000000000000") },
		"integer 1/0":   func(f *Folder) ir.Expr { return f.Expr(apply(ir.Div, ir.I64(1), ir.I64(0))) },
		"real 2/0":      func(f *Folder) ir.Expr { return f.Expr(apply(ir.Div, two, zero)) },
		"integer power": func(f *Folder) ir.Expr { return f.Expr(apply(ir.Pow, ir.I64(2), ir.I64(math.MaxInt64))) },
		"real power":    func(f *Folder) ir.Expr { return f.Expr(apply(ir.Pow, two, ir.I64(math.MaxInt64))) },
		"narrowing":     func(f *Folder) ir.Expr { return f.Expr(ir.Apply(nowhere, ir.Convert, ir.Int8, ir.I64(128))) },
		"log of zero":   func(f *Folder) ir.Expr { return f.Expr(ir.MathCall(nowhere, "log", ir.Real64, zero)) },
	} {
		if f := newFolder(); !ir.IsConstant(fold(f)) || f.Log.ErrorCount() != 1 {
			t.Errorf("%s: %d errors, or no constant", name, f.Log.ErrorCount())
		}
	}
}

// squares returns [(i*i, i = 1, n)].
func squares(n int64) ir.Expr {
	i := ir.Temp("i", ir.Int64)
	info := ir.Info{Of: ir.Int64, Extents: ir.Shape{ir.Unknown}}
	loop := &ir.ImpliedDo{Info: info, Var: i, From: ir.I64(1), To: ir.I64(n), Items: []ir.Expr{apply(ir.Mul, ir.Ref(nowhere, i), ir.Ref(nowhere, i))}}
	return &ir.ArrayValue{Info: info, Items: []ir.Expr{loop}}
}

func TestLargeConstructorsFoldOnlyWhenRequired(t *testing.T) {
	f := newFolder()
	if got, _ := Ints(f.Expr(squares(3))); !slices.Equal(got, []int64{1, 4, 9}) {
		t.Errorf("got %v", got)
	}
	const size = cheapElements + 1
	large := f.Expr(squares(size))
	if ir.IsConstant(large) || large.Shape()[0] != size {
		t.Errorf("a large constructor became a %T of shape %v", large, large.Shape())
	}
	if got, _ := Ints(f.Require(large, ir.Int32, ir.Shape{size})); len(got) != size || got[size-1] != size*size {
		t.Errorf("requiring it gave %d elements", len(got))
	}
	if f.Require(squares(MaxElements+1), ir.Int64, ir.Shape{ir.Unknown}) != nil || f.Log.ErrorCount() != 1 {
		t.Error("a constructor past the limit was not refused")
	}
}

func TestRequire(t *testing.T) {
	if got := newFolder().Require(ir.String("ab"), ir.Text(1, 4), ir.Shape{9}); got.(*ir.CharConst).Value != "ab  " {
		t.Errorf("got %v", got)
	}
	for name, e := range map[string]ir.Expr{"type": ir.String("a"), "extent": squares(2), "variable": ir.Ref(nowhere, ir.Temp("n", ir.Int32))} {
		if f := newFolder(); f.Require(e, ir.Int32, ir.Shape{3}) != nil || f.Log.ErrorCount() != 1 {
			t.Errorf("the wrong %s gave %d errors", name, f.Log.ErrorCount())
		}
	}
}

func TestSubscriptsUseTheDeclaredBounds(t *testing.T) {
	f := newFolder()
	v := &ir.Var{Type: ir.Int64, Storage: ir.Constant, Dims: []ir.Dim{{Lower: ir.I64(-1), Upper: ir.I64(2)}}, Init: f.Expr(squares(4))}
	whole := f.Expr(ir.Ref(nowhere, v))
	if !ir.IsInt(f.Expr(ir.Element(whole, ir.I64(0))), 4) || ir.IsConstant(f.Expr(ir.Element(whole, ir.I64(3)))) {
		t.Error("an element is wrong")
	}
	section := ir.Subscripted(nowhere, whole, []ir.Subscript{{From: ir.I64(2), To: ir.I64(-1), Step: ir.I64(-2)}})
	if got, _ := Ints(f.Expr(section)); !slices.Equal(got, []int64{16, 4}) {
		t.Errorf("the section is %v", got)
	}
}
