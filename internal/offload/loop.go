package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// governed returns the one loop that list consists of: a Do, or the Loop of a DO CONCURRENT. It returns nil if there is
// none. The loop is alone if no other statement stands beside it, other than labels that nothing jumps to.
func (p *pass) governed(list []ir.Stmt) (loop ir.Stmt, alone bool) {
	alone = true
	for _, s := range list {
		var inner ir.Stmt
		switch s := s.(type) {
		case *ir.Do, *ir.Loop:
			inner = s
		case *ir.Block:
			var whole bool
			inner, whole = p.governed(s.Body)
			alone = alone && (whole || len(s.Body) == 0)
		case *ir.Label:
			alone = alone && !p.targeted[s]
		default:
			alone = false
		}
		if inner != nil && loop != nil {
			return nil, false
		}
		if inner != nil {
			loop = inner
		}
	}
	return loop, alone && loop != nil
}

// depthOf returns how many loops d governs.
func depthOf(d *ir.Directive) int {
	depth := int64(1)
	for _, kind := range [...]directive.ClauseKind{directive.ACCCollapse, directive.OMPCollapse} {
		if n, ok := ir.IntValue(d.Arg(kind)); ok {
			depth = n
		}
	}
	if tile := d.Clause(directive.ACCTile); tile != nil {
		depth = max(depth, int64(len(tile.Args)))
	}
	return int(depth)
}

// indices returns the DO variables of the loops that d governs, if it is a loop directive.
func (p *pass) indices(d *ir.Directive) (vars []*ir.Var) {
	if d.Def.Association != directive.Loop || isSequential(d) {
		return nil
	}
	body := d.Body
	for range depthOf(d) {
		loop, _ := p.governed(body)
		do, ok := loop.(*ir.Do)
		if !ok || wholeVar(do.Var) == nil {
			break
		}
		vars, body = append(vars, wholeVar(do.Var)), do.Body
	}
	return vars
}

func isSequential(d *ir.Directive) bool { return d.Has(directive.ACCSeq) }

// nest is the part of a loop nest whose iterations can be shared.
type nest struct {
	*ir.Loop
	indices []*ir.Var // the DO variable that each range replaces; nil for those of DO CONCURRENT
}

// formNest replaces the loops that d governs by one Loop. Only the outer, rectangular and perfectly
// nested ones become its ranges. It returns nil after reporting a mistake.
func (p *pass) formNest(d *ir.Directive) *nest {
	outermost, _ := p.governed(d.Body)
	if !p.checkLoops(d) {
		return nil
	}
	n := &nest{Loop: &ir.Loop{Where: ir.At(outermost.Span())}}
	var r renaming
	for loop, alone := outermost, true; alone && len(n.Ranges) < depthOf(d) && n.extend(loop, &r); {
		loop, alone = p.governed(n.Body)
	}
	if len(n.Ranges) < depthOf(d) {
		p.log.Remark(d.At, "only %d of the %d loops are shared: the rest are not rectangular or not perfectly nested", len(n.Ranges), depthOf(d))
		if d.Has(directive.OMPOrdered, directive.OMPLinear) {
			p.log.Unsupported(d.At, "ordered or linear on a nest that is not rectangular and perfect")
		}
	}
	r.apply(n.Body)
	replaceLoop(d.Body, outermost, n.Loop)
	return n
}

func replaceLoop(list []ir.Stmt, old, replacement ir.Stmt) {
	for i, s := range list {
		switch {
		case s == old:
			list[i] = replacement
		case !isLoop(s):
			ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { replaceLoop(*l, old, replacement) }})
		}
	}
}

// checkLoops reports whether d has as many counted loops as it governs.
func (p *pass) checkLoops(d *ir.Directive) bool {
	body := d.Body
	for found := 0; found < depthOf(d); {
		loop, _ := p.governed(body)
		switch loop := loop.(type) {
		case *ir.Do:
			found, body = found+1, loop.Body
		case *ir.Loop:
			found, body = found+len(loop.Ranges), loop.Body
		default:
			if found == 0 {
				p.log.Error(d.At, "%s must be followed by a counted DO loop", d.Def)
			} else {
				p.log.Error(d.At, "%s needs %d nested loops, but has %d", d.Def, depthOf(d), found)
			}
			return false
		}
	}
	return true
}

// extend adds a loop to the nest, unless its bounds depend on the nest's indices.
func (n *nest) extend(loop ir.Stmt, r *renaming) bool {
	rectangular := true
	ir.Parts(loop, ir.Visitor{Expr: func(e *ir.Expr) {
		for i, index := range n.indices {
			rectangular = rectangular && !ir.Uses(*e, index) && !ir.Uses(*e, n.Ranges[i].Var)
		}
	}})
	if !rectangular {
		return false
	}
	switch loop := loop.(type) {
	case *ir.Do:
		original := wholeVar(loop.Var)
		index := &ir.Var{Name: original.Name, At: original.At, Type: original.Type}
		r.add(loop.Var, index)
		n.Ranges = append(n.Ranges, ir.Range{Var: index, From: loop.From, To: loop.To, Step: loop.Step})
		n.indices, n.Body = append(n.indices, original), loop.Body
	case *ir.Loop:
		n.Ranges = append(n.Ranges, loop.Ranges...)
		n.indices, n.Body = append(n.indices, make([]*ir.Var, len(loop.Ranges))...), loop.Body
	}
	return true
}

