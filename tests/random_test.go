package tests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"ferry/tests/randomprogram"
)

var randomPrograms = flag.Uint64("random-programs", 12, "how many seeds TestRandomPrograms tries")

func TestRandomPrograms(t *testing.T) {
	for seed := range *randomPrograms {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			dir, text := t.TempDir(), randomprogram.Write(seed, 25)
			if err := os.WriteFile(filepath.Join(dir, "random.f90"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			option := []string{"-O0", "-fcheck=all", "-O2"}[seed%3]
			ran := execute(t, dir, []string{"FERRY_VERIFY=1"}, compiler(t), option, "random.f90")
			if ran.status == 0 {
				ran = execute(t, dir, nil, "./a.out")
			}
			if ran.stdout != "ok\n" {
				t.Errorf("with %s: %s\nThe statements are numbered from 0 in:\n%s", option, ran.stderr, text)
			}
		})
	}
}
