package driver

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ferry/internal/compile"
	"ferry/internal/diag"
	"ferry/internal/source"
	"ferry/internal/toolchain"
)

// build is one run of the compiler, clang and the linker.
type build struct {
	*config
	*files
	*reporter
	home toolchain.Home
	llvm *toolchain.LLVM // nil if nothing needs it

	pool    *toolchain.Pool // nil if no code is made
	cores   chan struct{}   // holds a token for each source in progress
	running sync.WaitGroup
}

func (b *build) run() (err error) {
	if b.goal <= goalAssembly || b.gpuForm == gpuPTX || slices.ContainsFunc(b.sources(), func(in input) bool { return in.language.clang }) {
		if b.llvm, err = toolchain.FindLLVM(); err != nil {
			return err
		}
	}
	if b.link.LTO && b.compile.Optimize && b.goal <= goalObject && len(b.sources()) > 0 {
		if b.compile.TargetAttributes, err = b.llvm.TargetAttributes(b.target); err != nil {
			return err
		}
		b.clangFlags = append(b.clangFlags, toolchain.LTOArgs...)
	}
	defer b.supplyMPI()()
	b.cores = make(chan struct{}, runtime.GOMAXPROCS(0))
	if b.goal <= goalAssembly {
		b.pool = b.llvm.NewPool(b.home, b.code(), cap(b.cores), b.showCommand)
	}
	if b.goal == goalLink {
		return b.compileAndLink()
	}
	for _, in := range b.inputs {
		if in.language != nil {
			b.translate(in, func(code []byte) error { return b.write(b.outputOf(in), code) })
		} else if in.isFile && !b.diag.Quiet {
			b.print("ferry: warning: " + in.text + " is not used, because nothing is linked\n")
		}
	}
	b.finish()
	return nil
}

// finish waits for every source. The pool closes while the last results are delivered.
func (b *build) finish() {
	for range cap(b.cores) {
		b.cores <- struct{}{}
	}
	if b.pool != nil {
		b.pool.Close()
	}
	b.running.Wait()
}

func (b *build) compileAndLink() error {
	planLink := sync.OnceValues(func() (*toolchain.LinkPlan, error) { return b.llvm.PlanLink(b.home, b.link) })
	b.running.Go(func() { _, _ = planLink() })
	dir, err := b.tempDir("")
	if err != nil {
		return fmt.Errorf("cannot make a folder in %s: %w", os.TempDir(), cause(err))
	}
	defer b.remove(dir)
	words := make([]string, len(b.inputs))
	for i, in := range b.inputs {
		words[i] = in.text
		if in.language != nil {
			object := objectFor(dir, i, in)
			words[i] = object
			b.translate(in, func(code []byte) error { return os.WriteFile(object, code, 0o600) })
		}
	}
	b.finish()
	if b.status != 0 {
		return errReported
	}
	plan, err := planLink()
	if err != nil {
		return err
	}
	return b.create(b.executable(), func(temp string) error {
		command := func(more ...string) []string { return plan.Command(temp, b.libDirs, slices.Concat(more, words)) }
		b.showCommand(command())
		if err := toolchain.Link(command(), b.stdout, b.stderr); err != nil {
			return err
		}
		if copier := toolchain.BlockDataCopier(temp, command()); copier != nil {
			object := notAnOption(filepath.Join(dir, "block_data.o"))
			words = append(words, object)
			if err := b.writeObject(copier, object); err != nil {
				return err
			}
			if err := b.linkAgain(command()); err != nil {
				return err
			}
		}
		return b.addGPUCode(temp, dir, command)
	})
}

// linkAgain is quiet unless it fails. The first link has shown all that the linker has to say of the user's inputs.
func (b *build) linkAgain(command []string) error {
	var messages strings.Builder
	b.showCommand(command)
	err := toolchain.Link(command, io.Discard, &messages)
	if err != nil {
		b.print(messages.String())
	}
	return err
}

// writeObject compiles LLVM text that the link has made.
func (b *build) writeObject(text []byte, path string) error {
	code, err := b.runBackend([]string{"-c", "-fPIC"}, text)
	if err != nil {
		return err
	}
	return os.WriteFile(path, code, 0o600)
}

// objectFor returns where in dir the object of input number i goes.
func objectFor(dir string, i int, in input) string {
	return notAnOption(filepath.Join(dir, strconv.Itoa(i)+"-"+renamed(in.text, ".o")))
}

