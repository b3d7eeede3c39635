package asynchronous

import (
	"fmt"

	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/mpi"
)

// wrap sends a call written for mpif.h through the wrapper that the modules use, which takes any section in place.
func (c *checker) wrap(call *ir.Call) {
	ref, direct := call.Callee.(*ir.ProcRef)
	if !c.WrapMPI || !direct || !ref.Proc.Is(ir.Implicit) || ref.Proc.Result != nil || c.definition(call) != nil {
		return
	}
	if wrapper := mpi.Wrapper(ref.Proc.LinkName); wrapper != nil && len(wrapper.Params) == len(call.Args) {
		call.Callee = ir.RefProc(ref.At, wrapper)
	}
}

// buffer makes sure that an MPI routine gets no temporary for an argument that it keeps, and returns what to pass.
func (c *checker) buffer(routine string, dummy *ir.Var, arg ir.Expr) ir.Expr {
	switch {
	case ir.IsConstant(arg):
		return static(arg)
	case !isStored(arg):
		c.log.Error(arg.Span(), "'%s' goes on using this argument after it returns, when the temporary that holds it is gone", routine).
			Help("assign it to a variable that lives until the transfer is complete")
	case !mayBePacked(dummy, arg):
	case hasGaps(arg) || ir.Contains(arg, isImpureCall):
		c.log.Error(arg.Span(), "'%s' goes on using this section after it returns, but would get a temporary copy of it", routine).
			Help("pass a contiguous array")
	default:
		c.guard(arg, fmt.Sprintf("'%s' is not contiguous, so '%s' would go on using a temporary copy after it returns",
			ir.Spelling(arg), routine))
	}
	return arg
}

// guard ends the program before the call if an array turns out not to be contiguous.
func (c *checker) guard(array ir.Expr, message string) {
	where := ir.At(array.Span())
	test := &ir.If{Where: where, Cond: ir.Negate(ir.Ask(ir.IsContiguous, array)), Then: []ir.Stmt{ir.Fail(array.Span(), message)}}
	if ir.IsCell(array) {
		test = &ir.If{Where: where, Cond: ir.Ask(ir.HasData, array), Then: []ir.Stmt{test}}
	}
	c.guards = append(c.guards, test)
}

// wrappedBuffer warns of a temporary for a dummy that p hands to a transfer, and returns what to pass.
// It is no error, since p may also wait for the transfer. The call sees the dummy as declared.
func (c *checker) wrappedBuffer(p *ir.Proc, dummy, declared *ir.Var, arg ir.Expr) ir.Expr {
	var problem string
	switch {
	case ir.IsConstant(arg):
		return static(arg)
	case !isStored(arg):
		problem = "gets a temporary"
	case !mayBePacked(declared, arg):
		return arg
	case hasGaps(arg):
		problem = "gets a temporary copy"
	default:
		problem = "gets a temporary copy if this array is not contiguous"
	}
	c.log.Warning(diag.WNonblockingTemporary, arg.Span(), "'%s' hands its argument '%s' to a nonblocking transfer, but %s", p.Name, dummy.Name, problem).
		Help("the temporary is gone when '%s' returns; pass a variable that is contiguous, or give '%s' an assumed shape", p.Name, dummy.Name)
	return arg
}

// static returns a constant as a named one, whose storage lasts.
func static(value ir.Expr) ir.Expr {
	if _, null := value.(*ir.Null); null {
		return value
	}
	v := &ir.Var{Name: "buffer", At: value.Span(), Type: value.Type(), Storage: ir.Constant, Init: value}
	for _, extent := range value.Shape() {
		v.Dims = append(v.Dims, ir.Dim{Upper: ir.I64(extent)})
	}
	return ir.Ref(value.Span(), v)
}

// isStored reports whether an argument has storage of its own.
func isStored(arg ir.Expr) bool {
	if call, ok := arg.(*ir.Call); ok {
		return call.Iface().Result.Is(ir.IsPointer)
	}
	return ir.IsDesignator(arg) && !ir.HasVectorSubscript(arg)
}

func isImpureCall(e ir.Expr) bool {
	call, ok := e.(*ir.Call)
	return ok && !call.Iface().Is(ir.Pure)
}

// mayBePacked reports whether the dummy needs adjacent elements, which the argument is not sure to have.
func mayBePacked(dummy *ir.Var, arg ir.Expr) bool {
	if call, ok := arg.(*ir.Call); ok && call.Iface().Result.Is(ir.Contiguous) {
		return false
	}
	return !dummy.IsIndirect() && dummy.IsPacked() && !ir.IsSimplyContiguous(arg)
}

// hasGaps reports whether a section is sure not to be contiguous, unless a size that is not constant turns out to be 1.
// That is so of a row, and of a first dimension with a step.
func hasGaps(arg ir.Expr) bool {
	section, ok := arg.(*ir.Index)
	if size := arg.Shape().Size(); !ok || size == 0 || size == 1 || !ir.IsWholeArray(section.Base) || !ir.Named(section.Base).IsPacked() {
		return false
	}
	first := section.Subs[0]
	if step, constant := ir.IntValue(first.Step); first.Index == nil {
		return constant && step != 1 && arg.Shape()[0] != 1
	}
	return section.Base.Shape()[0] > 1
}
