package modfile

import (
	"errors"
	"flag"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"ferry/internal/ir"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func publish(t testing.TB, l *Library, dir, name string, contents Contents) {
	t.Helper()
	if err := Write(dir, must(l.Add(name, contents)), nil); err != nil {
		t.Fatal(err)
	}
}

func exporting(v *ir.Var) Contents {
	return Contents{Exports: []Export{{v.Name, &Entity{Name: v.Name, Var: v}}}}
}

func find(dir, module, name string) ([]*Entity, error) {
	l := NewLibrary([]string{dir}, "")
	m, err := l.Load(ID{Name: module})
	if err != nil {
		return nil, err
	}
	return l.Find(m, name)
}

func TestValuesSurvive(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.Int64().Draw(r, "n")
		wide := &ir.IntConst{Info: ir.Info{Of: ir.Type{Category: ir.Integer, Kind: 16}}, Wide: new(big.Int).Lsh(big.NewInt(n), 60)}
		elems := []ir.Expr{ir.I64(n), wide, nil, ir.Float(ir.Real64, rapid.Float64().Draw(r, "x")), ir.String(rapid.String().Draw(r, "s"))}
		v := &ir.Var{Name: "v", Dims: []ir.Dim{{Upper: ir.I64(n)}}, Init: &ir.ArrayConst{Elems: elems}}
		publish(t, NewLibrary(nil, ""), dir, "m", exporting(v))
		sameInt := cmp.Comparer(func(a, b *big.Int) bool { return a == b || a != nil && b != nil && a.Cmp(b) == 0 })
		if diff := cmp.Diff(v, must(find(dir, "m", "v"))[0].Var, sameInt); diff != "" {
			r.Fatal(diff)
		}
	})
}

// twoModules writes module a with a recursive type, and module b with a variable of that type.
func twoModules(t testing.TB) (dir string) {
	dir, l := t.TempDir(), NewLibrary(nil, "")
	node := &ir.RecordType{Name: "node"}
	node.Fields = []*ir.Var{{Name: "next", Type: ir.RecordOf(node), Attrs: ir.IsPointer}}
	publish(t, l, dir, "a", Contents{Exports: []Export{{"node", &Entity{Record: node}}, {"alias", &Entity{Record: node}}}})
	b := exporting(&ir.Var{Name: "head", Type: ir.RecordOf(node)})
	b.Reexports = []Reexport{{ID{Name: "a"}, []string{"alias"}}}
	publish(t, l, dir, "b", b)
	return dir
}

func TestIdentity(t *testing.T) {
	l := NewLibrary([]string{twoModules(t)}, "")
	b := must(l.Load(ID{Name: "b"}))
	head, node := must(l.Find(b, "head"))[0].Var, must(l.Find(b, "node"))[0].Record
	if head.Type.Record != node || node.Fields[0].Type.Record != node {
		t.Error("the type has several identities")
	}
	if hidden := must(l.Find(b, "alias")); len(hidden) > 0 {
		t.Error("a hidden name was passed on")
	}
	var text strings.Builder
	if err := l.Dump(&text, b); err != nil || !strings.Contains(text.String(), "Record:a#") || strings.Contains(text.String(), "next") {
		t.Errorf("b should refer to the type, not copy it: %v\n%s", err, &text)
	}
}

func TestUnusableFiles(t *testing.T) {
	for want, spoil := range map[string]func([]byte) []byte{
		"not written by Ferry": func([]byte) []byte { return []byte("\x1f\x8b another compiler's") },
		"is damaged":           func(data []byte) []byte { return data[:len(data)-1] },
		"another version":      func(data []byte) []byte { data[len(magic)]++; return data },
		"a.mod has changed":    func([]byte) []byte { return must(NewLibrary(nil, "").Add("a", Contents{})).file("", nil) },
	} {
		dir := twoModules(t)
		path := filepath.Join(dir, "a.mod")
		if err := os.WriteFile(path, spoil(must(os.ReadFile(path))), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := find(dir, "b", "head"); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "recompile") {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	if _, err := find(t.TempDir(), "b", "head"); !errors.Is(err, ErrNotFound) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestForeignFileIsPassedOver(t *testing.T) {
	foreign := t.TempDir()
	if err := os.WriteFile(filepath.Join(foreign, "a.mod"), []byte("\x1f\x8b"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := NewLibrary([]string{foreign, twoModules(t)}, "").Load(ID{Name: "a"}); err != nil {
		t.Error(err)
	}
}

func TestUnchangedFileIsLeftAlone(t *testing.T) {
	dir, past := t.TempDir(), time.Unix(1e9, 0)
	path := filepath.Join(dir, "m@s.smod")
	publish(t, NewLibrary(nil, ""), dir, "m@s", exporting(&ir.Var{Name: "v"}))
	if err := os.Chtimes(path, past, past); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"v", "w"} {
		publish(t, NewLibrary(nil, ""), dir, "m@s", exporting(&ir.Var{Name: name}))
		if untouched := must(os.Stat(path)).ModTime().Equal(past); untouched != (name == "v") {
			t.Errorf("after exporting %s, untouched is %t", name, untouched)
		}
	}
}
