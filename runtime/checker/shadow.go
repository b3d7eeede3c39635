package checker

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

const (
	granule  = abi.GranuleBytes
	page     = 4 << 10
	hugePage = 2 << 20
	eachByte = 0x0101010101010101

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
func restOfGranule(a uintptr) uintptr   { return granule - a%granule }
func spread(states abi.State) uint64    { return uint64(states) * eachByte }
func wordAt(b []byte, i int) uint64     { return binary.LittleEndian.Uint64(b[i:]) }
func (s span) alignedTo(n uintptr) span { return span{(s.lo + n - 1) &^ (n - 1), s.hi &^ (n - 1)} }

// A shadow holds an abi.State for each byte of the address space. A granule gets states of its own
// only once its bytes differ, so an array that is mapped, written and copied whole costs no memory.
type shadow struct {
	base   uintptr
	mu     sync.Mutex // for changing the table
	filled [256]bool  // the granules below the table
	// Granules of their own that start blank, and may stay so but for a page, are kept apart from the others.
	sparse, dense uintptr // how many
}

const (
	sparseStart = abi.ShadowBytes / 4
	denseStart  = abi.ShadowBytes / 2
)

func (m *shadow) entry(a uintptr) *uintptr {
	return (*uintptr)(memory.Pointer(m.base + abi.ShadowTable + a>>abi.GranuleBits%abi.Granules*8))
}

// uniform returns the state of every byte in the granule of an address, if it has no states of its own.
func (m *shadow) uniform(a uintptr) (abi.State, bool) {
	offset := atomic.LoadUintptr(m.entry(a))
	return abi.State(offset / abi.GranuleStride), offset < abi.ShadowTable
}

// of returns the states of as much of s as lies in one granule. They may be changed only after own.
func (m *shadow) of(s span) []byte {
	return memory.Bytes(m.base+atomic.LoadUintptr(m.entry(s.lo))+s.lo%granule, min(s.size(), restOfGranule(s.lo)))
}

func (m *shadow) at(a uintptr) abi.State { return abi.State(m.of(spanAt(a, 1))[0]) }

// own gives the granule of an address states of its own. The caller holds the lock.
func (m *shadow) own(a uintptr) {
	state, isUniform := m.uniform(a)
	if !isUniform {
		return
	}
	offset := sparseStart + m.sparse*abi.GranuleStride
	if state == 0 {
		m.sparse++
	} else {
		if offset = denseStart + m.dense*abi.GranuleStride; m.dense == hugePage/granule {
			adviseHuge(span{m.base + offset, m.base + abi.ShadowBytes})
		}
		m.dense++
		fill(memory.Bytes(m.base+offset, abi.GranuleStride), state)
	}
	atomic.StoreUintptr(m.entry(a), offset)
}

func (m *shadow) makeUniform(a uintptr, state abi.State) {
	offset := uintptr(state) * abi.GranuleStride
	if state != 0 && !m.filled[state] {
		fill(memory.Bytes(m.base+offset, abi.GranuleStride), state)
		m.filled[state] = true
	}
	atomic.StoreUintptr(m.entry(a), offset)
}

// update takes some states from each byte of s, and gives it others. It leaves alone the pages that it would not change.
func (m *shadow) update(s span, remove, add abi.State) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for ; !s.empty(); s.lo += restOfGranule(s.lo) {
		switch state, isUniform := m.uniform(s.lo); {
		case isUniform && state&^remove|add == state:
		case isUniform && s.lo%granule == 0 && s.size() >= granule:
			m.makeUniform(s.lo, state&^remove|add)
		default:
			m.own(s.lo)
			updateStates(m.of(s), remove, add)
		}
	}
}

// fill reads no byte before it writes it, which on a new page would fault twice.
func fill(states []byte, state abi.State) {
	states[0] = byte(state)
	for done := 1; done < len(states); {
		done += copy(states[done:], states[:min(done, 4*page)])
	}
}

func updateStates(states []byte, remove, add abi.State) {
	kept, added := ^spread(remove), spread(add)
	if remove == anyState && add != 0 {
		fill(states, add)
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
func (m *shadow) skip(s span, mask, given abi.State) uintptr {
	for ; !s.empty(); s.lo += restOfGranule(s.lo) {
		if state, isUniform := m.uniform(s.lo); isUniform && state&mask == given {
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
func (m *shadow) has(s span, states abi.State) bool { return m.skip(s, states, 0) < s.hi }

// runs yields the longest parts of s that agree in the states of mask, with those states.
func (m *shadow) runs(s span, mask abi.State) iter.Seq2[span, abi.State] {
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

// shareEqual finds the bytes of s, which are stale, that equal the current ones at a distance. It marks them as shared, and those too if both.
// It stores single bytes, since other threads may be changing the states of their neighbours.
func (m *shadow) shareEqual(s span, distance uintptr, both bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for !s.empty() {
		part := spanAt(s.lo, min(s.size(), restOfGranule(s.lo), restOfGranule(s.lo+distance)))
		var ownStates, otherStates []byte
		for i := range equalBytes(part.bytes(), part.plus(distance).bytes()) {
			if ownStates == nil {
				m.own(part.lo)
				ownStates = m.of(part)
				if both {
					m.own(part.lo + distance)
					otherStates = m.of(part.plus(distance))
				}
			}
			if ownStates[i] = ownStates[i]&^byte(abi.Stale) | byte(abi.Shared); both {
				otherStates[i] |= byte(abi.Shared)
			}
		}
		s.lo = part.hi
	}
}

// equalBytes yields the places where a and b agree.
func equalBytes(a, b []byte) iter.Seq[int] {
	const low = 0x7f * eachByte
	return func(yield func(int) bool) {
		i := 0
		for ; i+8 <= len(a); i += 8 {
			differing := wordAt(a, i) ^ wordAt(b, i)
			for equal := ^(differing&low + low | differing | low); equal != 0; equal &= equal - 1 {
				if !yield(i + bits.TrailingZeros64(equal)/8) {
					return
				}
			}
		}
		for ; i < len(a); i++ {
			if a[i] == b[i] && !yield(i) {
				return
			}
		}
	}
}

// Settle makes current some bytes that a thread is about to write.
func (c *Checker) Settle(address, bytes uintptr) {
	c.shadow.update(spanAt(address, bytes), unsettled, 0)
}
