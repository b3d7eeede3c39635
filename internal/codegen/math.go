package codegen

import (
	"strings"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/llvm"
)

// llvmMath lists the C functions that LLVM 19 has an intrinsic of the same name for.
var llvmMath = map[string]bool{
	"sqrt": true, "fabs": true, "copysign": true, "floor": true, "ceil": true, "trunc": true, "round": true,
	"rint": true, "nearbyint": true, "fma": true,
	"sin": true, "cos": true, "exp": true, "exp2": true, "log": true, "log2": true, "log10": true, "pow": true,
}

// pureMath promises that a math function has no effect that Fortran can see. It may set errno.
const pureMath = "nounwind willreturn nosync nofree speculatable memory(none)"

func (g *gen) math(e *ir.Operation) llvm.Value {
	t := e.Args[0].Type()
	args := make([]llvm.Value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = g.scalar(arg)
	}
	if e.Name == "freeze" {
		return g.Emit(args[0].Type, "freeze #", args[0])
	}
	if e.Name == "opaque" {
		return g.opaque(args[0])
	}
	if e.Name == "anchor" {
		g.anchor()
		return args[0]
	}
	if t.Category != ir.Integer {
		return g.mathFunction(e.Name, t, e.Of, args...)
	}
	if e.Name == "narrow" {
		return g.Cast("trunc nsw", args[0], g.memoryType(e.Of))
	}
	if e.Name == "abs" || e.Name == "ctlz" || e.Name == "cttz" {
		args = append(args, llvm.Bool(false))
	}
	result := g.Intrinsic(e.Name+"."+args[0].Type.Suffix(), args[0].Type, args...)
	return g.convert(result, t, e.Of)
}

// opaque returns an integer or an address, of which LLVM is to know nothing.
func (g *gen) opaque(v llvm.Value) llvm.Value {
	return g.Emit(v.Type, `call # asm "", "=r,0"(#) nounwind willreturn memory(none)`, v.Type, v)
}

// mathFunction calls the form of a C function that suits operands of type t.
func (g *gen) mathFunction(name string, t, result ir.Type, args ...llvm.Value) llvm.Value {
	form := realTypes[t.Kind]
	if t.Category == ir.Complex && g.gpu && t.Kind == 4 {
		return g.inDoublePrecision(name, t, result, args)
	}
	if t.Category == ir.Complex {
		return g.complexFunction("c"+strings.Replace(name, "fabs", "abs", 1)+form.cc, t, result, args)
	}
	symbol, attrs := name+form.cc, pureMath
	// LLVM would call the long double functions for fp128.
	if llvmMath[name] && (t.Kind != 16 || name == "fabs" || name == "copysign") {
		symbol, attrs = "llvm."+name+"."+args[0].Type.Suffix(), ""
	}
	if g.gpu && !gpuInstructions[name] {
		symbol, attrs = gpuname.Math(name+form.cc), pureMath
	}
	returned := args[0].Type.Of(g.memoryType(result))
	callee := g.Declare(symbol, returned, args, attrs)
	flags := ""
	if result.Category == ir.Real {
		flags = g.realFlags(false)
	}
	variants := g.vectorVariants(name, symbol, t, len(args))
	if variants != "" && len(g.groups) > 0 {
		g.callsVectorMath[g.owner] = true
	}
	return g.Emit(returned, "call# # $(#) #", flags, returned, callee, llvm.Join(args), variants)
}

func (g *gen) complexFunction(symbol string, t, result ir.Type, operands []llvm.Value) llvm.Value {
	iface := &ir.Proc{LinkName: symbol, Attrs: ir.BindC | ir.Library | ir.Pure, Result: &ir.Var{Type: result}}
	call := g.startCall(iface, nil)
	for _, operand := range operands {
		call.passValue(t, operand)
	}
	return call.finish(g.Declare(symbol, call.returned.llvmResult(), call.args, "nounwind"))
}
