package codegen

import (
	"encoding/binary"
	"fmt"
	"math"

	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// memoryType is how a scalar value of type t is stored.
func (m machine) memoryType(t ir.Type) llvm.Type {
	switch t.Category {
	case ir.Real:
		if m.gpu && t.IsWide() {
			return llvm.IntType(layout.Size(t)) // which is only ever moved
		}
		return realTypes[t.Kind].name
	case ir.Complex:
		return "{" + m.memoryType(t.Part()) + ", " + m.memoryType(t.Part()) + "}"
	case ir.Address, ir.Procedure:
		return llvm.Ptr
	default:
		return llvm.IntType(layout.Size(t))
	}
}

// realTypes has, by kind, LLVM's type and C's suffix for math functions.
var realTypes = [17]struct {
	name llvm.Type
	cc   string
}{4: {"float", "f"}, 8: {"double", ""}, 10: {"x86_fp80", "l"}, 16: {"fp128", "f128"}}

// scalar computes a scalar value.
func (g *gen) scalar(e ir.Expr) llvm.Value {
	if g.vector != nil {
		return g.vector.value(e)
	}
	switch e := e.(type) {
	case *ir.IntConst:
		if e.Wide != nil {
			return llvm.Value{Type: g.memoryType(e.Of), Name: e.Wide.String()}
		}
		return llvm.Int(g.memoryType(e.Of), e.Value)
	case *ir.RealConst:
		return g.realLiteral(e)
	case *ir.ComplexConst:
		return g.Pair(g.realConstant(e.Re), g.realConstant(e.Im))
	case *ir.LogicalConst:
		return llvm.Bool(e.Value)
	case *ir.Null:
		return llvm.Null
	case *ir.Part:
		if !ir.IsDesignator(e) {
			re, im := g.parts(e.Base.Type(), g.scalar(e.Base))
			if e.Imaginary {
				return im
			}
			return re
		}
		return g.read(e)
	case *ir.VarRef, *ir.Component, *ir.Index, *ir.Deref:
		return g.read(e)
	case *ir.Operation:
		return g.operation(e)
	case *ir.Call:
		if len(g.groups) > 0 && !e.Iface().Is(ir.Library) {
			g.callsVectorMath[g.owner] = true // once LLVM has inlined it
		}
		return g.call(e, nil)
	case *ir.Query:
		return g.query(e)
	case *ir.ProcRef:
		return g.procValue(e.Proc)
	case *ir.Dispatch:
		return g.dispatch(e)
	case *ir.TypeTable:
		return g.typeOf(e.For)
	case *ir.Site:
		return g.site(e.At)
	default:
		panic(fmt.Sprintf("%T of %s is not a scalar value", e, e.Type()))
	}
}

func (g *gen) read(e ir.Expr) llvm.Value {
	pins, outer := g.pinsLoadOf(e), g.handover
	g.handover.active = false // for the subscripts
	address := g.get(g.locate(e).base)
	g.handover = outer
	if _, stored := e.(*ir.Deref); e.Type().Category == ir.Procedure && !stored {
		return address
	}
	if g.apart[e] {
		return g.loadApart(e, address)
	}
	value := g.load(e.Type(), address, g.accessTo(e))
	if pins {
		return g.pinned(value)
	}
	return value
}

// realLiteral makes a constant from its bits once an unoptimized function has very many, since LLVM searches them all for each new one.
func (g *gen) realLiteral(c *ir.RealConst) llvm.Value {
	const many = 2000
	v := g.realConstant(c)
	if g.realConstants++; g.Optimize || g.realConstants <= many || c.Of.Kind > 8 || math.IsNaN(c.Value) {
		return v
	}
	if c.Of.Kind == 4 {
		return g.Cast("bitcast", llvm.Int(llvm.I32, int64(int32(math.Float32bits(float32(c.Value))))), v.Type)
	}
	return g.Cast("bitcast", llvm.Word(int64(math.Float64bits(c.Value))), v.Type)
}

func (m machine) realConstant(c *ir.RealConst) llvm.Value {
	v := llvm.Value{Type: m.memoryType(c.Of)}
	if c.Of.Kind <= 8 {
		bits := math.Float64bits(c.Value)
		if c.Of.Kind == 4 && math.IsNaN(c.Value) {
			bits &^= 1<<29 - 1 // converting would make a signalling NaN quiet
		} else if c.Of.Kind == 4 {
			bits = math.Float64bits(float64(float32(c.Value)))
		}
		v.Name = fmt.Sprintf("0x%016X", bits)
		return v
	}
	bytes, _ := fold.Bytes(c)
	low, high := binary.LittleEndian.Uint64(bytes), binary.LittleEndian.Uint64(bytes[8:])
	switch {
	case m.gpu:
		v.Name = fmt.Sprintf("u0x%016X%016X", high, low)
	case c.Of.Kind == 10:
		v.Name = fmt.Sprintf("0xK%04X%016X", uint16(high), low)
	default:
		v.Name = fmt.Sprintf("0xL%016X%016X", low, high)
	}
	return v
}

// resize converts between integers of two sizes in bytes.
func (g *gen) resize(v llvm.Value, from, to int64) llvm.Value {
	if to < from {
		return g.Cast("trunc", v, v.Type.Of(llvm.IntType(to)))
	}
	return g.Cast("sext", v, v.Type.Of(llvm.IntType(to)))
}

func (g *gen) convert(v llvm.Value, from, to ir.Type) llvm.Value {
	switch {
	case from.Category == to.Category && (from.Kind == to.Kind || to.Category == ir.Logical):
		return v
	case from.Category == ir.Complex || to.Category == ir.Complex:
		return g.convertComplex(v, from, to)
	case to.Category == ir.Logical:
		return g.Compare("ne", v, llvm.Int(v.Type, 0))
	case from.Category == ir.Logical:
		return g.convert(g.Cast("zext", v, llvm.I32), ir.Int32, to)
	case g.memoryType(from) == llvm.Ptr && g.memoryType(to) == llvm.Ptr:
		return v
	case g.memoryType(from) == llvm.Ptr:
		return g.Cast("ptrtoint", v, g.memoryType(to))
	case g.memoryType(to) == llvm.Ptr:
		return g.Cast("inttoptr", v, llvm.Ptr)
	case from.Category == ir.Integer && to.Category == ir.Integer:
		return g.resize(v, int64(from.Kind), int64(to.Kind))
	case from.Category == ir.Integer:
		return g.Cast("sitofp", v, v.Type.Of(g.memoryType(to)))
	case to.Category == ir.Integer:
		return g.Cast("fptosi", v, v.Type.Of(g.memoryType(to)))
	case to.Kind < from.Kind:
		return g.Cast("fptrunc", v, v.Type.Of(g.memoryType(to)))
	}
	return g.Cast("fpext", v, v.Type.Of(g.memoryType(to)))
}

func (g *gen) bitcast(v llvm.Value, from, to ir.Type) llvm.Value {
	const extended = llvm.Type("i80")
	switch {
	case g.gpu:
	case from.Category == ir.Real && from.Kind == 10:
		return g.Cast("zext", g.Cast("bitcast", v, extended), g.memoryType(to))
	case to.Category == ir.Real && to.Kind == 10:
		v = g.Cast("trunc", v, extended)
	}
	return g.Cast("bitcast", v, g.memoryType(to))
}
