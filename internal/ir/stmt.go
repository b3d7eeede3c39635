package ir

import "ferry/internal/source"

// Stmt is a statement.
//
// Each list of statements is a scope. What a Declare, a Defer or a Rebind starts lasts until
// control leaves its list, by whatever way, so these come before any Label of the same list.
type Stmt interface {
	Span() source.Span
	// parts shows v each of the statement's expressions and statement lists.
	parts(v Visitor)
}

// Where is the place of a statement in the source.
type Where struct{ At source.Span }

// Span returns where the statement was written.
func (w *Where) Span() source.Span { return w.At }

// At returns the place of a statement.
func At(span source.Span) Where { return Where{span} }

// Scopes.
type (
	// Block is a scope of its own.
	Block struct {
		Where
		End  source.Span // the END statement of a BLOCK construct
		Body []Stmt
	}
	// Declare starts the life of a Local or a Dummy, and evaluates its bounds and length. At the array level it also
	// brings default initialization, the effects of INTENT(OUT), and finalization and deallocation at the
	// end of the scope. At the loop level it gives storage alone, except that cells start with no data.
	Declare struct {
		Where
		Var *Var
		// Room, if not nil, is the address of storage to use in place of the heap's. GPU code only.
		Room Expr
	}
	// Defer runs Body when control leaves the enclosing list, latest first.
	Defer struct {
		Where
		Body []Stmt
	}
	// Associate makes Var, whose storage is Associated, a name for Selector. Var has a whole array's bounds, and
	// otherwise lower bounds of 1. It may have another type (SELECT TYPE), or the rank that an assumed-rank
	// selector turned out to have. At the loop level Selector is a designator.
	Associate struct {
		Where
		Var      *Var
		Selector Expr
		Body     []Stmt
	}
	// Rebind makes Var mean the same bounds and strides over the storage at Address, for the rest of the list.
	// A pointer or allocatable gets a private copy of its cell.
	Rebind struct {
		Where
		Var     *Var
		Address Expr
		// KeepsCell leaves it its own cell if the address is its own too, so that it sees what procedures do to that.
		KeepsCell bool
	}
)

// Control.
type (
	// If chooses on a logical of any kind. ELSE IF is an If alone in Else.
	If struct {
		Where
		Cond       Expr
		Then, Else []Stmt
		Seldom     bool // tells LLVM to expect Else, and so to keep the branch
	}
	// Switch chooses on an integer or, at the array level, a logical or a string.
	Switch struct {
		Where
		Value   Expr
		Cases   []Case
		Default []Stmt
	}
	// Do is a counted loop over an ordinary variable, whose type From, To and Step have. Step may be nil.
	Do struct {
		Where
		Var            Expr
		From, To, Step Expr
		Body           []Stmt
		Independent    bool // as for a Loop; found by analysis at the loop level
		Advice         Advice
	}
	// While repeats Body as long as Cond holds, or for ever if that is nil.
	While struct {
		Where
		Cond Expr
		Body []Stmt
	}
	// Label is where a Goto leads. EXIT, CYCLE and RETURN have labels of their own, made only if used.
	Label struct {
		Where
		Name string // for the printer; need not be unique
		// Tangled says that so many loops start here that LLVM is not to optimize the function.
		Tangled bool
	}
	// Goto jumps, running the clean-ups of each scope that it leaves.
	Goto struct {
		Where
		To *Label
	}
	// CallStmt calls a subroutine; an elemental one may be given arrays. At the loop level it also calls a function
	// whose result goes to Result: storage for it, or a cell if the result is a pointer or allocatable.
	CallStmt struct {
		Where
		Call   *Call
		Result Expr
	}
)

// Case is one block of a Switch.
type Case struct {
	Ranges []CaseRange
	Body   []Stmt
}

// CaseRange holds constants of the Switch's type and kind. A nil end is open; one value is both ends.
type CaseRange struct{ Low, High Expr }

// Data.
type (
	// Assign is intrinsic assignment. From has To's type and kind, unless To is polymorphic. To may be a call
	// of a function that returns a pointer. At the loop level it stores a scalar value, copies a string
	// with padding, or copies the bytes of one record.
	Assign struct {
		Where
		To, From Expr
	}
	// PointAt is pointer assignment. Target may be a Null, a procedure or, at the array level, a call. Bounds,
	// if any, give lower bounds, or both bounds when remapping. With a Deref for Target it does
	// C_F_POINTER's job. At the loop level Pointer may be an allocatable's cell.
	PointAt struct {
		Where
		Pointer, Target Expr
		Bounds          []Dim
	}
	// Allocate gives one pointer or allocatable new storage. Bounds is empty for a scalar, or if the bounds come from
	// Source or Mold. Of and Len are from the type specifier, if there is one. Stat, if not nil, is an integer
	// variable that gets the status; else a failure ends the program.
	//
	// At the loop level there is no Source or Message, nothing is initialized, Object has no data yet, a
	// deferred length is given by Len, and a polymorphic object's type by Of or else by Mold.
	Allocate struct {
		Where
		Object        Expr
		Bounds        []Dim
		Of            Type
		Len           Expr
		Source, Mold  Expr
		Stat, Message Expr
	}
	// Deallocate is the statement for one object. At the loop level it only frees the
	// storage, if there is any, and leaves the cell with no data.
	Deallocate struct {
		Where
		Object        Expr
		Stat, Message Expr
	}
	// MoveAlloc is the intrinsic subroutine. Array level only.
	MoveAlloc struct {
		Where
		From, To Expr
	}
	// Masked is WHERE. Its lists hold Assign, Masked and elemental CallStmt statements. Array level only.
	Masked struct {
		Where
		Mask       Expr
		Then, Else []Stmt
	}
	// Forall owns the variables of its Ranges. Mask may be nil. Array level only.
	Forall struct {
		Where
		Ranges []Range
		Mask   Expr
		Body   []Stmt
	}
)

// Range is the index of one loop of a nest, which owns Var: it has no Declare.
// From, To and Step have Var's type, and use no index of the same nest. Step may be nil.
type Range struct {
	Var            *Var
	From, To, Step Expr
}
