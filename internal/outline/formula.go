package outline

import (
	"slices"

	"ferry/internal/ir"
)

// stageWeight is enough that few values pass between stages, compared with the work in each.
const stageWeight = 8_000

// A formula is a very long innermost loop whose body has been divided into stages.
type formula struct {
	ir.Range
	outer  []ir.Range
	advice ir.Advice
	stages [][]ir.Stmt
	own    map[*ir.Var]bool
	uses   map[*ir.Var]*use
	order  []*ir.Var // of their first use
	// values has the integers that are a short expression of the index, which each stage works out for itself.
	values map[*ir.Var]ir.Expr
	// opaque says that it has effects other than those on the variables that it names.
	opaque bool
}

// A use is what a formula does with a variable.
type use struct {
	own         bool // declared in the body
	sets        int
	first, last int // stages
	// elements are those named, and whole counts the mentions that are not for an element or a bound.
	elements []*ir.Index
	whole    int
}

// formulaOf returns nil unless the iterations of a loop can go through each stage together, and give the same results.
func formulaOf(loop ir.Stmt) *formula {
	f := &formula{own: map[*ir.Var]bool{}, uses: map[*ir.Var]*use{}, values: map[*ir.Var]ir.Expr{}}
	var body []ir.Stmt
	switch s := loop.(type) {
	case *ir.Do:
		if index, whole := s.Var.(*ir.VarRef); whole {
			f.Range, f.advice, body = ir.Range{Var: index.Var, From: s.From, To: s.To, Step: s.Step}, s.Advice, s.Body
		}
	case *ir.Loop:
		last := len(s.Ranges) - 1
		f.Range, f.outer, f.advice, body = s.Ranges[last], s.Ranges[:last], s.Advice, s.Body
	}
	if f.Var == nil || !f.isSimple() || isTiny(loop) {
		return nil
	}
	f.divide(body)
	for i, stage := range f.stages {
		ir.Inspect(stage, func(s ir.Stmt) bool { f.read(s, i); return !f.opaque })
	}
	if f.opaque || f.useOf(f.Var, 0).sets > 0 {
		return nil
	}
	f.findValues()
	if slices.ContainsFunc(f.order, f.tiesIterations) {
		return nil
	}
	return f
}

func (f *formula) isSimple() bool {
	t := f.Var.Type
	return t.Category == ir.Integer && t.Kind <= ir.Int64.Kind && !mayBeAnother(f.Var) && (f.Step == nil || ir.IsInt(f.Step, 1))
}

// divide opens the blocks of the body, which have only scalars to declare if it is to be a formula.
func (f *formula) divide(body []ir.Stmt) {
	weight := stageWeight
	ir.Inspect(body, func(s ir.Stmt) bool {
		if is[*ir.Block](s) {
			return true
		}
		if weight >= stageWeight {
			f.stages, weight = append(f.stages, nil), 0
		}
		last := &f.stages[len(f.stages)-1]
		*last = append(*last, s)
		weight += wholeWeight([]ir.Stmt{s})
		return false
	})
}

func (f *formula) useOf(v *ir.Var, stage int) *use {
	u := f.uses[v]
	if u == nil {
		u = &use{own: f.own[v], first: stage, last: stage}
		f.uses[v], f.order = u, append(f.order, v)
	}
	return u
}

func (f *formula) read(s ir.Stmt, stage int) {
	switch s := s.(type) {
	case *ir.Declare:
		f.own[s.Var], f.opaque = true, f.opaque || !isPlainScalar(s.Var)
	case *ir.Assign:
		if v := ir.Root(s.To); v != nil && s.To.Type().IsValue() {
			f.useOf(v, stage).sets++
		} else {
			f.opaque = true
		}
	case *ir.If, *ir.Block:
	default:
		f.opaque = true
	}
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool { f.note(e, stage); return true })
	}})
}

func (f *formula) note(e ir.Expr, stage int) {
	switch e := e.(type) {
	case *ir.VarRef:
		u := f.useOf(e.Var, stage)
		u.whole, u.last = u.whole+1, stage
		f.opaque = f.opaque || mayBeAnother(e.Var) && e.Var.Storage != ir.InArea || e.Var.Is(ir.Volatile|ir.Asynchronous)
	case *ir.Index:
		if base, ok := e.Base.(*ir.VarRef); ok && e.Rank() == 0 {
			u := f.useOf(base.Var, stage)
			u.whole, u.elements = u.whole-1, append(u.elements, e)
		}
	case *ir.Query:
		if object, ok := e.Object.(*ir.VarRef); ok {
			f.useOf(object.Var, stage).whole--
		}
		f.opaque = f.opaque || e.What != ir.ExtentOf && e.What != ir.LowerOf
	case *ir.Component:
		f.opaque = f.opaque || e.Field.Is(ir.IsPointer)
	case *ir.Operation, *ir.Part:
	default:
		f.opaque = f.opaque || !ir.IsConstant(e)
	}
}

func (f *formula) findValues() {
	const mostNodes = 16
	varies := func(e ir.Expr) bool {
		return ir.IsDesignator(e) && (ir.Parent(e) != nil || f.uses[ir.Root(e)].sets > 0 || f.uses[ir.Root(e)].own)
	}
	for _, s := range slices.Concat(f.stages...) {
		v := replacedBy(s)
		if v == nil || v.Type.Category != ir.Integer || !f.uses[v].own || f.uses[v].sets > 1 {
			continue
		}
		if value := f.spelledOut(s.(*ir.Assign).From); weightOf(value) <= mostNodes && !ir.Contains(value, varies) {
			f.values[v] = value
		}
	}
}

func (f *formula) spelledOut(e ir.Expr) ir.Expr {
	return ir.Substitute(e, func(ref *ir.VarRef) ir.Expr { return f.values[ref.Var] })
}

// tiesIterations reports whether an iteration may use what another leaves in v, other than in the same stage.
func (f *formula) tiesIterations(v *ir.Var) bool {
	u := f.uses[v]
	switch {
	case u.own || u.sets == 0:
		return false
	case v.Storage == ir.InArea:
		return true
	case v.Rank() == 0:
		return u.first != u.last || !v.Type.IsValue()
	case u.whole > 0:
		return true
	}
	for d := range v.Rank() {
		first := f.spelledOut(u.elements[0].Subs[d].Index)
		if f.followsIndex(first) && !slices.ContainsFunc(u.elements, func(e *ir.Index) bool { return !ir.SameExpr(first, f.spelledOut(e.Subs[d].Index)) }) {
			return false
		}
	}
	return true
}

// followsIndex reports whether a subscript is the index plus a constant.
func (f *formula) followsIndex(e ir.Expr) bool {
	e, _ = ir.SplitOffset(e)
	if op, ok := e.(*ir.Operation); ok && op.Op == ir.Convert && op.Of.Category == ir.Integer && op.Of.Kind >= f.Var.Type.Kind {
		return f.followsIndex(op.Args[0])
	}
	ref, ok := e.(*ir.VarRef)
	return ok && ref.Var == f.Var
}
