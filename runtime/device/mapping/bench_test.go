package mapping

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

// A cell is a word and two allocatable arrays.
const cellBytes = word + 2*descriptorBytes

var cellType = newType(cellBytes, vector("amount", word, abi.ComponentAllocatable, nil), vector("source", word+descriptorBytes, abi.ComponentAllocatable, nil))

func (h *host) cells(n uintptr) uintptr {
	base := h.alloc(n * cellBytes)
	for i := range n {
		m := 4 + i%13
		aim(base+i*cellBytes+word, h.array(m), m, word, 1)
		aim(base+i*cellBytes+word+descriptorBytes, h.array(m/2), m/2, word, 1)
	}
	return base
}

func BenchmarkDeepRecords(b *testing.B) {
	for _, n := range []int64{2000, 20000, 200000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			h := newHost(b)
			item := objects("c", h.cells(uintptr(n)), n, cellType, omp|tofrom)
			for b.Loop() {
				h.region(func(uintptr) {}, item)
			}
		})
	}
}

func BenchmarkMillionNodeList(b *testing.B) {
	h := newHost(b)
	head, node := h.list(1_000_000)
	for b.Loop() {
		h.region(func(uintptr) {}, objects("head", head, 1, node, omp|tofrom))
	}
}

func BenchmarkPresentLookup(b *testing.B) {
	h := newHost(b)
	bases := make([]uintptr, 10000)
	for i := range bases {
		bases[i] = h.array(16)
		h.put(section("u", bases[i], 1, 16, omp|to))
	}
	r := rand.New(rand.NewPCG(1, 2))
	items := []abi.Item{section("a", 0, 1, 16, omp|tofrom), section("b", 0, 1, 16, omp|tofrom)}
	for b.Loop() {
		for _, item := range items {
			item.Data.Base = memory.Pointer(bases[r.IntN(len(bases))])
		}
		handle, _ := h.EnterRegion(h.site, items)
		h.ExitRegion(handle)
	}
}
