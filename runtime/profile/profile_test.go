package profile

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
)

func TestSize(t *testing.T) {
	for bytes, want := range map[int64]string{0: "0 B", 999: "999 B", 1000: "1.0 kB", 999_999: "1.0 MB", 2_500_000_000: "2.5 GB"} {
		if got := size(bytes); got != want {
			t.Errorf("size(%d) = %q, want %q", bytes, got, want)
		}
	}
}

func TestTimelineHasATrackForEachQueue(t *testing.T) {
	const file = "odd \"name\"\\.f90"
	var out bytes.Buffer
	var now time.Duration
	p := New(Options{Timeline: &out, Rank: -1, Now: func() time.Duration { return now }})
	site := &abi.Site{File: unsafe.StringData(file + "\x00"), Line: 7}
	for _, queue := range []int32{abi.NoQueue, 1, 2, 1} {
		p.Observe(&event.Event{Kind: event.Launch, Site: site, Queue: queue})
		now += 2 * time.Millisecond
		p.Observe(&event.Event{Kind: event.Finish, Site: site, Queue: queue})
	}
	report, err := p.Finish()
	if want := file + ":7 4 8.000 0.000 - -"; err != nil || !strings.Contains(strings.Join(strings.Fields(report), " "), want) {
		t.Errorf("want the row %q, got error %v and\n%s", want, err, report)
	}
	var parsed struct{ TraceEvents []traceEvent }
	if err := json.Unmarshal(out.Bytes(), &parsed); err != nil {
		t.Fatal(err)
	}
	busy := map[int]float64{}
	for _, e := range parsed.TraceEvents {
		if e.Name == "kernel "+file+":7" {
			busy[e.Track] += e.Duration
		}
	}
	if len(busy) != 3 || busy[2] != 4000 {
		t.Errorf("microseconds by track: got %v, want three tracks and 4000 on the second", busy)
	}
}
