package sema

import (
	"slices"
	"strconv"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// flow is what is known of control flow while a unit's statements are checked.
type flow struct {
	labels     map[int]*label
	order      []*label
	assigned   []ast.Label // the labels of ASSIGN statements
	branches   []branch
	region     *region
	constructs []*construct
	indices    []*ir.Var // of the loops being checked
	leave      *ir.Label // where RETURN leads
	concurrent string    // "DO CONCURRENT" or "FORALL", inside one
}

// region is a block of statements. A branch may leave one but not enter it. The outermost is nil.
type region struct {
	parent *region
	sealed bool // it is the body of DO CONCURRENT, which no branch may leave either
	open   bool // it is a block of an IF, which has nothing to set up, so old programs do enter it
}

// holds reports whether inner is r or lies in it.
func (r *region) holds(inner *region) bool {
	for inner != nil && inner != r {
		inner = inner.parent
	}
	return inner == r
}

// label is a statement label.
type label struct {
	value  int
	at     source.Span // invalid if no statement has it
	target *ir.Label   // nil unless a statement may branch to it
	format *ast.Format
	placed bool
	used   bool
	region *region
}

type branch struct {
	at   source.Span
	from *region
	to   *label
}

// construct is a construct being checked. Its labels are made when EXIT or CYCLE needs them.
type construct struct {
	name        *ast.Name
	isLoop      bool
	concurrent  bool
	end         int  // the label of the CONTINUE that ends a loop, if any
	sharesEnd   bool // with a loop inside it
	exit, cycle *ir.Label
}

func (c *checker) labelNumbered(value int) *label {
	f := &c.unit.flow
	if f.labels[value] == nil {
		if f.labels == nil {
			f.labels = map[int]*label{}
		}
		f.labels[value] = &label{value: value}
		f.order = append(f.order, f.labels[value])
	}
	return f.labels[value]
}

func (c *checker) noteLabel(l ast.Label) {
	if l.Value == 0 {
		return
	}
	if known := c.labelNumbered(l.Value); known.at.IsValid() {
		c.log.Error(l.Span(), "the label %d is already in use", l.Value).Note(known.at, "it is first used here")
	} else {
		known.at = l.Span()
	}
}

func (c *checker) noteTargets(targets ...ast.Label) {
	for _, target := range targets {
		if l := c.labelNumbered(target.Value); l.target == nil {
			l.target = &ir.Label{Name: strconv.Itoa(target.Value)}
		}
	}
}

// surveyLabels finds the labels, and which of them are branched to, before the statements are checked.
func (c *checker) surveyLabels(list []ast.Stmt) {
	for _, s := range list {
		c.noteLabel(s.Info().Label)
		c.surveyBranch(s)
		if end := eachBlock(s, c.surveyLabels); end != nil {
			c.noteLabel(end.End.Label)
		}
	}
}

func (c *checker) surveyBranch(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.Format:
		c.labelNumbered(s.Label.Value).format = s
		c.checkFormat(s.Span(), s.Text)
	case *ast.Goto:
		c.noteTargets(s.Target)
	case *ast.ComputedGoto:
		c.noteTargets(s.Targets...)
	case *ast.ArithmeticIf:
		c.noteTargets(s.Negative, s.Zero, s.Positive)
	case *ast.AssignLabel:
		c.noteTargets(s.Target)
		if f := &c.unit.flow; !slices.ContainsFunc(f.assigned, func(l ast.Label) bool { return l.Value == s.Target.Value }) {
			f.assigned = append(f.assigned, s.Target)
		}
	case *ast.Call:
		for _, arg := range s.Args {
			if alternate, ok := arg.Value.(*ast.AltReturn); ok {
				c.noteTargets(alternate.Target)
			}
		}
	case *ast.IO:
		for _, spec := range s.Specs {
			if l, ok := labelOf(spec.Value); ok && (spec.Keyword == "err" || spec.Keyword == "end" || spec.Keyword == "eor") {
				c.noteTargets(l)
			}
		}
	default:
	}
}

