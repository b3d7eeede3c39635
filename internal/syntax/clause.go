package syntax

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/directive"
)

// addClause parses one clause of d, with the comma that may come before it.
func (p *parser) addClause(d *ast.Directive) *ast.Clause {
	p.accept(",")
	start := p.i
	c := &ast.Clause{Kind: p.clauseName(d.Def)}
	def := c.Kind.Def()
	// Other compilers let OpenACC repeat a bare word.
	if bare := d.Def.Model == directive.OpenACC && p.peek() != '('; !def.Repeatable && !bare && isRepeated(d, c.Kind) {
		p.fail(p.loc(start).Span(), "the %s clause is given twice", c.Kind)
	}
	if def.Form != directive.FormNone && (!def.Optional || p.peek() == '(') {
		p.expect("(")
		p.clauseArguments(c, def)
		p.expect(")")
	}
	c.Loc = p.loc(start)
	d.Clauses = append(d.Clauses, c)
	return c
}

// isRepeated looks back as far as the last device_type, after which OpenACC clauses start afresh.
func isRepeated(d *ast.Directive, kind directive.ClauseKind) bool {
	for _, c := range slices.Backward(d.Clauses) {
		if c.Kind == kind || c.Kind == directive.ACCDeviceType {
			return c.Kind == kind
		}
	}
	return false
}

// clauseName consumes the name of a clause that d allows. In fixed form the next clause may run on from it.
func (p *parser) clauseName(d *directive.Directive) directive.ClauseKind {
	if !isLetter(p.peek()) {
		p.expected("a clause")
	}
	start, text := p.i, p.st.Text
	wordEnd := min(p.wordEnd(start), start+MaxNameLength)
	for end := wordEnd; end > start && (p.fixed || end == wordEnd); end-- {
		if kind, ok := directive.LookupClause(d, text[start:end]); ok && d.Allows(kind) {
			p.moveTo(end)
			return kind
		}
	}
	word, span := text[start:wordEnd], p.spanOf(start, wordEnd)
	if _, known := directive.LookupClause(d, word); known {
		p.fail(span, "the %s clause is not allowed on '%s'", word, d)
	}
	var names []string
	for _, leaf := range d.Leaves {
		for _, kind := range leaf.Clauses() {
			names = append(names, kind.String())
		}
	}
	p.report(span, "'%s' is not a clause of '%s'", word, d).Suggest(word, slices.Values(names))
	panic(abandon{})
}

func (p *parser) clauseArguments(c *ast.Clause, def *directive.Clause) {
	switch def.Form {
	case directive.FormNone:
	case directive.FormExpr, directive.FormIf:
		c.Modifiers, c.Args = p.modifiers(def.Modifiers), []ast.Expr{p.expr()}
	case directive.FormExprs:
		c.Modifiers, c.Args = p.modifiers(def.Modifiers), commaList(p, p.starOrExpr)
	case directive.FormVars:
		c.Modifiers, c.Args = p.modifiers(def.Modifiers), commaList(p, p.listVariable)
	case directive.FormKeyword, directive.FormSchedule:
		c.Modifiers, c.Keyword = p.modifiers(def.Modifiers), p.oneOf(def.Keywords)
		if def.Form == directive.FormSchedule && p.accept(",") {
			c.Args = []ast.Expr{p.expr()}
		}
	case directive.FormDefaultmap:
		if c.Keyword = p.oneOf(def.Keywords); p.accept(":") {
			c.Modifiers = ast.Modifiers{p.modifier(def.Modifiers)}
		}
	case directive.FormReduction:
		p.reductionClause(c, def)
	case directive.FormTagged:
		p.taggedClause(c, def)
	case directive.FormWait:
		c.Modifiers, c.Args = p.queues()
	case directive.FormDepend:
		p.dependClause(c, def)
	case directive.FormLinear:
		p.linearClause(c, def)
	case directive.FormAligned:
		if c.Args = commaList(p, p.listVariable); p.accept(":") {
			c.Modifiers = ast.Modifiers{p.impliedModifier("alignment")}
		}
	case directive.FormAllocate:
		p.allocateClause(c, def)
	case directive.FormBounds:
		if p.colonAhead() {
			c.Modifiers = ast.Modifiers{p.impliedModifier("lower")}
			p.expect(":")
		}
		c.Args = []ast.Expr{p.expr()}
	case directive.FormStmt:
		c.Stmt = p.assignmentOrCall()
	case directive.FormDirectives:
		c.Modifiers = commaList(p, p.namedDirective)
	case directive.FormMatch:
		c.Selectors = p.contextSelectors()
	case directive.FormWhen:
		c.Selectors = p.contextSelectors()
		p.expect(":")
		c.Variant = p.directiveVariant()
	case directive.FormVariant:
		c.Variant = p.directiveVariant()
	}
}

