package profile

import (
	"bufio"
	"encoding/json"
	"fmt"
	"time"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
)

// mostSlices keeps the file within what a browser can load.
const mostSlices = 1_000_000

// gap parts two slices of a track. Perfetto may read a time as a nanosecond less than was written.
const gap = 2 * time.Nanosecond

// A timeline writes Chrome's trace event format. Work that the host waits for goes on its thread's track, and the rest on its queue's.
type timeline struct {
	out     *bufio.Writer
	process int
	tracks  []*track
	byOwner map[owner]*track
	threads map[int]int // the main one is 0
	slices  int
}

// An owner is a queue of a device, or a thread.
type owner struct {
	queue          int32
	device, thread int
}

// A track shows its owner's work in order.
type track struct {
	owner
	id     int
	end    time.Duration // of its last slice
	queued []work        // from the oldest whose time a GPU has yet to give
}

type traceEvent struct {
	Name     string            `json:"name"`
	Phase    string            `json:"ph"`
	Process  int               `json:"pid"`
	Track    int               `json:"tid"`
	Start    float64           `json:"ts"` // in microseconds
	Duration float64           `json:"dur"`
	Args     map[string]string `json:"args,omitempty"`
}

func newTimeline(o Options) timeline {
	t := timeline{out: bufio.NewWriter(o.Timeline), process: max(o.Rank, 0) + 1, byOwner: map[owner]*track{}, threads: map[int]int{o.Main: 0}}
	name := "program"
	if o.Rank >= 0 {
		name = fmt.Sprint("rank ", o.Rank)
	}
	t.write(`{"traceEvents":[`, label("process_name", 0, name))
	return t
}

// label names the process or a track. Perfetto shows its id after the name, which without brackets would read "queue 1 2".
func label(kind string, id int, name string) traceEvent {
	return traceEvent{Name: kind, Phase: "M", Track: id, Args: map[string]string{"name": "[" + name + "]"}}
}

// write leaves errors to finish, which the buffer keeps them for.
func (t *timeline) write(before string, e traceEvent) {
	e.Process = t.process
	text, _ := json.Marshal(e)
	_, _ = fmt.Fprintf(t.out, "%s\n%s", before, text)
}

func queueName(queue int32) string {
	switch queue {
	case abi.AllQueues:
		return "all queues"
	case abi.DefaultQueue:
		return "default queue"
	}
	if queue < abi.FirstTaskQueue+abi.TaskQueues && queue >= abi.FirstTaskQueue {
		return fmt.Sprint("task queue ", queue-abi.FirstTaskQueue)
	}
	return fmt.Sprint("queue ", queue)
}

func (t *timeline) trackOf(e *event.Event) *track {
	o := owner{queue: e.Queue, device: max(e.Device, 0)}
	if e.Queue == abi.NoQueue {
		o.device, o.thread = 0, e.Thread
	}
	if t.byOwner[o] == nil {
		// Perfetto would mark as the main thread a track that had the id of the process.
		made := &track{owner: o, id: t.process + 1 + len(t.tracks)}
		t.tracks, t.byOwner[o] = append(t.tracks, made), made
		t.write(",", label("thread_name", made.id, t.nameOf(o)))
	}
	return t.byOwner[o]
}

func (t *timeline) nameOf(o owner) string {
	switch {
	case o.queue == abi.NoQueue:
		if _, known := t.threads[o.thread]; !known {
			t.threads[o.thread] = len(t.threads)
		}
		return fmt.Sprint("host thread ", t.threads[o.thread])
	case o.device > 0:
		return fmt.Sprint(queueName(o.queue), " of device ", o.device)
	}
	return queueName(o.queue)
}

func (t *timeline) add(w *work, what string) {
	if t.slices++; t.slices > mostSlices {
		return
	}
	// Perfetto nests or drops a slice that starts inside another. A queue's wait would, since the
	// host runs ahead of a GPU, and so would the work of two threads on one queue.
	start := max(w.start, w.track.end+gap)
	w.track.end = start + w.took
	slice := traceEvent{Name: what + " " + placeOf(w.site).String(), Phase: "X", Track: w.track.id, Start: float64(start) / 1e3, Duration: float64(w.took) / 1e3}
	if w.copied != nil {
		slice.Args = map[string]string{"to device": w.copied[0].String(), "to host": w.copied[1].String()}
	}
	t.write(",", slice)
}

func (t *timeline) finish() error {
	_, _ = t.out.WriteString("\n]}\n")
	if err := t.out.Flush(); err != nil || t.slices <= mostSlices {
		return err
	}
	return fmt.Errorf("it holds only the first %d of %d events", mostSlices, t.slices)
}
