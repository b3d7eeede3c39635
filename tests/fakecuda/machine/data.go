package machine

import (
	"math"
	"strings"
	"unsafe"

	"ferry/tests/fakecuda/ptx"
)

func (d *decoder) sourceList(o ptx.Operand, s scalar) (list []register) {
	for _, e := range elements(o) {
		list = append(list, d.source(e, s))
	}
	return list
}

func (d *decoder) targetList(o ptx.Operand) (list []register) {
	for _, e := range elements(o) {
		list = append(list, d.target(e))
	}
	return list
}

func decodeMove(d *decoder) step {
	s := d.scalar()
	to := d.targetList(d.operand(0))
	if isClock(d.operand(1)) {
		return func(t *thread) { t.block.device.clock += 1000; t.regs[to[0]] = t.block.device.clock }
	}
	from := d.sourceList(d.operand(1), s)
	part := scalar{'b', s.bits / uint(max(len(to), len(from)))}
	switch {
	case len(to) > 1:
		return func(t *thread) {
			whole := t.regs[from[0]]
			for i, r := range to {
				t.regs[r] = whole >> (uint(i) * part.bits)
			}
		}
	case len(from) > 1:
		return func(t *thread) {
			var whole uint64
			for i, r := range from {
				whole |= part.extend(t.regs[r]) << (uint(i) * part.bits)
			}
			t.regs[to[0]] = whole
		}
	}
	a, b := to[0], from[0]
	return func(t *thread) { t.regs[a] = t.regs[b] }
}

// ordering takes the modifiers of the memory model, which one core satisfies by
// itself. It reports whether a thread may be waiting for another with this access.
func (d *decoder) ordering() bool {
	d.take("cta", "cluster", "gpu", "sys")
	return d.take("volatile", "relaxed", "acquire", "release", "acq_rel", "sc") != ""
}

func decodeFence(d *decoder) step {
	d.ordering()
	d.has("gl")
	return func(*thread) {}
}

// access decodes the address operand of an instruction, with its space.
func (d *decoder) access(o ptx.Operand, bytes uint, write bool) *access {
	if o.Kind != ptx.Address || len(o.List) != 1 {
		d.unknown()
	}
	d.take("nc", "weak", "ca", "cg", "cs", "lu", "cv", "wb", "wt")
	d.takeIf(func(m string) bool { return strings.HasPrefix(m, "L1::") || strings.HasPrefix(m, "L2::") })
	a := &access{space: genericSpace, mask: math.MaxUint64, bytes: uint64(bytes), write: write}
	if s, found := takeFrom(d, spaceNames); found {
		a.space = s
	}
	base := o.List[0]
	a.offset, base.Value = base.Value, 0
	offset, inFrame := d.f.offsets[base.Variable]
	if a.space == paramSpace && (inFrame || !d.f.Kernel) {
		a.space = localSpace
	}
	switch {
	case inFrame && a.space == localSpace:
		a.base = d.special("frame", func(t *thread) uint64 { return uint64(t.base) })
		a.offset += uint64(offset)
	case a.space == genericSpace && base.Kind == ptx.Name:
		a.base = d.genericAddress(base)
	default:
		a.base = d.source(base, scalars["u64"])
	}
	if v := base.Variable; v != nil && v.Space == "reg" && v.Elem == 4 {
		a.mask = math.MaxUint32
	}
	return a
}

// genericAddress returns a register, or the generic address of a name.
func (d *decoder) genericAddress(o ptx.Operand) register {
	r, v := d.named(o), o.Variable
	if v == nil {
		v = d.f.Module.shared[o.Name]
	}
	if v == nil || v.Space == "reg" {
		return r
	}
	s := spaceNames[v.Space]
	return d.computed(func(t *thread) uint64 { return t.window(s) + t.regs[r] })
}

