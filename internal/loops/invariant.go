package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// mostInvariants bounds those of one loop, which are compared in pairs.
const mostInvariants = 100

// hoistInvariants reads before an innermost loop what only some of its trips read, and none changes, as dz(k) or p%g in a branch.
// LLVM cannot know that it is there to be read, so each vector of trips would gather it.
func hoistInvariants(p *ir.Proc, opts Options, aliases *alias.Scope, log *diag.Log) {
	bound := boundNames(p)
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, h := newHoister(s, p, aliases, bound)
		if h == nil {
			return s
		}
		h.opts = opts
		if h.list(*loop.body, h.runs); len(h.edits) == 0 {
			return s
		}
		return h.build(s, loop, log)
	})
}

// newHoister returns nil unless s is a loop that LLVM may vectorize with masks, and whose invariants can be told.
func newHoister(s ir.Stmt, p *ir.Proc, aliases *alias.Scope, bound map[*ir.Var]bool) (counted, *hoister) {
	loop, ok := asCounted(s)
	if !ok || !loop.mayBecomeMaskedVectors() || !namesItsScalars(loop.Var, *loop.body, aliases) {
		return loop, nil
	}
	h := &hoister{Where: ir.At(s.Span()), proc: p, aliases: aliases, trips: variationOf(loop.Var, *loop.body)}
	h.trips.bound, h.runs = bound, ir.Ref(h.At, ir.Temp("runs", ir.Bool))
	if !h.survey(*loop.body) {
		return loop, nil
	}
	return loop, h
}

func (c counted) mayBecomeMaskedVectors() bool {
	if !*c.independent || *c.advice == ir.StayScalar || *c.advice == ir.FewTrips || c.Step != nil && !ir.IsConstant(c.Step) {
		return false
	}
	branches := false
	for range ir.All[*ir.If](*c.body) {
		branches = true
	}
	eachExpr(*c.body, func(e ir.Expr) bool {
		op, ok := e.(*ir.Operation)
		branches = branches || ok && op.Op == ir.Choose
		return !branches
	})
	return branches && len(loopsIn(*c.body)) == 0 && isStraightforward(*c.body)
}

type hoister struct {
	ir.Where
	proc    *ir.Proc
	aliases *alias.Scope
	trips   variation
	runs    *ir.VarRef // whether the loop has a trip
	// changed are the arrays and records that the loop sets. Each trip reads the invariants in sure, and probably tests those in tested.
	changed, sure, tested []ir.Expr
	// before holds the statements that make the reads.
	before []ir.Stmt
	reads  []earlyRead
	// strays test whether the loop may read past the bounds of an array, which programs do and get away with.
	strays []ir.Expr
	edits  []func()
	// inScalar is set within an assignment to a scalar, which LLVM may move into the branch that uses it.
	inScalar bool
	opts     Options
}

// An earlyRead gives a variable the value of an invariant, if that is wanted and exists.
type earlyRead struct{ variable, invariant, wanted ir.Expr }

// survey reports whether the loop is small enough to look at.
func (h *hoister) survey(body []ir.Stmt) bool {
	add := func(list *[]ir.Expr, e ir.Expr) {
		if len(*list) <= mostElements && !ir.IsAmong(e, *list) {
			*list = append(*list, e)
		}
	}
	for s := range ir.All[*ir.Assign](body) {
		if !h.trips.own[ir.Root(s.To)] && ir.Parent(s.To) != nil {
			add(&h.changed, wholeOf(s.To))
		}
	}
	noteIn := func(list *[]ir.Expr) func(ir.Expr) {
		return func(e ir.Expr) {
			if _, ok := h.existenceOf(e); ok {
				add(list, e)
			}
		}
	}
	eachSureExpr(body, noteIn(&h.sure))
	ir.Inspect(body, func(s ir.Stmt) bool {
		if test, ok := s.(*ir.If); ok {
			eachSureIn(test.Cond, noteIn(&h.tested))
		}
		_, block := s.(*ir.Block)
		return block
	})
	return len(h.changed) <= mostElements
}

// existenceOf accepts a value that no trip changes.
func (h *hoister) existenceOf(e ir.Expr) (x existence, ok bool) {
	if !ir.IsDesignator(e) || e.Rank() > 0 || !e.Type().IsNumeric() && e.Type().Category != ir.Logical {
		return x, false
	}
	if ref, whole := e.(*ir.VarRef); whole && h.trips.changes[ref.Var] > 0 {
		return x, false
	}
	x, ok = h.trips.existenceOf(e)
	return x, ok && !slices.ContainsFunc(h.changed, func(set ir.Expr) bool { return h.aliases.MayOverlap(set, wholeOf(e)) })
}

func (h *hoister) variable(name string, value ir.Expr) ir.Expr {
	return newVariable(&h.before, h.At, name, value)
}

