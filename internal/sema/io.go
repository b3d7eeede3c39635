package sema

import (
	"maps"
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
	"ferry/runtime/format"
)

// verbs is a set of I/O statements.
type verbs uint16

const (
	inRead     verbs = 1 << ast.IORead
	inWrite    verbs = 1<<ast.IOWrite | 1<<ast.IOPrint
	inOpen     verbs = 1 << ast.IOOpen
	inClose    verbs = 1 << ast.IOClose
	inInquire  verbs = 1 << ast.IOInquire
	inWait     verbs = 1 << ast.IOWait
	inTransfer       = inRead | inWrite
	inAll            = ^verbs(0)
)

// specifier says which statements give a specifier a value, and which define its variable.
type specifier struct {
	category     ir.Category
	given, gives verbs
	choices      string // the values that a constant may have, if the standard lists them
}

var specifiers = map[string]specifier{
	"unit": {ir.Integer, inAll, 0, ""}, "fmt": {ir.Character, inTransfer, 0, ""}, "nml": {ir.NoType, inTransfer, 0, ""},
	"err": {ir.NoType, inAll, 0, ""}, "end": {ir.NoType, inRead | inWait, 0, ""}, "eor": {ir.NoType, inRead | inWait, 0, ""},
	"iostat": {ir.Integer, 0, inAll, ""}, "iomsg": {ir.Character, 0, inAll, ""},

	"access":       {ir.Character, inOpen, inInquire, "sequential direct stream append"},
	"action":       {ir.Character, inOpen, inInquire, "read write readwrite"},
	"advance":      {ir.Character, inTransfer, 0, "yes no"},
	"asynchronous": {ir.Character, inOpen | inTransfer, inInquire, "yes no"},
	"blank":        {ir.Character, inOpen | inRead, inInquire, "null zero"},
	"convert":      {ir.Character, inOpen, inInquire, "native swap big_endian little_endian"},
	"decimal":      {ir.Character, inOpen | inTransfer, inInquire, "comma point"},
	"delim":        {ir.Character, inOpen | inWrite, inInquire, "apostrophe quote none"},
	"direct":       {ir.Character, 0, inInquire, ""},
	"encoding":     {ir.Character, inOpen, inInquire, "utf-8 default"},
	"exist":        {ir.Logical, 0, inInquire, ""},
	"file":         {ir.Character, inOpen | inInquire, 0, ""},
	"form":         {ir.Character, inOpen, inInquire, "formatted unformatted"},
	"formatted":    {ir.Character, 0, inInquire, ""},
	"id":           {ir.Integer, inInquire | inWait, inTransfer, ""},
	"iolength":     {ir.Integer, 0, inInquire, ""},
	"name":         {ir.Character, 0, inInquire, ""},
	"named":        {ir.Logical, 0, inInquire, ""},
	"newunit":      {ir.Integer, 0, inOpen, ""},
	"nextrec":      {ir.Integer, 0, inInquire, ""},
	"number":       {ir.Integer, 0, inInquire, ""},
	"opened":       {ir.Logical, 0, inInquire, ""},
	"pad":          {ir.Character, inOpen | inRead, inInquire, "yes no"},
	"pending":      {ir.Logical, 0, inInquire, ""},
	"pos":          {ir.Integer, inTransfer, inInquire, ""},
	"position":     {ir.Character, inOpen, inInquire, "asis rewind append"},
	"read":         {ir.Character, 0, inInquire, ""},
	"readwrite":    {ir.Character, 0, inInquire, ""},
	"rec":          {ir.Integer, inTransfer, 0, ""},
	"recl":         {ir.Integer, inOpen, inInquire, ""},
	"round":        {ir.Character, inOpen | inTransfer, inInquire, "up down zero nearest compatible processor_defined"},
	"sequential":   {ir.Character, 0, inInquire, ""},
	"sign":         {ir.Character, inOpen | inWrite, inInquire, "plus suppress processor_defined"},
	"size":         {ir.Integer, 0, inRead | inInquire, ""},
	"status":       {ir.Character, inOpen | inClose, 0, "old new scratch replace unknown keep delete"},
	"stream":       {ir.Character, 0, inInquire, ""},
	"unformatted":  {ir.Character, 0, inInquire, ""},
	"write":        {ir.Character, 0, inInquire, ""},
}

func (c *checker) ioStmt(s *ast.IO) {
	spec := ast.FindSpecifier(s.Specs, "fmt")
	if name, ok := specValue(spec).(*ast.Name); ok && len(c.unit.flow.assigned) > 0 {
		if sym := c.lookup(name); sym != nil && sym.Var != nil && sym.Var.Type.Category == ir.Integer && sym.Var.Rank() == 0 {
			c.onAssigned(s.Span(), c.named(name, sym), c.unit.flow.assigned, true, func(l ast.Label) { c.transfer(s, l) })
			return
		}
	}
	l, _ := labelOf(specValue(spec))
	c.transfer(s, l)
}

func specValue(spec *ast.Specifier) ast.Expr {
	if spec == nil {
		return nil
	}
	return spec.Value
}

