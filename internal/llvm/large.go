package llvm

// Enormous is the attribute of a function on which some of LLVM's passes would spend too long, unless its options forbid them.
const Enormous = `"ferry-enormous"`

// Unwieldy is the attribute of a function on which any optimization would take too long. No pass runs on text that has it.
const Unwieldy = `"ferry-unwieldy"`

// The bytes of text from which blocks are kept short, since LLVM's cost grows with the square of a block's length.
const (
	longFunction = 512 << 10
	longBlock    = 32 << 10
)

// ManyOperands is the count of parameters, or of a call's arguments, that makes a function enormous.
const ManyOperands = 768

// CountOperands notes the count of the function's parameters, or of a call's arguments, unless the callee is to be inlined.
func (f *Func) CountOperands(n int) { f.operands = max(f.operands, n) }

// IsEnormous reports whether the function has very many parameters or arguments, or LimitBlock has found it very long or has left a long block in a loop.
func (f *Func) IsEnormous() bool {
	return !f.Module.Unoptimized && (f.limited || f.operands > ManyOperands)
}

// IsEnormousOnGPU is IsEnormous for a function whose blocks are left whole.
func (f *Func) IsEnormousOnGPU() bool { return len(f.body) > 3*longFunction }

// MayInline has LimitBlock count a call as the statements that may take its place.
func (f *Func) MayInline() {
	const likelyBytes = 1 << 10
	f.inlined += likelyBytes
}

// length is that of the text so far, with what may be inlined.
func (f *Func) length() int { return len(f.body) + f.inlined }

// LimitBlock starts another block if this one is very long. When optimizing, a loop stays whole, to be vectorized.
func (f *Func) LimitBlock(inLoop bool) {
	if f.length()-f.blockStart <= longBlock || !f.Reachable() || f.current == "entry" {
		return
	}
	if f.Module.Unoptimized {
		f.Start(f.NewBlock())
		return
	}
	long := f.length() >= longFunction
	if !long && !f.KeepsBlocksShort {
		return
	}
	f.limited = f.limited || long || inLoop
	if inLoop {
		return
	}
	// This branch is no instruction, and no pass looks into it.
	next := f.NewBlock()
	f.End(`callbr void asm sideeffect "", ""() nounwind memory(inaccessiblemem: readwrite) to label # []`, next)
	f.Start(next)
}
