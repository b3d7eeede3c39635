package driver

import (
	"os"
	"slices"
	"strings"
	"testing"

	"ferry/internal/compile"
	"ferry/internal/diag"
)

func TestOptions(t *testing.T) {
	for line, holds := range map[string]func(*config) bool{
		"":                             func(c *config) bool { return !c.compile.Optimize && c.goal == goalLink },
		"-O3 -O0":                      func(c *config) bool { return !c.compile.Optimize },
		"-O":                           func(c *config) bool { return c.level == "-O1" },
		"-O9":                          func(c *config) bool { return c.level == "-O3" },
		"-Ofast":                       func(c *config) bool { return c.level == "-O3" && c.compile.FastMath },
		"-Ofast -O2":                   func(c *config) bool { return !c.compile.FastMath },
		"-fno-fast-math -Ofast":        func(c *config) bool { return !c.compile.FastMath },
		"-ffast-math -O2":              func(c *config) bool { return c.compile.FastMath },
		"-ggdb3":                       func(c *config) bool { return c.compile.Debug },
		"-gdwarf-4 -g0":                func(c *config) bool { return !c.compile.Debug },
		"-E -c":                        func(c *config) bool { return c.compile.Product == compile.Preprocessed },
		"--emit=ir":                    func(c *config) bool { return c.compile.LastPass == compile.LastArrayPass },
		"-mp -acc":                     func(c *config) bool { return c.compile.Syntax.OpenMP && c.compile.Syntax.OpenACC && c.link.Threads },
		"-fopenmp -fno-openmp":         func(c *config) bool { return !c.compile.Syntax.OpenMP },
		"-fopenmp-simd":                func(c *config) bool { return !c.compile.Syntax.OpenMP },
		"-module m -Ia -I b":           func(c *config) bool { return slices.Equal(c.compile.Sema.ModuleDirs, []string{"a", "b", "m"}) },
		"-I no -o no":                  func(c *config) bool { return c.output == "no" && len(c.inputs) == 0 },
		"-mavx2 -mcmodel=large":        func(c *config) bool { return c.compile.VectorBits == 256 && len(c.target.Features) == 2 },
		"-fcheck=all,no-pointer":       func(c *config) bool { return c.compile.CheckBounds && !c.compile.CheckPointers },
		"-fno-automatic":               func(c *config) bool { return c.compile.Sema.NoAutomatic },
		"-shared":                      func(c *config) bool { return c.compile.PIC },
		"-Werror=tabs -Wno-conversion": func(c *config) bool { return c.diag.AsError[diag.WTabs] && len(c.diag.Enabled) == 1 && !c.diag.Werror },
		"-W":                           func(c *config) bool { return c.diag.Extra },
		"-Wp,-DA=1,-UB":                func(c *config) bool { return c.compile.Syntax.Macros[1].Undefine },
		"-ffree-line-length-none":      func(c *config) bool { return c.compile.Syntax.FreeLineLength < 0 },
		"-x f95 a.f -x none b.F c.o": func(c *config) bool {
			return c.inputs[0].isFixedForm() && c.inputs[1].language.preprocess && len(c.sources()) == 2
		},
		"a.o -Wl,-x,y -l m -- -b.o": func(c *config) bool {
			return slices.Equal(texts(c.inputs), []string{"a.o", "-x", "y", "-lm", "./-b.o"})
		},
		"--param a=1 -ftree-vectorize":  func(c *config) bool { return len(c.inputs) == 0 },
		"-fno-backtrace -funroll-loops": func(c *config) bool { return len(c.clangFlags) == 0 },
	} {
		c, err := parseArgs(strings.Fields(line))
		if err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}
		if c.complete("", ""); !holds(c) {
			t.Errorf("%s: got %+v", line, c)
		}
	}
}

func texts(inputs []input) (words []string) {
	for _, in := range inputs {
		words = append(words, in.text)
	}
	return words
}

func TestMistakes(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("loop", []byte("@loop"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"-fopenac":                 "unknown option -fopenac; did you mean '-fopenacc'?",
		"-sdt=f2018":               "option -sdt=f2018; did you mean '-std='?",
		"-version":                 "did you mean '--version'?",
		"-fentirely-different":     "unknown option -fentirely-different; ferry --help",
		"-o":                       "-o needs FILE after it",
		"-O2x":                     "-O2x: expected 0, 1,",
		"-std=f66":                 "-std=f66: expected f95,",
		"--emit=ir=nothing":        "expected the name of a pass: sema,",
		"-ffixed-line-length-3":    "a length of 7 or more",
		"-fcheck=bounds,speed":     "expected a list of all,",
		"-x cobol":                 "-x cobol: expected f95,",
		"--offload-arch=sm_52":     "one of sm_70, sm_72",
		"-fsanitize=address":       "-fsanitize=address is not supported yet",
		"-ffpe-trap=nan":           "expected a list of",
		"-fconvert=big":            "expected native,",
		"-fno-underscoring":        "is not supported yet",
		"-m32 -ff2c":               "-m32 is not supported yet\nferry: error: -ff2c is",
		"-shared -static -lm":      "exclude each other",
		"@absent":                  "cannot read the response file absent",
		"@loop":                    "does loop name itself?",
		"-c a.f90 b.f90":           "cannot read a.f90: no such file or directory\nferry: error: cannot read b.f90",
		"-fsyntax-only -x f95 ./.": "it is a folder",
	} {
		var stdout, stderr strings.Builder
		if status := Run(strings.Fields(line), &stdout, &stderr); status != statusError || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: got status %d and %q, want %q", line, status, &stderr, want)
		}
	}
}

func TestQueries(t *testing.T) {
	for query, want := range map[string]string{"--version": "GNU Fortran", "-dumpversion": version, "--help": "-fopenacc, -acc"} {
		var stdout, stderr strings.Builder
		if status := Run([]string{query}, &stdout, &stderr); status != 0 || !strings.Contains(stdout.String(), want) {
			t.Errorf("%s: got status %d and %q", query, status, &stdout)
		}
	}
}

func TestEveryNameLeadsToItsRow(t *testing.T) {
	for name, row := range spellings() {
		if got, _ := lookupFlag(name); got != row {
			t.Errorf("%s is in the table twice", name)
		}
	}
}

func TestManualListsTheOptionsOfHelp(t *testing.T) {
	manual, err := os.ReadFile("../../docs/usage.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, row := range spellings() {
		if row.help != "" && !strings.Contains(string(manual), "`"+name) {
			t.Errorf("docs/usage.md lacks %s", name)
		}
	}
}
