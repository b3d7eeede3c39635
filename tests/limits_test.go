package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// numbered repeats a format for each number below count. Its first argument is that number, and its second the next.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

// TestLargeInputs runs the front end under caps on processor time and memory, which a quadratic cost would pass.
func TestLargeInputs(t *testing.T) {
	const capped = `ulimit -t 20 && ulimit -d 2000000 && exec "$@"`
	for name, test := range map[string]struct{ text, refusal string }{
		"procedures": {text: numbered(20_000, "subroutine s%[1]d(a)\nreal a(9)\na = a + 1\nif (a(1) > 0) call s%[2]d(a)\nend\n")},
		"statements": {text: "real a(9)\n" + numbered(10_000, "%[2]d x%[2]d = x%[1]d + sum(a)\nif (x%[2]d > 0) print *, a\n") + "end\n"},
		"data":       {text: "real a(0:999999)\n" + numbered(10, "data (a(10*i + %[1]d), i=0, 99999)/100000*%[2]d./\n") + "print *, a(n)\nend\n"},
		"values":     {text: "real a(1000000)\ndata a/&\n" + numbered(999_999, "%[2]d.5,&\n") + "0./\nprint *, a(n)\nend\n"},
		"strings": {text: "character(*), parameter :: s = ''" + strings.Repeat("//'"+strings.Repeat("x", 50)+"'", 19_000) +
			"\ncharacter(9) t\nprint *, s" + strings.Repeat("//t", 19_000) + "\nend\n"},
		"modules": {text: "module m0\nend\n" + numbered(500, "module m%[2]d\nuse m%[1]d\nuse m0\ntype t%[2]d\nend type\n"+
			"interface g\nmodule procedure p%[2]d\nend interface\ncontains\nsubroutine p%[2]d(a)\ntype(t%[2]d) a\nend\nend\n")},
		"elsewhere": {text: "real a(9)\nwhere (a < 0)\n" + numbered(5000, "elsewhere (a < %[1]d)\na = %[2]d\n") + "end where\nend\n"},
		"array sum": {text: "real x(9), y(9)\nx = y" + strings.Repeat("+y", 19_000) + "\nend\n"},

		"parentheses": {"x = " + strings.Repeat("(", 100_000), "nested more than 1000 deep"},
		"constructs":  {strings.Repeat("do\n", 100_000), "nested more than 1000 deep"},
		"operators":   {"x = x" + strings.Repeat("+x", 500_000), "more than 20000 operators"},
		"operands":    {"x = [" + strings.Repeat("1,", 15_000_000), "more than 3000000 operands"},
		"macros":      {numbered(60, "#define M%[1]d M%[2]d M%[2]d\n") + "M0\n", "macro"},
		"includes":    {strings.Repeat("#include \"large.F90\"\n", 2), "200"},
		"specifics":   {"interface g\n" + numbered(5000, "subroutine s%[1]d\nend\n") + "end interface\ncall g\nend\n", "more than 4000 specific procedures"},
		"constant":    {"integer, parameter :: a(*) = [(i, i=1, 10**9)]\nend\n", "at most 2097152 elements"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "large.F90"), []byte(test.text), 0o600); err != nil {
				t.Fatal(err)
			}
			got := execute(t, dir, nil, "sh", "-c", capped, "sh", compiler(t), "--emit=llvm", "large.F90", "-o", "large.ll")
			if got.status != min(len(test.refusal), 1) || !strings.Contains(got.stderr, test.refusal) {
				t.Errorf("status %d: %.1000s", got.status, got.stderr)
			}
		})
	}
}
