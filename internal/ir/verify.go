package ir

import (
	"fmt"
	"strings"

	"ferry/internal/source"
)

// Stage is how far a procedure has been lowered.
type Stage uint8

// The stages.
const (
	ArrayLevel   Stage = iota
	LoopLevel          // no array values, I/O statements or data operations
	CodegenLevel       // no teams or threads either, and each Outline has its captures
)

// A VerifyError is a broken rule of the IR, and so a fault of the compiler.
type VerifyError struct {
	At      source.Span
	Proc    string
	Problem string
	Stmt    string // the first line of the statement, as Print writes it
}

func (e *VerifyError) Error() string {
	return fmt.Sprintf("in %s, at `%s`: %s", e.Proc, e.Stmt, e.Problem)
}

// Verify returns the first rule of the stage that p breaks, as a *VerifyError, or nil.
func Verify(p *Proc, stage Stage) error {
	v := &verifier{proc: p, stage: stage, visible: map[*Var]int{}, labels: map[*Label]Stmt{}}
	v.list(p.Body)
	for _, j := range v.jumps {
		region, defined := v.labels[j.to]
		v.current = j.from
		v.require(defined, "the label is not in this procedure")
		v.require(region == j.region, "the jump crosses the edge of a region")
	}
	if v.err != nil {
		return v.err
	}
	return nil
}

type verifier struct {
	proc    *Proc
	stage   Stage
	current Stmt
	err     *VerifyError

	visible  map[*Var]int // each variable in scope, and how many Outlines are around its declaration
	declared []*Var       // the keys of visible, latest last
	captured []map[*Var]bool
	region   Stmt // the innermost statement that no jump may enter or leave
	labels   map[*Label]Stmt
	jumps    []jump
}

type jump struct {
	from, region Stmt
	to           *Label
}

func (v *verifier) require(holds bool, problem string) bool {
	if !holds && v.err == nil {
		heading, _, _ := strings.Cut(FormatBody([]Stmt{v.current}), "\n")
		v.err = &VerifyError{v.current.Span(), v.proc.Name, problem, heading}
	}
	return holds
}

// requireOf is require for a problem with an expression.
func (v *verifier) requireOf(e Expr, holds bool, problem string) bool {
	return holds || v.require(false, Format(e)+" "+problem)
}

func (v *verifier) declare(x *Var) {
	if _, again := v.visible[x]; again {
		v.require(false, x.Name+" is declared twice")
		return
	}
	v.visible[x] = len(v.captured)
	v.declared = append(v.declared, x)
}

func (v *verifier) endScope(start int) {
	for _, x := range v.declared[start:] {
		delete(v.visible, x)
	}
	v.declared = v.declared[:start]
}

func (v *verifier) use(ref *VarRef) {
	x := ref.Var
	if x.IsStatic() {
		return
	}
	depth, visible := v.visible[x]
	if !v.requireOf(ref, visible || x.Is(Shared) && v.proc.Host != nil, "is used outside its scope") {
		return
	}
	for _, captured := range v.captured[depth:] {
		v.requireOf(ref, v.stage < CodegenLevel || captured[x], "is not captured")
	}
}

func (v *verifier) list(list []Stmt) {
	defer v.endScope(len(v.declared))
	labelled := false
	for _, s := range list {
		if v.err != nil {
			return
		}
		if s == nil {
			v.err = &VerifyError{At: v.proc.At, Proc: v.proc.Name, Problem: "a statement is nil"}
			return
		}
		v.current = s
		switch s.(type) {
		case *Label:
			labelled = true
		case *Declare, *Defer, *Rebind:
			v.require(!labelled, "a label comes before it in its list")
		}
		v.stmt(s)
	}
}

func (v *verifier) stmt(s Stmt) {
	v.require(v.stage <= lastStage(s), "the statement should have been lowered")
	if _, lasts := s.(*Declare); !lasts {
		defer v.endScope(len(v.declared))
	}
	v.checkStmt(s)
	// What a statement owns comes into scope after all its expressions, except for the mask of a FORALL.
	var owned []*Var
	if forall, ok := s.(*Forall); ok {
		for _, r := range forall.Ranges {
			v.declare(r.Var)
		}
		s.parts(Visitor{Expr: v.outermost})
	} else {
		s.parts(Visitor{Expr: v.outermost, Declared: func(x *Var) { owned = append(owned, x) }})
	}
	defer v.enter(s)()
	for _, x := range owned {
		v.declare(x)
	}
	s.parts(Visitor{List: func(l *[]Stmt) { v.list(*l) }})
}

// enter starts the region that s may be, and returns what ends it.
func (v *verifier) enter(s Stmt) func() {
	region, depth := v.region, len(v.captured)
	switch s := s.(type) {
	case *Teams, *Parallel:
		v.region = s
	case *Outline:
		captured := make(map[*Var]bool, len(s.Captures))
		for _, c := range s.Captures {
			v.use(Ref(s.At, c.Var))
			v.require(!captured[c.Var], "a variable is captured twice")
			v.require(!c.Copy || c.Var.IsIndirect() || c.Var.Rank() == 0 && c.Var.Type.IsValue(), "only a value or a cell can be copied")
			captured[c.Var] = true
		}
		v.region, v.captured = s, append(v.captured, captured)
	}
	return func() { v.region, v.captured = region, v.captured[:depth] }
}

