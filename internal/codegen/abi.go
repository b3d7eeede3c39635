package codegen

import (
	"strconv"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// passing is how the System V ABI passes or returns a value.
type passing struct {
	registers    llvm.Type // empty if it goes through memory
	attrs        string    // of the pointer, if it goes through memory
	bytes, align int64
	integer, sse int // registers used
}

// scratchBytes is the room needed to load or store whole registers.
func (p passing) scratchBytes() int64 {
	if p.bytes&(p.bytes-1) == 0 {
		return p.bytes
	}
	return layout.RoundUp(p.bytes, layout.Word)
}

func (p passing) llvmResult() llvm.Type {
	if p.registers == "" {
		return llvm.Void
	}
	return p.registers
}

func (p passing) inMemory(attr string) passing {
	p.registers, p.integer, p.sse = "", 0, 0
	p.attrs = attr + "(" + string(llvm.Bytes(p.bytes)) + ") align " + strconv.FormatInt(max(p.align, layout.Word), 10)
	return p
}

func (m machine) classify(t ir.Type, memoryAttr string) passing {
	p := passing{bytes: layout.Size(t), align: layout.Align(t)}
	switch {
	case t.Category == ir.Real:
		p.registers, p.sse = m.memoryType(t), 1
	case t.Category == ir.Character:
		p.registers, p.integer = llvm.IntType(p.bytes), 1
	case t.Category != ir.Complex && t.Category != ir.Record:
		p.registers, p.integer = m.memoryType(t), int(p.bytes+7)/8
	case p.bytes > 16 || p.bytes == 0 || p.align > layout.Word:
		return p.inMemory(memoryAttr)
	default:
		p.splitIntoWords(t)
	}
	return p
}

// splitIntoWords puts each eight bytes of a small aggregate in a vector register if they hold only reals.
func (p *passing) splitIntoWords(t ir.Type) {
	var holdsInteger [2]bool
	markIntegers(t, 0, &holdsInteger)
	var words []llvm.Type
	for i := int64(0); 8*i < p.bytes; i++ {
		word := llvm.IntType(min(p.scratchBytes(), 8))
		switch {
		case holdsInteger[i]:
			p.integer++
		case p.bytes-8*i <= 4:
			word, p.sse = "float", p.sse+1
		case p.align == 4:
			word, p.sse = "<2 x float>", p.sse+1
		default:
			word, p.sse = "double", p.sse+1
		}
		words = append(words, word)
	}
	p.registers = words[0]
	if len(words) == 2 {
		p.registers = "{" + words[0] + ", " + words[1] + "}"
	}
}

func markIntegers(t ir.Type, offset int64, words *[2]bool) {
	if t.Category != ir.Record {
		if t.Category != ir.Real && t.Category != ir.Complex && layout.Size(t) > 0 {
			words[offset/8], words[(offset+layout.Size(t)-1)/8] = true, true
		}
		return
	}
	for _, f := range t.Record.Fields {
		start := offset + layout.OffsetOf(t.Record, f)
		if f.IsIndirect() {
			words[start/8] = true
			continue
		}
		for i := range f.Shape().Size() {
			markIntegers(f.Type, start+i*layout.Size(f.Type), words)
		}
	}
}

// resultPassing says how a function returns. Strings, arrays and cells go through a first argument.
func (m machine) resultPassing(p *ir.Proc) passing {
	r := p.Result
	switch {
	case r == nil || p.ReturnsCell() || r.Rank() > 0 || hasResultLength(p):
		return passing{}
	case r.Type.Category == ir.Complex && r.Type.Kind == 10:
		return passing{registers: m.memoryType(r.Type), bytes: 32, align: 16}
	}
	how := m.classify(r.Type, "sret")
	if how.registers == "" {
		how.attrs = "sret(" + string(llvm.Bytes(how.bytes)) + ")"
	}
	return how
}

func hasResultLength(p *ir.Proc) bool {
	return p.Result.Type.Category == ir.Character && !p.ReturnsCell() && !p.Is(ir.BindC)
}

// freeRegisters counts the argument registers that are left.
type freeRegisters struct {
	machine
	integer, sse int
}

func (m machine) registersAfter(p *ir.Proc, returned passing) *freeRegisters {
	free := &freeRegisters{machine: m, integer: 6, sse: 8}
	if p.Result != nil && returned.registers == "" {
		free.integer--
		if hasResultLength(p) {
			free.integer--
		}
	}
	return free
}

// take passes the next value. An aggregate is never split between registers and the stack.
func (free *freeRegisters) take(t ir.Type) passing {
	how := free.classify(t, "byval")
	aggregate := t.Category == ir.Record || t.Category == ir.Complex
	if aggregate && (how.integer > max(free.integer, 0) || how.sse > max(free.sse, 0)) {
		how = how.inMemory("byval")
	}
	free.integer -= how.integer
	free.sse -= how.sse
	return how
}

func (g *gen) loadRegisters(how passing, address llvm.Value) llvm.Value {
	return g.Emit(how.registers, "load #, #, align 1", how.registers, address)
}

func (g *gen) storeRegisters(v, address llvm.Value) { g.Do("store #, #, align 1", v, address) }

// takesDescriptor reports whether a dummy that is not a cell is passed as a descriptor.
func takesDescriptor(p *ir.Proc, dummy *ir.Var) bool {
	assumed := dummy.Form == ir.AssumedShape || dummy.Form == ir.AssumedRank || p.Is(ir.BindC) && dummy.Is(ir.AssumedLen)
	return !dummy.IsIndirect() && (assumed || dummy.Type.Class)
}

// descriptorRank is 0 for a dummy that declares its own shape: only its first element is described.
func descriptorRank(dummy *ir.Var) int {
	if dummy.Form == ir.AssumedShape {
		return dummy.Rank()
	}
	return 0
}

func hasHiddenLength(p *ir.Proc, dummy *ir.Var) bool {
	if dummy.Type.Category != ir.Character || p.Is(ir.BindC) || takesDescriptor(p, dummy) {
		return false
	}
	return !dummy.Is(ir.DeferredLen)
}
