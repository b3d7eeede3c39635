package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
)

// Home is the folder of Ferry's own libraries, modules and headers.
type Home string

// FindHome returns ../lib/ferry, as seen from the executable's real place.
func FindHome() (Home, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find Ferry's own executable: %w", err)
	}
	return Home(filepath.Join(filepath.Dir(resolve(self)), "..", "lib", "ferry")), nil
}

// ModuleDir returns the folder of the intrinsic modules.
func (h Home) ModuleDir() string { return filepath.Join(string(h), "modules") }

// IncludeDir returns the folder of the headers, for Fortran and for C.
func (h Home) IncludeDir() string { return filepath.Join(string(h), "include") }

func (h Home) library(name string) (string, error) {
	if path := findFile([]string{string(h)}, name); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("cannot find %s in %s\n      help: run make in Ferry's source folder, and keep bin and lib side by side", name, h)
}
