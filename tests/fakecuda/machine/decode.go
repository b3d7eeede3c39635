package machine

import (
	"math"
	"slices"
	"strings"

	"ferry/tests/fakecuda/ptx"
)

// A register is an index into a call's registers. Constants have registers too.
// The bits above an instruction's width may hold anything.
type register int32

// alwaysTrue is the guard of an instruction that has none.
const alwaysTrue register = 0

type step func(*thread)

type instruction struct {
	run    step
	guard  register
	skipIf uint8
}

// A scalar is a fundamental type.
type scalar struct {
	class byte // b, u, s, f or p
	bits  uint
}

var scalars = map[string]scalar{
	"pred": {'p', 1}, "f32": {'f', 32}, "f64": {'f', 64},
	"b8": {'b', 8}, "b16": {'b', 16}, "b32": {'b', 32}, "b64": {'b', 64},
	"u8": {'u', 8}, "u16": {'u', 16}, "u32": {'u', 32}, "u64": {'u', 64},
	"s8": {'s', 8}, "s16": {'s', 16}, "s32": {'s', 32}, "s64": {'s', 64},
}

func (s scalar) signed() bool { return s.class == 's' }
func (s scalar) real() bool   { return s.class == 'f' }
func (s scalar) mask() uint64 { return math.MaxUint64 >> ((64 - s.bits) & 63) }

// extend widens a value of the type to 64 bits.
func (s scalar) extend(v uint64) uint64 {
	spare := (64 - s.bits) & 63
	if s.class == 's' {
		return uint64(int64(v<<spare) >> spare)
	}
	return v << spare >> spare
}

// ordered maps an integer of the type to an unsigned one with the same order.
func (s scalar) ordered(v uint64) uint64 {
	if v <<= (64 - s.bits) & 63; s.class == 's' {
		return v ^ 1<<63
	}
	return v
}

// A decoder translates the instructions of one function.
type decoder struct {
	f         *Function
	variables map[*ptx.Variable]register
	constants map[uint64]register
	specials  map[string]register

	*ptx.Instruction
	unread []string // the modifiers that nothing has asked about
}

func decode(f *Function) {
	d := decoder{f: f, variables: map[*ptx.Variable]register{}, constants: map[uint64]register{}, specials: map[string]register{}}
	d.constant(1) // alwaysTrue
	for i := range f.Body {
		d.Instruction, d.unread = &f.Body[i], slices.Clone(f.Body[i].Modifiers)
		in := instruction{guard: alwaysTrue}
		if d.Guard != nil {
			if in.guard = d.source(*d.Guard, scalars["pred"]); d.Guard.Negated {
				in.skipIf = 1
			}
		}
		if decodeOpcode := opcodes[d.Opcode]; decodeOpcode != nil {
			in.run = decodeOpcode(&d)
		}
		if in.run == nil || len(d.unread) > 0 {
			d.unknown()
		}
		f.code = append(f.code, in)
	}
	f.code = append(f.code, instruction{run: (*thread).leave})
}

func mnemonic(in *ptx.Instruction) string {
	return strings.Join(append([]string{in.Opcode}, in.Modifiers...), ".")
}

func (d *decoder) unknown() {
	ptx.Fail(d.Line, "the stand-in does not know this form of %s", mnemonic(d.Instruction))
}

// take removes and returns the first modifier that is one of those given, or "".
func (d *decoder) take(names ...string) string {
	return d.takeIf(func(m string) bool { return slices.Contains(names, m) })
}

func (d *decoder) has(name string) bool { return d.take(name) != "" }

func (d *decoder) takeIf(match func(string) bool) string {
	i := slices.IndexFunc(d.unread, match)
	if i < 0 {
		return ""
	}
	name := d.unread[i]
	d.unread = slices.Delete(d.unread, i, i+1)
	return name
}

// takeFrom removes the first modifier that a table lists, and returns its row.
func takeFrom[T any](d *decoder, table map[string]T) (row T, found bool) {
	row, found = table[d.takeIf(func(m string) bool { _, ok := table[m]; return ok })]
	return row, found
}

func mustTake[T any](d *decoder, table map[string]T) T {
	row, found := takeFrom(d, table)
	if !found {
		d.unknown()
	}
	return row
}

func (d *decoder) scalar() scalar { return mustTake(d, scalars) }

func (d *decoder) newRegister(value uint64) register {
	d.f.registers = append(d.f.registers, value)
	return register(len(d.f.registers) - 1)
}