// transfer checks any I/O statement. formatLabel is the label of its format, if it has one.
func (c *checker) transfer(s *ast.IO, formatLabel ast.Label) {
	errorsBefore := c.log.ErrorCount()
	out, ok := &ir.IO{Where: ir.At(s.Span()), Verb: s.Kind.String()}, true
	if s.Kind == ast.IOPrint {
		out.Verb = "write"
	}
	for _, spec := range s.Specs {
		ok = c.ioSpecifier(out, s.Kind, spec, formatLabel) && ok
	}
	out.Items = c.ioItems(s.Items, s.Kind == ast.IORead)
	if ok && !slices.Contains(out.Items, nil) && c.log.ErrorCount() == errorsBefore {
		if problem := c.ioProblem(s, out); problem != "" {
			c.log.Error(s.Span(), "%s", problem)
		}
		c.checkChoices(out)
		c.checkTransfers(out)
		c.emit(out)
	}
}

func (c *checker) ioSpecifier(out *ir.IO, kind ast.IOKind, spec *ast.Specifier, formatLabel ast.Label) bool {
	row, verb, name := specifiers[spec.Keyword], verbs(1)<<kind, spec.Keyword
	what := strings.ToUpper(name) + "="
	var value ir.Expr
	switch {
	case (row.given|row.gives)&verb == 0:
		d := c.log.Error(spec.Span(), "%s has no specifier %s", strings.ToUpper(kind.String()), what)
		if row.category == ir.NoType {
			suggest(d, name, slices.Collect(maps.Keys(specifiers)))
		}
	case name == "err" || name == "end" || name == "eor":
		return c.ioBranch(out, spec)
	case name == "unit" && verb&inTransfer != 0:
		if isStar(spec.Value) {
			return true
		}
		value = c.transferUnit(spec.Value, kind == ast.IORead)
	case name == "fmt" && formatLabel.Value != 0:
		value = c.labelledFormat(formatLabel)
	case name == "fmt" && isStar(spec.Value):
		out.ListDirected = true
		return true
	case name == "nml" || name == "fmt" && c.isNamelist(spec.Value):
		return c.ioNamelist(out, spec.Value, kind == ast.IORead)
	case name == "fmt":
		value = c.formatExpr(spec.Value)
	case row.gives&verb != 0:
		value, _ = c.scalarVariable(spec.Value, row.category, what)
	default:
		value = c.scalar(spec.Value, row.category, what)
	}
	out.Specs = append(out.Specs, ir.IOSpec{Name: name, Value: value})
	return value != nil
}

// checkChoices reports constants that a specifier cannot have. It only warns if the statement handles its failure.
func (c *checker) checkChoices(s *ir.IO) {
	const message = "%s= cannot be %q"
	for _, spec := range s.Specs {
		text, ok := spec.Value.(*ir.CharConst)
		if !ok || specifiers[spec.Name].choices == "" {
			continue
		}
		word, words := strings.ToLower(strings.TrimRight(text.Value, " ")), strings.Fields(specifiers[spec.Name].choices)
		switch name := strings.ToUpper(spec.Name); {
		case slices.Contains(words, word):
		case s.Err != nil || s.Spec("iostat") != nil:
			suggest(c.log.Warning(diag.WGeneral, text.At, message, name, text.Value), word, words)
		default:
			suggest(c.log.Error(text.At, message, name, text.Value), word, words)
		}
	}
}

func (c *checker) ioBranch(out *ir.IO, spec *ast.Specifier) bool {
	l, ok := labelOf(spec.Value)
	switch {
	case !ok:
		c.log.Error(spec.Value.Span(), "%s= needs a label", strings.ToUpper(spec.Keyword))
	case spec.Keyword == "err":
		out.Err = c.target(l)
	case spec.Keyword == "end":
		out.End = c.target(l)
	default:
		out.Eor = c.target(l)
	}
	return ok
}

func (c *checker) transferUnit(e ast.Expr, input bool) ir.Expr {
	unit := c.expr(e)
	switch {
	case unit == nil:
	case unit.Type().Category == ir.Integer && unit.Rank() == 0:
		return unit
	case unit.Type().Category != ir.Character || ir.HasVectorSubscript(unit):
		c.log.Error(e.Span(), "a unit must be an integer, * or a character variable, not %s", describe(unit))
	case input || c.definable(e.Span(), unit):
		return unit
	}
	return nil
}

func (c *checker) labelledFormat(at ast.Label) ir.Expr {
	l := c.labelNumbered(at.Value)
	if l.used = true; l.format == nil {
		c.log.Error(at.Span(), "no FORMAT statement has the label %d", at.Value)
		return nil
	}
	return fold.Text(at.Span(), l.format.Text, 1)
}

func (c *checker) formatExpr(e ast.Expr) ir.Expr {
	value := c.expr(e)
	if value == nil {
		return nil
	}
	element, subscripted := value.(*ir.Index)
	if t := value.Type(); ir.IsDesignator(value) && t.IsValue() && (value.Rank() > 0 || t.Category != ir.Integer || subscripted) {
		c.log.Extension(e.Span(), "a format held in numbers")
		if subscripted && value.Rank() == 0 {
			return c.formatFrom(element)
		}
		return value
	}
	if !value.Type().Same(ir.Text(1, 0)) {
		c.log.Error(e.Span(), "a format must be a string, a label or *, not %s", describe(value))
		return nil
	}
	if text, ok := value.(*ir.CharConst); ok {
		c.checkFormat(e.Span(), text.Value)
	}
	return value
}

