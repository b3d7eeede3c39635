package syntax

import (
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/directive"
	"ferry/internal/scan"
)

func (p *parser) classifyDirective(model directive.Model) {
	p.kind = kDirective
	if !p.hasAt(0, "end") {
		p.directive = p.directiveName(model)
		return
	}
	p.moveTo(len("end"))
	if p.directive = p.directiveName(model); p.directive != nil {
		p.kind = kEndDirective
		if p.directive.Association == directive.Meta {
			p.directive = directive.Lookup(model, "begin "+p.directive.Name)
		}
	}
}

// directiveName consumes the longest name of a directive, or returns nil.
func (p *parser) directiveName(model directive.Model) *directive.Directive {
	var longest *directive.Directive
	end := -1
	for d := range directive.All(model) {
		if e := p.keywordEnd(d.Name); e > end {
			longest, end = d, e
		}
	}
	if longest != nil {
		p.moveTo(end)
	}
	return longest
}

func endDirective(d *directive.Directive) string {
	return d.Model.Sentinel() + " end " + strings.TrimPrefix(d.Name, "begin ")
}

func (p *parser) unknownDirective(model directive.Model) {
	if p.confused && p.hasAt(0, "end") {
		panic(abandon{})
	}
	p.confused = true
	if !isLetter(p.peek()) {
		p.expected("the name of a directive")
	}
	name := p.name()
	var names []string
	for d := range directive.All(model) {
		names = append(names, d.Name)
	}
	p.report(name.Span(), "'%s' is not an %s directive", name.Text, model).Suggest(name.Text, slices.Values(names))
	panic(abandon{})
}

// directiveStmt parses a directive with the code that it governs.
func (p *parser) directiveStmt() ast.Stmt {
	d := &ast.Directive{StmtInfo: p.info(), Def: p.directive}
	if d.Def == nil {
		p.try(func() { p.unknownDirective(p.model()) })
		p.next()
		return nil
	}
	ok := p.try(func() { p.directiveText(d) })
	association := associationOf(d)
	if !ok {
		// The mistake may be in the name, as in "parallel lop", which changes what the directive governs.
		p.confused = p.confused || association != directive.Declarative && association != directive.Standalone
	}
	if d.Def.Has(directive.LeafOMPSection) && !p.inSections() {
		p.misplaced("'!$omp section' must be directly inside a sections construct")
	}
	o := &open{title: "a '" + d.Def.String() + "' construct", span: d.Span(), directive: d.Def}
	switch association {
	case directive.Block:
		p.blockDirective(d, o)
	case directive.Loop, directive.Atomic, directive.Statement:
		p.prefixDirective(d, o, association)
	case directive.Standalone, directive.Declarative, directive.Utility, directive.Separator, directive.Meta:
		p.next()
	}
	return ifValid(ok, d)
}

func (p *parser) model() directive.Model {
	if p.st.Kind == scan.OpenACC {
		return directive.OpenACC
	}
	return directive.OpenMP
}

// associationOf settles the cases that depend on the clauses.
func associationOf(d *ast.Directive) directive.Association {
	if d.Def.Has(directive.LeafOMPOrdered) && (d.Clause(directive.OMPDepend) != nil || d.Clause(directive.OMPDoacross) != nil) {
		return directive.Standalone
	}
	for _, c := range d.Clauses {
		if c.Variant != nil && d.Def.Association == directive.Meta {
			if a := associationOf(c.Variant); a == directive.Loop || a == directive.Atomic || a == directive.Block {
				return a
			}
		}
	}
	return d.Def.Association
}

func (p *parser) inSections() bool {
	d := p.innermost().directive
	return d != nil && d.Has(directive.LeafOMPSections)
}

func (p *parser) blockDirective(d *ast.Directive, o *open) {
	p.push(o)
	p.next()
	isSections := p.inSections()
	if p.kind == kBlock && !isSections {
		p.appendStatement(d)
		p.optionalEnd(d, o)
		return
	}
	d.Body = p.body()
	if isSections {
		d.Body = groupSections(d)
	}
	d.End = p.finish(o, func() { p.endClauses(d) }).Loc
}