// reorder makes innermost the loop that runs along memory, and reports whether it did. The nest stays as it
// is if its innermost index is anywhere a first subscript, or if the other loop is known to be short.
func (n *nest) reorder() bool {
	sorted, last := ir.Loop{Ranges: slices.Clone(n.Ranges), Body: n.Body}, len(n.Ranges)-1
	sorted.OrderForMemory()
	inner := sorted.Ranges[last]
	trips, known := ir.IntValue(ir.TripCount(inner.From, inner.To, inner.Step))
	if inner.Var == n.Ranges[last].Var || known && trips < fewTrips || n.leads(n.Ranges[last].Var) || !n.leads(inner.Var) {
		return false
	}
	n.Ranges = sorted.Ranges
	return true
}

// fewTrips is too short a loop to fill the vector lanes.
const fewTrips = 8

// leads reports whether an index is in the first of several subscripts somewhere.
func (n *nest) leads(index *ir.Var) (found bool) {
	ir.EachExpr(n.Body, func(e *ir.Expr) {
		found = found || ir.Contains(*e, func(x ir.Expr) bool {
			element, ok := x.(*ir.Index)
			return ok && len(element.Subs) > 1 && ir.Uses(element.Subs[0].Index, index)
		})
	})
	return found
}

// ordinal returns the number of the running iteration, counted from 0.
func (n *nest) ordinal() ir.Expr {
	var result ir.Expr = ir.I64(0)
	for _, r := range n.Ranges {
		place := ir.Minus(ir.As(ir.Int64, ir.Ref(n.At, r.Var)), ir.As(ir.Int64, r.From))
		if r.Step != nil {
			place = ir.Binary(ir.Div, place, ir.As(ir.Int64, r.Step))
		}
		result = ir.Plus(ir.Times(result, ir.TripCount(r.From, r.To, r.Step)), place)
	}
	return result
}

// finalValue returns what a DO variable would hold after its loop.
func finalValue(r ir.Range) ir.Expr {
	return indexAfter(r.From, r.Step, ir.TripCount(r.From, r.To, r.Step))
}

// sharing says how the iterations of a loop directive are shared.
type sharing struct {
	levels      ir.Level
	independent bool
	inLanes     bool           // the program says that even one member's iterations may run at once
	anyOrder    bool           // nothing depends on who runs which iteration
	configure   func(*ir.Loop) // may be nil
}

// shareLoop turns a loop directive into a Loop with its private copies and reductions. Nobody waits at the end.
func (p *pass) shareLoop(d *ir.Directive, how sharing, ctx context) []ir.Stmt {
	indices := p.indices(d)
	n := p.formNest(d)
	if n == nil {
		return nil
	}
	n.Levels = how.levels
	n.Independent = how.independent && !containsDirective(n.Body, directive.LeafACCAtomic, directive.LeafOMPAtomic, directive.LeafOMPOrdered)
	listed := named(d, copyingClauses...)
	for _, index := range indices {
		if !listed[index] && !slices.Contains(n.indices, index) {
			addClause(d, directive.OMPPrivate, ir.Ref(d.At, index))
		}
	}
	copies := p.privatize(d, slices.DeleteFunc(slices.Clone(n.indices), func(v *ir.Var) bool { return v == nil })...)
	setup := copies.setup
	n.stepLinearVars(d, copies, &setup)
	finish := append(copies.copyBack(d.At), n.finishIndices(d, &setup)...)
	if copies.readsWhatItWrites() && how.levels&ir.AcrossThreads != 0 {
		setup = append(setup, &ir.Barrier{Where: d.Where})
	}
	var ranLast ir.Expr
	if len(finish) > 0 {
		ranLast = n.trackLast(&setup)
	}
	for c := range d.Items(lastClauses...) {
		ranLast = both(c.Only, ranLast)
		break
	}
	across, items := p.loopReductions(d, how.levels, ctx)
	if how.anyOrder && n.Independent && !hasInscan(d) && !d.Has(lastClauses...) && n.reorder() {
		p.log.Remark(d.At, "the collapsed loops are reordered, so that '%s' runs along memory", n.Ranges[len(n.Ranges)-1].Var.Name)
	}
	n.Independent = n.Independent && (how.inLanes || !p.reusesOwnStorage(n, ctx))
	if how.configure != nil {
		how.configure(n.Loop)
	}
	if hasInscan(d) {
		replaceLoop(d.Body, n.Loop, p.asScan(d, n, items, ctx))
		items = nil
	} else {
		n.Body = p.list(n.Body, ctx)
	}
	finish = append(when(d.At, ranLast, finish...), p.copyLatest(d, n, copies, ctx, &setup)...)
	return slices.Concat(setup, reduceAround(d, across, items, stmts(block(d.At, d.Body...))), finish)
}

