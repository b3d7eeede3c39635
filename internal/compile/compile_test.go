package compile

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/internal/syntax"
)

func TestPanicNamesPassAndProcedure(t *testing.T) {
	for _, showStack := range []bool{false, true} {
		set := source.NewSet()
		file, _ := set.AddFile("a.f90", "\nsubroutine second\n", source.Span{})
		unit := &ir.Unit{Procs: []*ir.Proc{{Name: "first"}, {Name: "second", At: source.Span{Start: file.Base + 1}}}}
		c := &compilation{path: "a.f90", opts: &Options{ShowStack: showStack}, log: diag.NewLog(set, diag.Options{}), unit: unit}
		err := func() (err error) {
			defer c.catchPanic(&err)
			return c.runPass(pass{name: "faulty", proc: func(_ *compilation, p *ir.Proc) {
				if p.Name == "second" {
					panic("no case")
				}
			}})
		}()
		crash, ok := errors.AsType[*InternalError](err)
		if !ok {
			t.Fatalf("got %v", err)
		}
		message, stack, _ := strings.Cut(crash.Error(), "\n")
		if message != "a.f90:2:1: in pass faulty, procedure second: no case" || (stack != "") != showStack {
			t.Errorf("with ShowStack %v: got %q", showStack, crash)
		}
	}
}

func TestUsedModuleFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"own.mod": "", "other.mod": "", "iso_c_binding.mod": "", "top.smod": "", "top@mid.smod": "",
		"a.f90": `module own; use OTHER; use, intrinsic :: iso_c_binding; use omp_lib; end
submodule (top) mid; use own; use other; end
submodule (top:mid) leaf; end
`,
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	set := source.NewSet()
	tree := syntax.ParseFile(set, "a.f90", syntax.Options{}, diag.NewLog(set, diag.Options{}))
	if got, want := usedModuleFiles(tree, []string{"absent", "."}), []string{"other.mod", "top.smod"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