func decodeLoad(d *decoder) step {
	s, polls := d.scalar(), d.ordering()
	d.take("v2", "v4", "v8")
	to, bytes := d.targetList(d.operand(0)), s.bits/8
	a := d.access(d.operand(1), bytes*uint(len(to)), false)
	if r := to[0]; len(to) == 1 && !polls {
		return func(t *thread) { t.regs[r] = s.extend(load(a.locate(t), bytes)) }
	}
	return func(t *thread) {
		p := a.locate(t)
		for i, r := range to {
			t.regs[r] = s.extend(load(unsafe.Add(p, uint(i)*bytes), bytes))
		}
		if polls {
			t.yield()
		}
	}
}

func decodeStore(d *decoder) step {
	s := d.scalar()
	d.ordering()
	d.take("v2", "v4", "v8")
	from, bytes := d.sourceList(d.operand(1), s), s.bits/8
	a := d.access(d.operand(0), bytes*uint(len(from)), true)
	return func(t *thread) {
		p := a.locate(t)
		for i, r := range from {
			store(unsafe.Add(p, uint(i)*bytes), bytes, t.regs[r])
		}
	}
}

func decodeAddressCast(d *decoder) step {
	fromGeneric, s := d.has("to"), mustTake(d, spaceNames)
	to, from := d.sources(d.scalar(), 1)
	if s == paramSpace && !d.f.Kernel {
		s = localSpace
	}
	if fromGeneric {
		return func(t *thread) { t.regs[to] = t.regs[from[0]] - t.window(s) }
	}
	return func(t *thread) { t.regs[to] = t.regs[from[0]] + t.window(s) }
}

func decodeSpaceTest(d *decoder) step {
	s := mustTake(d, spaceNames)
	return d.unary(scalars["u64"], func(a uint64) uint64 { return truth(space(a>>spaceShift) == s) })
}

// combiner takes the operation of an atomic or of a reduction across a warp.
func (d *decoder) combiner(s scalar) func(old, b uint64) uint64 {
	switch name := d.take("add", "min", "max", "and", "or", "xor", "exch", "inc", "dec"); {
	case name == "add" && s == scalars["f64"]:
		return func(old, b uint64) uint64 { return math.Float64bits(s.value(old) + s.value(b)) }
	case name == "add" && s.real():
		return func(old, b uint64) uint64 {
			return s.flush(s.round(s.value(s.flush(old))+s.value(s.flush(b)), nearest))
		}
	case name == "exch":
		return func(_, b uint64) uint64 { return b }
	case name == "inc":
		return func(old, b uint64) uint64 { return (old + 1) * truth(old < s.extend(b)) }
	case name == "dec":
		return func(old, b uint64) uint64 { return min(old-1, s.extend(b)) }
	case name == "" || s.real():
		d.unknown()
		return nil
	default:
		return integerOperation(name, s)
	}
}

func decodeAtomic(d *decoder) step {
	s := d.scalar()
	d.ordering()
	bytes, first, to := s.bits/8, 0, d.newRegister(undefined)
	if d.Opcode == "atom" {
		first, to = 1, d.target(d.operand(0))
	}
	a, b := d.access(d.operand(first), bytes, true), d.source(d.operand(first+1), s)
	var update func(t *thread, old uint64) uint64
	if d.has("cas") {
		c := d.source(d.operand(first+2), s)
		update = func(t *thread, old uint64) uint64 {
			if old == t.regs[b]&s.mask() {
				return t.regs[c]
			}
			t.yield()
			return old
		}
	} else {
		combine := d.combiner(s)
		update = func(t *thread, old uint64) uint64 { return combine(old, t.regs[b]) }
	}
	return func(t *thread) {
		if a.space == genericSpace && space(t.regs[a.base]>>spaceShift) == localSpace {
			fault(IllegalAddress, "an atomic operation cannot act on a thread's stack")
		}
		p := a.locate(t)
		old := load(p, bytes)
		store(p, bytes, update(t, old))
		t.regs[to] = old
	}
}
