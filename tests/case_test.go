package tests

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// program is a Fortran file with the expectations that its comments state.
type program struct {
	path     string
	lines    []string
	launcher []string // the command that starts its ranks, if it has any

	cpuOnly       bool
	simpleKernels bool // its GPU code must need no stack
}

func loadProgram(t *testing.T, path string) *program {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return &program{path: absolute, lines: strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")}
}

// headers returns the text of each line that begins "! key:".
func (p *program) headers(key string) []string {
	var values []string
	for _, line := range p.lines {
		if value, ok := strings.CutPrefix(line, "! "+key+":"); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// words returns the words of the headers with the given key.
func (p *program) words(key string) []string {
	return strings.Fields(strings.Join(p.headers(key), " "))
}

// devices returns the devices to run on.
// devices returns where the program runs on this machine.
func (p *program) devices() []string {
	return slices.DeleteFunc(p.statedDevices(), func(device string) bool { return device == "cuda" && (!p.isForGPU() || !testsGPUCode()) })
}

func (p *program) isForGPU() bool {
	return slices.Contains(p.statedDevices(), "cuda") && !p.cpuOnly && !slices.Contains(p.words("expect"), "compile-error")
}

func (p *program) statedDevices() []string {
	if devices := p.words("devices"); len(devices) > 0 {
		return devices
	}
	return p.defaultDevices()
}

func (p *program) defaultDevices() []string {
	isModel := func(flag string) bool {
		return slices.Contains([]string{"-fopenacc", "-acc", "-fopenmp", "-mp", "-stdpar"}, flag)
	}
	switch {
	case !slices.ContainsFunc(p.words("flags"), isModel):
		return []string{"host"}
	case p.hasComputeRegion() && !slices.Contains(p.words("flags"), "-fsanitize=offload"):
		return []string{"host", "sim", "cuda"}
	}
	return []string{"host", "sim"}
}

// marks returns, by line number, the text after each trailing "! word" or "! word: text".
func (p *program) marks(word string) map[int]string {
	pattern := regexp.MustCompile(`\S\s+! ` + word + `(?:: *(.*?))?\s*$`)
	marks := map[int]string{}
	for i, line := range p.lines {
		if m := pattern.FindStringSubmatch(line); m != nil {
			marks[i+1] = m[1]
		}
	}
	return marks
}

// messages returns, by line number, the texts of the messages about this file with the given severity.
func (p *program) messages(output, severity string) map[int][]string {
	pattern := regexp.MustCompile(regexp.QuoteMeta(filepath.Base(p.path)) + `:(\d+)(?::\d+)?: ` + severity + `: (.*)`)
	messages := map[int][]string{}
	for _, m := range pattern.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(m[1])
		messages[line] = append(messages[line], m[2])
	}
	return messages
}

// checkMarked checks that exactly the marked lines have one message each, whose text matches.
func (p *program) checkMarked(t *testing.T, output, severity string) {
	t.Helper()
	marks, messages := p.marks(severity), p.messages(output, severity)
	for _, line := range slices.Sorted(maps.Keys(marks)) {
		if got := messages[line]; len(got) != 1 || !matches(t, marks[line], got[0]) {
			t.Errorf("line %d: want one %s that matches /%s/, got %q", line, severity, marks[line], got)
		}
	}
	for _, line := range slices.Sorted(maps.Keys(messages)) {
		if _, marked := marks[line]; !marked {
			t.Errorf("line %d: unexpected %s %q", line, severity, messages[line])
		}
	}
}

// checkNotes checks that each marked line has a note that matches. Other lines may have notes too.
func (p *program) checkNotes(t *testing.T, output string) {
	t.Helper()
	notes := p.messages(output, "note")
	for line, pattern := range p.marks("note") {
		if !slices.ContainsFunc(notes[line], func(text string) bool { return matches(t, pattern, text) }) {
			t.Errorf("line %d: want a note that matches /%s/, got %q", line, pattern, notes[line])
		}
	}
}

func matches(t *testing.T, pattern, text string) bool {
	t.Helper()
	matched, err := regexp.MatchString("(?im)"+pattern, text)
	if err != nil {
		t.Fatal(err)
	}
	return matched
}
