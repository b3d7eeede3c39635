package ptx

import (
	"strconv"
	"strings"
)

type parser struct {
	scanner
	module   *Module
	function *Function
	scope    *scope
}

// A scope is a pair of braces in a function.
type scope struct {
	outer     *scope
	variables map[string]*Variable
	ranges    map[string]registerRange
	labels    map[string]*Label
}

// A registerRange is a declaration such as %r<20>. Its registers are made as they are used.
type registerRange struct {
	like  Variable
	count int
}

// Parse reads a module.
func Parse(text string) (_ *Module, err error) {
	defer Catch(&err)
	p := parser{scanner: scanner{rest: text, line: 1}, module: &Module{Aliases: map[string]string{}}}
	p.next()
	p.expect(".version")
	p.next()
	p.expect(".target")
	target := strings.TrimRight(strings.TrimPrefix(p.next(), "sm_"), "af")
	if p.module.Target, err = strconv.Atoi(target); err != nil {
		Fail(p.line, "unknown target %s", target)
	}
	for p.accept(",") {
		p.next()
	}
	p.expect(".address_size")
	p.expect("64")
	for p.token != "" {
		p.topLevel()
	}
	return p.module, nil
}

// skipNote passes over a directive that does not change what the code does.
func (p *parser) skipNote() bool {
	switch p.token {
	case ".file", ".loc":
		p.dropLine()
		p.next()
	case ".pragma":
		p.skipPast(";")
	case ".section":
		p.skipPast("}")
	default:
		return false
	}
	return true
}

func (p *parser) topLevel() {
	if p.skipNote() {
		return
	}
	extern := p.accept(".extern")
	_ = p.accept(".visible") || p.accept(".weak") || p.accept(".common")
	switch p.token {
	case ".entry", ".func":
		p.parseFunction()
	case ".alias":
		p.next()
		alias := p.name()
		p.expect(",")
		p.module.Aliases[alias] = p.name()
		p.expect(";")
	case ".global", ".const", ".shared":
		v := p.declarator(p.attributes())
		if v.Extern = extern; p.accept("=") {
			if v.Init = []Operand{p.operand()}; v.Init[0].Kind == Vector {
				v.Init = v.Init[0].List
			}
			v.Size = max(v.Size, len(v.Init)*v.Elem)
		}
		p.expect(";")
		p.module.Variables = append(p.module.Variables, v)
	default:
		Fail(p.line, "unknown directive %q", p.token)
	}
}

// attributes reads the part of a declaration before the name.
func (p *parser) attributes() Variable {
	v := Variable{Space: strings.TrimPrefix(p.next(), ".")}
	pointer := false
	for strings.HasPrefix(p.token, ".") {
		switch word := p.next()[1:]; {
		case word == "align":
			if align := p.count(); !pointer {
				v.Align = align
			}
		case word == "ptr" || pointer:
			pointer = true
		case word == "pred":
			v.Elem = 1
		default:
			bits, err := strconv.Atoi(strings.TrimLeft(word, "bsuf"))
			if err != nil {
				Fail(p.line, "unknown type .%s", word)
			}
			v.Elem = bits / 8
		}
	}
	if v.Size = v.Elem; v.Align == 0 {
		v.Align = v.Elem
	}
	if v.Elem == 0 {
		Fail(p.line, "a declaration has no type")
	}
	return v
}

func (p *parser) declarator(v Variable) *Variable {
	v.Name = p.name()
	for p.accept("[") {
		if p.accept("]") {
			v.Size = 0
			continue
		}
		v.Size *= p.count()
		p.expect("]")
	}
	return &v
}

func (p *parser) openScope() {
	p.scope = &scope{p.scope, map[string]*Variable{}, map[string]registerRange{}, map[string]*Label{}}
}

func (p *parser) parameters() (list []*Variable) {
	if !p.accept("(") {
		return nil
	}
	for !p.accept(")") {
		v := p.declarator(p.attributes())
		p.scope.variables[v.Name] = v
		list = append(list, v)
		p.accept(",")
	}
	return list
}

func (p *parser) parseFunction() {
	f := &Function{Kernel: p.next() == ".entry"}
	p.function, p.scope = f, nil
	p.openScope()
	f.Results = p.parameters()
	f.Name = p.name()
	f.Params = p.parameters()
	for strings.HasPrefix(p.token, ".") {
		p.tuning()
	}
	if !p.accept(";") {
		p.block()
		p.module.Functions = append(p.module.Functions, f)
	}
	p.scope = nil
}

