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
	Derived   bool // components get them too

}

// SignallingNaN is a value for Options.Real that raises the invalid exception when it is used.
func SignallingNaN() float64 { return math.Float64frombits(0x7FF4000000000000) }

var nowhere source.Span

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
		call := ir.RuntimeStmt(nowhere, "ferry_configure", ir.Int(ir.Int32, int64(o.Settings)))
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
			waiting = append(waiting, o.fill(ir.Ref(nowhere, d.Var))...)
		}
		done = append(done, s)
	}
	*list = append(done, waiting...)
}

// fill returns statements that give a whole variable or component its first value. It sets the
// components of a record one by one, since assigning the record could call the program's procedures.
func (o *Options) fill(whole ir.Expr) []ir.Stmt {
	v := ir.Named(whole)
	switch value := o.valueFor(v); {
	case value == nil:
		return nil
	case v.Type.Category == ir.Record:
		return eachElement(whole, nil, func(record ir.Expr) (body []ir.Stmt) {
			for _, f := range v.Type.Record.Fields {
				if f.Init == nil {
					body = append(body, o.fill(ir.Select(nowhere, record, f))...)
				}
			}
			return body
		})
	case v.Type.Category == ir.Character && v.Type.Len == ir.Unknown:
		repeated := &ir.Intrinsic{Info: ir.Info{Of: v.Type}, Name: "repeat", Args: []ir.Expr{value, ir.Ask(ir.LenOf, whole)}}
		return []ir.Stmt{ir.Set(nowhere, whole, repeated)}
	default:
		return []ir.Stmt{ir.Set(nowhere, whole, value)}
	}
}

// eachElement returns loops over the dimensions of an array that come before those whose positions are given.
func eachElement(array ir.Expr, at []ir.Expr, body func(element ir.Expr) []ir.Stmt) []ir.Stmt {
	d := array.Rank() - len(at) - 1
	if d < 0 {
		return body(ir.ElementAt(array, at))
	}
	i := ir.Ref(nowhere, ir.Temp("i", ir.Int64))
	inner := eachElement(array, append([]ir.Expr{i}, at...), body)
	loop := &ir.Do{Var: i, From: ir.I64(0), To: ir.Minus(ir.Extent(array, d), ir.I64(1)), Body: inner}
	return []ir.Stmt{&ir.Block{Body: []ir.Stmt{&ir.Declare{Var: i.Var}, loop}}}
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

// valueFor returns what each element of v starts with, or nil. If its length is not constant, that is one character.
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
	case t.Category == ir.Character && o.Character != nil:
		if t.Len == ir.Unknown {
			t.Len = 1
		}
		one := string(append([]byte{*o.Character}, make([]byte, t.Kind-1)...))
		return &ir.CharConst{Info: ir.Info{Of: t}, Value: strings.Repeat(one, int(t.Len))}
	case t.Category == ir.Record && o.Derived:
		record := &ir.RecordValue{Info: ir.Info{Of: t}}
		for _, f := range t.Record.Fields {
			value := f.Init
			if value == nil {
				value = o.valueFor(f)
			}
			record.Fields = append(record.Fields, value)
		}
		return record
	}
	return nil
}