func labelOf(e ast.Expr) (ast.Label, bool) {
	if digits, ok := e.(*ast.IntLit); ok {
		value, err := strconv.Atoi(digits.Digits)
		return ast.Label{Loc: digits.Loc, Value: value}, err == nil
	}
	return ast.Label{}, false
}

// eachBlock visits the lists of statements directly in s, and returns its Construct if it has one.
func eachBlock(s ast.Stmt, visit func([]ast.Stmt)) *ast.Construct {
	arms := func(arms []*ast.Arm) {
		for _, arm := range arms {
			visit(arm.Body)
		}
	}
	cases := func(cases []*ast.Case) {
		for _, option := range cases {
			visit(option.Body)
		}
	}
	var whole *ast.Construct
	var body []ast.Stmt
	switch s := s.(type) {
	case *ast.If:
		arms(s.Arms)
		return &s.Construct
	case *ast.Where:
		arms(s.Arms)
		return &s.Construct
	case *ast.SelectCase:
		cases(s.Cases)
		return &s.Construct
	case *ast.SelectRank:
		cases(s.Cases)
		return &s.Construct
	case *ast.SelectType:
		for _, guard := range s.Guards {
			visit(guard.Body)
		}
		return &s.Construct
	case *ast.Block:
		visit(s.Spec)
		whole, body = &s.Construct, s.Body
	case *ast.Do:
		whole, body = &s.Construct, s.Body
	case *ast.DoConcurrent:
		whole, body = &s.Construct, s.Body
	case *ast.Forall:
		whole, body = &s.Construct, s.Body
	case *ast.Associate:
		whole, body = &s.Construct, s.Body
	case *ast.Critical:
		whole, body = &s.Construct, s.Body
	case *ast.ChangeTeam:
		whole, body = &s.Construct, s.Body
	case *ast.Directive:
		body = s.Body
	default:
	}
	visit(body)
	return whole
}

// placeLabel emits a statement's label, if it has one that is branched to.
func (c *checker) placeLabel(at ast.Label) {
	l := c.unit.flow.labels[at.Value]
	if at.Value == 0 || l == nil || l.placed {
		return
	}
	l.placed, l.region = true, c.unit.flow.region
	if l.target != nil {
		l.target.At = at.Span()
		c.emit(l.target)
	}
}

// target returns where a branch to a label leads. Whether it may is known only when the unit ends.
func (c *checker) target(at ast.Label) *ir.Label {
	c.noteTargets(at)
	f, l := &c.unit.flow, c.labelNumbered(at.Value)
	l.used, f.branches = true, append(f.branches, branch{at.Span(), f.region, l})
	return l.target
}

// jump goes to a label. From an outer loop, the CONTINUE that it shares with inner ones starts its own next iteration.
func (c *checker) jump(at source.Span, to ast.Label) ir.Stmt {
	for _, k := range slices.Backward(c.unit.flow.constructs) {
		if k.isLoop && k.end == to.Value {
			if !k.sharesEnd {
				break
			}
			return c.collect(func() { c.jumpTo(at, &k.cycle, "cycle") })[0]
		}
	}
	return &ir.Goto{Where: ir.At(at), To: c.target(to)}
}

func (c *checker) checkBranches() {
	for _, b := range c.unit.flow.branches {
		to := b.to.region
		for to != nil && to.open && !to.holds(b.from) {
			to = to.parent
		}
		from, sealed := b.from, false
		for ; from != nil && from != to; from = from.parent {
			sealed = sealed || from.sealed
		}
		switch {
		case !b.to.at.IsValid():
			c.log.Error(b.at, "no statement that can be branched to has the label %d", b.to.value)
		case b.to.format != nil:
			c.log.Error(b.at, "the label %d is that of a FORMAT statement, which cannot be branched to", b.to.value)
		case !b.to.placed && c.log.HasErrors():
		case from != to || !b.to.placed:
			c.log.Error(b.at, "this branch would enter a block from outside").Note(b.to.at, "the label %d is here", b.to.value)
		case sealed:
			c.log.Error(b.at, "a branch cannot leave DO CONCURRENT")
		case to != b.to.region:
			c.log.Extension(b.at, "a branch into a block of an IF")
			c.warnOfExtension(b.at, "this branch enters a block of an IF from outside")
		}
	}
}

