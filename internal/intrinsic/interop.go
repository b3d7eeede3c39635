package intrinsic

import (
	"slices"
	"strings"

	"ferry/internal/ir"
)

const (
	cPointerID         = "iso_c_binding.c_ptr"
	cFunctionPointerID = "iso_c_binding.c_funptr"
)

// interopRows are the procedures of iso_c_binding and iso_fortran_env.
func interopRows() []Procedure {
	const address = records | scalar
	return []Procedure{
		{Name: "iso_c_binding.c_loc", class: inquiry, args: []arg{{"x", anyType | unread}}, build: buildCLoc},
		{Name: "iso_c_binding.c_funloc", class: inquiry, args: []arg{{"x", procedures}}, build: buildCFunloc},
		{Name: "iso_c_binding.c_sizeof", class: inquiry, args: []arg{{"x", anyType | unread}}, check: checkSized, build: buildSizeof},
		{
			Name: "iso_c_binding.c_associated", class: elemental, args: []arg{{"c_ptr_1", address}, {"c_ptr_2", address | like | optional}},
			check: checkCAssociated, result: logicalResult, expand: expandCAssociated,
		},
		{
			Name: "iso_c_binding.c_f_pointer", class: pureSubroutine,
			args:  []arg{{"cptr", address}, {"fptr", anyType}, {"shape", integers | vector | optional}, {"lower", integers | vector | optional}},
			check: checkCFPointer, run: runCFPointer,
		},
		{Name: "iso_c_binding.c_f_procpointer", class: pureSubroutine, args: []arg{{"cptr", address}, {"fptr", procedures}}, run: runCFProcpointer},
		{Name: "iso_c_binding.null_pointer", class: transformational, build: func(k *call) ir.Expr { return k.wrap(k.cPointer, ir.NullAddress()) }},
		{Name: "iso_c_binding.null_function", class: transformational, build: func(k *call) ir.Expr { return k.wrap(k.cFunctionPointer, ir.NullAddress()) }},
		{Name: "iso_fortran_env.compiler_version", class: transformational, build: func(k *call) ir.Expr { return ir.String(k.Version) }},
		{Name: "iso_fortran_env.compiler_options", class: transformational, build: func(k *call) ir.Expr { return ir.String(k.Options) }},
	}
}

// addressType returns a type that is the Same as the one that iso_c_binding declares under the name.
func addressType(name string) *ir.RecordType {
	field := &ir.Var{Name: "address", Type: ir.Pointer, Storage: ir.Field, Attrs: ir.Private}
	return &ir.RecordType{Name: name, ID: "iso_c_binding." + name, Module: "iso_c_binding", Fields: []*ir.Var{field}, BindC: true}
}

// Adopt gives the one component of c_ptr and of c_funptr the type ir.Address. It leaves other types alone.
func Adopt(r *ir.RecordType) {
	if (r.ID == cPointerID || r.ID == cFunctionPointerID) && len(r.Fields) == 1 {
		r.Fields[0].Type = ir.Pointer
	}
}

func (k *call) wrap(r *ir.RecordType, address ir.Expr) ir.Expr {
	return &ir.RecordValue{Info: ir.Info{At: k.at, Of: ir.RecordOf(r)}, Fields: []ir.Expr{address}}
}

// requireType checks that argument i has one of the types of stdlib with the given IDs.
func (k *call) requireType(i int, ids ...string) bool {
	if t := k.args[i].Type(); t.Category != ir.Record || !slices.Contains(ids, t.Record.ID) {
		_, name, _ := strings.Cut(ids[0], ".")
		k.fail(i, "must be type(%s), not %s", name, t)
	}
	return !k.failed
}

// field returns the one component of a scalar of a type of stdlib.
func (k *call) field(e ir.Expr) ir.Expr { return k.Fold.Expr(fieldOf(e)) }

func fieldOf(e ir.Expr) ir.Expr {
	field := e.Type().Record.Fields[0]
	if value, ok := e.(*ir.RecordValue); ok && value.Fields[0] != nil {
		return value.Fields[0]
	}
	if ir.IsDesignator(e) || ir.IsConstant(e) {
		return ir.Select(e.Span(), e, field)
	}
	return ir.Load(field.Type, ir.Ask(ir.AddressOf, e))
}

