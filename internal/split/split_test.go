package split

import (
	"slices"
	"strings"
	"testing"
)

func define(header string, lines int, body string) string {
	return "\ndefine " + header + " {\n" + strings.Repeat("  call void @work()\n", lines) + body + "  ret void\n}\n"
}

// holding returns the one part that has some text.
func holding(t *testing.T, parts [][]byte, text string) string {
	t.Helper()
	others := slices.DeleteFunc(slices.Clone(parts), func(part []byte) bool { return !strings.Contains(string(part), text) })
	if len(others) != 1 {
		t.Fatalf("%d parts hold %q", len(others), text)
	}
	return string(others[0])
}

var sample = []byte(`target triple = "x86_64-pc-linux-gnu"
@"a {b" = dso_local thread_local global <{ [9 x i8] }> <{ [9 x i8] c", align @last" }>, code_model "large", align 16
@saved = internal global [4 x i8] zeroinitializer, align 16` +
	define("dso_local void @tiny()", 1, "") +
	define("dso_local void @counter()", 1, "  store i32 1, ptr @saved\n") +
	define("internal void @region() noinline", 1000, "") +
	define("dso_local void @last()", 1000, "  call void @tiny()\n  call void @region()\n  store i8 0, ptr @\"a {b\"\n") +
	"declare void @work()\ndeclare void @vector()\n" +
	"@llvm.compiler.used = appending global [1 x ptr] [ptr @vector], section \"llvm.metadata\"\n")

func TestPartsSeeWhatTheyUse(t *testing.T) {
	for optimized, tiny := range map[bool]string{false: "declare dso_local void @tiny()", true: "define available_externally dso_local void @tiny()"} {
		parts := Text(sample, 10_000, optimized)
		holding(t, parts, "define protected void @region()")
		holding(t, parts, "@saved = internal global")
		last := holding(t, parts, "void @last() {")
		for _, want := range []string{
			tiny, "declare protected void @region()", "target triple", "declare void @vector()", "[ptr @vector]",
			`@"a {b" = external dso_local thread_local global <{ [9 x i8] }>, code_model "large", align 16` + "\n",
		} {
			if !strings.Contains(last, want) {
				t.Errorf("optimized %v: the last part lacks %q", optimized, want)
			}
		}
	}
}

func TestCallerStaysWithWhatCannotBeCopied(t *testing.T) {
	text := append(slices.Clone(sample), define("void @user()", 1000, "  call void @counter()\n")...)
	parts := Text(text, 10_000, true)
	if user := holding(t, parts, "void @user() {"); len(parts) == 1 || !strings.Contains(user, "define dso_local void @counter()") {
		t.Errorf("counter cannot be inlined, or there are no parts: %d", len(parts))
	}
}

func TestOneLargeFunctionStaysWhole(t *testing.T) {
	text := []byte(define("void @large()", 5000, "") + define("void @small()", 100, ""))
	if parts := Text(text, 1000, false); len(parts) != 1 {
		t.Errorf("got %d parts", len(parts))
	}
}

func TestEveryPartSeesKeptFunctions(t *testing.T) {
	text := strings.Replace(string(sample), "declare void @vector()\n", define("internal void @vector() noinline", 1, "")[1:], 1)
	parts := Text([]byte(text), 10_000, true)
	holding(t, parts, "define protected void @vector()")
	for _, part := range parts {
		if !strings.Contains(string(part), "protected void @vector()") || !strings.Contains(string(part), "[ptr @vector]") {
			t.Errorf("a part lacks it:\n%.300s", part)
		}
	}
}
