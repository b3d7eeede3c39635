package sema

import (
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// maxDataElements bounds the arrays that DATA sets element by element.
const maxDataElements = 1 << 24

// dataValues hands out the values of one set of a DATA statement.
type dataValues struct {
	rest    []*ast.DataValue
	current ast.Expr
	left    int64   // how many times current is still to be used
	last    ir.Expr // current, as it was converted for the last object
}

// dataSet gives the objects of one DATA set their initial values.
func (c *checker) dataSet(set *ast.DataSet) {
	values := &dataValues{rest: set.Values}
	for _, object := range set.Objects {
		if !c.dataObject(object, values) {
			return
		}
	}
	if more, ok := c.advance(values); more && ok {
		c.log.Extension(values.current.Span(), "a DATA statement with more values than objects")
	}
}

// advance makes sure that a value is ready, and reports whether there is one.
func (c *checker) advance(values *dataValues) (more, ok bool) {
	for values.left == 0 {
		if len(values.rest) == 0 {
			return false, true
		}
		next := values.rest[0]
		values.rest, values.current, values.left, values.last = values.rest[1:], next.Value, 1, nil
		if next.Repeat == nil {
			continue
		}
		if values.left, ok = c.constantInt(next.Repeat, "a repeat count"); ok && values.left < 0 {
			c.log.Error(next.Repeat.Span(), "a repeat count cannot be negative")
			ok = false
		}
		if !ok {
			return false, false
		}
	}
	return true, true
}

// nextValue returns the next value, fit for the object, or nil after an error.
func (c *checker) nextValue(at source.Span, values *dataValues, object ir.Expr) ir.Expr {
	if more, ok := c.advance(values); !more {
		if ok {
			c.log.Error(at, "this DATA statement has too few values for '%s'", ir.Spelling(object))
		}
		return nil
	}
	values.left--
	t := object.Type()
	if isPointer(object) {
		return c.initialTarget(object, values.current)
	}
	if values.last == nil || values.last.Type() != t {
		if values.last = c.dataValue(t, values.current); values.last != nil {
			values.last = c.staticValue(located(values.last, values.current.Span()), t, nil)
		}
	}
	return values.last
}

// dataValue is valueFor, but old programs also put strings in numbers here.
func (c *checker) dataValue(t ir.Type, e ast.Expr) ir.Expr {
	if text, ok := e.(*ast.StringLit); ok && t.IsValue() {
		c.log.Extension(e.Span(), "a string as the value of a number")
		return c.hollerithAs(t, e.Span(), text.Value)
	}
	return c.valueFor(t, e)
}

func (c *checker) dataObject(e ast.Expr, values *dataValues) bool {
	if loop, ok := e.(*ast.ImpliedDo); ok {
		return c.dataLoop(loop, values)
	}
	object := c.designator(e)
	if object == nil || !c.mayInitialize(e.Span(), object) {
		return false
	}
	if object.Rank() == 0 || isPointer(object) {
		return c.initialize(e.Span(), object, values)
	}
	size := object.Shape().Size()
	if ref, whole := object.(*ir.VarRef); whole && ref.Var.Init == nil {
		if more, _ := c.advance(values); more && values.left >= size && size > 0 {
			values.left -= size - 1
			ref.Var.Init = c.nextValue(e.Span(), values, object)
			return ref.Var.Init != nil
		}
	}
	for n := range max(size, 0) {
		if element := elementOf(object, n); element == nil || !c.initialize(e.Span(), element, values) {
			return false
		}
	}
	if size == ir.Unknown {
		c.log.Error(e.Span(), "the subscripts in a DATA statement must be constants")
	}
	return size != ir.Unknown
}

func (c *checker) mayInitialize(at source.Span, object ir.Expr) bool {
	v := ir.Root(object)
	var sym *symbol
	if v != nil {
		sym = c.find(c.scope, &ast.Name{Text: v.Name})
	}
	why := ""
	switch {
	case v == nil || v.Storage == ir.Constant:
		c.log.Error(at, "DATA can only give values to variables")
		return false
	case sym == nil || sym.decl == nil || sym.scope.unit != c.unit:
		why = "it belongs to another program unit"
	case sym.decl.dummy || sym.decl.result:
		why = "it is a dummy argument or a result"
	case isAutomatic(v) || v.Is(ir.Allocatable) || ir.Parent(object) != nil && ir.Contains(ir.Parent(object), ir.IsCell) ||
		ir.IsCell(object) && !isPointer(object):
		why = "it gets its storage when the program runs"
	case c.unit.isPure():
		why = "it would be saved, which a pure procedure does not allow"
	default:
		if v.Storage == ir.Local {
			v.Storage = ir.Saved
		}
		return true
	}
	c.log.Error(at, "'%s' cannot be in a DATA statement: %s", v.Name, why)
	return false
}

func (c *checker) dataLoop(loop *ast.ImpliedDo, values *dataValues) bool {
	t, ok := c.indexType(loop.Type, loop.Var)
	bounds := [3]int64{2: 1}
	for i, e := range [...]ast.Expr{loop.From, loop.To, loop.Step} {
		if e != nil && ok {
			bounds[i], ok = c.constantInt(e, "a bound of an implied DO in DATA")
		}
	}
	from, to, step := bounds[0], bounds[1], bounds[2]
	if ok && step == 0 {
		c.log.Error(loop.Step.Span(), "the step of a loop cannot be zero")
		return false
	}
	index := &ir.Var{Name: loop.Var.Text, Type: t, Storage: ir.Constant}
	c.nested(func() {
		c.bind(index.Name, index)
		for i := from; ok && (step > 0 && i <= to || step < 0 && i >= to); i += step {
			index.Init = ir.Int(t, i)
			ok = !slices.ContainsFunc(loop.Items, func(item ast.Expr) bool { return !c.dataObject(item, values) })
		}
	})
	return ok
}

// elementOf returns element n, counted from 0, of an array designator whose shape is constant.
func elementOf(e ir.Expr, n int64) ir.Expr {
	if ir.IsWholeArray(e) {
		e = ir.Subscripted(e.Span(), e, make([]ir.Subscript, e.Rank()))
	}
	switch e := e.(type) {
	case *ir.Component:
		return ir.Select(e.At, elementOf(e.Base, n), e.Field)
	case *ir.Substring:
		return ir.Slice(e.At, elementOf(e.Base, n), e.From, e.To)
	case *ir.Part:
		return ir.PartOf(elementOf(e.Base, n), e.Imaginary)
	case *ir.Index:
		if !ir.IsWholeArray(e.Base) {
			return ir.Subscripted(e.At, elementOf(e.Base, n), e.Subs)
		}
		return sectionElement(e, n)
	default:
		return e
	}
}

func sectionElement(e *ir.Index, n int64) ir.Expr {
	subs, extents := slices.Clone(e.Subs), e.Extents
	for d, sub := range subs {
		if sub.Index != nil && sub.Index.Rank() == 0 {
			continue
		}
		i := n % extents[0]
		n, extents = n/extents[0], extents[1:]
		if sub.Index != nil {
			if vector, ok := fold.Value(sub.Index).(*ir.ArrayConst); ok {
				subs[d] = ir.Subscript{Index: vector.Elems[i]}
			}
			continue
		}
		from, _ := ir.Dim{Lower: firstSet(sub.From, ir.Named(e.Base).Dims[d].Lower)}.ConstantLower()
		step, _ := ir.IntValue(firstSet[ir.Expr](sub.Step, ir.I64(1)))
		subs[d] = ir.Subscript{Index: ir.I64(from + i*step)}
	}
	return ir.Subscripted(e.At, e.Base, subs)
}

// initialize gives the next value to a scalar object.
func (c *checker) initialize(at source.Span, object ir.Expr, values *dataValues) bool {
	value := c.nextValue(at, values, object)
	if value == nil {
		return false
	}
	whole := object
	switch object.(type) {
	case *ir.Substring, *ir.Part:
		whole = ir.Parent(object)
	default:
	}
	slot := c.initialSlot(at, whole)
	if slot == nil {
		return false
	}
	switch object := object.(type) {
	case *ir.Substring:
		return c.initializeSubstring(at, slot, object, value.(*ir.CharConst))
	case *ir.Part:
		initializePart(slot, object, value.(*ir.RealConst))
	default:
		*slot = value
	}
	return true
}

func (c *checker) initializeSubstring(at source.Span, slot *ir.Expr, e *ir.Substring, value *ir.CharConst) bool {
	t := e.Base.Type()
	from, known := ir.IntValue(firstSet[ir.Expr](e.From, ir.I64(1)))
	if !known || e.Of.Len == ir.Unknown || e.Of.Len > 0 && (from < 1 || from-1+e.Of.Len > t.Len) {
		c.log.Error(at, "the bounds of a substring in a DATA statement must be constants within its length")
		return false
	}
	old, ok := (*slot).(*ir.CharConst)
	if !ok {
		old = fold.Text(at, strings.Repeat(" ", int(t.Len)), t.Kind)
	}
	text := []byte(old.Value)
	if value.Value != "" {
		copy(text[(from-1)*int64(t.Kind):], value.Value)
	}
	*slot = &ir.CharConst{Info: old.Info, Value: string(text)}
	return true
}

func initializePart(slot *ir.Expr, e *ir.Part, value *ir.RealConst) {
	z := ir.ComplexConst{Info: ir.Info{Of: e.Base.Type()}, Re: ir.Float(e.Of, 0), Im: ir.Float(e.Of, 0)}
	if old, ok := (*slot).(*ir.ComplexConst); ok {
		z = *old
	}
	if e.Imaginary {
		z.Im = value
	} else {
		z.Re = value
	}
	*slot = &z
}

// initialSlot returns where the initial value of a variable, an element or a component is kept, or nil after an error.
func (c *checker) initialSlot(at source.Span, e ir.Expr) *ir.Expr {
	if ref, ok := e.(*ir.VarRef); ok {
		return &ref.Var.Init
	}
	base := ir.Parent(e)
	slot := c.initialSlot(at, base)
	if slot == nil {
		return nil
	}
	if part, ok := e.(*ir.Component); ok {
		record := c.ownRecord(slot, base.Type())
		return &record.Fields[slices.Index(base.Type().Record.Fields, part.Field)]
	}
	index := e.(*ir.Index)
	n, known := elementNumber(index)
	switch size := base.Shape().Size(); {
	case !known:
		c.log.Error(at, "the subscripts in a DATA statement must be constants")
	case n < 0 || n >= size:
		c.log.Error(at, "this element lies outside '%s'", ir.Spelling(e))
	case size > maxDataElements:
		c.log.Error(at, "DATA can set parts of an array only if it has at most %d elements", maxDataElements)
	default:
		return &c.ownArray(slot, base).Elems[n]
	}
	return nil
}

// ownRecord makes the value in slot one that DATA may change, since constants can be shared.
func (c *checker) ownRecord(slot *ir.Expr, t ir.Type) *ir.RecordValue {
	old, _ := (*slot).(*ir.RecordValue)
	if old != nil && c.images[old] {
		return old
	}
	record := &ir.RecordValue{Info: ir.Info{Of: t}, Fields: make([]ir.Expr, len(t.Record.Fields))}
	for i, f := range t.Record.Fields {
		if record.Fields[i] = f.Init; old != nil {
			record.Fields[i] = old.Fields[i]
		}
	}
	*slot, c.images[record] = record, true
	return record
}

// ownArray is ownRecord for an array.
func (c *checker) ownArray(slot *ir.Expr, array ir.Expr) *ir.ArrayConst {
	old, _ := (*slot).(*ir.ArrayConst)
	if old != nil && c.images[old] {
		return old
	}
	image := &ir.ArrayConst{Info: ir.Info{Of: array.Type(), Extents: array.Shape()}}
	if old != nil {
		image.Elems = slices.Clone(old.Elems)
	} else {
		delete(c.images, *slot)
		image.Elems = slices.Repeat([]ir.Expr{*slot}, int(array.Shape().Size()))
	}
	*slot, c.images[image] = image, true
	return image
}
