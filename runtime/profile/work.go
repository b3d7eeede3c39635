package profile

import (
	"time"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
)

// A work is a kernel, the copies of a directive, or a wait.
type work struct {
	site        *abi.Site
	track       *track
	copied      *[2]traffic
	awaited     string
	start, took time.Duration   // as the host saw them
	timings     []*event.Timing // a GPU's, which replace those
}

func (p *Profile) workOf(e *event.Event, start time.Duration) work {
	return work{site: e.Site, track: p.timeline.trackOf(e), start: start}
}

// takeTimings reports whether the work has its final times.
func (w *work) takeTimings() bool {
	if len(w.timings) == 0 {
		return true
	}
	last, took, known := w.timings[len(w.timings)-1].Get()
	if known {
		w.start, _, _ = w.timings[0].Get()
		w.took = last - w.start + took
	}
	return known
}

// count adds some work to its line and its track, once all before it on that track has been timed.
func (p *Profile) count(w work) {
	w.track.queued = append(w.track.queued, w)
	p.countQueued(w.track, false)
}

// countQueued adds the work that has been timed. At the end, the host's time serves for what a GPU has
// not timed, if the host waited for it. What a failure left on a queue is left out.
func (p *Profile) countQueued(t *track, atEnd bool) {
	for ; len(t.queued) > 0; t.queued = t.queued[1:] {
		if w := &t.queued[0]; w.takeTimings() || atEnd && t.queue == abi.NoQueue {
			p.add(w)
		} else if !atEnd {
			return
		}
	}
}

func (p *Profile) add(w *work) {
	switch {
	case w.awaited != "":
		p.timeline.add(w, "wait for "+w.awaited)
	case w.copied != nil:
		p.row(w.site).copying += w.took
		p.timeline.add(w, "copy")
	default:
		p.row(w.site).running += w.took
		p.timeline.add(w, "kernel")
	}
}
