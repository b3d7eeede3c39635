package outline

import "ferry/internal/ir"

// An effect is what code may do to an object, besides reading it.
type effect uint8

const (
	writes      effect = 1 << iota
	locates            // takes its address, so that a copy would not do
	changesCell        // allocates it, or points it elsewhere

	reads effect = 0
)

// An access is all that a body does to a variable or to one of its components, at any subscripts.
type access struct {
	path   ir.Expr // without subscripts
	root   *ir.Var
	effect effect
}

type accessKey struct {
	root   *ir.Var
	fields string
}

// hazards are the things that a body does to memory that it does not name.
type hazards struct {
	calls          bool // the program's own procedures
	callsWriter    bool // one that may write through the pointers in its arguments
	synchronizes   bool
	atomics        bool
	nests          bool // holds an Outline, or a Rebind
	diverts        bool // holds a Rebind, or an Outline that this package did not make
	readsBlindly   bool // through a bare address
	writesBlindly  bool
	changesAnyCell bool // that it does not declare
}

func (h *hazards) add(inner hazards) {
	*h = hazards{
		h.calls || inner.calls, h.callsWriter || inner.callsWriter, h.synchronizes || inner.synchronizes,
		h.atomics || inner.atomics, true, h.diverts || inner.diverts, h.readsBlindly || inner.readsBlindly,
		h.writesBlindly || inner.writesBlindly, h.changesAnyCell,
	}
}

// A usage is what the body of one Outline does.
type usage struct {
	hazards
	declared map[*ir.Var]bool
	outer    []*ir.Var // the other variables, in the order of their first use
	effects  map[*ir.Var]effect
	accesses []access
	index    map[accessKey]int
	// callsDirectly says that the program's own procedures are called other than from an Outline inside.
	callsDirectly bool
	// strided holds the arrays whose first subscript varies in an innermost loop, and crossed those whose second does.
	strided, crossed map[*ir.Var]bool
	// measures says that it asks for a first extent of which there is a guess.
	measures bool
	// pending holds those met in the loop being read, which is innermost unless it has inner loops.
	pending  []subscription
	hasInner bool
}

func newUsage() *usage {
	return &usage{
		declared: map[*ir.Var]bool{}, effects: map[*ir.Var]effect{}, index: map[accessKey]int{},
		strided: map[*ir.Var]bool{}, crossed: map[*ir.Var]bool{},
	}
}

// record notes an access to a designator that starts from root.
func (u *usage) record(e ir.Expr, root *ir.Var, what effect) {
	field := hasField(e)
	if _, seen := u.effects[root]; !seen && !u.declared[root] {
		u.outer = append(u.outer, root)
	}
	key := accessKey{root: root}
	if field {
		key.fields = fieldNames(e)
		u.effects[root] |= what &^ changesCell
	} else {
		u.effects[root] |= what
	}
	u.changesAnyCell = u.changesAnyCell || what&changesCell != 0 && !u.declared[root]
	i, seen := u.index[key]
	if !seen {
		i = len(u.accesses)
		u.index[key], u.accesses = i, append(u.accesses, access{path: withoutSubscripts(e), root: root})
	}
	u.accesses[i].effect |= what
}

// hasPart reports whether test holds for a component on the way to e.
func hasPart(e ir.Expr, test func(*ir.Var) bool) bool {
	for ; e != nil; e = ir.Parent(e) {
		if c, ok := e.(*ir.Component); ok && test(c.Field) {
			return true
		}
	}
	return false
}

func hasField(e ir.Expr) bool { return hasPart(e, func(*ir.Var) bool { return true }) }

func hasPointerField(e ir.Expr) bool {
	return hasPart(e, func(f *ir.Var) bool { return f.Is(ir.IsPointer) })
}

func fieldNames(e ir.Expr) (names string) {
	for ; e != nil; e = ir.Parent(e) {
		if c, ok := e.(*ir.Component); ok {
			names = "%" + c.Field.Name + names
		}
	}
	return names
}

func withoutSubscripts(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.VarRef:
		return e
	case *ir.Component:
		return ir.Select(e.At, withoutSubscripts(e.Base), e.Field)
	default:
		return withoutSubscripts(ir.Parent(e))
	}
}
