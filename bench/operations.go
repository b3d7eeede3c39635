package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// leastLevel is the speed-up of an operation that takes a tenth longer than a peer's.
const leastLevel = 1 / 1.1

// reportOperations times each operation of a list, at each of its sizes, if its text has the given part.
func (m *method) reportOperations(path, part string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	flags, err := flagsOf(path)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "ferry-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	list := parseOpList(string(text))
	list["operations"] = slices.DeleteFunc(list["operations"], func(op string) bool { return !strings.Contains(op, part) })
	if len(list["operations"]) == 0 {
		return nil
	}
	timers, err := m.buildTimers(list, flags, dir)
	if err != nil {
		return err
	}
	rows := startTable(stem(path)+", in ns", slices.Concat([]string{"Size"}, m.names(), []string{"Speed-up"})...)
	var speedups []float64
	for i, operation := range list["operations"] {
		for _, size := range strings.Fields(list.text("sizes")) {
			cells, times := []string{size}, m.timeEach(timers, strconv.Itoa(i), size)
			if slices.Contains(times, failed) {
				return fmt.Errorf("a build fails at size %s of %s", size, operation)
			}
			for _, t := range times {
				cells = append(cells, fmt.Sprintf("%.1f", t*1e9))
			}
			if len(times) > 1 {
				speedup := slices.Min(times[1:]) / times[0]
				speedups, cells = append(speedups, speedup), append(cells, ratio(speedup))
			}
			rows.row("`"+strings.ReplaceAll(operation, "|", "; ")+"`", cells...)
		}
	}
	if len(speedups) > 0 {
		slower := slices.DeleteFunc(slices.Clone(speedups), func(s float64) bool { return s >= leastLevel })
		fmt.Printf("\ngeometric mean %.2fx; %d of %d take over a tenth longer\n", geometricMean(speedups), len(slower), len(speedups))
	}
	return nil
}

// buildTimers returns each compiler's build of a list, in a folder of its own under dir.
func (m *method) buildTimers(list opList, flags []string, dir string) (timers []string, err error) {
	for name, text := range map[string]string{"operations.f90": list.procedures(), "timer.f90": list.timer()} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	for i, compiler := range m.compilers {
		own := filepath.Join(dir, strconv.Itoa(i))
		if err := os.Mkdir(own, 0o777); err != nil {
			return nil, err
		}
		for _, step := range []string{"-O3 -march=native -c ../operations.f90", "-O2 ../timer.f90 operations.o -o timer"} {
			_, err := m.output(own, slices.Concat(compiler, flags, strings.Fields(step))...)
			if refusal := new(exec.ExitError); errors.As(err, &refusal) {
				return nil, fmt.Errorf("%s refuses the operations:\n%s", compiler[0], refusal.Stderr)
			} else if err != nil {
				return nil, err
			}
		}
		timers = append(timers, filepath.Join(own, "timer"))
	}
	return timers, nil
}

// timeEach returns the best time of each program. Their runs alternate.
func (m *method) timeEach(programs []string, args ...string) []float64 {
	times := slices.Repeat([]float64{failed}, len(programs))
	for range max(m.runs, 1) {
		for i, program := range programs {
			times[i] = min(times[i], m.timeOf(filepath.Dir(program), program, args...))
		}
	}
	return times
}
