package driver

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ferry/internal/compile"
	"ferry/internal/diag"
	"ferry/internal/modfile"
	"ferry/internal/mpi"
	"ferry/internal/source"
)

// supplyMPI puts Ferry's mpi and mpi_f08 on the search path, if that holds an MPI with another compiler's modules.
// It returns what to do when the build ends.
func (b *build) supplyMPI() (finish func()) {
	dirs := &b.compile.Sema.ModuleDirs
	holds := func(name string) func(string) bool {
		return func(dir string) bool { _, err := os.Stat(filepath.Join(dir, name)); return err == nil }
	}
	header := slices.IndexFunc(*dirs, holds("mpif.h"))
	foreign := slices.IndexFunc(*dirs, func(dir string) bool { return holds("mpi.mod")(dir) && !holdsOwnMPI(dir) })
	if header < 0 || foreign < 0 || len(b.sources()) == 0 || b.goal == goalPreprocess {
		return func() {}
	}
	modules, temporary, err := b.mpiModules((*dirs)[header])
	if err == nil {
		b.compile.WrapMPI = true
		// A program's own module of that name, wherever it is, comes first.
		others := slices.DeleteFunc(slices.Clone((*dirs)[foreign:]), func(dir string) bool { return !holdsOwnMPI(dir) })
		*dirs = slices.Insert(*dirs, foreign, append(others, modules)...)
	} else if !b.diag.Quiet {
		b.print(fmt.Sprintf("ferry: warning: cannot make the MPI modules from %s: %v\n", filepath.Join((*dirs)[header], "mpif.h"), err))
	}
	return func() {
		if temporary != "" {
			b.remove(temporary)
		}
	}
}

func holdsOwnMPI(dir string) bool {
	_, err := modfile.NewLibrary([]string{dir}, "").Load(modfile.ID{Name: "mpi"})
	return err == nil
}

// mpiModules returns the folder of the modules for the mpif.h in includeDir. They are made once, in a temporary folder
// that is then renamed, so compilers that start together never see a part. Without a cache, they stay in that folder.
func (b *build) mpiModules(includeDir string) (modules, temporary string, err error) {
	cached, stale := mpiCacheEntry(includeDir)
	if _, err := os.Stat(filepath.Join(cached, "mpi_f08.mod")); cached != "" && err == nil {
		return cached, "", nil
	}
	if cached != "" {
		temporary, _ = b.tempDir(filepath.Dir(cached))
	}
	if temporary == "" {
		cached = ""
		if temporary, err = b.tempDir(""); err != nil {
			return "", "", err
		}
	}
	if err := b.makeMPIModules(includeDir, temporary); err != nil {
		return "", temporary, err
	}
	if cached == "" {
		return temporary, temporary, nil
	}
	outdated, _ := filepath.Glob(stale)
	for _, dir := range outdated {
		if dir != cached {
			_ = os.RemoveAll(dir) // a leftover only takes room
		}
	}
	if os.Rename(temporary, cached) != nil {
		return temporary, temporary, nil // another compiler was first, and its files are the same
	}
	return cached, temporary, nil
}

// mpiCacheEntry names the user's folder of modules for this Ferry and this MPI as they are, or returns "" if there
// is no cache. The pattern also matches the folders for other versions of the two that stood in the same places.
func mpiCacheEntry(includeDir string) (entry, pattern string) {
	root, noCache := os.UserCacheDir()
	root = filepath.Join(root, "ferry")
	self, noSelf := os.Executable()
	absolute, noFolder := filepath.Abs(includeDir)
	if errors.Join(noCache, noSelf, noFolder) != nil || os.MkdirAll(root, 0o700) != nil {
		return "", ""
	}
	paths := []string{self}
	files, _ := os.ReadDir(includeDir)
	for _, file := range files {
		if strings.HasPrefix(file.Name(), "mpif") {
			paths = append(paths, filepath.Join(includeDir, file.Name()))
		}
	}
	var stamps []byte
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamps = fmt.Appendln(stamps, info.Size(), info.ModTime().UnixNano())
		}
	}
	prefix := filepath.Join(root, fmt.Sprintf("mpi-%.8x-", sha256.Sum256([]byte(self+"\n"+absolute))))
	return fmt.Sprintf("%s%.8x", prefix, sha256.Sum256(stamps)), prefix + "*"
}

func (b *build) makeMPIModules(includeDir, dir string) error {
	if err := b.compileModules([]byte(mpi.HeaderSource), includeDir, dir); err != nil {
		return err
	}
	header, err := mpi.ReadHeader(dir)
	if err != nil {
		return err
	}
	return b.compileModules(mpi.Modules(header), includeDir, dir)
}

// compileModules writes the module files of a source to dir. The user's options, such as default kinds, play no part.
func (b *build) compileModules(text []byte, includeDir, dir string) error {
	path := filepath.Join(dir, "mpi.f90")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		return err
	}
	opts := compile.Options{Product: compile.Nothing, ModuleDir: dir}
	opts.Syntax.IncludeDirs, opts.Sema.IntrinsicDir = []string{includeDir}, b.home.ModuleDir()
	log := diag.NewLog(source.NewSet(), diag.Options{Quiet: true, MaxErrors: 3})
	if _, err := compile.File(path, &opts, log); err != nil || !log.HasErrors() {
		return err
	}
	var messages bytes.Buffer
	log.Print(&messages)
	return errors.New(strings.TrimSpace(messages.String()))
}
