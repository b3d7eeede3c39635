package syntax_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/source"
	"ferry/internal/syntax"
)

var update = flag.Bool("update", false, "rewrite the .ast files in testdata")

// sample is the text of a file, whose name gives its source form.
type sample struct{ name, text string }

type result struct {
	file *ast.File
	set  *source.Set
	log  *diag.Log
}

func samples(t testing.TB, dir string) []sample {
	paths, err := filepath.Glob(filepath.Join("testdata", dir, "*.f*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files in testdata/%s: %v", dir, err)
	}
	var list []sample
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, sample{filepath.Base(path), string(text)})
	}
	return list
}

func (s sample) parse(t interface{ Fatal(...any) }, dir string, opts diag.Options) result {
	path := filepath.Join(dir, s.name)
	if err := os.WriteFile(path, []byte(s.text), 0o600); err != nil {
		t.Fatal(err)
	}
	set := source.NewSet()
	log := diag.NewLog(set, opts)
	file := syntax.ParseFile(set, path, syntax.Options{
		FixedForm: filepath.Ext(path) == ".f", Preprocess: true, OpenACC: true, OpenMP: true,
	}, log)
	file.Path = ""
	return result{file, set, log}
}

// String returns the messages, then the tree.
func (r result) String() string {
	var out strings.Builder
	r.log.Print(&out)
	if err := ast.Print(&out, r.file); err != nil {
		return err.Error()
	}
	return out.String()
}

func TestTrees(t *testing.T) {
	for _, s := range samples(t, "valid") {
		t.Run(s.name, func(t *testing.T) {
			got := s.parse(t, t.TempDir(), diag.Options{}).String()
			golden := filepath.Join("testdata", "valid", strings.TrimSuffix(s.name, filepath.Ext(s.name))+".ast")
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(golden)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// TestErrors requires one error on each line marked "! error: text", and none elsewhere.
func TestErrors(t *testing.T) {
	for _, s := range samples(t, "errors") {
		t.Run(s.name, func(t *testing.T) {
			r := s.parse(t, t.TempDir(), diag.Options{})
			got := map[int][]string{}
			for _, d := range r.log.Diagnostics() {
				line := r.set.Position(d.Span.Start).Line
				got[line] = append(got[line], strings.Join(append([]string{d.Text}, d.Advice...), "; "))
			}
			for i, line := range strings.Split(s.text, "\n") {
				_, want, marked := strings.Cut(line, "! error: ")
				messages := got[i+1]
				if marked && (len(messages) != 1 || !strings.Contains(messages[0], want)) || !marked && messages != nil {
					t.Errorf("line %d: got %q, want %q", i+1, messages, want)
				}
			}
		})
	}
}

func TestNamesLeadBackToTheirText(t *testing.T) {
	for _, s := range samples(t, "valid") {
		r := s.parse(t, t.TempDir(), diag.Options{})
		names := 0
		ast.Inspect(r.file, func(n ast.Node) bool {
			if name, ok := n.(*ast.Name); ok {
				names++
				if text := r.set.Text(name.Span()); !strings.EqualFold(strings.ReplaceAll(text, " ", ""), name.Text) {
					t.Errorf("%s: the span of %s holds %q", s.name, name.Text, text)
				}
			}
			return true
		})
		if names == 0 {
			t.Errorf("%s: no names were visited", s.name)
		}
	}
}

func TestStandards(t *testing.T) {
	for _, test := range []struct {
		statement         string
		refused, accepted diag.Std
	}{
		{"real*8 x", diag.F2023, diag.GNU},
		{"x = a * -b", diag.F2018, diag.Legacy},
		{"x = [1]", diag.F95, diag.F2003},
		{"real, contiguous, pointer :: p(:)", diag.F2003, diag.F2008},
		{"error stop", diag.F2003, diag.F2008},
		{"do concurrent (i=1:2) reduce(+:s); end do", diag.F2018, diag.F2023},
		{"if (x) 1, 2, 3", diag.F2018, diag.F2008},
	} {
		s := sample{"a.f90", test.statement + "\nend"}
		if !s.parse(t, t.TempDir(), diag.Options{Std: test.refused}).log.HasErrors() {
			t.Errorf("-std=%s accepts %s", test.refused, test.statement)
		}
		if r := s.parse(t, t.TempDir(), diag.Options{Std: test.accepted}); r.log.HasErrors() {
			t.Errorf("-std=%s: %s", test.accepted, r)
		}
	}
}

func TestLimits(t *testing.T) {
	const many = 5 * syntax.MaxNesting
	for _, test := range []struct {
		text, want string
		errors     int
	}{
		{"x = " + strings.Repeat("(", many) + "1" + strings.Repeat(")", many) + "\nend", "nested more than", 1},
		{"x = " + strings.Repeat("-", many) + "1\nend", "nested more than", 1},
		{strings.Repeat("do\n", many), "nested more than", 1},
		{strings.Repeat("!$acc data\n", many), "nested more than", 1},
		{strings.Repeat("x", syntax.MaxNameLength+1) + " = 1\nend", "at most 63", 1},
		{"x = " + strings.Repeat("1+", 1<<24) + "1\nend", "longer than", 1},
		{strings.Repeat("x =\n", many), "stopping after", syntax.MaxErrors + 1},
		{"\xff\xfee\x00n\x00d\x00\n\x00", "ASCII or UTF-8", 1},
	} {
		log := sample{"a.f90", test.text}.parse(t, t.TempDir(), diag.Options{}).log
		list := log.Diagnostics()
		if len(list) != test.errors || !strings.Contains(list[len(list)-1].Text, test.want) {
			t.Errorf("%.20q: got %d errors, want %d ending in %q", test.text, len(list), test.errors, test.want)
		}
	}
}
