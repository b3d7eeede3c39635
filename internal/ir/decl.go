package ir

import "ferry/internal/source"

// Unit is all that one source file defines.
type Unit struct {
	Procs  []*Proc  // every procedure with a body, internal ones and the main program too
	Vars   []*Var   // module variables that this file defines
	Areas  []*Area  // common blocks that this file gives initial values
	Tables []*Table // the types whose tables the code may need; set by lowering
}

// Attr is a set of attributes of a variable or a component.
type Attr uint32

// The attributes.
const (
	Allocatable Attr = 1 << iota
	IsPointer
	Target // also a Cray pointee, or anything whose LOC is taken
	Optional
	ByValue
	IntentIn  // INTENT(INOUT) is both
	IntentOut //
	Contiguous
	Volatile
	Asynchronous
	AssumedLen  // character(*)
	DeferredLen // character(:)
	ThreadLocal // THREADPRIVATE
	// Shared marks a local or dummy that an internal procedure uses.
	Shared
	// OnDevice marks a static variable in DECLARE or DECLARE TARGET. Each device has a copy,
	// and code uses the copy of the device that runs it.
	OnDevice
	// MirrorsAllocation marks an allocatable in DECLARE CREATE, whose allocation acts on the device too.
	MirrorsAllocation
	// Nonblocking marks a dummy that its procedure hands to a transfer which may outlast the call.
	Nonblocking
	// Synthetic marks a variable that the compiler made.
	Synthetic

	// The rest matter only to the checker.

	Protected // only its own module may change it
	Private   // a component that only its type's module may name
	Unchecked // a dummy that accepts any type, kind and rank (NO_ARG_CHECK)
)

// Storage says where a variable lives.
type Storage uint8

// The storage classes. A Declare statement starts the life of a Local or a Dummy.
const (
	Local      Storage = iota // also a function's result
	Dummy                     //
	Saved                     // static, and private to the file; also what the main program shares with its internal procedures
	Global                    // static, named LinkName, and defined by the file whose Unit.Vars lists it
	Constant                  // a named constant, with its value in Init
	InArea                    // in a common block or an equivalence
	Associated                // a name for the selector of an Associate
	Field                     // a component of a derived type
)

// Form says where an array's bounds come from.
type Form uint8

// The forms. A scalar is Explicit.
const (
	Explicit     Form = iota
	AssumedSize       // the last Upper is nil
	AssumedShape      // every Upper is nil
	Deferred          // allocatable, pointer or associate name: every bound is nil
	AssumedRank       // no Dims
)

// Dim is the declared bounds of one dimension. A nil Lower is 1.
type Dim struct{ Lower, Upper Expr }

// Var is a variable, a named constant, a component, or a dummy procedure or procedure pointer.
// Its bounds and length are evaluated once, when it is declared.
type Var struct {
	Name     string
	LinkName string // of a Global
	At       source.Span
	Type     Type
	Len      Expr // of a character whose length is neither constant, assumed nor deferred
	Form     Form
	Dims     []Dim
	Attrs    Attr
	Storage  Storage
	// Init is the initial value, or a component's default: a constant of the variable's type, kind and
	// length (a scalar stands for every element), a Null, or a pointer's target.
	Init   Expr
	Area   *Area // of a variable InArea
	Offset int64 // in bytes, within Area

	Codims []Dim // of a coarray; only the checker uses them
	Pass   int   // of a procedure component: which dummy gets the object, counted from 1, or 0
}

// Area is storage that variables share: a common block, or a set of equivalenced variables.
type Area struct {
	LinkName    string // empty for an equivalence that only one procedure sees, which is static
	Size        int64  // in bytes, as this program unit declares it
	Members     []*Var
	ThreadLocal bool
}

// Is reports whether v has any of the attributes.
func (v *Var) Is(attrs Attr) bool { return v.Attrs&attrs != 0 }

// Rank is the number of dimensions; 0 if the rank is assumed.
func (v *Var) Rank() int { return len(v.Dims) }

// IsIndirect reports whether v is a cell that leads to its data: an allocatable or a pointer.
func (v *Var) IsIndirect() bool { return v.Is(Allocatable | IsPointer) }

// IsStatic reports whether v has one address throughout the run.
func (v *Var) IsStatic() bool {
	return v.Storage == Saved || v.Storage == Global || v.Storage == Constant || v.Storage == InArea
}

// Intent returns IntentIn, IntentOut, both or neither.
func (v *Var) Intent() Attr { return v.Attrs & (IntentIn | IntentOut) }

// Shape returns the extents of v that are constants.
func (v *Var) Shape() Shape {
	if len(v.Dims) == 0 {
		return nil
	}
	shape := make(Shape, len(v.Dims))
	for i, d := range v.Dims {
		shape[i] = Unknown
		lower, ok := d.ConstantLower()
		if upper, known := IntValue(d.Upper); ok && known {
			shape[i] = max(upper-lower+1, 0)
		}
	}
	return shape
}

// ConstantLower returns the declared lower bound if it is a constant.
func (d Dim) ConstantLower() (int64, bool) {
	if d.Lower == nil {
		return 1, true
	}
	return IntValue(d.Lower)
}

// ProcAttr is a set of attributes of a procedure.
type ProcAttr uint16

// The procedure attributes.
const (
	Pure ProcAttr = 1 << iota // also set for ELEMENTAL without IMPURE
	Elemental
	Recursive
	BindC
	// Implicit marks an implicit interface: Params is empty, and each call passes what it is given.
	Implicit
	Main
	NoReturn
	// Library marks a routine of Ferry's runtime, libc or libomp. It never calls back into
	// the program, and touches only what its arguments lead to.
	Library
	// DeviceRoutine marks ROUTINE or DECLARE TARGET.
	DeviceRoutine
	// Startup marks a procedure that the compiler made to run before the main program. Its name is private to the file.
	Startup
	// Generated marks a helper of a derived type, which each file that needs it defines.
	Generated
)

// Proc is a procedure, or just its interface.
type Proc struct {
	Name string
	// LinkName follows gfortran: "f_", "__mod_MOD_f", "MAIN__" or the binding label.
	// An internal procedure has its host's LinkName, a dot and its own name.
	LinkName string
	At       source.Span
	End      source.Span // its END statement, if it has a body
	Attrs    ProcAttr
	Params   []*Var
	Result   *Var  // of a function, even with an implicit interface
	Host     *Proc // of an internal procedure
	Variants []Variant
	Prefix   Prefix // of a procedure that code generation defines for PrefixStmt
	// Transposes is the size of the elements in its TransposeStmt, if it has one, whose callee code generation defines too.
	Transposes int64
	// Body starts with a Declare for each dummy and local, and for the result, ordered so
	// that each follows those that its bounds use. RETURN is a Goto to a Label at its end.
	Body []Stmt
}

// Is reports whether p has any of the attributes.
func (p *Proc) Is(attrs ProcAttr) bool { return p.Attrs&attrs != 0 }
