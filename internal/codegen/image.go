package codegen

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// image is the initial contents of static storage. What has not been written is zero, and takes no memory here.
type image struct {
	size     int64
	bytes    []byte
	pointers map[int64]llvm.Value
}

func (im *image) put(offset int64, data []byte) {
	end := offset + int64(len(data))
	if end > int64(len(im.bytes)) {
		if !slices.ContainsFunc(data, func(b byte) bool { return b != 0 }) {
			return
		}
		im.bytes = append(im.bytes, make([]byte, end-int64(len(im.bytes)))...)
	}
	copy(im.bytes[offset:], data)
}

func (im *image) putWord(offset, n int64) {
	im.put(offset, binary.LittleEndian.AppendUint64(nil, uint64(n)))
}

func (im *image) point(offset int64, address llvm.Value) {
	if im.pointers == nil {
		im.pointers = map[int64]llvm.Value{}
	}
	im.pointers[offset] = address
}

// isEmpty reports whether nothing but zeros has been written.
func (im *image) isEmpty() bool { return len(im.bytes) == 0 && len(im.pointers) == 0 }

// value returns the image as a constant.
func (im *image) value() llvm.Value {
	var pieces []llvm.Value
	at := int64(0)
	upTo := func(end int64) {
		if written := min(end, int64(len(im.bytes))); written > at {
			pieces = append(pieces, llvm.Value{Type: llvm.Bytes(written - at), Name: "c" + llvm.Quote(string(im.bytes[at:written]))})
			at = written
		}
		if end > at {
			pieces = append(pieces, llvm.Zero(llvm.Bytes(end-at)))
		}
	}
	for _, offset := range slices.Sorted(maps.Keys(im.pointers)) {
		upTo(offset)
		pieces, at = append(pieces, im.pointers[offset]), offset+layout.Word
	}
	upTo(max(im.size, 1))
	if len(pieces) == 1 {
		return pieces[0]
	}
	types := ""
	for _, piece := range pieces {
		types += ", " + string(piece.Type)
	}
	return llvm.Value{Type: llvm.Type("<{" + types[1:] + " }>"), Name: "<{ " + llvm.Join(pieces) + " }>"}
}

// drawVar writes the value of a variable or a component. A nil value leaves only its type's defaults.
func (u *unit) drawVar(im *image, offset int64, v *ir.Var, value ir.Expr) {
	if v.IsIndirect() {
		u.drawCell(im, offset, v, value)
		return
	}
	u.drawArray(im, offset, v.Type, v.Shape().Size(), value)
}

func (u *unit) drawArray(im *image, offset int64, t ir.Type, count int64, value ir.Expr) {
	size := layout.Size(t)
	if value != nil {
		// A record whose pointers have targets is no constant.
		value = cmp.Or(fold.Value(value), value)
	}
	if array, ok := value.(*ir.ArrayConst); ok {
		for i, element := range array.Elems {
			u.draw(im, offset+int64(i)*size, t, element)
		}
		return
	}
	var one image
	u.draw(&one, 0, t, value)
	for i := int64(0); i < count && !one.isEmpty(); i++ {
		im.put(offset+i*size, one.bytes)
		for at, address := range one.pointers {
			im.point(offset+i*size+at, address)
		}
	}
}

func (u *unit) draw(im *image, offset int64, t ir.Type, value ir.Expr) {
	if t.Category != ir.Record {
		if _, null := value.(*ir.Null); value != nil && !null {
			data, _ := fold.Bytes(value)
			im.put(offset, data)
		}
		return
	}
	record, _ := value.(*ir.RecordValue)
	for i, f := range t.Record.Fields {
		part := f.Init
		if record != nil && record.Fields[i] != nil {
			part = record.Fields[i]
		}
		u.drawVar(im, offset+layout.OffsetOf(t.Record, f), f, part)
	}
}

// drawCell aims a pointer at its initial target, whose address and bounds are constants.
func (u *unit) drawCell(im *image, offset int64, v *ir.Var, target ir.Expr) {
	if _, null := target.(*ir.Null); null || target == nil {
		return
	}
	if p, ok := target.(*ir.ProcRef); ok {
		im.point(offset, u.pointedAt(p.Proc))
		return
	}
	// Locating the target as if its variable were at address 0 emits no code, and gives its offset.
	root := ir.Root(target)
	g := &gen{unit: u, Func: u.NewFunc()}
	g.vars = map[*ir.Var]*binding{root: g.bindAt(root, llvm.Word(0))}
	p := g.bounded(target)
	constant := func(l lazy) int64 { n, _ := l.value.Known(); return n }
	im.point(offset, offsetConstant(u.hostAddress(root), constant(p.base)))
	if layout.IsBareCell(v) {
		return
	}
	im.putWord(offset+layout.ElemBytesOffset, constant(p.elemBytes))
	im.putWord(offset+layout.HeaderOffset, layout.Header(p.typ, len(p.dims), v.Attrs))
	for i, d := range p.dims {
		to := dimOf(llvm.Null, i)
		im.putWord(offset+to.lower.offset, constant(d.lower))
		im.putWord(offset+to.extent.offset, constant(d.extent))
		im.putWord(offset+to.stride.offset, constant(d.stride))
	}
	if v.Type.Class {
		im.point(offset+layout.DescriptorSize(len(p.dims), false), u.table(p.typ))
	}
}

func offsetConstant(address llvm.Value, offset int64) llvm.Value {
	if offset == 0 {
		return address
	}
	return llvm.Value{Type: llvm.Ptr, Name: "getelementptr inbounds (i8, " + address.String() + ", " + llvm.Word(offset).String() + ")"}
}
