package diag

import (
	"fmt"
	"slices"

	"ferry/internal/source"
)

// Std is a value of -std.
type Std uint8

// The language levels. GNU and Legacy accept everything; the rest are strict and in order of age.
const (
	GNU Std = iota
	Legacy
	F95
	F2003
	F2008
	F2018
	F2023
)

var stdNames = [...]string{"gnu", "legacy", "f95", "f2003", "f2008", "f2018", "f2023"}

// LookupStd returns the level that -std=name selects.
func LookupStd(name string) (Std, bool) {
	i := slices.Index(stdNames[:], name)
	return Std(max(i, 0)), i >= 0
}

func (s Std) String() string { return stdNames[s] }

// Strict reports whether s is a standard, which refuses extensions.
func (s Std) Strict() bool { return s >= F95 }

func (s Std) title() string { return "Fortran " + s.String()[1:] }

// Std returns the language level in force.
func (l *Log) Std() Std { return l.opts.Std }

// Extension reports a feature that no standard has. The text names the feature.
func (l *Log) Extension(span source.Span, format string, args ...any) *Diagnostic {
	switch {
	case l.opts.Std.Strict():
		return l.refuse(span, fmt.Sprintf(format, args...)+" is an extension")
	case l.Warns(WPedantic):
		return l.Warning(WPedantic, span, "%s is an extension", fmt.Sprintf(format, args...))
	}
	return &Diagnostic{}
}

// Since reports a feature that first appeared in std. The text names the feature.
func (l *Log) Since(std Std, span source.Span, format string, args ...any) *Diagnostic {
	if !l.opts.Std.Strict() || l.opts.Std >= std {
		return &Diagnostic{}
	}
	return l.refuse(span, fmt.Sprintf(format, args...)+" needs "+std.title())
}

// Deleted reports a feature that std removed from the language. The text names the feature.
func (l *Log) Deleted(std Std, span source.Span, format string, args ...any) *Diagnostic {
	if l.opts.Std < std {
		return &Diagnostic{}
	}
	return l.refuse(span, fmt.Sprintf(format, args...)+" was deleted in "+std.title())
}

func (l *Log) refuse(span source.Span, text string) *Diagnostic {
	return l.Error(span, "%s [-std=%s]", text, l.opts.Std)
}
