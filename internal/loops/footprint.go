package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// A footprint says which parts of a variable, or of a component of one, some trips or statements use.
type footprint struct {
	name ir.Expr
	// used and set have a reach for each dimension. set is nil if nothing is, and both are empty if the subscripts are not followed.
	used, set []reach
	read      bool
	// column is an element whose later subscripts are constants that all have, or nil.
	column *ir.Index
}

// footprints has one entry for each name.
type footprints []*footprint

// note adds the designators in e, which is set or read. It reports false if that is more than arithmetic on named things.
func (all *footprints) note(e ir.Expr, sets bool, trips *reaches) bool {
	ok := true
	ir.InspectExpr(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Query:
			ok = ok && slices.Contains([]ir.Question{ir.ExtentOf, ir.LowerOf, ir.StrideOf}, e.What) && all.noteSubscripts(e.Object, trips) && all.note(e.Dim, false, trips)
			return false
		case *ir.Call:
			ok = ok && e.Iface().Is(ir.Library) && e.Iface().Is(ir.Pure) && !slices.ContainsFunc(e.Args, func(arg ir.Expr) bool { return arg == nil || !arg.Type().IsNumeric() })
		case *ir.Operation, *ir.ProcRef:
		default:
			if ir.IsDesignator(e) {
				ok = ok && all.noteDesignator(e, sets, trips)
				return false
			}
			ok = ok && ir.IsConstant(e)
		}
		return ok
	})
	return ok
}

func (all *footprints) noteSubscripts(e ir.Expr, trips *reaches) bool {
	ok := ir.Root(e) != nil
	for ; ok && e != nil; e = ir.Parent(e) {
		parent := ir.Parent(e)
		ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
			ok = ok && (operand == parent || all.note(operand, false, trips))
			return operand
		})
	}
	return ok
}

func (all *footprints) noteDesignator(e ir.Expr, sets bool, trips *reaches) bool {
	if !all.noteSubscripts(e, trips) || ir.Root(e).Is(ir.Volatile|ir.Asynchronous|ir.ThreadLocal) || len(*all) > mostElements {
		return false
	}
	// The subscripts nearest the name are followed, unless a cell leads on from that element.
	name, element := e, (*ir.Index)(nil)
	for ; !isName(name); name = ir.Parent(name) {
		if ir.IsCell(name) {
			name, element = wholeOf(e), nil
			break
		}
		element, _ = name.(*ir.Index)
	}
	f := &footprint{name: name, used: []reach{}, read: !sets}
	if element != nil && trips != nil {
		for _, sub := range element.Subs {
			f.used = append(f.used, trips.of(sub.Index))
		}
		if !slices.ContainsFunc(element.Subs[1:], func(sub ir.Subscript) bool { return sub.Index == nil || !ir.IsConstant(sub.Index) }) {
			f.column = element
		}
	}
	if sets {
		f.set = f.used
	}
	all.add(f)
	return true
}

func (all *footprints) add(f *footprint) {
	known := all.find(f.name)
	if known == nil {
		*all = append(*all, f)
		return
	}
	if !known.sharesColumn(f) {
		known.column = nil
	}
	known.used, known.set, known.read = either(known.used, f.used), either(known.set, f.set), known.read || f.read
}

func (all footprints) find(name ir.Expr) *footprint {
	if i := slices.IndexFunc(all, func(f *footprint) bool { return ir.SameExpr(f.name, name) }); i >= 0 {
		return all[i]
	}
	return nil
}

func either(a, b []reach) []reach {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	both := make([]reach, min(len(a), len(b)))
	for d := range both {
		both[d] = a[d].or(b[d])
	}
	return both
}

func (f *footprint) sharesColumn(other *footprint) bool {
	return f.column != nil && other.column != nil && slices.EqualFunc(f.column.Subs[1:], other.column.Subs[1:], ir.SameSubscript)
}

// rowDimension returns the last dimension that moves with the index in both, or -1.
// The first counts only within one column, since a loop along it may run on through the others.
func (f *footprint) rowDimension(other *footprint) int {
	for d := min(len(f.used), len(other.used)) - 1; d >= 0; d-- {
		if both := f.used[d].or(other.used[d]); both.known && both.moves && (d > 0 || f.sharesColumn(other)) {
			return d
		}
	}
	return -1
}

// distance returns how far apart the indices of two trips can be, of which one sets what the other uses. It is -1 if none does.
func (all footprints) distance(others footprints, aliases *alias.Scope) (most int64, bounded bool) {
	most = -1
	for _, f := range all {
		for _, other := range others {
			if f.set == nil && other.set == nil || !aliases.MayOverlap(f.name, other.name) {
				continue
			}
			d := f.rowDimension(other)
			if d < 0 || !ir.SameExpr(f.name, other.name) {
				return 0, false
			}
			for _, pair := range [][2][]reach{{f.set, other.used}, {other.set, f.used}} {
				if set, used := pair[0], pair[1]; set != nil {
					most = max(most, set[d].high-used[d].low, used[d].high-set[d].low)
				}
			}
		}
	}
	return most, true
}

// meets reports whether anything of one group is set and also used in the other.
func (all footprints) meets(others footprints, aliases *alias.Scope) bool {
	most, bounded := all.distance(others, aliases)
	return !bounded || most >= 0
}
