package scan_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"ferry/internal/cpp"
	"ferry/internal/diag"
	"ferry/internal/scan"
	"ferry/internal/source"
)

// statements returns the statements of text, with bars between them, and the messages.
func statements(t *testing.T, text string, opts scan.Options) (joined, messages string) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{"a": text, "b.inc": "      included"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	set := source.NewSet()
	log := diag.NewLog(set, diag.Options{})
	s := scan.New(cpp.Open(set, "a", cpp.Options{Preprocess: true, FixedForm: opts.FixedForm}, log), opts, log)
	var list []string
	for st := new(scan.Statement); s.Next(st); {
		prefix := [...]string{"", "acc:", "omp:", "gcc:"}[st.Kind]
		if st.Label != 0 {
			prefix = fmt.Sprint(st.Label, ":")
		}
		list = append(list, prefix+st.Text)
	}
	var out strings.Builder
	log.Print(&out)
	return strings.Join(list, "|"), out.String()
}

var (
	free     = scan.Options{}
	freeOMP  = scan.Options{OpenMP: true}
	fixed    = scan.Options{FixedForm: true, LineLength: 20}
	fixedOMP = scan.Options{FixedForm: true, LineLength: 72, OpenMP: true}
)

func TestStatements(t *testing.T) {
	for _, test := range []struct {
		name       string
		opts       scan.Options
		text, want string
	}{
		{"semicolons", free, "A  =\t'B;!' ;; 10 c ! d", "a = 'B;!'|10:c"},
		{"split token", free, "ab& ! c\n\n! d\n  &cd &\nef", "abcd ef"},
		{"split string", free, "'a ! &\n  & b & c'", "'a !  b & c'"},
		{"conditional between lines", free, "a &\n#if 0\nb &\n#endif\nc", "a c"},
		{"include", free, "a\n INCLUDE 'b.inc' ! c\ninclude = 1", "a|included|include = 1"},
		{"disabled models", free, "!$omp a\n!$acc b\n!$ c\n!DIR$ d\n!GCC$ unroll 2", ""},
		{"directive", freeOMP, "!$OMP a &\n!$acc x\n !$omp& b &\n!$omp c ! d", "omp:a b c"},
		{"conditional code", freeOMP, "a &\n!$ &b &\nc\n!$x\n!$ 10 d", "a b c|10:d"},
		{"attributes", free, "!GCC$ ATTRIBUTES a :: b", "gcc:attributes a :: b"},
		{"Hollerith", free, "f(2h';, 1 h); real*8 h", "f(2H''';', 1 h)|real*8 h"},
		{"fields", fixed, " 1 0  A B           IGNORED\nC x\n\n  ! y\n     !c\n     0d", "10:abc|d"},
		{"tabs", fixed, "10\ta\n\t1b\n\tc", "10:ab|c"},
		{"padding", fixed, "      x='abcdefghi\n     &j'", "x='abcdefghi  j'"},
		{"long macro", fixed, "#define M abcdefghijklmnopq\n      x=M+1", "x=abcdefghijklmnopq+1"},
		{"fixed sentinels", fixedOMP, "C$OMP A\n*$OMP+B\nc$ 10 c\n!$   &d\nC$Id", "omp:ab|10:cd"},
		{"D as code", scan.Options{FixedForm: true, DLines: scan.DLinesAsCode}, "D 10  a", "10:a"},
		{"D as comment", scan.Options{FixedForm: true, DLines: scan.DLinesAsComments}, "D     a\n      b", "b"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got, messages := statements(t, test.text, test.opts); got != test.want || messages != "" {
				t.Errorf("got %q, want %q\n%s", got, test.want, messages)
			}
		})
	}
}

func TestMessages(t *testing.T) {
	for _, test := range []struct {
		opts       scan.Options
		text, want string
	}{
		{free, "a &", "a:1:3: error: the file ends"},
		{free, "10", "label 10 has no statement"},
		{free, "f(9habc)", "shorter than its count"},
		{freeOMP, "a &\n!$omp b\nc", "a:2:1: error: a directive cannot come between"},
		{freeOMP, "!$ompbarrier", "warning: this line is a comment"},
		{scan.Options{LineLength: 4}, "a ! comment\nb = 12", "a:2:5: error: this line is longer than 4"},
		{fixed, "program p", "pass -ffree-form"},
		{fixed, "     &a", "no statement to continue"},
		{fixed, "D     a", "-fd-lines-as-code"},
		{fixed, "      x='abcdefghijklmn'", "ignores text after column 20"},
		{fixedOMP, "      !$omp barrier", "a directive starts in column 1"},
	} {
		if _, messages := statements(t, test.text, test.opts); !strings.Contains(messages, test.want) {
			t.Errorf("%q: got %q, want %q", test.text, messages, test.want)
		}
	}
}
