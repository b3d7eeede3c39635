package lower

import (
	"fmt"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// Past these counts of arguments that may need a copy, in a procedure and in one of its calls, helpers test and copy them all.
// That takes a few nanoseconds more, but LLVM spends milliseconds on each pair of loops.
const (
	manyPacked       = 128
	manyPackedAtOnce = 24
)

func needsPacking(dummy *ir.Var, arg ir.Expr) bool {
	describedInPlace := (dummy.Form == ir.AssumedShape || dummy.Form == ir.AssumedRank) && !dummy.Is(ir.Contiguous)
	if dummy.IsIndirect() || describedInPlace || arg.Rank() == 0 && !ir.IsAssumedRank(arg) {
		return false
	}
	return !ir.IsSimplyContiguous(arg) || arg.Type().Class && isRecord(dummy.Type) && !dummy.Type.Class
}

// packsOften reports whether the CALL statements have very many arguments that may need a contiguous copy.
func packsOften(body []ir.Stmt) bool {
	count := 0
	for s := range ir.All[*ir.CallStmt](body) {
		before := count
		for i, arg := range s.Call.Args {
			if arg != nil && arg.Rank() > 0 && isVariable(arg) && !s.Call.Iface().Is(ir.Elemental) && needsPacking(dummyOf(s.Call, i), arg) {
				count++
			}
		}
		if count > manyPacked || count-before > manyPackedAtOnce {
			return true
		}
	}
	return false
}

// packed passes an array that turns out not to be contiguous through a copy.
func (l *lowerer) packed(call *prepared, dummy *ir.Var, array, given ir.Expr) ir.Expr {
	if ir.IsAssumedRank(array) {
		l.failIf(both(given, ir.Negate(ir.Ask(ir.IsContiguous, array))), "copying an assumed-rank array that is not contiguous is not supported yet")
		return array
	}
	if v := ir.Named(array); v != nil && v.Form == ir.AssumedSize {
		extended := compare(ir.NotEqual, ir.Ask(ir.ElemBytesOf, array), ir.I64(layout.Size(dummy.Type)))
		l.failIf(both(given, extended), "passing an assumed-size array of an extended type as its declared type is not supported yet")
		return array
	}
	l.log.Remark(l.at, "%s is copied for the call if it is not contiguous", ir.Spelling(array))
	t := array.Type()
	t.Class = t.Class && (dummy.Type.Class || !isRecord(t))
	passed, buffer := l.cell(t, array.Rank(), ir.IsPointer), l.cell(t, array.Rank(), ir.Allocatable|ir.ForArgument)
	original := l.cell(t, array.Rank(), ir.IsPointer|ir.ForArgument)
	pack, unpack := func() { l.copyIn(original, passed, buffer) }, func() { l.copyOut(original, buffer) }
	if l.packs++; (l.packsOften || l.packs > manyPacked) && l.SharesPacking {
		pack = func() {
			l.callPacker("pack", func(l *lowerer, c []*ir.VarRef) { l.copyIn(c[0], c[1], c[2]) }, original, passed, buffer)
		}
		unpack = func() {
			l.callPacker("unpack", func(l *lowerer, c []*ir.VarRef) { l.copyOut(c[0], c[1]) }, original, buffer)
		}
	}
	l.when(given, func() {
		l.point(original, array)
		pack()
	}, nil)
	if dummy.Intent() == ir.IntentIn || l.neverChanges(array) || ir.Root(array) == nil {
		unpack = func() { l.when(hasData(buffer), func() { l.free(buffer) }, nil) }
	}
	call.after = append(call.after, l.list(unpack)...)
	return passed
}

// copyIn points passed at original, or at a copy in buffer.
func (l *lowerer) copyIn(original, passed, buffer *ir.VarRef) {
	l.point(passed, original)
	l.when(both(hasData(original), ir.Negate(ir.Ask(ir.IsContiguous, original))), func() {
		creation := &ir.Allocate{Object: buffer, Bounds: fromOne(l.extentsOf(original)), Mold: original}
		if buffer.Var.Is(ir.DeferredLen) {
			creation.Len = lengthOf(original)
		}
		l.allocate(creation)
		l.copyAcrossGaps(buffer, original)
		l.point(passed, buffer)
	}, nil)
}

func (l *lowerer) copyOut(original, buffer *ir.VarRef) {
	l.when(hasData(buffer), func() {
		l.copyAcrossGaps(original, buffer)
		l.free(buffer)
	}, nil)
}

// copyAcrossGaps is for arrays of which one is not contiguous. Vectors are of no use to it then, unless it has columns.
func (l *lowerer) copyAcrossGaps(to, from ir.Expr) {
	copies := l.list(func() { l.copyBytes(to, from) })
	for loop := range ir.All[*ir.Loop](copies) {
		if to.Rank() == 1 {
			loop.Advice = ir.StayScalar
		}
	}
	l.emit(&ir.Block{Where: l.here(), Body: copies})
}

// callPacker calls the helper that does a job on cells of this type and rank.
func (l *lowerer) callPacker(job string, build func(*lowerer, []*ir.VarRef), cells ...*ir.VarRef) {
	t := cells[0].Of
	name := fmt.Sprintf("ferry.%s.%d.%d.%d.%t.%d", job, t.Category, t.Kind, t.Len, t.Class, cells[0].Rank())
	if isRecord(t) {
		name += "." + t.Record.ID
	}
	p := l.helpers.named[name]
	if p == nil {
		p = &ir.Proc{Name: job, LinkName: name, At: l.at, Attrs: ir.Generated | ir.Pure}
		for _, cell := range cells {
			dummy := newCell("cell", t, cell.Rank(), cell.Var.Attrs)
			dummy.Storage, p.Params = ir.Dummy, append(p.Params, dummy)
		}
		l.helpers.named[name] = p
		l.helpers.add(p, func(l *lowerer) {
			var dummies []*ir.VarRef
			for _, dummy := range p.Params {
				dummies = append(dummies, l.local(dummy))
			}
			// A piece is never inlined.
			l.emit(&ir.Outline{Where: l.here(), Piece: true, Body: l.list(func() { build(l, dummies) })})
		})
	}
	call := &ir.Call{Info: ir.Info{At: l.at}, Callee: ir.RefProc(l.at, p)}
	for _, cell := range cells {
		call.Args = append(call.Args, cell)
	}
	l.emit(&ir.CallStmt{Where: l.here(), Call: call})
}
