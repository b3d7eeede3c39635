package edit

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"ferry/runtime/format"
)

func double(x float64) []byte { return binary.LittleEndian.AppendUint64(nil, math.Float64bits(x)) }

// writeReal formats a value under the modes and the one data descriptor in text.
func writeReal(text string, value []byte, kind int) string {
	f, bad := format.Parse("(" + text + ")")
	if bad != nil {
		return bad.Reason
	}
	var c format.Cursor
	var ed Editor
	for c.Start(f); ; {
		switch e := c.Next(); e.Code {
		case format.P:
			ed.Scale = e.Width
		case format.Round:
			ed.Round = e.Rounding
		case format.SignPlus:
			ed.Plus = true
		case format.DecimalComma:
			ed.Comma = true
		default:
			out, err := ed.Real(nil, value, kind, e)
			if err != nil {
				return "error"
			}
			return string(out)
		}
	}
}

func TestWriteReal(t *testing.T) {
	for _, c := range []struct {
		format string
		x      float64
		want   string
	}{
		{"f5.2", 0.5, " 0.50"}, {"f3.2", 0.5, ".50"}, {"f2.0", 0, "0."}, {"f1.0", 0, "*"},
		{"f6.2", -0.001, " -0.00"}, {"f0.3", 0.1, ".100"}, {"f4.0", 2.5, "  2."}, {"rc,f4.0", 2.5, "  3."},
		{"ru,f5.1", 1e-30, "  0.1"}, {"rd,f5.1", -0.91, " -1.0"}, {"rz,f5.1", 9.99, "  9.9"},
		{"2p,f8.1", 1.234, "   123.4"}, {"-2p,f6.1", 1260, "  12.6"}, {"sp,dc,f5.1", 1.5, " +1,5"},
		{"e10.3", 0.5, " 0.500E+00"}, {"e8.3", 0.5, ".500E+00"}, {"d10.3", 1e100, " 0.100+101"},
		{"1p,e10.3", 0.5, " 5.000E-01"}, {"-1p,e10.3", 0.5, " 0.050E+01"}, {"2p,e10.3", 0.5, " 50.00E-02"},
		{"e10.0", 1, "error"}, {"es10.2e1", 1e20, "**********"}, {"es10.2e0", 1e16, "  1.00E+16"},
		{"es9.2", 9.999, " 1.00E+01"}, {"es0.3", 1.5, "1.500E+0"},
		{"en12.2", 0.099, "   99.00E-03"}, {"en12.2", 999.999, "    1.00E+03"}, {"en12.2", 0, "    0.00E+00"},
		{"g10.3", 0, "  0.00    "}, {"g10.3", 999.6, " 0.100E+04"}, {"g10.3", 0.09996, " 0.100    "},
		{"g6.3", 100, "******"}, {"g0", 0.1, "0.10000000000000001"}, {"1p,g0", 1e200, "9.9999999999999997E+199"},
		{"ex0.0", 1.375, "0X1.6P+0"}, {"ex14.2e3", -15.999, "  -0X1.00P+004"},
		{"f9.1", math.Inf(-1), "-Infinity"}, {"f8.1", math.Inf(-1), "    -Inf"}, {"sp,f3.1", math.Inf(1), "Inf"},
		{"f5.1", math.NaN(), "  NaN"}, {"f2.1", math.NaN(), "**"},
	} {
		if got := writeReal(c.format, double(c.x), 8); got != c.want {
			t.Errorf("%g under %s is %q, want %q", c.x, c.format, got, c.want)
		}
	}
}

func TestListForms(t *testing.T) {
	for _, c := range []struct {
		kind       int
		text, want string
	}{
		{4, "0.1", " 0.100000001    "},
		{4, "1e9", "  1.00000000E+09"},
		{8, "0.099", "  9.9000000000000005E-002"},
		{10, "1e-5", "  9.99999999999999999995E-0006"},
		{10, "-inf", "                     -Infinity"},
		{16, "1e36", "  1.00000000000000000000000000000000000E+0036"},
		{16, "1e99999", "                                     Infinity"},
	} {
		var ed Editor
		value := make([]byte, 16)
		if err := ed.ParseReal(value, []byte(c.text), c.kind, 0); err != nil {
			t.Fatal(err)
		}
		if got := string(ed.ListReal(nil, value, c.kind)); got != c.want {
			t.Errorf("%s of kind %d is %q, want %q", c.text, c.kind, got, c.want)
		}
	}
}

