package offload

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// privates are the private copies that one construct makes.
type privates struct {
	renaming
	setup  []ir.Stmt // declares and initializes them
	copies []privateCopy
}

// privateCopy is one of them. The original and the copy have the same shape.
type privateCopy struct {
	original          ir.Expr
	v                 *ir.Var
	first, last, used bool
	stated            bool // by a clause that the program has
}

// privatize makes the copies that the private, firstprivate, lastprivate and linear clauses of d
// ask for, and makes the body of d use them. Variables in except are left alone.
func (p *pass) privatize(d *ir.Directive, except ...*ir.Var) *privates {
	result := &privates{}
	if !d.Has(copyingClauses...) {
		return result
	}
	used := p.usageOf(d.Body)
	requests := requestedCopies(d, except)
	roots := make([]*ir.Var, len(requests))
	for i, c := range requests {
		roots[i] = ir.Root(c.original)
	}
	fate := fates(d.Body, roots...)
	for i, c := range requests {
		root := roots[i]
		if c.first && !c.last && startsRegion(d) && isScalar(root) && !root.Is(ir.OnDevice) && !used.mayChange(root) {
			continue // the original will do
		}
		p.explainCopy(d, c, used.of[root])
		// OpenACC means the data of a pointer, unless the region sets the pointer itself.
		ownData := d.Def.Model == directive.OpenACC && root.Is(ir.IsPointer) && root.Type.Category != ir.Procedure && !p.repointedIn(d, root)
		if p.makeCopy(d, result, &c, ownData) {
			c.used = c.first || fate[root].Exposed && (c.v.Is(ir.IsPointer) || root.Rank() == 0 && root.Type.Category != ir.Record)
			result.setup = append(result.setup, declare(d.At, c.v))
			result.setup = append(result.setup, c.initialize(d.At)...)
			result.copies = append(result.copies, c)
		}
	}
	result.apply(d.Body)
	result.placeCopies(d)
	return result
}

// repointedIn reports whether the body of d sets a pointer, or the copy of it that a directive there makes.
func (p *pass) repointedIn(d *ir.Directive, pointer *ir.Var) bool {
	for inner := range ir.All[*ir.Directive](stmts(d)) {
		if (inner == d || named(inner, copyingClauses...)[pointer]) && p.usageOf(inner.Body).of[pointer].does(repoints) {
			return true
		}
	}
	return false
}

var modelWarnings = [...]diag.Warning{directive.OpenACC: diag.WOpenACC, directive.OpenMP: diag.WOpenMP}

// explainCopy says that a variable is private, and warns if the first thing that d does to such a scalar is to read it.
func (p *pass) explainCopy(d *ir.Directive, c privateCopy, u *use) {
	if u == nil || u.v.Is(ir.Synthetic) && !c.stated {
		return
	}
	if c.stated || u.counter {
		p.log.Remark(d.At, "'%s' is private", ir.Spelling(c.original))
	}
	first := slices.IndexFunc(u.accesses, func(a access) bool { return a.how&(reads|writes) != 0 })
	if c.stated && !c.first && isScalar(u.v) && first >= 0 && u.accesses[first].how&writes == 0 {
		p.log.Warning(modelWarnings[d.Def.Model], u.accesses[first].designator.Span(), "the private variable '%s' is read before it is set", u.v.Name).
			Help("Ferry starts it with the outer value, but other compilers may not; use firstprivate")
	}
}

// startsRegion reports whether nothing outside d runs while its body does.
func startsRegion(d *ir.Directive) bool {
	return hasLeaf(d, accCompute...) || hasLeaf(d, startThreads...)
}

// requestedCopies merges the clauses that name one item.
func requestedCopies(d *ir.Directive, except []*ir.Var) (requests []privateCopy) {
	index := map[*ir.Var]int{}
	for clause, item := range d.Items(copyingClauses...) {
		v := wholeVar(item)
		if slices.Contains(except, v) {
			continue
		}
		i, seen := index[v]
		if !seen || v == nil {
			i, index[v] = len(requests), len(requests)
			requests = append(requests, privateCopy{original: item})
		}
		c := &requests[i]
		c.first = c.first || slices.Contains(firstClauses, clause.Kind) || clause.Kind == directive.OMPLinear
		c.last = c.last || slices.Contains(lastClauses, clause.Kind) && !clause.Modified("conditional")
		c.stated = c.stated || clause.At != d.At
	}
	return requests
}

func (p *pass) makeCopy(d *ir.Directive, into *privates, c *privateCopy, ownData bool) bool {
	item := c.original
	if ir.IsCell(item) && !ownData || item.Type().Class {
		c.v = cellCopy(item)
		into.add(item, c.v)
		return true
	}
	c.v, c.original = p.dataCopy(item, d.Body, &into.renaming)
	return c.v != nil
}

// cellCopy returns a private pointer or allocatable. A polymorphic dummy becomes an allocatable.
func cellCopy(item ir.Expr) *ir.Var {
	attrs := ir.Allocatable
	if ir.IsCell(item) {
		attrs = ir.Named(item).Attrs & (ir.Allocatable | ir.IsPointer | ir.Contiguous | ir.Target | ir.Volatile)
	}
	v := cellLike(ir.Spelling(item), item, attrs)
	if v.Is(ir.DeferredLen) && ir.IsCell(item) && !ir.Named(item).Is(ir.DeferredLen) {
		v.Attrs &^= ir.DeferredLen
		v.Len = ir.Ask(ir.LenOf, item)
	}
	return v
}

