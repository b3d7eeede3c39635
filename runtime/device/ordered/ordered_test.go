package ordered

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// TestAgainstSortedSlice grows and shrinks a map, deep enough for three levels.
func TestAgainstSortedSlice(t *testing.T) {
	patterns := map[string]func(r *rand.Rand, step int) uintptr{
		"random":  func(r *rand.Rand, _ int) uintptr { return 1 + uintptr(r.IntN(8000)) },
		"rising":  func(_ *rand.Rand, step int) uintptr { return 1 + uintptr(step%5000) },
		"falling": func(_ *rand.Rand, step int) uintptr { return 5000 - uintptr(step%5000) },
	}
	for name, next := range patterns {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			var m Map[uintptr]
			var want []uintptr
			for step := range 32500 {
				key := next(r, step)
				if i, found := slices.BinarySearch(want, key); found {
					m.Delete(key)
					want = slices.Delete(want, i, i+1)
				} else {
					m.Insert(key, key)
					want = slices.Insert(want, i, key)
				}
				probe := uintptr(r.IntN(8002))
				above, _ := slices.BinarySearch(want, probe+1)
				if got := m.Floor(probe); above > 0 && got != want[above-1] || above == 0 && got != 0 {
					t.Fatalf("step %d: Floor(%d) = %d", step, probe, got)
				}
				if step%250 == 0 && !slices.Equal(slices.Collect(m.From(probe)), want[max(above-1, 0):]) {
					t.Fatalf("step %d: From(%d) is wrong", step, probe)
				}
			}
		})
	}
}
