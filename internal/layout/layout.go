// Package layout gives the sizes, alignments and offsets of data in memory.
//
// They are the same on every device, and are those of C and gfortran on a 64-bit machine.
package layout

import "ferry/internal/ir"

// Size returns the bytes that one element of type t takes. A character's length must be constant.
func Size(t ir.Type) int64 {
	switch t.Category {
	case ir.Integer, ir.Logical:
		return int64(t.Kind)
	case ir.Real:
		if t.Kind == 10 {
			return 16
		}
		return int64(t.Kind)
	case ir.Complex:
		return 2 * Size(t.Part())
	case ir.Character:
		return int64(t.Kind) * t.Len
	case ir.Record:
		return OffsetOf(t.Record, nil)
	case ir.Address, ir.Procedure:
		return Word
	case ir.NoType, ir.Unlimited:
	}
	return 0
}

// Align returns the alignment of type t.
func Align(t ir.Type) int64 {
	switch t.Category {
	case ir.Complex:
		return Size(t.Part())
	case ir.Character:
		return int64(t.Kind)
	case ir.Record:
		if m := memoOf(t.Record); m != nil {
			return m.Align
		}
		align := int64(1)
		for _, f := range t.Record.Fields {
			align = max(align, AlignOf(f))
		}
		return align
	default:
		return max(Size(t), 1)
	}
}

// SizeOf returns the bytes that v itself takes: its cell, or all its elements. It returns
// ir.Unknown if they are not constant.
func SizeOf(v *ir.Var) int64 {
	if v.IsIndirect() {
		return CellSize(v)
	}
	count := v.Shape().Size()
	if count == ir.Unknown || v.Type.Class || v.Form == ir.AssumedRank || v.Type.Category == ir.Character && v.Type.Len == ir.Unknown {
		return ir.Unknown
	}
	return count * Size(v.Type)
}

// AlignOf returns the alignment of v itself.
func AlignOf(v *ir.Var) int64 {
	if v.IsIndirect() {
		return Word
	}
	return Align(v.Type)
}

// OffsetOf returns where a field lies in r, or the size of r if field is nil.
func OffsetOf(r *ir.RecordType, field *ir.Var) int64 {
	if m := memoOf(r); m != nil {
		if offset, ok := m.Offsets[field]; ok {
			return offset
		}
		return m.Size
	}
	offset, _ := place(r, func(f *ir.Var, _ int64) bool { return f != field })
	return offset
}

// place gives visit each field of r with its offset. It returns the offset of the one that visit refuses, or else the size and alignment of r.
func place(r *ir.RecordType, visit func(*ir.Var, int64) bool) (offset, align int64) {
	align = 1
	for _, f := range r.Fields {
		fieldAlign := AlignOf(f)
		offset, align = RoundUp(offset, fieldAlign), max(align, fieldAlign)
		if !visit(f, offset) {
			return offset, align
		}
		offset += SizeOf(f)
	}
	return RoundUp(offset, align), align
}

// memoOf returns the layout of a type of many components, or nil.
func memoOf(r *ir.RecordType) *ir.Memo {
	m := r.Memo()
	if m != nil && len(m.Offsets) != len(r.Fields) {
		m.Offsets = make(map[*ir.Var]int64, len(r.Fields))
		m.Size, m.Align = place(r, func(f *ir.Var, offset int64) bool {
			m.Offsets[f] = offset
			return true
		})
	}
	return m
}

// RoundUp returns the first multiple of align that is not below n.
func RoundUp(n, align int64) int64 { return (n + align - 1) / align * align }