// dataCopy returns a variable with the bounds of item, which r is to put in its place within body,
// and item with the variable's shape. It returns nil after reporting an item that cannot be copied.
func (p *pass) dataCopy(item ir.Expr, body []ir.Stmt, r *renaming) (*ir.Var, ir.Expr) {
	root := ir.Root(item)
	v := &ir.Var{Name: ir.Spelling(item), At: item.Span(), Type: item.Type(), Attrs: ir.Synthetic | root.Attrs&(ir.Target|ir.Volatile)}
	if root.Is(ir.IsPointer) {
		v.Attrs |= ir.Target
	}
	exists := existence(item)
	if v.Type.Category == ir.Character && v.Type.Len == ir.Unknown {
		v.Len = orZero(exists, ir.Ask(ir.LenOf, item))
	}
	replaced := item
	section, isSection := item.(*ir.Index)
	switch {
	case item.Rank() == 0 && (!isSection || mentions(body, item)):
	case ir.IsWholeArray(item):
		for dim := range item.Rank() {
			v.Dims = append(v.Dims, boundsOf(item, dim, exists))
		}
	case isSection && ir.IsWholeArray(section.Base) && isBox(section):
		replaced = section.Base
		v.Dims, item = boxOf(section, exists)
	default:
		p.log.Unsupported(item.Span(), "a private copy of a section that has gaps")
		return nil, nil
	}
	if r.replacement(replaced) != nil {
		p.log.Unsupported(item.Span(), "making private copies of two sections of '%s'", v.Name)
		return nil, nil
	}
	r.add(replaced, v)
	return v, item
}

// existence returns whether the variable of item is present and has data, or nil if it always does.
func existence(item ir.Expr) (cond ir.Expr) {
	root := ir.Ref(item.Span(), ir.Root(item))
	if root.Var.Is(ir.Optional) {
		cond = ir.Ask(ir.IsPresent, root)
	}
	if root.Var.IsIndirect() {
		cond = both(cond, ir.Ask(ir.HasData, root))
	}
	return cond
}

func orZero(exists, value ir.Expr) ir.Expr {
	if exists == nil {
		return value
	}
	return ir.Pick(exists, value, ir.I64(0))
}

// boundsOf returns the bounds of a whole array, which has no elements unless it exists.
func boundsOf(array ir.Expr, dim int, exists ir.Expr) ir.Dim {
	v := ir.Named(array)
	var lower, extent ir.Expr = ir.AskDim(ir.LowerOf, array, dim), ir.AskDim(ir.ExtentOf, array, dim)
	if first, known := v.Dims[dim].ConstantLower(); known && v.Form != ir.Deferred && v.Storage != ir.Associated {
		lower = ir.I64(first)
	} else {
		lower = orZero(exists, lower)
	}
	if n := array.Shape()[dim]; n != ir.Unknown {
		extent = ir.I64(n)
	} else {
		extent = orZero(exists, extent)
	}
	return ir.Dim{Lower: lower, Upper: ir.Plus(ir.Minus(lower, ir.I64(1)), extent)}
}

func isBox(section *ir.Index) bool {
	return !slices.ContainsFunc(section.Subs, func(s ir.Subscript) bool {
		return s.Step != nil && !ir.IsInt(s.Step, 1) || s.Index != nil && s.Index.Rank() > 0
	})
}

// boxOf returns the bounds of a section within its array, and the section with the array's rank.
func boxOf(section *ir.Index, exists ir.Expr) ([]ir.Dim, ir.Expr) {
	dims := make([]ir.Dim, len(section.Subs))
	subs := make([]ir.Subscript, len(section.Subs))
	for i, sub := range section.Subs {
		if sub.Index != nil {
			sub = ir.Subscript{From: sub.Index, To: sub.Index}
		}
		dims[i], subs[i] = boundsOf(section.Base, i, exists), sub
		if sub.From != nil {
			dims[i].Lower = ir.As(ir.Int64, sub.From)
		}
		if sub.To != nil {
			dims[i].Upper = ir.As(ir.Int64, sub.To)
		}
	}
	return dims, ir.Subscripted(section.At, section.Base, subs)
}

// initialize gives the copy the original's status and bounds, and its value if that is wanted.
// A record that owns storage is always copied, so that its components get their bounds (M33).
func (c *privateCopy) initialize(at source.Span) []ir.Stmt {
	ref := ir.Ref(at, c.v)
	wanted := c.used || c.v.Type.HasAllocatables() && !c.v.Is(ir.IsPointer)
	switch {
	case c.v.Is(ir.Allocatable) && wanted:
		return when(at, existence(c.original), &ir.Allocate{Where: ir.At(at), Object: ref, Source: c.original})
	case c.v.Is(ir.Allocatable):
		return when(at, existence(c.original), &ir.Allocate{Where: ir.At(at), Object: ref, Mold: c.original})
	case wanted:
		return when(at, existence(c.original), transfer(at, ref, c.original))
	}
	return nil
}

// copyBack gives each lastprivate original the value of its copy.
func (ps *privates) copyBack(at source.Span) (list []ir.Stmt) {
	for _, c := range ps.copies {
		if !c.last {
			continue
		}
		c.v.Attrs |= ir.LastPrivate
		var exists ir.Expr
		if !c.v.Is(ir.IsPointer) {
			exists = existence(c.original)
		}
		list = append(list, when(at, exists, transfer(at, c.original, ir.Ref(at, c.v)))...)
	}
	return list
}

// readsWhatItWrites reports whether some original is both copied in and copied back.
func (ps *privates) readsWhatItWrites() bool {
	return slices.ContainsFunc(ps.copies, func(c privateCopy) bool { return c.first && c.last })
}
