package driver

import (
	"ferry/internal/compile"
	"ferry/internal/diag"
	"ferry/internal/toolchain"
)

// goal is the last step to take. When several are asked for, the greatest holds.
type goal uint8

const (
	goalLink goal = iota
	goalObject
	goalAssembly
	goalEmit
	goalCheck
	goalPreprocess
)

// choice is an option that, when absent, is decided by the name of each source file.
type choice uint8

const (
	byName choice = iota
	yes
	no
)

func (c choice) or(fallback bool) bool { return c == yes || c == byName && fallback }

// config is what the command line asks for.
type config struct {
	goal    goal
	output  string
	inputs  []input
	forced  *language // by -x, for the inputs that follow
	verbose bool
	query   string // an option that asks a question and compiles nothing

	compile               compile.Options
	diag                  diag.Options
	fixedForm, preprocess choice
	stdlib                bool
	moduleDir             string

	level      string // clang's -O option
	fastMath   choice // when absent, decided by -Ofast
	ofast      bool
	backtrace  choice // when absent, decided by -g
	target     toolchain.Target
	clangFlags []string

	gpuForm  gpuForm
	cudaPath string

	deps    dependencies
	link    toolchain.LinkMode
	libDirs []string
}

// dependencies are the choices about rules for make.
type dependencies struct {
	wanted  bool
	only    bool // -M: write the rule in place of the preprocessed text
	phony   bool
	file    string
	targets []string // as make reads them
}

// usesThreads reports whether any model of parallelism is on.
func (c *config) usesThreads() bool {
	return c.compile.Syntax.OpenACC || c.compile.Syntax.OpenMP || c.compile.Stdpar
}
