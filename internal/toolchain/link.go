package toolchain

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrLink reports a failed link, which the linker has explained.
var ErrLink = errors.New("linking failed")

// LinkMode says what kind of file to link, and with which libraries.
type LinkMode struct {
	Shared        bool
	Static        bool
	NoPIE         bool
	StaticRuntime bool // link libferry.a
	Threads       bool // the lack of libomp is an error
	LTO           bool // optimize across the objects that have bitcode
}

// LinkPlan is a linker command that lacks only the output and the user's inputs.
type LinkPlan struct {
	linker        string
	before, after []string
}

// inputsMark holds the place of the user's inputs in the command that clang proposes.
const inputsMark = "ferry-inputs"

// PlanLink asks clang for the system's start files and library folders, and adds Ferry's
// libraries. It needs no inputs, so it can run while they are being compiled.
func (l *LLVM) PlanLink(home Home, mode LinkMode) (*LinkPlan, error) {
	linker, err := l.Linker()
	if err != nil {
		return nil, err
	}
	words, err := l.systemLinkWords(linker, mode)
	if err != nil {
		return nil, err
	}
	mark, output := slices.Index(words, inputsMark), slices.Index(words, "-o")
	if output < 1 || mark < output+2 {
		return nil, fmt.Errorf("cannot understand the link command of %s", l.Clang)
	}
	// A BLOCK DATA in an archive is wanted if its COMMON block is, though nothing calls it.
	before := slices.Concat(words[1:output], words[output+2:mark], []string{"--fortran-common"})
	if mode.LTO {
		before = append(before, ltoLinkArgs()...)
	}
	libraries, err := l.libraries(home, mode, before)
	if err != nil {
		return nil, err
	}
	return &LinkPlan{linker, before, append(libraries, words[mark+1:]...)}, nil
}

func (l *LLVM) systemLinkWords(linker string, mode LinkMode) ([]string, error) {
	kind := "-pie"
	switch {
	case mode.Shared:
		kind = "-shared"
	case mode.Static:
		kind = "-static"
	case mode.NoPIE:
		kind = "-no-pie"
	}
	_, plan, err := l.Run("-###", "-fuse-ld=lld", "--ld-path="+linker, kind, "-Xlinker", inputsMark)
	if err != nil {
		return nil, err
	}
	text := strings.TrimSpace(string(plan))
	return SplitWords(text[strings.LastIndexByte(text, '\n')+1:])
}

// libraries returns what follows the user's inputs. A program depends only on those that it uses.
func (l *LLVM) libraries(home Home, mode LinkMode, system []string) ([]string, error) {
	runtime := "libferry.so"
	if mode.Static || mode.StaticRuntime {
		runtime = "libferry.a"
	}
	args := []string{"--as-needed"}
	for _, name := range []string{"libferry_support.a", runtime} {
		path, err := home.library(name)
		if err != nil {
			return nil, err
		}
		args = append(args, withRunPath(path)...)
	}
	switch path, err := l.OpenMP(mode.Static); {
	case err == nil && mode.Threads: // the runtime's weak references to libomp would not count as a need
		args = slices.Concat(args, []string{"--no-as-needed"}, withRunPath(path), []string{"--as-needed"})
	case err == nil:
		args = append(args, withRunPath(path)...)
	case mode.Threads:
		return nil, err
	}
	// The C library's -lm brings libmvec. Before glibc 2.34, threads and dlopen were libraries of their own.
	args = append(args, "-lm", "-lpthread", "-ldl")
	if findFile(searchDirs(system), "libatomic.so", "libatomic.a") != "" {
		args = append(args, "-latomic")
	}
	return append(args, "--no-as-needed"), nil
}

// withRunPath names a library and, if it is shared, tells the program where to find it.
// CMake and Autoconf, which read this command to link Fortran into C, see a shared library only after -l.
func withRunPath(library string) []string {
	if strings.HasSuffix(library, ".a") {
		return []string{library}
	}
	dir, name := filepath.Dir(library), filepath.Base(library)
	words := []string{"-L" + dir, "-l:" + name}
	if stem, plain := strings.CutSuffix(name, ".so"); plain {
		words[1] = "-l" + strings.TrimPrefix(stem, "lib")
	}
	if slices.Contains(systemLibDirs(), dir) {
		return words
	}
	return append(words, "-rpath", dir)
}

func searchDirs(args []string) []string {
	var dirs []string
	for _, arg := range args {
		if dir, ok := strings.CutPrefix(arg, "-L"); ok {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Command returns the whole command line. The user's folders are searched before the system's.
func (p *LinkPlan) Command(output string, dirs, inputs []string) []string {
	args := []string{p.linker, "-o", output}
	for _, dir := range dirs {
		args = append(args, "-L"+dir)
	}
	return slices.Concat(args, p.before, inputs, p.after)
}

// Link runs a command from a LinkPlan.
func Link(args []string, stdout, stderr io.Writer) error {
	cmd := command(args[0], args[1:]...)
	var output, messages strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &messages
	err := cmd.Run()
	relay(stdout, output.String())
	relay(stderr, messages.String())
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		if strings.Contains(messages.String(), "undefined symbol: main\n") {
			return fmt.Errorf("%w\n      help: no file has a main program; pass -c to compile without linking", ErrLink)
		}
		if strings.Contains(messages.String(), "undefined symbol: ferry_") || strings.Contains(messages.String(), "undefined symbol: __ieee_") {
			return fmt.Errorf("%w\n      help: an object or library may be from another version of Ferry; recompile it", ErrLink)
		}
		return ErrLink
	}
	if err != nil {
		return fmt.Errorf("%s failed: %w", args[0], err)
	}
	return nil
}

// relay passes on what the linker printed, except where LLVM tells of advice that it could not follow, which was Ferry's and not the user's.
func relay(to io.Writer, text string) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, ": loop not vectorized") {
			_, _ = io.WriteString(to, line)
		}
	}
}
