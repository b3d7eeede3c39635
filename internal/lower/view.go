package lower

import (
	"slices"

	"ferry/internal/ir"
)

// view is an array value with no storage: a shape and a function of positions. A scalar is a view with no extents.
type view struct {
	typ     ir.Type
	extents []ir.Expr
	// usual, if not nil, are constants that the extents are but at the edges of an array.
	usual []ir.Expr
	// at returns an element as an array-level scalar. It may emit statements.
	at func(position []ir.Expr) ir.Expr
	// length returns that of each string.
	length func() ir.Expr
	// mold is a designator with the dynamic type of a polymorphic value.
	mold ir.Expr
	// storage is the pinned designator that holds exactly these elements, if there is one.
	storage ir.Expr

	linearity
	breaks []*seam

	// reads are the designators that at reads, as the program wrote them.
	reads []read
	// calls is set if at calls a user's procedure, and ordered if that may have side effects.
	calls, ordered bool
	// costly is set if an element has loops of its own, and slow if it has a division or math. Either is worth computing only once.
	costly, slow bool
	// traps is set if an element may divide an integer by zero.
	traps bool
	// masks counts those that the mask of a WHERE combines.
	masks int
}

type read struct {
	designator ir.Expr
	// inStep says that each element of the view reads only the same element of the designator.
	inStep bool
	// pinned is the designator as the view has it, or nil.
	pinned ir.Expr
}

// absorb notes that v's elements are made from those of an operand.
func (v *view) absorb(operand *view, inStep bool) {
	if operand == nil {
		return
	}
	if len(v.reads) == 0 && inStep {
		// Taking over the list's spare room keeps a long chain of operators linear.
		v.reads, operand.reads = operand.reads, slices.Clip(operand.reads)
	} else {
		for _, r := range operand.reads {
			v.reads = append(v.reads, read{r.designator, r.inStep && inStep, r.pinned})
		}
	}
	if inStep {
		v.breaks = append(v.breaks, operand.breaks...)
	}
	v.calls, v.ordered, v.costly = v.calls || operand.calls, v.ordered || operand.ordered, v.costly || operand.costly
	v.slow, v.traps = v.slow || operand.slow, v.traps || operand.traps
}

// rearranged returns a view of source's elements in another arrangement.
func rearranged(source *view, extents []ir.Expr, at func([]ir.Expr) ir.Expr) *view {
	v := &view{typ: source.typ, extents: extents, at: at, length: source.length, mold: source.mold}
	v.absorb(source, false)
	return v
}

// array evaluates what an expression needs once, and returns the rest as a view. It returns nil for nil.
func (l *lowerer) array(e ir.Expr) *view {
	switch {
	case e == nil:
		return nil
	case e.Rank() == 0:
		return l.broadcast(e)
	}
	switch e := e.(type) {
	case *ir.Operation:
		return l.elementwise(e, e.Args)
	case *ir.ArrayValue:
		return l.constructor(e)
	case *ir.Intrinsic:
		if e.Elemental {
			return l.elementwise(e, e.Args)
		}
		return arrayIntrinsic(e.Name)(l, e)
	case *ir.Call:
		if e.Iface().Is(ir.Elemental) {
			return l.elementalCall(e)
		}
		v := l.over(l.function(e))
		if returnsPointer(e) {
			v.reads = []read{{designator: v.storage}}
		}
		return v
	case *ir.Part:
		if !ir.IsDesignator(e) {
			return l.elementwise(e, []ir.Expr{e.Base})
		}
	default:
	}
	pinned := l.pin(e)
	l.checkData(pinned)
	v := l.over(pinned)
	noteWindows(e, v)
	v.reads = append(vectorReads(pinned), read{e, true, pinned})
	return v
}

func vectorReads(e ir.Expr) (reads []read) {
	for ; e != nil; e = ir.Parent(e) {
		if section, ok := e.(*ir.Index); ok {
			for _, sub := range section.Subs {
				if sub.Index != nil && sub.Index.Rank() > 0 {
					reads = append(reads, read{designator: sub.Index})
				}
			}
		}
	}
	return reads
}

