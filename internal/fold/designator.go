package fold

import (
	"slices"

	"ferry/internal/ir"
)

// designator folds a reference to a constant or a part of one. A part
// that is out of bounds stays unfolded, since it may never be evaluated.
func (f *Folder) designator(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.VarRef:
		return f.variable(e)
	case *ir.Component:
		if e.Field.Rank() > 0 {
			return nil
		}
		return f.part(e, func(c ir.Expr) ir.Expr { return fieldOf(c, e.Field) })
	case *ir.Index:
		return f.index(e)
	case *ir.Substring:
		return f.part(e, func(c ir.Expr) ir.Expr { return substring(c, e) })
	case *ir.Part:
		return f.part(e, func(c ir.Expr) ir.Expr {
			if e.Imaginary {
				return c.(*ir.ComplexConst).Im
			}
			return c.(*ir.ComplexConst).Re
		})
	default:
		return nil
	}
}

func (f *Folder) variable(e *ir.VarRef) ir.Expr {
	for b := f.indices; b != nil; b = b.outer {
		if b.index == e.Var {
			return b.value
		}
	}
	if c := compact(e); c != nil && e.Rank() == 0 && e.Of.Category != ir.Record {
		return Located(e.At, c)
	}
	return nil
}

// part applies pick to each element of the parent of e.
func (f *Folder) part(e ir.Expr, pick func(ir.Expr) ir.Expr) ir.Expr {
	c := f.Elementwise(e.Span(), e.Type(), []ir.Expr{ir.Parent(e)}, func(x []ir.Expr) ir.Expr { return pick(x[0]) })
	if c == nil {
		return nil
	}
	return Located(e.Span(), c)
}

// fieldOf returns a component of a constant record, perhaps as a scalar that stands for every element, or nil.
func fieldOf(c ir.Expr, field *ir.Var) ir.Expr {
	value, ok := c.(*ir.RecordValue)
	if !ok || field.IsIndirect() {
		return nil
	}
	i := slices.IndexFunc(value.Of.Record.Fields, func(v *ir.Var) bool { return v.Name == field.Name })
	if i < 0 {
		return nil
	}
	return value.Fields[i]
}

func substring(c ir.Expr, e *ir.Substring) ir.Expr {
	text, ok := c.(*ir.CharConst)
	from, fromKnown := intOr(e.From, 1)
	to, toKnown := intOr(e.To, c.Type().Len)
	switch {
	case !ok || !fromKnown || !toKnown:
		return nil
	case from > to:
		from, to = 1, 0
	case from < 1 || to > text.Of.Len:
		return nil
	}
	width := int64(text.Of.Kind)
	return String(e.At, text.Of.Kind, text.Value[(from-1)*width:to*width])
}

func intOr(e ir.Expr, absent int64) (int64, bool) {
	if e == nil {
		return absent, true
	}
	return ir.IntValue(e)
}

func (f *Folder) index(e *ir.Index) ir.Expr {
	if part, ok := e.Base.(*ir.Component); ok && part.Base.Rank() > 0 {
		return f.Elementwise(e.At, e.Of, []ir.Expr{part.Base}, func(x []ir.Expr) ir.Expr {
			return f.index(ir.Subscripted(e.At, ir.Select(e.At, x[0], part.Field), e.Subs))
		})
	}
	base := compact(e.Base)
	if base == nil || e.Base.Shape().Size() == ir.Unknown {
		return nil
	}
	offsets, shape := f.offsets(e)
	if offsets == nil {
		return nil
	}
	elems := make([]ir.Expr, len(offsets))
	for i, offset := range offsets {
		elems[i] = base
		if array, ok := base.(*ir.ArrayConst); ok {
			elems[i] = array.Elems[offset]
		}
	}
	if shape == nil {
		return Located(e.At, elems[0])
	}
	return Array(e.At, e.Of, shape, elems)
}

// offsets returns the positions in its base of the elements that e selects, or nil, and the shape of e.
func (f *Folder) offsets(e *ir.Index) (offsets []int64, shape ir.Shape) {
	offsets = []int64{0}
	stride := int64(1)
	for d, sub := range e.Subs {
		lower, extent := int64(1), e.Base.Shape()[d]
		if v := ir.Named(e.Base); v != nil {
			lower, _ = v.Dims[d].ConstantLower()
		}
		picks, ok := f.subscript(sub, lower, lower+extent-1)
		if !ok || !f.Affords(int64(len(offsets)), int64(len(picks))) {
			return nil, nil
		}
		if sub.Index == nil || sub.Index.Rank() > 0 {
			shape = append(shape, int64(len(picks)))
		}
		next := make([]int64, 0, len(offsets)*len(picks))
		for _, pick := range picks {
			if pick < lower || pick >= lower+extent {
				return nil, nil
			}
			for _, offset := range offsets {
				next = append(next, offset+(pick-lower)*stride)
			}
		}
		offsets, stride = next, stride*extent
	}
	return offsets, shape
}

// subscript lists the indices that sub selects.
func (f *Folder) subscript(sub ir.Subscript, lower, upper int64) ([]int64, bool) {
	if sub.Index != nil {
		return Ints(sub.Index)
	}
	from, fromKnown := intOr(sub.From, lower)
	to, toKnown := intOr(sub.To, upper)
	step, stepKnown := intOr(sub.Step, 1)
	if !fromKnown || !toKnown || !stepKnown || step == 0 || !f.Affords(trips(from, to, step)) {
		return nil, false
	}
	picks := make([]int64, trips(from, to, step))
	for i := range picks {
		picks[i] = from + int64(i)*step
	}
	return picks, true
}

// Ints returns the elements of an integer constant, if e is one and they fit.
func Ints(e ir.Expr) ([]int64, bool) {
	c := Value(e)
	if c == nil {
		return nil, false
	}
	elems := Elements(c)
	values := make([]int64, len(elems))
	for i, elem := range elems {
		var ok bool
		if values[i], ok = ir.IntValue(elem); !ok {
			return nil, false
		}
	}
	return values, true
}
