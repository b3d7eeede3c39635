package checker

import (
	"fmt"
	"strings"

	"ferry/runtime/abi"
	"ferry/runtime/halt"
)

// In a Fault's texts, these stand for the element and for its variable.
const (
	theElement  = "\x01"
	theVariable = "\x02"
)

// A Fault is a report that has yet to be made.
type Fault struct {
	remark
	kind              string
	notes             []remark
	advice            remark
	element, variable string
	caller            Caller
}

type remark struct {
	site *abi.Site
	text string
}

type line struct {
	file   string
	number int32
}

func lineOf(site *abi.Site) line {
	if site == nil {
		return line{}
	}
	return line{site.FileName(), site.Line}
}

func (c *Checker) fault(site *abi.Site, kind, text string) *Fault {
	return &Fault{remark: remark{site, text}, kind: kind, caller: c.Caller()}
}

// name says what theElement and theVariable stand for.
func (f *Fault) name(u *Use) *Fault {
	f.element, f.variable = u.element(), u.variable()
	return f
}

// note adds a note, if its place is known.
func (f *Fault) note(site *abi.Site, text string) *Fault {
	if site != nil {
		f.notes = append(f.notes, remark{site, text})
	}
	return f
}

func (f *Fault) help(site *abi.Site, text string) *Fault {
	if site == nil {
		site = f.site
	}
	f.advice = remark{site, text}
	return f
}

func (f *Fault) String() string {
	const mostCalls = 12
	var out strings.Builder
	names := strings.NewReplacer(theElement, f.element, theVariable, f.variable)
	out.WriteString(halt.Message(f.site, "error", names.Replace(f.text)+" ["+f.kind+"]"))
	for frame, depth := f.caller.Frame, 0; frame != nil && frame.From != nil && depth < mostCalls; frame, depth = frame.Parent, depth+1 {
		if depth > 0 || frame.From != f.site {
			out.WriteString(halt.Message(frame.From, "note", abi.CString(frame.Name)+" was called from here"))
		}
	}
	for _, n := range f.notes {
		out.WriteString(halt.Message(n.site, "note", names.Replace(n.text)))
	}
	if f.advice.text != "" {
		fmt.Fprintf(&out, "%s: help: %s\n", f.advice.site, names.Replace(f.advice.text))
	}
	return out.String()
}

// Report makes a report, unless there has been one about its line.
func (c *Checker) Report(f *Fault) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.report(f)
}

// report is Report for a fault that may be nil, with the lock held.
func (c *Checker) report(f *Fault) {
	if f == nil || c.isKnown(f.site, &f.caller) {
		return
	}
	c.globals.Faults.Add(1)
	if f.caller.InParallel != 0 {
		c.Hold(c.held.add(f))
		return
	}
	c.reported[lineOf(f.site)] = true
	c.Options.Report(f.String())
}

// isKnown reports whether a fault at a line would add nothing.
func (c *Checker) isKnown(site *abi.Site, caller *Caller) bool {
	return c.reported[lineOf(site)] || c.held.precedes(lineOf(site), caller.Position)
}
