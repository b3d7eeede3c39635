package lower

import (
	"slices"
	"strconv"
	"strings"

	"ferry/internal/fold"
	"ferry/internal/ir"
)

// lengthOf is that of a lowered string.
func lengthOf(s ir.Expr) ir.Expr {
	if n := s.Type().Len; n != ir.Unknown {
		return ir.I64(n)
	}
	return ir.Ask(ir.LenOf, s)
}

// substring needs no check of its bounds.
func substring(s, from, to ir.Expr) ir.Expr { return ir.Slice(nowhere, s, from, to) }

func stringAt(t ir.Type, address, length ir.Expr) ir.Expr {
	t.Len = ir.Unknown
	s := ir.Load(t, address)
	s.Len = length
	return s
}

// codeOf is the first character of a lowered string, as a variable of the integer kind of the same size.
func codeOf(s ir.Expr) ir.Expr {
	return ir.Load(ir.Type{Category: ir.Integer, Kind: s.Type().Kind}, ir.Ask(ir.AddressOf, s))
}

// stringRoutine calls the support library's form of a routine for the kind of its strings.
func (l *lowerer) stringRoutine(name string, result ir.Type, operands ...ir.Expr) ir.Expr {
	var args []ir.Expr
	for _, s := range operands {
		args = append(args, ir.Ask(ir.AddressOf, s), lengthOf(s))
	}
	call := ir.Runtime(l.at, "ferry_"+name+"_"+strconv.Itoa(int(operands[0].Type().Kind)), result, args...)
	call.Iface().Attrs |= ir.Pure
	return call
}

// mostPieces bounds the operands of a concatenation that are alive at once, since LLVM's cost grows with their square.
const mostPieces = 128

// pieces evaluates the operands of a chain of concatenations.
func (l *lowerer) pieces(e ir.Expr) []ir.Expr { return l.evaluated(appendOperands(nil, e)) }

func appendOperands(operands []ir.Expr, e ir.Expr) []ir.Expr {
	op, ok := e.(*ir.Operation)
	if !ok || op.Op != ir.Concat && op.Op != ir.Paren {
		return append(operands, e)
	}
	for _, arg := range op.Args {
		operands = appendOperands(operands, arg)
	}
	return operands
}

// evaluated joins very many operands in groups, each of which becomes one piece.
func (l *lowerer) evaluated(operands []ir.Expr) (pieces []ir.Expr) {
	size := 1
	for size*mostPieces < len(operands) {
		size *= mostPieces
	}
	for group := range slices.Chunk(operands, size) {
		if len(group) > 1 {
			pieces = append(pieces, l.joinedApart(group))
			continue
		}
		piece := l.stable(group[0])
		l.checkData(piece)
		pieces = append(pieces, piece)
	}
	return pieces
}

// joinedApart concatenates operands in a scope of their own, which only the result outlives.
func (l *lowerer) joinedApart(operands []ir.Expr) ir.Expr {
	t := operands[0].Type()
	for _, operand := range operands[1:] {
		if n := operand.Type().Len; n == ir.Unknown || t.Len == ir.Unknown {
			t.Len = ir.Unknown
		} else {
			t.Len += n
		}
	}
	if t.Len != ir.Unknown {
		buffer := l.temp(t, ir.I64(t.Len))
		l.scoped(func() { l.fillString(buffer, l.evaluated(operands), true) })
		return buffer
	}
	buffer := l.cell(t, 0, ir.Allocatable)
	l.later(func() { l.free(buffer) })
	l.scoped(func() {
		pieces := l.evaluated(operands)
		l.allocate(&ir.Allocate{Object: buffer, Len: l.totalLength(pieces)})
		l.fillString(buffer, pieces, true)
	})
	return buffer
}

func (l *lowerer) totalLength(pieces []ir.Expr) ir.Expr {
	var total ir.Expr = zero
	for _, piece := range pieces {
		total = ir.Plus(total, lengthOf(piece))
	}
	return l.freeze(total)
}

// fillString copies pieces one after another into a pinned string that none overlaps, cutting or padding.
func (l *lowerer) fillString(to ir.Expr, pieces []ir.Expr, exact bool) {
	var used ir.Expr = zero
	for i, piece := range pieces {
		var end ir.Expr
		if exact || i < len(pieces)-1 {
			if end = ir.Plus(used, lengthOf(piece)); !exact {
				end = ir.Binary(ir.Min, end, lengthOf(to))
			}
			end = l.freeze(end)
		}
		if length := lengthOf(piece); exact && l.Optimize && !ir.IsConstant(length) && ir.IsDesignator(piece) {
			// LLVM does not know that no length is negative. With a substring on each side, it sees that nothing is padded.
			piece = substring(piece, one, length)
		}
		l.set(substring(to, ir.Plus(used, one), end), piece)
		used = end
	}
}

func (l *lowerer) joined(t ir.Type, pieces []ir.Expr) ir.Expr {
	buffer := l.temp(t, l.totalLength(pieces))
	l.fillString(buffer, pieces, true)
	return buffer
}

