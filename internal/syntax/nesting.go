package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/source"
)

// nesting is the stack of what is open, and what keeps one mistake in it from causing more messages.
type nesting struct {
	opens     []*open
	lastLabel int  // of the last Fortran statement consumed
	confused  bool // a statement in this procedure was not understood, so it may have opened or closed anything
	leftOpen  bool // something in this procedure was reported as not closed, so its END may still come
	blamed    bool // the current statement has already shown something to be not closed
	garbled   bool // as in ast.File
}

// open is a unit, construct or directive that has not met its end.
type open struct {
	endWord   string
	title     string // "an IF construct"
	span      source.Span
	name      *ast.Name
	needsName bool       // the END must repeat the name
	arms      []stmtKind // the statements that divide it
	doLabel   int
	directive *directive.Directive
	isUnit    bool
	contains  bool // its CONTAINS has been passed
	excused   bool // its missing END has been accounted for
	unnamed   bool // its first statement had an error, so its name is unknown
}

func (p *parser) innermost() *open {
	if len(p.opens) == 0 {
		return &open{}
	}
	return p.opens[len(p.opens)-1]
}

func (p *parser) within(endWord string) bool {
	return slices.ContainsFunc(p.opens, func(o *open) bool { return o.endWord == endWord })
}

func (p *parser) expectsProcedure() bool {
	o := p.innermost()
	return len(p.opens) == 0 || o.endWord == "interface" || o.isUnit && o.contains
}

// begin parses the opening statement of o with header, and reports whether it had no error.
func (p *parser) begin(o *open, header func()) bool {
	o.span = p.wholeSpan()
	if p.constructName != nil {
		o.name, o.needsName = p.constructName, true
	}
	ok := p.try(header)
	o.unnamed = !ok && o.name == nil
	p.push(o)
	p.next()
	return ok
}

func (p *parser) push(o *open) {
	if p.depth++; p.depth > MaxNesting {
		p.lines.Fail(o.span, "constructs are nested more than %d deep", MaxNesting)
	}
	p.opens = append(p.opens, o)
}

func (p *parser) pop() {
	p.depth--
	p.opens = p.opens[:len(p.opens)-1]
}

// closes reports whether the current statement is the end of o.
func (p *parser) closes(o *open) bool {
	switch {
	case p.kind == kEndDirective:
		return o.directive != nil && o.directive == p.directive
	case p.kind != kEnd || o.directive != nil:
		return false
	case p.endWord == o.endWord:
		return true
	}
	// The END of the wrong kind of unit still ends a unit, unless it has one of its own.
	return o.isUnit && (p.endWord == "" || isUnitWord(p.endWord) && !p.within(p.endWord))
}

func isUnitWord(word string) bool {
	for k := ast.ProgramUnit; k <= ast.ModuleProcedureUnit; k++ {
		if k.String() == word {
			return true
		}
	}
	return false
}

// claims reports whether the current statement ends or divides o.
func (p *parser) claims(o *open) bool {
	if p.kind == kContains {
		return o.isUnit && !o.contains
	}
	return p.closes(o) || slices.Contains(o.arms, p.kind)
}

// skipStray reports and skips an END, ELSE or the like that belongs to nothing open.
// It returns false if the statement does belong to something.
func (p *parser) skipStray() bool {
	if p.kind == kEOF || p.kind >= kProgram && (p.kind != kModuleProcedure || p.expectsProcedure()) {
		return false
	}
	for _, o := range slices.Backward(p.opens) {
		if p.claims(o) {
			return false
		}
	}
	if !p.leftOpen {
		p.reportStray()
	}
	p.next()
	return true
}

func (p *parser) reportStray() {
	o := p.innermost()
	found := strings.ToUpper(p.words)
	switch {
	case p.kind == kEndDirective:
		found = "'" + endDirective(p.directive) + "'"
	case p.kind == kModuleProcedure:
		found = "MODULE PROCEDURE"
	case p.endWord == endUnknown:
		found = fmt.Sprintf("'%.40s'", p.st.Text)
	case p.kind == kEnd:
		found = strings.ToUpper(strings.TrimSpace("end " + p.endWord))
	}
	if len(p.opens) == 0 || o.isUnit {
		p.misplaced(found + " matches nothing that is open here")
		return
	}
	p.misplaced(found+" does not match "+o.definite()).Note(o.span, "it starts here, and ends with %s", o.ending())
}

// misplaced reports the current statement, unless an earlier mistake may explain it.
func (p *parser) misplaced(text string) *diag.Diagnostic {
	if p.confused {
		return &diag.Diagnostic{}
	}
	p.confused = true
	return p.report(p.wholeSpan(), "%s", text)
}

// noun is the title without its article.
func (o *open) noun() string {
	_, noun, _ := strings.Cut(o.title, " ")
	return noun
}

func (o *open) definite() string {
	if o.name != nil {
		return o.noun() + " '" + o.name.Text + "'"
	}
	return "the " + o.noun()
}

func (o *open) ending() string {
	switch {
	case o.directive != nil:
		return "'" + endDirective(o.directive) + "'"
	case o.doLabel != 0:
		return fmt.Sprintf("a statement labelled %d", o.doLabel)
	}
	return "END " + strings.ToUpper(o.endWord)
}

// finish closes o. rest parses what follows the END's keyword; if nil, that is an optional name.
func (p *parser) finish(o *open, rest func()) ast.End {
	if !p.closes(o) {
		p.reportUnclosed(o)
		p.pop()
		return ast.End{}
	}
	end := ast.End{Loc: ast.Loc(p.wholeSpan()), Label: p.stmtLabel()}
	p.try(func() {
		if o.isUnit && p.endWord != "" && p.endWord != o.endWord {
			p.misplaced(fmt.Sprintf("END %s cannot end %s", strings.ToUpper(p.endWord), o.definite())).
				Note(o.span, "it starts here")
			panic(abandon{})
		}
		if rest != nil {
			rest()
		} else {
			p.endName(o, o.needsName)
		}
	})
	p.pop()
	p.next()
	return end
}

func (p *parser) reportUnclosed(o *open) {
	if !p.confused && !p.blamed && !o.excused && !p.lines.Failed() {
		d := p.log.Error(o.span, "%s is not closed: expected %s", o.definite(), o.ending())
		if p.kind != kEOF {
			d.Note(p.wholeSpan(), "it must end before this")
		}
	}
	p.leftOpen, p.blamed = true, true
}

// endName checks the name that may follow END, ELSE or CASE.
func (p *parser) endName(o *open, required bool) {
	name := p.optionalName()
	var problem string
	switch {
	case p.confused || p.leftOpen || o.unnamed:
		return
	case name == nil && required:
		problem = fmt.Sprintf("this statement must repeat the name of %s", o.definite())
	case name != nil && (o.name == nil || o.name.Text != name.Text):
		problem = fmt.Sprintf("the name '%s' does not match %s", name.Text, o.definite())
	default:
		return
	}
	// An outer construct's name means that this one lacks its END, which would be reported again.
	p.confused = slices.ContainsFunc(p.opens, func(outer *open) bool {
		return outer != o && outer.name != nil && (name == nil || outer.name.Text == name.Text) && outer.endWord == o.endWord
	})
	p.report(cmp.Or(name, &ast.Name{Loc: ast.Loc(p.wholeSpan())}).Span(), "%s", problem).Note(o.span, "it starts here")
}

// ifValid returns s, or no statement if it had an error.
func ifValid(ok bool, s ast.Stmt) ast.Stmt {
	if !ok {
		return nil
	}
	return s
}
