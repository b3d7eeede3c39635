package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
	"ferry/runtime/halt"
)

const (
	// leastWasted is the size of the smallest copy that is worth a word, which leaves scalars out.
	leastWasted = 256
	// leastRepeats tells a loop from a coincidence.
	leastRepeats = 2
	mostVisits   = 1 << 16
	mostAdvice   = 10
)

// waste finds copies that change nothing.
type waste struct {
	seed     maphash.Seed
	visits   map[hostRange]visit
	findings map[findingKey]*finding
}

type hostRange struct{ start, bytes uintptr }

// A visit is what the host had of some bytes when a mapping last copied them.
type visit struct {
	digest     uint64
	copiedBack bool
}

type cause uint8

const (
	sameToDevice cause = iota // an update to a device that has the values already
	sameToHost
	remapped // mapped and copied in again, though the host has not changed it
)

type findingKey struct {
	place
	cause cause
}

type finding struct {
	site   *abi.Site
	cause  cause
	openMP bool
	bytes  int64
	times  map[string]int64 // by variable
	both   map[string]bool  // those that go back to the host too
}

func newWaste() waste {
	return waste{seed: maphash.MakeSeed(), visits: map[hostRange]visit{}, findings: map[findingKey]*finding{}}
}

// examine looks at a copy that is about to be made, to or from a block that may be new.
func (w *waste) examine(e *event.Event, b block, isNew bool) {
	host, device := memory.Bytes(e.Host, e.Bytes), memory.Bytes(e.Address, e.Bytes)
	key, toHost := hostRange{e.Host, e.Bytes}, e.Direction == memory.ToHost
	if !isNew && bytes.Equal(host, device) {
		w.note(e, b, [...]cause{memory.ToDevice: sameToDevice, memory.ToHost: sameToHost}[e.Direction])
	}
	if !isNew && !toHost {
		return
	}
	now := visit{copiedBack: toHost}
	if toHost {
		now.digest = maphash.Bytes(w.seed, device)
	} else {
		now.digest = maphash.Bytes(w.seed, host)
		if last, seen := w.visits[key]; seen && last.digest == now.digest {
			f := w.note(e, b, remapped)
			if last.copiedBack {
				f.both[b.name], f.bytes = true, f.bytes+int64(e.Bytes)
			}
		}
	}
	if len(w.visits) == mostVisits {
		clear(w.visits)
	}
	w.visits[key] = now
}

func (w *waste) note(e *event.Event, b block, why cause) *finding {
	key := findingKey{placeOf(e.Site), why}
	f := w.findings[key]
	if f == nil {
		f = &finding{site: e.Site, cause: why, openMP: b.openMP, times: map[string]int64{}, both: map[string]bool{}}
		w.findings[key] = f
	}
	f.times[b.name]++
	f.bytes += int64(e.Bytes)
	return f
}

func (f *finding) repeats() int64 { return slices.Max(slices.Collect(maps.Values(f.times))) }

func (w *waste) advice() string {
	found := slices.DeleteFunc(slices.Collect(maps.Values(w.findings)), func(f *finding) bool { return f.repeats() < leastRepeats })
	slices.SortFunc(found, func(a, b *finding) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), placeOf(a.site).compare(placeOf(b.site)), cmp.Compare(a.cause, b.cause))
	})
	var out strings.Builder
	for _, f := range found[:min(len(found), mostAdvice)] {
		what, cure := f.explain()
		text := fmt.Sprintf("%s wasted: %s", size(f.bytes), what)
		fmt.Fprintf(&out, "%s      help: %s\n", halt.Message(f.site, "warning", text), cure)
	}
	return out.String()
}

func (f *finding) explain() (what, cure string) {
	names := slices.Sorted(maps.Keys(f.times))
	list := strings.Join(names[:min(len(names), mostNames)], ", ")
	switch f.cause {
	case sameToDevice:
		return fmt.Sprintf("%d times, the device already had these values of %s", f.repeats(), list), "copy only after the host has changed them"
	case sameToHost:
		return fmt.Sprintf("%d times, the host already had these values of %s", f.repeats(), list), "copy back only what the device changes"
	default:
	}
	if cure = "put `" + f.region(names) + "` around the loop"; len(f.both) > 0 {
		cure += ", and an update before the host reads the results"
	}
	return fmt.Sprintf("%d times, %s came in again with no change by the host in between", f.repeats(), list), cure
}

// region returns the directive that would keep some variables on the device.
func (f *finding) region(names []string) string {
	text, clauses := "!$acc data", [...]string{" copyin(%s)", " copy(%s)"}
	if f.openMP {
		text, clauses = "!$omp target data", [...]string{" map(to: %s)", " map(tofrom: %s)"}
	}
	for i, clause := range clauses {
		if listed := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return f.both[name] != (i == 1) }); len(listed) > 0 {
			text += fmt.Sprintf(clause, strings.Join(listed, ", "))
		}
	}
	return text
}
