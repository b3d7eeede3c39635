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
	randomPrograms = flag.Uint64("random-programs", 16, "how many seeds TestRandomPrograms tries")
	randomStart    = flag.Uint64("random-start", 0, "the first of those seeds")
	randomPeer     = flag.String("random-peer", "", "another compiler, with its options, that must agree on the plain seeds")
)

const seedsPerFile, statementsPerSeed = 40, 20

// TestRandomPrograms runs programs that check their own results. Each is built at -O0 and -O3, and runs on both CPU devices.
func TestRandomPrograms(t *testing.T) {
	var all []uint64
	for n := range *randomPrograms {
		all = append(all, *randomStart+n)
	}
	for seeds := range slices.Chunk(all, seedsPerFile) {
		t.Run(fmt.Sprint(seeds[0]), func(t *testing.T) {
			t.Parallel()
			unoptimized := []string{"-O0 -fcheck=all -g", "-O0"}[seeds[0]/seedsPerFile%2]
			for _, options := range []string{unoptimized, "-O3 -march=native"} {
				runRandom(t, seeds, append([]string{compiler(t), "-fopenacc", "-fopenmp"}, strings.Fields(options)...), "host", "sim")
			}
			if *randomPeer != "" {
				plain := slices.DeleteFunc(slices.Clone(seeds), func(seed uint64) bool { return !randomprogram.Plain(seed) })
				runRandom(t, plain, strings.Fields(*randomPeer), "host")
			}
		})
	}
}

// runRandom builds the seeds' programs and runs them. With -artifacts, go test keeps the files.
func runRandom(t *testing.T, seeds []uint64, command []string, devices ...string) {
	dir := t.ArtifactDir()
	for name, text := range map[string]string{"checks.f90": randomprogram.Checks, "random.f90": randomprogram.Write(seeds, statementsPerSeed)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if built := execute(t, dir, []string{"FERRY_VERIFY=1"}, append(command, "checks.f90", "random.f90")...); built.status != 0 {
		t.Fatalf("%v: %s", command, built.stderr)
	}
	for _, device := range devices {
		if ran := execute(t, dir, []string{"FERRY_DEVICE=" + device}, "./a.out"); ran.stdout != "ok\n" {
			t.Fatalf("%v on %s: %s%s", command, device, ran.stdout, ran.stderr)
		}
	}
}
