package memory

import (
	"testing"

	"pgregory.net/rapid"
)

// A ledger is a backend that hands out addresses and has no memory behind them.
type ledger struct {
	Backend
	next, used, capacity uintptr
}

func (l *ledger) Capacity() uintptr     { return l.capacity }
func (l *ledger) Free(_, bytes uintptr) { l.used -= bytes }

func (l *ledger) Allocate(bytes uintptr) uintptr {
	if l.used+bytes > l.capacity {
		return 0
	}
	l.used += bytes
	l.next += bytes
	return Alignment + l.next - bytes
}

func TestSizeClasses(t *testing.T) {
	sizes := map[int]uintptr{}
	for bytes := uintptr(1); bytes <= maxSmall; bytes++ {
		class, size := classOf(bytes)
		if class >= numClasses || size < bytes || size > bytes+max(Alignment, bytes/8) || sizes[class] != 0 && sizes[class] != size {
			t.Fatalf("classOf(%d) = %d, %d", bytes, class, size)
		}
		sizes[class] = size
	}
}

func TestAllocationsAreDisjointAndAllComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		backend := &ledger{capacity: 1 << 40}
		pool := NewPool(backend)
		var live []extent
		for _, bytes := range rapid.SliceOf(rapid.UintptrRange(0, 4*maxSmall)).Draw(t, "sizes") {
			if bytes%3 == 0 {
				if len(live) > 0 {
					pool.Put(live[0].address, live[0].bytes)
					live = live[1:]
				}
				continue
			}
			address := pool.Get(bytes)
			for _, other := range live {
				if address%Alignment != 0 || address < other.address+other.bytes && other.address < address+bytes {
					t.Fatalf("%d bytes at %#x overlap %v", bytes, address, other)
				}
			}
			live = append(live, extent{address, bytes})
		}
		for _, e := range live {
			pool.Put(e.address, e.bytes)
		}
		if pool.Trim(); pool.InUse != 0 || backend.used != 0 {
			t.Fatalf("%d bytes in use and %d held", pool.InUse, backend.used)
		}
	})
}

func TestIdleMemoryMakesRoom(t *testing.T) {
	pool := NewPool(&ledger{capacity: 8 << 20})
	pool.Put(pool.Get(100), 100)
	pool.Put(pool.Get(6<<20), 6<<20)
	if pool.Get(8<<20) == 0 {
		t.Error("idle memory was not given back")
	}
	if pool.Get(1) != 0 || pool.Get(^uintptr(0)) != 0 {
		t.Error("a full device gave memory")
	}
}
