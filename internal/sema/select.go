package sema

import (
	"cmp"
	"slices"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// placedRange is a range of SELECT CASE with where it was written.
type placedRange struct {
	ir.CaseRange
	at source.Span
}

func (c *checker) selectCase(s *ast.SelectCase) {
	out := &ir.Switch{Where: ir.At(s.Span()), Value: c.expr(s.Selector)}
	if v := out.Value; v != nil && (v.Rank() > 0 || !slices.Contains([]ir.Category{ir.Integer, ir.Logical, ir.Character}, v.Type().Category)) {
		c.log.Error(s.Selector.Span(), "SELECT CASE needs an integer, a string or a logical, not %s", describe(v))
		out.Value = nil
	}
	var all []placedRange
	hasDefault := false
	for _, option := range s.Cases {
		var ranges []ir.CaseRange
		for _, e := range option.Values {
			if r, ok := c.caseRange(out.Value, e); ok {
				ranges, all = append(ranges, r), append(all, placedRange{r, e.Span()})
			}
		}
		if body := c.block(option.Body); option.Values == nil {
			c.noteDefault(option.Span(), &hasDefault)
			out.Default = body
		} else if len(ranges) > 0 {
			out.Cases = append(out.Cases, ir.Case{Ranges: ranges, Body: body})
		}
	}
	if out.Value != nil {
		c.checkOverlaps(all)
		c.emit(out)
	}
}

func (c *checker) noteDefault(at source.Span, seen *bool) {
	if *seen {
		c.log.Error(at, "this construct already has a DEFAULT block")
	}
	*seen = true
}

// caseRange checks a value or range for selector, which may be nil. It returns false after an error, or if the range is empty.
func (c *checker) caseRange(selector ir.Expr, e ast.Expr) (r ir.CaseRange, ok bool) {
	bounds, isRange := e.(*ast.Range)
	switch {
	case selector == nil:
		return r, false
	case !isRange:
		value := c.caseValue(selector.Type(), e)
		return ir.CaseRange{Low: value, High: value}, value != nil && value.Type().Same(selector.Type())
	case selector.Type().Category == ir.Logical || bounds.Step != nil || bounds.Lo == nil && bounds.Hi == nil:
		c.log.Error(e.Span(), "a range in CASE is low:high, low: or :high, of integers or strings")
		return r, false
	}
	if bounds.Lo != nil {
		r.Low = c.caseValue(selector.Type(), bounds.Lo)
	}
	if bounds.Hi != nil {
		r.High = c.caseValue(selector.Type(), bounds.Hi)
	}
	ok = (r.Low != nil) == (bounds.Lo != nil) && (r.High != nil) == (bounds.Hi != nil)
	if ok && selector.Type().Category == ir.Integer {
		r, ok = clamp(r, selector.Type())
	}
	return r, ok && (r.Low == nil || r.High == nil || !c.precedes(r.High, r.Low))
}

// clamp opens each end of r that lies beyond the values of t. It returns false if all of r does.
func clamp(r ir.CaseRange, t ir.Type) (ir.CaseRange, bool) {
	if n, _ := ir.IntValue(r.Low); r.Low != nil && !r.Low.Type().Same(t) {
		if r.Low = nil; n > 0 {
			return r, false
		}
	}
	if n, _ := ir.IntValue(r.High); r.High != nil && !r.High.Type().Same(t) {
		if r.High = ir.Int(t, 1<<(8*t.Kind-1)-1); n < 0 {
			return r, false
		}
	}
	return r, true
}

// caseValue returns a constant of type t, or of its own kind if t cannot hold it.
func (c *checker) caseValue(t ir.Type, e ast.Expr) ir.Expr {
	value := c.scalar(e, t.Category, "a value in this SELECT CASE")
	if value == nil {
		return nil
	}
	if value = c.fold.Constant(value); value == nil {
		c.log.Error(e.Span(), "a value in CASE must be a constant")
	}
	if n, ok := ir.IntValue(value); ok && t.Kind < 8 && n>>(8*t.Kind-1) != n>>63 {
		c.log.Warning(diag.WOverflow, e.Span(), "the selector is %s, so it can never be %d", t, n)
		return value
	}
	return c.convert(t, value)
}

// precedes compares two constants of one type.
func (c *checker) precedes(a, b ir.Expr) bool {
	if a, ok := a.(*ir.LogicalConst); ok {
		return !a.Value && b.(*ir.LogicalConst).Value
	}
	less, ok := c.fold.Expr(ir.Apply(a.Span(), ir.Less, ir.Bool, a, b)).(*ir.LogicalConst)
	return ok && less.Value
}

func (c *checker) checkOverlaps(ranges []placedRange) {
	slices.SortStableFunc(ranges, func(a, b placedRange) int {
		if b.Low != nil && (a.Low == nil || c.precedes(a.Low, b.Low)) {
			return -1
		} else if a.Low != nil && (b.Low == nil || c.precedes(b.Low, a.Low)) {
			return 1
		}
		return 0
	})
	for i := 1; i < len(ranges); i++ {
		if a, b := ranges[i-1], ranges[i]; a.High == nil || b.Low == nil || !c.precedes(a.High, b.Low) {
			if b.at.Start < a.at.Start {
				a, b = b, a
			}
			c.log.Error(b.at, "this case overlaps another").Note(a.at, "the other is here")
		}
	}
}

// associateName returns a variable that stands for selector, with the given type and rank.
func (c *checker) associateName(name string, at source.Span, selector ir.Expr, t ir.Type, rank int) *ir.Var {
	v := &ir.Var{Name: name, At: at, Type: t, Storage: ir.Associated}
	if rank > 0 {
		v.Form, v.Dims = ir.Deferred, make([]ir.Dim, rank)
		if ir.IsDesignator(selector) && ir.IsSimplyContiguous(selector) {
			v.Attrs |= ir.Contiguous
		}
	}
	if isTarget(selector) {
		v.Attrs |= ir.Target
	}
	if root := ir.Root(selector); root != nil {
		v.Attrs |= root.Attrs & (ir.Volatile | ir.Asynchronous)
	}
	if whole, ok := selector.(*ir.VarRef); ok {
		v.Codims = whole.Var.Codims
	}
	c.selectors[v] = selector
	return v
}

// associated emits what check emits, inside the association of v with its selector.
func (c *checker) associated(v *ir.Var, check func()) {
	c.emit(&ir.Associate{Where: ir.At(v.At), Var: v, Selector: c.selectors[v], Body: c.collect(check)})
}

// withValue gives use something that stands for value, and can be evaluated many times.
func (c *checker) withValue(value ir.Expr, use func(ir.Expr)) {
	if _, whole := value.(*ir.VarRef); whole || ir.IsConstant(value) {
		use(value)
		return
	}
	v := c.associateName("value", value.Span(), value, value.Type(), value.Rank())
	v.Attrs |= ir.Synthetic
	c.associated(v, func() { use(ir.Ref(v.At, v)) })
}

// bindBroken gives a name whose selector had an error, so that its uses say nothing more.
func (c *checker) bindBroken(name *ast.Name) {
	sym := c.scope.add(name.Text, name.Span())
	sym.state, sym.broken = resolved, true
}

func (c *checker) associate(s *ast.Associate) {
	selectors := make([]ir.Expr, len(s.Associations))
	for i, a := range s.Associations {
		selectors[i] = c.expr(a.Selector)
	}
	var from func(i int)
	from = func(i int) {
		if i == len(selectors) {
			c.emit(c.block(s.Body)...)
			return
		}
		name, selector := s.Associations[i].Name, selectors[i]
		if c.scope.names[name.Text] != nil {
			c.log.Error(name.Span(), "'%s' is already a name in this ASSOCIATE", name.Text)
		}
		if selector == nil {
			c.bindBroken(name)
			from(i + 1)
			return
		}
		v := c.associateName(name.Text, name.Span(), selector, selector.Type(), selector.Rank())
		c.bind(v.Name, v)
		c.associated(v, func() { from(i + 1) })
	}
	c.nested(func() { from(0) })
}

// selectorName returns the name by which the blocks of SELECT TYPE or SELECT RANK know the selector, or nil after an error.
func (c *checker) selectorName(a *ast.Association) *ast.Name {
	name, simple := a.Selector.(*ast.Name)
	if a.Name == nil && !simple {
		c.log.Error(a.Span(), "this selector needs a name, as in (x => a%%b)")
	}
	return firstSet(a.Name, name)
}

// guarded checks a block in which name means v, or means nothing if v is nil.
func (c *checker) guarded(name *ast.Name, v *ir.Var, body []ast.Stmt) []ir.Stmt {
	return c.collect(func() {
		c.nested(func() {
			if v == nil {
				c.bindBroken(name)
				c.block(body)
				return
			}
			c.bind(name.Text, v)
			c.associated(v, func() { c.emit(c.block(body)...) })
		})
	})
}

// choice is one block of SELECT TYPE or SELECT RANK. Those with the lowest order are tried first.
type choice struct {
	cond  ir.Expr // nil for the default
	body  []ir.Stmt
	order int
}

const defaultOrder = 1

func (c *checker) emitChoices(at source.Span, choices []choice) {
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.order, b.order) })
	var rest []ir.Stmt
	for _, option := range slices.Backward(choices) {
		if option.cond == nil {
			rest = option.body
		} else {
			rest = []ir.Stmt{&ir.If{Where: ir.At(at), Cond: option.cond, Then: option.body, Else: rest}}
		}
	}
	c.emit(rest...)
}