func (c *checker) inRegion(check func()) {
	f := &c.unit.flow
	f.region = &region{parent: f.region}
	check()
	f.region = f.region.parent
}

// inConstruct checks a construct that is not a loop.
func (c *checker) inConstruct(node *ast.Construct, check func()) {
	c.enclose(&construct{name: node.Name}, check)
	c.placeLabel(node.End.Label)
}

// enclose runs check inside a construct, and then emits the label of its EXIT statements.
func (c *checker) enclose(k *construct, check func()) {
	f := &c.unit.flow
	f.constructs = append(f.constructs, k)
	check()
	f.constructs = f.constructs[:len(f.constructs)-1]
	if k.exit != nil {
		c.emit(k.exit)
	}
}

// branch checks s and returns true if it is a statement that jumps.
func (c *checker) branch(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.Goto:
		c.emit(c.jump(s.Span(), s.Target))
	case *ast.ComputedGoto:
		if index := c.scalar(s.Index, ir.Integer, "the index of a computed GO TO"); index != nil {
			c.branchOn(s.Span(), index, s.Targets)
		}
	case *ast.ArithmeticIf:
		c.arithmeticIf(s)
	case *ast.AssignLabel:
		c.assignLabel(s)
	case *ast.AssignedGoto:
		c.assignedGoto(s)
	case *ast.Exit:
		c.leaveConstruct(s.Span(), s.Name, false)
	case *ast.Cycle:
		c.leaveConstruct(s.Span(), s.Name, true)
	case *ast.Return:
		c.returnStmt(s)
	default:
		return false
	}
	return true
}

func jumpCase(value ir.Expr, body ...ir.Stmt) ir.Case {
	return ir.Case{Ranges: []ir.CaseRange{{Low: value, High: value}}, Body: body}
}

// branchOn goes to the label that index counts to, if there is one.
func (c *checker) branchOn(at source.Span, index ir.Expr, targets []ast.Label) {
	s := &ir.Switch{Where: ir.At(at), Value: index}
	for i, target := range targets {
		s.Cases = append(s.Cases, jumpCase(ir.Int(index.Type(), int64(i+1)), c.jump(at, target)))
	}
	c.emit(s)
}

func (c *checker) arithmeticIf(s *ast.ArithmeticIf) {
	value, at := c.expr(s.Value), s.Span()
	if value == nil {
		return
	}
	if t := value.Type(); value.Rank() > 0 || t.Category != ir.Integer && t.Category != ir.Real {
		c.log.Error(s.Value.Span(), "an arithmetic IF needs an integer or a real, not %s", describe(value))
		return
	}
	temp := ir.Temp("sign", value.Type())
	test := func(op ir.Op, to ast.Label) ir.Stmt {
		cond := ir.Binary(op, ir.Ref(at, temp), c.convert(temp.Type, ir.I64(0)))
		return &ir.If{Where: ir.At(at), Cond: cond, Then: []ir.Stmt{c.jump(at, to)}}
	}
	c.emit(&ir.Block{Where: ir.At(at), Body: []ir.Stmt{
		&ir.Declare{Where: ir.At(at), Var: temp}, ir.Set(at, ir.Ref(at, temp), value),
		test(ir.Less, s.Negative), test(ir.Equal, s.Zero), c.jump(at, s.Positive),
	}})
}

// assignLabel stores the label's own number, on which its users switch.
func (c *checker) assignLabel(s *ast.AssignLabel) {
	l := c.labelNumbered(s.Target.Value)
	if l.used = true; !l.at.IsValid() {
		c.log.Error(s.Target.Span(), "no statement has the label %d", l.value)
	}
	if v, ok := c.scalarVariable(s.Var, ir.Integer, "the variable of ASSIGN"); ok {
		c.emit(ir.Set(s.Span(), v, c.convert(v.Type(), ir.I64(int64(l.value)))))
	}
}

