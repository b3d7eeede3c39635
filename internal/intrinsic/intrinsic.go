// Package intrinsic checks, folds and lowers references to intrinsic procedures, from one table.
//
// It takes checked, folded arguments. A function reference becomes a constant, an
// expression of plain operations, or an ir.Intrinsic; a subroutine call becomes
// array-level statements. Expand later spells out each elemental ir.Intrinsic
// whose result is a number or a logical.
//
// # Procedures of intrinsic modules
//
// Rows such as c_loc are named "iso_c_binding.c_loc", which no identifier can spell.
// The checker does two things, only while it compiles a module M of stdlib:
//
//   - For `intrinsic :: x` it tries Lookup("M.x") before Lookup("x"). The symbol is then
//     exported like any other, and a module file needs only the row's Name.
//   - It passes each derived type to Adopt once its components are known.
//
// A result of type c_ptr, c_funptr or ieee_class_type has a RecordType made here,
// which is the Same as the module's by its ID but is not the same pointer.
package intrinsic

import (
	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// Kinds are the default kinds, which options such as -fdefault-real-8 change.
type Kinds struct{ Integer, Real, Double, Logical uint8 }

// DefaultKinds returns the kinds that hold when no option changes them.
func DefaultKinds() Kinds { return Kinds{Integer: 4, Real: 4, Double: 8, Logical: 4} }

// Checker checks references to intrinsic procedures.
type Checker struct {
	// Fold folds any expression, intrinsic calls in implied DOs included.
	Fold  *fold.Folder
	Kinds Kinds
	// Define, if not nil, is called for each variable that a subroutine defines.
	// It reports the mistake, and returns false, if the variable may not be defined there.
	Define func(ir.Expr) bool
	// Version and Options are the results of COMPILER_VERSION and COMPILER_OPTIONS.
	Version, Options string
}

// NewChecker returns a Checker that reports to log.
func NewChecker(log *diag.Log, kinds Kinds) *Checker {
	return &Checker{Fold: &fold.Folder{Log: log}, Kinds: kinds}
}

// Arg is an actual argument. A procedure is a ProcRef or a designator of Procedure type. A whole
// assumed-size or assumed-rank array may be given: the Checker refuses it where it is not allowed.
type Arg struct {
	Keyword string // in lower case, or empty
	Value   ir.Expr
	BOZ     bool // Value is a result of fold's BOZ
}

// Procedure is one row of the table.
type Procedure struct {
	Name string
}

// Lookup returns the intrinsic procedure with a name in lower case, or nil.
func Lookup(name string) *Procedure { return nil }

// Names returns the names that a program can use, for suggestions.
func Names() []string { return nil }

// IsFunction reports whether p may be referenced as a function. Some extensions are subroutines too.
func (p *Procedure) IsFunction() bool { return false }

// IsSubroutine reports whether p may be called.
func (p *Procedure) IsSubroutine() bool { return false }

// IsPure reports whether a pure procedure may use p.
func (p *Procedure) IsPure() bool { return false }

// IsInquiry reports whether p asks about its first argument without reading its value.
func (p *Procedure) IsInquiry() bool { return false }

// InStd reports whether p is intrinsic under -std=std. If not, its name is free
// for an external procedure, and an INTRINSIC statement that names it is a mistake.
func (p *Procedure) InStd(std diag.Std) bool { return true }

// Specific returns the library procedure that stands for p as an actual
// argument, a pointer's target or an interface, or nil if p may not be one.
func (c *Checker) Specific(p *Procedure) *ir.Proc { return nil }

// Function checks a function reference and returns its value, folded if it can be. It returns nil after
// reporting a mistake, or at once if an argument's Value is nil or has no type.
// NULL() without MOLD gives an ir.Null of type ir.Pointer, for its context to retype.
func (c *Checker) Function(at source.Span, p *Procedure, args []Arg) ir.Expr { return nil }

// Subroutine checks a call and returns a statement that does its work, or nil as Function does.
func (c *Checker) Subroutine(at source.Span, p *Procedure, args []Arg) ir.Stmt { return nil }

// Accepts reports, silently, whether args suit p, for a generic name that extends an intrinsic.
func (c *Checker) Accepts(p *Procedure, args []Arg, subroutine bool) bool { return false }

// Adopt gives the one component of c_ptr and of c_funptr the type ir.Address. It leaves other types alone.
func Adopt(r *ir.RecordType) {}

// Expand spells out an elemental call whose result is a number or a logical, for scalar arguments that
// may be evaluated several times. Absent ones are nil. The result holds no ir.Intrinsic.
// An argument that is an optional dummy, and may be absent, is given as an ir.Maybe.
func Expand(call *ir.Intrinsic, args []ir.Expr) ir.Expr { return nil }
