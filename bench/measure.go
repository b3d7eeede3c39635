package main

import (
	"context"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	commandLimit = 3 * time.Minute
	// failed is the time of a build that does not compile or pass its check. Any real time beats it.
	failed = math.MaxFloat64
)

// method says what to time and how.
type method struct {
	compilers     [][]string // Ferry first
	device, scale string
	runs          int
}

func (m *method) addCompilers(commands []string) error {
	for _, command := range commands {
		words := strings.Fields(command)
		if len(words) == 0 {
			return errors.New("a compiler's name is empty")
		}
		path, err := exec.LookPath(words[0])
		if err != nil {
			return err
		}
		if words[0], err = filepath.Abs(path); err != nil {
			return err
		}
		m.compilers = append(m.compilers, words)
	}
	return nil
}

// build is a program as one compiler made it, with the time of each run so far.
type build struct {
	compiler   int
	executable string
	times      []float64
}

// measure returns each compiler's time for one program.
func (m *method) measure(source string) ([]float64, error) {
	dir, err := os.MkdirTemp("", "ferry-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	builds, err := m.compile(source, dir)
	if err != nil {
		return nil, err
	}
	for range max(m.runs, 1) {
		for _, b := range builds {
			b.times = append(b.times, m.timeOf(dir, b.executable, m.scale))
		}
	}
	times := slices.Repeat([]float64{failed}, len(m.compilers))
	for _, b := range builds {
		if !slices.Contains(b.times, failed) {
			times[b.compiler] = min(times[b.compiler], slices.Min(b.times))
		}
	}
	return times, nil
}

// flagsOf returns the options on a program's first line.
func flagsOf(source string) ([]string, error) {
	text, err := os.ReadFile(source)
	firstLine, _, _ := strings.Cut(string(text), "\n")
	_, flags, _ := strings.Cut(firstLine, "! flags:")
	return strings.Fields(flags), err
}

// compile returns the builds that compile.
func (m *method) compile(source, dir string) ([]*build, error) {
	flags, err := flagsOf(source)
	if err != nil {
		return nil, err
	}
	var builds []*build
	for i, compiler := range m.compilers {
		variants := [][]string{nil}
		if i > 0 {
			variants = append(variants, []string{"-ffast-math"})
		}
		for _, variant := range variants {
			executable := filepath.Join(dir, "p"+strconv.Itoa(len(builds)))
			if _, err := m.output(dir, slices.Concat(compiler, variant, flags, []string{"-O3", "-march=native", source, "-o", executable})...); err == nil {
				builds = append(builds, &build{compiler: i, executable: executable})
			}
		}
	}
	return builds, nil
}

// timeOf runs a program, which ends by printing "seconds" and its time.
func (m *method) timeOf(dir, executable string, args ...string) float64 {
	out, err := m.output(dir, append([]string{executable}, args...)...)
	words := strings.Fields(string(out))
	if err != nil || len(words) < 2 || words[len(words)-2] != "seconds" {
		return failed
	}
	seconds, err := strconv.ParseFloat(words[len(words)-1], 64)
	if err != nil {
		return failed
	}
	return seconds
}

func (m *method) output(dir string, command ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "FERRY_DEVICE="+m.device)
	return cmd.Output()
}
