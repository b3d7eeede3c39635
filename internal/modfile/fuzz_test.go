package modfile

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

// FuzzRead gives each body a valid checksum, so that the decoder sees it.
func FuzzRead(f *testing.F) {
	dir := twoModules(f)
	for _, name := range []string{"a.mod", "b.mod"} {
		f.Add(must(os.ReadFile(filepath.Join(dir, name)))[prefixSize:])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if err := os.WriteFile(filepath.Join(dir, "c.mod"), seal(body), 0o600); err != nil {
			t.Fatal(err)
		}
		l := NewLibrary([]string{dir}, "")
		m, err := l.Load(ID{Name: "c"})
		if err != nil {
			return
		}
		for _, name := range l.Names(m) {
			if entities, err := l.Find(m, name); err != nil && entities != nil {
				t.Errorf("%s has a meaning despite the error: %v", name, err)
			}
		}
		_ = l.Dump(io.Discard, m) // it may fail, but must return
	})
}
