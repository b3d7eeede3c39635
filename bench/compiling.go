package main

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"
)

// compileJob is a row of the table of compile times.
type compileJob struct {
	options  string
	together bool // programs that need the same flags share one command
}

var compileJobs = []compileJob{{"-fsyntax-only", false}, {"-O0 -c", false}, {"-O0 -c", true}, {"-O2 -c", false}}

func (m *method) reportCompileTime(sources []string) error {
	headings := m.names()
	headings[0] += ", seconds"
	for i := range headings[1:] {
		headings[i+1] = "Speed-up over " + headings[i+1]
	}
	jobs := startTable("Compile time", headings...)
	for _, job := range compileJobs {
		commands, err := job.commands(sources)
		if err != nil {
			return err
		}
		var times [][]float64
		for _, args := range commands {
			row, err := m.timeCommand(args)
			if err != nil {
				return err
			}
			times = append(times, row)
		}
		jobs.row(job.title(), compareTotals(times)...)
	}
	return nil
}

func (j compileJob) title() string {
	if j.together {
		return "`" + j.options + "`, many files at once"
	}
	return "`" + j.options + "`, file by file"
}

// commands returns the arguments of each command that the job takes.
func (j compileJob) commands(sources []string) (commands [][]string, err error) {
	withFlags := map[string]int{}
	for _, source := range sources {
		flags, err := flagsOf(source)
		if err != nil {
			return nil, err
		}
		key := strings.Join(flags, " ")
		if i, found := withFlags[key]; found && j.together {
			commands[i] = append(commands[i], source)
			continue
		}
		withFlags[key] = len(commands)
		commands = append(commands, slices.Concat(strings.Fields(j.options), flags, []string{source}))
	}
	return commands, nil
}

// timeCommand returns each compiler's best wall time for some arguments. No run finds the files of another.
func (m *method) timeCommand(args []string) ([]float64, error) {
	times := slices.Repeat([]float64{failed}, len(m.compilers))
	for range max(m.runs, 1) {
		for i, compiler := range m.compilers {
			dir, err := os.MkdirTemp("", "ferry-bench-")
			if err != nil {
				return nil, err
			}
			start := time.Now()
			if _, err := m.output(dir, slices.Concat(compiler, args)...); err == nil {
				times[i] = min(times[i], time.Since(start).Seconds())
			}
			_ = os.RemoveAll(dir) // a leftover does not spoil the figure
		}
	}
	if times[0] == failed {
		return nil, errors.New("this fails: ferry " + strings.Join(args, " "))
	}
	return times, nil
}

// compareTotals takes each compiler's time for each command. It returns Ferry's total, and then
// its speed-up over each peer, on the commands that the peer carried out.
func compareTotals(times [][]float64) (cells []string) {
	for compiler := range times[0] {
		ours, theirs := 0.0, 0.0
		for _, t := range times {
			if t[compiler] != failed {
				ours, theirs = ours+t[0], theirs+t[compiler]
			}
		}
		switch {
		case compiler == 0:
			cells = append(cells, seconds(ours))
		case theirs == 0:
			cells = append(cells, missing)
		default:
			cells = append(cells, ratio(theirs/ours))
		}
	}
	return cells
}
