package profile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
)

const (
	file       = "odd \"nom\u00e9\"\\.f90"
	mainThread = 100
	ms         = time.Millisecond
)

// A run is a profile with a clock that the test sets.
type run struct {
	*Profile
	out bytes.Buffer
	now time.Duration
}

func newRun() *run {
	r := &run{now: ms}
	r.Profile = New(Options{Timeline: &r.out, Rank: -1, Main: mainThread, Now: func() time.Duration { return r.now }})
	return r
}

func (r *run) tell(from event.Event, kind event.Kind, timings ...*event.Timing) {
	from.Kind, from.Timings, from.Site = kind, timings, &abi.Site{File: unsafe.StringData(file + "\x00"), Line: 7}
	r.Observe(&from)
}

// kernel and copyIn take the host a millisecond.
func (r *run) kernel(from event.Event, timings ...*event.Timing) {
	r.tell(from, event.Launch)
	r.now += ms
	r.tell(from, event.Finish, timings...)
}

func (r *run) copyIn(from event.Event, timings ...*event.Timing) {
	from.Bytes = 8
	r.tell(from, event.Start)
	r.tell(from, event.Copy)
	r.now += ms
	r.tell(from, event.End, timings...)
}

func timed(start, took time.Duration) *event.Timing {
	t := new(event.Timing)
	t.Set(start, took)
	return t
}

// check compares the line's row of the table, and each track's slices as "what start+length" in milliseconds.
func (r *run) check(t *testing.T, row string, want map[string][]string) {
	t.Helper()
	report, err := r.Finish()
	if row = file + ":7 " + row; err != nil || !strings.Contains(strings.Join(strings.Fields(report), " "), row) {
		t.Errorf("want the row %q, got error %v and\n%s", row, err, report)
	}
	var parsed struct{ TraceEvents []traceEvent }
	if err := json.Unmarshal(r.out.Bytes(), &parsed); err != nil {
		t.Fatal(err)
	}
	names, ends, got := map[int]string{}, map[int]float64{}, map[string][]string{}
	for _, e := range parsed.TraceEvents {
		if e.Track == e.Process {
			t.Errorf("%v is on what Perfetto takes for the main thread", e)
		}
		if e.Phase == "M" {
			names[e.Track] = e.Args["name"]
			continue
		}
		if e.Start <= ends[e.Track] {
			t.Errorf("%v starts before the last slice has ended, at %v", e, ends[e.Track])
		}
		ends[e.Track] = e.Start + e.Duration
		what := strings.TrimSuffix(e.Name, " "+file+":7")
		got[names[e.Track]] = append(got[names[e.Track]], fmt.Sprintf("%s %.0f+%.0f", what, e.Start/1e3, e.Duration/1e3))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEachQueueAndThreadHasATrack(t *testing.T) {
	r := newRun()
	for _, from := range []event.Event{
		{Queue: abi.NoQueue, Thread: mainThread + 1}, {Queue: abi.NoQueue, Thread: mainThread}, {Queue: abi.NoQueue, Thread: mainThread, Device: 1},
		{Queue: 1}, {Queue: 1, Device: 1}, {Queue: abi.DefaultQueue}, {Queue: abi.FirstTaskQueue}, {Queue: 1, Thread: mainThread + 1},
	} {
		r.kernel(from)
	}
	r.check(t, "8 8.000 0.000 - -", map[string][]string{
		"[host thread 1]": {"kernel 1+1"}, "[host thread 0]": {"kernel 2+1", "kernel 3+1"}, "[queue 1]": {"kernel 4+1", "kernel 8+1"},
		"[queue 1 of device 1]": {"kernel 5+1"}, "[default queue]": {"kernel 6+1"}, "[task queue 0]": {"kernel 7+1"},
	})
}

func TestTwoThreadsOnOneQueueTakeTurns(t *testing.T) {
	r, other := newRun(), event.Event{Queue: 1, Thread: 1}
	r.tell(other, event.Launch)
	r.kernel(event.Event{Queue: 1})
	r.now += ms
	r.tell(other, event.Finish)
	r.check(t, "2 3.000", map[string][]string{"[queue 1]": {"kernel 1+1", "kernel 2+2"}})
}

func TestAWaitFollowsTheWorkOfItsQueue(t *testing.T) {
	r, queue, late := newRun(), event.Event{Queue: 1, Awaited: 2}, new(event.Timing)
	r.kernel(queue, late)
	r.tell(queue, event.Wait)
	late.Set(ms, 10*ms)
	r.kernel(queue, timed(20*ms, 5*ms))
	r.check(t, "2 15.000", map[string][]string{"[queue 1]": {"kernel 1+10", "wait for queue 2 11+0", "kernel 20+5"}})
}

func TestAKernelKeepsItsTimeFromTheCopiesInsideItsLaunch(t *testing.T) {
	r, queue := newRun(), event.Event{Queue: 1, Bytes: 8}
	r.tell(queue, event.Launch)
	r.copyIn(queue, timed(2*ms, ms))
	r.tell(queue, event.Start, timed(4*ms, 30*ms))
	r.tell(queue, event.Copy)
	r.tell(queue, event.End, timed(40*ms, 2*ms))
	r.tell(queue, event.Finish)
	r.check(t, "1 30.000 3.000", map[string][]string{"[queue 1]": {"copy 2+1", "kernel 4+30", "copy 40+2"}})
}

func TestWorkThatAGPUNeverTimes(t *testing.T) {
	r := newRun()
	r.copyIn(event.Event{Queue: abi.NoQueue, Thread: mainThread}, new(event.Timing))
	r.kernel(event.Event{Queue: 1}, new(event.Timing))
	r.kernel(event.Event{Queue: 2}, timed(5*ms, 3*ms))
	r.check(t, "2 3.000 1.000", map[string][]string{"[host thread 0]": {"copy 1+1"}, "[queue 2]": {"kernel 5+3"}})
}
