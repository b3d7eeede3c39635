package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
)

// withRanges checks the header of DO CONCURRENT or FORALL, and runs check in the scope of its indices.
func (c *checker) withRanges(h *ast.ConcurrentHeader, word string, check func(ranges []ir.Range)) (ok bool) {
	ok = true
	var ranges []ir.Range
	var indices []*ir.Var
	for _, index := range h.Indices {
		t, typed := c.indexType(h.Type, index.Var)
		if !typed {
			t = c.defaultInteger()
		}
		r := ir.Range{Var: &ir.Var{Name: index.Var.Text, At: index.Var.Span(), Type: t}}
		ok = c.loopBounds(t, []ast.Expr{index.From, index.To, index.Step}, &r.From, &r.To, &r.Step) && typed && ok
		ranges, indices = append(ranges, r), append(indices, r.Var)
	}
	ok = ok && c.checkRectangular(ranges)
	f := &c.unit.flow
	outer := f.concurrent
	f.concurrent = word
	c.nested(func() {
		for _, v := range indices {
			if c.scope.names[v.Name] != nil {
				c.log.Error(v.At, "'%s' is already an index of this %s", v.Name, word)
			}
			c.bind(v.Name, v)
		}
		c.withIndices(func() { check(ranges) }, indices...)
	})
	f.concurrent = outer
	return ok
}

func (c *checker) checkRectangular(ranges []ir.Range) (ok bool) {
	ok = true
	for _, r := range ranges {
		for _, bound := range [...]ir.Expr{r.From, r.To, r.Step} {
			eachVariable(bound, func(v *ir.Var) {
				if ok && slices.ContainsFunc(ranges, func(other ir.Range) bool { return other.Var.Name == v.Name }) {
					c.log.Error(bound.Span(), "a bound cannot use '%s', which is an index of the same header; nest two loops instead", v.Name)
					ok = false
				}
			})
		}
	}
	return ok
}

// locality is what the locality specifiers of DO CONCURRENT ask for.
type locality struct {
	declared   []ir.Stmt
	copies     []ir.Stmt
	reductions []ir.Reduction
	shared     []*ir.Var
}

func (c *checker) doConcurrent(s *ast.DoConcurrent) {
	loop := &ir.Loop{Where: ir.At(s.Span()), Concurrent: true}
	k := &construct{name: s.Name, isLoop: true, concurrent: true}
	var local locality
	ok := c.withRanges(s.Header, "DO CONCURRENT", func(ranges []ir.Range) {
		var mask ir.Expr
		if s.Header.Mask != nil {
			c.repeatedly(func() { mask = c.scalar(s.Header.Mask, ir.Logical, "the mask") })
		}
		for _, spec := range s.Locality {
			c.applyLocality(spec, &local)
		}
		c.enclose(k, func() { loop.Body = slices.Concat(local.declared, local.copies, c.loopBody(k, &s.Construct, s.Body)) })
		if mask != nil {
			loop.Body = []ir.Stmt{&ir.If{Where: loop.Where, Cond: mask, Then: loop.Body}}
		}
		loop.Ranges = ranges
		c.checkDefaultNone(s, loop)
	})
	if !ok {
		return
	}
	loop.OrderForMemory()
	loop.Independent = storesAreDistinct(loop, local)
	if len(local.reductions) > 0 {
		c.emit(&ir.Reduce{Where: loop.Where, Across: ir.AcrossLanes, Items: local.reductions, Body: []ir.Stmt{loop}})
	} else {
		c.emit(loop)
	}
}

// reductionOperators gives the operators of REDUCE, with the categories that each takes.
var reductionOperators = map[string]struct {
	op    ir.Op
	takes []ir.Category
}{
	"operator(+)": {ir.Add, []ir.Category{ir.Integer, ir.Real, ir.Complex}},
	"operator(*)": {ir.Mul, []ir.Category{ir.Integer, ir.Real, ir.Complex}},
	"max":         {ir.Max, []ir.Category{ir.Integer, ir.Real}}, "min": {ir.Min, []ir.Category{ir.Integer, ir.Real}},
	"iand": {ir.And, []ir.Category{ir.Integer}}, "ior": {ir.Or, []ir.Category{ir.Integer}}, "ieor": {ir.Xor, []ir.Category{ir.Integer}},
	"operator(.and.)": {ir.And, []ir.Category{ir.Logical}}, "operator(.or.)": {ir.Or, []ir.Category{ir.Logical}},
	"operator(.eqv.)": {ir.Eqv, []ir.Category{ir.Logical}}, "operator(.neqv.)": {ir.Xor, []ir.Category{ir.Logical}},
}

