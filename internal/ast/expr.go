package ast

// Expr is an expression, a variable, or one of the forms allowed only in certain lists.
//
//sumtype:decl
type Expr interface {
	Node
	expr()
}

// Name is an identifier, in lower case.
type Name struct {
	Loc
	Text string
}

// IntLit is an unsigned integer constant. Kind is nil, an *IntLit or a *Name, as for every literal.
type IntLit struct {
	Loc
	Digits string
	Kind   Expr
}

// RealLit is an unsigned real constant.
type RealLit struct {
	Loc
	Text     string // without the kind, and with the exponent letter as e: "1.5e-3" for 1.5D-3
	Exponent byte   // the letter written: 'e', 'd', 'q', or 0 for none
	Kind     Expr
}

// ComplexLit is (Re, Im). The checker must require each part to be a signed literal or a named constant.
type ComplexLit struct {
	Loc
	Re, Im Expr
}

// StringLit is a character constant.
type StringLit struct {
	Loc
	Value string // the bytes between the quotes, with doubled quotes and escapes resolved
	Kind  Expr
}

// HollerithLit is a constant such as 5Hhello.
type HollerithLit struct {
	Loc
	Value string
}

// LogicalLit is .true. or .false..
type LogicalLit struct {
	Loc
	Value bool
	Kind  Expr
}

// BOZLit is a binary, octal or hexadecimal constant. Its digits are valid in Base.
type BOZLit struct {
	Loc
	Base   int
	Digits string
}

// Apply is X(Args): an element, section, substring, function reference or structure constructor.
type Apply struct {
	Loc
	X    Expr
	Args []*Arg
}

// Arg is one item of a parenthesized list.
type Arg struct {
	Loc
	Keyword *Name
	Value   Expr
}

// Member is X%Name: a component, binding, type parameter or complex part.
type Member struct {
	Loc
	X    Expr
	Name *Name
}

// Coindex is X[Args], an image selector. STAT= and TEAM= are keyword arguments.
type Coindex struct {
	Loc
	X    Expr
	Args []*Arg
}

// Paren is (X).
type Paren struct {
	Loc
	X Expr
}

// Unary is OpAdd, OpSub, OpNot or OpDefined applied to X.
type Unary struct {
	Loc
	Op      Op
	OpLoc   Loc
	Defined string // ".name." for OpDefined
	X       Expr
}

// Binary is X Op Y.
type Binary struct {
	Loc
	Op      Op
	OpLoc   Loc
	Defined string // ".name." for OpDefined
	X, Y    Expr
}

// Conditional is (Cond ? Then : Else). Else may be another Conditional.
type Conditional struct {
	Loc
	Cond, Then, Else Expr
}

// ArrayLit is an array constructor. Items may hold ImpliedDo.
type ArrayLit struct {
	Loc
	Type  *TypeSpec
	Items []Expr
}

// ImpliedDo is (Items, Var = From, To, Step) in an array constructor, an I/O list or DATA.
type ImpliedDo struct {
	Loc
	Items          []Expr
	Type           *TypeSpec // INTEGER :: before Var
	Var            *Name
	From, To, Step Expr
}

// Range is Lo:Hi:Step with any part omitted, as an Arg or a CASE value.
// It is also the lone colon of a deferred type parameter.
type Range struct {
	Loc
	Lo, Hi, Step Expr
}

// Star is an asterisk in place of a value: a length, an upper bound, a unit, a format, a tile size.
type Star struct{ Loc }

// AltReturn is the actual argument *label.
type AltReturn struct {
	Loc
	Target Label
}

// ArgFunc is the actual argument %VAL(X), %REF(X) or %LOC(X).
type ArgFunc struct {
	Loc
	Func string // "val", "ref" or "loc"
	X    Expr
}

// CommonName is /Name/ in SAVE, BIND or a directive's list.
type CommonName struct {
	Loc
	Name *Name
}

// Op is an operator.
type Op uint8

// The operators. The old spellings of comparisons, and .xor., are folded into these.
const (
	OpDefined Op = iota
	OpPow
	OpMul
	OpDiv
	OpAdd
	OpSub
	OpConcat
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpNot
	OpAnd
	OpOr
	OpEqv
	OpNeqv
)

var opNames = [...]string{
	"defined", "**", "*", "/", "+", "-", "//", "==", "/=", "<", "<=", ">", ">=",
	".not.", ".and.", ".or.", ".eqv.", ".neqv.",
}

func (op Op) String() string { return opNames[op] }
