package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/lanes"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// addressIn finds an element for one lane, by giving the scalars in its subscripts that lane's values.
func (v *vector) addressIn(e ir.Expr, lane int64) llvm.Value {
	v.setVariable(v.Index, v.Binary("add nsw", v.first, llvm.Int(v.first.Type, lane*v.Step)))
	for _, scalar := range v.Scalars {
		if ir.Uses(e, scalar) {
			v.takeLane(scalar, lane)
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
	if t.Category == ir.Complex {
		return v.readComplex(a)
	}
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
	if a.Element.Type().Category == ir.Complex {
		v.writeComplex(a, x)
		return
	}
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

// A run is some adjacent complex numbers, and their parts in the order of memory.
type run struct {
	address llvm.Value
	parts   llvm.Type
}

// runs has one for each lane, or else one for each half of them. laneAt counts through all their numbers.
func (v *vector) runs(a lanes.Access) (all []run, laneAt func(number int64) int64) {
	part := v.memoryType(a.Element.Type().Part())
	if a.Singly {
		for _, address := range v.addresses(a) {
			all = append(all, run{address, llvm.Vector(2, part)})
		}
		return all, func(number int64) int64 { return number }
	}
	whole := v.pieces(a)[0]
	middle := v.Offset(whole.address, llvm.Word(v.width/2*layout.Size(a.Element.Type())))
	return []run{{whole.address, llvm.Vector(v.width, part)}, {middle, llvm.Vector(v.width, part)}}, whole.laneAt
}

func (v *vector) readComplex(a lanes.Access) llvm.Value {
	runs, laneAt := v.runs(a)
	all, volatile := make([]llvm.Value, len(runs)), ""
	if a.Singly {
		volatile = "volatile "
	}
	for i, r := range runs {
		all[i] = v.Emit(r.parts, "load ##, #, align 1", volatile, r.parts, r.address)
	}
	for length := int64(4); len(all) > 2; all, length = all[:len(all)/2], 2*length {
		for i := range len(all) / 2 {
			all[i] = v.ShuffleTo(length, all[2*i], all[2*i+1], func(lane int64) int64 { return lane })
		}
	}
	// The order of the numbers is its own inverse.
	re := v.Shuffle(all[0], all[1], func(lane int64) int64 { return 2 * laneAt(lane) })
	return v.Pair(re, v.Shuffle(all[0], all[1], func(lane int64) int64 { return 2*laneAt(lane) + 1 }))
}

func (v *vector) writeComplex(a lanes.Access, z llvm.Value) {
	runs, laneAt := v.runs(a)
	re, im := v.parts(a.Element.Type(), z)
	var halves [2]llvm.Value
	for i := range halves {
		halves[i] = v.Shuffle(re, im, func(place int64) int64 { return laneAt((int64(i)*v.width+place)/2) + place%2*v.width })
	}
	for i, r := range runs {
		length, _ := r.parts.Lanes()
		v.storeRegisters(v.ShuffleTo(length, halves[0], halves[1], func(place int64) int64 { return int64(i)*length + place }), r.address)
	}
}
