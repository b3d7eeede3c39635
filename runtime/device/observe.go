package device

import (
	"ferry/runtime/device/event"
	"ferry/runtime/device/memory"
)

// Observe has o hear what every device does. A placer, if not nil, chooses the addresses of device memory.
func (r *Runtime) Observe(o event.Observer, placer memory.Placer) {
	for number, table := range r.tables {
		table.Observe(number, o, placer)
	}
}

// TimeGPUs has the GPUs time their work, which the host cannot do for a queue.
func (r *Runtime) TimeGPUs() {
	for _, gpu := range r.gpus {
		gpu.Timed = true
	}
}

// TakeTimings returns those of the work that the calling thread has given a device since it last asked.
func (r *Runtime) TakeTimings(number int) []*event.Timing {
	if !r.isGPU(number) {
		return nil
	}
	return r.gpus[number].TakeTimings()
}
