package compile

import (
	"os"
	"path/filepath"
	"slices"

	"ferry/internal/ast"
	"ferry/internal/modfile"
)

// usedModuleFiles returns the files, found in dirs, of the modules that a source names and does not define.
// Intrinsic modules are not in dirs, and so are left out.
func usedModuleFiles(tree *ast.File, dirs []string) []string {
	var paths []string
	seen := map[string]bool{}
	use := func(module string) {
		if seen[module] {
			return
		}
		seen[module] = true
		name := (&modfile.Module{ID: modfile.ID{Name: module}}).FileName()
		if i := slices.IndexFunc(dirs, func(dir string) bool { return exists(filepath.Join(dir, name)) }); i >= 0 {
			paths = append(paths, filepath.Join(dirs[i], name))
		}
	}
	ast.Inspect(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Use:
			if n.Nature == nil || n.Nature.Kind != ast.AttrIntrinsic {
				use(n.Module.Text)
			}
		case *ast.Unit:
			switch n.Kind {
			case ast.ModuleUnit:
				seen[n.Name.Text], seen[n.Name.Text+"@"] = true, true
			case ast.SubmoduleUnit:
				use(n.Ancestor.Text + "@" + textOf(n.Parent))
				seen[n.Ancestor.Text+"@"+n.Name.Text] = true
			default:
			}
		default:
		}
		return true
	})
	return paths
}

func textOf(name *ast.Name) string {
	if name == nil {
		return ""
	}
	return name.Text
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
