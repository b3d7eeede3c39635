package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// taskCall calls the runtime's part of tasking. Any task may run meanwhile, so this is no Library call.
func taskCall(at source.Span, name string, result ir.Type, args ...ir.Expr) *ir.Call {
	call := ir.Runtime(at, "ferry_task_"+name, result, args...)
	call.Iface().Attrs &^= ir.Library
	return call
}

func taskStmt(at source.Span, name string, args ...ir.Expr) ir.Stmt {
	return &ir.CallStmt{Where: ir.At(at), Call: taskCall(at, name, ir.Type{}, args...)}
}

// asFlag returns a condition, or else a default, as the Int32 that C takes.
func asFlag(cond ir.Expr, byDefault bool) ir.Expr {
	if cond == nil {
		cond = ir.Truth(byDefault)
	}
	return ir.Pick(cond, i32(1), i32(0))
}

// ompTask hands a task to libomp, which runs it at once unless the team has other threads.
func (p *pass) ompTask(d *ir.Directive, ctx context, beforeStart ...ir.Stmt) []ir.Stmt {
	if p.opts.GPU && !p.mayBeHeldUp(d) && !containsDirective(d.Body, directive.LeafOMPTarget) {
		return p.immediateTask(d, ctx)
	}
	var list []ir.Stmt
	deferred := save(&list, "deferred", asFlag(argAs(ir.Bool, d, directive.OMPIf), true))
	final := save(&list, "final", asFlag(argAs(ir.Bool, d, directive.OMPFinal), false))
	priority := save(&list, "priority", orElse(argAs(ir.Int32, d, directive.OMPPriority), i32(0)))
	event := d.Arg(directive.OMPDetach)
	dependences := listDependences(d)
	if p.opts.GPU {
		dependences = eachDependence(d, "ferry_omp_task_needs")
	}
	p.taskDefaults(d, ctx)

	env := newEnvironment(d.At)
	accumulators := findAccumulators(d, env)
	env.takeFirstprivates(d)
	ctx.threads, ctx.region, ctx.work, ctx.task = oneThread, nil, nil, &ir.Label{Where: d.Where, Name: "cancelled"}
	body := env.open(p.taskBody(d, accumulators, ctx))

	list = append(list, &ir.Exclusive{Where: d.Where, Kind: ir.AsTask, Body: body}, declare(d.At, env.outer.Var))
	list = append(list, ir.Set(d.At, env.outer, taskCall(d.At, "create", ir.Pointer, final, priority, asFlag(nil, event != nil), env.size())))
	if event != nil {
		list = append(list, ir.Set(d.At, event, taskCall(d.At, "event", event.Type(), env.outer)))
	}
	return slices.Concat(list, env.pack, dependences, beforeStart, stmts(taskStmt(d.At, "start", env.outer, deferred)))
}

func (p *pass) taskBody(d *ir.Directive, accumulators []ir.Expr, ctx context) []ir.Stmt {
	copies, items := p.privatize(d), p.reductionsIn(d, directive.OMPInReduction)
	spawns := containsDirective(d.Body, tasking...) || containsDirective(d.Body, directive.LeafOMPTarget) || p.usageOf(d.Body).calls
	body := stmts(block(d.At, p.list(d.Body, ctx)...), ctx.task)
	if accumulators == nil {
		body = reduce(d, ir.AcrossLanes, items, placeReductions(d, items, body))
	} else if len(items) == len(accumulators) {
		body = participate(d, items, accumulators, spawns, body)
	}
	return append(copies.setup, body...)
}

// taskDefaults makes firstprivate what the threads around a task do not share (OpenMP 5.2 5.1.1).
func (p *pass) taskDefaults(d *ir.Directive, ctx context) {
	if event := d.Arg(directive.OMPDetach); event != nil {
		addClause(d, directive.OMPFirstprivate, event)
	}
	if d.Has(directive.OMPDefault) {
		return
	}
	s := p.scanner()
	for _, item := range d.Items(directive.OMPInReduction) {
		accessor(s.record).subscripts(item)
	}
	s.list(d.Body)
	listed := named(d, ompAttributes...)
	for _, u := range s.vars {
		if !listed[u.v] && !alwaysShared(u.v) && (u.needsData() || u.v.IsIndirect()) && !p.teamShares(u.v, ctx) {
			p.log.Remark(d.At, "'%s' is firstprivate", u.v.Name)
			addClause(d, directive.OMPFirstprivate, ir.Ref(d.At, u.v))
		}
	}
}

