package main

// #include <stdbool.h>
// bool ferry_is_profiled(void);
// int ferry_launcher_rank(void);
import "C"

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"ferry/runtime/device/event"
	"ferry/runtime/halt"
	"ferry/runtime/profile"
)

// mpiRank returns the rank that a launcher has given this process, or -1.
var mpiRank = sync.OnceValue(func() int { return int(C.ferry_launcher_rank()) })

// timelinePath puts the rank, if there is one, before the extension.
func timelinePath() string {
	path := os.Getenv("FERRY_PROFILE")
	if info, err := os.Stat(path); mpiRank() < 0 || err == nil && !info.Mode().IsRegular() {
		return path
	}
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s.%d%s", strings.TrimSuffix(path, extension), mpiRank(), extension)
}

var startProfile = sync.OnceValues(func() (*profile.Profile, error) {
	file, err := os.Create(timelinePath())
	if err != nil {
		return nil, fmt.Errorf("FERRY_PROFILE: %w", err)
	}
	onSim := isChecked() || strings.EqualFold(strings.TrimSpace(os.Getenv("FERRY_DEVICE")), "sim")
	return profile.New(profile.Options{Timeline: file, Rank: mpiRank(), Main: os.Getpid(), SeesDevices: onSim, Now: event.Now}), nil
})

func isProfiled() bool { return bool(C.ferry_is_profiled()) }

// profilers returns the profile and the trace, if the environment asks for them.
func profilers() (list []event.Observer, err error) {
	switch value := os.Getenv("FERRY_TRACE"); value {
	case "", "0":
	case "1":
		list = append(list, profile.NewTrace(mpiRank(), halt.Print))
	default:
		return nil, fmt.Errorf("FERRY_TRACE=%s: expected 0 or 1", value)
	}
	if !isProfiled() {
		return list, nil
	}
	p, err := startProfile()
	return append(list, p), err
}

//export ferry_go_finish_profile
func ferry_go_finish_profile() {
	p, err := startProfile()
	if err != nil {
		return
	}
	report, err := p.Finish()
	if err != nil {
		report += fmt.Sprintf("ferry: warning: the timeline in %s is incomplete: %v\n", timelinePath(), err)
	}
	_, _ = os.Stderr.WriteString(report) // There is nowhere left to report a failure.
}
