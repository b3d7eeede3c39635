// Package ast defines the syntax tree of a Fortran file.
//
// The tree records what was written and decides nothing that needs a symbol
// table. Names are in lower case, constructs are nested, and optional parts are
// nil or zero. A statement with a syntax error is left out, so a tree is fit
// for checking only if parsing reported no error.
package ast

import "ferry/internal/source"

// Node is any part of the tree.
type Node interface{ Span() source.Span }

// Loc is embedded in every node. For a construct or a program unit it covers the opening statement.
type Loc source.Span

// Span returns the node's text.
func (l Loc) Span() source.Span { return source.Span(l) }

// File is one source file with everything it includes.
type File struct {
	Path  string
	Units []*Unit
	// Garbled says that a syntax error leaves it unclear what the units are.
	Garbled bool
}

// Span returns no span: a file is located by its units.
func (*File) Span() source.Span { return source.Span{} }

// UnitKind says what a Unit is.
type UnitKind uint8

// The kinds of Unit.
const (
	ProgramUnit UnitKind = iota
	ModuleUnit
	SubmoduleUnit
	BlockDataUnit
	SubroutineUnit
	FunctionUnit
	ModuleProcedureUnit // MODULE PROCEDURE name ... END PROCEDURE
)

var unitKindNames = [...]string{"program", "module", "submodule", "block data", "subroutine", "function", "procedure"}

// String returns the keyword that follows END.
func (k UnitKind) String() string { return unitKindNames[k] }

// Unit is a program unit, a subprogram or an interface body.
type Unit struct {
	Loc
	Kind UnitKind
	Name *Name // nil for an unnamed main program or block data

	Ancestor, Parent *Name // SUBMODULE (Ancestor:Parent)

	Prefixes []*Attr   // PURE, IMPURE, ELEMENTAL, RECURSIVE, NON_RECURSIVE, SIMPLE, MODULE
	Type     *TypeSpec // a function's type, when it is a prefix
	Params   []*Name   // an alternate return is named "*"
	Result   *Name
	Bind     *Attr

	// Spec runs to the last statement that only a specification part can hold.
	// Besides declarations it may have Format, Entry, Data and declarative
	// directives. An Assign in it can only be a statement function.
	Spec []Stmt
	// Body is the rest. Assigns at its start may be statement functions.
	// Format, Entry, Data and Namelist may appear at any depth.
	Body     []Stmt
	Contains []*Unit
	End      End

	// Damaged says that it has a syntax error outside the units that it contains. Only its heading can be trusted.
	Damaged bool
}

// Label is a statement label or a reference to one. A Value of 0 is no label.
type Label struct {
	Loc
	Value int
}

// End is the statement that closes a construct or a unit.
// It is zero for a DO that ends on a statement of its body, and for one-line forms.
type End struct {
	Loc
	Label Label
}

// Stmt is a declaration, an executable statement, a construct or a directive.
//
//sumtype:decl
type Stmt interface {
	Node
	Info() *StmtInfo
	stmt()
}

// StmtInfo is embedded in every statement.
type StmtInfo struct {
	Loc
	Label Label
}

// Info returns the statement's place and label.
func (s *StmtInfo) Info() *StmtInfo { return s }

// Construct is embedded in every statement that has a matching END.
type Construct struct {
	Name *Name // the construct name
	End  End
}

// GenericKind says how a GenericSpec is written.
type GenericKind uint8

// The kinds of GenericSpec.
const (
	GenericName       GenericKind = iota
	GenericOperator               // OPERATOR(+) or OPERATOR(.name.)
	GenericAssignment             // ASSIGNMENT(=)
	GenericIO                     // READ(FORMATTED) and the like
)

// GenericSpec is a name or one of the other things that a generic interface can define.
type GenericSpec struct {
	Loc
	Kind GenericKind
	Op   Op // for GenericOperator
	// Name has one spelling for each meaning, so it can key a scope: "norm", "operator(==)"
	// (also for .eq.), "operator(.cross.)", "assignment(=)", "write(formatted)".
	Name string
}

// OperatorName returns the GenericSpec name of an operator. defined is the name, with its dots, of an OpDefined.
func OperatorName(op Op, defined string) string {
	if op != OpDefined {
		defined = op.String()
	}
	return "operator(" + defined + ")"
}
