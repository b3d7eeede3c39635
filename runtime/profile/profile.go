// Package profile turns the events of devices into a table by source line, a timeline, and a log.
//
// Its own time is taken off the clock that it reads, so what it measures is the program's.
package profile

import (
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
)

// Options say what a Profile does.
type Options struct {
	Timeline io.Writer // gets Chrome's trace events, which Perfetto reads
	Rank     int       // of MPI, or -1
	// SeesDevices says that device memory can be read at its addresses, which finding waste needs.
	SeesDevices bool
	Now         func() time.Duration
}

// A Profile is an event.Observer.
type Profile struct {
	Options
	mu       sync.Mutex
	overhead time.Duration
	rows     map[place]*row
	devices  map[int]*device
	kernels  map[int]time.Duration // when each thread's started
	queued   []work                // whose times the GPU has yet to give, oldest first
	timeline timeline
	waste    waste
}

// A place is a line of source.
type place struct {
	file string
	line int32
}

func placeOf(site *abi.Site) place {
	if site == nil {
		return place{}
	}
	return place{site.FileName(), site.Line}
}

// A row is all that one line has done.
type row struct {
	place
	launches         int64
	running, copying time.Duration
	traffic          [2]traffic // by direction
}

// traffic is the bytes copied one way, and the variables that they belong to.
type traffic struct {
	bytes int64
	names []string
}

func (t *traffic) add(bytes int64, names ...string) {
	t.bytes += bytes
	for _, name := range names {
		if len(t.names) <= mostNames && !slices.Contains(t.names, name) {
			t.names = append(t.names, name)
		}
	}
}

// A block is what is known of one mapping.
type block struct {
	name      string // without its bounds
	openMP    bool
	directive int64 // that made it
}

// A device has the blocks on it, and the directive that it is carrying out.
type device struct {
	blocks     map[uintptr]block
	directives int64
	started    time.Duration // of the first copy
	traffic    [2]traffic
}

// New returns a profile with nothing in it.
func New(options Options) *Profile {
	return &Profile{
		Options: options, rows: map[place]*row{}, devices: map[int]*device{}, kernels: map[int]time.Duration{},
		timeline: newTimeline(options.Timeline, options.Rank), waste: newWaste(),
	}
}

func (p *Profile) row(site *abi.Site) *row {
	at := placeOf(site)
	if p.rows[at] == nil {
		p.rows[at] = &row{place: at}
	}
	return p.rows[at]
}

func (p *Profile) device(number int) *device {
	if p.devices[number] == nil {
		p.devices[number] = &device{blocks: map[uintptr]block{}}
	}
	return p.devices[number]
}

// variableOf drops the bounds from "grid%u(1:64)".
func variableOf(name string) string {
	if open := strings.LastIndexByte(name, '('); open > 0 && strings.HasSuffix(name, ")") {
		return name[:open]
	}
	return name
}

// Observe implements event.Observer.
func (p *Profile) Observe(e *event.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch d := p.device(e.Device); e.Kind {
	case event.Start:
		d.directives++
	case event.Map:
		d.blocks[e.Block] = block{variableOf(e.Name), e.Flags&abi.MapOpenMP != 0, d.directives}
	case event.Unmap:
		delete(d.blocks, e.Block)
	case event.Copy, event.RawCopy:
		p.copy(d, e)
	case event.End:
		p.endDirective(d, e)
	case event.Launch:
		p.kernels[e.Thread] = p.now()
	case event.Finish:
		p.row(e.Site).launches++
		p.count(e, p.kernels[e.Thread], nil)
	case event.Wait:
		p.timeline.add(e, "wait for "+queueName(e.Awaited), p.now(), 0, nil)
	default:
	}
}

func (p *Profile) now() time.Duration { return p.Now() - p.overhead }

func (d *device) isCopying() bool { return d.traffic[0].bytes+d.traffic[1].bytes > 0 }

func (p *Profile) copy(d *device, e *event.Event) {
	if !d.isCopying() {
		d.started = p.now()
	}
	b, mapped := d.blocks[e.Block]
	if !mapped {
		b.name = "device memory"
	}
	d.traffic[e.Direction].add(int64(e.Bytes), b.name)
	if mapped && p.SeesDevices && e.Bytes >= leastWasted {
		start := p.Now()
		p.waste.examine(e, b, b.directive == d.directives)
		p.overhead += p.Now() - start
	}
}

func (p *Profile) endDirective(d *device, e *event.Event) {
	if !d.isCopying() {
		return
	}
	r := p.row(e.Site)
	for direction, t := range d.traffic {
		r.traffic[direction].add(t.bytes, t.names...)
	}
	p.count(e, d.started, new(d.traffic))
	d.traffic = [2]traffic{}
}

// A work is a kernel, or the copies of a directive, with the event that ended it on the host.
type work struct {
	event.Event
	copied *[2]traffic
}

// count adds the time of some work to its line. Unless a GPU gives that, it is the time since start.
func (p *Profile) count(e *event.Event, start time.Duration, copied *[2]traffic) {
	if len(e.Timings) == 0 {
		p.add(work{*e, copied}, start, p.now()-start)
		return
	}
	p.queued = append(p.queued, work{*e, copied})
	p.countQueued(false)
}

// countQueued adds the work that GPUs have timed. At the end, what a failure kept them from timing is left out.
func (p *Profile) countQueued(atEnd bool) {
	for ; len(p.queued) > 0; p.queued = p.queued[1:] {
		w := p.queued[0]
		start, _, _ := w.Timings[0].Get()
		last, took, known := w.Timings[len(w.Timings)-1].Get()
		if known {
			p.add(w, start, last-start+took)
		} else if !atEnd {
			return
		}
	}
}

func (p *Profile) add(w work, start, took time.Duration) {
	if r := p.row(w.Site); w.copied == nil {
		r.running += took
		p.timeline.add(&w.Event, "kernel", start, took, nil)
	} else {
		r.copying += took
		p.timeline.add(&w.Event, "copy", start, took, w.copied)
	}
}

// Finish ends the timeline, and returns the report.
func (p *Profile) Finish() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.countQueued(true)
	return p.table() + p.waste.advice(), p.timeline.finish()
}
