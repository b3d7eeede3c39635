package driver

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ferry/internal/compile"
	"ferry/internal/diag"
	"ferry/internal/syntax"
)

var errUnsupported = errors.New("is not supported yet")

func expected(values string) error { return errors.New("expected " + values) }

func (c *config) stopAt(g goal) { c.goal = max(c.goal, g) }

func (c *config) setEmit(value string) error {
	pass, named := strings.CutPrefix(value, "ir=")
	switch {
	case named && !slices.Contains(compile.PassNames(), pass):
		return expected("the name of a pass: " + strings.Join(compile.PassNames(), ", "))
	case named:
		c.compile.Product, c.compile.LastPass = compile.IR, pass
	case value == "ir":
		c.compile.Product, c.compile.LastPass = compile.IR, compile.LastArrayPass
	case value == "ast":
		c.compile.Product = compile.Tree
	case value == "llvm":
		c.compile.Product = compile.LLVM
	case value == "ptx":
		c.gpuForm = gpuPTX
	case value == "gpu-library":
		c.gpuForm = gpuLibrary
	default:
		return expected("ast, ir, ir=PASS, llvm or ptx")
	}
	c.stopAt(goalEmit)
	return nil
}

func (c *config) setRemarks(kind string) error {
	if strings.Contains(kind, "=") { // names a file for the remarks
		return errUnsupported
	}
	c.diag.Remarks = true
	return nil
}

func (c *config) addIncludeDir(dir string) {
	c.compile.Syntax.IncludeDirs = append(c.compile.Syntax.IncludeDirs, dir)
}

func (c *config) addMacro(m syntax.Macro) {
	c.compile.Syntax.Macros = append(c.compile.Syntax.Macros, m)
}

func (c *config) addPreprocessorOptions(list string) error {
	for option := range strings.SplitSeq(list, ",") {
		if len(option) < 3 || option[:2] != "-D" && option[:2] != "-U" {
			return errUnsupported
		}
		c.addMacro(syntax.Macro{Text: option[2:], Undefine: option[1] == 'U'})
	}
	return nil
}

func (c *config) addLinkerList(list string) { c.addLinkerWords(strings.Split(list, ",")...) }

func (c *config) setLanguage(name string) error {
	c.forced = findLanguage(func(l language) bool { return l.name == name })
	if c.forced != nil || name == "none" {
		return nil
	}
	var names []string
	for _, l := range languages {
		names = append(names, l.name)
	}
	return expected(strings.Join(names, ", ") + " or none")
}

func parseCount(text string, count *int) error {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return expected("a number")
	}
	*count = int(n)
	return nil
}

func parseLineLength(text string, length *int) error {
	const shortest = 7 // a label, a continuation mark and one character
	if text == "none" || text == "0" {
		*length = -1
		return nil
	}
	if parseCount(text, length) != nil || *length < shortest {
		return expected(fmt.Sprintf("none, or a length of %d or more", shortest))
	}
	return nil
}

func (c *config) setStd(name string) error {
	std, known := diag.LookupStd(name)
	if !known {
		return expected("f95, f2003, f2008, f2018, f2023, gnu or legacy")
	}
	c.diag.Std = std
	return nil
}

// setWarning takes what follows -W. Builds name many warnings of other compilers, so an unknown one is accepted.
func (c *config) setWarning(text string) error {
	name, off := strings.CutPrefix(text, "no-")
	switch name {
	case "all":
		c.diag.All = !off
	case "extra", "":
		c.diag.Extra = !off
	case "error":
		c.diag.Werror = !off
	case "unused":
		for _, w := range []diag.Warning{diag.WUnusedVariable, diag.WUnusedFunction, diag.WUnusedLabel, diag.WUnusedValue, diag.WUnusedDummyArgument} {
			c.diag.Enabled[w] = !off
		}
	default:
		choices := c.diag.Enabled
		if rest, asError := strings.CutPrefix(name, "error="); asError {
			name, choices = rest, c.diag.AsError
		}
		if w, known := diag.LookupWarning(name); known {
			choices[w] = !off
		}
	}
	return nil
}

func (c *config) setLevel(level string) error {
	c.ofast = level == "fast"
	var n int
	switch {
	case level == "" || level == "g":
		c.level = "-O1"
	case level == "s" || level == "z":
		c.level = "-O" + level
	case c.ofast:
		c.level = "-O3"
	case parseCount(level, &n) == nil:
		c.level = "-O" + strconv.Itoa(min(n, 3))
	default:
		return expected("0, 1, 2, 3, s, z, g or fast")
	}
	return nil
}

// setDebug takes what follows -g. Every level and format gives the same tables.
func (c *config) setDebug(text string) error {
	switch strings.TrimRight(text, "-0123456789") {
	case "", "gdb":
		c.compile.Debug = !strings.HasSuffix(text, "0")
	case "dwarf", "line-tables-only":
		c.compile.Debug = true
	case "z", "split-dwarf", "strict-dwarf", "column-info", "record-gcc-switches":
	default:
		return expected("-g, -g0 to -g3, -ggdb or -gdwarf")
	}
	return nil
}

func (c *config) setVectorWidth(bits string) error {
	switch bits {
	case "none":
		c.target.PreferredBits = 0
		return nil
	case "128", "256", "512":
		return parseCount(bits, &c.target.PreferredBits)
	}
	return expected("128, 256, 512 or none")
}

func (c *config) setFastMath(value string) { c.fastMath = toggled(value) }

func (c *config) setContract(mode string) error {
	if mode != "off" && mode != "on" && mode != "fast" {
		return expected("off, on or fast")
	}
	c.compile.NoContract = mode == "off"
	return nil
}

func (c *config) setChecks(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		switch name, off := strings.CutPrefix(item, "no-"); name {
		case "all":
			c.compile.CheckBounds, c.compile.CheckPointers, c.compile.CheckLoops = !off, !off, !off
		case "bounds":
			c.compile.CheckBounds = !off
		case "pointer":
			c.compile.CheckPointers = !off
		case "do":
			c.compile.CheckLoops = !off
		case "array-temps", "bits", "mem", "recursion": // gfortran's others, which debug builds list
		default:
			return expected("a list of all, bounds, do and pointer")
		}
	}
	return nil
}
