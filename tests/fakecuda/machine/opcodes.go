package machine

import "ferry/tests/fakecuda/ptx"

// opcodes has a decoder for each instruction, which returns nil for a form that it does not know.
var opcodes = map[string]func(*decoder) step{
	"mov": decodeMove, "ld": decodeLoad, "ldu": decodeLoad, "st": decodeStore,
	"cvta": decodeAddressCast, "isspacep": decodeSpaceTest, "atom": decodeAtomic, "red": decodeAtomic,
	"membar": decodeFence, "fence": decodeFence,

	"add": byType(decodeAdd, decodeReal), "sub": byType(decodeAdd, decodeReal),
	"mul": byType(decodeMultiply, decodeReal), "mad": byType(decodeMultiply, decodeReal),
	"div": byType(decodeDivide, decodeReal), "rem": byType(decodeDivide, nil),
	"abs": byType(decodeSign, decodeReal), "neg": byType(decodeSign, decodeReal),
	"min": byType(decodeExtreme, decodeReal), "max": byType(decodeExtreme, decodeReal),
	"addc": byType(decodeAdd, nil), "subc": byType(decodeAdd, nil), "madc": byType(decodeMultiply, nil),

	"fma": realOnly, "rcp": realOnly, "sqrt": realOnly, "rsqrt": realOnly, "copysign": realOnly,
	"sin": realOnly, "cos": realOnly, "lg2": realOnly, "ex2": realOnly, "tanh": realOnly,

	"and": bitwise, "or": bitwise, "xor": bitwise, "not": bitwise, "shl": bitwise, "shr": bitwise, "shf": bitwise,
	"popc": bitwise, "clz": bitwise, "brev": bitwise, "bfind": bitwise, "bfe": bitwise, "bfi": bitwise,
	"prmt": bitwise, "szext": bitwise, "bmsk": bitwise,

	"cvt": decodeConvert, "setp": decodeCompare, "selp": decodeSelect, "testp": decodeClassTest,

	"bra": decodeBranch, "brx": decodeIndexedBranch, "call": decodeCall,
	"ret":  func(d *decoder) step { d.has("uni"); return (*thread).leave },
	"exit": func(*decoder) step { return (*thread).exit },
	"trap": func(*decoder) step { return func(*thread) { fault(Trap, "the kernel trapped") } },

	"alloca": decodeAlloca, "stacksave": decodeStackSave, "stackrestore": decodeStackRestore,
	"nanosleep": func(d *decoder) step { d.scalar(); return (*thread).yield },

	"bar": decodeBarrier, "barrier": decodeBarrier, "shfl": decodeShuffle, "vote": decodeVote,
	"match": decodeMatch, "redux": decodeWarpReduction, "activemask": decodeActiveMask,
}

var (
	realOnly = byType(nil, decodeReal)
	bitwise  = byType(decodeBitwise, nil)
)

func byType(integer, real func(*decoder, scalar) step) func(*decoder) step {
	return func(d *decoder) step {
		if half, packed := takeFrom(d, packedPairs); packed {
			return decodePacked(d, half)
		}
		switch s := d.scalar(); {
		case s.real() && real != nil:
			return real(d, s)
		case !s.real() && integer != nil:
			return integer(d, s)
		}
		return nil
	}
}

var specialRegisters = func() map[string]func(*thread) uint64 {
	below := func(t *thread) uint64 { return 1<<t.lane() - 1 }
	table := map[string]func(*thread) uint64{
		"WARP_SZ":      func(*thread) uint64 { return WarpSize },
		"%laneid":      func(t *thread) uint64 { return uint64(t.lane()) },
		"%warpid":      func(t *thread) uint64 { return uint64(t.index / WarpSize) },
		"%nsmid":       func(*thread) uint64 { return Multiprocessors },
		"%smid":        func(t *thread) uint64 { return uint64(t.block.number % Multiprocessors) },
		"%lanemask_eq": func(t *thread) uint64 { return below(t) + 1 },
		"%lanemask_lt": below,
		"%lanemask_le": func(t *thread) uint64 { return below(t)<<1 | 1 },
		"%lanemask_ge": func(t *thread) uint64 { return ^below(t) },
		"%lanemask_gt": func(t *thread) uint64 { return ^below(t) << 1 },

		"%dynamic_smem_size": func(t *thread) uint64 { return uint64(t.block.launch.SharedBytes) },
	}
	for i, axis := range []string{".x", ".y", ".z"} {
		table["%tid"+axis] = func(t *thread) uint64 { return uint64(t.position[i]) }
		table["%ntid"+axis] = func(t *thread) uint64 { return uint64(t.block.launch.Block[i]) }
		table["%ctaid"+axis] = func(t *thread) uint64 { return uint64(t.block.position[i]) }
		table["%nctaid"+axis] = func(t *thread) uint64 { return uint64(t.block.launch.Grid[i]) }
	}
	return table
}()

func isClock(o ptx.Operand) bool {
	return o.Name == "%clock" || o.Name == "%clock64" || o.Name == "%globaltimer"
}
