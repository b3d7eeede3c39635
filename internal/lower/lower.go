// Package lower takes IR from the array level to the loop level.
//
// It takes procedures with no directives, I/O statements or data operations. It treats an array value as
// a shape and a function of its indices, so expressions fuse into one loop and get a temporary only where
// an overlap or a call forces one. Afterwards every expression is a scalar value or a designator, each
// temporary belongs to a scope that frees it, and the unit has the helpers of the derived types it uses.
package lower

import (
	"fmt"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// Options choose what is checked when the program runs, and what it is tuned for.
type Options struct {
	Optimize      bool
	Aggressive    bool // searches read ahead, and math may be a few units off in the last place
	FastMath      bool // LLVM takes it that there are no infinities
	ReusesStorage bool // storage may be resized with realloc, or lent for a function's result
	// ResultsInPlace has a function work in the variable that is to get its result at every level, even in a dummy of any intent.
	ResultsInPlace bool
	// SharesPacking lets helpers make arguments contiguous, in a procedure that has very many such.
	SharesPacking bool
	CheckBounds   bool
	CheckPointers bool
	VectorBits    int // of the widest vector registers
}

// lowerer rewrites one procedure at a time.
type lowerer struct {
	Options
	log     *diag.Log
	helpers *helpers

	proc    *ir.Proc
	aliases *alias.Scope
	at      source.Span // of the statement being lowered
	out     []ir.Stmt
	// frozen holds the temporaries that never change once set.
	frozen map[*ir.Var]bool
	// owners has the clean-up of each temporary that holds a function's result or a constructor's value.
	owners map[*ir.Var]*ir.Defer
	// buffers has that of each array temporary whose elements own something.
	buffers map[ir.Expr]*ir.Defer
	// lent has the address of the room that each such result was offered.
	lent map[*ir.Var]ir.Expr
	// outermost holds the statements of the procedure's own list, once they are asked for.
	outermost map[ir.Stmt]bool
	// segments has the present segment of each index that runs over one.
	segments map[*ir.Var]segment
	// spread asks for array operations to be shared among teams.
	spread bool
	// redundant has the levels at which several may run one statement, and so must store only its final values.
	redundant ir.Level
	// offer is the left side of the assignment being lowered, or nil.
	offer *offer
	// pending, if not nil, collects the stores of statements that are to share a loop.
	pending *[]pendingStore
	// inElement is set while an element of an array expression is computed.
	inElement bool
	// packs counts the arguments so far that may need a contiguous copy, which packsOften foresees for CALL statements.
	packs      int
	packsOften bool
}

// Run lowers every procedure of u.
func Run(u *ir.Unit, opts Options, log *diag.Log) {
	generated := newHelpers(u)
	for _, v := range u.Vars {
		generated.noteInitialTarget(v)
	}
	// Lowering appends helpers, which need lowering in turn.
	for i := 0; i < len(u.Procs); i++ {
		p := u.Procs[i]
		l := &lowerer{
			Options: opts, log: log, helpers: generated, proc: p, at: p.At, aliases: &alias.Scope{},
			frozen: map[*ir.Var]bool{}, owners: map[*ir.Var]*ir.Defer{}, lent: map[*ir.Var]ir.Expr{}, segments: map[*ir.Var]segment{},
			buffers: map[ir.Expr]*ir.Defer{},
		}
		if p.Is(ir.GangRoutine) {
			l.redundant = ir.AcrossTeams
		}
		if build := generated.bodies[p]; build != nil {
			l.Options = Options{Optimize: opts.Optimize, Aggressive: opts.Aggressive, VectorBits: opts.VectorBits}
			p.Body = l.list(func() { build(l) })
		} else {
			l.packsOften = packsOften(p.Body)
			p.Body = l.stmts(p.Body)
		}
	}
}

func (l *lowerer) emit(s ...ir.Stmt) { l.out = append(l.out, s...) }

func (l *lowerer) here() ir.Where { return ir.At(l.at) }

// list returns what build emits.
func (l *lowerer) list(build func()) []ir.Stmt {
	outer := l.out
	l.out = nil
	build()
	inner := l.out
	l.out = outer
	return inner
}

// scoped ends the life of the temporaries that build makes as soon as its statements have run.
func (l *lowerer) scoped(build func()) {
	inner := l.list(build)
	for _, s := range inner {
		switch s.(type) {
		case *ir.Declare, *ir.Defer, *ir.Label:
			l.emit(&ir.Block{Where: l.here(), Body: inner})
			return
		}
	}
	l.emit(inner...)
}

func (l *lowerer) stmts(body []ir.Stmt) []ir.Stmt {
	outer := l.at
	defer func() { l.at = outer }()
	return l.list(func() {
		for ; len(body) > 0; body = body[1:] {
			if count := l.fusibleRun(body); count > 1 {
				l.scoped(func() { l.assignTogether(body[:count]) })
				body = body[count-1:]
				continue
			}
			if body[0].Span().IsValid() {
				l.at = body[0].Span()
			}
			switch s := body[0].(type) {
			case *ir.Declare:
				l.declare(s)
			case *ir.Defer:
				s.Body = l.stmts(s.Body)
				l.emit(s)
			case *ir.Rebind:
				s.Address = l.settled(s.Address)
				l.emit(s)
			case *ir.Label, *ir.Goto:
				l.emit(s)
			default:
				l.scoped(func() { l.stmt(s) })
			}
		}
	})
}

// stmt lowers a statement that starts nothing in its list.
func (l *lowerer) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Assign:
		l.assign(s.To, s.From)
	case *ir.CallStmt:
		l.callStmt(s.Call)
	case *ir.PointAt:
		l.pointAt(s)
	case *ir.Allocate:
		l.allocateStmt(s)
	case *ir.Deallocate:
		l.deallocateStmt(s)
	case *ir.MoveAlloc:
		l.moveAlloc(l.pin(s.From), l.pin(s.To))
	case *ir.Masked:
		l.where(s, nil)
	case *ir.Forall:
		l.forall(s, nil)
	case *ir.Associate:
		l.associate(s)
	case *ir.While:
		l.while(s)
	case *ir.Switch:
		l.switchStmt(s)
	case *ir.Reduce:
		l.reduce(s.Across, s.Items, func() { l.emit(&ir.Block{Where: s.Where, Body: l.stmts(s.Body)}) })
	case *ir.Scan:
		l.scan(s)
	case *ir.Workshare:
		l.withSpread(true, func() { l.emit(&ir.Block{Where: s.Where, Body: l.stmts(s.Body)}) })
	case *ir.Atomic:
		l.atomic(s)
	case *ir.Loop, *ir.Teams, *ir.Parallel:
		l.withSpread(false, func() { l.construct(s) })
	case *ir.Block, *ir.If, *ir.Do, *ir.Exclusive, *ir.Outline, *ir.Barrier, *ir.Fence:
		l.construct(s)
	default:
		panic(fmt.Sprintf("%T reached lowering", s))
	}
}

// construct lowers a statement whose own expressions are scalars, evaluated once before its body.
func (l *lowerer) construct(s ir.Stmt) {
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
		if loop, ok := s.(*ir.Do); !ok || e != &loop.Var {
			*e = l.settled(*e)
		}
	}})
	outer := l.redundant
	l.redundant = redundantIn(s, outer)
	ir.Parts(s, ir.Visitor{List: func(body *[]ir.Stmt) { *body = l.stmts(*body) }})
	l.redundant = outer
	l.emit(s)
}

// redundantIn returns the levels at which several may run the body of s, given those at which several reach s.
func redundantIn(s ir.Stmt, outer ir.Level) ir.Level {
	switch s := s.(type) {
	case *ir.Teams:
		if s.Count == nil && !s.Spread || ir.IsInt(s.Count, 1) {
			return outer
		}
		return outer | ir.AcrossTeams
	case *ir.Parallel:
		return outer | ir.AcrossThreads
	case *ir.Loop:
		return outer &^ s.Levels
	case *ir.Exclusive:
		return outer &^ ir.AcrossThreads
	default:
		return outer
	}
}

func (l *lowerer) withSpread(spread bool, build func()) {
	outer := l.spread
	l.spread = spread
	build()
	l.spread = outer
}
