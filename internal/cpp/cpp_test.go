package cpp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ferry/internal/cpp"
	"ferry/internal/diag"
	"ferry/internal/source"
)

// open reads text as a.F90, in a directory that also has a header on the include path.
func open(t *testing.T, text string, opts cpp.Options) (*cpp.Reader, *diag.Log) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{"a.F90": text, "inc/n.h": "#pragma once\n#define N 4\nheader"} {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	set := source.NewSet()
	log := diag.NewLog(set, diag.Options{})
	opts.Preprocess, opts.IncludeDirs = true, []string{"inc"}
	return cpp.Open(set, "a.F90", opts, log), log
}

func preprocess(t *testing.T, text string, opts cpp.Options, markers bool) (output, messages string) {
	r, log := open(t, text, opts)
	var out, errs strings.Builder
	if err := r.WriteText(&out, markers); err != nil {
		t.Fatal(err)
	}
	log.Print(&errs)
	return strings.TrimSuffix(out.String(), "\n"), errs.String()
}

func TestExpansion(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"object", "#define N 4\nN n N1 'N' // N ! N's /*", "4 n N1 'N' // 4 ! N's /*"},
		{"function", "#define F(a, b) (a+b)\nF(F(1, 2), g(3, ',')) F", "((1+2)+g(3, ',')) F"},
		{"self reference", "#define X X+1\n#define F(a) a\nF(X)", "X+1"},
		{"call after expansion", "#define F(a) [a]\n#define G F\nG (1)", "[1]"},
		{"paste", "#define A 1\n#define P(a) a ## _x a/**/_y\nP(A)", "A_x A_y"},
		{"quote", "#define S(a) #a 'a'\nS(x+\"y\")", `"x+""y""" 'x+"y"'`},
		{"variadic", "#define P(f, ...) print f, __VA_ARGS__\nP(*, a, b)", "print *, a, b"},
		{"continued arguments", "#define F(a, b) a*b\nF(1, & ! it's\n  & 2) + 3", "1*2 + 3"},
		{"continued string", "#define F(a, b) b a\nF('x, (&\n  &y', 2)", "2 'x, (y'"},
		{"continued definition", "#define N 1 + \\\r\n2 /* a\n b */\nN", "1 + 2"},
		{"C comment", "a /* it's\n#error\n*/ b", "a  b"},
		{"directive line", "#define N 4\n#define omp x\n!$omp do collapse(N)\n!$ N", "!$omp do collapse(4)\n!$ 4"},
		{"directive from a macro", "#define N 4\n#define LOOP !$acc loop vector(N)\nLOOP", "!$acc loop vector(4)"},
		{"place", "\n__FILE__ __LINE__\n#line 20 \"b.F\"\n__FILE__ __LINE__", "\n\"a.F90\" 2\n\"b.F\" 20"},
		{"include", "#include \"n.h\"\n#include <n.h>\nN\n#undef N\nN", "header\n4\nN"},
		{"branches", "#if 0\n#if 1/0\n#else\na\n#endif\n  # elif 1\nb\n#else\nc\n#endif", "b"},
		{"push and pop", "#define N 1\n#pragma push_macro(\"N\")\n#pragma push_macro(\"M\")\n#undef N\n#define M 2\nN M\n" +
			"#pragma pop_macro ( \"N\" )\n#pragma pop_macro(\"M\")\n#pragma pop_macro(\"N\")\nN M", "N 2\n1 M"},
		{"command line", "ONE TWO(3) GONE", "1 3*2 GONE"},
	} {
		t.Run(test.name, func(t *testing.T) {
			macros := []cpp.Macro{{Text: "ONE"}, {Text: "TWO(x)=x*2"}, {Text: "GONE"}, {Text: "GONE", Undefine: true}}
			if got, messages := preprocess(t, test.text, cpp.Options{Macros: macros}, false); got != test.want || messages != "" {
				t.Errorf("got %q, want %q\n%s", got, test.want, messages)
			}
		})
	}
}

