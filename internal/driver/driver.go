// Package driver carries out a command line in gfortran's dialect.
//
// It compiles the sources in order, so that each can use the modules of those before it,
// while LLVM turns finished ones into objects on other cores. Then it links.
// An output file is either complete or untouched.
package driver

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"ferry/internal/compile"
	"ferry/internal/toolchain"
	"ferry/runtime/abi"
)

// The exit statuses, which are GCC's.
const (
	statusError    = 1
	statusInternal = 4
)

// Run carries out a command line, given without the program's name, and returns the exit status.
func Run(args []string, stdout, stderr io.Writer) int {
	r := &reporter{stderr: stderr}
	f := &files{stdout: stdout, dirs: map[string]bool{}}
	r.fail(run(args, f, r))
	return r.status
}

func run(args []string, f *files, r *reporter) error {
	c, err := parseArgs(args)
	if err != nil {
		return err
	}
	if c.query != "" {
		reply, err := c.answer()
		if err != nil {
			return err
		}
		return f.write(standardOutput, reply)
	}
	if c.verbose {
		r.print("Ferry version " + version + "\nTarget: " + machine + "\n")
		if len(c.inputs) == 0 {
			return nil
		}
	}
	if err := c.check(); err != nil {
		return err
	}
	home, err := toolchain.FindHome()
	if err != nil {
		return err
	}
	c.complete(home, toolchain.JoinWords(c.optionWords(args)))
	defer f.removeOnSignal()()
	return (&build{config: c, files: f, reporter: r, home: home}).run()
}

// check looks for mistakes that no single option shows.
func (c *config) check() error {
	switch sources := len(c.sources()); {
	case len(c.inputs) == 0, sources == 0 && c.goal != goalLink:
		return errors.New("no source files; ferry --help lists the options")
	case sources > 1 && c.output != "" && c.goal != goalLink && c.goal != goalCheck:
		return errors.New("-o names one file, but there is an output for each source")
	case c.link.Shared && c.link.Static:
		return errors.New("-shared and -static exclude each other")
	}
	return c.checkFiles()
}

// optionWords returns the arguments that do not name inputs, for COMPILER_OPTIONS.
func (c *config) optionWords(args []string) []string {
	isInput := map[string]bool{}
	for _, in := range c.inputs {
		isInput[in.text] = in.isFile
	}
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return isInput[arg] })
}

// complete works out the options that depend on several others, or on the machine.
func (c *config) complete(home toolchain.Home, commandLine string) {
	o := &c.compile
	o.Sema.CompilerVersion, o.Sema.CompilerOptions = "Ferry "+version, commandLine
	o.Optimize = c.level != "-O0"
	o.FastMath = c.fastMath.or(c.ofast)
	c.setSetting(abi.Backtraces, c.backtrace.or(o.Debug))
	o.PIC = o.PIC || c.link.Shared
	o.VectorBits, o.Zen, o.MayMask = c.target.VectorBits(), c.target.IsZen(), c.target.MayMask()
	// Vector math may be 4 units off in the last place, which a plain -O2 build's tests may not allow for.
	o.Aggressive = o.Optimize && (c.level == "-O3" || o.FastMath || o.VectorBits > 128 || o.Syntax.OpenACC || o.Syntax.OpenMP || o.Stdpar)
	if o.Aggressive {
		o.VectorMath = toolchain.VectorMath()
	}
	o.Verify, o.ShowStack = os.Getenv("FERRY_VERIFY") == "1", os.Getenv("FERRY_DEBUG") == "1"
	o.ModuleDir = cmp.Or(c.moduleDir, ".")
	if c.stdlib {
		o.ModuleDir = home.ModuleDir()
	}
	o.Sema.ModuleDirs = slices.Concat(o.Syntax.IncludeDirs, []string{o.ModuleDir})
	o.Sema.IntrinsicDir = home.ModuleDir()
	o.Syntax.IncludeDirs = append(o.Syntax.IncludeDirs, home.IncludeDir())
	if o.CheckOffload && c.gpuForm == noGPUForm { // a checked program runs on sim
		o.GPUArchs = nil
	}
	if c.gpuForm != noGPUForm && len(o.GPUArchs) == 0 {
		o.GPUArchs = append(o.GPUArchs, defaultArch)
	}
	o.ListFiles = c.deps.wanted
	c.link.Threads = c.usesThreads()
	switch c.goal {
	case goalPreprocess:
		o.Product = compile.Preprocessed
	case goalCheck:
		o.Product = compile.Nothing
	case goalLink, goalObject, goalAssembly, goalEmit:
	}
}

// errReported stands for mistakes in a source, which have been printed already.
var errReported = errors.New("the source has errors")

// reporter prints messages from several goroutines, and keeps the worst status.
type reporter struct {
	mu     sync.Mutex
	stderr io.Writer
	status int
}

func (r *reporter) Write(text []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stderr.Write(text)
}

func (r *reporter) print(text string) {
	if text != "" {
		_, _ = io.WriteString(r, text) // there is nowhere left to report this failure
	}
}

// fail reports err, unless it is nil.
func (r *reporter) fail(err error) {
	status := statusError
	_, crashed := errors.AsType[*compile.InternalError](err)
	list, isList := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return
	case crashed || errors.Is(err, toolchain.ErrRejected):
		status = statusInternal
		r.print(fmt.Sprintf("ferry: internal compiler error: %v\n      help: this is a bug in Ferry; please report it with the source and the command\n", err))
	case isList:
		for _, each := range list.Unwrap() {
			r.fail(each)
		}
	case !errors.Is(err, errReported):
		r.print(fmt.Sprintf("ferry: error: %v\n", err))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status = max(r.status, status)
}
