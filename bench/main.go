// Bench times the benchmark programs with Ferry and other compilers, and prints the speed-ups.
//
//	go run ./bench -peer gfortran -peer flang-22 bench/acc bench/omp
//
// Ferry builds with -O3 -march=native. Each peer builds with that, and again with -ffast-math, and keeps
// its better time among the builds that pass the program's own check on every run. Runs alternate, and
// each build's best time counts. The speed-up is the fastest peer's time over Ferry's.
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
	"strings"
)

func main() {
	var m method
	ferry := flag.String("fc", "bin/ferry", "Ferry, with any extra options")
	var peers []string
	flag.Func("peer", "another compiler, with any extra options; repeatable", func(command string) error {
		peers = append(peers, command)
		return nil
	})
	flag.StringVar(&m.device, "device", "host", "Ferry's device")
	flag.IntVar(&m.runs, "runs", 3, "runs of each build")
	flag.StringVar(&m.scale, "scale", "1", "factor on the size of each problem")
	goal := flag.Float64("goal", 0, "fail if the geometric mean of the speed-ups is lower")
	flag.Parse()

	err := m.addCompilers(append([]string{*ferry}, peers...))
	if err == nil {
		err = m.report(flag.Args(), *goal)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (m *method) report(paths []string, goal float64) error {
	sources, err := findPrograms(paths)
	if err != nil {
		return err
	}
	m.printHeading()
	var speedups []float64
	failures := 0
	for _, source := range sources {
		times, err := m.measure(source)
		if err != nil {
			return err
		}
		name := filepath.Base(filepath.Dir(source)) + "/" + strings.TrimSuffix(filepath.Base(source), ".f90")
		row := fmt.Sprintf("%-30s%s", name, formatTimes(times))
		switch {
		case times[0] == failed, len(times) > 1 && slices.Min(times[1:]) == failed:
			failures++
		case len(times) > 1:
			speedup := slices.Min(times[1:]) / max(times[0], 1e-6)
			speedups = append(speedups, speedup)
			row += fmt.Sprintf("%8.2fx", speedup)
		}
		fmt.Println(row)
	}
	return conclude(speedups, failures, goal)
}

func (m *method) printHeading() {
	heading := fmt.Sprintf("%-30s%9s", "seconds", "ferry")
	for i, command := range m.compilers[1:] {
		fmt.Printf("peer%d = %s\n", i+1, strings.Join(command, " "))
		heading += fmt.Sprintf("%9s", fmt.Sprint("peer", i+1))
	}
	if len(m.compilers) > 1 {
		heading += " speed-up"
	}
	fmt.Println(heading)
}

func formatTimes(times []float64) string {
	var b strings.Builder
	for _, t := range times {
		if t == failed {
			fmt.Fprintf(&b, "%9s", "fails")
		} else {
			fmt.Fprintf(&b, "%9.3f", t)
		}
	}
	return b.String()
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

// findPrograms returns the absolute path of each program in the given files and folders.
func findPrograms(paths []string) ([]string, error) {
	var sources []string
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && filepath.Ext(path) == ".f90" {
				path, err = filepath.Abs(path)
				sources = append(sources, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(sources) == 0 {
		return nil, errors.New("name some programs, or folders of them")
	}
	return sources, nil
}
