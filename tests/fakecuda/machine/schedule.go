package machine

import (
	"fmt"
	"slices"
)

// A Dim is an extent or a position in x, y and z.
type Dim [3]int

// Count returns the product of the extents.
func (d Dim) Count() int { return d[0] * d[1] * d[2] }

func (d Dim) position(n int) Dim { return Dim{n % d[0], n / d[0] % d[1], n / (d[0] * d[1])} }

// A Launch is one run of a kernel.
type Launch struct {
	Kernel      *Function
	Grid, Block Dim
	SharedBytes int // dynamic
	Params      []byte
}

type state uint8

const (
	ready state = iota
	running
	atBarrier
	inWarp // waiting for other lanes
	exited
)

type thread struct {
	frame
	state state
	jumps uint32
	carry uint64

	block         *block
	index         int
	position      Dim
	callers       []frame
	registerStack []uint64
	local         []byte

	barrier    *barrierUse
	collective *collective
	members    uint32 // the lanes that the collective waits for
	offer      uint64 // what the thread brings to either
}

type block struct {
	device   *Device
	launch   *Launch
	number   int
	position Dim
	shared   []byte
	threads  []thread
	live     int
	arrived  [numBarriers]int
	current  *thread
}

func (t *thread) lane() int { return t.index % WarpSize }

func (t *thread) warp() []thread {
	first := t.index - t.lane()
	return t.block.threads[first:min(first+WarpSize, len(t.block.threads))]
}

func (t *thread) yield() { t.state = ready }

func (t *thread) exit() {
	t.state = exited
	t.block.live--
}

func (t *thread) run() {
	if t.function == nil {
		t.enter(t.block.launch.Kernel)
	}
	for t.state = running; t.state == running; {
		in := &t.code[t.pc]
		t.pc++
		if uint8(t.regs[in.guard]&1) != in.skipIf {
			in.run(t)
		}
	}
}

// Run carries out a launch. Blocks keep their place until they end. If there is
// no room for all, the last start first, since CUDA promises no order.
func (d *Device) Run(l *Launch) (failure *Fault) {
	var resident []*block
	var current *block
	defer func() {
		switch f := recover().(type) {
		case nil:
		case *Fault:
			failure = &Fault{f.Kind, current.where() + ": " + f.Text}
		default:
			panic(f)
		}
	}()
	for next := 0; next < l.Grid.Count() || len(resident) > 0; {
		for ; next < l.Grid.Count() && len(resident) < residentBlocks; next++ {
			number := next
			if l.Grid.Count() > residentBlocks {
				number = l.Grid.Count() - 1 - next
			}
			resident = append(resident, d.startBlock(l, number))
		}
		for i := len(resident) - 1; i >= 0; i-- {
			current = resident[i]
			if current.takeTurn(); current.live == 0 {
				d.blocks = append(d.blocks, current)
				resident = slices.Delete(resident, i, i+1)
			}
		}
	}
	return nil
}

func (d *Device) startBlock(l *Launch, number int) *block {
	b := &block{}
	if n := len(d.blocks) - 1; n >= 0 {
		b, d.blocks = d.blocks[n], d.blocks[:n]
	}
	count, bytes := l.Block.Count(), l.Kernel.Module.dynamicSharedStart()+l.SharedBytes
	*b = block{
		device: d, launch: l, number: number, position: l.Grid.position(number), live: count,
		shared: slices.Grow(b.shared[:0], bytes)[:bytes], threads: slices.Grow(b.threads[:0], count)[:count],
	}
	undefine(b.shared)
	for i := range b.threads {
		t := &b.threads[i]
		t.frame, t.state, t.block, t.index, t.position = frame{}, ready, b, i, l.Block.position(i)
		t.callers, t.registerStack, t.local = t.callers[:0], t.registerStack[:0], t.local[:0]
	}
	return b
}

// takeTurn runs each warp until its threads have ended, yielded or reached a barrier.
func (b *block) takeTurn() {
	progress := false
	for first := 0; first < len(b.threads); first += WarpSize {
		warp := b.threads[first].warp()
		for again := true; again; again = meet(warp) {
			for i := range warp {
				if warp[i].state == ready {
					b.current, progress = &warp[i], true
					warp[i].run()
				}
			}
		}
	}
	if !b.openBarriers() && !progress {
		fault(Undefined, "the block's threads wait for each other at different barriers or warp instructions")
	}
}

func (b *block) where() string {
	t := b.current
	text := fmt.Sprintf("kernel %s, block %v, thread %v", b.launch.Kernel.Name, b.position, t.position)
	if body := t.function.Body; t.pc > 0 && t.pc <= len(body) {
		text += fmt.Sprintf(", in %s at PTX line %d (%s)", t.function.Name, body[t.pc-1].Line, mnemonic(&body[t.pc-1]))
	}
	return text
}
