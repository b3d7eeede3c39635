package source_test

import (
	"slices"
	"testing"

	"ferry/internal/source"
)

func TestPositions(t *testing.T) {
	set := source.NewSet()
	var f *source.File
	for _, name := range []string{"a", "b", "a"} {
		var err error
		if f, err = set.AddFile(name, "one\r\ntwo\nthree\nfour", source.Span{}); err != nil {
			t.Fatal(err)
		}
	}
	f.MarkLine(len("one\r\ntwo\n"), "other", 40)
	for _, test := range []struct {
		offset      source.Pos
		place, line string
	}{{0, "a:1:1", "one"}, {6, "a:2:2", "two"}, {9, "other:40:1", "three"}, {19, "other:41:5", "four"}} {
		if place, line := set.Position(f.Base+test.offset), set.Line(f.Base+test.offset); place.String() != test.place || line != test.line {
			t.Errorf("offset %d: got %s %q, want %s %q", test.offset, place, line, test.place, test.line)
		}
	}
	if got := set.Position(0); got != (source.Position{}) {
		t.Errorf("no position is at %s", got)
	}
	if got := set.Files(); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("files: %q", got)
	}
}

func TestLoneCarriageReturnsEndLines(t *testing.T) {
	set := source.NewSet()
	f, err := set.AddFile("a", "one\rtwo\r", source.Span{})
	if err != nil {
		t.Fatal(err)
	}
	if got := set.Position(f.Base + 4).String(); got != "a:2:1" {
		t.Errorf("the second line starts at %s", got)
	}
}
