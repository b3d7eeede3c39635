package driver

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/toolchain"
)

// maxResponseFiles stops response files that name each other.
const maxResponseFiles = 2000

// parseArgs reads a command line. Its error holds every mistake.
func parseArgs(args []string) (*config, error) {
	args, err := expandResponseFiles(args)
	if err != nil {
		return nil, err
	}
	c := &config{level: "-O0"}
	c.diag.Enabled, c.diag.AsError = map[diag.Warning]bool{}, map[diag.Warning]bool{}
	var problems []error
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			for _, path := range args {
				c.addFile(path)
			}
			args = nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			c.addFile(arg)
		default:
			if args, err = c.applyOption(arg, args); err != nil {
				problems = append(problems, err)
			}
		}
	}
	return c, errors.Join(problems...)
}

// expandResponseFiles replaces each @FILE by the words in FILE.
func expandResponseFiles(args []string) ([]string, error) {
	args = slices.Clone(args)
	for i, files := 0, 0; i < len(args); {
		path, isFile := strings.CutPrefix(args[i], "@")
		if !isFile {
			i++
			continue
		}
		if files++; files > maxResponseFiles {
			return nil, fmt.Errorf("more than %d response files: does %s name itself?", maxResponseFiles, path)
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the response file %s: %w", path, cause(err))
		}
		words, err := toolchain.SplitWords(strings.TrimPrefix(string(text), "\ufeff"))
		if err != nil {
			return nil, fmt.Errorf("in the response file %s: %w", path, err)
		}
		args = slices.Replace(args, i, i+1, words...)
	}
	return args, nil
}

// applyOption acts on one option, and returns the arguments that it leaves.
func (c *config) applyOption(arg string, rest []string) ([]string, error) {
	f, value := lookupFlag(arg)
	if f == nil {
		return rest, unknownOption(arg)
	}
	if f.form == separate || f.form == either && value == "" {
		if len(rest) == 0 || rest[0] == "" {
			return rest[min(1, len(rest)):], fmt.Errorf("%s needs %s after it", arg, f.value)
		}
		value, rest = rest[0], rest[1:]
		arg += " " + value
	}
	var err error
	switch {
	case f.refused:
		err = errUnsupported
	case f.query:
		c.query = arg
	case f.field != nil:
		*f.field(c) = value != negated
	case f.set != nil:
		f.set(c, value)
	case f.parse != nil:
		err = f.parse(c, value)
	}
	switch {
	case errors.Is(err, errUnsupported):
		return rest, fmt.Errorf("%s %w", arg, err)
	case err != nil:
		return rest, fmt.Errorf("%s: %w", arg, err)
	}
	return rest, nil
}

// spellings yields each name in the table with its row.
func spellings() iter.Seq2[string, *flag] {
	return func(yield func(string, *flag) bool) {
		for _, s := range sections {
			for i := range s.flags {
				for name := range strings.FieldsSeq(s.flags[i].names) {
					if !yield(name, &s.flags[i]) {
						return
					}
				}
			}
		}
	}
}

// lookupFlag returns the row whose name is the longest match for arg, and the value joined to that name.
func lookupFlag(arg string) (best *flag, value string) {
	positive := ""
	if rest, ok := strings.CutPrefix(arg, "-fno-"); ok {
		positive = "-f" + rest
	}
	for name, f := range spellings() {
		rest, matches := strings.CutPrefix(arg, name)
		switch {
		case matches && rest == "":
			return f, ""
		case f.form == toggle && name == positive:
			return f, negated
		case matches && (f.form == joined || f.form == either) && (best == nil || len(rest) < len(value)):
			best, value = f, rest
		}
	}
	return best, value
}

func unknownOption(arg string) error {
	key, value, hasValue := strings.Cut(arg, "=")
	if hasValue {
		key += "="
	}
	near := new(diag.Diagnostic).Suggest(key, func(yield func(string) bool) {
		for name, f := range spellings() {
			if len(name) > 2 && !f.refused && !yield(name) {
				return
			}
		}
	})
	return fmt.Errorf("unknown option %s%s; %s", key, value, append(near.Advice, "ferry --help lists the options")[0])
}