func (c *checker) selectType(s *ast.SelectType) {
	name, selector := c.selectorName(s.Selector), c.expr(s.Selector.Selector)
	if name == nil {
		return
	}
	if selector != nil && !selector.Type().Class {
		c.log.Error(s.Selector.Selector.Span(), "SELECT TYPE needs a polymorphic selector, but this is %s", selector.Type())
		selector = nil
	}
	if selector == nil {
		for _, guard := range s.Guards {
			c.guarded(name, nil, guard.Body)
		}
		return
	}
	c.withValue(selector, func(object ir.Expr) {
		var choices []choice
		var seen []ir.Type
		hasDefault := false
		for _, guard := range s.Guards {
			option, t, ok := choice{order: defaultOrder}, object.Type(), true
			if guard.Type == nil {
				c.noteDefault(guard.Span(), &hasDefault)
			} else if t, ok = c.guardType(guard, t, seen); ok {
				option, seen = typeChoice(object, t), append(seen, t)
			}
			var v *ir.Var
			if ok {
				v = c.associateName(name.Text, guard.Span(), object, t, object.Rank())
			}
			option.body = c.guarded(name, v, guard.Body)
			choices = append(choices, option)
		}
		c.emitChoices(s.Span(), choices)
	})
}

// typeChoice tests for a type. Exact types come first, then the most extended classes.
func typeChoice(object ir.Expr, t ir.Type) choice {
	dynamic := ir.Ask(ir.TypeTableOf, object)
	if !t.Class {
		return choice{cond: ir.Binary(ir.Equal, dynamic, ir.TableFor(t)), order: -1 << 30}
	}
	option := choice{cond: ir.Apply(object.Span(), ir.ExtendsType, ir.Bool, dynamic, ir.TableFor(t))}
	for r := t.Record; r != nil; r = r.Parent {
		option.order--
	}
	return option
}

