package machine

import "ferry/tests/fakecuda/ptx"

const numBarriers = 16

// A barrierUse is one barrier instruction.
type barrierUse struct {
	number, count register
	counted       bool
	aligned       bool // all of a warp must come by this same instruction
	result        register
	reduce        func(yes, all int) uint64
}

var barrierReductions = map[string]func(yes, all int) uint64{
	"popc": func(yes, _ int) uint64 { return uint64(yes) },
	"and":  func(yes, all int) uint64 { return truth(yes == all) },
	"or":   func(yes, _ int) uint64 { return truth(yes > 0) },
}

// predicate decodes an operand of the form p or !p.
func (d *decoder) predicate(o ptx.Operand) func(*thread) uint64 {
	r, flip := d.source(o, scalars["pred"]), truth(o.Negated)
	return func(t *thread) uint64 { return t.regs[r]&1 ^ flip }
}

func decodeBarrier(d *decoder) step {
	if d.has("warp") {
		return d.collective(func(*thread) uint64 { return 0 }, func(*thread, []thread) {})
	}
	d.has("cta")
	use := &barrierUse{aligned: d.has("aligned") || d.Opcode == "bar"}
	operands, offer := d.Operands, func(*thread) uint64 { return 0 }
	if d.has("red") && len(operands) >= 3 {
		d.scalar()
		use.result, use.reduce = d.target(operands[0]), mustTake(d, barrierReductions)
		operands, offer = operands[1:len(operands)-1], d.predicate(operands[len(operands)-1])
	} else if !d.has("sync") || len(operands) == 0 {
		return nil
	}
	use.number = d.source(operands[0], scalars["u32"])
	if use.counted = len(operands) > 1; use.counted {
		use.count = d.source(operands[1], scalars["u32"])
	}
	return func(t *thread) {
		t.state, t.barrier, t.offer = atBarrier, use, offer(t)
		if t.barrierNumber() >= numBarriers {
			fault(Undefined, "there is no barrier %d", t.barrierNumber())
		}
		t.block.arrived[t.barrierNumber()]++
	}
}

func (t *thread) barrierNumber() int { return int(uint32(t.regs[t.barrier.number])) }

// openBarriers releases the threads of each barrier that is complete, and reports whether there was one.
func (b *block) openBarriers() (opened bool) {
	for number, arrived := range b.arrived {
		if arrived == 0 {
			continue
		}
		waiting := make([]*thread, 0, arrived)
		for i := range b.threads {
			if t := &b.threads[i]; t.state == atBarrier && t.barrierNumber() == number {
				waiting = append(waiting, t)
			}
		}
		if first := waiting[0]; arrived == b.live || first.barrier.counted && arrived >= int(uint32(first.regs[first.barrier.count])) {
			b.release(waiting)
			b.arrived[number], opened = 0, true
		}
	}
	return opened
}

func (b *block) release(waiting []*thread) {
	yes := 0
	for i, t := range waiting {
		yes += int(t.offer)
		before := waiting[max(i-1, 0)]
		if before.index/WarpSize == t.index/WarpSize && before.barrier != t.barrier && (t.barrier.aligned || before.barrier.aligned) {
			b.current = t
			fault(Undefined, "the threads of a warp came to an aligned barrier by different instructions")
		}
	}
	for _, t := range waiting {
		if t.state = ready; t.barrier.reduce != nil {
			t.regs[t.barrier.result] = t.barrier.reduce(yes, len(waiting))
		}
	}
}

// A collective is an instruction that the lanes of a warp carry out together.
type collective struct {
	name   string
	finish func(t *thread, warp []thread)
}

// collective decodes an instruction whose last operand is the mask of its lanes.
func (d *decoder) collective(offer func(*thread) uint64, finish func(*thread, []thread)) step {
	if !d.has("sync") || len(d.Operands) == 0 {
		return nil
	}
	c := &collective{mnemonic(d.Instruction), finish}
	mask := d.source(d.Operands[len(d.Operands)-1], scalars["u32"])
	return func(t *thread) {
		t.state, t.collective, t.members, t.offer = inWarp, c, uint32(t.regs[mask]), offer(t)
		if !t.names(t.lane()) {
			fault(Undefined, "lane %d is not in its own mask, %#x", t.lane(), t.members)
		}
	}
}

func (t *thread) names(lane int) bool { return t.members>>lane&1 != 0 }

