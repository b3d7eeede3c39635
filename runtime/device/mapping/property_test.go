package mapping

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ferry/runtime/abi"
)

const arrayLength = 4

// A program is two arrays and two records, acted on by both the table and the model.
type program struct {
	*host
	model           model
	start           uintptr
	arrays, records []uintptr
	storage         map[uintptr]uintptr // for the allocatable of each record
	open            []func()
}

// TestRandomProgramsFollowTheModel compares all host and device memory after every step.
func TestRandomProgramsFollowTheModel(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.steps": "80", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
		}
	}
	h := newHost(t)
	rapid.Check(t, func(t *rapid.T) {
		p := newProgram(h)
		t.Repeat(map[string]func(*rapid.T){
			"": p.compare, "enter": p.stepEnter, "exit": p.stepExit, "update": p.stepUpdate,
			"region": p.stepRegion, "end": p.stepEnd, "attach": p.stepAttach, "detach": p.stepDetach,
			"repoint": p.stepRepoint, "reallocate": p.stepReallocate, "write": p.stepWrite, "kernel": p.stepKernel,
		})
		for len(p.open) > 0 {
			p.stepEnd(t)
		}
		for _, b := range p.model.blocks {
			p.take(section("all", b.lo, 1, int64(b.hi-b.lo)/word, abi.MapDelete))
		}
		p.expectEmpty()
	})
}

func newProgram(h *host) *program {
	h.Reset()
	h.Table = NewTable(h.backend, nil)
	p := &program{host: h, start: h.free, storage: map[uintptr]uintptr{}}
	p.model = model{host: map[uintptr]uintptr{}, links: map[uintptr]*modelLink{}}
	for range 2 {
		record := h.records(1)
		p.arrays, p.records = append(p.arrays, h.array(arrayLength)), append(p.records, record)
		p.storage[record] = *at(record + offsetA)
		aim(record+offsetP, p.arrays[0], arrayLength, word, 1)
	}
	p.observeHost()
	return p
}

func (p *program) observeHost() {
	for a := p.start; a < p.free; a += word {
		p.model.host[a] = *at(a)
	}
}

func (p *program) compare(t *rapid.T) {
	for a := p.start; a < p.free; a += word {
		if *at(a) != p.model.host[a] {
			t.Fatalf("host word %d is %#x, want %#x", a-p.start, *at(a), p.model.host[a])
		}
		b, device := p.model.blockAt(a), p.device(a)
		if (b != nil) != (device != 0) {
			t.Fatalf("word %d is at %#x on the device, and in block %v of the model", a-p.start, device, b)
		}
		if b == nil {
			continue
		}
		want, defined := b.words[a]
		if !defined {
			want.n = undefinedWord
		} else if want.into != nil {
			want.n += p.device(want.into.lo) - want.into.lo
		}
		if *at(device) != want.n || device%64 != a%64 {
			t.Fatalf("device word %d at %#x is %#x, want %#x", a-p.start, device, *at(device), want.n)
		}
	}
}

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func (p *program) drawBounds(t *rapid.T) (first, last int64) {
	first = pick[int64](t, 1, 1, 2, 3)
	return first, max(first, pick[int64](t, arrayLength, arrayLength, 2, 3))
}

func (p *program) drawMember(t *rapid.T) uintptr {
	return pick(t, p.records...) + pick[uintptr](t, offsetP, offsetA)
}

func targetPart(pointer uintptr) part {
	base := *at(pointer)
	if base == 0 {
		return part{pointer: pointer}
	}
	return part{lo: base, hi: base + uintptr(descriptorAt(pointer).Count())*word, pointer: pointer}
}

// drawItems returns a section, a member, a record, or a record with its pointer.
func (p *program) drawItems(t *rapid.T, flags abi.MapFlags) ([]abi.Item, []part) {
	shape := pick(t, "section", "member", "record", "both")
	if shape == "section" {
		first, last := p.drawBounds(t)
		base := pick(t, p.arrays...)
		return []abi.Item{section("x", base, first, last, flags)}, []part{{lo: base + uintptr(first-1)*word, hi: base + uintptr(last)*word}}
	}
	if shape == "member" {
		pointer := p.drawMember(t)
		return []abi.Item{target("r%m", pointer, flags)}, []part{targetPart(pointer)}
	}
	record := pick(t, p.records...)
	items, parts := []abi.Item{objects("r", record, 1, recordType, flags)}, []part{{lo: record, hi: record + recordBytes, record: true}}
	if flags&abi.MapDeep != 0 {
		parts = append(parts, targetPart(record+offsetA))
		parts[1].component = true
	}
	if shape == "both" {
		items = slices.Insert(items, pick(t, 0, 1), target("r%p", record+offsetP, flags))
		parts = append(parts, targetPart(record+offsetP))
	}
	return items, parts
}