func (c *checker) guardType(guard *ast.TypeGuard, selector ir.Type, seen []ir.Type) (ir.Type, bool) {
	t, ok := c.typeOf(guard.Type, nil)
	if t.Class = guard.Class; ok && t.Category == ir.Record {
		c.define(t.Record)
	}
	switch at := guard.Type.Span(); {
	case !ok:
	case t.Class && t.Category != ir.Record:
		c.log.Error(at, "CLASS IS needs a derived type; use TYPE IS")
	case t.Category == ir.Character && t.attrs != ir.AssumedLen:
		c.log.Error(at, "the length in a type guard must be *")
	case !accepts(selector, t.Type):
		c.log.Error(at, "%s does not extend the selector's type, '%s'", t.Type, selector.Record.Name)
	case slices.ContainsFunc(seen, func(u ir.Type) bool { return u.Same(t.Type) && u.Class == t.Class }):
		c.log.Error(at, "this SELECT TYPE already has a block for %s", t.Type)
	default:
		return t.Type, true
	}
	return t.Type, false
}

func (c *checker) selectRank(s *ast.SelectRank) {
	name, object := c.selectorName(s.Selector), c.operand(s.Selector.Selector)
	if name == nil || object == nil {
		return
	}
	if !ir.IsAssumedRank(object) {
		c.log.Error(s.Selector.Selector.Span(), "SELECT RANK needs an array of assumed rank")
		return
	}
	var choices []choice
	hasDefault, seen := false, map[int64]bool{}
	for _, option := range s.Cases {
		if option.Values == nil {
			c.noteDefault(option.Span(), &hasDefault)
			c.nested(func() {
				c.bind(name.Text, ir.Root(object))
				choices = append(choices, choice{body: c.block(option.Body), order: defaultOrder})
			})
			continue
		}
		cond, v := c.rankGuard(name, object, option.Values[0], seen)
		choices = append(choices, choice{cond: cond, body: c.guarded(name, v, option.Body)})
	}
	c.emitChoices(s.Span(), choices)
}

// rankGuard returns the test for RANK (e), and the variable that its block sees. Both are nil after an error.
func (c *checker) rankGuard(name *ast.Name, object ir.Expr, e ast.Expr, seen map[int64]bool) (ir.Expr, *ir.Var) {
	rank, ok := int64(-1), true
	if !isStar(e) {
		if rank, ok = c.constantInt(e, "a rank"); ok && (rank < 0 || rank > 15) {
			c.log.Error(e.Span(), "a rank must be from 0 to 15")
			ok = false
		}
	}
	if ok && seen[rank] {
		c.log.Error(e.Span(), "this SELECT RANK already has a block for that rank")
	}
	if seen[rank] = true; !ok {
		return nil, nil
	}
	actualRank, last := ir.Ask(ir.RankOf, object), ir.Ask(ir.ExtentOf, object)
	last.Dim = actualRank
	// The last extent of an assumed-size array is -1 (F2018 18.5.3).
	assumedSize := ir.Pick(ir.Binary(ir.Greater, actualRank, ir.I64(0)), ir.Binary(ir.Less, last, ir.I64(0)), ir.Truth(false))
	if rank < 0 {
		return assumedSize, c.associateName(name.Text, e.Span(), object, object.Type(), 1)
	}
	v, cond := c.associateName(name.Text, e.Span(), object, object.Type(), int(rank)), ir.Binary(ir.Equal, actualRank, ir.I64(rank))
	if root := ir.Root(object); root.IsIndirect() {
		v.Attrs = v.Attrs&^ir.Target | root.Attrs&(ir.Allocatable|ir.IsPointer|ir.DeferredLen)
		return cond, v
	}
	return ir.Binary(ir.And, cond, ir.Negate(assumedSize)), v
}
