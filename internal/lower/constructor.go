package lower

import (
	"ferry/internal/ir"
)

// constructor returns the view of an array constructor.
func (l *lowerer) constructor(e *ir.ArrayValue) *view {
	if loop, ok := soleItem(e.Items).(*ir.ImpliedDo); ok && e.Of.IsValue() {
		if item := soleItem(loop.Items); isScalarItem(item) && !callsImpure(item) {
			return l.generator(e.Of, loop, item)
		}
	}
	if item := soleItem(e.Items); item != nil && item.Rank() > 1 && e.Of.IsValue() && item.Type().Same(e.Of) && l.Optimize {
		return l.flattened(l.array(item))
	}
	c := &collector{lowerer: l, views: map[ir.Expr]*view{}}
	var size ir.Expr = zero
	for _, item := range e.Items {
		if _, loop := item.(*ir.ImpliedDo); !loop && item.Rank() > 0 {
			c.views[item] = l.array(item)
		}
		if count := c.count(item); count == nil || size == nil {
			size = nil
		} else {
			size = ir.Plus(size, count)
		}
	}
	if n := e.Shape()[0]; n != ir.Unknown {
		size = ir.I64(n)
	}
	if e.Of.Category == ir.Character {
		c.length = c.itemLength(e)
	}
	if size != nil && l.offeredFor(e) != nil {
		return c.collectInPlace(e, c.index(size))
	}
	return c.collect(e, size)
}

// flattened is [array]. It has no storage of its own, since the array may change while it is an argument.
func (l *lowerer) flattened(array *view) *view {
	flat := l.flat(array)
	return rearranged(flat, flat.extents, flat.at)
}

func soleItem(items []ir.Expr) ir.Expr {
	if len(items) != 1 {
		return nil
	}
	return items[0]
}

func isScalarItem(item ir.Expr) bool {
	_, loop := item.(*ir.ImpliedDo)
	return item != nil && !loop && item.Rank() == 0
}

// generator is [(item, i = from, to, step)] with no storage.
func (l *lowerer) generator(t ir.Type, loop *ir.ImpliedDo, item ir.Expr) *view {
	from, step := l.index(loop.From), l.index(loop.Step)
	v := &view{typ: t, extents: []ir.Expr{l.freeze(ir.TripCount(from, l.index(loop.To), step))}, costly: true}
	v.at = func(at []ir.Expr) ir.Expr {
		offset := at[0]
		if step != nil {
			offset = ir.Times(offset, step)
		}
		return ir.WithValue(item, loop.Var, l.freeze(ir.As(loop.Var.Type, ir.Plus(offset, from))))
	}
	v.reads, v.calls = readsIn(item)
	return v
}

// readsIn lists the variables that an expression mentions, and says whether it calls a user's procedure.
func readsIn(e ir.Expr) (reads []read, calls bool) {
	var parent ir.Expr
	ir.InspectExpr(e, func(x ir.Expr) bool {
		if ir.IsDesignator(x) && x != parent {
			reads = append(reads, read{designator: x})
		}
		if call, ok := x.(*ir.Call); ok && !call.Iface().Is(ir.Library) {
			calls = true
		}
		parent = ir.Parent(x)
		return true
	})
	return reads, calls
}

// collector fills the storage of an array constructor.
type collector struct {
	*lowerer
	views          map[ir.Expr]*view // of the outermost array items
	length         ir.Expr
	buffer, filled ir.Expr
	grows          bool
}

// count returns how many elements an item gives, or nil if only running it can tell.
func (c *collector) count(item ir.Expr) ir.Expr {
	loop, ok := item.(*ir.ImpliedDo)
	switch {
	case c.views[item] != nil:
		return product(c.views[item].extents)
	case !ok && item.Shape().Size() == ir.Unknown:
		return nil
	case !ok:
		return ir.I64(item.Shape().Size())
	}
	var each ir.Expr = zero
	for _, inner := range loop.Items {
		count := c.count(inner)
		if count == nil || ir.Uses(count, loop.Var) {
			return nil
		}
		each = ir.Plus(each, count)
	}
	if total := ir.Times(each, ir.TripCount(loop.From, loop.To, loop.Step)); !callsImpure(total) {
		return total
	}
	return nil
}

func (c *collector) itemLength(e *ir.ArrayValue) ir.Expr {
	switch {
	case e.Of.Len != ir.Unknown:
		return ir.I64(e.Of.Len)
	case e.Len != nil:
		return c.index(e.Len)
	case len(e.Items) == 0:
		return zero
	}
	first := e.Items[0]
	for loop, ok := first.(*ir.ImpliedDo); ok; loop, ok = first.(*ir.ImpliedDo) {
		first = ir.WithValue(loop.Items[0], loop.Var, loop.From)
	}
	if c.views[first] == nil {
		c.views[first] = c.array(first)
	}
	return c.freeze(c.views[first].length())
}

