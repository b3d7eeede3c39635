package tests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ferry/tests/randomprogram"
)

var (
	randomPrograms = flag.Uint64("random-programs", 12, "how many seeds TestRandomPrograms tries")
	randomStart    = flag.Uint64("random-start", 0, "the first of those seeds")
	randomPeer     = flag.String("random-peer", "", "another compiler, with its options, to try the programs with in Ferry's place")
)

// TestRandomPrograms runs programs that check their own results, with each seed choosing the options.
func TestRandomPrograms(t *testing.T) {
	options := []string{"-O0", "-O3 -march=native", "-fcheck=all -g", "-O2"}
	for n := range *randomPrograms {
		seed := *randomStart + n
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			dir, text := t.TempDir(), randomprogram.Write(seed, 30)
			if err := os.WriteFile(filepath.Join(dir, "random.f90"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			command := slices.Concat([]string{compiler(t), "-fopenacc", "-fopenmp"}, strings.Fields(options[seed%uint64(len(options))]))
			if *randomPeer != "" {
				command = strings.Fields(*randomPeer)
			}
			if built := execute(t, dir, []string{"FERRY_VERIFY=1"}, append(command, "random.f90")...); built.status != 0 {
				t.Fatalf("%v: %s\n%s", command, built.stderr, text)
			}
			for _, device := range []string{"host", "sim"} {
				if ran := execute(t, dir, []string{"FERRY_DEVICE=" + device}, "./a.out"); ran.stdout != "ok\n" {
					t.Fatalf("%v on %s: %s\nThe statements are numbered from 0 in:\n%s", command, device, ran.stderr, text)
				}
			}
		})
	}
}