// teamShares reports whether all threads of the team mean one variable by v.
func (p *pass) teamShares(v *ir.Var, ctx context) bool {
	switch {
	case v.IsStatic():
		return true
	case ctx.shared != nil:
		return ctx.shared.of[v] != nil
	case p.proc.Is(ir.Main):
		return slices.ContainsFunc(p.proc.Body, func(s ir.Stmt) bool {
			declaration, ok := s.(*ir.Declare)
			return ok && declaration.Var == v
		})
	}
	return p.proc.Host != nil && v.Is(ir.Shared)
}

// wrapper returns a directive that the compiler puts around body, and gives it those of d's clauses that are of the kinds.
func wrapper(name string, d *ir.Directive, body []ir.Stmt, kinds ...directive.ClauseKind) *ir.Directive {
	outer := &ir.Directive{Where: d.Where, Def: directive.Lookup(directive.OpenMP, name), Body: body}
	for _, c := range d.Clauses {
		if slices.Contains(kinds, c.Kind) {
			outer.Clauses = append(outer.Clauses, c)
		}
	}
	dropClauses(d, kinds...)
	return outer
}

// targetTask lowers a target directive that has dependences, may be deferred, or joins a task reduction.
func (p *pass) targetTask(d *ir.Directive, ctx context) []ir.Stmt {
	if !d.Has(directive.OMPNowait, directive.OMPInReduction) {
		waits := awaitDependences(d)
		dropClauses(d, directive.OMPDepend)
		return append(waits, p.omp(d, ctx)...)
	}
	for _, item := range d.Items(directive.OMPInReduction) {
		addClause(d, directive.OMPMap, item).Modifiers = []string{"always", "tofrom"}
	}
	offer := offerToQueue(d)
	task := wrapper("task", d, stmts(d), directive.OMPDepend, directive.OMPInReduction)
	addClause(task, directive.OMPDefault).Keyword = "shared"
	addClause(task, directive.OMPIf, ir.Truth(d.Has(directive.OMPNowait)))
	dropClauses(d, directive.OMPNowait)
	mapped := named(d, directive.OMPMap, directive.OMPTo, directive.OMPFrom, directive.OMPHasDeviceAddr)
	copied := named(d, directive.OMPFirstprivate, directive.OMPIsDevicePtr)
	// What the region takes by value is read when the directive is met (OpenMP 5.2 13.8).
	for _, u := range p.usageOf(task.Body).vars {
		v, behavior := u.v, defaultmapFor(d, u.v)
		switch {
		case v.Is(ir.OnDevice | ir.Linked | ir.ThreadLocal):
		case v.Is(ir.IsPointer) && v.Storage != ir.Dummy,
			copied[v] && (isCPointer(ir.Ref(d.At, v)) || !named(d, directive.OMPIsDevicePtr)[v]),
			isScalar(v) && !mapped[v] && (behavior == "firstprivate" || behavior == "default" && !v.Is(ir.Target)):
			addClause(task, directive.OMPFirstprivate, ir.Ref(d.At, v))
		}
	}
	return p.ompTask(task, ctx, offer...)
}

// offerToQueue tells the runtime that the next task is only work for a device, if that can be known before it runs.
func offerToQueue(d *ir.Directive) []ir.Stmt {
	if !d.Has(directive.OMPNowait) || d.Has(directive.OMPInReduction) || d.Clause(directive.OMPDevice).Modified("ancestor") {
		return nil
	}
	kind := abi.UsesData
	if d.Def.Has(directive.LeafOMPTargetEnterData) {
		kind = abi.EntersData
	} else if d.Def.Has(directive.LeafOMPTargetExitData) {
		kind = abi.ExitsData
	}
	device, cond := orElse(argAs(ir.Int32, d, directive.OMPDevice), i32(int64(abi.DefaultOMPDevice))), ir.Expr(ir.Truth(true))
	for _, value := range d.Items(directive.OMPIf) {
		cond = both(cond, ir.As(ir.Bool, value))
	}
	if ir.Contains(device, isImpureCall) || ir.Contains(cond, isImpureCall) {
		return nil
	}
	return when(d.At, cond, ir.RuntimeStmt(d.At, "ferry_task_target", i32(int64(kind)), device))
}

// ompTaskwait waits for the children of the running task, or for those that its dependences name.
func (p *pass) ompTaskwait(d *ir.Directive, ctx context) []ir.Stmt {
	switch {
	case !d.Has(directive.OMPDepend):
		return stmts(taskStmt(d.At, "wait"))
	case d.Has(directive.OMPNowait):
		return p.ompTask(wrapper("task", d, nil, directive.OMPDepend), ctx)
	}
	return awaitDependences(d)
}