func (l *lowerer) assignString(to, from ir.Expr) {
	if op, ok := from.(*ir.Operation); !ok || op.Op != ir.Concat {
		value := l.toBeCopied(untrimmed(from))
		l.set(l.target(to), value)
		return
	}
	operands := appendOperands(nil, from)
	operands[len(operands)-1] = untrimmed(operands[len(operands)-1])
	pieces, target := l.evaluated(operands), l.pin(to)
	l.checkData(target)
	l.storePieces(target, pieces, false)
}

// toBeCopied lowers a string that is used at once and padded, and so may be left in an argument of TRANSFER, MIN or MAX.
func (l *lowerer) toBeCopied(e ir.Expr) ir.Expr {
	if op, ok := e.(*ir.Operation); ok && (op.Op == ir.Min || op.Op == ir.Max) {
		return l.betterString(op.Op, l.stable(op.Args[0]), l.stable(op.Args[1]))
	}
	call, ok := e.(*ir.Intrinsic)
	if !ok || call.Name != "transfer" || !l.ReusesStorage || call.Of.Kind != 1 {
		return l.scalar(e)
	}
	bytes, have := l.bytesOf(call.Args[0])
	return stringAt(call.Of, ir.Ask(ir.AddressOf, bytes), l.freeze(ir.Binary(ir.Min, have, l.index(ir.Ask(ir.LenOf, call.Args[1])))))
}

func (l *lowerer) storePieces(to ir.Expr, pieces []ir.Expr, exact bool) {
	// The first piece is moved before anything else changes.
	if slices.ContainsFunc(pieces[1:], func(piece ir.Expr) bool { return l.aliases.MayOverlap(to, piece) }) {
		pieces = []ir.Expr{l.joined(to.Type(), pieces)}
	}
	l.fillString(to, pieces, exact)
}

func (l *lowerer) assignDeferredString(to, from ir.Expr) {
	pieces, cell := l.pieces(from), l.pin(to)
	if l.appendPieces(cell, pieces) {
		return
	}
	length := l.totalLength(pieces)
	l.when(both(hasData(cell), compare(ir.Equal, lengthOf(cell), length)), func() { l.storePieces(cell, pieces, true) }, func() {
		fresh := l.cell(cell.Type(), 0, ir.Allocatable)
		l.allocate(&ir.Allocate{Object: fresh, Len: length})
		l.fillString(fresh, pieces, true)
		l.free(cell)
		l.point(cell, fresh)
	})
}

func (l *lowerer) stringOperation(e *ir.Operation) ir.Expr {
	switch {
	case e.Op == ir.Concat:
		return l.joined(e.Of, l.pieces(e))
	case e.Op == ir.Convert:
		return l.convertString(e.Of, l.stable(e.Args[0]))
	case e.Op.IsComparison():
		return l.compareStrings(e.Op, l.stable(untrimmed(e.Args[0])), l.stable(untrimmed(e.Args[1])))
	}
	a, b := l.stable(e.Args[0]), l.stable(e.Args[1])
	best := l.temp(e.Of, l.freeze(ir.Binary(ir.Max, lengthOf(a), lengthOf(b))))
	l.set(best, l.betterString(e.Op, a, b))
	return best
}

// betterString is the one of two stable strings that MIN or MAX prefers, at its own length.
func (l *lowerer) betterString(op ir.Op, a, b ir.Expr) ir.Expr {
	t := a.Type()
	if t.Len != b.Type().Len {
		t.Len = ir.Unknown
	}
	return l.choose(t, l.compareStrings(beats(op), b, a), b, a)
}

// beats returns the comparison by which MIN or MAX prefers one value to another.
func beats(op ir.Op) ir.Op {
	if op == ir.Min {
		return ir.Less
	}
	return ir.Greater
}

// untrimmed drops a TRIM that a comparison or an assignment, which pad with blanks, would undo.
func untrimmed(e ir.Expr) ir.Expr {
	if call, ok := e.(*ir.Intrinsic); ok && call.Name == "trim" {
		return call.Args[0]
	}
	return e
}

func (l *lowerer) compareStrings(op ir.Op, a, b ir.Expr) ir.Expr {
	if a.Type().Len == 1 && b.Type().Len == 1 {
		return ir.Binary(op, unsignedCode(a), unsignedCode(b))
	}
	if l.Optimize && a.Type().Kind == 1 {
		if a, b = paddedTo(a, b), paddedTo(b, a); a.Type().Len != ir.Unknown && a.Type().Len == b.Type().Len {
			if n := a.Type().Len; (op == ir.Equal || op == ir.NotEqual) && (n == 2 || n == 4 || n == 8) {
				return ir.Binary(op, l.asInteger(a), l.asInteger(b)) // which, unlike memcmp, vectorizes
			}
			return l.compareBytes(op, a, b, lengthOf(a))
		}
	}
	return ir.Binary(op, l.stringRoutine("compare", ir.Int32, a, b), ir.Int(ir.Int32, 0))
}

