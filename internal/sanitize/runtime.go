package sanitize

import (
	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// The runtime's thread-local words.
const (
	innermostFrame = "ferry_check_frame"
	latestCall     = "ferry_check_call"
	awaitedCallee  = "ferry_check_callee"
	deviceStates   = "ferry_check_device"
)

const wordBytes = 8

var (
	zero = ir.I64(0)
	one  = ir.I64(1)
)

func global(name string, attrs ir.Attr) *ir.Var {
	return &ir.Var{Name: name, LinkName: name, Type: ir.Int64, Storage: ir.Global, Attrs: attrs | ir.Synthetic}
}

func threadWord(at source.Span, name string) ir.Expr { return ir.Ref(at, global(name, ir.ThreadLocal)) }

func word(e ir.Expr) ir.Expr              { return ir.As(ir.Int64, e) }
func addressOf(e ir.Expr) ir.Expr         { return word(ir.Ask(ir.AddressOf, e)) }
func text(s string) ir.Expr               { return addressOf(ir.String(s)) }
func siteOf(at source.Span) ir.Expr       { return word(ir.SiteOf(at)) }
func nonzero(e ir.Expr) ir.Expr           { return ir.Binary(ir.NotEqual, e, ir.Int(e.Type(), 0)) }
func code[T ~int32](value T) ir.Expr      { return ir.Int(ir.Int32, int64(value)) }
func both(a, b ir.Expr) ir.Expr           { return ir.Pick(a, b, ir.Truth(false)) }
func either(a, b ir.Expr) ir.Expr         { return ir.Pick(a, ir.Truth(true), b) }
func loadAt(t ir.Type, a ir.Expr) ir.Expr { return ir.Load(t, ir.As(ir.Pointer, a)) }

func inArena(at source.Span, address ir.Expr) ir.Expr {
	return ir.Binary(ir.UnsignedLess, ir.Minus(address, ir.Ref(at, global("ferry_check_arena", 0))), ir.I64(abi.ArenaBytes))
}

// stopped tests whether any of 1, 2, 4 or 8 bytes is in a state that stops an access.
func stopped(at source.Span, access abi.Access, address ir.Expr, bytes int64) ir.Expr {
	shadow := ir.Ref(at, global("ferry_shadow", 0))
	granule := ir.Binary(ir.And, ir.Binary(ir.ShiftRight, address, ir.I64(abi.GranuleBits)), ir.I64(abi.Granules-1))
	offset := loadAt(ir.Int64, ir.Plus(shadow, ir.Plus(ir.I64(abi.ShadowTable), ir.Times(granule, ir.I64(wordBytes)))))
	t := ir.Type{Category: ir.Integer, Kind: uint8(bytes)}
	states := loadAt(t, ir.Plus(ir.Plus(shadow, offset), ir.Binary(ir.And, address, ir.I64(abi.GranuleBytes-1))))
	expected := threadWord(at, deviceStates)
	if access&abi.NeedsMapping == 0 {
		expected = ir.Pick(inArena(at, address), expected, zero)
	}
	stops := abi.StopsReads
	if access&abi.Writes != 0 {
		stops = abi.StopsWrites
	}
	mask := int64(stops) * 0x0101010101010101 >> (8 * (wordBytes - bytes))
	return nonzero(ir.Binary(ir.And, ir.Binary(ir.Xor, states, ir.As(t, expected)), ir.Int(t, mask)))
}

// detached tests whether the descriptor at an address is a device's, and may not lead where the host's does.
func detached(at source.Span, cell ir.Expr) ir.Expr {
	astray := ir.Negate(inArena(at, loadAt(ir.Int64, cell)))
	return both(inArena(at, cell), either(astray, stopped(at, abi.NeedsMapping, cell, wordBytes)))
}

// bytesOf returns the size of a scalar or a contiguous array.
func bytesOf(e ir.Expr) ir.Expr {
	var bytes ir.Expr = ir.Ask(ir.ElemBytesOf, e)
	for d := range e.Rank() {
		bytes = ir.Times(bytes, ir.AskDim(ir.ExtentOf, e, d))
	}
	return bytes
}

func step(at source.Span, what abi.TransferStep, owner abi.Owner, key, detail ir.Expr) ir.Stmt {
	return ir.RuntimeStmt(at, "ferry_check_transfer", siteOf(at), code(what), code(owner), word(key), word(detail))
}

var anyKey = ir.I64(abi.AnyKey)

// buffer tells of a library's use of the first bytes of a designator.
func buffer(at source.Span, e, access, bytes ir.Expr) ir.Stmt {
	name, subscripts := new(variables).nameOf(e)
	name += placeholders(e)
	if e.Type().Category == ir.Record {
		name, access = name+valueBytes(e.Type()), ir.Binary(ir.Or, access, code(abi.RecordAccess))
	}
	return ir.RuntimeStmt(at, "ferry_check_buffer", withSubscripts(subscripts, siteOf(at), text(name), access, ir.Ask(ir.DescriptorOf, e), bytes)...)
}

// withSubscripts ends some arguments with as many subscripts as the runtime takes.
func withSubscripts(subscripts []ir.Expr, args ...ir.Expr) []ir.Expr {
	for len(subscripts) < abi.MaxSubscripts {
		subscripts = append(subscripts, zero)
	}
	return append(args, subscripts[:abi.MaxSubscripts]...)
}

func isImpureCall(e ir.Expr) bool {
	call, ok := e.(*ir.Call)
	return ok && !call.Iface().Is(ir.Pure)
}

// isRepeatable reports whether evaluating e once more changes nothing.
func isRepeatable(e ir.Expr) bool { return !ir.Contains(e, isImpureCall) }
