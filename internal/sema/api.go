package sema

// These signatures are fixed; their bodies move to files of their own.

import (
	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/source"
)

// unit is a program unit, a subprogram or an interface body.
type unit struct {
	node   *ast.Unit
	host   *unit
	scope  *scope
	proc   *ir.Proc // nil for a module, a submodule or a block data
	module string   // the module that it is or lies in, if any
}

// scope maps names to symbols.
type scope struct {
	parent *scope
	unit   *unit
}

// symbol is a name in a scope. After lookup its Entity (Var, Proc, Record, ...) is filled in.
type symbol struct {
	*modfile.Entity
	at     source.Span
	scope  *scope // where it is declared or made accessible by USE
	broken bool   // its declaration had an error
}

// lookup returns what a name means here, or nil. It reports nothing.
func (c *checker) lookup(name *ast.Name) *symbol { return nil }

// nested runs check in a scope of its own, for names given by bind.
func (c *checker) nested(check func()) {}

// bind makes name mean v in the innermost scope.
func (c *checker) bind(name string, v *ir.Var) {}

// commonBlock returns the members of /name/, or reports that there is no such block and returns nil.
func (c *checker) commonBlock(name *ast.Name) *ir.Area { return nil }

// expr checks and folds a value. Like all below, it returns nil after an error.
func (c *checker) expr(e ast.Expr) ir.Expr { return nil }

// designator checks a variable or part of one, typing it implicitly if need be. It may be a whole assumed-size array.
func (c *checker) designator(e ast.Expr) ir.Expr { return nil }

// variable is designator for something that the statement defines.
func (c *checker) variable(e ast.Expr) ir.Expr { return nil }

// scalar checks a scalar of a category and any kind. what names it in messages: "the condition".
func (c *checker) scalar(e ast.Expr, category ir.Category, what string) ir.Expr { return nil }

// constantInt checks a constant scalar integer.
func (c *checker) constantInt(e ast.Expr, what string) (int64, bool) { return 0, false }

// convert gives e the type and kind of t, as assignment would, and folds it.
func (c *checker) convert(t ir.Type, e ir.Expr) ir.Expr { return nil }

// emit adds statements to the list being built.
func (c *checker) emit(stmts ...ir.Stmt) {}

// collect returns what build emits.
func (c *checker) collect(build func()) []ir.Stmt { return nil }

// stmt checks one statement and emits its IR. A counted DO emits one *ir.Do, with a Label last in
// its Body if it has a CYCLE and a Label after it if it has an EXIT. DO CONCURRENT emits one *ir.Loop,
// inside an *ir.Reduce or an *ir.Block if its locality needs one.
func (c *checker) stmt(s ast.Stmt) {}

// block checks a list of statements, which no branch may enter.
func (c *checker) block(list []ast.Stmt) []ir.Stmt { return nil }
