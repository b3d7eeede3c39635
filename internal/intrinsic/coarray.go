package intrinsic

import (
	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// coarrayRows serve a program of one image, where a collective has nothing to do and nothing else sees an atom.
func coarrayRows() []Procedure {
	const image, team = integers | scalar, records | scalar | optional
	coarray := arg{"coarray", anyType | unread}
	cobounded := []arg{coarray, dimArg, kindArg}
	collective := func(types trait) []arg {
		return []arg{{"a", types | out | inout}, {"result_image", image | optional}, statArg, errmsgArg}
	}
	const atomic = integers | logicals | scalar
	atom, counter := arg{"atom", atomic | out}, arg{"atom", integers | scalar | out}
	update, fetch := []arg{counter, {"value", image}, statArg}, []arg{counter, {"value", image}, {"old", integers | scalar | like | out}, statArg}
	rows := []Procedure{
		{Name: "num_images", class: transformational, since: diag.F2008, args: []arg{{"team", team | integers}}, build: always(1)},
		{Name: "this_image", class: transformational, since: diag.F2008, args: []arg{{"coarray", anyType | unread | optional}, dimArg, {"team", team}}, build: buildThisImage},
		{Name: "lcobound", class: inquiry, since: diag.F2008, args: cobounded, build: cobounds(lowerCobound)},
		{Name: "ucobound", class: inquiry, since: diag.F2008, args: cobounded, build: cobounds(upperCobound)},
		{Name: "coshape", class: inquiry, args: []arg{coarray, kindArg}, build: cobounds(coextent)},
		{Name: "image_index", class: transformational, since: diag.F2008, args: []arg{coarray, {"sub", integers | vector}}, build: buildImageIndex},
		{Name: "image_status", class: transformational, args: []arg{{"image", image}, {"team", team}}, build: always(0)},
		{Name: "team_number", class: transformational, args: []arg{{"team", team}}, build: buildTeamNumber},
		{Name: "failed_images", class: transformational, args: []arg{{"team", team}, kindArg}, build: buildNoImages},
		{Name: "stopped_images", class: transformational, args: []arg{{"team", team}, kindArg}, build: buildNoImages},
		{Name: "get_team", class: transformational, args: []arg{{"level", image | optional}}, check: func(k *call) { k.unsupported("GET_TEAM") }},

		{Name: "co_sum", class: pureSubroutine, args: collective(numbers), run: succeed},
		{Name: "co_max", class: pureSubroutine, args: collective(ordered), run: succeed},
		{Name: "co_min", class: pureSubroutine, args: collective(ordered), run: succeed},
		{Name: "co_broadcast", class: pureSubroutine, args: []arg{{"a", anyType | out | inout}, {"source_image", image}, statArg, errmsgArg}, run: succeed},
		{
			Name: "co_reduce", class: pureSubroutine,
			args: []arg{{"a", anyType | out | inout}, {"operation", procedures}, {"result_image", image | optional}, statArg, errmsgArg}, run: succeed,
		},
		{Name: "event_query", class: subroutine, args: []arg{{"event", records | scalar}, {"count", integers | scalar | out}, statArg}, run: runEventQuery},

		{Name: "atomic_define", class: subroutine, since: diag.F2008, args: []arg{atom, {"value", atomic}, statArg}, run: runAtomicCopy},
		{Name: "atomic_ref", class: subroutine, since: diag.F2008, args: []arg{{"value", atomic | out}, {"atom", atomic}, statArg}, run: runAtomicCopy},
		{Name: "atomic_cas", class: subroutine, args: []arg{atom, {"old", atomic | like | out}, {"compare", atomic | like}, {"new", atomic | like}, statArg}, run: runAtomicSwap},
		{Name: "atomic_add", class: subroutine, args: update, run: atomicUpdate(ir.Add)},
		{Name: "atomic_and", class: subroutine, args: update, run: atomicUpdate(ir.And)},
		{Name: "atomic_or", class: subroutine, args: update, run: atomicUpdate(ir.Or)},
		{Name: "atomic_xor", class: subroutine, args: update, run: atomicUpdate(ir.Xor)},
		{Name: "atomic_fetch_add", class: subroutine, args: fetch, run: atomicUpdate(ir.Add)},
		{Name: "atomic_fetch_and", class: subroutine, args: fetch, run: atomicUpdate(ir.And)},
		{Name: "atomic_fetch_or", class: subroutine, args: fetch, run: atomicUpdate(ir.Or)},
		{Name: "atomic_fetch_xor", class: subroutine, args: fetch, run: atomicUpdate(ir.Xor)},
	}
	for i := range rows {
		if rows[i].since == 0 {
			rows[i].since = diag.F2018
		}
	}
	return rows
}

func always(n int) func(*call) ir.Expr {
	return func(k *call) ir.Expr { return number(k.integer(), n) }
}

func buildNoImages(k *call) ir.Expr { return fold.Array(k.at, integerResult(k), ir.Shape{0}, nil) }

// codimensions returns those of the first argument, or nil after reporting that they are not known.
func (k *call) codimensions() []ir.Dim {
	for e := k.args[0]; e != nil; e = ir.Parent(e) {
		if v := ir.Named(e); v != nil && len(v.Codims) > 0 {
			if v.Is(ir.Allocatable) {
				return allocatedCobounds(k.at, e, len(v.Codims))
			}
			return v.Codims
		}
	}
	k.fail(0, "must be a coarray")
	return nil
}

// allocatedCobounds asks the support library, where ALLOCATE left them.
func allocatedCobounds(at source.Span, coarray ir.Expr, corank int) []ir.Dim {
	bound := func(n int) ir.Expr {
		return ir.Runtime(at, "ferry_cobound", ir.Int64, ir.Ask(ir.AddressOf, coarray), ir.I64(int64(n)))
	}
	dims := make([]ir.Dim, corank)
	for d := range dims {
		dims[d] = ir.Dim{Lower: bound(2*d + 1), Upper: bound(2*d + 2)}
	}
	dims[corank-1].Upper = nil
	return dims
}

func buildTeamNumber(k *call) ir.Expr {
	if k.args[0] == nil {
		return k.convert(k.integer(), ir.Runtime(k.at, "ferry_team_number", ir.Int64))
	}
	if !k.requireType(0, "iso_fortran_env.team_type") {
		return nil
	}
	return k.convert(k.integer(), k.field(k.args[0]))
}

func lowerCobound(d ir.Dim) ir.Expr {
	if d.Lower == nil {
		return ir.I64(1)
	}
	return ir.As(ir.Int64, d.Lower)
}

func upperCobound(d ir.Dim) ir.Expr {
	if d.Upper == nil {
		return lowerCobound(d)
	}
	return ir.As(ir.Int64, d.Upper)
}

func coextent(d ir.Dim) ir.Expr {
	return ir.Plus(ir.Minus(upperCobound(d), lowerCobound(d)), ir.I64(1))
}

// perCodimension returns an array of type t with an answer for each codimension.
func (k *call) perCodimension(t ir.Type, dims []ir.Dim, answer func(ir.Dim) ir.Expr) *ir.ArrayValue {
	list := &ir.ArrayValue{Info: ir.Info{At: k.at, Of: t, Extents: ir.Shape{int64(len(dims))}}}
	for _, d := range dims {
		list.Items = append(list.Items, k.convert(t, answer(d)))
	}
	return list
}

func cobounds(answer func(ir.Dim) ir.Expr) func(*call) ir.Expr {
	return func(k *call) ir.Expr {
		dims := k.codimensions()
		if dims == nil {
			return nil
		}
		list := k.perCodimension(integerResult(k), dims, answer)
		if k.p.args[1] != dimArg || k.args[1] == nil {
			return k.Fold.Expr(list)
		}
		k.within(1, 1, int64(len(dims)))
		x, chosen := &operands{at: k.at, folder: k.Fold}, list.Items[0]
		for d, item := range list.Items[1:] {
			chosen = ir.Pick(x.with(ir.Equal, k.args[1], d+2), item, chosen)
		}
		return chosen
	}
}

func buildThisImage(k *call) ir.Expr {
	if k.args[0] == nil {
		return number(k.integer(), 1)
	}
	return cobounds(lowerCobound)(k)
}

// buildImageIndex gives 1 for the lower cobounds, and 0 for any other cosubscripts.
func buildImageIndex(k *call) ir.Expr {
	dims := k.codimensions()
	if k.conforms(1, ir.Shape{int64(len(dims))}, "the list of codimensions"); k.failed {
		return nil
	}
	x, sub := &operands{at: k.at, folder: k.Fold}, k.args[1]
	matches := x.op(ir.Equal, sub, k.Fold.Expr(k.perCodimension(sub.Type(), dims, lowerCobound)))
	return x.as(k.integer(), x.folded(&ir.Intrinsic{Info: ir.Info{At: k.at, Of: ir.Bool}, Name: "all", Args: []ir.Expr{matches, nil}}))
}

func runEventQuery(b *block) {
	if b.requireType(0, "iso_fortran_env.event_type") {
		b.assign(b.args[1], b.field(b.args[0]))
		succeed(b)
	}
}

func runAtomicCopy(b *block) {
	if to, from := b.args[0].Type(), b.args[1].Type(); to.Category != from.Category {
		b.fail(1, "is %s, which does not go with %s", from, to)
	}
	b.assign(b.args[0], b.args[1])
	succeed(b)
}

func runAtomicSwap(b *block) {
	atom, equal := b.args[0], ir.Equal
	if atom.Type().Category == ir.Logical {
		equal = ir.Eqv
	}
	b.assign(b.args[1], atom)
	b.when(ir.Binary(equal, atom, b.args[2]), func() { b.assign(atom, b.args[3]) })
	succeed(b)
}

func atomicUpdate(op ir.Op) func(*block) {
	return func(b *block) {
		atom := b.args[0]
		if b.p.args[2] != statArg {
			b.assign(b.args[2], atom)
		}
		b.assign(atom, ir.Binary(op, atom, b.convert(atom.Type(), b.args[1])))
		succeed(b)
	}
}
