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
	Main     int       // the main thread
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
	kernels  map[int]work // the one that each thread is launching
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
		Options: options, rows: map[place]*row{}, devices: map[int]*device{}, kernels: map[int]work{},
		timeline: newTimeline(options), waste: newWaste(),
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
		if len(e.Timings) > 0 {
			p.endKernel(e) // The copies of the variables that it borrowed come next.
		}
	case event.Map:
		d.blocks[e.Block] = block{variableOf(e.Name), e.Flags&abi.MapOpenMP != 0, d.directives}
	case event.Unmap:
		delete(d.blocks, e.Block)
	case event.Copy, event.RawCopy:
		p.copy(d, e)
	case event.End:
		p.endDirective(d, e)
	case event.Launch:
		p.kernels[e.Thread] = p.workOf(e, p.now())
	case event.Finish:
		p.row(e.Site).launches++
		p.endKernel(e)
	case event.Wait:
		w := p.workOf(e, p.now())
		w.awaited = queueName(e.Awaited)
		p.count(w)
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
	w := p.workOf(e, d.started)
	w.copied, w.took, w.timings = new(d.traffic), p.now()-w.start, e.Timings
	p.count(w)
	d.traffic = [2]traffic{}
}

func (p *Profile) endKernel(e *event.Event) {
	if w, running := p.kernels[e.Thread]; running {
		delete(p.kernels, e.Thread)
		w.took, w.timings = p.now()-w.start, e.Timings
		p.count(w)
	}
}

// Finish ends the timeline, and returns the report.
func (p *Profile) Finish() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range p.timeline.tracks {
		p.countQueued(t, true)
	}
	return p.table() + p.waste.advice(), p.timeline.finish()
}