// listVariable parses a variable or a /common block/.
func (p *parser) listVariable() ast.Expr {
	if start := p.i; p.peek() == '/' {
		name := p.slashedName()
		return &ast.CommonName{Loc: p.loc(start), Name: name}
	}
	if !isLetter(p.peek()) {
		p.expected("a variable")
	}
	return p.variable()
}

// colonAhead reports whether a colon comes before the clause's closing parenthesis.
func (p *parser) colonAhead() bool { return p.at(p.findOutside(p.i, ':')) == ':' }

// modifiers parses the words before a colon, if there is one. The commas between them are optional.
func (p *parser) modifiers(allowed []string) ast.Modifiers {
	if len(allowed) == 0 || !p.colonAhead() {
		return nil
	}
	var list ast.Modifiers
	for list == nil || !p.accept(":") {
		if list != nil {
			p.accept(",")
		}
		list = p.addModifier(list, p.modifier(allowed))
	}
	return list
}

func (p *parser) addModifier(list ast.Modifiers, m *ast.Modifier) ast.Modifiers {
	if list.Find(m.Name) != nil {
		p.fail(m.Span(), "'%s' is given twice", m.Name)
	}
	return append(list, m)
}

// peekModifier returns the longest of the allowed words that is next, or "".
func (p *parser) peekModifier(allowed []string) string {
	longest := ""
	for _, word := range allowed {
		if len(word) > len(longest) && p.keywordEnd(word) >= 0 {
			longest = word
		}
	}
	return longest
}

func (p *parser) modifier(allowed []string) *ast.Modifier {
	start := p.i
	m := &ast.Modifier{Name: p.peekModifier(allowed)}
	if m.Name == "" {
		p.expected(alternatives(allowed))
	}
	p.keyword(m.Name)
	switch {
	case m.Name == "iterator":
		m.Iterators = parenList(p, func() *ast.Index {
			t := p.typePrefix()
			x := p.index()
			x.Type = t
			return x
		})
	case m.Name == "prefer_type":
		m.Args = parenList(p, p.expr)
	case directive.ModifierTakesValue(m.Name):
		m.Args = []ast.Expr{inParens(p, p.expr)}
	}
	m.Loc = p.loc(start)
	return m
}

// impliedModifier parses an expression whose place gives it the named meaning.
func (p *parser) impliedModifier(name string) *ast.Modifier {
	x := p.starOrExpr()
	return &ast.Modifier{Loc: ast.Loc(x.Span()), Name: name, Args: []ast.Expr{x}}
}

// atModifier reports whether one of the allowed words is next, as a whole word with the parentheses it needs.
func (p *parser) atModifier(allowed []string) bool {
	word := p.st.Text[p.i:p.wordEnd(p.i)]
	return slices.Contains(allowed, word) && directive.ModifierTakesValue(word) == (p.at(p.afterName(p.i)) == '(')
}

func (p *parser) reductionClause(c *ast.Clause, def *directive.Clause) {
	if len(def.Modifiers) > 0 && p.at(p.afterName(p.i)) == ',' && p.colonAhead() {
		c.Modifiers = ast.Modifiers{p.modifier(def.Modifiers)}
		p.expect(",")
	}
	if !p.colonAhead() {
		p.expected("an operator, ':' and the variables")
	}
	c.Operator = p.reductionOperator()
	p.expect(":")
	c.Args = commaList(p, p.listVariable)
}

// taggedClause parses gang(num:n, static:*) and the like.
func (p *parser) taggedClause(c *ast.Clause, def *directive.Clause) {
	var all ast.Modifiers
	for all == nil || p.accept(",") {
		tag := def.Modifiers[0]
		if p.at(p.afterName(p.i)) == ':' {
			tag = p.oneOf(def.Modifiers).Text
			p.expect(":")
		}
		m := p.impliedModifier(tag)
		if all = p.addModifier(all, m); tag == def.Modifiers[0] {
			c.Args = m.Args
		} else {
			c.Modifiers = append(c.Modifiers, m)
		}
	}
}

