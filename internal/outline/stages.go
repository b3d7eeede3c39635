package outline

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/ir"
)

// stageLanes is how many iterations go through a stage before any starts the next.
const stageLanes = 32

// inStages makes a piece of each stage of the very long innermost loops. Each piece has a loop of its own, which LLVM can vectorize.
// One that mostly sets scalars runs a little faster whole, so it stays so for longer, unless the procedure is to be cut anyway.
func inStages(body []ir.Stmt, cutAnyway bool, log *diag.Log) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		if weight := innermostWeight(s); weight <= mostInLoop || weight <= mostInScalarLoop && !cutAnyway && isMostlyScalar(s) {
			return s
		}
		f := formulaOf(s)
		if f == nil {
			return s
		}
		log.Remark(s.Span(), "this loop is very long, so it runs in %d stages, %d iterations at a time", len(f.stages), stageLanes)
		b := &stager{formula: f, Where: ir.At(s.Span()), stores: map[ir.Type]*store{}, columns: map[*ir.Var]int64{}}
		return b.build(s)
	})
}

// innermostWeight is 0 for any statement but an innermost loop.
func innermostWeight(loop ir.Stmt) int {
	innermost := isLoop(loop)
	ir.Inspect([]ir.Stmt{loop}, func(s ir.Stmt) bool {
		innermost = innermost && (s == loop || !isLoop(s))
		return innermost
	})
	if !innermost {
		return 0
	}
	return wholeWeight([]ir.Stmt{loop})
}

type stager struct {
	*formula
	ir.Where
	first, last *ir.VarRef // indices of the present block of iterations
	// A scalar that passes from one stage to another has a column of the store for its type.
	stores   map[ir.Type]*store
	columns  map[*ir.Var]int64
	declares []ir.Stmt
}

type store struct {
	array   *ir.Var
	columns int64
	free    []int64
}

func (b *stager) build(loop ir.Stmt) ir.Stmt {
	t := b.Var.Type
	from, to := b.variable(&b.declares, ir.As(ir.Int64, b.From)), b.variable(&b.declares, ir.As(ir.Int64, b.To))
	b.assignColumns()
	block := ir.Ref(b.At, ir.Temp("block", ir.Int64))
	blocks := &ir.Loop{Where: b.Where, Ranges: append(slices.Clone(b.outer), ir.Range{Var: block.Var, From: ir.I64(0), To: ir.Binary(ir.Div, ir.Minus(to, from), ir.I64(stageLanes))})}
	start := b.variable(&blocks.Body, ir.Plus(from, ir.Times(block, ir.I64(stageLanes))))
	b.first = b.variable(&blocks.Body, ir.As(t, start))
	b.last = b.variable(&blocks.Body, ir.As(t, ir.Plus(start, ir.Binary(ir.Min, ir.I64(stageLanes-1), ir.Minus(to, start)))))
	for i := range b.stages {
		blocks.Body = append(blocks.Body, &ir.Outline{Where: b.Where, Piece: true, Body: []ir.Stmt{b.stage(i)}})
	}
	runs := &ir.If{Where: b.Where, Cond: ir.Binary(ir.LessEqual, from, to), Then: []ir.Stmt{blocks}}
	if do, ok := loop.(*ir.Do); ok {
		runs.Then = append(runs.Then, ir.Set(b.At, do.Var, ir.As(t, ir.Plus(to, ir.I64(1)))))
		runs.Else = []ir.Stmt{ir.Set(b.At, do.Var, ir.As(t, from))}
	}
	return &ir.Block{Where: b.Where, Body: append(b.declares, runs)}
}

func (b *stager) variable(list *[]ir.Stmt, value ir.Expr) *ir.VarRef {
	v := ir.Ref(b.At, ir.Temp("v", value.Type()))
	*list = append(*list, &ir.Declare{Where: b.Where, Var: v.Var}, ir.Set(b.At, v, value))
	return v
}

