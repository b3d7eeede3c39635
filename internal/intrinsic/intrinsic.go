// Package intrinsic checks, folds and lowers references to intrinsic procedures, from one table.
//
// It takes checked, folded arguments. A function reference becomes a constant, an
// expression of plain operations, or an ir.Intrinsic; a subroutine call becomes
// array-level statements. Expand later spells out each elemental ir.Intrinsic
// whose row has an expansion.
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
	"slices"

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

	cPointer, cFunctionPointer, ieeeClass *ir.RecordType
}

// NewChecker returns a Checker that reports to log.
func NewChecker(log *diag.Log, kinds Kinds) *Checker {
	return &Checker{
		Fold: &fold.Folder{Log: log, Intrinsic: foldCall}, Kinds: kinds,
		cPointer: addressType("c_ptr"), cFunctionPointer: addressType("c_funptr"), ieeeClass: classType(),
	}
}

// Arg is an actual argument. A procedure is a ProcRef or a designator of Procedure type. A whole
// assumed-size or assumed-rank array may be given: the Checker refuses it where it is not allowed.
type Arg struct {
	Keyword string // in lower case, or empty
	Value   ir.Expr
	BOZ     bool // Value is a result of fold's BOZ
}

// Function checks a function reference and returns its value, folded if it can be. It returns nil after
// reporting a mistake, or at once if an argument's Value is nil or has no type.
// NULL() without MOLD gives an ir.Null of type ir.Pointer, for its context to retype.
func (c *Checker) Function(at source.Span, p *Procedure, args []Arg) ir.Expr {
	k := c.bind(at, p, args, false)
	if k == nil {
		return nil
	}
	if k.p.generic == "" {
		return k.function()
	}
	specific := k.p
	k.p = Lookup(specific.generic)
	for len(k.args) < len(k.p.args) {
		k.args = append(k.args, nil)
	}
	value := k.function()
	if value != nil && specific.result != nil {
		value = c.Fold.Expr(ir.As(specific.result(k), value))
	}
	return value
}

// Subroutine checks a call and returns a statement that does its work, or nil as Function does.
func (c *Checker) Subroutine(at source.Span, p *Procedure, args []Arg) ir.Stmt {
	k := c.bind(at, p, args, true)
	if k == nil || !k.checked() {
		return nil
	}
	b := &block{call: k}
	k.p.run(b)
	if k.failed {
		return nil
	}
	return b.statement()
}

// Accepts reports, silently, whether args suit p, for a generic name that extends an intrinsic.
func (c *Checker) Accepts(p *Procedure, args []Arg, subroutine bool) bool {
	quiet := NewChecker(diag.NewLog(c.Fold.Log.Set(), diag.Options{}), c.Kinds)
	return quiet.bind(source.Span{}, p, args, subroutine) != nil
}

// Specific returns the library procedure that stands for p as an actual
// argument, a pointer's target or an interface, or nil if p may not be one.
func (c *Checker) Specific(p *Procedure) *ir.Proc {
	if p.passed == 0 {
		return nil
	}
	proc := &ir.Proc{Name: p.Name, Attrs: ir.Pure}
	var args []Arg
	for _, dummy := range p.args {
		if !dummy.has(optional) {
			v := &ir.Var{Name: dummy.name, Type: c.specificType(p.passed), Storage: ir.Dummy, Attrs: ir.IntentIn}
			if p.passed.has(characters) {
				v.Attrs |= ir.AssumedLen
			}
			proc.Params = append(proc.Params, v)
			args = append(args, Arg{Value: ir.Ref(source.Span{}, v)})
		}
	}
	proc.Result = &ir.Var{Name: p.Name, Type: c.Function(source.Span{}, p, args).Type()}
	if proc.LinkName = wrapperName(p, proc); proc.LinkName == "" {
		return nil
	}
	return proc
}

// Expand spells out an elemental call whose row has an expansion, for scalar arguments that
// may be evaluated several times. Absent ones are nil. The result holds no ir.Intrinsic.
func Expand(call *ir.Intrinsic, args []ir.Expr) ir.Expr {
	x := &operands{at: call.At, result: call.Of, args: args}
	return x.as(call.Of, Lookup(call.Name).elementalForm().expand(x))
}

// foldCall folds a call that was left as an ir.Intrinsic, or returns it.
func foldCall(f *fold.Folder, call *ir.Intrinsic) ir.Expr {
	var folded ir.Expr
	switch p := Lookup(call.Name); {
	case !call.Elemental && p.fold != nil:
		folded = p.fold(f, call)
	case call.Elemental:
		if p = p.elementalForm(); p == nil {
			break
		}
		folded = f.Elementwise(call.At, call.Of, call.Args, func(args []ir.Expr) ir.Expr {
			if p.fold != nil {
				return p.fold(f, &ir.Intrinsic{Info: ir.Info{At: call.At, Of: call.Of}, Args: slices.Clone(args)})
			}
			return fold.Value(f.Tree(Expand(call, args)))
		})
	}
	if folded == nil {
		return call
	}
	return fold.Located(call.At, folded)
}
