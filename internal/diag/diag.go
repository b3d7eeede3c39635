// Package diag collects located messages and prints them in source order.
//
// Every phase reports to one Log, which applies the warning and conformance
// options. Reporting never returns nil, so notes can be added without a test.
package diag

import (
	"fmt"
	"sync"

	"ferry/internal/source"
)

// Severity says how a message bears on the compilation.
type Severity uint8

// The severities. Only an error stops the compilation.
const (
	SeverityError Severity = iota
	SeverityWarning
	SeverityRemark
)

// Options are the command line's choices about messages. The zero value is gfortran's default.
type Options struct {
	Quiet     bool             // -w
	All       bool             // -Wall
	Extra     bool             // -Wextra
	Werror    bool             // -Werror
	Enabled   map[Warning]bool // -Wfoo and -Wno-foo
	AsError   map[Warning]bool // -Werror=foo and -Wno-error=foo
	MaxErrors int              // -fmax-errors; 0 prints them all
	Std       Std              // -std
	Pedantic  bool             // -pedantic: warn of extensions
	Remarks   bool             // -fopt-info
}

// Diagnostic is one message with its notes and advice.
type Diagnostic struct {
	Severity Severity
	Span     source.Span
	Text     string
	Notes    []Note
	Advice   []string
}

// Note points at a cause of a Diagnostic.
type Note struct {
	Span source.Span
	Text string
}

// Note adds a located cause.
func (d *Diagnostic) Note(span source.Span, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{span, fmt.Sprintf(format, args...)})
	return d
}

// Help adds advice on what to change.
func (d *Diagnostic) Help(format string, args ...any) *Diagnostic {
	d.Advice = append(d.Advice, fmt.Sprintf(format, args...))
	return d
}

// Log holds the messages of one compilation. Several goroutines may report to it at once.
type Log struct {
	set  *source.Set
	opts Options

	mu     sync.Mutex
	list   []*Diagnostic
	errors int
}

// NewLog returns an empty Log for positions in set.
func NewLog(set *source.Set, opts Options) *Log { return &Log{set: set, opts: opts} }

// Set returns the files that the Log's positions refer to.
func (l *Log) Set() *source.Set { return l.set }

// Options returns the choices that the Log applies.
func (l *Log) Options() Options { return l.opts }

// Error reports a mistake in the program.
func (l *Log) Error(span source.Span, format string, args ...any) *Diagnostic {
	return l.add(SeverityError, span, fmt.Sprintf(format, args...))
}

// Unsupported reports, as an error, a valid feature that Ferry lacks. The text names the feature.
func (l *Log) Unsupported(span source.Span, format string, args ...any) *Diagnostic {
	return l.add(SeverityError, span, fmt.Sprintf(format, args...)+" is not supported yet")
}

// Warning reports a likely mistake, if the named warning is on.
func (l *Log) Warning(name Warning, span source.Span, format string, args ...any) *Diagnostic {
	if !l.Warns(name) {
		return &Diagnostic{}
	}
	asError, chosen := l.opts.AsError[name]
	severity, flag := SeverityWarning, "-W"
	if asError || !chosen && l.opts.Werror {
		severity, flag = SeverityError, "-Werror="
	}
	text := fmt.Sprintf(format, args...)
	if name != WGeneral {
		text += " [" + flag + name.String() + "]"
	}
	return l.add(severity, span, text)
}

// Remark explains a choice the compiler made, under -fopt-info.
func (l *Log) Remark(span source.Span, format string, args ...any) *Diagnostic {
	if !l.opts.Remarks {
		return &Diagnostic{}
	}
	return l.add(SeverityRemark, span, fmt.Sprintf(format, args...))
}

// WantsRemarks reports whether remarks are kept, so that costly ones need not be prepared.
func (l *Log) WantsRemarks() bool { return l.opts.Remarks }

func (l *Log) add(severity Severity, span source.Span, text string) *Diagnostic {
	d := &Diagnostic{Severity: severity, Span: span, Text: text}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.list = append(l.list, d)
	if severity == SeverityError {
		l.errors++
	}
	return d
}

// HasErrors reports whether any error has been reported.
func (l *Log) HasErrors() bool { return l.ErrorCount() > 0 }

// ErrorCount returns how many errors have been reported, duplicates included.
func (l *Log) ErrorCount() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.errors
}