// lastStage returns the last stage at which a statement may appear.
func lastStage(s Stmt) Stage {
	switch s := s.(type) {
	case *Directive, *Data, *IO, *MoveAlloc, *Masked, *Forall, *Reduce, *Scan, *Workshare:
		return ArrayLevel
	case *Teams, *Parallel, *Pipeline, *Exclusive, *Barrier:
		return LoopLevel
	case *Loop:
		if s.Levels&^AcrossLanes != 0 {
			return LoopLevel
		}
	}
	return CodegenLevel
}

func (v *verifier) jumpTo(labels ...*Label) {
	for _, to := range labels {
		if to != nil {
			v.jumps = append(v.jumps, jump{v.current, v.region, to})
		}
	}
}

func (v *verifier) checkStmt(s Stmt) {
	switch s := s.(type) {
	case *Label:
		_, again := v.labels[s]
		v.require(!again, "the label is placed twice")
		v.labels[s] = v.region
	case *Goto:
		v.require(s.To != nil, "it has no label")
		v.jumpTo(s.To)
	case *IO:
		v.jumpTo(s.Err, s.End, s.Eor)
	case *Associate:
		v.require(s.Var.Storage == Associated, "the variable is not an associate name")
		v.require(v.stage == ArrayLevel || IsDesignator(s.Selector) || isConstantPart(s.Selector), "the selector is not a designator")
	case *Rebind:
		v.scalar(s.Address, Address)
	case *If:
		v.scalar(s.Cond, Logical)
	case *While:
		v.optional(s.Cond, Logical)
	case *Switch:
		v.require(v.stage == ArrayLevel || s.Value.Type().Category == Integer, "the value is not an integer")
	case *Do:
		v.limits(s.Var.Type(), s.From, s.To, s.Step)
	case *Forall:
		v.ranges(s.Ranges)
	case *Loop:
		v.ranges(s.Ranges)
		v.optional(s.Chunk, Integer)
		v.optional(s.TeamChunk, Integer)
		v.optional(s.Last, Logical)
	default:
		v.checkData(s)
	}
}

func (v *verifier) checkData(s Stmt) {
	switch s := s.(type) {
	case *Assign:
		v.assign(s)
	case *PointAt:
		v.requireOf(s.Pointer, IsCell(s.Pointer), "is not a pointer")
	case *Allocate:
		v.requireOf(s.Object, IsCell(s.Object), "is not a pointer or allocatable")
		v.require(v.stage == ArrayLevel || s.Source == nil && s.Message == nil, "its source or message should have been lowered")
	case *Deallocate:
		v.requireOf(s.Object, IsCell(s.Object), "is not a pointer or allocatable")
	case *CallStmt:
		v.require(v.stage > ArrayLevel || s.Result == nil, "only the loop level gives a call a place for its result")
	case *Atomic:
		v.requireOf(s.Target, IsDesignator(s.Target) && s.Target.Rank() == 0, "is not a scalar variable")
		for _, e := range []Expr{s.Old, s.Value} {
			v.requireOf(e, e == nil || e.Type().Same(s.Target.Type()), "does not have the type of the target")
		}
	case *Outline:
		if s.Fork != nil {
			v.require(v.stage > ArrayLevel, "only the loop level forks")
			v.optional(s.Fork.If, Logical)
		}
	}
}

func (v *verifier) assign(s *Assign) {
	if !v.require(s.To != nil && s.From != nil, "a side is missing") {
		return
	}
	_, isCall := s.To.(*Call)
	to := s.To.Type()
	v.requireOf(s.To, IsDesignator(s.To) || isCall && v.stage == ArrayLevel, "is not a variable")
	v.require(to.Class || to.Same(s.From.Type()) || s.From.Type().Class, "the sides differ in type")
	v.require(s.From.Rank() == 0 || s.From.Rank() == s.To.Rank(), "the sides differ in rank")
	v.require(v.stage == ArrayLevel || s.To.Rank() == 0, "an array is assigned")
}

func (v *verifier) ranges(rs []Range) {
	v.require(len(rs) > 0, "it has no index")
	for _, r := range rs {
		v.limits(r.Var.Type, r.From, r.To, r.Step)
	}
}

func (v *verifier) limits(index Type, from, to, step Expr) {
	if !v.require(from != nil && to != nil, "a limit is missing") {
		return
	}
	for _, e := range []Expr{from, to, step} {
		v.requireOf(e, e == nil || e.Rank() == 0 && e.Type().Same(index), "is not a scalar of the type of the index")
	}
}

func (v *verifier) scalar(e Expr, category Category) {
	if v.require(e != nil, "an operand is missing") {
		v.requireOf(e, e.Rank() == 0 && e.Type().Category == category, "has the wrong type or rank")
	}
}

func (v *verifier) optional(e Expr, category Category) {
	if e != nil {
		v.scalar(e, category)
	}
}
