package codegen

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/lanes"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// A vector is some trips of a laneLoop that follow each other.
type vector struct {
	laneLoop
	first llvm.Value // the index of the first lane
	width int64
	// values has those of the scalars that the trips have set so far.
	values map[*ir.Var]llvm.Value
}

// vector runs as many trips as it has lanes, and returns what becomes of the totals.
func (l laneLoop) vector(first llvm.Value, width int64, totals []llvm.Value) []llvm.Value {
	v := &vector{l, first, width, map[*ir.Var]llvm.Value{}}
	totals = slices.Clone(totals)
	l.inScope(l.body, func() {
		for _, s := range l.body {
			set, assigns := s.(*ir.Assign)
			if !assigns {
				l.stmt(s)
				continue
			}
			l.moveTo(set.At)
			if i := slices.Index(l.Totals, set); i >= 0 {
				totals[i] = v.combined(set, totals[i], v.compute(lanes.TermOf(set)))
			} else if to, whole := set.To.(*ir.VarRef); whole {
				v.values[to.Var] = v.compute(set.From)
			} else {
				v.write(l.AccessTo(set.To, true), v.compute(set.From))
			}
		}
		for _, scalar := range l.Scalars {
			l.setVariable(scalar, l.Lane(v.values[scalar], llvm.Word(width-1)))
		}
	})
	return totals
}

func (v *vector) compute(e ir.Expr) llvm.Value {
	v.gen.vector = v
	defer func() { v.gen.vector = nil }()
	return v.value(e)
}

// value stands in for gen.scalar while a vector is computed.
func (v *vector) value(e ir.Expr) llvm.Value {
	if op, ok := e.(*ir.Operation); ok && v.Varies(e) {
		return v.operation(op)
	}
	v.gen.vector = nil
	defer func() { v.gen.vector = v }()
	ref, whole := e.(*ir.VarRef)
	switch {
	case !v.Varies(e):
		return v.Splat(v.width, v.scalar(e))
	case !whole:
		return v.read(v.AccessTo(e, false))
	case ref.Var == v.Index:
		steps := llvm.Ints(v.width, v.first.Type, func(lane int64) int64 { return lane * v.Step })
		return v.Binary("add", v.Splat(v.width, v.first), steps)
	}
	return v.values[ref.Var]
}

// addressIn finds an element for one lane, by giving the scalars in its subscripts that lane's values.
func (v *vector) addressIn(e ir.Expr, lane int64) llvm.Value {
	v.setVariable(v.Index, v.Binary("add nsw", v.first, llvm.Int(v.first.Type, lane*v.Step)))
	for _, scalar := range v.Scalars {
		if ir.Uses(e, scalar) {
			v.setVariable(scalar, v.Lane(v.values[scalar], llvm.Word(lane)))
		}
	}
	return v.get(v.locate(e).base)
}

func (v *vector) addresses(a lanes.Access) []llvm.Value {
	all := make([]llvm.Value, v.width)
	if a.Bytes == nil {
		v.rebases = true
		for lane := range v.width {
			all[lane] = v.addressIn(a.Element, lane)
		}
		v.rebases = false
		return all
	}
	first, bytes := v.addressIn(a.Element, 0), llvm.Word(a.Stride*layout.Size(a.Element.Type()))
	if a.Stride == 0 {
		bytes = v.scalar(a.Bytes)
	}
	// LLVM would chain the additions, or keep more addresses than there are registers.
	const near = 4
	_, known := bytes.Known()
	for lane := range v.width {
		if lane%near > 0 {
			all[lane] = v.Offset(all[lane-lane%near], v.Mul(llvm.Word(lane%near), bytes))
		} else if all[lane] = v.Offset(first, v.Mul(llvm.Word(lane), bytes)); !known && !a.Sets {
			all[lane] = v.opaque(all[lane])
		}
	}
	return all
}

// A piece is a vector's worth of memory, between the first lane's element and the last's.
type piece struct {
	address llvm.Value
	// start counts the elements from the first lane's, and stride those from one lane's to the next's.
	start, stride, width int64
}

func (v *vector) pieces(a lanes.Access) []piece {
	first, reach := v.addressIn(a.Element, 0), (v.width-1)*a.Stride
	all := make([]piece, max(a.Stride, -a.Stride))
	for i := range all {
		start := min(min(reach, 0)+int64(i)*v.width, max(reach, 0)-(v.width-1))
		all[i] = piece{v.Offset(first, llvm.Word(start*layout.Size(a.Element.Type()))), start, a.Stride, v.width}
	}
	return all
}

// laneAt returns the width for a place in a gap.
func (p piece) laneAt(place int64) int64 {
	if (p.start+place)%p.stride != 0 {
		return p.width
	}
	return (p.start + place) / p.stride
}

func (v *vector) read(a lanes.Access) llvm.Value {
	t, how := a.Element.Type(), v.accessTo(a.Element)
	x := llvm.Poison(llvm.Vector(v.width, v.memoryType(t)))
	if a.Singly {
		how.volatile = "volatile " // or LLVM would make a gather of them
		for lane, address := range v.addresses(a) {
			x = v.WithLane(x, int64(lane), v.load(t, address, how))
		}
		return x
	}
	if a.Record != nil {
		return v.takeApart(a, x.Type)
	}
	for _, p := range v.pieces(a) {
		part := v.loadRegisters(passing{registers: x.Type}, p.address)
		x = v.Shuffle(x, part, func(lane int64) int64 {
			if place := lane*p.stride - p.start; place >= 0 && place < v.width {
				return v.width + place
			}
			return lane
		})
	}
	return x
}

// takeApart reads whole records, and keeps every other number until one part is left. LLVM merges the steps that parts share.
func (v *vector) takeApart(a lanes.Access, t llvm.Type) llvm.Value {
	first, all := v.addressIn(a.Record, 0), make([]llvm.Value, a.Stride)
	for i := range all {
		all[i] = v.loadRegisters(passing{registers: t}, v.Offset(first, llvm.Word(int64(i)*v.width*layout.Size(a.Element.Type()))))
	}
	for within := a.Within; len(all) > 1; all, within = all[:len(all)/2], within/2 {
		for i := range len(all) / 2 {
			all[i] = v.Shuffle(all[2*i], all[2*i+1], func(lane int64) int64 { return 2*lane + within%2 })
		}
	}
	return all[0]
}

func (v *vector) write(a lanes.Access, x llvm.Value) {
	if a.Singly {
		for lane, address := range v.addresses(a) {
			v.store(a.Element.Type(), v.Lane(x, llvm.Word(int64(lane))), address, v.storeTo(a.Element))
		}
		return
	}
	for _, p := range v.pieces(a) {
		part := v.Shuffle(x, llvm.Poison(x.Type), p.laneAt)
		if !a.HasGaps() {
			v.storeRegisters(part, p.address)
			continue
		}
		v.MaskedStore(part, p.address, v.Compare("ult", llvm.Ints(v.width, llvm.I32, p.laneAt), llvm.Int(x.Type.Of(llvm.I32), v.width)))
	}
}
