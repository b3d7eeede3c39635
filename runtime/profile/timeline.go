package profile

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
)

// mostSlices keeps the file within what a browser can load.
const mostSlices = 1_000_000

// A timeline writes Chrome's trace event format. Work that the host waits for goes on its thread's track, and the rest on its queue's.
type timeline struct {
	out     *bufio.Writer
	process int
	tracks  map[string]int
	threads map[int]string
	ends    map[int]time.Duration // of each track's last slice
	slices  int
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

func newTimeline(out io.Writer, rank int) timeline {
	t := timeline{out: bufio.NewWriter(out), process: max(rank, 0) + 1, tracks: map[string]int{}, threads: map[int]string{}, ends: map[int]time.Duration{}}
	name := "program"
	if rank >= 0 {
		name = fmt.Sprint("rank ", rank)
	}
	t.write(`{"traceEvents":[`, traceEvent{Name: "process_name", Phase: "M", Args: map[string]string{"name": name}})
	return t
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

func (t *timeline) track(e *event.Event) int {
	name := queueName(e.Queue)
	if e.Queue == abi.NoQueue {
		if t.threads[e.Thread] == "" {
			t.threads[e.Thread] = fmt.Sprint("host thread ", len(t.threads))
		}
		name = t.threads[e.Thread]
	} else if e.Device > 0 {
		name += fmt.Sprint(" of device ", e.Device)
	}
	if t.tracks[name] == 0 {
		t.tracks[name] = len(t.tracks) + 1
		t.write(",", traceEvent{Name: "thread_name", Phase: "M", Track: t.tracks[name], Args: map[string]string{"name": name}})
	}
	return t.tracks[name]
}

func (t *timeline) add(e *event.Event, what string, start, took time.Duration, copied *[2]traffic) {
	if t.slices++; t.slices > mostSlices {
		return
	}
	// Perfetto takes for an error a slice that overlaps another in part, which rounding, or two threads on one queue, can bring about.
	track := t.track(e)
	if took > 0 {
		start = max(start, t.ends[track]+time.Nanosecond)
		t.ends[track] = start + took
	}
	slice := traceEvent{Name: what + " " + placeOf(e.Site).String(), Phase: "X", Track: track, Start: float64(start) / 1e3, Duration: float64(took) / 1e3}
	if copied != nil {
		slice.Args = map[string]string{"to device": copied[0].String(), "to host": copied[1].String()}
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
