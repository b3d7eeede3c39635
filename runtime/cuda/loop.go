package cuda

import (
	"runtime"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

// runSteps runs the steps from first up to end, and repeats those that are in the loops.
func (q *queue) runSteps(l *abi.Launch, first, end int64, loops []abi.Loop) {
	steps := unsafe.Slice(l.Steps, l.NumSteps)
	for next := first; next < end; {
		switch {
		case len(loops) == 0 || loops[0].First > next:
			q.runStep(l.Image, &steps[next])
			next++
		case loops[0].First == next:
			q.repeat(l, loops[0], loops[1:])
			next = loops[0].End
		default:
			loops = loops[1:]
		}
	}
}

func (q *queue) repeat(l *abi.Launch, loop abi.Loop, later []abi.Loop) {
	if loop.TurnAt == 0 {
		for q.trips(loop) != 0 {
			q.runSteps(l, loop.First, loop.End, later)
		}
		return
	}
	for turn := range q.trips(loop) {
		q.params[loop.TurnAt/wordBytes] = uintptr(turn)
		q.runSteps(l, loop.First, loop.End, later)
	}
}

// trips waits for the kernels so far if one of them has the answer.
func (q *queue) trips(loop abi.Loop) int64 {
	if loop.TripsAt == 0 {
		return loop.Trips
	}
	count := new(int64)
	var pinner runtime.Pinner
	pinner.Pin(count)
	defer pinner.Unpin()
	q.copy(memory.ToHost, uintptr(unsafe.Pointer(count)), extent{q.params[loop.TripsAt/wordBytes], wordBytes})
	q.wait()
	return *count
}