func (c *collector) collect(e *ir.ArrayValue, size ir.Expr) *view {
	t := e.Of
	t.Class = false
	c.filled = zero
	if c.grows = size == nil; c.grows {
		c.buffer = c.cell(t, 1, ir.Allocatable)
		c.later(func() { c.free(c.buffer) })
		c.allocate(&ir.Allocate{Object: c.buffer, Bounds: fromOne([]ir.Expr{ir.I64(16)}), Len: c.length})
	} else {
		c.buffer = c.temp(t, c.length, c.index(size))
	}
	c.items(e.Items)
	result := c.buffer
	if c.grows {
		result = c.pin(ir.Subscripted(nowhere, c.buffer, []ir.Subscript{{From: one, To: c.filled}}))
	}
	c.destroyLater(result)
	return c.over(result)
}

// collectInPlace fills the left side. A wrong program's may be too short, and then gets what fits, as from any other value.
func (c *collector) collectInPlace(e *ir.ArrayValue, size ir.Expr) *view {
	var fits ir.Expr
	to := c.takeOffer([]ir.Expr{size})
	if !c.offer.reallocates {
		fits = compare(ir.LessEqual, size, ir.Extent(to, 0))
	}
	c.when(fits, func() {
		c.buffer, c.filled = to, zero
		c.items(e.Items)
	}, func() {
		c.withFewTrips(func() { c.store(to, c.extentsOf(to), c.over(c.collect(e, size).storage), nil) })
	})
	return c.over(to)
}

// items appends to the buffer. Its position stays a constant for as long as it can.
func (c *collector) items(items []ir.Expr) {
	for _, item := range items {
		if isScalarItem(item) {
			if v := c.views[item]; v != nil {
				item = v.at(nil)
			}
			c.scoped(func() { c.put(item) })
			continue
		}
		if ir.IsConstant(c.filled) {
			c.filled = c.variable("filled", c.filled)
		}
		c.scoped(func() {
			if loop, ok := item.(*ir.ImpliedDo); ok {
				c.impliedDo(loop)
				return
			}
			v := c.views[item]
			if v == nil {
				v = c.array(item)
			}
			c.putAll(v)
		})
	}
}

// putAll gives each element of a vector its place outright if it can, so that they need not come in order.
func (c *collector) putAll(v *view) {
	if c.grows || v.ordered || len(v.extents) > 1 || !v.typ.IsValue() || !c.Optimize {
		c.each(v.extents, func(at []ir.Expr) { c.put(v.at(at)) })
		return
	}
	first := c.freeze(c.filled)
	c.withSpread(false, func() {
		c.eachInSegments(v.extents, v.breaks, func(at []ir.Expr) { c.initialize(entry(c.buffer, ir.Plus(at[0], first)), v.at(at)) })
	})
	c.set(c.filled, ir.Plus(first, v.extents[0]))
}

func (c *collector) impliedDo(e *ir.ImpliedDo) {
	r := c.frozenRange(ir.Range{Var: e.Var, From: e.From, To: e.To, Step: e.Step})
	c.withSpread(false, func() {
		c.emit(&ir.Loop{Where: c.here(), Ranges: []ir.Range{r}, Body: c.list(func() { c.items(e.Items) })})
	})
}

func (l *lowerer) frozenRange(r ir.Range) ir.Range {
	for _, limit := range []*ir.Expr{&r.From, &r.To, &r.Step} {
		if *limit != nil {
			*limit = l.freeze(ir.As(r.Var.Type, l.scalar(*limit)))
		}
	}
	return r
}

func (c *collector) put(value ir.Expr) {
	if c.grows {
		c.when(compare(ir.Equal, c.filled, ir.Extent(c.buffer, 0)), c.grow, nil)
	}
	c.initialize(ir.ElementAt(c.buffer, []ir.Expr{c.filled}), value)
	if ir.IsConstant(c.filled) {
		c.filled = ir.Plus(c.filled, one)
	} else {
		c.increment(c.filled)
	}
}

func (c *collector) grow() {
	larger := c.cell(c.buffer.Type(), 1, ir.Allocatable)
	c.allocate(&ir.Allocate{Object: larger, Bounds: fromOne([]ir.Expr{ir.Plus(c.filled, c.filled)}), Len: c.length})
	c.each([]ir.Expr{c.filled}, func(at []ir.Expr) { c.set(ir.ElementAt(larger, at), ir.ElementAt(c.buffer, at)) })
	c.free(c.buffer)
	c.point(c.buffer, larger)
}
