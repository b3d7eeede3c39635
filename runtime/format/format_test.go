package format

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func mustParse(t *testing.T, text string) *Cursor {
	t.Helper()
	f, err := Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	c := new(Cursor)
	c.Start(f)
	return c
}

func TestWalk(t *testing.T) {
	for text, want := range map[string][]Code{
		"(2i3, f4.1)":             {I, I, F, End, I},
		"(a, 2(i1, l1), e9.2)":    {A, I, L, I, L, E, End, I, L},
		"(i1, (2(a), z2))":        {I, A, A, Z, End, A},
		"(*(g0, :, ','))":         {G, Colon, Literal, G, Colon, Literal},
		"(1pe12.4,2/ 3x, tl2, $)": {P, E, Slash, Slash, TR, TL, NoAdvance, End},
		" ( E S 1 2 . 4 ) junk":   {ES, End},
		"(3Ha)b, bz, b8, dc, rz)": {Literal, BlankZero, B, DecimalComma, Round},
	} {
		c := mustParse(t, text)
		var got []Code
		for range want {
			e := c.Next()
			if got = append(got, e.Code); e.Code == End {
				c.Revert()
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", text, got, want)
		}
	}
}

func TestOperands(t *testing.T) {
	c := mustParse(t, `(es24.15e3, 'it''s', -2p, dt"list"(1,-2))`)
	if e := c.Next(); e.Width != 24 || e.Digits != 15 || e.Exponent != 3 {
		t.Errorf("ES is %+v", e)
	}
	if e := c.Next(); e.Text != "it's" {
		t.Errorf("the string is %q", e.Text)
	}
	if e := c.Next(); e.Width != -2 {
		t.Errorf("the scale factor is %d", e.Width)
	}
	if e := c.Next(); e.Text != "list" || !slices.Equal(e.Values, []int32{1, -2}) {
		t.Errorf("DT is %+v", e)
	}
}

func TestReversionNeedsData(t *testing.T) {
	if mustParse(t, "(i1, ('x'))").Revert() {
		t.Error("a group without data descriptors can be reused")
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"i3":             "must begin",
		"(i3":            "closing ')'",
		"(f5)":           "after F5",
		"(f5.)":          "number of digits",
		"(0i3)":          "must be positive",
		"(a0)":           "must be positive",
		"(t)":            "T needs",
		"(2sp)":          "cannot be repeated",
		"('abc)":         "no closing '",
		"(9Habc)":        "Hollerith",
		"(q)":            `unexpected "q"`,
		"(*('x'))":       "needs a data",
		"(-2i3)":         "expected P",
		"(i99999999999)": "too large",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Reason, want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestAnyTextIsParsedOrRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "(" + rapid.StringOfN(rapid.RuneFrom([]rune(`()*,/:'"-012.aefhiptxd `)), 0, 20, -1).Draw(t, "format")
		if f, err := Parse(text); (f == nil) == (err == nil) || err != nil && err.Offset > len(text) {
			t.Fatalf("got %v and %+v", f, err)
		}
	})
}