// extendBlockDirective handles an OpenACC construct whose body merely starts with a BLOCK.
// That is known only when its end directive turns up later in the same list.
func (p *parser) extendBlockDirective(list *[]ast.Stmt) bool {
	if p.kind != kEndDirective || p.directive.Model != directive.OpenACC || p.directive.Association != directive.Block {
		return false
	}
	for i, s := range slices.Backward(*list) {
		if d, ok := s.(*ast.Directive); ok && d.Def == p.directive && !d.End.Span().IsValid() && !p.leftOpen {
			d.Body, *list = append(d.Body, (*list)[i+1:]...), (*list)[:i+1]
			d.End = ast.Loc(p.wholeSpan())
			p.try(func() {})
			p.next()
			return true
		}
	}
	return false
}

// groupSections puts each run of statements under the section directive before it. The first directive is optional.
func groupSections(d *ast.Directive) []ast.Stmt {
	section := directive.Lookup(directive.OpenMP, "section")
	var sections []ast.Stmt
	var current *ast.Directive
	for _, s := range d.Body {
		if next, ok := s.(*ast.Directive); ok && next.Def == section {
			current = next
			sections = append(sections, current)
			continue
		}
		if current == nil {
			current = &ast.Directive{StmtInfo: ast.StmtInfo{Loc: d.Loc}, Def: section}
			sections = append(sections, current)
		}
		current.Body = append(current.Body, s)
	}
	return sections
}

// prefixDirective parses the loop or the statements that follow d.
func (p *parser) prefixDirective(d *ast.Directive, o *open, association directive.Association) {
	p.push(o)
	p.next()
	if p.requireGoverned(d, association) {
		p.appendStatement(d)
		if capturesSeparately(d) && p.requireGoverned(d, association) {
			p.appendStatement(d)
		}
	}
	p.optionalEnd(d, o)
}

// requireGoverned reports whether the current statement is one that d can govern, and logs an error if not.
func (p *parser) requireGoverned(d *ast.Directive, association directive.Association) bool {
	ok, needed := p.kind == kAssignment, "an assignment"
	switch {
	case association == directive.Loop:
		ok, needed = p.kind == kDo || p.kind == kDirective && p.directive != nil && p.directive.Association == directive.Loop, "a DO loop"
	case d.Def.Has(directive.LeafOMPAllocators):
		ok, needed = p.kind == kAllocate, "an ALLOCATE statement"
	case association == directive.Statement:
		ok, needed = ok || p.kind == kCall, "a call"
	case d.Def.Model == directive.OpenMP:
		ok = ok || p.kind == kIf || p.kind == kIfThen
	}
	if len(d.Body) > 0 {
		needed = "two assignments, since it captures"
	}
	if !ok && !p.confused && p.kind != kUnknown && !p.lines.Failed() {
		p.log.Error(d.Span(), "'%s' must be followed by %s", d.Def, needed)
	}
	p.leftOpen = p.leftOpen || !ok
	return ok
}

// capturesSeparately reports whether an atomic capture has a second statement, which it has unless an IF construct does both parts.
func capturesSeparately(d *ast.Directive) bool {
	if d.Clause(directive.ACCCapture) == nil && d.Clause(directive.OMPCapture) == nil {
		return false
	}
	if len(d.Body) == 0 {
		return true
	}
	branch, ok := d.Body[0].(*ast.If)
	return !ok || len(branch.Arms) == 1
}

func (p *parser) appendStatement(d *ast.Directive) {
	if s := p.statement(); s != nil {
		d.Body = append(d.Body, s)
	}
}

// optionalEnd closes o, and takes its end directive if that is next.
func (p *parser) optionalEnd(d *ast.Directive, o *open) {
	// Other compilers let "end parallel" or "end loop" close "parallel loop", and programs rely on it.
	if p.kind == kEndDirective && d.Def.Has(directive.LeafACCLoop) && len(p.directive.Leaves) == 1 && d.Def.Has(p.directive.Leaves[0]) &&
		!slices.ContainsFunc(p.opens, p.closes) {
		p.directive = d.Def
	}
	if p.closes(o) {
		d.End = p.finish(o, func() { p.endClauses(d) }).Loc
	} else {
		p.pop()
	}
}