// formatFrom returns the characters that start in an element of an array of numbers, and run to the array's end.
func (c *checker) formatFrom(element *ir.Index) ir.Expr {
	array := element.Base
	if isAssumedSize(array) || !ir.IsSimplyContiguous(array) {
		c.log.Unsupported(element.At, "a format that starts in an array of numbers whose size is assumed, or which may have gaps,")
		return nil
	}
	var size, before ir.Expr = ir.I64(layout.Size(element.Of)), ir.I64(0)
	for d, sub := range element.Subs {
		before = ir.Plus(before, ir.Times(size, ir.Minus(ir.As(ir.Int64, sub.Index), ir.LowerBound(array, d))))
		size = ir.Times(size, ir.Extent(array, d))
	}
	text := ir.Load(ir.Text(1, ir.Unknown), ir.Ask(ir.AddressOf, element))
	text.Len = ir.Minus(size, before)
	return text
}

func (c *checker) checkFormat(at source.Span, text string) {
	if _, err := format.Parse(text); err != nil {
		c.log.Error(at, "this format is wrong at its character %d: %s", err.Offset+1, err.Reason)
	}
}

func (c *checker) isNamelist(e ast.Expr) bool {
	name, ok := e.(*ast.Name)
	if !ok {
		return false
	}
	sym := c.lookup(name)
	return sym != nil && (sym.Namelist != nil || sym.broken)
}

func (c *checker) ioNamelist(out *ir.IO, e ast.Expr, input bool) bool {
	if !c.isNamelist(e) {
		c.log.Error(e.Span(), "NML= needs the name of a namelist group")
		return false
	}
	sym := c.lookup(e.(*ast.Name))
	if sym.broken {
		return false
	}
	out.Namelist = &ir.Namelist{Name: sym.Namelist.Name, Objects: slices.Clone(sym.Namelist.Objects)}
	return !slices.ContainsFunc(out.Namelist.Objects, func(object ir.IOSpec) bool {
		return input && !c.definable(e.Span(), object.Value)
	})
}

func (c *checker) ioItems(list []ast.Expr, input bool) []ir.Expr {
	items := make([]ir.Expr, len(list))
	for i, e := range list {
		if loop, ok := e.(*ast.ImpliedDo); ok {
			items[i] = c.ioLoop(loop, input)
		} else if item := c.expr(e); item != nil && (!input || c.definable(e.Span(), item)) {
			items[i] = item
		}
	}
	return items
}

func (c *checker) ioLoop(e *ast.ImpliedDo, input bool) ir.Expr {
	index, ok := c.requireScalar(e.Var.Span(), c.variable(e.Var), ir.Integer, "the index of an implied DO").(*ir.VarRef)
	if !ok {
		return nil
	}
	loop := &ir.ImpliedDo{Info: ir.Info{At: e.Span()}, Var: index.Var}
	ok = c.loopBounds(index.Of, []ast.Expr{e.From, e.To, e.Step}, &loop.From, &loop.To, &loop.Step)
	c.repeatedly(func() { loop.Items = c.ioItems(e.Items, input) })
	if !ok || slices.Contains(loop.Items, nil) {
		return nil
	}
	return loop
}

// ioProblem says which rule about a statement's specifiers together is broken, or returns "".
func (c *checker) ioProblem(s *ast.IO, out *ir.IO) string {
	has := func(name string) bool { return ast.FindSpecifier(s.Specs, name) != nil }
	unit := out.Spec("unit")
	internal := unit != nil && unit.Type().Category == ir.Character
	switch {
	case c.unit.isPure() && !internal:
		return "a pure procedure can read and write only internal files"
	case s.Kind == ast.IOInquire && has("iolength"):
		if len(s.Specs) > 1 {
			return "INQUIRE with IOLENGTH= can have no other specifier"
		}
	case s.Kind == ast.IOInquire && has("unit") == has("file"):
		return "INQUIRE needs either UNIT= or FILE="
	case s.Kind == ast.IOOpen && has("unit") == has("newunit"):
		return "OPEN needs either UNIT= or NEWUNIT="
	case s.Kind != ast.IOInquire && s.Kind != ast.IOOpen && !has("unit"):
		return "this statement needs a unit"
	case out.Namelist != nil && (len(s.Items) > 0 || has("fmt") && has("nml")):
		return "a namelist transfer cannot have a format or a list of items"
	case has("advance") && out.Spec("fmt") == nil:
		return "ADVANCE= needs an explicit format"
	case has("rec") && (out.ListDirected || out.Namelist != nil || has("pos") || has("end")):
		return "REC= cannot go with a format of *, a namelist, POS= or END="
	case internal && (has("rec") || has("pos") || !has("fmt") && !has("nml")):
		return "an internal file needs a format, and cannot have REC= or POS="
	}
	return ""
}
