package fold

import (
	"math"
	"slices"

	"ferry/internal/ir"
)

// trips returns how many times a loop with a nonzero step runs, or the largest count that there is room for.
func trips(from, to, step int64) int64 {
	if step < 0 {
		from, to, step = to, from, -step
	}
	if from > to {
		return 0
	}
	return int64(min(uint64(to-from)/uint64(step), math.MaxInt64-1)) + 1
}

// count returns how many elements items have, or Unknown.
func count(items []ir.Expr) int64 {
	const limit = 1 << 48
	total := int64(0)
	for _, item := range items {
		each, times := item.Shape().Size(), int64(1)
		if loop, ok := item.(*ir.ImpliedDo); ok {
			from, fromKnown := ir.IntValue(loop.From)
			to, toKnown := ir.IntValue(loop.To)
			step, stepKnown := intOr(loop.Step, 1)
			if !fromKnown || !toKnown || !stepKnown || step == 0 {
				return ir.Unknown
			}
			each, times = count(loop.Items), trips(from, to, step)
		}
		if each == ir.Unknown || each > 0 && times > (limit-total)/each {
			return ir.Unknown
		}
		total += each * times
	}
	return total
}

// constructor folds an array constructor. Refold brings up to date an item that is in no implied DO.
func (f *Folder) constructor(e *ir.ArrayValue, refold func(ir.Expr) ir.Expr) ir.Expr {
	size := count(e.Items)
	// A constructor that is written out costs no more as a constant.
	if size <= int64(len(e.Items)) || f.Affords(size) {
		list := expansion{spare: int64(len(e.Items))}
		if list.add(f, e.Items, refold) {
			if array := f.assemble(e, list.elems); array != nil {
				return array
			}
		}
	}
	if len(e.Extents) == 1 && (size == ir.Unknown || size == e.Extents[0]) {
		return e
	}
	sized := *e
	sized.Extents = ir.Shape{size}
	return &sized
}

// assemble gives the strings of a constructor their one length.
func (f *Folder) assemble(e *ir.ArrayValue, elems []ir.Expr) ir.Expr {
	t := e.Of
	if t.Category == ir.Character {
		switch {
		case e.Len != nil:
			length, ok := ir.IntValue(f.Tree(e.Len))
			if !ok {
				return nil
			}
			t.Len = max(length, 0)
		case t.Len == ir.Unknown && len(elems) > 0:
			t.Len = elems[0].Type().Len
		}
		if t.Len == ir.Unknown || t.Len > MaxLength/int64(max(len(elems), 1)) {
			return nil
		}
		for i, elem := range elems {
			elems[i] = Resized(elem, t.Len)
		}
	}
	return Array(e.At, t, ir.Shape{int64(len(elems))}, elems)
}

// expansion collects the elements of a constructor.
type expansion struct {
	elems []ir.Expr
	spare int64 // elements that do not count towards the limit
	idle  int64 // iterations that gave no element
}

func (x *expansion) add(f *Folder, items []ir.Expr, refold func(ir.Expr) ir.Expr) bool {
	for _, item := range items {
		if loop, ok := item.(*ir.ImpliedDo); ok {
			if !x.loop(f, loop) {
				return false
			}
			continue
		}
		c := Value(item)
		if c == nil {
			c = Value(refold(item))
		}
		if c == nil {
			return false
		}
		x.elems = append(x.elems, Elements(c)...)
		if !f.Affords(int64(len(x.elems)) - x.spare) {
			return false
		}
	}
	return true
}

func (x *expansion) loop(f *Folder, loop *ir.ImpliedDo) bool {
	from, fromKnown := ir.IntValue(f.Tree(loop.From))
	to, toKnown := ir.IntValue(f.Tree(loop.To))
	step, stepKnown := int64(1), true
	if loop.Step != nil {
		step, stepKnown = ir.IntValue(f.Tree(loop.Step))
	}
	if !fromKnown || !toKnown || !stepKnown || step == 0 {
		return false
	}
	inner := *f
	inner.indices = &binding{index: loop.Var, outer: f.indices}
	for n := range trips(from, to, step) {
		inner.indices.value = &ir.IntConst{Info: ir.Info{At: loop.At, Of: loop.Var.Type}, Value: from + n*step}
		before := len(x.elems)
		if !x.add(&inner, loop.Items, inner.Tree) {
			return false
		}
		if len(x.elems) == before {
			if x.idle++; !f.Affords(x.idle) {
				return false
			}
		}
	}
	return true
}

// record gives each constant component of a structure constructor its declared length, and resolves named constants.
func record(e *ir.RecordValue) ir.Expr {
	fields := slices.Clone(e.Fields)
	for i, field := range e.Of.Record.Fields {
		if c := compact(fields[i]); c != nil && !field.IsIndirect() {
			fields[i] = Resized(c, field.Type.Len)
		}
	}
	if slices.Equal(fields, e.Fields) {
		return e
	}
	return &ir.RecordValue{Info: e.Info, Fields: fields}
}

// isConstantRecord refuses an allocated component, which would need storage of its own.
func isConstantRecord(e *ir.RecordValue) bool {
	for i, field := range e.Of.Record.Fields {
		switch value := e.Fields[i].(type) {
		case nil, *ir.Null:
		case *ir.RecordValue:
			if field.IsIndirect() || !isConstantRecord(value) {
				return false
			}
		default:
			if field.IsIndirect() || !ir.IsConstant(value) {
				return false
			}
		}
	}
	return true
}