// over returns the view of a pinned designator, or of a stable scalar.
func (l *lowerer) over(e ir.Expr) *view {
	v := &view{
		typ: e.Type(), extents: l.extentsOf(e), linearity: linearityOf(e),
		at:     func(at []ir.Expr) ir.Expr { return ir.ElementAt(e, at) },
		length: func() ir.Expr { return lengthOf(ir.ElementAt(e, origin(e.Rank()))) },
	}
	if !ir.HasVectorSubscript(e) {
		v.storage, v.mold = e, e
	} else if v.typ.Class {
		v.mold = ir.ElementAt(e, origin(e.Rank()))
	}
	return v
}

func (l *lowerer) broadcast(e ir.Expr) *view {
	v := l.over(l.stable(e))
	if !e.Type().IsValue() && ir.IsDesignator(v.storage) {
		v.reads = []read{{designator: v.storage}}
	}
	return v
}

// operands evaluates the arguments of an elemental operation, and starts the view of its result.
func (l *lowerer) operands(t ir.Type, args []ir.Expr, each func(i int) *view) (result *view, operands []*view) {
	result = &view{typ: t, linearity: linearity{linear: true}}
	var fallback []ir.Expr
	for i, arg := range args {
		operand := each(i)
		operands = append(operands, operand)
		result.absorb(operand, true)
		if operand != nil {
			result.linearity = result.and(operand.linearity)
			if operand.usual != nil {
				result.usual = operand.usual
			}
		}
		switch {
		case operand == nil || len(operand.extents) == 0:
		case presence(arg) != nil || i > 0 && ir.IsCell(arg) && operand.storage == nil:
			fallback = operand.extents
		case result.extents == nil:
			result.extents = slices.Clone(operand.extents)
		default:
			l.checkShapes(result.extents, operand.extents)
			for d, extent := range operand.extents {
				if ir.IsConstant(extent) {
					result.extents[d] = extent
				}
			}
		}
	}
	if result.extents == nil {
		result.extents = fallback
	}
	return result, operands
}

func elementsAt(operands []*view, at []ir.Expr) []ir.Expr {
	elements := make([]ir.Expr, len(operands))
	for i, operand := range operands {
		if operand != nil {
			elements[i] = operand.at(at)
		}
	}
	return elements
}

// elementwise is the view of an operation or an elemental intrinsic.
func (l *lowerer) elementwise(e ir.Expr, args []ir.Expr) *view {
	_, takesOptionals := e.(*ir.Intrinsic)
	v, operands := l.operands(e.Type(), args, func(i int) *view {
		if takesOptionals && i > 0 && presence(args[i]) != nil {
			return l.optional(args[i], presence(args[i]))
		}
		return l.array(args[i])
	})
	info := ir.Info{At: e.Span(), Of: e.Type()}
	v.at = func(at []ir.Expr) ir.Expr {
		elements := elementsAt(operands, at)
		switch e := e.(type) {
		case *ir.Operation:
			// The few elements of a small reduction each become a total of the loop around.
			regroup := e.Regroup && (e.Op == ir.Add || e.Op == ir.Sub) && e.Shape().Size() > 0 && e.Shape().Size() <= ir.MostUnrolled
			return &ir.Operation{Info: info, Op: e.Op, Args: elements, Name: e.Name, Regroup: regroup}
		case *ir.Intrinsic:
			if e.Name == "merge" && l.Aggressive && l.runsOnOneCore() && choosesAmongStored(e, operands) {
				elements[0], elements[1] = l.stable(elements[0]), l.stable(elements[1])
			}
			return &ir.Intrinsic{Info: info, Name: e.Name, Args: elements, Elemental: true}
		default:
			return ir.PartOf(elements[0], e.(*ir.Part).Imaginary)
		}
	}
	v.length = func() ir.Expr { return resultLength(e, operands) }
	if op, ok := e.(*ir.Operation); ok {
		v.slow = v.slow || op.Op == ir.Math && (op.Name != "fabs" && op.Name != "abs" || op.Args[0].Type().Category == ir.Complex) || op.Op == ir.Pow || op.Op == ir.Div
	}
	v.traps = v.traps || e.Type().Category == ir.Integer && divides(e) && !ir.IsConstant(args[1])
	if v.typ.Class {
		v.mold = operands[slices.IndexFunc(operands, func(o *view) bool { return o != nil && o.typ.Class })].mold
	}
	return v
}