// drawValid draws a directive. If it is one that must fail, it checks that on a
// table of its own with the same blocks, and returns an empty directive.
func (p *program) drawValid(t *rapid.T, flags abi.MapFlags) ([]abi.Item, []part) {
	items, parts := p.drawItems(t, flags)
	kind := p.model.fault(parts, flags)
	if kind == "" {
		return items, parts
	}
	twin := NewTable(p.backend, nil)
	defer twin.Reset()
	for _, b := range p.model.blocks {
		p.must(twin.Associate(nil, b.lo, p.device(b.lo), b.hi-b.lo))
	}
	err := twin.Enter(nil, items)
	if err == nil || len(parts) == 1 && !strings.HasSuffix(err.Error(), kind) {
		t.Fatalf("got error %v, want %s", err, kind)
	}
	return nil, nil
}

func drawOMP(t *rapid.T) abi.MapFlags { return pick(t, 0, 0, omp, omp|abi.MapAlways) }

func (p *program) stepEnter(t *rapid.T) {
	flags := drawOMP(t) | pick(t, 0, to)
	items, parts := p.drawValid(t, flags)
	p.put(items...)
	p.model.enter(parts, flags, false)
}

func (p *program) stepExit(t *rapid.T) {
	flags := drawOMP(t) | pick(t, 0, from) | pick(t, 0, abi.MapDelete)
	items, parts := p.drawValid(t, flags)
	p.take(items...)
	p.model.exit(parts, flags)
}

func (p *program) stepUpdate(t *rapid.T) {
	flags := pick(t, abi.MapIfPresent, omp) | pick(t, to, from)
	items, parts := p.drawValid(t, flags)
	p.refresh(items...)
	p.model.update(parts, flags)
}

func (p *program) stepRegion(t *rapid.T) {
	flags := drawOMP(t) | pick(t, 0, to, from, tofrom, tofrom|abi.MapImplicit, abi.MapPresent, abi.MapNoCreate)
	items, parts := p.drawValid(t, flags)
	handle, err := p.EnterRegion(p.site, items)
	p.must(err)
	p.model.enter(parts, flags, true)
	p.open = append(p.open, func() {
		p.ExitRegion(handle)
		p.model.leave(parts, flags, true)
	})
}

// stepKernel writes through a record's component, with no lookup inside the region.
func (p *program) stepKernel(t *rapid.T) {
	record, flags := pick(t, p.records...), omp|pick(t, to, from, tofrom)
	parts := []part{{lo: record, hi: record + recordBytes, record: true}, targetPart(record + offsetA)}
	p.model.enter(parts, flags, true)
	p.region(func(device uintptr) {
		if data := *at(device + offsetA); data != 0 {
			*at(data), parts[1].block.words[parts[1].lo] = 77, value{n: 77}
		}
	}, objects("r", record, 1, recordType, flags))
	p.model.leave(parts, flags, true)
}

// stepEnd ends any open region, since they may belong to different threads.
func (p *program) stepEnd(t *rapid.T) {
	if len(p.open) > 0 {
		i := rapid.IntRange(0, len(p.open)-1).Draw(t, "region")
		p.open[i]()
		p.open = slices.Delete(p.open, i, i+1)
	}
}

func (p *program) stepAttach(t *rapid.T) {
	pointer := p.drawMember(t)
	p.put(target("r%m", pointer, abi.MapAttachOnly))
	p.model.attach(&part{pointer: pointer}, p.model.blockAt(*at(pointer)), false)
}

func (p *program) stepDetach(t *rapid.T) {
	pointer, finalize := p.drawMember(t), pick(t, 0, abi.MapDelete)
	p.take(target("r%m", pointer, abi.MapAttachOnly|finalize))
	p.model.detach(pointer, finalize != 0)
}

func (p *program) stepRepoint(t *rapid.T) {
	pointer := pick(t, p.records...) + offsetP
	first, last := p.drawBounds(t)
	aim(pointer, pick(t, p.arrays...)+uintptr(first-1)*word, uintptr(last-first+1), word, pick[int64](t, 1, -3))
	if pick(t, false, false, true) {
		*at(pointer) = 0
	}
	p.observeHost()
}

func (p *program) stepReallocate(t *rapid.T) {
	record := pick(t, p.records...)
	if p.device(p.storage[record]) == 0 {
		aim(record+offsetA, pick(t, 0, p.storage[record]), 3, word, pick[int64](t, 1, 5))
		p.observeHost()
	}
}

// stepWrite changes a word that is no descriptor, on the host or on the device.
func (p *program) stepWrite(t *rapid.T) {
	record, n := pick(t, p.records...), rapid.UintptrRange(100, 999).Draw(t, "value")
	a := pick(t, record, record+offsetTail, p.storage[record], pick(t, p.arrays...)+word)
	if b := p.model.blockAt(a); b != nil && pick(t, true, false) {
		*at(p.device(a)), b.words[a] = n, value{n: n}
	} else {
		*at(a), p.model.host[a] = n, n
	}
}
