package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// outlined is an Outline whose captures have been turned into scalar arguments.
type outlined struct {
	*ir.Outline
	parent *gen
	args   []llvm.Value
	// receivers rebuild, in order, each capture's binding from parameters.
	receivers []func(*gen, version)
	// holds says, at run time, whether what each version adds to the one before is so. It is not set for one that adds nothing.
	holds   [versions]llvm.Value
	surplus *surplus // nil if all the arguments are parameters
}

// A version of an Outline's function assumes all that those before it do.
type version int

const (
	anyArrays version = iota
	unitStrides
	shortColumns
	versions
)

func (g *gen) outline(s *ir.Outline) {
	o := &outlined{Outline: s, parent: g}
	for _, c := range s.Captures {
		g.limitBlock()
		o.capture(c)
	}
	if g.frame.IsSet() {
		o.args = append(o.args, g.frame)
		o.receivers = append(o.receivers, func(inner *gen, _ version) { inner.frame = inner.receive(llvm.Ptr, "") })
	}
	var special, tests []llvm.Value
	for v := unitStrides; v < versions; v++ {
		if o.holds[v].IsSet() {
			special, tests = append(special, o.function(v)), append(tests, o.holds[v])
		}
	}
	functions := append([]llvm.Value{o.function(anyArrays)}, special...)
	o.args = append(o.args, tests...)
	run := func(f *llvm.Func, args []llvm.Value, record llvm.Value, team ...llvm.Value) {
		own := len(args) - len(tests)
		var from func(i int) func()
		from = func(i int) func() {
			call := func() { f.Call(llvm.Void, functions[i], append(team, o.surplus.passed(args[:own], record)...), "") }
			if i == len(tests) {
				return call
			}
			return func() { f.If(args[own+i], from(i+1), call) }
		}
		from(0)()
	}
	switch {
	case s.Fork == nil:
		run(g.Func, o.args, g.sendSurplus(o.surplus, o.args))
	case s.Fork.If == nil:
		o.fork(run)
	default:
		g.If(g.scalar(s.Fork.If), func() { o.fork(run) }, func() {
			run(g.Func, o.args, g.sendSurplus(o.surplus, o.args), o.team(llvm.Int(llvm.I32, 0), llvm.Int(llvm.I32, 1), 0)...)
		})
	}
}

// team returns the values of the variables that a Fork owns.
func (o *outlined) team(thread, threads llvm.Value, started int64) []llvm.Value {
	return []llvm.Value{thread, threads, llvm.Int(llvm.I32, started)}[:len(o.Fork.Own())]
}

// function emits one version of the body.
func (o *outlined) function(assumed version) llvm.Value {
	owner := o.parent.owner
	g := o.parent.newGen(owner, owner.Name+".region", o.At)
	g.effort, g.KeepsBlocksShort = o.parent.effort, o.Piece || o.Inline && o.parent.KeepsBlocksShort
	if assumed == anyArrays && o.holds[unitStrides].IsSet() {
		g.advice, g.gapped = o.Strided, true
	}
	if g.Optimize && !g.gpu && !o.Inline && len(o.args) > llvm.ManyOperands {
		g.surplus, g.KeepsBlocksShort = &surplus{}, true
		o.surplus = g.surplus
	}
	g.inScope(o.Body, func() {
		if o.Fork != nil {
			for _, v := range o.Fork.Own() {
				g.declare(v)
				g.Store(g.Param(llvm.I32, ""), g.vars[v].base.value, 0)
			}
		}
		for _, receive := range o.receivers {
			receive(g, assumed)
		}
		if o.Piece {
			g.room.base = g.Param(llvm.Ptr, "")
		}
		g.stmts(o.Body)
	})
	g.End("ret void")
	if !o.Inline {
		g.CountOperands(len(o.args))
	}
	attrs := ""
	if o.Fork != nil && o.Fork.Started == nil {
		attrs = "noinline"
	} else if o.Inline || o.Fork != nil {
		attrs = "alwaysinline"
	} else if o.Rare {
		attrs = "noinline"
	} else if o.Piece {
		attrs = "noinline " + g.effort
		o.args = append(o.args, o.parent.lasting(g.room.bytes, roomAlign))
	}
	symbol := g.Unique(owner.LinkName + ".region")
	g.define("internal", llvm.Void, symbol, attrs)
	return symbol
}

// room is storage that a piece's caller lends it, for the temporaries whose addresses later statements may use.
type room struct {
	base  llvm.Value
	bytes int64
}

const roomAlign = 16

// lasting reserves stack space that outlives the present piece, if this is one.
func (g *gen) lasting(bytes, align int64) llvm.Value {
	if !g.room.base.IsSet() {
		return g.Alloca(bytes, align)
	}
	offset := layout.RoundUp(g.room.bytes, align)
	g.room.bytes = offset + bytes
	return g.Offset(g.room.base, llvm.Word(offset))
}

