package iolower

import (
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// lowerLength computes INQUIRE(IOLENGTH=), which needs no runtime: a file storage unit is a byte.
func lowerLength(io *ir.IO) ir.Stmt {
	total := ir.Temp("io.length", ir.Int64)
	sum, result := ir.Ref(io.At, total), io.Spec("iolength")
	body := []ir.Stmt{&ir.Declare{Where: io.Where, Var: total}, ir.Set(io.At, sum, ir.I64(0))}
	body = append(body, addLengths(sum, io.Items)...)
	return &ir.Block{Where: io.Where, Body: append(body, ir.Set(io.At, result, ir.As(result.Type(), sum)))}
}

func addLengths(sum ir.Expr, items []ir.Expr) []ir.Stmt {
	var list []ir.Stmt
	for _, item := range items {
		if do, ok := item.(*ir.ImpliedDo); ok {
			loop := loopOf(do, ir.Ref(do.At, do.Var))
			loop.Body = addLengths(sum, do.Items)
			list = append(list, loop)
		} else {
			size := ir.Expr(ir.I64(packedSize(item.Type())))
			if t := item.Type(); t.Category == ir.Character {
				size = ir.Times(lengthOf(item), ir.I64(int64(t.Kind)))
			}
			list = append(list, ir.Set(sum.Span(), sum, ir.Plus(sum, ir.Times(size, countOf(item)))))
		}
	}
	return list
}

// packedSize returns the bytes that a scalar of constant length takes in a file, where records have no padding.
func packedSize(t ir.Type) int64 {
	if t.Category == ir.Character {
		return t.Len * int64(t.Kind)
	}
	if t.Category != ir.Record {
		return int64(abi.StorageSize(baseTypes[t.Category], int(t.Kind)))
	}
	var size int64
	for _, field := range t.Record.Fields {
		size += packedSize(field.Type) * field.Shape().Size()
	}
	return size
}
