// Package offload replaces OpenACC and OpenMP directives by the shared parallel and data operations.
//
// It takes array-level IR from the checker. Each compound directive is split into
// nested simple ones, each model resolves its own defaults, and one set of helpers
// privatizes, reduces, maps and forms loop nests. Afterwards no ir.Directive remains.
package offload

import (
	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/internal/threads/state"
)

// Options are the command line's choices about offloading.
type Options struct {
	StdPar   bool // -stdpar: DO CONCURRENT runs on the device
	DeepCopy bool // -facc-deep-copy: OpenACC clauses follow allocatable components
	GPU      bool // the unit is a GPU's copy, whose teams have threads to spare
	// CheckedAtLink says that the link will join device code across files, so that any procedure may turn out to be
	// some. Preparing them all for that takes a second form of many, which is why it is not always done.
	CheckedAtLink bool
}

// Run replaces every directive of unit, which is at the array level and free of errors.
func Run(unit *ir.Unit, opts Options, log *diag.Log) {
	defined := definitions(unit)
	inferPurity(unit, defined)
	resident := residentVars(unit.Vars)
	called := calledOnDevice(unit, defined, opts, log)
	var lookingUp []*ir.Proc
	for _, proc := range unit.Procs {
		p := &pass{opts: opts, log: log, proc: proc, defined: defined, resident: resident, exposure: called[proc]}
		p.run()
		if resident = p.resident; p.looksUp {
			lookingUp = append(lookingUp, proc)
		}
	}
	if opts.CheckedAtLink && !opts.GPU {
		markHostForms(unit.Procs, called, lookingUp)
	}
	if at, found := firstTask(unit); found && !opts.GPU {
		const name = "ferry.has_tasks"
		unit.Procs = append(unit.Procs, &ir.Proc{Name: name, LinkName: name, At: at, Attrs: ir.Startup, Body: stmts(ir.Set(at, state.HasTasks(at), i32(1)))})
	}
	if len(resident) > 0 {
		unit.Procs = append(unit.Procs, startupProc(resident))
	}
}

func firstTask(unit *ir.Unit) (at source.Span, found bool) {
	for _, proc := range unit.Procs {
		for s := range ir.All[*ir.Exclusive](proc.Body) {
			if s.Kind == ir.AsTask {
				return s.At, true
			}
		}
	}
	return at, false
}

// pass holds what is known of one procedure.
type pass struct {
	opts Options
	log  *diag.Log
	proc *ir.Proc

	defined map[string]*ir.Proc // see definitions

	exposure exposure
	detaches bool // some task has an event
	looksUp  bool // see findOuterVariables

	heirs     map[*ir.Var]bool       // see noteHeir
	targeted  map[*ir.Label]bool     // the labels that something jumps to
	selectors map[*ir.Var]ir.Expr    // of the associate names
	levels    map[*ir.Directive]plan // how each OpenACC loop runs
	resident  []*ir.Var              // the variables of this file that have a copy on each device
}

// context is what the constructs around a statement mean for it.
type context struct {
	onDevice bool
	threads  binding
	league   *league // the innermost teams or gangs, if they are in this procedure

	loopLevel ir.Level // what an OpenMP loop construct binds to
	// unsized says that a target region leaves the numbers of its teams and threads to Ferry.
	unsized     bool
	threadLimit ir.Expr // of a target construct, for the teams in it
	shared      *usage  // the variables that the threads of the innermost parallel construct share

	// What a cancel directive here would act on.
	region, work *cancellation
	task         *ir.Label

	visible    map[*ir.Var]naming // the variables in visible OpenACC data clauses
	accDefault string
	inOrder    bool // see runsInOrder
	oneLoop    bool // the parallel construct is one loop, so no other needs the same iterations in the same gangs
}

// binding says which threads a worksharing construct or a barrier concerns.
type binding uint8

const (
	callersThreads binding = iota // the construct is orphaned
	oneThread
	regionThreads
)

func (p *pass) run() {
	if p.exposure != unreached {
		defer p.findOuterVariables(p.usageOf(p.proc.Body))
	}
	if !p.survey() {
		return
	}
	errors := p.log.ErrorCount()
	p.checkBranches()
	p.transformLoops()
	p.checkScans(p.proc.Body, nil)
	ir.Replace(p.proc.Body, p.split)
	p.checkNesting(p.proc.Body, nil)
	if p.log.ErrorCount() > errors {
		return
	}
	p.levels = map[*ir.Directive]plan{}
	p.proc.Body = p.releaseHeirs(p.list(p.proc.Body, context{}))
}

// survey records the associate names, and reports whether the procedure needs this pass.
func (p *pass) survey() (needed bool) {
	ir.Inspect(p.proc.Body, func(s ir.Stmt) bool {
		if a, ok := s.(*ir.Associate); ok {
			if p.selectors == nil {
				p.selectors = map[*ir.Var]ir.Expr{}
			}
			p.selectors[a.Var] = a.Selector
		}
		if move, ok := s.(*ir.MoveAlloc); ok {
			p.noteHeir(move)
		}
		d, isDirective := s.(*ir.Directive)
		p.detaches = p.detaches || isDirective && d.Has(directive.OMPDetach)
		needed = needed || isDirective || len(p.mirrors(s)) > 0 || isPointerRoutine(s)
		return true
	})
	return needed
}

