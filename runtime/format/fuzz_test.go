package format

import "testing"

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"(2(i3.2, 1x, a), *(es12.4e3, :, /))", "(1p, g0.3, tl4, 'it''s', 3habc, $)", "(dt'x'(1, -2), rn, dc, sp, bz, z8.8, l2)",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := Parse(text); (parsed == nil) == (err == nil) || err != nil && (err.Offset < 0 || err.Offset > len(text)) {
			t.Errorf("got %+v and %+v", parsed, err)
		}
	})
}