func buildCLoc(k *call) ir.Expr {
	if !isTarget(k.args[0]) {
		k.fail(0, "must be a pointer or have the TARGET attribute")
	}
	return k.wrap(k.cPointer, ir.Ask(ir.AddressOf, k.args[0]))
}

func buildCFunloc(k *call) ir.Expr {
	return k.wrap(k.cFunctionPointer, ir.Ask(ir.AddressOf, k.args[0]))
}

// checkCAssociated leaves two addresses, of which the second is null if it is absent, and whether it is present.
func checkCAssociated(k *call) {
	if !k.requireType(0, cPointerID, cFunctionPointerID) {
		return
	}
	given := presence(k.args[1])
	if k.args[0] = k.field(k.args[0]); k.args[1] != nil {
		k.args[1] = ir.Pick(given, k.field(k.args[1]), ir.NullAddress())
	}
	k.args = append(k.args, given)
}

func expandCAssociated(x *operands) ir.Expr {
	if _, null := x.args[0].(*ir.Null); null {
		return ir.Truth(false)
	}
	associated := x.op(ir.NotEqual, x.args[0], ir.NullAddress())
	if x.args[1] == nil {
		return associated
	}
	return ir.Pick(x.args[2], x.op(ir.And, associated, x.op(ir.Equal, x.args[0], x.args[1])), associated)
}

func checkCFPointer(k *call) {
	k.requireType(0, cPointerID)
	switch pointer := k.args[1]; {
	case !isDeclared(pointer, ir.IsPointer):
		k.fail(1, "must be a pointer")
	case pointer.Type().Class:
		k.fail(1, "cannot be polymorphic")
	case isDeclared(pointer, ir.DeferredLen):
		k.fail(1, "cannot have a deferred length")
	case pointer.Rank() > 0 && k.args[2] == nil:
		k.report(k.at, "'c_f_pointer' needs its argument 'shape' for an array pointer")
	}
	for i := 2; i < len(k.args); i++ {
		if rank := int64(k.args[1].Rank()); k.args[i] != nil && (rank == 0 || differ(k.args[i].Shape()[0], rank)) {
			k.fail(i, "must have one element for each of the %d dimensions of 'fptr'", rank)
		}
	}
}

func runCFPointer(b *block) {
	pointer := b.args[1]
	target := ir.Load(pointer.Type(), b.field(b.args[0]))
	if pointer.Type().Len == ir.Unknown {
		target.Len = lengthOf(pointer)
	}
	bounds := make([]ir.Dim, pointer.Rank())
	if len(bounds) > 0 {
		rank := ir.I64(int64(len(bounds)))
		extents, lowers := b.saved(ir.Int64, b.args[2], rank), b.saved(ir.Int64, b.orDefault(3, ir.I64(1)), rank)
		for d := range bounds {
			lower := b.element(lowers, d)
			bounds[d] = ir.Dim{Lower: lower, Upper: ir.Plus(b.element(extents, d), ir.Minus(lower, ir.I64(1)))}
		}
	}
	b.add(&ir.PointAt{Where: ir.At(b.at), Pointer: pointer, Target: target, Bounds: bounds})
}

// element returns an element of a vector, counted from 0, or a scalar itself.
func (b *block) element(e ir.Expr, i int) ir.Expr {
	if e.Rank() == 0 {
		return e
	}
	return b.Fold.Expr(ir.Element(e, ir.I64(int64(i+1))))
}

// runCFProcpointer stores into the pointer's cell, which is a bare address.
func runCFProcpointer(b *block) {
	if !isDeclared(b.args[1], ir.IsPointer) {
		b.fail(1, "must be a procedure pointer")
	}
	if b.requireType(0, cFunctionPointerID) {
		b.assign(ir.Load(ir.Pointer, ir.Ask(ir.CellOf, b.args[1])), b.field(b.args[0]))
	}
}