// list replaces the directives of a list, outer ones first.
func (p *pass) list(list []ir.Stmt, ctx context) []ir.Stmt {
	for i, s := range list {
		d, ok := s.(*ir.Directive)
		switch {
		case ok && allocatesNext(d):
			p.allocateStatement(list[i:])
		case ok && d.Def.Association == directive.Declarative:
			d.Body = append(d.Body, list[i+1:]...)
			list[i] = p.declaration(d, ctx)
			return list[:i+1]
		case ok:
			list[i] = block(d.At, append(evaluateHints(d), p.directive(d, ctx)...)...)
		case len(p.mirrors(s)) > 0 && !ctx.onDevice:
			list[i] = p.mirror(s)
		case isPointerRoutine(s):
			list[i] = p.passDescriptor(s.(*ir.CallStmt))
		default:
			ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { *l = p.list(*l, ctx) }})
		}
	}
	return list
}

func (p *pass) directive(d *ir.Directive, ctx context) []ir.Stmt {
	switch {
	case isAtomic(d):
		return p.atomic(d)
	case d.Def.Model == directive.OpenACC:
		return p.acc(d, ctx)
	}
	return p.omp(d, ctx)
}

func (p *pass) acc(d *ir.Directive, ctx context) []ir.Stmt {
	switch leafOf(d) {
	case directive.LeafACCParallel, directive.LeafACCSerial, directive.LeafACCKernels:
		return p.accCompute(d, ctx)
	case directive.LeafACCLoop:
		return p.accLoop(d, ctx)
	case directive.LeafACCData:
		return p.accData(d, ctx)
	case directive.LeafACCEnterData:
		return stmts(p.accOperation(d, ir.Enter))
	case directive.LeafACCExitData:
		return stmts(p.accOperation(d, ir.Exit))
	case directive.LeafACCUpdate:
		return stmts(p.accOperation(d, ir.Update))
	case directive.LeafACCHostData:
		return p.accHostData(d, ctx)
	case directive.LeafACCInit, directive.LeafACCShutdown, directive.LeafACCSet:
		return accDeviceControl(d)
	case directive.LeafACCWait, directive.LeafACCCache:
		return evaluate(d.Arg(directive.ACCIf)) // every queue is always empty
	default:
		p.log.Unsupported(d.At, "%s", d.Def)
		return nil
	}
}

func (p *pass) omp(d *ir.Directive, ctx context) []ir.Stmt {
	if !hasLeaf(d, directive.LeafOMPLoop) {
		ctx.loopLevel = 0 // a loop construct binds only to the construct right around it
	}
	ctx.unsized = ctx.unsized && !d.Has(directive.OMPNumTeams, directive.OMPNumThreads, directive.OMPThreadLimit, directive.OMPIf)
	if hasLeaf(d, targetLeaves...) && d.Has(directive.OMPNowait, directive.OMPDepend, directive.OMPInReduction) {
		return p.targetTask(d, ctx)
	}
	if hasLeaf(d, worksharing...) {
		return append(ctx.allOrNone(d.At), block(d.At, p.ompWorksharing(d, ctx)...))
	}
	switch leafOf(d) {
	case directive.LeafOMPTarget:
		return p.ompTarget(d, ctx)
	case directive.LeafOMPTargetData:
		return p.ompTargetData(d, ctx)
	case directive.LeafOMPTargetEnterData:
		return stmts(ompOperation(d, ir.Enter))
	case directive.LeafOMPTargetExitData:
		return stmts(ompOperation(d, ir.Exit))
	case directive.LeafOMPTargetUpdate:
		return stmts(ompOperation(d, ir.Update))
	case directive.LeafOMPTeams:
		return p.ompTeams(d, ctx)
	case directive.LeafOMPParallel:
		return p.ompParallel(d, ctx)
	case directive.LeafOMPDistribute, directive.LeafOMPSimd, directive.LeafOMPLoop:
		return p.ompLoop(d, ctx)
	case directive.LeafOMPTask:
		return p.ompTask(d, ctx)
	case directive.LeafOMPTaskloop:
		return p.ompTaskloop(d, ctx)
	case directive.LeafOMPTaskgroup:
		return p.ompTaskgroup(d, ctx)
	case directive.LeafOMPTaskwait:
		return p.ompTaskwait(d, ctx)
	case directive.LeafOMPDepobj:
		return ompDepobj(d)
	case directive.LeafOMPCancel, directive.LeafOMPCancellationPoint:
		return p.ompCancel(d, ctx)
	case directive.LeafOMPAllocators:
		alignChosen(d.Clauses, d.Body)
		return p.list(d.Body, ctx)
	default:
		return p.ompSynchronization(d, ctx)
	}
}

func (p *pass) ompWorksharing(d *ir.Directive, ctx context) []ir.Stmt {
	switch leafOf(d) {
	case directive.LeafOMPSingle, directive.LeafOMPWorkshare:
		return p.ompSingle(d, ctx)
	case directive.LeafOMPScope:
		return withBarrier(d, ctx, p.ompRegion(d, ctx))
	default:
		return p.ompLoop(d, ctx)
	}
}