// queues parses the argument of an OpenACC wait: devnum: d: queues: list.
func (p *parser) queues() (modifiers ast.Modifiers, queues []ast.Expr) {
	if p.keywordThen("devnum", ":") {
		modifiers = ast.Modifiers{p.impliedModifier("devnum")}
		p.expect(":")
	}
	p.keywordThen("queues", ":")
	return modifiers, commaList(p, p.expr)
}

func (p *parser) dependClause(c *ast.Clause, def *directive.Clause) {
	if !p.colonAhead() {
		if c.Modifiers = (ast.Modifiers{p.modifier(def.Modifiers)}); c.Modifiers[0].Name != "source" {
			p.expected("':'")
		}
		return
	}
	if c.Modifiers = p.modifiers(def.Modifiers); p.peek() != ')' || c.Modifiers.Find("source") == nil {
		c.Args = commaList(p, p.expr)
	}
}

// linearClause parses linear(list: step), linear(ref(list): step) and linear(list: ref, step(n)).
func (p *parser) linearClause(c *ast.Clause, def *directive.Clause) {
	if word := p.peekModifier(def.Modifiers); word != "" && word != "step" && p.at(p.afterName(p.i)) == '(' {
		c.Modifiers, c.Args = ast.Modifiers{p.modifier(def.Modifiers)}, parenList(p, p.listVariable)
		if p.accept(":") {
			c.Modifiers = append(c.Modifiers, p.impliedModifier("step"))
		}
		return
	}
	c.Args = commaList(p, p.listVariable)
	for more := p.accept(":"); more; more = p.accept(",") {
		if p.atModifier(def.Modifiers) {
			c.Modifiers = p.addModifier(c.Modifiers, p.modifier(def.Modifiers))
		} else {
			c.Modifiers = p.addModifier(c.Modifiers, p.impliedModifier("step"))
		}
	}
}

func (p *parser) allocateClause(c *ast.Clause, def *directive.Clause) {
	if p.atModifier(def.Modifiers) {
		c.Modifiers = p.modifiers(def.Modifiers)
	} else if p.colonAhead() {
		c.Modifiers = ast.Modifiers{p.impliedModifier("allocator")}
		p.expect(":")
	}
	c.Args = commaList(p, p.listVariable)
}

func (p *parser) innerDirectiveName() *directive.Directive {
	def := p.directiveName(directive.OpenMP)
	if def == nil {
		p.unknownDirective(directive.OpenMP)
	}
	return def
}

func (p *parser) namedDirective() *ast.Modifier {
	start := p.i
	def := p.innerDirectiveName()
	return &ast.Modifier{Loc: p.loc(start), Name: def.Name}
}

// directiveVariant parses the directive inside a clause of metadirective. Leaving it out means nothing.
func (p *parser) directiveVariant() *ast.Directive {
	p.descend()
	start := p.i
	d := &ast.Directive{Def: directive.Lookup(directive.OpenMP, "nothing")}
	if p.peek() != ')' {
		d.Def = p.innerDirectiveName()
		p.directiveText(d)
	}
	d.Loc = p.loc(start)
	p.depth--
	return d
}

// contextSelectors parses set={trait(properties), ...}, ... (OpenMP 5.2 7.2).
func (p *parser) contextSelectors() []*ast.Trait {
	return slices.Concat(commaList(p, func() []*ast.Trait {
		set := p.oneOf([]string{"construct", "device", "target_device", "implementation", "user"})
		p.expect("=")
		p.expect("{")
		traits := commaList(p, func() *ast.Trait { return p.trait(set) })
		p.closeList("}")
		return traits
	})...)
}

func (p *parser) trait(set *ast.Name) *ast.Trait {
	start := p.i
	t := &ast.Trait{Set: set, Name: p.name()}
	if p.accept("(") {
		if p.colonAhead() {
			p.expectKeyword("score")
			t.Score = inParens(p, p.expr)
			p.expect(":")
		}
		t.Properties = commaList(p, p.expr)
		p.closeList(")")
	}
	t.Loc = p.loc(start)
	return t
}
