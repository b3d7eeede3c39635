package driver

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ferry/internal/modfile"
	"ferry/internal/toolchain"
)

// dumpModule returns a module file as text. The modules that it refers to are sought beside it, and in each -I.
func (c *config) dumpModule(path string) ([]byte, error) {
	home, err := toolchain.FindHome()
	if err != nil {
		return nil, err
	}
	name, isModule := strings.CutSuffix(filepath.Base(path), ".mod")
	name, isSubmodule := strings.CutSuffix(name, ".smod")
	if !isModule && !isSubmodule {
		return nil, fmt.Errorf("%s is not a .mod or .smod file", path)
	}
	if isSubmodule && !strings.Contains(name, "@") {
		name += "@"
	}
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, cause(err))
	}
	library := modfile.NewLibrary(slices.Concat([]string{filepath.Dir(path)}, c.compile.Syntax.IncludeDirs), home.ModuleDir())
	module, err := library.Load(modfile.ID{Name: name})
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = library.Dump(&text, module)
	return text.Bytes(), err
}
