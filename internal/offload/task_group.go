package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// A task reduction has an accumulator, which the runtime finds by the address of the item or of
// any private copy of it. Each task that takes part adds its own copy to that under a lock.

func (p *pass) ompTaskgroup(d *ir.Directive, ctx context) []ir.Stmt {
	var items []ir.Reduction
	for c, item := range d.Items(directive.OMPTaskReduction) {
		if v, shared := p.dataCopy(item, d.Body, new(renaming)); v != nil {
			items = append(items, reductionOf(c, shared, v))
		}
	}
	return taskgroup(d, items, p.list(d.Body, ctx))
}

// taskgroup waits for the tasks that body makes. The Private of each item is its accumulator.
func taskgroup(d *ir.Directive, items []ir.Reduction, body []ir.Stmt) []ir.Stmt {
	var list []ir.Stmt
	for _, item := range items {
		publish(&list, item.Shared, ir.Ask(ir.AddressOf, ir.Ref(d.At, item.Private)))
	}
	list = append(list, taskStmt(d.At, "group_begin"), block(d.At, body...), taskStmt(d.At, "group_end"))
	return reduce(d, ir.AcrossLanes, items, list)
}

// publish lets tasks find an accumulator by the address of item, for the rest of the list.
func publish(list *[]ir.Stmt, item, accumulator ir.Expr) {
	at := item.Span()
	entry := temporary(list, "published", taskCall(at, "publish", ir.Pointer, ir.Ask(ir.AddressOf, item), accumulator))
	*list = append(*list, &ir.Defer{Where: ir.At(at), Body: stmts(taskStmt(at, "withdraw", entry))})
}

func twin(v *ir.Var) *ir.Var {
	other := *v
	other.Dims = slices.Clone(v.Dims)
	return &other
}

// admitTasks lets the tasks that body makes take part in the reductions of a construct with the task modifier.
func admitTasks(d *ir.Directive, items []ir.Reduction, body []ir.Stmt) []ir.Stmt {
	inner := slices.Clone(items)
	for i, item := range items {
		inner[i].Shared, inner[i].Private = ir.Ref(d.At, item.Private), twin(item.Private)
	}
	return taskgroup(d, inner, body)
}

// findAccumulators has the creator of a task look up those of its in_reduction clauses.
func findAccumulators(d *ir.Directive, env *environment) (addresses []ir.Expr) {
	for _, item := range d.Items(directive.OMPInReduction) {
		at := item.Span()
		addresses = append(addresses, env.pass(taskCall(at, "accumulator", ir.Pointer, ir.SiteOf(at), ir.Ask(ir.AddressOf, item))))
	}
	return addresses
}

// participate runs the body of a task with its copies of the items. If it spawns, other tasks may name those copies.
func participate(d *ir.Directive, items []ir.Reduction, accumulators []ir.Expr, spawns bool, body []ir.Stmt) []ir.Stmt {
	if len(items) == 0 {
		return body
	}
	var declarations, rebinds, inside []ir.Stmt
	places := placeReductions(d, items, nil)
	for i := range items {
		view := twin(items[i].Private)
		items[i].Shared = ir.Ref(d.At, view)
		declarations = append(declarations, declare(d.At, view))
		rebinds = append(rebinds, &ir.Rebind{Where: d.Where, Var: view, Address: accumulators[i]})
		if spawns {
			publish(&inside, ir.Ref(d.At, items[i].Private), accumulators[i])
		}
	}
	work := stmts(block(d.At, slices.Concat(places, inside, stmts(block(d.At, body...)))...), taskStmt(d.At, "lock"))
	return append(declarations, block(d.At, slices.Concat(rebinds, reduce(d, ir.AcrossLanes, items, work), stmts(taskStmt(d.At, "unlock")))...))
}

// tasksPerThread is how many tasks a taskloop makes by default: enough to even out unequal iterations.
const tasksPerThread = 8

// ompTaskloop rewrites d as a loop that makes a task for each chunk of d's outermost loop.
func (p *pass) ompTaskloop(d *ir.Directive, ctx context) []ir.Stmt {
	if !p.checkLoops(d) {
		return nil
	}
	var before, bounds []ir.Stmt
	for _, c := range d.Clauses {
		if slices.Contains(clauseKinds{directive.OMPIf, directive.OMPFinal, directive.OMPPriority}, c.Kind) {
			c.Args[0] = save(&before, "setting", c.Args[0])
		}
	}
	loop, _ := p.governed(d.Body)
	from, to, step := limitsOf(loop)
	first, last := save(&before, "from", *from), save(&before, "to", *to)
	*step = save(&before, "step", *step)
	trips := temporary(&before, "trips", ir.TripCount(first, last, *step))
	count, boundary := chunksOf(d, trips, &before)
	chunk := temporary(&before, "chunk", ir.I64(0))
	*from = temporary(&bounds, "from", indexAfter(first, *step, boundary(ir.Minus(chunk, ir.I64(1)))))
	*to = temporary(&bounds, "to", indexAfter(first, *step, ir.Minus(boundary(chunk), ir.I64(1))))
	isLast := temporary(&bounds, "last", ir.Binary(ir.Equal, chunk, count))

	task := p.chunkTask(d, isLast)
	addClause(task, directive.OMPFirstprivate, slices.DeleteFunc([]ir.Expr{*from, *to, *step, isLast}, func(e ir.Expr) bool { return wholeVar(e) == nil })...)
	spawn := stmts(&ir.Do{Where: d.Where, Var: chunk, From: ir.I64(1), To: count, Body: append(bounds, task)})
	if !d.Has(directive.OMPNogroup) {
		group := wrapper("taskgroup", d, spawn)
		for _, c := range d.Clauses {
			if c.Kind == directive.OMPReduction {
				group.Clauses = append(group.Clauses, sameAs(c, directive.OMPTaskReduction))
				task.Clauses = append(task.Clauses, sameAs(c, directive.OMPInReduction))
			}
		}
		spawn = stmts(group)
	}
	p.log.Remark(d.At, "the loop is shared among tasks")
	return append(before, p.list(spawn, ctx)...)
}

