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