func (o *outlined) capture(c ir.Capture) {
	g, v := o.parent, c.Var
	b := g.binding(v).clone()
	if b.depth != private {
		b.depth = 0
	}
	if c.TryUnitStride && v.Rank() > 0 && hasFixedSize(v.Type) && (c.Copy || !b.cell.IsSet()) {
		stride := g.get(g.data(v, b).dims[0].stride)
		if c.TryUnitStride = stride.IsLocal(); c.TryUnitStride {
			o.expect(unitStrides, v, b, stride, layout.Size(v.Type))
		}
	} else {
		c.TryUnitStride = false
	}
	if c.TryExtent != 0 {
		dims := g.data(v, b).dims
		o.expect(shortColumns, v, b, g.get(dims[0].extent), c.TryExtent)
		o.expect(shortColumns, v, b, g.get(dims[1].stride), c.TryExtent*layout.Size(v.Type))
	}
	var receive func(*gen, *binding, bool)
	switch {
	case c.Copy && b.cell.IsSet() && v.Form != ir.AssumedRank:
		receive = o.sendCell(c, b)
	case c.Copy && !b.cell.IsSet() && v.Rank() == 0 && v.Type.IsValue() && v.Type.Category != ir.Procedure && v.Type.Category != ir.Complex:
		receive = o.sendValue(v, b)
	case b.cell.IsSet():
		receive = func(*gen, *binding, bool) {}
	default:
		receive = o.sendBase(c, b)
	}
	for _, value := range b.locals() {
		o.args = append(o.args, *value)
	}
	o.receivers = append(o.receivers, func(inner *gen, assumed version) {
		own, packed := b.clone(), assumed >= unitStrides && c.TryUnitStride
		rest := own.locals()
		receive(inner, own, packed)
		for _, value := range rest {
			*value = inner.receive(value.Type, "")
		}
		if packed && !own.cell.IsSet() {
			own.dims[0].stride = own.elemBytes
		}
		if assumed == shortColumns && c.TryExtent != 0 {
			inner.assumeColumns(own, c.TryExtent, layout.Size(v.Type))
		}
		inner.bind(v, own)
	})
}

// expect makes a version depend on a bound or a stride of an array being n, unless the array has no data.
func (o *outlined) expect(in version, array *ir.Var, b *binding, value llvm.Value, n int64) {
	g := o.parent
	if !o.holds[in].IsSet() {
		o.holds[in] = llvm.Bool(true)
	}
	holds := g.Compare("eq", value, llvm.Word(n))
	if array.IsIndirect() || array.Is(ir.Optional) || array.Storage == ir.Associated {
		holds = g.Or(holds, g.Compare("eq", g.get(g.data(array, b).base), llvm.Null))
	}
	o.holds[in] = g.And(o.holds[in], holds)
}

// assumeColumns puts constants in a function's own copy of an array's first extent and second stride.
func (g *gen) assumeColumns(b *binding, extent, elemBytes int64) {
	if b.cell.IsSet() {
		g.Store(llvm.Word(extent), b.cell, dimOf(b.cell, 0).extent.offset)
		g.Store(llvm.Word(extent*elemBytes), b.cell, dimOf(b.cell, 1).stride.offset)
		return
	}
	b.dims[0].extent, b.dims[1].stride = word(extent), word(extent*elemBytes)
}

func dataAttrs(c ir.Capture) string {
	if c.NoAlias {
		return "noalias"
	}
	return ""
}

func (o *outlined) sendBase(c ir.Capture, b *binding) func(*gen, *binding, bool) {
	o.args = append(o.args, b.base.value)
	b.base = known(llvm.Null)
	attrs := dataAttrs(c)
	// A piece may name a dummy that the caller did not give, in statements that it does not run.
	if size := layout.SizeOf(c.Var); size > 0 && !o.Piece && c.Var.Rank() == 0 && c.Var.Type.Category != ir.Procedure && !c.Var.Is(ir.Optional) {
		attrs += o.parent.Format(" dereferenceable(#)", size)
	}
	return func(inner *gen, own *binding, _ bool) { own.base = known(inner.receive(llvm.Ptr, attrs)) }
}

func (o *outlined) sendValue(v *ir.Var, b *binding) func(*gen, *binding, bool) {
	t := o.parent.memoryType(v.Type)
	o.args = append(o.args, o.parent.Load(t, b.base.value, 0))
	b.base = known(llvm.Null)
	return func(inner *gen, own *binding, _ bool) {
		own.base = known(inner.Alloca(layout.Size(v.Type), layout.Align(v.Type)))
		inner.Store(inner.receive(t, ""), own.base.value, 0)
	}
}

// sendCell passes each word of a cell. LLVM keeps the copy in registers.
func (o *outlined) sendCell(c ir.Capture, b *binding) func(*gen, *binding, bool) {
	size := layout.CellSize(c.Var)
	typeAt := func(offset int64) llvm.Type {
		if offset == layout.BaseOffset || c.Var.Type.Class && offset == size-layout.Word {
			return llvm.Ptr
		}
		return llvm.I64
	}
	for offset := int64(0); offset < size; offset += layout.Word {
		o.args = append(o.args, o.parent.Load(typeAt(offset), b.cell, offset))
	}
	b.cell = llvm.Null
	return func(inner *gen, own *binding, packed bool) {
		own.cell = inner.Alloca(size, layout.Word)
		inner.Store(inner.receive(llvm.Ptr, dataAttrs(c)), own.cell, layout.BaseOffset)
		for offset := int64(layout.Word); offset < size; offset += layout.Word {
			inner.Store(inner.receive(typeAt(offset), ""), own.cell, offset)
		}
		if packed {
			inner.Store(llvm.Word(layout.Size(c.Var.Type)), own.cell, dimOf(own.cell, 0).stride.offset)
		}
	}
}
