package driver

import (
	"fmt"
	"strings"

	"ferry/internal/syntax"
	"ferry/internal/toolchain"
)

const (
	major, minor, patch = "0", "1", "0"
	version             = major + "." + minor + "." + patch
	// gnuMajor is the release of gfortran that build systems should assume when they choose options.
	gnuMajor = "14"
	machine  = "x86_64-pc-linux-gnu"
)

// Meson knows a compiler by the words "GNU Fortran".
const versionText = "Ferry " + version + "\nA Fortran compiler for OpenACC and OpenMP that accepts the command line of GNU Fortran.\n"

// answer returns the reply to an option that asks a question.
func (c *config) answer() ([]byte, error) {
	if path, ok := strings.CutPrefix(c.query, "--dump-module="); ok {
		return c.dumpModule(path)
	}
	switch c.query {
	case "--man-page":
		return []byte(manualPage()), nil
	case "--help":
		return []byte(helpText()), nil
	case "--version":
		return []byte(versionText), nil
	case "-dumpversion", "-dumpfullversion":
		return []byte(version + "\n"), nil
	case "-dumpmachine":
		return []byte(machine + "\n"), nil
	}
	llvm, err := toolchain.FindLLVM()
	if err != nil {
		return nil, err
	}
	reply, _, err := llvm.Run(c.query)
	return reply, err
}

func helpText() string {
	var b strings.Builder
	b.WriteString("Usage: ferry [OPTION]... FILE...\n\n" + summary)
	for _, s := range sections {
		if s.title != "" {
			fmt.Fprintf(&b, "\n%s:\n", s.title)
		}
		for _, f := range s.flags {
			if f.help != "" {
				fmt.Fprintf(&b, "  %-24s %s\n", f.usage(), f.help)
			}
		}
	}
	b.WriteString("\nA program runs its regions on the device that FERRY_DEVICE names: host or sim.\n")
	return b.String()
}

func (f *flag) usage() string {
	names := strings.ReplaceAll(f.names, " ", ", ")
	if f.form == either || f.form == separate {
		return names + " " + f.value
	}
	return names + f.value
}

// predefinedMacros returns the macros that come before the user's. CMake knows how to drive a compiler
// by __GNUC__. __GFORTRAN__ is left out, since it selects tricks for a traditional preprocessor.
func (c *config) predefinedMacros() []syntax.Macro {
	texts := []string{
		"__FERRY__=1", "__FERRY_MAJOR__=" + major, "__FERRY_MINOR__=" + minor, "__FERRY_PATCHLEVEL__=" + patch,
		"__GNUC__=" + gnuMajor, "__GNUC_MINOR__=1", "__GNUC_PATCHLEVEL__=0", `__VERSION__="Ferry ` + version + `"`,
		"__GFC_INT_1__=1", "__GFC_INT_2__=1", "__GFC_INT_8__=1", "__GFC_INT_16__=1", "__GFC_REAL_10__=1", "__GFC_REAL_16__=1",
		"_LANGUAGE_FORTRAN=1", "__linux__=1", "__unix__=1", "__ELF__=1", "__x86_64__=1", "__LP64__=1", "_LP64=1",
		"__SIZEOF_POINTER__=8", "__SIZEOF_SIZE_T__=8", "__SIZEOF_INT__=4", "__SIZEOF_LONG__=8",
		"__SIZEOF_SHORT__=2", "__SIZEOF_FLOAT__=4", "__SIZEOF_DOUBLE__=8", "__SIZEOF_LONG_DOUBLE__=16", "__CHAR_BIT__=8",
		"__ORDER_LITTLE_ENDIAN__=1234", "__ORDER_BIG_ENDIAN__=4321", "__BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__",
	}
	for _, m := range []struct {
		defined bool
		text    string
	}{
		{c.compile.Syntax.OpenACC, "_OPENACC=202211"},
		{c.compile.Syntax.OpenMP, "_OPENMP=201811"}, // the Meson and CMake of Debian 12 know no later version
		{c.compile.Optimize, "__OPTIMIZE__=1"},
		{c.compile.FastMath, "__FAST_MATH__=1"},
	} {
		if m.defined {
			texts = append(texts, m.text)
		}
	}
	macros := make([]syntax.Macro, len(texts))
	for i, text := range texts {
		macros[i].Text = text
	}
	return macros
}
