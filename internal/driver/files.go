package driver

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
)

// standardOutput is the name of an output that is not a file.
const standardOutput = "-"

// files puts outputs in place whole or not at all, and owns the temporary folders.
type files struct {
	stdout io.Writer

	mu   sync.Mutex
	dirs map[string]bool
}

// tempDir makes a private folder in parent, or with the system's temporary files if parent is "".
func (f *files) tempDir(parent string) (string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	dir, err := os.MkdirTemp(parent, ".ferry-")
	if err == nil {
		f.dirs[dir] = true
	}
	return dir, err
}

func (f *files) remove(dir string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.dirs, dir)
	_ = os.RemoveAll(dir) // a leftover does not spoil the result
}

// removeOnSignal removes the temporary folders if Ferry is interrupted before stop is called.
func (f *files) removeOnSignal() (stop func()) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	go func() {
		s, interrupted := (<-signals).(syscall.Signal)
		if !interrupted {
			return
		}
		f.mu.Lock() // for good, so that no other folder is made
		for dir := range f.dirs {
			_ = os.RemoveAll(dir)
		}
		// Dying of the signal tells make and the shell to stop too.
		signal.Reset(s)
		_ = syscall.Kill(os.Getpid(), s)
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// write makes data the content of path.
func (f *files) write(path string, data []byte) error {
	if path == standardOutput {
		if _, err := f.stdout.Write(data); err != nil {
			return cannotWrite("to standard output", err)
		}
		return nil
	}
	return f.create(path, func(temp string) error {
		if err := os.WriteFile(temp, data, 0o666); err != nil {
			return cannotWrite(path, err)
		}
		return nil
	})
}

// create has fill make a file beside path, and then renames it. A device or a pipe is filled directly.
func (f *files) create(path string, fill func(temp string) error) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	} else if err == nil && (!info.Mode().IsRegular() || filepath.Dir(path) == "/dev") {
		return fill(path)
	}
	// Split, unlike Dir, keeps a ".." that follows a symbolic link.
	parent, name := filepath.Split(path)
	dir, err := f.tempDir(notAnOption(parent + "."))
	if err != nil {
		return cannotWrite(path, err)
	}
	defer f.remove(dir)
	temp := dir + "/" + name
	if err := fill(temp); err != nil {
		return err
	}
	// The linker makes no file when it is only asked for its version.
	if err := os.Rename(temp, path); err != nil && !os.IsNotExist(err) {
		return cannotWrite(path, err)
	}
	return nil
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, cause(err))
}