// list goes through statements that run only if wanted holds, which is the same in every trip.
func (h *hoister) list(list []ir.Stmt, wanted ir.Expr) {
	for _, s := range list {
		then, orElse := wanted, wanted
		switch s := s.(type) {
		case *ir.Assign:
			h.inScalar = ir.Parent(s.To) == nil
			h.edit(&s.From, h.value(s.From, wanted))
			h.edit(&s.To, h.inSubscripts(s.To, wanted))
		case *ir.If:
			h.inScalar = false
			then, orElse = h.branches(s.Cond, wanted)
			h.edit(&s.Cond, h.value(s.Cond, wanted))
		}
		ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) {
			h.list(*inner, then)
			then = orElse
		}})
	}
}

func (h *hoister) edit(place *ir.Expr, e ir.Expr) {
	if e != *place {
		h.edits = append(h.edits, func() { *place = e })
	}
}

func (h *hoister) inSubscripts(e, wanted ir.Expr) ir.Expr {
	return mapSubscripts(e, func(sub ir.Expr) ir.Expr { return h.value(sub, wanted) })
}

// mapSubscripts rewrites the subscripts in every part of a designator.
func mapSubscripts(e ir.Expr, f func(ir.Expr) ir.Expr) ir.Expr {
	if !ir.IsDesignator(e) {
		return e
	}
	return ir.MapOperands(e, func(part ir.Expr) ir.Expr {
		if part == ir.Parent(e) {
			return mapSubscripts(part, f)
		}
		return f(part)
	})
}

// value returns e with variables in place of what has been hoisted.
func (h *hoister) value(e, wanted ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Operation:
		wants := slices.Repeat([]ir.Expr{wanted}, len(e.Args))
		if e.Op == ir.Choose {
			wants[1], wants[2] = h.branches(e.Args[0], wanted)
		}
		i := -1
		return ir.MapOperands(e, func(arg ir.Expr) ir.Expr {
			i++
			return h.value(arg, wants[i])
		})
	case *ir.VarRef:
		if isLocalTo(h.proc, e.Var) || e.Var.IsStatic() && !e.Var.IsIndirect() {
			return e
		}
	default:
	}
	switch sure := ir.IsAmong(e, h.sure); {
	case sure && h.inScalar:
		return h.read(e, h.runs, func() ir.Expr { return orZero(h.runs, e) })
	case sure || ir.IsAmong(e, h.tested):
		return e
	}
	e = h.inSubscripts(e, wanted)
	if _, ok := h.existenceOf(e); !ok {
		return e
	}
	return h.read(e, wanted, func() ir.Expr { return h.ifItExists(e, wanted) })
}

// read returns the variable for an invariant, which gets its value the first time.
func (h *hoister) read(e, wanted ir.Expr, value func() ir.Expr) ir.Expr {
	for _, read := range h.reads {
		if read.wanted == wanted && ir.SameExpr(read.invariant, e) {
			return read.variable
		}
	}
	if len(h.reads) == mostInvariants {
		return e
	}
	variable := h.variable(ir.Root(e).Name, value())
	h.reads = append(h.reads, earlyRead{variable, e, wanted})
	return variable
}

func (h *hoister) ifItExists(e, wanted ir.Expr) ir.Expr {
	// A subscript need have no value if no trip uses it.
	e = mapSubscripts(e, func(sub ir.Expr) ir.Expr {
		if ir.IsConstant(sub) {
			return sub
		}
		return h.variable("subscript", orZero(wanted, ir.Frozen(sub)))
	})
	x, _ := h.trips.existenceOf(e)
	if !isName(e) {
		x.inRange = andThen(h.opts.holdsWholeArrays(h.At), x.inRange)
		h.strays = append(h.strays, andThen(andThen(wanted, x.allocated), ir.Negate(x.inRange)))
	}
	return orZero(andThen(wanted, x.inRange), e)
}

func orZero(cond, e ir.Expr) ir.Expr { return ir.Pick(cond, e, ir.As(e.Type(), ir.I64(0))) }

// build keeps a copy of the loop as it was, for when a subscript is out of range.
func (h *hoister) build(s ir.Stmt, loop counted, log *diag.Log) ir.Stmt {
	var plain []ir.Stmt
	if len(h.strays) > 0 {
		var ok bool
		if plain, ok = inlined(*loop.body, h.proc); !ok {
			return s
		}
	}
	log.Remark(h.At, "what its branches read and no trip changes is read before the loop")
	for _, edit := range h.edits {
		edit()
	}
	return loop.within(s, func(from, to ir.Expr) []ir.Stmt {
		runs := ir.Binary(ir.LessEqual, from, to)
		if step, _ := ir.IntValue(loop.Step); step < 0 {
			runs = ir.Binary(ir.LessEqual, to, from)
		}
		list := append([]ir.Stmt{&ir.Declare{Where: h.Where, Var: h.runs.Var}, ir.Set(h.At, h.runs, runs)}, h.before...)
		if plain == nil {
			return append(list, s)
		}
		strays := h.strays[0]
		for _, test := range h.strays[1:] {
			strays = ir.Binary(ir.Or, strays, test)
		}
		return append(list, &ir.If{Where: h.Where, Cond: strays, Then: []ir.Stmt{loop.like(s, from, to, plain, false, ir.FewTrips)}, Else: []ir.Stmt{s}})
	})
}
