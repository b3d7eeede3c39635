// Package instrument adds to a program what its command line asks for beyond the source.
//
// It takes array-level IR. Afterwards the main program starts by handing its settings to the
// runtime, and local variables without an initial value have the one that was chosen for their type.
package instrument

import (
	"math"
	"slices"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// Options say what to add. The zero value adds nothing.
type Options struct {
	Settings abi.Settings

	// The values that local variables start with.
	Integer   *int64
	Real      *float64
	Logical   *bool
	Character *byte
}

// SignallingNaN is a value for Options.Real that raises the invalid exception when it is used.
func SignallingNaN() float64 { return math.Float64frombits(0x7FF4000000000000) }

// Run changes u as o says.
func Run(u *ir.Unit, o *Options) {
	for _, p := range u.Procs {
		o.instrument(p)
	}
}

func (o *Options) instrument(p *ir.Proc) {
	if o.Integer != nil || o.Real != nil || o.Logical != nil || o.Character != nil {
		o.initializeSaved(p)
		o.initializeLocals(&p.Body)
	}
	if p.Is(ir.Main) && o.Settings != 0 {
		call := ir.RuntimeStmt(source.Span{}, "ferry_configure", ir.Int(ir.Int32, int64(o.Settings)))
		p.Body = slices.Insert(p.Body, declarations(p.Body), ir.Stmt(call))
	}
}

// declarations counts the statements that start the lives of a scope's variables.
func declarations(list []ir.Stmt) (count int) {
	for i, s := range list {
		switch s.(type) {
		case *ir.Declare:
			count = i + 1
		case *ir.Defer:
		default:
			return count
		}
	}
	return count
}

func (o *Options) initializeLocals(list *[]ir.Stmt) {
	var done, waiting []ir.Stmt
	for _, s := range *list {
		d, declares := s.(*ir.Declare)
		if !declares {
			done, waiting = append(done, waiting...), nil
			ir.Parts(s, ir.Visitor{List: o.initializeLocals})
		} else if d.Var.Storage == ir.Local {
			waiting = append(waiting, o.fill(d.Var)...)
		}
		done = append(done, s)
	}
	*list = append(done, waiting...)
}

func (o *Options) fill(v *ir.Var) []ir.Stmt {
	value := o.valueFor(v)
	if value == nil {
		return nil
	}
	return []ir.Stmt{ir.Set(source.Span{}, ir.Ref(source.Span{}, v), value)}
}

func (o *Options) initializeSaved(p *ir.Proc) {
	ir.EachExpr(p.Body, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			if ref, ok := e.(*ir.VarRef); ok && ref.Var.Storage == ir.Saved && ref.Var.Init == nil {
				ref.Var.Init = o.valueFor(ref.Var)
			}
			return true
		})
	})
}

// valueFor returns what each element of v starts with, or nil.
func (o *Options) valueFor(v *ir.Var) ir.Expr {
	switch t := v.Type; {
	case v.IsIndirect() || v.Is(ir.Synthetic):
	case t.Category == ir.Integer && o.Integer != nil:
		unused := 64 - 8*min(t.Kind, 8)
		return ir.Int(t, *o.Integer<<unused>>unused)
	case t.Category == ir.Real && o.Real != nil:
		return ir.Float(t, *o.Real)
	case t.Category == ir.Complex && o.Real != nil:
		part := ir.Float(t.Part(), *o.Real)
		return &ir.ComplexConst{Info: ir.Info{Of: t}, Re: part, Im: part}
	case t.Category == ir.Logical && o.Logical != nil:
		return &ir.LogicalConst{Info: ir.Info{Of: t}, Value: *o.Logical}
	case t.Category == ir.Character && o.Character != nil && t.Len != ir.Unknown:
		one := string(append([]byte{*o.Character}, make([]byte, t.Kind-1)...))
		return &ir.CharConst{Info: ir.Info{Of: t}, Value: strings.Repeat(one, int(t.Len))}
	}
	return nil
}
