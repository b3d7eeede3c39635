package memory

import "math/bits"

const (
	maxSmall   = 256 << 10 // larger requests get a backend allocation each
	largeGrain = 64 << 10
	minChunk   = 1 << 20
	maxChunk   = 64 << 20
	idleSlack  = 64 << 20 // how far idle large allocations may exceed the memory in use
	stepBits   = 3        // each doubling of size has 1<<stepBits classes
	numClasses = 96
	// retiredShare bounds the part of a device's memory that may be waiting for queued work to end.
	retiredShare = 4
)

type extent struct{ address, bytes uintptr }

// A Placer hands out device memory in place of a Pool's backend. It is safe for concurrent use.
type Placer interface {
	// Place returns memory aligned to Alignment, or 0.
	Place(bytes uintptr) uintptr
	// Vacate takes back what Place returned for the same number of bytes.
	Vacate(address, bytes uintptr)
}

// A Pool hands out device memory and keeps what is returned for reuse.
// Small requests are cut from shared chunks and recycled by size class.
type Pool struct {
	Allocations int64   // successful calls to the backend
	InUse       uintptr // bytes handed out, after rounding
	Placer      Placer  // may be nil

	backend    Backend
	queued     Queued // the backend, if it is one
	small      [numClasses][]uintptr
	smallInUse int
	chunks     []extent
	uncut      extent                // the rest of the last chunk
	large      map[uintptr][]uintptr // idle allocations by size
	largeIdle  uintptr
	retired    []retired // oldest first
	inRetired  uintptr
}

// A retired is memory that has been put back, but that queued work may use until a fence.
type retired struct {
	extent
	until Fence
}

// NewPool returns a pool that holds no memory yet.
func NewPool(backend Backend) *Pool {
	queued, _ := backend.(Queued)
	return &Pool{backend: backend, queued: queued, large: map[uintptr][]uintptr{}}
}

// classOf returns the class of a small request and the size of that class.
func classOf(bytes uintptr) (class int, size uintptr) {
	units := (bytes - 1) / Alignment
	shift := max(bits.Len(uint(units))-stepBits-1, 0)
	step := units >> shift
	return shift<<stepBits + int(step), (step + 1) << shift * Alignment
}

func largeSize(bytes uintptr) uintptr { return (bytes + largeGrain - 1) &^ (largeGrain - 1) }

// Get returns at least one byte of memory aligned to Alignment, or 0 if the device is full.
func (p *Pool) Get(bytes uintptr) uintptr {
	if p.Placer != nil {
		return p.place(bytes)
	}
	p.reclaim(p.backend.Capacity() / retiredShare)
	address := p.get(bytes)
	if address == 0 && len(p.retired) > 0 {
		p.reclaim(0)
		address = p.get(bytes)
	}
	return address
}

// reclaim makes idle the retired memory that is free, and waits for more until at most some bytes are left.
func (p *Pool) reclaim(most uintptr) {
	var passed Fence
	for ; len(p.retired) > 0; p.retired = p.retired[1:] {
		r := p.retired[0]
		if r.until != passed && p.inRetired > most {
			r.until.Await()
		} else if r.until != passed && !r.until.Passed() {
			return
		}
		passed, p.inRetired = r.until, p.inRetired-r.bytes
		p.makeIdle(r.address, r.bytes)
	}
}

func (p *Pool) get(bytes uintptr) uintptr {
	if bytes > maxSmall {
		return p.getLarge(bytes)
	}
	class, size := classOf(bytes)
	var address uintptr
	if idle := p.small[class]; len(idle) > 0 {
		address, p.small[class] = idle[len(idle)-1], idle[:len(idle)-1]
	} else if address = p.cut(size); address == 0 {
		return 0
	}
	p.smallInUse++
	p.InUse += size
	return address
}

// Put takes back what Get returned for the same number of bytes.
func (p *Pool) Put(address, bytes uintptr) {
	if p.Placer != nil {
		p.Placer.Vacate(address, bytes)
		p.InUse -= bytes
		return
	}
	if bytes > maxSmall {
		p.InUse -= largeSize(bytes)
	} else {
		_, size := classOf(bytes)
		p.InUse -= size
	}
	if until := p.Fence(); until != nil {
		p.retired, p.inRetired = append(p.retired, retired{extent{address, bytes}, until}), p.inRetired+bytes
	} else {
		p.makeIdle(address, bytes)
	}
}

// Fence is that of a Queued backend, and nil for any other.
func (p *Pool) Fence() Fence {
	if p.queued == nil {
		return nil
	}
	return p.queued.Fence()
}

func (p *Pool) makeIdle(address, bytes uintptr) {
	if bytes > maxSmall {
		size := largeSize(bytes)
		p.large[size] = append(p.large[size], address)
		p.largeIdle += size
		return
	}
	class, _ := classOf(bytes)
	p.small[class] = append(p.small[class], address)
	p.smallInUse--
}

func (p *Pool) place(bytes uintptr) (address uintptr) {
	if bytes <= p.backend.Capacity()-p.InUse {
		address = p.Placer.Place(bytes)
	}
	if address != 0 {
		p.InUse += bytes
	}
	return address
}

func (p *Pool) cut(size uintptr) uintptr {
	if p.uncut.bytes < size {
		chunk := extent{bytes: min(uintptr(minChunk)<<min(len(p.chunks), 16), maxChunk)}
		if chunk.address = p.allocate(chunk.bytes); chunk.address == 0 {
			if chunk = (extent{p.allocate(size), size}); chunk.address == 0 {
				return 0
			}
		}
		p.chunks, p.uncut = append(p.chunks, chunk), chunk
	}
	address := p.uncut.address
	p.uncut = extent{address + size, p.uncut.bytes - size}
	return address
}

func (p *Pool) getLarge(bytes uintptr) (address uintptr) {
	if bytes > p.backend.Capacity() {
		return 0
	}
	size := largeSize(bytes)
	if idle := p.large[size]; len(idle) > 0 {
		address, p.large[size] = idle[len(idle)-1], idle[:len(idle)-1]
		p.largeIdle -= size
	} else {
		if p.largeIdle > p.InUse+idleSlack {
			p.trimLarge()
		}
		if address = p.allocate(size); address == 0 {
			return 0
		}
	}
	p.InUse += size
	return address
}

func (p *Pool) allocate(bytes uintptr) uintptr {
	address := p.backend.Allocate(bytes)
	if address == 0 {
		p.Trim()
		address = p.backend.Allocate(bytes)
	}
	if address != 0 {
		p.Allocations++
	}
	return address
}

// Trim gives idle memory back to the backend. Chunks go only when all of them are idle.
func (p *Pool) Trim() {
	p.reclaim(0)
	p.trimLarge()
	if p.smallInUse > 0 {
		return
	}
	for _, chunk := range p.chunks {
		p.backend.Free(chunk.address, chunk.bytes)
	}
	p.chunks, p.uncut, p.small = nil, extent{}, [numClasses][]uintptr{}
}

func (p *Pool) trimLarge() {
	for size, idle := range p.large {
		for _, address := range idle {
			p.backend.Free(address, size)
		}
	}
	clear(p.large)
	p.largeIdle = 0
}
