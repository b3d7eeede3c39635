// Bench times running and compiling the benchmark programs with Ferry and other compilers, and prints
// the speed-ups as Markdown tables.
//
//	go run ./bench -peer gfortran -peer "flang-22 -fopenmp-version=52" bench/acc bench/omp
//
// For run time, Ferry builds with -O3 -march=native. Each peer builds with that, and again with -ffast-math, and
// keeps its better time among the builds that pass the program's own check on every run. Runs alternate, and
// each build's best time counts. The speed-up is the fastest peer's time over Ferry's.
//
// For compile time, each command's best wall time counts, and a peer is compared on the programs that it compiles.
//
// A file whose name ends in .ops lists small operations, which are timed one by one, and without -ffast-math.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// request is what the command line asks for, besides the method.
type request struct {
	paths             []string
	only, chart, part string
	goal              float64
}

func main() {
	var m method
	var r request
	ferry := flag.String("fc", "bin/ferry", "Ferry, with any extra options")
	var peers []string
	flag.Func("peer", "another compiler, with any extra options; repeatable", func(command string) error {
		peers = append(peers, command)
		return nil
	})
	flag.StringVar(&m.device, "device", "host", "Ferry's device")
	flag.IntVar(&m.runs, "runs", 3, "runs of each build")
	flag.StringVar(&m.scale, "scale", "1", "factor on the size of each problem")
	flag.StringVar(&r.only, "only", "", "time only this: run or compile")
	flag.StringVar(&r.chart, "chart", "", "draw the speed-ups in run time in this SVG file")
	flag.StringVar(&r.part, "operation", "", "of the small operations, time only those that contain this text")
	flag.Float64Var(&r.goal, "goal", 0, "fail if the geometric mean of the speed-ups in run time is lower")
	flag.Parse()
	r.paths = flag.Args()

	err := m.addCompilers(append([]string{*ferry}, peers...))
	if err == nil {
		err = m.report(r)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (m *method) report(r request) error {
	switch {
	case !slices.Contains([]string{"", "run", "compile"}, r.only):
		return errors.New("-only takes run or compile")
	case r.chart != "" && (len(m.compilers) == 1 || r.only == "compile"):
		return errors.New("a chart needs the run times of a peer")
	}
	sources, lists, err := findPrograms(r.paths)
	for _, list := range lists {
		err = errors.Join(err, m.reportOperations(list, r.part))
	}
	if err != nil || len(sources) == 0 {
		return err
	}
	if r.only != "compile" {
		err = m.reportRunTime(sources, r)
	}
	if r.only != "run" {
		err = errors.Join(err, m.reportCompileTime(sources))
	}
	return err
}

// speedup is how many times faster than its fastest peer Ferry runs a program.
type speedup struct {
	folder, program string
	factor          float64
}

func (m *method) reportRunTime(sources []string, r request) error {
	programs := startTable("Run time, in seconds", append(m.names(), "Speed-up")...)
	var speedups []speedup
	failures := 0
	for _, source := range sources {
		times, err := m.measure(source)
		if err != nil {
			return err
		}
		s := speedup{folder: filepath.Base(filepath.Dir(source)), program: stem(source)}
		var cells []string
		for _, t := range times {
			cells = append(cells, seconds(t))
		}
		switch {
		case times[0] == failed, len(times) > 1 && slices.Min(times[1:]) == failed:
			failures++
		case len(times) > 1:
			s.factor = slices.Min(times[1:]) / max(times[0], 1e-6)
			speedups, cells = append(speedups, s), append(cells, ratio(s.factor))
		}
		programs.row("`"+s.folder+"/"+s.program+"`", cells...)
	}
	printMeans(speedups)
	err := conclude(factors(speedups), failures, r.goal)
	if r.chart != "" {
		err = errors.Join(err, os.WriteFile(r.chart, chart(speedups), 0o666))
	}
	return err
}

func printMeans(speedups []speedup) {
	if len(speedups) == 0 {
		return
	}
	means := startTable("Folder", "Geometric mean", "Worst")
	for _, group := range byFolder(speedups) {
		means.row("`"+group[0].folder+"`", ratio(geometricMean(factors(group))), ratio(slices.Min(factors(group))))
	}
	fmt.Println()
}

// byFolder splits a list in which the programs of each folder are adjacent.
func byFolder(speedups []speedup) (groups [][]speedup) {
	for i, s := range speedups {
		if i == 0 || s.folder != speedups[i-1].folder {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], s)
	}
	return groups
}

func factors(speedups []speedup) (values []float64) {
	for _, s := range speedups {
		values = append(values, s.factor)
	}
	return values
}

func conclude(speedups []float64, failures int, goal float64) error {
	mean := 0.0
	if len(speedups) > 0 {
		mean = geometricMean(speedups)
		fmt.Printf("geometric mean %.2fx, worst %.2fx\n", mean, slices.Min(speedups))
	}
	switch {
	case failures > 0:
		return fmt.Errorf("%d programs fail with Ferry, or with every peer", failures)
	case mean < goal:
		return fmt.Errorf("the mean is below the goal of %.2fx", goal)
	}
	return nil
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

// findPrograms returns the absolute path of each program, and of each list of operations, in the given files and folders.
func findPrograms(paths []string) (sources, lists []string, err error) {
	kinds := map[string]*[]string{".f90": &sources, ".ops": &lists}
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if found := kinds[filepath.Ext(path)]; err == nil && found != nil {
				path, err = filepath.Abs(path)
				*found = append(*found, path)
			}
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	if len(sources)+len(lists) == 0 {
		return nil, nil, errors.New("name some programs, or folders of them")
	}
	return sources, lists, nil
}