func TestFixedFormColumns(t *testing.T) {
	const want = "C it's C /*\n     #2\n     C2\nC$OMP DO(2)"
	got, messages := preprocess(t, "#define C 2\nC it's C /*\n     #C\n     CC\nC$OMP DO(C)", cpp.Options{FixedForm: true}, false)
	if got != want || messages != "" {
		t.Errorf("got %q, want %q\n%s", got, want, messages)
	}
}

func TestConditions(t *testing.T) {
	for _, condition := range []string{
		"1 + 2 * 3 == 7", "(1 << 4 | 1) % 5 == 2", "-1 < 0 && ~0 == -1", "0x10 >= 020L", "!UNKNOWN", "2 != 3 /* c */",
		"defined N && !defined(M)", "N > 3 ? 1 : 1/0", "1 || 1/0", "8 - 2 - 1 <= 5", "'a' == 97", "1 .and. .NOT. 0",
	} {
		text := "#define N 4\n#if " + condition + "\nyes\n#endif\n#if !(" + condition + ")\nno\n#endif"
		if got, messages := preprocess(t, text, cpp.Options{}, false); got != "yes" || messages != "" {
			t.Errorf("#if %s: got %q\n%s", condition, got, messages)
		}
	}
}

func TestMessages(t *testing.T) {
	doubling := "#define D(x) x x\n" + strings.Repeat("D(", 40) + "a" + strings.Repeat(")", 40)
	for text, want := range map[string]string{
		"#error can't":                "a.F90:1:1: error: #error can't",
		"#warning old":                "a.F90:1:1: warning: #warning old",
		"\n#ifdef X":                  "a.F90:2:1: error: this conditional has no #endif",
		"#endif":                      "#endif without #if",
		"#if 1\n#else\n#else\n#endif": "#else after #else",
		"#if 1 +\n#endif":             "expected a value",
		"#if 1/0\n#endif":             "division by zero",
		"#inclde 'x'":                 "unknown preprocessor directive #inclde",
		"#include \"none.h\"":         "cannot find the included file 'none.h'",
		"#include \"a.F90\"":          "nested more than 200 deep",
		"#define F(a, a) a":           "must be different names",
		"#define F(a) a\nF(1, 2)":     "a.F90:2:1: error: macro F takes 1 argument, but is given 2",
		"#define F(a) a\nF(1\n":       "no closing parenthesis",
		"#define N 1\n#define N 2":    "warning: macro N is redefined",
		"a /* b":                      "a.F90:1:3: error: this C comment is not closed",
		doubling:                      "longer than",
		"#define F(x) x\n" + strings.Repeat("F(", 300) + strings.Repeat(")", 300): "macros are nested more than",
	} {
		if _, messages := preprocess(t, text, cpp.Options{}, false); !strings.Contains(messages, want) {
			t.Errorf("%.40q: got %q, want %q", text, messages, want)
		}
	}
}

func TestPositionsLeadThroughMacros(t *testing.T) {
	r, log := open(t, "#define F(a) <a>\nx F(  y) z", cpp.Options{})
	line, _ := r.Next()
	for c, want := range map[string]int{"x": 1, "<": 3, "y": 7, "z": 10} {
		if got := log.Set().Position(line.Pos(strings.Index(line.Text, c))); got.Line != 2 || got.Col != want {
			t.Errorf("%s is at %s, want column %d", c, got, want)
		}
	}
}

func TestLineMarkers(t *testing.T) {
	const want = "# 1 \"a.F90\"\na\n# 3 \"inc/n.h\"\nheader\n# 3 \"a.F90\"\nb\n\n4"
	got, _ := preprocess(t, "a\n#include \"n.h\"\nb\n#define M\nN", cpp.Options{}, true)
	if got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
	if again, _ := preprocess(t, got, cpp.Options{}, true); again != want {
		t.Errorf("read again, it gives %q", again)
	}
}

func TestWriteMacros(t *testing.T) {
	const want = "#define A 1\n#define F(x,...) x\n"
	r, _ := open(t, "#define F(x, ...) x\n#define A 1", cpp.Options{})
	var out strings.Builder
	if err := r.WriteMacros(&out); err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", &out, err, want)
	}
}
