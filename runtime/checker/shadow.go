package checker

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
	"ferry/runtime/halt"
)

const (
	chunkBytes = 1 << abi.ChunkBits
	page       = 4 << 10
	hugePage   = 2 << 20
	eachByte   = 0x0101010101010101

	outdated  = abi.Stale | abi.Undefined
	unsettled = outdated | abi.Shared
	inTransit = abi.BeingRead | abi.BeingWritten
	anyState  = ^abi.State(0)
)

// A span is the bytes from lo up to but not including hi.
type span struct{ lo, hi uintptr }

func (s span) size() uintptr            { return s.hi - s.lo }
func (s span) empty() bool              { return s.lo >= s.hi }
func (s span) holds(a uintptr) bool     { return s.lo <= a && a < s.hi }
func (s span) clip(o span) span         { return span{max(s.lo, o.lo), min(s.hi, o.hi)} }
func (s span) hull(o span) span         { return span{min(s.lo, o.lo), max(s.hi, o.hi)} }
func (s span) plus(by uintptr) span     { return span{s.lo + by, s.hi + by} }
func (s span) overlaps(o span) bool     { return !s.clip(o).empty() }
func (s span) bytes() []byte            { return memory.Bytes(s.lo, s.size()) }
func spanAt(a, bytes uintptr) span      { return span{a, a + bytes} }
func restOfChunk(a uintptr) uintptr     { return chunkBytes - a%chunkBytes }
func spread(states abi.State) uint64    { return uint64(states) * eachByte }
func wordAt(b []byte, i int) uint64     { return binary.LittleEndian.Uint64(b[i:]) }
func (s span) alignedTo(n uintptr) span { return span{(s.lo + n - 1) &^ (n - 1), s.hi &^ (n - 1)} }

// A shadow holds an abi.State for each byte of the address space.
type shadow struct {
	table *[abi.ShadowChunks]uintptr
	zeros uintptr
}

func (m shadow) entry(a uintptr) *uintptr { return &m.table[a>>abi.ChunkBits%abi.ShadowChunks] }

// of returns the states of as much of s as lies in one chunk.
func (m shadow) of(s span) []byte {
	return memory.Bytes(*m.entry(s.lo)+s.lo, min(s.size(), restOfChunk(s.lo)))
}

func (m shadow) at(a uintptr) abi.State { return abi.State(m.of(spanAt(a, 1))[0]) }

func (m shadow) isBlank(a uintptr) bool { return *m.entry(a)+a-m.zeros < chunkBytes }

// provide gives the chunk of an address a shadow of its own. An inline test may read a little past its end.
func (m shadow) provide(a uintptr) {
	p, err := unix.MmapPtr(-1, 0, nil, chunkBytes+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		halt.Errorf(nil, "the offload checker cannot reserve its address space: %v", err)
	}
	atomic.StoreUintptr(m.entry(a), uintptr(p)-a&^(chunkBytes-1))
}

// update takes some states from each byte of s, and gives it others. It leaves alone the pages that it would not change.
func (m shadow) update(s span, remove, add abi.State) {
	for ; !s.empty(); s.lo += restOfChunk(s.lo) {
		if m.isBlank(s.lo) {
			if add == 0 {
				continue
			}
			m.provide(s.lo)
		}
		if add != 0 && s.size() >= hugePage {
			adviseHuge(spanAt(*m.entry(s.lo)+s.lo, uintptr(len(m.of(s)))))
		}
		updateStates(m.of(s), remove, add)
	}
}

func updateStates(states []byte, remove, add abi.State) {
	kept, added := ^spread(remove), spread(add)
	if remove == anyState && add != 0 {
		// Reading a new page before writing it would fault twice.
		states[0] = byte(add)
		for done := 1; done < len(states); {
			done += copy(states[done:], states[:min(done, 4*page)])
		}
		return
	}
	for ; len(states) >= 8; states = states[8:] {
		if old := wordAt(states, 0); old&kept|added != old {
			binary.LittleEndian.PutUint64(states, old&kept|added)
		}
	}
	for i, old := range states {
		if state := old&byte(kept) | byte(add); state != old {
			states[i] = state
		}
	}
}

func adviseHuge(s span) {
	if s = s.alignedTo(hugePage); !s.empty() {
		_ = unix.Madvise(s.bytes(), unix.MADV_HUGEPAGE) // Only a hint.
	}
}

// skip returns the first byte of s whose states, of those in mask, are not those given; or else s.hi.
func (m shadow) skip(s span, mask, given abi.State) uintptr {
	for ; !s.empty(); s.lo += restOfChunk(s.lo) {
		if given == 0 && m.isBlank(s.lo) {
			continue
		}
		states, i := m.of(s), 0
		for wide, want := spread(mask), spread(given); i+8 <= len(states) && wordAt(states, i)&wide == want; {
			i += 8
		}
		for ; i < len(states); i++ {
			if abi.State(states[i])&mask != given {
				return s.lo + uintptr(i)
			}
		}
	}
	return s.hi
}

// has reports whether some byte of s is in one of the states.
func (m shadow) has(s span, states abi.State) bool { return m.skip(s, states, 0) < s.hi }

// runs yields the longest parts of s that agree in the states of mask, with those states.
func (m shadow) runs(s span, mask abi.State) iter.Seq2[span, abi.State] {
	return func(yield func(span, abi.State) bool) {
		for !s.empty() {
			state := m.at(s.lo) & mask
			end := m.skip(s, mask, state)
			if !yield(span{s.lo, end}, state) {
				return
			}
			s.lo = end
		}
	}
}

// shareEqual finds the bytes of s, which are stale, that equal the current ones at a distance, and marks both as shared.
// It stores single bytes where it can, since other threads may be changing the states of their neighbours.
func (m shadow) shareEqual(s span, distance uintptr) {
	const low = 0x7f * eachByte
	for !s.empty() {
		part := spanAt(s.lo, min(s.size(), restOfChunk(s.lo), restOfChunk(s.lo+distance)))
		if m.isBlank(part.lo + distance) {
			m.provide(part.lo + distance)
		}
		own, other, ownStates, otherStates := part.bytes(), part.plus(distance).bytes(), m.of(part), m.of(part.plus(distance))
		share := func(i int) {
			ownStates[i] = ownStates[i]&^byte(abi.Stale) | byte(abi.Shared)
			otherStates[i] |= byte(abi.Shared)
		}
		i := 0
		for ; i+8 <= len(own); i += 8 {
			differing := wordAt(own, i) ^ wordAt(other, i)
			for equal := ^(differing&low + low | differing | low); equal != 0; equal &= equal - 1 {
				share(i + bits.TrailingZeros64(equal)/8)
			}
		}
		for ; i < len(own); i++ {
			if own[i] == other[i] {
				share(i)
			}
		}
		s.lo = part.hi
	}
}
