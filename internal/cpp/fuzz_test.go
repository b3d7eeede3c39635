package cpp_test

import (
	"strings"
	"testing"

	"ferry/internal/cpp"
)

func FuzzPreprocess(f *testing.F) {
	f.Add("#define F(a, ...) a ## _x #a __VA_ARGS__ \\\n /* c */\nF(y, &\n = 1) __LINE__\n#undef F\n", false)
	f.Add("#if defined(A) || (1 << 3) % 2 ? -1 : 'a'\nx\n#elif !B\n#error no\n#else\n#line 9 \"b\"\n#endif", false)
	f.Add("#include \"n.h\"\n#define X X+N\nc X\n      y = X\n     & + 'X'\n", true)
	f.Fuzz(func(t *testing.T, text string, fixed bool) {
		if strings.Contains(text, "include") && strings.Contains(text, "/") {
			return // it could name a file that is not the test's
		}
		_, messages := preprocess(t, text, cpp.Options{FixedForm: fixed}, true)
		if strings.HasPrefix(messages, "error") {
			t.Errorf("a message has no place:\n%s", messages)
		}
	})
}