// assignColumns gives a column to another scalar after the last stage that needs it, so that the stores stay in the cache.
func (b *stager) assignColumns() {
	starts, ends := make([][]*ir.Var, len(b.stages)), make([][]*ir.Var, len(b.stages))
	for _, v := range b.order {
		if u := b.uses[v]; u.own && u.first < u.last && b.values[v] == nil {
			starts[u.first], ends[u.last] = append(starts[u.first], v), append(ends[u.last], v)
		}
	}
	var types []ir.Type
	for i := range b.stages {
		for _, v := range starts[i] {
			s := b.stores[v.Type]
			if s == nil {
				s = &store{}
				b.stores[v.Type], types = s, append(types, v.Type)
			}
			if len(s.free) == 0 {
				s.columns++
				s.free = append(s.free, s.columns)
			}
			b.columns[v], s.free = s.free[0], s.free[1:]
		}
		for _, v := range ends[i] {
			b.stores[v.Type].free = append(b.stores[v.Type].free, b.columns[v])
		}
	}
	for _, t := range types {
		s := b.stores[t]
		s.array = ir.Temp("passed", t, ir.I64(stageLanes), ir.I64(s.columns))
		b.declares = append(b.declares, &ir.Declare{Where: b.Where, Var: s.array})
	}
}

// stage returns the loop of stage number n, which has its own copies of the scalars.
func (b *stager) stage(n int) ir.Stmt {
	index := ir.Ref(b.At, ir.Temp(b.Var.Name, b.Var.Type))
	lane := ir.Plus(ir.Minus(ir.As(ir.Int64, index), ir.As(ir.Int64, b.first)), ir.I64(1))
	kept := func(v *ir.Var) ir.Expr {
		return ir.Element(ir.Ref(b.At, b.stores[v.Type].array), lane, ir.I64(b.columns[v]))
	}
	list, lastSet := b.trimmed(b.stages[n])
	var body []ir.Stmt
	copies := map[*ir.Var]ir.Expr{b.Var: index}
	copyOf := func(ref *ir.VarRef) ir.Expr {
		v := ref.Var
		if u := b.uses[v]; u.own && copies[v] == nil {
			twin := *v
			copies[v], body = ir.Ref(b.At, &twin), append(body, &ir.Declare{Where: b.Where, Var: &twin})
			if u.first < n {
				body = append(body, ir.Set(b.At, copies[v], kept(v)))
			}
		}
		return copies[v]
	}
	for i, s := range list {
		ir.EachExpr([]ir.Stmt{s}, func(e *ir.Expr) { *e = ir.Substitute(b.spelledOut(*e), copyOf) })
		body = append(body, s)
		for _, v := range lastSet[i] {
			if b.uses[v].last > n {
				body = append(body, ir.Set(s.Span(), kept(v), copies[v]))
			}
		}
	}
	return &ir.Loop{Where: b.Where, Ranges: []ir.Range{{Var: index.Var, From: b.first, To: b.last}}, Independent: true, Advice: b.advice, Body: body}
}

// trimmed returns a stage without its declarations and the statements that set values, and for each statement the scalars that it is the last to set.
func (b *stager) trimmed(stage []ir.Stmt) (list []ir.Stmt, lastSet [][]*ir.Var) {
	var trim func(*[]ir.Stmt)
	trim = func(list *[]ir.Stmt) {
		*list = slices.DeleteFunc(*list, func(s ir.Stmt) bool {
			ir.Parts(s, ir.Visitor{List: trim})
			return is[*ir.Declare](s) || b.values[replacedBy(s)] != nil
		})
	}
	trim(&stage)
	lastSet = make([][]*ir.Var, len(stage))
	seen := map[*ir.Var]bool{}
	for i := range slices.Backward(stage) {
		for set := range ir.All[*ir.Assign](stage[i : i+1]) {
			if v := ir.Root(set.To); b.uses[v].own && !seen[v] {
				seen[v], lastSet[i] = true, append(lastSet[i], v)
			}
		}
	}
	return stage, lastSet
}
