package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestMeasure(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	// Each mock compiler makes a program that runs one command, or another under -ffast-math.
	mock := func(name, plain, fast string) string {
		return write(name, "#!/bin/sh\nbody='"+plain+"'\ncase \"$*\" in *-ffast-math*) body='"+fast+"';; esac\n"+
			"case \"$*\" in *-fopenacc*) ;; *) exit 1;; esac\n"+
			"for out; do :; done\nprintf '#!/bin/sh\\n%s\\n' \"$body\" >\"$out\"; chmod +x \"$out\"\n")
	}
	m := method{device: "host", scale: "1", runs: 2}
	err := m.addCompilers([]string{
		mock("ferry", "echo seconds 2", "echo seconds 0.1"),
		mock("gains", "echo seconds 4", "echo seconds 3"),
		mock("wrong-when-fast", "echo seconds 5", "echo seconds 1; exit 1"),
		mock("silent", "true", "true"),
	})
	if err != nil {
		t.Fatal(err)
	}
	got, err := m.measure(write("p.f90", "! flags: -fopenacc\nend\n"))
	if want := []float64{2, 3, 5, failed}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestConclude(t *testing.T) {
	for _, test := range []struct {
		failures int
		goal     float64
		ok       bool
	}{{0, 1.99, true}, {0, 2.01, false}, {1, 0, false}} {
		if err := conclude([]float64{1, 4}, test.failures, test.goal); (err == nil) != test.ok {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
