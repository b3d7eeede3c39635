// Package directive lists the directives and clauses of OpenACC 3.3 and OpenMP 5.2.
//
// It holds only tables. The parser reads their spellings and forms, and later
// phases read how a compound directive splits into leaves and which leaves take a clause.
package directive

import (
	"iter"
	"slices"
)

// Model is a directive language.
type Model uint8

// The models.
const (
	OpenACC Model = iota
	OpenMP
)

func (m Model) String() string { return [...]string{"OpenACC", "OpenMP"}[m] }

// Sentinel returns the comment that starts the model's directives in free form.
func (m Model) Sentinel() string { return [...]string{"!$acc", "!$omp"}[m] }

// Association says what code a directive governs.
type Association uint8

// The associations.
const (
	Standalone  Association = iota // executable, with no body; ordered is too when it has depend or doacross
	Declarative                    // in a specification part; allocate may also come before an ALLOCATE statement
	Utility                        // in either part, with no body
	Block                          // the statements up to the end directive
	Loop                           // the next DO loop
	Atomic                         // the next statement, or the next two for a capture
	Statement                      // the next statement
	Separator                      // divides the body of the enclosing construct
	Meta                           // whatever its variants govern
)

// Argument is the form of the parenthesized text that follows a directive's name.
type Argument uint8

// The arguments of directives.
const (
	ArgNone         Argument = iota
	ArgOptionalName          // critical(name)
	ArgVars                  // threadprivate(a, /c/)
	ArgOptionalVars          // flush(a, b)
	ArgQueues                // wait(devnum: d: queues: 1, 2); optional
	ArgReduction             // (id : types : combiner)
	ArgMapper                // (id : type :: var)
	ArgVariant               // (base : variant)
)

// Directive is one spelling, simple or compound. Rows are compared by pointer.
type Directive struct {
	Model       Model
	Name        string // words in lower case, one blank apart
	Association Association
	Argument    Argument
	Leaves      []Leaf // outermost first; a simple directive has one
}

// String returns the directive as it is written, sentinel included.
func (d *Directive) String() string { return d.Model.Sentinel() + " " + d.Name }

// Has reports whether leaf is part of d.
func (d *Directive) Has(leaf Leaf) bool { return slices.Contains(d.Leaves, leaf) }

// Allows reports whether the clause may be written on d.
func (d *Directive) Allows(c ClauseKind) bool {
	// A parallel region ends with a barrier that nothing can remove (OpenMP 5.2 17.3).
	if c == OMPNowait && d.Has(LeafOMPParallel) && !d.Has(LeafOMPTarget) {
		return false
	}
	if c == OMPCopyin && d.Has(LeafOMPTarget) || c == OMPOrdered && d.Has(LeafOMPDistribute) {
		return false
	}
	return slices.ContainsFunc(d.Leaves, func(l Leaf) bool { return l.Allows(c) })
}

// All yields the directives of a model.
func All(m Model) iter.Seq[*Directive] {
	return func(yield func(*Directive) bool) {
		for i := range directives {
			if d := &directives[i]; d.Model == m && !yield(d) {
				return
			}
		}
	}
}

// Lookup returns the directive with the given name, or nil.
func Lookup(m Model, name string) *Directive {
	for d := range All(m) {
		if d.Name == name {
			return d
		}
	}
	return nil
}

// Leaf is a directive that is not made of others.
type Leaf uint8

func (l Leaf) String() string { return leaves[l].name }

// Clauses returns the clauses that the leaf takes. The caller must not change them.
func (l Leaf) Clauses() []ClauseKind { return leaves[l].clauses }

// Allows reports whether the leaf takes the clause.
func (l Leaf) Allows(c ClauseKind) bool { return slices.Contains(l.Clauses(), c) }