// asInteger copies a string, which need not be aligned, into the integer of its size.
func (l *lowerer) asInteger(s ir.Expr) ir.Expr {
	t := s.Type()
	bits := l.temp(ir.Type{Category: ir.Integer, Kind: uint8(t.Len)}, nil)
	l.set(ir.Load(t, ir.Ask(ir.AddressOf, bits)), s)
	return bits
}

// paddedTo makes a constant as long as a short string that it is compared with.
func paddedTo(s, other ir.Expr) ir.Expr {
	const short = 32
	if c, ok := s.(*ir.CharConst); ok && c.Of.Len < other.Type().Len && other.Type().Len <= short {
		return ir.String(c.Value + strings.Repeat(" ", int(other.Type().Len-c.Of.Len)))
	}
	return s
}

// compareBytes compares the start of two strings of kind 1. LLVM turns that into loads if the count is a small constant.
func (l *lowerer) compareBytes(op ir.Op, a, b, count ir.Expr) ir.Expr {
	call := ir.Runtime(l.at, "memcmp", ir.Int32, ir.Ask(ir.AddressOf, a), ir.Ask(ir.AddressOf, b), count)
	call.Iface().Attrs |= ir.Pure
	return ir.Binary(op, call, ir.Int(ir.Int32, 0))
}

func unsignedCode(s ir.Expr) ir.Expr {
	return ir.Binary(ir.And, ir.As(ir.Int64, codeOf(s)), ir.I64(1<<(8*s.Type().Kind)-1))
}

func (l *lowerer) convertString(t ir.Type, s ir.Expr) ir.Expr {
	length := l.freeze(lengthOf(s))
	converted := l.temp(t, length)
	l.each([]ir.Expr{length}, func(at []ir.Expr) {
		i := ir.Plus(at[0], one)
		to, code := codeOf(substring(converted, i, i)), unsignedCode(substring(s, i, i))
		l.set(to, ir.As(to.Type(), ir.Pick(compare(ir.Less, code, ir.I64(1<<(8*t.Kind))), code, ir.I64('?'))))
	})
	return converted
}

func (l *lowerer) char(e *ir.Intrinsic) ir.Expr {
	s := l.temp(e.Of, one)
	l.set(codeOf(s), ir.As(codeOf(s).Type(), l.scalar(e.Args[0])))
	return s
}

func (l *lowerer) trim(e *ir.Intrinsic) ir.Expr {
	s := l.stable(e.Args[0])
	return substring(s, one, l.freeze(l.stringRoutine("len_trim", ir.Int64, s)))
}

func (l *lowerer) adjustLeft(e *ir.Intrinsic) ir.Expr {
	s := l.stable(e.Args[0])
	adjusted := l.temp(e.Of, l.freeze(lengthOf(s)))
	l.set(adjusted, substring(s, l.freeze(ir.Plus(l.stringRoutine("leading_blanks", ir.Int64, s), one)), nil))
	return adjusted
}

func (l *lowerer) adjustRight(e *ir.Intrinsic) ir.Expr {
	s := l.stable(e.Args[0])
	length := l.freeze(lengthOf(s))
	adjusted, blanks := l.temp(e.Of, length), l.freeze(ir.Minus(length, l.stringRoutine("len_trim", ir.Int64, s)))
	l.set(substring(adjusted, one, blanks), fold.Text(l.at, "", e.Of.Kind))
	l.set(substring(adjusted, ir.Plus(blanks, one), nil), s)
	return adjusted
}

func (l *lowerer) repeat(e *ir.Intrinsic) ir.Expr {
	s, copies := l.stable(e.Args[0]), l.index(e.Args[1])
	l.failIf(compare(ir.Less, copies, zero), "REPEAT is asked for %d copies", copies)
	length := l.freeze(lengthOf(s))
	total := l.freeze(ir.Times(length, copies))
	repeated := l.temp(e.Of, total)
	if !ir.IsConstant(length) {
		// Each copy is a call, so each doubles what there is.
		filled := l.variable("filled", ir.Binary(ir.Min, length, total))
		l.set(substring(repeated, one, filled), s)
		l.emit(&ir.While{Where: l.here(), Cond: compare(ir.Less, filled, total), Body: l.list(func() {
			end := l.freeze(ir.Binary(ir.Min, ir.Plus(filled, filled), total))
			l.set(substring(repeated, ir.Plus(filled, one), end), substring(repeated, one, ir.Minus(end, filled)))
			l.set(filled, end)
		})})
		return repeated
	}
	l.each([]ir.Expr{ir.Pick(compare(ir.Equal, length, zero), zero, copies)}, func(at []ir.Expr) {
		part := ir.Slice(nowhere, repeated, ir.Plus(ir.Times(at[0], length), one), ir.Times(ir.Plus(at[0], one), length))
		part.Of.Len = s.Type().Len
		l.set(part, s)
	})
	return repeated
}
