package checker

import (
	"math/bits"
	"sync"

	"golang.org/x/sys/unix"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

const (
	// wideGap lies between the first wideSlots slots, so that a subscript outside a mapped section does not land in another
	// variable. It costs only addresses and page tables. Later slots, which are mostly components, get a narrow one.
	wideGap   = 1<<30 + 65*memory.Alignment
	wideSlots = 512
	// largeSlot is the least size of a slot whose memory is worth giving back.
	largeSlot = 1 << 20
)

// An arena places all devices' memory in one range of addresses, so that a comparison tells it from the host's.
type arena struct {
	span
	mu    sync.Mutex
	next  uintptr
	slots int
	idle  [bits.UintSize][]uintptr // by the logarithm of their size
	dirty map[uintptr]uintptr      // the sizes of the large idle slots that still hold memory
}

func newArena(start uintptr) arena {
	return arena{span: spanAt(start, abi.ArenaBytes), next: start + wideGap, dirty: map[uintptr]uintptr{}}
}

func classOf(bytes uintptr) int { return bits.Len(uint(max(bytes, memory.Alignment) - 1)) }

// Placer returns what chooses the addresses of device memory.
func (c *Checker) Placer() memory.Placer { return &c.arena }

// Place implements memory.Placer.
func (a *arena) Place(bytes uintptr) (address uintptr) {
	a.mu.Lock()
	defer a.mu.Unlock()
	class := classOf(bytes)
	if idle := a.idle[class]; len(idle) > 0 {
		address, a.idle[class] = idle[len(idle)-1], idle[:len(idle)-1]
		delete(a.dirty, address)
		return address
	}
	size, gap := uintptr(1)<<class, uintptr(memory.Alignment)
	if a.slots++; a.slots <= wideSlots {
		gap = wideGap
	}
	if size+gap+wideGap > a.hi-a.next {
		return 0
	}
	address, a.next = a.next, a.next+size+gap
	if size >= largeSlot {
		a.releaseIdle()
		adviseHuge(spanAt(address, bytes))
	}
	return address
}

func (a *arena) releaseIdle() {
	for address, size := range a.dirty {
		_ = unix.Madvise(spanAt(address, size).alignedTo(page).bytes(), unix.MADV_DONTNEED) // Failing only wastes memory.
	}
	clear(a.dirty)
}

// Vacate implements memory.Placer.
func (a *arena) Vacate(address, bytes uintptr) {
	a.mu.Lock()
	defer a.mu.Unlock()
	class := classOf(bytes)
	a.idle[class] = append(a.idle[class], address)
	if size := uintptr(1) << class; size >= largeSlot {
		a.dirty[address] = size
	}
}