func TestParseReal(t *testing.T) {
	for _, c := range []struct {
		text   string
		modes  Modes
		places int
		want   float64
	}{
		{text: "   ", want: 0},
		{text: "1234", places: 2, want: 12.34},
		{text: " -1 2.5 ", places: 3, want: -12.5},
		{text: "1 2 ", modes: Modes{BlankZero: true}, want: 1020},
		{text: "1.5+3", want: 1500},
		{text: "1.5D-1", modes: Modes{Scale: 2}, want: 0.15},
		{text: "1.5", modes: Modes{Scale: 2}, want: 0.015},
		{text: "1,5", modes: Modes{Comma: true}, want: 1.5},
		{text: "0.1", modes: Modes{Round: format.RoundDown}, want: math.Nextafter(0.1, 0)},
		{text: "1e400", modes: Modes{Round: format.RoundZero}, want: math.MaxFloat64},
		{text: "1e-400", modes: Modes{Round: format.RoundUp}, want: math.SmallestNonzeroFloat64},
		{text: "-0x1.8p+1", want: -3},
		{text: "+Infinity ", want: math.Inf(1)},
	} {
		ed, got := Editor{Modes: c.modes}, make([]byte, 8)
		if err := ed.ParseReal(got, []byte(c.text), 8, c.places); err != nil || !bytes.Equal(got, double(c.want)) {
			t.Errorf("%q gives %x and %v, want %g", c.text, got, err, c.want)
		}
	}
	for _, text := range []string{"x", "1.2.3", "1e", "1e+", "1x", "infinite", "0xzp1"} {
		if err := new(Editor).ParseReal(make([]byte, 8), []byte(text), 8, 0); !errors.Is(err, ErrSyntax) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestIntegerRanges(t *testing.T) {
	for _, c := range []struct {
		kind int
		text string
		want error
	}{
		{1, "127", nil}, {1, "-128", nil}, {1, "128", ErrOverflow}, {1, "-129", ErrOverflow},
		{4, "0", nil}, {4, "-", ErrSyntax}, {4, "1.0", ErrSyntax},
		{8, "-9223372036854775808", nil}, {8, "9223372036854775808", ErrOverflow},
		{16, "-170141183460469231731687303715884105728", nil},
		{16, "170141183460469231731687303715884105728", ErrOverflow},
		{16, "999999999999999999999999999999999999999999", ErrOverflow},
	} {
		var ed Editor
		value := make([]byte, c.kind)
		err := ed.ParseInteger(value, []byte(c.text))
		if got := string(ed.Integer(nil, value, 0, format.Absent)); !errors.Is(err, c.want) || err == nil && got != c.text {
			t.Errorf("%s of kind %d gives %s and %v", c.text, c.kind, got, err)
		}
	}
}

func TestBitsAgreeWithBigIntegers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.SliceOfN(rapid.Byte(), 1, 20).Draw(t, "value")
		for code, radix := range map[format.Code]int{format.B: 2, format.O: 8, format.Z: 16} {
			var ed Editor
			text, again := unsigned(value).Append(nil, radix), make([]byte, len(value))
			got := ed.Bits(nil, value, code, 0, format.Absent)
			if err := ed.ParseBits(again, text, code); err != nil || !bytes.Equal(got, bytes.ToUpper(text)) || !bytes.Equal(again, value) {
				t.Fatalf("%s is written as %s, and read as %x: %v", text, got, again, err)
			}
		}
	})
}

func TestParseBits(t *testing.T) {
	for text, want := range map[string]error{" -1 ": nil, "17 7777": nil, "200000": ErrOverflow, "8": ErrSyntax, "1_1": ErrSyntax} {
		value := make([]byte, 2)
		if err := new(Editor).ParseBits(value, []byte(text), format.O); !errors.Is(err, want) || err == nil && Int(value) != -1 {
			t.Errorf("%q gives %x and %v", text, value, err)
		}
	}
}

func TestRealsSurviveText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]int{4, 8, 10, 16}).Draw(t, "kind")
		text := strconv.FormatInt(rapid.Int64().Draw(t, "digits"), 10) + "e" + strconv.Itoa(rapid.IntRange(-400, 400).Draw(t, "exponent"))
		var ed Editor
		value, again := make([]byte, 16), make([]byte, 16)
		err := ed.ParseReal(value, []byte(text), kind, 0)
		written := writeReal(rapid.SampledFrom([]string{"g0", "ex0.0"}).Draw(t, "format"), value, kind)
		if err = errors.Join(err, ed.ParseReal(again, []byte(written), kind, 0)); err != nil || !bytes.Equal(value, again) {
			t.Fatalf("%x became %s and then %x: %v", value, written, again, err)
		}
	})
}

func TestFastRoundingIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := math.Ldexp(float64(rapid.Int64().Draw(t, "mantissa")), rapid.IntRange(-160, 20).Draw(t, "exponent"))
		mode := format.Rounding(rapid.IntRange(0, int(format.RoundCompatible)).Draw(t, "mode"))
		var n number
		n.load(double(x), realKinds[8])
		same := func(fast decimal, count func(decimal) int) {
			exact := new(Editor).expand(&n)
			exact = exact.round(count(exact), mode, n.negative)
			if fast.exponent != exact.exponent || !bytes.Equal(fast.appendDigits(nil, 0, 60), exact.appendDigits(nil, 0, 60)) {
				t.Fatalf("got %s, exponent %d; want %s, exponent %d", fast.digits, fast.exponent, exact.digits, exact.exponent)
			}
		}
		ed := Editor{Modes: Modes{Round: mode}}
		for count := 1; count < 30; count++ {
			same(ed.significant(&n, count), func(decimal) int { return count })
			same(ed.fixed(&n, count-1), func(d decimal) int { return d.exponent + count - 1 })
		}
	})
}

func TestReadingAgreesWithStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+]?[0-9]{1,9}\.([0-9]{0,12}|[0-9]{15}|50{9}[01])(e[-+]?[0-3]?[0-9])?`).Draw(t, "text")
		for _, kind := range []int{4, 8} {
			got, want := make([]byte, kind), make([]byte, kind)
			x, _ := strconv.ParseFloat(text, 8*kind)
			SetReal(want, kind, x)
			if err := new(Editor).ParseReal(got, []byte(text), kind, 0); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("kind %d: got %x and %v, want %x", kind, got, err, want)
			}
		}
	})
}
