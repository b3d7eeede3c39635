package syntax

import (
	"strings"

	"ferry/internal/ast"
)

// maxSpecifiers is more than any statement has, and bounds the search for a repeated one.
const maxSpecifiers = 100

func (p *parser) io(info ast.StmtInfo) ast.Stmt {
	s := &ast.IO{StmtInfo: info, Kind: ast.IOKind(p.variant)}
	switch s.Kind {
	case ast.IOPrint, ast.IORead:
		if s.Kind == ast.IOPrint || p.peek() != '(' || p.hasAt(p.afterGroup(p.i), "//") {
			p.shortTransfer(s)
			break
		}
		fallthrough
	case ast.IOWrite:
		s.Specs = p.specifiers("unit", "fmt")
		if comma := p.i; p.accept(",") {
			p.log.Extension(p.loc(comma).Span(), "a comma before the items of READ or WRITE")
		}
		s.Items = p.ioItems()
	case ast.IOInquire:
		s.Specs = p.specifiers("unit")
		if ast.FindSpecifier(s.Specs, "iolength") != nil {
			s.Items = p.ioItems()
		}
	case ast.IOOpen, ast.IOClose, ast.IOWait:
		s.Specs = p.specifiers("unit")
	case ast.IOBackspace, ast.IOEndfile, ast.IORewind, ast.IOFlush:
		if end := p.afterGroup(p.i); p.peek() == '(' && (end < 0 || end == len(p.st.Text)) {
			s.Specs = p.specifiers("unit")
		} else {
			s.Specs = p.addSpecifier(nil, "unit")
		}
	}
	return s
}

// shortTransfer parses the format and items of PRINT, or of READ without a control list.
func (p *parser) shortTransfer(s *ast.IO) {
	keyword := p.loc(p.start)
	s.Specs = p.addSpecifier([]*ast.Specifier{{Loc: keyword, Keyword: "unit", Value: &ast.Star{Loc: keyword}}}, "fmt")
	if !p.atEnd() {
		p.expect(",")
		s.Items = p.ioItems()
	}
}

func (p *parser) ioItems() []ast.Expr {
	if p.atEnd() {
		return nil
	}
	items := commaList(p, p.listItem)
	if !p.atEnd() {
		p.expected("',' or the end of the statement")
	}
	return items
}

// specifiers parses a control list. Its first items may go without the given keywords.
func (p *parser) specifiers(positional ...string) []*ast.Specifier {
	var specs []*ast.Specifier
	p.expect("(")
	for specs == nil || p.accept(",") {
		implied := ""
		if len(specs) < len(positional) {
			implied = positional[len(specs)]
		}
		specs = p.addSpecifier(specs, implied)
	}
	p.closeList(")")
	return specs
}

func (p *parser) optionalSpecifiers() []*ast.Specifier {
	if p.peek() != '(' || p.emptyParens() {
		return nil
	}
	return p.specifiers()
}

// addSpecifier parses keyword=value. If implied is not empty, it stands for a missing keyword.
func (p *parser) addSpecifier(specs []*ast.Specifier, implied string) []*ast.Specifier {
	start := p.i
	s := &ast.Specifier{Keyword: implied}
	if name := p.argKeyword(); name != nil {
		s.Keyword = name.Text
	} else if implied == "" {
		p.expected("a keyword and '='")
	}
	s.Value = p.starOrExpr()
	s.Loc = p.loc(start)
	if ast.FindSpecifier(specs, s.Keyword) != nil {
		p.fail(s.Span(), "%s= is given twice", strings.ToUpper(s.Keyword))
	}
	if len(specs) == maxSpecifiers {
		p.fail(s.Span(), "this statement has more than %d specifiers", maxSpecifiers)
	}
	return append(specs, s)
}

// format keeps the statement's text, with its Hollerith constants as they were written.
func (p *parser) format(info ast.StmtInfo) ast.Stmt {
	if info.Label.Value == 0 {
		p.fail(info.Span(), "a FORMAT statement needs a label")
	}
	start, end := p.i, p.afterGroup(p.i)
	p.expect("(")
	if end < 0 {
		p.fail(p.loc(start).Span(), "this parenthesis is not closed")
	}
	var text strings.Builder
	for i := start; i < end; {
		next := i + 1
		switch c := p.at(i); {
		case c == 'H':
			p.moveTo(next)
			text.WriteString("h" + p.quoted())
			next = p.end
		case isQuote(c):
			next = p.skipQuoted(i)
			text.WriteString(p.escaped(p.st.Text[i:next]))
		case c != ' ', isQuote(p.at(i-1)) && isQuote(p.at(next)): // two strings must not become one
			text.WriteByte(c)
		}
		i = next
	}
	p.moveTo(end)
	return &ast.Format{StmtInfo: info, Text: text.String()}
}
