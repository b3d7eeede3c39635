package loops

import (
	"cmp"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

// mostAroundKernels bounds the statements that are looked at, outside the loops, for one statement of a pipeline.
const mostAroundKernels = 2000

const sharedLevels = ir.AcrossTeams | ir.AcrossThreads

// A kernel is a shared loop whose rows, the iterations of its outermost range, can run in any order on any thread.
type kernel struct {
	loop   *ir.Loop
	prints footprints
	// alternatives are the earlier kernels that are in the other branch of an If.
	alternatives []*ir.Loop
}

// A series is a statement that, on the host, only runs kernels and does what bears repeating around them.
type series struct {
	kernels []kernel
	// around is what is read outside the loops, and totals are the variables that reductions end in.
	around, totals footprints
}

// A seriesReader follows a statement as the host would run it.
type seriesReader struct {
	series
	aliases *alias.Scope
	visited int
	// levels are those at which the statement in hand may have several threads, and callers those that it shares with the code around.
	levels, callers ir.Level
	own             map[*ir.Var]bool
	// values has the last value given to each of those outside the loops.
	values map[*ir.Var]ir.Expr
	// scratch are those that loops set, and needed those whose value from before some statement needs.
	scratch, needed map[*ir.Var]bool
	// operators has that of each accumulator.
	operators map[*ir.Var]ir.Op
}

func seriesOf(s ir.Stmt, aliases *alias.Scope) (series, bool) {
	r := seriesReader{
		aliases: aliases, callers: sharedLevels, own: map[*ir.Var]bool{}, values: map[*ir.Var]ir.Expr{},
		scratch: map[*ir.Var]bool{}, needed: map[*ir.Var]bool{}, operators: map[*ir.Var]ir.Op{},
	}
	if !r.stmt(s) {
		return series{}, false
	}
	for _, f := range r.around {
		r.needed[ir.Root(f.name)] = true
	}
	for v, set := range r.scratch {
		if set && r.needed[v] {
			return series{}, false
		}
	}
	r.around = r.outer(r.around)
	return r.series, true
}

// outer leaves out the variables of which each thread has its own.
func (r *seriesReader) outer(all footprints) footprints {
	return slices.DeleteFunc(all, func(f *footprint) bool { return r.own[ir.Root(f.name)] })
}

func (r *seriesReader) list(list []ir.Stmt) bool {
	return !slices.ContainsFunc(list, func(s ir.Stmt) bool { return !r.stmt(s) })
}

func (r *seriesReader) stmt(s ir.Stmt) bool {
	if r.visited++; r.visited > mostAroundKernels {
		return false
	}
	switch s := s.(type) {
	case *ir.Block:
		return r.list(s.Body)
	case *ir.Outline:
		return r.list(s.Body)
	case *ir.Defer:
		return r.list(s.Body)
	case *ir.If:
		if r.isForDevices(s.Cond) {
			return r.list(s.Else)
		}
		return r.reads(s.Cond) && r.branches(s)
	case *ir.Declare:
		r.own[s.Var] = true
		return isPlain(s.Var) && (s.Var.Rank() == 0 && s.Var.Type.Category != ir.Character || s.Var.Shape().Size() > 0 && s.Var.Type.IsValue())
	case *ir.Rebind:
		q, isQuery := r.values[ir.Named(s.Address)].(*ir.Query)
		return isQuery && q.What == ir.AddressOf && ir.Parent(q.Object) == nil && ir.Root(q.Object) == s.Var
	case *ir.Assign:
		return r.assign(s)
	case *ir.Teams:
		if s.Spread {
			return s.Count == nil && r.region(ir.AcrossTeams, 0, s.Body)
		}
		return s.Count == nil && r.region(0, 0, s.Body)
	case *ir.Parallel:
		return s.Threads == nil && s.If == nil && r.region(ir.AcrossThreads, r.callers&ir.AcrossTeams, s.Body)
	case *ir.Barrier:
		return r.levels&ir.AcrossThreads != 0
	case *ir.Exclusive:
		return s.Kind == ir.InTurn && s.Across&r.callers == 0 && r.combines(s.Body)
	case *ir.Loop:
		return r.kernel(s)
	}
	return false
}

func (r *seriesReader) branches(s *ir.If) bool {
	first := len(r.kernels)
	if !r.list(s.Then) {
		return false
	}
	middle := len(r.kernels)
	ok := r.list(s.Else)
	for i := middle; i < len(r.kernels); i++ {
		for _, other := range r.kernels[first:middle] {
			r.kernels[i].alternatives = append(r.kernels[i].alternatives, other.loop)
		}
	}
	return ok
}

// region reads a body that has threads of its own at a level, and leaves some levels to the code around.
func (r *seriesReader) region(level, left ir.Level, body []ir.Stmt) bool {
	levels, callers := r.levels, r.callers
	r.levels, r.callers = levels|level, left
	defer func() { r.levels, r.callers = levels, callers }()
	return levels&level == 0 && r.list(body)
}

// isForDevices reports whether a condition is false unless devices have memories of their own.
func (r *seriesReader) isForDevices(cond ir.Expr) bool {
	if op, ok := cond.(*ir.Operation); ok && op.Op == ir.Choose {
		otherwise, constant := op.Args[2].(*ir.LogicalConst)
		return constant && !otherwise.Value && r.isForDevices(op.Args[0])
	}
	if ref, ok := cond.(*ir.VarRef); ok && ref.Var.Is(ir.Synthetic) {
		cond = r.values[ref.Var]
	}
	return state.IsSeparateMemory(cond)
}

func (r *seriesReader) reads(e ir.Expr) bool {
	return r.around.note(e, false, nil) && !ir.Contains(e, isAccumulator)
}

func isAccumulator(e ir.Expr) bool { return ir.Root(e) != nil && ir.Root(e).Is(ir.Accumulator) }

func (r *seriesReader) assign(s *ir.Assign) bool {
	to, whole := s.To.(*ir.VarRef)
	if !whole || !r.own[to.Var] || !to.Of.IsValue() {
		return false
	}
	again := r.values[to.Var] != nil
	r.values[to.Var] = s.From
	if q, ok := s.From.(*ir.Query); ok && q.What == ir.AddressOf || state.IsSeparateMemory(s.From) {
		return !again
	}
	// The first value of an accumulator is its operator's identity.
	return (!again || !isAccumulator(to) && !to.Var.Is(ir.Synthetic)) && r.reads(s.From)
}

// combines accepts the end of some reductions of scalars.
func (r *seriesReader) combines(list []ir.Stmt) bool {
	for s := range ir.All[ir.Stmt](list) {
		switch s := s.(type) {
		case *ir.Block:
		case *ir.Assign:
			step, ok := s.From.(*ir.Operation)
			if !ok || len(step.Args) != 2 || !ir.SameExpr(step.Args[0], s.To) || !isAccumulator(step.Args[1]) || !r.own[ir.Root(step.Args[1])] || !isName(s.To) {
				return false
			}
			if !r.hasOperator(ir.Root(step.Args[1]), step.Op) || !r.endsIn(s.To, step.Op) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// endsIn accepts another accumulator, or a variable that no other reduction ends in: their steps would be mingled.
func (r *seriesReader) endsIn(target ir.Expr, op ir.Op) bool {
	if v := ir.Root(target); r.own[v] || v.Is(ir.Accumulator) {
		return r.own[v] && v.Is(ir.Accumulator) && r.hasOperator(v, op)
	}
	var total footprints
	ok := total.note(target, true, nil) && !total.meets(r.totals, r.aliases)
	r.totals = append(r.totals, total...)
	return ok
}

func (r *seriesReader) hasOperator(accumulator *ir.Var, op ir.Op) bool {
	r.operators[accumulator] = cmp.Or(r.operators[accumulator], op)
	return op != 0 && r.operators[accumulator] == op
}

// onlyGathers reports whether a kernel uses an accumulator in nothing but steps of its reduction, so that each piece may start afresh.
func (r *seriesReader) onlyGathers(body []ir.Stmt, accumulator *ir.Var) bool {
	others := mentionsIn(body)[accumulator]
	for set := range ir.All[*ir.Assign](body) {
		if ir.Root(set.To) == accumulator && r.hasOperator(accumulator, ir.StepOperator(set.From, accumulator)) {
			others -= 2
		}
	}
	return others == 0
}

func (r *seriesReader) kernel(loop *ir.Loop) bool {
	rows := loop.Ranges[0]
	inside := []ir.Stmt{&ir.Loop{Where: loop.Where, Ranges: loop.Ranges[1:], Body: loop.Body}}
	if r.levels == 0 || loop.Levels&(r.levels|r.callers) != r.levels || !isSharedInBlocks(loop) || loop.Last != nil || !fitsInBlocks(rows) || rows.Var.Type.Kind < ir.Int32.Kind ||
		len(r.kernels) == mostLinks || !isStraightforward(inside) || !r.reads(rows.From) || !r.reads(rows.To) {
		return false
	}
	k, trips, ok := kernel{loop: loop}, reachesIn(rows, inside), true
	local := map[*ir.Var]bool{rows.Var: true}
	for s := range ir.All[ir.Stmt](inside) {
		set, assigns := s.(*ir.Assign)
		do, counts := s.(*ir.Do)
		inner, nests := s.(*ir.Loop)
		ok = ok && (!nests || inner.Levels&sharedLevels == 0)
		ir.Parts(s, ir.Visitor{
			Declared: func(v *ir.Var) { local[v] = true },
			Expr: func(e *ir.Expr) {
				ok = ok && k.prints.note(*e, assigns && e == &set.To || counts && e == &do.Var, trips)
			},
		})
	}
	k.prints = slices.DeleteFunc(k.prints, func(f *footprint) bool { return local[ir.Root(f.name)] })
	if !ok || !r.keepsScalarsApart(k, inside) {
		return false
	}
	k.prints = r.outer(k.prints)
	r.kernels = append(r.kernels, k)
	apart, bounded := k.prints.distance(k.prints, r.aliases)
	return bounded && apart <= 0 || loop.Independent && !revisitsElements(loop)
}

// keepsScalarsApart reports whether all that a kernel sets is a shared array, or a scalar of the thread's own.
func (r *seriesReader) keepsScalarsApart(k kernel, body []ir.Stmt) bool {
	exposed := exposedIn(body)
	for _, f := range k.prints {
		v := ir.Root(f.name)
		switch {
		case f.set != nil && (r.own[v] != (f.name.Rank() == 0) || r.own[v] && !v.Type.IsValue() || !r.own[v] && v.Is(ir.Accumulator)):
			return false
		case r.own[v] && v.Is(ir.Accumulator):
			if !r.onlyGathers(body, v) {
				return false
			}
		case r.own[v]:
			r.scratch[v] = r.scratch[v] || f.set != nil
			r.needed[v] = r.needed[v] || slices.Contains(exposed, v)
		}
	}
	return true
}
