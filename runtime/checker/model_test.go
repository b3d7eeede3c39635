package checker

import (
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"ferry/runtime/abi"
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
)

func reserve(t *testing.T, bytes uintptr) uintptr {
	t.Helper()
	p, err := unix.MmapPtr(-1, 0, nil, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		t.Fatal(err)
	}
	return uintptr(p)
}

// A pair is some host bytes and their copy, under a checker and under the rules stated plainly.
type pair struct {
	*Checker
	space int32
	sides [2]span
	wrong [2][]bool // whether reading a byte is a fault
	unset [2][]bool
}

func newPair(t *testing.T) *pair {
	t.Helper()
	globals := &Globals{Shadow: reserve(t, abi.ShadowBytes), Arena: reserve(t, abi.ArenaBytes)}
	p := new(pair)
	p.Checker = New(globals, Options{Caller: func() Caller { return Caller{Space: p.space} }, Report: func(text string) { t.Error(text) }})
	const bytes = 40
	// The host's bytes straddle two granules of the shadow.
	p.sides[hostSide] = spanAt((reserve(t, 3*granule)+page)|(granule-1)-bytes/2, bytes)
	p.sides[deviceSide] = spanAt(p.Placer().Place(bytes), bytes)
	return p
}

func (p *pair) tell(kind event.Kind, direction memory.Direction, part span) {
	p.Observe(&event.Event{
		Kind: kind, Direction: direction, Queue: abi.NoQueue, Name: "a",
		Host: p.sides[hostSide].lo + part.lo, Address: p.sides[deviceSide].lo + part.lo, Bytes: part.size(),
	})
}

func (p *pair) access(side int, access abi.Access, part span) *Fault {
	p.space = int32(side)
	return p.Access(Use{Name: unsafe.StringData("a\x00"), Access: access}, p.sides[side].lo+part.lo, part.size())
}

func (p *pair) store(side int, part span, value byte) {
	p.access(side, abi.Writes, part)
	for i := part.lo; i < part.hi; i++ {
		p.sides[side].bytes()[i] = value
		p.wrong[side][i], p.unset[side][i] = false, false
		p.unset[hostSide][i] = p.unset[hostSide][i] && side == hostSide
		p.wrong[1-side][i] = p.unset[1-side][i] || p.sides[1-side].bytes()[i] != value
	}
}

func (p *pair) copyFrom(side int, part span) {
	p.tell(event.Copy, [...]memory.Direction{memory.ToDevice, memory.ToHost}[side], part)
	for i := part.lo; i < part.hi; i++ {
		p.sides[1-side].bytes()[i] = p.sides[side].bytes()[i]
		p.wrong[1-side][i], p.unset[1-side][i] = p.wrong[side][i], p.unset[side][i]
	}
}

func TestReadsFaultExactlyWhenTheValueIsWrong(t *testing.T) {
	p := newPair(t)
	whole := span{0, p.sides[hostSide].size()}
	rapid.Check(t, func(t *rapid.T) {
		for side := range 2 {
			p.wrong[side], p.unset[side] = make([]bool, whole.hi), make([]bool, whole.hi)
		}
		for i := range whole.hi {
			p.wrong[deviceSide][i], p.unset[deviceSide][i] = true, true
		}
		p.tell(event.Map, memory.ToDevice, whole)
		defer func() {
			p.tell(event.Unmap, memory.ToHost, whole)
			p.Free(nil, "a", p.sides[hostSide].lo, whole.hi)
		}()
		for range rapid.IntRange(1, 60).Draw(t, "steps") {
			side, lo := rapid.IntRange(0, 1).Draw(t, "side"), rapid.UintptrRange(0, whole.hi-1).Draw(t, "from")
			part := span{lo, rapid.UintptrRange(lo+1, whole.hi).Draw(t, "to")}
			switch rapid.IntRange(0, 2).Draw(t, "action") {
			case 0:
				p.store(side, part, rapid.ByteRange(0, 2).Draw(t, "value"))
			case 1:
				p.copyFrom(side, part)
			default:
				if got, want := p.access(side, 0, part) != nil, slices.Contains(p.wrong[side][part.lo:part.hi], true); got != want {
					t.Fatalf("reading %v on side %d: fault %t, want %t", part, side, got, want)
				}
			}
		}
	})
}

func TestShadowKeepsStatesOfWholeGranulesAndOfParts(t *testing.T) {
	const quarter, quarters = granule / 4, 12
	m, start := &shadow{base: reserve(t, abi.ShadowBytes)}, uintptr(0)
	rapid.Check(t, func(t *rapid.T) {
		start += quarters * quarter
		var want [quarters]abi.State
		for range rapid.IntRange(1, 6).Draw(t, "updates") {
			lo := rapid.SampledFrom([]uintptr{0, 4, 8, 1, 6}).Draw(t, "from")
			hi := min(lo+rapid.SampledFrom([]uintptr{4, 8, 12, 1, 5}).Draw(t, "length"), quarters)
			remove, add := abi.State(rapid.ByteMax(7).Draw(t, "remove")), abi.State(rapid.ByteMax(7).Draw(t, "add"))
			m.update(span{start + lo*quarter, start + hi*quarter}, remove, add)
			for i := lo; i < hi; i++ {
				want[i] = want[i]&^remove | add
			}
		}
		for i, state := range want {
			if s := spanAt(start+uintptr(i)*quarter, quarter); m.at(s.hi-1) != state || m.skip(s, anyState, state) != s.hi {
				t.Fatalf("quarter %d is not all in state %d", i, state)
			}
		}
	})
}

func TestBitmapHoldsExactlyWhatIsSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() span {
			return spanAt(rapid.UintptrRange(0, 200).Draw(t, "at"), rapid.UintptrRange(1, 200).Draw(t, "bytes"))
		}
		m, set, asked := make(bitmap, 7), draw(), draw()
		if m.set(set); m.any(asked) != set.overlaps(asked) {
			t.Fatalf("with %v set, any(%v) is %t", set, asked, m.any(asked))
		}
	})
}