// sameAs returns a copy of c that is of another kind.
func sameAs(c *ir.Clause, kind directive.ClauseKind) *ir.Clause {
	other := *c
	other.Kind, other.Args = kind, slices.Clone(c.Args)
	return &other
}

func limitsOf(loop ir.Stmt) (from, to, step *ir.Expr) {
	if do, ok := loop.(*ir.Do); ok {
		return &do.From, &do.To, &do.Step
	}
	r := &loop.(*ir.Loop).Ranges[0]
	return &r.From, &r.To, &r.Step
}

// chunksOf returns how many tasks share a taskloop's iterations, and how many of those the first k tasks get.
func chunksOf(d *ir.Directive, trips ir.Expr, before *[]ir.Stmt) (count ir.Expr, boundary func(k ir.Expr) ir.Expr) {
	one := ir.I64(1)
	wanted := argAs(ir.Int64, d, directive.OMPNumTasks)
	switch grain := argAs(ir.Int64, d, directive.OMPGrainsize); {
	case d.Has(directive.OMPLinear):
		wanted = one
	case d.Clause(directive.OMPGrainsize).Modified("strict"):
		grain = save(before, "grain", ir.Binary(ir.Max, grain, one))
		return temporary(before, "tasks", ir.TripCount(one, trips, grain)), func(k ir.Expr) ir.Expr { return ir.Binary(ir.Min, ir.Times(k, grain), trips) }
	case grain != nil:
		wanted = ir.Binary(ir.Div, trips, ir.Binary(ir.Max, grain, one))
	case wanted == nil && hasEqualIterations(d):
		wanted = ir.As(ir.Int64, ir.Runtime(d.At, "omp_get_num_threads", ir.Int32))
	case wanted == nil:
		wanted = ir.Times(ir.As(ir.Int64, ir.Runtime(d.At, "omp_get_num_threads", ir.Int32)), ir.I64(tasksPerThread))
	}
	count = temporary(before, "tasks", ir.Binary(ir.Min, ir.Binary(ir.Max, wanted, one), trips))
	return count, func(k ir.Expr) ir.Expr {
		return ir.Plus(ir.Times(k, ir.Binary(ir.Div, trips, count)), ir.Binary(ir.Min, k, ir.Binary(ir.Rem, trips, count)))
	}
}

// hasEqualIterations reports whether the body of d's loop only assigns, and calls nothing.
func hasEqualIterations(d *ir.Directive) bool {
	loops := 0
	for s := range ir.All[ir.Stmt](d.Body) {
		switch s.(type) {
		case *ir.Assign, *ir.Block, *ir.Label, *ir.Declare:
		case *ir.Do, *ir.Loop:
			loops++
		default:
			return false
		}
	}
	return loops == 1 && len(callsIn(d.Body)) == 0
}

// chunkTask puts the taskloop d in a task, and leaves of it a loop that one thread runs.
func (p *pass) chunkTask(d *ir.Directive, isLast ir.Expr) *ir.Directive {
	kinds := clauseKinds{directive.OMPShared, directive.OMPDefault, directive.OMPFinal, directive.OMPPriority, directive.OMPInReduction}
	listed, kept := named(d, ompAttributes...), named(d, lastClauses...)
	rereads := false
	for v := range named(d, directive.OMPFirstprivate) {
		rereads = rereads || kept[v]
	}
	if !rereads {
		kinds = append(kinds, directive.OMPFirstprivate)
	}
	task := wrapper("task", d, stmts(d), kinds...)
	var deferred ir.Expr
	switch {
	case rereads:
		deferred = ir.Truth(false) // the last chunk must not overtake one that reads the original
	case !d.Has(directive.OMPNogroup) && !p.opts.GPU:
		deferred = ir.Negate(isLast) // the creator would only wait
	}
	for _, index := range p.indices(d) {
		if kind := directive.OMPLastprivate; !listed[index] {
			if !finishesIndices(d) || d.Has(directive.OMPNogroup) {
				kind = directive.OMPPrivate
			}
			addClause(d, kind, ir.Ref(d.At, index))
		}
	}
	for _, c := range d.Clauses {
		switch {
		case c.Kind == directive.OMPIf && !c.Modified("simd"):
			deferred = both(deferred, ir.As(ir.Bool, c.Args[0]))
		case slices.Contains(lastClauses, c.Kind):
			c.Only = isLast
			addClause(task, directive.OMPShared, slices.Clone(c.Args)...)
		}
	}
	if deferred != nil {
		addClause(task, directive.OMPIf, deferred)
	}
	def := *d.Def
	def.Leaves = append(leaves{directive.LeafOMPDo}, def.Leaves[1:]...)
	d.Def = &def
	dropClauses(d, directive.OMPGrainsize, directive.OMPNumTasks)
	if !finishesIndices(d) {
		dropClauses(d, directive.OMPIf)
	}
	return task
}
