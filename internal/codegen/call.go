package codegen

import (
	"regexp"
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// outgoing is a call whose arguments are being gathered.
type outgoing struct {
	*gen
	iface    *ir.Proc
	returned passing
	free     *freeRegisters
	result   llvm.Value // where the result goes, if to memory
	args     []llvm.Value
	lengths  []llvm.Value
	after    []func()
	attrs    string
}

// call emits a call. It returns the result if that is a scalar value and no designator is to receive it.
func (g *gen) call(e *ir.Call, result ir.Expr) llvm.Value {
	iface := e.Iface()
	c := g.startCall(iface, result)
	for i, arg := range e.Args {
		g.limitBlock()
		if iface.Is(ir.Implicit) {
			c.pass(implicitDummy(arg), arg)
		} else {
			c.pass(iface.Params[i], arg)
		}
	}
	c.args = append(c.args, c.lengths...)
	direct, ok := e.Callee.(*ir.ProcRef)
	if !ok {
		return c.finish(g.indirectCallee(e), g.likelyCallees(e.Callee)...)
	}
	if g.Optimize && len(direct.Proc.Body) > 0 {
		g.MayInline()
	}
	if e.Inline {
		c.attrs = "alwaysinline"
	}
	if direct.Proc.Prefix.Op != 0 {
		g.prefixFunction(direct.Proc)
	}
	if f := g.frames[direct.Proc.Host]; f.isPassed() {
		c.args = append(c.args, g.frame.With(g.chainAttr()))
	} else if f != nil {
		g.Store(g.frame, g.gpuAddress(gpuChain), 0)
	}
	return c.finish(g.Declare(g.calledForm(direct.Proc), c.returned.llvmResult(), c.args, calleeAttrs(direct.Proc)))
}

func calleeAttrs(p *ir.Proc) string {
	switch {
	case p.Is(ir.NoReturn):
		return "nounwind noreturn cold"
	case p.Is(ir.Library) && p.Is(ir.Pure):
		return "nounwind willreturn nosync nofree memory(read, argmem: readwrite)"
	case quickRoutines.MatchString(p.LinkName):
		return "nounwind nonlazybind"
	}
	return "nounwind"
}

// quickRoutines are in shared libraries, and so short that a jump through the PLT would add a tenth or more.
var quickRoutines = regexp.MustCompile(`^((ferry_)?omp_(get_|in_|set_num_threads_)|ferry_task_|__kmpc_global_thread_num)`)

// implicitDummy is the dummy that an argument implies when there is no interface.
func implicitDummy(arg ir.Expr) *ir.Var {
	t := arg.Type()
	t.Class = false
	return &ir.Var{Type: t, Storage: ir.Dummy}
}

func (g *gen) startCall(iface *ir.Proc, result ir.Expr) *outgoing {
	c := &outgoing{gen: g, iface: iface, returned: g.resultPassing(iface)}
	c.free = g.registersAfter(iface, c.returned)
	if iface.Result == nil {
		return c
	}
	var p place
	switch {
	case result == nil && c.returned.registers == "":
		c.result = g.Alloca(c.returned.bytes, c.returned.align)
	case result == nil:
	case iface.ReturnsCell():
		c.result = g.cell(result)
	default:
		p = g.locate(result)
		c.result = g.get(p.base)
	}
	if c.returned.registers == "" {
		c.args = append(c.args, c.result.With(c.returned.attrs))
		if hasResultLength(iface) {
			c.args = append(c.args, g.length(p))
		}
	}
	return c
}

func (c *outgoing) finish(callee llvm.Value, likely ...llvm.Value) llvm.Value {
	c.CountOperands(len(c.args))
	v := c.callOneOf(callee, likely)
	for _, then := range c.after {
		then()
	}
	if c.iface.Is(ir.NoReturn) {
		c.Unreachable()
	}
	if c.iface.Result == nil {
		return v
	}
	t := c.iface.Result.Type
	if v.IsSet() && !c.result.IsSet() && v.Type == c.memoryType(t) {
		return c.fromMemory(t, v)
	}
	from := c.result
	if v.IsSet() {
		from = c.Alloca(c.returned.scratchBytes(), c.returned.align)
		c.storeRegisters(v, from)
		if c.result.IsSet() {
			c.Move(c.result, from, llvm.Word(c.returned.bytes))
		}
	}
	if !c.iface.ReturnsValue() {
		return llvm.Value{}
	}
	return c.load(t, from, access{})
}

func (c *outgoing) pass(dummy *ir.Var, arg ir.Expr) {
	if c.iface.InRegisters(dummy) {
		if dummy.Type.IsValue() {
			c.passValue(dummy.Type, c.passedOn(arg, nil))
		} else {
			c.passBytes(c.free.take(dummy.Type), c.address(arg))
		}
		if hasHiddenLength(c.iface, dummy) {
			c.lengths = append(c.lengths, llvm.Word(1))
		}
		return
	}
	c.free.integer--
	words := c.reference(dummy, arg)
	if dummy.Form == ir.AssumedShape && c.Optimize && !c.iface.Is(ir.BindC|ir.Library) {
		words[0] = words[0].With("readonly captures(none)")
	}
	c.args = append(c.args, words[0])
	c.lengths = append(c.lengths, words[1:]...)
}

func (c *outgoing) passValue(t ir.Type, v llvm.Value) {
	how := c.free.take(t)
	switch {
	case how.registers != c.memoryType(t):
		c.passBytes(how, c.spill(t, v).base.value)
	case how.bytes < 4:
		c.args = append(c.args, c.toMemory(t, v).With("signext"))
	default:
		c.args = append(c.args, c.toMemory(t, v))
	}
}

func (c *outgoing) passBytes(how passing, address llvm.Value) {
	scratch := c.Alloca(how.scratchBytes(), max(how.align, layout.Word))
	c.Move(scratch, address, llvm.Word(how.bytes))
	if how.registers == "" {
		c.args = append(c.args, scratch.With(how.attrs))
	} else {
		c.args = append(c.args, c.loadRegisters(how, scratch))
	}
}

// reference returns the address to pass for an argument, and then its hidden length if it has one.
func (c *outgoing) reference(dummy *ir.Var, arg ir.Expr) []llvm.Value {
	absent := []llvm.Value{llvm.Null}
	if hasHiddenLength(c.iface, dummy) {
		absent = append(absent, llvm.Word(0))
	}
	_, null := arg.(*ir.Null)
	if arg == nil || null && !dummy.IsIndirect() && dummy.Type.Category != ir.Address {
		return absent
	}
	if maybe, ok := arg.(*ir.Maybe); ok {
		return c.Choose(c.scalar(maybe.Present), func() []llvm.Value { return c.reference(dummy, maybe.Arg) }, func() []llvm.Value { return absent })
	}
	if dummy.IsIndirect() {
		absent[0] = c.cellFor(dummy, arg)
		if len(absent) > 1 && !null {
			absent[1] = c.length(c.locate(arg))
		}
		return absent
	}
	if dummy.Type.Category == ir.Procedure {
		return []llvm.Value{c.scalar(arg)}
	}
	if own := c.ownDescriptor(dummy, arg); own.IsSet() {
		return []llvm.Value{own}
	}
	if _, known := arg.(*ir.IntConst); known && c.onlyReads(dummy) {
		return []llvm.Value{c.constant(arg)}
	}
	p := c.locate(arg)
	switch {
	case takesDescriptor(c.iface, dummy):
		return []llvm.Value{c.descriptorFor(dummy, p)}
	case len(absent) > 1 && p.typ.Category == ir.Character:
		return []llvm.Value{c.get(p.base), c.length(p)}
	}
	absent[0] = c.get(p.base)
	return absent
}

// onlyReads reports whether a quick routine can take a constant where it lies. Waiting for a fresh copy would add a third to its time.
func (c *outgoing) onlyReads(dummy *ir.Var) bool {
	return !c.gpu && c.iface.Body == nil && dummy.Intent() == ir.IntentIn && !takesDescriptor(c.iface, dummy) && quickRoutines.MatchString(c.iface.LinkName)
}

// ownDescriptor returns the descriptor that an allocatable has, or that an assumed-shape dummy came with, if it can be handed on as it is.
// A pointer's cannot, since it may change during the call.
func (c *outgoing) ownDescriptor(dummy *ir.Var, arg ir.Expr) llvm.Value {
	if t := arg.Type(); dummy.Form != ir.AssumedShape || c.iface.Is(ir.BindC) || dummy.Type.Class != t.Class || t.Category == ir.Character {
		return llvm.Value{}
	}
	if ir.IsCell(arg) && ir.Named(arg).Is(ir.Allocatable) && !dummy.Type.Class && !c.iface.Is(ir.Library) && !c.gpu && !c.mayMove(arg) {
		return c.cell(arg)
	}
	if ref, whole := arg.(*ir.VarRef); whole {
		return c.descriptors[c.vars[ref.Var]]
	}
	return llvm.Value{}
}

// mayMove reports whether the callee could reach an allocatable by another name. Programs swap buffers that way, though the standard forbids it.
func (c *outgoing) mayMove(cell ir.Expr) bool {
	v := ir.Root(cell)
	hidden := v != nil && v.Storage == ir.Local && !v.Is(ir.Target|ir.Shared) && !ir.Contains(cell, func(e ir.Expr) bool {
		return ir.Named(e) != nil && ir.Named(e).Is(ir.IsPointer)
	})
	return !hidden && !c.iface.Is(ir.Pure) || slices.ContainsFunc(c.iface.Params, func(p *ir.Var) bool {
		return p != nil && p.Intent() != ir.IntentIn && (p.Is(ir.Allocatable) || p.Type.Category == ir.Record)
	})
}

func (c *outgoing) descriptorFor(dummy *ir.Var, p place) llvm.Value {
	if dummy.Form != ir.AssumedShape && dummy.Form != ir.AssumedRank {
		p.dims = nil
	}
	if !dummy.Type.Class && dummy.Type.Category == ir.Record {
		p.elemBytes = word(layout.Size(dummy.Type))
	}
	lower := int64(1)
	if c.iface.Is(ir.BindC) {
		lower = 0
	}
	return c.describe(p.withLowers(lower), 0, dummy.Type.Class)
}

// cellFor passes the argument's own cell whenever it has the form that the dummy expects.
func (c *outgoing) cellFor(dummy *ir.Var, arg ir.Expr) llvm.Value {
	described := dummy.Form == ir.AssumedRank || c.iface.Is(ir.BindC) && dummy.Type.Category != ir.Procedure
	if !ir.IsCell(arg) || ir.Named(arg).Type.Class != dummy.Type.Class || dummy.Is(ir.IsPointer) != ir.Named(arg).Is(ir.IsPointer) {
		return c.pointerTo(dummy, arg, described)
	}
	cell := c.cell(arg)
	if !described || ir.IsAssumedRank(arg) {
		return cell
	}
	if !layout.IsBareCell(ir.Named(arg)) {
		// A cell that has never had data says nothing of its rank and type.
		c.Store(llvm.Word(layout.Header(arg.Type(), arg.Rank(), dummy.Attrs)), cell, layout.HeaderOffset)
		c.Store(c.get(c.locate(arg).elemBytes), cell, layout.ElemBytesOffset)
		return cell
	}
	descriptor := c.pointerTo(dummy, arg, true)
	if !dummy.Is(ir.Optional) || ir.Root(arg) != ir.Named(arg) || !ir.Root(arg).Is(ir.Optional) {
		c.after = append(c.after, func() { c.Store(c.Load(llvm.Ptr, descriptor, layout.BaseOffset), cell, 0) })
	}
	return descriptor
}

// pointerTo makes a cell for a dummy that will not change it.
func (c *outgoing) pointerTo(dummy *ir.Var, arg ir.Expr, described bool) llvm.Value {
	size := layout.DescriptorSize(max(arg.Rank(), dummy.Rank()), true)
	cell := c.Alloca(size, layout.Word)
	_, null := arg.(*ir.Null)
	switch {
	case null:
		c.Fill(cell, 0, llvm.Word(size))
		c.Store(llvm.Word(layout.Header(dummy.Type, arg.Rank(), dummy.Attrs)), cell, layout.HeaderOffset)
	case dummy.Type.Category == ir.Procedure:
		c.Store(c.scalar(arg), cell, 0)
	case described:
		return c.describe(c.bounded(arg), dummy.Attrs, dummy.Type.Class)
	default:
		c.writeCell(dummy, cell, c.bounded(arg))
	}
	return cell
}