func (p *parser) tuning() {
	if p.skipNote() || p.accept(".noreturn") {
		return
	}
	directive := p.next()
	sizes := []int{p.count()}
	for p.accept(",") {
		sizes = append(sizes, p.count())
	}
	switch directive {
	case ".maxntid":
		p.function.MaxThreads = 1
		for _, n := range sizes {
			p.function.MaxThreads *= n
		}
	case ".reqntid":
		p.function.RequiredBlock = sizes
	case ".minnctapersm", ".maxnreg":
	default:
		Fail(p.line, "unknown directive %q", directive)
	}
}

func (p *parser) block() {
	p.expect("{")
	p.openScope()
	first := len(p.function.Body)
	for !p.accept("}") {
		switch {
		case p.skipNote(), p.accept(";"):
		case p.token == "{":
			p.block()
		case strings.HasPrefix(p.token, "."):
			p.declaration()
		default:
			p.statement()
		}
	}
	if len(p.scope.labels) > 0 {
		p.bindLabels(p.function.Body[first:])
	}
	p.scope = p.scope.outer
}

// bindLabels runs at the end of a scope, since a branch may come before its label.
func (p *parser) bindLabels(body []Instruction) {
	bind := func(list []Operand) {
		for i := range list {
			if o := &list[i]; o.Kind == Name && o.Label == nil && o.Variable == nil {
				o.Label = p.scope.labels[o.Name]
			}
		}
	}
	for _, in := range body {
		bind(in.Operands)
	}
	for _, label := range p.scope.labels {
		bind(label.Targets)
	}
}

func (p *parser) declaration() {
	like := p.attributes()
	for more := true; more; more = p.accept(",") {
		v := p.declarator(like)
		if p.accept("<") {
			p.scope.ranges[v.Name] = registerRange{*v, p.count()}
			p.expect(">")
			continue
		}
		if p.scope.variables[v.Name] = v; v.Space != "reg" {
			p.function.Locals = append(p.function.Locals, v)
		}
	}
	p.expect(";")
}

func (p *parser) statement() {
	in := Instruction{Line: p.line}
	if p.accept("@") {
		guard := p.operand()
		in.Guard = &guard
	}
	word := p.name()
	if p.accept(":") {
		label := &Label{Index: len(p.function.Body)}
		p.scope.labels[word] = label
		if p.accept(".branchtargets") {
			label.Targets = p.operands(";")
		} else if p.accept(".callprototype") {
			p.skipPast(";")
		}
		return
	}
	parts := strings.Split(word, ".")
	in.Opcode, in.Modifiers, in.Operands = parts[0], parts[1:], p.operands(";")
	p.function.Body = append(p.function.Body, in)
}

func (p *parser) operands(end string) (list []Operand) {
	if p.accept(end) {
		return nil
	}
	for more := true; more; more = p.accept(",") {
		o := p.operand()
		if p.accept("|") {
			o = Operand{Kind: Vector, List: []Operand{o, p.operand()}}
		}
		list = append(list, o)
	}
	p.expect(end)
	return list
}

func (p *parser) operand() Operand {
	switch {
	case p.accept("["):
		return Operand{Kind: Address, List: p.operands("]")}
	case p.accept("{"):
		return Operand{Kind: Vector, List: p.operands("}")}
	case p.accept("("):
		return Operand{Kind: Group, List: p.operands(")")}
	case p.token == "-" || p.token != "" && isDigit(p.token[0]):
		number := p.number()
		if !p.accept("(") {
			return number
		}
		o := p.operand()
		o.Mask = number.Value
		p.expect(")")
		return o
	}
	o := Operand{Kind: Name, Negated: p.accept("!")}
	if o.Name = p.name(); o.Name == "generic" && p.accept("(") {
		o.Name, o.Generic = p.name(), true
		p.expect(")")
	}
	if p.accept("+") || p.token == "-" {
		o.Value = p.number().Value
	}
	o.Variable = p.scope.lookup(o.Name)
	return o
}

func (s *scope) lookup(name string) *Variable {
	for ; s != nil; s = s.outer {
		if v := s.variables[name]; v != nil {
			return v
		}
		stem := strings.TrimRight(name, "0123456789")
		if n, err := strconv.Atoi(name[len(stem):]); err == nil && n < s.ranges[stem].count {
			v := s.ranges[stem].like
			v.Name = name
			s.variables[name] = &v
			return &v
		}
	}
	return nil
}
