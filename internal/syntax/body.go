package syntax

import (
	"strings"

	"ferry/internal/ast"
	"ferry/internal/directive"
)

// stage is how far a scope has come through the order of statements (F2018 5.3.2).
type stage uint8

const (
	stageUse stage = iota
	stageImport
	stageImplicit
	stageDeclarations
	stageExecution
)

// order checks the statements of one list, and finds where its specification part ends.
type order struct {
	stage     stage
	reachedAt ast.Node // the statement that began the stage, or nil in the body of a construct
	specLen   int
	inDoubt   bool // assignments that may be statement functions have followed the specification part
	reported  bool
}

// body parses the executable statements of the innermost construct.
func (p *parser) body() []ast.Stmt { return p.statements(&order{stage: stageExecution}) }

// scope parses a specification part and the statements after it.
func (p *parser) scope() (spec, body []ast.Stmt) {
	var o order
	list := p.statements(&o)
	n := min(o.specLen, len(list))
	return list[:n:n], list[n:]
}

// statements parses up to a statement that ends or divides something open.
func (p *parser) statements(o *order) []ast.Stmt {
	var list []ast.Stmt
	doLabel := p.innermost().doLabel
	for {
		if p.kind.endsList() {
			if p.extendBlockDirective(&list) || p.skipStray() {
				continue
			}
			return list
		}
		if o.stage < stageExecution {
			p.reclassifyAsParameter()
		}
		kind := p.kind
		if s := p.statement(); s != nil {
			list = append(list, s)
			p.place(o, kind, s, len(list))
		}
		if doLabel != 0 && doLabel == p.lastLabel {
			return list
		}
	}
}

// place checks that s, the nth statement of its list, may come where it does.
func (p *parser) place(o *order, kind stmtKind, s ast.Stmt, n int) {
	d, _ := s.(*ast.Directive)
	switch {
	case kind == kUse:
		p.declare(o, s, n, stageUse, stageUse)
	case kind == kImport:
		p.declare(o, s, n, stageImport, stageImport)
	case kind == kImplicit:
		p.declare(o, s, n, stageImplicit, stageImplicit)
	case kind == kParameter, kind == kGCCAttributes:
		p.declare(o, s, n, stageUse, stageDeclarations)
	case kind.isDeclaration(), kind == kNamelist && o.stage < stageExecution:
		p.declare(o, s, n, stageDeclarations, stageDeclarations)
	case d != nil && d.Def.Association == directive.Declarative && (o.stage < stageExecution || !d.Def.Has(directive.LeafOMPAllocate)):
		p.declare(o, s, n, stageUse, stageDeclarations)
	case kind >= kFormat && kind <= kNamelist, d != nil && d.Def.Association == directive.Utility:
		if o.stage < stageExecution && !o.inDoubt {
			o.specLen = n
		}
	case o.stage == stageExecution:
	case mayBeStatementFunction(s):
		o.inDoubt = true
	default:
		o.stage, o.reachedAt = stageExecution, s
	}
}

// declare records a specification statement, which begins the stage from and may come no later than the stage upTo.
func (p *parser) declare(o *order, s ast.Stmt, n int, from, upTo stage) {
	if o.stage <= upTo {
		o.specLen, o.inDoubt = n, false
		if from > o.stage {
			o.stage, o.reachedAt = from, s
		}
		return
	}
	if o.reported || p.confused {
		return
	}
	o.reported = true
	what := [...]string{"USE", "IMPORT", "IMPLICIT", "a declaration"}[upTo]
	if d, ok := s.(*ast.Directive); ok {
		what = "'" + d.Def.String() + "'"
	}
	if o.reachedAt == nil {
		p.log.Error(s.Span(), "%s cannot appear inside %s", what, p.innermost().title).
			Help("move it before the first executable statement, or into a BLOCK")
		return
	}
	earlier := [...]string{"", "IMPORT", "IMPLICIT", "declarations", "executable statements"}[o.stage]
	p.log.Error(s.Span(), "%s must come before %s", what, earlier).Note(o.reachedAt.Span(), "move it above this statement")
}

// mayBeStatementFunction reports whether s has the form f(x, y) = value.
func mayBeStatementFunction(s ast.Stmt) bool {
	assign, ok := s.(*ast.Assign)
	if !ok {
		return false
	}
	target, ok := assign.Target.(*ast.Apply)
	if !ok || !isName(target.X) {
		return false
	}
	for _, a := range target.Args {
		if a.Keyword != nil || !isName(a.Value) {
			return false
		}
	}
	return true
}

func isName(x ast.Expr) bool {
	_, ok := x.(*ast.Name)
	return ok
}

// statement parses the current statement with all that it encloses. It returns nil after an error.
func (p *parser) statement() ast.Stmt {
	switch {
	case p.kind.opensConstruct():
		return p.construct()
	case p.kind == kDirective:
		return p.directiveStmt()
	case p.kind == kType:
		return p.typeDef()
	case p.kind == kInterface, p.kind == kAbstractInterface:
		return p.interfaceBlock()
	case p.kind == kEnum:
		return p.enum()
	}
	var s ast.Stmt
	ok := p.try(func() {
		if p.kind.isAction() {
			s = p.action(p.info())
		} else {
			s = p.declaration(p.info())
		}
	})
	p.next()
	return ifValid(ok, s)
}

// onlyAssignments checks the body of WHERE or FORALL.
func (p *parser) onlyAssignments(body []ast.Stmt, construct string) {
	for _, s := range body {
		_, isAssign := s.(*ast.Assign)
		_, isWhere := s.(*ast.Where)
		_, isPointerAssign := s.(*ast.PointerAssign)
		_, isForall := s.(*ast.Forall)
		if !isAssign && !isWhere && (construct != "forall" || !isPointerAssign && !isForall) {
			p.log.Error(s.Span(), "%s can hold only assignments", strings.ToUpper(construct))
		}
	}
}
