package driver

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ferry/internal/instrument"
	"ferry/runtime/abi"
)

var debuggingFlags = []flag{
	{names: "-g", form: joined, help: "Describe lines and variables, and give a crash a backtrace", parse: (*config).setDebug},
	{names: "-fbacktrace", form: toggle, set: func(c *config, v string) { c.backtrace = toggled(v) }},
	{names: "-fcheck=", form: joined, value: "LIST", help: "Check at run time: bounds, do, pointer or all", parse: (*config).setChecks},
	{names: "-fbounds-check", form: toggle, field: func(c *config) *bool { return &c.compile.CheckBounds }},
	{names: "-ffpe-trap=", form: joined, value: "LIST", help: "Stop at invalid, zero, overflow, underflow or inexact", parse: (*config).setTraps},
	{names: "-ffpe-summary=", form: joined, value: "LIST", parse: (*config).setSummary},
	{names: "-finit-real=", form: joined, value: "VALUE", help: "Start local reals at zero, nan, snan, inf or -inf", parse: (*config).setInitialReal},
	{names: "-finit-integer=", form: joined, value: "N", parse: (*config).setInitialInteger},
	{names: "-finit-logical=", form: joined, value: "VALUE", parse: (*config).setInitialLogical},
	{names: "-finit-character=", form: joined, value: "CODE", parse: (*config).setInitialCharacter},
	{names: "-finit-derived", form: toggle, field: func(c *config) *bool { return &c.compile.Instrument.Derived }},
	{names: "-finit-local-zero", set: (*config).setInitialZero},
	{names: "-ffile-prefix-map= -fdebug-prefix-map=", form: joined, value: "OLD=NEW", parse: (*config).addPrefixMap},
}

func toggled(value string) choice {
	if value == negated {
		return no
	}
	return yes
}

func (c *config) setSetting(s abi.Settings, on bool) {
	if c.compile.Instrument.Settings &^= s; on {
		c.compile.Instrument.Settings |= s
	}
}

func (c *config) setConvert(order string) error {
	if !slices.Contains([]string{"native", "little-endian", "big-endian", "swap"}, order) {
		return expected("native, little-endian, big-endian or swap")
	}
	c.setSetting(abi.BigEndianFiles, order == "big-endian" || order == "swap")
	return nil
}

// parseExceptions adds a list of floating-point exceptions to a set of them, which "none" empties.
func parseExceptions(list string, set abi.Settings) (abi.Settings, error) {
	exceptions := map[string]abi.Settings{
		"invalid": abi.TrapInvalid, "zero": abi.TrapZero, "overflow": abi.TrapOverflow, "underflow": abi.TrapUnderflow,
		"inexact": abi.TrapInexact, "precision": abi.TrapInexact, "denormal": abi.TrapDenormal, "all": abi.Traps, "": 0,
	}
	for name := range strings.SplitSeq(list, ",") {
		switch exception, known := exceptions[name]; {
		case known:
			set |= exception
		case name == "none":
			set = 0
		default:
			return 0, expected("a list of invalid, zero, overflow, underflow, inexact and denormal")
		}
	}
	return set, nil
}

func (c *config) setTraps(list string) error {
	traps, err := parseExceptions(list, c.compile.Instrument.Settings&abi.Traps)
	c.setSetting(abi.Traps, false)
	c.setSetting(traps, true)
	return err
}

func (c *config) setSummary(list string) error {
	noted, err := parseExceptions(list, 0)
	c.setSetting(abi.Traps<<abi.SummaryShift, false)
	c.setSetting((noted^abi.UsualSummary)<<abi.SummaryShift, true)
	return err
}

func (c *config) setInitialReal(name string) error {
	value, known := map[string]float64{
		"zero": 0, "nan": math.NaN(), "snan": instrument.SignallingNaN(), "inf": math.Inf(1), "-inf": math.Inf(-1),
	}[strings.ToLower(name)]
	if !known {
		return expected("zero, nan, snan, inf or -inf")
	}
	c.compile.Instrument.Real = &value
	return nil
}

func (c *config) setInitialInteger(text string) error {
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return expected("an integer")
	}
	c.compile.Instrument.Integer = &value
	return nil
}

func (c *config) setInitialLogical(name string) error {
	if name != "true" && name != "false" {
		return expected("true or false")
	}
	c.compile.Instrument.Logical = new(name == "true")
	return nil
}

func (c *config) setInitialCharacter(text string) error {
	code, err := strconv.ParseUint(text, 10, 7)
	if err != nil {
		return expected("a code from 0 to 127")
	}
	c.compile.Instrument.Character = new(byte(code))
	return nil
}

func (c *config) setInitialZero(string) {
	o := &c.compile.Instrument
	o.Integer, o.Real, o.Logical, o.Character = new(int64), new(float64), new(bool), new(byte)
}

// addPrefixMap lets a later option win over an earlier one, as in GCC.
func (c *config) addPrefixMap(text string) error {
	old, replacement, ok := strings.Cut(text, "=")
	if !ok {
		return expected("OLD=NEW")
	}
	earlier := c.compile.MapPath
	c.compile.MapPath = func(path string) string {
		if rest, ok := strings.CutPrefix(path, old); ok {
			return replacement + rest
		} else if earlier != nil {
			return earlier(path)
		}
		return path
	}
	c.clangFlags = append(c.clangFlags, "-ffile-prefix-map="+text)
	return nil
}
