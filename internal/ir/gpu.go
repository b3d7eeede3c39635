package ir

// HostOnly marks a procedure with DEVICE_TYPE(HOST).
const HostOnly ProcAttr = 1 << 14

// LaneRoutine marks ROUTINE GANG, WORKER or VECTOR, whose loops the lanes of the caller's gang may share.
const LaneRoutine ProcAttr = 1 << 13

// HasHostForm marks a procedure that looks for a device's copies of variables, or calls one that does, only
// in case another file's device code calls it. When optimizing it gets a second form, which does not.
const HasHostForm ProcAttr = 1 << 12

// StaysOnHost marks a procedure that may call such second forms.
const StaysOnHost ProcAttr = 1 << 11

// Launch is what the host does to run an Offload on a GPU: Setup, and then a call
// of the runtime with Record, the Address of an abi.Launch.
type Launch struct {
	Setup  []Stmt
	Record Expr
}

// GPUCode is what a unit has for a GPU besides its procedures.
type GPUCode struct {
	Kernels []*Kernel
	// Ambient has the variables that procedures use and are not passed, such as those of
	// a host. Each has the name of the place where a kernel leaves its facts for them.
	Ambient map[*Var]string
	// Shared has, for each kernel or procedure that all the threads of a block run together, the
	// locals of which the block has one copy. The threads declare them together.
	Shared map[*Proc]map[*Var]bool
	// Resident has those of them that are in the block's own memory, however large.
	Resident map[*Var]bool
}

// Kernel is an entry point of GPU code. Every thread of the grid runs the body of its Proc, which has no dummies.
type Kernel struct {
	*Proc
	Construct string // the name that the link knows it by
	Threads   int64  // the most that a block has
	Params    []KernelParam
	// Placed has the locals whose storage the host provides, each with the offset of its address
	// among the parameters. Declaring one leaves its contents alone.
	Placed map[*Var]int64
	// ReadOnly has the Params whose data nothing changes while the kernel runs.
	ReadOnly map[*Var]bool
}

// KernelParam is a variable that a kernel gets from the host. From Offset on, the block of
// parameters has a word for each of its Facts and then its bytes if it is Inline, or a descriptor if its rank is assumed.
type KernelParam struct {
	Var    *Var
	Offset int64
	Inline bool
	// Ambient says that it is for the procedures that the kernel calls, and not for the kernel's own use.
	Ambient bool
}

// Fact is a Question about a variable, and a dimension counted from 0 if that needs one.
type Fact struct {
	What Question
	Dim  int
}

// Facts lists what a kernel must be told of the variable, since its declaration does not say.
func (p KernelParam) Facts() (facts []Fact) {
	v := p.Var
	add := func(needed bool, what Question, dim int) {
		if needed {
			facts = append(facts, Fact{what, dim})
		}
	}
	add(!p.Inline, AddressOf, 0)
	add(v.Is(Optional), IsPresent, 0)
	add(v.Type.Class || v.Type.Category == Unlimited || v.Type.Category == Character && v.Type.Len == Unknown, ElemBytesOf, 0)
	add(v.Type.Class, TypeTableOf, 0)
	for d, extent := range v.Shape() {
		_, constant := v.Dims[d].ConstantLower()
		add(!constant || v.Form == Deferred, LowerOf, d)
		add(extent == Unknown, ExtentOf, d)
		add(!v.IsPacked(), StrideOf, d)
	}
	return facts
}

// Narrowed converts an integer that is known to fit to the kind of t, so that widening it again costs nothing.
func Narrowed(t Type, e Expr) Expr {
	if t.Kind >= e.Type().Kind {
		return As(t, e)
	}
	return MathCall(e.Span(), "narrow", t, e)
}

// IsWide reports whether t is a real or complex type that a GPU can hold but not compute with.
func (t Type) IsWide() bool { return (t.Category == Real || t.Category == Complex) && t.Kind > 8 }
