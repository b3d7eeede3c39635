package driver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// language says how to read a source file.
type language struct {
	name       string // for -x
	extensions []string
	clang      bool // clang compiles it
	preprocess bool
	fixedForm  choice
}

var languages = []language{
	{name: "f95", extensions: []string{".f90", ".f95", ".f03", ".f08", ".f18", ".fii"}},
	{name: "f95-cpp-input", extensions: []string{".F90", ".F95", ".F03", ".F08", ".F18"}, preprocess: true},
	{name: "f77", extensions: []string{".f", ".for", ".ftn", ".f77", ".fi"}, fixedForm: yes},
	{name: "f77-cpp-input", extensions: []string{".F", ".FOR", ".FTN", ".F77", ".fpp", ".FPP"}, preprocess: true, fixedForm: yes},
	{name: "c", extensions: []string{".c"}, clang: true},
	{name: "c++", extensions: []string{".cc", ".cpp", ".cxx", ".C"}, clang: true},
	{name: "assembler", extensions: []string{".s"}, clang: true},
	{name: "assembler-with-cpp", extensions: []string{".S"}, clang: true},
}

func findLanguage(match func(language) bool) *language {
	if i := slices.IndexFunc(languages, match); i >= 0 {
		return &languages[i]
	}
	return nil
}

func languageOf(path string) *language {
	extension := filepath.Ext(path)
	return findLanguage(func(l language) bool { return slices.Contains(l.extensions, extension) })
}

// standardInput is the path of the input named "-".
const standardInput = "/dev/stdin"

// input is a source file, a file for the linker, or a word of the linker's command line.
// They share a list because their order matters to the linker.
type input struct {
	text     string
	language *language // nil if the linker reads it
	isFile   bool
}

func (c *config) addFile(path string) {
	lang := c.forced
	if lang == nil {
		lang = languageOf(path)
	}
	switch {
	case path == "-":
		path = standardInput
		if lang == nil {
			lang = languageOf(".F90")
		}
	case lang == nil || lang.clang:
		path = notAnOption(path)
	}
	c.inputs = append(c.inputs, input{path, lang, true})
}

func (c *config) addLinkerWords(words ...string) {
	for _, word := range words {
		c.inputs = append(c.inputs, input{text: word})
	}
}

// notAnOption spells a path so that another program cannot take it for an option or a response file.
func notAnOption(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		return "./" + path
	}
	return path
}

func (in input) isFixedForm() bool {
	named := languageOf(in.text)
	return in.language.fixedForm.or(named != nil && named.fixedForm == yes)
}

// renamed returns the file name of path with another extension, and without its folder.
func renamed(path, extension string) string {
	return withExtension(filepath.Base(path), extension)
}

func withExtension(path, extension string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + extension
}

// checkFiles makes sure that every input exists, and that no output would replace one.
func (c *config) checkFiles() error {
	var outputs []fs.FileInfo
	for _, path := range c.outputs() {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			outputs = append(outputs, info)
		}
	}
	var problems []error
	for _, in := range c.inputs {
		if !in.isFile {
			continue
		}
		switch info, err := os.Stat(in.text); {
		case err != nil:
			problems = append(problems, fmt.Errorf("cannot read %s: %w", in.text, cause(err)))
		case info.IsDir():
			problems = append(problems, fmt.Errorf("cannot read %s: it is a folder", in.text))
		case slices.ContainsFunc(outputs, func(out fs.FileInfo) bool { return os.SameFile(out, info) }):
			problems = append(problems, fmt.Errorf("the output would overwrite the input %s", in.text))
		}
	}
	return errors.Join(problems...)
}

// outputs returns the files that the command will write, apart from module files.
func (c *config) outputs() []string {
	var paths []string
	if c.goal == goalLink {
		paths = append(paths, c.executable())
	}
	for _, in := range c.sources() {
		if c.goal != goalLink && c.goal != goalCheck {
			paths = append(paths, c.outputOf(in))
		}
		if c.deps.wanted {
			paths = append(paths, c.ruleFileOf(in))
		}
	}
	return paths
}

func (c *config) sources() []input {
	return slices.DeleteFunc(slices.Clone(c.inputs), func(in input) bool { return in.language == nil })
}

func (c *config) executable() string {
	if c.output == "" {
		return "a.out"
	}
	return c.output
}

// outputOf returns where the result of compiling a source goes when nothing is linked.
func (c *config) outputOf(in input) string {
	switch {
	case c.output != "":
		return c.output
	case c.goal == goalObject:
		return renamed(in.text, ".o")
	case c.goal == goalAssembly:
		return renamed(in.text, ".s")
	}
	return standardOutput
}

// cause drops the operation and paths from an error of the file system.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}