func (d *decoder) constant(value uint64) register {
	r, ok := d.constants[value]
	if !ok {
		r = d.newRegister(value)
		d.constants[value] = r
	}
	return r
}

// computed returns a register that is set at the start of each call.
func (d *decoder) computed(value func(*thread) uint64) register {
	r := d.newRegister(undefined)
	d.f.setup = append(d.f.setup, func(t *thread) { t.regs[r] = value(t) })
	return r
}

func (d *decoder) special(name string, value func(*thread) uint64) register {
	r, ok := d.specials[name]
	if !ok {
		r = d.computed(value)
		d.specials[name] = r
	}
	return r
}

func (d *decoder) operand(i int) ptx.Operand {
	if i >= len(d.Operands) {
		d.unknown()
	}
	return d.Operands[i]
}

func (d *decoder) target(o ptx.Operand) register {
	if o.Name == "_" {
		return d.newRegister(undefined)
	}
	if o.Variable == nil || o.Variable.Space != "reg" {
		ptx.Fail(d.Line, "%s needs a register in place of %q", mnemonic(d.Instruction), o.Name)
	}
	r, ok := d.variables[o.Variable]
	if !ok {
		r = d.newRegister(undefined)
		d.variables[o.Variable] = r
	}
	return r
}

// source returns the register that holds an operand's value.
func (d *decoder) source(o ptx.Operand, s scalar) register {
	switch {
	case o.Kind == ptx.Double && s == scalars["f32"]:
		return d.constant(uint64(math.Float32bits(float32(math.Float64frombits(o.Value)))))
	case o.Kind == ptx.Single && s == scalars["f64"]:
		return d.constant(math.Float64bits(float64(math.Float32frombits(uint32(o.Value)))))
	case o.Kind == ptx.Name:
		return d.named(o)
	case o.Kind > ptx.Name:
		d.unknown()
	}
	return d.constant(o.Value)
}

// named returns a register, or the address of a name within its own space.
func (d *decoder) named(o ptx.Operand) register {
	m, v := d.f.Module, o.Variable
	if v == nil {
		v = m.shared[o.Name]
	}
	switch offset, inFrame := d.f.offsets[v]; {
	case specialRegisters[o.Name] != nil:
		return d.special(o.Name, specialRegisters[o.Name])
	case v == nil:
		return d.constant(m.addressOf(o.Name, d.Line) + o.Value)
	case v.Space == "reg":
		return d.target(o)
	case v.Space == "shared":
		d.f.sharedUsed[v] = true
		return d.constant(m.sharedOffset(v) + o.Value)
	case inFrame:
		return d.computed(func(t *thread) uint64 { return uint64(t.base+offset) + o.Value })
	}
	return d.constant(uint64(d.f.ParamOffsets[slices.Index(d.f.Params, v)]) + o.Value)
}

// sources decodes an instruction that has one result and n arguments of one type.
func (d *decoder) sources(s scalar, n int) (to register, from [4]register) {
	if len(d.Operands) != n+1 {
		d.unknown()
	}
	for i := range n {
		from[i] = d.source(d.Operands[i+1], s)
	}
	return d.target(d.Operands[0]), from
}

func (d *decoder) unary(s scalar, op func(a uint64) uint64) step {
	to, from := d.sources(s, 1)
	a := from[0]
	return func(t *thread) { t.regs[to] = op(t.regs[a]) }
}

func (d *decoder) binary(s scalar, op func(a, b uint64) uint64) step {
	to, from := d.sources(s, 2)
	a, b := from[0], from[1]
	return func(t *thread) { r := t.regs; r[to] = op(r[a], r[b]) }
}

func (d *decoder) ternary(s scalar, op func(a, b, c uint64) uint64) step {
	to, from := d.sources(s, 3)
	a, b, c := from[0], from[1], from[2]
	return func(t *thread) { r := t.regs; r[to] = op(r[a], r[b], r[c]) }
}

// elements returns the parts of a vector, or the operand alone.
func elements(o ptx.Operand) []ptx.Operand {
	if o.Kind == ptx.Vector {
		return o.List
	}
	return []ptx.Operand{o}
}

// pair decodes a result of the form p or p|q.
func (d *decoder) pair(o ptx.Operand) (first, second register) {
	if o.Kind == ptx.Vector {
		return d.target(o.List[0]), d.target(o.List[1])
	}
	return d.target(o), d.special("_", func(*thread) uint64 { return undefined })
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