// translate starts compiling a source, and returns once its module files are written.
// The result goes to deliver, perhaps later and on another goroutine.
func (b *build) translate(in input, deliver func([]byte) error) {
	b.cores <- struct{}{}
	rest := b.start(in)
	complete := func() {
		result, err := rest()
		<-b.cores
		if err == nil && b.goal != goalCheck {
			err = deliver(result)
		}
		b.fail(err)
	}
	if b.goal > goalAssembly { // text for standard output must keep its order
		complete()
	} else {
		b.running.Go(complete)
	}
}

// start does what later sources may depend on, and returns the rest of the work.
func (b *build) start(in input) func() ([]byte, error) {
	if in.language.clang {
		return func() ([]byte, error) { return b.runClang(in) }
	}
	if b.pool != nil {
		b.pool.Prepare()
	}
	text, err := b.runFrontEnd(in)
	return func() ([]byte, error) {
		if err != nil || b.pool == nil {
			return text, err
		}
		code, err := b.makeCode(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in.text, err)
		}
		return code, nil
	}
}

// runFrontEnd compiles a Fortran source, prints its messages, and writes its modules and its rule.
func (b *build) runFrontEnd(in input) ([]byte, error) {
	opts := b.compile
	opts.Syntax.FixedForm = b.fixedForm.or(in.isFixedForm())
	opts.Syntax.Preprocess = b.preprocess.or(in.language.preprocess || b.goal == goalPreprocess)
	opts.Syntax.Macros = append(b.predefinedMacros(), opts.Syntax.Macros...)
	opts.Sema.ModuleDirs = slices.Concat([]string{".", filepath.Dir(in.text)}, opts.Sema.ModuleDirs)
	log := diag.NewLog(source.NewSet(), b.diag)
	result, err := compile.File(in.text, &opts, log)
	log.Print(b.reporter)
	switch {
	case err != nil:
		return nil, err
	case log.HasErrors():
		return nil, errReported
	case b.deps.wanted:
		err = b.write(b.ruleFileOf(in), b.rule(in, result))
	}
	if err == nil && b.gpuForm != noGPUForm && b.goal == goalEmit {
		return b.emitGPU(result.GPU)
	}
	return result.Text, err
}

func (b *build) code() toolchain.Code {
	action := "-c"
	switch b.goal {
	case goalAssembly:
		action = "-S"
	case goalPreprocess:
		action = "-E"
	case goalCheck, goalEmit:
		action = "-fsyntax-only"
	case goalLink, goalObject:
	}
	return toolchain.Code{Action: action, Level: b.level, PIC: b.compile.PIC, Target: b.target, Flags: b.clangFlags}
}

// runClang compiles a source that is not Fortran.
func (b *build) runClang(in input) ([]byte, error) {
	if b.goal == goalEmit {
		return nil, fmt.Errorf("--emit needs Fortran, which %s is not", in.text)
	}
	args := slices.Concat(b.code().ClangArgs(), b.cArgs(in), []string{"-x", in.language.name, in.text, "-o", "-"})
	b.showCommand(append([]string{b.llvm.Clang}, args...))
	code, warnings, err := b.llvm.Run(args...)
	b.print(string(warnings))
	return code, err
}

// cArgs returns the options that Ferry applies to Fortran itself, and clang must apply to C.
func (b *build) cArgs(in input) []string {
	var args []string
	add := func(wanted bool, words ...string) {
		if wanted {
			args = append(args, words...)
		}
	}
	for _, dir := range b.compile.Syntax.IncludeDirs {
		args = append(args, "-I", notAnOption(dir))
	}
	for _, m := range b.compile.Syntax.Macros {
		add(m.Undefine, "-U"+m.Text)
		add(!m.Undefine, "-D"+m.Text)
	}
	add(b.compile.Debug, "-g")
	add(b.compile.FastMath, "-ffast-math")
	add(b.compile.NoContract, "-ffp-contract=off")
	add(b.compile.WrapIntegers, "-fwrapv")
	add(b.compile.Syntax.OpenMP, "-fopenmp")
	add(b.diag.All, "-Wall")
	add(b.diag.Werror, "-Werror")
	add(b.diag.Quiet, "-w")
	add(b.deps.wanted, "-MMD", "-MF", b.ruleFileOf(in))
	add(b.deps.wanted && b.deps.phony, "-MP")
	for _, target := range b.ruleTargets(in) {
		add(b.deps.wanted, "-MT", target)
	}
	return args
}

// showCommand prints a command under -v. CMake reads the implicit libraries from the linker's.
func (b *build) showCommand(words []string) {
	if b.verbose {
		b.print(" " + toolchain.JoinWords(words) + "\n")
	}
}
