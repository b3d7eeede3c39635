package driver

import (
	"slices"
	"strings"

	"ferry/internal/compile"
)

// ruleFileOf returns where the rule for a source goes.
func (c *config) ruleFileOf(in input) string {
	switch {
	case c.deps.file != "":
		return c.deps.file
	case c.deps.only:
		return c.outputOf(in)
	case c.output != "" && c.goal != goalLink:
		return withExtension(c.output, ".d")
	}
	return renamed(in.text, ".d")
}

// ruleTargets returns the targets of the rule for a source, apart from its module files.
func (c *config) ruleTargets(in input) []string {
	switch {
	case len(c.deps.targets) > 0:
		return c.deps.targets
	case c.output != "" && c.goal <= goalAssembly:
		return []string{forMake(c.output)}
	}
	return []string{forMake(renamed(in.text, ".o"))}
}

// rule tells make that what a source produces depends on the files and modules that it read.
func (c *config) rule(in input, result *compile.Result) []byte {
	targets := slices.Clone(c.ruleTargets(in))
	for _, path := range result.Written {
		targets = append(targets, forMake(path))
	}
	var b strings.Builder
	b.WriteString(strings.Join(targets, " ") + ":")
	for _, path := range result.Read {
		b.WriteString(" " + forMake(path))
	}
	b.WriteString("\n")
	for _, path := range result.Read {
		if c.deps.phony && path != in.text {
			b.WriteString(forMake(path) + ":\n")
		}
	}
	return []byte(b.String())
}

// forMake escapes what make would not take as part of a file's name.
func forMake(path string) string {
	return strings.NewReplacer(" ", `\ `, "\t", "\\\t", "#", `\#`, ":", `\:`, "$", "$$").Replace(path)
}
