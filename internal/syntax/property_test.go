package syntax_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"ferry/internal/diag"
)

func TestMain(m *testing.M) {
	// A fixed seed makes every run alike; -rapid.seed overrides it.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// restyle changes the letter case and the blanks outside character constants, and may break lines between words.
func restyle(t *rapid.T, line string) string {
	blank := rapid.SampledFrom([]string{" ", "\t", "   ", " &\n", " & ! it's a comment\n\n  &"}).Draw(t, "blank")
	if strings.Contains(line, "!") || strings.Contains(line, "&") {
		blank = "\t"
	}
	toCase := rapid.SampledFrom([]func(rune) rune{unicode.ToUpper, unicode.ToLower}).Draw(t, "case")
	var out strings.Builder
	quoted := strings.HasPrefix(strings.TrimSpace(line), "&")
	for _, c := range strings.TrimSpace(line) {
		quoted = quoted != (c == '\'')
		switch {
		case quoted:
			out.WriteRune(c)
		case c == ' ':
			out.WriteString(blank)
		default:
			out.WriteRune(toCase(c))
		}
	}
	return out.String()
}

func TestLayoutDoesNotChangeTheTree(t *testing.T) {
	dir, valid := t.TempDir(), samples(t, "valid")
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(valid).Draw(t, "sample")
		want := s.parse(t, dir, diag.Options{}).String()
		lines := strings.Split(strings.TrimSuffix(s.text, "\n"), "\n")
		if strings.HasSuffix(s.name, ".f90") {
			for i := range lines {
				lines[i] = restyle(t, lines[i])
			}
		}
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		s.text = rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") +
			strings.ReplaceAll(strings.Join(lines, "\n"), "\n", ending) +
			rapid.SampledFrom([]string{"", ending}).Draw(t, "last ending")
		if diff := cmp.Diff(want, s.parse(t, dir, diag.Options{}).String()); diff != "" {
			t.Fatal(diff)
		}
	})
}

// checkLocated requires a tree that prints, and a line for every message.
func checkLocated(t interface{ Fatal(...any) }, r result) {
	text := r.String()
	for _, d := range r.log.Diagnostics() {
		if r.set.Position(d.Span.Start).Col == 0 {
			t.Fatal("a message has no place:\n", text)
		}
	}
}

func TestDamagedFilesGetLocatedErrors(t *testing.T) {
	dir, all := t.TempDir(), slices.Concat(samples(t, "valid"), samples(t, "errors"))
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(all).Draw(t, "sample")
		for range 8 {
			at := rapid.IntRange(0, len(s.text)).Draw(t, "at")
			end := min(at+rapid.IntRange(0, 30).Draw(t, "length"), len(s.text))
			s.text = s.text[:at] + rapid.StringOfN(rapid.RuneFrom([]rune("()[]/*&'!#;:,=%.1h \n")), 0, 3, -1).Draw(t, "insert") + s.text[end:]
			checkLocated(t, s.parse(t, dir, diag.Options{}))
		}
	})
}

func TestTruncatedFilesGetLocatedErrors(t *testing.T) {
	dir := t.TempDir()
	for _, s := range samples(t, "valid") {
		for n := 0; n < len(s.text); n += 3 {
			checkLocated(t, sample{s.name, s.text[:n]}.parse(t, dir, diag.Options{}))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range slices.Concat(samples(f, "valid"), samples(f, "errors")) {
		f.Add(s.text, strings.HasSuffix(s.name, ".f"))
	}
	f.Add("#define F(a, ...) a ## _x #a __VA_ARGS__ \\\n /* c */\n#if defined(F) && 1 < 2\nF(y, &\n = 1)\n#endif\nend", false)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string, fixed bool) {
		s := sample{"a.f90", text}
		if fixed {
			s.name = "a.f"
		}
		checkLocated(t, s.parse(t, dir, diag.Options{All: true, Pedantic: true}))
	})
}
