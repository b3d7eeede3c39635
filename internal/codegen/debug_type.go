package codegen

import (
	"strings"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

const byteBits = 8

// debugEncodings names the types as gfortran does, since gdb tells real(10) from real(16) by the name.
var debugEncodings = map[ir.Category]struct{ name, encoding string }{
	ir.Integer: {"integer", "DW_ATE_signed"},
	ir.Real:    {"real", "DW_ATE_float"},
	ir.Complex: {"complex", "DW_ATE_complex_float"},
	ir.Logical: {"logical", "DW_ATE_boolean"},
}

// debugTypeOf describes what lies at the address of a cell, or of a variable whose size is constant.
func (u *unit) debugTypeOf(v *ir.Var) string {
	switch {
	case v.IsIndirect() && !layout.IsBareCell(v):
		return u.debugDescriptor(v)
	case v.IsIndirect():
		return u.debugPointer(v.Type)
	case v.Rank() == 0:
		return u.debugScalar(v.Type)
	}
	var dims []string
	for i, extent := range v.Shape() {
		lower, _ := v.Dims[i].ConstantLower()
		dims = append(dims, u.Node("!DISubrange(lowerBound: #, count: #)", lower, extent))
	}
	return u.Node("!DICompositeType(tag: DW_TAG_array_type, baseType: #, size: #, elements: #)",
		u.debugScalar(v.Type), layout.SizeOf(v)*byteBits, u.debugList(dims))
}

func (u *unit) debugList(nodes []string) string { return u.Node("!{#}", strings.Join(nodes, ", ")) }

func (u *unit) debugScalar(t ir.Type) string {
	switch basic, isBasic := debugEncodings[t.Category]; {
	case isBasic:
		return u.Node(`!DIBasicType(name: "#(kind=#)", size: #, encoding: #)`, basic.name, int(t.Kind), layout.Size(t)*byteBits, basic.encoding)
	case t.Category == ir.Character && t.Len == ir.Unknown:
		return u.debugString("")
	case t.Category == ir.Character:
		return u.Node(`!DIStringType(name: "#", size: #)`, t.String(), layout.Size(t)*byteBits)
	case t.Category == ir.Record:
		return u.debugRecord(t.Record)
	}
	return u.Node(`!DIBasicType(name: "address", size: 64, encoding: DW_ATE_unsigned)`)
}

func (u *unit) debugPointer(to ir.Type) string {
	return u.Node("!DIDerivedType(tag: DW_TAG_pointer_type, baseType: #, size: 64)", u.debugScalar(to))
}

func (u *unit) debugRecord(r *ir.RecordType) string {
	if node, ok := u.debug.records[r]; ok {
		return node
	}
	return u.Distinct(func(self string) string {
		u.debug.records[r] = self // a component may point to its own type
		var members []string
		for _, f := range r.Fields {
			members = append(members, u.Node("!DIDerivedType(tag: DW_TAG_member, name: #, scope: #, baseType: #, offset: #)",
				llvm.Quote(f.Name), self, u.debugTypeOf(f), layout.OffsetOf(r, f)*byteBits))
		}
		return u.Format("distinct !DICompositeType(tag: DW_TAG_structure_type, name: #, size: #, elements: #)",
			llvm.Quote(r.Name), layout.OffsetOf(r, nil)*byteBits, u.debugList(members))
	})
}

// debugWord has the debugger read a word of the descriptor that it is looking at.
func (u *unit) debugWord(offset int64) string {
	return u.Format("!DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, #, DW_OP_deref)", offset)
}

// debugString describes a string whose length is in a descriptor.
func (u *unit) debugString(more string) string {
	return u.Node(`!DIStringType(name: "character(:)", stringLengthExpression: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, #)#)`,
		layout.ElemBytesOffset, more)
}

// debugDescriptor makes a descriptor of v look like the data that it leads to.
func (u *unit) debugDescriptor(v *ir.Var) string {
	base := u.debugWord(layout.BaseOffset)
	switch {
	case v.Rank() == 0 && v.Type.Category == ir.Character:
		return u.debugString(", stringLocationExpression: " + base)
	case v.Rank() == 0:
		return u.debugPointer(v.Type)
	}
	var dims []string
	for i := range v.Rank() {
		d := dimOf(llvm.Null, i)
		count := ", count: " + u.debugWord(d.extent.offset)
		if v.Form == ir.AssumedSize && i == v.Rank()-1 {
			count = ""
		}
		dims = append(dims, u.Node("!DISubrange(lowerBound: #, stride: ##)", u.debugWord(d.lower.offset), u.debugWord(d.stride.offset), count))
	}
	status := ""
	if v.Is(ir.Allocatable) {
		status = ", allocated: " + base
	} else if v.Is(ir.IsPointer) {
		status = ", associated: " + base
	}
	return u.Node("!DICompositeType(tag: DW_TAG_array_type, baseType: #, elements: #, dataLocation: ##)",
		u.debugScalar(v.Type), u.debugList(dims), base, status)
}