func (c *checker) applyLocality(spec *ast.Locality, local *locality) {
	for _, name := range spec.Names {
		if c.scope.names[name.Text] != nil {
			c.log.Error(name.Span(), "'%s' is an index of this loop, or already has a locality", name.Text)
			continue
		}
		outer, ok := c.designator(name).(*ir.VarRef)
		switch {
		case !ok:
		case spec.Kind == ast.LocalityShared:
			local.shared = append(local.shared, outer.Var)
		case !c.mayChange(name.Span(), outer, isPointer(outer)):
		case outer.Var.Form == ir.AssumedSize || outer.Var.Form == ir.AssumedRank || outer.Of.Class && !isPointer(outer) ||
			outer.Var.Is(ir.Allocatable) && spec.Kind != ast.LocalityReduce:
			c.log.Error(name.Span(), "'%s' is allocatable, polymorphic or of assumed size or rank, so it cannot be %s", name.Text, spec.Kind)
		case spec.Kind == ast.LocalityReduce:
			c.addReduction(spec.Operator, outer, local)
		default:
			v := localCopy(outer, isPointer(outer))
			c.bind(v.Name, v)
			local.declared = append(local.declared, &ir.Declare{Where: ir.At(v.At), Var: v})
			if spec.Kind == ast.LocalityLocalInit && isPointer(outer) {
				local.copies = append(local.copies, &ir.PointAt{Where: ir.At(v.At), Pointer: ir.Ref(v.At, v), Target: outer})
			} else if spec.Kind == ast.LocalityLocalInit {
				local.copies = append(local.copies, ir.Set(v.At, ir.Ref(v.At, v), outer))
			}
		}
	}
}

func (c *checker) addReduction(operator *ast.GenericSpec, outer *ir.VarRef, local *locality) {
	row := reductionOperators[operator.Name]
	if !slices.Contains(row.takes, outer.Of.Category) {
		c.log.Error(outer.At, "'%s' is %s, which cannot be reduced with %s", outer.Var.Name, outer.Of, operator.Name)
		return
	}
	v := localCopy(outer, false)
	c.bind(v.Name, v)
	local.reductions = append(local.reductions, ir.Reduction{Op: row.op, Shared: outer, Private: v})
}

// localCopy returns a local with the type, length and bounds of outer, or a pointer like it.
func localCopy(outer *ir.VarRef, pointer bool) *ir.Var {
	old := outer.Var
	v := &ir.Var{Name: old.Name, At: outer.At, Type: old.Type, Dims: slices.Clone(old.Dims), Attrs: old.Attrs & ir.Target}
	if pointer {
		v.Form, v.Attrs = old.Form, old.Attrs&(ir.IsPointer|ir.Contiguous|ir.DeferredLen)
	}
	if v.Type.Category == ir.Character && v.Type.Len == ir.Unknown && !v.Is(ir.DeferredLen) {
		v.Len = ir.Ask(ir.LenOf, outer)
	}
	for d := range v.Dims {
		if !pointer && (old.Form != ir.Explicit || isAutomatic(old)) {
			lower := ir.AskDim(ir.LowerOf, outer, d)
			v.Dims[d] = ir.Dim{Lower: lower, Upper: ir.Minus(ir.Plus(lower, ir.AskDim(ir.ExtentOf, outer, d)), ir.I64(1))}
		}
	}
	return v
}

func (c *checker) checkDefaultNone(s *ast.DoConcurrent, loop *ir.Loop) {
	if !slices.ContainsFunc(s.Locality, func(l *ast.Locality) bool { return l.Kind == ast.LocalityDefaultNone }) {
		return
	}
	listed := map[string]bool{}
	for _, spec := range s.Locality {
		for _, name := range spec.Names {
			listed[name.Text] = true
		}
	}
	eachExprIn(loop.Body, func(e ir.Expr) {
		ref, ok := e.(*ir.VarRef)
		if !ok || listed[ref.Var.Name] || ref.Var.Storage == ir.Constant || ref.Of.Category == ir.Procedure {
			return
		}
		if sym := c.find(c.scope.parent, &ast.Name{Text: ref.Var.Name}); sym != nil && sym.Var == ref.Var {
			listed[ref.Var.Name] = true
			c.log.Error(ref.At, "'%s' needs a locality, because of DEFAULT(NONE)", ref.Var.Name)
		}
	})
}

func eachExprIn(list []ir.Stmt, visit func(ir.Expr)) {
	ir.EachExpr(list, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(x ir.Expr) bool {
			visit(x)
			return true
		})
	})
}
