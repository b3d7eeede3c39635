package ir

import (
	"math/big"

	"ferry/internal/source"
)

// Shape holds an extent, or Unknown, for each dimension. A scalar's is nil.
type Shape []int64

// Size returns the number of elements, or Unknown.
func (s Shape) Size() int64 {
	size := int64(1)
	for _, n := range s {
		if n == Unknown {
			return Unknown
		}
		size *= n
	}
	return size
}

// Expr is an expression. The functions of build.go make nodes with their Info filled in.
//
//sumtype:decl
type Expr interface {
	Span() source.Span
	Type() Type
	Shape() Shape
	Rank() int
	expr()
}

// Info is what every expression knows about itself.
type Info struct {
	At      source.Span
	Of      Type
	Extents Shape
}

// Span returns where the expression was written.
func (i *Info) Span() source.Span { return i.At }

// Type returns the type of the value or its elements.
func (i *Info) Type() Type { return i.Of }

// Shape returns the extents that are known at compile time.
func (i *Info) Shape() Shape { return i.Extents }

// Rank returns the number of dimensions; 0 if the rank is assumed.
func (i *Info) Rank() int { return len(i.Extents) }

func (*Info) expr() {}

// Constants.
type (
	// IntConst is an integer. Wide holds it instead if it does not fit in Value.
	IntConst struct {
		Info
		Value int64
		Wide  *big.Int
	}
	// RealConst is a real, already rounded to its kind. For kinds 10 and 16 Value is
	// the nearest float64, and Wide is the value unless that is an infinity or a NaN.
	RealConst struct {
		Info
		Value float64
		Wide  *big.Float
	}
	// ComplexConst is a complex number.
	ComplexConst struct {
		Info
		Re, Im *RealConst
	}
	// LogicalConst is true or false.
	LogicalConst struct {
		Info
		Value bool
	}
	// CharConst holds the bytes of a string as they lie in memory: four to a character for kind 4.
	CharConst struct {
		Info
		Value string
	}
	// ArrayConst holds constants in array element order. In an initial value, nil elements are unset.
	ArrayConst struct {
		Info
		Elems []Expr
	}
	// Null is a disassociated pointer or an unallocated allocatable of the type and rank that
	// its context asks for, or the null Address.
	Null struct{ Info }
)

// Designators. One that names a pointer or an allocatable means its data, except where a node says "cell".
type (
	// VarRef is a whole variable.
	VarRef struct {
		Info
		Var *Var
	}
	// Component is Base%Field, where Field is one of the Fields of Base's own type.
	// Base is a designator or a constant.
	Component struct {
		Info
		Base  Expr
		Field *Var
	}
	// Index is an element or a section. Base is a VarRef or a Component that names an
	// array, or an ArrayConst. In a(:)%x(2), Base is a(:)%x and Subs apply to x.
	Index struct {
		Info
		Base Expr
		Subs []Subscript
	}
	// Substring is Base(From:To). From and To may be nil.
	Substring struct {
		Info
		Base, From, To Expr
	}
	// Part is the real or imaginary part of any complex expression. It is a designator if Base is.
	Part struct {
		Info
		Base      Expr
		Imaginary bool
	}
	// Deref is the scalar of its type that lies at an Address. Len is a character's length, if not constant.
	Deref struct {
		Info
		Address, Len Expr
	}
)

// Subscript is a scalar or vector Index, or else a triplet, any part of which may be nil.
type Subscript struct{ Index, From, To, Step Expr }

// Values.
type (
	// Operation applies an operator, element by element if an operand is an array.
	Operation struct {
		Info
		Op   Op
		Args []Expr
		Name string // of the function, for Math
		// Regroup lets a step of a declared reduction be reassociated. At the loop level, such a Min or Max never meets a NaN.
		Regroup bool
	}
	// Intrinsic calls an intrinsic function. Args follow the standard's order, with nil for those that
	// are absent. Array level only.
	Intrinsic struct {
		Info
		Name      string
		Args      []Expr
		Elemental bool
	}
	// Call calls Callee, an expression of Procedure type. With an explicit interface Args match its
	// Params one to one, the passed object included, with nil for those that are absent.
	// A call of an elemental procedure may be an array.
	//
	// At the loop level each argument already suits its dummy (it is contiguous if it must be), and
	// is a scalar value, a designator, a constant, a Null or a Maybe. A function whose result is not
	// a scalar value is called by a CallStmt.
	Call struct {
		Info
		Callee Expr
		Args   []Expr
		Inline bool // asks LLVM for that, whatever the cost
	}
	// Maybe is an argument that is absent unless Present is true. Loop level only.
	Maybe struct {
		Info
		Present, Arg Expr
	}
	// ProcRef names a procedure.
	ProcRef struct {
		Info
		Proc *Proc
	}
	// Dispatch is binding number Slot of the dynamic type of Object, a designator.
	Dispatch struct {
		Info
		Object Expr
		Slot   int
	}
	// ArrayValue is an array constructor whose Items have its type and kind. Len is the length in
	// its type specifier if that is not constant; Padded says that it has one. Array level only.
	ArrayValue struct {
		Info
		Items  []Expr
		Len    Expr
		Padded bool
	}
	// ImpliedDo is an item of an ArrayValue, which owns Var, or of an I/O list, which does not. Step may be nil.
	ImpliedDo struct {
		Info
		Var            *Var
		From, To, Step Expr
		Items          []Expr
	}
	// RecordValue is a structure constructor, with a value of the right type and kind for each of the
	// type's Fields. In an initial value, nil fields are unset. Array level only, unless constant.
	RecordValue struct {
		Info
		Fields []Expr
	}
	// Query asks about the storage of Object. Dim counts from 1; it is a constant unless the rank is assumed.
	// At the array level Object may be any expression, whose value then lives until the statement ends.
	Query struct {
		Info
		What        Question
		Object, Dim Expr
	}
	// TypeTable is the Address of the table of a type.
	TypeTable struct {
		Info
		For Type
	}
	// Site is the Address of a constant that tells the runtime this expression's file, line and column.
	Site struct{ Info }
)
