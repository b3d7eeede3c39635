// Package toolchain finds and runs what Ferry needs besides itself: clang and its library, which
// turn LLVM text into objects, lld, libomp, and Ferry's own libraries.
//
// Nothing is cached between runs, so every search is a few file look-ups.
package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	oldestLLVM  = 19
	advisedLLVM = 22
	// newestLLVM bounds the versioned names tried. FERRY_CLANG reaches any later release.
	newestLLVM = 36
)

// LLVM is one installed release.
type LLVM struct {
	Version int
	Clang   string
}

// FindLLVM returns the clang that FERRY_CLANG names, or else the newest one on the
// PATH. A release that has its linker too is preferred.
func FindLLVM() (*LLVM, error) {
	if name := os.Getenv("FERRY_CLANG"); name != "" {
		llvm, err := inspect(name)
		if err != nil {
			return nil, fmt.Errorf("cannot use FERRY_CLANG: %w", err)
		}
		return llvm, nil
	}
	var withoutLinker *LLVM
	for _, version := range versionsOnPath() {
		path, err := exec.LookPath("clang-" + strconv.Itoa(version))
		if err != nil {
			continue
		}
		llvm := &LLVM{version, path}
		if _, err := llvm.Linker(); err == nil {
			return llvm, nil
		}
		if withoutLinker == nil {
			withoutLinker = llvm
		}
	}
	if withoutLinker != nil {
		return withoutLinker, nil
	}
	llvm, err := inspect("clang")
	if errors.Is(err, exec.ErrNotFound) {
		err = fmt.Errorf("cannot find clang %d or later on the PATH", oldestLLVM)
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, installAdvice("clang-%[1]d lld-%[1]d libomp-%[1]d-dev", advisedLLVM))
	}
	return llvm, nil
}

// versionsOnPath returns each N for which the PATH has a file clang-N, the greatest first.
// Searching for each name in turn would take a thirtieth of the time that a small file needs.
func versionsOnPath() (versions []int) {
	for _, path := range filepath.SplitList(os.Getenv("PATH")) {
		dir, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		for version := oldestLLVM; version <= newestLLVM; version++ {
			if unix.Faccessat(dir, "clang-"+strconv.Itoa(version), unix.F_OK, 0) == nil {
				versions = append(versions, version)
			}
		}
		_ = unix.Close(dir)
	}
	slices.SortFunc(versions, func(a, b int) int { return b - a })
	return slices.Compact(versions)
}

func installAdvice(packages string, version int) string {
	return "      help: on Debian or Ubuntu, run: sudo apt-get install " + fmt.Sprintf(packages, version)
}

// inspect finds a clang by name and checks its version. Starting clang takes longer than
// compiling a small file, so it is asked only if the name of its file does not tell.
func inspect(name string) (*LLVM, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, err
	}
	version, err := strconv.Atoi(strings.TrimPrefix(filepath.Base(path), "clang-"))
	if err != nil {
		version, err = strconv.Atoi(strings.TrimPrefix(filepath.Base(resolve(path)), "clang-"))
	}
	if err != nil {
		out, _ := command(path, "-dumpversion").Output() // a failure leaves no number to read
		major, _, _ := strings.Cut(strings.TrimSpace(string(out)), ".")
		if version, err = strconv.Atoi(major); err != nil {
			return nil, fmt.Errorf("%s does not tell its version, as clang would", path)
		}
	}
	if version < oldestLLVM {
		return nil, fmt.Errorf("%s is version %d, but Ferry needs clang %d or later", path, version, oldestLLVM)
	}
	return &LLVM{version, path}, nil
}

// Linker returns the ld.lld of this release, or else the PATH's own.
func (l *LLVM) Linker() (string, error) {
	for _, name := range []string{filepath.Join(l.binDir(), "ld.lld"), "ld.lld-" + strconv.Itoa(l.Version), "ld.lld"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("cannot find ld.lld, the linker for %s\n%s", l.Clang, installAdvice("lld-%d", l.Version))
}

// OpenMP returns the file of LLVM's OpenMP library.
func (l *LLVM) OpenMP(static bool) (string, error) {
	names := []string{"libomp.so", "libomp.so.5"}
	if static {
		names = []string{"libomp.a"}
	}
	lib := filepath.Join(filepath.Dir(l.binDir()), "lib")
	dirs := append([]string{lib, filepath.Join(lib, "x86_64-unknown-linux-gnu"), lib + "64"}, systemLibDirs()...)
	switch path := findFile(dirs, names...); {
	case path != "":
		return path, nil
	case static:
		return "", errors.New("cannot find libomp.a, which -static needs for OpenACC and OpenMP\n" +
			"      help: use -static-libferry, which leaves libomp and the C library shared")
	}
	return "", fmt.Errorf("cannot find libomp, which runs the threads of OpenACC and OpenMP\n%s",
		installAdvice("libomp-%d-dev", l.Version))
}

func (l *LLVM) binDir() string { return filepath.Dir(resolve(l.Clang)) }

func systemLibDirs() []string { return []string{"/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"} }

// findFile returns the first of the names in the first folder that has one, or "".
func findFile(dirs []string, names ...string) string {
	for _, dir := range dirs {
		for _, name := range names {
			path := filepath.Join(dir, name)
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return ""
}

// resolve returns the absolute path behind any symbolic links, as far as it can be found.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// command prepares a child that dies with Ferry, however Ferry ends.
func command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// Run runs clang to its end. What it says on standard error is part of the error, if there is one.
func (l *LLVM) Run(args ...string) (stdout, stderr []byte, err error) {
	var out, messages bytes.Buffer
	cmd := command(l.Clang, args...)
	cmd.Stdout, cmd.Stderr = &out, &messages
	if err := cmd.Run(); err != nil {
		return nil, nil, fmt.Errorf("%s failed (%w)\n%s", l.Clang, err, bytes.TrimSpace(messages.Bytes()))
	}
	return out.Bytes(), messages.Bytes(), nil
}