// choosesAmongStored accepts a MERGE that can read both its sources, which is quicker than masking the loads.
func choosesAmongStored(e *ir.Intrinsic, operands []*view) bool {
	isStored := func(i int) bool {
		v := ir.Root(e.Args[i])
		return presence(e.Args[i]) == nil && (e.Args[i].Rank() == 0 || operands[i].storage != nil && v != nil && !v.Is(ir.Optional|ir.Volatile))
	}
	return e.Of.IsValue() && e.Args[2].Rank() > 0 && isStored(0) && isStored(1)
}

func divides(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Operation:
		return e.Op == ir.Div || e.Op == ir.Rem
	case *ir.Intrinsic:
		return e.Name == "mod" || e.Name == "modulo"
	default:
		return false
	}
}

// resultLength is that of an elementwise string: the sum of its operands' for //, and otherwise the longest.
func resultLength(e ir.Expr, operands []*view) ir.Expr {
	if n := e.Type().Len; n != ir.Unknown {
		return ir.I64(n)
	}
	combine := ir.Max
	if op, ok := e.(*ir.Operation); ok && op.Op == ir.Concat {
		combine = ir.Add
	}
	var length ir.Expr = zero
	for _, operand := range operands {
		if operand != nil && operand.typ.Category == ir.Character {
			length = ir.Binary(combine, length, operand.length())
		}
	}
	return length
}

// optional is the view of a variable that may be absent, which is never read unless it is present.
func (l *lowerer) optional(e, present ir.Expr) *view {
	pinned := l.pin(e)
	v := l.over(pinned)
	v.storage, v.reads = nil, []read{{designator: e, inStep: true}}
	v.at = func(at []ir.Expr) ir.Expr { return maybeArg(present, ir.ElementAt(pinned, at)) }
	return v
}

// materialize computes every element of v into a temporary that lives until the current scope ends.
func (l *lowerer) materialize(v *view) ir.Expr {
	buffer := l.storageFor(v)
	fill := func(at []ir.Expr) { l.initialize(ir.ElementAt(buffer, at), v.at(at)) }
	if extents := l.collapsed(v.extents, v); v.ordered || !v.typ.IsValue() || len(extents) == 0 {
		l.each(extents, fill)
	} else {
		l.eachInSegments(extents, v.breaks, fill)
	}
	l.destroyLater(buffer)
	return buffer
}

// destroyLater frees what the elements of a temporary own when the current scope ends, unless takeElements has them first.
func (l *lowerer) destroyLater(buffer ir.Expr) {
	if cleanup := l.later(func() { l.destroy(buffer, noFinals) }); cleanup != nil {
		l.buffers[buffer] = cleanup
	}
}

// storageFor returns uninitialized storage with the type, length and shape of v.
func (l *lowerer) storageFor(v *view) *ir.VarRef {
	if v.typ.Class {
		buffer := l.cell(v.typ, len(v.extents), ir.Allocatable)
		l.later(func() { l.free(buffer) })
		l.allocate(&ir.Allocate{Object: buffer, Bounds: fromOne(v.extents), Mold: v.mold})
		return buffer
	}
	var length ir.Expr
	if v.typ.Category == ir.Character {
		length = v.length()
	}
	return l.temp(v.typ, length, v.extents...)
}

func fromOne(extents []ir.Expr) []ir.Dim {
	bounds := make([]ir.Dim, len(extents))
	for d, extent := range extents {
		bounds[d] = ir.Dim{Lower: one, Upper: extent}
	}
	return bounds
}

// saved returns a view of v's elements as they are now.
func (l *lowerer) saved(v *view) *view { return l.over(l.materialize(v)) }

// reusable returns a view whose elements are cheap to read more than once.
func (l *lowerer) reusable(v *view) *view {
	if !isSimple(v) {
		return l.saved(v)
	}
	return v
}

// copyOf returns a temporary that holds the value of a scalar string or record.
func (l *lowerer) copyOf(e ir.Expr) ir.Expr {
	if !ir.IsDesignator(e) {
		return l.stored(e)
	}
	return l.materialize(l.broadcast(e))
}
