package ast

// TypeKind is the keyword of a TypeSpec.
type TypeKind uint8

// The type keywords. TYPE(REAL) is parsed as REAL, and BYTE as INTEGER*1.
const (
	TypeInteger TypeKind = iota
	TypeReal
	TypeDoublePrecision
	TypeComplex
	TypeDoubleComplex
	TypeLogical
	TypeCharacter
	TypeDerived // TYPE(name), TYPE(*), or a bare name where the grammar has no TYPE
	TypeClass   // CLASS(name) or CLASS(*)
)

var typeKindNames = [...]string{
	"integer", "real", "double precision", "complex", "double complex", "logical", "character", "type", "class",
}

func (k TypeKind) String() string { return typeKindNames[k] }

// TypeSpec is a type as written.
type TypeSpec struct {
	Loc
	Base   TypeKind
	Kind   Expr   // REAL(Kind), CHARACTER(KIND=Kind)
	Bytes  int    // REAL*8 and COMPLEX*16; 0 if absent, and always for CHARACTER
	Len    Expr   // a character length: an expression, *Star, or an empty *Range for a colon
	Name   *Name  // the derived type; nil for TYPE(*) and CLASS(*)
	Params []*Arg // the derived type's parameters; values as for Len
}

// ArraySpec is the parenthesized bounds of an array, or the bracketed bounds of a coarray.
type ArraySpec struct {
	Loc
	AssumedRank bool // (..)
	Dims        []*Dim
}

// Dim is one dimension: n has only Hi, a colon has neither, lo: has only Lo, and * is a *Star in Hi.
type Dim struct {
	Loc
	Lo, Hi Expr
}

// Entity is one declared name.
type Entity struct {
	Loc
	Name        *Name
	Shape       *ArraySpec
	Coshape     *ArraySpec
	Len         Expr // name*Len; values as for TypeSpec.Len
	Init        Expr
	PointerInit bool         // Init follows =>
	Data        []*DataValue // the old form name /values/
}

// TypeDecl declares variables, named constants, components or type parameters.
type TypeDecl struct {
	StmtInfo
	Type     *TypeSpec
	Attrs    []*Attr
	Entities []*Entity
}

// AttrStmt gives one attribute to names: DIMENSION a(3), INTENT(IN) x, EXTERNAL f, SAVE, BIND(C) /c/.
// PUBLIC and PRIVATE are Access. A bare SAVE has neither list.
type AttrStmt struct {
	StmtInfo
	Attr     *Attr
	Entities []*Entity
	Commons  []*Name
}

// Access is PUBLIC or PRIVATE. Without items it sets the module's default.
type Access struct {
	StmtInfo
	Private bool
	Items   []*GenericSpec
}

// Parameter is PARAMETER (name = value, ...). Each entity has Name and Init.
type Parameter struct {
	StmtInfo
	Entities []*Entity
}

// ProcDecl is PROCEDURE(interface), declaring procedures or procedure components.
// At most one of Interface and Type is set.
type ProcDecl struct {
	StmtInfo
	Interface *Name
	Type      *TypeSpec
	Attrs     []*Attr
	Entities  []*Entity
}

// Use is a USE statement.
type Use struct {
	StmtInfo
	Nature *Attr // AttrIntrinsic or AttrNonIntrinsic
	Module *Name
	Only   bool
	Items  []*UseItem
}

// UseItem is Local => Remote, or Remote alone with Local nil.
type UseItem struct {
	Loc
	Local, Remote *GenericSpec
}

// ImportKind says which form of IMPORT was written.
type ImportKind uint8

// The forms of IMPORT.
const (
	ImportPlain ImportKind = iota // with or without names
	ImportOnly
	ImportNone
	ImportAll
)

// Import is an IMPORT statement.
type Import struct {
	StmtInfo
	Kind  ImportKind
	Names []*Name
}

// Implicit is an IMPLICIT statement. A bare IMPLICIT NONE sets NoneType.
type Implicit struct {
	StmtInfo
	NoneType, NoneExternal bool
	Rules                  []*ImplicitRule
}

// ImplicitRule gives a type to ranges of initial letters.
type ImplicitRule struct {
	Loc
	Type    *TypeSpec
	Letters []LetterRange
}

// LetterRange is From-To in lower case, with From <= To.
type LetterRange struct {
	Loc
	From, To byte
}

// TypeDef is a derived type's definition. Its Label and Loc are those of the TYPE statement.
type TypeDef struct {
	StmtInfo
	Name              *Name
	Attrs             []*Attr // ABSTRACT, BIND, EXTENDS, PUBLIC, PRIVATE
	Params            []*Name
	Sequence          bool
	PrivateComponents bool
	Components        []Stmt // *TypeDecl (with AttrKindParam or AttrLenParam for a parameter) and *ProcDecl
	PrivateBindings   bool
	Bindings          []*Binding
	Generics          []*Generic
	Finals            []*Name
	End               End
}

// Binding is one specific type-bound procedure: PROCEDURE(Interface), Attrs :: Name => Target.
type Binding struct {
	Loc
	Name, Target, Interface *Name
	Attrs                   []*Attr
}

// Generic is GENERIC, Access :: Spec => Names, in a type or in a specification part.
type Generic struct {
	StmtInfo
	Access *Attr
	Spec   *GenericSpec
	Names  []*Name
}

// Interface is an interface block.
type Interface struct {
	StmtInfo
	Abstract   bool
	Spec       *GenericSpec // nil unless generic
	Bodies     []*Unit
	Procedures []*Name // from PROCEDURE and MODULE PROCEDURE
	End        End
}

// Enum is ENUM, BIND(C). Each enumerator has Name and perhaps Init.
type Enum struct {
	StmtInfo
	Enumerators []*Entity
	End         End
}

// Common is a COMMON statement.
type Common struct {
	StmtInfo
	Groups []*Group
}

// Namelist is a NAMELIST statement.
type Namelist struct {
	StmtInfo
	Groups []*Group
}

// Group is /Name/ Entities. Name is nil for blank common.
type Group struct {
	Loc
	Name     *Name
	Entities []*Entity
}

// Equivalence is an EQUIVALENCE statement. Each set has at least two variables.
type Equivalence struct {
	StmtInfo
	Sets [][]Expr
}

// Data is a DATA statement.
type Data struct {
	StmtInfo
	Sets []*DataSet
}

// DataSet is Objects /Values/. An object is a variable or an ImpliedDo.
type DataSet struct {
	Loc
	Objects []Expr
	Values  []*DataValue
}

// DataValue is Repeat*Value. Repeat may be nil.
type DataValue struct {
	Loc
	Repeat, Value Expr
}

// CrayPointer is POINTER (pointer, pointee), ....
type CrayPointer struct {
	StmtInfo
	Pairs []*CrayPair
}

// CrayPair is one (Pointer, Pointee).
type CrayPair struct {
	Loc
	Pointer *Name
	Pointee *Entity
}

// Entry is an ENTRY statement. Its fields are as in Unit.
type Entry struct {
	StmtInfo
	Name   *Name
	Params []*Name
	Result *Name
	Bind   *Attr
}

// Format is a FORMAT statement. It always has a label.
type Format struct {
	StmtInfo
	Text string // from the opening parenthesis to the closing one; only the nesting is checked
}

// CompilerAttributes is !GCC$ ATTRIBUTES Attrs :: Names, as in NO_ARG_CHECK.
type CompilerAttributes struct {
	StmtInfo
	Attrs, Names []*Name
}
