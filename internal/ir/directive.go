package ir

import (
	"iter"
	"slices"

	"ferry/internal/directive"
	"ferry/internal/source"
)

// Attributes that only package offload reads. They take the highest bits.
const (
	// Linked marks a static variable in a LINK clause, which is on a device only while it is mapped.
	Linked Attr = 1 << 31
	// GangRoutine marks ROUTINE GANG: each gang calls it, and its loops may be shared among them.
	GangRoutine ProcAttr = 1 << 15
)

// Directive is an OpenACC or OpenMP directive whose clauses have been resolved and
// type-checked. It lives from the checker until package offload replaces it.
//
// A DECLARE directive has no Body: it governs the rest of its list.
type Directive struct {
	Where
	End     source.Span // the end directive, if it is written
	Def     *directive.Directive
	Name    string  // of a critical construct
	Object  Expr    // of a depobj directive
	Mappers []*Proc // the default mappers that a target directive sees
	Clauses []*Clause
	Body    []Stmt
}

// Clause is one clause of a Directive. The queues of a wait directive are a wait clause.
type Clause struct {
	Where
	Kind      directive.ClauseKind
	Keyword   string
	Modifiers []string
	Args      []Expr // expressions, or designators; a common block has become its members
	Value     Expr   // the argument of a modifier, such as the step of a linear clause; may be nil

	Iterators []Range // Args are repeated for these variables, which are declared outside
	Mapper    *Proc   // the one that a modifier names
	Align     int64   // of an allocate clause, or 0
	Only      Expr    // if not nil, a lastprivate clause copies back only when this holds

	// Of a reduction, as in Reduction.
	Op                    Op
	Combiner, Initializer *Proc
}

// Declared is what DECLARE REDUCTION or DECLARE MAPPER declares for the type of Proc's first dummy, or a clause of REQUIRES.
type Declared struct {
	At                source.Span
	Kind              directive.Leaf
	Name              string
	Proc, Initializer *Proc
}

// Variant is a procedure that is called in place of another where its selector holds.
type Variant struct {
	Proc *Proc
	Selector
}

// Selector is an OpenMP context selector.
type Selector struct {
	Constructs []string // that must be around, outermost first
	Condition  Expr     // all its other traits; may be nil
	Traits     int64    // how many it has
	// DeviceScore doubles with each construct around (OpenMP 5.2 7.3).
	Score, DeviceScore int64
}

// Iterate runs body for each value of the variables of an iterator, which may have none.
func Iterate(iterators []Range, body ...Stmt) []Stmt {
	for _, r := range slices.Backward(iterators) {
		body = []Stmt{&Do{Where: At(r.Var.At), Var: Ref(r.Var.At, r.Var), From: r.From, To: r.To, Step: r.Step, Body: body}}
	}
	return body
}

func (v Visitor) iterators(ranges []Range) {
	for i := range ranges {
		r := &ranges[i]
		v.mentions(&r.Var)
		v.exprs(&r.From, &r.To, &r.Step)
	}
}

// Modified reports whether c has the modifier. c may be nil.
func (c *Clause) Modified(name string) bool { return c != nil && slices.Contains(c.Modifiers, name) }

// Clause returns the first clause of the given kind, or nil.
func (s *Directive) Clause(kind directive.ClauseKind) *Clause {
	for _, c := range s.Clauses {
		if c.Kind == kind {
			return c
		}
	}
	return nil
}

// Has reports whether s has a clause of any of the kinds.
func (s *Directive) Has(kinds ...directive.ClauseKind) bool {
	return slices.ContainsFunc(s.Clauses, func(c *Clause) bool { return slices.Contains(kinds, c.Kind) })
}

// Arg returns the first argument of the first clause of the given kind, or nil.
func (s *Directive) Arg(kind directive.ClauseKind) Expr {
	if c := s.Clause(kind); c != nil && len(c.Args) > 0 {
		return c.Args[0]
	}
	return nil
}

// Keyword returns the keyword of the first clause of the given kind, or "".
func (s *Directive) Keyword(kind directive.ClauseKind) string {
	if c := s.Clause(kind); c != nil {
		return c.Keyword
	}
	return ""
}

// Items yields each argument of the clauses of the given kinds, with its clause.
func (s *Directive) Items(kinds ...directive.ClauseKind) iter.Seq2[*Clause, Expr] {
	return func(yield func(*Clause, Expr) bool) {
		for _, c := range s.Clauses {
			if !slices.Contains(kinds, c.Kind) {
				continue
			}
			for _, arg := range c.Args {
				if !yield(c, arg) {
					return
				}
			}
		}
	}
}

func (s *Directive) parts(v Visitor) {
	for _, c := range s.Clauses {
		for i := range c.Args {
			v.exprs(&c.Args[i])
		}
		v.exprs(&c.Value, &c.Only)
		v.iterators(c.Iterators)
	}
	v.exprs(&s.Object)
	v.lists(&s.Body)
}
