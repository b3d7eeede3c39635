package checker

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// A Position orders what threads do as if one thread did it all. Package abi's milestones give it.
type Position [8]int64

// A heldReport is one of a fault in parallel code, which an earlier iteration on another thread may yet replace.
type heldReport struct {
	position Position
	number   int
	text     string
}

// held has a lock of its own, since a thread may end the program while it has the checker's.
type held struct {
	sync.Mutex
	byLine map[line]heldReport
	count  int
	// reporting keeps a thread from ending the program while another is making the reports.
	reporting sync.Mutex
}

// precedes reports whether a line has a report that one at a position would not replace.
func (h *held) precedes(at line, p Position) bool {
	h.Lock()
	defer h.Unlock()
	r, found := h.byLine[at]
	return found && slices.Compare(r.position[:], p[:]) <= 0
}

func (h *held) inOrder() []heldReport {
	return slices.SortedFunc(maps.Values(h.byLine), func(a, b heldReport) int {
		return cmp.Or(slices.Compare(a.position[:], b.position[:]), cmp.Compare(a.number, b.number))
	})
}

// add returns the report that is now the first.
func (h *held) add(f *Fault) string {
	text := f.String()
	h.Lock()
	defer h.Unlock()
	h.count++
	h.byLine[lineOf(f.site)] = heldReport{f.caller.Position, h.count, text}
	return h.inOrder()[0].text
}

func (h *held) first() string {
	h.Lock()
	defer h.Unlock()
	if len(h.byLine) == 0 {
		return ""
	}
	return h.inOrder()[0].text
}

func (h *held) take() (lines []line, reports []heldReport) {
	h.Lock()
	defer h.Unlock()
	if len(h.byLine) > 0 {
		lines, reports = slices.Collect(maps.Keys(h.byLine)), h.inOrder()
		clear(h.byLine)
	}
	return lines, reports
}

// Conclude makes the reports that are held, now that the threads that might replace them are done.
func (c *Checker) Conclude() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conclude()
}

func (c *Checker) conclude() {
	lines, reports := c.held.take()
	for _, at := range lines {
		c.reported[at] = true
	}
	for _, r := range reports {
		c.Options.Report(r.text)
	}
}

// FirstHeld returns the first report of those that are held, after a pause, or "". It
// leaves the report there, so that every thread that stops the program gives the same one.
func (c *Checker) FirstHeld(pause func()) string {
	if c.held.first() == "" {
		return ""
	}
	pause()
	return c.held.first()
}

// Abandon makes the reports that are held when the program cannot go on.
func (c *Checker) Abandon(pause func()) {
	c.FirstHeld(pause)
	c.held.reporting.Lock()
	defer c.held.reporting.Unlock()
	_, reports := c.held.take()
	for _, r := range reports {
		c.Options.Report(r.text)
	}
}