// endClauses parses what follows the name in an end directive.
func (p *parser) endClauses(d *ast.Directive) {
	if d.Def.Has(directive.LeafOMPCritical) {
		p.endCritical(d)
	}
	for !p.atEnd() {
		c := p.addClause(d)
		if c.Kind != directive.OMPNowait && c.Kind != directive.OMPCopyprivate {
			p.fail(c.Span(), "the %s clause belongs on '%s', not on its end directive", c.Kind, d.Def)
		}
	}
}

func (p *parser) endCritical(d *ast.Directive) {
	opened, closed := "", ""
	if len(d.Args) > 0 {
		if name, ok := d.Args[0].(*ast.Name); ok {
			opened = name.Text
		}
	}
	if p.peek() == '(' {
		closed = inParens(p, p.name).Text
	}
	if opened != closed {
		p.misplaced("a critical construct must have the same name at both ends").Note(d.Span(), "it starts here")
	}
}

// directiveText parses the argument and the clauses, up to the end of the line or a closing parenthesis.
func (p *parser) directiveText(d *ast.Directive) {
	p.directiveArgument(d)
	for !p.atEnd() && p.peek() != ')' {
		p.addClause(d)
	}
}

func (p *parser) directiveArgument(d *ast.Directive) {
	form := d.Def.Argument
	optional := form == directive.ArgOptionalName || form == directive.ArgOptionalVars || form == directive.ArgQueues
	if form == directive.ArgNone || optional && p.peek() != '(' {
		return
	}
	p.expect("(")
	switch form {
	case directive.ArgNone:
	case directive.ArgOptionalName:
		d.Args = []ast.Expr{p.name()}
	case directive.ArgVars, directive.ArgOptionalVars:
		if d.Def.Has(directive.LeafACCCache) {
			d.Modifiers = p.modifiers([]string{"readonly"})
		}
		d.Args = commaList(p, p.listVariable)
	case directive.ArgQueues:
		d.Modifiers, d.Args = p.queues()
	case directive.ArgReduction:
		d.Declared = p.declaredReduction()
	case directive.ArgMapper:
		d.Declared = p.declaredMapper()
	case directive.ArgVariant:
		if d.Args = []ast.Expr{p.name()}; p.accept(":") {
			d.Args = []ast.Expr{p.name(), d.Args[0]}
		}
	}
	p.expect(")")
}

func (p *parser) declaredReduction() *ast.Declaration {
	start := p.i
	d := &ast.Declaration{ID: p.reductionOperator()}
	p.expect(":")
	d.Types = commaList(p, p.directiveType)
	p.expect(":")
	d.Combiner = p.assignmentOrCall()
	d.Loc = p.loc(start)
	return d
}

func (p *parser) declaredMapper() *ast.Declaration {
	start := p.i
	d := &ast.Declaration{}
	if i := p.afterName(p.i); p.at(i) == ':' && p.at(i+1) != ':' {
		d.ID = p.nameSpec()
		p.expect(":")
	}
	d.Types = []*ast.TypeSpec{p.directiveType()}
	p.expect("::")
	d.Var = p.name()
	d.Loc = p.loc(start)
	return d
}

// directiveType parses a type with or without TYPE( ) around it.
func (p *parser) directiveType() *ast.TypeSpec {
	if word := p.st.Text[p.i:p.wordEnd(p.i)]; (word == "type" || word == "class") && p.at(p.afterName(p.i)) == '(' {
		return p.declaredType(false)
	}
	return p.bareType()
}

// assignmentOrCall parses a combiner or an initializer, where a call has no CALL.
func (p *parser) assignmentOrCall() ast.Stmt {
	start := p.i
	var s ast.Stmt
	if p.isAssignment() {
		s = p.assignment(ast.StmtInfo{})
	} else {
		s = p.call(ast.StmtInfo{})
	}
	s.Info().Loc = p.loc(start)
	return s
}
