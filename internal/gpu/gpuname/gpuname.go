// Package gpuname spells the symbols that a file's host code, its GPU code and the link step must agree on.
package gpuname

import (
	"fmt"
	"strconv"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

const (
	// Section holds an object's GPU code, and is not loaded.
	Section = ".ferry.gpu"
	// SymbolSection holds the abi.Symbol records of the objects.
	SymbolSection = "ferry_gpu_symbols"
	// Image is a variable of the host that holds the address of the abi.Image, or null.
	Image = "ferry_gpu_image"
	// Barrier is the routine that waits for the threads of a block.
	Barrier = "ferry_gpu_barrier"
	// AtomicLocks is an array of NumAtomicLocks locks, for the atomic operations that have no instruction.
	AtomicLocks = "ferry.atomic_locks"
	// ParentOf is a function from a type to the one that it extends, or to null.
	ParentOf = "ferry.parent_of"

	// TypePrefix starts the name of each variable that holds the address of the host's table of a type.
	TypePrefix = "ferry_type$"
	// CopyPrefix starts the name of each variable that holds the address of a declared variable's copy.
	CopyPrefix = "ferry_copy$"
	// LockPrefix starts the name of the lock of each critical construct.
	LockPrefix = "ferry.lock."
	// SlotPrefix starts the name of each Dispatcher.
	SlotPrefix = "ferry.slot."
	// EntryPrefix starts the name of each variable that holds the host's address of a procedure.
	EntryPrefix = "ferry_entry$"
	// CalleePrefix starts the name of each function from such an address to the GPU's, or to null. A Signature follows.
	CalleePrefix = "ferry.callee."
	// BorrowPrefix, before a construct's name, names the function with which its kernels hand on the facts of what is lent.
	BorrowPrefix = "ferry.borrow."
	// LoansPrefix, before a construct's name, names its abi.Loans.
	LoansPrefix = "ferry.loans."
	// AlonePrefix, before a construct's name, names a word of the host's that is 1 if it leads to NeedsOneThread.
	AlonePrefix = "ferry.alone."
	// NeedsOneThread is called by the routines that work only in a team of one thread.
	NeedsOneThread = "ferry_gpu_needs_one_thread"
	// JointPrefix, before a procedure's name, names its form that all the threads of a block call together.
	JointPrefix = "ferry.joint."
	// HasJointPrefix, before a procedure's name, names a function that returns 1 if that form can be used, and else 0.
	HasJointPrefix = "ferry.has_joint."
	// MathPrefix starts the names of libdevice's functions.
	MathPrefix = "__nv_"
)

const (
	// MaxThreads is the most threads that a block has.
	MaxThreads = 256
	// BlockMemory is how many bytes of a block's own memory the variables of a kernel and its procedures may take.
	BlockMemory = 32 << 10
	// NumAtomicLocks is a prime, so that elements at any stride use all the locks.
	NumAtomicLocks = 4093
	// MaxSharedBytes is the most that one variable takes of a block's own memory. A larger one is on the heap.
	MaxSharedBytes = 4 << 10
)

// escape keeps distinct texts distinct, in the characters that PTX allows.
func escape(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "$%02x", c)
		}
	}
	return out.String()
}

// Kernel names a step of one of the compute constructs of p.
func Kernel(p *ir.Proc, construct, step int) string {
	return fmt.Sprintf("ferry_%s_r%d_%d", escape(p.LinkName), construct+1, step+1)
}

// Type names the variable that identifies t.
func Type(t ir.Type) string {
	if t.Category == ir.Record {
		return TypePrefix + escape(t.Record.ID)
	}
	t.Class, t.Len = false, ir.Unknown
	return TypePrefix + escape(t.String())
}

// Dispatcher names the function from a type that extends t to the procedure in a slot of its table.
func Dispatcher(t ir.Type, slot int) string {
	return SlotPrefix + Type(t) + "." + strconv.Itoa(slot)
}

// Copy names the variable that leads to the GPU's copy of v. unit tells the file from others.
func Copy(v *ir.Var, unit string) string {
	switch {
	case v.Storage == ir.Global:
		return CopyPrefix + escape(v.LinkName)
	case v.Storage == ir.InArea && v.Area.LinkName != "":
		return CopyPrefix + escape(v.Area.LinkName+"."+strconv.FormatInt(v.Offset, 10))
	}
	return CopyPrefix + escape(v.Name+"."+unit+strconv.Itoa(int(v.At.Start)))
}

// Ambient names where a kernel leaves the facts of v for the procedures that it calls.
func Ambient(v *ir.Var, unit string) string {
	name := "ferry.ambient." + Copy(v, unit)
	if v.Storage == ir.InArea {
		// Each procedure may declare a common block in its own way.
		name += fmt.Sprintf(".%d.%d", layout.SizeOf(v), len(ir.KernelParam{Var: v}.Facts()))
	}
	return name
}

// Params names the LLVM type of the parameters of a construct's kernels, whose size the link settles.
func Params(construct string) string { return `%"ferry.params.` + construct + `"` }

// Entry names the variable that identifies p.
func Entry(p *ir.Proc) string { return EntryPrefix + escape(p.LinkName) }

// Signature spells the types of a procedure's result and arguments. If its interface is implicit, a call tells the latter.
func Signature(p *ir.Proc, args []ir.Expr) string {
	spell := func(t ir.Type) string {
		if t.Category == ir.Record {
			return escape(t.Record.Name) + "."
		}
		return fmt.Sprintf("%d$%d.", t.Category, t.Kind)
	}
	text := "."
	if p.Result != nil {
		text = spell(p.Result.Type)
	}
	for _, dummy := range p.Params {
		text += spell(dummy.Type)
	}
	for _, arg := range args {
		if p.Is(ir.Implicit) {
			text += spell(arg.Type())
		}
	}
	return text
}

// cMath lists, by their names for double, the functions of C that libdevice has.
const cMath = " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim floor " +
	"fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb modf nearbyint " +
	"nextafter pow remainder remquo rint round scalbn sin sinh sqrt tan tanh tgamma trunc y0 y1 yn "

// IsMath reports whether libdevice has the function that C calls name.
func IsMath(name string) bool {
	return strings.Contains(cMath, " "+name+" ") || strings.Contains(cMath, " "+strings.TrimSuffix(name, "f")+" ")
}

// Math returns libdevice's name for a function of C.
func Math(name string) string { return MathPrefix + name }

// Callee returns the symbol that GPU code calls for p.
func Callee(p *ir.Proc) string {
	if p.Is(ir.BindC) && p.Body == nil && IsMath(p.LinkName) {
		return Math(p.LinkName)
	}
	// An interface in Fortran may differ from the driver's, whose functions can only be called exactly as they are declared.
	if (p.LinkName == "malloc" || p.LinkName == "free") && p.Body == nil && !p.Is(ir.Library) {
		return "ferry_gpu_" + p.LinkName
	}
	return p.LinkName
}
