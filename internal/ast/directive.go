package ast

import "ferry/internal/directive"

// Directive is an OpenACC or OpenMP directive with the code it governs.
//
// The parser has checked that each clause is allowed on some leaf, has its
// form, and is not repeated if it must be unique. Rules that relate clauses
// to each other, or a directive to its surroundings, are the checker's.
type Directive struct {
	StmtInfo
	Def *directive.Directive

	// Args is the list in parentheses after the name: critical(name), routine(name),
	// threadprivate(list), cache(list), wait(queues), flush(list), declare target(list).
	// For declare variant(base:variant) it is the variant, then the base if given.
	Args      []Expr
	Modifiers Modifiers    // cache(readonly:), wait(devnum:)
	Declared  *Declaration // declare reduction and declare mapper

	Clauses []*Clause // with those of the end directive last

	// Body depends on Def.Association. For Block it is the statements, or one *Block
	// in the strictly structured form. For Loop it is one *Do, *DoConcurrent, or
	// *Directive that is itself on a loop. For Atomic it is one or two statements.
	// The Body of sections holds only section directives, the first included.
	// Standalone, Declarative and Separator (scan) directives have none.
	Body []Stmt
	End  Loc // the end directive, if written
}

// Clause returns the first clause of the given kind, or nil.
func (d *Directive) Clause(kind directive.ClauseKind) *Clause {
	for _, c := range d.Clauses {
		if c.Kind == kind {
			return c
		}
	}
	return nil
}

// Declaration is the argument of declare reduction(ID : Types : Combiner)
// or of declare mapper(ID : Types[0] :: Var). A mapper's ID may be nil.
type Declaration struct {
	Loc
	ID       *GenericSpec
	Types    []*TypeSpec
	Combiner Stmt // an *Assign or a *Call
	Var      *Name
}

// Clause is one clause. The directive.Form of its kind says which fields are used.
type Clause struct {
	Loc
	Kind      directive.ClauseKind
	Modifiers Modifiers
	Keyword   *Name        // default(none), schedule(static), proc_bind(close)
	Operator  *GenericSpec // a reduction's "operator(+)", "operator(.and.)" or "max"
	Args      []Expr       // variables (with CommonName) or expressions (with Star)
	Stmt      Stmt         // initializer: an *Assign or a *Call
	Selectors []*Trait     // when and match
	Variant   *Directive   // when and otherwise; it has no Body
}

// Modifier is a word that qualifies a clause: always, tofrom, inscan, in, mapper(id),
// static:n, step(n), or the directive name of if(target update: c), spelled with blanks.
type Modifier struct {
	Loc
	Name      string
	Args      []Expr
	Iterators []*Index // for iterator
}

// Modifiers are a clause's modifiers, in source order.
type Modifiers []*Modifier

// Find returns the modifier with the given name, or nil.
func (ms Modifiers) Find(name string) *Modifier {
	for _, m := range ms {
		if m.Name == name {
			return m
		}
	}
	return nil
}

// Trait is one selector of an OpenMP context: Set={Name(score(Score): Properties)}.
type Trait struct {
	Loc
	Set, Name  *Name
	Score      Expr
	Properties []Expr
}