// partners yields the lanes that take part in a thread's collective.
func (t *thread) partners(yield func(int, *thread) bool) {
	warp := t.warp()
	for lane := range warp {
		if t.names(lane) && warp[lane].state != exited && !yield(lane, &warp[lane]) {
			return
		}
	}
}

func (t *thread) partnersArrived() bool {
	for _, other := range t.partners {
		if other.state != inWarp || other.members != t.members || other.collective.name != t.collective.name {
			return false
		}
	}
	return true
}

// meet finishes each collective that all its lanes have reached, and reports whether there was one.
func meet(warp []thread) (met bool) {
	for i := range warp {
		t := &warp[i]
		if t.state != inWarp || !t.partnersArrived() {
			continue
		}
		for _, other := range t.partners {
			other.collective.finish(other, warp)
			other.state = ready
		}
		met = true
	}
	return met
}

func (d *decoder) offerOf(o ptx.Operand, s scalar) func(*thread) uint64 {
	r := d.source(o, s)
	return func(t *thread) uint64 { return s.extend(t.regs[r]) }
}

// shuffles give the lane to read, from the thread's own, the operand, and the mask of a segment.
var shuffles = map[string]func(lane, b, segment int) int{
	"up":   func(lane, b, _ int) int { return lane - b },
	"down": func(lane, b, _ int) int { return lane + b },
	"bfly": func(lane, b, _ int) int { return lane ^ b },
	"idx":  func(lane, b, segment int) int { return lane&segment | b&^segment },
}

func decodeShuffle(d *decoder) step {
	s, mode := d.scalar(), d.take("up", "down", "bfly", "idx")
	pick := shuffles[mode]
	if pick == nil || s.bits != 32 {
		return nil
	}
	to, valid := d.pair(d.operand(0))
	b, c := d.source(d.operand(2), s), d.source(d.operand(3), s)
	return d.collective(d.offerOf(d.operand(1), s), func(t *thread, warp []thread) {
		lane, segment := t.lane(), int(t.regs[c]>>8&31)
		bound := lane&segment | int(t.regs[c]&31)&^segment
		from := pick(lane, int(t.regs[b]&31), segment)
		inRange := from == bound || from > bound == (mode == "up")
		if !inRange {
			from = lane
		}
		t.regs[valid], t.regs[to] = truth(inRange), undefined
		if from < len(warp) && t.names(from) && warp[from].state != exited {
			t.regs[to] = warp[from].offer
		}
	})
}

// ballot returns the lanes that offer a value, and all that take part.
func (t *thread) ballot(value uint64) (yes, all uint64) {
	for lane, other := range t.partners {
		yes |= truth(other.offer == value) << lane
		all |= 1 << lane
	}
	return yes, all
}

var votes = map[string]func(yes, all uint64) uint64{
	"all":    func(yes, all uint64) uint64 { return truth(yes == all) },
	"any":    func(yes, _ uint64) uint64 { return truth(yes != 0) },
	"uni":    func(yes, all uint64) uint64 { return truth(yes == 0 || yes == all) },
	"ballot": func(yes, _ uint64) uint64 { return yes },
}

func decodeVote(d *decoder) step {
	d.scalar()
	to, count := d.target(d.operand(0)), mustTake(d, votes)
	return d.collective(d.predicate(d.operand(1)), func(t *thread, _ []thread) { t.regs[to] = count(t.ballot(1)) })
}

func decodeMatch(d *decoder) step {
	needsAll := d.take("any", "all") == "all"
	to, same := d.pair(d.operand(0))
	return d.collective(d.offerOf(d.operand(1), d.scalar()), func(t *thread, _ []thread) {
		yes, all := t.ballot(t.offer)
		t.regs[same], t.regs[to] = truth(yes == all), yes*truth(yes == all || !needsAll)
	})
}

func decodeWarpReduction(d *decoder) step {
	s := d.scalar()
	to, combine := d.target(d.operand(0)), d.combiner(s)
	return d.collective(d.offerOf(d.operand(1), s), func(t *thread, _ []thread) {
		total := t.offer
		for _, other := range t.partners {
			if other != t {
				total = combine(total, other.offer)
			}
		}
		t.regs[to] = total
	})
}

// decodeActiveMask gives the thread alone, since nothing promises that lanes run together.
func decodeActiveMask(d *decoder) step {
	to, _ := d.sources(d.scalar(), 0)
	return func(t *thread) { t.regs[to] = 1 << t.lane() }
}