// onAssigned switches on a variable that holds the label of a format, or of a statement.
func (c *checker) onAssigned(at source.Span, v ir.Expr, candidates []ast.Label, formats bool, then func(ast.Label)) {
	s := &ir.Switch{Where: ir.At(at), Value: v, Default: []ir.Stmt{ir.Fail(at, "no ASSIGN statement has given this variable a suitable label")}}
	seen := map[int]bool{}
	for _, l := range candidates {
		if (c.labelNumbered(l.Value).format != nil) == formats && !seen[l.Value] {
			seen[l.Value] = true
			s.Cases = append(s.Cases, jumpCase(ir.Int(v.Type(), int64(l.Value)), c.collect(func() { then(l) })...))
		}
	}
	c.emit(s)
}

func (c *checker) assignedGoto(s *ast.AssignedGoto) {
	assigned := c.unit.flow.assigned
	if len(s.Targets) > 0 {
		assigned = slices.DeleteFunc(slices.Clone(assigned), func(l ast.Label) bool {
			return !slices.ContainsFunc(s.Targets, func(listed ast.Label) bool { return listed.Value == l.Value })
		})
	}
	if v := c.scalar(s.Var, ir.Integer, "the variable of an assigned GO TO"); v != nil {
		c.onAssigned(s.Span(), v, assigned, false, func(l ast.Label) { c.emit(c.jump(s.Span(), l)) })
	}
}

func (c *checker) leaveConstruct(at source.Span, name *ast.Name, cycle bool) {
	word := "EXIT"
	if cycle {
		word = "CYCLE"
	}
	for _, k := range slices.Backward(c.unit.flow.constructs) {
		found := name == nil && k.isLoop || name != nil && k.name != nil && k.name.Text == name.Text
		switch {
		case k.concurrent && (!found || !cycle):
			c.log.Error(at, "%s cannot leave DO CONCURRENT", word)
		case !found:
			continue
		case cycle && !k.isLoop:
			c.log.Error(name.Span(), "'%s' is not a loop, so CYCLE cannot name it", name.Text)
		case cycle:
			c.jumpTo(at, &k.cycle, "cycle")
		default:
			c.jumpTo(at, &k.exit, "exit")
		}
		return
	}
	if name == nil {
		c.log.Error(at, "this %s is not inside a loop", word)
	} else {
		c.log.Error(name.Span(), "this %s is not inside a construct named '%s'", word, name.Text)
	}
}

func (c *checker) jumpTo(at source.Span, target **ir.Label, name string) {
	if *target == nil {
		*target = &ir.Label{Where: ir.At(at), Name: name}
	}
	c.emit(&ir.Goto{Where: ir.At(at), To: *target})
}

func (c *checker) returnStmt(s *ast.Return) {
	u := c.unit
	if u.flow.concurrent != "" {
		c.log.Error(s.Span(), "RETURN cannot leave %s", u.flow.concurrent)
	}
	if !u.isProcedure() {
		c.log.Extension(s.Span(), "RETURN in a main program")
	}
	if s.Alternate != nil {
		index, v := c.scalar(s.Alternate, ir.Integer, "an alternate return"), u.alternateVariable()
		if v == nil {
			c.log.Error(s.Alternate.Span(), "RETURN takes a value only in a subroutine that has alternate returns")
		} else if index != nil {
			c.emit(ir.Set(s.Span(), ir.Ref(s.Span(), v), c.convert(v.Type, index)))
		}
	}
	c.jumpTo(s.Span(), &u.flow.leave, "return")
}

func (c *checker) warnOfUnusedFormats() {
	for _, l := range c.unit.flow.order {
		if l.format != nil && !l.used {
			c.log.Warning(diag.WUnusedLabel, l.at, "the format %d is never used", l.value)
		}
	}
}