// copyLatest gives each conditional lastprivate variable the value from the latest iteration that assigned to it.
// The body has been lowered. It returns what follows the loop.
func (p *pass) copyLatest(d *ir.Directive, n *nest, copies *privates, ctx context, setup *[]ir.Stmt) (finish []ir.Stmt) {
	for c, item := range d.Items(directive.OMPLastprivate) {
		private := copies.replacement(item)
		if !c.Modified("conditional") || private == nil {
			continue
		}
		if n.Levels&ir.AcrossTeams != 0 && (ctx.league == nil || ctx.league.several) || hasInscan(d) || c.Only != nil {
			p.log.Unsupported(c.At, "a conditional lastprivate variable on a scan, or on a loop that teams or tasks share,")
		}
		latest := temporary(setup, "latest", ir.I64(0))
		private.Attrs |= ir.LastPrivate
		ir.Root(latest).Attrs |= ir.LastPrivate
		ir.Replace(n.Body, func(s ir.Stmt) ir.Stmt {
			if a, ok := s.(*ir.Assign); ok && ir.Root(a.To) == private {
				return block(a.At, a, ir.Set(a.At, latest, ir.Plus(n.ordinal(), ir.I64(1))))
			}
			return s
		})
		copyBack := ir.Set(c.At, item, ir.Ref(c.At, private))
		if n.Levels&ir.AcrossThreads == 0 {
			finish = append(finish, when(c.At, nonzero(latest), copyBack)...)
			continue
		}
		best := p.teamWord(c.At, ctx, nil, setup)
		offer := when(c.At, ir.Binary(ir.Greater, latest, best), ir.Set(c.At, best, latest), copyBack)
		finish = append(finish, &ir.Exclusive{Where: c.Where, Kind: ir.Critical, Name: "ferry.lastprivate", Body: offer}, &ir.Barrier{Where: c.Where})
	}
	return finish
}

// trackLast returns whether this thread ran the last iteration, to be asked after the loop.
func (n *nest) trackLast(setup *[]ir.Stmt) ir.Expr {
	if n.Levels&^ir.AcrossLanes != 0 {
		n.Last = temporary(setup, "last", ir.Truth(false))
		return n.Last
	}
	var runs ir.Expr
	for _, r := range n.Ranges {
		runs = both(runs, ir.Binary(ir.Greater, ir.TripCount(r.From, r.To, r.Step), ir.I64(0)))
	}
	return save(setup, "runs", runs)
}

// liftReductions turns the REDUCE locality of a DO CONCURRENT under d into reduction clauses.
func liftReductions(d *ir.Directive, list []ir.Stmt) {
	for i, s := range list {
		switch s := s.(type) {
		case *ir.Block:
			liftReductions(d, s.Body)
		case *ir.Reduce:
			originals, kind := map[*ir.Var]ir.Expr{}, reductionClauses[d.Def.Model]
			for _, item := range s.Items {
				originals[item.Private] = item.Shared
				if !named(d, kind)[ir.Root(item.Shared)] {
					addClause(d, kind, item.Shared).Op = item.Op
				}
			}
			ir.EachExpr(s.Body, func(e *ir.Expr) {
				*e = ir.Substitute(*e, func(ref *ir.VarRef) ir.Expr { return originals[ref.Var] })
			})
			list[i] = block(s.At, s.Body...)
		}
	}
}

func (p *pass) loopReductions(d *ir.Directive, levels ir.Level, ctx context) (ir.Level, []ir.Reduction) {
	switch {
	case levels&ir.AcrossThreads != 0:
		return ir.AcrossThreads, p.reductions(d)
	case levels&ir.AcrossTeams != 0:
		return ir.AcrossLanes, p.hoistReductions(d, ctx.league)
	}
	return ir.AcrossLanes, p.reductions(d)
}

// stepLinearVars computes each linear variable at the start of an iteration.
func (n *nest) stepLinearVars(d *ir.Directive, copies *privates, setup *[]ir.Stmt) {
	for c, item := range d.Items(directive.OMPLinear) {
		private := copies.replacement(item)
		if private == nil {
			continue
		}
		ref := ir.Ref(item.Span(), private)
		start, distance := save(setup, "start", ref), n.ordinal()
		if c.Value != nil {
			distance = ir.Times(distance, save(setup, "step", ir.As(ir.Int64, c.Value)))
		}
		n.Body = stmts(ir.Set(c.At, ref, ir.Plus(start, ir.As(private.Type, distance))), block(c.At, n.Body...))
	}
}

// finishIndices gives each lastprivate DO variable the value that a sequential loop leaves in it.
func (n *nest) finishIndices(d *ir.Directive, setup *[]ir.Stmt) (finish []ir.Stmt) {
	wanted := named(d, lastClauses...)
	for i, index := range n.indices {
		if wanted[index] {
			finish = append(finish, ir.Set(d.At, ir.Ref(d.At, index), save(setup, "final", finalValue(n.Ranges[i]))))
		}
	}
	return finish
}
