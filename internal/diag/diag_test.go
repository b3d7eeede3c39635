package diag_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ferry/internal/diag"
	"ferry/internal/source"
)

func printed(log *diag.Log) string {
	var out strings.Builder
	log.Print(&out)
	return out.String()
}

func addFile(t *testing.T, set *source.Set, name, text string, includedAt source.Span) func(word string) source.Span {
	f, err := set.AddFile(name, text, includedAt)
	if err != nil {
		t.Fatal(err)
	}
	return func(word string) source.Span {
		start := f.Base + source.Pos(strings.Index(text, word))
		return source.Span{Start: start, End: start + source.Pos(len(word))}
	}
}

func TestPrint(t *testing.T) {
	set := source.NewSet()
	main := addFile(t, set, "a.F90", "#define M oops\r\ninclude 'b'\r\n\t'é' // last M\r\n", source.Span{})
	header := addFile(t, set, "b", "inner", main("include"))
	inMacro, err := set.AddExpansion(source.Expansion{Name: "M", Use: main("last"), Definition: main("M")})
	if err != nil {
		t.Fatal(err)
	}
	log := diag.NewLog(set, diag.Options{})
	log.Error(source.Span{Start: inMacro, End: inMacro + 1}, "second").Help("try %s", "this")
	log.Unsupported(header("inner"), "first")
	log.Unsupported(header("inner"), "first")
	want := strings.Join([]string{
		"b:1:1: error: first is not supported yet",
		"    1 | inner",
		"      | ^~~~~",
		"a.F90:2:1: note: b is included here",
		"a.F90:3:10: error: second",
		"    3 | \t'é' // last M",
		"      | \t       ^~~~",
		"a.F90:1:9: note: in the expansion of macro M",
		"    1 | #define M oops",
		"      |         ^",
		"      help: try this\n",
	}, "\n")
	if diff := cmp.Diff(want, printed(log)); diff != "" {
		t.Error(diff)
	}
}

func TestWarningOptions(t *testing.T) {
	const warning, failure = "ferry: warning: x [-Wunused-variable]\n", "ferry: error: x [-Werror=unused-variable]\n"
	name, _ := diag.LookupWarning("unused-variable")
	on, off := map[diag.Warning]bool{name: true}, map[diag.Warning]bool{name: false}
	for _, test := range []struct {
		opts diag.Options
		want string
	}{
		{diag.Options{}, ""},
		{diag.Options{Extra: true}, ""},
		{diag.Options{All: true}, warning},
		{diag.Options{Enabled: on}, warning},
		{diag.Options{All: true, Enabled: off}, ""},
		{diag.Options{All: true, Quiet: true}, ""},
		{diag.Options{All: true, Werror: true}, failure},
		{diag.Options{AsError: on}, failure},
		{diag.Options{All: true, Werror: true, AsError: off}, warning},
	} {
		log := diag.NewLog(source.NewSet(), test.opts)
		log.Warning(name, source.Span{}, "x")
		if got := printed(log); got != test.want || log.HasErrors() != (got == failure) {
			t.Errorf("%+v: got %q, want %q", test.opts, got, test.want)
		}
	}
}

func TestMaxErrors(t *testing.T) {
	log := diag.NewLog(source.NewSet(), diag.Options{MaxErrors: 1})
	log.Error(source.Span{}, "one")
	log.Error(source.Span{}, "two")
	if got := printed(log); !strings.Contains(got, "one") || strings.Contains(got, "two") {
		t.Errorf("got %q", got)
	}
}

func TestSuggest(t *testing.T) {
	names := slices.Values([]string{"velocity", "total", "x"})
	for word, want := range map[string][]string{
		"velocty": {"did you mean 'velocity'?"}, "toatl": {"did you mean 'total'?"}, "y": nil, "pressure": nil,
	} {
		if got := new(diag.Diagnostic).Suggest(word, names).Advice; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
